"""Pruning learns where the zeros are, so a sparse tensor gets other places for them."""

import math

import numpy as np

from chef.errors import ChefError
from chef.model import Tensor
from chef.model.sparsity import Dimension, IndexVector, Sparsity
from chef.model.types import Array
from chef.numerics.draws import Draws
from chef.recipe.contents.operands import INDEX_VECTORS


def other_pattern(tensor: Tensor, sparsity: Sparsity, draws: Draws) -> Sparsity | None:
    """The format stays, and the density to the nearest power of two. None for a layout that has no meaning."""
    try:
        sparsity.positions(tensor.shape, tensor.size)
    except ChefError:
        return None
    extents, _ = sparsity.axes(tensor.shape)
    levels, rows = [], 1
    for axis, level in zip(sparsity.traversal_order, sparsity.dimensions):
        extent = extents[axis]
        if level.format == "DENSE" or not (level.segments and level.indices):
            levels.append(Dimension("DENSE", extent))
            rows *= extent
            continue
        density = max(len(level.indices.values), 1) / max((len(level.segments.values) - 1) * extent, 1)
        each = min(math.ceil(extent * 2.0 ** round(math.log2(density))), extent)
        order = np.argsort(draws.words(rows * extent).reshape(rows, extent), kind="stable")
        segments = _index_vector(np.arange(rows + 1) * each, level.segments.table)
        indices = _index_vector(np.sort(order[:, :each]).ravel(), level.indices.table)
        levels.append(Dimension(level.format, level.dense_size, segments, indices))
        rows *= each
    return sparsity._replace(dimensions=tuple(levels))


def _index_vector(values: Array, table: str) -> IndexVector:
    fits = int(values.max(initial=0)) in dict(INDEX_VECTORS.values())[table]
    return IndexVector(tuple(values.tolist()), table if fits else "Int32Vector")
