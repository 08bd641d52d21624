"""From the integer sums of a quantized convolution or matrix product to its stored result."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np

from chef.model.types import Array
from chef.numerics.fixed_point import (
    multiply_by_quantized,
    multiply_wide_by_quantized,
    quantize_multiplier,
    round_half_away,
    wrap32,
)

Finish = Callable[[Array], Array]


class Requantizer(NamedTuple):
    multipliers: Array  # input scale * weight scale / output scale in float64, for each channel
    zero_point: int
    low: int
    high: int
    dtype: np.dtype[Any]
    accumulator_bits: Literal[32, 64] = 32
    fixed_point: bool = True  # else the multiplier is used as a float64

    def apply(self, totals: Array) -> Array:
        """The definition. `totals` are int64 sums with their bias, and have the channels on their last axis."""
        if self.accumulator_bits == 32:
            totals = wrap32(totals)
        if not self.fixed_point:
            scaled = round_half_away(totals * self.multipliers)
        elif self.accumulator_bits == 32:
            scaled = multiply_by_quantized(totals, *quantize_multiplier(self.multipliers))
        else:
            scaled = multiply_wide_by_quantized(totals, *quantize_multiplier(self.multipliers))
        return np.clip(scaled + self.zero_point, self.low, self.high).astype(self.dtype)

    def prepare(self, bias: Array, largest_sums: Array, width: int) -> Finish:
        """A function equal to `apply(sums + bias)` for sums up to `largest_sums`, in rows of `width` pixels."""
        if self._can_fold(bias, largest_sums):
            unproven = ~self._folds_exactly(bias)
            rest = self._replace(multipliers=self.multipliers[unproven])
            if not unproven.any() or rest._agrees_at_steps(bias[unproven], largest_sums[unproven]):
                return self._folded(bias, width)
        return lambda sums: self.apply(sums.astype(np.int64) + bias)

    def _can_fold(self, bias: Array, largest_sums: Array) -> bool:
        """True for 8-bit results in fixed point, where no int32 can wrap."""
        if not self.fixed_point or self.accumulator_bits != 32 or self.dtype.itemsize != 1:
            return False
        largest = (largest_sums + np.abs(bias)) * np.maximum(2 * self.multipliers, 1)
        return self.low <= self.zero_point <= self.high and bool((largest < 2**31 - 1024).all())

    def _folded(self, bias: Array, width: int) -> Finish:
        """Both roundings as one: floor(total * M + 1/2 +- 2**(shift - 1)), with the sign of the total.

        M is the fixed-point multiplier as a fraction. The last term is what the first rounding can add, and is absent
        where there is no right shift.
        """
        q, shift = quantize_multiplier(self.multipliers)
        factor = q * 2.0 ** (shift - 31)
        nudge = np.where(shift < 0, 2.0 ** (shift - 1), 0)
        # The cast to int32 is a floor only above zero. The cast to 8 bits drops the lift again.
        lift = 256 if self.low < 0 else 0
        addend = bias * factor + (0.5 + nudge + self.zero_point + lift)
        low, high = np.int32(self.low + lift), np.int32(self.high + lift)
        keeps_negatives = self.low < self.zero_point
        # NumPy is quick along one long axis, so the constants are repeated for a whole row.
        factor, addend, drop, zero = (np.tile(row, width) for row in (factor, addend, 2 * nudge, -1.0 * bias))

        def finish(sums: Array) -> Array:
            scaled = sums.reshape(-1, len(factor)).astype(np.float64)
            drops = (scaled < zero) * drop if keeps_negatives else None
            scaled *= factor
            scaled += addend
            if drops is not None:
                scaled -= drops
            stored = scaled.astype(np.int32)
            return stored.clip(low, high, out=stored).astype(self.dtype).reshape(sums.shape)

        return finish

    def _folds_exactly(self, bias: Array) -> Array:
        """For each channel, whether float64 holds every term of `_folded` wherever the result is not saturated.

        All terms are multiples of 2**(shift - 31), and at most the scaled bias plus the range of the lifted result.
        """
        _, shift = quantize_multiplier(self.multipliers)
        return (np.abs(bias) + 1) * self.multipliers + 512 < 2.0 ** (53 + shift - 31)

    def _agrees_at_steps(self, bias: Array, largest_sums: Array) -> bool:
        """Both functions only rise, so they are equal if they agree on both sides of every step of the definition."""
        q, shift = quantize_multiplier(self.multipliers)
        reach = largest_sums.astype(np.int64)
        first, last = (self.apply(bias + end).astype(np.int64) for end in (-reach, reach))
        levels = first - self.zero_point + np.arange((last - first).max() + 1)[:, None]
        # The step up to a level is within 1 of where the exact product reaches half a level less.
        near = np.floor((levels - 0.5) / (np.maximum(q, 1) * 2.0 ** (shift - 31))) - bias
        around = np.clip(np.concatenate([near + offset for offset in range(-2, 3)]), -reach, reach)
        sums = np.vstack([-reach, around.astype(np.int64), reach])
        return np.array_equal(self._folded(bias, 1)(sums), self.apply(sums + bias))
