"""Hybrid kernels: float inputs are quantized to int8 at each run, row by row, and multiplied by integer weights."""

from typing import NamedTuple

import numpy as np

from chef.model.types import Array
from chef.numerics.fixed_point import round_half_away
from chef.numerics.tables import Function


class QuantizedRows(NamedTuple):
    """real = scales * steps. Both are float32; `scales` has a last axis of 1."""

    steps: Array  # the int8 values, less the zero point of their row
    scales: Array


def round_as_on_x86(steps: Array) -> Array:
    """Ties go away from zero. In whole blocks of 8, x86 adds a half in float32 and cuts: so 0.49999997 becomes 1."""
    halves = np.full(steps.shape[-1], 0.5, np.float32)
    halves[len(halves) - len(halves) % 8 :] = np.nextafter(np.float32(0.5), np.float32(0))
    return np.trunc(steps + np.copysign(halves, steps))


def quantize_rows(values: Array, asymmetric: bool, rounded: Function = round_as_on_x86) -> QuantizedRows:
    """Each row along the last axis gets its own scale. A row of zeros gets the scale 1."""
    return _asymmetric(values, rounded) if asymmetric else _symmetric(values, rounded)


def quantize_rows_for_blocks(values: Array, asymmetric: bool) -> QuantizedRows:
    """The kernel for weights with a `block_shape` has its own code, which differs on ties and at float32's ends."""
    if asymmetric:
        return _asymmetric(values, lambda steps: steps, for_blocks=True)
    top = np.float32(127)
    reach = np.fmax.reduce(np.abs(values), axis=-1, keepdims=True, initial=0)
    reach[reach == 0] = top
    return QuantizedRows(np.nan_to_num(np.clip(round_half_away(values * (top / reach)), -top, top)), reach / top)


def _symmetric(values: Array, rounded: Function) -> QuantizedRows:
    top = np.float32(127)
    reach = np.abs(values).max(axis=-1, keepdims=True, initial=0)
    if np.isnan(reach).any():
        low, high = np.abs(_extremes_among_nans(values))
        reach = np.where(low < high, high, low)
    reach[reach == 0] = top
    return QuantizedRows(_stored(rounded(values * (top / reach)), -127), reach / top)


def _asymmetric(values: Array, rounded: Function, for_blocks: bool = False) -> QuantizedRows:
    """A NaN gives its row the scale NaN. In LiteRT, what it does depends on its lane in a vector register."""
    low = values.min(axis=-1, keepdims=True, initial=0).astype(np.float64)
    high = values.max(axis=-1, keepdims=True, initial=0).astype(np.float64)
    spans = (high - low).astype(np.float64 if for_blocks else np.float32)
    scales = np.where(low == high, 1, spans.astype(np.float64) / 255)
    # Either end gives the zero point; TFLite takes the one whose terms are smaller, and so err less.
    from_low = 128 + np.abs(low / scales) < 127 + np.abs(high / scales)
    zero_points = np.where(from_low, -128 - low / scales, 127 - high / scales)
    zero_points = np.nan_to_num(np.clip(round_half_away(zero_points), -128, 127)).astype(np.float32)
    scales = scales.astype(np.float32)
    steps = values * (np.float32(1) / scales)
    stored = _stored(zero_points + rounded(steps), -128)
    return QuantizedRows(stored - zero_points, scales)


def _extremes_among_nans(values: Array) -> Array:
    """The least and the greatest of each row, as std::minmax_element finds them.

    It sorts each pair, and holds its first against the least so far and its second against the greatest. A NaN stays
    the least only from the first place. It always becomes the greatest, and gives way to whatever comes next.
    """
    if values.shape[-1] % 2:
        values = np.concatenate([values, values[..., -1:]], axis=-1)
    even, odd = values[..., ::2], values[..., 1::2]
    lows, highs = np.where(odd < even, odd, even), np.where(odd < even, even, odd)
    low = np.where(np.isnan(lows[..., 0]), np.nan, np.fmin.reduce(lows, axis=-1))
    is_forgotten = np.logical_or.accumulate(np.isnan(highs[..., ::-1]), axis=-1)[..., ::-1]
    return np.stack([low, np.fmax.reduce(np.where(is_forgotten, np.nan, highs), axis=-1)])[..., None]


def _stored(steps: Array, lowest: int) -> Array:
    """An infinite scale or a NaN leaves steps that no int32 holds. x86 casts those to the lowest integer."""
    return np.where(np.abs(steps) < 2**31, np.clip(round_half_away(steps), lowest, 127), np.float32(lowest))


def signed(weights: Array) -> Array:
    """Hybrid kernels read uint8 weights as int8, and pass over their zero point."""
    return weights.view(np.int8)
