"""What convolutions and FullyConnected share: each result is a sum of inputs times weights, plus a bias."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal

import numpy as np

from chef import limits
from chef.arithmetics.common import fused_activation, overflow
from chef.arithmetics.view import Parameters
from chef.errors import Invalid, Unsupported, count
from chef.model.types import FLOAT32, INT4, INT8, INT16, INT32, INT64, UINT8, Array, Shape, TensorType
from chef.numerics import hybrid
from chef.numerics.requantize import ROUNDINGS, Requantizer
from chef.numerics.sums import largest_sums
from chef.ops.base import Kernel, Node, OpChef
from chef.ops.common import drawn_weights
from chef.ops.common.checks import require_least_rank, require_scales, require_symmetric
from chef.ops.drawing import Draw, Operand
from chef.ops.roles import Role

BIAS_TYPE = "quantized_bias_type"


class WeightedSum(OpChef):
    """Has the operands `input`, weights in second place, and `bias`. Subclasses give `shapes` and `sums`."""

    defined_by: Sequence[str] = ("sums", "in_floats", "in_integers", "in_hybrid")
    # For each type of input, the types of weights that have a kernel.
    forms: dict[TensorType, tuple[TensorType, ...]] = {FLOAT32: (FLOAT32,)}
    # Every result meets all the weights of its channel, if need be with padding.
    meets_all_weights = True
    weights_rank = 2
    needs_bias = False  # LiteRT does not let it be null
    may_omit_bias = True  # LiteRT lets the operands end before it
    fuses_activation = True
    rounds_by = "terms"

    def __init__(self) -> None:
        super().__init__(accepts=tuple(self.forms), hybrid=INT8 in self.forms[FLOAT32])

    def sums(self, op: Node, x: Array, weights: Array) -> Array:
        """In the shape of the result, from operands that are both float32 or both int64."""
        raise NotImplementedError

    def definition(self, op: Node, *operands: Any) -> Any:
        x, weights, bias = operands[self.lead], self.unpacked(op, operands[1]), operands[-1]
        if not (result := op.output()).size:
            return np.zeros(result.shape, result.type.dtype)
        of_floats = self.in_floats if weights.dtype.kind == "f" else self.in_hybrid
        form = of_floats if x.dtype.kind == "f" else self.in_integers
        return form(op, x, weights, 0 if bias is None else bias.ravel())

    def in_floats(self, op: Node, x: Array, weights: Array, bias: Array | int) -> Array:
        """Floats: result = clamp(sum + bias), with the terms added in the order of their indices."""
        return fused_activation.finite_clamp(op.options[fused_activation.OPTION])(self.sums(op, x, weights) + bias)

    def in_integers(self, op: Node, x: Array, weights: Array, bias: Array | int) -> Array:
        """Integers: the sum is of input and weights less their zero points. With M = s_input * s_weights / s_result,
        result = clamp(requantize(sum + bias, M) + z_result).
        """
        steps = x.astype(np.int64) - self.input_zero_point(op)
        sums = self.sums(op, steps, weights.astype(np.int64) - self.weight_zero_point(op))
        return self.requantizer(op).apply(sums + bias)

    def in_hybrid(self, op: Node, x: Array, weights: Array, bias: Array | int) -> Array:
        """Hybrid: each image becomes int8 with a scale s of its own. result = clamp(sum * (s * s_weights) + bias)."""
        images = hybrid.quantize_rows(
            x.reshape(len(x), -1), self.quantizes_asymmetrically(op), op.arithmetic.round_hybrid_input
        )
        sums = self.sums(op, images.steps.reshape(x.shape).astype(np.int64), hybrid.signed(weights).astype(np.int64))
        scales = images.scales.reshape(-1, 1, 1, 1) * op.input(1).scales.astype(np.float32)
        return fused_activation.finite_clamp(op.options[fused_activation.OPTION])(sums.astype("f4") * scales + bias)

    def unpacked(self, op: Node, weights: Array) -> Array:
        """For weights that are stored in another order."""
        return weights

    def quantizes_asymmetrically(self, op: Node) -> bool:
        return True

    @cached_property
    def channel_axis(self) -> int:
        return self.roles[1].channel_axis or 0

    def role_in(self, op: Node, position: int) -> Role:
        """Weights in place have the input's type only where there is a kernel for that: not in a 16x8 convolution."""
        role = self.role(position)
        x = op.optional("input") if role.kind == "weights" else None
        if x and x.type in self.forms and x.type not in self.forms[x.type]:
            return role._replace(type=self.forms[x.type][0])
        return role

    def channels(self, op: Node) -> int:
        return require_least_rank(op, 1, self.channel_axis + 1)[self.channel_axis]

    def beside_weights(self, shape: Shape, row: Array) -> Array | None:
        """From a value for each input channel, the one that each weight meets, to broadcast with weights of `shape`."""
        return None if shape[-1] % len(row) else np.tile(row, shape[-1] // len(row))

    def multiply_adds(self, op: Node) -> int:
        return op.output().size * op.input(1).size // max(self.channels(op), 1)

    def derive(self, op: Node) -> dict[str, Any]:
        bias = op.optional("bias")
        if BIAS_TYPE in self.derived and op.input("input").type == INT16 and bias and bias.type in (INT32, INT64):
            return {BIAS_TYPE: bias.type.value}
        return {}

    def check(self, op: Node) -> None:
        super().check(op)
        x, weights = op.input("input"), op.input(1)
        if weights.type not in self.forms[x.type]:
            could_be_quantized = weights.type.is_integer and weights.type.bits <= 16
            kinds = " or ".join(map(str, self.forms[x.type]))
            raise (Unsupported if could_be_quantized else Invalid)(
                f"{x} needs {kinds} weights, not {weights}", operand=1
            )
        op.require_type("bias", *self.bias_types(op))
        if weights.type != FLOAT32:
            self.check_weight_quantization(op)
        if x.type != FLOAT32:
            self._check_quantization(op)
        self.check_activation(op)

    def bias_types(self, op: Node) -> tuple[TensorType, ...]:
        """The first is the usual one."""
        kind = op.input("input").type
        return (INT64, INT32) if kind == INT16 else (INT32,) if kind.is_integer else (kind,)

    def check_activation(self, op: Node) -> None:
        fused_activation.check(op)

    def check_weight_quantization(self, op: Node) -> None:
        weights = op.input(1)
        scales = weights.scales
        if not scales.size or not ((scales >= 0) & (scales < np.inf)).all():
            raise Unsupported(f"{weights} needs quantization scales, finite and not negative", operand=1)
        if scales.size > 1 and op.input("input").type == weights.type == UINT8:
            raise Unsupported(f"{weights} has a scale for each channel, and uint8 kernels take only one", operand=1)
        if weights.zero_points.any() and not self.weight_zero_point(op):
            op.warn(f"the zero point of {weights} counts as 0; {op.arithmetic.runtime} ignores or refuses any other")

    def _check_quantization(self, op: Node) -> None:
        x, weights, bias, result = op.input("input"), op.input(1), op.optional("bias"), op.output()
        require_scales(x, result)
        if x.type == INT16:
            require_symmetric(x, result)
        wanted = x.scale * weights.scale
        if bias and self.checks_bias_scale(op) and abs(wanted - bias.scale) > 0.02 * result.scale:
            problem = f"{bias} unless its scale is {wanted:.6g}, not {bias.scale:.6g}"
            op.warn(f"{op.arithmetic.runtime} refuses {problem}", "refused")
        self._check_overflow(op)

    def _check_overflow(self, op: Node) -> None:
        """By the types alone, and only if those allow an overflow, by the values of the weights."""
        weights, bias = op.input(1), op.optional("bias")
        if weights.rank <= self.channel_axis or weights.size < 1 or weights.scales.size not in (1, self.channels(op)):
            return  # `shapes` says what is wrong
        limits.check_tensor_bytes(8 * self.channels(op), f"the sums of {weights}")
        requantizer, reach = self.requantizer(op), overflow.reach(op.input("input"))
        offsets = np.zeros(self.channels(op))
        if bias and bias.is_constant and bias.size == offsets.size:
            offsets = np.abs(bias.values().ravel().astype(np.float64))
        largest = offsets + float(reach * overflow.reach(weights) * (weights.size // offsets.size))
        if weights.is_constant and requantizer.largest_scaled(largest) >= overflow.LIMIT:
            centred = self.unpacked(op, op.value(1)).astype(np.int32) - self.weight_zero_point(op)
            largest = offsets + largest_sums(centred, self.channel_axis, -reach, reach)
        overflow.warn_if_reached(op, requantizer.largest_scaled(largest))

    def checks_bias_scale(self, op: Node) -> bool:
        return op.input("input").type == op.input(1).type == UINT8

    def check_channels(self, op: Node) -> None:
        """For `shapes`: there is a bias for each channel, and one scale or as many."""
        weights, bias, channels = op.input(1), op.optional("bias"), self.channels(op)
        if bias and bias.size != channels:
            raise Invalid(
                f"{bias} must have one value for each of the {channels} channels of {weights}", operand="bias"
            )
        if weights.is_quantized and weights.quant and (scales := len(weights.quant.scale)) > 1:
            if scales != channels:
                raise Invalid(f"{weights} has {scales} scales for {count(channels, 'channel')}", operand=1)
            if weights.quant.quantized_dimension != self.channel_axis:
                op.warn(f"the quantized_dimension of {weights} should be {self.channel_axis}, that of its channels")

    def prepare(self, op: Node) -> Kernel:
        if op.input(1).type != FLOAT32:
            limits.check_tensor_bytes(8 * op.output().size, f"the sums of {op.output()}")
        return super().prepare(op)

    def input_zero_point(self, op: Node) -> int:
        return op.input("input").zero_point

    def weight_zero_point(self, op: Node) -> int:
        return op.input(1).zero_point if op.input("input").type == op.input(1).type == UINT8 else 0

    def accumulator_bits(self, op: Node) -> Literal[32, 64]:
        """16x8 kernels add in the type of their bias."""
        bias = op.optional("bias")
        kind = bias.type if bias else op.options.get(BIAS_TYPE)
        return 64 if op.input("input").type == INT16 and kind != INT32 else 32

    def requantizer(self, op: Node) -> Requantizer:
        result = op.output()
        multipliers = np.broadcast_to(op.input("input").scale * op.input(1).scales / result.scale, self.channels(op))
        low, high = fused_activation.quantized_bounds(op.options[fused_activation.OPTION], result)
        bits = self.accumulator_bits(op)
        usual = Requantizer(multipliers, result.zero_point, low, high, result.type.dtype, bits, ROUNDINGS[bits])
        return op.arithmetic.requantizer(op, usual)

    def kernel_parameters(self, op: Node) -> Parameters:
        if op.input("input").type.is_integer:
            return self.requantizer(op).parameters()
        low, high = fused_activation.finite_bounds(op.options[fused_activation.OPTION]).tolist()
        return {"activation_min": low, "activation_max": high}

    def drawn_weights(self, draw: Draw, shape: Shape) -> Operand:
        if draw.precision != "int8-weights" and draw.type not in (INT8, INT16):
            return Operand(shape)
        kinds = [kind for kind in self.forms[draw.type] if kind.is_integer]
        kind = draw.choice(kinds, [5 if kind == INT8 else 2 if kind == INT4 else 1 for kind in kinds])
        if kind == UINT8:
            return drawn_weights.signed_in_uint8(shape)
        return Operand(shape, kind, constant=True if kind.bits < 8 else None)  # no input is packed

    def drawn_bias(self, draw: Draw, channels: int) -> tuple[list[Operand | None], dict[str, Any]]:
        """The operands that end the list, and the options that go with them."""
        is_a_choice = draw.type == INT16 and BIAS_TYPE in self.derived
        stated = draw.option(BIAS_TYPE, ["FLOAT32", "INT64", "INT32"]) if is_a_choice else "FLOAT32"
        options = {BIAS_TYPE: stated} if is_a_choice else {}
        if self.may_omit_bias and draw.chance(0.25):
            return [None] if not self.needs_bias and draw.chance() else [], options
        return [Operand((channels,), INT32 if stated == "INT32" else None)], options


def is_hybrid_int8(op: Node) -> bool:
    return (op.input(op.chef.lead).type, op.input(1).type) == (FLOAT32, INT8)
