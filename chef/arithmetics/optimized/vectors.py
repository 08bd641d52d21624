"""The vector loops of the optimized kernels, which round in their own way and leave a tail to scalar code."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from chef.model.types import Array, ArrayLike, Shape
from chef.numerics.fixed_point import doubling_high_mul, multiply_by_quantized, quantize_multiplier, wrap32


def in_blocks(length: int, width: int) -> Array:
    """For each place in a row, whether a loop over blocks of `width` reaches it."""
    return np.arange(length) < length - length % width


def rescale_up(values: Array, q: ArrayLike, shift: ArrayLike) -> Array:
    """As `multiply_by_quantized`, but the last shift sends ties toward +infinity."""
    shift = np.asarray(shift, np.int64)
    left, right = np.clip(shift, 0, 32), np.maximum(-shift, 0)
    return (doubling_high_mul(wrap32(values << left), q) + (1 << right >> 1)) >> right


def twice_up(totals: Array, multipliers: Array) -> Array:
    """The rounding of ruy's matrix products on x86, and of LiteRT's own product with one column everywhere."""
    return rescale_up(totals, *quantize_multiplier(multipliers))


@dataclass(frozen=True)
class Blocks:
    """A rounding that is `twice_up` in the blocks of a row, and that of the reference kernels in its tail."""

    width: int
    is_flat: bool = False  # the whole tensor is one row, and has one multiplier

    def __call__(self, totals: Array, multipliers: Array) -> Array:
        rows = totals.reshape(-1) if self.is_flat else totals
        end = rows.shape[-1] - rows.shape[-1] % self.width
        q, shift = quantize_multiplier(multipliers[:1] if self.is_flat else multipliers)
        scaled = rescale_up(rows, q, shift)
        if end < rows.shape[-1]:
            tail = slice(end if q.size > 1 else 0, None)
            scaled[..., end:] = multiply_by_quantized(rows[..., end:], q[tail], shift[tail])
        return scaled.reshape(totals.shape)


class Rows(NamedTuple):
    """How a kernel of two operands cuts its result into rows."""

    length: int
    has_one_value: bool  # one operand is the same all along a row


def broadcast_rows(first: Shape, second: Shape) -> Rows | None:
    """None where the shapes take more than five nested loops, and so are left to the reference kernel."""
    rank = max(len(first), len(second))
    pairs = [*zip(*((1,) * (rank - len(shape)) + shape for shape in (first, second)))]
    if next((a != 1 for a, b in reversed(pairs) if a != b), False):
        pairs = [(b, a) for a, b in pairs]
    loops = []  # from the innermost: shared axes, those that the first lacks, shared, that the second lacks, shared
    for lacking in (None, 0, None, 1, None):
        sizes = []
        while pairs and (pairs[-1][0] == pairs[-1][1] if lacking is None else pairs[-1][lacking] == 1):
            sizes.append(max(pairs.pop()))
        loops.append(math.prod(sizes))
    if pairs:
        return None
    return Rows(loops[0], False) if loops[0] > 1 else Rows(loops[1], True)
