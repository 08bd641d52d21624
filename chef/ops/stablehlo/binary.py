"""StableHLO's functions of two numbers, whose operands have one shape."""

from collections.abc import Sequence

import numpy as np

from chef.errors import warn
from chef.model.types import BOOL, INT8, INT16, INT32, Array, Shape, TensorType
from chef.ops.base import Node
from chef.ops.common.checks import INTEGERS
from chef.ops.common.drawn_values import integer_quotient
from chef.ops.common.elementwise import Adding, Binary, Multiplying
from chef.ops.drawing import Draw, Operand, given
from chef.ops.registry import register
from chef.ops.roles import NONZERO, POSITIVE, Domain
from chef.ops.stablehlo.elementwise import COMPLEX, FLOATS, Specified
from chef.ops.tflite.arithmetic import Sub
from chef.ops.tflite.binary import FloorMod, Pow, Shift


class Stablehlo(Binary):
    operands = ("lhs", "rhs")
    accepts: Sequence[TensorType] = (*FLOATS, *INTEGERS, BOOL)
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
class StablehloOr(Stablehlo):
    """Logical or bitwise or, of operands of one shape."""

    accepts = (*INTEGERS, BOOL)

    def plain(self, op: Node, lhs: Array, rhs: Array) -> Array:
        """A bit of the result is 1 where that of lhs or that of rhs is.

        Upstream: stablehlo.or in the StableHLO specification.
        """
        return lhs | rhs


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


class Arithmetic(Specified):
    operands = ("lhs", "rhs")
    plain_types: Sequence[TensorType] = (*FLOATS, *COMPLEX, *INTEGERS)


@register
class StablehloSubtract(Arithmetic, Adding):
    """lhs - rhs, of one shape."""

    magnitudes = Sub.magnitudes

    def plain(self, op: Node, lhs: Array, rhs: Array) -> Array:
        """result = lhs - rhs. Integers wrap, where the specification leaves an overflow open.

        Upstream: stablehlo.subtract in the StableHLO specification.
        """
        return lhs - rhs

    def drawn_integers(self, draw: Draw, shapes: Sequence[Shape]) -> list[Operand]:
        """No unsigned difference is negative."""
        if draw.type.range[0]:
            return super().drawn_integers(draw, shapes)
        middle = draw.choice([100, draw.type.range[1] // 4])
        return [Operand(shapes[0], domain=Domain(middle, 2 * middle)), Operand(shapes[1], domain=Domain(0, middle))]


class Division(Arithmetic):
    domains = {1: NONZERO}

    def drawn_integers(self, draw: Draw, shapes: Sequence[Shape]) -> list[Operand]:
        return integer_quotient(draw, shapes)


@register
class StablehloDivide(Division):
    """lhs / rhs, of one shape. Integers are cut toward zero."""

    def plain(self, op: Node, lhs: Array, rhs: Array) -> Array:
        """result = lhs / rhs. The quotient of integers is cut toward zero.

        The specification leaves two cases of integers open. As in XLA, a divisor of 0 gives -1, or the highest unsigned
        value, and the lowest value divided by -1 gives itself.

        Upstream: stablehlo.divide in the StableHLO specification.
        """
        if lhs.dtype.kind in "fc":
            return lhs / rhs
        return np.where(rhs.astype(bool), (lhs - np.fmod(lhs, rhs)) // rhs, ~rhs)


@register
class StablehloRemainder(Division):
    """What is left of lhs by a division that is cut toward zero. The operands have one shape."""

    plain_types = (*FLOATS, *INTEGERS)
    stepwise = True
    magnitudes = FloorMod.magnitudes

    def plain(self, op: Node, lhs: Array, rhs: Array) -> Array:
        """result = lhs - d * rhs, exactly, where d is lhs / rhs cut toward zero. It has the sign of lhs.

        A divisor of 0 gives NaN in floats. In integers the specification leaves it open, and as in XLA it gives lhs.

        Upstream: stablehlo.remainder in the StableHLO specification.
        """
        return np.fmod(lhs, rhs) if lhs.dtype.kind == "f" else np.where(rhs.astype(bool), np.fmod(lhs, rhs), lhs)


@register
class StablehloPower(Arithmetic):
    """lhs to the power of rhs, of one shape."""

    magnitudes = Pow.magnitudes

    def domain(self, op: Node, position: int) -> Domain | None:
        """The power of integers fits, and that of real numbers is one."""
        if op.input().type.is_integer and not self.is_quantized(op):
            return Domain(0, 3) if position else Domain(-5, 5)
        if position:
            return Domain(-3, 3)
        exponent = op.input("rhs")
        is_whole = exponent.is_constant and exponent.type.is_float and not (exponent.values() % 1).any()
        return NONZERO if is_whole else POSITIVE

    def drawn_integers(self, draw: Draw, shapes: Sequence[Shape]) -> list[Operand]:
        low, high = draw.type.range
        most = draw.choice([3, 6, draw.type.bits - 2])
        base = int(high ** (1 / most) - 1e-6)
        bases = Domain(max(low, -base), base, nonzero=True)
        return [Operand(shapes[0], domain=bases), Operand(shapes[1], domain=Domain(max(low, -2), most))]

    def drawn_reals(self, draw: Draw, shapes: Sequence[Shape]) -> list[Operand]:
        """Only whole exponents take a negative base."""
        if draw.type.is_float and draw.chance(0.4):
            return [Operand(shapes[0], domain=Domain(-8, 8, nonzero=True)), given(draw.array(shapes[1], -3, 4))]
        return [Operand(shapes[0], domain=Domain(0.25, 4)), Operand(shapes[1])]

    def plain(self, op: Node, lhs: Array, rhs: Array) -> Array:
        """result = lhs^rhs; for floats, C's pow. Integers wrap. With a negative integer exponent, a base of 1
        gives 1, one of -1 gives 1 or -1 as the exponent is even or odd, and any other gives 0.

        Upstream: stablehlo.power in the StableHLO specification.
        """
        if lhs.dtype.kind != "i":
            return np.power(lhs, rhs)
        one = lhs.dtype.type(1)
        return np.power(lhs, np.where(rhs < 0, rhs & one, rhs)) * ((rhs >= 0) | (np.abs(lhs) == one))
