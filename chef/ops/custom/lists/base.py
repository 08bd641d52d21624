"""What the ops on tensor lists share."""

from collections.abc import Sequence
from typing import Any

from chef import limits
from chef.errors import Invalid, Unsupported, shortened
from chef.model import Tensor
from chef.model.types import FLOAT32, INT32, VARIANT, Array, Shape, TensorType
from chef.ops.base import Node, OpChef
from chef.ops.common.checks import require_single
from chef.ops.common.companions import among_companions
from chef.ops.custom.lists.drawn import lists_in_use
from chef.ops.custom.lists.value import OpenShape, TensorList
from chef.ops.drawing import Draw, Instance
from chef.ops.flex import Flex
from chef.ops.registry import chef_of
from chef.ops.roles import Domain, Role, setting

LIST = Role("list", type=VARIANT)
ITEM, TENSOR = Role("item", type=FLOAT32), Role("tensor", type=FLOAT32)
ELEMENT_SHAPE = setting("element_shape")

_SINGLE_VALUES = ("index", "num_elements", "max_num_elements")
# No rule knows how long a list is, so seeded values suit any that has an item.
_FIRST, _FEW, _OPEN = Domain(0, 0), Domain(1, 4), Domain(-1, -1)
_DOMAINS = {
    "index": _FIRST, "indices": _FIRST, "num_elements": _FEW, "leading_dims": _FEW, "max_num_elements": _OPEN,
    "element_shape": _OPEN,
}  # fmt: skip


class ListOp(OpChef):
    """Gives a list, unless it says otherwise."""

    code = "CUSTOM"
    results: Sequence[str] = ("list",)
    accepts = ()
    real_types = (FLOAT32,)
    drawn_precisions: Sequence[str] = ("float32", "int32", "int64", "bool")
    result_type = VARIANT
    frequency = 0.05
    defined_by: Sequence[str] = ("definition", "held")
    shape_types: Sequence[TensorType] = (INT32,)  # of its operand `element_shape`

    def check(self, op: Node) -> None:
        for position, tensor in enumerate(op.inputs):
            if (role := self.role(position)) == ELEMENT_SHAPE:
                op.require_type(position, *self.shape_types)
            elif role not in (ITEM, TENSOR):
                op.require_type(position, role.type or VARIANT)
            elif tensor.type.is_opaque:
                raise Unsupported(f"a list cannot hold {tensor}", operand=position)

    def shapes(self, op: Node) -> Shape | list[Shape]:
        self.require_single_values(op)
        return ()

    def require_single_values(self, op: Node) -> None:
        roles = enumerate(map(self.role, range(len(op.operands))))
        require_single(op, *(n for n, role in roles if role.type == VARIANT or role.name in _SINGLE_VALUES))

    def domain(self, op: Node, position: int) -> Domain | None:
        return _DOMAINS.get(self.role(position).name)

    def element_type(self, op: Node) -> TensorType:
        """As its options state it."""
        return stated_type(op.options.get("element_dtype", FLOAT32))

    def held(self, variant: Array, kind: TensorType | None = None) -> TensorList:
        """A list is the value of a variant tensor. It has a type, a length, an element shape, and at each index from 0
        an item or nothing. No op changes a list: it gives another. An `element_shape` is a vector of sizes, with -1
        for one that is open, or the scalar -1 if the rank is open too. Every item must have the list's type, and fit
        the element shapes of the list and of an op that reads it. Quantized items keep their stored values.
        """
        if not isinstance(found := variant.item(), TensorList):
            raise Invalid("its variant operand holds no list")
        if kind not in (None, found.type):
            raise Invalid(f"it is for items of {kind}, and gets a {found}")
        return found

    def draw(self, draw: Draw) -> Instance:
        return among_companions(draw, self.name, lists_in_use(draw, self.name))


class FlexListOp(Flex, ListOp):
    frequency = 0.03
    has_element_dtype = True  # among its attributes

    def derive(self, op: Node) -> dict[str, Any]:
        if not self.has_element_dtype:
            return super().derive(op)
        given = _items_given(self, op.operands)
        return {"element_dtype": str(given.type if given else self.element_type(op))} | super().derive(op)


def type_put_in(op: Node) -> TensorType:
    """Of the items of its first operand, going by the operators that lead to it in its graph. Else float32."""
    wanted = op.operator.inputs[0]
    for operator in reversed([*op.model.operators()]):
        if wanted not in operator.outputs:
            continue
        chef = chef_of(operator)
        if isinstance(chef, ListOp):
            if given := _items_given(chef, operator.inputs):
                return given.type
            if name := (chef.decode_payload(operator.custom_options) or {}).get("element_dtype"):
                return stated_type(name)
        elif not chef.loops:
            break
        wanted = dict(zip(operator.outputs, operator.inputs)).get(wanted)
    return FLOAT32


def _items_given(chef: OpChef, operands: Sequence[Tensor | None]) -> Tensor | None:
    return next((tensor for role, tensor in zip(chef.roles, operands) if role in (ITEM, TENSOR)), None)


def stated_type(name: object) -> TensorType:
    if not isinstance(name, str) or not (kind := TensorType.__members__.get(name.upper())) or kind.is_opaque:
        raise Unsupported(f"there are no lists of {shortened(repr(name))}", option="element_dtype")
    return kind


def open_shape(element_shape: Array) -> OpenShape:
    if element_shape.size > limits.RANK:
        raise limits.exceeded("rank", limits.RANK, "its element_shape")
    if (sizes := element_shape.tolist()) == -1:
        return None
    if element_shape.ndim != 1 or not all(-1 <= size < 1 << 31 for size in sizes):
        raise Invalid(f"its element_shape is {sizes}, and must be -1 or a vector of sizes", operand="element_shape")
    return tuple(sizes)
