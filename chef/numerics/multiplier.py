"""One quantized multiplier for a whole tensor, and the casts and shifts around it."""

import math
from typing import NamedTuple

import numpy as np

from chef.model.types import Array


class Multiplier(NamedTuple):
    """The real number q * 2**(shift - 31), for an arithmetic's `rescale`."""

    q: int
    shift: int

    @staticmethod
    def of(real: float | np.floating) -> "Multiplier":
        """As `quantize_multiplier`, without the cost of NumPy calls."""
        fraction, shift = math.frexp(real if math.isfinite(real) else 0)
        q = int(fraction * 2**31 + math.copysign(0.5, fraction))
        if q == 1 << 31:
            q, shift = q >> 1, shift + 1
        return Multiplier(q, shift) if shift >= -31 else Multiplier(0, 0)

    @property
    def gain(self) -> int:
        """What it raises a value by, before it lowers it again."""
        return 1 << max(self.shift, 0)

    def named(self, prefix: str) -> dict[str, int]:
        return {f"{prefix}_multiplier": self.q, f"{prefix}_shift": self.shift}


def power_of_two(scale: float) -> int | None:
    """The exponent of a scale that LiteRT takes for a power of two, which allows for a small error."""
    if not 0 < scale < math.inf:
        return None
    exponent = math.log2(scale)
    return round(exponent) if abs(exponent - round(exponent)) < 1e-3 else None


def saturate_to_int32(reals: Array) -> Array:
    """Cut toward zero, as int64."""
    return np.nan_to_num(reals).astype(np.float64).clip(-(2**31), 2**31 - 1).astype(np.int64)
