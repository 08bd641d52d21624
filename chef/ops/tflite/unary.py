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
from chef.numerics.fixed_point import to_int32
from chef.numerics.multiplier import Multiplier
from chef.numerics.tables import in_float32
from chef.numerics.transcendental import inverse_sqrt_multiplier
from chef.ops.base import Node
from chef.ops.common.drawn_values import drawn_quantization, multiples
from chef.ops.common.elementwise import (
    INTERPOLATES,
    Elementwise,
    Refusal,
    Rescaling,
    Sampled,
    described,
    real_values,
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


_CEIL = described("Rounds up.", "result = the least whole number that is not below the input.", "reference_ops::Ceil")
_FLOOR = described(
    "Rounds down.", "result = the largest whole number that is not above the input.", "reference_ops::Floor"
)
_ROUND = described(
    "Rounds to the nearest, and ties to even.",
    "result = the whole number nearest to the input; of two, the even one.",
    "reference_ops::Round",
)
_SQUARE = described("The input times itself.", "result = input * input.", "SquareEval in kernels/elementwise.cc")
_SIN = described("The sine of an angle in radians.", "result = sin(input).", "SinEval in kernels/elementwise.cc")
_COS = described("The cosine of an angle in radians.", "result = cos(input).", "CosEval in kernels/elementwise.cc")

register(Rounding("Ceil", function=np.ceil, __doc__=_CEIL))
register(Rounding("Floor", function=np.floor, accepts=_FLOATS, __doc__=_FLOOR))
register(Rounding("Round", function=np.rint, accepts=_FLOATS, __doc__=_ROUND))
register(Elementwise("Square", function=np.square, __doc__=_SQUARE))
register(Wave("Sin", function=np.sin, __doc__=_SIN))
register(Wave("Cos", function=np.cos, __doc__=_COS))


@register
class Sign(Stepwise):
    """-1, 0 or 1."""

    accepts = (FLOAT32, FLOAT64, INT32)
    versions = {INT32: 2}
    frequency = 0.4

    def plain(self, op: Node, x: Array) -> Array:
        """result = 1 if input > 0, -1 if input < 0, and else the input, which is 0 or NaN.

        Upstream: PointwiseUnaryOpEval in kernels/sign.cc.
        """
        return np.sign(x)


@register
class Neg(Elementwise):
    """The negative. The lowest value of an integer type stays as it is."""

    accepts = (*_FLOATS, INT8, INT16, INT32, INT64)
    shares_quantization = True
    needs_symmetry = True
    exact = True
    quirks = dict.fromkeys((INT8, INT16), "negates the stored values, whatever their zero point, and wraps the lowest")

    def plain(self, op: Node, x: Array) -> Array:
        """result = -input. Integers wrap, and count as they are stored, whatever their zero point.

        Upstream: reference_ops::Negate.
        """
        return np.negative(x)

    def check_ignored_quantization(self, op: Node) -> None:
        super().check_ignored_quantization(op)
        if (x := op.input()).zero_point:
            op.warn(f"the stored values of {x} are negated about 0, not its zero point {x.zero_point}")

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
    quantized: Sequence[TensorType] = (INT8, INT16)
    versions = {INT8: 2, INT16: 2}


@register
class Abs(SignedQuantized, Rescaling):
    """The absolute value."""

    accepts = (FLOAT32, INT8, INT16, INT32)
    plain_int16 = True
    versions = {INT8: 2, UINT8: 2, INT16: 3, INT32: 5}
    exact = True

    def version(self, op: Node) -> int:
        return 4 if op.input().type == INT16 and not op.input().is_quantized else super().version(op)

    def plain(self, op: Node, x: Array) -> Array:
        """Floats, int32, and int16 without a scale: result = |input|. The lowest integer stays as it is.

        Upstream: AbsEval in kernels/elementwise.cc.
        """
        return np.abs(x)

    def steps(self, op: Node, x: Array) -> Array:
        """steps = rescale(|input|, s_input / s_result)."""
        return op.arithmetic.rescale(np.abs(x), scale_ratio(op))


@register
class Exp(SignedQuantized, Sampled):
    """e to the power of the input."""

    quirks = {INT16: INTERPOLATES}
    lively = (Domain(-2, 2), Domain(-8, 0), Domain(-4, 1), Domain(-9, 9))

    def magnitudes(self, op: Node, operands: Sequence[Array], result: Array) -> Array:
        return power_magnitudes(result)

    def plain(self, op: Node, x: Array) -> Array:
        """Floats: result = exp(input).

        Upstream: reference_ops::Exp.
        """
        return np.exp(x)

    def sample(self, op: Node, x: Array) -> Array:
        """The steps come from a table of g(x) = f(exp(x))."""
        return in_float32(np.exp, x)


@register
class Log(SignedQuantized, Sampled):
    """The natural logarithm. Quantized, an input that is not positive gives the lowest value."""

    quirks = {INT16: INTERPOLATES}
    domains = {0: POSITIVE}
    least_magnitude = 1.0

    def plain(self, op: Node, x: Array) -> Array:
        """Floats: result = log(input).

        Upstream: LogEval in kernels/elementwise.cc.
        """
        return np.log(x)

    def sample(self, op: Node, x: Array) -> Array:
        """The steps come from a table of g(x) = f(log(x)) for x > 0, and else the lowest number of the result."""
        result = op.output()
        lowest = np.float32(result.type.range[0] - result.zero_point) * np.float32(result.scale)
        return np.where(x > 0, in_float32(np.log, x), lowest)


class Root(SignedQuantized):
    def refusal(self, op: Node) -> Refusal | None:
        zero = op.input().zero_point
        return Refusal(0, "a negative value", lambda x: x < zero) if self.is_quantized(op) else None


@register
class Sqrt(Root):
    """The square root. Quantized, it is rounded down, and a negative input is an error."""

    domains = {0: Domain(low=0)}
    exact = True

    def plain(self, op: Node, x: Array) -> Array:
        """Floats: result = sqrt(input).

        Upstream: SqrtEval in kernels/elementwise.cc.
        """
        return np.sqrt(x)

    def steps(self, op: Node, x: Array) -> Array:
        """steps = f(sqrt(input * s_input) / s_result), cut toward zero. Beyond int32, that is the lowest integer."""
        return to_int32(np.sqrt(real_values(op, x)) / np.float32(op.output().scale))

    def largest_int32(self, op: Node) -> float:
        return math.sqrt(overflow.reach(op.input()) * op.input().scale) / op.output().scale


@register
class Rsqrt(Root):
    """1 / sqrt(input). Quantized, zero gives the highest value, and a negative input is an error."""

    versions = {INT8: 2, INT16: 3}
    domains = {0: POSITIVE}
    fraction_bits = 20  # of the inverse root
    quirks = dict.fromkeys((INT8, INT16), "has too few places in its table or its fixed point")

    def plain(self, op: Node, x: Array) -> Array:
        """Floats: result = f(1 / sqrt(input)).

        Upstream: RsqrtEval in kernels/elementwise.cc.
        """
        return np.reciprocal(np.sqrt(x))

    def steps(self, op: Node, x: Array) -> Array:
        """Five steps of Newton's method in fixed point give the multiplier R = 1 / sqrt(input). With
        M = 1 / (sqrt(s_input) * s_result), steps = rescale(rescale(1, R * 2^20), M / 2^20). An input of 0 gives the
        highest result.

        Upstream: GetInvSqrtQuantizedMultiplierExp.
        """
        (q, shift), output, result = inverse_sqrt_multiplier(x), self.multipliers(op)["output"], op.output()
        inverse_root = op.arithmetic.rescale(1, (q, shift + self.fraction_bits))
        scaled = op.arithmetic.rescale(inverse_root, (output.q, output.shift - self.fraction_bits))
        return np.where(x > 0, scaled, result.type.range[1] - result.zero_point)

    def multipliers(self, op: Node) -> dict[str, Multiplier]:
        return {"output": Multiplier.of(1 / (math.sqrt(op.input().scale) * op.output().scale))}

    def largest_int32(self, op: Node) -> float:
        output = self.multipliers(op)["output"]
        return output.gain if output.shift - self.fraction_bits >= -31 else math.inf
