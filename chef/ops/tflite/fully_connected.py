"""FullyConnected, with its shuffled, sparse, hybrid and blockwise weights."""

import math
from typing import Literal

import numpy as np

from chef.errors import Invalid, Unsupported, suggest
from chef.formats.flatbuffer import flex
from chef.model import Blocks, Quantization
from chef.model.sparsity import Sparsity
from chef.model.types import FLOAT32, INT2, INT4, INT8, INT16, INT32, UINT8, Array, Shape, TensorType
from chef.numerics import hybrid, ordered_sums
from chef.numerics.products import Product
from chef.numerics.requantize import Requantizer
from chef.ops.base import Kernel, Node, Parameters
from chef.ops.common import blockwise, drawn_weights, fused_activation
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

    def types(self, op: Node) -> list[TensorType]:
        if _is_shuffled(op):
            return [INT16, UINT8]
        kind = op.input().type
        return [INT16 if kind == UINT8 and op.declared_type() == INT16 else kind, UINT8][: len(op.results)]

    def check(self, op: Node) -> None:
        if _is_shuffled(op):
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
        if activation in fused_activation.CLAMPS or (op.arithmetic == "tflm" and not _is_hybrid(op)):
            super().check_activation(op)
        elif activation not in ("NONE", *(_FUNCTIONS if _is_hybrid(op) else ())):
            raise Unsupported(
                f"LiteRT refuses a fused {activation}, but for TANH and SIGN_BIT in the hybrid form",
                option=fused_activation.OPTION,
            )

    def check_weight_quantization(self, op: Node) -> None:
        if not _is_shuffled(op):
            super().check_weight_quantization(op)
        elif (matrix := op.input("weights")).zero_point != 128:
            op.warn(f"the zero point of {matrix} counts as 128, as it is shuffled")

    def reads_sparse_weights(self, op: Node, sparsity: Sparsity) -> bool:
        if op.input("weights").type == FLOAT32:
            return op.arithmetic == "litert"
        layout = [(level.format, level.dense_size if level.format == "DENSE" else 0) for level in sparsity.dimensions]
        in_runs_of_16 = sparsity.traversal_order == (0, 1, 2) and layout[1:] == [("SPARSE_CSR", 0), ("DENSE", 16)]
        takes_types = op.input().type in (FLOAT32, INT8) and op.input("weights").type == INT8
        return op.arithmetic == "litert" and takes_types and in_runs_of_16 and sparsity.block_map == (1,)

    def litert_checks_bias_scale(self, op: Node) -> bool:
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
            op.warn(f"{problem}; the rest is dropped, as in LiteRT")
        if not _is_shuffled(op):
            return [shape]
        _shuffled_blocks(op)
        return [shape, x.shape]

    def prepare(self, op: Node) -> Kernel:
        result, depth = op.output(), op.input("weights").shape[1]
        if blocks := blockwise.blocks_of(op.input("weights")):
            return _on_rows(op, _blockwise_kernel(op, blocks))
        if op.options["quant_spec"]:
            return _on_rows(op, _quant_spec_kernel(op))
        if not depth:  # LiteRT leaves out even the bias
            return lambda *_: [np.zeros(tensor.shape, tensor.type.dtype) for tensor in op.outputs]
        kernel = super().prepare(op)
        if not _is_shuffled(op):
            return kernel
        if (rows := math.prod(result.shape[:-1])) not in (1, 4):
            raise Unsupported(f"shuffled weights take 1 or 4 rows, and {op.input()} has {rows}", operand=0)
        return lambda x, *_: [kernel(x), (x.reshape(rows, -1, 16).swapaxes(0, 1) ^ np.uint8(128)).reshape(x.shape)]

    def weight_values(self, op: Node) -> Array:
        values = op.value("weights")
        if not _is_shuffled(op):
            return values
        return values.view(np.int8).reshape(_shuffled_blocks(op)).swapaxes(1, 2).reshape(values.shape)

    def product(self, op: Node, weights: Array, fill: int) -> Product:
        return _on_rows(op, lambda rows: rows.astype(weights.dtype, copy=False) @ weights.T)

    def ordered_product(self, op: Node, weights: Array) -> Product:
        return _on_rows(op, lambda rows: ordered_sums.matmul(rows, weights.T))

    def hybrid_product(self, op: Node, weights: Array) -> Product:
        """Each row is quantized on its own."""
        matrix = op.input("weights")
        if matrix.type.bits == 8 and matrix.shape[1] >= 16 and (hybrid.signed(weights) == -128).any():
            op.warn(f"{matrix} holds -128 as an int8, which LiteRT's hybrid kernel gets wrong on x86", "miscomputed")
        packed, asymmetric = hybrid.HybridMatrix(weights, matrix.scales), op.options["asymmetric_quantize_inputs"]
        return _on_rows(op, lambda rows: packed.times(hybrid.quantize_rows(rows, asymmetric)))

    def hybrid_activation(self, op: Node) -> Product:
        return fused_activation.function(op)

    def input_zero_point(self, op: Node) -> int:
        return 128 if _is_shuffled(op) else op.input().zero_point

    def weight_zero_point(self, op: Node) -> int:
        matrix = op.input("weights")
        return matrix.zero_point if matrix.type.bits >= 8 and not _is_hybrid(op) and not _is_shuffled(op) else 0

    def accumulator_bits(self, op: Node) -> Literal[32, 64]:
        return 64 if op.input("weights").type == INT16 else super().accumulator_bits(op)

    def requantizer(self, op: Node) -> Requantizer:
        """LiteRT's reference kernels scale in float64; its kernels for the rarer forms, and TFLM's, in fixed point."""
        requantizer, matrix = super().requantizer(op), op.input("weights")
        if _is_shuffled(op):
            return requantizer._replace(zero_point=0)
        is_rare = matrix.type == INT16 or (matrix.sparsity is not None and op.input().type == INT8)
        return requantizer._replace(fixed_point=is_rare or op.arithmetic == "tflm")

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
            (2, _is_shuffled(op)),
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


