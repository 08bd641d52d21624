"""Finds the floats whose last bits matter, because something later rounds or compares them."""

from collections.abc import Iterable

from chef.analysis.effects import rounds
from chef.model import Operator, Tensor
from chef.ops.registry import chef_of
from chef.passes.engine.editor import GraphEditor


class RoundedTensors:
    """Maps each tensor that flows into an operator that `rounds` to that operator.

    `elsewhere` is one anywhere in the model. Values that pass through a call or through state may reach it.
    """

    def __init__(self, graph: GraphEditor, live: Iterable[Operator], is_called: bool, elsewhere: Operator | None):
        self.graph = graph
        self.reaches: dict[Tensor, Operator] = {}
        self._elsewhere = elsewhere
        self._ends: dict[Operator, Operator] = {}  # by operator whose operands matter
        if elsewhere:
            self._mark(graph.subgraph.outputs if is_called else (), elsewhere)
            for operator in live:
                self.follow_edit(operator)

    def follow_edit(self, operator: Operator) -> None:
        if self._elsewhere is None or chef_of(operator).reads_shapes_only:
            return
        end = next((self.reaches[t] for t in operator.outputs if t in self.reaches), None)
        if rounds(operator):
            end = operator
        elif operator.subgraph_numbers() or (chef_of(operator).side_effects and not operator.outputs):
            end = self._elsewhere
        if end:
            self._ends[operator] = end
            self._mark(operator.inputs, end)

    def follow_use(self, operator: Operator, tensor: Tensor) -> None:
        if end := self._ends.get(operator):
            self._mark([tensor], end)

    def _mark(self, tensors: Iterable[Tensor | None], end: Operator) -> None:
        waiting = list(tensors)
        while waiting:
            if (tensor := waiting.pop()) and tensor not in self.reaches:
                self.reaches[tensor] = end
                producer = self.graph.producer(tensor)
                if producer and producer not in self._ends and not chef_of(producer).reads_shapes_only:
                    self._ends[producer] = end
                    waiting += producer.inputs
