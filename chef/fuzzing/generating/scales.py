"""Scales and zero points for a range of real numbers. Calibrated ones are tame, so most cases get others."""

import math
from random import Random
from typing import Literal

import numpy as np

from chef.model import Quantization
from chef.model.types import TensorType
from chef.ops.encodings import Encoding
from chef.passes.precision.calibration import on_grid
from chef.passes.precision.parameters import is_symmetric

Style = Literal["calibrated", "off-centre", "powers of two", "saturating", "far apart"]
STYLES: dict[Style, float] = {
    "calibrated": 28,
    "off-centre": 26,
    "powers of two": 18,
    "saturating": 18,
    "far apart": 10,
}
_NARROWEST = 1e-20
# Of the share of its values that a result has room for. From about 2**-8 on, they also pass 16 bits.
_FAR_EXPONENTS = (-12, -11, -10, -10, -9, -9, -8, -7, -5, -3, -2, 1, 2, 3)


def quantization(
    kind: TensorType, low: float, high: float, encoding: Encoding, style: Style, rng: Random, is_result: bool = False
) -> Quantization:
    """One scale, with few digits."""
    low, high = min(low, 0), max(high, 0)
    if high - low < _NARROWEST:
        low, high = -1, 1
    if style == "off-centre":
        extra = (high - low) * rng.uniform(0.1, 1.5)
        low, high = (low - extra, high) if rng.random() < 0.5 else (low, high + extra)
    elif style == "saturating" and is_result:
        low, high = low * rng.uniform(0.25, 0.9), high * rng.uniform(0.25, 0.9)
    elif style == "far apart":
        factor = 2.0 ** (rng.choice(_FAR_EXPONENTS) if is_result else rng.randint(-3, 3))
        low, high = low * factor, high * factor
    (low, high), (first, last) = on_grid(low, high), kind.range
    if is_symmetric(kind, encoding):
        zero_point = (first + last + 1) // 2
        scale = max(-low, high) / min(encoding.reach or last, last - zero_point)
    else:
        scale = (high - low) / (last - first)
        zero_point = min(max(round(first - low / scale), first), last)
    if not (encoding.powers or style == "powers of two" or (style == "far apart" and rng.random() < 0.5)):
        return Quantization((float(np.float32(short(scale * 1.005, 3))),), (zero_point,))
    power, powers = math.ceil(math.log2(scale) - 0.02), encoding.powers or range(-126, 127)
    return Quantization((2.0 ** min(max(power, powers[0]), powers[-1]),), (zero_point,))


def per_channel(quant: Quantization, axis: int, channels: int, style: Style, rng: Random) -> Quantization:
    if style == "powers of two":
        scales = [quant.scale[0] / (1 << rng.randrange(3)) for _ in range(channels)]
    else:
        scales = [short(quant.scale[0] * rng.uniform(0.3, 1.4), 2) for _ in range(channels)]
    return Quantization.of(scales, quant.zero_point[0], axis)


def short(number: float, digits: int = 2) -> float:
    """So that a recipe can be read."""
    return float(f"{number:.{digits}g}")
