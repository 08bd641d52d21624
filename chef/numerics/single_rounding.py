"""Scaling integers with one rounding, as kernels built with TFLITE_SINGLE_ROUNDING do."""

import numpy as np

from chef.model.types import Array, ArrayLike
from chef.numerics.fixed_point import quantize_multiplier, wrap32


def multiply_rounding_once(values: ArrayLike, q: ArrayLike, shift: ArrayLike) -> Array:
    """An int32 times a quantized multiplier, with ties toward +infinity. x86 takes the count of a shift modulo 64."""
    bits = 31 - np.asarray(shift, np.int64)
    return wrap32((wrap32(values) * np.asarray(q, np.int64) + (np.int64(1) << (bits - 1 & 63))) >> (bits & 63))


def once(totals: Array, multipliers: Array) -> Array:
    """For a `Requantizer`."""
    return multiply_rounding_once(totals, *quantize_multiplier(multipliers))
