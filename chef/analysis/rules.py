"""Applies an op's rules, with the checks that hold for every op."""

from typing import TypeVar

from chef import limits
from chef.errors import Invalid, OpError, count
from chef.model.graph import Operator
from chef.model.model import Model
from chef.model.packing import pack
from chef.model.tensor import Buffer, Tensor
from chef.model.types import FLOAT16, FLOAT32, Array, Shape, TensorType
from chef.ops.base import Node, NotKnown
from chef.ops.registry import chef_of

_T = TypeVar("_T")


def bind(operator: Operator, model: Model) -> Node:
    """The operator for its op's rules, with its tensors as they are declared."""
    return Node(chef_of(operator), operator, model, {})


def check_counts(op: Node) -> None:
    """The numbers of operands and results."""
    roles, results = op.chef.roles, op.chef.results
    least_operands, least_results = op.chef.least_counts
    if len(op.operands) < least_operands or (len(op.operands) > len(roles) and not (roles and roles[-1].variadic)):
        names = ", ".join(role.name + "?" * role.optional + "..." * role.variadic for role in roles)
        given = len(op.inputs) if len(op.operands) < least_operands else len(op.operands)
        raise Invalid(f"it has {count(given, 'input')}, and {op.chef.name} takes ({names})")
    for position, tensor in enumerate(op.operands):
        if tensor is None and not op.chef.role(position).optional:
            op.input(position)
    if len(op.results) < least_results or (len(op.results) > len(results) and not (results and results[-1][-1] == "*")):
        raise Invalid(f"it has {count(len(op.results), 'output')}, and {op.chef.name} gives ({', '.join(results)})")


def widen_float16(op: Node) -> bool:
    """Show float16 tensors as float32 to an op that has no float16 form of its own. True if there were any."""
    accepts = op.chef.accepts
    if FLOAT32 not in accepts or FLOAT16 in accepts or all(tensor.type != FLOAT16 for tensor in op.inputs):
        return False
    if any(t and t.type == FLOAT32 and op.chef.role(n).kind != "setting" for n, t in enumerate(op.operands)):
        return False  # a mix of the two, which the op's own rules judge
    known: dict[Tensor, Array] = {}

    def widened(tensor: Tensor | None) -> Tensor | None:
        if tensor is None or tensor.type != FLOAT16:
            if tensor and tensor in op.known:
                known[tensor] = op.known[tensor]
            return tensor
        wide = tensor.like(type=FLOAT32, buffer=None, sparsity=None)
        if tensor in op.known:
            known[wide] = op.known[tensor].astype("f4")
        elif tensor.is_constant:
            wide.buffer = Buffer(pack(tensor.values(), FLOAT32))
        return wide

    op.operands, op.results = [*map(widened, op.operands)], [*map(widened, op.results)]
    op.known = known
    return True


def result_types(op: Node) -> list[TensorType]:
    kinds = op.chef.types(op)
    return _each(op, [kinds] * len(op.results) if isinstance(kinds, TensorType) else list(kinds))


def result_shapes(op: Node) -> list[Shape]:
    """Raises NotKnown if they depend on a value that only a run can tell."""
    for tensor in op.inputs:
        if tensor.rank > limits.RANK:
            raise limits.exceeded("rank", limits.RANK, f'"{tensor.name}"')
        if tensor.shape and min(tensor.shape) < 0:
            raise Invalid(f"{tensor} has a negative dimension")
    shapes = op.chef.shapes(op)
    shapes = _each(op, [shapes] * len(op.results) if isinstance(shapes, tuple) else shapes)
    for shape in shapes:
        if len(shape) > limits.RANK:
            raise limits.exceeded("rank", limits.RANK, "its result")
        if not all(-1 <= size < 1 << 31 for size in shape):
            raise Invalid(f"its result would have the shape {list(shape)}")
    return [tuple(map(int, shape)) for shape in shapes]


def _each(op: Node, answers: list[_T]) -> list[_T]:
    if len(answers) != len(op.results):
        raise Invalid(f"it has {count(len(op.results), 'output')}, and gives {len(answers)}")
    return answers


def lowest_version(operator: Operator, model: Model) -> int:
    """1 for an operator that is too broken to tell."""
    try:
        check_counts(op := bind(operator, model))
        return op.chef.version(op)
    except (OpError, NotKnown):
        return 1


def assign_versions(model: Model) -> None:
    """Give each operator that has no version the lowest one that it needs."""
    for operator in model.operators():
        if operator.version is None:
            operator.version = lowest_version(operator, model)
