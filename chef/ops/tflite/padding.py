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

    # Stock runtimes have one kernel for Pad and PadV2, so each takes the other's operands.
    operands = ("input", setting("paddings"), "constant_values?")
    accepts = (*COMMON, BOOL, BFLOAT16)
    operand_types = {"paddings": (*INDEX, INT8, INT16)}
    versions = {INT8: 2, INT16: 3, BOOL: 5, **dict.fromkeys(FLOAT8, 6)}
    moves_data = False
    frequency = 2

    def version(self, op: Node) -> int:
        return max(super().version(op), 4 if op.input().rank > 4 else 1)

    def shapes(self, op: Node) -> Shape:
        checks.require_single(op, "constant_values")
        return super().shapes(op)

    def definition(self, op: Node, x: Array, paddings: Array, constant_values: Array | None) -> Array:
        """result[i] = input[i - before] where that lies in the input. Row k of `paddings` is [before, after] for axis
        k.

        The other elements are `constant_values`. Without that operand they are z_result in int8, uint8 and int16, and
        else 0. No padding may be negative.

        Upstream: reference_ops::Pad.
        """
        value = zero_of(op.output()) if constant_values is None else constant_values.reshape(())
        result = np.full(op.output().shape, value)
        result[self.inside(op)] = x
        return result

    def inside(self, op: Node) -> tuple[slice, ...]:
        """Where the input lies in the result."""
        return tuple(slice(before, before + size) for size, (before, _) in zip(op.input().shape, self.widths(op)))

    def prepare(self, op: Node) -> Kernel:
        if not op.optional("constant_values"):
            zero_of(op.output())  # refuses a zero point that the type cannot hold
        return super().prepare(op)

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

    def widths(self, op: Node) -> list[tuple[int, int]]:
        x, mode, widths = op.input(), op.options["mode"], super().widths(op)
        for axis, pair in enumerate(widths):
            most = max(x.shape[axis] - (mode == "REFLECT"), 0)
            if max(pair) > most:
                raise Invalid(f"{mode} adds at most {most} to axis {axis} of {x}, not {max(pair)}", operand="paddings")
        return widths

    def definition(self, op: Node, x: Array, paddings: Array) -> Array:
        """result[i] = input[i - before], mirrored along each axis. Row k of `paddings` is [before, after] for axis k.

        On an axis of size n, REFLECT takes the place -j to j and n - 1 + j to n - 1 - j, and adds at most n - 1 on each
        side. SYMMETRIC takes -j to j - 1 and n - 1 + j to n - j, and adds at most n.

        Upstream: mirror_pad::Eval.
        """
        if not paddings.any():
            return x
        return np.pad(x, paddings, "reflect" if op.options["mode"] == "REFLECT" else "symmetric")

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
        return tuple(max((size - 1) * step + 1, 0) for size, step in zip(shape, checks.sizes(op, "dilations", least=1)))

    def definition(self, op: Node, x: Array, dilations: Array, padding_value: Array) -> Array:
        """result[i0 * d0, i1 * d1, ...] = input[i0, i1, ...] for the dilations d, and padding_value everywhere else.

        An axis of size n gets the size (n - 1) * d + 1, and an empty one stays empty.

        Upstream: dilate::DilateImpl.
        """
        result = np.full(op.output().shape, padding_value.reshape(()))
        result[tuple(slice(None, None, step) for step in dilations.tolist())] = x
        return result

    def setting_domain(self, op: Node, name: str) -> Domain | None:
        pairs = zip(op.input().shape, wanted_shape(op))
        return exactly([max((after - 1) // max(before - 1, 1), 1) for before, after in pairs])

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(1)
        dilations = [draw.size(2, 9) if grows else 1 for grows in drawn_growth(draw, shape)]
        return Instance([Operand(shape), drawn_setting(draw, dilations), Operand(drawn_single(draw))])
