"""StableHLO's ops that run other graphs of the model."""

from chef.model.types import Array
from chef.ops.base import Kernel, Node
from chef.ops.registry import register
from chef.ops.roles import Domain, setting
from chef.ops.tflite.control_flow import Branching, GraphCaller


@register
class StablehloCase(Branching):
    """Runs the branch that an index chooses; the last one if the index is out of range."""

    operands = (setting("index"), "inputs?*")

    def check(self, op: Node) -> None:
        super().check(op)
        if set(self.callees(op)) != set(range(1, len(op.model.subgraphs))):
            op.warn("LiteRT takes every graph but the first for a branch, and may refuse the model", "refused")

    def domain(self, op: Node, position: int) -> Domain | None:
        return Domain(0, len(self.callees(op)) - 1) if position == 0 else None

    def prepare(self, op: Node) -> Kernel:
        branches = [op.machine.subgraph(number) for number in self.callees(op)]

        def run(index: Array, *arguments: Array) -> list[Array]:
            chosen = index.item()
            return branches[chosen if 0 <= chosen < len(branches) else -1](arguments)

        return run


@register
class StablehloComposite(GraphCaller):
    """A named operation, defined by the graph that it decomposes into."""

    defaults = {"name": "composite", "composite_attributes": b"\0\0\1\0\0\x24\1"}  # an empty FlexBuffer map

    def check(self, op: Node) -> None:
        super().check(op)
        for option in self.defaults:
            if op.options[option] is None:
                op.warn(f"LiteRT refuses a composite without the option {option}", "refused")

    def prepare(self, op: Node) -> Kernel:
        decomposition = op.machine.subgraph(op.options["decomposition_subgraph_index"])
        return lambda *arguments: decomposition(arguments)
