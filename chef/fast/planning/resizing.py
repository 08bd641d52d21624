"""Bilinear resizing of small int8 and int16 images, as a product with a matrix of weights for each axis."""

from typing import Any, cast

import numpy as np

from chef.fast.tape import Tape
from chef.fast.values import Held, Value
from chef.model.types import Array
from chef.ops.base import Node
from chef.ops.tflite.resize import Neighbor, ResizeBilinear

_LONGEST_SIDE = 64  # all but two weights of a row are 0, and each costs a product


def bilinear(tape: Tape, op: Node, operands: list[Value]) -> Value | None:
    x = operands[0]
    (batch, height, width, channels), new_height = x.shape, op.output().shape[1]
    if max(height, width) > _LONGEST_SIDE:
        return None
    rows, columns = map(_matrix, cast(ResizeBilinear, op.chef).neighbors(op), (height, width))
    # A sum is a multiple of 1 / unit. With two bits to spare it is exact, and two last places from a tie or on it.
    unit = rows[0].sum() * columns[0].sum()
    dtype: np.dtype[Any] = np.dtype("float32" if unit * -op.input().type.range[0] < 1 << 22 else "float64")
    image = tape.contiguous(x.centred(tape, 0, dtype), dtype)
    tall, sums = tape.buffer((batch, new_height, width * channels), dtype), tape.buffer(op.output().shape, dtype)
    tape.call(np.matmul, (rows / unit).astype(dtype), image.reshape(batch, height, -1), tall)
    tape.call(np.matmul, columns.astype(dtype), tall.reshape(batch, new_height, width, channels), sums)
    # This moves each by one or two last places, so a tie goes away from zero.
    tape.call(np.multiply, sums, np.array(1 + np.finfo(dtype).eps, dtype), sums)
    tape.call(np.rint, sums, sums)
    return Held(tape.contiguous(sums, np.int32), x.dtype)


def _matrix(neighbors: list[Neighbor], size: int) -> Array:
    """In lowest terms. Each row adds up to the same power of two."""
    weights = sum(np.eye(size, dtype=np.int64)[each.indices] * each.weights[:, None] for each in neighbors)
    return weights // np.gcd.reduce(weights, None)
