"""Ops that make several tensors of one. The results are views."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from chef.errors import Invalid, count
from chef.model.types import BFLOAT16, BOOL, FLOAT16, INT8, INT16, INT32, INT64, UINT8, Array, Shape
from chef.ops.base import Certainties, Node, NotKnown
from chef.ops.common.checks import COMMON, FLOAT8, INDEX, axis_of, require_least_rank, single_integer
from chef.ops.common.drawn import index_type
from chef.ops.common.drawn_movement import (
    divisors,
    drawn_axis_operand,
    drawn_part_count,
    drawn_setting,
)
from chef.ops.common.movement import Movement, exactly, replaced
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.registry import register
from chef.ops.roles import Domain, setting
from chef.ops.shrinking import Change

_MOST_DRAWN_PARTS = 17


class _Parts(Movement):
    """The one derived option is the number of results."""

    results = ("outputs*",)

    def derive(self, op: Node) -> dict[str, Any]:
        return {self.derived[0]: len(op.results)}

    def part_count(self, op: Node) -> int:
        option = self.derived[0]
        if op.options[option] != len(op.results):
            outputs = count(len(op.results), "output")
            raise Invalid(f"{option} is {op.options[option]}, and it has {outputs}", option=option)
        return len(op.results)


@register
class Unpack(_Parts):
    """One result for each place along `axis`, without that axis."""

    accepts = (*(kind for kind in COMMON if kind != INT64), BOOL, BFLOAT16)
    versions = {INT8: 2, UINT8: 2, BOOL: 3, INT16: 4, FLOAT16: 5, BFLOAT16: 5, **dict.fromkeys(FLOAT8, 6)}
    derived = ("num",)

    def shapes(self, op: Node) -> Shape:
        x = op.input()
        axis = axis_of(x, op.options["axis"], option="axis")
        if x.shape[axis] != self.part_count(op):
            outputs = count(len(op.results), "output")
            raise Invalid(f"axis {axis} of {x} has size {x.shape[axis]}, and it has {outputs}", option="axis")
        return replaced(x.shape, axis)

    def definition(self, op: Node, x: Array) -> list[Array]:
        """outputs[k][a..., b...] = input[a..., k, b...], where k runs along `axis`.

        Upstream: reference_ops::Unpack.
        """
        slices = np.moveaxis(x, op.options["axis"], 0)
        return [slices[k, ...] for k in range(len(slices))]

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(1)
        axis = draw.choice([axis for axis, size in enumerate(shape) if size <= _MOST_DRAWN_PARTS])
        return Instance([Operand(shape)], {"axis": draw.maybe_negative(axis, len(shape))}, shape[axis])


class Splitting(_Parts):
    derived = ("num_splits",)
    operand_types = {"axis": INDEX}

    def lengths(self, op: Node, axis: int) -> list[int]:
        """Of the parts, along the axis."""
        raise NotImplementedError

    def axis(self, op: Node) -> int:
        return axis_of(op.input("input"), single_integer(op, "axis"), operand="axis")

    def shapes(self, op: Node) -> list[Shape]:
        self.part_count(op)
        axis = self.axis(op)
        return [replaced(op.input("input").shape, axis, length) for length in self.lengths(op, axis)]

    def setting_domain(self, op: Node, name: str) -> Domain | None:
        shape = require_least_rank(op, "input", 1)
        if {result.rank for result in op.outputs} == {len(shape)}:
            by_axis = list(zip(*(result.shape for result in op.outputs)))
            fitting = [axis for axis, size in enumerate(shape) if sum(by_axis[axis]) == size]
        else:
            fitting = []
        longest_first = sorted(range(len(shape)), key=lambda axis: -shape[axis])
        candidates = (axis for axis in [*fitting, *longest_first] if self._splits_along(op, axis))
        axis = self.axis(op) if op.input("axis").is_constant else next(candidates, 0)
        if name == "axis":
            return exactly(axis)
        shares = [shape[axis] // len(op.results)] * (len(op.results) - 1)
        return exactly(by_axis[axis] if axis in fitting else [*shares, -1])

    def _splits_along(self, op: Node, axis: int) -> bool:
        try:
            self.lengths(op, axis)
        except Invalid:
            return False
        except NotKnown:
            pass  # the sizes are drawn to suit the axis
        return True

    def is_identity(self, op: Node, certain: Certainties) -> bool:
        return len(op.results) == 1


@register
class Split(Splitting):
    """Cuts the input into `num_splits` equal parts along an axis."""

    operands = (setting("axis"), "input")
    lead = 1
    versions = {INT8: 2, INT32: 3, INT16: 4, **dict.fromkeys(FLOAT8, 5)}
    frequency = 1.5

    def definition(self, op: Node, axis: Array, x: Array) -> list[Array]:
        """outputs[k][..., i, ...] = input[..., k * n + i, ...] along the axis, whose size must be n * num_splits.

        Upstream: reference_ops::Split.
        """
        return np.split(x, len(op.results), axis.item())

    def lengths(self, op: Node, axis: int) -> list[int]:
        x, parts = op.input("input"), len(op.results)
        if not parts or x.shape[axis] % parts:
            raise Invalid(f"axis {axis} of {x} does not split into {parts} equal parts", option="num_splits")
        return [x.shape[axis] // parts] * parts

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(1, may_be_empty=True)
        axis = draw.below(len(shape))
        if draw.flowing is None:
            parts = drawn_part_count(draw)
            shape = replaced(shape, axis, shape[axis] * parts)
        else:
            parts = draw.choice([parts for parts in divisors(shape[axis])[1:] if parts <= _MOST_DRAWN_PARTS] or [1])
        return Instance([drawn_axis_operand(draw, axis, len(shape)), Operand(shape)], results=parts)

    def shrink(self, op: Node) -> Iterator[Change]:
        """Fewer parts of the same size."""
        axis, shape = self.axis(op), op.input("input").shape
        for parts in range(1, len(op.results)):
            yield Change({"input": replaced(shape, axis, shape[axis] // len(op.results) * parts)}, results=parts)


@register
class SplitV(Splitting):
    """Cuts the input along an axis into parts of the given sizes, of which one may be -1 for the rest."""

    operands = ("input", setting("size_splits"), setting("axis"))
    versions = {INT8: 2, **dict.fromkeys(FLOAT8, 3)}
    operand_types = {"size_splits": INDEX, "axis": INDEX}

    def definition(self, op: Node, x: Array, size_splits: Array, axis: Array) -> list[Array]:
        """outputs[k][..., i, ...] = input[..., start + i, ...] along the axis, where start is the sum of the sizes
        before k.

        The sizes must add up to that of the axis. One of them may be -1, for what the others leave.

        Upstream: reference_ops::Split.
        """
        ends = np.cumsum(self.lengths(op, axis.item()), dtype=np.int64)
        return np.split(x, ends, axis.item())[:-1]

    def lengths(self, op: Node, axis: int) -> list[int]:
        x, stated = op.input(), op.integers("size_splits")
        if op.input("size_splits").shape != (len(op.results),):
            outputs = count(len(op.results), "output")
            raise Invalid(f"{op.input('size_splits')} must list a size for each of {outputs}", operand="size_splits")
        rest = x.shape[axis] - sum(length for length in stated if length != -1)
        lengths = [rest if length == -1 else length for length in stated]
        if stated.count(-1) > 1 or min(lengths, default=0) < 0 or sum(lengths) != x.shape[axis]:
            raise Invalid(f"axis {axis} of {x} does not split into the sizes {stated}", operand="size_splits")
        return lengths

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(1, may_be_empty=True)
        axis, parts = draw.below(len(shape)), drawn_part_count(draw)
        if draw.flowing is None:
            shape = replaced(shape, axis, shape[axis] + draw.integer(parts - 1, 2 * parts))
        parts = min(parts, shape[axis]) or 1
        cuts = sorted(draw.integer(0, shape[axis] - parts) + 1 for _ in range(parts - 1))
        ends = [cut + earlier for earlier, cut in enumerate(cuts)]  # moved apart, so that no part is empty
        lengths = [stop - start for start, stop in pairwise([0, *ends, shape[axis]])]
        if draw.chance(draw.empty_share):
            lengths.insert(draw.integer(1, parts), 0)
        if draw.chance(0.35):
            lengths[draw.below(len(lengths))] = -1
        settings = drawn_setting(draw, lengths, index_type(draw)), drawn_axis_operand(draw, axis, len(shape))
        return Instance([Operand(shape), *settings], results=len(lengths))

    def shrink(self, op: Node) -> Iterator[Change]:
        """Without one part, or with a shorter one."""
        axis = self.axis(op)
        lengths = self.lengths(op, axis)
        for part, length in enumerate(lengths):
            for instead in [()] * (len(lengths) > 1) + [
                (less,) for less in sorted({1, length // 2, length - 1}) if 0 < less < length
            ]:
                kept = replaced(tuple(lengths), part, *instead)
                shape = replaced(op.input().shape, axis, sum(kept))
                yield Change({"input": shape}, {"size_splits": kept}, results=len(kept))

    def refit(self, op: Node, before: Node) -> Iterator[Change]:
        """The longest part loses what the axis has lost."""
        if op.input().rank == before.input().rank:
            axis = self.axis(before)
            lengths = self.lengths(before, axis)
            lengths[lengths.index(max(lengths))] += op.input().shape[axis] - sum(lengths)
            if min(lengths) >= 0:
                yield Change(values={"size_splits": lengths})
