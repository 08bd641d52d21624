"""Ops that give the same elements another shape, and ops that tell shapes."""

import math
from typing import Any

import numpy as np

from chef.errors import Invalid
from chef.model import types
from chef.model.types import INT32, STRING, Array, TensorType
from chef.ops.base import Context, Node, OpChef
from chef.ops.common import checks
from chef.ops.common.checks import INDEX
from chef.ops.common.drawn import broadcastable, index_type
from chef.ops.common.drawn_movement import (
    drawn_axis_operand,
    drawn_setting,
    input_shape_with_ones,
    regrouped,
    some_negative,
)
from chef.ops.common.movement import Movement, exactly, inserted
from chef.ops.drawing import Draw, Instance, Operand, given
from chef.ops.registry import register
from chef.ops.roles import Domain, setting


class View(Movement):
    accepts = ()
    reshapes = keeps_order = True


@register
class Reshape(View):
    """The same elements in the shape that the second operand, or else `new_shape`, gives. One size may be -1."""

    operands = ("input", setting("shape?"))
    operand_types = {"shape": tuple(TensorType)}
    omits_empty_table = True  # OpenVINO refuses one
    in_first_runtime = True
    frequency = 3

    def definition(self, op: Node, x: Array, shape: Array | None) -> Array:
        """result.flat[i] = input.flat[i], in row-major order.

        The shape is the second operand if that is an int32 vector. Else it is `new_shape`, where [0] stands for a
        scalar, and else the one that the result declares. A size of -1 is what the other sizes leave. More than 8 sizes
        in `new_shape` are refused by stock runtimes.

        Upstream: reshape::Eval.
        """
        return x.reshape(op.output().shape)

    def has_shape_operand(self, op: Node) -> bool:
        """Old converters left a placeholder there, so any that is not an int32 vector is passed over."""
        operand = op.optional("shape")
        return operand is not None and operand.rank == 1 and operand.type == INT32

    def shapes(self, op: Node) -> types.Shape:
        if self.has_shape_operand(op):
            return self._resolved(op, op.integers("shape"), operand="shape")
        x, new_shape = op.input(), list(op.options["new_shape"])
        if len(new_shape) > 8:
            problem = f"takes up to 8 sizes in new_shape, and refuses {len(new_shape)}"
            op.warn(f"{op.arithmetic.runtime} {problem}; use an operand", "refused")
        if new_shape or x.size == 1:
            # Old converters could not write an empty list either, and spelled a scalar [0].
            return self._resolved(op, [] if new_shape == [0] else new_shape, option="new_shape")
        if op.output().size != x.size:
            raise Invalid(f"it needs an int32 vector as its shape operand, or new_shape, to reshape {x}")
        return op.output().shape

    def _resolved(self, op: Node, wanted: list[int], **blame: str) -> types.Shape:
        x = op.input()
        if wanted.count(-1) > 1 or min(wanted, default=0) < -1:
            raise Invalid(f"the shape {wanted} may have one -1, and no other negative size", **blame)
        # Where both shapes have a 0, the other sizes settle the -1.
        available = math.prod(filter(None, x.shape)) if 0 in wanted else x.size
        rest = available // math.prod(size for size in wanted if size > 0)
        shape = tuple(rest if size == -1 else size for size in wanted)
        if math.prod(shape) != x.size:
            raise Invalid(f"the {x.size:,} elements of {x} do not fit the shape {wanted}", **blame)
        return shape

    def setting_domain(self, op: Node, name: str) -> Domain | None:
        size, rank, result = op.input().size, op.length("shape"), op.output()
        return exactly(result.shape if (result.size, result.rank) == (size, rank) else [1] * (rank - 1) + [size])

    def build(self, ctx: Context) -> None:
        super().build(ctx)
        if ctx.chefop.HasField("reshape_options"):
            return
        if ctx.tflchef:
            ctx.tflop.options = None  # tflchef names the table, and writes none
        elif not ctx.chefop.options_table:
            ctx.tflop.options = ctx.tflop.options_table = None

    def recover(self, ctx: Context) -> None:
        super().recover(ctx)
        if ctx.tflop.options_table is None:
            ctx.chefop.ClearField("no_options")
        elif ctx.tflop.options_table == self.table and ctx.tflop.options is not None:
            ctx.chefop.reshape_options.SetInParent()

    def draw(self, draw: Draw) -> Instance:
        x = Operand(draw.input_shape(may_be_empty=True))
        wanted = regrouped(draw, x.shape)
        if wanted and all(wanted) and draw.chance(0.3):
            wanted[draw.below(len(wanted))] = -1
        place = draw.choice(["operand", "option", "both"], (4, 1, 1))
        if place == "operand" or wanted == [0]:
            return Instance([x, drawn_setting(draw, wanted)])
        return Instance([x, wanted] if place == "both" else [x], {"new_shape": tuple(wanted)})


