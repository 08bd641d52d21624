"""bfloat16 and the 8-bit floats, which NumPy lacks, to and from float32. Rounding is to nearest, ties to even."""

from functools import cache

import numpy as np

from chef.model.types import BFLOAT16, FLOAT8_E5M2, Array, TensorType

SMALL_FLOATS = (BFLOAT16, TensorType.FLOAT8_E4M3FN, FLOAT8_E5M2)


def from_bits(bits: Array, kind: TensorType) -> Array:
    if kind == BFLOAT16:
        return np.asarray(bits.astype(np.uint32) << np.uint32(16)).view(np.float32)
    return _float8_values(kind)[bits]


def to_bits(values: Array, kind: TensorType) -> Array:
    values = np.asarray(values, np.float32)
    if kind == BFLOAT16:
        word = values.view(np.uint32).astype(np.int64)
        nearest = (word + 0x7FFF + (word >> 16 & 1)) >> 16
        return np.where(np.isnan(values), word >> 16 | 0x40, nearest).astype(np.uint16)
    # The code after the largest finite one (infinity, or NaN in E4M3FN) is the step that overflow rounds to.
    overflow = 0x7C if kind == FLOAT8_E5M2 else 0x7F
    finite = _float8_values(kind)[:overflow]
    steps = np.append(finite, 2 * finite[-1] - finite[-2])
    midpoints, magnitude = (steps[:-1] + steps[1:]) / 2, np.abs(values)
    down, up = np.searchsorted(midpoints, magnitude, "left"), np.searchsorted(midpoints, magnitude, "right")
    code = np.where(np.isnan(values), 0x7E | overflow, np.where(down % 2 == 0, down, up))
    return np.asarray(code | np.signbit(values) << 7).astype(np.uint8)


def rounded(values: Array, kind: TensorType) -> Array:
    """The nearest values that `kind` can hold, as float32."""
    return np.asarray(from_bits(to_bits(values, kind), kind))


@cache
def _float8_values(kind: TensorType) -> Array:
    codes = np.arange(256)
    if kind == FLOAT8_E5M2:  # the high byte of a float16
        return (codes << 8).astype(np.uint16).view(np.float16).astype(np.float32)
    exponent, fraction = codes >> 3 & 15, codes & 7
    magnitude = np.where(exponent > 0, np.ldexp(8.0 + fraction, exponent - 10), np.ldexp(fraction, -9))
    magnitude[codes & 0x7F == 0x7F] = np.nan
    return np.copysign(magnitude, 127.5 - codes).astype(np.float32)
