"""FullyConnected, with its shuffled, sparse, hybrid and blockwise weights."""

import math
from typing import Literal

import numpy as np

from chef.arithmetics.common import fused_activation
from chef.arithmetics.view import Parameters
from chef.errors import Invalid, Unsupported, suggest
from chef.formats.flatbuffer import flex
from chef.model import Blocks, Quantization
from chef.model.types import FLOAT32, INT2, INT4, INT8, INT16, INT32, UINT8, Array, Shape, TensorType
from chef.numerics import hybrid
from chef.numerics.requantize import Requantizer
from chef.numerics.sums import matmul
from chef.ops.base import Kernel, Node
from chef.ops.common import blockwise, drawn_weights
from chef.ops.common.checks import require_rank, require_scales
from chef.ops.common.drawn import drawn_activation
from chef.ops.common.drawn_windows import drawn_channels
from chef.ops.common.weighted_sum import BIAS_TYPE, WeightedSum, is_hybrid_int8
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.registry import register
from chef.ops.roles import bias, weights

# Hybrid kernels apply these too, where all others can only clamp.
_FUNCTIONS = ("TANH", "SIGN_BIT")
# By the name of each quant_spec, what is added to its int2 weights: "c" centres them on zero.
_WEIGHT_OFFSETS = {"cint2_fp32_int4_e8m0_drq": 0.5, "int2_fp32_int4_e8m0_drq": 0.0}
_INPUT_BLOCK = 32
# By precision, the ways to store the weights, and how often each is drawn.
_DRAWN_LAYOUTS = {
    "float32": {"dense": 9, "sparse": 1},
    "int8": {"dense": 17, "sparse": 1, "block_shape": 2},
    "uint8": {"dense": 9, "shuffled": 1},
    "int8-weights": {"dense": 14, "sparse": 1, "block_shape": 2, "block_size": 2, "quant_spec": 1},
}


