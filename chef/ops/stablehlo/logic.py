"""StableHLO's ops that compare, and that choose between their operands."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from chef.errors import Invalid
from chef.model.types import BOOL, Array, Shape
from chef.ops.base import Node
from chef.ops.common.checks import INTEGERS, require_scales, same_shape
from chef.ops.common.drawn_values import few_values, picked
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.encodings import Groups
from chef.ops.registry import register
from chef.ops.roles import Domain, setting
from chef.ops.stablehlo.elementwise import COMPLEX, FLOATS, Specified
from chef.ops.stablehlo.movement import Mover
from chef.ops.stablehlo.quantization import dequantize, quantize

_ORDERED = (*FLOATS, *COMPLEX, *INTEGERS, BOOL)
_DIRECTION, _TYPE = "STABLEHLO_COMPARISON_DIRECTION_", "STABLEHLO_COMPARISON_TYPE_"
_RELATIONS: dict[str, np.ufunc] = {
    f"{_DIRECTION}EQ": np.equal,
    f"{_DIRECTION}NE": np.not_equal,
    f"{_DIRECTION}GE": np.greater_equal,
    f"{_DIRECTION}GT": np.greater,
    f"{_DIRECTION}LE": np.less_equal,
    f"{_DIRECTION}LT": np.less,
}
# By NumPy's kind of the operands.
_COMPARE_TYPES = {
    "f": ("NOTYPE", "FLOAT", "FLOAT_TOTAL_ORDER"),
    "c": ("NOTYPE", "FLOAT"),
    "i": ("NOTYPE", "SIGNED"),
    "u": ("NOTYPE", "UNSIGNED"),
    "b": ("NOTYPE", "UNSIGNED"),
}


def total_order(x: Array) -> Array:
    """Integers that rise with the floats, from the negative NaNs to the positive ones."""
    bits = x.view(f"i{x.itemsize}")
    return np.where(bits < 0, bits ^ bits.dtype.type(np.iinfo(bits.dtype).max), bits)


def _require_scalar_or_like(op: Node, operand: str, other: str) -> None:
    if op.input(operand).shape not in ((), op.input(other).shape):
        raise Invalid(f"{op.input(operand)} must be a scalar, or have the shape of {op.input(other)}", operand=operand)


@register
class StablehloCompare(Specified):
    """Whether lhs and rhs, of one shape, are as `comparison_direction` says."""

    operands = ("lhs", "rhs")
    plain_types = _ORDERED
    result_type = BOOL
    frequency = 0.3

    def check(self, op: Node) -> None:
        super().check(op)
        if (direction := op.options["comparison_direction"]) not in _RELATIONS:
            raise Invalid(f"comparison_direction is {direction}, which is no direction", option="comparison_direction")
        stated = str(op.options["compare_type"]).removeprefix(_TYPE)
        fitting = _COMPARE_TYPES[op.input().type.dtype.kind] + _COMPARE_TYPES["f"][1:] * self.is_quantized(op)
        if stated not in fitting:
            choices = " or ".join(fitting)
            raise Invalid(f"compare_type is {stated}, and must be {choices} for {op.input()}", option="compare_type")

    def check_quantized(self, op: Node) -> None:
        require_scales(*op.inputs)

    def plain(self, op: Node, lhs: Array, rhs: Array) -> Array:
        """result = lhs == rhs for EQ, and likewise != for NE, >= for GE, > for GT, <= for LE and < for LT. false is
        less than true, and complex numbers are ordered by their real parts and then by their imaginary ones.

        A NaN makes all but NE false, and -0 equals 0. But with the `compare_type` FLOAT_TOTAL_ORDER,
        -NaN < -infinity < -0 < 0 < infinity < NaN, and as in XLA two floats are equal if their bits are. NOTYPE stands
        for the usual order of the operands' type.

        Upstream: stablehlo.compare in the StableHLO specification.
        """
        if op.options["compare_type"] == f"{_TYPE}FLOAT_TOTAL_ORDER":
            lhs, rhs = total_order(lhs), total_order(rhs)
        return _RELATIONS[op.options["comparison_direction"]](lhs, rhs)

    def in_integers(self, op: Node, *operands: Array) -> Array:
        """Quantized: each operand x becomes f((x - z_x) * s_x), and those are compared.

        Upstream: dequantize_compare in the StableHLO specification.
        """
        return self.plain(op, *map(dequantize, operands, op.inputs))

    def sharing(self, op: Node) -> Groups:
        """So that equal numbers stay equal."""
        return [self.real_data(op)]

    def drawn_operands(self, draw: Draw, shapes: Sequence[Shape]) -> list[Operand]:
        """Often with equal values, which alone tell < from <=."""
        if draw.flowing is not None or draw.type in COMPLEX:
            return [*map(Operand, shapes)]
        values = few_values(draw, draw.choice([3, 8], (3, 1)))
        return [Operand(shape, values=picked(draw, values, shape)) for shape in shapes]

    def drawn_options(self, draw: Draw) -> dict[str, Any]:
        compare_types = [_TYPE + name for name in _COMPARE_TYPES[draw.type.dtype.kind]]
        return {
            "comparison_direction": draw.option("comparison_direction", list(_RELATIONS)),
            "compare_type": draw.option("compare_type", compare_types),
        }


@register
class StablehloClamp(Specified):
    """The input, held between min and max. Each of those is a scalar, or has the input's shape."""

    operands = ("min", "input", "max")
    lead = 1
    plain_types = _ORDERED
    shares_quantization = exact = True

    def shapes(self, op: Node) -> Shape:
        for bound in ("min", "max"):
            _require_scalar_or_like(op, bound, "input")
        return op.input("input").shape

    def plain(self, op: Node, low: Array, x: Array, high: Array) -> Array:
        """result = minimum(maximum(input, min), max), so it is max where min is above max, and NaN where any is NaN.
        The order is StablehloCompare's.

        Upstream: stablehlo.clamp in the StableHLO specification.
        """
        return np.minimum(np.maximum(x, low), high)

    def drawn_shapes(self, draw: Draw) -> list[Shape]:
        shape = draw.input_shape(may_be_empty=True)
        return [draw.choice([(), shape]), shape, draw.choice([(), shape])]

    def drawn_reals(self, draw: Draw, shapes: Sequence[Shape]) -> list[Operand]:
        """The bounds cut some values off, and seldom cross."""
        low, x, high = shapes
        return [Operand(low, domain=Domain(-1.5, 0.1)), Operand(x), Operand(high, domain=Domain(0, 1.5))]

    def drawn_integers(self, draw: Draw, shapes: Sequence[Shape]) -> list[Operand]:
        low, x, high = shapes
        least, most = draw.choice([(max(draw.type.range[0], -100), 100), draw.type.range], (2, 1))
        middle = (least + most) // 2
        return [
            Operand(low, domain=Domain(least, middle)),
            Operand(x, domain=Domain(least, most)),
            Operand(high, domain=Domain(middle, most)),
        ]


