"""StableHLO's functions of two numbers, whose operands have one shape."""

from collections.abc import Sequence

import numpy as np

from chef.errors import warn
from chef.model.types import BOOL, FLOAT32, FLOAT64, INT8, INT16, INT32, Array, Shape, TensorType
from chef.ops.base import Node
from chef.ops.common.checks import INTEGERS
from chef.ops.common.elementwise import Adding, Binary, Multiplying
from chef.ops.drawing import Draw, Operand
from chef.ops.registry import register
from chef.ops.roles import Domain
from chef.ops.tflite.binary import Shift


class Stablehlo(Binary):
    operands = ("lhs", "rhs")
    accepts: Sequence[TensorType] = (FLOAT32, FLOAT64, *INTEGERS, BOOL)
    broadcasts = False
    frequency = 0.2


@register
class StablehloAdd(Stablehlo, Adding):
    """lhs + rhs, of one shape; for bool, or."""

    rounds_by = "terms"

    def plain(self, op: Node, lhs: Array, rhs: Array) -> Array:
        """result = lhs + rhs. Integers wrap, and an infinity stays one.

        Upstream: stablehlo.add in the StableHLO specification; ElementwiseEval in kernels/stablehlo_elementwise.h.
        """
        return lhs + rhs


@register
class StablehloMultiply(Stablehlo, Multiplying):
    """lhs * rhs, of one shape; for bool, and."""

    def plain(self, op: Node, lhs: Array, rhs: Array) -> Array:
        """result = lhs * rhs. Integers wrap, and an infinity stays one.

        Upstream: stablehlo.multiply in the StableHLO specification; ElementwiseEval in kernels/stablehlo_elementwise.h.
        """
        return lhs * rhs


@register
class StablehloAnd(Stablehlo):
    """Logical or bitwise and, of operands of one shape."""

    accepts = (*INTEGERS, BOOL)

    def plain(self, op: Node, lhs: Array, rhs: Array) -> Array:
        """A bit of the result is 1 where those of lhs and rhs both are.

        Upstream: stablehlo.and in the StableHLO specification; ElementwiseEval in kernels/stablehlo_elementwise.h.
        """
        return lhs & rhs


@register
class StablehloMaximum(Stablehlo):
    """The larger of two operands of one shape; lhs where either is NaN."""

    shares_quantization = True

    def plain(self, op: Node, lhs: Array, rhs: Array) -> Array:
        """result = rhs if rhs > lhs, else lhs. Stored values are not rescaled, whatever their scales.

        Upstream: stablehlo.maximum in the StableHLO specification; ElementwiseEval in kernels/stablehlo_elementwise.h.
        """
        return np.where(rhs > lhs, rhs, lhs)


@register
class StablehloMinimum(Stablehlo):
    """The smaller of two operands of one shape; lhs where either is NaN."""

    shares_quantization = True

    def plain(self, op: Node, lhs: Array, rhs: Array) -> Array:
        """result = rhs if rhs < lhs, else lhs. Stored values are not rescaled, whatever their scales.

        Upstream: stablehlo.minimum in the StableHLO specification; ElementwiseEval in kernels/stablehlo_elementwise.h.
        """
        return np.where(rhs < lhs, rhs, lhs)


@register
class StablehloShiftLeft(Shift):
    """input << count, for operands of one shape. As on x86, the count is taken modulo 32."""

    accepts = (INT8, INT16, INT32)
    broadcasts = False
    frequency = 0.2

    def check(self, op: Node) -> None:
        super().check(op)
        if op.input("count").is_constant and (problem := self._wild_count(op, op.value("count"))):
            op.warn(problem, "overflow")

    def plain(self, op: Node, x: Array, count: Array) -> Array:
        """result = input * 2^(count mod 32), wrapped to the type. For a count outside 0 to 31 that is what the stock
        kernel gives in short tensors, and not in long ones; chef warns of such a count.

        Upstream: stablehlo.shift_left in the StableHLO specification; EvalImpl in kernels/stablehlo_shift_left.cc.
        """
        if not op.input("count").is_constant and (problem := self._wild_count(op, count)):
            warn(f"{self.name}: {problem}", "overflow")
        return x << (count & count.dtype.type(31))

    def drawn_operands(self, draw: Draw, shapes: Sequence[Shape]) -> list[Operand]:
        longest = draw.integer(1, draw.type.bits - 2)
        largest = draw.type.range[1] >> longest
        return [Operand(shapes[0], domain=Domain(-largest, largest)), Operand(shapes[1], domain=Domain(0, longest))]

    def _wild_count(self, op: Node, count: Array) -> str | None:
        if not ((count < 0) | (count > 31)).any():
            return None
        outcome = "stock kernels take it modulo 32, but not in long tensors"
        return f"{op.input('count')} has a count outside 0 to 31: {outcome}"
