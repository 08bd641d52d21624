"""Values that take less text: one constant, small whole numbers, zeros, or a seeded filler."""

import math
from collections.abc import Hashable, Iterator

import numpy as np

from chef.errors import Invalid
from chef.fuzzing.reducing.editing import Edit
from chef.fuzzing.reducing.search import Step
from chef.fuzzing.reducing.steps.numbers import rounded
from chef.fuzzing.reducing.steps.sources import sources_of
from chef.fuzzing.specimen import Specimen, Uniform
from chef.model import Tensor
from chef.model.types import BOOL, STRING, Array
from chef.recipe.syntax.literals import narrowed, write_values

_MOST_LISTED = 12  # a filler is plainer than more values than these
_MOST_PARTS = 16  # of a tensor, each of which is zeroed by itself
_MOST_MEASURED = 256


def constant_inputs(specimen: Specimen) -> Iterator[Step]:
    """A constant stands in its operation, where an input takes two lines. The first input stays."""
    sources = [source for source in sources_of(specimen) if source.tensor in specimen.inputs]
    outputs = specimen.model.subgraphs[0].outputs
    others = [source.tensor for source in sorted(sources, key=lambda source: source.kind != "data")[1:]]
    if len(others := [tensor for tensor in others if tensor not in outputs]) > 1:
        yield Step("all", _make_constant, (others,))
    for tensor in others:
        yield Step(tensor.name, _make_constant, ([tensor],))


def _make_constant(edit: Edit, tensors: list[Tensor]) -> None:
    for tensor in tensors:
        edit.make_constant(edit.twin[tensor], edit.source.inputs[tensor])


def plainer_values(specimen: Specimen) -> Iterator[Step]:
    """Biases and weights first, so that the input is the one that stays varied."""
    sources = [
        s.tensor
        for s in sources_of(specimen)
        if not (s.is_setting and s.tensor.type.is_integer and s.tensor.size <= _MOST_LISTED)
    ]
    sources += [part for tensor in sources for part in tensor.block_parameters()]
    for number, tensor in reversed(list(enumerate(sources))):
        if not tensor.size or not (tensor.is_constant or tensor in specimen.inputs):
            continue
        try:
            values = tensor.values() if tensor.is_constant else specimen.inputs[tensor]
        except Invalid:
            continue
        own = _weight_of_filler(specimen.fillers[tensor], values) if tensor in specimen.fillers else _weight(values)
        for key, other in _strings(values) if tensor.type == STRING else _numbers(tensor, values):
            if isinstance(other, Uniform):
                if _weight_of_filler(other, values) < own:
                    yield Step((number, key), _fill, (tensor, other))
            elif _weight(other) < own:
                yield Step((number, key), _store, (tensor, other))


def _weight(values: Array) -> tuple[float, float]:
    """About the length of their text, and then their size."""
    flat = values.ravel()
    flat = flat[:1] if (flat == flat[0]).all() else flat
    some = flat[:: math.ceil(flat.size / _MOST_MEASURED)]
    if flat.dtype == object:
        return flat.size + sum(map(len, flat)), 0
    length = sum(len(text) + 2 for text in write_values(some)) * flat.size / some.size
    return length, float(np.nan_to_num(np.abs(some.astype(np.complex128))).clip(max=1e30).sum())


def _weight_of_filler(filler: Uniform, values: Array) -> tuple[float, float]:
    if values.size <= _MOST_LISTED:
        return math.inf, 0
    return 3 * _MOST_LISTED + (len(str(filler.low)) + len(str(filler.high))) / 100, filler.high - filler.low


def _strings(values: Array) -> Iterator[tuple[Hashable, Array | Uniform]]:
    yield "one", np.full(values.shape, b"a", object)
    letters = {text: bytes([ord("a") + n % 26]) for n, text in enumerate(dict.fromkeys(values.flat))}
    yield "letters", np.array([letters[text] for text in values.flat], object).reshape(values.shape)


def _numbers(tensor: Tensor, values: Array) -> Iterator[tuple[Hashable, Array | Uniform]]:
    kind = tensor.type
    low, high = (0, 1) if kind == BOOL else kind.range if kind.is_integer else (-6e4, 6e4)
    real = np.nan_to_num(values.real.astype(float)).clip(-1e30, 1e30)
    ends = [*dict.fromkeys([real.max().item(), real.min().item()])]

    def typed(numbers: Array | float) -> Array:
        array = np.broadcast_to(np.clip(numbers, max(low, -(2**53)), min(high, 2**53)), values.shape)
        return narrowed(array, kind) if kind.is_float else array.astype(kind.dtype)

    for constant in dict.fromkeys([0, 1, -1, 10, *(rounded(end, 1) for end in ends)]):
        yield ("constant", constant), typed(constant)
    for index in dict.fromkeys([real.argmax(), real.argmin()]):
        yield ("constant", real.flat[index]), np.full_like(values, values.flat[index])
    if values.size <= _MOST_LISTED:
        ramp = np.arange(1, values.size + 1).reshape(values.shape)
        yield from ((("ramp", factor), typed(ramp * factor)) for factor in (1, -1, 10))
    elif (kind.dtype.kind != "c" and kind.bits >= 8) or kind.is_integer:
        reach = max(map(abs, ends))
        spans = [(-1, 1), (-9, 9), (-rounded(reach, 1), rounded(reach, 1))]
        spans += [(rounded(min(ends), digits), rounded(max(ends), digits)) for digits in (1, 2, 3)]
        for span in spans:
            first, last = (min(max(end, low), high) for end in span)
            yield span, Uniform(first, last) if kind.is_float else Uniform(int(first), int(last))
    yield "whole", typed(np.rint(real))
    for digits in (1, 2, 3) if values.size <= _MOST_MEASURED else ():
        yield ("digits", digits), typed(np.reshape([rounded(each, digits) for each in real.flat], values.shape))
    yield from _partly_plain(values, typed(0), typed(1))


def _partly_plain(values: Array, zeros: Array, ones: Array) -> Iterator[tuple[Hashable, Array]]:
    """Ever shorter runs of them are zeroed. At last each of a few values is made 1."""
    length = values.size
    while length > 1 and values.size / length < _MOST_PARTS:
        length = (length + 1) // 2
        for start in range(0, values.size, length):
            yield ("zeros", start, length), _mixed(values, zeros, start, length)
    for index in range(values.size) if 1 < values.size <= _MOST_LISTED else ():
        yield ("one", index), _mixed(values, ones, index, 1)


def _mixed(values: Array, others: Array, start: int, length: int) -> Array:
    mixed = values.copy()
    mixed.flat[start : start + length] = others.flat[start : start + length]
    return mixed


def _store(edit: Edit, tensor: Tensor, values: Array) -> None:
    edit.store(edit.twin[tensor], values)


def _fill(edit: Edit, tensor: Tensor, filler: Uniform) -> None:
    edit.fill(edit.twin[tensor], filler)
