"""Softmax and LogSoftmax, with the scaling worked out once and the exponentials of 8-bit values in a table."""

from typing import Any

import numpy as np

from chef.fast.paths import speeds_up
from chef.model.types import FLOAT16, FLOAT32, INT16, Array
from chef.numerics import softmax
from chef.numerics.fixed_point import rounding_shift_right
from chef.ops.base import Kernel, Node
from chef.ops.tflite.normalization import LogSoftmax, Softmax


@speeds_up(Softmax)
def shares(op: Node, definition: Kernel) -> Kernel | None:
    chef: Any = op.chef
    kind = op.input().type
    if kind == FLOAT16 or not op.input().size:
        return None
    if kind == FLOAT32:
        return _floats(np.float32(op.options["beta"]))
    scaling = chef.scaling(op)
    if kind == INT16:
        exps, reciprocals = chef.tables(op)
        return lambda x: softmax.softmax16(x, scaling, exps, reciprocals, op.arithmetic.rescale)
    return _by_table(op, *_tables(op, scaling))


@speeds_up(LogSoftmax)
def log_shares(op: Node, definition: Kernel) -> Kernel | None:
    chef: Any = op.chef
    if not (op.input().type.is_integer and op.input().size):
        return None
    scaling, result = chef.scaling(op), op.output().type
    _, terms = _tables(op, scaling)

    def run(x: Array) -> Array:
        gaps = _gaps(x)
        totals = np.add.reduce(terms.take(gaps), -1, keepdims=True)
        return softmax.log_shares(-gaps, totals, scaling, result, op.arithmetic.rescale)

    return run


def _gaps(x: Array) -> Array:
    """How far each 8-bit element is below its row's maximum."""
    return (np.maximum.reduce(x, -1, keepdims=True) - x).view(np.uint8).astype(np.int64)


def _tables(op: Node, scaling: softmax.Scaling) -> tuple[Array, Array]:
    """For each gap: its exponential, and that as a term of the sum."""
    exps = softmax.exponentials8(-np.arange(256, dtype=np.int64), scaling, op.arithmetic.rescale)
    return exps, rounding_shift_right(exps, softmax.SUM_BITS)


def _floats(beta: np.float32) -> Kernel:
    is_scaled = bool(beta != 1)

    def run(x: Array) -> Array:
        exps = x - np.fmax.reduce(x, -1, keepdims=True)
        if is_scaled:
            exps *= beta
        np.exp(exps, out=exps)
        exps /= np.add.reduce(exps, -1, keepdims=True)
        return exps

    return run


def _by_table(op: Node, exps: Array, terms: Array) -> Kernel:
    result = op.output().type
    (low, high), dtype, spare_bits = result.range, result.dtype, softmax.SUM_BITS - 1 - result.bits

    def run(x: Array) -> Array:
        gaps = _gaps(x)
        totals = np.add.reduce(terms.take(gaps), -1, keepdims=True)
        q, length = _reciprocal_of_one(totals.item()) if totals.size == 1 else softmax.reciprocals(totals)
        # The rounding of the product and that of the shift merge, as nothing is negative. 32 already leaves 0.
        shift = length + spare_bits
        shift -= (shift > 32) * (shift - 32)
        products: Array = exps.take(gaps) * q + ((1 << 30) + (1 << shift + 30))
        return np.minimum((products >> shift + 31) + low, high).astype(dtype)

    return run


def _reciprocal_of_one(total: int) -> tuple[int, int]:
    """`reciprocals` for a classifier's single row, where its 70 NumPy calls would take most of the op's time."""
    length = total.bit_length()
    half = total << 31 >> length
    estimate = 1515870810 + (half * -1010580540 + (1 << 30) >> 31)  # 48/17 - 32/17 * half, with two integer bits
    for _ in range(3):
        error = (1 << 29) - (half * estimate + (1 << 30) >> 31)
        estimate += estimate * error + (1 << 30) >> 31 << 2
    return min(2 * estimate, (1 << 31) - 1), length
