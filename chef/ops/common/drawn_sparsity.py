"""A sparse constant in any layout, for a `draw`."""

import math

import numpy as np

from chef.model import Buffer, Tensor
from chef.model.packing import pack
from chef.model.sparsity import Dimension, IndexVector, Sparsity
from chef.model.types import Array, Shape
from chef.ops.drawing import Draw, Operand


def sparse_constant(draw: Draw) -> Operand:
    """Any axis may be in blocks, and any may be compressed. The axes are traversed in any order."""
    counts = draw.shape(1, 4)
    sides = [draw.choice([1, 2, 4], (6, 1, 1)) for _ in counts]
    order = draw.permutation(range(len(counts))) if draw.chance(0.3) else list(range(len(counts)))
    blocked = [axis for axis, side in enumerate(sides) if side > 1]
    kept = draw.array(counts, 0, 9) < draw.choice([5, 2, 9])
    kept.flat[draw.below(kept.size)] = True
    layout = Sparsity(
        (*order, *range(len(counts), len(counts) + len(blocked))),
        tuple(blocked),
        (*_dimensions(draw, kept.transpose(order)), *(Dimension("DENSE", sides[axis]) for axis in blocked)),
    )
    shape: Shape = tuple(count * side for count, side in zip(counts, sides))

    def thin_out(tensor: Tensor) -> None:
        stored = tensor.values().ravel()[layout.positions(shape, math.prod(shape))]
        tensor.buffer, tensor.sparsity = Buffer(pack(stored, tensor.type)), layout

    return Operand(shape, constant=True, symmetric=True, edit=thin_out)


def _dimensions(draw: Draw, kept: Array) -> list[Dimension]:
    dimensions, rows = [], np.zeros(1, np.int64)
    for axis, size in enumerate(kept.shape):
        if draw.chance(0.9 if axis == kept.ndim - 1 else 0.25):
            present = kept.any(tuple(range(axis + 1, kept.ndim))).reshape(-1, size)[rows]
            segments, indices = (0, *np.cumsum(present.sum(1)).tolist()), tuple(np.nonzero(present)[1].tolist())
            dimensions.append(Dimension("SPARSE_CSR", 0, IndexVector(segments), IndexVector(indices)))
        else:
            present = np.ones((len(rows), size), bool)
            dimensions.append(Dimension("DENSE", size))
        rows = (rows[:, None] * size + np.arange(size))[present]
    return dimensions
