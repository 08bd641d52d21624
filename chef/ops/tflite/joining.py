"""Ops that make one tensor of several."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from chef.arithmetics.common import copying, fused_activation, overflow
from chef.errors import Invalid, Unsupported, count
from chef.model import Quantization, Tensor
from chef.model.types import BFLOAT16, BOOL, FLOAT16, INT4, INT8, INT16, UINT8, UINT32, Array, Shape
from chef.numerics.fixed_point import round_half_away, to_int32, wrap32
from chef.ops.base import Certainties, Kernel, Node
from chef.ops.common.checks import COMMON, FLOAT8, axis_of, differing_quantization, require_scales, same_shape
from chef.ops.common.drawn_movement import (
    drawn_part_count,
)
from chef.ops.common.movement import Movement, inserted, joined_shape, replaced
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.registry import register


@register
class Concatenation(Movement):
    """Joins tensors along `axis`. uint8 inputs are rescaled to the result's quantization."""

    operands = ("inputs*",)
    accepts = (*COMMON, BOOL, UINT32, INT4, BFLOAT16)
    versions = {INT8: 2, INT16: 3, UINT32: 4, INT4: 5, FLOAT16: 6, **dict.fromkeys(FLOAT8, 7)}
    frequency = 3
    defined_by = ("definition", "rescaled", "check_quantization")

    def definition(self, op: Node, *parts: Array) -> Array:
        """The inputs follow each other along `axis`. Scalars give a vector.

        Stock runtimes refuse a fused activation, int8 whose quantization differs, and int16 with a zero point.

        Upstream: reference_ops::Concatenation.
        """
        if op.output().type == UINT8:
            parts = tuple(self.rescaled(x, tensor, op.output()) for x, tensor in zip(parts, op.inputs))
        return np.concatenate([np.atleast_1d(x) for x in parts], op.options["axis"])

    def rescaled(self, x: Array, part: Tensor, result: Tensor) -> Array:
        """A uint8 input x whose scale or zero point is not the result's is rescaled. With r = f(s_x * (1 / s_result)),
        it becomes round(f(x * r - z_x * r)) + z_result, with ties away from zero, held to [0, 255].

        Upstream: reference_ops::ConcatenationWithScaling.
        """
        if not needs_rescaling(part, result):
            return x
        ratio = np.float32(part.scale) * (np.float32(1) / np.float32(result.scale))
        steps = round_half_away(x.astype(np.float32) * ratio + np.float32(-part.zero_point) * ratio)
        return np.clip(wrap32(to_int32(steps) + result.zero_point), 0, 255).astype(np.uint8)

    def check(self, op: Node) -> None:
        super().check(op)
        if (activation := op.options[fused_activation.OPTION]) != "NONE":
            raise Unsupported(f"{op.arithmetic.runtime} refuses its fused {activation}", option=fused_activation.OPTION)
        copying.warn_of_int16_zero_point(op)

    def check_quantization(self, op: Node) -> None:
        """int16 and wider integers are copied as stored, with a warning if their quantization differs."""
        kind = op.input().type
        if kind == INT8 and (pair := differing_quantization(op.inputs, op.outputs)):
            raise Unsupported(f"{pair}, and only uint8 inputs are rescaled")
        if kind != UINT8:
            super().check_quantization(op)
        elif scale := op.output().scale:
            overflow.warn_if_reached(op, max(overflow.reach(part) * part.scale for part in op.inputs) / scale)

    def shapes(self, op: Node) -> Shape:
        if all(tensor.rank == 0 for tensor in op.inputs) and op.options["axis"] == 0:
            return (len(op.inputs),)
        return joined_shape(op.inputs, axis_of(op.input(), op.options["axis"], option="axis"))

    def prepare(self, op: Node) -> Kernel:
        if any(needs_rescaling(part, op.output()) for part in op.inputs):
            require_scales(op.output())
        return super().prepare(op)

    def is_identity(self, op: Node, certain: Certainties) -> bool:
        return len(op.operands) == 1 and bool(certain.sizes(op.input()))  # a scalar would become a vector

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(1, may_be_empty=True)
        axis, are_alike = draw.below(len(shape)), draw.chance(0.2)
        lengths = [shape[axis] if are_alike else _drawn_length(draw) for _ in range(drawn_part_count(draw) - 1)]
        others = [Operand(replaced(shape, axis, length)) for length in lengths]
        options = {"axis": draw.maybe_negative(axis, len(shape))}
        if draw.type != UINT8 or not draw.chance(0.6):
            return Instance(_mingled(draw, Operand(shape), others), options)
        x = draw.tensor(Operand(shape))
        others = [part._replace(quant=_quantization_near(draw, x)) for part in others]
        return Instance(_mingled(draw, x, others), options, [Operand(quant=_quantization_near(draw, x))])


def _drawn_length(draw: Draw) -> int:
    return 0 if draw.chance(draw.empty_share) else draw.size(most=65)


def _mingled(draw: Draw, main: Operand | Tensor, others: Sequence[Operand]) -> list[Operand | Tensor]:
    """The main part is anywhere among the others, and now and then it is there twice."""
    parts: list[Operand | Tensor] = list(others)
    if parts and draw.chance(0.1):
        parts[-1] = main
    parts.insert(draw.below(len(parts) + 1), main)
    return parts


def _quantization_near(draw: Draw, x: Tensor) -> Quantization:
    """Kernels copy a part whose parameters equal the result's, so either may differ alone."""
    factor = draw.choice([1, 2, 0.5, draw.real(0.4, 2.5)], (3, 1, 1, 4))
    shift = draw.integer(-60, 60) if draw.chance(0.6) else 0
    return Quantization.of(x.scale * factor, min(max(x.zero_point + shift, 0), 255))


def needs_rescaling(part: Tensor, result: Tensor) -> bool:
    return result.type == UINT8 and (part.scale, part.zero_point) != (result.scale, result.zero_point)


@register
class Pack(Movement):
    """Stacks tensors of one shape along a new `axis`."""

    operands = ("inputs*",)
    accepts = (*COMMON, UINT32)
    versions = {INT8: 2, INT16: 3, UINT32: 4, **dict.fromkeys(FLOAT8, 5)}
    derived = ("values_count",)

    def derive(self, op: Node) -> dict[str, Any]:
        return {"values_count": len(op.operands)}

    def shapes(self, op: Node) -> Shape:
        first, stated = op.input(), op.options["values_count"]
        if stated != len(op.inputs):
            inputs = count(len(op.inputs), "input")
            raise Invalid(f"values_count is {stated}, and it has {inputs}", option="values_count")
        return inserted(same_shape(op), axis_of(first, op.options["axis"], new=True, option="axis"), stated)

    def definition(self, op: Node, *parts: Array) -> Array:
        """result[a..., k, b...] = inputs[k][a..., b...], where k runs along `axis` of the result.

        Upstream: reference_ops::Pack.
        """
        return np.stack(parts, op.options["axis"])

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(0, 5, may_be_empty=True)
        others = [Operand(shape) for _ in range(drawn_part_count(draw) - 1)]
        return Instance(_mingled(draw, Operand(shape), others), {"axis": draw.axis(len(shape) + 1)})
