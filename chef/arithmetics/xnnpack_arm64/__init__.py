"""LiteRT's default interpreter on Arm64: the Linux wheel of ai-edge-litert 2.4.1, on a Cortex-A76 or later."""

from collections.abc import Sequence
from types import ModuleType

import numpy as np

from chef.arithmetics.declarations import rounding
from chef.arithmetics.optimized.vectors import twice_up
from chef.arithmetics.view import Op, Parameters
from chef.arithmetics.xnnpack import XNNPACK
from chef.arithmetics.xnnpack.placement import is_delegated
from chef.arithmetics.xnnpack_arm64 import fallback, instructions
from chef.model.types import INT8, INT16, UINT8, Array
from chef.numerics.multiplier import Multiplier, saturate_to_int32
from chef.numerics.requantize import Requantizer, Rounding

_HYBRID = ("Conv2D", "TransposeConv", "FullyConnected", "BatchMatMul")


class XNNPACKOnArm64(XNNPACK):
    """LiteRT's default interpreter under Linux on Arm64, on a Cortex-A76 or later. The delegate takes the same
    operators as on x86-64.

    With M = q * 2^(shift - 31), once(a, M) = (a * q + 2^(30 - shift)) >> (31 - shift): one rounding, with ties toward
    +infinity.
    """

    name = "xnnpack-arm64"
    modules: Sequence[ModuleType] = (fallback, *XNNPACK.modules)

    def requantizer(self, op: Op, usual: Requantizer) -> Requantizer:
        inherited = super().requantizer(op, usual)
        if op.chef.name == "DepthwiseConv2D" and not is_delegated(op):
            return inherited._replace(rounding=self.depthwise_rounding(op, inherited))
        return inherited

    @rounding("Conv2D", "DepthwiseConv2D", "TransposeConv", "FullyConnected", "Mul")
    def product_rounding(self, op: Op) -> Rounding:
        """In the delegate, Mul and the uint8 forms of the other ops have requantize(total, M) = once(total, M), with M
        worked out in float32 from left to right. Their int8 forms are as on x86-64.

        Upstream: XNNPACK's "rndnu" kernels.
        """
        is_fixed_point = op.chef.name == "Mul" or op.output().type == UINT8
        return instructions.once if is_fixed_point else super().product_rounding(op)

    @rounding("Conv2D", "FullyConnected")
    def matrix_rounding(self, op: Op) -> Rounding:
        """Outside the delegate, where the last shift sends ties toward +infinity on x86-64, requantize(total, M) =
        once(total, M). In 8 bits, total * 2^(shift + 1) first wraps at 32 bits, and an op with at least 4 channels, one
        result for each, and sums of at least 8 terms is as on x86-64.

        Upstream: ruy's kernels, and cpu_backend_gemm::detail::CustomGemv.
        """
        if op.input("input").type == INT16:
            return instructions.once
        units = max(op.chef.channels(op), 1)
        is_own = fallback.has_one_column(op.output().size // units, units, op.input(1).size // units)
        return twice_up if is_own else instructions.once_in_32_bits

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

    @rounding("Quantize", *_HYBRID)
    def to_steps(self, reals: Array) -> Array:
        """In the delegate, to_steps(v) = even(v). NaN counts as 0."""
        return np.rint(np.nan_to_num(reals))

    @rounding(*_HYBRID)
    def to_reals(self, sums: Array, input_scales: Array, weight_scales: Array, bias: Array) -> Array:
        """In the delegate, to_reals(sum, s, t, bias) = f(sum * f(s * t) + bias)."""
        return sums * (input_scales * weight_scales) + bias

    @rounding("Quantize", "Sum")
    def cast_to_int32(self, reals: Array) -> Array:
        """Outside the delegate, a cast to int32 saturates, and NaN becomes 0."""
        return saturate_to_int32(reals)

    def kernel_parameters(self, op: Op) -> Parameters:
        found = dict(super().kernel_parameters(op))
        if op.chef.stock_name == "Mul" and "requantization_scale" in found:
            return {**Multiplier.of(float(found.pop("requantization_scale"))).named("output"), **found}
        return found


ARITHMETIC = XNNPACKOnArm64()
