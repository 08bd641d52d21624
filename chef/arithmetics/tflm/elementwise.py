"""TFLM's own kernels and limits for the elementwise ops."""

import math

import numpy as np

from chef.arithmetics.common import fused_activation, overflow
from chef.arithmetics.common.broadcasts import BROADCASTING, COMPARISONS, broadcast_rank
from chef.arithmetics.declarations import kernel, limit, of_type
from chef.arithmetics.view import Op, Parameters
from chef.model.types import INT8, INT16, INT32, Array
from chef.numerics import transcendental
from chef.numerics.fixed_point import rounding_shift_right
from chef.numerics.multiplier import Multiplier
from chef.numerics.tables import in_float32

_INTEGER_BITS = 4  # of the fixed-point input of Logistic and Tanh
_ABSENT = ("Pow", "BitwiseXor", "RightShift")


@limit(*(name for name in BROADCASTING if name not in _ABSENT), "SelectV2", needs_shapes=True)
def long_broadcast(op: Op) -> None:
    """Gives wrong values for, or aborts on, a broadcast in more than 7 dimensions."""
    if broadcast_rank(op) > 7:
        op.warn("TFLM gives wrong values for, or aborts on, a broadcast in more than 7 dimensions", "miscomputed")


def _ignores_activation(op: Op) -> bool:
    return op.input().type == INT32 and op.options[fused_activation.OPTION] in fused_activation.CLAMPS


@kernel("Add", when=_ignores_activation, pointwise=True)
def unclamped_sum(op: Op, a: Array, b: Array) -> Array:
    """int32: result = input1 + input2, whatever the fused activation."""
    return np.add(a, b)


@limit("Add")
def int32_activation(op: Op) -> None:
    """Ignores the fused activation for int32."""
    if _ignores_activation(op):
        op.warn(f"its fused {op.options[fused_activation.OPTION]} is ignored for int32, as in TFLM")


@limit("AddN")
def fine_sum(op: Op) -> None:
    """Aborts on an int8 result whose scale is 2^-19 of that of the inputs, or less."""
    if (result := op.output()).type == INT8 and op.input().scale >= 2**19 * result.scale:
        op.warn(f"the scale {result.scale:g} of {result} is too fine for TFLM, for its inputs", "refused")


@kernel("ReLU6", when=of_type(INT8, INT16), pointwise=True)
def unscaled_relu6(op: Op, x: Array) -> Array:
    """int8 and int16 are not rescaled: result = min(max(input, z_input), round(f(6 / s_input)) + z_input), in stored
    values. If that quotient is beyond int32, the upper bound is the lowest value of the type.

    Upstream: Relu6Quantized in micro/kernels/activations.h.
    """
    source = op.input()
    low, high = fused_activation.stored_bounds(0, 6, source)
    if not fused_activation.largest_bound(0, 6, source) < 2**31:
        high = source.type.range[0]
    return np.where(x > high, x.dtype.type(high), np.maximum(x, x.dtype.type(low)))


@unscaled_relu6.parameters
def _no_multiplier(op: Op, usual: Parameters) -> Parameters:
    return {}


@limit("ReLU6")
def relu6_scales(op: Op) -> None:
    """Gives an int8 or int16 result the scale and zero point of the input, whatever it declares."""
    if unscaled_relu6.when(op):
        x, result = op.input(), op.output()
        overflow.warn_if_reached(op, fused_activation.largest_bound(0, 6, x))
        if (x.scale, x.zero_point) != (result.scale, result.zero_point):
            op.warn(f"as in TFLM, the result keeps the scale and zero point of {x}, not those of {result}")


@kernel("ELU", when=of_type(INT8), pointwise=True)
def elu_by_exp(op: Op, x: Array) -> Array:
    """int8: the table has g(x) = f(exp(x) - 1) for x < 0, which rounds twice.

    Upstream: PopulateLookupTable in micro/kernels/elu.cc.
    """
    reals = op.chef.centred(op, x)[0].astype(np.float32) * np.float32(op.input().scale)
    samples = np.where(reals < 0, in_float32(np.exp, reals) - np.float32(1), reals)
    return op.chef.stored(op, op.chef.in_table(op, samples))


@limit("ELU")
def elu_scales(op: Op) -> None:
    """Overflows in its int8 table where s_input is some 2^23 times s_result."""
    if elu_by_exp.when(op):
        overflow.warn_if_reached(op, op.chef.largest_int32(op))


def _sigmoid_scaling(op: Op) -> tuple[Multiplier, int]:
    """To the fixed-point input, and the distance from the zero point at which the result saturates."""
    fraction, shift = math.frexp(op.input().scale * 2 ** (31 - _INTEGER_BITS))
    divisor = int(np.int64(1) << np.int64(shift & 63))  # as x86 shifts
    return Multiplier(int(fraction * 2**31), shift), (2**_INTEGER_BITS - 1 << 31 - _INTEGER_BITS) // divisor


