"""The base of the ops whose second operand names axes of the first."""

from collections.abc import Mapping

from chef.errors import Invalid
from chef.model.types import TensorType
from chef.ops.base import Node, OpChef
from chef.ops.common.checks import resolve_axis
from chef.ops.roles import Domain, setting


class AlongAxes(OpChef):
    operands = ("input", setting("axis"))
    versions: Mapping[TensorType, int] = {}  # by the input's type, where it is not 1

    def version(self, op: Node) -> int:
        return self.versions.get(op.input().type, 1)

    def domain(self, op: Node, position: int) -> Domain | None:
        return Domain(-op.input().rank, op.input().rank - 1) if position else None

    def only_axis(self, op: Node) -> int:
        if op.input("axis").size != 1:
            raise Invalid(f"{op.input('axis')} must hold one axis", operand="axis")
        return resolve_axis(op.integers("axis")[0], op.input().rank)
