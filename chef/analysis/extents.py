"""What one operator makes of sizes that may vary, and of the small values that decide shapes.

A shape rule sees sizes, never -1. To learn which sizes of a result may vary, the rule is asked in three worlds:
with the sizes as they are stored, and twice with another number in place of every size that may vary.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from chef.analysis.rules import Rules, shapes_as_values
from chef.errors import ChefError
from chef.model import Tensor
from chef.model.types import Array, Shape
from chef.ops.base import Node, NotKnown

# Large enough for any window, and divisible by the usual strides and blocks.
_PROBES = (240, 480)
# A size is certain only if it is also the same at both extremes, since a slice may clip all that lies between.
_SMALLEST, _LARGEST = 1, 15_360
# In place of the probes, for a window that is longer than they are.
_LONG_PROBES = ((15_360, 30_720), (983_040, 1_966_080))
_MOST_GUESSES = 200
_MOST_FOLDED = 64  # elements


class Extent(NamedTuple):
    """What is known of a tensor. `shapes` and `values` have one entry if all three worlds agree."""

    shapes: tuple[Shape, ...]
    sizes: Shape | None = None  # what holds in every run: -1 where one may differ, None if even the rank may
    values: tuple[Array, ...] | None = None
    depends_on_data: bool = False

    @staticmethod
    def declared(tensor: Tensor, trusted: bool = False) -> "Extent":
        shape, signature = tensor.shape, tensor.shape_signature
        pattern = signature if -1 in signature and len(signature) == len(shape) else shape
        sizes = None
        if trusted and tensor.is_ranked and min(shape, default=0) >= 0 and len(signature) in (0, len(shape)):
            sizes = tuple(-1 if stated < 0 else size for size, stated in zip(shape, signature or shape))
        return Extent(_varying(shape, pattern) if -1 in pattern else (shape,), sizes)

    @property
    def signature(self) -> Shape:
        """For a model's file. Unlike `sizes`, it takes an operator that fits only the stored sizes to fix them."""
        return _agreed(self.shapes)


def result_extents(op: Node, operands: Sequence[Extent | None]) -> list[Extent]:
    """Raises NotKnown if the shapes depend on a run, and the rule's own error if it fails in every world."""
    present = [extent for extent in operands if extent]
    answers: dict[int, tuple[list[Shape], list[Array] | None]] = {}
    errors, worlds, warned = [], max((len(extent.shapes) for extent in present), default=1), len(op.warnings)
    for world in range(worlds):
        values = [e.values[world % len(e.values)] if e and e.values else None for e in operands]
        try:
            rules = Rules(shown(op, [e.shapes[world % len(e.shapes)] if e else () for e in operands], values))
            answers[world] = (shapes := _shapes(rules)), _folded(rules, shapes)
        except ChefError as error:
            errors.append(error)
    if worlds > 1:
        if not any(_has_elements(shapes) for shapes, _ in answers.values()):
            answers = _at_long_sizes(op, operands) or answers
        if any(_has_elements(shapes) for shapes, _ in answers.values()):  # so it is empty only for short inputs
            for text in [text for text, code in [*op.warnings.items()][warned:] if code == "weak"]:
                del op.warnings[text]
    if not answers:
        raise errors[0]
    certain = _certain_sizes(op, operands, [shapes for shapes, _ in answers.values()])
    if 0 in answers and errors:  # it works at the stored sizes only
        answers = {0: answers[0]}
    from_data = any(extent.depends_on_data for extent in present)
    extents = []
    for position, sizes in enumerate(certain):
        own = tuple(shapes[position] for shapes, _ in answers.values())
        if len(set(map(len, own))) > 1:  # as when Squeeze drops a size that is stored as 1
            own = own[:1]
        folded = tuple(arrays[position] for _, arrays in answers.values() if arrays)
        if 0 not in answers or any(-1 in shape for shape in own):
            extents.append(Extent(_varying(_agreed(own), _agreed(own)), sizes, None, from_data or -1 in own[0]))
        elif len(folded) == len(own):
            extents.append(Extent(own, sizes, folded, from_data))
        else:
            extents.append(Extent(own[:1], sizes) if len(set(own)) == 1 else Extent(own, sizes, None, from_data))
    return extents


def _has_elements(shapes: Sequence[Shape]) -> bool:
    return not any(0 in shape for shape in shapes)


def _at_long_sizes(op: Node, operands: Sequence[Extent | None]) -> dict[int, tuple[list[Shape], list[Array] | None]]:
    """Answers for the two worlds that are not the stored one."""
    patterns = [extent.signature if extent else () for extent in operands]
    for probes in _LONG_PROBES:
        with suppress(NotKnown, ChefError):
            found = [_shapes_for(op, operands, [_filled(pattern, probe) for pattern in patterns]) for probe in probes]
            if all(map(_has_elements, found)):
                return {world: (shapes, None) for world, shapes in enumerate(found, 1)}
    return {}


def may_fit(op: Node, operands: Sequence[Extent | None]) -> bool:
    """Whether the shape rule, which fails in all three worlds, holds for some other numbers as the varying sizes."""
    patterns = [extent.signature if extent else () for extent in operands]
    for position, tensor in enumerate(op.operands):
        # The worlds lose sight of a size that strides have brought down to 1 in each.
        if tensor and len(tensor.shape_signature) == len(patterns[position]) > 0 and not tensor.is_constant:
            patterns[position] = _agreed([patterns[position], tensor.shape_signature])
    results = [result.shape_signature or result.shape for result in op.outputs]
    for shapes in islice(_guesses(patterns, [*patterns, *results]), _MOST_GUESSES):
        try:
            _shapes_for(op, operands, shapes)
        except NotKnown:
            pass
        except ChefError:
            continue
        return True
    return False


