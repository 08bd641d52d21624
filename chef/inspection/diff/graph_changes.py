"""The differences between two graphs whose operators are paired."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import Any

from chef.analysis.names import mentions
from chef.analysis.uses import used_tensors
from chef.errors import ChefError
from chef.inspection.diff.alignment import in_order
from chef.inspection.diff.flow import Numbering, Source
from chef.inspection.diff.pairing import Pairing, Pairs
from chef.inspection.fingerprints import operator_fingerprint
from chef.inspection.payloads import payload_options, spread
from chef.inspection.value_text import array_change, bytes_change, field_changes, listed, shown
from chef.model import Model, Operator, Tensor
from chef.ops.registry import chef_of


class GraphChanges:
    """Operators go by their numbers in the first graph, added ones by those in the second.

    `same_graph(a, b)` says whether two calls lead to one graph.
    """

    def __init__(
        self,
        models: tuple[Model, Model],
        pairing: Pairing,
        numbering: Numbering,
        same_graph: Callable[[int, int], bool],
        strict: bool,
    ) -> None:
        self.models, self.pairing, self.a, self.b = models, pairing, pairing.a, pairing.b
        self._numbering, self._same_graph, self._strict = numbering, same_graph, strict
        self._mentions = mentions(self.a.graph), mentions(self.b.graph)
        self._compared: set[tuple[Tensor, Tensor]] = set()
        self._variables: tuple[dict[Tensor, Tensor], dict[Tensor, Tensor]] = {}, {}

    def lines(self) -> Iterator[str]:
        yield from self._inputs()
        pairs = self.pairing.operators
        moved = self._moved()
        added = [number for number in reversed(range(len(self.b.operators))) if number not in pairs.back]
        for number, operator in enumerate(self.a.operators):
            if number not in pairs.forth:
                yield self._lone_operator(0, number, "removed")
                continue
            while added and added[-1] < pairs.forth[number]:
                yield self._lone_operator(1, added.pop(), "added")
            changes = [f"moved to place {pairs.forth[number]}"] * (number in moved)
            for change in (*changes, *self._operator(number, pairs.forth[number])):
                yield f"operator {number} ({chef_of(operator).name}): {change}"
        for number in reversed(added):
            yield self._lone_operator(1, number, "added")
        yield from self._outputs()
        yield from self._unused_tensors()
        if self._strict:
            yield from field_changes(*(_fields(f.graph, "name", "debug_metadata_index") for f in (self.a, self.b)))

    def is_same_end(self, a: Tensor, b: Tensor) -> bool:
        """For the tensors that a signature names."""
        sources = self.a.source_of.get(a), self.b.source_of.get(b)
        if sources == (None, None):
            return self._numbering.tensor(a) == self._numbering.tensor(b)
        return self.pairing.is_same(*sources) or self.pairing.is_detour(*sources)

    def name(self, side: int, tensor: Tensor | None) -> str:
        return self._mentions[side].get(tensor, f'"{tensor.name}"') if tensor else "null"

    def _names(self, side: int, tensors: Sequence[Tensor | None]) -> str:
        return f"[{listed([self.name(side, tensor) for tensor in tensors])}]"

    def _typed(self, side: int, tensor: Tensor | None) -> str:
        return self.name(side, tensor) + (f" {tensor.type}{list(tensor.shape)}" if tensor else "")

    def _inputs(self) -> Iterator[str]:
        a, b, pairs = self.a.graph.inputs, self.b.graph.inputs, self.pairing.inputs
        if len(a) != len(b) or any(x != y for x, y in pairs.forth.items()):
            yield f"inputs: {self._names(0, a)} -> {self._names(1, b)}"
        for x, y in sorted(pairs.forth.items()):
            yield from self._tensor("input", a[x], b[y])
            yield from self._renamed(f"input {x}", a[x], b[y])

    def _outputs(self) -> Iterator[str]:
        a, b = self.a.graph.outputs, self.b.graph.outputs
        sources = list(zip(self.a.sources[-1], self.b.sources[-1]))
        rewired = [place for place, pair in enumerate(sources) if self._is_rewired(a[place], b[place], *pair)]
        if rewired or len(a) != len(b):
            first = rewired[0] if rewired else 0
            start = f" from {first} on" if first else ""
            yield f"outputs{start}: {self._names(0, a[first:])} -> {self._names(1, b[first:])}"
            return
        for place, pair in enumerate(sources):
            if pair == (None, None):
                yield from self._tensor("output", a[place], b[place])
            if not self.pairing.is_detour(*pair):
                yield from self._renamed(f"output {place}", a[place], b[place])

    def _renamed(self, what: str, a: Tensor | None, b: Tensor | None) -> Iterator[str]:
        if self.pairing.named_ends and a and b and a.name != b.name and not self._strict:  # which compares every name
            yield f'{what}: name: "{a.name}" -> "{b.name}"'

    def _moved(self) -> set[int]:
        """Order means something among the operators that have effects, and between a result and its readers."""
        pairs = [
            (a, b)
            for a, b in sorted(self.pairing.operators.forth.items())
            if self._strict or _has_effects(self.a.operators[a])
        ]
        return {number for number, _ in {*pairs} - {*in_order(pairs)}}

    def _lone_operator(self, side: int, number: int, verb: str) -> str:
        flow = (self.a, self.b)[side]
        operator = flow.operators[number]
        results = listed([self._typed(side, tensor) for tensor in operator.outputs])
        readers = [
            f"output {position}" if user == len(flow.operators) else f"operator {user}"
            for _, user, position in flow.users[number]
        ]
        line = f"operator {number} ({chef_of(operator).name}) {verb}: {self._names(side, operator.inputs)}"
        return line + f" -> {results}" * bool(results) + f", for {listed([*dict.fromkeys(readers)])}" * bool(readers)

    def _operator(self, a_number: int, b_number: int) -> Iterator[str]:
        a, b = self.a.operators[a_number], self.b.operators[b_number]
        if self.a.kinds[a_number] != self.b.kinds[b_number] and chef_of(a).name != chef_of(b).name:
            yield f"replaced by {chef_of(b).name}"
        else:
            if self.a.settings[a_number] != self.b.settings[b_number]:
                yield self._settings(a, b)
            yield from self._calls(a, b)
            if self._strict:
                yield from field_changes(_operator_storage(a), _operator_storage(b))
        yield from self._operands(a_number, b_number)
        for noun, x, y in (("result", a.outputs, b.outputs), ("intermediate", a.intermediates, b.intermediates)):
            if len(x) != len(y):
                yield f"{noun}s: {self._names(0, x)} -> {self._names(1, y)}"
            for pair in zip(x, y):
                yield from self._tensor(noun, *pair)

    def _settings(self, a: Operator, b: Operator) -> str:
        x, y = operator_fingerprint(a, self.models[0]), operator_fingerprint(b, self.models[1])
        changes = field_changes(*(side._replace(options=(), digest=b"")._asdict() for side in (x, y)))
        options = dict(x.options), dict(y.options)
        changes += field_changes(*map(spread, options)) or field_changes(*options)
        if x.digest != y.digest:
            maps = payload_options(a), payload_options(b)
            decoded = field_changes(maps[0], maps[1]) if maps[0] is not None and maps[1] is not None else []
            changes += decoded or [f"custom options: {bytes_change(a.custom_options, b.custom_options)}"]
        return "; ".join(changes)

    def _calls(self, a: Operator, b: Operator) -> Iterator[str]:
        x, y = a.subgraphs_by_option(), b.subgraphs_by_option()
        changes = [
            f"{field}: {shown(x.get(field))} -> {shown(y.get(field))}"
            for field in {**x, **y}
            if not all([*map(self._same_graph, x.get(field, ()), y.get(field, ()))])
            or len(x.get(field, ())) != len(y.get(field, ()))
        ]
        if changes:
            yield f"calls other graphs: {'; '.join(changes)}"

    def _operands(self, a_number: int, b_number: int) -> Iterator[str]:
        a, b = self.a.operands[a_number], self.b.operands[b_number]
        chef = chef_of(self.a.operators[a_number])
        rewired = []
        for position, (x, y, from_a, from_b) in enumerate(
            zip_longest(a, b, self.a.sources[a_number], self.b.sources[b_number])
        ):
            role = chef.role(position).name
            if self._is_rewired(x, y, from_a, from_b):
                rewired.append(f"operand {position} ({role}): {self.name(0, x)} -> {self.name(1, y)}")
            elif from_a is None and from_b is None:
                yield from self._tensor(role, x, y)
            elif from_a and from_b and (from_a.operator < a_number) != (from_b.operator < b_number):
                when = "before" if from_a.operator < a_number else "after"
                yield f"now reads {self.name(1, y)} {when} it is computed"
        if rewired:
            yield listed(rewired)
        elif len(a) != len(b):  # an absent operand may be written or left out, and kernels count them
            yield f"operands: {self._names(0, a)} -> {self._names(1, b)}"

    def _is_rewired(self, a: Tensor | None, b: Tensor | None, from_a: Source | None, from_b: Source | None) -> bool:
        if a is None or b is None:
            return a is not b
        if from_a or from_b:
            return not (self.pairing.is_same(from_a, from_b) or self.pairing.is_detour(from_a, from_b))
        # A constant is its values, and a variable is also who else uses it.
        forth, back = self._variables
        return a.is_variable and b.is_variable and (forth.setdefault(a, b), back.setdefault(b, a)) != (b, a)

    def _tensor(self, role: str, a: Tensor | None, b: Tensor | None) -> Iterator[str]:
        """One line for each pair that differs, however many operators use it."""
        pending = [(role, a, b)]
        while pending:
            role, a, b = pending.pop()
            if a is None or b is None:
                if a is not b:
                    yield f"{role}: {self.name(0, a)} -> {self.name(1, b)}"
            elif (a, b) not in self._compared:
                self._compared.add((a, b))
                if changes := self._tensor_changes(a, b):
                    yield f"{role} {self.name(0, a)}: {'; '.join(changes)}"
                if a.quant and b.quant and (x := a.quant.blocks) and (y := b.quant.blocks):
                    pending += [
                        ("block zero points", x.zero_points, y.zero_points),
                        ("block scales", x.scales, y.scales),
                    ]

    def _tensor_changes(self, a: Tensor, b: Tensor) -> list[str]:
        changes = []
        if self._numbering.tensor(a) != self._numbering.tensor(b):
            x, y = self._numbering.fingerprint(a), self._numbering.fingerprint(b)
            changes = field_changes(x._replace(digest=b"")._asdict(), y._replace(digest=b"")._asdict())
            if x.digest != y.digest:
                changes.append(_data_change(a, b))
        if self._strict:
            written = field_changes(*(_fields(tensor, "name", "has_rank", "shape_signature") for tensor in (a, b)))
            changes += [change for change in written if change not in changes]
        return changes

    def _unused_tensors(self) -> Iterator[str]:
        """One that an edit left behind is no news: the other graph still has its like."""
        graphs = self.a.graph, self.b.graph
        needed = [*map(used_tensors, graphs)]
        a, b = unused = [[t for t in graph.tensors if t not in own] for graph, own in zip(graphs, needed)]
        if not a and not b:
            return
        used = [{*map(self._numbering.tensor, own)} for own in needed]
        pairs = Pairs()
        pairs.match(*([(t.name, self._numbering.tensor(t)) for t in side] for side in unused), unique=False)
        pairs.match(map(self._numbering.tensor, a), map(self._numbering.tensor, b), unique=False)
        pairs.match(*([tensor.name for tensor in side] for side in unused), unique=False)
        for x, y in sorted(pairs.forth.items()):
            yield from self._tensor("unused tensor", a[x], b[y])
        for side, (paired, verb) in enumerate(((pairs.forth, "removed"), (pairs.back, "added"))):
            for place, tensor in enumerate(unused[side]):
                if place not in paired and (self._strict or self._numbering.tensor(tensor) not in used[1 - side]):
                    yield f"unused tensor {self._typed(side, tensor)} {verb}"


def _fields(item: Any, *names: str) -> dict[str, Any]:
    return {name: getattr(item, name) for name in names}


def _operator_storage(operator: Operator) -> Mapping[str, Any]:
    table = f"{operator.options_table}{', absent' * (operator.options is None)}" if operator.options_table else None
    return {"stored table": table} | _fields(operator, "debug_metadata_index", "custom_options_outside")


def _has_effects(operator: Operator) -> bool:
    return chef_of(operator).side_effects or any(tensor.is_variable for tensor in operator.tensors())


def _data_change(a: Tensor, b: Tensor) -> str:
    x, y = (tensor.buffer.data if tensor.buffer else b"" for tensor in (a, b))
    if len(x) and len(y) and (a.type, a.shape) == (b.type, b.shape):
        with suppress(ChefError):  # a buffer that does not fit its tensor is compared as bytes
            if change := array_change(a.values(), b.values()):
                return change if a.size > 1 else f"value: {change}"
    return f"data: {bytes_change(x, y)}"
