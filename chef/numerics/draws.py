"""Seeded random values that are the same on every machine and in every release.

The stream is SplitMix64, started from the SHA-256 of the seed and a label. Every step from there to a value is
integer arithmetic or one IEEE operation, since NumPy's distributions and its log and cos vary between versions.
"""

import hashlib
from collections.abc import Callable

import numpy as np

from chef.model.types import Array, DTypeLike

_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_ROUNDS = [(np.uint64(30), np.uint64(0xBF58476D1CE4E5B9)), (np.uint64(27), np.uint64(0x94D049BB133111EB))]
_BLOCK = 1 << 14  # values made at a time, so that the intermediate arrays stay in cache


class Draws:
    """One stream. Each call continues where the last one stopped, and returns a flat array."""

    def __init__(self, seed: int, label: str) -> None:
        digest = hashlib.sha256(f"{seed}:{label}".encode("utf-8", "surrogateescape")).digest()
        self._start = np.uint64(int.from_bytes(digest[:8], "little"))
        self._drawn = 0

    def words(self, size: int) -> Array:
        state = np.arange(self._drawn + 1, self._drawn + size + 1, dtype=np.uint64) * _GAMMA + self._start
        self._drawn += size
        for shift, multiplier in _ROUNDS:
            state ^= state >> shift
            state *= multiplier
        return state ^ state >> np.uint64(31)

    def uniform(self, low: float, high: float, size: int) -> Array:
        return _in_blocks(size, np.float64, lambda n: (self.words(n) >> np.uint64(11)) * 2.0**-53 * (high - low) + low)

    def integers(self, low: int, high: int, size: int, dtype: DTypeLike = np.int64) -> Array:
        """From `low` to `high`, both included."""
        span, start = high - low + 1, np.uint64(low % 2**64)
        if span == 2**64:
            return _in_blocks(size, dtype, self.words)
        return _in_blocks(size, dtype, lambda n: self.words(n) % np.uint64(span) + start)

    def gaussian(self, mean: float, deviation: float, size: int) -> Array:
        """Each value is the sum of twelve 16-bit uniform ones, so it lies within six deviations of the mean."""

        def block(n: int) -> Array:
            total = self.words(3 * n).view(np.uint16).reshape(n, 12).astype(np.float32) @ np.ones(12, np.float32)
            return (total.astype(np.float64) - 6 * 65535) * 2.0**-16 * deviation + mean

        return _in_blocks(size, np.float64, block)


def _in_blocks(size: int, dtype: DTypeLike, make: Callable[[int], Array]) -> Array:
    values = np.empty(size, dtype)
    for start in range(0, size, _BLOCK):
        values[start : start + _BLOCK] = make(min(_BLOCK, size - start))
    return values
