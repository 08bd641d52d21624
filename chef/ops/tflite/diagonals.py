"""Ops on the diagonals of the matrices in a tensor's last two axes."""

import math
from typing import TYPE_CHECKING

import numpy as np

from chef.errors import Invalid
from chef.formats.flatbuffer import flex
from chef.model.types import BOOL, INT64, UINT32, Array, Shape
from chef.ops.base import Kernel, Node
from chef.ops.common.movement import (
    COMMON,
    INDEX,
    Movement,
    require_least_rank,
    require_shape,
    require_single,
    single_integer,
    zero_of,
)
from chef.ops.custom.base import TflchefCustom
from chef.ops.registry import register
from chef.ops.roles import Domain, setting

if TYPE_CHECKING:
    from chef.schemas.messages import Operation


@register
class MatrixDiag(Movement):
    """Square matrices of stored zeros, with the input's last axis as their diagonals."""

    operands = ("diagonal",)
    accepts = (*COMMON, UINT32)
    moves_data = False
    shares_quantization = True
    needs_symmetry = True

    def check(self, op: Node) -> None:
        super().check(op)
        if op.output().zero_point:
            op.warn(f"it writes stored zeros, as LiteRT does, whatever the zero point of {op.output()}")

    def shapes(self, op: Node) -> Shape:
        shape = require_least_rank(op, "diagonal", 1)
        return *shape, shape[-1]

    def prepare(self, op: Node) -> Kernel:
        shape = op.output().shape
        return lambda diagonal: _with_diagonal(np.zeros(shape, diagonal.dtype), diagonal)


@register
class MatrixSetDiag(Movement):
    """The input with the main diagonal of each matrix replaced."""

    operands = ("input", "diagonal")
    accepts = MatrixDiag.accepts

    def shapes(self, op: Node) -> Shape:
        *batch, rows, columns = shape = require_least_rank(op, "input", 2)
        wanted = (*batch, min(rows, columns))
        if op.input("diagonal").size < math.prod(wanted):
            require_shape(op, "diagonal", wanted)
        if op.input("diagonal").shape != wanted:
            op.warn(f"{op.input('diagonal')} is not of the shape {list(wanted)}; as in LiteRT, it is read flat")
        return shape

    def prepare(self, op: Node) -> Kernel:
        *batch, rows, columns = op.input().shape
        shape = (*batch, min(rows, columns))
        return lambda x, diagonal: _with_diagonal(x.copy(), diagonal.ravel()[: math.prod(shape)].reshape(shape))


def _with_diagonal(matrices: Array, diagonal: Array) -> Array:
    if diagonal.size:
        places = np.arange(diagonal.shape[-1])
        matrices[..., places, places] = diagonal
    return matrices


@register
class MatrixBandPart(TflchefCustom, Movement):
    """Zeros all but num_lower diagonals below the main one and num_upper above it. A negative number keeps all."""

    operands = ("input", setting("num_lower", INT64), setting("num_upper", INT64))
    accepts = (*COMMON, BOOL)
    setting_types = {"num_lower": INDEX, "num_upper": INDEX}
    moves_data = False
    shares_quantization = True

    def tflchef_payload(self, operation: "Operation") -> bytes:
        return flex.encode({"T": 0, "Tindex": 4})

    def shapes(self, op: Node) -> Shape:
        require_single(op, "num_lower", "num_upper")
        return require_least_rank(op, "input", 2)

    def prepare(self, op: Node) -> Kernel:
        rows, columns = op.input().shape[-2:]
        lower, upper = _band_width(op, "num_lower", rows), _band_width(op, "num_upper", columns)
        if not op.input().size:
            return lambda x, *widths: x
        band = np.tri(rows, columns, upper, bool) & ~np.tri(rows, columns, -lower - 1, bool)
        zero = zero_of(op.output())
        return lambda x, *widths: np.where(band, x, zero)

    def domain(self, op: Node, position: int) -> Domain | None:
        return Domain(-1, min(op.input().shape[-2:])) if position else None


def _band_width(op: Node, operand: str, most: int) -> int:
    if (width := single_integer(op, operand)) > most:
        raise Invalid(f"{operand} is {width}, and may be at most {most} for {op.input()}", operand=operand)
    return most if width < 0 else width
