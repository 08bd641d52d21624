"""Ops that make values from a description."""

import math
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from chef.errors import Invalid
from chef.model.types import BOOL, FLOAT16, FLOAT32, INT8, INT16, INT32, INT64, Array, Shape, TensorType
from chef.ops.base import Node, NotKnown, OpChef
from chef.ops.common.checks import COMMON, INDEX, axis_of, require_rank, require_single, same_type, sizes
from chef.ops.common.drawn import index_type
from chef.ops.common.drawn_movement import (
    drawn_setting,
)
from chef.ops.common.movement import Movement, exactly, inserted, merged
from chef.ops.drawing import Draw, Instance, Operand, given
from chef.ops.registry import register
from chef.ops.roles import Domain, Role, setting
from chef.ops.shrinking import Change


@register
class ZerosLike(OpChef):
    """Stored zeros, in the shape and type of the input."""

    accepts = (FLOAT32, FLOAT16, INT32, INT64, INT8)
    reads_shapes_only = True
    needs_symmetry = True
    rounds_by = "result"
    frequency = 0.1

    def definition(self, op: Node, x: Array) -> Array:
        """result[i] = a stored 0, whatever the zero point.

        Upstream: zeros_like::Eval.
        """
        return np.zeros(x.shape, x.dtype)

    def draw(self, draw: Draw) -> Instance:
        x = Operand(draw.input_shape(may_be_empty=True))
        return Instance([x], tolerated=["refused"], is_dull=True)  # only TFLM takes int8


