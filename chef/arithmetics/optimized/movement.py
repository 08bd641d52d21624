"""The optimized kernels that resize images."""

from typing import Any

import numpy as np

from chef.arithmetics.declarations import kernel, of_type
from chef.arithmetics.view import Op
from chef.model.types import UINT8, Array


def _neighbors(op: Op, axis: Any) -> list[tuple[Array, Array]]:
    """For each new pixel, the index and the weight of the input pixel before it, and of that after it."""
    half, scale = np.float32(axis.half_pixel_centers / 2), np.float32(axis.spans[0]) / np.float32(axis.spans[1])
    places = op.arithmetic.multiply_add(np.arange(axis.new_size, dtype=np.float32) + half, scale, -half)
    before, after = (np.clip(side(places), 0, axis.size - 1) for side in (np.floor, np.ceil))
    return [(before.astype(np.intp), 1 - (places - before)), (after.astype(np.intp), places - before)]


@kernel("ResizeBilinear", when=of_type(UINT8))
def resize_bilinear(op: Op, x: Array, _: Array) -> Array:
    """In uint8, the two weights of each of the four pixels are multiplied first, in float32. The sum starts from the
    upper right pixel times its weight, and multiply_add brings in the upper left, the lower left and the lower right.
    The result is floor(f(sum + 0.5)).

    Upstream: optimized_ops::ResizeBilinearGenericSmallChannel.
    """
    if not op.output().size:
        return np.empty(op.output().shape, x.dtype)
    height, width = op.chef.axes(op)
    terms = [
        (x.take(rows, 1).take(columns, 2).astype(np.float32), np.outer(row_weights, column_weights)[..., None])
        for rows, row_weights in _neighbors(op, height)
        for columns, column_weights in _neighbors(op, width)
    ]
    total = np.multiply(*terms.pop(1))
    for pixels, weights in terms:
        total = op.arithmetic.multiply_add(pixels, weights, total)
    return (total + np.float32(0.5)).astype(np.uint8)


def _steps_in_fixed_point(op: Op) -> bool:
    return op.input().type.bits == 8 and not (op.options["align_corners"] or op.options["half_pixel_centers"])


@kernel("ResizeNearestNeighbor", when=lambda op: _steps_in_fixed_point(op) and op.output().size > 0)
def resize_nearest_neighbor(op: Op, x: Array, _: Array) -> Array:
    """With 8 bits and neither option, pixel i along an axis is a copy of pixel min((i * step) >> 16, size - 1), where
    step = floor(size * 2^16 / new size) + 1. In a long row, that can be one later than in the reference kernel.

    Upstream: optimized_ops::ResizeNearestNeighbor.
    """
    for axis in 1, 2:
        size, new_size = x.shape[axis], op.output().shape[axis]
        x = x.take(np.minimum(np.arange(new_size) * ((size << 16) // new_size + 1) >> 16, size - 1), axis)
    return x
