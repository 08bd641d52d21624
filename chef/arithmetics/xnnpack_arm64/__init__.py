"""LiteRT's default interpreter on Arm64: the Linux wheel of ai-edge-litert 2.4.1, on a Cortex-A76 or later."""

from collections.abc import Sequence
from functools import cached_property
from types import ModuleType

import numpy as np

from chef.arithmetics.declarations import Limit, rounding
from chef.arithmetics.litert.weighted import lowest_hybrid_weight
from chef.arithmetics.optimized.vectors import in_blocks, rescale_up, twice_up
from chef.arithmetics.view import Op, Parameters
from chef.arithmetics.xnnpack import XNNPACK, hybrid
from chef.arithmetics.xnnpack.placement import is_delegated
from chef.arithmetics.xnnpack_arm64 import fallback, floats, instructions
from chef.model.types import INT8, INT16, UINT8, Array, ArrayLike
from chef.numerics.fixed_point import round_half_away, rounding_shift_right, wrap32
from chef.numerics.multiplier import Multiplier, saturate_to_int32
from chef.numerics.requantize import Requantizer, Rounding
from chef.numerics.single_rounding import once


class XNNPACKOnArm64(XNNPACK):
    """LiteRT's default interpreter under Linux on Arm64, on a Cortex-A76 or later. The delegate takes the same
    operators as on x86-64.

    With M = q * 2^(shift - 31), once(a, M) = (a * q + 2^(30 - shift)) >> (31 - shift): one rounding, with ties toward
    +infinity.

    Where scales overflow 32 bits, chef mostly gives what x86-64 does, and says that it is inexact.
    """

    name = "xnnpack-arm64"
    delegate_modules: Sequence[ModuleType] = (floats, *XNNPACK.delegate_modules)
    modules: Sequence[ModuleType] = (floats, fallback, *XNNPACK.modules)

    @cached_property
    def limits(self) -> dict[str, list[Limit]]:
        by_op = self._by_op(Limit)
        by_op["FullyConnected"].remove(lowest_hybrid_weight)  # a fault of x86's kernel
        return by_op

    def check(self, op: Op, has_shapes: bool) -> None:
        super().check(op, has_shapes)
        if "overflow" in op.warnings.values():
            op.warn("an overflow can end otherwise on Arm than on x86, which chef follows", "inexact")

    def requantizer(self, op: Op, usual: Requantizer) -> Requantizer:
        inherited = super().requantizer(op, usual)
        if op.chef.name == "DepthwiseConv2D" and not is_delegated(op):
            return inherited._replace(rounding=self.depthwise_rounding(op, inherited))
        if op.chef.name == "BasicLSTM":
            return inherited._replace(rounding=self.matrix_rounding(op))
        return inherited

    @rounding("Conv2D", "DepthwiseConv2D", "TransposeConv", "FullyConnected", "Mul")
    def product_rounding(self, op: Op) -> Rounding:
        """In the delegate, Mul and the uint8 forms of the other ops have requantize(total, M) = once(total, M), with M
        worked out in float32 from left to right. Their int8 forms are as on x86-64.

        Upstream: XNNPACK's "rndnu" kernels.
        """
        is_fixed_point = op.chef.name == "Mul" or op.output().type == UINT8
        return instructions.once_saturating if is_fixed_point else super().product_rounding(op)

    @rounding("Conv2D", "FullyConnected", "BasicLSTM")
    def matrix_rounding(self, op: Op) -> Rounding:
        """Outside the delegate, the forms whose last shift sends ties toward +infinity on x86-64 have
        requantize(total, M) = once(total, M). In 8 bits, total * 2^max(shift + 1, 0) first wraps at 32 bits.

        An 8-bit form stays as on x86-64 if its result is a single row of at least 4 sums, each of at least 8 terms.

        Upstream: ruy's kernels, and cpu_backend_gemm::detail::CustomGemv.
        """
        if op.input("input").type == INT16:
            return once
        return twice_up if fallback.has_one_column(op) else instructions.once_in_32_bits

    @rounding("DepthwiseConv2D")
    def depthwise_rounding(self, op: Op, inherited: Requantizer) -> Rounding:
        """Outside the delegate, a 3 x 3 filter in 8 bits may have requantize(total, M) = h * 2^shift, with ties toward
        +infinity, where h = (total * q + 2^30) >> 31.

        That needs a depth multiplier of 1, a multiple of 8 channels, no dilation, and strides that are both 1 or both
        2. Under SAME, each side must be padded at both ends, and if one side is 1 so must the other be. In uint8, M
        must be below 1.

        Upstream: DepthwiseConv3x3Filter, DepthwiseConv3x3FilterPerChannel.
        """
        kind = op.input("input").type
        suits = kind == INT8 or (kind == UINT8 and Multiplier.of(inherited.multipliers.max(initial=0)).shift <= 0)
        return instructions.shifting_last if suits and fallback.has_3_by_3_kernel(op) else inherited.rounding

    @rounding("ELU", "Logistic", "Tanh", "Mean", "Sum", "ResizeBilinear", "Dequantize", "LogSoftmax")
    def multiply_add(self, a: Array | np.float32, b: Array | np.float32, c: Array | np.float32) -> Array:
        """multiply_add(a, b, c) = a * b + c is rounded to float32 once."""
        return instructions.fused_multiply_add(a, b, c)

    @rounding("Quantize", *hybrid.OPS)
    def to_steps(self, reals: Array) -> Array:
        """In the delegate, to_steps(v) = even(v). NaN counts as 0."""
        return np.rint(np.nan_to_num(reals))

    @rounding(*hybrid.OPS)
    def to_reals(self, sums: Array, input_scales: Array, weight_scales: Array, bias: Array) -> Array:
        """In the delegate, to_reals(sum, s, t, bias) = f(sum * f(s * t) + bias). A CPU with i8mm may give another last
        bit.
        """
        return sums * (input_scales * weight_scales) + bias

    @rounding(*hybrid.OPS, "DepthwiseConv2D", *fallback.RECURRENT)
    def round_hybrid_input(self, steps: Array) -> Array:
        """Outside the delegate, a hybrid kernel rounds 0.49999997 steps of its input to 0, also in blocks."""
        return round_half_away(steps)

    @rounding("Quantize", "Sum")
    def cast_to_int32(self, reals: Array) -> Array:
        """Outside the delegate, a cast to int32 saturates, and NaN becomes 0."""
        return saturate_to_int32(reals)

    @rounding(*fallback.LSTMS)
    def rescale_row(self, values: Array, multiplier: tuple[ArrayLike, ArrayLike]) -> Array:
        """In int8, the last shift of rescale sends ties toward +infinity in blocks of 16: in layer normalization along
        the cells, and in the projection along all outputs of a step.
        """
        blocks, tail = rescale_up(values, *multiplier), self.rescale(values, multiplier)
        return np.where(in_blocks(values.shape[-1], 16), blocks, tail)

    @rounding(*fallback.LSTMS)
    def shift_row(self, values: Array, bits: int) -> Array:
        """In layer normalization, w has 64 bits. In blocks of 16, round(w / 1024) sends ties toward +infinity."""
        blocks, tail = instructions.shift_right_up(values, bits), rounding_shift_right(values, bits)
        return wrap32(np.where(in_blocks(values.shape[-1], 16), blocks, tail))

    @rounding(*fallback.LSTMS)
    def sum_of_squares(self, rows: Array) -> Array:
        """In blocks of 8, layer normalization adds its squares in fours, and each such sum wraps at 32 bits."""
        end = rows.shape[-1] - rows.shape[-1] % 8
        fours = wrap32(np.square(rows[..., :end]).reshape(*rows.shape[:-1], end // 4, 4).sum(axis=-1))
        return fours.sum(axis=-1, keepdims=True) + super().sum_of_squares(rows[..., end:])

    @rounding("Exp", "Gelu", "Log", "Rsqrt")
    def table_entries(self, op: Op, reals: Array) -> Array:
        """An entry of any 8-bit table saturates. In an int16 table, multiply-adds that round once give the inputs of
        the samples and the values interpolated between them.
        """
        return saturate_to_int32(reals)

    def kernel_parameters(self, op: Op) -> Parameters:
        found = dict(super().kernel_parameters(op))
        if op.chef.stock_name == "Mul" and "requantization_scale" in found:
            return {**Multiplier.of(float(found.pop("requantization_scale"))).named("output"), **found}
        return found


ARITHMETIC = XNNPACKOnArm64()
