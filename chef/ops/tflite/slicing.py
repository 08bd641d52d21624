"""Ops that take a block out of a tensor, as a view, or put one in."""

from collections.abc import Iterator
from itertools import accumulate, pairwise, starmap
from types import EllipsisType

import numpy as np

from chef.errors import Invalid
from chef.model.types import (
    BFLOAT16,
    BOOL,
    COMPLEX128,
    FLOAT16,
    INT4,
    INT8,
    INT16,
    INT64,
    STRING,
    UINT32,
    Array,
    Shape,
)
from chef.ops.base import Certainties, Kernel, Node
from chef.ops.common.checks import INDEX, WORDS, require_rank, require_shape, sizes
from chef.ops.common.drawn import index_type
from chef.ops.common.drawn_movement import (
    drawn_block,
    drawn_setting,
)
from chef.ops.common.movement import Movement, declared_shape, exactly, wanted_shape
from chef.ops.common.slice_entries import MASKS, drawn_entries, masks_of, plain_entry
from chef.ops.drawing import Draw, Instance, Operand, given
from chef.ops.registry import register
from chef.ops.roles import Domain, setting
from chef.ops.shrinking import Change

# A NumPy index. It ends in an ellipsis, which makes a single element a view too.
_Key = tuple[slice | int | EllipsisType | None, ...]


