"""TensorFlow Lite Micro, built with TFLITE_SINGLE_ROUNDING."""

import sys

import numpy as np

from chef.arithmetics.common import overflow
from chef.arithmetics.declarations import kernel, limit, of_type
from chef.arithmetics.tflm import TFLM
from chef.arithmetics.view import Op, Parameters
from chef.model.types import INT8, INT16, Array, ArrayLike
from chef.numerics import softmax
from chef.numerics.fixed_point import quantize_multiplier, wrap32
from chef.numerics.multiplier import Multiplier
from chef.numerics.requantize import Requantizer, twice

_LARGEST = Multiplier(2**31 - 1, 30)
_LARGEST_REAL = _LARGEST.q * 2.0 ** (_LARGEST.shift - 31)
_STEEPEST_SOFTMAX = softmax.scaling8((2**30 - 1) * softmax.SMALLEST_STEP)


def multiply_rounding_once(values: ArrayLike, q: ArrayLike, shift: ArrayLike) -> Array:
    """An int32 times a quantized multiplier, with ties toward +infinity. x86 takes the count of a shift modulo 64."""
    bits = 31 - np.asarray(shift, np.int64)
    return wrap32((wrap32(values) * np.asarray(q, np.int64) + (np.int64(1) << (bits - 1 & 63))) >> (bits & 63))


def once(totals: Array, multipliers: Array) -> Array:
    return multiply_rounding_once(totals, *quantize_multiplier(multipliers))


@kernel("ResizeBilinear", when=of_type(INT8, INT16))
def bilinear_with_ties_up(op: Op, x: Array, size: Array) -> Array:
    """int8 and int16: the weighted sum, which has 20 bits of fraction, is rounded with ties toward +infinity.

    Upstream: reference_ops::ResizeBilinearInteger.
    """
    return ((op.chef.weighted_sums(op, x) + (1 << 19)) >> 20).astype(x.dtype)


def _is_quantized(op: Op) -> bool:
    return op.input().type in (INT8, INT16) and all(tensor.scale > 0 for tensor in (op.input(), op.output()))


@limit("Abs", "Div", "LeakyRelu", "ReLU", "Rsqrt")
def precision_of_multipliers(op: Op) -> None:
    """Has no one answer where the last bits of M decide a result: the published sources form M in float32, and TFLM's
    wheel in float64. chef takes float64, and warns if that can matter for some input.
    """
    if not _is_quantized(op):
        return
    for multiplier, (values, in_float32) in zip(op.chef.multipliers(op).values(), _published_products(op)):
        if multiplier != Multiplier.of(in_float32) and _can_differ(op, values, multiplier, abs(float(in_float32))):
            op.warn("builds of TFLM form its multiplier in float32 or float64, and may give other values", "inexact")


def _can_differ(op: Op, values: Array, multiplier: Multiplier, other: float) -> bool:
    """Whether a tie lies between the products of a value with the two, within the range of the result."""
    margin = 0.0
    if op.chef.name == "Div":
        if multiplier.shift < 6:  # its last shift can overflow, and then keeps the lowest bits of the product
            return True
        margin = 2.0**-28  # for its reciprocal in fixed point
    lesser, greater = sorted((abs(multiplier.q) * 2.0 ** (multiplier.shift - 31), other))
    low, high = values * (lesser * (1 - margin)), values * (greater * (1 + margin))
    return bool(((np.ceil(low - 0.5) <= high - 0.5) & (low <= overflow.reach(op.output()))).any())


@np.errstate(all="ignore")
def _published_products(op: Op) -> list[tuple[Array, np.floating]]:
    """For each multiplier of the op, the magnitudes that it can meet, and itself as the published sources form it."""
    scale, result_scale = np.float32(op.input().scale), np.float32(op.output().scale)
    steps = np.arange(1.0, min(overflow.reach(op.input()), 1 << 16) + 1)
    if op.chef.name == "Div":  # of which TFLM has only int8
        quotients = steps[:255, None] / np.arange(1.0, 256)
        return [(quotients, scale / (np.float32(op.input(1).scale) * result_scale))]
    if op.chef.name == "Rsqrt":
        return [(np.rint(2**20 / np.sqrt(steps)) / 2**20, 1 / np.float64(np.sqrt(scale) * result_scale))]
    slopes = [1, op.options["alpha"]] if op.chef.name == "LeakyRelu" else [1]
    return [(steps, scale * np.float32(slope) / result_scale) for slope in slopes]


