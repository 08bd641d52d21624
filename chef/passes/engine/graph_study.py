"""What a pass may rely on about the operators and shapes of a graph that is being edited."""

from collections.abc import Collection
from enum import Enum, auto

from chef.analysis.effects import acts_by_itself, called_operators
from chef.analysis.shapes import Shapes
from chef.model import Operator, Tensor
from chef.model.types import Shape
from chef.ops.registry import chef_of
from chef.passes.engine.editor import GraphEditor


class Kind(Enum):
    PURE = auto()  # its results follow from its operands, and it does nothing else
    FOREIGN = auto()  # it has side effects, or may: a custom op, or one without a kernel
    UNTOUCHABLE = auto()  # it is invalid, or touches a tensor that changes during a run


class GraphStudy:
    """Follows the edits of a graph, and studies each operator again only when it is asked about."""

    def __init__(self, graph: GraphEditor, shapes: Shapes, kept: Collection[Operator] = ()) -> None:
        self.graph, self.shapes = graph, shapes
        self._kept = kept
        self._kinds = {operator: self._kind(operator) for operator in graph.subgraph.operators}

    def kind(self, operator: Operator) -> Kind:
        waiting = [operator]
        opened = set()
        while operator not in self._kinds:
            top = waiting[-1]
            if top not in opened:
                opened.add(top)
                producers = map(self.graph.producer, top.inputs)
                waiting += [p for p in producers if p and p not in self._kinds and p not in opened]
            elif waiting.pop() not in self._kinds:
                for result in self.shapes.follow(top):
                    for consumer, _ in self.graph.uses(result):
                        self.forget(consumer)
                self._kinds[top] = self._kind(top)
        return self._kinds[operator]

    def is_pure(self, operator: Operator) -> bool:
        return self.kind(operator) is Kind.PURE

    def may_be_dropped(self, operator: Operator) -> bool:
        """Once nothing needs its results."""
        return (self.is_pure(operator) or self._is_idle_call(operator)) and operator not in self._kept

    def _is_idle_call(self, operator: Operator) -> bool:
        """It calls graphs in which nothing has side effects or is invalid."""
        if not operator.subgraph_numbers() or not self.graph.unsettled.isdisjoint(operator.tensors()):
            return False
        inner = called_operators(self.graph.model, [operator])
        return not any(acts_by_itself(op) or op in self.shapes.problems for op in (operator, *inner))

    def sizes(self, tensor: Tensor) -> Shape | None:
        if producer := self.graph.producer(tensor):
            self.kind(producer)
        return self.shapes.extent(tensor).sizes

    def static_shape(self, tensor: Tensor) -> Shape | None:
        return None if self.sizes(tensor) is None else self.shapes.static_shape(tensor)

    def forget(self, operator: Operator) -> None:
        self._kinds.pop(operator, None)

    def _kind(self, operator: Operator) -> Kind:
        chef = chef_of(operator)
        if operator in self.shapes.problems:
            return Kind.UNTOUCHABLE
        has_state = chef.side_effects or bool(operator.intermediates) or any(operator.mutating_variable_inputs)
        if has_state or any(r.kind == "state" for r in chef.roles) or not chef.has_kernel or operator.code == "CUSTOM":
            return Kind.FOREIGN
        if operator.epilogue or operator.layout != "NHWC" or not self.graph.unsettled.isdisjoint(operator.tensors()):
            return Kind.UNTOUCHABLE
        return Kind.PURE