@kernel("Logistic", "Tanh", when=of_type(INT8), pointwise=True)
def fixed_point_sigmoid(op: Op, x: Array) -> Array:
    """int8 has no table. With x = input - z_input and M = s_input * 2^27 = q * 2^(shift - 31), the result is -128 or
    127 where |x| >= floor(15 * 2^(27 - shift)). Elsewhere it is gemmlowp's fixed-point logistic or tanh of
    rescale(x, M), which has 27 bits of fraction, rounded to the result's steps with ties away from zero.

    Upstream: reference_integer_ops::Logistic and reference_integer_ops::Tanh.
    """
    (x,), (scaling, radius), (scale, zero_point) = op.chef.centred(op, x), _sigmoid_scaling(op), op.chef.fixed[INT8]
    function = transcendental.logistic if op.chef.name == "Logistic" else transcendental.tanh
    fraction = function(op.arithmetic.rescale(x, scaling), _INTEGER_BITS)
    inside = rounding_shift_right(fraction, 31 + int(math.log2(scale))) + zero_point
    return np.where(x <= -radius, -128, np.where(x >= radius, 127, inside)).clip(-128, 127).astype(np.int8)


@fixed_point_sigmoid.parameters
def _sigmoid_parameters(op: Op, usual: Parameters) -> Parameters:
    scaling, radius = _sigmoid_scaling(op)
    names = ("input_zero_point", "input_range_radius", "input_multiplier", "input_left_shift")
    return dict(zip(names, (op.input().zero_point, radius, scaling.q, scaling.shift)))


@limit("Logistic", "Tanh")
def sigmoid_scales(op: Op) -> None:
    """Takes an int8 result to have the scale 1/256 in Logistic, and 1/128 with the zero point 0 in Tanh, whatever it
    declares. Logistic refuses any zero point but -128. Overflows a shift for an s_input below 2^-28, or from 2^35 on.
    """
    if fixed_point_sigmoid.when(op):
        result, (scale, zero_point) = op.output(), op.chef.fixed[INT8]
        if op.chef.name == "Logistic" and result.zero_point != zero_point:
            op.warn(f"{result} has zero point {result.zero_point}, and TFLM refuses any but {zero_point}", "refused")
        elif (result.scale, result.zero_point) != (scale, zero_point):
            op.warn(f"TFLM takes {result} to have scale 1/{1 / scale:g} and zero point {zero_point}, whatever it says")
        if not 0 <= _sigmoid_scaling(op)[0].shift < 63:
            overflow.warn(op)


@limit(*COMPARISONS)
def comparison_scales(op: Op) -> None:
    """Aborts on an int8 operand with a scale of 1 or more."""
    for x in op.inputs:
        if x.type == INT8 and x.scale >= 1:
            op.warn(f"{x} has scale {x.scale:g}, which is not below 1: TFLM aborts", "refused")


@limit("Greater")
def int16_comparison(op: Op) -> None:
    """Gives false everywhere for int16, since it sets its multipliers only for int8."""
    if op.input().type == INT16:
        op.warn("TFLM never sets its multipliers for int16, and gives false everywhere", "miscomputed")


@limit("Quantize", "Dequantize")
def channel_scales(op: Op) -> None:
    """Has no scale for each channel: Quantize refuses them, and Dequantize takes the first for all.
    Dequantize gives wrong values for blocks.
    """
    if op.chef.name == "Quantize" and op.output().scales.size > 1:
        op.warn(f"TFLM refuses a scale for each channel of {op.output()}", "refused")
    if op.chef.name == "Dequantize" and op.input().scales.size > 1:
        op.warn(f"{op.input()} has a scale for each channel; TFLM takes the first", "miscomputed")
    if op.chef.name == "Dequantize" and (quant := op.input().quant) and quant.blocks:
        op.warn(f"TFLM does not read the blocks of {op.input()}, and gives wrong values", "miscomputed")


@limit("Mul")
def int16_products(op: Op) -> None:
    """Gives wrong values from int16 to 8 bits, and for int16 without scales."""
    x, result = op.input(), op.output()
    if x.type == INT16 and (result.type != INT16 or not x.is_quantized):
        op.warn(f"TFLM gives wrong values from {x} to {result}: it needs int16 with scales throughout", "miscomputed")


@kernel("Cast", when=lambda op: op.input().type.dtype.kind in "fc" and op.output().type.is_integer, pointwise=True)
def nan_to_zero(op: Op, x: Array) -> Array:
    """To an integer, NaN gives 0."""
    return op.chef.definition(op, np.where(np.isnan(x.real), np.zeros_like(x), x))