@limit("Div", "LeakyRelu", "Mean", "Rsqrt")
def huge_multipliers(op: Op) -> None:
    """Caps an M of 2^30 or more before it takes its sign or divides it. chef does not, and warns."""
    if _is_quantized(op):
        ratio = Multiplier.of(op.input().scale / op.output().scale)
        multipliers = [ratio] if op.chef.name == "Mean" else op.chef.multipliers(op).values()
        if any(multiplier.shift > _LARGEST.shift for multiplier in multipliers):
            op.warn("its multiplier is 2**30 or more, and chef's results for that are not TFLM's", "inexact")


class SingleRounding(TFLM):
    """TensorFlow Lite Micro built with TFLITE_SINGLE_ROUNDING, and CMSIS-NN built with CMSIS_NN_USE_SINGLE_ROUNDING.

    Every rescale rounds once. Kernels that round in fixed point by themselves, such as HardSwish, are as in TFLM's
    usual build, and so are those that sum in int64. The flag of CMSIS-NN reaches only its own kernels.
    """

    name = "tflm-single-rounding"
    modules = (sys.modules[__name__], *TFLM.modules)

    def rescale(self, values: ArrayLike, multiplier: tuple[ArrayLike, ArrayLike]) -> Array:
        """rescale(a, M) = (a * q + 2^(30 - shift)) >> (31 - shift), in 64 bits, of which the low 32 are kept. That is
        one rounding, with ties toward +infinity. An M of 2^30 or more counts as q = 2^31 - 1 with shift = 30.

        Upstream: MultiplyByQuantizedMultiplier and QuantizeMultiplier.
        """
        return multiply_rounding_once(values, *_capped(*multiplier))

    def rescale_fraction(self, values: Array, multiplier: Multiplier) -> Array:
        """The kernels that take M to be below 1 use the same formula. A shift below -32 has its count taken modulo 64.

        Upstream: MultiplyByQuantizedMultiplierSmallerThanOneExp.
        """
        return multiply_rounding_once(values, *multiplier)

    def requantizer(self, op: Op, usual: Requantizer) -> Requantizer:
        """requantize(total, M) is this rescale for a sum in int32. One in int64 is scaled as in the usual build."""
        usual = super().requantizer(op, usual)
        rounding = once if usual.rounding is twice else usual.rounding
        return usual._replace(multipliers=np.minimum(usual.multipliers, _LARGEST_REAL), rounding=rounding)

    def kernel_parameters(self, op: Op) -> Parameters:
        """With the multipliers that this build makes, none of which has a shift above 30."""
        parameters = dict(super().kernel_parameters(op))
        if op.chef.name in ("Softmax", "LogSoftmax"):
            return parameters and parameters | _softmax_caps(op, parameters)
        for name in [key.removesuffix("_multiplier") for key in parameters if key.endswith("_multiplier")]:
            if isinstance(shift := parameters.get(f"{name}_shift"), int) and shift > _LARGEST.shift:
                parameters |= _LARGEST.named(name)
        return parameters


def _capped(q: ArrayLike, shift: ArrayLike) -> tuple[Array, Array]:
    return np.where(np.greater(shift, _LARGEST.shift), _LARGEST.q, q), np.minimum(shift, _LARGEST.shift)


def _softmax_caps(op: Op, usual: Parameters) -> Parameters:
    """Any such input is so steep that the results stay the same."""
    cap = softmax.Scaling(*_LARGEST, 0) if op.input().type == INT16 else _STEEPEST_SOFTMAX
    if (usual["input_left_shift"], usual["input_multiplier"]) <= (cap.input_left_shift, cap.input_multiplier):
        return {}
    q, shift = softmax.reverse_scaling(cap)
    reverse = {"reverse_scaling_divisor": q, "reverse_scaling_right_shift": -shift}
    return cap._asdict() | (reverse if op.chef.name == "LogSoftmax" else {})


ARITHMETIC = SingleRounding()
