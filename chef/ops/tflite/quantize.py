"""Between real numbers and their quantized forms."""

import math
from collections.abc import Sequence

import numpy as np

from chef.arithmetics.common import overflow
from chef.errors import Invalid, Unsupported
from chef.model import Quantization, Tensor
from chef.model.types import (
    FLOAT16,
    FLOAT32,
    INT2,
    INT4,
    INT8,
    INT16,
    INT32,
    UINT4,
    UINT8,
    Array,
    Shape,
    TensorType,
)
from chef.numerics import affine
from chef.numerics.fixed_point import round_half_away, to_int32, wrap32
from chef.ops.base import Kernel, Node
from chef.ops.common import blockwise
from chef.ops.common.checks import FLOAT8, require_scales
from chef.ops.common.drawn_values import drawn_conversion, drawn_quantization, drawn_zero_point, multiples
from chef.ops.common.drawn_weights import with_block_shape
from chef.ops.common.elementwise import Elementwise, Rescaling, scale_ratio
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.registry import register
from chef.ops.roles import Domain

# By input type, the results that LiteRT has.
_QUANTIZES_TO = {
    FLOAT32: (INT8, UINT8, INT16, INT4, UINT4),
    INT8: (INT8, UINT8, INT16),
    UINT8: (INT8, UINT8, INT16),
    INT16: (INT8, INT16, INT32),
    INT32: (INT8, INT16),
}
_IN_TFLM_ALONE = (INT8, INT32)


def _is_per_channel(tensor: Tensor) -> bool:
    return tensor.quant is not None and len(tensor.quant.scale) > 1


def _drawn_channels(draw: Draw, shape: Shape, kind: TensorType, reach: float) -> Quantization:
    """A scale for each slice along any axis, and often a zero point too."""
    quant, axis = drawn_quantization(draw, kind, reach), draw.integer(0, len(shape) - 1)
    spread = draw.choice([0, 20]) if kind.bits == 8 else 0
    scales = quant.scale[0] * draw.array((shape[axis],), 4, 16) / 8
    return Quantization.of(scales, quant.zero_point[0] + draw.array((shape[axis],), -spread, spread), axis)


