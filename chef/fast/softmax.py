"""Softmax and LogSoftmax, with the scaling worked out once and the exponentials of 8-bit values in a table."""

from typing import Any, cast

import numpy as np

from chef.fast import direct
from chef.fast.paths import speeds_up
from chef.fast.requantize import rescales_twice
from chef.model.types import FLOAT16, FLOAT32, INT16, Array
from chef.numerics import softmax
from chef.numerics.fixed_point import rounding_shift_right
from chef.numerics.sums import row_sums
from chef.ops.base import Kernel, Node
from chef.ops.tflite.normalization import LogSoftmax, Softmax

_INT32_MAX = (1 << 31) - 1
_SHORT_ROW = 40


@speeds_up(Softmax)
def shares(op: Node, definition: Kernel) -> Kernel | None:
    chef = cast(Softmax, op.chef)
    kind = op.input().type
    if kind == FLOAT16 or not op.input().size:
        return None
    if kind == FLOAT32:
        return _floats(np.float32(op.options["beta"]))
    scaling = chef.scaling(op)
    if kind == INT16:
        exps, reciprocals = chef.tables(op)
        is_plain = rescales_twice(op.arithmetic) and scaling.input_multiplier >= 0 and scaling.input_left_shift < 15
        if is_plain and _is_one_short_row(op):
            return _one_short_row16(scaling, exps.tolist(), reciprocals.tolist())
        return lambda x: softmax.softmax16(x, scaling, exps, reciprocals, op.arithmetic.rescale)
    return _by_table(op, *_tables(op, scaling))


@speeds_up(LogSoftmax)
def log_shares(op: Node, definition: Kernel) -> Kernel | None:
    chef = cast(LogSoftmax, op.chef)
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
        exps /= row_sums(exps)
        return exps

    return run


def _by_table(op: Node, exps: Array, terms: Array) -> Kernel:
    """The rounding of the product and that of the shift merge, as nothing is negative. A shift of 32 leaves 0."""
    result = op.output().type
    (low, high), dtype, spare_bits = result.range, result.dtype, softmax.SUM_BITS - 1 - result.bits
    listed_exps, listed_terms = exps.tolist(), terms.tolist()

    def one_short_row(x: Array) -> Array:
        top = max(values := x.ravel().tolist())
        total = sum([listed_terms[top - value] for value in values])
        q, shift = min(_reciprocal(total, total.bit_length()), _INT32_MAX), min(total.bit_length() + spare_bits, 32)
        halves = (1 << 30) + (1 << shift + 30)
        steps = [min((listed_exps[top - value] * q + halves >> shift + 31) + low, high) for value in values]
        return np.array(steps, dtype).reshape(x.shape)

    def rows(x: Array) -> Array:
        gaps = _gaps(x)
        totals = np.add.reduce(terms.take(gaps), -1, keepdims=True)
        length = np.frexp(totals)[1].astype(np.int64)
        q, shift = np.minimum(_reciprocal(totals, length), _INT32_MAX), np.minimum(length + spare_bits, 32)
        products: Array = exps.take(gaps) * q + ((1 << 30) + (1 << shift + 30))
        return direct.clip((products >> shift + 31) + low, low, high).astype(dtype)

    return one_short_row if _is_one_short_row(op) else rows


def _reciprocal(total: Any, length: Any) -> Any:
    """`softmax.reciprocals` without its saturations, which only the last step can reach. For an int or an array."""
    half = total << 62 - length >> 31
    estimate = 1515870810 + (half * -1010580540 + (1 << 30) >> 31)  # 48/17 - 32/17 * half, with two integer bits
    for _ in range(3):
        error = (1 << 29) - (half * estimate + (1 << 30) >> 31)
        estimate += estimate * error + (1 << 30) >> 31 << 2
    return 2 * estimate


def _is_one_short_row(op: Node) -> bool:
    """Such as a classifier's, where Python's integers are quicker than the start of so many NumPy calls."""
    return op.input().shape[-1:] == (op.input().size,) and op.input().size <= _SHORT_ROW


def _one_short_row16(scaling: softmax.Scaling, exp_table: list[int], reciprocal_table: list[int]) -> Kernel:
    """`softmax16` for an arithmetic that rounds twice, and a multiplier that overflows no difference."""
    q, left, right = scaling.input_multiplier, max(scaling.input_left_shift, 0), max(-scaling.input_left_shift, 0)

    def interpolate(table: list[int], place: int) -> int:
        """Both tables are monotone, and so have no slope that wraps."""
        span = (place >> 7) + 256
        return table[span] + ((table[span + 1] - table[span]) * (place & 127) + 64 >> 7)

    def run(x: Array) -> Array:
        top = max(values := x.ravel().tolist())
        gaps = [-((value - top << left) * q + (1 << 30) >> 31) + (1 << right >> 1) >> right for value in values]
        exps = [interpolate(exp_table, max(32767 - gap, -32768)) for gap in gaps]
        shift = (total := sum(exps)).bit_length() - 1
        reciprocal = interpolate(reciprocal_table, min(((total << 17 >> shift) + 1 >> 1) - (3 << 15), 32767))
        steps = [min(exp * reciprocal + (1 << shift - 1) >> shift, 32767) for exp in exps]
        return np.array(steps, np.int16).reshape(x.shape)

    return run