@register
class FullyConnected(WeightedSum):
    """Multiplies each row of the input by weights [units, depth], and adds a bias."""

    operands = ("input", weights("weights", 0), bias())
    results = ("output", "workspace?")  # only shuffled weights have the second
    derived = (BIAS_TYPE,)
    forms = {
        FLOAT32: (FLOAT32, INT8, UINT8, INT4, INT2),
        UINT8: (UINT8,),
        INT8: (INT8, INT4, INT2),
        INT16: (INT8, INT4, INT2, INT16),
    }
    in_first_runtime = True
    frequency = 6
    defined_by = (*WeightedSum.defined_by, "definition", "in_blocks", "by_quant_spec")

    def sums(self, op: Node, x: Array, weights: Array) -> Array:
        """sum[r, u] = sum over d of input[r, d] * weights[u, d], where the input is cut into rows of that depth.

        Upstream: reference_ops::FullyConnected, reference_integer_ops::FullyConnected, EvalHybridDense.
        """
        return matmul(self.rows(op, x), weights.T).reshape(op.output().shape)

    def definition(self, op: Node, x: Array, weights: Array, bias: Array | None) -> Array | list[Array]:
        """Weights of depth 0 give zeros, without the bias. Shuffled weights are int8, in blocks of 4 units by 16;
        their second result is the input as int8, with the runs of 16 of its rows interleaved.
        """
        if blocks := blockwise.blocks_of(op.input("weights")):
            return self.in_blocks(op, self.rows(op, x), weights, bias, blocks).reshape(op.output().shape)
        if op.options["quant_spec"]:
            return self.by_quant_spec(op, self.rows(op, x), weights, bias).reshape(op.output().shape)
        if not weights.shape[1]:
            return [np.zeros(result.shape, result.type.dtype) for result in op.outputs]
        result = super().definition(op, x, weights, bias)
        if not self.is_shuffled(op):
            return result
        runs = x.reshape(len(self.rows(op, x)), -1, 16).swapaxes(0, 1)
        return [result, (runs ^ np.uint8(128)).reshape(x.shape)]

    def in_hybrid(self, op: Node, x: Array, weights: Array, bias: Array | int) -> Array:
        """Hybrid: each row becomes int8 with a scale s of its own. result = activate(sum * (s * s_weights) + bias)."""
        is_asymmetric = op.options["asymmetric_quantize_inputs"]
        rows = hybrid.quantize_rows(self.rows(op, x), is_asymmetric, op.arithmetic.round_hybrid_input)
        return self.of_quantized_rows(op, rows, weights, bias)

    def of_quantized_rows(self, op: Node, rows: hybrid.QuantizedRows, weights: Array, bias: Array | int) -> Array:
        sums = matmul(rows.steps.astype(np.int64), hybrid.signed(weights).T.astype(np.int64))
        reals = sums.astype(np.float32) * (rows.scales * op.input("weights").scales.astype(np.float32))
        return fused_activation.function(op)(reals + bias).reshape(op.output().shape)

    def in_blocks(self, op: Node, rows: Array, weights: Array, bias: Array | None, blocks: Blocks) -> Array:
        """Weights in blocks take their real values, and the sum is in float64. An int8 result is rounded once, with
        ties away from zero. Float rows first become int8, as in the hybrid form.
        """
        x, result, activation = op.input(), op.output(), op.options[fused_activation.OPTION]
        columns = blockwise.real_values(op.input("weights"), blocks, weights).T
        if x.type == INT8:
            sums = (rows.astype(np.float64) - x.zero_point) @ columns
            steps = sums * (x.scale / result.scale) + _real_bias(op, bias) / result.scale
            return blockwise.requantize(steps, result, fused_activation.quantized_bounds(activation, result))
        if blocks.block_shape:
            steps, scales = hybrid.quantize_rows_for_blocks(rows, op.options["asymmetric_quantize_inputs"])
        else:
            steps, scales = hybrid.quantize_rows(rows, asymmetric=True, rounded=op.arithmetic.round_hybrid_input)
        clamp = fused_activation.finite_clamp if blocks.block_shape else fused_activation.clamp
        return clamp(activation)(((steps @ columns) * scales + _real_bias(op, bias)).astype(np.float32))

    def by_quant_spec(self, op: Node, rows: Array, weights: Array, bias: Array | None) -> Array:
        """Under a quant_spec, each run of 32 inputs is rounded to int4. Its scale is the least power of two that
        brings the run within 7 + act_dilation. The int2 weights take their real values, and the sum is in float64.
        """
        offset, dilation = _spec(op)
        runs = rows.reshape(-1, _INPUT_BLOCK)
        least_scales = np.abs(runs).max(axis=1, keepdims=True) / (np.float32(7) + np.float32(dilation))
        scales = np.exp2(np.ceil(np.log2(np.where(least_scales > 0, least_scales, np.float32(1)))))
        rounded = np.clip(np.rint(runs / scales), -8, 7) * scales
        sums = rounded.reshape(rows.shape) @ ((weights.T.astype(np.float64) + offset) * op.input("weights").scales)
        clamp = fused_activation.clamp(op.options[fused_activation.OPTION])
        return clamp((sums + _real_bias(op, bias)).astype(np.float32))

    def is_shuffled(self, op: Node) -> bool:
        return op.options["weights_format"] == "SHUFFLED4x16INT8" and op.input("weights").type == UINT8

    def is_in_blocks(self, op: Node) -> bool:
        """The weights are, or under a `quant_spec` the input."""
        return bool(blockwise.blocks_of(op.input("weights")) or op.options["quant_spec"])

    def is_hybrid(self, op: Node) -> bool:
        return op.input().type == FLOAT32 != op.input("weights").type and not self.is_in_blocks(op)

    def types(self, op: Node) -> list[TensorType]:
        if self.is_shuffled(op):
            return [INT16, UINT8]
        kind = op.input().type
        return [INT16 if kind == UINT8 and op.declared_type() == INT16 else kind, UINT8][: len(op.results)]

    def check(self, op: Node) -> None:
        if self.is_shuffled(op):
            if op.input().type != UINT8:
                raise Unsupported(f"shuffled weights need a uint8 input, not {op.input()}", option="weights_format")
            require_scales(op.input("weights"))
        if op.options["quant_spec"]:
            _check_quant_spec(op)
            self.check_activation(op)
        elif blocks := blockwise.blocks_of(op.input("weights")):
            _check_blockwise(op, blocks)
            self.check_activation(op)
        else:
            super().check(op)

    def check_activation(self, op: Node) -> None:
        activation = op.options[fused_activation.OPTION]
        if activation in fused_activation.CLAMPS or not self.is_hybrid(op):
            super().check_activation(op)
        elif activation not in ("NONE", *_FUNCTIONS):
            raise Unsupported(f"there is no kernel with a fused {activation}", option=fused_activation.OPTION)

    def check_weight_quantization(self, op: Node) -> None:
        if not self.is_shuffled(op):
            super().check_weight_quantization(op)
        elif (matrix := op.input("weights")).zero_point != 128:
            op.warn(f"the zero point of {matrix} counts as 128, as it is shuffled")

    def checks_bias_scale(self, op: Node) -> bool:
        return op.input("weights").scales.size == 1

    def shapes(self, op: Node) -> list[Shape]:
        x, matrix = op.input(), op.input("weights")
        units, depth = require_rank(op, "weights", 2)
        self.check_channels(op)
        if op.options["keep_num_dims"]:
            if x.shape[-1:] != (depth,):
                raise Invalid(f"with keep_num_dims, {x} must end in {depth}, the width of {matrix}", operand=0)
            shape = (*x.shape[:-1], units)
        else:
            shape = (x.size // depth if depth else math.prod(x.shape[:-1]), units)
        if depth and x.size % depth:
            # LiteRT drops the rest. That is a mistake, unless the declared result shows that it is meant.
            problem = f"{x} does not split into rows of {depth}, the width of {matrix}"
            if op.output().shape != shape:
                raise Invalid(problem, operand=0)
            op.warn(f"{problem}; the rest is dropped, as in {op.arithmetic.runtime}")
        if not self.is_shuffled(op):
            return [shape]
        _shuffled_blocks(op)
        return [shape, x.shape]

    def prepare(self, op: Node) -> Kernel:
        matrix, rows = op.input("weights"), math.prod(op.output().shape[:-1])
        if op.options["quant_spec"] and matrix.shape[1] % _INPUT_BLOCK:
            problem = f"the rows of {matrix} must split into blocks of {_INPUT_BLOCK}"
            raise Invalid(f"under a quant_spec, {problem}", operand=1)
        if blocks := blockwise.blocks_of(matrix):
            blockwise.check_fit(matrix, blocks)
        if self.is_shuffled(op) and matrix.shape[1] and rows not in (1, 4):
            raise Unsupported(f"shuffled weights take 1 or 4 rows, and {op.input()} has {rows}", operand=0)
        return super().prepare(op)

    def rows(self, op: Node, x: Array) -> Array:
        """The input as a matrix that is as wide as the weights."""
        count, depth = math.prod(op.output().shape[:-1]), op.input("weights").shape[1]
        return x.reshape(-1)[: count * depth].reshape(count, depth)

    def unpacked(self, op: Node, weights: Array) -> Array:
        if not self.is_shuffled(op):
            return weights
        return weights.view(np.int8).reshape(_shuffled_blocks(op)).swapaxes(1, 2).reshape(weights.shape)

    def input_zero_point(self, op: Node) -> int:
        return 128 if self.is_shuffled(op) else op.input().zero_point

    def weight_zero_point(self, op: Node) -> int:
        matrix = op.input("weights")
        return matrix.zero_point if matrix.type.bits >= 8 and not self.is_hybrid(op) and not self.is_shuffled(op) else 0

    def accumulator_bits(self, op: Node) -> Literal[32, 64]:
        return 64 if op.input("weights").type == INT16 else super().accumulator_bits(op)

    def requantizer(self, op: Node) -> Requantizer:
        requantizer = super().requantizer(op)
        return requantizer._replace(zero_point=0) if self.is_shuffled(op) else requantizer

    def kernel_parameters(self, op: Node) -> Parameters:
        if op.input().type == INT8 and blockwise.blocks_of(op.input("weights")):
            low, high = fused_activation.quantized_bounds(op.options[fused_activation.OPTION], op.output())
            return {"activation_min": low, "activation_max": high}
        return super().kernel_parameters(op)

    def version(self, op: Node) -> int:
        matrix, options = op.input("weights"), op.options
        kinds = (op.input().type, matrix.type)
        conditions = (
            (16 if op.input().type == INT8 else 17, blockwise.has_block_shape(matrix)),
            (15, options["quant_spec"]),
            (14, matrix.type == INT2),
            (13, kinds == (INT16, INT4)),
            (12, is_hybrid_int8(op) and matrix.scales.shape == matrix.shape[:1]),
            (11, kinds == (INT16, INT8)),
            (8, matrix.sparsity is not None),
            (7, kinds == (INT16, INT16)),
            (6, len(op.operands) == 2),
            (5, options["keep_num_dims"]),
            (4, kinds == (INT8, INT8)),
            (10, kinds == (INT8, INT4)),
            (9, is_hybrid_int8(op) and options["asymmetric_quantize_inputs"]),
            (3, is_hybrid_int8(op)),
            (2, self.is_shuffled(op)),
        )
        return next((version for version, holds in conditions if holds), 1)

    def draw(self, draw: Draw) -> Instance:
        layouts = _DRAWN_LAYOUTS.get(draw.precision, {"dense": 1})
        layout = draw.choice([*layouts], [*layouts.values()])
        if layout == "shuffled":
            return _drawn_shuffled(draw)
        run = {"block_size": 32, "quant_spec": _INPUT_BLOCK, "sparse": 16}.get(layout, 1)
        if (layout, draw.precision) == ("sparse", "float32"):
            run = draw.choice([1, 4, 16], (3, 3, 1))
        keeps_rank = draw.option("keep_num_dims", [False, True], (3, 2))
        x, depth = _drawn_rows(draw, run, keeps_rank)
        shape = drawn_channels(draw, min(20_000 // max(depth, math.prod(x) // depth), 513)), depth
        biases, options = self.drawn_bias(draw, shape[0])
        options |= {"keep_num_dims": keeps_rank, **drawn_activation(draw)}
        if draw.precision == "int8-weights":
            options["asymmetric_quantize_inputs"] = draw.option("asymmetric_quantize_inputs", [False, True])
            if layout == "dense" and draw.chance(0.05):
                options[fused_activation.OPTION] = draw.option(fused_activation.OPTION, ["TANH"])
        if layout == "sparse":
            matrix = drawn_weights.sparse(draw, shape, run)
        elif layout == "block_shape":
            matrix = drawn_weights.with_block_shape(draw, shape, depth)
            if draw.is_quantized:  # there is no one scale of the weights for it to follow
                biases = [each and each._replace(quant=Quantization.of(2.0**-10)) for each in biases]
        elif layout == "block_size":
            matrix = drawn_weights.with_block_size(draw, shape, INT4, depth)
        elif layout == "quant_spec":
            spec = {"spec": draw.choice([*_WEIGHT_OFFSETS]), "act_dilation": draw.choice([0.0, 0.5, 3.0])}
            matrix, options["quant_spec"] = Operand(shape, INT2, per_channel=True), flex.encode(spec)
        else:
            matrix = self.drawn_weights(draw, shape)
        widens = draw.type == UINT8 and draw.chance(0.1)
        return Instance([Operand(x), matrix, *biases], options, [Operand(type=INT16, scaled=True)] if widens else 1)


def _drawn_rows(draw: Draw, run: int, keeps_rank: bool) -> tuple[Shape, int]:
    """The shape of the input, and the depth of the rows that it is cut into, which is a multiple of `run`."""
    if draw.flowing is not None:
        shape = draw.input_shape(1, 5)
    else:
        depth = run * drawn_channels(draw, min(draw.max_size, 4099 if run == 1 else 320) // run)
        if run == 1 and not draw.is_sweep and draw.chance(0.08):
            depth = min(draw.integer(100, 700), draw.max_size)
        shape = (depth,)
        for _ in range(draw.choice(range(min(draw.max_rank, 5)), (1, 10, 4, 3, 1))):
            shape = (draw.size(most=max(6000 // math.prod(shape), 1)), *shape)
    depth = shape[-1]
    if not keeps_rank and draw.chance(0.3):
        depths = [math.prod(shape[axis:]) for axis in range(len(shape))] + [depth // 2] * (depth % (2 * run) == 0)
        depth = draw.choice(depths)
    draw.require(not depth % run)
    return shape, depth


def _drawn_shuffled(draw: Draw) -> Instance:
    """The kernel takes 128 for the zero point of both operands, and 0 for that of the result."""
    weights_format = draw.option("weights_format", ["SHUFFLED4x16INT8"])
    draw.require(weights_format != "DEFAULT")
    shape = draw.input_shape(2, 2) if draw.flowing else (draw.choice([1, 4]), 16 * draw.size(most=9))
    units, step = 4 * draw.size(most=9), draw.real(0.01, 0.1)
    operands = [Operand(shape, symmetric=True), Operand((units, shape[1]), symmetric=True), Operand((units,))]
    results = [Operand(type=INT16, quant=Quantization.of(step / 64)), Operand(type=UINT8, scaled=False)]
    return Instance(operands, {"weights_format": weights_format, **drawn_activation(draw)}, results)


def _shuffled_blocks(op: Node) -> Shape:
    units, depth = require_rank(op, "weights", 2)
    if units % 4 or depth % 16:
        raise Invalid(f"{op.input('weights')} does not split into the blocks of 4 by 16 that are shuffled", operand=1)
    return units // 4, depth // 16, 4, 16


def _check_blockwise(op: Node, blocks: Blocks) -> None:
    x, matrix, bias = op.input(), op.input("weights"), op.optional("bias")
    blockwise.check(matrix, blocks)
    if x.type not in ((FLOAT32, INT8) if blocks.block_shape else (FLOAT32,)):
        raise Unsupported(
            f"weights in blocks need a float input, or with a block_shape an int8 one, not {x}", operand=0
        )
    op.require_type("bias", INT32 if x.type == INT8 else FLOAT32)
    if x.type == INT8:
        require_scales(x, op.output())
        if bias and (bias.scales.size not in (1, bias.size) or bias.zero_points.any()):
            raise Unsupported(f"{bias} needs one scale or one for each unit, and the zero point 0", operand="bias")


def _check_quant_spec(op: Node) -> None:
    _spec(op)
    x, matrix = op.input(), op.input("weights")
    if (x.type, matrix.type) != (FLOAT32, INT2) or not matrix.scales.size or blockwise.blocks_of(matrix):
        raise Unsupported(
            f"a quant_spec needs a float input and int2 weights with a scale for each unit, not {x} and {matrix}",
            option="quant_spec",
        )
    op.require_type("bias", FLOAT32)


def _spec(op: Node) -> tuple[float, float]:
    """The offset of the weights, and how far past 7 the largest input of a block may go."""
    spec = flex.decode(bytes(op.options["quant_spec"])) or {}
    name, dilation = spec.get("spec"), spec.get("act_dilation")
    if not isinstance(name, str) or not isinstance(dilation, int | float):
        raise Invalid("its quant_spec must be a FlexBuffers map of a spec and an act_dilation", option="quant_spec")
    if name not in _WEIGHT_OFFSETS:
        problem = f"there is no kernel for the quant_spec {name!r}{suggest(name, _WEIGHT_OFFSETS)}"
        raise Unsupported(problem, option="quant_spec")
    return _WEIGHT_OFFSETS[name], dilation


def _real_bias(op: Node, bias: Array | None) -> Array:
    if bias is None:
        return np.zeros(())
    return bias.ravel().astype(np.float64) * (op.input("bias").scales if bias.dtype == np.int32 else 1)
