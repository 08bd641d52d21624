"""Where LiteRT's own kernels, to which the delegate leaves an operator, differ on Arm64."""

import math

import numpy as np

from chef.arithmetics.declarations import kernel, limit, of_type
from chef.arithmetics.optimized.normalization import exponentials
from chef.arithmetics.optimized.vectors import in_blocks, rescale_up
from chef.arithmetics.view import Op, Parameters
from chef.arithmetics.xnnpack.placement import is_quantized_alike
from chef.arithmetics.xnnpack_arm64.instructions import fused_multiply_add, shift_right_up
from chef.model import Tensor
from chef.model.types import FLOAT32, INT8, UINT8, Array
from chef.numerics import affine, hybrid
from chef.numerics.fixed_point import multiply_by_quantized, quantize_multiplier, round_half_away, wrap32
from chef.numerics.multiplier import saturate_to_int32
from chef.numerics.transcendental import multiply, saturating_shift_left

LSTMS = ("LSTM", "UnidirectionalSequenceLSTM")
RECURRENT = (
    *LSTMS,
    "BidirectionalSequenceLSTM",
    "RNN",
    "UnidirectionalSequenceRNN",
    "BidirectionalSequenceRNN",
    "SVDF",
)


def has_one_column(op: Op) -> bool:
    """Whether LiteRT computes an 8-bit matrix product by itself, and not by ruy."""
    weights = op.input("filter" if op.chef.name == "Conv2D" else "weights")
    units = math.prod(weights.shape[:1])
    return units >= 4 and op.outputs[-1].size == units and weights.size >= 8 * units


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


@kernel("Quantize", when=lambda op: op.input().type == FLOAT32 and not _has_vector_code(op.output()))
def quantize(op: Op, x: Array) -> Array:
    """From floats to 4 bits, or with a scale for each channel, it is as in the reference kernel, but for that cast.

    Upstream: reference_ops::PerChannelQuantize.
    """
    result = op.output()
    scales, zero_points = affine.parameters(result)
    steps = op.arithmetic.cast_to_int32(round_half_away(x / scales.astype(np.float32)))
    return np.clip(wrap32(steps + zero_points), *result.type.range).astype(result.type.dtype)


def _has_vector_code(result: Tensor) -> bool:
    return result.scales.size == 1 and result.type.bits >= 8


def _rescales_bytes(op: Op) -> bool:
    return op.output().type == UINT8 and not all(is_quantized_alike(part, op.output()) for part in op.inputs)


@kernel("Concatenation", when=_rescales_bytes)
def concatenation(op: Op, *parts: Array) -> Array:
    """A uint8 input x that is rescaled becomes round(x * r + f(-z_x * r)) + z_result, whose product and sum are
    rounded to float32 as one.

    Upstream: reference_ops::ConcatenationWithScaling.
    """
    result = op.output()

    def rescaled(x: Array, part: Tensor) -> Array:
        if is_quantized_alike(part, result):
            return x
        ratio = np.float32(part.scale) * (np.float32(1) / np.float32(result.scale))
        steps = saturate_to_int32(round_half_away(fused_multiply_add(x, ratio, np.float32(-part.zero_point) * ratio)))
        return np.clip(wrap32(steps + result.zero_point), *UINT8.range).astype(np.uint8)

    return np.concatenate([np.atleast_1d(x) for x in map(rescaled, parts, op.inputs)], op.options["axis"])


@limit("FullyConnected", needs_shapes=True)
def lowest_hybrid_weights(op: Op) -> None:
    """In the hybrid form, a single weight of -128 does no harm. With `asymmetric_quantize_inputs`, two of them that lie
    8 apart in a block of 16 can overflow 16 bits.
    """
    matrix = op.input("weights")
    is_asymmetric = op.chef.is_hybrid(op) and op.options["asymmetric_quantize_inputs"]
    if is_asymmetric and matrix.type.bits == 8 and matrix.is_constant:
        units, depth = matrix.shape
        blocks = hybrid.signed(matrix.values())[:, : depth - depth % 16].reshape(units, depth // 16, 2, 8)
        if (blocks == -128).all(axis=2).any():
            op.warn(f"{matrix} holds pairs of -128, on which LiteRT's hybrid kernel can overflow on Arm", "miscomputed")


@limit("Equal", "NotEqual", "Less", "LessEqual", "Greater", "GreaterEqual")
def coarse_comparison(op: Op) -> None:
    """Overflows in another way for a scale above 1, which chef does not follow."""
    if op.chef.is_quantized(op) and any(x.scale > 1 for x in op.inputs):
        op.warn("for a scale above 1, LiteRT gives other results on Arm than on x86, which chef follows", "inexact")


@limit("LSTM")
def normalizes_in_floats(op: Op) -> None:
    """Fuses multiply-adds in the layer normalization of the int8 form with 12 intermediates, which chef does not."""
    if op.input().type == INT8 and len(op.operator.intermediates) == 12:
        op.warn("LiteRT rounds its layer normalization otherwise on Arm than on x86, which chef follows", "inexact")
