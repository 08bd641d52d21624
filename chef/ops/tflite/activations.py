"""The rectifiers: ReLU and its relatives."""

import math
from collections.abc import Sequence
from functools import partial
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
from chef.ops.common.drawn_values import drawn_quantization
from chef.ops.common.elementwise import INTERPOLATES, Elementwise, Rescaling, Sampled, described, scale_ratio
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.encodings import Groups
from chef.ops.registry import register
from chef.ops.roles import Domain, weights

_ZERO, _HALF, _ONE, _THREE, _SIX = map(np.float32, (0, 0.5, 1, 3, 6))


class Activation(Elementwise):
    accepts: Sequence[TensorType] = (FLOAT32, INT8, UINT8, INT16)
    quantized: Sequence[TensorType] = (INT8, UINT8, INT16)
    lively: Sequence[Domain] = (Domain(-8, 8), Domain(-1, 1), Domain(-2, 7), Domain(-4, 3))
    frequency = 1.0


class Clamp(Activation, Rescaling):
    interval: tuple[float, float]
    quantized_forms = ("in_integers", "steps", "bounds")

    def plain(self, op: Node, x: Array) -> Array:
        low, high = self.interval
        return x.clip(np.float32(low), np.float32(high))

    def bounds(self, op: Node) -> tuple[int, int]:
        """A bound b of the clamp is stored as round(f(b / s_result)) + z_result, with ties away from zero. One that
        overflows int32 may cross the other, and then every result is the upper one.

        Upstream: QuantizedReluX in kernels/activations.cc.
        """
        return fused_activation.cast_bounds(*self.interval, op.output())

    def largest_int32(self, op: Node) -> float:
        return max(super().largest_int32(op), fused_activation.largest_bound(*self.interval, op.output()))


_EIGHT_BITS = (FLOAT32, INT8, UINT8)


class UnitClamp(Clamp):
    accepts = _EIGHT_BITS
    lively = (Domain(-1.5, 1.5), Domain(-0.25, 1.25), Domain(-0.5, 2))
    frequency = 0.5


_N1_TO_1 = described(
    "The input, held between -1 and 1.", "Floats: result = min(max(input, -1), 1).", "reference_ops::Relu1"
)
_0_TO_1 = described(
    "The input, held between 0 and 1.", "Floats: result = min(max(input, 0), 1).", "reference_ops::Relu0To1"
)

register(UnitClamp("ReLUN1To1", interval=(-1, 1), __doc__=_N1_TO_1))
register(UnitClamp("ReLU0To1", interval=(0, 1), __doc__=_0_TO_1))


@register
class ReLU(Clamp):
    """max(input, 0)."""

    interval = (0, math.inf)
    versions = {INT8: 2, UINT8: 2, INT16: 3}
    in_first_runtime = True
    frequency = 2.0

    def plain(self, op: Node, x: Array) -> Array:
        """Floats: result = max(input, 0).

        Upstream: reference_ops::Relu.
        """
        return np.maximum(x, _ZERO)


@register
class ReLU6(Clamp):
    """The input, held between 0 and 6."""

    interval = (0, 6)
    versions = {INT8: 2, INT16: 3}
    in_first_runtime = True

    def sharing(self, op: Node) -> Groups:
        """TFLM does not rescale."""
        return [self.real_data(op)]

    def plain(self, op: Node, x: Array) -> Array:
        """Floats: result = min(max(input, 0), 6).

        Upstream: reference_ops::Relu6.
        """
        return x.clip(_ZERO, _SIX)

    def draw(self, draw: Draw) -> Instance:
        instance = super().draw(draw)
        if not (draw.is_quantized and draw.chance(0.3)):
            return instance
        return instance._replace(results=[Operand(quant=drawn_quantization(draw, draw.type, 6))])


@register
class LeakyRelu(Activation):
    """The input where it is positive, and alpha times it elsewhere."""

    versions = {INT16: 2}

    def check_quantized(self, op: Node) -> None:
        super().check_quantized(op)
        if not math.isfinite(op.options["alpha"]):
            raise Invalid(f"alpha is {op.options['alpha']}, and must be finite", option="alpha")

    def plain(self, op: Node, x: Array) -> Array:
        """Floats: result = input if input > 0, else input * alpha.

        Upstream: reference_ops::LeakyRelu.
        """
        return np.where(x > 0, x, x * np.float32(op.options["alpha"]))

    def multipliers(self, op: Node) -> dict[str, Multiplier]:
        alpha = op.input().scale * float(np.float32(op.options["alpha"])) / op.output().scale
        return {"identity": scale_ratio(op), "alpha": Multiplier.of(alpha)}

    def steps(self, op: Node, x: Array) -> Array:
        """steps = rescale(input, s_input / s_result) if input >= 0, and else
        sign(alpha) * rescale(input, |alpha| * s_input / s_result).

        Upstream: reference_ops::QuantizeLeakyRelu.
        """
        identity, alpha = self.multipliers(op).values()
        negative = np.sign(alpha.q) * op.arithmetic.rescale(x, Multiplier(abs(alpha.q), alpha.shift))
        return np.where(x >= 0, op.arithmetic.rescale(x, identity), negative)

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

    def plain(self, op: Node, x: Array, alpha: Array) -> Array:
        """Floats: result = input if input >= 0, else input * alpha.

        Upstream: ApplyPrelu in kernels/activations.cc.
        """
        return np.where(x >= 0, x, x * alpha)

    def multipliers(self, op: Node) -> dict[str, Multiplier]:
        x, alpha = op.inputs
        return {"identity": scale_ratio(op), "alpha": Multiplier.of(x.scale * alpha.scale / op.output().scale)}

    def largest_int32(self, op: Node) -> float:
        identity, negative = self.multipliers(op).values()
        return overflow.reach(op.input()) * max(identity.gain, overflow.reach(op.input("alpha")) * negative.gain)

    def steps(self, op: Node, x: Array, alpha: Array) -> Array:
        """steps = rescale(input, s_input / s_result) if input >= 0, and else
        rescale(input * alpha, s_input * s_alpha / s_result).

        Upstream: reference_ops::Prelu.
        """
        identity, negative = self.multipliers(op).values()
        return np.where(x >= 0, op.arithmetic.rescale(x, identity), op.arithmetic.rescale(x * alpha, negative))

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


