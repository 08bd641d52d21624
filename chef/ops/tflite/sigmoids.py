"""Logistic and Tanh."""

from collections.abc import Sequence

import numpy as np

from chef.arithmetics.common import overflow
from chef.arithmetics.view import Parameters
from chef.errors import Unsupported
from chef.model import Quantization
from chef.model.types import BFLOAT16, FLOAT32, INT8, INT16, UINT8, Array, Shape
from chef.numerics import tables
from chef.numerics.multiplier import power_of_two
from chef.ops.base import Node
from chef.ops.common.elementwise import INTERPOLATES, Sampled
from chef.ops.drawing import Draw, Operand
from chef.ops.registry import register
from chef.ops.roles import Domain

_ONE = np.float32(1)


class Sigmoid(Sampled):
    accepts = (FLOAT32, INT8, UINT8, INT16, BFLOAT16)
    quantized = (INT8, UINT8, INT16)
    quantized_forms = ("in_integers", "sample", "in_table", "int16_scaling", "interpolated")
    versions = {INT8: 2, INT16: 3}

    exact_exponents: Sequence[int]  # of the int16 scales that need no more than a shift
    least_magnitude = 1.0
    lively = (Domain(-4, 4), Domain(-1, 1), Domain(-8, 8), Domain(-2, 12), Domain(-20, 3))
    frequency = 2.0

    def int16_scaling(self, op: Node) -> tuple[int, int]:
        """int16: the result has the scale 2^-15. The input goes to steps of 1 / (3 * 4096) as
        v = (input * m + 2^(n - 1)) >> n, where m = trunc(s_input * 3 * 4096 * 2^n) and n is the least shift, up to
        31, that takes this product above 32767 / 2. The table T has logistic(i / 24) in steps of 2^-16 for i up to
        255, each entry raised by half of what interpolation loses after it.
        """
        exponent = power_of_two(op.input().scale)
        if exponent is not None and exponent in self.exact_exponents:
            return 3 << exponent + 12, 0
        return tables.sigmoid_input_scaling(op.input().scale)

    def check_quantized(self, op: Node) -> None:
        super().check_quantized(op)
        if (result := op.output()).type == INT16 and power_of_two(result.scale) != -15:
            raise Unsupported(f"{result} has scale {result.scale:g}, and must have 1/32768")

    def largest_int32(self, op: Node) -> float:
        if op.input().type == INT16:
            return overflow.reach(op.input()) * abs(self.int16_scaling(op)[0])
        return self.unless_saturated(op, 1 / op.output().scale)

    def kernel_parameters(self, op: Node) -> Parameters:
        if op.input().type != INT16:
            return {}
        return dict(zip(("input_multiplier", "input_left_shift"), self.int16_scaling(op)))

    def drawn_operands(self, draw: Draw, shapes: Sequence[Shape]) -> list[Operand]:
        if draw.type != INT16 or draw.flowing is not None or not draw.chance(0.4):
            return super().drawn_operands(draw, shapes)
        exponent = draw.choice([-12, -11, -13, -10, -15], (4, 3, 1, 1, 1))  # `exact_exponents`, and some beside them
        return [Operand(shapes[0], quant=Quantization.of(2.0**exponent))]


@register
class Logistic(Sigmoid):
    """1 / (1 + exp(-input))."""

    fixed = {INT8: (1 / 256, -128), UINT8: (1 / 256, 0), INT16: (1 / 32768, 0)}
    exact_exponents = (-12,)

    def plain(self, op: Node, x: Array) -> Array:
        """Floats: result = f(1 / (1 + exp(-input))).

        Upstream: reference_ops::Logistic.
        """
        return _ONE / (_ONE + np.exp(-x))

    def sample(self, op: Node, x: Array) -> Array:
        """In 8 bits, the steps come from a table of g(x) = f(1 / (1 + exp(-x)))."""
        return _ONE / (_ONE + tables.in_float32(np.exp, -x))

    def interpolated(self, op: Node, x: Array) -> Array:
        """With i = |v| >> 9, u = (T[i] << 9) + (|v| & 511) * (T[i + 1] - T[i]), or 32767 << 10 from i = 255 on.
        steps = (u + 512) >> 10 if v >= 0, else (2^25 - u + 511) >> 10. If s_input is 2^-12, v = 3 * input.

        Upstream: reference_integer_ops::Logistic.
        """
        return tables.logistic16(x, *self.int16_scaling(op))


@register
class Tanh(Sigmoid):
    """The hyperbolic tangent."""

    fixed = {INT8: (1 / 128, 0), UINT8: (1 / 128, 128), INT16: (1 / 32768, 0)}
    exact_exponents = (-12, -11)
    runs_as_epilogue = True
    tabulates_libm = True
    quirks = {INT16: INTERPOLATES}

    def plain(self, op: Node, x: Array) -> Array:
        """Floats: result = tanh(input).

        Upstream: reference_ops::Tanh.
        """
        return np.tanh(x)

    def sample(self, op: Node, x: Array) -> Array:
        """In 8 bits, the steps come from a table of g(x) = f(tanh(x))."""
        return tables.in_float32(np.tanh, x)

    def interpolated(self, op: Node, x: Array) -> Array:
        """With i = |v| >> 8, u = (T[i] << 8) + (|v| & 255) * (T[i + 1] - T[i]), or 65535 << 8 from i = 255 on.
        steps = (u - 2^23 + 128) >> 8 if v >= 0, else (2^23 - u + 127) >> 8. If s_input is 2^-12 or 2^-11, v is 3 or 6
        times the input.

        Upstream: reference_integer_ops::Tanh.
        """
        return tables.tanh16(x, *self.int16_scaling(op))
