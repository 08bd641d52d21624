"""The builtin that runs another graph. The schema defines it, and no stock runtime has it."""

from chef.model.types import Array
from chef.ops.base import Node
from chef.ops.common.drawn_graphs import drawn_arguments, drawn_branches, reading_again
from chef.ops.drawing import Draw, Instance
from chef.ops.registry import register
from chef.ops.tflite.control_flow import GraphCaller


@register
class Call(GraphCaller):
    """Runs the graph `subgraph`."""

    frequency = 0.1

    def definition(self, op: Node, *inputs: Array) -> list[Array]:
        """outputs = subgraph(inputs).

        Upstream: CallOptions in TFLite's schema.fbs.
        """
        return op.machine.subgraph(op.options["subgraph"])(inputs)

    def draw(self, draw: Draw) -> Instance:
        arguments = drawn_arguments(draw)
        (number,), results = drawn_branches(draw, arguments, 1)
        return Instance(arguments, {"subgraph": number}, results, reading_again(draw, arguments))
