"""Arm64's instructions that round otherwise than x86's, and the requantizations that kernels make of them."""

import numpy as np

from chef.model.types import Array, ArrayLike
from chef.numerics.fixed_point import doubling_high_mul, quantize_multiplier, wrap32


@np.errstate(all="ignore")
def fused_multiply_add(a: ArrayLike, b: ArrayLike, c: ArrayLike) -> Array:
    """FMADD: a * b + c of float32 values, rounded once."""
    product, addend = np.asarray(a, np.float64) * np.asarray(b, np.float64), np.asarray(c, np.float64)
    total = np.asarray(product + addend)
    # The product is exact. A sum that is not goes to its odd neighbour, so that it cannot land on a tie of float32.
    share = total - product
    lost = (product - (total - share)) + (addend - share)
    must_move = (np.abs(lost) > 0) & (total.view(np.int64) % 2 == 0)
    return np.where(must_move, np.nextafter(total, np.copysign(np.inf, lost)), total).astype(np.float32)


def shift_right_up(values: Array, bits: Array | int) -> Array:
    """SRSHL: values / 2**bits, with ties toward +infinity."""
    return (values + (np.int64(1) << np.minimum(bits, 62) >> 1)) >> np.minimum(bits, 62)


def once_saturating(totals: Array, multipliers: Array) -> Array:
    """The whole product is rounded once, with ties toward +infinity."""
    q, shift = quantize_multiplier(multipliers)
    return np.clip(shift_right_up(totals * q, np.maximum(31 - shift, 0)), -(2**30), 2**30)


def once_in_32_bits(totals: Array, multipliers: Array) -> Array:
    """The same by SSHL, SQDMULH and SRSHL. The first wraps, for a multiplier of 1/2 or more."""
    q, shift = quantize_multiplier(multipliers)
    return shift_right_up(wrap32(totals << np.clip(shift + 1, 0, 32)) * q >> 31, np.maximum(-shift, 1))


def shifting_last(totals: Array, multipliers: Array) -> Array:
    """SQRDMULH and SQRSHL: the product with q is rounded before any shift, be it to the left."""
    q, shift = quantize_multiplier(multipliers)
    raised = doubling_high_mul(totals, q) << np.clip(shift, 0, 31)
    return np.clip(shift_right_up(raised, np.maximum(-shift, 0)), -(2**30), 2**30)
