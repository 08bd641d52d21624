"""The rectifiers: ReLU and its relatives."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from chef.arithmetics.common import fused_activation, overflow
from chef.errors import Invalid, Unsupported
from chef.model.types import FLOAT16, FLOAT32, INT8, INT16, UINT8, Array, Shape, TensorType
from chef.numerics import transcendental
from chef.numerics.error_function import erfc
from chef.numerics.fixed_point import unchecked_shift_right, wrap32
from chef.numerics.multiplier import Multiplier
from chef.numerics.tables import in_float32
from chef.ops.base import Kernel, Node
from chef.ops.common.checks import broadcast
from chef.ops.common.drawn_values import (
    drawn_quantization,
)
from chef.ops.common.elementwise import INTERPOLATES, Elementwise, Rescaling, sampled, scale_ratio, table_saturates
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.encodings import Groups
from chef.ops.registry import register
from chef.ops.roles import Domain, weights


class Activation(Elementwise):
    accepts: Sequence[TensorType] = (FLOAT32, INT8, UINT8, INT16)
    quantized = (INT8, UINT8, INT16)
    lively: Sequence[Domain] = (Domain(-8, 8), Domain(-1, 1), Domain(-2, 7), Domain(-4, 3))
    frequency = 1.0


class Clamp(Activation, Rescaling):
    interval: tuple[float, float]

    def plain(self, op: Node) -> Kernel:
        low, high = map(np.float32, self.interval)
        if high == np.inf:
            return lambda x: np.maximum(x, low)
        return lambda x: x.clip(low, high)

    def bounds(self, op: Node) -> tuple[int, int]:
        return fused_activation.cast_bounds(*self.interval, op.output())

    def largest_int32(self, op: Node) -> float:
        return max(super().largest_int32(op), fused_activation.largest_bound(*self.interval, op.output()))


_EIGHT_BITS = (FLOAT32, INT8, UINT8)


class UnitClamp(Clamp):
    accepts = _EIGHT_BITS
    lively = (Domain(-1.5, 1.5), Domain(-0.25, 1.25), Domain(-0.5, 2))
    frequency = 0.5


register(UnitClamp("ReLUN1To1", interval=(-1, 1), __doc__="The input, held between -1 and 1."))
register(UnitClamp("ReLU0To1", interval=(0, 1), __doc__="The input, held between 0 and 1."))


@register
class ReLU(Clamp):
    """max(input, 0)."""

    interval = (0, math.inf)
    versions = {INT8: 2, UINT8: 2, INT16: 3}
    in_first_runtime = True
    frequency = 2.0


@register
class ReLU6(Clamp):
    """The input, held between 0 and 6."""

    interval = (0, 6)
    versions = {INT8: 2, INT16: 3}
    in_first_runtime = True

    def sharing(self, op: Node) -> Groups:
        """TFLM does not rescale."""
        return [self.real_data(op)]

    def prepare(self, op: Node) -> Kernel:
        if not self._keeps_steps(op):
            return super().prepare(op)
        x, result = op.input(), op.output()
        if (x.scale, x.zero_point) != (result.scale, result.zero_point):
            op.warn(f"as in TFLM, the result keeps the scale and zero point of {x}, not those of {result}")
        low, high = map(x.type.dtype.type, self.bounds(op))
        return lambda x: np.where(x > high, high, np.maximum(x, low))

    def multipliers(self, op: Node) -> dict[str, Multiplier]:
        return {} if self._keeps_steps(op) else super().multipliers(op)

    def bounds(self, op: Node) -> tuple[int, int]:
        if not self._keeps_steps(op):
            return super().bounds(op)
        low, high = fused_activation.stored_bounds(0, 6, op.input())
        return low, high if self.largest_int32(op) < 2**31 else op.input().type.range[0]

    def largest_int32(self, op: Node) -> float:
        return fused_activation.largest_bound(0, 6, op.input()) if self._keeps_steps(op) else super().largest_int32(op)

    def draw(self, draw: Draw) -> Instance:
        instance = super().draw(draw)
        if not (draw.is_quantized and draw.chance(0.3)):
            return instance
        return instance._replace(results=[Operand(quant=drawn_quantization(draw, draw.type, 6))])

    def _keeps_steps(self, op: Node) -> bool:
        return op.arithmetic == "tflm" and op.input().type in (INT8, INT16)


@register
class LeakyRelu(Activation):
    """The input where it is positive, and alpha times it elsewhere."""

    versions = {INT16: 2}

    def check_quantized(self, op: Node) -> None:
        super().check_quantized(op)
        if not math.isfinite(op.options["alpha"]):
            raise Invalid(f"alpha is {op.options['alpha']}, and must be finite", option="alpha")

    def plain(self, op: Node) -> Kernel:
        alpha = np.float32(op.options["alpha"])
        if 0 < alpha <= 1:
            return lambda x: np.maximum(x, x * alpha)
        return lambda x: np.where(x > 0, x, x * alpha)

    def multipliers(self, op: Node) -> dict[str, Multiplier]:
        alpha = op.input().scale * float(np.float32(op.options["alpha"])) / op.output().scale
        return {"identity": scale_ratio(op), "alpha": Multiplier.of(alpha)}

    def steps(self, op: Node) -> Kernel:
        identity, alpha = self.multipliers(op).values()
        sign = -1 if alpha.q < 0 else 1  # applied after rounding
        alpha = Multiplier(sign * alpha.q, alpha.shift)
        return lambda x: np.where(x >= 0, identity(x), sign * alpha(x))

    def drawn_options(self, draw: Draw) -> dict[str, Any]:
        low, high = draw.choice([(0, 1), (1, 4), (-2, 0)], (2, 1, 1))
        return {"alpha": draw.option("alpha", [0.25, draw.real(low, high), 0.0, 1.0], (2, 12, 1, 1))}


@register
class PRelu(Activation):
    """The input where it is not negative, and the input times the broadcast alpha elsewhere."""

    operands = ("input", weights("alpha"))

    def types(self, op: Node) -> TensorType:
        return op.input().type

    def check(self, op: Node) -> None:
        super().check(op)
        x, alpha = op.inputs
        if alpha.type != (wanted := INT8 if x.type == INT16 else x.type):
            raise Unsupported(f"{alpha} must be {wanted}, to go with {x}", operand="alpha")

    def shapes(self, op: Node) -> Shape:
        x, alpha = op.inputs
        if broadcast(x, alpha) != x.shape:
            raise Invalid(f"{alpha} must broadcast to the shape of {x}", operand="alpha")
        return super().shapes(op)

    def plain(self, op: Node) -> Kernel:
        return lambda x, alpha: np.where(x >= 0, x, x * alpha)

    def multipliers(self, op: Node) -> dict[str, Multiplier]:
        x, alpha = op.inputs
        return {"identity": scale_ratio(op), "alpha": Multiplier.of(x.scale * alpha.scale / op.output().scale)}

    def largest_int32(self, op: Node) -> float:
        identity, negative = self.multipliers(op).values()
        return overflow.reach(op.input()) * max(identity.gain, overflow.reach(op.input("alpha")) * negative.gain)

    def steps(self, op: Node) -> Kernel:
        identity, negative = self.multipliers(op).values()
        return lambda x, alpha: np.where(x >= 0, identity(x), negative(x * alpha))

    def drawn_operands(self, draw: Draw, shapes: Sequence[Shape]) -> list[Operand]:
        domain = draw.choice([Domain(0, 0.5), Domain(-2, 2)])
        # Unlike other weights, alpha has a zero point in converted models.
        symmetric = draw.type == INT16 or draw.chance(0.3)
        return [*super().drawn_operands(draw, shapes[:1]), Operand(shapes[1], domain=domain, symmetric=symmetric)]

    def drawn_shapes(self, draw: Draw) -> list[Shape]:
        shape = draw.input_shape(may_be_empty=True)
        tail = shape[draw.integer(0, len(shape)) :]
        for_each_channel = (1,) * (len(tail) - 1) + shape[-1:]
        return [
            shape,
            draw.choice([for_each_channel, shape, tuple(draw.choice([size, 1]) for size in tail)], (2, 1, 2)),
        ]


class Smooth(Activation):
    """Quantized, it runs from a table. No result is larger than its input."""

    tabulates_libm = True

    def largest_int32(self, op: Node) -> float:
        return 0 if table_saturates(op) else overflow.reach(op.input()) * op.input().scale / op.output().scale


@register
class ELU(Smooth):
    """The input where it is not negative, and exp(input) - 1 elsewhere."""

    accepts = (FLOAT32, INT8)
    least_magnitude = 1.0

    def plain(self, op: Node) -> Kernel:
        zero = np.float32(0)
        return lambda x: np.maximum(x, zero) + np.expm1(np.minimum(x, zero))

    def steps(self, op: Node) -> Kernel:
        if op.arithmetic == "tflm":
            return sampled(op, lambda x: np.where(x < 0, in_float32(np.exp, x) - 1, x))
        return sampled(op, lambda x: np.where(x < 0, in_float32(np.expm1, x), x))


@register
class Gelu(Smooth):
    """The input times the normal distribution's share below it, exact or by the tanh approximation."""

    versions = {INT8: 2, UINT8: 2, FLOAT16: 3}
    quirks = {INT16: INTERPOLATES}

    def plain(self, op: Node) -> Kernel:
        return self._from(op, np.tanh, erfc)

    def steps(self, op: Node) -> Kernel:
        return sampled(op, self._from(op, lambda x: in_float32(np.tanh, x), lambda x: in_float32(erfc, x)))

    def _from(self, op: Node, tanh: Kernel, erfc: Kernel) -> Kernel:
        half, one, cubic = np.float32(0.5), np.float32(1), np.float32(0.044715)
        if op.options["approximate"]:
            slope = np.float32(math.sqrt(2 / math.pi))
            return lambda x: half * x * (one + tanh(slope * (x + cubic * x * x * x)))
        slope = np.float32(-math.sqrt(0.5))
        return lambda x: half * x * erfc(x * slope)

    def magnitudes(self, op: Node, operands: Sequence[Array], result: Array) -> Array:
        """Below zero, the share is what is left of 1 and an error function near -1."""
        return np.abs(operands[0])

    def drawn_options(self, draw: Draw) -> dict[str, Any]:
        return {"approximate": draw.option("approximate", [False, True])}


