"""Reductions, with their axes and multipliers worked out once."""

from typing import cast

import numpy as np

from chef.arithmetics.common import overflow
from chef.fast.paths import speeds_up
from chef.model.types import FLOAT32, INT8, INT16, UINT8, Array
from chef.ops.base import Kernel, Node
from chef.ops.tflite.reduce import Mean, Reduction, Summing


@speeds_up(Reduction)
def reduction(op: Node, definition: Kernel) -> Kernel | None:
    chef = cast(Reduction, op.chef)
    if not op.output().size:
        return None
    columns, shape = _columns(op), op.output().shape
    return lambda x, _: chef.reduced(op, columns(x)).reshape(shape)


@speeds_up(Summing)
def summing(op: Node, definition: Kernel) -> Kernel | None:
    if not op.input().size or not op.input().rank:
        return None
    if op.input().type == FLOAT32:
        return _floats(op)
    return _quantized(op) if op.input().type in (UINT8, INT8, INT16) else None


def _columns(op: Node) -> Kernel:
    """From the input to a matrix that has the terms of each result in a column."""
    chef = cast(Reduction, op.chef)
    axes, matrix = chef.axes(op), (chef.count(op), op.output().size)
    order = axes + [axis for axis in range(op.input().rank) if axis not in axes]
    return lambda x: x.transpose(order).reshape(matrix)


def _floats(op: Node) -> Kernel:
    """NumPy adds whole rows in order, as the definition does. It would sum a lone column pairwise."""
    chef = cast(Summing, op.chef)
    columns, divisor, size, shape = _columns(op), np.float32(chef.count(op)), op.output().size, op.output().shape

    def total(x: Array, _: Array) -> Array:
        terms = np.ascontiguousarray(columns(x))
        return (np.add.accumulate(terms, 0)[-1] if size == 1 else np.add.reduce(terms, 0)).reshape(shape)

    return (lambda x, axis: total(x, axis) / divisor) if isinstance(chef, Mean) else total


def _quantized(op: Node) -> Kernel:
    chef = cast(Summing, op.chef)
    axes, count, result = tuple(chef.axes(op)), chef.count(op), op.output()
    multiplier, rescale = chef.multiplier(op, count), op.arithmetic.rescale
    offset, gain = np.array([count * op.input().zero_point]), multiplier.gain if multiplier.shift > 0 else 0
    (low, high), zero_point, dtype, shape = result.type.range, result.zero_point, result.type.dtype, result.shape

    def run(x: Array, _: Array) -> Array:
        sums = np.add.reduce(x, axes, np.int32).ravel() - offset
        overflow.warn_in_run(op, sums, gain)
        steps = (rescale(sums, multiplier) + zero_point).astype(np.int32)
        return np.minimum(np.maximum(steps, low), high).astype(dtype).reshape(shape)

    return run
