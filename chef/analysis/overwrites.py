"""Where LiteRT computes an operator in the memory of a tensor that a later operator still needs.

Its memory planner gives the result of a reshape the memory of the operand, and lets some kernels write over an operand.
Before such a write it counts the uses of that operand and of the first tensor in the memory, and of none in between.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from chef.model import Operator, Subgraph, Tensor
from chef.model.types import Shape
from chef.ops.registry import chef_of

# By code, how many of its first operands LiteRT 2.4.1's kernel may write over. The first that fits is taken.
_IN_PLACE = {"ADD": 2, "SUB": 2, "MUL": 2, "DIV": 2, "SOFTMAX": 1, "DYNAMIC_UPDATE_SLICE": 1}
_SCALAR_BYTES = 4  # no tensor this small is written over

Sizes = Callable[[Tensor], Shape | None]  # with -1 where a size may vary; None if even the rank is not known


class Overwrite(NamedTuple):
    writer: Operator
    lost: Tensor
    reader: Operator  # runs after the writer, and gets its result in place of the lost values


@dataclass(slots=True)
class _Memory:
    """Of one tensor and the reshapes of it."""

    is_writable: bool
    tensors: list[Tensor] = field(default_factory=list)  # those that no write has met yet


def declared_sizes(tensor: Tensor) -> Shape | None:
    return (tensor.shape_signature or tensor.shape) if tensor.is_ranked else None


def overwrites(graph: Subgraph, sizes: Sizes = declared_sizes) -> list[Overwrite]:
    """In the order of the writers, with each use that is spoiled. Where sizes vary, all that some run may have."""
    if not any(map(is_view, graph.operators)):
        return []
    return list(_Plan(graph, sizes).overwrites())


def is_view(operator: Operator) -> bool:
    """Its result has the bytes of its first operand, so LiteRT gives both the same memory."""
    return operator.code == "BITCAST" or chef_of(operator).reshapes


def reusable_operands(operator: Operator) -> list[Tensor]:
    """Those whose memory LiteRT may give to the result."""
    return [*filter(None, operator.inputs[: _IN_PLACE.get(operator.code) or is_view(operator)])]


class _Plan:
    def __init__(self, graph: Subgraph, sizes: Sizes) -> None:
        self._graph, self._sizes = graph, sizes
        self._outputs = set(graph.outputs)
        self._references = Counter([*graph.inputs, *graph.outputs, *(t for op in graph.operators for t in op.inputs)])
        self._readers: dict[Tensor | None, list[int]] = {}
        for place, operator in enumerate(graph.operators):
            for tensor in () if chef_of(operator).reads_shapes_only else dict.fromkeys(operator.inputs):
                self._readers.setdefault(tensor, []).append(place)
        self._memories: dict[Tensor | None, _Memory] = {}  # of results only: inputs and constants are never shared
        # Results that LiteRT may keep outside its plan, since it computes them before a run or sizes them during one.
        self._early: set[Tensor | None] = set()
        self._late: set[Tensor | None] = set()

    def overwrites(self) -> Iterator[Overwrite]:
        for place, operator in enumerate(self._graph.operators):
            self._note_unplanned(operator)
            for tensor in filter(None, operator.outputs):
                self._memories[tensor] = _Memory(self._references[tensor] <= 1 and not tensor.is_variable, [tensor])
            operands = reusable_operands(operator)
            if not (operands and operator.outputs and (result := operator.outputs[0])) or result in self._outputs:
                continue
            if operator.code in _IN_PLACE:
                for memory in self._written(operands, result):
                    self._memories[result].is_writable = True  # the fault: its own uses are no longer counted
                    yield from self._spoiled(place, memory)
            elif shared := self._memories.get(operands[0]):
                self._memories[result] = shared
                shared.tensors.append(result)

    def _note_unplanned(self, operator: Operator) -> None:
        chef = chef_of(operator)
        computed = [at for at, t in enumerate(operator.inputs) if t and not t.is_constant and t not in self._early]
        if not computed or chef.reads_shapes_only:
            self._early.update(operator.outputs)
        elif chef.side_effects or chef.shapes_may_change or any(chef.role(at).kind == "setting" for at in computed):
            self._late.update(operator.outputs)

    def _written(self, operands: list[Tensor], result: Tensor) -> Iterator[_Memory]:
        """Two, if it takes a run to tell whether the first operand fits."""
        wanted = self._bytes(result)
        for operand in operands:
            if not (memory := self._memories.get(operand)) or self._references[operand] > 1:
                continue
            known = {size for size in (wanted, self._bytes(operand)) if size is not None}
            if len(known) > 1 or any(size <= _SCALAR_BYTES for size in known):
                continue
            if memory.is_writable:
                yield memory
            if self._is_planned(operand) and self._is_planned(result):
                return

    def _spoiled(self, place: int, memory: _Memory) -> Iterator[Overwrite]:
        operators = self._graph.operators
        while memory.tensors:
            tensor = memory.tensors.pop()
            for later in self._readers.pop(tensor, ()):
                if later > place:
                    yield Overwrite(operators[place], tensor, operators[later])

    def _bytes(self, tensor: Tensor) -> int | None:
        sizes = self._sizes(tensor)
        return None if sizes is None or -1 in sizes else tensor.type.byte_size(math.prod(sizes))

    def _is_planned(self, tensor: Tensor) -> bool:
        """In every run, and with the size that it declares."""
        return self._sizes(tensor) == tensor.shape and tensor not in self._early and tensor not in self._late