@register
class Slice(Movement):
    """The block of a given size that starts at `begin`. A size of -1 reaches to the end."""

    operands = ("input", setting("begin"), setting("size"))
    accepts = (*WORDS, STRING, INT4)
    operand_types = {"begin": INDEX, "size": INDEX}
    versions = {INT8: 2, STRING: 3, INT16: 4, UINT32: 6, INT4: 7, FLOAT16: 8}
    keeps_order = True
    frequency = 2

    def version(self, op: Node) -> int:
        return max(super().version(op), 5 if op.input().rank > 4 else 1)

    def _slices(self, op: Node) -> list[slice]:
        x = op.input()
        begin, size = sizes(op, "begin"), sizes(op, "size", least=-1)
        end = [whole if length == -1 else start + length for whole, start, length in zip(x.shape, begin, size)]
        if not all(start <= stop <= whole for whole, start, stop in zip(x.shape, begin, end)):
            raise Invalid(f"a block of size {list(size)} at {list(begin)} does not fit in {x}", operand="size")
        return [slice(start, stop) for start, stop in zip(begin, end)]

    def shapes(self, op: Node) -> Shape:
        rank = op.input().rank
        for operand in ("begin", "size"):
            if op.input(operand).size < rank:
                require_shape(op, operand, (rank,))
        size = sizes(op, "size", least=-1)[:rank]
        if -1 not in size and not op.input("begin").is_constant:
            return size
        return tuple(part.stop - part.start for part in self._slices(op))

    def definition(self, op: Node, x: Array, begin: Array, size: Array) -> Array:
        """result[i0, i1, ...] = input[begin[0] + i0, begin[1] + i1, ...], for 0 <= ik < size[k].

        A size of -1 reaches to the end of its axis. A block that does not lie in the input is an error.

        Upstream: reference_ops::Slice.
        """
        return x[self.key(op)]

    def key(self, op: Node) -> _Key:
        return (*self._slices(op), ...)

    def prepare(self, op: Node) -> Kernel:
        self._slices(op)  # refuses a block that does not fit, also where `shapes` does without its place
        return super().prepare(op)

    def setting_domain(self, op: Node, name: str) -> Domain | None:
        if min(op.length("begin"), op.length("size")) < (x := op.input()).rank:
            return None
        begin = op.integers("begin")[: x.rank] if op.input("begin").is_constant else [0] * x.rank
        size = np.array(declared_shape(op, x.rank) or np.subtract(x.shape, begin))
        if name == "size":
            return exactly(size)
        stated = np.array(op.integers("size")[: x.rank]) if op.input("size").is_constant else size
        return exactly(np.where(stated == -1, x.shape - size, (x.shape - stated + 1) // 2))

    def draw(self, draw: Draw) -> Instance:
        (shape, block), kind = drawn_block(draw), index_type(draw)
        begin = [draw.integer(0, whole - part) for whole, part in zip(shape, block)]
        size = list(block)
        if draw.chance(0.4):
            size = [
                -1 if start + part == whole and draw.chance(0.7) else part
                for whole, start, part in zip(shape, begin, block)
            ]
        return Instance([Operand(shape), drawn_setting(draw, begin, kind), drawn_setting(draw, size, kind)])

    def refit(self, op: Node, before: Node) -> Iterator[Change]:
        """The block moves towards the start, and is cut only if that is not enough."""
        if op.input().rank == before.input().rank > 0:
            starts, stops = np.array([(part.start, part.stop) for part in self._slices(before)]).T
            size = np.minimum(stops - starts, op.input().shape)
            yield Change(values={"begin": np.minimum(starts, op.input().shape - size), "size": size})


# What one step of a strided slice does: it keeps some places of an axis, takes one and drops the axis, or adds an axis.
_Step = range | int | None


@register
class StridedSlice(Movement):
    """input[begin:end:strides], as in NumPy. Bit i of each mask changes entry i; with `offset`, `end` is a length."""

    operands = ("input", setting("begin"), setting("end"), setting("strides"))
    accepts = (*WORDS, STRING)
    versions = {INT8: 2, BOOL: 3, STRING: 5, UINT32: 7}
    keeps_order = True
    frequency = 3

    def version(self, op: Node) -> int:
        if op.options["offset"]:
            return 8
        changes_rank = op.options["ellipsis_mask"] or op.options["new_axis_mask"]
        return max(super().version(op), 6 if changes_rank else 4 if op.input().rank > 4 else 1)

    def shapes(self, op: Node) -> Shape:
        entries = require_rank(op, "begin", 1)[0]
        if op.input("end").shape != (entries,) or require_rank(op, "strides", 1)[0] < entries:
            lists = ", ".join(map(str, op.inputs[1:]))
            raise Invalid(f"{lists} must have the same length", operand="end")
        # With `offset`, the shape is known before the place is.
        unplaced = op.options["offset"] and not op.input("begin").is_constant
        steps = self._steps(op, None if unplaced else op.integers("begin"))
        return tuple(1 if step is None else len(step) for step in steps if not isinstance(step, int))

    def definition(self, op: Node, x: Array, begin: Array, end: Array, strides: Array) -> Array:
        """Entry k takes the places begin[k], begin[k] + strides[k], ... of its axis, up to but without end[k].

        A negative bound counts from the end, and then each is clamped to the axis. No stride may be 0. With `offset`,
        the end is the clamped begin plus end[k], and every place must lie in the axis. Axes without an entry are kept
        whole, and entries without an axis are ignored.

        Bit k of each mask changes entry k. `begin_mask` and `end_mask`: that bound is the edge of the axis.
        `shrink_axis_mask`: only the first place is taken, and the axis is dropped; with a negative stride, stock
        runtimes write no result. `new_axis_mask`: the entry adds an axis of size 1. `ellipsis_mask`: it keeps whole all
        the axes that the other entries leave, and at least one.

        Upstream: reference_ops::StridedSlice.
        """
        return x[self.key(op)]

    def prepare(self, op: Node) -> Kernel:
        self.key(op)  # refuses places outside an axis, also where `shapes` does without `begin`
        return super().prepare(op)

    def key(self, op: Node) -> _Key:
        steps = self._steps(op, op.integers("begin"))
        return (*(_as_slice(step) if isinstance(step, range) else step for step in steps), ...)

    def marked(self, op: Node, mask: str) -> list[int]:
        """The entries whose bit is set. An ellipsis is no new axis."""
        bits = op.options[mask] & ~op.options["ellipsis_mask"] if mask == "new_axis_mask" else op.options[mask]
        return [entry for entry in range(op.length("begin")) if bits >> entry & 1]

    def entry_axes(self, op: Node) -> list[range]:
        """The axes of the input that each entry is for. They may lie past its last."""
        ellipses, new_axes = self.marked(op, "ellipsis_mask"), self.marked(op, "new_axis_mask")
        entries = op.length("begin")
        span = max(1, op.input().rank + len(new_axes) - entries + 1)
        if len(ellipses) > 1 and span > 1:
            raise Invalid(f"ellipsis_mask marks the entries {ellipses}, and may mark one", option="ellipsis_mask")
        spans = dict.fromkeys(new_axes, 0) | dict.fromkeys(ellipses, span)
        return [*starmap(range, pairwise(accumulate((spans.get(entry, 1) for entry in range(entries)), initial=0)))]

    def _steps(self, op: Node, begin: list[int] | None) -> list[_Step]:
        x, entry_axes = op.input(), self.entry_axes(op)
        steps: list[_Step] = []
        for entry, axes in enumerate(entry_axes):
            if _flag(op, "ellipsis_mask", entry):
                steps += map(range, x.shape[axes.start : axes.stop])
            elif not axes:
                steps.append(None)
            elif axes.start < x.rank:
                steps.append(self.step(op, entry, x.shape[axes.start], begin))
            else:
                op.warn(f"entry {entry} of its slice is ignored: no axis of {x} is left for it")
        return [*steps, *map(range, x.shape[sum(map(len, entry_axes)) :])]

    def step(self, op: Node, entry: int, size: int, begin: list[int] | None) -> range | int:
        """Without `begin`, only the kind of the step and its length are right."""
        end, stride = op.integers("end")[entry], op.integers("strides")[entry]
        if stride == 0:
            raise Invalid(f"entry {entry} of {op.input('strides')} is 0", operand="strides")
        first = None if begin is None or _flag(op, "begin_mask", entry) else begin[entry]
        # Python counts negative bounds from the end and clamps them, just as stock kernels do.
        places = range(size)[first : None if _flag(op, "end_mask", entry) else end : stride]
        if _flag(op, "shrink_axis_mask", entry):
            if not 0 <= places.start < size:
                raise Invalid(f"index {first or 0} is out of range for an axis of {size}", operand="begin")
            if stride < 0:
                outcome = f"so {op.arithmetic.runtime} writes no result"
                op.warn(f"entry {entry} shrinks with a negative stride, {outcome}", "miscomputed")
            return places.start
        if op.options["offset"]:
            places = range(places.start, places.start + end, stride)
            if places and not (0 <= places[0] < size and 0 <= places[-1] < size):
                raise Invalid(f"an offset of {end} from {places.start} leaves an axis of {size}", operand="end")
        return places

    def setting_domain(self, op: Node, name: str) -> Domain | None:
        if name == "end":
            return exactly(np.resize(wanted_shape(op), op.length("end")))
        return Domain(0, 0) if name == "begin" else Domain(1, 1)

    def is_identity(self, op: Node, certain: Certainties) -> bool:
        strides = certain.values(op.input("strides"))
        return strides is not None and not (strides < 0).any() and super().is_identity(op, certain)

    def draw(self, draw: Draw) -> Instance:
        shape, block = drawn_block(draw, 1)
        offset = draw.option("offset", (False, True), (6, 1))
        entries = drawn_entries(draw, shape, block, offset)
        settings = [drawn_setting(draw, [entry[column] for entry in entries]) for column in range(3)]
        if offset and draw.chance(0.3):
            settings[0] = settings[0]._replace(constant=False)  # what the option is for
        return Instance([Operand(shape), *settings], {**masks_of(entries), "offset": offset})

    def shrink(self, op: Node) -> Iterator[Change]:
        """One plain entry for each axis. The bolder step also leaves out what lies before and after the block."""
        steps = [step for step in self._steps(op, op.integers("begin")) if step is not None]
        ranges = [range(step, step + 1) if isinstance(step, int) else step for step in steps]
        if not ranges or not all(ranges):
            return
        lows = [min(places[0], places[-1]) for places in ranges]
        block = tuple(abs(places[-1] - places[0]) + 1 for places in ranges)
        for shape, shifts in (block, lows), (op.input().shape, [0] * len(lows)):
            if shape != op.input().shape or any(op.options[name] for name in (*MASKS, "offset")):
                entries = map(plain_entry, ranges, shifts, shape)
                begin, end, strides, _ = zip(*entries)
                options = {**dict.fromkeys(MASKS, 0), "offset": False}
                yield Change({"input": shape}, {"begin": begin, "end": end, "strides": strides}, options)


def _flag(op: Node, mask: str, entry: int) -> bool:
    return bool(op.options[mask] >> entry & 1)


def _as_slice(places: range) -> slice:
    # A range may stop below 0, which a slice would count from the end.
    return slice(places.start, places.stop if places.stop >= 0 else None, places.step) if places else slice(0)


@register
class DynamicUpdateSlice(Movement):
    """The input with a block replaced by `update`. The start is clamped, so that the block always fits."""

    operands = ("input", "update", setting("start_indices"))
    accepts = (*WORDS, COMPLEX128, INT4)
    operand_types = {"start_indices": INDEX}
    versions = {FLOAT16: 3, INT16: 4, INT4: 5, BFLOAT16: 6}

    def version(self, op: Node) -> int:
        return max(super().version(op), 2 if op.input("start_indices").type == INT64 else 1)

    def shapes(self, op: Node) -> Shape:
        x, update = op.input(), op.input("update")
        require_shape(op, "start_indices", (x.rank,))
        if update.rank != x.rank or any(part > whole for part, whole in zip(update.shape, x.shape)):
            raise Invalid(f"{update} does not fit in {x}", operand="update")
        return x.shape

    def definition(self, op: Node, x: Array, update: Array, start_indices: Array) -> Array:
        """result[start + i] = update[i], and the input everywhere else.

        On each axis, start is start_indices held between 0 and the size of the input less that of the update.

        Upstream: dynamic_update_slice::DynamicUpdateSlice.
        """
        axes = zip(start_indices.tolist(), update.shape, x.shape)
        starts = [min(max(start, 0), whole - part) for start, part, whole in axes]
        result = x.copy()
        result[tuple(slice(start, start + part) for start, part in zip(starts, update.shape))] = update
        return result

    def setting_domain(self, op: Node, name: str) -> Domain | None:
        room = (whole - part for whole, part in zip(op.input().shape, op.input("update").shape))
        return Domain(0, max(room, default=0))

    def draw(self, draw: Draw) -> Instance:
        (shape, block), excess = drawn_block(draw), draw.choice((0, 3), (2, 1))
        start = [draw.integer(-excess, whole - part + excess) for whole, part in zip(shape, block)]
        return Instance([Operand(shape), Operand(block), given(start, index_type(draw), constant=not draw.chance())])
