"""What may make a backend refuse an operator or get it wrong, in words that two operators can have in common."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from chef.analysis.rules import bind
from chef.model import Operator, Tensor
from chef.model.types import TensorType
from chef.ops import registry
from chef.ops.base import Node
from chef.ops.roles import Role
from chef.recipe.contents.operations import recipe_defaults
from chef.schemas.tflite import names_subgraph

_LENGTHS = (2, 5, 9, 17, 33, 65, 129, 257, 1025)
_LONG = 9
_USUAL_RANK, _FEW, _MOST_COUNTED = 4, 3, 17
_DETAIL = "~"


class Traits(NamedTuple):
    """Of one operator. A plainer or smaller one has a part of its `marks`."""

    op: str
    types: tuple[str, ...]  # of its data, its weights and its result, each once
    marks: frozenset[str]

    def includes(self, other: "Traits") -> bool:
        return self.op == other.op and self.types == other.types and self.marks >= other.marks

    @property
    def salient(self) -> frozenset[str]:
        """Without what one fault may come down to in several ways: which value, which of height and width, how long."""
        marks = (mark for mark in self.marks if not mark.startswith(_DETAIL))
        return frozenset(re.sub(r"_(h|w|d|height|width|factor)(?=_|$)|\d+$", "", mark) for mark in marks)


def traits_of(operator: Operator) -> Traits:
    op = bind(operator)
    chef, marks, types = op.chef, set(_option_marks(op)), list[TensorType]()
    for position, tensor in enumerate(operator.inputs):
        if tensor:
            marks.update(_operand_marks(role := chef.role(position), tensor))
            if role.kind in ("data", "weights"):
                types.insert(0 if position == chef.lead else len(types), tensor.type)
            if role.name in chef.images and tensor.shape[:1] > (1,):
                marks.add("batch")
    results = [*filter(None, operator.outputs)]
    if results and results[0].zero_point:
        marks.update(("zero_point", f"{_DETAIL}zero point of the result"))
    if chef.role(len(operator.inputs)).variadic:
        marks.update(_counted("operands", len(operator.inputs), _FEW))
    marks.update(_counted("results", len(results), _FEW))
    marks.update(_counted("rank", max((tensor.rank for tensor in operator.tensors()), default=0), _USUAL_RANK))
    if chef.elementwise and len({tensor.shape for tensor in op.inputs}) > 1:
        marks.add("broadcast")
    names = dict.fromkeys(map(str, [*types, *(tensor.type for tensor in results[:1])]))
    # A call hands its values on, whatever their types.
    return Traits(registry.full_name(chef), tuple(names) if chef.first_argument is None else (), frozenset(marks))


def _counted(name: str, number: int, usual: int) -> list[str]:
    return [f"{_DETAIL * (each <= usual)}{name}{each}" for each in range(1, min(number, _MOST_COUNTED) + 1)]


def _option_marks(op: Node) -> Iterator[str]:
    chef = op.chef
    usual: dict[str, Any] = (recipe_defaults(chef.table) if chef.table else {}) | chef.defaults
    for name, value in op.options.items():
        if name not in chef.derived and not names_subgraph(name) and value not in (usual.get(name), (), None):
            yield name.replace("fused_activation_function", "activation")
            if isinstance(value, str) or (isinstance(value, int | float) and value < 0):
                yield f"{_DETAIL}{name} {value if isinstance(value, str) else 'negative'}"


def _operand_marks(role: Role, tensor: Tensor) -> list[str]:
    name, kind = role.name, role.kind
    marks = [f"{_DETAIL}{name} {tensor.type}"] * (kind in ("setting", "bias")) + [name] * (
        role.optional and not role.variadic
    )
    if tensor.is_constant == (kind == "data") and kind != "state":
        marks.append(f"{_DETAIL}constant {name}" if kind == "data" else f"varying_{name}")
    if quant := tensor.quant:
        marks += ["per_channel"] * (len(quant.scale) > 1) + ["blocks"] * bool(quant.blocks)
        marks += ["zero_point", f"{_DETAIL}zero point of {name}"] * any(quant.zero_point)
    marks += ["sparse"] * bool(tensor.sparsity) + ["empty"] * (not tensor.size)
    if kind == "setting":
        is_negative = tensor.is_constant and tensor.type.is_integer and tensor.values().min(initial=0) < 0
        return marks + [f"negative_{name}"] * bool(is_negative)
    for axis, size in enumerate(reversed(tensor.shape), 1):
        marks += [f"{_DETAIL}{name}[-{axis}] from {length}" for length in _LENGTHS if size >= length]
    return marks + [f"long_{name}"] * (max(tensor.shape, default=0) >= _LONG)
