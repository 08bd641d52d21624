"""Checks that all recurrent ops make on their operands."""

from collections.abc import Sequence

from chef.errors import Invalid, Unsupported
from chef.model.types import FLOAT32, INT8, UINT8, Shape
from chef.ops.base import Node
from chef.ops.common.checks import require_scales, require_type


def require_shape(op: Node, role: str, shape: Shape, meaning: str) -> None:
    """For an operand that is present. `meaning` names the dimensions."""
    if (tensor := op.optional(role)) and tensor.shape != shape:
        raise Invalid(f"{tensor} must have the shape {list(shape)}, which is [{meaning}]", operand=role)


def require_together(op: Node, roles: Sequence[str], feature: str) -> None:
    given = [role for role in roles if op.optional(role)]
    if given and (absent := [role for role in roles if role not in given]):
        raise Invalid(f"it has {given[0]}, so {feature} also needs {', '.join(absent)}", operand=given[0])


def check_float_or_hybrid(op: Node, roles: Sequence[str]) -> None:
    """The weights beside a float input are all float32, or all 8-bit with one scale each."""
    given = [role for role in roles if op.optional(role)]
    first = op.input(given[0])
    if first.type not in (FLOAT32, INT8, UINT8):
        raise Unsupported(f"{first} must be float32, int8 or uint8 beside a float input", operand=given[0])
    for role in given:
        require_type(op, role, first.type)
        if first.type != FLOAT32:
            require_scales(op.input(role))


def warn_of_fixed_state(op: Node) -> None:
    for role, tensor in zip(op.chef.roles, op.operands):
        if tensor and role.kind == "state" and not tensor.is_variable:
            op.warn(f"LiteRT refuses its {role.name} without is_variable; chef starts each run from the given value")


def warn_of_operand_count(op: Node, *counts: int) -> None:
    if len(op.operands) not in counts:
        wanted = " or ".join(map(str, counts))
        op.warn(f"LiteRT needs {wanted} inputs, with null for the absent ones, and it has {len(op.operands)}")


def warn_of_empty(op: Node, kind: str) -> None:
    """Of the operands whose role has that kind."""
    for role, tensor in zip(op.chef.roles, op.operands):
        if tensor and role.kind == kind and not tensor.size:
            op.warn(f"LiteRT crashes or gives wrong values on the empty {tensor}")
            return
