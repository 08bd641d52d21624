"""What may make a backend refuse an operator or get it wrong, in words that two operators can have in common."""

import re
from typing import Any, NamedTuple

from chef.analysis.rules import bind
from chef.model import Operator, Tensor
from chef.ops import registry
from chef.ops.base import Node
from chef.recipe.contents.operations import recipe_defaults

_LENGTHS = (2, 5, 9, 17, 33, 65, 129, 257, 1025)
_USUAL_RANK = 4


class Traits(NamedTuple):
    """Of one operator. A plainer or smaller one has a part of its `marks`. Those that start with ~ are details."""

    op: str
    types: str  # of its data, weights and result
    marks: frozenset[str]

    def includes(self, other: "Traits") -> bool:
        return self[:2] == other[:2] and self.marks >= other.marks

    @property
    def salient(self) -> frozenset[str]:
        """Without what one fault may come down to in several ways: which value, which of height and width, how long."""
        marks = (mark for mark in self.marks if not mark.startswith("~"))
        return frozenset(re.sub(r"_(h|w|d|height|width)(?=_|$)|\d+$", "", mark) for mark in marks)


def traits_of(operator: Operator) -> Traits:
    op = bind(operator)
    marks, types = set(_option_marks(op)), []
    for position, tensor in enumerate(operator.inputs):
        if tensor:
            role = op.chef.role(position)
            marks.update(_operand_marks(role.name, role.kind, tensor))
            if role.kind in ("data", "weights"):
                types.append(tensor.type)
            else:
                marks.add(f"~{role.name}:{tensor.type}")
            if role.optional:
                marks.add(role.name)
    results = [*filter(None, operator.outputs)]
    marks.update("~result zero point" for tensor in results[:1] if tensor.zero_point)
    marks.update(
        f"{'~' * (n < 4)}operands{n}" for n in range(2, min(len(operator.inputs), 17) + 1) if op.chef.role(n).variadic
    )
    marks.update(f"{'~' * (n < 4)}results{n}" for n in range(2, min(len(results), 17) + 1))
    rank = max((tensor.rank for tensor in operator.tensors()), default=0)
    marks.update(f"{'~' * (n <= _USUAL_RANK)}rank{n}" for n in range(1, rank + 1))
    if op.chef.elementwise and len({tensor.shape for tensor in op.inputs}) > 1:
        marks.add("broadcast")
    names = dict.fromkeys(map(str, [*types, *(tensor.type for tensor in results[:1])]))
    return Traits(registry.full_name(op.chef), "-".join(names), frozenset(marks))


def _option_marks(op: Node) -> list[str]:
    chef = op.chef
    usual: dict[str, Any] = (recipe_defaults(chef.table) if chef.table else {}) | chef.defaults
    marks = []
    for name, value in op.options.items():
        if (
            name not in chef.derived
            and not name.endswith("subgraph_index")
            and value != usual.get(name)
            and value != ()
        ):
            marks.append(name)
            if isinstance(value, str) or (isinstance(value, int | float) and value < 0):
                marks.append(f"~{name}={value if isinstance(value, str) else 'negative'}")
    return marks


def _operand_marks(name: str, kind: str, tensor: Tensor) -> list[str]:
    marks = []
    if tensor.is_constant == (kind == "data") and kind != "state":
        marks.append(f"~constant_{name}" if kind == "data" else f"varying_{name}")
    if quant := tensor.quant:
        marks += ["per_channel"] * (len(quant.scale) > 1) + ["blocks"] * bool(quant.blocks)
        marks += [f"~{name} zero point"] * any(quant.zero_point)
    marks += ["sparse"] * bool(tensor.sparsity) + ["empty"] * (not tensor.size)
    if kind == "setting":
        is_negative = tensor.is_constant and tensor.type.is_integer and tensor.size and tensor.values().min() < 0
        return marks + [f"negative_{name}"] * bool(is_negative)
    for axis, size in enumerate(reversed(tensor.shape), 1):
        marks += [f"~{name}[-{axis}]>={length}" for length in _LENGTHS if size >= length]
        marks += [f"long_{name}"] * (size >= _LENGTHS[2])
    return marks
