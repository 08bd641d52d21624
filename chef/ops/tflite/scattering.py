"""Ops that put values at given indices of a new tensor."""

import math

import numpy as np

from chef.errors import Invalid, count
from chef.model.types import BOOL, FLOAT16, FLOAT32, INT8, INT32, INT64, UINT8, Array, Shape
from chef.ops.base import Kernel, Node
from chef.ops.common.checks import INDEX, check_indices, require_least_rank, require_rank, require_single, sizes
from chef.ops.common.movement import Movement, declared_shape, exactly
from chef.ops.registry import register
from chef.ops.roles import Domain, setting


class _Scattering(Movement):
    def depth(self, op: Node) -> int:
        """The number of coordinates in one index."""
        return require_least_rank(op, "indices", 1)[-1]

    def domain(self, op: Node, position: int) -> Domain | None:
        if self.role(position).kind == "data":
            return None
        shape = sizes(op, "shape") if op.input("shape").is_constant else self._fitting_shape(op)
        if position == op.position("shape"):
            return exactly(shape)
        return Domain(0, min(shape[: self.depth(op)], default=1) - 1)

    def _fitting_shape(self, op: Node) -> Shape:
        """The declared one, or else one with room for the indices and for slices of the values."""
        indices, depth = op.input("indices"), self.depth(op)
        if declared := declared_shape(op, op.input("shape").size):
            return declared
        room = int(op.value("indices").max(initial=0)) + 1 if indices.is_constant else 4
        values, slice_rank = op.input(self.lead), op.input("shape").size - depth
        return (room,) * depth + values.shape[values.rank - slice_rank :]


@register
class ScatterNd(_Scattering):
    """Adds each update to a tensor of zeros, at the coordinates that the last axis of the indices holds."""

    operands = (setting("indices"), "updates", setting("shape"))
    lead = 1
    accepts = (FLOAT32, INT8, UINT8, INT32, INT64, BOOL)
    moves_data = False
    shares_quantization = True
    needs_symmetry = True

    def check(self, op: Node) -> None:
        super().check(op)
        if op.output().zero_point:
            op.warn(f"it adds stored values to stored zeros, as LiteRT does, whatever the zero point of {op.output()}")

    def shapes(self, op: Node) -> Shape:
        indices, updates, depth = op.input("indices"), op.input("updates"), self.depth(op)
        shape = sizes(op, "shape")
        if depth > len(shape):
            raise Invalid(f"{indices} has {depth} coordinates for the shape {list(shape)}", operand="indices")
        if updates.shape != (wanted := indices.shape[:-1] + shape[depth:]):
            raise Invalid(f"{updates} must have the shape {list(wanted)} to suit {indices}", operand="updates")
        if updates.rank == 0:
            op.warn(f"LiteRT refuses the scalar {updates}; give it and {indices} a leading axis of 1")
        if indices.is_constant:
            check_indices(op.value("indices"), shape[:depth], "indices")
        return shape

    def prepare(self, op: Node) -> Kernel:
        result_shape, depth = op.output().shape, self.depth(op)
        bounds, slice_shape = result_shape[:depth], result_shape[depth:]

        def scatter_nd(indices: Array, updates: Array, shape: Array) -> Array:
            check_indices(indices, bounds, "indices")
            slices = np.zeros((math.prod(bounds), *slice_shape), updates.dtype)
            # One update at a time and in order, so that floats at a repeated index are summed as in LiteRT.
            np.add.at(slices, _flat_places(indices, bounds), updates)
            return slices.reshape(result_shape)

        return scatter_nd


@register
class SparseToDense(_Scattering):
    """A tensor of default_value, with the values at the indices. Of the values for one index, the last is kept."""

    operands = (setting("indices"), setting("shape"), "values", "default_value")
    lead = 2
    accepts = (FLOAT32, FLOAT16, INT8, UINT8, INT32, INT64)
    setting_types = {"indices": INDEX, "shape": INDEX}
    versions = {INT64: 2, INT8: 3, UINT8: 3}

    def depth(self, op: Node) -> int:
        shape = require_rank(op, "indices", 0, 1, 2)
        return shape[1] if len(shape) == 2 else 1

    def _index_count(self, op: Node) -> int:
        return (*op.input("indices").shape, 1)[0]

    def shapes(self, op: Node) -> Shape:
        indices, depth = op.input("indices"), self.depth(op)
        require_single(op, "default_value")
        if require_rank(op, "values", 0, 1) not in ((), (self._index_count(op),)):
            raise Invalid(f"{op.input('values')} must have one value for each index of {indices}", operand="values")
        if len(shape := sizes(op, "shape")) != depth:
            coordinates = count(depth, "coordinate")
            raise Invalid(f"{indices} has {coordinates} for the shape {list(shape)}", operand="indices")
        if depth > 4:
            op.warn(f"LiteRT fills up to 4 axes, and refuses the shape {list(shape)}")
        if indices.is_constant:
            check_indices(op.value("indices").reshape(self._index_count(op), depth), shape, "indices")
        return shape

    def prepare(self, op: Node) -> Kernel:
        bounds, index_count = op.output().shape, self._index_count(op)

        def sparse_to_dense(indices: Array, shape: Array, values: Array, default_value: Array) -> Array:
            # LiteRT does not read validate_indices: the indices may come in any order, and repeat.
            indices = indices.reshape(index_count, len(bounds))
            check_indices(indices, bounds, "indices")
            result = np.full(bounds, default_value.reshape(()))
            result.put(_flat_places(indices, bounds), values)
            return result

        return sparse_to_dense


def _flat_places(indices: Array, bounds: Shape) -> Array:
    """The row-major place of each index, whose coordinates lie along the last axis."""
    strides = [math.prod(bounds[axis + 1 :]) for axis in range(len(bounds))]
    return np.asarray(indices @ np.array(strides, np.int64))
