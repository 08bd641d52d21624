"""LiteRT's default interpreter on x86-64: the XNNPACK delegate, and the kernels that it falls back to."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from inspect import cleandoc
from types import ModuleType

import numpy as np

from chef.arithmetics.declarations import Limit, OwnKernel, rounding
from chef.arithmetics.optimized import Optimized
from chef.arithmetics.view import Op
from chef.arithmetics.xnnpack import attention, elementwise, floats, hybrid, limits, mediapipe, reductions, scales
from chef.arithmetics.xnnpack.placement import RULES, is_delegated
from chef.errors import Invalid
from chef.model.types import INT8, Array, Shape
from chef.numerics.hybrid import QuantizedRows
from chef.numerics.requantize import Requantizer, Rounding, in_float32


class XNNPACK(Optimized):
    """LiteRT's default interpreter on x86-64 with AVX2 or later: the XNNPACK delegate, and LiteRT's optimized kernels
    for the operators that it leaves.

    even(v) rounds to the nearest integer, with ties to even, and multiply_add(a, b, c) is f(a * b + c). In the
    delegate's 8-bit kernels, clamp has the bounds even(f(b / s_result + z_result)) for the bounds b of the fused
    activation.
    """

    name = "xnnpack"
    # Their kernels and limits hold for the operators that the delegate takes, and all others for the rest.
    delegate_modules: Sequence[ModuleType] = (elementwise, reductions, hybrid, floats, limits, mediapipe, attention)
    modules: Sequence[ModuleType] = (*delegate_modules, *Optimized.modules)

    def own_kernel(self, op: Op) -> OwnKernel | None:
        is_taken = is_delegated(op)
        candidates = self.kernels.get(op.chef.stock_name, ())
        return next((each for each in candidates if self.is_the_delegates(each) == is_taken and each.when(op)), None)

    def limits_of(self, op: Op) -> Sequence[Limit]:
        declared = super().limits_of(op)
        is_taken = bool(declared) and is_delegated(op)
        return [each for each in declared if self.is_the_delegates(each) == is_taken]

    def is_the_delegates(self, declared: OwnKernel | Limit) -> bool:
        return declared in self._delegates

    @cached_property
    def _delegates(self) -> set[OwnKernel | Limit]:
        members = (each for module in self.delegate_modules for each in vars(module).values())
        return {each for each in members if isinstance(each, OwnKernel | Limit)}

    def notes(self, op_name: str) -> list[str]:
        return [cleandoc(RULES[op_name].__doc__ or "")] if op_name in RULES else []

    def requantizer(self, op: Op, usual: Requantizer) -> Requantizer:
        if not is_delegated(op):
            return super().requantizer(op, usual)
        multipliers = np.broadcast_to(scales.product_ratio(op), usual.multipliers.shape).astype(np.float64)
        low, high = scales.bounds(op)
        return usual._replace(multipliers=multipliers, low=low, high=high, rounding=self.product_rounding(op))

    @rounding("Conv2D", "DepthwiseConv2D", "TransposeConv", "FullyConnected", "BatchMatMul", "Mul")
    def product_rounding(self, op: Op) -> Rounding:
        """In the delegate, M is worked out in float32 from left to right, and requantize(total, M) =
        even(f(total * M)), with the total first rounded to float32.
        """
        return in_float32

    @rounding("Custom/Convolution2DTransposeBias")
    def transposed_sizes(self, op: Op, usual: Shape) -> Shape:
        """In the delegate, the result keeps its declared height and width, if a TransposeConv could have them."""
        declared = op.operator.outputs[0]
        if not (declared and declared.rank == 4 and is_delegated(op)):
            return usual
        with suppress(Invalid):
            if op.chef.windows_over(op, declared.shape[1:3]).output == op.input().shape[1:3]:
                return declared.shape[1:3]
        return usual

    @rounding("Quantize", *hybrid.OPS)
    def to_steps(self, reals: Array) -> Array:
        """In the delegate, to_steps(v) = even(v). NaN counts as +infinity."""
        return np.rint(np.fmin(reals, np.float32(np.inf)))

    @rounding(*hybrid.OPS)
    def quantize_rows(self, rows: Array) -> QuantizedRows:
        """In the delegate, quantize_rows takes lo = min(0, row), hi = max(0, row) and k = f(255 / (hi - lo)), or 1 for
        a row of zeros. With a = f(lo * k) and b = f(hi * k), the zero point z is even(f(-128 - a)) if
        f((a - 128) + (b + 127)) > 0, and else even(f(127 - b)). A value v is stored as to_steps(f(v * k)) + z, held
        within int8. Its steps are that less z, and s = f(1 / k).

        Upstream: xnn_f32_qd8_asymmetric_quantization_params.
        """
        lowest, highest = map(np.float32, INT8.range)
        low, high = rows.min(-1, keepdims=True, initial=0), rows.max(-1, keepdims=True, initial=0)
        factors = np.where(low == high, np.float32(1), (highest - lowest) / (high - low))
        first, last = low * factors, high * factors
        zero_points = np.where((lowest + first) + (highest + last) > 0, lowest - first, highest - last)
        zero_points = np.rint(np.clip(zero_points, lowest, highest))
        stored = np.clip(self.to_steps(rows * factors) + zero_points, lowest, highest)
        return QuantizedRows(stored - zero_points, np.float32(1) / factors)

    @rounding(*hybrid.OPS)
    def to_reals(self, sums: Array, input_scales: Array, weight_scales: Array, bias: Array) -> Array:
        """In the delegate, to_reals(sum, s, t, bias) = f(sum * s) * t + bias, whose last two steps round once."""
        return ((sums * input_scales).astype(np.float64) * weight_scales + bias).astype(np.float32)


ARITHMETIC = XNNPACK()
