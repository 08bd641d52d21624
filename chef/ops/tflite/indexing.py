"""Ops that pick elements by their indices, put them there, or find their indices."""

import math
from collections.abc import Iterator

import numpy as np

from chef import limits
from chef.errors import Invalid, count
from chef.model.types import (
    BFLOAT16,
    BOOL,
    FLOAT16,
    FLOAT32,
    INT4,
    INT8,
    INT16,
    INT32,
    INT64,
    STRING,
    UINT8,
    UINT32,
    Array,
    Shape,
)
from chef.ops.base import Kernel, Node, OpChef
from chef.ops.common import checks
from chef.ops.common.checks import COMMON, FLOAT8, INDEX
from chef.ops.common.drawn import index_type
from chef.ops.common.drawn_movement import (
    drawn_setting,
)
from chef.ops.common.movement import Movement, declared_shape, exactly, merged, replaced
from chef.ops.drawing import Draw, Instance, Operand, given
from chef.ops.registry import register
from chef.ops.roles import Domain, setting
from chef.ops.shrinking import Change


class _Gathering(Movement):
    operands = ("input", setting("indices"))
    operand_types = {"indices": (*INDEX, INT16)}


def _drawn_table(draw: Draw, shape: Shape, indices: Operand) -> Operand:
    """If the indices are an input, it may be a constant, as embeddings are."""
    return Operand(shape, constant=draw.flowing is None and not indices.constant and draw.chance(0.4))


@register
class Gather(_Gathering):
    """The slices of the input at the indices along `axis`. The first `batch_dims` axes of both operands are paired."""

    accepts = (*COMMON, BOOL, STRING, INT4, BFLOAT16)
    versions = {INT8: 2, BOOL: 3, INT16: 4, INT4: 7, **dict.fromkeys(FLOAT8, 8)}
    frequency = 2

    def version(self, op: Node) -> int:
        by_form = 6 if op.input("indices").type == INT16 else 5 if op.options["batch_dims"] else 1
        return max(super().version(op), by_form)

    def _axes(self, op: Node) -> tuple[int, int]:
        """The indexed axis, and the number of batch axes."""
        x, indices, stated = op.input(), op.input("indices"), op.options["batch_dims"]
        axis = checks.axis_of(x, op.options["axis"], option="axis")
        batch_dims = stated + indices.rank if stated < 0 else stated
        if not 0 <= batch_dims <= min(axis, indices.rank):
            raise Invalid(f"batch_dims {stated} is out of range for axis {axis} and {indices}", option="batch_dims")
        if x.shape[:batch_dims] != indices.shape[:batch_dims]:
            raise Invalid(f"{x} and {indices} must agree in their first {batch_dims} sizes", operand="indices")
        return axis, batch_dims

    def shapes(self, op: Node) -> Shape:
        x, indices = op.input(), op.input("indices")
        axis, batch_dims = self._axes(op)
        if indices.is_constant:
            checks.check_indices(op.value("indices"), x.shape[axis], "indices")
        elif indices.size and not x.shape[axis]:
            checks.warn_if_empty(op)
        if x.type == STRING and x.rank > 1:
            op.warn(f"LiteRT gathers strings only from a vector, and refuses {x}", "refused")
        if x.type == INT4 and math.prod(x.shape[axis + 1 :]) % 2:
            op.warn(f"LiteRT copies whole bytes, and gives wrong values for the odd slices of {x}", "miscomputed")
        return replaced(x.shape, axis, *indices.shape[batch_dims:])

    def prepare(self, op: Node) -> Kernel:
        shape, result_shape, is_checked = op.input().shape, op.output().shape, op.input("indices").is_constant
        axis, batch_dims = self._axes(op)
        batches, outer = math.prod(shape[:batch_dims]), math.prod(shape[batch_dims:axis])
        picks = math.prod(op.input("indices").shape[batch_dims:])
        rows = (batches, outer, shape[axis], math.prod(shape[axis + 1 :]))

        def gather(x: Array, indices: Array) -> Array:
            if not is_checked:
                checks.check_indices(indices, shape[axis], "indices")
            if not batch_dims or not math.prod(result_shape):
                return x.take(indices.ravel(), axis).reshape(result_shape)
            picked = np.take_along_axis(x.reshape(rows), indices.reshape(batches, 1, picks, 1), axis=2)
            return picked.reshape(result_shape)

        return gather

    def setting_domain(self, op: Node, name: str) -> Domain | None:
        return Domain(0, op.input().shape[self._axes(op)[0]] - 1)

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(1, 1 if draw.type == STRING else 5, may_be_empty=True)
        axis = draw.choice(range(len(shape)), [3 if size > 1 else 1 for size in shape])
        draw.require(shape[axis])
        batch_dims = draw.option("batch_dims", range(axis + 1), (4, 3, 2, 1, 1))
        picks = draw.shape(0, draw.choice((1, 2, 3), (4, 3, 1)), may_be_empty=True)
        indices = Operand(shape[:batch_dims] + picks, index_type(draw, INT16), constant=not draw.chance())
        if picks and batch_dims and draw.chance(0.3):
            batch_dims = -len(picks)
        options = {"axis": draw.maybe_negative(axis, len(shape)), "batch_dims": batch_dims}
        return Instance([_drawn_table(draw, shape, indices), indices], options)

    def shrink(self, op: Node) -> Iterator[Change]:
        """Neighbouring axes that play the same part become one."""
        shape, indices, (axis, batch_dims) = op.input().shape, op.input("indices").shape, self._axes(op)
        batch = merged(shape[:batch_dims])
        outer, inner, picks = map(merged, (shape[batch_dims:axis], shape[axis + 1 :], indices[batch_dims:]))
        shapes: dict[int | str, Shape] = {"input": (*batch, *outer, shape[axis], *inner), "indices": batch + picks}
        if (shapes["input"], shapes["indices"]) != (shape, indices):
            yield Change(shapes, options={"axis": len(batch + outer), "batch_dims": len(batch)})


