"""The forms of FullyConnected that quantize in blocks: its weights, or under a `quant_spec` its input.

Their kernels take the input as a matrix, and have their own bias and activation.
"""

import numpy as np

from chef.errors import Invalid, Unsupported, suggest
from chef.formats.flatbuffer import flex
from chef.model.tensor import Blocks
from chef.model.types import FLOAT32, INT2, INT4, INT8, INT32, Array
from chef.numerics import hybrid
from chef.numerics.products import Product
from chef.ops.base import Node
from chef.ops.common import blockwise, fused_activation
from chef.ops.common.checks import require_scales, require_type

# By the name of each quant_spec, what is added to its int2 weights: "c" centres them on zero.
_WEIGHT_OFFSETS = {"cint2_fp32_int4_e8m0_drq": 0.5, "int2_fp32_int4_e8m0_drq": 0.0}
_INPUT_BLOCK = 32


def check_blockwise(op: Node, blocks: Blocks) -> None:
    x, matrix, bias = op.input(), op.input("weights"), op.optional("bias")
    blockwise.check(matrix, blocks)
    if x.type not in ((FLOAT32, INT8) if blocks.block_shape else (FLOAT32,)):
        raise Unsupported(
            f"weights in blocks need a float input, or with a block_shape an int8 one, not {x}", operand=0
        )
    require_type(op, "bias", INT32 if x.type == INT8 else FLOAT32)
    if x.type == INT8:
        require_scales(x, op.output())
        if bias and (bias.scales.size not in (1, bias.size) or bias.zero_points.any()):
            raise Unsupported(f"{bias} needs one scale or one for each unit, and the zero point 0", operand="bias")
    if not blocks.block_shape and matrix.type != INT4:
        op.warn(f"LiteRT refuses {matrix} without a block_shape: a block_size serves only int4")


def blockwise_kernel(op: Node, blocks: Blocks) -> Product:
    x, result, activation = op.input(), op.output(), op.options[fused_activation.OPTION]
    if not blocks.block_shape and (zeros := blocks.zero_points) and zeros.is_constant and zeros.values().any():
        op.warn(f"LiteRT refuses the zero points of {op.input('weights')} without a block_shape")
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


def check_quant_spec(op: Node) -> None:
    _spec(op)
    x, matrix = op.input(), op.input("weights")
    if (x.type, matrix.type) != (FLOAT32, INT2) or not matrix.scales.size or blockwise.blocks_of(matrix):
        raise Unsupported(
            f"a quant_spec needs a float input and int2 weights with a scale for each unit, not {x} and {matrix}",
            option="quant_spec",
        )
    require_type(op, "bias", FLOAT32)


def quant_spec_kernel(op: Node) -> Product:
    """Each run of 32 inputs becomes int4, with a power of two for its scale."""
    matrix, (offset, dilation) = op.input("weights"), _spec(op)
    if matrix.shape[1] % _INPUT_BLOCK:
        raise Invalid(f"under a quant_spec, the rows of {matrix} must split into blocks of {_INPUT_BLOCK}", operand=1)
    if matrix.scales.size != matrix.shape[0]:
        op.warn(f"{matrix} has one scale, and under a quant_spec LiteRT needs one for each unit")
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
