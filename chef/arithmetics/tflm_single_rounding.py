"""TensorFlow Lite Micro, built with TFLITE_SINGLE_ROUNDING."""

import sys

import numpy as np

from chef.arithmetics.declarations import kernel, limit, of_type
from chef.arithmetics.tflm import TFLM
from chef.arithmetics.view import Op, Parameters
from chef.model.types import INT8, INT16, Array, ArrayLike
from chef.numerics import softmax
from chef.numerics.multiplier import Multiplier
from chef.numerics.requantize import Requantizer, twice
from chef.numerics.single_rounding import multiply_rounding_once, once

_LARGEST = Multiplier(2**31 - 1, 30)
_LARGEST_REAL = _LARGEST.q * 2.0 ** (_LARGEST.shift - 31)
_STEEPEST_SOFTMAX = softmax.scaling8((2**30 - 1) * softmax.SMALLEST_STEP)


@kernel("ResizeBilinear", when=of_type(INT8, INT16))
def bilinear_with_ties_up(op: Op, x: Array, size: Array) -> Array:
    """int8 and int16: the weighted sum, which has 20 bits of fraction, is rounded with ties toward +infinity.

    Upstream: reference_ops::ResizeBilinearInteger.
    """
    return ((op.chef.weighted_sums(op, x) + (1 << 19)) >> 20).astype(x.dtype)


@limit("Div", "LeakyRelu", "Mean", "Rsqrt")
def huge_multipliers(op: Op) -> None:
    """Caps an M of 2^30 or more before it takes its sign or divides it. chef does not, and warns."""
    if op.input().type in (INT8, INT16) and op.input().scale and op.output().scale:
        ratio = Multiplier.of(op.input().scale / op.output().scale)
        multipliers = [ratio] if op.chef.name == "Mean" else op.chef.multipliers(op).values()
        if any(multiplier.shift > _LARGEST.shift for multiplier in multipliers):
            op.warn("its multiplier is 2**30 or more, and chef's results for that are not TFLM's", "inexact")


class SingleRounding(TFLM):
    """TensorFlow Lite Micro built with TFLITE_SINGLE_ROUNDING, and CMSIS-NN built with CMSIS_NN_USE_SINGLE_ROUNDING.

    Every rescale rounds once. Kernels that round in fixed point by themselves, such as HardSwish, are as in TFLM's
    usual build, and so are those that sum in int64. The flag of CMSIS-NN reaches only its own kernels.

    The multipliers are those of TFLM's wheel. Its sources of August 2026 form some in float32 instead: those of Abs,
    ReLU, LeakyRelu, Rsqrt, Sub, Div, BatchMatMul, a FullyConnected with one scale, SVDF and the gates of an LSTM. A
    build of those is a step off in rare values, with or without the flag.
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