@register
class HardSwish(Activation):
    """input * relu6(input + 3) / 6."""

    accepts = _EIGHT_BITS
    runs_as_epilogue = True

    def check_quantized(self, op: Node) -> None:
        super().check_quantized(op)
        if self.multipliers(op)["output"].shift > 0:
            raise Unsupported(f"the scale of {op.input()} must be less than 128 times that of {op.output()}")

    def plain(self, op: Node) -> Kernel:
        zero, three, six = np.float32(0), np.float32(3), np.float32(6)
        return lambda x: x * (x + three).clip(zero, six) / six

    def multipliers(self, op: Node) -> dict[str, Multiplier]:
        """Of 16 bits, from the input shifted left by 7 to the result, and to a gate on which 3 is 32768."""
        precision = np.float64 if op.arithmetic == "tflm" else np.float32
        fine = precision(op.input().scale) / precision(128)
        reals = {"output": fine / precision(op.output().scale), "reluish": fine / precision(3 / 32768)}
        wide = {name: Multiplier.of(real) for name, real in reals.items()}
        return {name: Multiplier(min(m.q + (1 << 15) >> 16, 32767), m.shift) for name, m in wide.items()}

    def largest_int32(self, op: Node) -> float:
        """It saturates in 16 bits, but makes the factor of its left shift in 32."""
        return self.multipliers(op)["reluish"].gain / 2

    def steps(self, op: Node) -> Kernel:
        output, reluish = self.multipliers(op).values()
        factor = wrap32(1 << (max(reluish.shift - 1, 0) & 31))

        def steps(x: Array) -> Array:
            fine = x << 7
            # The last bit of a left shift comes after the product, so that it alone decides what saturates.
            gate = np.clip(fine * factor, *INT16.range)
            gate = transcendental.multiply(gate, reluish.q, bits=16)
            gate = transcendental.saturating_shift_left(gate, int(reluish.shift > 0), bits=16)
            gate = (unchecked_shift_right(gate, max(-reluish.shift, 0), np.int16) + (1 << 15)) >> 1
            product = gate * transcendental.multiply(fine, output.q, bits=16)
            return unchecked_shift_right(np.sign(product) * (np.abs(product) >> 15), -output.shift, np.int16)

        return steps

    def magnitudes(self, op: Node, operands: Sequence[Array], result: Array) -> Array:
        """input + 3 cancels near -3."""
        return np.abs(operands[0]) * (operands[0] > -4)
