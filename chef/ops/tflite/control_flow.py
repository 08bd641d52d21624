"""Ops that run other graphs of the model."""

from collections.abc import Sequence

from chef import limits
from chef.errors import Invalid, Unsupported, count
from chef.model.tensor import Quantization, Tensor
from chef.model.types import BOOL, FLOAT32, INT32, Array, Shape, TensorType
from chef.ops.base import Kernel, Node, OpChef
from chef.ops.common.checks import require_type
from chef.ops.common.movement import differing_quantization
from chef.ops.encodings import Groups
from chef.ops.registry import register
from chef.ops.roles import Domain, Role, setting
from chef.ops.tflite.endless_loops import RepeatWatch, steering_positions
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
        require_type(op, 0, self.roles[0].type or INT32)
        super().check(op)

    def shapes(self, op: Node) -> list[Shape]:
        if op.input(0).size != 1:
            raise Invalid(f"{op.input(0)} must be a single value", operand=0)
        return super().shapes(op)


@register
class If(Branching):
    """Runs the graph `then` if the condition holds, and `else` if not."""

    operands = (setting("condition", BOOL), "inputs?*")

    def prepare(self, op: Node) -> Kernel:
        then, otherwise = map(op.machine.subgraph, self.callees(op))
        return lambda condition, *arguments: (then if condition.item() else otherwise)(arguments)


@register
class StablehloCase(Branching):
    """Runs the branch that an index chooses; the last one if the index is out of range."""

    operands = (setting("index"), "inputs?*")

    def check(self, op: Node) -> None:
        super().check(op)
        if set(self.callees(op)) != set(range(1, len(op.model.subgraphs))):
            op.warn("LiteRT takes every graph but the first for one of its branches, and may refuse the model")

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
                op.warn(f"LiteRT refuses a composite without the option {option}")

    def prepare(self, op: Node) -> Kernel:
        decomposition = op.machine.subgraph(op.options["decomposition_subgraph_index"])
        return lambda *arguments: decomposition(arguments)


@register
class CallOnce(GraphCaller):
    """Runs a graph in the first run only, to fill variables and tables."""

    operands = ()
    results = ()
    real_types = (FLOAT32,)

    def prepare(self, op: Node) -> Kernel:
        machine, number = op.machine, op.options["init_subgraph_index"]
        initialize, done = machine.subgraph(number), ("called once", number)

        def run() -> None:
            if done not in machine.resources:
                initialize([])
                machine.resources[done] = True

        return run


@register
class While(GraphCaller):
    """Replaces its operands with the outputs of the graph `body` for as long as the graph `cond` gives true."""

    def candidates(self, op: Node) -> list[tuple[Tensor, ...]]:
        if len(op.results) != len(op.operands):
            raise Invalid(f"it has {count(len(op.operands), 'input')} and {count(len(op.results), 'output')}")
        (condition,) = self.returned(op, op.options["cond_subgraph_index"], 1)
        if condition.type != BOOL or (condition.size != 1 and -1 not in condition.shape):
            raise Invalid(f"its condition, {condition}, must be a single bool", option="cond_subgraph_index")
        if condition.rank > 1:
            op.warn(f"LiteRT refuses its condition, {condition}, which must have rank 0 or 1")
        return list(zip(self.arguments(op), self.returned(op, op.options["body_subgraph_index"], len(op.results))))

    def check(self, op: Node) -> None:
        super().check(op)
        if op.options["cond_subgraph_index"] == op.options["body_subgraph_index"]:
            op.warn("LiteRT refuses a loop whose condition and body are one graph")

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
        steering = steering_positions(op.model, op.subgraph(cond), op.subgraph(body))

        def run(*operands: Array) -> list[Array]:
            values, watch = list(operands), RepeatWatch()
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
