"""From a range of real numbers to a scale and a zero point."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chef.errors import ChefError, count
from chef.model import Quantization, Tensor
from chef.model.types import Array, ArrayLike, TensorType
from chef.numerics.fixed_point import round_half_away
from chef.ops.encodings import Encoding
from chef.ops.roles import Domain

FINEST, LARGEST = float(np.finfo(np.float32).tiny), float(np.finfo(np.float32).max)
_SAME_SCALE = 1e-5  # relative


class Stated(NamedTuple):
    """What is settled about a tensor before calibration. None leaves a field open."""

    type: TensorType | None = None
    scale: tuple[float, ...] | None = None
    zero_point: tuple[int, ...] | None = None
    min: tuple[float, ...] | None = None
    max: tuple[float, ...] | None = None
    quantized_dimension: int | None = None
    per_channel: bool | None = None

    def over(self, other: "Stated") -> "Stated":
        return Stated._make(theirs if own is None else own for own, theirs in zip(self, other))

    def span(self, usual_type: TensorType) -> Domain:
        """The real numbers that it asks room for."""
        low = high = None
        if self.scale and len(self.scale) == 1:
            first, last = (self.type or usual_type).range
            zero = self.zero_point[0] if self.zero_point else (first + last + 1) // 2
            low, high = (first - zero) * self.scale[0], (last - zero) * self.scale[0]
        ends = min(self.min) if self.min else low, max(self.max) if self.max else high
        low, high = (end if end is not None and abs(end) <= LARGEST else None for end in ends)
        return Domain(low, high)

    def channel_axis(self, tensor: Tensor, encoding: Encoding) -> int | None:
        """None for one scale. The stated lists are checked against the answer."""
        usual = encoding.channel_axis if tensor.is_constant else None
        lists = {name: values for name in ("scale", "zero_point", "min", "max") if (values := getattr(self, name))}
        per_channel = self.per_channel
        if per_channel is None and any(len(values) > 1 for values in lists.values()):
            per_channel = True
        elif per_channel is None:
            per_channel = usual is not None and not (self.scale or self.min or self.max)
        axis = (encoding.channel_axis or 0) if self.quantized_dimension is None else self.quantized_dimension
        if per_channel and not 0 <= axis < tensor.rank:
            raise ChefError(f"it has no dimension {axis} for a scale for each channel")
        channels = tensor.shape[axis] if per_channel else 1
        for name, values in lists.items():
            if len(values) not in (1, channels):
                raise ChefError(f"its {name} has {len(values):,} values, for {count(channels, 'channel')}")
        return axis if per_channel and channels else None


def finite_range(values: Array, axis: int | None = None) -> tuple[Array, Array]:
    """With zero, and for each slice along `axis`. Infinities are left to saturate."""
    others = tuple(other for other in range(values.ndim) if other != axis)
    low, high = values.min(others, initial=0), values.max(others, initial=0)
    if not (np.isfinite(low) & np.isfinite(high)).all():
        return finite_range(np.where(np.isfinite(values), values, 0), axis)
    return np.asarray(low, np.float64), np.asarray(high, np.float64)


def product(factors: Sequence[Tensor | float]) -> Array:
    """Of the scales of tensors, and of numbers."""
    scales = [factor.scales if isinstance(factor, Tensor) else np.array([factor]) for factor in factors]
    if len(counts := {each.size for each in scales} - {1}) > 1:
        raise ChefError(f"its scale follows from tensors with {min(counts):,} and {max(counts):,} scales")
    return math.prod(scales, start=np.ones(1))


def has_scales(tensor: Tensor, scales: Array) -> bool:
    """But for rounding. A single one may be stated for each element."""
    fits = tensor.scales.size == scales.size or (scales.size == 1 and tensor.scales.size == tensor.size)
    return fits and np.allclose(tensor.scales, scales, _SAME_SCALE, 0)


def is_symmetric(kind: TensorType, encoding: Encoding) -> bool:
    return encoding.symmetric or kind.bits > 8


def choose(
    tensor: Tensor, ends: tuple[ArrayLike, ArrayLike], axis: int | None, encoding: Encoding, stated: Stated
) -> Quantization:
    """For a tensor that has its integer type."""
    first, last = map(float, tensor.type.range)
    channels = np.zeros(1 if axis is None else tensor.shape[axis])
    low = np.minimum(ends[0] if stated.min is None else stated.min, channels)
    high = np.maximum(ends[1] if stated.max is None else stated.max, channels)
    if not np.isfinite(high - low).all() or np.greater(stated.min or -np.inf, stated.max or np.inf).any():
        raise ChefError("its min and max must be finite, and in that order")
    middle = (first + last + 1) // 2
    symmetric = is_symmetric(tensor.type, encoding) or not (high - low).any()
    zero_point = stated.zero_point or ((middle,) if symmetric else None)
    if stated.zero_point and not first <= min(stated.zero_point) <= max(stated.zero_point) <= last:
        raise ChefError(f"a zero point is outside the range of {tensor.type}, {first:.0f} to {last:.0f}")
    if stated.scale:
        scale = channels + stated.scale
        if not ((scale > 0) & (scale <= LARGEST)).all():
            raise ChefError("a scale must be positive and finite")
    else:
        if symmetric and zero_point == (middle,):
            scale = np.maximum(-low, high) / min(encoding.reach or last, last - middle)
        elif zero_point:
            below, above = np.subtract(zero_point, first), np.subtract(last, zero_point)
            scale = np.maximum(-low / np.where(below, below, np.inf), high / np.where(above, above, np.inf))
        else:
            scale = (high - low) / (last - first)
        # Any scale stores zeros. That of the other channels keeps a bias as fine as theirs.
        scale = np.where(scale > 0, np.maximum(scale, FINEST), scale.max() or 1 / (last - middle))
        if powers := encoding.powers:
            scale = np.ldexp(1.0, np.clip(np.frexp(scale * (last / (last + 2)))[1], powers[0], powers[-1]))
    if zero_point:
        return Quantization.of(scale, zero_point, axis or 0)
    # The range lies in the middle of what the scale spans. Where it fills the span, `low` is the lowest stored value.
    start = (low + high) / 2 / scale - (last - first) / 2 if stated.scale else low / scale
    return Quantization.of(scale, np.clip(round_half_away(first - start), first, last), axis or 0)