class Smooth(Activation, Sampled):
    """Quantized, it runs from a table. No result is larger than its input."""

    tabulates_libm = True

    def largest_int32(self, op: Node) -> float:
        return self.unless_saturated(op, overflow.reach(op.input()) * op.input().scale / op.output().scale)


@register
class ELU(Smooth):
    """The input where it is not negative, and exp(input) - 1 elsewhere."""

    accepts = (FLOAT32, INT8)
    least_magnitude = 1.0
    quantized_forms = ("in_integers", "sample", "in_table")

    def plain(self, op: Node, x: Array) -> Array:
        """Floats: result = max(input, 0) + expm1(min(input, 0)), where expm1(x) is exp(x) - 1 rounded once.

        Upstream: reference_ops::Elu.
        """
        return np.maximum(x, _ZERO) + np.expm1(np.minimum(x, _ZERO))

    def sample(self, op: Node, x: Array) -> Array:
        """The steps come from a table of g(x) = f(expm1(x)) for x < 0, and else x."""
        return np.where(x < 0, in_float32(np.expm1, x), x)


@register
class Gelu(Smooth):
    """The input times the normal distribution's share below it, exact or by the tanh approximation."""

    versions = {INT8: 2, UINT8: 2, FLOAT16: 3}
    quirks = {INT16: INTERPOLATES}

    def plain(self, op: Node, x: Array) -> Array:
        """Floats: result = g(input), with g(x) = f(0.5 * x * erfc(x * -sqrt(1/2))). If `approximate`,
        g(x) = f(0.5 * x * (1 + tanh(sqrt(2/pi) * (x + 0.044715 * x * x * x)))). chef's erfc is within 3e-7.

        Upstream: reference_ops::Gelu.
        """
        return self._from(op, x, np.tanh, erfc)

    def sample(self, op: Node, x: Array) -> Array:
        """The steps come from a table of the same g."""
        return self._from(op, x, partial(in_float32, np.tanh), partial(in_float32, erfc))

    def _from(self, op: Node, x: Array, tanh: Kernel, erfc: Kernel) -> Array:
        if not op.options["approximate"]:
            return _HALF * x * erfc(x * np.float32(-math.sqrt(0.5)))
        return _HALF * x * (_ONE + tanh(np.float32(math.sqrt(2 / math.pi)) * (x + np.float32(0.044715) * x * x * x)))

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

    def plain(self, op: Node, x: Array) -> Array:
        """Floats: result = f(input * min(max(input + 3, 0), 6) / 6).

        Upstream: reference_ops::HardSwish.
        """
        return x * (x + _THREE).clip(_ZERO, _SIX) / _SIX

    def multipliers(self, op: Node) -> dict[str, Multiplier]:
        """Of 16 bits, from the input shifted left by 7 to the result, and to a gate on which 3 is 32768."""
        precision = op.arithmetic.hard_swish_type()
        fine = precision(op.input().scale) / precision(128)
        reals = {"output": fine / precision(op.output().scale), "reluish": fine / precision(3 / 32768)}
        wide = {name: Multiplier.of(real) for name, real in reals.items()}
        return {name: Multiplier(min(m.q + (1 << 15) >> 16, 32767), m.shift) for name, m in wide.items()}

    def largest_int32(self, op: Node) -> float:
        """It saturates in 16 bits, but makes the factor of its left shift in 32."""
        return self.multipliers(op)["reluish"].gain / 2

    def steps(self, op: Node, x: Array) -> Array:
        """All is in saturating int16. A multiplier is q * 2^(shift - 15), and p(a, q) = (a * q + 2^14) >> 15. Let
        x = input << 7, G = s_input / 128 * 32768 / 3, and M = s_input / 128 / s_result, which must be below 1.

        gate = (p(x, q_G) * 2^shift_G + 2^15) >> 1, where all of a left shift but its last bit comes before the product.
        steps = trunc(gate * p(x, q_M) / 2^15) * 2^shift_M. Both shifts to the right round ties away from zero.

        Where a scale overflows a shift, LiteRT's vector code and its scalar code disagree. This is the scalar code.
        """
        output, reluish = self.multipliers(op).values()
        fine = x << 7
        gate = np.clip(fine * wrap32(1 << (max(reluish.shift - 1, 0) & 31)), *INT16.range)
        gate = transcendental.multiply(gate, reluish.q, bits=16)
        gate = transcendental.saturating_shift_left(gate, int(reluish.shift > 0), bits=16)
        gate = (unchecked_shift_right(gate, max(-reluish.shift, 0), np.int16) + (1 << 15)) >> 1
        product = gate * transcendental.multiply(fine, output.q, bits=16)
        return unchecked_shift_right(np.sign(product) * (np.abs(product) >> 15), -output.shift, np.int16)

    def magnitudes(self, op: Node, operands: Sequence[Array], result: Array) -> Array:
        """input + 3 cancels near -3."""
        return np.abs(operands[0]) * (operands[0] > -4)
