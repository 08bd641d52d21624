"""Logistic and Tanh. For 8 bits LiteRT samples the float function, and TFLM computes in fixed point."""

import math
from collections.abc import Sequence

import numpy as np

from chef.arithmetics.common import overflow
from chef.arithmetics.view import Parameters
from chef.errors import Unsupported
from chef.model import Quantization
from chef.model.types import BFLOAT16, FLOAT32, INT8, INT16, UINT8, Array, Shape
from chef.numerics import tables, transcendental
from chef.numerics.fixed_point import multiply_by_quantized, rounding_shift_right
from chef.numerics.multiplier import Multiplier, power_of_two
from chef.ops.base import Kernel, Node
from chef.ops.common.elementwise import INTERPOLATES, Elementwise, sampled, table_saturates
from chef.ops.drawing import Draw, Operand
from chef.ops.registry import register
from chef.ops.roles import Domain

_INTEGER_BITS = 4  # of TFLM's fixed-point input


class Sigmoid(Elementwise):
    accepts = (FLOAT32, INT8, UINT8, INT16, BFLOAT16)
    quantized = (INT8, UINT8, INT16)
    versions = {INT8: 2, INT16: 3}

    rounded_once: Kernel  # `function`, the same on every CPU
    fixed_point: Kernel
    interpolated: Kernel
    exact_exponents: Sequence[int]  # of the int16 scales that need no more than a shift
    least_magnitude = 1.0
    lively = (Domain(-4, 4), Domain(-1, 1), Domain(-8, 8), Domain(-2, 12), Domain(-20, 3))
    frequency = 2.0

    def check_quantized(self, op: Node) -> None:
        super().check_quantized(op)
        result = op.output()
        scale, zero_point = self.fixed[op.input().type]
        if result.type == INT16 and power_of_two(result.scale) != -15:
            raise Unsupported(f"{result} has scale {result.scale:g}, and must have 1/32768")
        if self._in_fixed_point(op) and (result.scale, result.zero_point) != (scale, zero_point):
            op.warn(f"TFLM takes {result} to have scale 1/{1 / scale:g} and zero point {zero_point}, whatever it says")

    def largest_int32(self, op: Node) -> float:
        if op.input().type == INT16:
            return overflow.reach(op.input()) * abs(self._int16_scaling(op)[0])
        if self._in_fixed_point(op):  # past the radius nothing is scaled, but the radius takes a shift too
            return 0 if 0 <= self._int8_scaling(op)[0].shift < 63 else math.inf
        return 0 if table_saturates(op) else 1 / op.output().scale

    def kernel_parameters(self, op: Node) -> Parameters:
        if op.input().type == INT16:
            return dict(zip(("input_multiplier", "input_left_shift"), self._int16_scaling(op)))
        if self._in_fixed_point(op):
            scaling, radius = self._int8_scaling(op)
            names = ("input_zero_point", "input_range_radius", "input_multiplier", "input_left_shift")
            return dict(zip(names, (op.input().zero_point, radius, scaling.q, scaling.shift)))
        return {}

    def steps(self, op: Node) -> Kernel:
        if op.input().type == INT16:
            multiplier, shift = self._int16_scaling(op)
            return lambda x: self.interpolated(x, multiplier, shift)
        if not self._in_fixed_point(op):
            return sampled(op, self.rounded_once)
        scaling, radius = self._int8_scaling(op)
        scale, zero_point = self.fixed[INT8]

        def steps(x: Array) -> Array:
            raw = multiply_by_quantized(x, scaling.q, scaling.shift)
            inside = rounding_shift_right(self.fixed_point(raw, _INTEGER_BITS), 31 + int(np.log2(scale)))
            stored = np.where(x <= -radius, -128, np.where(x >= radius, 127, inside + zero_point))
            return stored - op.output().zero_point

        return steps

    def drawn_operands(self, draw: Draw, shapes: Sequence[Shape]) -> list[Operand]:
        if draw.type != INT16 or draw.flowing is not None or not draw.chance(0.4):
            return super().drawn_operands(draw, shapes)
        exponent = draw.choice([-12, -11, -13, -10, -15], (4, 3, 1, 1, 1))  # `exact_exponents`, and some beside them
        return [Operand(shapes[0], quant=Quantization.of(2.0**exponent))]

    def _in_fixed_point(self, op: Node) -> bool:
        return op.arithmetic == "tflm" and op.input().type == INT8

    def _int8_scaling(self, op: Node) -> tuple[Multiplier, int]:
        """To the fixed-point input, and the distance from the zero point at which the result saturates."""
        fraction, shift = math.frexp(op.input().scale * 2 ** (31 - _INTEGER_BITS))
        divisor = int(np.int64(1) << np.int64(shift & 63))  # as x86 shifts
        return Multiplier(int(fraction * 2**31), shift), (2**_INTEGER_BITS - 1 << 31 - _INTEGER_BITS) // divisor

    def _int16_scaling(self, op: Node) -> tuple[int, int]:
        exponent = power_of_two(op.input().scale)
        if exponent is not None and exponent in self.exact_exponents:
            return 3 << exponent + 12, 0
        return tables.sigmoid_input_scaling(op.input().scale)


_ONE = np.float32(1)


@register
class Logistic(Sigmoid):
    """1 / (1 + exp(-input))."""

    fixed = {INT8: (1 / 256, -128), UINT8: (1 / 256, 0), INT16: (1 / 32768, 0)}
    function = staticmethod(lambda x: _ONE / (_ONE + np.exp(-x)))
    rounded_once = staticmethod(lambda x: _ONE / (_ONE + tables.in_float32(np.exp, -x)))
    fixed_point = staticmethod(transcendental.logistic)
    interpolated = staticmethod(tables.logistic16)
    exact_exponents = (-12,)

    def check_quantized(self, op: Node) -> None:
        super().check_quantized(op)
        result = op.output()
        if op.arithmetic == "litert" and result.scale != (scale := self.fixed[op.input().type][0]):
            op.warn(f"{result} has scale {result.scale:g}, and LiteRT refuses any but 1/{1 / scale:g}", "refused")


@register
class Tanh(Sigmoid):
    """The hyperbolic tangent."""

    fixed = {INT8: (1 / 128, 0), UINT8: (1 / 128, 128), INT16: (1 / 32768, 0)}
    function = np.tanh
    rounded_once = staticmethod(lambda x: tables.in_float32(np.tanh, x))
    fixed_point = staticmethod(transcendental.tanh)
    interpolated = staticmethod(tables.tanh16)
    exact_exponents = (-12, -11)
    runs_as_epilogue = True
    tabulates_libm = True
    quirks = {INT16: INTERPOLATES}
