"""Checks that the rules of many ops make on their operands and results."""

from chef.errors import Invalid, Unsupported
from chef.model.tensor import Quantization, Tensor
from chef.model.types import Shape, TensorType
from chef.ops.base import Node


def same_type(*tensors: Tensor) -> TensorType:
    for tensor in tensors[1:]:
        if tensor.type != tensors[0].type:
            raise Invalid(f"{tensors[0]} and {tensor} must have the same type")
    return tensors[0].type


def require_type(op: Node, operand: int | str, *kinds: TensorType) -> None:
    """For an operand that is present."""
    if (tensor := op.optional(operand)) and tensor.type not in kinds:
        raise Invalid(f"{tensor} must be {' or '.join(map(str, kinds))}", operand=operand)


def require_rank(op: Node, operand: int | str, *ranks: int) -> Shape:
    if (tensor := op.input(operand)).rank not in ranks:
        raise Invalid(f"{tensor} must have rank {' or '.join(map(str, ranks))}", operand=operand)
    return tensor.shape


def require_scales(*tensors: Tensor) -> None:
    """For kernels that compute with one scale for each tensor."""
    for tensor in tensors:
        if not 0 < tensor.scale < float("inf"):
            raise Unsupported(f"{tensor} needs one positive quantization scale")


def resolve_axis(axis: int, rank: int) -> int:
    if not -rank <= axis < rank:
        raise Invalid(f"axis {axis} is out of range for rank {rank}")
    return axis % rank


def broadcast(*tensors: Tensor) -> Shape:
    shape = tensors[0].shape
    for tensor in tensors[1:]:
        if tensor.shape != shape:
            rank = max(len(shape), tensor.rank)
            pairs = list(zip((1,) * (rank - len(shape)) + shape, (1,) * (rank - tensor.rank) + tensor.shape))
            if any(a != b and 1 not in (a, b) for a, b in pairs):
                raise Invalid(f"{' and '.join(map(str, tensors))} do not broadcast")
            shape = tuple(b if a == 1 else a for a, b in pairs)
    return shape


def require_fixed(op: Node, tolerance: float = 0) -> None:
    """For a result whose scale and zero point the op fixes, where LiteRT refuses others.

    `tolerance` is a share of the scale.
    """
    if problem := _departure(op, tolerance):
        raise Unsupported(problem)


def warn_if_not_fixed(op: Node) -> None:
    """Where LiteRT never looks at them."""
    if op.output().is_quantized and (problem := _departure(op, 0.001)):
        op.warn(f"{problem}; as in LiteRT, the values are not rescaled")


def _departure(op: Node, tolerance: float) -> str | None:
    result, fixed = op.output(), op.chef.quantization(op, 0) or Quantization()
    if not result.type.is_integer or len(fixed.scale) != 1:
        return None
    wanted = result.like(quant=fixed)
    if abs(result.scale - wanted.scale) <= tolerance * wanted.scale and result.zero_point == wanted.zero_point:
        return None
    return (
        f"{result} must have scale {wanted.scale:.9g} and zero point {wanted.zero_point}, "
        f"not {result.scale:.9g} and {result.zero_point}"
    )
