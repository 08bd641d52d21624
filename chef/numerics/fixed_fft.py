"""The real Fourier transforms of kissfft 1.3.0 in fixed point.

A complex number is a pair along the last axis. All values have the signal's type, int16 or int32, in which sums wrap.
"""

import numpy as np

from chef.model.types import Array

RADICES = (4, 2, 3, 5)  # in the order in which they are split off


def has_radices(length: int) -> bool:
    """Whether a real transform of this length can be made of `RADICES`."""
    return length >= 4 and length % 2 == 0 and 30 ** length.bit_length() % length == 0


def rfft(signal: Array) -> Array:
    """From [..., n] to the bins [..., n / 2 + 1, 2], divided by n."""
    half = signal.shape[-1] // 2
    packed = _transform(signal.reshape(*signal.shape[:-1], half, 2), _twiddles(half, -1, signal))
    k, even, odd = _parted(packed, half, -1)
    even, odd = even.astype(np.int32), odd.astype(np.int32)
    bins = np.zeros((*signal.shape[:-1], half + 1, 2), signal.dtype)
    bins[..., [0, half], 0] = _sum_and_difference(_divided(packed[..., 0, :], 2))
    bins[..., k, :] = (even + odd) >> 1
    bins[..., half - k, :] = _conjugate(even - odd) >> 1
    return bins


def irfft(bins: Array) -> Array:
    """From [..., n / 2 + 1, 2] to the signal [..., n], divided by n."""
    half = bins.shape[-2] - 1
    k, even, odd = _parted(bins, half, 1)
    packed = np.empty_like(bins[..., :half, :])
    packed[..., 0, :] = _divided(_sum_and_difference(bins[..., [0, half], 0]), 2)
    packed[..., k, :] = even + odd
    packed[..., half - k, :] = _conjugate(even - odd)
    return _transform(packed, _twiddles(half, 1, bins)).reshape(*bins.shape[:-2], 2 * half)


def _parted(z: Array, half: int, sign: int) -> tuple[Array, Array, Array]:
    """Each k up to half / 2, and the two terms that bins k and half - k are made of."""
    k = np.arange(1, half // 2 + 1)
    low, high = _divided(z[..., k, :], 2), _divided(_conjugate(z[..., half - k, :]), 2)
    return k, low + high, _product(low - high, _unit(sign * np.pi * (k / half + 0.5), z))


def _transform(z: Array, twiddles: Array) -> Array:
    """Of [..., n, 2], divided by n: first of each p-th element, and then butterflies across those p parts."""
    if (n := len(twiddles)) == 1:
        return z
    p = next(radix for radix in RADICES if n % radix == 0)
    m = n // p
    parts = _divided(_transform(z.reshape(*z.shape[:-2], m, p, 2).swapaxes(-3, -2), twiddles[::p]), p)
    turned = (_product(parts[..., q, :, :], twiddles[: q * m : q]) for q in range(1, p))
    return np.concatenate(_butterfly([parts[..., 0, :, :], *turned], twiddles[::m]), axis=-2)


def _butterfly(z: list[Array], roots: Array) -> list[Array]:
    """result[k] = sum over q of z[q] * roots[q * k % p], with the products that kissfft rounds."""
    if len(z) == 2:
        return [z[0] + z[1], z[0] - z[1]]
    outer, skew = z[1] + z[-1], z[1] - z[-1]
    if len(z) == 3:
        middle, side = z[0] - (outer >> 1), _times_i(_scaled(skew, roots[1, 1]))
        return [z[0] + outer, middle + side, middle - side]
    if len(z) == 4:
        side = _times_i(skew if roots[1, 1] > 0 else -skew)
        return [z[0] + z[2] + outer, z[0] - z[2] + side, z[0] + z[2] - outer, z[0] - z[2] - side]
    inner, inner_skew = z[2] + z[3], z[2] - z[3]
    (cos1, sin1), (cos2, sin2) = roots[1:3]
    first, second = (z[0] + _scaled(outer, a) + _scaled(inner, b) for a, b in ((cos1, cos2), (cos2, cos1)))
    first_side = _times_i(_scaled(skew, sin1) + _scaled(inner_skew, sin2))
    second_side = _times_i(_scaled(skew, sin2) - _scaled(inner_skew, sin1))
    return [z[0] + outer + inner, first + first_side, second + second_side, second - second_side, first - first_side]


def _twiddles(n: int, sign: int, like: Array) -> Array:
    return _unit(sign * 2 * np.pi * np.arange(n) / n, like)


def _unit(phases: Array, like: Array) -> Array:
    """exp(i * phase), where the largest value of the type stands for 1."""
    return np.floor(0.5 + np.iinfo(like.dtype).max * np.stack([np.cos(phases), np.sin(phases)], -1)).astype(like.dtype)


def _rounded(products: Array, like: Array) -> Array:
    """Ties go up."""
    bits = 8 * like.itemsize - 1
    return ((products + (1 << bits - 1)) >> bits).astype(like.dtype)


def _scaled(z: Array, fraction: int) -> Array:
    return _rounded(z.astype(np.int64) * fraction, z)


def _divided(z: Array, divisor: int) -> Array:
    return _scaled(z, np.iinfo(z.dtype).max // divisor)


def _product(z: Array, unit: Array) -> Array:
    wide = z.astype(np.int64)
    return _rounded(wide * unit[..., :1] + _times_i(wide) * unit[..., 1:], z)


def _times_i(z: Array) -> Array:
    return _conjugate(z)[..., ::-1]


def _conjugate(z: Array) -> Array:
    return z * np.array([1, -1], z.dtype)


def _sum_and_difference(z: Array) -> Array:
    return z[..., :1] + z[..., 1:] * np.array([1, -1], z.dtype)
