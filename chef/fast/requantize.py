"""Requantizing in a few passes over floats."""

from collections.abc import Callable

import numpy as np

from chef.model.types import Array
from chef.numerics.fixed_point import quantize_multiplier, round_half_away
from chef.numerics.requantize import Requantizer, in_float64, twice

Finish = Callable[[Array], Array]

_BLOCK_ELEMENTS = 1 << 16
# Moves a quotient of up to 512 off a tie, away from zero, and is too little to carry any other across one.
_PAST_TIES = 1 + 2.0**-41


def finisher(requantizer: Requantizer, bias: Array, largest_sums: Array, width: int) -> Finish:
    """A function equal to `apply(sums + bias)` for sums up to `largest_sums`, in rows of `width` pixels."""
    if _stays_within_int32(requantizer, bias, largest_sums):
        if requantizer.rounding is in_float64:
            return _rounded_once(requantizer, bias)
        if requantizer.rounding is twice and _can_fold(requantizer, bias, largest_sums):
            return _in_blocks(_folded(requantizer, bias, width), len(bias) * width)
    return lambda sums: requantizer.apply(sums.astype(np.int64) + bias)


def _stays_within_int32(requantizer: Requantizer, bias: Array, largest_sums: Array) -> bool:
    """Before scaling, while scaling and after."""
    largest = (largest_sums + np.abs(bias.astype(np.float64))) * np.maximum(2 * requantizer.multipliers, 1)
    return requantizer.low <= requantizer.zero_point <= requantizer.high and bool((largest < 2**31 - 1024).all())


def _rounded_once(requantizer: Requantizer, bias: Array) -> Finish:
    addend, zero_point = bias.astype(np.float64), np.float64(requantizer.zero_point)
    low, high = np.float64(requantizer.low), np.float64(requantizer.high)

    def finish(sums: Array) -> Array:
        steps = round_half_away((sums + addend) * requantizer.multipliers) + zero_point
        return np.minimum(np.maximum(steps, low), high).astype(requantizer.dtype)

    return finish


def _can_fold(requantizer: Requantizer, bias: Array, largest_sums: Array) -> bool:
    if requantizer.accumulator_bits != 32 or requantizer.dtype.itemsize != 1:
        return False
    unproven = ~_folds_exactly(requantizer, bias)
    rest = requantizer._replace(multipliers=requantizer.multipliers[unproven])
    return not unproven.any() or _agrees_at_steps(rest, bias[unproven], largest_sums[unproven])


def _folded(requantizer: Requantizer, bias: Array, width: int) -> Finish:
    """Each of the two roundings as floor(x * factor + addend), in float64, for rows of `width` pixels."""
    q, shift = quantize_multiplier(requantizer.multipliers)
    factor, divisor = q * 2.0 ** (shift - 31), 2.0 ** np.maximum(-shift, 0)
    # The last floor is the cast to int32, which is one only above zero. The cast to 8 bits drops the lift again.
    lift = 256 if requantizer.low < 0 else 0
    offset = 0.5 + requantizer.zero_point + lift
    low, high, dtype = (
        np.array(requantizer.low + lift, np.int32),
        np.array(requantizer.high + lift, np.int32),
        requantizer.dtype,
    )
    keeps_negatives = requantizer.low < requantizer.zero_point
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


def _folds_exactly(requantizer: Requantizer, bias: Array) -> Array:
    """For each channel, whether float64 holds every term of `_folded` wherever the result is not saturated.

    All terms are multiples of 2**(shift - 31), and at most the scaled bias plus the range of the lifted result.
    """
    _, shift = quantize_multiplier(requantizer.multipliers)
    return (np.abs(bias) + 1) * requantizer.multipliers + 512 < 2.0 ** (53 + shift - 31)


def _agrees_at_steps(requantizer: Requantizer, bias: Array, largest_sums: Array) -> bool:
    """Both functions only rise, so they are equal if they agree on both sides of every step of the definition."""
    q, shift = quantize_multiplier(requantizer.multipliers)
    reach = largest_sums.astype(np.int64)
    first, last = (requantizer.apply(bias + end).astype(np.int64) for end in (-reach, reach))
    levels = first - requantizer.zero_point + np.arange((last - first).max() + 1)[:, None]
    # The step up to a level is within 1 of where the exact product reaches half a level less.
    near = np.floor((levels - 0.5) / (np.maximum(q, 1) * 2.0 ** (shift - 31))) - bias
    around = np.clip(np.concatenate([near + offset for offset in range(-2, 3)]), -reach, reach)
    sums = np.vstack([-reach, around.astype(np.int64), reach])
    return np.array_equal(_folded(requantizer, bias, 1)(sums), requantizer.apply(sums + bias))


def _in_blocks(finish: Finish, row_size: int) -> Finish:
    """Gives `finish` a few rows at a time, which stay in the cache from one of its passes to the next."""
    step = max(_BLOCK_ELEMENTS // row_size, 1)

    def run(sums: Array) -> Array:
        rows = sums.reshape(-1, row_size)
        if len(rows) <= step:
            return finish(rows).reshape(sums.shape)
        return np.concatenate([finish(rows[top : top + step]) for top in range(0, len(rows), step)]).reshape(sums.shape)

    return run