def _guesses(patterns: Sequence[Shape], others: Sequence[Shape]) -> Iterator[list[Shape]]:
    """Sizes of the `others` in place of the varying ones: axis by axis, one for all, and one for a single axis."""
    places = [(n, axis) for n, pattern in enumerate(patterns) for axis, size in enumerate(pattern) if size == -1]
    if not places:
        return
    yield (alike := [_like_others(pattern, others) for pattern in patterns])
    shares = (_fixed_size(other) // max(_fixed_size(patterns[n]), 1) for other in others for n, _ in places)
    sizes = [
        size for size in dict.fromkeys([_LARGEST, *(size for other in others for size in other), *shares]) if size > 0
    ]
    for size in sizes:
        yield [_filled(pattern, size) for pattern in patterns]
    for size, (n, axis) in product(sizes, places):
        yield [*alike[:n], (*alike[n][:axis], size, *alike[n][axis + 1 :]), *alike[n + 1 :]]


def _shapes_for(op: Node, operands: Sequence[Extent | None], shapes: Sequence[Shape]) -> list[Shape]:
    """Of the computed values, only those hold that are the same in all worlds."""
    values = [e.values if e and e.values else () for e in operands]
    view = shown(
        op, shapes, [own[0] if own and all(np.array_equal(own[0], x) for x in own) else None for own in values]
    )
    view.warnings = {}
    return _shapes(Rules(view))


def _filled(pattern: Shape, size: int) -> Shape:
    return tuple(size if own == -1 else own for own in pattern)


def _fixed_size(pattern: Shape) -> int:
    return abs(math.prod(pattern))


def _like_others(pattern: Shape, others: Sequence[Shape]) -> Shape:
    """Each varying size is the largest that a tensor has along that axis, counted from the last."""
    along = [[other[axis] for other in others if len(other) >= -axis] for axis in range(-len(pattern), 0)]
    return tuple(max(1, *sizes) if own == -1 else own for own, sizes in zip(pattern, along))


def shown(op: Node, shapes: Sequence[Shape], values: Sequence[Array | None] = ()) -> Node:
    """The node with operands of these shapes, and with the channels of its images last."""
    operands = list(op.operands)
    for position, (tensor, shape) in enumerate(zip(op.operands, shapes)):
        if op.operator.layout == "NCHW" and len(shape) == 4 and op.chef.role(position).name in op.chef.images:
            shape = (shape[0], *shape[2:], shape[1])
        if tensor and shape != tensor.shape:
            operands[position] = tensor.like(shape=shape)
    return op.seeing(operands, {t: value for t, value in zip(operands, values) if t and value is not None})


def _shapes(rules: Rules) -> list[Shape]:
    shapes = rules.shapes()
    if rules.op.operator.layout == "NCHW" and rules.op.chef.images and shapes and len(image := shapes[0]) == 4:
        shapes[0] = (image[0], image[3], *image[1:3])
    return shapes


def _folded(rules: Rules, shapes: list[Shape]) -> list[Array] | None:
    """The values of the results, if they are few and need no run."""
    op, chef = rules.op, rules.op.chef
    if not chef.reads_shapes_only and not all(
        (tensor in op.known or tensor.is_constant) and tensor.size <= _MOST_FOLDED for tensor in op.inputs
    ):
        return None
    if chef.side_effects or not chef.has_kernel or rules.is_widened or op.operator.layout != "NHWC":
        return None
    with suppress(NotKnown, ChefError), np.errstate(all="ignore"):
        if all(-1 not in shape and math.prod(shape) <= _MOST_FOLDED for shape in shapes):
            rules.retype_results()
            op.results = [*rules.results(shapes)]
            rules.check()
            if chef.reads_shapes_only:
                return rules.kernel(shapes)(*shapes_as_values(op.operands))
            return rules.kernel(shapes)(*(op.value(n) if tensor else None for n, tensor in enumerate(op.operands)))
    return None


def _certain_sizes(op: Node, operands: Sequence[Extent | None], answers: list[list[Shape]]) -> list[Shape | None]:
    """No computed value counts, since a caller who resizes an input changes it."""
    patterns = [extent.sizes if extent else () for extent in operands]
    known = [pattern for pattern in patterns if pattern is not None]
    if len(known) < len(patterns) or any(-1 in shape for shape in answers[0]):
        return [None] * len(op.results)
    varies = any(-1 in pattern for pattern in known)
    for extreme in (_SMALLEST, _LARGEST) if varies or any(e and e.values for e in operands) else ():
        view = shown(op, [_filled(pattern, extreme) for pattern in known])
        view.warnings = {}
        try:
            answers = [*answers, _shapes(Rules(view))]
        except NotKnown:
            return [None] * len(op.results)
        except ChefError:
            if extreme == _LARGEST:  # so the worlds may have hidden what varies
                answers = [*answers, [(-1,) * len(shape) for shape in answers[0]]]
    return [_agreed(shapes) if len(set(map(len, shapes))) == 1 else None for shapes in zip(*answers)]


def _agreed(shapes: Sequence[Shape]) -> Shape:
    return shapes[0] if len(shapes) == 1 else tuple(s[0] if len(set(s)) == 1 else -1 for s in zip(*shapes))


def _varying(shape: Shape, signature: Shape) -> tuple[Shape, ...]:
    stored = tuple(1 if size == -1 else size for size in shape)
    return stored, *(tuple(probe if size == -1 else own for size, own in zip(signature, stored)) for probe in _PROBES)
