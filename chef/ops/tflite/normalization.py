"""Ops that scale each element by a measure of its row, which is the last axis."""

import math
from collections.abc import Sequence

import numpy as np

from chef.arithmetics.common import fused_activation, overflow
from chef.arithmetics.view import Parameters
from chef.errors import Unsupported
from chef.model import Quantization
from chef.model.types import FLOAT16, FLOAT32, INT8, INT16, UINT8, Array, Shape, TensorType
from chef.numerics import softmax
from chef.numerics.fixed_point import multiply_by_quantized
from chef.numerics.transcendental import inverse_sqrt_multiplier
from chef.ops.base import Kernel, Node, OpChef
from chef.ops.common.checks import require_fixed, require_least_rank, require_rank, require_scales, warn_if_not_fixed
from chef.ops.common.drawn_windows import drawn_channels
from chef.ops.common.elementwise import INTERPOLATES
from chef.ops.common.exponents import power_magnitudes
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.registry import register


def _below_maximum(x: Array) -> Array:
    return x - np.fmax.reduce(x, -1, keepdims=True)


class RowWise(OpChef):
    accepts: tuple[TensorType, ...] = (FLOAT32, UINT8, INT8)
    versions = {INT8: 2}
    rounds_by = "result"

    def shapes(self, op: Node) -> Shape:
        return require_least_rank(op, 0, 1)

    def prepare(self, op: Node) -> Kernel:
        result = op.output()
        if not result.size:
            return lambda x: np.empty(result.shape, result.type.dtype)
        return self.quantized_kernel(op) if op.input().type.is_integer else self.float_kernel(op)

    def float_kernel(self, op: Node) -> Kernel:
        raise NotImplementedError

    def quantized_kernel(self, op: Node) -> Kernel:
        raise NotImplementedError

    def draw(self, draw: Draw) -> Instance:
        return Instance([_drawn_rows(draw, 1, 6)])