@register
class Range(OpChef):
    """start, start + delta, and so on, up to but without limit."""

    operands = (Role("start", "setting"), Role("limit", "setting"), Role("delta", "setting"))
    accepts = (FLOAT32, INT32, INT64)
    real_types = (FLOAT32,)
    versions = {INT64: 2}
    frequency = 0.3

    def types(self, op: Node) -> TensorType:
        return same_type(*op.inputs)

    def shapes(self, op: Node) -> Shape:
        for position in range(3):
            require_rank(op, position, 0)
        if op.input().type.dtype.kind not in "iuf":
            raise Invalid(f"{op.input()} must be a number", operand=0)
        start, limit, delta = (op.value(position)[()] for position in range(3))
        if np.isfinite([start, limit, delta]).all() and (start <= limit if delta > 0 else delta < 0 and start >= limit):
            if op.input().type.is_integer:
                return (-((int(start) - int(limit)) // int(delta)),)
            with np.errstate(over="ignore"), suppress(OverflowError):
                return (math.ceil((limit - start) / delta),)  # in float32, as LiteRT counts
        raise Invalid(f"steps of {delta} do not lead from {start} to {limit}", operand="delta")

    def definition(self, op: Node, start: Array, limit: Array, delta: Array) -> Array:
        """result[0] = start and result[i] = result[i - 1] + delta, so the rounding errors of floats add up.

        There are ceil((limit - start) / delta) values, which for floats is worked out in float32. A delta that is 0 or
        leads away from the limit is an error.

        Upstream: range::EvalImpl.
        """
        terms = np.full(op.output().shape, delta)
        terms[:1] = start
        return np.cumsum(terms, dtype=terms.dtype)

    def domain(self, op: Node, position: int) -> Domain:
        """As many steps as the result declares, between the bounds that are constant."""
        start, limit, delta = (_constant(op, operand) for operand in range(3))
        steps = op.output().size if op.output().size > 1 else 5
        if delta is None:
            delta = 1 if start is None or limit is None else (limit - start) / steps or 1
        if op.input().type.is_integer:
            delta = math.copysign(math.ceil(abs(delta)), delta)
        if start is None:
            start = 0 if limit is None else limit - steps * delta
        return exactly([start, start + steps * delta, delta][position])

    def draw(self, draw: Draw) -> Instance:
        # In eighths, floats are exact: neither the count nor a value depends on how they are rounded.
        unit = 1 / 8 if draw.type.is_float else 1
        start, step, sign = draw.choice((0, draw.integer(-100, 100)), (1, 3)), draw.size(most=33), draw.choice((1, -1))
        if draw.type == INT64 and draw.chance(0.2):
            start += 1 << 40
        limit = start + sign * (step * draw.size(2, 300) - draw.below(step))
        fed = draw.below(3)
        numbers = enumerate((start * unit, limit * unit, sign * step * unit))
        return Instance([given(number, draw.type, place != fed or draw.chance(0.3)) for place, number in numbers])


def _constant(op: Node, position: int) -> float | None:
    require_single(op, position)
    with suppress(NotKnown):
        if (value := op.value(position)).dtype.kind not in "iuf" or not np.isfinite(value).all():
            raise Invalid(f"{op.input(position)} must be a finite number", operand=position)
        return float(value.item())
    return None


@register
class OneHot(Movement):
    """Adds an axis of size `depth`, which has on_value at each index and off_value elsewhere."""

    operands = (setting("indices"), setting("depth"), "on_value", "off_value")
    lead = 2
    accepts = (*(kind for kind in COMMON if kind != INT16), BOOL)
    operand_types = {"indices": INDEX, "depth": INDEX}
    frequency = 0.5

    def _axis(self, op: Node) -> int:
        return axis_of(op.input("indices"), op.options["axis"], new=True, option="axis")

    def shapes(self, op: Node) -> Shape:
        require_single(op, "depth", "on_value", "off_value")
        return inserted(op.input("indices").shape, self._axis(op), *sizes(op, "depth", 1))

    def definition(self, op: Node, indices: Array, depth: Array, on_value: Array, off_value: Array) -> Array:
        """result[a..., d, b...] = on_value if indices[a..., b...] = d, and else off_value. d runs along `axis`.

        An index out of range is no error: it matches no d. Only the low 32 bits of an index count.

        Upstream: one_hot::OneHotComputeImpl.
        """
        axis, result = self._axis(op), op.output()
        if not result.size:
            return np.empty(result.shape, on_value.dtype)
        places = np.arange(depth.item(), dtype=np.int32).reshape((-1,) + (1,) * (indices.ndim - axis))
        is_hot = np.expand_dims(indices.astype(np.int32), axis) == places
        return np.where(is_hot, on_value.reshape(()), off_value.reshape(()))

    def setting_domain(self, op: Node, name: str) -> Domain | None:
        depth = _constant(op, op.position("depth"))
        if depth is None:
            declared = op.output().rank == op.input("indices").rank + 1
            depth = op.output().shape[self._axis(op)] if declared else 4
        return exactly(depth) if name == "depth" else Domain(0, max(depth - 1, 0))

    def draw(self, draw: Draw) -> Instance:
        shape = draw.shape(0, 4, may_be_empty=True)
        depth = 0 if draw.chance(draw.empty_share) else draw.size(2 if draw.chance(0.9) else 1)
        within = Domain(-2, depth + 1) if draw.chance(0.3) or not depth else Domain(0, depth - 1)
        indices = Operand(shape, index_type(draw), within, constant=not draw.chance(0.7))
        on, off = Operand(draw.input_shape(0, 0)), Operand()
        if draw.type == BOOL and draw.flowing is None:
            is_on = draw.chance(0.7)
            on, off = given(is_on, constant=False), given(not is_on)
        axis = draw.option("axis", range(-1, len(shape) + 1))
        return Instance([indices, drawn_setting(draw, depth), on, off], {"axis": axis})

    def shrink(self, op: Node) -> Iterator[Change]:
        shape, axis = op.input("indices").shape, self._axis(op)
        if max(axis, len(shape) - axis) > 1:
            yield Change({"indices": merged(shape[:axis]) + merged(shape[axis:])}, options={"axis": min(axis, 1)})
