"""Ops that run other graphs of the model."""

from collections.abc import Sequence

from chef.errors import Invalid, Unsupported, count
from chef.model import Quantization, Subgraph, Tensor
from chef.model.types import BOOL, FLOAT32, INT32, Array, Shape, TensorType
from chef.ops.base import Node, OpChef
from chef.ops.common.checks import differing_quantization, require_single
from chef.ops.common.companions import among_companions
from chef.ops.common.drawn_graphs import (
    drawn_arguments,
    drawn_if,
    drawn_while,
    reading_again,
)
from chef.ops.common.endless_loops import RepeatWatch
from chef.ops.drawing import Draw, Instance
from chef.ops.encodings import Groups
from chef.ops.registry import register
from chef.ops.roles import Role, setting
from chef.ops.tflite.variables import variables_in_use
from chef.schemas import tflite


class GraphCaller(OpChef):
    """Passes its operands to one of the graphs that its options name, and returns that graph's outputs."""

    operands: Sequence[str | Role] = ("inputs?*",)
    results: Sequence[str] = ("outputs*",)
    accepts = ()
    side_effects = True
    shapes_may_change = True
    first_argument: int = 0
    defined_by: Sequence[str] = ("definition", "check_passed_quantization")

    def callees(self, op: Node) -> list[int]:
        named = (op.options[field] for field in tflite.subgraph_fields(self.table or ""))
        return [number for value in named for number in ([value] if isinstance(value, int) else value)]

    def arguments(self, op: Node) -> list[Tensor]:
        return [op.input(position) for position in range(self.first_argument, len(op.operands))]

    def returned(self, op: Node, number: int, expected: int) -> list[Tensor]:
        """The outputs of a graph: as a runtime infers them for these arguments, or else as the graph declares them."""
        graph, arguments = op.subgraph(number), self.arguments(op)
        if None in graph.inputs or None in graph.outputs:
            raise Invalid(f'graph "{graph.name}" has an absent input or output')
        if len(graph.inputs) != len(arguments):
            raise Invalid(f'graph "{graph.name}" takes {count(len(graph.inputs), "input")}, and gets {len(arguments)}')
        if len(graph.outputs) != expected:
            raise Invalid(f'graph "{graph.name}" gives {count(len(graph.outputs), "output")}, and must give {expected}')
        if not op.has_machine:
            return [tensor for tensor in graph.outputs if tensor]
        self._check_arguments(op, number)
        return op.machine.subgraph_outputs(number, [tensor.shape for tensor in arguments])

    def _check_arguments(self, op: Node, number: int) -> None:
        graph = op.subgraph(number)
        for position, (argument, parameter) in enumerate(zip(self.arguments(op), graph.inputs), self.first_argument):
            if parameter and parameter.type != argument.type:
                raise Unsupported(f'it passes {argument} to {parameter} of graph "{graph.name}"', operand=position)

    def candidates(self, op: Node) -> list[tuple[Tensor, ...]]:
        """For each result, the tensors that it may turn out to be."""
        if not (callees := self.callees(op)):
            raise Invalid("it names no graph to call")
        return list(zip(*(self.returned(op, number, len(op.results)) for number in callees)))

    def types(self, op: Node) -> list[TensorType]:
        candidates = self.candidates(op)
        for position, (first, *others) in enumerate(candidates):
            if other := next((other for other in others if other.type != first.type), None):
                raise Invalid(f"its result {position} is either {first} or {other}, and must have one type")
        return [first.type for first, *_ in candidates]

    def check(self, op: Node) -> None:
        for number in self.callees(op):
            self._check_arguments(op, number)
            self.check_passed_quantization(op, op.subgraph(number))

    def check_passed_quantization(self, op: Node, graph: Subgraph) -> None:
        """Stored values pass between graphs unchanged. Where scales or zero points differ, chef warns."""
        for outer, inner in (*zip(self.arguments(op), graph.inputs), *zip(op.results, graph.outputs)):
            scaled = [tensor for tensor in (outer, inner) if tensor and tensor.scale]
            if pair := differing_quantization(scaled, ()):
                op.warn(f'{pair} in graph "{graph.name}"; stored values pass between graphs unchanged')

    def shapes(self, op: Node) -> list[Shape]:
        return [_common_shape(tensors) for tensors in self.candidates(op)]

    def quantization(self, op: Node, position: int) -> Quantization | None:
        return self.candidates(op)[position][0].quant

    def sharing(self, op: Node) -> Groups:
        """No value is rescaled on its way into a graph or out of it."""
        passed = zip(self.arguments(op), *(op.subgraph(number).inputs for number in self.callees(op)))
        return [*passed, *((result, *tensors) for result, tensors in zip(op.results, self.candidates(op)))]


