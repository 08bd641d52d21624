"""The ops that give a list with other items or another length."""

from chef.model.types import Array, Shape
from chef.ops.base import Node
from chef.ops.common.checks import require_least_rank, require_shape
from chef.ops.custom.lists.base import ITEM, LIST, TENSOR, FlexListOp, ListOp
from chef.ops.custom.lists.value import check_length
from chef.ops.registry import register
from chef.ops.roles import setting


@register
class TensorListSetItem(ListOp):
    """A list with one item replaced.

    An index past the end makes the list grow to it, with unset items between.
    """

    operands = (LIST, setting("index"), ITEM)
    moves_data = True

    def grows(self, op: Node) -> bool:
        return True

    def definition(self, op: Node, variant: Array, index: Array, item: Array) -> Array:
        """result = the list, with result[index] = item. A negative index is an error.

        Upstream: Register_LIST_SET_ITEM; TensorFlow's TensorListSetItem.
        """
        items, place = self.held(variant, op.input("item").type), index.item()
        if place >= items.length and self.grows(op):
            items = items.resized(place + 1)
        return items.with_items([(place, item)]).boxed()


@register
class FlexTensorListSetItem(FlexListOp, TensorListSetItem):
    """A list with one item replaced, as a Flex op.

    With `resize_if_index_out_of_bounds`, an index past the end makes the list grow to it. Without, it is an error.
    """

    defaults = {"resize_if_index_out_of_bounds": False}

    def grows(self, op: Node) -> bool:
        return bool(op.options.get("resize_if_index_out_of_bounds"))


@register
class TensorListPushBack(ListOp):
    """A list with one more item."""

    operands = (LIST, ITEM)
    moves_data = True

    def definition(self, op: Node, variant: Array, item: Array) -> Array:
        """result = the items of the list, and then the item.

        Upstream: Register_LIST_PUSH_BACK; TensorFlow's TensorListPushBack.
        """
        items = self.held(variant, op.input("item").type)
        return items.resized(items.length + 1).with_items([(items.length, item)]).boxed()


@register
class FlexTensorListPushBack(FlexListOp, TensorListPushBack):
    """A list with one more item, as a Flex op."""


@register
class FlexTensorListScatterIntoExistingList(FlexListOp):
    """A list with some items replaced by the rows of a tensor."""

    operands = (LIST, TENSOR, setting("indices"))
    moves_data = True

    def shapes(self, op: Node) -> Shape:
        self.require_single_values(op)
        require_shape(op, "indices", require_least_rank(op, "tensor", 1)[:1], "rows of the tensor")
        return ()

    def definition(self, op: Node, variant: Array, tensor: Array, indices: Array) -> Array:
        """result = the list, with result[indices[i]] = tensor[i] for each i. Of equal indices the last counts.

        An index past the end makes the list grow to it, with unset items between. TensorFlow's kernel leaves those
        undefined. A negative index is an error.

        Upstream: TensorFlow's TensorListScatterIntoExistingList.
        """
        check_length(indices.size)
        items = self.held(variant, op.input("tensor").type)
        grown = items.resized(max(items.length, int(indices.max(initial=-1)) + 1))
        rows = {index: row for row, index in enumerate(indices.tolist())}
        return grown.with_items((index, tensor[row, ...]) for index, row in rows.items()).boxed()


@register
class FlexTensorListResize(FlexListOp):
    """A list of another length."""

    operands = (LIST, setting("num_elements"))
    moves_data = True
    has_element_dtype = False

    def definition(self, op: Node, variant: Array, num_elements: Array) -> Array:
        """result = the first `num_elements` items of the list, and unset ones where it is shorter.

        Upstream: TensorFlow's TensorListResize.
        """
        return self.held(variant).resized(num_elements.item()).boxed()
