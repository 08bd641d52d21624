"""From the integer sums of a quantized convolution or matrix product to its stored result."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np

from chef.model.types import Array
from chef.numerics.fixed_point import (
    gain,
    multiply_by_quantized,
    multiply_wide_by_quantized,
    quantize_multiplier,
    round_half_away,
    to_int32,
    wrap32,
)

Finish = Callable[[Array], Array]

_BLOCK_ELEMENTS = 1 << 16
# Moves a quotient of up to 512 off a tie, away from zero, and is too little to carry any other across one.
_PAST_TIES = 1 + 2.0**-41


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
            scaled = to_int32(round_half_away(totals * self.multipliers))
        elif self.accumulator_bits == 32:
            scaled = multiply_by_quantized(totals, *quantize_multiplier(self.multipliers))
        else:
            scaled = multiply_wide_by_quantized(totals, *quantize_multiplier(self.multipliers))
        return np.clip(wrap32(scaled + self.zero_point), self.low, self.high).astype(self.dtype)

    def largest_scaled(self, largest_totals: Array) -> float:
        """The most that scaling puts into an int32. 0 where it only lowers what an int32 holds already."""
        if self.accumulator_bits == 64:
            return float((largest_totals * self.multipliers).max(initial=0))
        factors = gain(self.multipliers) if self.fixed_point else self.multipliers
        return float((largest_totals * factors).max(where=factors > 1, initial=0))

    def prepare(self, bias: Array, largest_sums: Array, width: int) -> Finish:
        """A function equal to `apply(sums + bias)` for sums up to `largest_sums`, in rows of `width` pixels."""
        if self._stays_within_int32(bias, largest_sums):
            if not self.fixed_point:
                return self._rounded_once(bias)
            if self._can_fold(bias, largest_sums):
                return _in_blocks(self._folded(bias, width), len(bias) * width)
        return lambda sums: self.apply(sums.astype(np.int64) + bias)

    def _stays_within_int32(self, bias: Array, largest_sums: Array) -> bool:
        """Before scaling, while scaling and after."""
        largest = (largest_sums + np.abs(bias.astype(np.float64))) * np.maximum(2 * self.multipliers, 1)
        return self.low <= self.zero_point <= self.high and bool((largest < 2**31 - 1024).all())

    def _rounded_once(self, bias: Array) -> Finish:
        addend, zero_point = bias.astype(np.float64), np.float64(self.zero_point)
        low, high = np.float64(self.low), np.float64(self.high)

        def finish(sums: Array) -> Array:
            steps = round_half_away((sums + addend) * self.multipliers) + zero_point
            return np.minimum(np.maximum(steps, low), high).astype(self.dtype)

        return finish

    def _can_fold(self, bias: Array, largest_sums: Array) -> bool:
        if self.accumulator_bits != 32 or self.dtype.itemsize != 1:
            return False
        unproven = ~self._folds_exactly(bias)
        rest = self._replace(multipliers=self.multipliers[unproven])
        return not unproven.any() or rest._agrees_at_steps(bias[unproven], largest_sums[unproven])

    def _folded(self, bias: Array, width: int) -> Finish:
        """Each of the two roundings as floor(x * factor + addend), in float64, for rows of `width` pixels."""
        q, shift = quantize_multiplier(self.multipliers)
        factor, divisor = q * 2.0 ** (shift - 31), 2.0 ** np.maximum(-shift, 0)
        # The last floor is the cast to int32, which is one only above zero. The cast to 8 bits drops the lift again.
        lift = 256 if self.low < 0 else 0
        offset = 0.5 + self.zero_point + lift
        low, high, dtype = np.array(self.low + lift, np.int32), np.array(self.high + lift, np.int32), self.dtype
        keeps_negatives = self.low < self.zero_point
        if keeps_negatives:
            factor = factor * divisor
            addend = bias * factor + 0.5
        else:  # all ties go up, so the two roundings are one, with both halves added
            addend = bias * factor + (np.where(shift < 0, 0.5 / divisor, 0) + offset)
        # NumPy is quick along one long axis, so the constants are repeated for a whole row.
        factor, addend, second_factor = (np.tile(row, width) for row in (factor, addend, _PAST_TIES / divisor))

        def finish(rows: Array) -> Array:
            scaled = rows.astype(np.float64)
            scaled *= factor
            scaled += addend
            if keeps_negatives:
                np.floor(scaled, out=scaled)
                scaled *= second_factor
                scaled += offset
            steps = scaled.astype(np.int32)
            return steps.clip(low, high, steps).astype(dtype)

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


def _in_blocks(finish: Finish, row_size: int) -> Finish:
    """Gives `finish` a few rows at a time, which stay in the cache from one of its passes to the next."""
    step = max(_BLOCK_ELEMENTS // row_size, 1)

    def run(sums: Array) -> Array:
        rows = sums.reshape(-1, row_size)
        if len(rows) <= step:
            return finish(rows).reshape(sums.shape)
        return np.concatenate([finish(rows[top : top + step]) for top in range(0, len(rows), step)]).reshape(sums.shape)

    return run