@register
class Squeeze(View):
    """Removes the axes of size 1 that `squeeze_dims` lists, or all of them if it is empty."""

    versions = {STRING: 2}

    def definition(self, op: Node, x: Array) -> Array:
        """result.flat[i] = input.flat[i]. An axis may be listed twice, and a negative one counts from the end.

        Upstream: squeeze::Eval.
        """
        return x.reshape(op.output().shape)

    def shapes(self, op: Node) -> types.Shape:
        x = op.input()
        axes = {checks.axis_of(x, axis, option="squeeze_dims") for axis in op.options["squeeze_dims"]}
        for axis in axes:
            if x.shape[axis] != 1:
                raise Invalid(f"axis {axis} of {x} has size {x.shape[axis]}, not 1", option="squeeze_dims")
        return tuple(size for axis, size in enumerate(x.shape) if (axis not in axes if axes else size != 1))

    def draw(self, draw: Draw) -> Instance:
        shape = input_shape_with_ones(draw)
        axes = draw.permutation([axis for axis, size in enumerate(shape) if size == 1 and draw.chance(0.6)])
        return Instance([Operand(shape)], {"squeeze_dims": tuple(some_negative(draw, axes, len(shape)))})


@register
class ExpandDims(View):
    """Inserts an axis of size 1."""

    operands = ("input", setting("axis"))
    operand_types = {"axis": INDEX}

    def definition(self, op: Node, x: Array, axis: Array) -> Array:
        """result.flat[i] = input.flat[i]. `axis` is the place of the new axis in the result, so -1 makes it the last.

        Upstream: expand_dims::Eval.
        """
        return np.expand_dims(x, axis.item())

    def shapes(self, op: Node) -> types.Shape:
        x = op.input()
        return inserted(x.shape, checks.axis_of(x, checks.single_integer(op, "axis"), new=True, operand="axis"), 1)

    def setting_domain(self, op: Node, name: str) -> Domain | None:
        x = op.input()
        fitting = (axis for axis in range(x.rank + 1) if inserted(x.shape, axis, 1) == op.output().shape)
        return exactly(next(fitting, 0))

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(0, 5, may_be_empty=True)
        rank = len(shape) + 1
        return Instance([Operand(shape), drawn_axis_operand(draw, draw.below(rank), rank, index_type(draw))])


@register
class Shape(OpChef):
    """The sizes of the input's axes."""

    accepts = ()
    reads_shapes_only = tells_shape = True
    derived = ("out_type",)
    frequency = 0.2

    def derive(self, op: Node) -> dict[str, Any]:
        return {"out_type": (op.declared_type() or INT32).name}

    def types(self, op: Node) -> TensorType:
        return checks.index_type(op, "out_type")

    def shapes(self, op: Node) -> tuple[int]:
        return (op.input().rank,)

    def definition(self, op: Node, x: Array) -> Array:
        """result[i] = the size of axis i, in `out_type`.

        Upstream: shape::Eval.
        """
        return np.array(x.shape, op.output().type.dtype)

    def draw(self, draw: Draw) -> Instance:
        x = Operand(draw.input_shape(1, may_be_empty=True))
        return Instance([x], {"out_type": draw.option("out_type", [kind.name for kind in INDEX])})


@register
class Rank(OpChef):
    """The number of the input's axes."""

    accepts = ()
    reads_shapes_only = tells_shape = True
    result_type = INT32
    frequency = 0.1

    def shapes(self, op: Node) -> tuple[()]:
        return ()

    def definition(self, op: Node, x: Array) -> Array:
        """result = the number of axes, as an int32 scalar.

        Upstream: rank::Eval.
        """
        return np.array(x.ndim, np.int32)

    def draw(self, draw: Draw) -> Instance:
        return Instance([Operand(draw.input_shape(may_be_empty=True))])


@register
class BroadcastArgs(OpChef):
    """The shape to which two shapes broadcast."""

    operands = (setting("shape1"), setting("shape2"))
    accepts = INDEX
    frequency = 0.2

    def types(self, op: Node) -> TensorType:
        return checks.same_type(*op.inputs)

    def shapes(self, op: Node) -> tuple[int, ...]:
        return max(checks.require_rank(op, "shape1", 1), checks.require_rank(op, "shape2", 1))

    def definition(self, op: Node, shape1: Array, shape2: Array) -> Array:
        """The shorter shape gets leading ones. Then result[i] = shape2[i] if shape1[i] is 1, and else shape1[i].

        Two sizes that differ are an error unless one of them is 1.

        Upstream: reference_ops::BroadcastArgs.
        """
        if (shape := checks.common_shape(shape1.tolist(), shape2.tolist())) is None:
            raise Invalid(f"the shapes {shape1.tolist()} and {shape2.tolist()} do not broadcast")
        return np.array(shape, shape1.dtype)

    def domain(self, op: Node, position: int) -> Domain:
        # Any two shapes of ones and twos broadcast, and a shape of ones broadcasts with every other.
        return Domain(1, 1 if op.input(1 - position).is_constant else 2)

    def draw(self, draw: Draw) -> Instance:
        first, second = broadcastable(draw, draw.shape(2, may_be_empty=True))
        return Instance([given(first, draw.type, constant=False), given(second, draw.type, constant=draw.chance())])
