"""Functions of two numbers that never rescale: integers count as they are stored."""

from collections.abc import Sequence

import numpy as np

from chef.model.types import BFLOAT16, FLOAT32, FLOAT64, INT8, INT16, INT32, INT64, UINT8, Array, Shape
from chef.ops.base import Node
from chef.ops.common.checks import UP_TO_32_BITS
from chef.ops.common.drawn_values import integer_quotient, multiples, signs
from chef.ops.common.elementwise import Binary, Refusal, broadcasts_past_rank_4
from chef.ops.common.exponents import power_magnitudes
from chef.ops.drawing import Draw, Operand, given
from chef.ops.registry import register
from chef.ops.roles import NONZERO, POSITIVE, Domain

_ZERO_DIVISOR = Refusal(1, "a divisor of zero", np.logical_not)


class Extreme(Binary):
    accepts = (FLOAT32, BFLOAT16, INT8, UINT8, INT16, INT32, INT64)
    table = "MaximumMinimumOptions"
    shares_quantization = True
    versions = {INT8: 2, INT16: 4}
    exact = True
    frequency = 1.0

    def version(self, op: Node) -> int:
        return max(super().version(op), 3 if broadcasts_past_rank_4(op) else 1)


@register
class Maximum(Extreme):
    """The larger of the two, broadcast; input2 where either is NaN."""

    def plain(self, op: Node, a: Array, b: Array) -> Array:
        """result = input1 if input1 > input2, else input2. Stored values are not rescaled, whatever their scales.

        Upstream: reference_ops::MaximumMinimumBroadcastSlow.
        """
        return np.where(a > b, a, b)


@register
class Minimum(Extreme):
    """The smaller of the two, broadcast; input2 where either is NaN."""

    def plain(self, op: Node, a: Array, b: Array) -> Array:
        """result = input1 if input1 < input2, else input2. Stored values are not rescaled, whatever their scales.

        Upstream: reference_ops::MaximumMinimumBroadcastSlow.
        """
        return np.where(a < b, a, b)


class FloorDivision(Binary):
    domains = {1: NONZERO}
    stepwise = True

    def drawn_operands(self, draw: Draw, shapes: Sequence[Shape]) -> list[Operand]:
        if draw.type.is_integer:
            return integer_quotient(draw, shapes)
        if draw.flowing is not None:
            return [*map(Operand, shapes)]
        first, second = shapes
        if draw.chance(0.3):  # a quotient may be whole where the division is exact
            dividend, divisor = multiples(draw, first, 0.25, 40), 2.0 ** draw.array(second, -1, 2)
        else:
            dividend, divisor = multiples(draw, first, 0.25, 40) + 0.125, draw.array(second, 1, 16) / 4
        return [Operand(first, values=dividend), Operand(second, values=divisor * signs(draw, second))]


@register
class FloorDiv(FloorDivision):
    """input1 / input2, broadcast and rounded down. A divisor of zero is an error, in floats too."""

    accepts = (FLOAT32, INT8, INT16, INT32)
    versions = {FLOAT32: 2, INT8: 3, INT16: 3}

    def plain(self, op: Node, a: Array, b: Array) -> Array:
        """result = floor(input1 / input2), with the quotient in float64. Integers count as they are stored.

        Upstream: reference_ops::FloorDiv.
        """
        return np.floor(np.divide(a, b, dtype=np.float64)).astype(a.dtype) if a.dtype.kind == "f" else a // b

    def refusal(self, op: Node) -> Refusal:
        return _ZERO_DIVISOR


@register
class FloorMod(FloorDivision):
    """What FloorDiv leaves, which has the sign of input2. An integer divisor of zero is an error."""

    accepts = (FLOAT32, INT8, INT16, INT32, INT64)
    versions = {INT8: 2, INT16: 2}

    def plain(self, op: Node, a: Array, b: Array) -> Array:
        """With r the remainder of a division that is cut toward zero, result = r + input2 if r is not 0 and has
        another sign than input2, else r. Integers count as they are stored.

        Upstream: reference_ops::FloorMod.
        """
        return np.mod(a, b)

    def refusal(self, op: Node) -> Refusal | None:
        return None if op.input().type.is_float else _ZERO_DIVISOR

    def magnitudes(self, op: Node, operands: Sequence[Array], result: Array) -> Array:
        """input1 less a multiple of input2."""
        return np.abs(operands[0]) + np.abs(result)