@register
class StablehloSelect(Mover):
    """on_true where the condition is true and on_false elsewhere. The condition is a scalar, or has their shape."""

    operands = (setting("condition", BOOL), "on_true", "on_false")
    lead = 1
    elementwise = True
    defined_by = ("definition",)

    def check_quantization(self, op: Node) -> None:
        if self.differing_quantization(op):
            require_scales(*self.data_operands(op), op.output())

    def shapes(self, op: Node) -> Shape:
        _require_scalar_or_like(op, "condition", "on_true")
        return same_shape(op, "on_true", "on_false")

    def definition(self, op: Node, condition: Array, *choices: Array) -> Array:
        """result = on_true where condition is true, else on_false. Where scales or zero points differ, the chosen x
        becomes clamp(round(f(f(f((x - z_x) * s_x) / s_result) + z_result))), with ties to even.

        Upstream: stablehlo.select and dequantize_select_quantize in the StableHLO specification.
        """
        if self.differing_quantization(op):
            return quantize(np.where(condition, *map(dequantize, choices, self.data_operands(op))), op.output())
        return np.where(condition, *choices)

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(may_be_empty=True)
        condition = Operand(draw.choice([shape, ()], (4, 1)), constant=draw.chance(0.25))
        return Instance([condition, Operand(shape), Operand(shape)])
