"""FarmHash's Fingerprint64, of many keys of one length at once."""

from collections.abc import Callable

import numpy as np

from chef.model.types import Array

_K0, _K1, _K2 = 0xC3A5C85C97CB3127, 0xB492B66FBE98F273, 0x9AE16A3B2F90404F

Fetch = Callable[[int], Array]  # the 64-bit word of each key at a byte offset, which counts from the end if negative


def fingerprint64(keys: Array) -> Array:
    """A uint64 for each row of a uint8 matrix that is at least 4 bytes wide."""
    length = keys.shape[1]

    def fetch(offset: int, width: int = 8) -> Array:
        field = keys[:, offset % length :][:, :width]
        return np.ascontiguousarray(field).view(f"<u{width}")[:, 0].astype(np.uint64)

    factor = _u64(_K2 + 2 * length)
    if length < 8:
        return _mix(_u64(length) + (fetch(0, 4) << _u64(3)), fetch(-4, 4), factor)
    if length <= 16:
        a, b = fetch(0) + _u64(_K2), fetch(-8)
        return _mix(_rotate(b, 37) * factor + a, (_rotate(a, 25) + b) * factor, factor)
    if length > 64:
        return _in_blocks(fetch, length)
    a = fetch(0) * _u64(_K1 if length <= 32 else _K2)
    y, z = _spread(a, fetch(8), fetch(-8) * factor, fetch(-16) * _u64(_K2), _u64(_K2))
    z = _mix(y, z, factor)
    if length <= 32:
        return z
    return _mix(
        *_spread(fetch(16) * factor, fetch(24), (y + fetch(-32)) * factor, (z + fetch(-24)) * factor, a), factor
    )


def _in_blocks(fetch: Fetch, length: int) -> Array:
    """64 bytes at a time. The last block overlaps the one before it, and is mixed with other factors."""
    x, y = _u64(81 * _K2) + fetch(0), _u64(81 * _K1 + 113)
    z = _fold(y * _u64(_K2) + _u64(113)) * _u64(_K2)
    v0 = v1 = w0 = w1 = _u64(0)
    factor, weight = _u64(_K1), _u64(1)
    for start in [*range(0, length - 64, 64), -64]:
        if start < 0:
            factor, weight = _u64(_K1) + ((z & _u64(0xFF)) << _u64(1)), _u64(9)
            w0 = w0 + _u64((length - 1) % 64)
            v0 = v0 + w0
            w0 = w0 + v0
        x = _rotate(x + y + v0 + fetch(start + 8), 37) * factor ^ w1 * weight
        y = _rotate(y + v1 + fetch(start + 48), 42) * factor + v0 * weight + fetch(start + 40)
        z = _rotate(z + w0, 33) * factor
        v0, v1 = _absorb(fetch, start, v1 * factor, x + w0)
        w0, w1 = _absorb(fetch, start + 32, z + w1, y + fetch(start + 16))
        x, z = z, x
    return _mix(_mix(v0, w0, factor) + _fold(y) * _u64(_K0) + z, _mix(v1, w1, factor) + x, factor)


def _absorb(fetch: Fetch, start: int, a: Array, b: Array) -> tuple[Array, Array]:
    """Takes 32 bytes into a pair of words."""
    first, last = a + fetch(start), fetch(start + 24)
    total = first + fetch(start + 8) + fetch(start + 16)
    return total + last, _rotate(b + first + last, 21) + _rotate(total, 44) + first


def _spread(a: Array, b: Array, c: Array, d: Array, salt: Array) -> tuple[Array, Array]:
    return _rotate(a + b, 43) + _rotate(c, 30) + d, a + _rotate(b + salt, 18) + c


def _mix(a: Array, b: Array, factor: Array) -> Array:
    return _fold((b ^ _fold((a ^ b) * factor)) * factor) * factor


def _fold(words: Array) -> Array:
    return words ^ words >> _u64(47)


def _rotate(words: Array, bits: int) -> Array:
    return words >> _u64(bits) | words << _u64(64 - bits)


def _u64(number: int) -> Array:
    """An array, since NumPy's scalars warn when they wrap."""
    return np.array([number % 2**64], np.uint64)
