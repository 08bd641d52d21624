"""Guesses at how an operator may follow its operands to their new shapes. Its rules tell which are right."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, islice
from typing import Any, NamedTuple

import numpy as np

from chef.model import Tensor
from chef.model.types import Array, Shape
from chef.ops.base import Node
from chef.ops.shrinking import Change

_NAMES_AXES = re.compile(r"axis|axes|perm|(^|_)dim(s|ension|ensions)?$")
_MOST_COMBINED, _MOST_SUBSETS = 10, 64
_MOST_ENTRIES = 16  # of a setting that holds sizes
_MOST_STRIDE = 4


class _Follower(NamedTuple):
    """A number that may have to change along with a size."""

    kind: str  # a field of Change
    key: int | str  # the operand or the option
    place: int | None  # the axis or the entry
    value: int


def without_axis(op: Node, before: Node, likely: int | None) -> Iterator[Change]:
    """Where an operand has lost an axis: the settings and options that count axes, renumbered."""
    for now, old in zip(op.operands, before.operands):
        if now and old and now.rank == old.rank - 1 and op.chef.role(op.operands.index(now)).kind != "setting":
            axes = (axis for axis in range(old.rank) if _dropped(old.shape, axis) == now.shape)
            for axis in sorted(axes, key=lambda axis: axis != likely):
                change = Change(values=_settings_without(before, axis, old.rank))
                change = change._replace(options=_options_without(before, axis, old.rank))
                if shapes := _shapes_without(op, before, axis - old.rank):
                    yield change._replace(shapes=shapes)
                yield change
            return


def _dropped(items: Shape, index: int) -> Shape:
    return tuple(np.delete(np.array(items, int), index).tolist())


def _shapes_without(op: Node, before: Node, axis: int) -> dict[int | str, Shape]:
    """`axis` counts from the end, as in broadcasting."""
    return {
        position: _dropped(now.shape, axis)
        for position, (now, old) in enumerate(zip(op.operands, before.operands))
        if now and old and now.shape == old.shape and op.chef.role(position).kind != "setting"
        if now.rank >= -axis and now.shape[axis] == 1
    }


def _settings_without(before: Node, axis: int, rank: int) -> dict[int | str, Any]:
    found: dict[int | str, Any] = {}
    for position, values in settings_of(before).items():
        if _NAMES_AXES.search(before.chef.role(position).name):
            axes = _renumbered(values.ravel().tolist(), axis, rank)
            found[position] = axes if values.ndim else axes[0]
        elif values.shape[:1] == (rank,):
            found[position] = np.delete(values, axis, 0)
    return found


def _options_without(before: Node, axis: int, rank: int) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in before.options.items():
        if type(value) is int and name.endswith("_mask"):
            found[name] = value & (1 << axis) - 1 | value >> axis + 1 << axis
        elif type(value) is int and _NAMES_AXES.search(name):
            found[name] = _renumbered([value], axis, rank)[0]
        elif isinstance(value, tuple) and value and _NAMES_AXES.search(name):
            found[name] = _renumbered(list(value), axis, rank)
        elif isinstance(value, tuple) and len(value) == rank and name not in before.chef.derived:
            found[name] = _dropped(value, axis)
    return found


def _renumbered(axes: list[int], gone: int, rank: int) -> list[int]:
    others = [axis for axis in axes if axis not in (gone, gone - rank)] or axes[:1]
    return [axis - (axis > gone) if axis >= 0 else axis + (axis < gone - rank) for axis in others]


def settings_of(op: Node) -> dict[int, Array]:
    """By position, the values of the whole-number settings that are known."""
    return {
        position: op.known[tensor] if tensor in op.known else tensor.values()
        for position, tensor in enumerate(op.operands)
        if tensor and tensor.type.is_integer and (tensor.is_constant or tensor in op.known)
        if op.chef.role_in(op, position).kind == "setting"
    }


def following_sizes(op: Node, before: Node, can_resize: Callable[[Tensor], object]) -> Iterator[Change]:
    pairs = [(now, old) for now, old in zip(op.operands, before.operands) if now and old and now.shape != old.shape]
    if not pairs:
        return
    settings = settings_of(op)
    small = {position: values for position, values in settings.items() if values.size <= _MOST_ENTRIES}
    if op.chef.reshapes:
        yield from _reshaped(op, before, small)
    moves = {
        old: new
        for now, was in pairs
        if now.rank == was.rank
        for old, new in zip(was.shape, now.shape)
        if old and old != new
    }
    if not moves:
        return
    numbers = list(_numbers(op, before, small, can_resize))
    equal = [each._replace(value=moves[each.value]) for each in numbers if each.value in moves]
    multiples = [
        each._replace(value=each.value // old * new)
        for each in numbers
        for old, new in moves.items()
        if each.value > old > 1 and each.value % old == 0 and each.value not in moves
    ]
    followers = equal + multiples
    for subset in (*_subsets(followers), equal, followers):
        if subset:
            yield _change(op, settings, subset)
    for old, new in moves.items():
        yield from _within(op, settings, new, [each for each in equal if each.kind == "shapes"])
        for each in (each for each in numbers if each.kind != "shapes"):
            for stride in range(1, _MOST_STRIDE + 1):
                if (value := each.value - stride * (old - new)) >= 0:
                    yield _change(op, settings, [each._replace(value=value)])


def _subsets(followers: list[_Follower]) -> Iterable[Sequence[_Follower]]:
    """The smallest first. Of many, as in a recurrent layer, those at the same place of each operand."""
    if len(followers) > _MOST_COMBINED:
        places = dict.fromkeys(each.place for each in followers)
        return ([each for each in followers if each.place == place] for place in places)
    subsets = (subset for size in range(1, len(followers)) for subset in combinations(followers, size))
    return islice(subsets, _MOST_SUBSETS)


def _numbers(
    op: Node, before: Node, settings: dict[int, Array], can_resize: Callable[[Tensor], object]
) -> Iterator[_Follower]:
    """Those that have not changed yet."""
    for position, (now, old) in enumerate(zip(op.operands, before.operands)):
        if now and old and now.rank == old.rank and can_resize(now):
            sizes = enumerate(zip(now.shape, old.shape))
            yield from (_Follower("shapes", position, axis, size) for axis, (size, was) in sizes if size == was)
    for position, values in settings.items():
        if not _NAMES_AXES.search(op.chef.role(position).name):
            yield from (_Follower("values", position, *entry) for entry in enumerate(values.ravel().tolist()))
    for name, value in op.options.items():
        if (
            name not in op.chef.derived
            and not _NAMES_AXES.search(name)
            and name not in op.operator.subgraphs_by_option()
        ):
            entries = enumerate(value) if isinstance(value, tuple | list) else [(None, value)]
            yield from (_Follower("options", name, index, each) for index, each in entries if type(each) is int)
    if len(op.results) > 1:
        yield _Follower("results", 0, None, len(op.results))


def _change(op: Node, settings: dict[int, Array], followers: Iterable[_Follower]) -> Change:
    shapes: dict[Any, Any] = {}
    values: dict[Any, Any] = {}
    options: dict[Any, Any] = {}
    results = None
    for kind, key, index, value in followers:
        if kind == "shapes":
            shapes.setdefault(key, list(op.input(key).shape))[index] = value
        elif kind == "values":
            values.setdefault(key, settings[int(key)].astype(np.int64)).flat[index] = value
        elif kind == "results":
            results = value
        elif index is None:
            options[key] = value
        else:
            options.setdefault(key, list(op.options[str(key)]))[index] = value
    return Change(shapes, values, options, results=results)


def _within(op: Node, settings: dict[int, Array], size: int, followers: list[_Follower]) -> Iterator[Change]:
    """Indices and bounds, brought within a shorter axis."""
    for top in size, size - 1:
        clipped: dict[int | str, Any] = {n: np.clip(x.astype(np.int64), -size, top) for n, x in settings.items()}
        clipped = {n: x for n, x in clipped.items() if (x != settings[int(n)]).any()}
        for values in [{n: x} for n, x in clipped.items()] + [clipped] * (len(clipped) > 1):
            yield Change(values=values)
            if followers:
                yield _change(op, settings, followers)._replace(values=values)


def _reshaped(op: Node, before: Node, settings: dict[int, Array]) -> Iterator[Change]:
    """Shapes of the right size that are like the old result's: in one axis, and else in the last alone."""
    size, old = op.input().size, before.output().shape
    rests = ((axis, math.prod(_dropped(old, axis))) for axis in reversed(range(len(old))))
    shapes = [(*old[:axis], size // rest, *old[axis + 1 :]) for axis, rest in rests if rest and size % rest == 0]
    for shape in (*shapes, (1,) * (len(old) - 1) + (size,)):
        options = {name: shape for name, value in op.options.items() if isinstance(value, tuple) and value}
        yield Change(values=dict.fromkeys(settings, shape), options=options)
