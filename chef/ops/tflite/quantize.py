"""Between real numbers and their quantized forms."""

import math
from collections.abc import Sequence

import numpy as np

from chef.errors import Invalid, Unsupported
from chef.model import Tensor
from chef.model.types import FLOAT16, FLOAT32, INT2, INT4, INT8, INT16, INT32, UINT4, UINT8, Array, TensorType
from chef.numerics import affine
from chef.numerics.fixed_point import round_half_away
from chef.ops.base import Kernel, Node
from chef.ops.common import blockwise, overflow
from chef.ops.common.checks import FLOAT8, require_scales
from chef.ops.common.elementwise import Elementwise, Rescaling, scale_ratio
from chef.ops.registry import register

# By input type, the results that LiteRT has; TFLM adds int8 to int32.
_QUANTIZES_TO = {
    FLOAT32: (INT8, UINT8, INT16, INT4, UINT4),
    INT8: (INT8, UINT8, INT16),
    UINT8: (INT8, UINT8, INT16),
    INT16: (INT8, INT16, INT32),
    INT32: (INT8, INT16),
}


def _is_per_channel(tensor: Tensor) -> bool:
    return tensor.quant is not None and len(tensor.quant.scale) > 1


@register
class Quantize(Rescaling):
    """Floats, or quantized values, in the type and quantization that the result declares."""

    accepts = tuple(_QUANTIZES_TO)
    quantized = (INT8, UINT8, INT16, INT32)
    converts = requantizes = True

    def types(self, op: Node) -> TensorType:
        return op.declared_type() or INT8

    def check(self, op: Node) -> None:
        x, result = op.input(), op.output()
        if not result.is_quantized:
            raise Invalid(f"its result {result} must declare an integer type and a quantization scale")
        super().check(op)
        if (x.type, result.type) == (INT8, INT32):
            if op.arithmetic == "litert":
                op.warn("only TFLM has it from int8 to int32, and LiteRT refuses it", "refused")
        elif result.type not in _QUANTIZES_TO[x.type]:
            kinds = ", ".join(map(str, _QUANTIZES_TO[x.type]))
            raise Unsupported(f"there is no kernel from {x} to {result}; {x.type} goes to {kinds}")
        if not _is_per_channel(result):
            require_scales(result)
        elif not ((result.scales > 0) & (result.scales < np.inf)).all():
            raise Unsupported(f"{result} needs positive quantization scales")
        elif result.type.bits < 8:
            op.warn(f"LiteRT refuses a scale for each channel of {result}", "refused")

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

    def plain(self, op: Node) -> Kernel:
        result = op.output()
        scales, zero_points = affine.parameters(result)
        scales, zero_points = scales.astype(np.float32), zero_points.astype(np.int32)
        low, high = map(np.int32, result.type.range)
        nearly_half = np.nextafter(np.float32(0.5), np.float32(0))

        def run(x: Array) -> Array:
            steps = x / scales
            steps += np.copysign(nearly_half, steps)  # so that the cast rounds ties away from zero
            if not np.abs(steps).max(initial=0) < 2.0**31:  # undefined in C; this is what both runtimes do on x86
                steps = np.where(np.abs(steps) < 2.0**31, steps, -(2.0**31))
            return (steps.astype(np.int32) + zero_points).clip(low, high).astype(result.type.dtype)

        return run


@register
class Dequantize(Elementwise):
    """Quantized values, or float16, as float32."""

    accepts = (INT8, UINT8, INT16, FLOAT16, INT4, UINT4, INT2)
    converts = requantizes = True
    versions = {INT8: 2, INT16: 3, FLOAT16: 3, INT4: 6, INT2: 7, UINT4: 8, **dict.fromkeys(FLOAT8, 9)}
    result_type = FLOAT32

    def check(self, op: Node) -> None:
        super().check(op)
        x = op.input()
        if blocks := blockwise.blocks_of(x):
            blockwise.check(x, blocks)
            blockwise.warn_of_zero_point_type(op, blocks)
            if not blocks.block_shape:
                op.warn(f"LiteRT refuses {x}, whose blocks have a block_size and no block_shape", "refused")
        if x.type != FLOAT16 and not x.is_quantized:
            op.warn(f"{x} has no quantization scale, so the result is all zeros, as in LiteRT", "weak")
        if x.type == INT16 and (x.zero_point or _is_per_channel(x)) and op.arithmetic == "litert":
            op.warn(f"LiteRT refuses {x} unless it has one scale and zero point 0", "refused")

    def version(self, op: Node) -> int:
        if blockwise.has_block_shape(op.input()):
            return 10
        return 5 if op.input().type == INT8 and _is_per_channel(op.input()) else super().version(op)

    def plain(self, op: Node) -> Kernel:
        x = op.input()
        if x.type == FLOAT16:
            return lambda x: x.astype(np.float32)
        if blocks := blockwise.blocks_of(x):
            return blockwise.dequantizer(x, blocks, np.float32)
        parameters = affine.parameters(x) if x.is_quantized else (np.zeros(()), np.zeros(()))
        scales, zero_points = (values.astype(np.float32) for values in parameters)

        def run(stored: Array) -> Array:
            real = np.subtract(stored, zero_points, dtype=np.float32)
            real *= scales
            return real

        return run

    def magnitudes(self, op: Node, operands: Sequence[Array], result: Array) -> Array:
        """The stored value and the zero point may each be scaled first, or be counted from an end of the range."""
        x = op.input()
        return np.abs(result) + (abs(x.zero_point) + 2**x.type.bits / 16) * abs(x.scale)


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
        if op.options["narrow_range"]:
            op.warn("LiteRT refuses narrow_range", "refused")

    def version(self, op: Node) -> int:
        return 2 if op.options["narrow_range"] else 1

    def plain(self, op: Node) -> Kernel:
        low, high = np.float32(op.options["min"]), np.float32(op.options["max"])
        first, last = np.float32(op.options["narrow_range"]), np.float32(2 ** op.options["num_bits"] - 1)
        scale = (high - low) / (last - first)
        zero_point = np.float32(round_half_away(np.clip(first - low / scale, first, last)))
        low, high, inverse = (first - zero_point) * scale, (last - zero_point) * scale, np.float32(1) / scale
        return lambda x: np.float32(round_half_away((np.fmin(np.fmax(x, low), high) - low) * inverse)) * scale + low

    def magnitudes(self, op: Node, operands: Sequence[Array], result: Array) -> Array:
        """The levels are counted from the lowest."""
        return np.abs(result) + np.float32(op.options["max"] - op.options["min"])
