"""The base of the ops whose second operand names axes of the first."""

from collections.abc import Mapping, Sequence

from chef.model.types import INT32, ArrayLike, TensorType
from chef.ops.base import Node, OpChef
from chef.ops.common.checks import axis_of, single_integer
from chef.ops.drawing import Draw, Operand, given
from chef.ops.roles import Domain, setting


class AlongAxes(OpChef):
    operands = ("input", setting("axis"))
    operand_types: Mapping[str, Sequence[TensorType]] = {"axis": (INT32,)}

    def domain(self, op: Node, position: int) -> Domain | None:
        return Domain(-op.input().rank, op.input().rank - 1) if position else None

    def only_axis(self, op: Node) -> int:
        return axis_of(op.input(), single_integer(op, "axis"), operand="axis")

    def drawn_axis(self, draw: Draw, axes: ArrayLike) -> Operand:
        return given(axes, draw.choice(self.operand_types["axis"], (2, 1)), constant=not draw.chance(0.08))
