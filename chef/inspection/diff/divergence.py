"""Runs two models on the same inputs, and finds the first tensor at which their values part."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from chef.analysis.names import mentions
from chef.errors import ChefError, count, located, printable
from chef.inspection.diff.flow import INPUT, Flow, Numbering, Source
from chef.inspection.diff.pairing import Pairing
from chef.inspection.value_text import values_change
from chef.model import Model, Tensor
from chef.model.types import Array
from chef.numerics import affine
from chef.numerics.comparison import OtherForm, Tolerance, compare
from chef.ops.registry import chef_of
from chef.runtime.interface import Inputs, Interface, interface
from chef.runtime.runner import Runtime


def divergence(
    a: Model, b: Model, inputs: dict[str, Array], share: float, signature: str | None, arithmetic: str, seed: int
) -> list[str]:
    """A line for the first tensor that differs, and one for each output that does. `inputs` are the first model's.

    `share` is that of a `Tolerance`. Integers of one quantization are equal.
    """
    tolerance = Tolerance().overridden(share, 0)
    ends = interface(a, signature), interface(b, signature)
    for noun, sides in (("input", [end.inputs for end in ends]), ("output", [end.outputs for end in ends])):
        if len(sides[0]) != len(sides[1]):
            raise ChefError(f"the first model has {count(len(sides[0]), noun)}, and the second {len(sides[1])}")
    numbering = Numbering()
    flows = [Flow(model, model.subgraphs[end.graph], numbering) for model, end in zip((a, b), ends)]
    fed, outputs = _partners(ends[0].inputs, ends[1].inputs), _partners(ends[0].outputs, ends[1].outputs)
    with located("the second model"):
        second = Runtime(b, arithmetic=arithmetic, seed=seed)
        inputs = _shared_inputs(second, signature, ends[0], fed) | inputs
    with located("the first model"):
        a_values = _values(Runtime(a, arithmetic=arithmetic, seed=seed), inputs, signature)
    with located("the second model"):
        b_values = _values(second, {name: _as_input(a_values[x], x, y) for name, (x, y) in fed.items()}, signature)

    @cache
    def change(x: Tensor, y: Tensor) -> str | None:
        return _value_change(x, a_values[x], y, b_values[y], tolerance)

    pairing = Pairing(flows[0], flows[1], named_ends=True)
    places = [p for p in _inner_places(pairing) if p.a in a_values and p.b in b_values and not p.a.type.is_opaque]
    places += [_Place(*pair) for pair in outputs.values()]
    places.sort(key=lambda place: flows[0].source_of.get(place.a, Source(INPUT, 0)))
    changes = {place: change(place.a, place.b) for place in places}
    lines = []
    for first in _without_rewrites(pairing, changes)[:1]:
        names = dict.fromkeys([_described(flows[0], first.a), _described(flows[1], first.b)])
        lines.append(f"first to diverge: {' against '.join(names)}: {changes[first]}")
    lines += [f'output "{name}": {found}' for name, pair in outputs.items() if (found := change(*pair))]
    return [printable(line) for line in lines]


def _partners(a: dict[str, Tensor], b: dict[str, Tensor]) -> dict[str, tuple[Tensor, Tensor]]:
    """By the second model's names. Ends are paired by name if both models have the same names, else by position."""
    ordered = [a[name] for name in b] if a.keys() == b.keys() else a.values()
    return dict(zip(b, zip(ordered, b.values())))


def _values(runtime: Runtime, inputs: Inputs, signature: str | None) -> dict[Tensor, Array]:
    values: dict[Tensor, Array] = {}
    outputs = runtime.run_observed(inputs, values.__setitem__, signature=signature)
    return values | dict(zip(interface(runtime.model, signature).outputs.values(), outputs.values()))


def _shared_inputs(
    second: Runtime, signature: str | None, first: Interface, fed: Mapping[str, tuple[Tensor, Tensor]]
) -> dict[str, Array]:
    """Where only the second model quantizes an input, it is drawn for that one, so that both can hold the values."""
    narrower = {name: (x, y) for name, (x, y) in fed.items() if x.type.is_float and y.is_quantized}
    drawn = second.draw_inputs(signature=signature) if narrower else {}
    names = {tensor: name for name, tensor in first.inputs.items()}
    return {names[x]: _as_input(drawn[name], y, x) for name, (x, y) in narrower.items() if x.shape == y.shape}


