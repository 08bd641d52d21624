"""Softmax and log-softmax of stored values along the last axis, in TFLite's fixed point.

Differences from the row's maximum get 5 integer bits, and sums of their exponentials 12. A sum that outgrows those
keeps its high bits here; in LiteRT it overflows.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from chef.model.types import Array, TensorType
from chef.numerics import tables
from chef.numerics.fixed_point import multiply_by_quantized, quantize_multiplier, rounding_shift_right, wrap32
from chef.numerics.transcendental import (
    bit_length,
    exp_on_negative_values,
    multiply,
    one_over_one_plus_x,
    saturating_shift_left,
)

_DIFFERENCE_BITS = 5
_SUM_BITS = 12
_FRACTION_BITS = 31 - _DIFFERENCE_BITS
_INT32_MAX = (1 << 31) - 1
# The product of beta and the input's scale must be more than this.
SMALLEST_STEP = 2.0**-_FRACTION_BITS

Rows = Callable[[Array], Array]


class Scaling(NamedTuple):
    """How a stored difference becomes the argument of exp. Differences below `diff_min` count as minus infinity."""

    input_multiplier: int
    input_left_shift: int
    diff_min: int


def scaling8(step: float) -> Scaling:
    """`step` is beta times the input's scale."""
    q, shift = map(int, quantize_multiplier(min(step / SMALLEST_STEP, _INT32_MAX)))
    return Scaling(q, shift, -(((1 << _DIFFERENCE_BITS) - 1) << _FRACTION_BITS >> shift))


def scaling16(step: float) -> Scaling:
    """The 65,535 steps of the table of exponentials span [-10, 0]."""
    q, shift = map(int, quantize_multiplier(step / (10 / 65535)))
    return Scaling(q, shift, 0)


def reverse_scaling(scaling: Scaling) -> tuple[int, int]:
    """The multiplier and shift from an argument of exp back to a stored difference."""
    q, shift = quantize_multiplier(2.0 ** (31 - scaling.input_left_shift) / scaling.input_multiplier)
    return int(q), int(shift)


def softmax8(scaling: Scaling, result: TensorType) -> Rows:
    """From 8 bits to `result`, whose whole range stands for [0, 1)."""
    _, exps, terms = _tables8(scaling)
    low, high = result.range

    def softmax(x: Array) -> Array:
        gaps = _gaps(x)
        totals = np.add.reduce(terms.take(gaps), -1, keepdims=True)
        q, length = _reciprocal_of_one(totals.item()) if totals.size == 1 else _reciprocals(totals)
        # The rounding of the product and that of the shift merge, as nothing is negative. 32 already leaves 0.
        shift = length + _SUM_BITS - 1 - result.bits
        shift -= (shift > 32) * (shift - 32)
        shares: Array = exps.take(gaps) * q + ((1 << 30) + (1 << shift + 30))
        return np.minimum((shares >> shift + 31) + low, high).astype(result.dtype)

    return softmax


def log_softmax8(scaling: Scaling, result: TensorType) -> Rows:
    """From 8 bits to 8, in steps of 1/16 down from the highest stored value."""
    differences, _, terms = _tables8(scaling)
    low, high = result.range
    back_to_stored = reverse_scaling(scaling)

    def log_softmax(x: Array) -> Array:
        gaps = _gaps(x)
        logs = _log_of_sum(np.add.reduce(terms.take(gaps), -1, keepdims=True))
        # From this gap on, subtracting the log would overflow.
        limit = np.minimum(1 - scaling.diff_min, -multiply_by_quantized(logs - (1 << 31), *back_to_stored))
        steps = rounding_shift_right(differences.take(gaps) - logs, _FRACTION_BITS - 4) + high
        return np.where(gaps < limit, np.clip(steps, low, high), low).astype(result.dtype)

    return log_softmax


def softmax16(scaling: Scaling, exp_table: Array, reciprocal_table: Array) -> Rows:
    """From int16 to steps of 2**-15, by interpolation in `tables16`."""

    def softmax(x: Array) -> Array:
        differences = x.astype(np.int64) - x.max(-1, keepdims=True)
        places = multiply_by_quantized(differences, scaling.input_multiplier, scaling.input_left_shift)
        exps = tables.interpolate(exp_table, np.clip(wrap32(places + 32767), -32768, 32767))
        totals = exps.sum(-1, keepdims=True)
        shift = bit_length(totals) - 1
        fractions = ((totals << 17 >> shift) + 1 >> 1) - (3 << 15)  # of 1 + x, centred for the table
        reciprocals = tables.interpolate(reciprocal_table, np.minimum(fractions, 32767))
        return np.clip(rounding_shift_right(exps * reciprocals, shift), 0, 32767).astype(np.int16)

    return softmax


def _gaps(x: Array) -> Array:
    """How far each 8-bit element is below its row's maximum."""
    return (np.maximum.reduce(x, -1, keepdims=True) - x).view(np.uint8).astype(np.intp)


def _tables8(scaling: Scaling) -> tuple[Array, Array, Array]:
    """For each gap: the scaled difference, its exponential, and that as a term of the sum."""
    stored = -np.arange(256, dtype=np.int64)
    differences = multiply_by_quantized(stored, scaling.input_multiplier, scaling.input_left_shift)
    exps = np.where(stored >= scaling.diff_min, exp_on_negative_values(differences, _DIFFERENCE_BITS), 0)
    return differences, exps, rounding_shift_right(exps, _SUM_BITS)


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


def _reciprocals(totals: Array) -> tuple[Array, Array]:
    """The reciprocal of each total, once it is shifted into [1, 2), and the total's length in bits."""
    length = bit_length(totals)
    return one_over_one_plus_x(_shifted(totals, 32 - length) - (1 << 31)), length


def _reciprocal_of_one(total: int) -> tuple[int, int]:
    """`_reciprocals` for a classifier's single row, where its 70 NumPy calls would take most of the op's time."""
    length = total.bit_length()
    half = total << 31 >> length
    estimate = 1515870810 + (half * -1010580540 + (1 << 30) >> 31)  # 48/17 - 32/17 * half, with two integer bits
    for _ in range(3):
        error = (1 << 29) - (half * estimate + (1 << 30) >> 31)
        estimate += estimate * error + (1 << 30) >> 31 << 2
    return min(2 * estimate, _INT32_MAX), length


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
    quarters = 4 * (_SUM_BITS + excess) - np.minimum(4 * headroom + 3, 4 * other_headroom + 1)

    p, q = (r + centre + 1) >> 1, 2 * (r - centre)
    square = multiply(q, q)
    numerator = multiply(q, r) + multiply(multiply(q, square), cubic_above)
    denominator_less_one = multiply(p, constant_below + q + multiply(square_below, square)) + multiply(linear_below, q)
    # The sum has one integer bit to spare.
    quotient = multiply(
        rounding_shift_right(numerator, _DIFFERENCE_BITS + 1), one_over_one_plus_x(denominator_less_one)
    )
    return saturating_shift_left(multiply(quarters << _FRACTION_BITS - 3, log_2) + quotient, 1)
