"""Functions of one number: signs, rounding, roots, exponentials and angles."""

import math
from collections.abc import Sequence

import numpy as np

from chef.arithmetics.common import overflow
from chef.model import Quantization
from chef.model.types import (
    BFLOAT16,
    FLOAT16,
    FLOAT32,
    FLOAT64,
    INT8,
    INT16,
    INT32,
    INT64,
    UINT8,
    Array,
    Shape,
    TensorType,
)
from chef.numerics.fixed_point import multiply_by_quantized, to_int32
from chef.numerics.multiplier import Multiplier
from chef.numerics.tables import in_float32
from chef.numerics.transcendental import inverse_sqrt_multiplier
from chef.ops.base import Kernel, Node
from chef.ops.common.drawn_values import (
    drawn_quantization,
    multiples,
)
from chef.ops.common.elementwise import (
    INTERPOLATES,
    Elementwise,
    Rescaling,
    real_values,
    refusing,
    sampled,
    scale_ratio,
)
from chef.ops.common.exponents import power_magnitudes
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.registry import register
from chef.ops.roles import POSITIVE, Domain

_FLOATS = (FLOAT32, BFLOAT16)


class Stepwise(Elementwise):
    stepwise = True
    lively = (Domain(-8, 8), Domain(-3, 3), Domain(-300, 300))

    def drawn_operands(self, draw: Draw, shapes: Sequence[Shape]) -> list[Operand]:
        """Often right on the steps."""
        if draw.type.is_float and draw.flowing is None and draw.chance():
            return [Operand(shapes[0], values=multiples(draw, shapes[0], 0.5, draw.choice([3, 12, 2000])))]
        return super().drawn_operands(draw, shapes)


class Rounding(Stepwise):
    exact = True


class Wave(Elementwise):
    versions = {FLOAT16: 2}

    def magnitudes(self, op: Node, operands: Sequence[Array], result: Array) -> Array:
        """A large angle loses digits as whole turns are taken off it."""
        return 1 + np.abs(operands[0]) / 16


register(Rounding("Ceil", function=np.ceil, __doc__="Rounds up."))
register(Rounding("Floor", function=np.floor, accepts=_FLOATS, __doc__="Rounds down."))
register(Rounding("Round", function=np.rint, accepts=_FLOATS, __doc__="Rounds to the nearest, and ties to even."))
register(Elementwise("Square", function=np.square, __doc__="The input times itself."))
register(Wave("Sin", function=np.sin, __doc__="The sine of an angle in radians."))
register(Wave("Cos", function=np.cos, __doc__="The cosine of an angle in radians."))


@register
class Sign(Stepwise):
    """-1, 0 or 1."""

    function = np.sign
    accepts = (FLOAT32, FLOAT64, INT32)
    versions = {INT32: 2}
    frequency = 0.4


@register
class Neg(Elementwise):
    """The negative. The lowest value of an integer type stays as it is."""

    function = np.negative
    accepts = (*_FLOATS, INT8, INT16, INT32, INT64)
    shares_quantization = True
    needs_symmetry = True
    exact = True
    quirks = dict.fromkeys((INT8, INT16), "negates the stored values, whatever their zero point, and wraps the lowest")

    def check_ignored_quantization(self, op: Node) -> None:
        super().check_ignored_quantization(op)
        if (x := op.input()).zero_point:
            op.warn(f"as in LiteRT, the stored values of {x} are negated about 0, not its zero point {x.zero_point}")

    def draw(self, draw: Draw) -> Instance:
        """Without the lowest stored value, which has no negative."""
        if not draw.is_quantized:
            return super().draw(draw)
        shape = draw.input_shape(may_be_empty=True)
        if draw.flowing is None:
            quant = Quantization.of(drawn_quantization(draw, draw.type, 4).scale)
        else:
            x = draw.tensor(Operand(shape, symmetric=True))
            quant = Quantization.of(x.scale)
        return Instance([Operand(shape, domain=Domain(low=(draw.type.range[0] + 0.5) * quant.scale[0]), quant=quant)])


