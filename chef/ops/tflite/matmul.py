"""Matrix products whose operands may both vary."""

import math
from typing import Literal

import numpy as np

from chef import limits
from chef.arithmetics.common import overflow
from chef.arithmetics.view import Parameters
from chef.errors import Invalid, Unsupported
from chef.model import Quantization
from chef.model.types import FLOAT32, INT8, INT16, INT32, Array, Shape, TensorType
from chef.numerics import hybrid
from chef.numerics.requantize import ROUNDINGS, Requantizer
from chef.numerics.sums import matmul
from chef.ops.base import Kernel, Node, OpChef
from chef.ops.common import blockwise, drawn_weights
from chef.ops.common.checks import common_shape, require_least_rank, require_scales, require_symmetric, same_type
from chef.ops.common.drawn import broadcastable
from chef.ops.common.drawn_windows import drawn_channels
from chef.ops.common.weighted_sum import is_hybrid_int8
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.encodings import Encoding, Encodings
from chef.ops.registry import register
from chef.ops.roles import weights


class MatrixProduct(OpChef):
    operands = ("lhs", weights("rhs"))
    transposes = ("adj_x", "adj_y")  # the options that swap the last two axes of each operand
    rounds_by = "terms"
    most_drawn_rank = 5

    def definition(self, op: Node, lhs: Array, rhs: Array) -> Array:
        """result[..., r, c] = sum over d of lhs[..., r, d] * rhs[..., d, c], after the transposes of the options.

        Upstream: TensorFlow's BatchMatMulOp.
        """
        return matmul(*self.matrices(op, lhs, rhs))

    def matrices(self, op: Node, *operands: Array) -> list[Array]:
        return [x.swapaxes(-1, -2) if op.options.get(name) else x for x, name in zip(operands, self.transposes)]

    def matrix_shape(self, op: Node, position: int) -> Shape:
        """Rows and columns, as they are multiplied."""
        shape = require_least_rank(op, position, 2)
        return shape[:-3:-1] if op.options.get(self.transposes[position]) else shape[-2:]

    def shapes(self, op: Node) -> Shape:
        lhs, rhs = op.inputs
        (rows, depth), (rhs_depth, columns) = self.matrix_shape(op, 0), self.matrix_shape(op, 1)
        if depth != rhs_depth:
            raise Invalid(f"{lhs} gives rows of {depth}, and {rhs} columns of {rhs_depth}", operand=1)
        if (batch := common_shape(lhs.shape[:-2], rhs.shape[:-2])) is None:
            raise Invalid(f"the batch dimensions of {lhs} and {rhs} do not broadcast", operand=1)
        return (*batch, rows, columns)

    def multiply_adds(self, op: Node) -> int:
        return op.output().size * self.matrix_shape(op, 0)[1]

    def draw(self, draw: Draw) -> Instance:
        lhs, rhs, options = self.drawn_shapes(draw)
        return Instance([Operand(lhs), Operand(rhs, constant=draw.chance())], options)

    def drawn_shapes(self, draw: Draw) -> tuple[Shape, Shape, dict[str, bool]]:
        """Of both operands, with the options that transpose them."""
        swap_lhs, swap_rhs = swaps = [draw.option(name, [False, True], (3, 2)) for name in self.transposes]
        most_rank = min(self.most_drawn_rank, draw.max_rank)
        if draw.flowing is None:
            matrix = drawn_channels(draw, 513), draw.size(most=33)
            batch_rank = draw.choice(range(most_rank - 1), (2, 4, 3, 1))
            lhs = (*(draw.choice([1, 2, 3], (3, 3, 2)) for _ in range(batch_rank)), *matrix[:: 1 if swap_lhs else -1])
        else:
            lhs = draw.input_shape(2, most_rank)
        batch = max(broadcastable(draw, lhs[:-2]), key=lambda shape: shape != lhs[:-2])[2 - most_rank :] * (
            most_rank > 2
        )
        depth = lhs[-2 if swap_lhs else -1]
        columns = drawn_channels(draw, min(6000 // max(math.prod(batch) * depth, math.prod(lhs) // depth), 300))
        return lhs, batch + ((columns, depth) if swap_rhs else (depth, columns)), dict(zip(self.transposes, swaps))


@register
class BatchMatMul(MatrixProduct):
    """Multiplies the matrices on the last two axes, and broadcasts the other axes."""

    accepts = (FLOAT32, INT8, INT16)
    hybrid = True
    frequency = 3
    defined_by = ("definition", "in_integers", "in_hybrid", "in_blocks")

    def definition(self, op: Node, lhs: Array, rhs: Array) -> Array:
        """sum[..., r, c] = sum over d of lhs[..., r, d] * rhs[..., d, c], once adj_x and adj_y have swapped those axes.

        Floats are added in the order of d, and not clamped.

        Upstream: reference_ops::BatchMatMul.
        """
        if blocks := blockwise.blocks_of(op.input("rhs")):
            return self.in_blocks(op, *self.matrices(op, lhs, blockwise.real_values(op.input("rhs"), blocks, rhs)))
        if rhs.dtype == np.float32:
            return super().definition(op, lhs, rhs)
        return (self.in_hybrid if is_hybrid_int8(op) else self.in_integers)(op, *self.matrices(op, lhs, rhs))

    def in_integers(self, op: Node, lhs: Array, rhs: Array) -> Array:
        """Integers: the sum is of the operands less their zero points. With M = s_lhs * s_rhs / s_result,
        result = requantize(sum, M) + z_result. An int32 result is the sum of the stored values.
        """
        lhs, rhs = lhs.astype(np.int64), rhs.astype(np.int64)
        if op.output().type == INT32:
            return matmul(lhs, rhs).astype(np.int32)
        sums = matmul(lhs - op.input("lhs").zero_point, rhs - op.input("rhs").zero_point)
        requantizer = self.requantizer(op)
        overflow.warn_in_run(op, sums, requantizer.largest_scaled(np.ones(1)))
        return requantizer.apply(sums)

    def in_hybrid(self, op: Node, lhs: Array, rhs: Array) -> Array:
        """Hybrid: each row of the lhs becomes int8 with a scale s of its own. result = sum * (s * s_rhs)."""
        steps, scales = hybrid.quantize_rows(
            lhs, op.options["asymmetric_quantize_inputs"], op.arithmetic.round_hybrid_input
        )
        sums = matmul(steps.astype(np.int64), rhs.astype(np.int64))
        return sums.astype(np.float32) * (scales * op.input("rhs").scales.astype(np.float32))

    def in_blocks(self, op: Node, lhs: Array, real_rhs: Array) -> Array:
        """A rhs in blocks takes its real values. The sum is in float64, and rounded once with ties away from zero."""
        x, result = op.input("lhs"), op.output()
        sums = (lhs.astype(np.float64) - x.zero_point) @ real_rhs
        return blockwise.requantize(sums * (x.scale / result.scale), result, result.type.range)

    def types(self, op: Node) -> TensorType:
        return INT32 if op.input().type == INT8 and op.declared_type() == INT32 else op.input().type

    def check(self, op: Node) -> None:
        super().check(op)
        (lhs, rhs), result = op.inputs, op.output()
        if blocks := blockwise.blocks_of(rhs):
            blockwise.check(rhs, blocks)
            if not blocks.block_shape or (lhs.type, result.type) != (INT8, INT8):
                raise Unsupported(f"in blocks, {rhs} needs a block_shape, and an int8 lhs and result", operand=1)
            require_scales(lhs, result)
            return
        if rhs.type != INT8:
            same_type(lhs, rhs)
        if lhs.type == INT16:
            require_symmetric(lhs, rhs, result)
        if result.type == INT32:
            if lhs.zero_point or rhs.zero_point:
                op.warn("with an int32 result, the zero points of its operands are ignored")
        elif lhs.type != FLOAT32:
            require_scales(lhs, result)
            if rhs.scales.size < 2:
                require_scales(rhs)
        elif rhs.type == INT8 and (not rhs.scales.size or rhs.zero_points.any()):
            raise Unsupported(f"beside floats, {rhs} needs quantization scales and the zero point 0", operand=1)

    def shapes(self, op: Node) -> Shape:
        shape = super().shapes(op)
        if is_hybrid_int8(op) and (scales := op.input("rhs").scales.size) not in (0, 1, shape[-1]):
            raise Invalid(f"{op.input('rhs')} has {scales} scales for {shape[-1]} columns", operand=1)
        return shape

    def prepare(self, op: Node) -> Kernel:
        if (rhs := op.input("rhs")).type != FLOAT32:
            limits.check_tensor_bytes(8 * op.output().size, f"the sums of {op.output()}")
        if blocks := blockwise.blocks_of(rhs):
            blockwise.check_fit(rhs, blocks)
        return super().prepare(op)

    def requantizer(self, op: Node) -> Requantizer:
        (lhs, rhs), result = op.inputs, op.output()
        multiplier = np.array([lhs.scale * rhs.scale / result.scale])
        bits: Literal[32, 64] = 64 if lhs.type == INT16 else 32
        usual = Requantizer(multiplier, result.zero_point, *result.type.range, result.type.dtype, bits, ROUNDINGS[bits])
        return op.arithmetic.requantizer(op, usual)

    def kernel_parameters(self, op: Node) -> Parameters:
        has_multiplier = op.output().type in (INT8, INT16) and not blockwise.blocks_of(op.input("rhs"))
        return self.requantizer(op).parameters() if has_multiplier else {}

    def version(self, op: Node) -> int:
        if blockwise.has_block_shape(op.input("rhs")):
            return 5
        if is_hybrid_int8(op) and op.options["asymmetric_quantize_inputs"]:
            return 4
        return {INT16: 3, INT8: 2}.get(op.input().type, 1)

    def encodings(self, op: Node, kind: TensorType) -> Encodings:
        """The rhs has the type of the lhs, and counts as weights only if it is constant."""
        rhs = op.input("rhs")
        return {rhs: Encoding(kind if kind.is_integer else INT8, symmetric=rhs.is_constant)}

    def draw(self, draw: Draw) -> Instance:
        lhs, shape, options = self.drawn_shapes(draw)
        depth, x = lhs[-2 if options["adj_x"] else -1], Operand(lhs)
        if draw.precision == "int8-weights":
            options["asymmetric_quantize_inputs"] = draw.option("asymmetric_quantize_inputs", [False, True])
            rhs = Operand(shape, symmetric=True)
            if draw.chance():
                steps = draw.array((shape[-2 if options["adj_y"] else -1],), 2, 15) / 1024
                rhs = rhs._replace(quant=Quantization.of(steps, 0, len(shape) - 1 - options["adj_y"]))
            return Instance([x, rhs], options)
        if draw.type == INT8 and draw.chance(0.1):
            return Instance([x, drawn_weights.with_block_shape(draw, shape, depth)], options)
        if draw.type == INT8 and draw.chance(0.1):
            operands = [Operand(each, symmetric=True) for each in (lhs, shape)]
            return Instance(operands, options, [Operand(type=INT32, scaled=False)])
        if draw.type == INT16 and draw.chance(0.3):
            return Instance([x, Operand(shape, INT8, symmetric=True)], options)
        if draw.precision != "float16-weights" and draw.chance():  # as in attention, where both sides are computed
            return Instance([x, draw.tensor(Operand(shape, constant=False))], options)
        return Instance([x, Operand(shape, symmetric=draw.chance(0.7))], options)