@register
class Pow(Binary):
    """The base to the power of the exponent, broadcast. Integers wrap, and a negative integer exponent is an error."""

    operands = ("base", "exponent")
    accepts = (FLOAT32, INT32)

    def magnitudes(self, op: Node, operands: Sequence[Array], result: Array) -> Array:
        return power_magnitudes(result)

    def domain(self, op: Node, position: int) -> Domain | None:
        if op.input().type == INT32:  # so that the power fits
            return Domain(low=0 if position else -8, high=8)
        if position:
            return Domain(low=-3, high=3)
        exponent = op.input("exponent")
        is_real = exponent.type.is_float or exponent.type.is_integer
        return NONZERO if exponent.is_constant and is_real and not (exponent.values() % 1).any() else POSITIVE

    def plain(self, op: Node, base: Array, exponent: Array) -> Array:
        """result = base^exponent; for floats, C's pow.

        Upstream: reference_ops::Pow.
        """
        return np.power(base, exponent)

    def refusal(self, op: Node) -> Refusal | None:
        return None if op.input().type.is_float else Refusal(1, "a negative exponent", lambda exponent: exponent < 0)

    def drawn_operands(self, draw: Draw, shapes: Sequence[Shape]) -> list[Operand]:
        first, second = shapes
        if draw.type.is_integer:
            # Each power is under 2**31.
            base, exponent = draw.choice([(8, 8), (2, 30), (1290, 3)], (2, 1, 1 if draw.flowing is None else 9))
            return [Operand(first, domain=Domain(-base, base)), Operand(second, domain=Domain(0, exponent))]
        positive, either_sign = Domain(0.125, 8), Domain(-8, 8, nonzero=True)
        if draw.chance(0.4):
            return [Operand(first, domain=positive), Operand(second)]
        # Kernels have short cuts for some exponents, and only whole ones take a negative base.
        same = np.full(second, draw.choice([2, 3, 0.5, -1, 1, -0.5, -2, 4]))
        exponents = draw.choice([same, draw.array(second, -3, 4)], (2, 1))
        return [Operand(first, domain=positive if (exponents % 1).any() else either_sign), given(exponents)]


@register
class Atan2(Binary):
    """The angle of the point (x, y), from -pi to pi. The operands have one shape."""

    operands = ("y", "x")
    accepts = (FLOAT32, FLOAT64, BFLOAT16)
    broadcasts = False
    least_magnitude = 1.0

    def plain(self, op: Node, y: Array, x: Array) -> Array:
        """result = C's atan2(y, x).

        Upstream: Atan2 in kernels/atan2.cc.
        """
        return np.arctan2(y, x)


@register
class BitwiseXor(Binary):
    """Exclusive or, broadcast."""

    accepts = UP_TO_32_BITS

    def plain(self, op: Node, a: Array, b: Array) -> Array:
        """A bit of the result is 1 where those of input1 and input2 differ.

        Upstream: BitwiseXor in kernels/bitwise_xor.cc.
        """
        return a ^ b


class Shift(Binary):
    operands = ("input", "count")

    def domain(self, op: Node, position: int) -> Domain | None:
        return Domain(low=0, high=op.input().type.bits - 1) if position else None


@register
class RightShift(Shift):
    """input >> count, broadcast. The sign is kept, and the count is held between 0 and the width less one."""

    accepts = UP_TO_32_BITS

    def plain(self, op: Node, x: Array, count: Array) -> Array:
        """result = floor(input / 2^n), with n = min(max(count, 0), width - 1).

        Upstream: RightShift in kernels/right_shift.cc.
        """
        kind = op.input().type
        return x >> count.clip(kind.dtype.type(0), kind.dtype.type(kind.bits - 1))

    def drawn_operands(self, draw: Draw, shapes: Sequence[Shape]) -> list[Operand]:
        return [Operand(shapes[0], domain=Domain(*draw.type.range)), Operand(shapes[1])]
