"""How the rounding of an exponent shows in a power."""

import numpy as np

from chef.model.types import Array


def power_magnitudes(result: Array) -> Array:
    """An error in the exponent is a share of the exponent, and becomes that share of the result."""
    size = np.abs(result).astype(np.float64)
    return size * (1 + np.abs(np.log(np.where(size > 0, size, 1))))
