"""erf and erfc, which NumPy lacks."""

import math
from functools import cache

import numpy as np

from chef.model.types import Array

_LARGEST = 26.0  # erfc is about 1e-296 here


def erfc(x: Array) -> Array:
    """In the type of `x`, with a relative error near 1e-13 for float64 and an absolute one near 3e-7 for float32.

    For z >= 0 and t = 2 / (2 + z), log(erfc(z) / t) + z * z is smooth in t, and a short polynomial fits it.
    """
    z = np.minimum(np.abs(x.ravel()), _LARGEST)
    t = 2 / (2 + z)
    centred = 2 * t - 1
    exponent = np.zeros_like(z)
    for coefficient in _polynomial(20 if x.dtype == np.float64 else 9):
        exponent *= centred
        exponent += coefficient
    tail = (t * np.exp(exponent - z * z)).reshape(x.shape)
    return np.where(x < 0, 2 - tail, tail).astype(x.dtype, copy=False)


def erf(x: Array) -> Array:
    wide = x.astype(np.float64)
    return np.where(np.abs(wide) < 1e-4, wide * (2 / math.sqrt(math.pi)), 1 - erfc(wide)).astype(x.dtype)


@cache
def _polynomial(degree: int) -> list[float]:
    """In 2t - 1, highest power first. It passes through Chebyshev's points."""
    lowest = 2 / (2 + _LARGEST)
    t = lowest + (1 - lowest) * (1 + np.cos(np.pi * (np.arange(degree + 1) + 0.5) / (degree + 1))) / 2
    z = 2 / t - 2
    exponents = np.log(np.array([*map(math.erfc, z)]) / t) + z * z
    return np.linalg.solve(np.vander(2 * t - 1), exponents).tolist()
