"""What differs in meaning between two models, whatever their byte layout and numbering."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from chef.analysis.effects import called_graphs
from chef.errors import count, printable
from chef.files import Bytes
from chef.inspection.diff.flow import Flow, Numbering
from chef.inspection.diff.graph_changes import GraphChanges
from chef.inspection.diff.pairing import Pairing, Pairs
from chef.inspection.fingerprints import digest
from chef.inspection.value_text import bytes_change, field_changes, listed
from chef.model import Buffer, Model, Opcode, Signature, Tensor
from chef.model.collector import paused_collector

_T = TypeVar("_T")


def differences(a: Model, b: Model, strict: bool = False) -> list[str]:
    """A line for each. `strict` adds what no run depends on, such as inner names and the order of operators."""
    with paused_collector():
        return [printable(line) for line in _ModelChanges(a, b, strict).lines()]


class _ModelChanges:
    def __init__(self, a: Model, b: Model, strict: bool) -> None:
        self.models, self.strict = (a, b), strict
        self.numbering = Numbering()
        self.flows = [[Flow(model, graph, self.numbering) for graph in model.subgraphs] for model in (a, b)]
        self.graphs = Pairs()
        self.compared: dict[int, GraphChanges] = {}
        self.waiting: deque[int] = deque()

    def lines(self) -> Iterator[str]:
        a, b = self.models
        yield from self._graphs()
        yield from self._named(
            "signature", *([(s.key, s) for s in m.signatures] for m in (a, b)), change=self._signature
        )
        yield from self._named(
            "metadata", *([(n, _data(buffer)) for n, buffer in m.metadata] for m in (a, b)), change=_bytes
        )
        yield from self._named("associated file", a.associated_files, b.associated_files, change=_bytes)
        listed_buffers = ([(str(n), _data(buffer)) for n, buffer in enumerate(m.metadata_buffers)] for m in (a, b))
        yield from self._named("metadata_buffer", *listed_buffers, change=_bytes)
        yield from (f"appended bytes: {change}" for change in _bytes(a.trailer, b.trailer))
        outside = (
            [(name, m.external_files[name]) for name in a.external_files if name in b.external_files] for m in (a, b)
        )
        yield from self._named("external file", *outside, change=_bytes)
        yield from self._unused_buffers()
        yield from self._unused_opcodes()
        names = ["description", "version", "external_buffer_groups", "external_buffers", "trailer_offset"]
        names += ["offset_layout"] * self.strict
        yield from field_changes(*({name: getattr(model, name) for name in names} for model in (a, b)))

    def _graphs(self) -> Iterator[str]:
        """Graphs are paired by content, else by the signatures and operators that call them, else by name or order."""
        a, b = self.models
        if a.subgraphs and b.subgraphs:
            self.graphs.add(0, 0)
        self.graphs.match(*([tuple(sorted(flow.contents)) or None for flow in flows] for flows in self.flows))
        self.waiting += sorted(self.graphs.forth)
        signed = {signature.key: signature.subgraph for signature in b.signatures}
        for signature in a.signatures:
            self._same_graph(signature.subgraph, signed.get(signature.key, -1))
        yield from self._waiting_graphs()
        # The graphs of an added or removed operator are part of its line.
        told = [self._called_by_lone_operators(side) for side in (0, 1)]
        names = [[None if n in own else g.name for n, g in enumerate(m.subgraphs)] for m, own in zip((a, b), told)]
        self.graphs.match(*names)
        self.graphs.match(*([None if name is None else 0 for name in side] for side in names), unique=False)
        self.waiting += sorted(set(self.graphs.forth) - set(self.compared))
        yield from self._waiting_graphs()
        for side, (paired, verb) in enumerate(((self.graphs.forth, "removed"), (self.graphs.back, "added"))):
            for number, graph in enumerate(self.models[side].subgraphs):
                if number not in paired and number not in told[side]:
                    yield f'graph {number} "{graph.name}" {verb}: {count(len(graph.operators), "operator")}'

    def _waiting_graphs(self) -> Iterator[str]:
        while self.waiting:
            number = self.waiting.popleft()
            a, b = self.flows[0][number], self.flows[1][self.graphs.forth[number]]
            changes = GraphChanges(
                self.models, Pairing(a, b, named_ends=number == 0), self.numbering, self._same_graph, self.strict
            )
            self.compared[number] = changes
            place = f'graph {number} "{a.graph.name}": ' if number else ""
            yield from (place + line for line in changes.lines())

    def _same_graph(self, a: int, b: int) -> bool:
        if not (0 <= a < len(self.flows[0]) and 0 <= b < len(self.flows[1])):
            return a == b and not any(0 <= a < len(flows) for flows in self.flows)
        if self.graphs.add(a, b):
            self.waiting.append(a)
        return self.graphs.forth.get(a) == b

    def _called_by_lone_operators(self, side: int) -> set[int]:
        lone = []
        for changes in self.compared.values():
            pairs = changes.pairing.operators
            flow, paired = ((changes.a, pairs.forth), (changes.b, pairs.back))[side]
            lone += [operator for number, operator in enumerate(flow.operators) if number not in paired]
        return set(called_graphs(self.models[side], lone))

    def _named(
        self,
        noun: str,
        *sides: Sequence[tuple[str, _T]],
        change: Callable[[_T, _T], Iterable[str]],
    ) -> Iterator[str]:
        """Two lists of entries that are found by name."""
        a, b = sides
        pairs = Pairs()
        pairs.match((name for name, _ in a), (name for name, _ in b), unique=False)
        for place, (name, item) in enumerate(a):
            if place in pairs.forth:
                yield from (f'{noun} "{name}": {line}' for line in change(item, b[pairs.forth[place]][1]))
            else:
                yield f'{noun} "{name}" removed'
        yield from (f'{noun} "{name}" added' for place, (name, _) in enumerate(b) if place not in pairs.back)
        if self.strict and [pairs.forth[place] for place in sorted(pairs.forth)] != sorted(pairs.back):
            yield f"{noun} order: {' -> '.join(listed([name for name, _ in side]) for side in sides)}"

    def _signature(self, a: Signature, b: Signature) -> Iterator[str]:
        if self.graphs.forth.get(a.subgraph) != b.subgraph:
            yield f"names another graph: {a.subgraph} -> {b.subgraph}"
            return
        graphs = self.compared[a.subgraph]

        def end(x: Tensor, y: Tensor) -> list[str]:
            return [] if graphs.is_same_end(x, y) else [f"{graphs.name(0, x)} -> {graphs.name(1, y)}"]

        changes = [
            *self._named("input", a.inputs, b.inputs, change=end),
            *self._named("output", a.outputs, b.outputs, change=end),
            *field_changes({"deprecated_tag": a.deprecated_tag}, {"deprecated_tag": b.deprecated_tag}),
        ]
        if changes:
            yield "; ".join(changes)

    def _unused_buffers(self) -> Iterator[str]:
        """Metadata may find them by number. One that an edit left behind is no news: the other model has its like."""
        a, b = self.models
        sides = []
        for model, other in ((a, b), (b, a)):
            buffers = model.numbered_buffers
            if buffers and not self.strict:
                known = {self.numbering.digest(buffer) for buffer in (*other.buffers(), *other.numbered_buffers)}
                buffers = [buffer for buffer in buffers if self.numbering.digest(buffer) not in known]
            sides.append([(str(buffer.number), buffer.data) for buffer in buffers])
        yield from self._named("unused buffer", *sides, change=_bytes)

    def _unused_opcodes(self) -> Iterator[str]:
        """A runtime must know them all the same, or it refuses the model."""
        a, b = self.models
        for model, other, verb in ((a, b, "removed"), (b, a, "added")):
            known = set(other.unused_opcodes)
            if model.unused_opcodes and not self.strict:
                known |= {Opcode(op.code, op.custom_code, op.version or 1) for op in other.operators()}
            for code, custom_code, version in sorted(set(model.unused_opcodes) - known):
                yield f"unused opcode {custom_code or code}, version {version}, {verb}"


def _data(buffer: Buffer | None) -> Bytes:
    return buffer.data if buffer else b""


def _bytes(a: Bytes, b: Bytes) -> list[str]:
    return [] if digest(a) == digest(b) else [bytes_change(a, b)]