@register
class Quantize(Rescaling):
    """Floats, or quantized values, in the type and quantization that the result declares."""

    accepts = tuple(_QUANTIZES_TO)
    quantized = (INT8, UINT8, INT16, INT32)
    converts = requantizes = True
    drawn_precisions = ("float32", "int8", "uint8", "int16")  # it counts as float32 if its result has 4 bits
    frequency = 3.0

    def types(self, op: Node) -> TensorType:
        return op.declared_type() or INT8

    def check(self, op: Node) -> None:
        x, result = op.input(), op.output()
        if not result.is_quantized:
            raise Invalid(f"its result {result} must declare an integer type and a quantization scale")
        super().check(op)
        if result.type not in _QUANTIZES_TO[x.type] and (x.type, result.type) != _IN_TFLM_ALONE:
            kinds = ", ".join(map(str, _QUANTIZES_TO[x.type]))
            raise Unsupported(f"there is no kernel from {x} to {result}; {x.type} goes to {kinds}")
        if not _is_per_channel(result):
            require_scales(result)
        elif not ((result.scales > 0) & (result.scales < np.inf)).all():
            raise Unsupported(f"{result} needs positive quantization scales")

    def check_quantized(self, op: Node) -> None:
        if op.input().type == op.output().type:
            super().check_quantized(op)
        else:  # between types, an int16 may have a zero point
            require_scales(op.input(), op.output())

    def version(self, op: Node) -> int:
        x, result = op.input(), op.output()
        if UINT4 in (x.type, result.type):
            return 5
        if INT4 in (x.type, result.type):
            return 4
        return 3 if _is_per_channel(result) else 2 if result.type == INT16 else 1

    def largest_int32(self, op: Node) -> float:
        """An int32 holds sums, which seldom come near its ends."""
        return min(overflow.reach(op.input()), 2**16) * scale_ratio(op).gain

    def plain(self, op: Node, x: Array) -> Array:
        """Floats: result = clamp(round(f(input / s_result)) + z_result), with ties away from zero. The result may have
        a scale and a zero point for each channel. NaN, and a quotient beyond int32 on either side, become the lowest
        int32, and the sum wraps.

        Upstream: reference_ops::AffineQuantize and reference_ops::PerChannelQuantize.
        """
        result = op.output()
        scales, zero_points = affine.parameters(result)
        steps = to_int32(round_half_away(x / scales.astype(np.float32)))
        return np.clip(wrap32(steps + zero_points), *result.type.range).astype(result.type.dtype)

    def steps(self, op: Node, x: Array) -> Array:
        """steps = rescale(input, s_input / s_result). Between two types, an int16 may have any zero point.

        Upstream: reference_ops::Requantize.
        """
        return super().steps(op, x)

    def prepare(self, op: Node) -> Kernel:
        affine.parameters(op.output())  # refuses scales that do not fit the shape
        return super().prepare(op)

    def draw(self, draw: Draw) -> Instance:
        pairs = [(x, y) for x, results in _QUANTIZES_TO.items() for y in results]
        if draw.flowing is None:  # most models start from floats
            pairs += [*((FLOAT32, y) for y in _QUANTIZES_TO[FLOAT32] * 2), _IN_TFLM_ALONE]
        source, target = pair = drawn_conversion(draw, pairs)
        shape, result = draw.input_shape(), Operand(type=target, scaled=True)
        if source == FLOAT32:
            return self._drawn_from_floats(draw, shape, target)
        if source == INT32:
            scale = draw.choice([2.0**-12, draw.real(1e-4, 1e-3)])
            x = Operand(shape, INT32, Domain(-60_000 * scale, 60_000 * scale), quant=Quantization.of(scale))
            return Instance([x], results=[result])
        wanted = Operand(shape, source, scaled=True)
        if target != INT32 and not draw.chance(0.3):
            return Instance([wanted], results=[result])
        # The same scale, or one that a shift reaches: between int8 and uint8, kernels then only flip a bit.
        operand = draw.tensor(wanted)
        if target.bits == 8 == source.bits:
            zero_point = operand.zero_point - source.range[0] + target.range[0]
            quant = Quantization.of(operand.scale, zero_point if source != target else drawn_zero_point(draw, target))
        else:
            factor = draw.real(0.01, 3) if target == INT32 else 2.0 ** (source.bits - target.bits + draw.integer(-1, 1))
            quant = Quantization.of(operand.scale * factor, drawn_zero_point(draw, target))
        return Instance(
            [operand], results=[result._replace(quant=quant)], tolerated=["refused"] if pair == _IN_TFLM_ALONE else []
        )

    def _drawn_from_floats(self, draw: Draw, shape: Shape, target: TensorType) -> Instance:
        x, quant, after = Operand(shape, FLOAT32), None, None
        kind = draw.choice(["any", "ties", "channels"], (6, 2, 2)) if draw.flowing is None else "any"
        if target.bits < 8:  # no Python backend can pass the result, and few have the form
            draw.require(draw.flowing is None)
            kind, after = "ties", lambda results: draw.operator("Dequantize", Instance(results))
        if kind == "ties":  # a power of two divides exactly
            quant = Quantization.of(scale := 2.0 ** -draw.integer(0, 8), drawn_zero_point(draw, target))
            steps = multiples(draw, shape, 0.5, 2**target.bits + 4)
            # A step of 4 bits is too large to allow a backend its own rule for ties.
            x = x._replace(values=(steps + 0.125 * (target.bits < 8)) * scale)
        elif kind == "channels" and shape:
            x, quant = x._replace(domain=Domain(-4, 4)), _drawn_channels(draw, shape, target, 3)
        return Instance([x], results=[Operand(type=target, scaled=True, quant=quant)], after=after)


@register
class Dequantize(Elementwise):
    """Quantized values, or float16, as float32."""

    accepts = (INT8, UINT8, INT16, FLOAT16, INT4, UINT4, INT2)
    converts = requantizes = True
    versions = {INT8: 2, INT16: 3, FLOAT16: 3, INT4: 6, INT2: 7, UINT4: 8, **dict.fromkeys(FLOAT8, 9)}
    result_type = FLOAT32
    drawn_precisions = ("int8", "uint8", "int16", "float16", "int8-weights", "float16-weights")
    frequency = 2.0

    def check(self, op: Node) -> None:
        super().check(op)
        x = op.input()
        if blocks := blockwise.blocks_of(x):
            blockwise.check(x, blocks)
        if x.type != FLOAT16 and not x.is_quantized:
            op.warn(f"{x} has no quantization scale, so the result is all zeros", "weak")

    def version(self, op: Node) -> int:
        if blockwise.has_block_shape(op.input()):
            return 10
        return 5 if op.input().type == INT8 and _is_per_channel(op.input()) else super().version(op)

    def plain(self, op: Node, stored: Array) -> Array:
        """result = f((input - z_input) * s_input), with a scale and a zero point for the tensor, for each channel or
        for each block. Without a scale, the result is 0. A float16 keeps its value.

        Upstream: reference_ops::Dequantize and reference_ops::PerChannelDequantize.
        """
        x = op.input()
        if x.type == FLOAT16:
            return stored.astype(np.float32)
        if blocks := blockwise.blocks_of(x):
            return blockwise.dequantized(x, blocks, stored, np.float32)
        scales, zero_points = self.parameters(op)
        return (stored.astype(np.float32) - zero_points) * scales

    def parameters(self, op: Node) -> list[Array]:
        """The scales and the zero points in float32, shaped to broadcast."""
        x = op.input()
        return [np.asarray(each, np.float32) for each in (affine.parameters(x) if x.is_quantized else (0, 0))]

    def prepare(self, op: Node) -> Kernel:
        """Refuses scales that do not fit the shape."""
        if blocks := blockwise.blocks_of(x := op.input()):
            blockwise.check_fit(x, blocks)
        elif x.type != FLOAT16:
            self.parameters(op)
        return super().prepare(op)

    def magnitudes(self, op: Node, operands: Sequence[Array], result: Array) -> Array:
        """The stored value and the zero point may each be scaled first, or be counted from an end of the range."""
        x = op.input()
        return np.abs(result) + (abs(x.zero_point) + 2**x.type.bits / 16) * abs(x.scale)

    def draw(self, draw: Draw) -> Instance:
        """Of a constant, it counts as a form with narrow weights."""
        is_constant = draw.precision.endswith("weights")
        shape = draw.input_shape(int(is_constant))
        if draw.precision.startswith("float16"):
            return Instance([Operand(shape, FLOAT16, constant=is_constant)])
        kind = draw.choice(blockwise.STORED_TYPES) if is_constant else draw.type
        if is_constant and draw.chance(0.25):
            return Instance([with_block_shape(draw, shape)])
        quant = drawn_quantization(draw, kind, 4) if is_constant else None
        if shape and kind != INT16 and draw.flowing is None and draw.chance(0.3):
            quant = _drawn_channels(draw, shape, kind, 4)
        values = draw.array(shape, *kind.range) if quant else None
        return Instance([Operand(shape, kind, values=values, constant=is_constant, scaled=True, quant=quant)])