@register
class GatherNd(_Gathering):
    """The elements or slices of the input at the coordinates that the last axis of the indices holds."""

    accepts = (*COMMON, BOOL, STRING, BFLOAT16)
    versions = {STRING: 2, INT16: 3, BOOL: 5, **dict.fromkeys(FLOAT8, 6)}

    def version(self, op: Node) -> int:
        return max(super().version(op), 4 if op.input("indices").type == INT16 else 1)

    def _indexed_sizes(self, op: Node) -> Shape:
        shape, depth = checks.require_least_rank(op, "input", 1), checks.require_least_rank(op, "indices", 1)[-1]
        if depth > len(shape):
            raise Invalid(f"{op.input('indices')} has {depth} coordinates for {op.input()}", operand="indices")
        return shape[:depth]

    def shapes(self, op: Node) -> Shape:
        bounds = self._indexed_sizes(op)
        if not bounds:
            op.warn(f"LiteRT refuses {op.input('indices')}, which has no coordinates", "refused")
        elif op.input("indices").size:
            checks.warn_if_empty(op)
        if op.input("indices").is_constant:
            checks.check_indices(op.value("indices"), bounds, "indices")
        return op.input("indices").shape[:-1] + op.input().shape[len(bounds) :]

    def prepare(self, op: Node) -> Kernel:
        bounds, shape = self._indexed_sizes(op), op.output().shape
        if not bounds:
            return lambda x, indices: np.full(shape, x)

        def gather_nd(x: Array, indices: Array) -> Array:
            checks.check_indices(indices, bounds, "indices")
            return x[tuple(indices.reshape(-1, len(bounds)).T)].reshape(shape)

        return gather_nd

    def setting_domain(self, op: Node, name: str) -> Domain | None:
        return Domain(0, min(self._indexed_sizes(op), default=1) - 1)

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(1, 5)
        bounds = shape[: draw.integer(1, len(shape))]
        coordinates = draw.array((*draw.shape(0, 3, may_be_empty=True), len(bounds)), 0, np.subtract(bounds, 1))
        indices = given(coordinates, index_type(draw, INT16), constant=not draw.chance())
        return Instance([_drawn_table(draw, shape, indices), indices])

    def shrink(self, op: Node) -> Iterator[Change]:
        if (indices := op.input("indices")).rank > 2:
            yield Change({"indices": (*merged(indices.shape[:-1]), indices.shape[-1])})


