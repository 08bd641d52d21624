"""Shorter axes, and fewer."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from chef.fuzzing.reducing.editing import Edit
from chef.fuzzing.reducing.search import Step
from chef.fuzzing.reducing.steps.numbers import smaller
from chef.fuzzing.reducing.steps.sources import sources_of
from chef.fuzzing.specimen import Specimen
from chef.model import Tensor
from chef.model.types import Shape
from chef.ops.registry import chef_of

Axis = tuple[int, int]  # the number of a source, and one of its axes

_CAPS = (1, 2, 4)
_MOST_DIVISOR = 16
_GAIN = 10
_MOST_SPREAD = 300  # elements


def shorter_axes(specimen: Specimen) -> Iterator[Step]:
    """The operands that must follow an axis are found as the operators are refitted."""
    sources = sources_of(specimen)
    tensors = [source.tensor for source in sources]
    data = [source.tensor for source in sources if not source.is_setting]
    for cap in _CAPS:
        if shapes := {t: tuple(min(size, cap) for size in t.shape) for t in data if max(t.shape, default=0) > cap}:
            yield Step(("all", cap), _resize, (shapes,))
            yield Step(("amplified", cap), _resize_and_amplify, (shapes,))
    by_size = defaultdict(list)
    for number, tensor in enumerate(tensors):
        for axis, size in enumerate(tensor.shape):
            by_size[size].append((number, axis))
    for size, axes in sorted(by_size.items(), reverse=True):
        together = tuple(axis for axis in axes if not sources[axis[0]].is_setting)
        for group in [together] * (len(together) > 1) + [(axis,) for axis in axes]:
            yield from _cuts(tensors, group, size)


def _cuts(tensors: list[Tensor], group: tuple[Axis, ...], size: int) -> Iterator[Step]:
    def cut(new: int, from_end: bool) -> Step:
        shapes = {
            tensors[number]: tuple(new if (number, n) in group else old for n, old in enumerate(tensors[number].shape))
            for number, _ in group
        }
        # What the far end holds changes with each cut.
        return Step((group, new, from_end and size), _resize, (shapes, from_end))

    divisors = (size // part for part in range(_MOST_DIVISOR, 1, -1) if size % part == 0)
    for new in sorted({*smaller(size, 1), *divisors, (size + 1) // 2} - {size}) if size > 1 else ():
        yield cut(new, False)
        if new in (1, 2, (size + 1) // 2, size - 1):
            yield cut(new, True)


def fewer_axes(specimen: Specimen) -> Iterator[Step]:
    """All in one, and then each merged with a neighbour."""
    data = [source.tensor for source in sources_of(specimen) if not source.is_setting]
    for number, tensor in enumerate(data):
        shape = tensor.shape
        alike = [other for other in data if other.shape == shape]
        for axis in (None, *range(tensor.rank)) if tensor.rank > 1 else ():
            new = (tensor.size,) if axis is None else _merged(shape, axis)
            for group in [alike] * (len(alike) > 1) + [[tensor]]:
                yield Step((number, shape, axis, len(group)), _drop_axis, (dict.fromkeys(group, new), axis))


def no_broadcasts(specimen: Specimen) -> Iterator[Step]:
    """Operands of one shape are plainer, even if one of them has to grow."""
    for number, operator in enumerate(specimen.model.subgraphs[0].operators):
        if chef_of(operator).elementwise and (result := operator.outputs[0]):
            smaller_ones = [tensor for tensor in operator.inputs if tensor and tensor.shape != result.shape]
            if smaller_ones and result.size <= _MOST_SPREAD:
                yield Step(number, _spread, (smaller_ones, result.shape))


def _spread(edit: Edit, tensors: list[Tensor], shape: Shape) -> None:
    for tensor in map(edit.twin.__getitem__, tensors):
        edit.resize(tensor, (1,) * (len(shape) - tensor.rank) + tensor.shape)
        edit.resize(tensor, shape)  # which repeats its values


def _merged(shape: Shape, axis: int) -> Shape:
    first = min(axis, len(shape) - 2)
    return (*shape[:first], shape[first] * shape[first + 1], *shape[first + 2 :])


def _drop_axis(edit: Edit, shapes: Mapping[Tensor, Shape], axis: int | None) -> None:
    edit.dropped_axis = axis
    _resize(edit, shapes)


def _resize(edit: Edit, shapes: Mapping[Tensor, Shape], from_end: bool = False) -> None:
    edit.cuts_from_end = from_end
    for tensor, shape in shapes.items():
        edit.resize(edit.twin[tensor], shape)


def _resize_and_amplify(edit: Edit, shapes: Mapping[Tensor, Shape]) -> None:
    """A sum of fewer terms may be too small for its error to show."""
    _resize(edit, shapes)
    for tensor, values in list(edit.inputs.items()):
        if tensor.is_quantized:
            louder = (values.astype(np.int64) - tensor.zero_point) * _GAIN + tensor.zero_point
            edit.store(tensor, np.clip(louder, *tensor.type.range))
