"""Checks that the rules of many ops make on their operands and results, and the groups of types that they take."""

from collections.abc import Collection, Iterable, Sequence
from itertools import zip_longest

import numpy as np

from chef.arithmetics.common.fixed_scales import departure
from chef.errors import Invalid, Unsupported, count, quoted, suggest
from chef.model import Tensor
from chef.model.types import FLOAT16, FLOAT32, INT8, INT16, INT32, INT64, UINT8, Array, Shape, TensorType
from chef.ops.base import Node, Operand

COMMON = (FLOAT32, FLOAT16, INT8, UINT8, INT16, INT32, INT64)
FLOAT8 = (TensorType.FLOAT8_E4M3FN, TensorType.FLOAT8_E5M2)
# For kernels of LiteRT that copy words of 1, 2, 4 or 8 bytes, whatever they mean.
WORDS = tuple(kind for kind in TensorType if kind.bits in (8, 16, 32, 64) and kind.dtype.kind != "O")
INDEX = (INT32, INT64)
UP_TO_32_BITS = (INT8, UINT8, INT16, TensorType.UINT16, INT32, TensorType.UINT32)
INTEGERS = (*UP_TO_32_BITS, INT64, TensorType.UINT64)


def require_known_options(stated: Iterable[str], known: Collection[str]) -> None:
    for name in stated:
        if name not in known:
            raise Invalid(f"it has no option {quoted(name)}{suggest(name, known)}", option=name)


def finite_range(kind: TensorType) -> tuple[float, float]:
    return kind.range if kind.is_integer else (float(np.finfo(kind.dtype).min), float(np.finfo(kind.dtype).max))


def same_type(*tensors: Tensor) -> TensorType:
    for tensor in tensors[1:]:
        if tensor.type != tensors[0].type:
            raise Invalid(f"{tensors[0]} and {tensor} must have the same type")
    return tensors[0].type


def same_shape(op: Node, *operands: Operand) -> Shape:
    """Of these operands, or else of all."""
    first, *others = operands or range(len(op.operands))
    for other in others:
        if op.input(other).shape != op.input(first).shape:
            raise Invalid(f"{op.input(first)} and {op.input(other)} must have the same shape", operand=other)
    return op.input(first).shape


def index_type(op: Node, option: str) -> TensorType:
    if (name := op.options[option]) not in INDEX:
        raise Invalid(f"its {option} must be int32 or int64, not {str(name).lower()}", option=option)
    return TensorType(name)


def require_rank(op: Node, operand: Operand, *ranks: int) -> Shape:
    if (tensor := op.input(operand)).rank not in ranks:
        raise Invalid(f"{tensor} must have rank {' or '.join(map(str, ranks))}", operand=operand)
    return tensor.shape


def require_scales(*tensors: Tensor) -> None:
    """For kernels that compute with one scale for each tensor."""
    for tensor in tensors:
        if not 0 < tensor.scale < float("inf"):
            raise Unsupported(f"{tensor} needs one positive quantization scale")


def common_shape(first: Sequence[int], second: Sequence[int]) -> Shape | None:
    """The one to which both broadcast."""
    pairs = list(zip_longest(reversed(first), reversed(second), fillvalue=1))
    if any(a != b and 1 not in (a, b) for a, b in pairs):
        return None
    return tuple(b if a == 1 else a for a, b in reversed(pairs))


def broadcast(*tensors: Tensor) -> Shape:
    shape = tensors[0].shape
    for tensor in tensors[1:]:
        if (wider := shape if tensor.shape == shape else common_shape(shape, tensor.shape)) is None:
            raise Invalid(f"{' and '.join(map(str, tensors))} do not broadcast")
        shape = wider
    return shape


def require_least_rank(op: Node, operand: Operand, least: int) -> Shape:
    if (tensor := op.input(operand)).rank < least:
        raise Invalid(f"{tensor} must have rank {least} or more", operand=operand)
    return tensor.shape


def require_shape(op: Node, operand: Operand, shape: Shape, meaning: str = "") -> None:
    """For an operand that is present. `meaning` names the dimensions."""
    if (tensor := op.optional(operand)) and tensor.shape != shape:
        reason = f", which is [{meaning}]" if meaning else f" to suit {op.input()}"
        raise Invalid(f"{tensor} must have the shape {list(shape)}{reason}", operand=operand)


def require_single(op: Node, *operands: Operand) -> None:
    """For the operands that are present."""
    for operand in operands:
        if (tensor := op.optional(operand)) and tensor.size != 1:
            raise Invalid(f"{tensor} must hold one value", operand=operand)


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


def axis_of(tensor: Tensor, axis: int, *, new: bool = False, **blame: str) -> int:
    """Counts a negative axis from the end. A `new` axis may also follow the last one."""
    rank = tensor.rank + new
    if not -rank <= axis < rank:
        raise Invalid(f"axis {axis} is out of range for {tensor}", **blame)
    return axis % rank


def check_indices(indices: Array, bounds: int | Shape, operand: str) -> None:
    """`bounds` is the size of the indexed axis, or of one axis for each place along the last axis of `indices`."""
    outside = (indices < 0) | (indices >= np.asarray(bounds, np.int64))
    if outside.any():
        if isinstance(bounds, int):
            raise Invalid(f"index {indices[outside][0]} is out of range for an axis of {bounds}", operand=operand)
        first = indices[outside.any(axis=-1)][0].tolist()
        raise Invalid(f"index {first} is out of range for the shape {list(bounds)}", operand=operand)


def differing_quantization(operands: Sequence[Tensor], results: Sequence[Tensor]) -> str | None:
    """Words for the first two tensors that differ in scale or zero point. A result without any may yet inherit them."""
    names = {}
    for tensor in (*operands, *(result for result in results if result.scale)):
        if tensor.type.is_integer:
            names[tensor.scale, tensor.zero_point] = tensor.name
    described = [f'"{name}" has scale {scale:.9g} and zero point {zero}' for (scale, zero), name in names.items()]
    return " but ".join(described[:2]) if len(described) > 1 else None


def require_together(op: Node, roles: Sequence[str], feature: str) -> None:
    given = [role for role in roles if op.optional(role)]
    if given and (absent := [role for role in roles if role not in given]):
        raise Invalid(f"it has {given[0]}, so {feature} also needs {', '.join(absent)}", operand=given[0])


def require_fixed(op: Node, tolerance: float = 0) -> None:
    """For a result whose scale and zero point the op fixes, where stock runtimes refuse others.

    `tolerance` is a share of the scale.
    """
    if problem := departure(op, tolerance):
        raise Unsupported(problem)


def warn_if_not_fixed(op: Node) -> None:
    """Where the kernel never looks at them."""
    if op.output().is_quantized and (problem := departure(op, 0.001)):
        op.warn(f"{problem}; the values are not rescaled")


def require_symmetric(*tensors: Tensor) -> None:
    for tensor in tensors:
        if tensor.zero_point:
            raise Unsupported(f"{tensor} has the zero point {tensor.zero_point}, and int16 kernels need 0")
