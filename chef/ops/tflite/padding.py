"""Ops that add elements around or between those of a tensor."""

from collections.abc import Sequence

import numpy as np

from chef.errors import Invalid
from chef.model.types import BFLOAT16, BOOL, COMPLEX128, INT8, INT16, Array, Shape
from chef.ops.base import Certainties, Kernel, Node
from chef.ops.common import checks
from chef.ops.common.checks import COMMON, FLOAT8, INDEX, WORDS
from chef.ops.common.drawn import index_type
from chef.ops.common.drawn_movement import (
    drawn_growth,
    drawn_setting,
    drawn_single,
)
from chef.ops.common.movement import Movement, exactly, margins, wanted_shape, zero_of
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.registry import register
from chef.ops.roles import Domain, setting


class _Padding(Movement):
    def widths(self, op: Node) -> list[tuple[int, int]]:
        return margins(op, "paddings", op.input().rank)

    def shapes(self, op: Node) -> Shape:
        return tuple(before + size + after for size, (before, after) in zip(op.input().shape, self.widths(op)))

    def setting_domain(self, op: Node, name: str) -> Domain | None:
        growth = np.maximum(np.subtract(wanted_shape(op), op.input().shape), 0)
        return exactly(np.stack([growth // 2, growth - growth // 2], axis=1))

    def is_identity(self, op: Node, certain: Certainties) -> bool:
        return (widths := certain.values(op.input("paddings"))) is not None and not widths.any()


def _drawn_paddings(draw: Draw, shape: Shape, most: Sequence[int]) -> Array:
    def width(limit: int) -> int:
        return min(draw.size() if draw.chance(0.15) else draw.choice((0, 1, 2), (3, 4, 2)), limit)

    pairs = [(width(limit), width(limit)) if grows else (0, 0) for limit, grows in zip(most, drawn_growth(draw, shape))]
    return np.reshape(pairs, (-1, 2))


@register
class Pad(_Padding):
    """Adds zeros before and after each axis. A quantized zero is the zero point."""

    # LiteRT has one kernel for Pad and PadV2, so each takes the other's operands.
    operands = ("input", setting("paddings"), "constant_values?")
    accepts = (*COMMON, BOOL, BFLOAT16)
    operand_types = {"paddings": (*INDEX, INT8, INT16)}
    versions = {INT8: 2, INT16: 3, BOOL: 5, **dict.fromkeys(FLOAT8, 6)}
    moves_data = False
    frequency = 2

    def check_quantization(self, op: Node) -> None:
        if (value := op.optional("constant_values")) and (pair := checks.differing_quantization([value], op.outputs)):
            op.warn(f"{pair}, which LiteRT refuses", "refused")
        else:
            super().check_quantization(op)

    def version(self, op: Node) -> int:
        return max(super().version(op), 4 if op.input().rank > 4 else 1)

    def shapes(self, op: Node) -> Shape:
        checks.require_single(op, "constant_values")
        checks.warn_above_rank(op, 5)
        return super().shapes(op)

    def prepare(self, op: Node) -> Kernel:
        shape = op.output().shape
        zero = None if op.optional("constant_values") else zero_of(op.output())
        inside = tuple(slice(before, size - after) for size, (before, after) in zip(shape, self.widths(op)))

        def pad(x: Array, paddings: Array, value: Array | None) -> Array:
            result = np.full(shape, zero if value is None else value.reshape(()))
            result[inside] = x
            return result

        return pad

    def draw(self, draw: Draw) -> Instance:
        shape, kind = draw.input_shape(0, 5, may_be_empty=True), index_type(draw, INT8, INT16)
        paddings = _drawn_paddings(draw, shape, [min(kind.range[1], 300)] * len(shape))
        operands = [Operand(shape), drawn_setting(draw, paddings, kind)]
        has_value = draw.chance(0.92 if self.code == "PADV2" else 0.08)
        return Instance([*operands, Operand(drawn_single(draw))] if has_value else operands)


register(Pad("PadV2", __doc__="Adds a constant value before and after each axis."))


@register
class MirrorPad(_Padding):
    """Extends each axis with its mirror image, which repeats the edge if `mode` is SYMMETRIC and not if REFLECT."""

    operands = ("input", setting("paddings"))
    accepts = WORDS
    operand_types = {"paddings": INDEX}
    versions = {INT8: 2, INT16: 3}
    verifies_quantization = needs_symmetric_int16 = True

    def widths(self, op: Node) -> list[tuple[int, int]]:
        x, mode, widths = op.input(), op.options["mode"], super().widths(op)
        if mode == "REFLECT":
            checks.warn_if_empty(op)
        for axis, pair in enumerate(widths):
            most = max(x.shape[axis] - (mode == "REFLECT"), 0)
            if max(pair) > most:
                raise Invalid(f"{mode} adds at most {most} to axis {axis} of {x}, not {max(pair)}", operand="paddings")
        return widths

    def prepare(self, op: Node) -> Kernel:
        if not (result := op.output()).size:
            return lambda x, paddings: x.reshape(result.shape)
        reflects = op.options["mode"] == "REFLECT"
        sources = {
            axis: np.pad(np.arange(op.input().shape[axis]), pair, "reflect" if reflects else "symmetric")
            for axis, pair in enumerate(self.widths(op))
            if any(pair)
        }

        def mirror_pad(x: Array, paddings: Array) -> Array:
            for axis, places in sources.items():
                x = x.take(places, axis)
            return x

        return mirror_pad

    def draw(self, draw: Draw) -> Instance:
        shape, mode = draw.input_shape(1), draw.option("mode", ("REFLECT", "SYMMETRIC"))
        paddings = _drawn_paddings(draw, shape, [size - (mode == "REFLECT") for size in shape])
        return Instance([Operand(shape), drawn_setting(draw, paddings, index_type(draw))], {"mode": mode})


@register
class Dilate(Movement):
    """Puts dilations[i] - 1 copies of a value between neighbours along axis i."""

    operands = ("input", setting("dilations"), "padding_value")
    accepts = (*WORDS, COMPLEX128)
    frequency = 0.3

    def shapes(self, op: Node) -> Shape:
        shape = checks.require_least_rank(op, "input", 1)
        checks.require_shape(op, "dilations", (len(shape),))
        checks.require_single(op, "padding_value")
        if any(not size and step > 1 for size, step in zip(shape, op.integers("dilations"))):
            checks.warn_if_empty(op)
        return tuple(max((size - 1) * step + 1, 0) for size, step in zip(shape, checks.sizes(op, "dilations", least=1)))

    def prepare(self, op: Node) -> Kernel:
        shape = op.output().shape
        spread = tuple(slice(None, None, step) for step in op.integers("dilations"))

        def dilate(x: Array, dilations: Array, value: Array) -> Array:
            result = np.full(shape, value.reshape(()))
            result[spread] = x
            return result

        return dilate

    def setting_domain(self, op: Node, name: str) -> Domain | None:
        pairs = zip(op.input().shape, wanted_shape(op))
        return exactly([max((after - 1) // max(before - 1, 1), 1) for before, after in pairs])

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(1)
        dilations = [draw.size(2, 9) if grows else 1 for grows in drawn_growth(draw, shape)]
        return Instance([Operand(shape), drawn_setting(draw, dilations), Operand(drawn_single(draw))])