class SignedQuantized(Elementwise):
    accepts: Sequence[TensorType] = (FLOAT32, INT8, INT16)
    quantized = (INT8, INT16)
    versions = {INT8: 2, INT16: 2}


@register
class Abs(SignedQuantized, Rescaling):
    """The absolute value."""

    function = np.abs
    accepts = (FLOAT32, INT8, INT16, INT32)
    plain_int16 = True
    versions = {INT8: 2, UINT8: 2, INT16: 3, INT32: 5}
    exact = True

    def version(self, op: Node) -> int:
        return 4 if op.input().type == INT16 and not op.input().is_quantized else super().version(op)

    def steps(self, op: Node) -> Kernel:
        output = scale_ratio(op)
        return lambda x: output(np.abs(x))


@register
class Exp(SignedQuantized):
    """e to the power of the input."""

    function = np.exp
    quirks = {INT16: INTERPOLATES}
    lively = (Domain(-2, 2), Domain(-8, 0), Domain(-4, 1), Domain(-9, 9))

    def magnitudes(self, op: Node, operands: Sequence[Array], result: Array) -> Array:
        return power_magnitudes(result)

    def steps(self, op: Node) -> Kernel:
        return sampled(op, lambda x: in_float32(np.exp, x))


@register
class Log(SignedQuantized):
    """The natural logarithm. Quantized, an input that is not positive gives the lowest value."""

    function = np.log
    quirks = {INT16: INTERPOLATES}
    domains = {0: POSITIVE}
    least_magnitude = 1.0

    def steps(self, op: Node) -> Kernel:
        result = op.output()
        lowest = np.float32(result.type.range[0] - result.zero_point) * np.float32(result.scale)
        return sampled(op, lambda x: np.where(x > 0, in_float32(np.log, x), lowest))


class Root(SignedQuantized):
    def prepare(self, op: Node) -> Kernel:
        kernel, zero = super().prepare(op), op.input().zero_point
        return refusing(op, 0, "a negative value", lambda x: x < zero, kernel) if self.is_quantized(op) else kernel


@register
class Sqrt(Root):
    """The square root. Quantized, it is rounded down, and a negative input is an error."""

    function = np.sqrt
    domains = {0: Domain(low=0)}
    exact = True

    def steps(self, op: Node) -> Kernel:
        return lambda x: to_int32(np.sqrt(real_values(op, x)) / np.float32(op.output().scale))

    def largest_int32(self, op: Node) -> float:
        return math.sqrt(overflow.reach(op.input()) * op.input().scale) / op.output().scale


@register
class Rsqrt(Root):
    """1 / sqrt(input). Quantized, zero gives the highest value, and a negative input is an error."""

    function = staticmethod(lambda x: np.reciprocal(np.sqrt(x)))
    versions = {INT8: 2, INT16: 3}
    domains = {0: POSITIVE}
    fraction_bits = 20  # of the inverse root
    quirks = dict.fromkeys((INT8, INT16), "has too few places in its table or its fixed point")

    def largest_int32(self, op: Node) -> float:
        if self._is_sampled(op):
            return 0
        output = self.multipliers(op)["output"]
        return output.gain if output.shift - self.fraction_bits >= -31 else math.inf

    def multipliers(self, op: Node) -> dict[str, Multiplier]:
        if self._is_sampled(op):
            return {}
        return {"output": Multiplier.of(1 / (math.sqrt(op.input().scale) * op.output().scale))}

    def steps(self, op: Node) -> Kernel:
        result = op.output()
        if self._is_sampled(op):
            highest = np.float32(32767) * np.float32(result.scale)
            return sampled(op, lambda x: np.where(x > 0, self.function(x), highest))
        output = self.multipliers(op)["output"]

        def steps(x: Array) -> Array:
            q, shift = inverse_sqrt_multiplier(x)
            inverse_root = multiply_by_quantized(1, q, shift + self.fraction_bits)
            scaled = multiply_by_quantized(inverse_root, output.q, output.shift - self.fraction_bits)
            return np.where(x > 0, scaled, result.type.range[1] - result.zero_point)

        return steps

    def _is_sampled(self, op: Node) -> bool:
        return op.input().type == INT16 and op.arithmetic == "litert"
