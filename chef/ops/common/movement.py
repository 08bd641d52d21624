"""What the ops that move, repeat and pick elements have in common."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from chef.errors import Invalid, count
from chef.model.tensor import Tensor
from chef.model.types import FLOAT16, FLOAT32, INT8, INT16, INT32, INT64, UINT8, Array, Shape, TensorType
from chef.ops.base import Node, OpChef, Operand
from chef.ops.common.checks import require_type, same_type
from chef.ops.roles import Domain

COMMON = (FLOAT32, FLOAT16, INT8, UINT8, INT16, INT32, INT64)
FLOAT8 = (TensorType.FLOAT8_E4M3FN, TensorType.FLOAT8_E5M2)
# For kernels of LiteRT that copy words of 1, 2, 4 or 8 bytes, whatever they mean.
WORDS = tuple(kind for kind in TensorType if kind.bits in (8, 16, 32, 64) and kind.dtype.kind != "O")
INDEX = (INT32, INT64)


class Movement(OpChef):
    """An op whose kernel copies stored values, and so is the same for every type."""

    accepts: Sequence[TensorType] = COMMON
    moves_data = True
    # The types that a setting may have, by role, where int32 is not the only one.
    setting_types: dict[str, Sequence[TensorType]] = {}
    # The version for each type of the lead operand, where it is not 1.
    versions: dict[TensorType, int] = {}
    # LiteRT refuses the op if its data operands and results differ in quantization. Elsewhere it does not look.
    verifies_quantization = False
    # LiteRT refuses int16 whose zero point is not 0.
    needs_symmetric_int16 = False

    def types(self, op: Node) -> TensorType:
        return same_type(op.input(self.lead), *self.data_operands(op))

    def check(self, op: Node) -> None:
        super().check(op)
        for role in self.roles:
            if role.kind == "setting" and role.type:
                require_type(op, role.name, *self.setting_types.get(role.name, (role.type,)))
        self.check_quantization(op)
        if self.needs_symmetric_int16 and (lead := op.input(self.lead)).type == INT16 and lead.zero_point:
            op.warn(f"LiteRT refuses {lead}, whose zero point is {lead.zero_point} and not 0")

    def check_quantization(self, op: Node) -> None:
        if pair := differing_quantization(self.data_operands(op), op.outputs):
            outcome = "LiteRT refuses" if self.verifies_quantization else "changes what the copied values mean"
            op.warn(f"{pair}, which {outcome}")
        elif self.verifies_quantization and op.input(self.lead).is_quantized and not op.output().is_quantized:
            op.warn(f"LiteRT refuses {op.output()}, which lacks the quantization of {op.input(self.lead)}")

    def version(self, op: Node) -> int:
        return self.versions.get(op.input(self.lead).type, 1)

    def data_operands(self, op: Node) -> list[Tensor]:
        return [tensor for position, tensor in enumerate(op.operands) if tensor and self.role(position).kind == "data"]


def differing_quantization(operands: Sequence[Tensor], results: Sequence[Tensor]) -> str | None:
    """Words for the first two tensors that differ in scale or zero point. A result without any may yet inherit them."""
    names = {}
    for tensor in (*operands, *(result for result in results if result.scale)):
        if tensor.type.is_integer:
            names[tensor.scale, tensor.zero_point] = tensor.name
    described = [f'"{name}" has scale {scale:.9g} and zero point {zero}' for (scale, zero), name in names.items()]
    return " but ".join(described[:2]) if len(described) > 1 else None


def warn_above_rank(op: Node, most: int) -> None:
    if op.input().rank > most:
        op.warn(f"LiteRT takes up to {most} axes, and refuses {op.input()}")


def warn_if_empty(op: Node) -> None:
    if not op.input().size:
        op.warn(f"LiteRT fails on the empty {op.input()}")


def require_single(op: Node, *operands: Operand) -> None:
    """For the operands that are present."""
    for operand in operands:
        if (tensor := op.optional(operand)) and tensor.size != 1:
            raise Invalid(f"{tensor} must hold one value", operand=operand)


def require_shape(op: Node, operand: Operand, shape: Shape) -> None:
    if op.input(operand).shape != shape:
        raise Invalid(f"{op.input(operand)} must have the shape {list(shape)} to suit {op.input()}", operand=operand)


def require_least_rank(op: Node, operand: Operand, least: int) -> Shape:
    if (tensor := op.input(operand)).rank < least:
        raise Invalid(f"{tensor} must have rank {least} or more", operand=operand)
    return tensor.shape


def single_integer(op: Node, operand: Operand) -> int:
    require_single(op, operand)
    return op.integers(operand)[0]


def sizes(op: Node, operand: Operand, length: int | None = None, least: int = 0) -> Shape:
    """The values of an operand that lists sizes or factors."""
    tensor = op.input(operand)
    if length is not None and tensor.size != length:
        raise Invalid(f"{tensor} must hold {count(length, 'value')} to suit {op.input()}", operand=operand)
    if length is None and tensor.rank != 1:
        raise Invalid(f"{tensor} must have rank 1", operand=operand)
    values = op.integers(operand)
    if min(values, default=least) < least:
        raise Invalid(f"{tensor} holds {min(values)}, and its values must be {least} or more", operand=operand)
    return tuple(values)


def margins(op: Node, operand: Operand, axes: int) -> list[tuple[int, int]]:
    """The amounts before and after each axis, from paddings or crops."""
    require_shape(op, operand, (axes, 2))
    values = sizes(op, operand, 2 * axes)
    return list(zip(values[::2], values[1::2]))


def axis_of(tensor: Tensor, axis: int, *, new: bool = False, **blame: str) -> int:
    """Counts a negative axis from the end. A `new` axis may also follow the last one."""
    rank = tensor.rank + new
    if not -rank <= axis < rank:
        raise Invalid(f"axis {axis} is out of range for {tensor}", **blame)
    return axis % rank


def inserted(shape: Shape, axis: int, *new_sizes: int) -> Shape:
    return (*shape[:axis], *new_sizes, *shape[axis:])


def replaced(shape: Shape, axis: int, *new_sizes: int) -> Shape:
    return (*shape[:axis], *new_sizes, *shape[axis + 1 :])


def check_indices(indices: Array, bounds: int | Shape, operand: str) -> None:
    """`bounds` is the size of the indexed axis, or of one axis for each place along the last axis of `indices`."""
    outside = (indices < 0) | (indices >= np.asarray(bounds, np.int64))
    if outside.any():
        if isinstance(bounds, int):
            raise Invalid(f"index {indices[outside][0]} is out of range for an axis of {bounds}", operand=operand)
        first = indices[outside.any(axis=-1)][0].tolist()
        raise Invalid(f"index {first} is out of range for the shape {list(bounds)}", operand=operand)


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
