"""StableHLO's ops that run other graphs of the model."""

from chef.model.types import BOOL, INT32, Array
from chef.ops.base import Node
from chef.ops.common.drawn_graphs import drawn_arguments, drawn_branches, flat_branches, like, reading_again
from chef.ops.drawing import Draw, Instance, Operand, given
from chef.ops.registry import register
from chef.ops.roles import Domain, setting
from chef.ops.stablehlo.drawn_bodies import compared
from chef.ops.tflite.control_flow import Branching, GraphCaller, While


@register
class StablehloCase(Branching):
    """Runs the branch that an index chooses; the last one if the index is out of range."""

    operands = (setting("index"), "inputs?*")
    frequency = 0.3

    def domain(self, op: Node, position: int) -> Domain | None:
        return Domain(0, len(self.callees(op)) - 1) if position == 0 else None

    def definition(self, op: Node, index: Array, *inputs: Array) -> list[Array]:
        """outputs = branches[index](inputs). An index that is negative or past the end chooses the last branch.

        Upstream: stablehlo_case::Eval, and `case` in the StableHLO specification.
        """
        branches, chosen = self.callees(op), index.item()
        return op.machine.subgraph(branches[chosen if 0 <= chosen < len(branches) else -1])(inputs)

    def draw(self, draw: Draw) -> Instance:
        arguments = drawn_arguments(draw)
        branches, results = flat_branches(draw, arguments, draw.choice((2, 1, 3, 5), (4, 1, 3, 1)))
        chosen = draw.choice((-1, len(branches), 256)) if draw.chance(0.2) else draw.below(len(branches))
        index = Operand(draw.choice([(), (1,)]), values=chosen, constant=draw.chance(0.2))
        options = {"branch_subgraph_indices": tuple(draw.permutation(branches))}
        return Instance([index, *arguments], options, results, reading_again(draw, arguments))


@register
class StablehloComposite(GraphCaller):
    """A named operation, defined by the graph that it decomposes into."""

    defaults = {"name": "composite", "composite_attributes": b"\0\0\1\0\0\x24\1"}  # an empty FlexBuffer map
    frequency = 0.3

    def definition(self, op: Node, *inputs: Array) -> list[Array]:
        """outputs = decomposition(inputs). The name, the attributes and the version change nothing.

        Upstream: stablehlo_composite::Eval, and `composite` in the StableHLO specification.
        """
        return op.machine.subgraph(op.options["decomposition_subgraph_index"])(inputs)

    def draw(self, draw: Draw) -> Instance:
        arguments = drawn_arguments(draw)
        (number,), results = drawn_branches(draw, arguments, 1)
        return Instance(arguments, {"decomposition_subgraph_index": number}, results, reading_again(draw, arguments))


@register
class StablehloWhile(While):
    """Replaces its operands with the outputs of the graph `body` for as long as the graph `cond` gives true."""

    frequency = 0.2

    def definition(self, op: Node, *inputs: Array) -> list[Array]:
        """As While: values = inputs. As long as cond(values) is true, values = body(values). Then outputs = values.

        Upstream: stablehlo.while in the StableHLO specification.
        """
        return super().definition(op, *inputs)

    def draw(self, draw: Draw) -> Instance:
        """Its graphs have StableHLO's ops alone. In each turn, two values change places and one is computed anew."""
        x = draw.tensor(Operand(draw.input_shape(0, 4)))
        operands = [x, draw.tensor(like(x)), draw.tensor(Operand((), INT32, values=0, constant=draw.chance()))]
        with draw.graph(operands) as cond:
            cond.outputs.append(compared(draw, cond.inputs[2], "LT", given(draw.choice((1, 2, 3, 0)), INT32)))
        with draw.graph(operands) as body:
            x, y, turn = body.inputs
            step = "StablehloAnd" if draw.type == BOOL else "StablehloSubtract"
            body.outputs.extend([y, *draw.operator(step, Instance([x, y], results=[like(x)]))])
            body.outputs.extend(draw.operator("StablehloAdd", Instance([turn, given(1, INT32)], results=[like(turn)])))
        return Instance(operands, {"cond_subgraph_index": cond.number, "body_subgraph_index": body.number}, 3)
