"""TensorFlow's BroadcastTo and MatrixBandPart."""

from typing import TYPE_CHECKING

import numpy as np

from chef.errors import Invalid
from chef.model.types import BOOL, INT64, Array, Shape
from chef.ops.base import Context, Kernel, Node
from chef.ops.common.checks import COMMON, INDEX, require_least_rank, require_single, single_integer
from chef.ops.common.drawn import index_type
from chef.ops.common.drawn_movement import (
    drawn_setting,
)
from chef.ops.common.movement import Movement, zero_of
from chef.ops.custom.tflchef.base import TflchefCustom
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.registry import register
from chef.ops.roles import Domain, setting
from chef.ops.tflite.repeating import BroadcastTo

if TYPE_CHECKING:
    from chef.schemas.messages import Operation


@register
class CustomBroadcastTo(TflchefCustom, BroadcastTo):
    """TensorFlow's BroadcastTo, as a custom op."""

    name = "BroadcastTo"
    builtin = "BROADCAST_TO"
    frequency = 0.1

    def definition(self, op: Node, x: Array, shape: Array) -> Array:
        """The same as the builtin BroadcastTo.

        Upstream: TensorFlow's BroadcastToOp.
        """
        return super().definition(op, x, shape)

    def version(self, op: Node) -> int:
        return 1

    def tflchef_payload(self, operation: "Operation") -> bytes:
        return b""

    def build(self, ctx: Context) -> None:
        super().build(ctx)
        # tflchef has two ops of this name, and writes the custom one with the empty table of the builtin.
        if ctx.tflchef and not ctx.chefop.WhichOneof("payload"):
            ctx.tflop.options_table, ctx.tflop.options = "BroadcastToOptions", {}


@register
class MatrixBandPart(TflchefCustom, Movement):
    """Zeros all but num_lower diagonals below the main one and num_upper above it. A negative number keeps all."""

    operands = ("input", setting("num_lower", INT64), setting("num_upper", INT64))
    accepts = (*COMMON, BOOL)
    operand_types = {"num_lower": INDEX, "num_upper": INDEX}
    moves_data = False
    tflchef_options = {"T": 0, "Tindex": 4}
    frequency = 0.1

    def shapes(self, op: Node) -> Shape:
        require_single(op, "num_lower", "num_upper")
        return require_least_rank(op, "input", 2)

    def definition(self, op: Node, x: Array, num_lower: Array, num_upper: Array) -> Array:
        """result[..., i, j] = input[..., i, j] if i - j <= num_lower and j - i <= num_upper. A negative bound always
        holds.

        The other elements are z_result in int8, uint8 and int16, and else 0. A bound above the size of its axis is an
        error.

        Upstream: TensorFlow's MatrixBandPartOp.
        """
        if not x.size:
            return x
        (lower, upper), (i, j) = _band_widths(op), np.ogrid[: x.shape[-2], : x.shape[-1]]
        return np.where((i - lower <= j) & (j <= i + upper), x, zero_of(op.output()))

    def prepare(self, op: Node) -> Kernel:
        _band_widths(op)  # refuses those that are too wide
        if op.input().size:
            zero_of(op.output())  # refuses a zero point that the type cannot hold
        return super().prepare(op)

    def setting_domain(self, op: Node, name: str) -> Domain | None:
        return Domain(-1, min(op.input().shape[-2:], default=0))

    def draw(self, draw: Draw) -> Instance:
        shape, kind = draw.input_shape(2, may_be_empty=True), index_type(draw)
        widths = [draw.integer(-1, size if draw.chance(0.3) else min(size, 2)) for size in shape[-2:]]
        return Instance([Operand(shape), *(drawn_setting(draw, width, kind) for width in widths)])


def _band_widths(op: Node) -> tuple[int, int]:
    rows, columns = op.input().shape[-2:]
    return _band_width(op, "num_lower", rows), _band_width(op, "num_upper", columns)


def _band_width(op: Node, operand: str, most: int) -> int:
    if (width := single_integer(op, operand)) > most:
        raise Invalid(f"{operand} is {width}, and may be at most {most} for {op.input()}", operand=operand)
    return most if width < 0 else width
