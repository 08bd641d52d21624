"""Comparisons, the logical ops, and choosing by a condition."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from chef.arithmetics.view import Parameters
from chef.errors import Invalid
from chef.model import Quantization, Tensor
from chef.model.types import BFLOAT16, BOOL, FLOAT32, INT8, INT16, INT32, INT64, STRING, UINT8, Array, Shape, TensorType
from chef.numerics.multiplier import Multiplier
from chef.ops.base import Kernel, Node
from chef.ops.common.checks import WORDS, broadcast, differing_quantization, require_scales
from chef.ops.common.drawn import broadcastable
from chef.ops.common.drawn_values import (
    drawn_zero_point,
    few_values,
    picked,
)
from chef.ops.common.elementwise import Binary, Elementwise, tabulated
from chef.ops.common.movement import Movement, replaced
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.encodings import REAL_TYPES, Groups
from chef.ops.registry import register
from chef.ops.roles import setting
from chef.ops.shrinking import Change

_NUMBERS = (FLOAT32, INT8, UINT8, INT16, INT32, INT64)
_LEFT_SHIFT = 8


class Comparison(Binary):
    """Quantized values are compared as real numbers, rounded to steps of 1/256."""

    accepts: Sequence[TensorType] = _NUMBERS
    quantized: Sequence[TensorType] = (INT8, UINT8)
    versions = {INT8: 2}
    real_types = REAL_TYPES
    result_type = BOOL

    def __init__(self, name: str, symbol: str, function: np.ufunc, **attributes: Any) -> None:
        super().__init__(name, function=function, __doc__=f"input1 {symbol} input2, broadcast.", **attributes)

    def is_quantized(self, op: Node) -> bool:
        return op.input().type in self.quantized and any(x.is_quantized for x in op.inputs)

    def check(self, op: Node) -> None:
        super().check(op)
        if op.input().type in (INT8, UINT8) and not self.is_quantized(op):
            op.warn(f"{op.input()} has no quantization scale, on which stock runtimes abort", "refused")

    def check_quantized(self, op: Node) -> None:
        require_scales(*op.inputs)
        for x in op.inputs:
            if _keeps_only_sign(op, x):
                op.warn(f"{x} has scale {x.scale:g}, which is not below 1: as in LiteRT, only its sign counts")
            elif x.scale >= 1:
                op.warn(f"{x} has scale {x.scale:g}, which is not below 1: stock runtimes abort", "refused")

    def check_ignored_quantization(self, op: Node) -> None:
        if pair := differing_quantization(op.inputs, ()):
            op.warn(f"{pair}; as in LiteRT, their stored values are compared")

    def kernel_parameters(self, op: Node) -> Parameters:
        if not self.is_quantized(op):
            return {}
        parameters: Parameters = {"left_shift": _LEFT_SHIFT}
        for role, x in zip(self.roles, op.inputs):
            parameters |= {f"{role.name}_offset": -x.zero_point, **Multiplier.of(x.scale).named(role.name)}
        return parameters

    def sharing(self, op: Node) -> Groups:
        """So that equal numbers stay equal; and in int16, the stored values are compared."""
        return [self.real_data(op)]

    def prepare(self, op: Node) -> Kernel:
        if not self.is_quantized(op):
            return self.function
        first, second = (_in_fine_steps(op, x) for x in op.inputs)
        return tabulated(op, lambda a, b: self.function(first(a), second(b)))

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


def _keeps_only_sign(op: Node, operand: Tensor) -> bool:
    return operand.scale > 1 and op.arithmetic == "litert"


def _in_fine_steps(op: Node, operand: Tensor) -> Kernel:
    multiplier, zero_point = Multiplier.of(operand.scale), np.int64(operand.zero_point)

    def widened(x: Array) -> Array:
        return np.subtract(x, zero_point, dtype=np.int64) << np.int64(_LEFT_SHIFT)

    if _keeps_only_sign(op, operand):
        return lambda x: multiplier.as_fraction(widened(x))
    return lambda x: multiplier(widened(x))


class Equality(Comparison):
    accepts = (*_NUMBERS, BOOL, STRING)
    quantized = (INT8, UINT8, INT16)


class NotEqual(Equality):
    def check(self, op: Node) -> None:
        super().check(op)
        if op.input().type == INT16 and not self.is_quantized(op):
            op.warn(f"{op.input()} has no quantization scale, so LiteRT leaves the result unwritten", "miscomputed")


class Greater(Comparison):
    def check(self, op: Node) -> None:
        super().check(op)
        if op.input().type == INT16 and op.arithmetic == "tflm":
            op.warn("TFLM never sets its multipliers for int16, and gives false everywhere", "miscomputed")


register(Equality("Equal", "==", np.equal, versions={INT8: 2, STRING: 3, INT16: 5}))
register(NotEqual("NotEqual", "!=", np.not_equal, versions={INT8: 2, STRING: 3, INT16: 4}))
register(Comparison("Less", "<", np.less, accepts=(*_NUMBERS, BFLOAT16), versions={INT8: 2, INT16: 3}))
register(Comparison("LessEqual", "<=", np.less_equal))
register(Greater("Greater", ">", np.greater, accepts=(*_NUMBERS, BFLOAT16)))
register(Comparison("GreaterEqual", ">=", np.greater_equal, versions={INT8: 2, INT16: 3}))

register(Binary("LogicalAnd", function=np.logical_and, accepts=(BOOL,), __doc__="Whether both are true, broadcast."))
register(Binary("LogicalOr", function=np.logical_or, accepts=(BOOL,), __doc__="Whether either is true, broadcast."))
register(Elementwise("LogicalNot", function=np.logical_not, accepts=(BOOL,), __doc__="Whether the input is false."))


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
        shape = broadcast(*op.inputs)
        if len(shape) > 8 and any(tensor.shape != shape for tensor in op.inputs):
            op.warn("LiteRT refuses a broadcast in more than 8 dimensions", "refused")
        return shape

    def prepare(self, op: Node) -> Kernel:
        shape = op.output().shape
        return lambda condition, x, y: np.reshape(np.where(condition, x, y), shape)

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

    def prepare(self, op: Node) -> Kernel:
        select, (condition, x, _) = super().prepare(op), op.inputs
        aligned = condition.shape + (1,) * (x.rank - condition.rank)
        return lambda condition, x, y: select(condition.reshape(aligned), x, y)

    def drawn_shapes(self, draw: Draw, shape: Shape) -> list[Shape]:
        return [draw.choice([shape, shape[:1], ()], (4, 3, 1)), shape, shape]

    def shrink(self, op: Node) -> Iterable[Change]:
        """Operands of one shape lose an axis together."""
        condition, x, _ = op.inputs
        for axis in range(x.rank if condition.shape == x.shape and x.rank > 1 else 0):
            yield Change(shapes=dict.fromkeys(range(3), replaced(x.shape, axis)))
        yield from super().shrink(op)
