"""Ops that scale each element by a measure of its row, which is the last axis."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from chef.arithmetics.common import fused_activation, overflow
from chef.arithmetics.view import Parameters
from chef.errors import Unsupported
from chef.model import Quantization
from chef.model.types import FLOAT16, FLOAT32, INT8, INT16, UINT8, Array, Shape, TensorType
from chef.numerics import softmax
from chef.numerics.sums import row_sums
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
    if step > softmax.SMALLEST_STEP:
        return softmax.scaling8(step)
    if op.arithmetic.own_kernel(op):  # which has no use for the fixed point
        return softmax.scaling8(softmax.SMALLEST_STEP)
    raise Unsupported(f"beta {beta:g} times the scale of {op.input()} is {step:g}, and must be above 2**-26")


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
    defined_by = ("definition", "in_8_bits", "in_16_bits")

    def definition(self, op: Node, x: Array) -> Array:
        """result = e / (sum of e along the last axis), with e = exp(beta * d). d is the input less the largest
        element of its row. float16 is computed in float32, and each e is rounded to float16 after it enters the sum.

        Upstream: reference_ops::Softmax.
        """
        if not x.size:
            return np.empty(x.shape, op.output().type.dtype)
        if op.input().type.is_integer:
            return self.in_16_bits(op, x) if op.input().type == INT16 else self.in_8_bits(op, x)
        exps = np.exp(_below_maximum(x.astype(np.float32)) * np.float32(op.options["beta"]))
        return (exps.astype(x.dtype) / row_sums(exps)).astype(x.dtype)

    def in_8_bits(self, op: Node, x: Array) -> Array:
        """uint8 and int8 use gemmlowp's fixed-point functions. With M = min(beta * s_input * 2^26, 2^31 - 1), which
        must be above 1, e = exp_on_negative_values(rescale(d, M)): from 26 fraction bits to 31. e is 0 where
        d * 2^shift < -31 * 2^26, with the shift of M.

        Each e is rounded to 19 fraction bits for the sum, which is written as (1 + t) * 2^k with t in [0, 1). For a
        result of b bits, result = e * one_over_one_plus_x_for_x_in_0_1(t) * 2^(b - k) + its lowest value, held within
        the type. The product is rounded to 31 fraction bits and then to an integer, both with ties up. A sum of 2^12
        or more overflows in stock kernels, and not in chef.

        The result's own scale and zero point are not used. Those of an int8 result must be 1/256, to 0.1%, and -128.
        """
        return softmax.softmax8(x, self.scaling(op), op.output().type, op.arithmetic.rescale)

    def in_16_bits(self, op: Node, x: Array) -> Array:
        """int16 needs z_input = 0, z_result = 0 and s_result = 2^-15. It interpolates in two tables of 513 entries,
        in steps of 2^-15. The first has exp over [-10, 0], and gives e at max(rescale(d, M) + 32767, -32768),
        with M = beta * s_input * 65535 / 10.

        From here on e and r are those integers. The sum of e is written as (1 + t) * 2^k, with t rounded to 16 bits,
        and the second table gives r for 1 / (1 + t). result = e * r / 2^k, rounded with ties up and held within
        [0, 32767].

        Upstream: reference_ops::SoftmaxInt16.
        """
        return softmax.softmax16(x, self.scaling(op), *self.tables(op), op.arithmetic.rescale)

    def tables(self, op: Node) -> tuple[Array, Array]:
        return softmax.tables16(np.dtype(op.arithmetic.softmax_table_type()))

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
            if x.type != UINT8 and not self.widens(op):
                require_fixed(op, tolerance=0.001)
            elif not op.arithmetic.own_kernel(op):  # which may use the result's scale
                warn_if_not_fixed(op)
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
            exps, reciprocals = (table.astype(np.int16) for table in self.tables(op))
            parameters |= {"exp_lut": exps, "one_over_one_plus_x_lut": reciprocals}
        return parameters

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
    defined_by = ("definition", "in_8_bits")

    def definition(self, op: Node, x: Array) -> Array:
        """result = d - log(sum of exp(d) along the last axis). d is the input less the largest element of its row.

        Upstream: reference_ops::LogSoftmax.
        """
        if not x.size:
            return np.empty_like(x)
        if op.input().type.is_integer:
            return self.in_8_bits(op, x)
        differences = _below_maximum(x)
        return differences - np.log(row_sums(np.exp(differences)))

    def in_8_bits(self, op: Node, x: Array) -> Array:
        """uint8 and int8: M and the sum are those of Softmax with beta = 1, and L is the log of the sum by a
        fixed-point approximation, with 26 fraction bits. result = (rescale(d, M) - L) / 2^22 + the highest value,
        rounded with ties away from zero and held within the type. So the result must have the scale 1/16, and that
        value as its zero point.

        The result is the lowest value where d is left out of the sum, or d <= rescale(L - 2^31, 1 / M).

        Upstream: reference_integer_ops::LogSoftmax.
        """
        return softmax.log_softmax8(x, self.scaling(op), op.output().type, op.arithmetic.rescale)

    def scaling(self, op: Node) -> softmax.Scaling:
        return _scaling8(op, 1)

    def check(self, op: Node) -> None:
        super().check(op)
        if op.input().type.is_integer:
            require_scales(op.input())
            require_fixed(op)
            self.scaling(op)

    def kernel_parameters(self, op: Node) -> Parameters:
        if not op.input().type.is_integer:
            return {}
        scaling = self.scaling(op)
        q, shift = softmax.reverse_scaling(scaling)
        return {**scaling._asdict(), "reverse_scaling_divisor": q, "reverse_scaling_right_shift": -shift}

    def magnitudes(self, op: Node, operands: Sequence[Array], result: Array) -> Array:
        return np.abs(result) + np.abs(operands[0].max(-1, keepdims=True, initial=-np.inf))


@register
class L2Normalize(RowWise):
    """x divided by its Euclidean length along the last axis, or by 1e-6 if that is more."""

    code = "L2_NORMALIZATION"
    table = "L2NormOptions"
    images = ("input",)
    fixed = {UINT8: (1 / 128, 128), INT8: (1 / 128, 0)}
    defined_by = ("definition", "in_8_bits")

    def definition(self, op: Node, x: Array) -> Array:
        """result = input / max(sqrt(sum of input^2 along the last axis), 1e-6). A fused activation is refused.

        Upstream: reference_ops::L2Normalization.
        """
        if not x.size:
            return np.empty_like(x)
        if op.input().type.is_integer:
            return self.in_8_bits(op, x)
        return x / np.maximum(np.sqrt(row_sums(np.square(x))), np.float32(1e-6))

    def in_8_bits(self, op: Node, x: Array) -> Array:
        """With d = input - z_input, M = 1 / sqrt(max(sum of d^2, 1)), by five steps of Newton's method in fixed point.
        int8 gives rescale(d, 128 * M), and uint8 gives rescale(128 * d, M) + 128, both held within the type. The
        result's own scale and zero point are not used.

        Upstream: reference_integer_ops::L2Normalization.
        """
        kind, steps = op.input().type, x.astype(np.int64) - op.input().zero_point
        q, shift = inverse_sqrt_multiplier(np.square(steps).sum(-1, keepdims=True))
        if kind == UINT8:
            scaled = op.arithmetic.rescale(128 * steps, (q, shift)) + 128
        else:
            scaled = op.arithmetic.rescale(steps, (q, shift + 7))
        return np.clip(scaled, *kind.range).astype(x.dtype)

    def check(self, op: Node) -> None:
        super().check(op)
        warn_if_not_fixed(op)
        if (activation := op.options[fused_activation.OPTION]) != "NONE":
            raise Unsupported(f"there is no kernel with a fused {activation}", option=fused_activation.OPTION)


@register
class LocalResponseNormalization(RowWise):
    """x / (bias + alpha * s)**beta, where s sums the squares of the channels from c - radius to c + radius - 1."""

    accepts = (FLOAT32,)
    versions = {}
    images = ("input",)
    quirks = {FLOAT32: "ends its window one channel before LiteRT's optimized kernel and TensorFlow do"}

    def definition(self, op: Node, x: Array) -> Array:
        """result[..., c] = input[..., c] * (bias + alpha * s)^-beta, where s is the sum of input[..., k]^2 over the
        channels with c - radius <= k < c + radius, in that order.

        Upstream: reference_ops::LocalResponseNormalization.
        """
        return self.normalized(op, x, reaches_last=False)

    def true_kernel(self, op: Node) -> Kernel:
        return partial(self.normalized, op, reaches_last=True)

    def normalized(self, op: Node, x: Array, reaches_last: bool) -> Array:
        depth = x.shape[3]
        radius = min(op.options["radius"], depth) if x.size else 0
        bias, alpha, beta = (np.float32(op.options[name]) for name in ("bias", "alpha", "beta"))
        squares, sums = np.square(x), np.zeros_like(x)
        for offset in range(-radius, radius + reaches_last):
            start, stop = max(-offset, 0), min(depth - offset, depth)
            sums[..., start:stop] += squares[..., start + offset : stop + offset]
        return x * np.power(bias + alpha * sums, -beta)

    def shapes(self, op: Node) -> Shape:
        return require_rank(op, 0, 4)

    def draw(self, draw: Draw) -> Instance:
        options = {
            "radius": draw.option("radius", [1, 2, 0, 3, 5, 9, 40], (4, 4, 1, 2, 2, 1, 1)),
            "bias": draw.option("bias", [1.0, 2.0, draw.real(0.1, 9)]),
            "alpha": draw.option("alpha", [1.0, 2.0**-10, draw.real(0.01, 4)], (2, 1, 3)),
            "beta": draw.option("beta", [0.5, 1.0, 0.75, draw.real(0.1, 2)]),  # kernels have paths for the first three
        }
        return Instance([_drawn_rows(draw, 4, 4)], options)
