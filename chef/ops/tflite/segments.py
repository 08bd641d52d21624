"""Reductions of the rows that have the same segment id."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from chef.errors import Invalid
from chef.model.types import FLOAT32, INT32, Array, Shape, TensorType
from chef.ops.base import Node, NotKnown, OpChef
from chef.ops.common.checks import INTEGERS, finite_range, require_rank, single_integer, sizes
from chef.ops.common.drawn_values import (
    factors,
    summands,
)
from chef.ops.common.movement import replaced
from chef.ops.drawing import Draw, Instance, given
from chef.ops.registry import register
from chef.ops.roles import Domain, setting
from chef.ops.shrinking import Change


def _row_shape(op: Node) -> Shape:
    x, ids = op.input("input"), op.input("segment_ids")
    if x.shape[: ids.rank] != ids.shape:
        raise Invalid(f"the shape of {x} must start with that of {ids}", operand="segment_ids")
    return x.shape[ids.rank :]


@register
class SegmentSum(OpChef):
    """Sums the rows that have the same id. The ids start at 0, and each is its predecessor or one more."""

    operands = ("input", setting("segment_ids"))
    accepts = (FLOAT32, INT32)
    operand_types = {"segment_ids": (INT32,)}
    rounds_by = "terms"
    frequency = 0.5

    def definition(self, op: Node, x: Array, ids: Array) -> Array:
        """result[s] = sum of input[i] over the i with segment_ids[i] = s, in the order of i. int32 wraps.

        It is an error if the ids do not start at 0, or do not rise by 0 or 1.

        Upstream: reference_ops::SegmentSum.
        """
        sums = np.zeros((_segment_count(ids), *x.shape[1:]), x.dtype)
        np.add.at(sums, ids, x)
        return sums

    def shapes(self, op: Node) -> Shape:
        require_rank(op, "segment_ids", 1)
        row = _row_shape(op)
        try:
            return (_segment_count(op.value("segment_ids")), *row)
        except NotKnown:
            return (-1, *row)

    def domain(self, op: Node, position: int) -> Domain | None:
        return Domain(low=0, ascending=True, gapless=True) if position == 1 else None

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(1)
        starts = draw.array(shape[:1], 0, draw.choice([1, 4])) == 0
        ids = np.cumsum(starts) - starts[0]
        return Instance([summands(draw, shape, shape[0]), given(ids, constant=not draw.chance(0.3))])


def _segment_count(ids: Array) -> int:
    steps = np.diff(ids.astype(np.int64), prepend=-1)
    if (wrong := np.flatnonzero((ids < 0) | (steps < 0) | (steps > 1))).size:
        found = f"id {wrong[0]} is {ids[wrong[0]]}"
        raise Invalid(f"segment ids start at 0 and rise by 0 or 1, and {found}", operand="segment_ids")
    return int(steps.sum())


class UnsortedSegment(OpChef):
    """Rows with a negative id are left out."""

    operands = ("input", setting("segment_ids"), setting("num_segments"))
    accepts = (FLOAT32, INT32)
    combine: np.ufunc
    empty: Callable[[TensorType], float]  # the value of a segment without rows
    operand_types = {"segment_ids": (INT32,), "num_segments": (INT32,)}
    frequency = 0.3

    def definition(self, op: Node, x: Array, ids: Array, segments: Array) -> Array:
        """The ids have the shape of the input's first axes, and i runs over those axes in order. A row with a negative
        id is left out, and an id of `num_segments` or more is an error.
        """
        _require_below(ids, segments.item())
        result = np.full(op.output().shape, self.empty(op.output().type), x.dtype)
        self.combine.at(result, ids[ids >= 0], x[ids >= 0])
        return result

    def shapes(self, op: Node) -> Shape:
        row = _row_shape(op)
        if op.input("num_segments").shape not in ((), (1,)):
            raise Invalid(f"{op.input('num_segments')} must be a single number", operand="num_segments")
        (segments,) = sizes(op, "num_segments", 1)
        if op.input("segment_ids").is_constant:
            _require_below(op.value("segment_ids"), segments)
        return (segments, *row)

    def domain(self, op: Node, position: int) -> Domain | None:
        op.require_type("segment_ids", *INTEGERS)
        if op.input("num_segments").is_constant:
            segments = single_integer(op, "num_segments")
        else:
            highest = op.value("segment_ids").max(initial=0) if op.input("segment_ids").is_constant else 0
            segments = max(int(highest) + 1, op.output().shape[0] if op.output().rank else 3)
        return (None, Domain(0, segments - 1), Domain(segments, segments))[position]

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(1)
        rows = shape[: draw.choice([1, draw.integer(1, len(shape))])]
        segments = draw.size(1, math.prod(rows) + 2)
        ids = draw.array(rows, -draw.chance(0.3), segments - 1)
        if draw.type.is_float and self.empty(FLOAT32) not in (0, 1):  # the largest float would swamp what follows
            used, places = np.unique(ids, return_inverse=True)
            ids, segments = places.reshape(rows) - (used[0] < 0), int((used >= 0).sum())
        count = int(np.bincount(ids[ids >= 0], minlength=1).max()) or 1
        x = (factors if self.combine is np.multiply else summands)(draw, shape, count)
        stated = given(np.full(draw.choice([(), (1,)]), segments), constant=not draw.chance(0.1))
        return Instance([x, given(ids, constant=not draw.chance(0.3)), stated])

    def shrink(self, op: Node) -> Iterable[Change]:
        """The ids and the input lose an axis together."""
        x, ids, _ = op.inputs
        for axis in range(ids.rank if ids.rank > 1 else 0):
            yield Change(shapes={"input": replaced(x.shape, axis), "segment_ids": replaced(ids.shape, axis)})


def _require_below(ids: Array, segments: int) -> None:
    if (highest := ids.max(initial=-1)) >= segments:
        raise Invalid(f"segment id {highest} is out of range for {segments} segments", operand="segment_ids")


def _unsorted(name: str, noun: str, combine: np.ufunc, empty: Callable[[TensorType], float], start: str) -> None:
    doc = f"""The {noun} of the rows that have the same id; negative ids are left out.

    result[s] = {noun} of input[i] over the i with segment_ids[i] = s, starting from {start}.

    Upstream: reference_ops::UnsortedSegmentRef.
    """
    rounds_by = "terms" if combine is np.add else "result"
    register(UnsortedSegment(name, __doc__=doc, combine=combine, empty=empty, rounds_by=rounds_by))


_FINITE = "finite value of the type. NaN is passed over"
_unsorted("UnsortedSegmentSum", "sum", np.add, lambda kind: 0, "0. int32 wraps")
_unsorted("UnsortedSegmentProd", "product", np.multiply, lambda kind: 1, "1. int32 wraps")
_unsorted("UnsortedSegmentMax", "maximum", np.fmax, lambda kind: finite_range(kind)[0], f"the lowest {_FINITE}")
_unsorted("UnsortedSegmentMin", "minimum", np.fmin, lambda kind: finite_range(kind)[1], f"the highest {_FINITE}")
