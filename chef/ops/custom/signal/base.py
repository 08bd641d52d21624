"""What TFLM's custom ops share: options that it finds by position, state, and plain integers."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from chef.errors import Invalid
from chef.files import Bytes
from chef.formats.flatbuffer import flex
from chef.model.types import FLOAT32, INT16, Shape, TensorType
from chef.ops.base import Node, OpChef
from chef.ops.common.checks import require_known_options
from chef.ops.drawing import Draw, Operand
from chef.ops.roles import Domain
from chef.schemas import tflite

_State = TypeVar("_State")

NATURAL, POSITIVE_COUNT, SHIFT, FLAG = range(1 << 31), range(1, 1 << 31), range(32), range(2)


class MicroOp(OpChef):
    """TFLM finds each option by its place among the sorted keys, so a map must have them all, and none between."""

    code = "CUSTOM"
    accepts: tuple[TensorType, ...] = (INT16,)
    # Its integers stand for themselves, so `precision` converts nothing.
    real_types = (FLOAT32,)
    precisions = ["float32"]
    frequency = 0.1
    ranges: Mapping[str, range] = {}  # of every option

    def decode_payload(self, payload: Bytes) -> dict[str, Any] | None:
        return flex.decode(payload) if len(payload) else {}

    def encode_payload(self, options: Mapping[str, Any]) -> bytes:
        require_known_options(options, self.ranges)
        return flex.encode(dict(sorted((self.defaults | dict(options)).items())))

    def option(self, op: Node, name: str) -> int:
        if name not in op.options:
            raise Invalid(f"it lacks the option {name}")
        value, allowed = op.options[name], self.ranges[name]
        if not isinstance(value, int) or value not in allowed:
            wanted = "true or false" if allowed == FLAG else f"an integer from {allowed[0]} to {allowed[-1]}"
            raise Invalid(f"its {name} must be {wanted}, not {value!r}", option=name)
        return int(value)

    def check(self, op: Node) -> None:
        super().check(op)
        for name in sorted(self.ranges, key=self.derived.__contains__):  # a bad one keeps others from being derived
            self.option(op, name)
        for found, name in zip(sorted(op.options), sorted(self.ranges)):
            if found != name:
                raise Invalid(f'it has no option "{found}", which TFLM would take for {name}', option=found)
        if "T" in self.ranges and op.options["T"] != (number := type_number(op)):
            raise Invalid(f"its T must be {number} for {op.input()}, not {op.options['T']}", option="T")

    def channels(self, op: Node) -> int:
        """Of an op that takes one value for each."""
        if op.input().shape != (channels := self.option(op, "num_channels"),):
            raise Invalid(f"{op.input()} must have the shape [{channels}], which is [num_channels]", operand=0)
        return channels


def type_number(op: Node) -> int:
    """The option T, which is the schema's number for the type of the input."""
    stored = op.operator.inputs[0] or op.input()  # the rules see float16 as float32
    return next(n for n, name in tflite.names_by_number("TensorType").items() if name == stored.type.name)


def recall(op: Node, first: Callable[[], _State]) -> _State:
    """What the operator kept in its last run. `first` makes the state before any."""
    resources = op.machine.resources
    return resources[_key(op)] if _key(op) in resources else first()


def keep(op: Node, state: object) -> None:
    """For the next run. No kernel writes to what it has recalled, so a result may be a view of it."""
    op.machine.resources[_key(op)] = state


def _key(op: Node) -> tuple[object, ...]:
    """Inputs of another shape are another stream."""
    return "stream", op.operator, op.input().shape


def drawn_signal(draw: Draw, shape: Shape, kind: TensorType | None = None, bits: int = 0) -> Operand:
    """Integers of any magnitude, and often of the greatest that `bits`, or else the type, allows."""
    if (kind := kind or draw.type).is_float:
        return Operand(shape)
    low, high = kind.range
    bits = bits or high.bit_length()
    reach = 1 << (draw.integer(bits // 3, bits) if draw.chance() else bits)
    return Operand(shape, kind, Domain(max(low, -reach), reach - 1))
