"""Scaling integers by a real number, as TFLite's kernels do. Arrays are int64 and hold int32 values."""

import numpy as np

from chef.model.types import Array, ArrayLike, DTypeLike


def round_half_away(values: ArrayLike) -> Array:
    """C's `round`, in the precision of `values`. NumPy's own sends ties to the even neighbour."""
    values = np.asarray(values)
    kind = values.dtype if values.dtype.kind == "f" else np.dtype(np.float64)
    # A whole half would carry the last number before a tie across it, as the sum is rounded.
    almost_half = np.nextafter(kind.type(0.5), kind.type(0))
    return np.trunc(values + np.copysign(almost_half, values))


def quantize_multiplier(real: ArrayLike) -> tuple[Array, Array]:
    """(q, shift) with real = q * 2**(shift - 31) and q in [2**30, 2**31), or (0, 0) for what is too small.

    So is what is not finite, on x86.
    """
    fraction, shift = np.frexp(np.where(np.isfinite(real), np.asarray(real, np.float64), 0))
    q = round_half_away(fraction * 2.0**31).astype(np.int64)
    carried = q == 1 << 31
    q, shift = np.where(carried, q >> 1, q), shift.astype(np.int64) + carried
    return np.where(shift < -31, 0, q), np.where(shift < -31, 0, shift)


def wrap32(values: ArrayLike) -> Array:
    """What an int32 register keeps of each value."""
    return np.asarray(values, np.int64).astype(np.int32).astype(np.int64)


def to_int32(reals: ArrayLike) -> Array:
    """C's cast, toward zero. x86 turns NaN, and all that is beyond int32 on either side, into the lowest integer."""
    return np.where(np.abs(reals) < 2.0**31, reals, -(2.0**31)).astype(np.int64)


def doubling_high_mul(a: ArrayLike, b: ArrayLike) -> Array:
    """a * b / 2**31, with ties toward +infinity. The one product that overflows, of two INT32_MINs, saturates."""
    return np.minimum((np.asarray(a, np.int64) * np.asarray(b, np.int64) + (1 << 30)) >> 31, (1 << 31) - 1)


def rounding_shift_right(values: ArrayLike, bits: ArrayLike) -> Array:
    """values / 2**bits, with ties away from zero."""
    values, bits = np.asarray(values, np.int64), np.asarray(bits, np.int64)
    half = (1 << bits) >> 1
    return (values + half - ((values < 0) & (bits > 0))) >> bits


def unchecked_shift_right(values: Array, bits: Array | int, word: DTypeLike = np.int32) -> Array:
    """`rounding_shift_right` as compiled, for kernels that pass it counts outside their word and so get nonsense.

    The processor takes the count modulo 32 for the shift, and modulo 64 for the mask of the bits that are lost.
    """
    mask = np.asarray((np.int64(1) << (bits & 63)) - 1).astype(word).astype(np.int64)
    return (values >> (bits & 31)) + ((values & mask) > (mask >> 1) + (values < 0))


def multiply_by_quantized(values: ArrayLike, q: ArrayLike, shift: ArrayLike) -> Array:
    """An int32 times a quantized multiplier, rounded twice: once for q and once for the shift.

    x86 takes the count of a left shift modulo 32.
    """
    shift = np.asarray(shift, np.int64)
    raised = wrap32(np.asarray(values, np.int64) << (np.maximum(shift, 0) & 31))
    return unchecked_shift_right(doubling_high_mul(raised, q), np.maximum(-shift, 0))


def gain(real: ArrayLike) -> Array:
    """What `multiply_by_quantized` raises a value by, before it lowers it again. That must fit an int32."""
    return 2.0 ** (np.floor(np.log2(np.maximum(np.abs(real), 0.5))) + 1)


def multiply_wide_by_quantized(values: ArrayLike, q: ArrayLike, shift: ArrayLike) -> Array:
    """The same for the int64 accumulators of 16x8 kernels: q is cut to 16 bits, and there is one rounding.

    x86 takes the count of each shift modulo 64.
    """
    q = np.asarray(q, np.int64)
    reduced = np.where(q < 0x7FFF0000, (q + (1 << 15)) >> 16, 0x7FFF)
    bits = 15 - np.asarray(shift, np.int64)
    return wrap32((np.asarray(values, np.int64) * reduced + (1 << (bits - 1 & 63))) >> (bits & 63))