def _drawn_rows(draw: Draw, least_rank: int, most_rank: int) -> Operand:
    if draw.flowing is not None:
        return Operand(draw.input_shape(least_rank, most_rank))
    depth = drawn_channels(draw, 4099)
    shape: Shape = (depth if depth > 1 else draw.size(),)  # a row of one shows little
    for _ in range(1, draw.rank(least_rank, most_rank)):
        shape = (draw.size(most=max(2000 // math.prod(shape), 1)), *shape)
    return Operand(shape)


def _scaling8(op: Node, beta: float) -> softmax.Scaling:
    step = beta * op.input().scale
    if not step > softmax.SMALLEST_STEP:
        raise Unsupported(f"beta {beta:g} times the scale of {op.input()} is {step:g}, and must be above 2**-26")
    return softmax.scaling8(step)


def _tables16(op: Node) -> tuple[Array, Array]:
    return softmax.tables16(np.dtype(np.float32 if op.arithmetic == "tflm" else np.float64))


@register
class Softmax(RowWise):
    """exp(beta * x), divided by its sum along the last axis. An 8-bit input may have an int16 result."""

    defaults = {"beta": 1.0}
    accepts = (FLOAT32, FLOAT16, UINT8, INT8, INT16)
    versions = {INT8: 2, INT16: 3, FLOAT16: 4}
    fixed = {UINT8: (2**-8, 0), INT8: (2**-8, -128), INT16: (2**-15, 0)}
    quirks = {INT16: INTERPOLATES}
    least_magnitude = 2.0**-8  # so a share that the sum of a row could not hold may be lost
    frequency = 3

    def magnitudes(self, op: Node, operands: Sequence[Array], result: Array) -> Array:
        return power_magnitudes(result)

    def widens(self, op: Node) -> bool:
        return op.input().type in (UINT8, INT8) and op.declared_type() == INT16

    def types(self, op: Node) -> TensorType:
        return INT16 if self.widens(op) else op.input().type

    def quantization(self, op: Node, position: int) -> Quantization | None:
        return Quantization.of(2**-16, -32768) if self.widens(op) else super().quantization(op, position)

    def check(self, op: Node) -> None:
        super().check(op)
        x = op.input()
        if x.type.is_integer:
            require_scales(x)
            scaling = self.scaling(op)
            if x.type == INT16:
                overflow.warn_if_reached(op, 65535 << max(scaling.input_left_shift, 0))
            if x.type == UINT8 or self.widens(op):
                warn_if_not_fixed(op)
            else:
                require_fixed(op, tolerance=0.001)
        if op.options["beta"] == 0:
            op.warn("its beta is 0, so the result does not depend on the input", "weak")

    @np.errstate(over="ignore")
    def scaling(self, op: Node) -> softmax.Scaling:
        x, beta = op.input(), float(np.float32(op.options["beta"]))
        if x.type != INT16:
            return _scaling8(op, beta)
        if x.zero_point:
            raise Unsupported(f"{x} must have zero point 0, not {x.zero_point}", operand=0)
        if not math.isfinite(beta):
            raise Unsupported(f"its beta must be finite, not {beta}", option="beta")
        return softmax.scaling16(beta * x.scale)

    def kernel_parameters(self, op: Node) -> Parameters:
        if not op.input().type.is_integer:
            return {}
        parameters: Parameters = self.scaling(op)._asdict()
        if op.input().type == INT16:
            exps, reciprocals = (table.astype(np.int16) for table in _tables16(op))
            parameters |= {"exp_lut": exps, "one_over_one_plus_x_lut": reciprocals}
        return parameters

    def float_kernel(self, op: Node) -> Kernel:
        beta = np.float32(op.options["beta"])

        def kernel(x: Array) -> Array:
            exps = np.exp(_below_maximum(x.astype(np.float32, copy=False)) * beta)
            # float16 rounds each exponential before the division, and sums them unrounded.
            shares = exps.astype(x.dtype, copy=False) / np.add.reduce(exps, -1, keepdims=True)
            return shares.astype(x.dtype, copy=False)

        return kernel

    def quantized_kernel(self, op: Node) -> Kernel:
        if op.input().type == INT16:
            return softmax.softmax16(self.scaling(op), *_tables16(op))
        return softmax.softmax8(self.scaling(op), op.output().type)

    def draw(self, draw: Draw) -> Instance:
        beta = draw.option("beta", [1.0, 0.5, 2.0, draw.real(0.05, 4)], (4, 1, 1, 3))
        x, widens = _drawn_rows(draw, 1, 6), draw.type in (INT8, UINT8) and draw.chance(0.25)
        return Instance([x], {"beta": beta}, [Operand(type=INT16, scaled=True)] if widens else 1)


@register
class LogSoftmax(RowWise):
    """x - log(sum(exp(x))) along the last axis."""

    fixed = {UINT8: (1 / 16, 255), INT8: (1 / 16, 127)}
    least_magnitude = 1.0
    quirks = dict.fromkeys((UINT8, INT8), "may give its lowest value from 15.5 below the largest of a row, not 15.9")

    def check(self, op: Node) -> None:
        super().check(op)
        if op.input().type.is_integer:
            require_scales(op.input())
            require_fixed(op)
            _scaling8(op, 1)

    def kernel_parameters(self, op: Node) -> Parameters:
        if not op.input().type.is_integer:
            return {}
        scaling = _scaling8(op, 1)
        q, shift = softmax.reverse_scaling(scaling)
        return {**scaling._asdict(), "reverse_scaling_divisor": q, "reverse_scaling_right_shift": -shift}

    def float_kernel(self, op: Node) -> Kernel:
        def kernel(x: Array) -> Array:
            differences = _below_maximum(x)
            return differences - np.log(np.exp(differences).sum(-1, keepdims=True))

        return kernel

    def quantized_kernel(self, op: Node) -> Kernel:
        return softmax.log_softmax8(_scaling8(op, 1), op.output().type)

    def magnitudes(self, op: Node, operands: Sequence[Array], result: Array) -> Array:
        return np.abs(result) + np.abs(operands[0].max(-1, keepdims=True, initial=-np.inf))


@register
class L2Normalize(RowWise):
    """x divided by its Euclidean length along the last axis, or by 1e-6 if that is more."""

    code = "L2_NORMALIZATION"
    table = "L2NormOptions"
    images = ("input",)
    fixed = {UINT8: (1 / 128, 128), INT8: (1 / 128, 0)}

    def check(self, op: Node) -> None:
        super().check(op)
        (warn_if_not_fixed if op.arithmetic == "tflm" else require_fixed)(op)
        if (activation := op.options[fused_activation.OPTION]) != "NONE":
            raise Unsupported(f"there is no kernel with a fused {activation}", option=fused_activation.OPTION)

    def float_kernel(self, op: Node) -> Kernel:
        return lambda x: x / np.maximum(np.sqrt(np.square(x).sum(-1, keepdims=True)), np.float32(1e-6))

    def quantized_kernel(self, op: Node) -> Kernel:
        zero_point, result = op.input().zero_point, op.output()
        _, result_zero_point = self.fixed[result.type]

        def kernel(x: Array) -> Array:
            steps = x.astype(np.int64) - zero_point
            q, shift = inverse_sqrt_multiplier(np.square(steps).sum(-1, keepdims=True))
            # Both multiply by 128, at different points of the rounding.
            if result.type == UINT8:
                scaled = multiply_by_quantized(steps << 7, q, shift)
            else:
                scaled = multiply_by_quantized(steps, q, shift + 7)
            return np.clip(scaled + result_zero_point, *result.type.range).astype(x.dtype)

        return kernel


@register
class LocalResponseNormalization(RowWise):
    """x / (bias + alpha * s)**beta, where s sums the squares of the channels from c - radius to c + radius - 1."""

    accepts = (FLOAT32,)
    versions = {}
    images = ("input",)
    quirks = {FLOAT32: "ends its window one channel before LiteRT's optimized kernel and TensorFlow do"}

    def shapes(self, op: Node) -> Shape:
        return require_rank(op, 0, 4)

    def float_kernel(self, op: Node) -> Kernel:
        return self._kernel(op, reaches_last=False)

    def true_kernel(self, op: Node) -> Kernel:
        return self._kernel(op, reaches_last=True)

    def _kernel(self, op: Node, reaches_last: bool) -> Kernel:
        depth = op.input().shape[3]
        radius = min(op.options["radius"], depth)
        bias, alpha, beta = (np.float32(op.options[name]) for name in ("bias", "alpha", "beta"))

        def kernel(x: Array) -> Array:
            squares, sums = np.square(x), np.zeros_like(x)
            for offset in range(-radius, radius + reaches_last):
                start, stop = max(-offset, 0), min(depth - offset, depth)
                sums[..., start:stop] += squares[..., start + offset : stop + offset]
            return x * np.power(bias + alpha * sums, -beta)

        return kernel

    def draw(self, draw: Draw) -> Instance:
        options = {
            "radius": draw.option("radius", [1, 2, 0, 3, 5, 9, 40], (4, 4, 1, 2, 2, 1, 1)),
            "bias": draw.option("bias", [1.0, 2.0, draw.real(0.1, 9)]),
            "alpha": draw.option("alpha", [1.0, 2.0**-10, draw.real(0.01, 4)], (2, 1, 3)),
            "beta": draw.option("beta", [0.5, 1.0, 0.75, draw.real(0.1, 2)]),  # kernels have paths for the first three
        }
        return Instance([_drawn_rows(draw, 4, 4)], options)