class _Place(NamedTuple):
    """A tensor of each model, at the same point of the computation."""

    a: Tensor
    b: Tensor
    readers: tuple[int, int] | None = None  # None at an end of the graph
    same_source: bool = True
    must_agree: bool = True


def _inner_places(pairing: Pairing) -> Iterator[_Place]:
    """The values that paired operators read. Their results would not do: a fused operator gives another's."""
    a, b = pairing.a, pairing.b
    for x, y in pairing.operators.forth.items():
        # An operator that changed may have absorbed the one before it, and then reads other values rightly.
        unchanged = a.contents[x] == b.contents[y]
        for position, (from_a, from_b) in enumerate(zip(a.sources[x], b.sources[y])):
            same, first, second = pairing.is_same(from_a, from_b), a.operands[x][position], b.operands[y][position]
            if first and second and from_a and from_b:
                yield _Place(first, second, (x, y), same, must_agree=unchanged or same)
        if not a.users[x] and not b.users[y]:
            yield from (_Place(s, t) for s, t in zip(a.operators[x].outputs, b.operators[y].outputs) if s and t)


def _without_rewrites(pairing: Pairing, changes: Mapping[_Place, str | None]) -> list[_Place]:
    """The places that differ, less those inside a part that was rewritten and gives the same values again."""
    differing = [place for place, change in changes.items() if change and place.must_agree]
    harmful, rewritten = [], []
    for side, (flow, paired) in enumerate([(pairing.a, pairing.operators.forth), (pairing.b, pairing.operators.back)]):
        agreed = {(place.a, place.b)[side] for place, change in changes.items() if not change}
        wrong_ends = {(place.a, place.b)[side] for place in differing if not place.readers}
        numbered = list(enumerate(flow.operators))
        last = {number for number, op in numbered if not op.outputs or not wrong_ends.isdisjoint(op.outputs)}
        harmful.append(_leading_to(flow, last, agreed))
        rewritten.append(_leading_to(flow, {number for number, _ in numbered if number not in paired}, agreed))

    def counts(place: _Place) -> bool:
        if place.readers is None or any(map(set.__contains__, harmful, place.readers)):
            return True
        return place.same_source and not any(map(set.__contains__, rewritten, place.readers))

    return list(filter(counts, differing))


def _leading_to(flow: Flow, goals: set[int], agreed: set[Tensor]) -> set[int]:
    """These operators, and those whose results reach one without passing a tensor on which the models agree."""
    found, read = set(goals), set[Tensor | None]()
    for number, operator in reversed(list(enumerate(flow.operators))):
        if number in found or any(t and t in read and t not in agreed for t in operator.outputs):
            found.add(number)
            read.update(operator.inputs)
    return found


def _described(flow: Flow, tensor: Tensor) -> str:
    name, source = mentions(flow.graph)[tensor], flow.source_of.get(tensor)
    if source is None or source.operator == INPUT:
        return name
    return f"{name} of operator {source.operator} ({chef_of(flow.operators[source.operator]).name})"


def _same_encoding(a: Tensor, b: Tensor) -> bool:
    return (a.type, a.scale, a.zero_point) == (b.type, b.scale, b.zero_point) or (a.type == b.type and a.type.is_float)


def _holds_reals(tensor: Tensor) -> bool:
    return tensor.type.is_float or (tensor.type.is_integer and 0 < tensor.scale < np.inf)


def _reals(values: Array, tensor: Tensor) -> Array:
    return values.astype(np.float64) if tensor.type.is_float else affine.to_real(values, tensor)


def _as_input(values: Array, a: Tensor, b: Tensor) -> Array:
    """The same real numbers in the second model's type, so that a model can be held against its quantized form."""
    if _same_encoding(a, b) or not (_holds_reals(a) and _holds_reals(b)):
        return values
    reals = _reals(values, a)
    return reals.astype(b.type.dtype) if b.type.is_float else affine.to_stored(reals, b)


def _value_change(a: Tensor, x: Array, b: Tensor, y: Array, tolerance: Tolerance) -> str | None:
    if not _same_encoding(a, b) and _holds_reals(a) and _holds_reals(b):
        found = compare(_reals(y, b), _reals(x, a), tolerance)
    else:
        found = compare(y, x, tolerance, a)
    if isinstance(found, OtherForm):
        return f"{a.type}{list(x.shape)} -> {b.type}{list(y.shape)}"
    return values_change(found) if found else None