def _common_shape(tensors: Sequence[Tensor]) -> Shape:
    if len({tensor.rank for tensor in tensors}) > 1:
        return (-1,)
    return tuple(sizes[0] if len(set(sizes)) == 1 else -1 for sizes in zip(*(tensor.shape for tensor in tensors)))


class Branching(GraphCaller):
    """Its first operand, a single value, chooses the graph."""

    first_argument = 1

    def check(self, op: Node) -> None:
        op.require_type(0, self.roles[0].type or INT32)
        super().check(op)

    def shapes(self, op: Node) -> list[Shape]:
        require_single(op, 0)
        return super().shapes(op)


@register
class If(Branching):
    """Runs the graph `then` if the condition holds, and `else` if not."""

    operands = (setting("condition", BOOL), "inputs?*")

    def definition(self, op: Node, condition: Array, *inputs: Array) -> list[Array]:
        """outputs = then(inputs) if the condition is true, and else(inputs) if not. The other graph does not run.

        Upstream: if_kernel::Eval.
        """
        branch = "then_subgraph_index" if condition.item() else "else_subgraph_index"
        return op.machine.subgraph(op.options[branch])(inputs)

    def draw(self, draw: Draw) -> Instance:
        arguments = drawn_arguments(draw)
        return drawn_if(draw, arguments)._replace(after=reading_again(draw, arguments))


@register
class CallOnce(GraphCaller):
    """Runs a graph in the first run only, to fill variables and tables."""

    operands = ()
    results = ()
    real_types = (FLOAT32,)
    drawn_precisions = ("float32",)
    frequency = 0.2
    defined_by = ("definition",)

    def definition(self, op: Node) -> None:
        """The graph runs unless a CallOnce has run it since the start or the last reset. It has no inputs or outputs.

        Upstream: call_once_kernel::Eval.
        """
        number = op.options["init_subgraph_index"]
        if (done := ("called once", number)) not in op.machine.resources:
            op.machine.subgraph(number)([])
            op.machine.resources[done] = True

    def draw(self, draw: Draw) -> Instance:
        return among_companions(draw, self.name, variables_in_use(draw))


@register
class While(GraphCaller):
    """Replaces its operands with the outputs of the graph `body` for as long as the graph `cond` gives true."""

    loops = True

    def candidates(self, op: Node) -> list[tuple[Tensor, ...]]:
        if len(op.results) != len(op.operands):
            raise Invalid(f"it has {count(len(op.operands), 'input')} and {count(len(op.results), 'output')}")
        (condition,) = self.returned(op, op.options["cond_subgraph_index"], 1)
        if condition.type != BOOL or (condition.size != 1 and -1 not in condition.shape):
            raise Invalid(f"its condition, {condition}, must be a single bool", option="cond_subgraph_index")
        return list(zip(self.arguments(op), self.returned(op, op.options["body_subgraph_index"], len(op.results))))

    def shapes(self, op: Node) -> list[Shape]:
        pairs = self.candidates(op)
        if not op.has_machine:
            # A converter declares a scalar where it does not know the shape.
            return [_common_shape(pair) if pair[0].rank == pair[1].rank else pair[0].shape for pair in pairs]
        # One shape that changes in the first turn can change any other in the next.
        steady = all(before.shape == after.shape for before, after in pairs)
        return [before.shape if steady else (-1,) for before, _ in pairs]

    def definition(self, op: Node, *inputs: Array) -> list[Array]:
        """values = inputs. As long as cond(values) is true, values = body(values). Then outputs = values.

        The condition must be a single bool. chef stops with an error when the values that it depends on repeat, or when
        all the loops of a run pass the limit on turns.

        Upstream: while_kernel::Eval.
        """
        numbers = op.options["cond_subgraph_index"], op.options["body_subgraph_index"]
        cond, body = map(op.machine.subgraph, numbers)
        values, repeats = list(inputs), RepeatWatch(op, *numbers)
        while _is_true(*cond(values)):
            repeats.check(values)
            op.machine.count_turn()
            values = body(values)
        return values

    def draw(self, draw: Draw) -> Instance:
        arguments = drawn_arguments(draw)
        return drawn_while(draw, arguments)._replace(after=reading_again(draw, arguments))


def _is_true(condition: Array) -> bool:
    if condition.size != 1:
        raise Invalid(f"its condition has the shape {list(condition.shape)}, and must be a single bool")
    return bool(condition)
