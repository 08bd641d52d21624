"""A graph as dataflow, with numbers that are equal for operators that look alike, in whichever model."""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from chef.inspection.fingerprints import TensorFingerprint, digest, operator_fingerprint, tensor_fingerprint
from chef.model import Buffer, Model, Subgraph, Tensor

INPUT = -1  # in place of an operator's number: the graph's list of inputs
_LATER = -2  # in place of a description's number, for an operator that comes too late in the graph


class Source(NamedTuple):
    """Where a value comes from: a result of an operator, or an input of the graph."""

    operator: int
    position: int


class Numbering:
    """Gives equal descriptions the same small number. Both models of a comparison share one."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._digests: dict[Buffer | None, bytes] = {None: b""}
        self._tensors: dict[Tensor | None, int] = {None: self.number(None)}

    def number(self, description: Hashable) -> int:
        return self._numbers.setdefault(description, len(self._numbers))

    def digest(self, buffer: Buffer | None) -> bytes:
        if buffer and buffer not in self._digests:
            self._digests[buffer] = digest(buffer.data)
        return self._digests[buffer]

    def fingerprint(self, tensor: Tensor) -> TensorFingerprint:
        return tensor_fingerprint(tensor, self.digest(tensor.buffer))

    def tensor(self, tensor: Tensor | None) -> int:
        if tensor and tensor not in self._tensors:
            self._tensors[tensor] = self.number(self.fingerprint(tensor))
        return self._tensors[tensor]


class Flow:
    """The graph's outputs count as the operands of one more operator, after the last."""

    def __init__(self, model: Model, graph: Subgraph, numbering: Numbering) -> None:
        self.graph, self.operators, self._numbering = graph, graph.operators, numbering
        self.operands = [*(operator.inputs for operator in graph.operators), graph.outputs]
        results = [
            [(tensor, Source(number, position)) for position, tensor in enumerate(operator.outputs) if tensor]
            for number, operator in enumerate(graph.operators)
        ]
        # A broken graph may read a result before it is made, or make it twice.
        self.source_of: dict[Tensor | None, Source] = {t: source for made in reversed(results) for t, source in made}
        self.source_of |= {t: Source(INPUT, position) for position, t in enumerate(graph.inputs) if t}
        self.sources: list[list[Source | None]] = []  # None for a constant, a variable or an absent operand
        self.users: list[list[tuple[int, int, int]]] = [[] for _ in results]  # result, user, its operand
        for number, (operands, made) in enumerate(zip(self.operands, [*results, []])):
            self.sources.append([self.source_of.get(tensor) for tensor in operands])
            self.source_of.update(made)
            for position, source in enumerate(self.sources[number]):
                if source and source.operator != INPUT:
                    self.users[source.operator].append((source.position, number, position))
        self.kinds = [numbering.number((operator.code, operator.custom_code)) for operator in self.operators]
        self.settings = [numbering.number(operator_fingerprint(operator, model)) for operator in self.operators]
        self.contents = [self._content(number) for number in range(len(self.operators))]

    def _content(self, number: int) -> int:
        """All that an operator is by itself: its settings, constants and results."""
        operator, describe = self.operators[number], self._numbering.tensor
        constants = tuple(-1 if source else describe(t) for t, source in zip(operator.inputs, self.sources[number]))
        return self._numbering.number((self.settings[number], constants, tuple(map(describe, operator.outputs))))

    def pasts(self, own: Sequence[int], inputs: Mapping[int, int]) -> list[int]:
        """Each operator's `own` number joined with those of all before it. `inputs` numbers the graph's inputs."""
        pasts: list[int] = []

        def past(source: Source | None) -> Hashable:
            if source is None:
                return None
            if source.operator == INPUT:
                return inputs.get(source.position, -1)
            return pasts[source.operator] if source.operator < len(pasts) else _LATER, source.position

        for description, sources in zip(own, self.sources):
            pasts.append(self._numbering.number((description, *map(past, sources))))
        return pasts

    def futures(self, own: Sequence[int], outputs: Mapping[int, int]) -> list[int]:
        """Each operator's `own` number joined with those of all after it. `outputs` numbers the graph's outputs."""
        futures = [_LATER] * len(own)
        for number in reversed(range(len(own))):
            uses = sorted(
                (result, futures[user], operand) if user < len(own) else (result, -1, outputs.get(operand, -1))
                for result, user, operand in self.users[number]
            )
            futures[number] = self._numbering.number((own[number], *uses))
        return futures