@register
class Where(OpChef):
    """The coordinates of the elements that are true or not zero, one in each row."""

    operands = ("condition",)
    accepts = (BOOL, FLOAT32, FLOAT16, INT8, UINT8, INT32, UINT32, INT64)
    needs_symmetry = True
    result_type = INT64
    frequency = 0.4

    def version(self, op: Node) -> int:
        return 1 if op.input().type == BOOL else 2

    def shapes(self, op: Node) -> Shape:
        rank = len(checks.require_least_rank(op, "condition", 1))
        return int(np.count_nonzero(op.value("condition"))) if op.input().is_constant else -1, rank

    def prepare(self, op: Node) -> Kernel:
        def where(condition: Array) -> Array:
            limits.check_tensor_bytes(8 * condition.ndim * int(np.count_nonzero(condition)), "its result")
            return np.argwhere(condition).astype(np.int64, order="C")

        return where

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(1)
        if draw.flowing is not None or draw.type == BOOL:
            return Instance([Operand(shape)])
        least = 0 if draw.type in (UINT8, UINT32) else -4
        values = draw.array(shape, least, 4) * draw.array(shape, 0, 1)
        return Instance([given(values / 4 if draw.type.is_float else values, constant=False)])


class _Scattering(Movement):
    def depth(self, op: Node) -> int:
        """The number of coordinates in one index."""
        return checks.require_least_rank(op, "indices", 1)[-1]

    def setting_domain(self, op: Node, name: str) -> Domain | None:
        shape = checks.sizes(op, "shape") if op.input("shape").is_constant else self._fitting_shape(op)
        if name == "shape":
            return exactly(shape)
        return Domain(0, min(shape[: self.depth(op)], default=1) - 1)

    def _fitting_shape(self, op: Node) -> Shape:
        """The declared one, or else one with room for the indices and for slices of the values."""
        indices, depth = op.input("indices"), self.depth(op)
        if depth > limits.RANK:
            raise limits.exceeded("rank", limits.RANK, "its result")
        if declared := declared_shape(op, op.length("shape")):
            return declared
        op.require_type("indices", *checks.INTEGERS)
        room = int(op.value("indices").max(initial=0)) + 1 if indices.is_constant else 4
        values, slice_rank = op.input(self.lead), op.length("shape") - depth
        return (room,) * depth + values.shape[values.rank - slice_rank :]


@register
class ScatterNd(_Scattering):
    """Adds each update to a tensor of zeros, at the coordinates that the last axis of the indices holds."""

    operands = (setting("indices"), "updates", setting("shape"))
    lead = 1
    accepts = (FLOAT32, INT8, UINT8, INT32, INT64, BOOL)
    moves_data = False
    needs_symmetry = True
    rounds_by = "terms"
    frequency = 0.6

    def shapes(self, op: Node) -> Shape:
        indices, updates, depth = op.input("indices"), op.input("updates"), self.depth(op)
        shape = checks.sizes(op, "shape")
        if depth > len(shape):
            raise Invalid(f"{indices} has {depth} coordinates for the shape {list(shape)}", operand="indices")
        if updates.shape != (wanted := indices.shape[:-1] + shape[depth:]):
            raise Invalid(f"{updates} must have the shape {list(wanted)} to suit {indices}", operand="updates")
        if updates.rank == 0:
            op.warn(f"LiteRT refuses the scalar {updates}; give it and {indices} a leading axis of 1", "refused")
        if indices.is_constant:
            checks.check_indices(op.value("indices"), shape[:depth], "indices")
        return shape

    def prepare(self, op: Node) -> Kernel:
        result_shape, depth = op.output().shape, self.depth(op)
        bounds, slice_shape = result_shape[:depth], result_shape[depth:]

        def scatter_nd(indices: Array, updates: Array, shape: Array) -> Array:
            checks.check_indices(indices, bounds, "indices")
            slices = np.zeros((math.prod(bounds), *slice_shape), updates.dtype)
            # One update at a time and in order, so that floats at a repeated index are summed as in LiteRT.
            np.add.at(slices, _flat_places(indices, bounds), updates)
            return slices.reshape(result_shape)

        return scatter_nd

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(1, 4, may_be_empty=True)
        cut = draw.choice(range(len(shape), -1, -1), (3, 4, 3, 2, 1))
        picks, rest = shape[:cut], shape[cut:]
        if draw.type.bits >= 32 and draw.chance():  # narrower sums would overflow
            bounds = draw.shape(1, 3)
            coordinates = draw.array((*picks, len(bounds)), 0, np.subtract(bounds, 1))
        else:
            bounds, coordinates = _distinct_coordinates(draw, math.prod(picks), 3)
        indices = given(coordinates.reshape(*picks, len(bounds)), constant=not draw.chance())
        return Instance([indices, Operand(shape), drawn_setting(draw, bounds + rest)])

    def shrink(self, op: Node) -> Iterator[Change]:
        depth, shape, picks = self.depth(op), checks.sizes(op, "shape"), merged(op.input("indices").shape[:-1])
        rest = merged(shape[depth:])
        if op.input("updates").shape != picks + rest:
            yield Change({"indices": (*picks, depth), "updates": picks + rest}, {"shape": shape[:depth] + rest})
        if depth > 1:
            places = _flat_places(op.value("indices"), shape[:depth])[..., None]
            yield Change(values={"indices": places, "shape": merged(shape[:depth]) + shape[depth:]})


