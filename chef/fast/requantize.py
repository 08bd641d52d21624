"""Requantizing in a few passes, wherever those provably give the integers of the definition.

The passes end in a cast to integers, which cuts toward zero. That is a floor wherever the clamp takes negatives to 0.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from chef.arithmetics.base import Arithmetic
from chef.fast import direct
from chef.fast.finishing import Correction, Finish, Pass, Passes
from chef.fast.tape import AT_ONCE
from chef.model.types import Array
from chef.numerics.fixed_point import multiply_by_quantized, quantize_multiplier
from chef.numerics.requantize import Requantizer, Rounding, in_float32, in_float64, twice, wide
from chef.numerics.single_rounding import once

# Moves a quotient of up to 2**16 off a tie, away from zero. Any other is at least 2**-32 from one, and stays short.
PAST_TIES = 1 + 2.0**-49
_ALMOST_HALF = np.array(np.nextafter(0.5, 0))  # as in `round_half_away`


class Totals(NamedTuple):
    """What is known of sum + bias in each channel, and the bounds of the result, less its zero point."""

    bias: Array
    largest_sums: Array
    low: int
    high: int

    @property
    def largest(self) -> Array:
        return self.largest_sums + np.abs(self.bias.astype(np.float64))

    def fit(self, multipliers: Array, limit: int = 2**31) -> bool:
        """Nothing wraps: before scaling, while scaling or after."""
        in_range = (self.largest < limit) & ((self.largest + 1) * 2 * multipliers < 2**31 - 2**17)
        return self.low <= 0 <= self.high and bool(in_range.all())

    def added(self, dtype: type[np.number]) -> list[Pass]:
        return [Pass(np.add, self.bias.astype(dtype))] if self.bias.any() else []

    def finish(self, passes: Passes, multipliers: Array | float = np.inf) -> Finish:
        """In int16, which takes half the memory, if that holds the results before they are clamped."""
        largest = max(float(((self.largest + 1) * multipliers).max()), self.high, -self.low)
        return Finish(passes, np.int16 if largest < 32000 else np.int32, (self.low, self.high))


def folded(requantizer: Requantizer, bias: Array, largest_sums: Array) -> Finish | None:
    """From sums up to `largest_sums` to `apply(sums + bias)` less the zero point. None if there is no proof."""
    rounding, zero_point = requantizer.rounding, requantizer.zero_point
    totals = Totals(bias, largest_sums, requantizer.low - zero_point, requantizer.high - zero_point)
    # A wide total, times the 15 bits of its multiplier, must fit a float64.
    limit = 2**37 if requantizer.accumulator_bits == 64 and rounding in (wide, in_float64) else 2**31
    if rounding not in _FOLDS or not totals.fit(requantizer.multipliers, limit):
        return None
    passes = _FOLDS[rounding](totals, requantizer.multipliers)
    return totals.finish(passes, requantizer.multipliers) if passes else None


def rescales_twice(arithmetic: Arithmetic) -> bool:
    kind = type(arithmetic)
    return kind.rescale is Arithmetic.rescale and kind.rescale_fraction is Arithmetic.rescale_fraction


def _in_float32(totals: Totals, multipliers: Array) -> Passes:
    """Where float32 holds both terms, their sum is the total, rounded as its cast would round it."""
    holds_both = max(totals.largest_sums.max(), np.abs(totals.bias).max()) <= 2**24
    added = totals.added(np.float32 if holds_both else np.float64)
    return [*added, Pass(np.multiply, multipliers.astype(np.float32)), Pass(np.rint)]


def _in_float64(totals: Totals, multipliers: Array) -> Passes:
    """The steps of the definition. A clip is quicker than its `copysign`, and doubles only what stays short of 1."""
    half = Correction(Pass(direct.clip, -_ALMOST_HALF, _ALMOST_HALF)) if totals.low else Pass(np.add, _ALMOST_HALF)
    return [*totals.added(np.float64), Pass(np.multiply, multipliers.astype(np.float64)), half]


def _wide(totals: Totals, multipliers: Array) -> Passes | None:
    """floor(total * factor + 1/2). Every term is a multiple of 2**(shift - 15), and less than 2**53 times that."""
    q, shift = quantize_multiplier(multipliers)
    factor = np.minimum((q + (1 << 15)) >> 16, 0x7FFF) * 2.0 ** (shift - 15)
    return _linear(totals, factor, 0.5) + [Pass(np.floor)] * (totals.low < 0) if shift.max() < 15 else None


def _linear(totals: Totals, factor: Array, addend: Array | float) -> list[Pass]:
    return [Pass(np.multiply, factor), Pass(np.add, totals.bias * factor + addend)]


def _once(totals: Totals, multipliers: Array) -> Passes:
    q, shift = quantize_multiplier(multipliers)
    if _float64_holds(totals, q, shift).all():
        return _linear(totals, q * 2.0 ** (shift - 31), 0.5) + [Pass(np.floor)] * (totals.low < 0)
    scaled = [Pass(np.multiply, q), Pass(np.add, np.int64(1) << 30 - shift), Pass(np.right_shift, 31 - shift)]
    return totals.added(np.int64) + scaled


def _float64_holds(totals: Totals, q: Array, shift: Array) -> Array:
    """For each channel, whether it holds every term wherever the result is not saturated. Beyond, both forms only rise.

    All terms are multiples of 2**(shift - 31), and at most the scaled bias plus the range of the result.
    """
    unit = 2.0 ** (shift - 31)
    return (np.abs(totals.bias) + 1) * (q * unit) + (max(totals.high, -totals.low) + 2) < unit * 2.0**53


def rounded_twice(totals: Totals, q: Array, shift: Array) -> Passes:
    """`multiply_by_quantized`, for totals that `fit`."""
    if (unproven := ~_float64_holds(totals, q, shift)).any():
        rest = totals._replace(bias=totals.bias[unproven], largest_sums=totals.largest_sums[unproven])
        if totals.high - totals.low > 255 or not _agrees_at_steps(rest, q[unproven], shift[unproven]):
            return [*totals.added(np.int64), *twice_in_int64(q, shift, keeps_negatives=totals.low < 0)]
    return _twice_in_float64(totals, q, shift)


def _twice_in_float64(totals: Totals, q: Array, shift: Array) -> Passes:
    factor, divisor = q * 2.0 ** (shift - 31), 2.0 ** np.maximum(-shift, 0)
    if not totals.low:  # all ties go up, so the two roundings are one, with both halves added
        return _linear(totals, factor, np.where(shift < 0, 0.5 / divisor, 0) + 0.5)
    second = [Pass(np.multiply, PAST_TIES / divisor), Pass(np.rint)]
    return [*_linear(totals, factor * divisor, 0.5), Pass(np.floor), *second]


def twice_in_int64(q: Array, shift: Array, keeps_negatives: bool = True) -> Passes:
    """Both halves are added, and there is one shift. The second rounding sends negative ties down."""
    right, one = np.maximum(-shift, 0), np.int64(1)
    signs, units = Pass(np.right_shift, np.array(63, np.int64)), np.where(right > 0, -one << 31, 0)
    lowered = [Correction(signs, Pass(np.bitwise_and, units))] if keeps_negatives and units.any() else []
    halves = Pass(np.add, (1 << 30) + (one << right >> 1 << 31))
    scaled = Pass(np.multiply, q << np.maximum(shift, 0))
    return [scaled, *lowered, halves, Pass(np.right_shift, 31 + right)]


def _agrees_at_steps(totals: Totals, q: Array, shift: Array) -> bool:
    """Both functions only rise, so they are equal if they agree on both sides of every step of the definition."""

    def definition(sums: Array) -> Array:
        return multiply_by_quantized(sums + totals.bias, q, shift).clip(totals.low, totals.high)

    reach = totals.largest_sums.astype(np.int64)
    first, last = definition(np.array((-reach, reach)))
    levels = first + np.arange((last - first).max() + 1)[:, None]
    # The step up to a level is within 2 of where the exact product reaches half a level less, as q > 2**29.
    near = np.floor((levels - 0.5) / (np.maximum(q, 1) * 2.0 ** (shift - 31))) - totals.bias
    around = np.clip(np.concatenate([near + offset for offset in range(-2, 4)]), -reach, reach)
    sums = np.vstack([-reach, around.astype(np.int64), reach])
    steps = np.empty(sums.shape, np.int32)
    totals.finish(_twice_in_float64(totals, q, shift))(AT_ONCE, sums.astype(np.float64), steps)
    return np.array_equal(steps, definition(sums))


# Any other rounding may depend on a total's place in the result.
_FOLDS: dict[Rounding, Callable[[Totals, Array], Passes | None]] = {
    twice: lambda totals, multipliers: rounded_twice(totals, *quantize_multiplier(multipliers)),
    once: _once,
    wide: _wide,
    in_float32: _in_float32,
    in_float64: _in_float64,
}
