"""Sparse tensors: where each stored value lies in the dense one."""

import math
from typing import NamedTuple

import numpy as np

from chef import limits
from chef.errors import Invalid
from chef.model.types import Array, Shape

_SPARE_POSITIONS = 4096  # for a tensor that is empty, or a little short


class IndexVector(NamedTuple):
    values: tuple[int, ...]
    table: str = "Int32Vector"


class Dimension(NamedTuple):
    format: str = "DENSE"
    dense_size: int = 0
    segments: IndexVector | None = None
    indices: IndexVector | None = None


class Sparsity(NamedTuple):
    traversal_order: tuple[int, ...]
    block_map: tuple[int, ...]
    dimensions: tuple[Dimension, ...]

    def positions(self, shape: Shape, stored_bytes: int) -> Array:
        """For each stored value, its row-major index in the dense tensor."""
        extents, strides = self.axes(shape)
        # By the extents, since blocks of any size divide an empty dimension.
        limits.check_tensor_bytes(8 * math.prod(filter(None, extents)), "the index of a sparse tensor")
        positions = np.zeros(1, np.int64)
        # Each position takes at least two bits of the buffer, or a segment of a later dimension.
        room = max([4 * stored_bytes, *(len(level.segments.values) for level in self.dimensions if level.segments)])
        for axis, level in zip(self.traversal_order, self.dimensions):
            if level.format == "DENSE":
                if level.dense_size != extents[axis]:
                    raise Invalid(f"sparsity has a dense size of {level.dense_size} where {extents[axis]} belongs")
                if max(len(positions), 1) * extents[axis] > room + _SPARE_POSITIONS:
                    raise Invalid(f"the sparse layout of {list(shape)} has far more places than are stored")
                positions = (positions[:, None] + np.arange(extents[axis]) * strides[axis]).ravel()
                continue
            if level.segments is None or level.indices is None:
                raise Invalid("a SPARSE_CSR dimension needs segments and indices")
            segments, indices = np.array(level.segments.values, int), np.array(level.indices.values, int)
            lengths = np.diff(segments)
            if (
                len(segments) != len(positions) + 1
                or (segments[0], segments[-1]) != (0, len(indices))
                or ((lengths < 0) | (lengths > extents[axis])).any()
                or ((indices < 0) | (indices >= extents[axis])).any()
            ):
                raise Invalid(f"the sparse segments and indices do not fit the shape {list(shape)}")
            positions = np.repeat(positions, lengths) + indices * strides[axis]
        return positions

    def axes(self, shape: Shape) -> tuple[list[int], list[int]]:
        """Extent and dense stride of each axis: the tensor's own, counted in blocks, then those inside a block."""
        rank, order = len(shape), self.traversal_order
        if (
            sorted(order) != list(range(rank + len(self.block_map)))
            or len(order) != len(self.dimensions)
            or len(self.block_map) > rank
            or min(shape, default=0) < 0
            or not all(0 <= axis < rank for axis in self.block_map)
        ):
            raise Invalid(f"the sparse traversal order {list(order)} does not fit the shape {list(shape)}")
        extents, strides = list(shape), [math.prod(shape[axis + 1 :]) for axis in range(rank)]
        for block, axis in enumerate(self.block_map):
            size = self.dimensions[order.index(rank + block)].dense_size
            if size <= 0 or extents[axis] % size:
                raise Invalid(f"sparse blocks of {size} do not divide a dimension of {extents[axis]}")
            extents.append(size)
            strides.append(strides[axis])
            extents[axis] //= size
            strides[axis] *= size
        return extents, strides


def compress_rows(kept: Array) -> Sparsity:
    """The layout that stores only the true elements of `kept`, with the last dimension as CSR."""
    rows = kept.reshape(math.prod(kept.shape[:-1]), kept.shape[-1])
    segments = IndexVector((0, *np.cumsum(rows.sum(axis=1)).tolist()))
    last = Dimension("SPARSE_CSR", 0, segments, IndexVector(tuple(np.nonzero(rows)[1].tolist())))
    return Sparsity(tuple(range(kept.ndim)), (), (*(Dimension("DENSE", size) for size in kept.shape[:-1]), last))
