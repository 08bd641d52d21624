"""Tells early that a loop cannot end."""

from collections.abc import Iterable, Sequence

from chef import limits
from chef.model import Model, Operator, Subgraph, Tensor
from chef.model.types import Array
from chef.ops.base import Node
from chef.ops.registry import chef_of


class RepeatWatch:
    """Sees when the values that steer a loop come round again.

    Brent's cycle search: it keeps the values of one turn, and moves on to those of a turn twice as late.
    """

    def __init__(self, op: Node, cond: int, body: int) -> None:
        if (key := (RepeatWatch, cond, body)) not in op.memo:
            op.memo[key] = _steering_positions(op.model, op.subgraph(cond), op.subgraph(body))
        self._steering: list[int] | None = op.memo[key]
        self._kept: list[object] | None = None
        self._turn = 0

    def check(self, values: Sequence[Array]) -> None:
        """Call before each turn."""
        if self._steering is None:
            return
        steering = [values[position] for position in self._steering]
        state: list[object] = [(v.shape, v.tolist() if v.dtype.kind == "O" else v.tobytes()) for v in steering]
        if state == self._kept:
            what = "the values that its condition depends on repeat, so the loop never ends and"
            raise limits.exceeded("loop iterations", limits.LOOP_ITERATIONS, what)
        self._turn += 1
        if self._turn.bit_count() == 1:
            self._kept = state


def _steering_positions(model: Model, cond: Subgraph, body: Subgraph) -> list[int] | None:
    """The loop's values that the condition depends on, in this turn or a later one. None if state has a say too."""
    steering = _sources(model, cond, cond.outputs)
    while steering is not None:
        earlier = _sources(model, body, [body.outputs[position] for position in steering])
        if earlier is not None and earlier <= steering:
            return sorted(steering)
        steering = None if earlier is None else steering | earlier
    return None


def _sources(model: Model, graph: Subgraph, wanted: Iterable[Tensor | None]) -> set[int] | None:
    """The positions of the inputs that some tensors are computed from. None if they depend on state."""
    needed = set(wanted)
    for operator in reversed(graph.operators):
        if not needed.isdisjoint(operator.outputs):
            if _uses_state(model, operator):
                return None
            needed.update(operator.inputs)
    if any(tensor and tensor.is_variable for tensor in needed):
        return None
    return {position for position, tensor in enumerate(graph.inputs) if tensor in needed}


def _uses_state(model: Model, operator: Operator) -> bool:
    """Itself, or in a graph that it calls."""
    pending, visited = [operator], set[int]()
    while pending:
        operator = pending.pop()
        chef = chef_of(operator)
        if (chef.side_effects and chef.first_argument is None) or any(t.is_variable for t in operator.tensors()):
            return True
        for number in set(operator.subgraph_numbers()) - visited:
            visited.add(number)
            pending += model.subgraphs[number].operators
    return False
