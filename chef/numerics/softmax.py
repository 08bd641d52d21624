"""Softmax and log-softmax of stored values along the last axis, in TFLite's fixed point.

Differences from the row's maximum get 5 integer bits, and sums of their exponentials 12. A sum that outgrows those
keeps its high bits here; in stock kernels it overflows.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from chef.model.types import Array, ArrayLike, TensorType
from chef.numerics import tables
from chef.numerics.fixed_point import rounding_shift_right, wrap32
from chef.numerics.multiplier import Multiplier
from chef.numerics.transcendental import (
    bit_length,
    exp_on_negative_values,
    multiply,
    one_over_one_plus_x,
    saturating_shift_left,
)

_DIFFERENCE_BITS = 5
SUM_BITS = 12
_FRACTION_BITS = 31 - _DIFFERENCE_BITS
_INT32_MAX = (1 << 31) - 1
# The product of beta and the input's scale must be more than this.
SMALLEST_STEP = 2.0**-_FRACTION_BITS

# An arithmetic's product of an int32 and a multiplier.
Rescale = Callable[[ArrayLike, tuple[ArrayLike, ArrayLike]], Array]


class Scaling(NamedTuple):
    """How a stored difference becomes the argument of exp. Differences below `diff_min` count as minus infinity."""

    input_multiplier: int
    input_left_shift: int
    diff_min: int

    @property
    def multiplier(self) -> Multiplier:
        return Multiplier(self.input_multiplier, self.input_left_shift)


def scaling8(step: float) -> Scaling:
    """`step` is beta times the input's scale."""
    q, shift = Multiplier.of(min(step / SMALLEST_STEP, _INT32_MAX))
    return Scaling(q, shift, -(((1 << _DIFFERENCE_BITS) - 1) << _FRACTION_BITS >> shift))


def scaling16(step: float) -> Scaling:
    """The 65,535 steps of the table of exponentials span [-10, 0]."""
    return Scaling(*Multiplier.of(step / (10 / 65535)), 0)


def reverse_scaling(scaling: Scaling) -> Multiplier:
    """From an argument of exp back to a stored difference."""
    return Multiplier.of(2.0 ** (31 - scaling.input_left_shift) / scaling.input_multiplier)


def exponentials8(differences: Array, scaling: Scaling, rescale: Rescale) -> Array:
    """Of stored differences from the maximum, in steps of 2**-31."""
    exps = exp_on_negative_values(rescale(differences, scaling.multiplier), _DIFFERENCE_BITS)
    return np.where(differences >= scaling.diff_min, exps, 0)


def reciprocals(totals: Array) -> tuple[Array, Array]:
    """The reciprocal of each total, once it is shifted into [1, 2), and the total's length in bits."""
    length = bit_length(totals)
    return one_over_one_plus_x(_shifted(totals, 32 - length) - (1 << 31)), length


def softmax8(x: Array, scaling: Scaling, result: TensorType, rescale: Rescale) -> Array:
    """From 8 bits to `result`, whose whole range stands for [0, 1)."""
    exps = exponentials8(_differences(x), scaling, rescale)
    reciprocal, length = reciprocals(_totals(exps))
    shares = rounding_shift_right(multiply(exps, reciprocal), length + SUM_BITS - 1 - result.bits)
    low, high = result.range
    return np.minimum(shares + low, high).astype(result.dtype)


def log_softmax8(x: Array, scaling: Scaling, result: TensorType, rescale: Rescale) -> Array:
    """From 8 bits to 8, in steps of 1/16 down from the highest stored value."""
    differences = _differences(x)
    return log_shares(differences, _totals(exponentials8(differences, scaling, rescale)), scaling, result, rescale)


def log_shares(differences: Array, totals: Array, scaling: Scaling, result: TensorType, rescale: Rescale) -> Array:
    """Each difference, less the log of its row's total."""
    logs, (low, high) = _log_of_sum(totals), result.range
    # From this difference down, subtracting the log would overflow.
    cutoff = np.maximum(scaling.diff_min - 1, rescale(logs - (1 << 31), reverse_scaling(scaling)))
    steps = rounding_shift_right(rescale(differences, scaling.multiplier) - logs, _FRACTION_BITS - 4) + high
    return np.where(differences > cutoff, np.clip(steps, low, high), low).astype(result.dtype)


def softmax16(x: Array, scaling: Scaling, exp_table: Array, reciprocal_table: Array, rescale: Rescale) -> Array:
    """From int16 to steps of 2**-15, by interpolation in `tables16`."""
    places = wrap32(rescale(_differences(x), scaling.multiplier) + 32767)
    exps = tables.interpolate(exp_table, np.clip(places, -32768, 32767))
    totals = exps.sum(-1, keepdims=True)
    shift = bit_length(totals) - 1
    fractions = ((totals << 17 >> shift) + 1 >> 1) - (3 << 15)  # of 1 + x, centred for the table
    reciprocal = tables.interpolate(reciprocal_table, np.minimum(fractions, 32767))
    return np.clip(rounding_shift_right(exps * reciprocal, shift), 0, 32767).astype(np.int16)


@cache
def tables16(dtype: np.dtype[np.floating]) -> tuple[Array, Array]:
    """exp(x) over [-10, 0] and 1 / (1 + x) over [0, 1], computed in `dtype`."""
    precision = dtype.type

    def exp(values: Array) -> Array:
        return np.exp(values.astype(np.float64)).astype(precision)

    return (
        tables.int16_table(exp, 10 / 65535, 32767, 2 / 65535, precision=precision),
        tables.int16_table(lambda x: 1 / (1 + x), 1 / 65535, -32768, 2 / 65535, precision=precision),
    )


def _differences(x: Array) -> Array:
    return x.astype(np.int64) - x.max(-1, keepdims=True)


def _totals(exps: Array) -> Array:
    return rounding_shift_right(exps, SUM_BITS).sum(-1, keepdims=True)


def _shifted(values: Array, left: Array) -> Array:
    return values << np.maximum(left, 0) >> np.maximum(-left, 0)


def _log_of_sum(totals: Array) -> Array:
    """log(z) = n * log(2) + log(r / c), for an r near c = 2**(-1/4), where a rational function is close to the log."""
    log_2, root_half, centre = 1488522236, 1518500250, 1805811301
    cubic_above, square_below, constant_below, linear_below = 117049297, 127690142, 1057819769, 638450708
    excess = np.maximum(bit_length(totals) - 31, 0)
    totals = totals >> excess

    # Two ways to split off a power of two, half an octave apart. Quarters of n are counted.
    headroom = 31 - bit_length(totals)
    other_headroom = 31 - bit_length(multiply(totals, root_half))
    r = np.minimum(
        saturating_shift_left(multiply(totals << headroom, root_half), 1), saturating_shift_left(totals, other_headroom)
    )
    quarters = 4 * (SUM_BITS + excess) - np.minimum(4 * headroom + 3, 4 * other_headroom + 1)

    p, q = (r + centre + 1) >> 1, 2 * (r - centre)
    square = multiply(q, q)
    numerator = multiply(q, r) + multiply(multiply(q, square), cubic_above)
    denominator_less_one = multiply(p, constant_below + q + multiply(square_below, square)) + multiply(linear_below, q)
    # The sum has one integer bit to spare.
    quotient = multiply(
        rounding_shift_right(numerator, _DIFFERENCE_BITS + 1), one_over_one_plus_x(denominator_less_one)
    )
    return saturating_shift_left(multiply(quarters << _FRACTION_BITS - 3, log_2) + quotient, 1)
