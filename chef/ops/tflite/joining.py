"""Ops that make one tensor of several."""

from typing import Any

import numpy as np

from chef.errors import Invalid, Unsupported, count
from chef.model import Tensor
from chef.model.types import BFLOAT16, BOOL, FLOAT16, INT4, INT8, INT16, UINT8, UINT32, Array, Shape
from chef.numerics.fixed_point import round_half_away, to_int32, wrap32
from chef.ops.base import Certainties, Kernel, Node
from chef.ops.common import fused_activation, overflow
from chef.ops.common.checks import COMMON, FLOAT8, axis_of, differing_quantization, require_scales, same_shape
from chef.ops.common.movement import Movement, inserted, joined_shape
from chef.ops.registry import register


@register
class Concatenation(Movement):
    """Joins tensors along `axis`. uint8 inputs are rescaled to the result's quantization."""

    operands = ("inputs*",)
    accepts = (*COMMON, BOOL, UINT32, INT4, BFLOAT16)
    versions = {INT8: 2, INT16: 3, UINT32: 4, INT4: 5, FLOAT16: 6, **dict.fromkeys(FLOAT8, 7)}
    needs_symmetric_int16 = True

    def check(self, op: Node) -> None:
        super().check(op)
        if (activation := op.options[fused_activation.OPTION]) != "NONE":
            raise Unsupported(f"LiteRT and TFLM refuse its fused {activation}", option=fused_activation.OPTION)

    def check_quantization(self, op: Node) -> None:
        kind = op.input().type
        if kind == INT8 and (pair := differing_quantization(op.inputs, op.outputs)):
            raise Unsupported(f"{pair}, and only uint8 inputs are rescaled")
        if kind != UINT8:
            super().check_quantization(op)
        elif scale := op.output().scale:
            overflow.warn_if_reached(op, max(overflow.reach(part) * part.scale for part in op.inputs) / scale)

    def shapes(self, op: Node) -> Shape:
        if all(tensor.rank == 0 for tensor in op.inputs) and op.options["axis"] == 0:
            if not all(tensor.is_constant for tensor in op.inputs):
                op.warn("LiteRT joins scalars only if they are constant; Pack takes any", "refused")
            return (len(op.inputs),)
        return joined_shape(op.inputs, axis_of(op.input(), op.options["axis"], option="axis"))

    def prepare(self, op: Node) -> Kernel:
        axis, result = op.options["axis"], op.output()
        join = np.concatenate if op.input().rank else np.stack
        tables = [_rescaling_table(tensor, result) for tensor in op.inputs] if result.type == UINT8 else []
        if all(table is None for table in tables):
            return lambda *parts: join(parts, axis)
        return lambda *parts: join(
            [part if table is None else table.take(part) for part, table in zip(parts, tables)], axis
        )

    def is_identity(self, op: Node, certain: Certainties) -> bool:
        return len(op.operands) == 1 and bool(certain.sizes(op.input()))  # a scalar would become a vector


def _rescaling_table(part: Tensor, result: Tensor) -> Array | None:
    """What each uint8 value becomes, if not itself. Every step is rounded to float32, in LiteRT's order."""
    if (part.scale, part.zero_point) == (result.scale, result.zero_point):
        return None
    require_scales(result)
    scale = np.float32(part.scale) * (np.float32(1) / np.float32(result.scale))
    steps = round_half_away(np.arange(256, dtype=np.float32) * scale + np.float32(-part.zero_point) * scale)
    return np.clip(wrap32(to_int32(steps) + result.zero_point), 0, 255).astype(np.uint8)


@register
class Pack(Movement):
    """Stacks tensors of one shape along a new `axis`."""

    operands = ("inputs*",)
    accepts = (*COMMON, UINT32)
    versions = {INT8: 2, INT16: 3, UINT32: 4, **dict.fromkeys(FLOAT8, 5)}
    verifies_quantization = True
    derived = ("values_count",)

    def derive(self, op: Node) -> dict[str, Any]:
        return {"values_count": len(op.operands)}

    def shapes(self, op: Node) -> Shape:
        first, stated = op.input(), op.options["values_count"]
        if stated != len(op.inputs):
            inputs = count(len(op.inputs), "input")
            raise Invalid(f"values_count is {stated}, and it has {inputs}", option="values_count")
        return inserted(same_shape(op), axis_of(first, op.options["axis"], new=True, option="axis"), stated)

    def prepare(self, op: Node) -> Kernel:
        axis = op.options["axis"]
        return lambda *parts: np.stack(parts, axis)