@register
class SparseToDense(_Scattering):
    """A tensor of default_value, with the values at the indices. Of the values for one index, the last is kept."""

    operands = (setting("indices"), setting("shape"), "values", "default_value")
    lead = 2
    accepts = (FLOAT32, FLOAT16, INT8, UINT8, INT32, INT64)
    operand_types = {"indices": INDEX, "shape": INDEX}
    versions = {INT64: 2, INT8: 3, UINT8: 3}
    frequency = 0.4

    def depth(self, op: Node) -> int:
        shape = checks.require_rank(op, "indices", 0, 1, 2)
        return shape[1] if len(shape) == 2 else 1

    def _index_count(self, op: Node) -> int:
        return (*op.input("indices").shape, 1)[0]

    def shapes(self, op: Node) -> Shape:
        indices, depth = op.input("indices"), self.depth(op)
        checks.require_single(op, "default_value")
        if checks.require_rank(op, "values", 0, 1) not in ((), (self._index_count(op),)):
            raise Invalid(f"{op.input('values')} must have one value for each index of {indices}", operand="values")
        if len(shape := checks.sizes(op, "shape")) != depth:
            coordinates = count(depth, "coordinate")
            raise Invalid(f"{indices} has {coordinates} for the shape {list(shape)}", operand="indices")
        if depth > 4:
            op.warn(f"LiteRT fills up to 4 axes, and refuses the shape {list(shape)}", "refused")
        if indices.is_constant:
            checks.check_indices(op.value("indices").reshape(self._index_count(op), depth), shape, "indices")
        return shape

    def prepare(self, op: Node) -> Kernel:
        bounds, index_count = op.output().shape, self._index_count(op)

        def sparse_to_dense(indices: Array, shape: Array, values: Array, default_value: Array) -> Array:
            # LiteRT does not read validate_indices: the indices may come in any order, and repeat.
            indices = indices.reshape(index_count, len(bounds))
            checks.check_indices(indices, bounds, "indices")
            result = np.full(bounds, default_value.reshape(()))
            result.put(_flat_places(indices, bounds), values)
            return result

        return sparse_to_dense

    def draw(self, draw: Draw) -> Instance:
        values = Operand(draw.input_shape(0, 1, may_be_empty=True))
        bounds, coordinates = _distinct_coordinates(draw, values.shape[0] if values.shape else draw.size(most=33), 4)
        if is_sorted := draw.option("validate_indices", (False, True)):
            coordinates = coordinates[_flat_places(coordinates, bounds).argsort()]
        if len(bounds) == 1 and draw.chance():
            coordinates = coordinates.squeeze()
        indices = given(coordinates, index_type(draw), constant=not draw.chance())
        operands = [indices, drawn_setting(draw, bounds, index_type(draw)), values, Operand()]
        return Instance(operands, {"validate_indices": is_sorted})


def _flat_places(indices: Array, bounds: Shape) -> Array:
    """The row-major place of each index, whose coordinates lie along the last axis."""
    strides = [math.prod(bounds[axis + 1 :]) for axis in range(len(bounds))]
    return np.asarray(indices @ np.array(strides, np.int64))


def _distinct_coordinates(draw: Draw, wanted: int, most_rank: int) -> tuple[Shape, Array]:
    """A shape with room to spare, and so many places in it, one in each row."""
    inner = tuple(draw.size(most=9) for _ in range(draw.rank(1, most_rank) - 1))
    bounds = (wanted // math.prod(inner) + draw.integer(1, 3), *inner)
    places = draw.array((math.prod(bounds),), 0, 1 << 30).argsort(kind="stable")[:wanted]
    return bounds, np.stack(np.unravel_index(places, bounds), axis=-1)
