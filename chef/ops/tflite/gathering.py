"""Ops that pick elements by their indices, or find the indices of elements."""

import math

import numpy as np

from chef import limits
from chef.errors import Invalid
from chef.model.types import (
    BFLOAT16,
    BOOL,
    FLOAT16,
    FLOAT32,
    INT4,
    INT8,
    INT16,
    INT32,
    INT64,
    STRING,
    UINT8,
    UINT32,
    Array,
    Shape,
    TensorType,
)
from chef.ops.base import Kernel, Node, OpChef
from chef.ops.common.checks import COMMON, FLOAT8, INDEX, axis_of, check_indices, require_least_rank, warn_if_empty
from chef.ops.common.movement import Movement, replaced
from chef.ops.registry import register
from chef.ops.roles import Domain, setting


class _Gathering(Movement):
    operands = ("input", setting("indices"))
    setting_types = {"indices": (*INDEX, INT16)}


@register
class Gather(_Gathering):
    """The slices of the input at the indices along `axis`. The first `batch_dims` axes of both operands are paired."""

    accepts = (*COMMON, BOOL, STRING, INT4, BFLOAT16)
    versions = {INT8: 2, BOOL: 3, INT16: 4, INT4: 7, **dict.fromkeys(FLOAT8, 8)}

    def version(self, op: Node) -> int:
        by_form = 6 if op.input("indices").type == INT16 else 5 if op.options["batch_dims"] else 1
        return max(super().version(op), by_form)

    def _axes(self, op: Node) -> tuple[int, int]:
        """The indexed axis, and the number of batch axes."""
        x, indices, stated = op.input(), op.input("indices"), op.options["batch_dims"]
        axis = axis_of(x, op.options["axis"], option="axis")
        batch_dims = stated + indices.rank if stated < 0 else stated
        if not 0 <= batch_dims <= min(axis, indices.rank):
            raise Invalid(f"batch_dims {stated} is out of range for axis {axis} and {indices}", option="batch_dims")
        if x.shape[:batch_dims] != indices.shape[:batch_dims]:
            raise Invalid(f"{x} and {indices} must agree in their first {batch_dims} sizes", operand="indices")
        return axis, batch_dims

    def shapes(self, op: Node) -> Shape:
        x, indices = op.input(), op.input("indices")
        axis, batch_dims = self._axes(op)
        if indices.is_constant:
            check_indices(op.value("indices"), x.shape[axis], "indices")
        elif indices.size and not x.shape[axis]:
            warn_if_empty(op)
        if x.type == STRING and x.rank > 1:
            op.warn(f"LiteRT gathers strings only from a vector, and refuses {x}")
        if x.type == INT4 and math.prod(x.shape[axis + 1 :]) % 2:
            op.warn(f"LiteRT copies whole bytes, and gives wrong values for the odd slices of {x}")
        return replaced(x.shape, axis, *indices.shape[batch_dims:])

    def prepare(self, op: Node) -> Kernel:
        shape, result_shape, is_checked = op.input().shape, op.output().shape, op.input("indices").is_constant
        axis, batch_dims = self._axes(op)
        batches, outer = math.prod(shape[:batch_dims]), math.prod(shape[batch_dims:axis])
        picks = math.prod(op.input("indices").shape[batch_dims:])
        rows = (batches, outer, shape[axis], math.prod(shape[axis + 1 :]))

        def gather(x: Array, indices: Array) -> Array:
            if not is_checked:
                check_indices(indices, shape[axis], "indices")
            if not batch_dims or not math.prod(result_shape):
                return x.take(indices.ravel(), axis).reshape(result_shape)
            picked = np.take_along_axis(x.reshape(rows), indices.reshape(batches, 1, picks, 1), axis=2)
            return picked.reshape(result_shape)

        return gather

    def domain(self, op: Node, position: int) -> Domain | None:
        return Domain(0, op.input().shape[self._axes(op)[0]] - 1) if position else None


@register
class GatherNd(_Gathering):
    """The elements or slices of the input at the coordinates that the last axis of the indices holds."""

    accepts = (*COMMON, BOOL, STRING, BFLOAT16)
    versions = {STRING: 2, INT16: 3, BOOL: 5, **dict.fromkeys(FLOAT8, 6)}

    def version(self, op: Node) -> int:
        return max(super().version(op), 4 if op.input("indices").type == INT16 else 1)

    def _indexed_sizes(self, op: Node) -> Shape:
        shape, depth = require_least_rank(op, "input", 1), require_least_rank(op, "indices", 1)[-1]
        if depth > len(shape):
            raise Invalid(f"{op.input('indices')} has {depth} coordinates for {op.input()}", operand="indices")
        return shape[:depth]

    def shapes(self, op: Node) -> Shape:
        bounds = self._indexed_sizes(op)
        if not bounds:
            op.warn(f"LiteRT refuses {op.input('indices')}, which has no coordinates")
        elif op.input("indices").size:
            warn_if_empty(op)
        if op.input("indices").is_constant:
            check_indices(op.value("indices"), bounds, "indices")
        return op.input("indices").shape[:-1] + op.input().shape[len(bounds) :]

    def prepare(self, op: Node) -> Kernel:
        bounds, shape = self._indexed_sizes(op), op.output().shape
        if not bounds:
            return lambda x, indices: np.full(shape, x)

        def gather_nd(x: Array, indices: Array) -> Array:
            check_indices(indices, bounds, "indices")
            return x[tuple(indices.reshape(-1, len(bounds)).T)].reshape(shape)

        return gather_nd

    def domain(self, op: Node, position: int) -> Domain | None:
        return Domain(0, min(self._indexed_sizes(op), default=1) - 1) if position else None


@register
class Where(OpChef):
    """The coordinates of the elements that are true or not zero, one in each row."""

    operands = ("condition",)
    accepts = (BOOL, FLOAT32, FLOAT16, INT8, UINT8, INT32, UINT32, INT64)
    needs_symmetry = True

    def types(self, op: Node) -> TensorType:
        return INT64

    def version(self, op: Node) -> int:
        return 1 if op.input().type == BOOL else 2

    def shapes(self, op: Node) -> Shape:
        rank = len(require_least_rank(op, "condition", 1))
        return int(np.count_nonzero(op.value("condition"))) if op.input().is_constant else -1, rank

    def prepare(self, op: Node) -> Kernel:
        def where(condition: Array) -> Array:
            limits.check_tensor_bytes(8 * condition.ndim * int(np.count_nonzero(condition)), "its result")
            return np.argwhere(condition).astype(np.int64, order="C")

        return where
