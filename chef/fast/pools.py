"""Pools that combine whole images, one tap of the window after another."""

import math
from collections.abc import Callable
from typing import cast

import numpy as np

from chef.fast.paths import speeds_up
from chef.model.types import FLOAT32, Array, DTypeLike
from chef.numerics.windows import Windows
from chef.ops.base import Kernel, Node
from chef.ops.common.checks import finite_range
from chef.ops.tflite.pool import AveragePool2D, MaxPool2D, Pool

Pooler = Callable[[Array], Array]

# Moves a quotient off a tie, away from zero, and is too little to carry any other across one.
_PAST_TIES = 1 + 2.0**-48
_FEW_TAPS = 64


@speeds_up(Pool)
def pool(op: Node, definition: Kernel) -> Kernel | None:
    chef = cast(Pool, op.chef)
    if not op.output().size:
        return None
    kind, bounds = op.output().type, chef.bounds(op)
    pooled = _pooler(op, chef.windows(op))
    if kind.is_integer and bounds == kind.range:
        return pooled
    # Bounds that an overflow has crossed leave the upper one, cut to the type.
    low, high = np.array((min(bounds), bounds[1])).astype(kind.dtype)

    def clamped(x: Array) -> Array:
        result = pooled(x)
        return np.minimum(np.maximum(result, low, out=result), high, out=result)

    return clamped


def _pooler(op: Node, windows: Windows) -> Pooler:
    """The kernel, less the activation."""
    kind = op.input().type
    if isinstance(op.chef, MaxPool2D):
        lowest, _ = finite_range(kind)
        if kind.is_integer:
            return _combiner(np.maximum, windows, lowest, kind.dtype)
        largest = _combiner(np.fmax, windows, lowest, np.float32)
        return lambda x: np.fmax(largest(x), np.float32(lowest))
    total = _combiner(np.add, windows, 0, np.float32 if kind == FLOAT32 else np.int32)
    if kind.is_integer:
        shares = _PAST_TIES / _counts(windows)
        return lambda x: np.rint(total(x) * shares).astype(x.dtype)
    counts = _counts(windows).astype(np.float32)
    if isinstance(op.chef, AveragePool2D):
        return lambda x: total(x) / counts
    return lambda x: np.sqrt(total(x * x) / counts)


def _combiner(ufunc: np.ufunc, windows: Windows, fill: float, dtype: DTypeLike) -> Pooler:
    """A function that combines the elements of each window, into a new array of `dtype`."""
    is_long = math.prod(windows.window) > _FEW_TAPS
    # In float32, the roundings of a long sum over an even image all go the same way.
    wide = np.float64 if is_long and ufunc is np.add and dtype == np.float32 else dtype
    if windows.window == windows.sizes == windows.padded:
        return lambda x: ufunc.reduce(x, (1, 2), wide, keepdims=True).astype(dtype, copy=False)
    if is_long:
        return lambda x: ufunc.reduce(windows.view(windows.pad(x, fill)), (3, 4), wide).astype(dtype, copy=False)
    first, *others = [(slice(None),) * 3 + tap for tap in np.ndindex(*windows.window)]

    def tap_by_tap(x: Array) -> Array:
        view = windows.view(windows.pad(x, fill, dtype))
        result = view[first].copy()
        for tap in others:
            ufunc(result, view[tap], out=result)
        return result

    return tap_by_tap


def _counts(windows: Windows) -> Array:
    """How many elements of the image each window holds: (height, width, 1)."""
    along = []
    for size, taps, stride, before, count in zip(
        windows.sizes, windows.window, windows.strides, windows.before, windows.output
    ):
        starts = np.arange(count, dtype=np.int64) * stride - before
        along.append(np.minimum(starts + taps, size) - np.maximum(starts, 0))
    return np.outer(*along)[..., None]
