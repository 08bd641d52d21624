"""The part of a model that chef can compute from real values."""

from dataclasses import replace

from chef.analysis.effects import called_operators
from chef.analysis.shapes import infer_shapes
from chef.model import Model, Operator, Tensor
from chef.ops.registry import chef_of
from chef.passes.engine.transform import label


class RunnablePart:
    """Leaves out each op without a kernel, and all that depends on one through a result, a call or state.

    A `wary` one also leaves out the operators that break their op's rules. `model` shares the whole one's tensors.
    """

    def __init__(self, whole: Model, wary: bool) -> None:
        self.whole = whole
        causes = {op: "chef has no kernel for it" for op in whole.operators() if not chef_of(op).has_kernel}
        causes |= infer_shapes(whole).problems if wary else {}
        self.obstacle = next((f"{label(operator)}: {cause}" for operator, cause in causes.items()), "")
        self.left_out = set(causes)
        self._unknown: set[Tensor | None] = set()
        size = 0
        while size != len(self.left_out):
            size = len(self.left_out)
            self._spread()
        graphs = [
            replace(
                graph,
                operators=[operator for operator in graph.operators if operator not in self.left_out],
                outputs=[tensor for tensor in graph.outputs if tensor not in self._unknown],
            )
            for graph in whole.subgraphs
        ]
        self.model = replace(whole, subgraphs=graphs)

    def _spread(self) -> None:
        graphs = self.whole.subgraphs
        broken = {number for number, graph in enumerate(graphs) if not self.left_out.isdisjoint(graph.operators)}
        called = called_operators(self.whole, self.left_out)
        state_is_unknown = any(map(touches_state, (*self.left_out, *called)))
        for operator in self.whole.operators():
            if (
                operator in self.left_out
                or not self._unknown.isdisjoint(operator.inputs)
                or not broken.isdisjoint(operator.subgraph_numbers())
                or (state_is_unknown and touches_state(operator))
            ):
                self.left_out.add(operator)
                self._unknown.update(filter(None, operator.outputs))

    def needed_left_out(self) -> list[Operator]:
        """Of the operators that are left out, those that an output depends on or that may have side effects."""
        needed = {tensor for graph in self.whole.subgraphs for tensor in graph.outputs}
        found = []
        for operator in reversed([operator for operator in self.whole.operators() if operator in self.left_out]):
            if chef_of(operator).side_effects or touches_state(operator) or not needed.isdisjoint(operator.outputs):
                needed.update(operator.inputs)
                found.append(operator)
        return found


def touches_state(operator: Operator) -> bool:
    """Itself, and not through a graph that it calls."""
    chef = chef_of(operator)
    has_own = chef.side_effects and chef.has_kernel and not operator.subgraph_numbers()
    return has_own or any(tensor.is_variable or tensor.type.is_opaque for tensor in operator.tensors())
