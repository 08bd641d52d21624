"""StableHLO's gather and scatter, which move a window of a tensor for each vector of indices."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from chef import limits
from chef.errors import Invalid, Unsupported
from chef.model import small_floats
from chef.model.types import INT32, INT64, STRING, Array, Shape
from chef.ops.base import Node, OpChef
from chef.ops.common.checks import same_type
from chef.ops.common.drawn import index_type
from chef.ops.drawing import Draw, Instance, Operand, given
from chef.ops.encodings import FLOATS
from chef.ops.registry import register
from chef.ops.roles import Domain, setting
from chef.ops.shrinking import Change
from chef.ops.stablehlo.bodies import Body, body_of, combined_types
from chef.ops.stablehlo.drawn_bodies import drawn_reducer, safe_terms
from chef.ops.stablehlo.options import dimension_list, reducer, sized_list

_COMPUTATION = "update_computation_subgraph_index"


class Addressing(NamedTuple):
    """How the moved values (gather's result, scatter's updates) are laid over the input."""

    vector_dim: int  # the dimension of the indices that runs along a vector
    batch_shape: Shape  # the others
    indexed_dims: list[int]  # the dimension of the input that each value of a vector indexes
    window_dims: dict[int, int]  # from each dimension of the input that a window keeps to that of the moved values

    def coordinates(self, indices: Array, shape: Shape, rank: int, last_starts: Shape | None = None) -> list[Array]:
        """For each dimension of the input, the place of every moved value, in arrays that broadcast to `shape`."""
        vectors = indices[None] if self.vector_dim == indices.ndim else np.moveaxis(indices, self.vector_dim, 0)
        places = [np.zeros((), np.int64)] * rank
        for dim, starts in zip(self.indexed_dims, vectors.astype(np.int64)):
            starts = starts if last_starts is None else np.clip(starts, 0, last_starts[dim])
            places[dim] = np.expand_dims(starts, tuple(self.window_dims.values()))
        for dim, axis in self.window_dims.items():
            places[dim] = places[dim] + np.arange(shape[axis]).reshape(-1, *[1] * (len(shape) - axis - 1))
        return places

    def moved_shape(self, sizes: Sequence[int]) -> Shape:
        """For windows of these sizes."""
        shape = list(self.batch_shape)
        for dim, axis in self.window_dims.items():
            shape.insert(axis, sizes[dim])
        return tuple(shape)

    def without(self, dim: int) -> "Addressing":
        """For an input that lacks that dimension."""
        gone = self.window_dims.get(dim, math.inf)
        window = {old - (old > dim): axis - (axis > gone) for old, axis in self.window_dims.items() if old != dim}
        return self._replace(
            indexed_dims=[old - (old > dim) for old in self.indexed_dims if old != dim], window_dims=window
        )


def _drawn_window(draw: Draw, shape: Shape) -> tuple[list[int], list[int]]:
    """Its sizes, and the dimensions that a vector indexes."""
    indexed = draw.permutation(range(len(shape)))[: draw.integer(1, len(shape))]
    weights = [(3, 2, 1) if dim in indexed else (1, 1, 4) for dim in range(len(shape))]
    return [draw.choice((1, draw.integer(1, size), size), each) for size, each in zip(shape, weights)], indexed


def _drawn_batch(draw: Draw) -> Shape:
    return tuple(draw.size(most=33) for _ in range(draw.choice((1, 2, 0, 3), (5, 3, 1, 1))))


def _drawn_addressing(draw: Draw, sizes: Sequence[int], indexed: list[int], batch: Shape) -> Addressing:
    kept = [dim for dim, size in enumerate(sizes) if size > 1 or draw.chance(0.3)]
    axes = range(len(batch) + len(kept))
    window = sorted(draw.permutation(axes)[: len(kept)]) if draw.chance() else axes[len(batch) :]
    return Addressing(draw.choice((len(batch), draw.integer(0, len(batch)))), batch, indexed, dict(zip(kept, window)))


class IndexedWindows(OpChef):
    accepts = ()
    # The names of its options for the dimensions of the moved values that run along a window, the dimensions of the
    # input that a window drops, and those that a vector indexes.
    window_option: str
    dropped_option: str
    indexed_option: str
    frequency = 0.5

    def check(self, op: Node) -> None:
        op.require_type("indices", INT32, INT64)
        if (kind := op.input().type) == STRING or kind.is_opaque or kind.bits < 8:
            raise Unsupported(f"there is no kernel for {op.input()}", operand=0)

    def addressing(self, op: Node) -> Addressing:
        x, indices, vector_dim = op.input(), op.input("indices"), op.options["index_vector_dim"]
        if not 0 <= vector_dim <= indices.rank:
            raise Invalid(f"index_vector_dim {vector_dim} is out of range for {indices}", option="index_vector_dim")
        batch_shape = indices.shape[:vector_dim] + indices.shape[vector_dim + 1 :]
        indexed = dimension_list(op, self.indexed_option, x.rank)
        if len(indexed) != (length := (*indices.shape, 1)[vector_dim]):
            what = f"{self.indexed_option} is {indexed}"
            raise Invalid(f"{what}, and the vectors of {indices} have the length {length}", option=self.indexed_option)
        kept = sorted(set(range(x.rank)) - set(dimension_list(op, self.dropped_option, x.rank)))
        window = dimension_list(op, self.window_option, len(batch_shape) + len(kept))
        if len(window) != len(kept) or window != sorted(window):
            what = f"{self.window_option} is {window}"
            raise Invalid(f"{what}, and needs {len(kept)} dimensions in ascending order", option=self.window_option)
        return Addressing(vector_dim, batch_shape, indexed, dict(zip(kept, window)))

    def domain(self, op: Node, position: int) -> Domain | None:
        sizes = [op.input().shape[dim] for dim in dimension_list(op, self.indexed_option, op.input().rank)]
        return Domain(0, min(sizes, default=1) - 1) if position == 1 else None

    def drawn_indices(
        self, draw: Draw, addressing: Addressing, rank: int, vectors: Array
    ) -> tuple[Operand, dict[str, Any]]:
        """The operand that holds the rows of `vectors`, and the options that say how to read it."""
        if is_sorted := draw.option("indices_are_sorted", (False, True), (4, 1)):
            vectors = vectors[np.lexsort(vectors.T[np.argsort(addressing.indexed_dims)[::-1]])]
        indices = np.moveaxis(vectors.reshape(*addressing.batch_shape, -1), -1, addressing.vector_dim)
        return given(indices, index_type(draw), constant=draw.chance(0.6)), self.options_for(addressing, rank) | {
            "indices_are_sorted": is_sorted
        }

    def options_for(self, addressing: Addressing, rank: int) -> dict[str, Any]:
        return {
            self.window_option: tuple(addressing.window_dims.values()),
            self.dropped_option: tuple(dim for dim in range(rank) if dim not in addressing.window_dims),
            self.indexed_option: tuple(addressing.indexed_dims),
            "index_vector_dim": addressing.vector_dim,
        }

    def shrink(self, op: Node) -> Iterable[Change]:
        """To the first vector alone, and without a dimension of size 1."""
        old, shape, sizes = self.addressing(op), op.input().shape, self.window_sizes(op)
        indices = op.value("indices").reshape((*op.input("indices").shape, 1)[: len(old.batch_shape) + 1])
        if old.batch_shape:
            first = np.moveaxis(indices, old.vector_dim, 0).reshape(len(old.indexed_dims), -1)[:, :1].ravel()
            alone = Addressing(0, (), old.indexed_dims, {dim: axis for axis, dim in enumerate(old.window_dims)})
            yield self._changed(alone, shape, sizes, first)
        for dim in (dim for dim, size in enumerate(shape) if size == 1 and old.indexed_dims != [dim]):
            rest = indices.compress(np.not_equal(old.indexed_dims, dim), old.vector_dim)
            yield self._changed(old.without(dim), shape[:dim] + shape[dim + 1 :], sizes[:dim] + sizes[dim + 1 :], rest)

    def window_sizes(self, op: Node) -> Shape:
        """In each dimension of the input."""
        raise NotImplementedError

    def _changed(self, addressing: Addressing, shape: Shape, sizes: Shape, indices: Array) -> Change:
        options = self.options_for(addressing, len(shape))
        if "updates" in self.positions:
            return Change({"input": shape, "updates": addressing.moved_shape(sizes)}, {"indices": indices}, options)
        return Change({"input": shape}, {"indices": indices}, options | {"slice_sizes": sizes})


@register
class StablehloGather(IndexedWindows):
    """A slice of the input for each vector of start indices, which is moved as far as needed to fit."""

    operands = ("input", setting("indices"))
    moves_data = True
    window_option, dropped_option, indexed_option = "offset_dims", "collapsed_slice_dims", "start_index_map"

    def shapes(self, op: Node) -> Shape:
        x, addressing = op.input(), self.addressing(op)
        sizes = sized_list(op, "slice_sizes", x.rank, least=0)
        for dim, size in enumerate(sizes):
            if size > x.shape[dim] or (dim not in addressing.window_dims and size != 1):
                raise Invalid(f"slice_sizes {sizes} must fit {x}, and be 1 where collapsed", option="slice_sizes")
        return addressing.moved_shape(sizes)

    def definition(self, op: Node, x: Array, indices: Array) -> Array:
        """result[i] = input[start + offset]. The coordinates of i along `offset_dims` are the offset, on the dimensions
        that are not in `collapsed_slice_dims`. The others choose a vector v of the indices, along `index_vector_dim`.

        start[start_index_map[k]] = v[k], and start is 0 on the other dimensions. It is held between 0 and the size of
        the input less `slice_sizes`. `indices_are_sorted` changes nothing.

        Upstream: stablehlo_gather::EvalWithTypes, and `gather` in the StableHLO specification.
        """
        shape = op.output().shape
        last_starts = tuple(size - taken for size, taken in zip(x.shape, op.options["slice_sizes"]))
        return np.broadcast_to(x[tuple(self.addressing(op).coordinates(indices, shape, x.ndim, last_starts))], shape)

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(1, 5)
        (sizes, indexed), batch = _drawn_window(draw, shape), _drawn_batch(draw)
        below, above = draw.choice([(0, 0), (0, 2), (2, 2)], (12, 6, 1))
        vectors = draw.array((math.prod(batch), len(indexed)), -below, np.subtract(shape, sizes)[indexed] + above)
        indices, options = self.drawn_indices(draw, _drawn_addressing(draw, sizes, indexed, batch), len(shape), vectors)
        return Instance([Operand(shape), indices], options | {"slice_sizes": tuple(sizes)})

    def window_sizes(self, op: Node) -> Shape:
        return tuple(op.options["slice_sizes"])

    def refit(self, op: Node, before: Node) -> Iterable[Change]:
        yield Change(options={"slice_sizes": tuple(map(min, self.window_sizes(op), op.input().shape))})


def _update_in_turns(combine: Body, result: Array, places: Array, updates: Array) -> None:
    """Turn n has update n of every place, and takes one call."""
    by_place = np.argsort(places, kind="stable")
    turns = np.arange(len(places)) - np.searchsorted(places[by_place], places[by_place])
    by_turn = by_place[np.argsort(turns)]
    for start, stop in pairwise(np.append(0, np.bincount(turns).cumsum())):
        chosen = by_turn[start:stop]
        (result[places[chosen]],) = combine(result[places[chosen]], updates[chosen])


@register
class StablehloScatter(IndexedWindows):
    """Combines windows of updates into the input with a graph. One without operators replaces the values."""

    operands = ("input", setting("indices"), "updates")
    shares_quantization = True
    window_option, dropped_option = "update_window_dims", "inserted_window_dims"
    indexed_option = "scatter_dims_to_operand_dims"
    real_types = FLOATS
    drawn_precisions = ("float32", "float16", "float64", "int8", "uint8", "int16", "int32", "uint32", "int64", "bool")
    rounds_by = "terms"

    def function(self, op: Node) -> np.ufunc | None:
        """Of a graph that need not run."""
        function = reducer(op, _COMPUTATION)
        return None if function in (np.logical_and, np.logical_or) else function

    def runs_graph(self, op: Node) -> bool:
        return bool(op.subgraph(op.options[_COMPUTATION]).operators) and not self.function(op)

    def check(self, op: Node) -> None:
        super().check(op)
        same_type(op.input(), op.input("updates"))
        if self.runs_graph(op):
            combined_types(op, _COMPUTATION)

    def shapes(self, op: Node) -> Shape:
        addressing, updates = self.addressing(op), op.input("updates")
        batch_shape = tuple(n for axis, n in enumerate(updates.shape) if axis not in addressing.window_dims.values())
        if batch_shape != addressing.batch_shape or updates.rank != len(batch_shape) + len(addressing.window_dims):
            raise Invalid(f"{updates} must have a window for each vector of {op.input('indices')}", operand="updates")
        return op.input().shape

    def definition(self, op: Node, x: Array, indices: Array, updates: Array) -> Array:
        """The result starts as the input. For each i in row-major order, result[p] = combine(result[p], updates[i])
        with p = start + offset. An update whose p lies outside the input is skipped.

        The coordinates of i along `update_window_dims` are the offset, on the dimensions that are not in
        `inserted_window_dims`. The others choose a vector v of the indices, along `index_vector_dim`.
        start[scatter_dims_to_operand_dims[k]] = v[k], and start is 0 on the other dimensions.

        combine is the graph `update_computation`, on stored values. If that is one operator that adds, multiplies, or
        takes the maximum or minimum, its code alone decides. With no operator it gives the update.
        `indices_are_sorted` and `unique_indices` change nothing.

        Upstream: stablehlo_scatter::EvalWithTypes, and `scatter` in the StableHLO specification.
        """
        limits.check_tensor_bytes(8 * updates.size, f"the places of {op.input('updates')}")
        flat, inside = np.zeros(updates.shape, np.int64), np.ones(updates.shape, bool)
        for dim, places in enumerate(self.addressing(op).coordinates(indices, updates.shape, x.ndim)):
            flat += places * math.prod(x.shape[dim + 1 :])
            inside &= (places >= 0) & (places < x.shape[dim])
        result, kind = x.flatten(), op.input().type
        if self.runs_graph(op):
            _update_in_turns(body_of(op, _COMPUTATION, updates.size), result, flat[inside], updates[inside])
        elif combine := self.function(op):
            combine.at(result, flat[inside], updates[inside])
        else:
            result[flat[inside]] = updates[inside]
        return (small_floats.rounded(result, kind) if kind in small_floats.SMALL_FLOATS else result).reshape(x.shape)

    def draw(self, draw: Draw) -> Instance:
        """StableHLO leaves the order of updates open, so windows that replace values do not overlap."""
        shape, name = draw.input_shape(1, 5), draw.choice((None, "ADD", "MAXIMUM", "MINIMUM", "MUL"), (3, 3, 1, 1, 1))
        (sizes, indexed), batch = _drawn_window(draw, shape), _drawn_batch(draw)
        if is_unique := not name or draw.chance(0.2):
            grid = np.floor_divide(shape, sizes)[indexed]
            cells = np.argsort(draw.array((math.prod(grid),), 0, 1 << 30))[: math.prod(batch)]
            batch = batch if len(cells) == math.prod(batch) else (len(cells),)
            vectors = np.transpose(np.unravel_index(cells, grid)) * np.take(sizes, indexed)
        else:
            vectors = draw.array((math.prod(batch), len(indexed)), 0, np.subtract(shape, sizes)[indexed])
        if len(vectors) > 1:  # a window that lies wholly outside is skipped
            vectors[0, 0] = draw.choice((vectors[0, 0], shape[indexed[0]], -sizes[indexed[0]]), (15, 4, 1))
        addressing = _drawn_addressing(draw, sizes, indexed, batch)
        indices, options = self.drawn_indices(draw, addressing, len(shape), vectors)
        options["unique_indices"] = is_unique and draw.option("unique_indices", (False, True))
        options[_COMPUTATION] = drawn_reducer(draw, name)
        domain = safe_terms(draw, name, 1 + (1 if is_unique else len(vectors)))
        return Instance(
            [Operand(shape, domain=domain), indices, Operand(addressing.moved_shape(sizes), domain=domain)], options
        )

    def window_sizes(self, op: Node) -> Shape:
        axes, updates = self.addressing(op).window_dims, op.input("updates").shape
        return tuple(updates[axes[dim]] if dim in axes else 1 for dim in range(op.input().rank))
