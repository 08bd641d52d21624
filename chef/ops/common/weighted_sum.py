"""What convolutions and FullyConnected share: each result is a sum of inputs times weights, plus a bias."""

from functools import cached_property
from typing import Any, Literal

import numpy as np

from chef import limits
from chef.errors import Invalid, Unsupported, count
from chef.model.sparsity import Sparsity
from chef.model.types import FLOAT32, INT4, INT8, INT16, INT32, INT64, UINT8, Array, Shape, TensorType
from chef.numerics import hybrid, ordered_sums
from chef.numerics.fixed_point import quantize_multiplier
from chef.numerics.products import Product, exact_dtype, largest_sums
from chef.numerics.requantize import Requantizer
from chef.ops.base import Kernel, Node, OpChef, Parameters
from chef.ops.common import drawn_weights, fused_activation, overflow
from chef.ops.common.checks import require_least_rank, require_scales, require_symmetric
from chef.ops.drawing import Draw, Operand
from chef.ops.roles import Role

BIAS_TYPE = "quantized_bias_type"


class WeightedSum(OpChef):
    """Has the operands `input`, weights in second place, and `bias`. Subclasses give `shapes` and the products."""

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

    def product(self, op: Node, weights: Array, fill: int) -> Product:
        """From the input to the sums, in the shape of the result and the dtype of `weights`. Padding is `fill`."""
        raise NotImplementedError

    def ordered_product(self, op: Node, weights: Array) -> Product:
        """The same for floats, by `ordered_sums`."""
        raise NotImplementedError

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
        if weights.sparsity and not self.reads_sparse_weights(op, weights.sparsity):
            runtime = "TFLM" if op.arithmetic == "tflm" else "LiteRT"
            op.warn(f"{runtime} refuses or misreads the sparse layout of {weights}; chef makes it dense", "refused")

    def reads_sparse_weights(self, op: Node, sparsity: Sparsity) -> bool:
        """Whether the stock kernel does, without a Densify before it."""
        return False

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
            op.warn(f"the zero point of {weights} counts as 0; LiteRT ignores or refuses any other")

    def _check_quantization(self, op: Node) -> None:
        x, weights, bias, result = op.input("input"), op.input(1), op.optional("bias"), op.output()
        require_scales(x, result)
        if x.type == INT16:
            require_symmetric(x, result)
            stated = op.options.get(BIAS_TYPE, "FLOAT32")
            if bias and stated not in ("FLOAT32", bias.type):  # FLOAT32 stands for unset
                op.warn(f"LiteRT refuses {bias} where {BIAS_TYPE} is {stated}", "refused")
        wanted = x.scale * weights.scale
        if bias and self.litert_checks_bias_scale(op) and abs(wanted - bias.scale) > 0.02 * result.scale:
            op.warn(f"LiteRT refuses {bias} unless its scale is {wanted:.6g}, not {bias.scale:.6g}", "refused")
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
            centred = self.weight_values(op).astype(np.int32) - self.weight_zero_point(op)
            largest = offsets + largest_sums(centred, self.channel_axis, -reach, reach)
        overflow.warn_if_reached(op, requantizer.largest_scaled(largest))

    def litert_checks_bias_scale(self, op: Node) -> bool:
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
        result, lead = op.output(), self.lead
        if not result.size:
            return lambda *_: np.zeros(result.shape, result.type.dtype)
        if op.input(1).type == FLOAT32:
            return self._float(op)
        if op.input("input").type != FLOAT32:
            sums, finish = self._quantized(op)
        else:
            sums, finish = self.hybrid_product(op, self.weight_values(op)), _biased(op, self.hybrid_activation(op))
        return lambda *operands: finish(sums(operands[lead]))

    def _float(self, op: Node) -> Kernel:
        """Where nothing can overflow, the order of a sum matters little, and no infinity needs a clamp."""
        weights, lead, activation = self.weight_values(op), self.lead, op.options[fused_activation.OPTION]
        may_overflow = ordered_sums.overflow_test(weights, op.value("bias") if op.optional("bias") else 0)
        quick = self.product(op, weights, 0), _biased(op, fused_activation.clamp(activation))
        ordered = self.ordered_product(op, weights), _biased(op, fused_activation.finite_clamp(activation))

        def run(*operands: Array) -> Array:
            sums, finish = ordered if may_overflow(operands[lead]) else quick
            return finish(sums(operands[lead]))

        return run

    def weight_values(self, op: Node) -> Array:
        return op.value(1)

    def hybrid_activation(self, op: Node) -> Product:
        return fused_activation.finite_clamp(op.options[fused_activation.OPTION])

    def hybrid_product(self, op: Node, weights: Array) -> Product:
        """Each image of the batch is quantized as a whole."""
        weights = hybrid.signed(weights)
        dtype = exact_dtype(largest_sums(weights, self.channel_axis, -255, 255).max())
        product = self.product(op, weights.astype(dtype), 0)
        scales, asymmetric = op.input(1).scales.astype(np.float32), self.quantizes_asymmetrically(op)

        def run(x: Array) -> Array:
            images = hybrid.quantize_rows(x.reshape(len(x), -1), asymmetric)
            sums = product(images.steps.reshape(x.shape)).astype(np.float32, copy=False)
            return sums * (images.scales.reshape(-1, 1, 1, 1) * scales)

        return run

    def quantizes_asymmetrically(self, op: Node) -> bool:
        return True

    def _quantized(self, op: Node) -> tuple[Product, Product]:
        """result = requantize(bias + sum((input - its zero point) * (weights - their zero point)))"""
        x, result = op.input("input"), op.output()
        weights = self.weight_values(op)
        if weight_zero := self.weight_zero_point(op):
            weights = weights.astype(np.int64) - weight_zero
        bias = np.zeros(self.channels(op), np.int64)
        if op.optional("bias"):
            bias += op.value("bias").ravel()
        # With padding at the zero point, its products with the weights are a constant that the bias can take over.
        low, high = x.type.range
        zero = self.input_zero_point(op)
        folded = zero if self.meets_all_weights and low <= zero <= high else 0
        bias -= folded * np.moveaxis(weights, self.channel_axis, 0).reshape(len(bias), -1).sum(axis=1, dtype=np.int64)
        rest = zero - folded
        largest = largest_sums(weights, self.channel_axis, low - rest, high - rest)
        dtype = exact_dtype(largest.max())
        limits.check_tensor_bytes(8 * result.size, f"the sums of {result}")
        product = self.product(op, weights.astype(dtype), folded)
        finish = self.requantizer(op).prepare(bias, largest, _width(result.shape))
        return (lambda values: product(values.astype(dtype) - dtype.type(rest))) if rest else product, finish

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
        return Requantizer(multipliers, result.zero_point, low, high, result.type.dtype, self.accumulator_bits(op))

    def kernel_parameters(self, op: Node) -> Parameters:
        if op.input("input").type.is_integer:
            return requantization_parameters(self.requantizer(op))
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


def _biased(op: Node, activate: Product) -> Product:
    """Adds the bias to float sums, in place, and activates them."""
    if op.optional("bias") is None:
        return activate
    row = np.tile(op.value("bias").ravel(), _width(op.output().shape))

    def finish(sums: Array) -> Array:
        rows = sums.reshape(-1, len(row))
        rows += row
        return activate(rows).reshape(sums.shape)

    return finish


def requantization_parameters(requantizer: Requantizer) -> Parameters:
    """A shift is to the left where it is positive, as in TFLite and CMSIS-NN."""
    multipliers, shifts = quantize_multiplier(requantizer.multipliers)
    return {
        "output_multiplier": multipliers.astype(np.int32),
        "output_shift": shifts.astype(np.int32),
        "activation_min": requantizer.low,
        "activation_max": requantizer.high,
    }


def is_hybrid_int8(op: Node) -> bool:
    return (op.input(op.chef.lead).type, op.input(1).type) == (FLOAT32, INT8)


def _width(shape: Shape) -> int:
    """The pixels in one row of an image; 1 for anything else."""
    return shape[-2] if len(shape) > 3 else 1
