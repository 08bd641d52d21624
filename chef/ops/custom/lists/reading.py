"""The ops that give a list's items, or tell about it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from chef.errors import Invalid
from chef.model.types import INT32, INT64, VARIANT, Array, Shape, TensorType
from chef.ops.base import Node
from chef.ops.common.checks import INDEX, require_rank
from chef.ops.custom.lists.base import ELEMENT_SHAPE, LIST, FlexListOp, ListOp, open_shape, type_put_in
from chef.ops.custom.lists.value import OpenShape, TensorList, check_length, merged, settled, shapes_of, zeros
from chef.ops.registry import register
from chef.ops.roles import setting

_UNKNOWN = (-1,)


class Reading(ListOp):
    """The values of a list have a type and shapes that only a run is sure of."""

    results: Sequence[str] = ("tensor",)
    moves_data = True
    shapes_may_change = True
    defined_by: Sequence[str] = ("definition", "common_shape", "held")
    values_at = 0  # the position of the result that has the values
    looks_at_others = True  # for the shape of an unset item

    def element_type(self, op: Node) -> TensorType:
        if "element_dtype" in op.options:
            return super().element_type(op)
        return op.declared_type(self.values_at) or type_put_in(op)

    def types(self, op: Node) -> TensorType | Sequence[TensorType]:
        return self.element_type(op)

    def likely_shape(self, op: Node, *leading: int) -> Shape:
        """A guess at one size would make the rules of later ops refuse what is right."""
        self.require_single_values(op)
        if op.has_machine or (shape := open_shape(op.value("element_shape"))) is None or -1 in (*leading, *shape):
            return _UNKNOWN
        return *leading, *shape

    def source(self, op: Node, variant: Array) -> TensorList:
        return self.held(variant, op.output(self.values_at).type)

    def common_shape(self, items: TensorList, element_shape: Array, known: Sequence[Array | None]) -> Shape:
        """An unset item reads as zeros. Their shape has the sizes of the operand `element_shape`, those of the list's
        element shape, and, where both leave one open, those of the items that are set. A size that stays open, or two
        that differ, are an error.
        """
        return settled(open_shape(element_shape), items.element_shape, *shapes_of(known))

    def read(self, items: TensorList, index: int, element_shape: Array) -> Array:
        shape = merged(open_shape(element_shape), items.element_shape)
        if (item := items.item(index)) is not None:
            merged(shape, item.shape)
            return item
        looks = self.looks_at_others and (shape is None or -1 in shape)
        others = [other for _, other in items.set_items()] if looks else []
        return zeros(items.type, self.common_shape(items, element_shape, others))

    def stacked(self, items: TensorList, indices: Sequence[int], element_shape: Array) -> Array:
        rows = [*map(items.item, indices)]
        result = zeros(items.type, (len(rows), *self.common_shape(items, element_shape, rows)))
        for position, row in enumerate(rows):
            if row is not None:
                result[position, ...] = row
        return result


@register
class TensorListGetItem(Reading):
    """One item of a list."""

    operands = (LIST, setting("index"), ELEMENT_SHAPE)
    results = ("item",)

    def shapes(self, op: Node) -> Shape:
        return self.likely_shape(op)

    def definition(self, op: Node, variant: Array, index: Array, element_shape: Array) -> Array:
        """item = list[index]. An index that is negative or past the end is an error.

        Upstream: Register_LIST_GET_ITEM; TensorFlow's TensorListGetItem.
        """
        return self.read(self.source(op, variant), index.item(), element_shape)


@register
class FlexTensorListGetItem(FlexListOp, TensorListGetItem):
    """One item of a list, as a Flex op."""

    type_attributes, shape_types = {"Tshape": 2}, INDEX


@register
class TensorListPopBack(Reading):
    """A list without its last item, and that item."""

    operands = (LIST, ELEMENT_SHAPE)
    results = ("list", "item")
    values_at = 1

    def types(self, op: Node) -> list[TensorType]:
        return [VARIANT, self.element_type(op)]

    def shapes(self, op: Node) -> list[Shape]:
        return [(), self.likely_shape(op)]

    def definition(self, op: Node, variant: Array, element_shape: Array) -> list[Array]:
        """item = the last item of the list, and the result has those before it. An empty list is an error.

        Upstream: Register_LIST_POP_BACK; TensorFlow's TensorListPopBack.
        """
        if (last := (items := self.source(op, variant)).length - 1) < 0:
            raise Invalid("its list is empty")
        return [items.resized(last).boxed(), self.read(items, last, element_shape)]


@register
class FlexTensorListPopBack(FlexListOp, TensorListPopBack):
    """A list without its last item, and that item, as a Flex op.

    Unlike the other ops, it takes no size of an unset item from the items that are set.
    """

    looks_at_others = False


@register
class TensorListStack(Reading):
    """The items of a list, along a new first axis.

    Items of the shape [1] keep that axis, as the converter declares. LiteRT's kernel drops it.
    """

    operands = (LIST, ELEMENT_SHAPE)

    def stated_length(self, op: Node) -> int:
        return -1

    def shapes(self, op: Node) -> Shape:
        return self.likely_shape(op, self.stated_length(op))

    def definition(self, op: Node, variant: Array, element_shape: Array) -> Array:
        """tensor[i] = list[i]. All items must have one shape.

        Upstream: Register_LIST_STACK; TensorFlow's TensorListStack.
        """
        if (length := self.stated_length(op)) not in (-1, (items := self.source(op, variant)).length):
            raise Invalid(f"its num_elements is {length}, and it gets a {items}", option="num_elements")
        return self.stacked(items, range(items.length), element_shape)


@register
class FlexTensorListStack(FlexListOp, TensorListStack):
    """The items of a list, along a new first axis, as a Flex op.

    The list must have `num_elements` items, unless that is -1.
    """

    defaults = {"num_elements": -1}

    def stated_length(self, op: Node) -> int:
        if not isinstance(length := op.options.get("num_elements", -1), int) or length < -1:
            raise Invalid("its num_elements must be a length, or -1", option="num_elements")
        return length


@register
class FlexTensorListGather(FlexListOp, Reading):
    """Chosen items of a list, along a new first axis."""

    operands = (LIST, setting("indices"), ELEMENT_SHAPE)

    def shapes(self, op: Node) -> Shape:
        return self.likely_shape(op, *require_rank(op, "indices", 1))

    def definition(self, op: Node, variant: Array, indices: Array, element_shape: Array) -> Array:
        """tensor[i] = list[indices[i]]. These items must have one shape. An index outside the list is an error.

        Upstream: TensorFlow's TensorListGather.
        """
        check_length(indices.size)
        return self.stacked(self.source(op, variant), indices.tolist(), element_shape)


@register
class FlexTensorListConcatV2(FlexListOp, Reading):
    """The items of a list, joined along their first axis."""

    operands = (LIST, ELEMENT_SHAPE, setting("leading_dims", INT64))
    results = ("tensor", "lengths")
    type_attributes, shape_types = {"shape_type": 1}, INDEX
    defined_by = ("definition", "held")

    def types(self, op: Node) -> list[TensorType]:
        return [self.element_type(op), INT64]

    def shapes(self, op: Node) -> list[Shape]:
        require_rank(op, "leading_dims", 1)
        return [self.likely_shape(op, -1), _UNKNOWN]

    def definition(self, op: Node, variant: Array, element_shape: Array, leading_dims: Array) -> list[Array]:
        """tensor = the rows of list[0], then those of list[1], and so on; lengths[i] = how many rows list[i] has.

        All rows must have one shape, which fits the operand `element_shape` and the list's own. An unset item i is
        leading_dims[i] rows of zeros. Past the end of `leading_dims`, it has as many rows as an element shape states,
        or else as all the items that are set have.

        Upstream: TensorFlow's TensorListConcat.
        """
        items = self.source(op, variant)
        parts = [*map(items.item, range(items.length))]
        stated = merged(open_shape(element_shape), items.element_shape)
        shapes = [settled(stated, shape) for shape in shapes_of(parts)] + ([] if stated is None else [stated])
        if () in shapes:
            raise Invalid("it cannot join scalars")
        usual = {shape[0] for shape in shapes} - {-1}
        unset = leading_dims[: len(parts)].tolist() + [min(usual) if len(usual) == 1 else -1] * len(parts)
        lengths = [rows if part is None else len(part) for part, rows in zip(parts, unset)]
        if min(lengths, default=0) < 0:
            raise Invalid("nothing tells how many rows an unset item has", operand="leading_dims")
        tensor = zeros(items.type, (sum(lengths), *settled(*(shape[1:] for shape in shapes))))
        for part, end in zip(parts, np.cumsum(lengths)):
            if part is not None:
                tensor[end - len(part) : end] = part
        return [tensor, np.array(lengths, np.int64)]


@register
class TensorListLength(ListOp):
    """How many items a list has."""

    operands = (LIST,)
    results = ("length",)
    result_type = INT32

    def definition(self, op: Node, variant: Array) -> Array:
        """length = the number of items, set or not, as an int32 scalar.

        Upstream: Register_LIST_LENGTH; TensorFlow's TensorListLength.
        """
        return np.array(self.held(variant).length, np.int32)


@register
class FlexTensorListLength(FlexListOp, TensorListLength):
    """How many items a list has, as a Flex op."""

    has_element_dtype = False


@register
class TensorListElementShape(ListOp):
    """The element shape of a list.

    LiteRT does not tell a list of scalars from one whose rank is open, and gives -1 for both.
    """

    operands = (LIST,)
    results = ("element_shape",)
    result_type = INT32
    shapes_may_change = True

    def shapes(self, op: Node) -> Shape:
        self.require_single_values(op)
        return _UNKNOWN

    def told(self, shape: OpenShape) -> OpenShape:
        return shape or None

    def definition(self, op: Node, variant: Array) -> Array:
        """element_shape = the one that the list was made with. The items that have been set do not change it.

        Upstream: list_element_shape::Eval; TensorFlow's TensorListElementShape.
        """
        shape = self.told(self.held(variant).element_shape)
        return np.array(-1 if shape is None else shape, op.output().type.dtype)


@register
class FlexTensorListElementShape(FlexListOp, TensorListElementShape):
    """The element shape of a list, as a Flex op.

    Its type is `shape_type`, int32 or int64.
    """

    defaults = {"shape_type": "int32"}
    has_element_dtype = False

    def types(self, op: Node) -> TensorType:
        return INT64 if op.options.get("shape_type") == "int64" else INT32

    def derive(self, op: Node) -> dict[str, Any]:
        return {"shape_type": "int64" if op.declared_type() == INT64 else "int32"} | super().derive(op)

    def told(self, shape: OpenShape) -> OpenShape:
        return shape
