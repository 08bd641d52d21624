"""Comparisons, the logical ops, and choosing by a condition."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from chef.arithmetics.view import Parameters
from chef.errors import Invalid
from chef.model import Quantization
from chef.model.types import BFLOAT16, BOOL, FLOAT32, INT8, INT16, INT32, INT64, STRING, UINT8, Array, Shape, TensorType
from chef.numerics.multiplier import Multiplier
from chef.ops.base import Node
from chef.ops.common.checks import WORDS, broadcast, differing_quantization, require_scales
from chef.ops.common.drawn import broadcastable
from chef.ops.common.drawn_values import drawn_zero_point, few_values, picked
from chef.ops.common.elementwise import Binary, Elementwise, described
from chef.ops.common.movement import Movement, replaced
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.encodings import REAL_TYPES, Groups
from chef.ops.registry import register
from chef.ops.roles import setting
from chef.ops.shrinking import Change

_NUMBERS = (FLOAT32, INT8, UINT8, INT16, INT32, INT64)


class Comparison(Binary):
    """Quantized values are compared as real numbers, rounded to steps of 1/256."""

    accepts: Sequence[TensorType] = _NUMBERS
    quantized: Sequence[TensorType] = (INT8, UINT8)
    versions = {INT8: 2}
    real_types = REAL_TYPES
    result_type = BOOL
    quantized_forms = ("in_integers",)
    left_shift = 8

    def __init__(self, name: str, symbol: str, function: np.ufunc, **attributes: Any) -> None:
        formula = f"result = input1 {symbol} input2, which is {'true' if symbol == '!=' else 'false'} if either is NaN."
        upstream = f"reference_ops::{name}NoScaling and reference_ops::{name}WithScaling"
        doc = described(f"input1 {symbol} input2, broadcast.", formula, upstream)
        super().__init__(name, function=function, __doc__=doc, **attributes)

    def in_integers(self, op: Node, a: Array, b: Array) -> Array:  # type: ignore[override]
        """int8 and uint8 are compared in steps of 1/256: each operand x becomes rescale((x - z_x) << 8, s_x). Stock
        runtimes abort if it has no scale.

        Equal and NotEqual do the same with a quantized int16. The other comparisons take its stored values.
        """
        a, b = self.centred(op, a, b)
        first, second = (Multiplier.of(x.scale) for x in op.inputs)
        rescale = op.arithmetic.rescale
        return self.function(rescale(a << self.left_shift, first), rescale(b << self.left_shift, second))

    def is_quantized(self, op: Node) -> bool:
        return op.input().type in self.quantized and any(x.is_quantized for x in op.inputs)

    def check(self, op: Node) -> None:
        super().check(op)
        if op.input().type in (INT8, UINT8) and not self.is_quantized(op):
            op.warn(f"{op.input()} has no quantization scale, on which stock runtimes abort", "refused")

    def check_quantized(self, op: Node) -> None:
        require_scales(*op.inputs)

    def check_ignored_quantization(self, op: Node) -> None:
        if pair := differing_quantization(op.inputs, ()):
            op.warn(f"{pair}; their stored values are compared")

    def kernel_parameters(self, op: Node) -> Parameters:
        if not self.is_quantized(op):
            return {}
        parameters: Parameters = {"left_shift": self.left_shift}
        for role, x in zip(self.roles, op.inputs):
            parameters |= {f"{role.name}_offset": -x.zero_point, **Multiplier.of(x.scale).named(role.name)}
        return parameters

    def sharing(self, op: Node) -> Groups:
        """So that equal numbers stay equal; and in int16, the stored values are compared."""
        return [self.real_data(op)]

    def drawn_operands(self, draw: Draw, shapes: Sequence[Shape]) -> list[Operand]:
        """Often with equal values, which alone tell < from <=."""
        if draw.flowing is not None or draw.type == STRING:
            return [*map(Operand, shapes)]
        if draw.is_quantized:
            return self._drawn_quantized(draw, shapes)
        values = few_values(draw, draw.choice([3, 8], (3, 1)))
        return [Operand(shape, values=picked(draw, values, shape)) for shape in shapes]

    def _drawn_quantized(self, draw: Draw, shapes: Sequence[Shape]) -> list[Operand]:
        """The scales are whole steps of 1/256, so that the rounding decides nothing."""
        kind, rescales = draw.type, draw.type in self.quantized and draw.chance(0.7)
        unit, factors = draw.integer(1, 50), [draw.integer(1, 5) if rescales else 1 for _ in shapes]
        first, second = (Quantization.of(unit * factor / 256, drawn_zero_point(draw, kind)) for factor in factors)
        common = draw.array((3,), -12, 12) << kind.bits - 8
        operands = []
        for shape, quant, steps in zip(shapes, (first, second if rescales else first), reversed(factors)):
            near = picked(draw, common, shape) * steps + picked(draw, np.array([0, 0, 0, 0, 1, -1]), shape)
            operands.append(Operand(shape, quant=quant, values=near + quant.zero_point[0]))
        return operands


class Equality(Comparison):
    accepts = (*_NUMBERS, BOOL, STRING)
    quantized = (INT8, UINT8, INT16)


register(Equality("Equal", "==", np.equal, versions={INT8: 2, STRING: 3, INT16: 5}))
register(Equality("NotEqual", "!=", np.not_equal, versions={INT8: 2, STRING: 3, INT16: 4}))
register(Comparison("Less", "<", np.less, accepts=(*_NUMBERS, BFLOAT16), versions={INT8: 2, INT16: 3}))
register(Comparison("LessEqual", "<=", np.less_equal))
register(Comparison("Greater", ">", np.greater, accepts=(*_NUMBERS, BFLOAT16)))
register(Comparison("GreaterEqual", ">=", np.greater_equal, versions={INT8: 2, INT16: 3}))

_AND = described(
    "Whether both are true, broadcast.", "result = input1 and input2.", "LogicalAndEval in kernels/logical.cc"
)
_OR = described(
    "Whether either is true, broadcast.", "result = input1 or input2.", "LogicalOrEval in kernels/logical.cc"
)
_NOT = described("Whether the input is false.", "result = not input.", "LogicalNotEval in kernels/elementwise.cc")

register(Binary("LogicalAnd", function=np.logical_and, accepts=(BOOL,), __doc__=_AND))
register(Binary("LogicalOr", function=np.logical_or, accepts=(BOOL,), __doc__=_OR))
register(Elementwise("LogicalNot", function=np.logical_not, accepts=(BOOL,), __doc__=_NOT))


@register
class SelectV2(Movement):
    """x where the condition is true and y elsewhere, all three broadcast."""

    operands = (setting("condition", BOOL), "x", "y")
    lead = 1
    accepts = WORDS
    elementwise = True
    frequency = 0.7

    def shapes(self, op: Node) -> Shape:
        if any(tensor.size != 1 for tensor in op.inputs):
            return self._shape_of_many(op)
        # Among single values, LiteRT lets the result keep the rank that it declares.
        return op.output().shape if op.declared_type() and set(op.output().shape) <= {1} else broadcast(*op.inputs)

    def _shape_of_many(self, op: Node) -> Shape:
        return broadcast(*op.inputs)

    def definition(self, op: Node, condition: Array, x: Array, y: Array) -> Array:
        """result = x where condition is true, else y. Stored values are not rescaled, whatever their scales. If each
        operand has one value, the result keeps the rank that it declares.

        Upstream: reference_ops::Select and reference_ops::BroadcastSelect5DSlow.
        """
        return np.where(condition, x, y).reshape(op.output().shape)

    def draw(self, draw: Draw) -> Instance:
        condition, x, y = self.drawn_shapes(draw, draw.input_shape(may_be_empty=True))
        operands = [Operand(condition, constant=draw.chance(0.25)), Operand(x), Operand(y)]
        return Instance(operands, results=[Operand(np.broadcast_shapes(x, y, condition if self.elementwise else ()))])

    def drawn_shapes(self, draw: Draw, shape: Shape) -> list[Shape]:
        x, y = broadcastable(draw, shape)
        whole = np.broadcast_shapes(x, y)
        return [draw.choice(broadcastable(draw, whole)), x, y]

    def shrink(self, op: Node) -> Iterable[Change]:
        shape = op.input("condition").shape
        for axis, size in enumerate(shape):
            if size == 1 and len(shape) > 1:
                yield Change(shapes={"condition": replaced(shape, axis)})


@register
class Select(SelectV2):
    """x where the condition is true and y elsewhere. The condition has their shape, or one value for all or a row."""

    elementwise = False  # a condition of rank 1 lines up with the first axis

    def version(self, op: Node) -> int:
        return 3 if any(tensor.rank == 5 for tensor in op.inputs) else 1

    def _shape_of_many(self, op: Node) -> Shape:
        condition, x, y = op.inputs
        if x.shape != y.shape:
            raise Invalid(f"{x} and {y} must have the same shape; SelectV2 broadcasts", operand="y")
        if condition.shape not in (x.shape, x.shape[:1], ()):
            raise Invalid(f"{condition} must be a scalar, or match {x} or its first dimension", operand="condition")
        return x.shape

    def definition(self, op: Node, condition: Array, x: Array, y: Array) -> Array:
        """result = x where condition is true, else y. A condition of rank 1 picks whole slices along the first axis.
        Stored values are not rescaled, whatever their scales.

        Upstream: reference_ops::Select and reference_ops::RankOneSelect.
        """
        aligned = condition.reshape(condition.shape + (1,) * (x.ndim - condition.ndim))
        return super().definition(op, aligned, x, y)

    def drawn_shapes(self, draw: Draw, shape: Shape) -> list[Shape]:
        return [draw.choice([shape, shape[:1], ()], (4, 3, 1)), shape, shape]

    def shrink(self, op: Node) -> Iterable[Change]:
        """Operands of one shape lose an axis together."""
        condition, x, _ = op.inputs
        for axis in range(x.rank if condition.shape == x.shape and x.rank > 1 else 0):
            yield Change(shapes=dict.fromkeys(range(3), replaced(x.shape, axis)))
        yield from super().shrink(op)
