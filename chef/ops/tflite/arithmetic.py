"""Sums, products and quotients, with their quantized forms."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from chef.arithmetics.common import fused_activation, overflow
from chef.arithmetics.view import Parameters
from chef.errors import Invalid
from chef.model import Quantization
from chef.model.types import (
    COMPLEX64,
    FLOAT16,
    FLOAT32,
    INT8,
    INT16,
    INT32,
    INT64,
    UINT8,
    UINT32,
    Array,
    Shape,
    TensorType,
)
from chef.numerics import transcendental
from chef.numerics.fixed_point import rounding_shift_right, wrap32
from chef.numerics.multiplier import Multiplier, power_of_two, saturate_to_int32
from chef.ops.base import Node
from chef.ops.common.checks import COMMON
from chef.ops.common.drawn_values import drawn_quantization, drawn_zero_point, integer_quotient, signs
from chef.ops.common.elementwise import Adding, Binary, Multiplying, Refusal, broadcasts_past_rank_4
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.encodings import Encoding, Encodings
from chef.ops.registry import register
from chef.ops.roles import NONZERO


class Arithmetic(Binary):
    """With a fused activation."""

    quantized = (INT8, UINT8, INT16)
    fuses_activation = exact = True

    def check(self, op: Node) -> None:
        super().check(op)
        fused_activation.check(op)

    @cached_property
    def defined_by(self) -> Sequence[str]:  # type: ignore[override]
        return ["combine", "plain", *self.quantized_forms]

    def combine(self, a: Array, b: Array) -> Array:
        raise NotImplementedError

    def plain(self, op: Node, a: Array, b: Array) -> Array:
        """Floats and plain integers: result = clamp(y). An infinity becomes the largest float, also without an
        activation.

        In all types, a fused TANH or SIGN_BIT is ignored. Stock runtimes refuse a bound of more than 2^31 steps; chef
        then clamps as the activation means.
        """
        activation, kind = op.options[fused_activation.OPTION], op.output().type
        if kind.is_float:
            return np.clip(self.combine(a, b), *fused_activation.finite_bounds(activation, kind.dtype))
        return fused_activation.clamp(activation)(self.combine(a, b))

    def bounds(self, op: Node) -> tuple[int, int]:
        return fused_activation.quantized_bounds(op.options[fused_activation.OPTION], op.output())


def _common_scale(op: Node, left_shift: int, power: int = 1) -> dict[str, Multiplier]:
    """Operands are shifted left and brought to twice the larger scale; the result is of that scale to `power`."""
    first, second = op.input(0).scale, op.input(1).scale
    common = 2 * max(first, second)
    return {
        "input1": Multiplier.of(first / common),
        "input2": Multiplier.of(second / common),
        "output": Multiplier.of((common / 2**left_shift) ** power / op.output().scale),
    }


class AddOrSub(Arithmetic, Adding):
    accepts = COMMON
    derived = ("pot_scale_int16",)

    def derive(self, op: Node) -> dict[str, Any]:
        # As the converter writes it. The schema's default asks for a form that few scales allow.
        return {"pot_scale_int16": False} if op.input().type == INT16 and op.input().is_quantized else {}

    def check_quantized(self, op: Node) -> None:
        super().check_quantized(op)
        if self.multipliers(op)["output"].shift > 0:
            problem = f"is too fine for {op.arithmetic.runtime}, for its inputs"
            op.warn(f"the scale {op.output().scale:g} of {op.output()} {problem}", "refused")

    def encodings(self, op: Node, kind: TensorType) -> Encodings:
        """XNNPACK refuses an operand with a finer scale, which a tiny constant such as an epsilon would get."""
        return {x: Encoding(finest=(op.output(), 2.0**-10)) for x in op.inputs if x.is_constant and kind.bits == 8}

    def multipliers(self, op: Node) -> dict[str, Multiplier]:
        return _common_scale(op, self.left_shift(op))

    def kernel_parameters(self, op: Node) -> Parameters:
        parameters = super().kernel_parameters(op)
        return parameters and parameters | {"left_shift": self.left_shift(op)}

    def steps(self, op: Node, a: Array, b: Array) -> Array:
        """With S = 2 * max(s_input1, s_input2), and n = 15 for int16 and 20 for 8 bits, each operand x becomes
        rescale(x << n, s_x / S), and y is made of these. steps = rescale(y, S / (2^n * s_result)).

        Stock runtimes refuse, or abort on, a result so fine that the last multiplier is 1 or more.
        """
        first, second, output = self.multipliers(op).values()
        rescale, n = op.arithmetic.rescale_fraction, self.left_shift(op)
        return rescale(self.combine(rescale(a << n, first), rescale(b << n, second)), output)

    def largest_int32(self, op: Node) -> float:
        """It only scales down; `check_quantized` warns where it should scale up."""
        return 0

    def draw(self, draw: Draw) -> Instance:
        if draw.type != INT16 or not draw.option("pot_scale_int16", [False, True], (3, 2)):
            return super().draw(draw)
        if draw.flowing is not None or draw.chance(0.3):  # with other scales, the option must make no difference
            operands = [*map(Operand, self.drawn_shapes(draw))]
            return Instance(operands, self.drawn_options(draw) | {"pot_scale_int16": True})
        shape, exponent = draw.input_shape(), -draw.integer(11, 15)
        coarse, fine = (Quantization.of(2.0**n) for n in (exponent, exponent - draw.integer(0, 6)))
        operands = [Operand(shape, quant=quant) for quant in draw.permutation([coarse, fine])]
        return Instance(operands, self.drawn_options(draw) | {"pot_scale_int16": True}, [Operand(quant=coarse)])

    def left_shift(self, op: Node) -> int:
        return 15 if op.input().type == INT16 else 20


@register
class Add(AddOrSub):
    """input1 + input2, broadcast, then the fused activation."""

    plain_int16 = True
    versions = {FLOAT16: 6, INT64: 4, INT8: 2}
    in_first_runtime = True
    rounds_by = "terms"
    frequency = 5.0

    def combine(self, a: Array, b: Array) -> Array:
        """y = input1 + input2. Plain integers wrap, and an int16 without a scale is one.

        Upstream: reference_ops::Add, and reference_integer_ops::Add for int8.
        """
        return np.add(a, b)

    def version(self, op: Node) -> int:
        if op.input().type == INT16:
            return 5 if not op.input().is_quantized else 1 if op.options["pot_scale_int16"] else 3
        return super().version(op)


@register
class Sub(AddOrSub):
    """input1 - input2, broadcast, then the fused activation."""

    versions = {INT64: 4, INT8: 2}
    frequency = 3.0

    def combine(self, a: Array, b: Array) -> Array:
        """y = input1 - input2. Plain integers wrap.

        Upstream: reference_ops::SubWithActivation, and reference_ops::Sub for quantized types.
        """
        return np.subtract(a, b)

    def version(self, op: Node) -> int:
        if op.input().type == INT16 and not op.options["pot_scale_int16"]:
            return 5
        return max(super().version(op), 3 if broadcasts_past_rank_4(op) else 1)

    def magnitudes(self, op: Node, operands: Sequence[Array], result: Array) -> Array:
        return np.abs(operands[0]) + np.abs(operands[1])


@register
class Mul(Arithmetic, Multiplying):
    """input1 * input2, broadcast, then the fused activation."""

    accepts = (*COMMON, UINT32, COMPLEX64)
    plain_int16 = True
    versions = {FLOAT16: 8, UINT32: 7, COMPLEX64: 6, INT64: 5, INT16: 4, INT8: 2}
    in_first_runtime = True
    frequency = 5.0

    def combine(self, a: Array, b: Array) -> Array:
        """y = input1 * input2. Plain integers wrap, and an int16 without a scale is one. In uint32 the bound -1 wraps
        too, so that RELU_N1_TO_1 makes every result 1.

        Upstream: reference_ops::Mul, and reference_integer_ops::Mul for int8 and int16.
        """
        return np.multiply(a, b)

    def steps(self, op: Node, a: Array, b: Array) -> Array:
        """steps = rescale(y, s_input1 * s_input2 / s_result).

        From int16 to 8 bits the scales do not count: steps = ((y + 2^14) >> 15) / 2^8, with the first quotient at
        most 32,767 and the second rounded with ties away from zero.
        """
        if self._narrows(op):
            return rounding_shift_right(transcendental.multiply(a, b, bits=16), 8)
        return op.arithmetic.rescale(a * b, self.multipliers(op)["output"])

    def types(self, op: Node) -> TensorType:
        kind, declared = super().types(op), op.declared_type()
        return declared if kind == INT16 and declared and declared in (INT8, UINT8) else kind

    def is_quantized(self, op: Node) -> bool:
        return super().is_quantized(op) or self._narrows(op)

    def check(self, op: Node) -> None:
        if op.input().type == COMPLEX64 and (activation := op.options[fused_activation.OPTION]) != "NONE":
            raise Invalid(f"{activation} has no meaning for complex numbers", option=fused_activation.OPTION)
        super().check(op)

    def check_quantized(self, op: Node) -> None:
        super().check_quantized(op)
        implied = op.input(0).scale * op.input(1).scale * 2**23
        if self._narrows(op) and power_of_two(op.output().scale / implied) != 0:
            op.warn(f"the scale of {op.output()} counts as {implied:g}, 2^23 times that of the product")

    def version(self, op: Node) -> int:
        if op.input().type == INT16 and not op.input().is_quantized:
            return 7
        a, b, result = (np.float32(tensor.scale) for tensor in (*op.inputs, op.output()))
        with np.errstate(all="ignore"):
            return max(super().version(op), 3 if result and a * b / result >= 1 else 1)

    def multipliers(self, op: Node) -> dict[str, Multiplier]:
        if self._narrows(op):
            return {}
        return {"output": Multiplier.of(op.input(0).scale * op.input(1).scale / op.output().scale)}

    def largest_int32(self, op: Node) -> float:
        return super().largest_int32(op) * overflow.reach(op.input(1))

    def draw(self, draw: Draw) -> Instance:
        if draw.type != INT16 or draw.flowing is not None or not draw.chance(0.1):
            return super().draw(draw)
        shape, kind = draw.input_shape(), draw.choice([INT8, UINT8])
        fractions = [Operand(shape, quant=Quantization.of(2**-15)) for _ in range(2)]
        result = Operand(type=kind, quant=Quantization.of(2**-7, kind.range[0] + 128))
        return Instance(fractions, self.drawn_options(draw), [result])

    def drawn_options(self, draw: Draw) -> dict[str, Any]:
        options = {} if draw.type == COMPLEX64 else super().drawn_options(draw)
        draw.require(draw.type != UINT32 or options[fused_activation.OPTION] != "RELU_N1_TO_1")  # it has no -1
        return options

    def _narrows(self, op: Node) -> bool:
        """LiteRT multiplies int16 into 8 bits as fractions of 1, whatever their scales say."""
        return op.input().type == INT16 and op.output().type in (INT8, UINT8)


@register
class Div(Arithmetic):
    """input1 / input2, broadcast, then the fused activation. Plain integers are cut toward zero."""

    accepts = (FLOAT32, FLOAT16, INT8, UINT8, INT16, INT32)
    domains = {1: NONZERO}
    frequency = 1.5

    def combine(self, a: Array, b: Array) -> Array:
        """y = input1 / input2. Plain integers are cut toward zero, and saturate. An integer divisor of zero, plain or
        quantized, is an error.

        Upstream: reference_ops::Div.
        """
        return a / b if a.dtype.kind == "f" else saturate_to_int32(a / b).astype(a.dtype)

    def steps(self, op: Node, a: Array, b: Array) -> Array:
        """Both signs are turned if input2 is negative. Newton's method gives 1 / input2 = R * 2^-k with R in (1/2, 1],
        and h is the most that input1 can be shifted left within an int32. With M = s_input1 / (s_input2 * s_result),
        steps = rescale(rescale(input1 << h, R), M * 2^(-k - h)).

        The last step takes its shift to be to the right, by 0 to 31 bits. Scales that are far apart overflow it, and
        some quotients are then far off.
        """
        a, output = np.where(b < 0, -a, a), self.multipliers(op)["output"]
        inverse, inverse_shift = transcendental.reciprocal(np.abs(b), 31)
        headroom = 31 - transcendental.bit_length(np.where(a < 0, ~a, a))
        shifts: Any = output.shift - inverse_shift - headroom  # one for each element
        quotient = op.arithmetic.rescale(a << headroom, (inverse, 0))
        return op.arithmetic.rescale_fraction(quotient, Multiplier(output.q, shifts))

    def refusal(self, op: Node) -> Refusal | None:
        zero = op.input(1).zero_point if self.is_quantized(op) else 0
        return None if op.input().type.is_float else Refusal(1, "a divisor of zero", lambda b: b == zero)

    def check_quantized(self, op: Node) -> None:
        super().check_quantized(op)
        # The kernel's last shift is longest for a dividend of zero, and shortest for the largest over a divisor of 1.
        dividend_bits, divisor_bits = (overflow.reach(x).bit_length() for x in op.inputs)
        if not divisor_bits - 1 <= self.multipliers(op)["output"].shift <= 31 - dividend_bits:
            op.warn("as in stock runtimes, these scales overflow a shift, and some quotients are far off", "overflow")

    def largest_int32(self, op: Node) -> float:
        """It never shifts left by its multiplier."""
        return 0

    def version(self, op: Node) -> int:
        return 2 if broadcasts_past_rank_4(op) else 1

    def multipliers(self, op: Node) -> dict[str, Multiplier]:
        return {"output": Multiplier.of(op.input(0).scale / (op.input(1).scale * op.output().scale))}

    def draw(self, draw: Draw) -> Instance:
        """The quantized kernel needs a multiplier of at least a quarter of the type's range, and more saturates."""
        if not draw.is_quantized:
            return super().draw(draw)
        kind, (first, second) = draw.type, self.drawn_shapes(draw)
        dividend, result = (
            draw.tensor(Operand(first)),
            drawn_quantization(draw, kind, draw.choice([2, 1, 8], (2, 2, 1))),
        )
        quarter = 1 << kind.bits - 2
        multiplier = quarter * draw.real(1.01, draw.choice([1.25, 1.99]))
        quant = Quantization.of(dividend.scale / (result.scale[0] * multiplier), drawn_zero_point(draw, kind))
        steps = signs(draw, second) * draw.array(
            second, draw.choice([quarter, quarter // 4, 1], (2, 1, 1)), 2 * quarter
        )
        divisor = Operand(second, quant=quant, values=np.clip(steps + quant.zero_point[0], *kind.range))
        return Instance([dividend, divisor], self.drawn_options(draw), [Operand(quant=result)])

    def drawn_operands(self, draw: Draw, shapes: Sequence[Shape]) -> list[Operand]:
        return integer_quotient(draw, shapes) if draw.type.is_integer else [*map(Operand, shapes)]


@register
class SquaredDifference(Binary):
    """(input1 - input2) squared, broadcast."""

    accepts = (FLOAT32, INT8, INT16, INT32)
    quantized = (INT8, INT16)
    versions = {INT8: 2}
    quirks = {INT16: "rounds each operand to the coarser scale before it squares their difference"}
    frequency = 1.0

    def plain(self, op: Node, a: Array, b: Array) -> Array:
        """Floats and int32: result = (input1 - input2)^2. Integers wrap.

        Upstream: SquaredDifference in kernels/squared_difference.cc.
        """
        return np.square(a - b)

    def steps(self, op: Node, a: Array, b: Array) -> Array:
        """With S = 2 * max(s_input1, s_input2), and n = 0 for int16 and 7 for int8, each operand x becomes
        rescale(x << n, s_x / S). If d is the difference of these, steps = rescale(d * d, S^2 / (2^2n * s_result)).
        """
        first, second, output = self.multipliers(op).values()
        rescale, n = op.arithmetic.rescale_fraction, self.left_shift(op)
        difference = rescale(a << n, first) - rescale(b << n, second)
        return op.arithmetic.rescale(wrap32(difference * difference), output)

    def multipliers(self, op: Node) -> dict[str, Multiplier]:
        return _common_scale(op, self.left_shift(op), power=2)

    def kernel_parameters(self, op: Node) -> Parameters:
        parameters = super().kernel_parameters(op)
        return parameters and parameters | {"left_shift": self.left_shift(op)}

    def largest_int32(self, op: Node) -> float:
        """Each operand is at least halved."""
        difference = sum(map(overflow.reach, op.inputs)) << self.left_shift(op) >> 1
        return difference**2 * gain if (gain := self.multipliers(op)["output"].gain) > 1 else 0

    def draw(self, draw: Draw) -> Instance:
        return super().draw(draw)._replace(tolerated=["refused"] if draw.type == INT16 else [])

    def largest_operand(self, kind: TensorType) -> int:
        return math.isqrt(kind.range[1]) // 2

    def left_shift(self, op: Node) -> int:
        return 0 if op.input().type == INT16 else 7