@register
class FakeQuant(Elementwise):
    """Floats rounded to the 2**num_bits levels from min to max, which are moved so that 0 is one of them."""

    defaults = {"num_bits": 8}
    stepwise = True

    def check(self, op: Node) -> None:
        super().check(op)
        low, high, bits = op.options["min"], op.options["max"], op.options["num_bits"]
        if not -math.inf < low < high < math.inf:
            raise Unsupported(f"min {low:g} must be less than max {high:g}, and both finite", option="max")
        if not 1 + op.options["narrow_range"] <= bits <= 16:
            raise Unsupported(f"num_bits is {bits}, and must give from 2 to 65,536 levels", option="num_bits")

    def version(self, op: Node) -> int:
        return 2 if op.options["narrow_range"] else 1

    def plain(self, op: Node, x: Array) -> Array:
        """The levels go from first, which is 1 with `narrow_range` and else 0, to last = 2^num_bits - 1. In float32,
        and with ties away from zero: s = (max - min) / (last - first); z = round(first - min / s), held among the
        levels; low = (first - z) * s and high = (last - z) * s.

        result = round((min(max(input, low), high) - low) * (1 / s)) * s + low. NaN gives low.

        Upstream: reference_ops::FakeQuant.
        """
        low, high = np.float32(op.options["min"]), np.float32(op.options["max"])
        first, last = np.float32(op.options["narrow_range"]), np.float32(2 ** op.options["num_bits"] - 1)
        scale = (high - low) / (last - first)
        zero_point = np.float32(round_half_away(np.clip(first - low / scale, first, last)))
        low, high, inverse = (first - zero_point) * scale, (last - zero_point) * scale, np.float32(1) / scale
        return round_half_away((np.fmin(np.fmax(x, low), high) - low) * inverse) * scale + low

    def magnitudes(self, op: Node, operands: Sequence[Array], result: Array) -> Array:
        """The levels are counted from the lowest."""
        return np.abs(result) + np.float32(op.options["max"] - op.options["min"])

    def draw(self, draw: Draw) -> Instance:
        """In a graph, only coarse steps show the generator that an operand is on a tie."""
        shape, most_bits = draw.input_shape(), 4 if draw.flowing is not None else 8 if draw.type == FLOAT16 else 16
        bits = draw.option("num_bits", [min(8, most_bits), draw.integer(2, most_bits)])
        levels = 2**bits - 1
        # Where zero lies among the levels: off them but not halfway, and at times outside, so that the range moves.
        zero = draw.choice([draw.integer(0, levels), -1, levels + 1], (8, 1, 1)) + draw.real(-0.3, 0.3)
        scale = draw.real(1, 12) / levels
        options = {"min": -zero * scale, "max": (levels - zero) * scale}
        margin, first = levels // 8 + 2, -round(zero)
        steps = draw.array(shape, first - margin, first + levels + margin) + multiples(draw, shape, 0.1, 3)
        x = Operand(shape, values=steps * scale if draw.flowing is None else None)
        return Instance([x], {name: float(np.float32(end)) for name, end in options.items()} | {"num_bits": bits})
