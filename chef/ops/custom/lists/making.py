"""The ops that make a new list."""

from collections.abc import Mapping
from dataclasses import replace
from functools import reduce
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from chef.errors import Invalid, Unsupported
from chef.files import Bytes
from chef.model.types import BOOL, FLOAT32, INT32, INT64, VARIANT, Array, Shape
from chef.ops.base import Node
from chef.ops.common.checks import INDEX, require_known_options, require_least_rank, require_rank
from chef.ops.custom.lists.base import ELEMENT_SHAPE, LIST, TENSOR, FlexListOp, ListOp, open_shape, stated_type
from chef.ops.custom.lists.value import TensorList, merged, settled, shapes_of, zeros
from chef.ops.registry import register
from chef.ops.roles import Domain, Role, setting
from chef.schemas import tflite


class Reserving(ListOp):
    operands = (ELEMENT_SHAPE, setting("num_elements"))
    defaults = {"element_dtype": "float32"}

    def check(self, op: Node) -> None:
        super().check(op)
        self.element_type(op)

    def definition(self, op: Node, element_shape: Array, num_elements: Array) -> Array:
        """list = `num_elements` unset items of the type `element_dtype`.

        Upstream: list_reserve::Eval; TensorFlow's TensorListReserve.
        """
        return TensorList(self.element_type(op), open_shape(element_shape)).resized(num_elements.item()).boxed()


@register
class TensorListReserve(Reserving):
    """A list of unset items.

    The payload is one byte, the schema's number of the type: float32, int32, int64 or bool.
    """

    def check(self, op: Node) -> None:
        super().check(op)
        if (kind := self.element_type(op)) not in (FLOAT32, INT32, INT64, BOOL):
            raise Unsupported(f"there is no kernel for lists of {kind}", option="element_dtype")

    def decode_payload(self, payload: Bytes) -> dict[str, Any] | None:
        name = tflite.names_by_number("TensorType").get(payload[0]) if len(payload) else None
        return {"element_dtype": name.lower()} if name else None

    def encode_payload(self, options: Mapping[str, Any]) -> bytes:
        require_known_options(options, self.defaults)
        return bytes([tflite.ENUMS["TensorType"][stated_type(options.get("element_dtype", FLOAT32))]])


@register
class FlexTensorListReserve(FlexListOp, Reserving):
    """A list of unset items, as a Flex op."""

    type_attributes, shape_types = {"shape_type": 0}, INDEX


@register
class FlexEmptyTensorList(FlexListOp, Reserving):
    """A list without items."""

    operands = (ELEMENT_SHAPE, setting("max_num_elements"))
    type_attributes, shape_types = {"shape_type": 0}, INDEX

    def definition(self, op: Node, element_shape: Array, max_num_elements: Array) -> Array:
        """list = no items, of the type `element_dtype`. It cannot grow past `max_num_elements`, unless that is -1.

        Upstream: TensorFlow's EmptyTensorList.
        """
        return TensorList(self.element_type(op), open_shape(element_shape), max_num_elements.item()).boxed()


@register
class TensorListFromTensor(ListOp):
    """A list of the rows of a tensor."""

    operands = (TENSOR, ELEMENT_SHAPE)
    moves_data = True

    def shapes(self, op: Node) -> Shape:
        require_least_rank(op, "tensor", 1)
        return ()

    def definition(self, op: Node, tensor: Array, element_shape: Array) -> Array:
        """list[i] = tensor[i], for each i along the first axis.

        Upstream: Register_LIST_FROM_TENSOR; TensorFlow's TensorListFromTensor.
        """
        merged(shape := open_shape(element_shape), tensor.shape[1:])
        unset = TensorList(op.input("tensor").type, shape).resized(len(tensor))
        return unset.with_items((index, tensor[index, ...]) for index in range(len(tensor))).boxed()


@register
class FlexTensorListFromTensor(FlexListOp, TensorListFromTensor):
    """A list of the rows of a tensor, as a Flex op."""

    type_attributes, shape_types = {"shape_type": 1}, INDEX


@register
class FlexTensorListSplit(FlexListOp):
    """A list of consecutive parts of a tensor."""

    operands = (TENSOR, ELEMENT_SHAPE, setting("lengths", INT64))
    type_attributes, shape_types = {"shape_type": 1}, INDEX
    moves_data = True

    def shapes(self, op: Node) -> Shape:
        require_least_rank(op, "tensor", 1)
        require_rank(op, "lengths", 1)
        return ()

    def domain(self, op: Node, position: int) -> Domain | None:
        if position != op.position("lengths") or (parts := op.input("lengths").size) <= 0:
            return super().domain(op, position)
        op.length("lengths")
        return Domain(exactly=(require_least_rank(op, "tensor", 1)[0] + np.arange(parts)) // parts)

    def definition(self, op: Node, tensor: Array, element_shape: Array, lengths: Array) -> Array:
        """list[i] = the next lengths[i] rows of the tensor. No length is negative, and together they take all rows.

        Upstream: TensorFlow's TensorListSplit.
        """
        unset = TensorList(op.input("tensor").type, open_shape(element_shape)).resized(len(lengths))
        ends = [0, *accumulate(lengths.tolist())]
        if (lengths < 0).any() or ends[-1] != len(tensor):
            raise Invalid(f"its lengths must be 0 or more, and add up to {len(tensor)}", operand="lengths")
        return unset.with_items(enumerate(tensor[start:end] for start, end in pairwise(ends))).boxed()


@register
class VariantZerosLike(ListOp):
    """A list of zeros in the shapes of another's items."""

    operands = (LIST,)

    def definition(self, op: Node, variant: Array) -> Array:
        """result[i] = zeros in the shape of list[i]. An unset item stays unset.

        Upstream: list_reserve::Eval with ZerosLikeSemantic.
        """
        source = self.held(variant)
        return source.with_items((index, zeros(source.type, x.shape)) for index, x in source.set_items()).boxed()


@register
class VariantAddN(ListOp):
    """The sum of two or more lists, item by item."""

    operands = (Role("lists", type=VARIANT, variadic=True),)
    drawn_precisions = ("float32", "int32")

    def check(self, op: Node) -> None:
        if len(op.inputs) < 2:
            raise Invalid("it needs at least two inputs")
        super().check(op)

    def definition(self, op: Node, *variants: Array) -> Array:
        """result[i] = the sum of those lists[k][i] that are set, from the first to the last. Integers wrap.

        The lists have one length and one type, float32 or int32, and the terms of a sum have one shape. The result's
        element shape has every size that one of theirs has. Where no term is set, the sum is zeros of that shape.

        Upstream: add_n::Eval of the variant ops.
        """
        first = self.held(variants[0])
        lists = [self.held(variant, first.type) for variant in variants]
        if first.type not in (FLOAT32, INT32):
            raise Unsupported(f"there is no kernel for a {first}")
        if other := next((each for each in lists if each.length != first.length), None):
            raise Invalid(f"it adds a {first} and a {other}")
        shape = merged(*(each.element_shape for each in lists))

        def total(index: int) -> Array:
            terms = [term for each in lists if (term := each.item(index)) is not None]
            own = settled(shape, *shapes_of(terms))
            return np.asarray(reduce(np.add, terms)) if terms else zeros(first.type, own)

        sums = ((index, total(index)) for index in range(first.length))
        return replace(first, element_shape=shape).with_items(sums).boxed()
