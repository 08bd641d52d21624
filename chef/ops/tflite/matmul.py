"""Matrix products whose operands may both vary."""

import math

import numpy as np

from chef import limits
from chef.errors import Invalid, Unsupported
from chef.model import Blocks, Quantization
from chef.model.types import FLOAT32, INT8, INT16, INT32, Array, Shape, TensorType
from chef.numerics import hybrid, ordered_sums
from chef.numerics.fixed_point import wrap32
from chef.numerics.products import exact_dtype
from chef.numerics.requantize import Requantizer
from chef.ops.base import Kernel, Node, OpChef, Parameters
from chef.ops.common import blockwise, drawn_weights, overflow
from chef.ops.common.checks import common_shape, require_least_rank, require_scales, require_symmetric, same_type
from chef.ops.common.drawn import broadcastable
from chef.ops.common.drawn_windows import drawn_channels
from chef.ops.common.weighted_sum import is_hybrid_int8, requantization_parameters
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.encodings import Encoding, Encodings
from chef.ops.registry import register
from chef.ops.roles import weights


class MatrixProduct(OpChef):
    operands = ("lhs", weights("rhs"))
    transposes = ("adj_x", "adj_y")  # the options that swap the last two axes of each operand
    rounds_by = "terms"
    most_drawn_rank = 5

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

    def prepare(self, op: Node) -> Kernel:
        multiply = self.multiplication(op)
        swap_lhs, swap_rhs = (op.options.get(name) for name in self.transposes)
        return lambda lhs, rhs: multiply(
            lhs.swapaxes(-1, -2) if swap_lhs else lhs, rhs.swapaxes(-1, -2) if swap_rhs else rhs
        )

    def multiplication(self, op: Node) -> Kernel:
        return np.matmul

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
                op.warn("with an int32 result, the zero points of its operands are ignored, as in LiteRT")
        elif lhs.type != FLOAT32:
            require_scales(lhs, result)
            if rhs.scales.size > 1:
                op.warn(f"{rhs} has a scale for each channel; LiteRT takes the scale 0 instead, and TFLM the first")
            else:
                require_scales(rhs)
        elif rhs.type == INT8 and (not rhs.scales.size or rhs.zero_points.any()):
            raise Unsupported(f"beside floats, {rhs} needs quantization scales and the zero point 0", operand=1)

    def shapes(self, op: Node) -> Shape:
        shape = super().shapes(op)
        if len(shape) > 5:
            op.warn(f"its result has rank {len(shape)}, and LiteRT takes at most 5", "refused")
        if is_hybrid_int8(op) and (scales := op.input("rhs").scales.size) not in (0, 1, shape[-1]):
            raise Invalid(f"{op.input('rhs')} has {scales} scales for {shape[-1]} columns", operand=1)
        if is_hybrid_int8(op) and not self.matrix_shape(op, 0)[1]:
            op.warn(f"LiteRT's hybrid kernel crashes on the empty rows of {op.input()}", "refused")
        if is_hybrid_int8(op) and (reason := _hybrid_fault(op)):
            op.warn(f"LiteRT's hybrid kernel gives wrong values where {reason}", "miscomputed")
        return shape

    def multiplication(self, op: Node) -> Kernel:
        if op.input("rhs").type == FLOAT32:
            if not op.input("rhs").is_constant:
                return lambda lhs, rhs: ordered_sums.product_with(rhs)(lhs)
            product = ordered_sums.product_with(op.value("rhs").swapaxes(-1, -2 if op.options["adj_y"] else -1))
            return lambda lhs, _: product(lhs)
        limits.check_tensor_bytes(8 * op.output().size, f"the sums of {op.output()}")
        if blocks := blockwise.blocks_of(op.input("rhs")):
            return self._blockwise(op, blocks)
        return self._hybrid(op) if is_hybrid_int8(op) else self._quantized(op)

    def _blockwise(self, op: Node, blocks: Blocks) -> Kernel:
        x, result = op.input(), op.output()
        real = blockwise.real_values(op.input("rhs"), blocks, op.value("rhs"))
        columns = real.swapaxes(-1, -2) if op.options["adj_y"] else real
        zero_point, multiplier = np.float64(x.zero_point), x.scale / result.scale
        return lambda lhs, _: blockwise.requantize(
            ((lhs.astype(np.float64) - zero_point) @ columns) * multiplier, result, result.type.range
        )

    def _hybrid(self, op: Node) -> Kernel:
        dtype = exact_dtype(255 * 128 * self.matrix_shape(op, 0)[1])
        scales, asymmetric = op.input("rhs").scales.astype(np.float32), op.options["asymmetric_quantize_inputs"]

        def multiply(lhs: Array, rhs: Array) -> Array:
            rows = hybrid.quantize_rows(lhs, asymmetric)
            return (rows.steps @ rhs.astype(dtype)).astype(np.float32) * (rows.scales * scales)

        return multiply

    def _quantized(self, op: Node) -> Kernel:
        is_raw = op.output().type == INT32
        zeros = [0 if is_raw else tensor.zero_point for tensor in op.inputs]
        lhs_reach, rhs_reach = (abs(zero) - tensor.type.range[0] for zero, tensor in zip(zeros, op.inputs))
        largest = lhs_reach * rhs_reach * self.matrix_shape(op, 0)[1]
        dtype = exact_dtype(largest)
        lhs_zero, rhs_zero = map(dtype.type, zeros)
        finish = (lambda totals: wrap32(totals).astype(np.int32)) if is_raw else self._rescaling(op, largest)
        return lambda lhs, rhs: finish(((lhs.astype(dtype) - lhs_zero) @ (rhs.astype(dtype) - rhs_zero)).astype("i8"))

    def _rescaling(self, op: Node, largest: int) -> Kernel:
        requantizer = self._requantizer(op)
        return overflow.watched(op, requantizer.apply, requantizer.largest_scaled(np.ones(1)), largest)

    def _requantizer(self, op: Node) -> Requantizer:
        (lhs, rhs), result = op.inputs, op.output()
        rhs_scale = rhs.scales[0] if op.arithmetic == "tflm" else rhs.scale
        multiplier = np.array([lhs.scale * rhs_scale / result.scale])
        low, high = result.type.range
        return Requantizer(multiplier, result.zero_point, low, high, result.type.dtype, 64 if lhs.type == INT16 else 32)

    def kernel_parameters(self, op: Node) -> Parameters:
        has_multiplier = op.output().type in (INT8, INT16) and not blockwise.blocks_of(op.input("rhs"))
        return requantization_parameters(self._requantizer(op)) if has_multiplier else {}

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


def _hybrid_fault(op: Node) -> str | None:
    """LiteRT steps through its scales and sums of rows as if there were one batch axis."""
    for tensor in op.inputs if op.options["asymmetric_quantize_inputs"] else op.inputs[:1]:
        if sum(size > 1 for size in tensor.shape[:-2]) > 1:
            return f"{tensor} has several batch axes"
    rhs = op.input("rhs")
    if op.options["asymmetric_quantize_inputs"] and rhs.rank == 5 and rhs.shape[0] > 1:
        return f"{rhs} has its batch on the first of 5 axes"
    return None
