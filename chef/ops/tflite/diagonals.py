"""Ops on the diagonals of the matrices in a tensor's last two axes."""

import math
from collections.abc import Iterator

import numpy as np

from chef.model.types import UINT32, Array, Shape
from chef.ops.base import Node
from chef.ops.common.checks import COMMON, require_least_rank, require_shape
from chef.ops.common.movement import Movement, merged
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.registry import register
from chef.ops.shrinking import Change


@register
class MatrixDiag(Movement):
    """Square matrices of stored zeros, with the input's last axis as their diagonals."""

    operands = ("diagonal",)
    accepts = (*COMMON, UINT32)
    moves_data = False
    needs_symmetry = True
    frequency = 0.3

    def shapes(self, op: Node) -> Shape:
        shape = require_least_rank(op, "diagonal", 1)
        return *shape, shape[-1]

    def definition(self, op: Node, diagonal: Array) -> Array:
        """result[..., i, j] = diagonal[..., i] if i = j, and else a stored 0, whatever the zero point.

        Upstream: matrix_diag::FillDiagImpl.
        """
        return _with_diagonal(np.zeros(op.output().shape, diagonal.dtype), diagonal)

    def draw(self, draw: Draw) -> Instance:
        *batch, length = draw.input_shape(1, 4, may_be_empty=True)
        return Instance([Operand((*batch, min(length, 33) if draw.flowing is None else length))])


@register
class MatrixSetDiag(Movement):
    """The input with the main diagonal of each matrix replaced."""

    operands = ("input", "diagonal")
    accepts = MatrixDiag.accepts
    frequency = 0.3

    def shapes(self, op: Node) -> Shape:
        *batch, rows, columns = shape = require_least_rank(op, "input", 2)
        wanted = (*batch, min(rows, columns))
        if op.input("diagonal").size < math.prod(wanted):
            require_shape(op, "diagonal", wanted)
        if op.input("diagonal").shape != wanted:
            op.warn(f"{op.input('diagonal')} is not of the shape {list(wanted)}, and is read flat")
        return shape

    def definition(self, op: Node, x: Array, diagonal: Array) -> Array:
        """result[..., i, j] = diagonal[..., i] if i = j, and else input[..., i, j].

        A diagonal of another shape is read flat, and must have enough values.

        Upstream: matrix_set_diag::FillDiagImpl.
        """
        shape = (*x.shape[:-2], min(x.shape[-2:]))
        return _with_diagonal(x.copy(), diagonal.ravel()[: math.prod(shape)].reshape(shape))

    def draw(self, draw: Draw) -> Instance:
        *batch, rows, columns = shape = draw.input_shape(2, may_be_empty=True)
        return Instance([Operand(shape), Operand((*batch, min(rows, columns)))])

    def shrink(self, op: Node) -> Iterator[Change]:
        *batch, rows, columns = op.input().shape
        for fewer in [(), merged(tuple(batch))][: len(batch)]:
            yield Change({"input": (*fewer, rows, columns), "diagonal": (*fewer, min(rows, columns))})


def _with_diagonal(matrices: Array, diagonal: Array) -> Array:
    if diagonal.size:
        places = np.arange(diagonal.shape[-1])
        matrices[..., places, places] = diagonal
    return matrices
