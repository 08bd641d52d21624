"""Where LiteRT's own kernels, to which the delegate leaves an operator, differ on Arm64."""

import numpy as np

from chef.arithmetics.declarations import kernel, of_type
from chef.arithmetics.optimized.normalization import exponentials
from chef.arithmetics.optimized.vectors import in_blocks, rescale_up
from chef.arithmetics.view import Op, Parameters
from chef.arithmetics.xnnpack_arm64.instructions import shift_right_up
from chef.model.types import INT8, UINT8, Array
from chef.numerics.fixed_point import multiply_by_quantized, quantize_multiplier, wrap32
from chef.numerics.multiplier import saturate_to_int32
from chef.numerics.transcendental import multiply, saturating_shift_left


def has_one_column(rows: int, units: int, depth: int) -> bool:
    """Whether LiteRT computes an 8-bit matrix product by itself, and not by ruy."""
    return rows == 1 and units >= 4 and depth >= 8


def has_3_by_3_kernel(op: Op) -> bool:
    """Of a DepthwiseConv2D. Upstream: Fast3x3FilterKernelSupported."""
    x, weights = op.input("input"), op.input("filter")
    if not (x.rank == weights.rank == 4 and weights.shape[1:] == (3, 3, x.shape[3]) and x.shape[3] % 8 == 0):
        return False
    strides, dilations = op.chef.steps(op.options)
    if tuple(strides) not in ((1, 1), (2, 2)) or tuple(dilations) != (1, 1):
        return False
    sides = x.shape[1:3]
    if op.options["padding"] == "VALID":
        return True
    # Under SAME, a stride of 2 pads an even side only at its end.
    return all(strides[0] == 1 or side % 2 for side in sides) and (min(sides) > 1 or max(sides) == 1)


@kernel("Softmax", when=lambda op: op.input().type == op.output().type and op.input().type in (INT8, UINT8))
def softmax(op: Op, x: Array) -> Array:
    """From 8 bits to 8 bits, it is computed in integers. With max the largest of the row, and E the value of
    exp(f(f(-s_input * beta) * (max - input))) in float32, U = min(floor(f(E * 65535) + 0.5), 65535).

    T sums U over the row in an int32, and result = rescale(U, f(1 / f(T * s_result))) + z_result. In blocks of 16 along
    the row, the last shift of the rescaling sends ties toward +infinity.

    Upstream: optimized_ops::SoftmaxInt8LUT.
    """
    if not x.size:
        return np.empty_like(x)
    result = op.output()
    terms = _exp_table(op).take((x.max(-1, keepdims=True) - x).view(np.uint8))
    totals = wrap32(terms.sum(-1, keepdims=True)).astype(np.float32)
    q, shift = quantize_multiplier(np.float32(1) / (totals * np.float32(result.scale)))
    steps = np.where(in_blocks(x.shape[-1], 16), rescale_up(terms, q, shift), multiply_by_quantized(terms, q, shift))
    return np.clip(steps + result.zero_point, *result.type.range).astype(x.dtype)


@softmax.parameters
def _softmax_parameters(op: Op, usual: Parameters) -> Parameters:
    return {"exp_table": _exp_table(op).astype(np.uint16)}


def _exp_table(op: Op) -> Array:
    scaled = (exponentials(op) * np.float32(65535)).astype(np.float64)
    return np.minimum(saturate_to_int32(scaled + 0.5), 65535)


@kernel("HardSwish", when=of_type(INT8, UINT8))
def hard_swish(op: Op, x: Array) -> Array:
    """In 8 bits, in blocks of 8 along the flat tensor, both shifts to the right send ties toward +infinity, and the
    product with the gate is rounded down, not toward zero.

    Upstream: optimized_ops::HardSwish.
    """
    result, multipliers = op.output(), op.chef.multipliers(op)
    output, reluish = multipliers["output"], multipliers["reluish"]
    fine = (x.astype(np.int64) - op.input().zero_point) << 7
    gate = multiply(saturating_shift_left(fine, min(max(reluish.shift - 1, 0), 16), bits=16), reluish.q, bits=16)
    gate = shift_right_up(saturating_shift_left(gate, int(reluish.shift > 0), bits=16), max(-reluish.shift, 0))
    product = (gate + (1 << 15) >> 1) * multiply(fine, output.q, bits=16) >> 15
    stored = (shift_right_up(product, -output.shift) + result.zero_point).astype(np.int16)
    blocks = np.clip(stored, *result.type.range).astype(x.dtype)
    return np.where(in_blocks(x.size, 8).reshape(x.shape), blocks, op.chef.definition(op, x))
