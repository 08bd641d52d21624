"""Resizing with the places worked out once, and the rows weighted before the columns are taken."""

from typing import cast

import numpy as np

from chef.fast.paths import speeds_up
from chef.model.types import FLOAT32, INT8, INT16, UINT8, Array
from chef.ops.base import Kernel, Node
from chef.ops.tflite.resize import Neighbor, ResizeBilinear, ResizeNearestNeighbor


@speeds_up(ResizeNearestNeighbor)
def nearest(op: Node, definition: Kernel) -> Kernel | None:
    chef = cast(ResizeNearestNeighbor, op.chef)
    if not op.output().size:
        return None
    rows, columns = (axis.nearest() for axis in chef.axes(op))
    return lambda x, _: x.take(rows, 1).take(columns, 2)


@speeds_up(ResizeBilinear)
def bilinear(op: Node, definition: Kernel) -> Kernel | None:
    chef = cast(ResizeBilinear, op.chef)
    if not op.output().size:
        return None
    kind = op.input().type
    dtype = np.int32 if kind in (INT8, INT16) else np.float32
    rows, columns = (
        [Neighbor(each.indices, each.weights.astype(dtype)) for each in pair] for pair in chef.neighbors(op)
    )

    def weighted_rows(x: Array) -> list[Array]:
        return [x.take(indices, 1) * weights[:, None, None] for indices, weights in rows]

    def weighted_columns(parts: list[Array]) -> Array:
        """The terms are added in the definition's order, which decides how uint8 rounds."""
        terms = (part.take(indices, 2) * weights[:, None] for indices, weights in columns for part in parts)
        total = next(terms)
        for term in terms:
            total += term
        return total

    def in_fixed_point(x: Array, _: Array) -> Array:
        upper, lower = weighted_rows(x)
        total = weighted_columns([np.add(upper, lower, dtype=np.int32 if kind == INT8 else np.int64)])
        return ((total + (1 << 19) - (total < 0)) >> 20).astype(x.dtype)

    if kind == FLOAT32:
        return lambda x, _: weighted_columns(weighted_rows(x))
    if kind == UINT8:
        return lambda x, _: (weighted_columns(weighted_rows(x)) + np.float32(0.5)).astype(np.uint8)
    return in_fixed_point
