"""What the ops that move, repeat and pick elements have in common."""

import math
from collections.abc import Sequence

import numpy as np

from chef.arithmetics.common import copying
from chef.errors import Invalid
from chef.model import Tensor
from chef.model.types import INT8, INT16, UINT8, Array, ArrayLike, Shape, TensorType
from chef.ops.base import Certainties, Node, OpChef, Operand
from chef.ops.common.checks import COMMON, differing_quantization, require_shape, same_type, sizes
from chef.ops.roles import Domain


class Movement(OpChef):
    """An op whose kernel copies stored values, and so is the same for every type.

    A setting must have the type of its role, unless `operand_types` gives it others.
    """

    accepts: Sequence[TensorType] = COMMON
    moves_data = shares_quantization = True
    defined_by: Sequence[str] = ("definition", "check_quantization")
    # It leaves the elements in their order, and so does nothing if it keeps the shape.
    keeps_order = False

    def types(self, op: Node) -> TensorType:
        return same_type(op.input(self.lead), *self.data_operands(op))

    def check(self, op: Node) -> None:
        super().check(op)
        for role in self.roles:
            if role.kind == "setting" and role.type and role.name not in self.operand_types:
                op.require_type(role.name, role.type)
        self.check_quantization(op)
        if self.needs_symmetry and op.output().zero_point:
            op.warn(f"it writes stored zeros, whatever the zero point of {op.output()}")

    def check_quantization(self, op: Node) -> None:
        """Stored values are copied, and never rescaled. Where scales or zero points differ, chef warns."""
        if self.stock_name not in (*copying.VERIFIED, *copying.PADS):
            copying.warn_of_changed_meaning(op)

    def differing_quantization(self, op: Node, operands: Sequence[Tensor] = ()) -> str | None:
        """Words for two that differ, of the results and these operands, or else all data operands."""
        return differing_quantization(operands or self.data_operands(op), op.outputs)

    def data_operands(self, op: Node) -> list[Tensor]:
        return [tensor for position, tensor in enumerate(op.operands) if tensor and self.role(position).kind == "data"]

    def is_identity(self, op: Node, certain: Certainties) -> bool:
        sizes = certain.sizes(op.input()) if self.keeps_order else None
        return sizes is not None and -1 not in sizes and sizes == certain.sizes(op.output())

    def domain(self, op: Node, position: int) -> Domain | None:
        role = self.role(position)
        return self.setting_domain(op, role.name) if role.kind == "setting" else None

    def setting_domain(self, op: Node, name: str) -> Domain | None:
        """Data may have any values."""
        return None


def margins(op: Node, operand: Operand, axes: int) -> list[tuple[int, int]]:
    """The amounts before and after each axis, from paddings or crops."""
    require_shape(op, operand, (axes, 2))
    values = sizes(op, operand, 2 * axes)
    return list(zip(values[::2], values[1::2]))


def inserted(shape: Shape, axis: int, *new_sizes: int) -> Shape:
    return (*shape[:axis], *new_sizes, *shape[axis:])


def replaced(shape: Shape, axis: int, *new_sizes: int) -> Shape:
    return (*shape[:axis], *new_sizes, *shape[axis + 1 :])


def merged(shape: Shape) -> Shape:
    """As one axis, if there is any."""
    return (math.prod(shape),) if shape else ()


def joined_shape(parts: Sequence[Tensor], axis: int) -> Shape:
    """Of a concatenation of an op's first operands."""
    first = parts[0]
    for position, part in enumerate(parts):
        if part.rank != first.rank or replaced(part.shape, axis) != replaced(first.shape, axis):
            raise Invalid(f"{first} and {part} may differ only along axis {axis}", operand=position)
    return replaced(first.shape, axis, sum(part.shape[axis] for part in parts))


def zero_of(result: Tensor) -> Array:
    """The stored value that means zero."""
    if result.type not in (INT8, UINT8, INT16):
        return np.zeros((), result.type.dtype)
    low, high = result.type.range
    if not low <= result.zero_point <= high:
        raise Invalid(f"{result} cannot hold its zero point, {result.zero_point}")
    return np.array(result.zero_point, result.type.dtype)


def exactly(values: ArrayLike) -> Domain:
    return Domain(exactly=np.asarray(values))


def declared_shape(op: Node, rank: int) -> Shape | None:
    """The first result's, if it has that rank. Seeded settings are chosen to give it."""
    return op.output().shape if op.output().rank == rank else None


def wanted_shape(op: Node) -> Shape:
    """For an op that keeps the rank: the declared shape, or else the input's."""
    return declared_shape(op, op.input().rank) or op.input().shape
