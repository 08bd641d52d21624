"""gemmlowp's fixed-point functions, bit for bit. Arrays are int64 and hold raw values.

A number with `integer_bits` integer bits in a word of `bits` (32 or 16) is raw / 2**(bits - 1 - integer_bits).
Results have no integer bits, so 1 is the largest raw value.
"""

import math

import numpy as np

from chef.model.types import Array, ArrayLike
from chef.numerics.fixed_point import rounding_shift_right, wrap32


def multiply(a: ArrayLike, b: ArrayLike, bits: int = 32) -> Array:
    """The product, whose integer bits are the sum of the factors'. Ties go toward +infinity."""
    product = np.asarray(a, np.int64) * np.asarray(b, np.int64)
    return np.minimum((product + (1 << bits - 2)) >> bits - 1, _one(bits))


def saturating_shift_left(values: ArrayLike, count: ArrayLike, bits: int = 32) -> Array:
    """values * 2**count, held within the word."""
    shifted = np.asarray(values, np.int64) << np.minimum(np.asarray(count, np.int64), bits)
    return np.maximum(np.minimum(shifted, _one(bits)), -_one(bits) - 1)


def bit_length(values: ArrayLike) -> Array:
    """Of values that are not negative."""
    return np.asarray(np.frexp(np.asarray(values, np.float64))[1], np.int64)


def exp_on_negative_values(raw: ArrayLike, integer_bits: int, bits: int = 32) -> Array:
    """A Taylor series gives the last quarter, and each higher bit of the input multiplies it by a constant."""
    raw = np.asarray(raw, np.int64)
    fraction_bits = bits - 1 - integer_bits
    quarter = 1 << fraction_bits - 2
    last_quarter = (raw & quarter - 1) - quarter
    result = _exp_on_last_quarter(saturating_shift_left(last_quarter, integer_bits, bits), bits)
    rest = last_quarter - raw
    for power in range(-2, min(integer_bits, 5)):
        factor = _constant(math.exp(-(2.0**power)), 0, bits)
        result = np.where(rest >> fraction_bits + power & 1, multiply(result, factor, bits), result)
    if integer_bits > 5:
        result = np.where(raw < -32 << fraction_bits, 0, result)
    return np.where(raw == 0, _one(bits), result)


def one_over_one_plus_x(raw: ArrayLike, bits: int = 32) -> Array:
    """For x in [0, 1), with no integer bits."""
    return saturating_shift_left(_two_over_one_plus_x(raw, bits), 1, bits)


def logistic(raw: ArrayLike, integer_bits: int, bits: int = 32) -> Array:
    raw = np.asarray(raw, np.int64)
    upper = one_over_one_plus_x(exp_on_negative_values(-np.abs(raw), integer_bits, bits), bits)
    return np.where(raw == 0, 1 << bits - 2, np.where(raw > 0, upper, _one(bits) - upper))


def tanh(raw: ArrayLike, integer_bits: int, bits: int = 32) -> Array:
    """2 / (1 + exp(-2|x|)) - 1, with the sign of x. Reading x with one more integer bit doubles it."""
    raw = np.asarray(raw, np.int64)
    quotient = _two_over_one_plus_x(exp_on_negative_values(-np.abs(raw), integer_bits + 1, bits), bits)
    return np.sign(raw) * saturating_shift_left(quotient - (1 << bits - 3), 2, bits)


def reciprocal(raw: ArrayLike, integer_bits: int) -> tuple[Array, Array]:
    """(q, n) with 1 / x = q * 2**(-31 - n), for positive x in 32 bits."""
    headroom = 32 - bit_length(raw)
    fraction = (np.asarray(raw, np.int64) << headroom) - (1 << 31)
    return one_over_one_plus_x(fraction), integer_bits - headroom


def inverse_sqrt_multiplier(values: ArrayLike) -> tuple[Array, Array]:
    """(q, shift) for `multiply_by_quantized` that divide by the root of each int32. 0 counts as 1."""
    values = np.asarray(values, np.int64)
    pairs = (29 - bit_length(values)) >> 1  # of bits, to bring each value into [2**27, 2**29)
    scaled = np.where(pairs < 0, values >> 2, values << 2 * np.maximum(pairs, 0))
    half_input = rounding_shift_right(scaled >> 1, 1)
    root = np.full(values.shape, 1 << 28, np.int64)
    for _ in range(5):  # Newton's method, with three integer bits
        cube = saturating_shift_left(multiply(multiply(root, root), root), 6)
        root = saturating_shift_left(multiply(3 << 27, root) - multiply(half_input, cube), 3)
    shift = pairs - 11
    q = wrap32(multiply(root, _constant(math.sqrt(0.5), 0, 32)) << np.maximum(shift, 0))
    return np.where(values <= 1, _one(32), q), np.where(values <= 1, 0, np.minimum(shift, 0))


def _one(bits: int) -> int:
    return (1 << bits - 1) - 1


def _constant(real: float, integer_bits: int, bits: int) -> int:
    """16-bit constants are rounded from the 32-bit ones."""
    return int(rounding_shift_right(round(real * 2 ** (31 - integer_bits)), 32 - bits))


def _exp_on_last_quarter(raw: Array, bits: int) -> Array:
    """Four terms of the series around -1/8, for x in [-1/4, 0)."""
    x = raw + (1 << bits - 4)
    square = multiply(x, x, bits)
    cube, fourth = multiply(square, x, bits), multiply(square, square, bits)
    third = _constant(1 / 3, 0, bits)
    higher_terms = rounding_shift_right(multiply(rounding_shift_right(fourth, 2) + cube, third, bits) + square, 1)
    centre = _constant(math.exp(-1 / 8), 0, bits)
    return np.minimum(centre + multiply(centre, x + higher_terms, bits), _one(bits))


def _two_over_one_plus_x(raw: ArrayLike, bits: int) -> Array:
    """Three steps of Newton's division. The result has two integer bits."""
    half_denominator = (np.asarray(raw, np.int64) + _one(bits) + 1) >> 1
    estimate = _constant(48 / 17, 2, bits) + multiply(half_denominator, _constant(-32 / 17, 2, bits), bits)
    for _ in range(3):
        error = (1 << bits - 3) - multiply(half_denominator, estimate, bits)
        estimate = estimate + saturating_shift_left(multiply(estimate, error, bits), 2, bits)
    return estimate
