"""LiteRT's lookup tables: functions of 8-bit and 16-bit stored values."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

import numpy as np

from chef.model.types import Array, ArrayLike
from chef.numerics.fixed_point import round_half_away, to_int32, wrap32

Function = Callable[[Array], Array]

_last_places = ContextVar("last_places", default=0)


def in_float32(function: Function, values: Array) -> Array:
    """The function, rounded once to float32. NumPy's own float32 functions differ from CPU to CPU in the last bit."""
    results = np.asarray(function(np.asarray(values, np.float64))).astype(np.float32)
    if places := _last_places.get():
        return np.where(results == np.rint(results), results, results + np.float32(places) * np.spacing(results))
    return results


@contextmanager
def off_by(last_places: int) -> Iterator[None]:
    """Within it, `in_float32` errs as a C library may. That shows which entries of a table lie on a tie."""
    token = _last_places.set(last_places)
    try:
        yield
    finally:
        _last_places.reset(token)


def int16_table(
    function: Function,
    input_scale: float,
    input_zero_point: int,
    output_scale: float,
    output_zero_point: int = 0,
    precision: type[np.floating] = np.float32,
    multiply_add: Callable[..., Array] = lambda a, b, c: a * b + c,
) -> Array:
    """513 samples for `interpolate`, each moved to halve the error in the middle of the span after it.

    `function` gets and gives arrays of `precision`: float64 for Softmax, float32 for the other ops.
    """
    ends = np.array([-32768, 32767], np.int64)
    first, last = precision(input_scale) * (ends - input_zero_point).astype(precision)
    lowest, highest = precision(output_scale) * (ends - output_zero_point).astype(precision)
    step, steps_per_unit = (last - first) / precision(512), precision(65536) / (highest - lowest)
    places = multiply_add(np.arange(513, dtype=precision), step, first)
    with np.errstate(all="ignore"):
        values = function(places)
        middles = round_half_away(function(places[:-1] + step / precision(2)) * steps_per_unit)
        samples = round_half_away(values[:-1] * steps_per_unit)
        errors = round_half_away(multiply_add(values[1:], steps_per_unit, samples) / 2) - middles
        table = np.append(
            samples - round_half_away(errors / 2), round_half_away(function(np.array([last])) * steps_per_unit)
        )
    # A sample that overflows leaves NaN, which LiteRT stores as 0.
    return np.clip(np.nan_to_num(table), -32768, 32767).astype(np.int64)


def interpolate(table: Array, values: ArrayLike) -> Array:
    """The high nine bits of an int16 choose a span of the table, and the low seven a place in it."""
    values = np.asarray(values, np.int64)
    span = (values >> 7) + 256
    slopes = np.diff(table).astype(np.int16)
    return (table[span] + (slopes[span] * (values & 127) + 64 >> 7)).astype(np.int16).astype(np.int64)


def sigmoid_input_scaling(scale: float) -> tuple[int, int]:
    """(multiplier, shift) that bring an int16 of any scale to the 1 / (3 * 4096) of `logistic16` and `tanh16`."""
    multiplier, shift = scale * 4096 * 3, 0
    while multiplier <= 32767 / 2 and shift <= 30:
        multiplier, shift = multiplier * 2, shift + 1
    # Kernels take a multiplier of 0 for the mark of a power of two.
    return (int(to_int32(multiplier)), shift) if multiplier >= 1 else (int(wrap32(3 << shift)), 0)


def logistic16(values: ArrayLike, multiplier: int = 3, shift: int = 0) -> Array:
    """In steps of 2**-15. The defaults read the input in steps of 2**-12; `multiplier=3 << n` in 2**(n - 12)."""
    negative, upper = _sigmoid(values, multiplier, shift, fraction_bits=9, limit=0x7FFF << 10)
    return np.where(negative, (1 << 25) - upper + 511, upper + 512) >> 10


def tanh16(values: ArrayLike, multiplier: int = 3, shift: int = 0) -> Array:
    """2 * logistic(2x) - 1, with the units of `logistic16`."""
    negative, upper = _sigmoid(values, multiplier, shift, fraction_bits=8, limit=0xFFFF << 8)
    return np.where(negative, (1 << 23) - upper + 127, upper - (1 << 23) + 128) >> 8


def _sigmoid(values: ArrayLike, multiplier: int, shift: int, fraction_bits: int, limit: int) -> tuple[Array, Array]:
    """The sign of each input, and the table interpolated at its magnitude."""
    scaled = wrap32(np.asarray(values, np.int64) * multiplier + (1 << (shift - 1 & 31) if shift else 0)) >> (shift & 31)
    span, place = np.abs(scaled) >> fraction_bits, np.abs(scaled) & (1 << fraction_bits) - 1
    table, inside = _sigmoid_table(), np.minimum(span, 254)
    upper = (table[inside] << fraction_bits) + place * (table[inside + 1] - table[inside])
    return scaled < 0, np.where(span < 255, upper, limit)


@cache
def _sigmoid_table() -> Array:
    """logistic(i / 24) in steps of 2**-16, each entry raised by half of what interpolation loses after it."""
    curve = 65536 / (1 + np.exp(-np.arange(511) / 48))
    starts, middles, ends = curve[:-1:2], curve[1::2], curve[2::2]
    return np.append(np.rint(starts + (middles - (starts + ends) / 2) / 2), 65535).astype(np.int64)
