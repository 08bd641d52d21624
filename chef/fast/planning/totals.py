"""Sums and means of narrow integers as products with ones, in a float type that holds them exactly."""

import math
from collections.abc import Collection
from itertools import groupby
from typing import Any, cast

import numpy as np

from chef.arithmetics.common import overflow
from chef.fast.blas import exact_dtype
from chef.fast.finishing import Finish, Pass
from chef.fast.requantize import PAST_TIES, Totals, rescales_twice, rounded_twice
from chef.fast.tape import NeedsDefinition, Tape
from chef.fast.values import Held, Value
from chef.model.types import Array, Shape
from chef.ops.base import Node
from chef.ops.tflite.pool import AveragePool2D
from chef.ops.tflite.reduce import Summing


def mean_or_sum(tape: Tape, op: Node, operands: list[Value]) -> Value | None:
    chef, x, result = cast(Summing, op.chef), operands[0], op.output()
    (q, shift), largest = chef.multiplier(op, chef.count(op)), overflow.reach(op.input()) * chef.count(op)
    low, high = (bound - result.zero_point for bound in result.type.range)
    # Sound models have scales that the worst case would overflow. The definition is to warn of a run that does.
    allowed = min(largest, 2.0 ** (29 - shift))
    totals = Totals(np.zeros(1, np.int64), np.full(1, float(allowed)), low, high)
    if not (chef.axes(op) and rescales_twice(op.arithmetic) and q > 1 << 29 and totals.fit(np.full(1, 2.0**shift))):
        return None
    finish = totals.finish(rounded_twice(totals, *np.array([[q], [shift]], np.int64)))
    sums = _totals(tape, op, x, x.shape, chef.axes(op), largest)
    if allowed < largest:
        tape.call(_require_within, sums, allowed)
    return Held(finish.whole(tape, sums).reshape(result.shape), x.dtype, result.zero_point)


def _require_within(sums: Array, bound: float) -> None:
    if float(np.abs(sums).max()) > bound:
        raise NeedsDefinition


def average_pool(tape: Tape, op: Node, operands: list[Value]) -> Value | None:
    """Of windows that tile the image. The mean is of the stored values, with ties away from zero."""
    chef, x, zero_point = cast(AveragePool2D, op.chef), operands[0], op.input().zero_point
    windows, (low, high) = chef.windows(op), chef.bounds(op)
    axes = zip(windows.sizes, windows.output, windows.window, windows.strides)
    tiles = all(size == count * taps and (count == 1 or taps == stride) for size, count, taps, stride in axes)
    count = math.prod(windows.window)
    largest = count * (overflow.reach(op.input()) + abs(zero_point))
    if not tiles or windows.padded != windows.sizes or low > high or largest >= overflow.LIMIT:
        return None
    (height, width), (rows, columns) = windows.output, windows.window
    sums = _totals(tape, op, x, (x.shape[0], height, rows, width, columns, x.shape[3]), (2, 4), largest)
    stored = Pass(np.add, np.array(count * zero_point, np.float64))
    finish = Finish([stored, Pass(np.multiply, np.array(PAST_TIES / count)), Pass(np.rint)], np.int32, (low, high))
    return Held(finish.whole(tape, sums).reshape(op.output().shape), x.dtype)


def _totals(tape: Tape, op: Node, x: Value, shape: Shape, axes: Collection[int], largest: int) -> Array:
    """Of `x` less its zero point, over these axes of `shape`. Neighbouring axes are summed in one product."""
    dtype: np.dtype[Any] = exact_dtype(largest)
    terms, outer = tape.contiguous(x.centred(tape, op.input().zero_point, dtype), dtype), 1
    for is_summed, run in groupby(range(len(shape)), axes.__contains__):
        count = math.prod(shape[axis] for axis in run)
        if not is_summed:
            outer *= count
            continue
        blocks, ones = terms.reshape(outer, count, -1), np.ones(count, dtype)
        terms = tape.buffer((outer, blocks.shape[2]), dtype)
        if terms.size == outer:
            tape.call(np.matmul, blocks[..., 0], ones, terms[:, 0])
        else:
            tape.call(np.matmul, ones, blocks, terms)
    return terms
