"""Resource variables. A handle holds the variable's name, which is its key in the machine's resources."""

from typing import Any

import numpy as np

from chef.errors import Invalid
from chef.model import Operator, Quantization, Tensor
from chef.model.types import FLOAT32, INT32, RESOURCE, Array, Shape, TensorType
from chef.ops.base import Node, OpChef
from chef.ops.common.checks import require_single
from chef.ops.common.companions import Script, among_companions
from chef.ops.common.drawn_graphs import (
    changed,
    like,
)
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.encodings import Groups
from chef.ops.registry import register
from chef.ops.roles import setting


def _variable_name(options: dict[str, Any] | None) -> str:
    container, name = ((options or {}).get(field) or "" for field in VarHandle.naming_options)
    return f"variable {name!r}" + (f" of {container!r}" if container else "")


def _key(handle: Array) -> str:
    """Older models have a number for a handle."""
    name = handle.item()
    return name.decode() if isinstance(name, bytes) else f"variable {name}"


def variables_in_use(draw: Draw) -> Script:
    """Each starts as a constant. In every run it is read and then assigned, so an output depends on earlier runs."""
    x = draw.tensor(Operand(draw.input_shape(0, 4)))
    values = [
        x,
        *(draw.choice([x, draw.tensor(Operand(draw.shape(0, 2)))]) for _ in range(draw.choice((0, 1, 2), (6, 3, 1)))),
    ]
    differing = draw.choice(("shared_name", "container"), (7, 1))
    with draw.graph([]) as init:
        names = [{"shared_name": "variable", differing: f"v{init.number}_{n}"} for n in range(len(values))]
        for name, value in zip(names, values):
            (handle,) = draw.operator("VarHandle", Instance([], name))
            draw.operator("AssignVariable", Instance([handle, like(value, constant=True)], results=0))
    yield "CallOnce", Instance([], {"init_subgraph_index": init.number}, 0)
    for name, value in draw.permutation([*zip(names, values)]):
        (handle,) = yield "VarHandle", Instance([], name)
        (earlier,) = yield "ReadVariable", Instance([handle], results=[like(value)])
        accumulates = draw.chance()
        yield "AssignVariable", Instance([handle, changed(draw, earlier, value) if accumulates else value], results=0)
        if draw.chance(0.3):
            (handle,) = yield "VarHandle", Instance([], name)
        if accumulates or draw.chance(0.3):
            yield "ReadVariable", Instance([handle], results=[like(value)])


@register
class VarHandle(OpChef):
    """The handle of a variable, which all graphs share by its name."""

    operands = ()
    results = ("handle",)
    accepts = ()
    derived = ("shared_name",)
    side_effects = True
    real_types = (FLOAT32,)
    naming_options = ("container", "shared_name")
    drawn_precisions = ("float32",)
    result_type = RESOURCE
    frequency = 0.2

    def derive(self, op: Node) -> dict[str, Any]:
        return {"shared_name": op.output().name}

    def shapes(self, op: Node) -> Shape:
        return op.output().shape if op.output().size == 1 else ()

    def sharing(self, op: Node) -> Groups:
        return [(op.output(), _variable_name(op.options))]

    def definition(self, op: Node) -> Array:
        """Two handles stand for the same variable if their `container` and `shared_name` are equal, in any graph.

        Upstream: var_handle::Eval.
        """
        return np.full(op.output().shape, _variable_name(op.options).encode(), object)

    def draw(self, draw: Draw) -> Instance:
        return among_companions(draw, self.name, variables_in_use(draw))


class VariableAccess(OpChef):
    table = None  # the schema has one, which the converter does not write
    accepts = ()
    side_effects = True
    operand_types = {"handle": (RESOURCE, INT32)}
    frequency = 0.4

    def sharing(self, op: Node) -> Groups:
        """Through its handles, all that a variable is given and gives."""
        return [(op.input("handle"), *self.real_data(op))]

    def draw(self, draw: Draw) -> Instance:
        return among_companions(draw, self.name, variables_in_use(draw))


