"""The sum of any number of tensors."""

from functools import reduce

import numpy as np

from chef.arithmetics.common import overflow
from chef.errors import Invalid, Unsupported
from chef.model.types import (
    FLOAT32,
    INT8,
    INT32,
    Array,
    Shape,
    TensorType,
)
from chef.numerics.fixed_point import wrap32
from chef.numerics.multiplier import Multiplier
from chef.ops.base import Node
from chef.ops.common.elementwise import Elementwise
from chef.ops.drawing import Draw, Instance
from chef.ops.encodings import Groups
from chef.ops.registry import register

_MOST_TERMS = 17  # of a drawn AddN


@register
class AddN(Elementwise):
    """The sum of two or more tensors of one shape."""

    operands = ("inputs*",)
    accepts = (FLOAT32, INT32, INT8)
    quantized = (INT8,)
    broadcasts = False
    needs_symmetry = True
    rounds_by = "terms"

    def check(self, op: Node) -> None:
        if len(op.inputs) < 2:
            raise Invalid("it needs at least two inputs")
        super().check(op)

    def check_quantized(self, op: Node) -> None:
        super().check_quantized(op)
        first = op.input()
        for x in op.inputs:
            if (x.scale, x.zero_point) != (first.scale, first.zero_point):
                raise Unsupported(f"{first} and {x} must have the same scale and zero point")
        if first.zero_point:
            op.warn(f"the zero point {first.zero_point} of {first} is subtracted once too often")

    def plain(self, op: Node, *operands: Array) -> Array:
        """Floats and int32: result = the sum of the inputs, from the first to the last. Integers wrap.

        Upstream: reference_ops::AddN.
        """
        return reduce(np.add, operands)

    def steps(self, op: Node, *centred: Array) -> Array:
        """The inputs share the scale s and the zero point z, which is subtracted once too often:
        steps = rescale((sum of the inputs - z) << 19, s / (2^19 * s_result)).
        """
        total = reduce(np.add, centred) - op.input().zero_point
        return op.arithmetic.rescale(wrap32(total << 19), self._multiplier(op))

    def largest_int32(self, op: Node) -> float:
        return (sum(map(overflow.reach, op.inputs)) << 19) * self._multiplier(op).gain

    def _multiplier(self, op: Node) -> Multiplier:
        return Multiplier.of(op.input().scale / 2**19 / op.output().scale)

    def sharing(self, op: Node) -> Groups:
        return [op.inputs]

    def draw(self, draw: Draw) -> Instance:
        return super().draw(draw)._replace(tolerated=["refused"] if draw.type == INT8 else [])

    def drawn_shapes(self, draw: Draw) -> list[Shape]:
        return [draw.input_shape(may_be_empty=True)] * draw.size(2, _MOST_TERMS)

    def largest_operand(self, kind: TensorType) -> int:
        return kind.range[1] // _MOST_TERMS
