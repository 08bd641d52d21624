"""Ops that pick elements by their indices, put them there, or find their indices."""

import math
from collections.abc import Iterator

import numpy as np

from chef import limits
from chef.arithmetics.common import copying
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
from chef.ops.base import Node, OpChef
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

    def axes(self, op: Node) -> tuple[int, int]:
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
        axis, batch_dims = self.axes(op)
        if indices.is_constant:
            checks.check_indices(op.value("indices"), x.shape[axis], "indices")
        elif indices.size and not x.shape[axis]:
            copying.warn_if_empty(op)
        return replaced(x.shape, axis, *indices.shape[batch_dims:])

    def definition(self, op: Node, x: Array, indices: Array) -> Array:
        """result[b..., a..., i..., c...] = input[b..., a..., indices[b..., i...], c...], where the index runs along
        `axis`.

        b... are the first `batch_dims` axes; a negative number counts from the rank of the indices. An index that is
        negative or past the end is an error, so every run fails on an empty axis.

        Upstream: reference_ops::Gather.
        """
        (axis, batch_dims), result = self.axes(op), op.output()
        checks.check_indices(indices, x.shape[axis], "indices")
        if not batch_dims or not result.size:
            return x.take(indices.ravel(), axis).reshape(result.shape)
        batches = math.prod(x.shape[:batch_dims])
        slices = x.reshape(batches, -1, x.shape[axis], math.prod(x.shape[axis + 1 :]))
        return np.take_along_axis(slices, indices.reshape(batches, 1, -1, 1), axis=2).reshape(result.shape)

    def setting_domain(self, op: Node, name: str) -> Domain | None:
        return Domain(0, op.input().shape[self.axes(op)[0]] - 1)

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
        shape, indices, (axis, batch_dims) = op.input().shape, op.input("indices").shape, self.axes(op)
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
        if op.input("indices").size:
            copying.warn_if_empty(op)
        if op.input("indices").is_constant:
            checks.check_indices(op.value("indices"), bounds, "indices")
        return op.input("indices").shape[:-1] + op.input().shape[len(bounds) :]

    def definition(self, op: Node, x: Array, indices: Array) -> Array:
        """result[i..., c...] = input[indices[i..., 0], ..., indices[i..., k - 1], c...], for indices with a last axis
        of k.

        A coordinate that is negative or past the end is an error. Stock runtimes fail on an empty input.

        Upstream: reference_ops::GatherNd.
        """
        depth, shape = indices.shape[-1], op.output().shape
        checks.check_indices(indices, x.shape[:depth], "indices")
        return x[tuple(indices.reshape(-1, depth).T)].reshape(shape) if depth else np.full(shape, x)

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

    def definition(self, op: Node, condition: Array) -> Array:
        """Row r of the result has the coordinates of the r-th element that is not a stored 0, in row-major order.

        NaN counts, and -0.0 does not.

        Upstream: reference_ops::SelectTrueCoords.
        """
        limits.check_tensor_bytes(8 * condition.ndim * int(np.count_nonzero(condition)), "its result")
        return np.argwhere(condition).astype(np.int64, order="C")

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
        if indices.is_constant:
            checks.check_indices(op.value("indices"), shape[:depth], "indices")
        return shape

    def definition(self, op: Node, indices: Array, updates: Array, shape: Array) -> Array:
        """result[p..., c...] = sum of updates[i..., c...] over all i... for which indices[i..., :] = p...

        A sum starts at a stored 0, whatever the zero point, and is made in the order of the updates and in their type.
        Integers wrap, and for bool it is "or". A coordinate that is negative or past the end is an error.

        Upstream: reference_ops::ScatterNd.
        """
        sizes, depth = op.output().shape, indices.shape[-1]
        checks.check_indices(indices, sizes[:depth], "indices")
        slices = np.zeros((math.prod(sizes[:depth]), *sizes[depth:]), updates.dtype)
        np.add.at(slices, _flat_places(indices, sizes[:depth]), updates)
        return slices.reshape(sizes)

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
        if indices.is_constant:
            checks.check_indices(op.value("indices").reshape(self._index_count(op), depth), shape, "indices")
        return shape

    def definition(self, op: Node, indices: Array, shape: Array, values: Array, default_value: Array) -> Array:
        """result[indices[i]] = values[i], in the order of i, and default_value everywhere else. A scalar serves every
        i.

        `validate_indices` is not read: the indices may come in any order, and repeat. One that is negative or past the
        end is an error.

        Upstream: reference_ops::SparseToDense.
        """
        result = np.full(op.output().shape, default_value.reshape(()))
        indices = indices.reshape(self._index_count(op), result.ndim)
        checks.check_indices(indices, result.shape, "indices")
        result.put(_flat_places(indices, result.shape), values)
        return result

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