@register
class AssignVariable(VariableAccess):
    """Stores a value in a variable, where it stays for later runs."""

    operands = (setting("handle"), "value")
    results = ()
    lead = 1
    variable_access = "write"

    def shapes(self, op: Node) -> list[Shape]:
        require_single(op, "handle")
        return []

    def definition(self, op: Node, handle: Array, value: Array) -> None:
        """variable = a copy of the value, with its shape and type. It stays until the next assignment or a reset.

        Upstream: assign_variable::Eval.
        """
        stored = op.machine.resources[_key(handle)] = value.copy()
        stored.flags.writeable = False


@register
class ReadVariable(VariableAccess):
    """The value last stored in a variable."""

    operands = (setting("handle"),)
    shapes_may_change = True
    variable_access = "read"
    rounds_by = "result"

    def types(self, op: Node) -> TensorType:
        return op.declared_type() or (value.type if (value := _value_assigned(op)) else FLOAT32)

    def shapes(self, op: Node) -> Shape:
        """As in LiteRT, a result that is declared a scalar takes the shape of the variable."""
        require_single(op, "handle")
        result = op.output()
        if op.has_machine:
            return result.shape if result.rank and -1 not in result.shape_signature else (-1,)
        return value.shape if not result.rank and (value := _value_assigned(op)) else result.shape

    def quantization(self, op: Node, position: int) -> Quantization | None:
        return value.quant if (value := _value_assigned(op)) else None

    def definition(self, op: Node, handle: Array) -> Array:
        """result = the value last assigned to the variable, in this run or an earlier one.

        It must have the result's type, and as many elements unless the result is declared a scalar or with a size that
        varies. A variable that nothing has been assigned to is an error.

        Upstream: read_variable::Eval.
        """
        name, value, result = _key(handle), self.stored(op, handle), op.output()
        is_dynamic = -1 in result.shape
        if not isinstance(value, np.ndarray):
            raise Invalid(f"{name} is read before anything is assigned to it")
        if value.dtype != result.type.dtype or not (is_dynamic or value.size == result.size):
            raise Invalid(f"{name} holds {value.dtype}{list(value.shape)}, and is read as {op.operator.outputs[0]}")
        return value if is_dynamic else value.reshape(result.shape)

    def stored(self, op: Node, handle: Array) -> object:
        return op.machine.resources.get(_key(handle))


def _value_assigned(op: Node) -> Tensor | None:
    """The first value that the variable gets before `op` reads it, if that can be seen without a run."""
    scan = op.memo.get(_Scan)
    if scan is None or op.operator not in scan.members:
        graphs = (graph.operators for graph in op.model.subgraphs)
        scan = op.memo[_Scan] = _Scan(op, next((listed for listed in graphs if op.operator in listed), []))
    return scan.value_read_by(op.operator)


class _Scan:
    """One walk along a graph and those that it calls once, which goes only as far as it is asked to.

    In a build, the operators further on do not have their names yet.
    """

    def __init__(self, op: Node, operators: list[Operator]) -> None:
        self.members = set(operators)
        self._subgraph, self._pending = op.subgraph, iter(operators)
        self._called: set[int] = set()
        self._names: dict[Tensor | None, str] = {}
        self._values: dict[str | None, Tensor | None] = {}
        self._read: dict[Operator, Tensor | None] = {}

    def value_read_by(self, reader: Operator) -> Tensor | None:
        while reader not in self._read and (operator := next(self._pending, None)):
            self._note(operator)
            for number in operator.subgraph_numbers() if operator.code == "CALL_ONCE" else ():
                if number not in self._called:
                    self._called.add(number)
                    for inner in self._subgraph(number).operators:
                        self._note(inner)
        return self._read.get(reader)

    def _note(self, operator: Operator) -> None:
        name = self._names.get(operator.inputs[0]) if operator.inputs else None
        if operator.code == "VAR_HANDLE" and operator.outputs:
            self._names[operator.outputs[0]] = _variable_name(operator.options)
        elif operator.code == "ASSIGN_VARIABLE" and len(operator.inputs) == 2 and name:
            self._values.setdefault(name, operator.inputs[1])
        elif operator.code == "READ_VARIABLE":
            self._read[operator] = self._values.get(name)
