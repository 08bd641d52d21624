"""An operator as its rules and its kernel see it."""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Protocol

from chef import limits
from chef.errors import Invalid
from chef.model import flex
from chef.model.graph import Model, Operator, Subgraph
from chef.model.tensor import Tensor
from chef.model.types import Array, Shape, TensorType
from chef.schemas import tflite

if TYPE_CHECKING:
    from chef.ops.base import OpChef

# Takes an array for each operand (None for an absent one) and returns the result, or a sequence of results.
Kernel = Callable[..., Any]
Operand = int | str


class NotKnown(Exception):
    """A rule or kernel asked for a value that only a run can tell. The runtime asks again when it has it."""


class Machine(Protocol):
    """What a kernel may ask of the runtime."""

    arithmetic: str  # "litert" or "tflm"
    seed: int
    # Variables, tables and generators, by keys of the kernels' choice. Emptied by `reset`, so look up at each call.
    resources: dict[Hashable, Any]
    # In a calibration: gets the results of called graphs, and from kernels what no operand or result shows.
    observer: Callable[[Tensor, Array], None] | None

    def subgraph(self, number: int) -> Callable[[Sequence[Array]], list[Array]]:
        """A function that runs a subgraph on inputs of any shape."""

    def subgraph_outputs(self, number: int, shapes: Sequence[Shape]) -> list[Tensor]:
        """Prepare a subgraph for inputs of these shapes, and give its outputs as inferred."""

    def count_turn(self) -> None:
        """Call before each turn of a loop. All the loops of one run share one limit."""


class Node:
    """Operands are named by role or position. Their shapes are sizes, never -1.

    Results are as declared while `types` and `shapes` run, and as inferred afterwards.
    """

    def __init__(
        self,
        chef: "OpChef",
        operator: Operator,
        model: Model,
        known: Mapping[Tensor, Array],
        machine: Machine | None = None,
        options: dict[str, Any] | None = None,
    ) -> None:
        self.chef = chef
        self.operator = operator
        self.model = model
        self.operands = list(operator.inputs)
        self.results = list(operator.outputs)
        self.untyped: Collection[Tensor | None] = ()  # results whose type a recipe left to inference
        self.consulted: dict[int, Array] = {}  # by position, the values asked for that are not stored constants
        self.warnings: list[str] = []
        # What a rule found out about the graph. A caller that asks of each operator in turn may pass it along.
        self.memo: dict[Hashable, Any] = {}
        self.known = known
        self._machine = machine
        self.options = _options(chef, operator) if options is None else options

    def position(self, operand: Operand) -> int:
        return operand if isinstance(operand, int) else self.chef.positions[operand]

    def optional(self, operand: Operand) -> Tensor | None:
        position = self.position(operand)
        return self.operands[position] if position < len(self.operands) else None

    def input(self, operand: Operand = 0) -> Tensor:
        if (tensor := self.optional(operand)) is None:
            raise Invalid(f"its operand {self.chef.role(self.position(operand)).name} is absent", operand=operand)
        return tensor

    @property
    def inputs(self) -> list[Tensor]:
        """The operands that are present."""
        return [tensor for tensor in self.operands if tensor is not None]

    def output(self, position: int = 0) -> Tensor:
        if position >= len(self.results) or (tensor := self.results[position]) is None:
            raise Invalid(f"its result {position} is absent")
        return tensor

    @property
    def outputs(self) -> list[Tensor]:
        return [self.output(position) for position in range(len(self.results))]

    def declared_type(self, position: int = 0) -> TensorType | None:
        """For ops, such as Quantize, whose result type is a choice. None if the recipe made none."""
        tensor = self.output(position)
        return None if tensor in self.untyped else tensor.type

    def value(self, operand: Operand) -> Array:
        """An operand's values, dense and unpacked.

        Ask freely, also for weights. If they are not constant, the runtime prepares the op when it has them,
        and again whenever they change.
        """
        tensor = self.input(operand)
        if tensor in self.known:
            if (position := self.position(operand)) not in self.consulted:
                # The kernel may keep it, and a caller may write to its own array after the run.
                value = self.known[tensor]
                self.consulted[position] = value.copy() if value.flags.writeable else value
            return self.consulted[position]
        if tensor.is_constant or not tensor.size:
            return tensor.values()
        raise NotKnown

    def integers(self, operand: Operand) -> list[int]:
        """The values of an axis, shape or size operand, flat."""
        if not self.input(operand).type.is_integer:
            raise Invalid(f"{self.input(operand)} must hold integers", operand=operand)
        if self.input(operand).size > max(limits.SETTING_VALUES, len(self.results)):
            raise limits.exceeded("axes and sizes", limits.SETTING_VALUES, str(self.input(operand)))
        return self.value(operand).ravel().tolist()

    def subgraph(self, number: int) -> Subgraph:
        if not 0 <= number < len(self.model.subgraphs):
            raise Invalid(f"it calls graph {number}, and the model has {len(self.model.subgraphs)}")
        return self.model.subgraphs[number]

    @property
    def has_machine(self) -> bool:
        """True in a runtime, false in a build."""
        return self._machine is not None

    @property
    def machine(self) -> Machine:
        """In `prepare` and in kernels."""
        if self._machine is None:
            raise NotKnown
        return self._machine

    @property
    def arithmetic(self) -> str:
        return self._machine.arithmetic if self._machine else "litert"

    def warn(self, message: str) -> None:
        """Say that the op runs, but not as its author may expect."""
        if message not in self.warnings:
            self.warnings.append(message)

    @contextmanager
    def warning_of_failure(self) -> Iterator[None]:
        """Around a check that the kernel makes too. The model still builds, as a test of a runtime's error path."""
        try:
            yield
        except Invalid as error:
            self.warn(f"no run can succeed: {error}")


def _options(chef: "OpChef", operator: Operator) -> dict[str, Any]:
    if operator.code == "CUSTOM":
        return flex.decode(operator.custom_options) or {}
    if chef.table is None:
        return chef.defaults | (operator.options or {})
    defaults = tflite.defaults(chef.table)
    if operator.options is not None and operator.options_table == chef.table:
        return defaults | operator.options
    # Without its table, an op gets a struct of zeros from LiteRT, not the schema's defaults.
    return {name: type(value)() if isinstance(value, int | float) else value for name, value in defaults.items()}
