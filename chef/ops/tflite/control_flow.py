"""Ops that run other graphs of the model."""

from collections.abc import Iterable, Sequence

from chef import limits
from chef.errors import Invalid, Unsupported, count
from chef.model import Model, Operator, Quantization, Subgraph, Tensor
from chef.model.types import BOOL, FLOAT32, INT32, Array, Shape, TensorType
from chef.ops.base import Kernel, Node, OpChef
from chef.ops.common.checks import differing_quantization, require_single
from chef.ops.common.companions import among_companions
from chef.ops.common.drawn_graphs import (
    drawn_arguments,
    drawn_if,
    drawn_while,
    reading_again,
)
from chef.ops.drawing import Draw, Instance
from chef.ops.encodings import Groups
from chef.ops.registry import chef_of, register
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
            graph = op.subgraph(number)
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

    def prepare(self, op: Node) -> Kernel:
        then, otherwise = map(op.machine.subgraph, self.callees(op))
        return lambda condition, *arguments: (then if condition.item() else otherwise)(arguments)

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

    def prepare(self, op: Node) -> Kernel:
        machine, number = op.machine, op.options["init_subgraph_index"]
        initialize, done = machine.subgraph(number), ("called once", number)

        def run() -> None:
            if done not in machine.resources:
                initialize([])
                machine.resources[done] = True

        return run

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
        if condition.rank > 1:
            op.warn(f"LiteRT refuses its condition, {condition}, which must have rank 0 or 1", "refused")
        return list(zip(self.arguments(op), self.returned(op, op.options["body_subgraph_index"], len(op.results))))

    def check(self, op: Node) -> None:
        super().check(op)
        if op.options["cond_subgraph_index"] == op.options["body_subgraph_index"]:
            op.warn("LiteRT refuses a loop whose condition and body are one graph", "refused")

    def shapes(self, op: Node) -> list[Shape]:
        pairs = self.candidates(op)
        if not op.has_machine:
            # A converter declares a scalar where it does not know the shape.
            return [_common_shape(pair) if pair[0].rank == pair[1].rank else pair[0].shape for pair in pairs]
        # One shape that changes in the first turn can change any other in the next.
        steady = all(before.shape == after.shape for before, after in pairs)
        return [before.shape if steady else (-1,) for before, _ in pairs]

    def prepare(self, op: Node) -> Kernel:
        machine, (cond, body) = op.machine, self.callees(op)
        holds, step = machine.subgraph(cond), machine.subgraph(body)
        steering = _steering_positions(op.model, op.subgraph(cond), op.subgraph(body))

        def run(*operands: Array) -> list[Array]:
            values, watch = list(operands), _RepeatWatch()
            while True:
                (condition,) = holds(values)
                if condition.size != 1:
                    raise Invalid(f"its condition has the shape {list(condition.shape)}, and must be a single bool")
                if not condition.item():
                    return values
                if steering is not None and watch.has_seen([values[position] for position in steering]):
                    what = "the values that its condition depends on repeat, so the loop never ends and"
                    raise limits.exceeded("loop iterations", limits.LOOP_ITERATIONS, what)
                machine.count_turn()
                values = step(values)

        return run

    def draw(self, draw: Draw) -> Instance:
        arguments = drawn_arguments(draw)
        return drawn_while(draw, arguments)._replace(after=reading_again(draw, arguments))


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


class _RepeatWatch:
    """Tells early that a loop cannot end: the values that steer it have come round again.

    Brent's cycle search: it keeps the values of one turn, and moves on to those of a turn twice as late.
    """

    def __init__(self) -> None:
        self._kept: list[object] | None = None
        self._turn = 0

    def has_seen(self, values: Sequence[Array]) -> bool:
        state: list[object] = [(v.shape, v.tolist() if v.dtype.kind == "O" else v.tobytes()) for v in values]
        if state == self._kept:
            return True
        self._turn += 1
        if self._turn.bit_count() == 1:
            self._kept = state
        return False
