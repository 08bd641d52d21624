"""Ops that find elements, and give their indices."""

from typing import Any

import numpy as np

from chef.errors import Invalid
from chef.model import Quantization
from chef.model.types import BOOL, FLOAT32, INT8, INT16, INT32, INT64, UINT8, Array, Shape, TensorType
from chef.ops.base import Node, OpChef
from chef.ops.common.along_axes import AlongAxes
from chef.ops.common.checks import INDEX, index_type, require_least_rank, require_rank, single_integer
from chef.ops.common.drawn_values import (
    few_values,
    multiples,
    picked,
    rarely_true,
)
from chef.ops.drawing import Draw, Instance, Operand, given
from chef.ops.registry import register
from chef.ops.roles import Domain, setting


def _declared_index_type(op: Node, position: int, option: str) -> dict[str, Any]:
    declared = op.declared_type(position)
    return {option: declared.name} if declared and declared in INDEX else {}


def _drawn_candidates(draw: Draw, shape: Shape, count: int) -> Operand:
    """Often with equal ones among the `count` that compete. Floats are either equal or far apart."""
    if draw.flowing is not None:
        return Operand(shape)
    if draw.chance():
        return Operand(shape, values=picked(draw, few_values(draw, max(count // 2, 3)), shape))
    return Operand(shape, values=multiples(draw, shape, 1 / 64, 1000) if draw.type.is_float else None)


class ArgExtreme(AlongAxes):
    accepts = (FLOAT32, UINT8, INT8, INT32, BOOL)
    versions = {INT8: 2, BOOL: 3}
    derived = ("output_type",)
    largest: bool
    operand_types = {"axis": INDEX}

    def definition(self, op: Node, x: Array, axis: Array) -> Array:
        """The search starts from the first element along the axis, and moves to each that is strictly better. So
        it stays on a NaN in the first place, and passes over any other. Stored values are compared.
        """
        starts_on_nan = np.isnan(x.take(0, axis.item()))
        return np.where(starts_on_nan, 0, self.first_extreme(x, axis.item())).astype(op.output().type.dtype)

    def first_extreme(self, x: Array, axis: int) -> Array:
        """The index of the best number, or 0 where there is only NaN."""
        if np.isnan(x).any():  # NumPy would choose the NaN
            return np.argmax(x == (np.fmax if self.largest else np.fmin).reduce(x, axis, keepdims=True), axis)
        return x.argmax(axis) if self.largest else x.argmin(axis)

    def derive(self, op: Node) -> dict[str, Any]:
        return _declared_index_type(op, 0, "output_type")

    def types(self, op: Node) -> TensorType:
        return index_type(op, "output_type")

    def shapes(self, op: Node) -> Shape:
        axis, shape = self.only_axis(op), op.input().shape
        if not shape[axis]:
            raise Invalid(f"{op.input()} has no elements along axis {axis}", operand=0)
        return shape[:axis] + shape[axis + 1 :]

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(1)
        axis = draw.maybe_negative(draw.choice(range(len(shape)), [min(size, 5) - 0.9 for size in shape]), len(shape))
        if draw.type == BOOL and draw.flowing is None:
            x = Operand(shape, values=rarely_true(draw, shape, shape[axis] // 2 + 1) == self.largest)
        else:
            x = _drawn_candidates(draw, shape, shape[axis])
        named = self.drawn_axis(draw, np.full(draw.choice([(), (1,)]), axis))
        return Instance([x, named], {"output_type": draw.option("output_type", ["INT32", "INT64"], (3, 2))})


def _described(extreme: str, function: str) -> str:
    return f"""The first index of the {extreme} element along an axis.

    result = the lowest i with input[..., i, ...] = {function} of the input along the axis, which must not be empty.

    Upstream: reference_ops::ArgMinMax.
    """


register(ArgExtreme("ArgMax", largest=True, __doc__=_described("largest", "max")))
register(ArgExtreme("ArgMin", largest=False, __doc__=_described("smallest", "min")))


class ValuesAndIndices(OpChef):
    results = ("values", "indices")
    accepts = (FLOAT32, UINT8, INT8, INT16, INT32, INT64)
    shares_quantization = True

    def quantization(self, op: Node, position: int) -> Quantization | None:
        return None if position else op.input().quant


@register
class TopKV2(ValuesAndIndices):
    """The k largest elements along the last axis, in descending order; equal ones keep theirs, and NaN comes last."""

    operands = ("input", setting("k"))
    operand_types = {"k": (INT32, INT16)}
    versions = {INT8: 2}
    frequency = 0.6

    def definition(self, op: Node, x: Array, k: Array) -> list[Array]:
        """indices = the first k places of each row, once it is sorted by descending value, and equal values by
        ascending place. values = the input at those places. NaN sorts last, and a negative k counts as 0.

        Upstream: TopK in LiteRT's topk_v2.cc.
        """
        # Unlike negation, inversion reverses the order of all integers, the lowest and the unsigned too.
        order = np.argsort(~x if op.input().type.is_integer else -x, kind="stable")
        indices = order[..., : max(k.item(), 0)]
        return [np.take_along_axis(x, indices, -1), indices.astype(op.output(1).type.dtype)]

    def types(self, op: Node) -> list[TensorType]:
        return [op.input().type, INT16 if op.declared_type(1) == INT16 else INT32]

    def shapes(self, op: Node) -> Shape:
        x = op.input()
        require_least_rank(op, 0, 1)
        if (k := max(single_integer(op, "k"), 0)) > x.shape[-1]:
            raise Invalid(f"k is {k}, more than the last dimension of {x}", operand="k")
        if k and x.size and op.output(1).type == INT16 and x.shape[-1] > INT16.range[1]:
            raise Invalid(f"int16 indices cannot reach along the last axis of {x}")
        return (*x.shape[:-1], k)

    def version(self, op: Node) -> int:
        return 3 if INT16 in (op.input().type, op.input("k").type, op.output(1).type) else super().version(op)

    def domain(self, op: Node, position: int) -> Domain | None:
        return Domain(1, require_least_rank(op, 0, 1)[-1]) if position else None

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(1)
        k = draw.choice([draw.integer(1, shape[-1]), 1, shape[-1]], (4, 1, 1))
        k_type, index = (draw.choice([INT32, INT16], (3, 1)) for _ in range(2))
        operands = [_drawn_candidates(draw, shape, shape[-1]), given(k, k_type, constant=not draw.chance(0.1))]
        return Instance(operands, results=[Operand(), Operand(type=index)])


@register
class Unique(ValuesAndIndices):
    """The distinct elements of a vector in the order they first appear, and the index of each element among them."""

    derived = ("idx_out_type",)
    frequency = 0.4

    def definition(self, op: Node, x: Array) -> list[Array]:
        """values = the elements that equal no earlier one, in their order, and values[indices[i]] = input[i].

        Upstream: EvalImpl in LiteRT's unique.cc.
        """
        _, firsts, groups = np.unique(x, return_index=True, return_inverse=True)
        order = np.argsort(firsts)
        return [x[firsts[order]], np.argsort(order)[groups].astype(op.output(1).type.dtype)]

    def derive(self, op: Node) -> dict[str, Any]:
        return _declared_index_type(op, 1, "idx_out_type")

    def types(self, op: Node) -> list[TensorType]:
        return [op.input().type, index_type(op, "idx_out_type")]

    def shapes(self, op: Node) -> list[Shape]:
        return [(-1,), require_rank(op, 0, 1)]

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(1, 1, multiples=[draw.choice([1, 3], (1, 2)) if draw.flowing is None else 1])
        options = {"idx_out_type": draw.option("idx_out_type", ["INT32", "INT64"])}
        return Instance([_drawn_candidates(draw, shape, shape[0])], options, 2)