def _is_shuffled(op: Node) -> bool:
    return op.options["weights_format"] == "SHUFFLED4x16INT8" and op.input("weights").type == UINT8


def _is_hybrid(op: Node) -> bool:
    """Not counting the forms in blocks."""
    matrix = op.input("weights")
    in_blocks = blockwise.blocks_of(matrix) or op.options["quant_spec"]
    return op.input().type == FLOAT32 and matrix.type != FLOAT32 and not in_blocks


def _on_rows(op: Node, function: Product) -> Kernel:
    """`function` takes the input as a matrix, and gives the result as one."""
    depth, shape = op.input("weights").shape[1], op.output().shape
    count = math.prod(shape[:-1])
    return lambda x, *_: function(x.reshape(-1)[: count * depth].reshape(count, depth)).reshape(shape)


# The forms that quantize in blocks: the weights, or under a `quant_spec` the input. Their kernels take the input as a
# matrix, and have their own bias and activation.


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
    if not blocks.block_shape and matrix.type != INT4:
        op.warn(f"LiteRT refuses {matrix} without a block_shape: a block_size serves only int4", "refused")


def _blockwise_kernel(op: Node, blocks: Blocks) -> Product:
    x, result, activation = op.input(), op.output(), op.options[fused_activation.OPTION]
    if not blocks.block_shape and (zeros := blocks.zero_points) and zeros.is_constant and zeros.values().any():
        op.warn(f"LiteRT refuses the zero points of {op.input('weights')} without a block_shape", "refused")
    columns = blockwise.real_values(op.input("weights"), blocks, op.value("weights")).T
    if x.type == INT8:
        multiplier, offsets = x.scale / result.scale, _real_bias(op) / result.scale
        zero_point, bounds = np.float64(x.zero_point), fused_activation.quantized_bounds(activation, result)
        return lambda rows: blockwise.requantize(
            ((rows.astype(np.float64) - zero_point) @ columns) * multiplier + offsets, result, bounds
        )
    asymmetric = op.options["asymmetric_quantize_inputs"] or not blocks.block_shape
    quantize = hybrid.quantize_rows_for_blocks if blocks.block_shape else hybrid.quantize_rows
    finish = _float_finish(op, finite=bool(blocks.block_shape))

    def run(rows: Array) -> Array:
        steps, scales = quantize(rows, asymmetric)
        return finish((steps @ columns) * scales)

    return run


def _check_quant_spec(op: Node) -> None:
    _spec(op)
    x, matrix = op.input(), op.input("weights")
    if (x.type, matrix.type) != (FLOAT32, INT2) or not matrix.scales.size or blockwise.blocks_of(matrix):
        raise Unsupported(
            f"a quant_spec needs a float input and int2 weights with a scale for each unit, not {x} and {matrix}",
            option="quant_spec",
        )
    op.require_type("bias", FLOAT32)


def _quant_spec_kernel(op: Node) -> Product:
    """Each run of 32 inputs becomes int4, with a power of two for its scale."""
    matrix, (offset, dilation) = op.input("weights"), _spec(op)
    if matrix.shape[1] % _INPUT_BLOCK:
        raise Invalid(f"under a quant_spec, the rows of {matrix} must split into blocks of {_INPUT_BLOCK}", operand=1)
    if matrix.scales.size != matrix.shape[0]:
        op.warn(f"{matrix} has one scale, and under a quant_spec LiteRT needs one for each unit", "refused")
    columns = (op.value("weights").T.astype(np.float64) + offset) * matrix.scales
    top, finish = np.float32(7) + np.float32(dilation), _float_finish(op, finite=False)

    def run(rows: Array) -> Array:
        runs = rows.reshape(-1, _INPUT_BLOCK)
        least_scales = np.abs(runs).max(axis=1, keepdims=True) / top
        scales = np.exp2(np.ceil(np.log2(np.where(least_scales > 0, least_scales, np.float32(1)))))
        rounded = np.clip(np.rint(runs / scales), -8, 7) * scales
        return finish(rounded.reshape(rows.shape) @ columns)

    return run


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


def _real_bias(op: Node) -> Array:
    if (bias := op.optional("bias")) is None:
        return np.zeros(())
    return op.value("bias").ravel().astype(np.float64) * (bias.scales if bias.type == INT32 else 1)


def _float_finish(op: Node, finite: bool) -> Product:
    clamp = fused_activation.finite_clamp if finite else fused_activation.clamp
    offsets, activate = _real_bias(op), clamp(op.options[fused_activation.OPTION])
    return lambda sums: activate((sums + offsets).astype(np.float32))
