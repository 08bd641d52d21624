"""Philox 4x32-10 and Threefry 2x32-20 (Salmon et al., 2011): random words as a function of a key and a counter.

Keys and counters are Python integers, whose low 32 bits are the first word.
"""

import numpy as np

from chef.model.types import Array

_WORD = 2**32
_THREEFRY_ROTATIONS = ((13, 15, 26, 6), (17, 29, 16, 24))


def philox(key: int, counter: int, high_counter: int, size: int) -> Array:
    """`size` words: four for each value of the low 64 bits of the counter, from `counter` on."""
    a, b = _counter_words(counter, -(-size // 4))
    c, d = (np.full_like(a, word) for word in _words(high_counter))
    key0, key1 = _words(key)
    for _ in range(10):
        low0, high0 = _halves(a.astype(np.uint64) * np.uint64(0xD2511F53))
        low1, high1 = _halves(c.astype(np.uint64) * np.uint64(0xCD9E8D57))
        a, b, c, d = high1 ^ b ^ np.uint32(key0), low1, high0 ^ d ^ np.uint32(key1), low0
        key0, key1 = (key0 + 0x9E3779B9) % _WORD, (key1 + 0xBB67AE85) % _WORD
    return np.stack([a, b, c, d], axis=1).ravel()[:size]


def threefry(key: int, counter: int, size: int) -> Array:
    """`size` words: two for each value of the counter, from `counter` on."""
    key0, key1 = _words(key)
    keys = (key0, key1, key0 ^ key1 ^ 0x1BD11BDA)
    a, b = _counter_words(counter, -(-size // 2))
    a, b = a + np.uint32(key0), b + np.uint32(key1)
    for group in range(1, 6):
        for bits in _THREEFRY_ROTATIONS[(group - 1) % 2]:
            a = a + b
            b = (b << np.uint32(bits) | b >> np.uint32(32 - bits)) ^ a
        a, b = a + np.uint32(keys[group % 3]), b + np.uint32((keys[(group + 1) % 3] + group) % _WORD)
    return np.stack([a, b], axis=1).ravel()[:size]


def uniform_float32(words: Array) -> Array:
    """In [0, 1), from the low 23 bits of each word."""
    return (words & np.uint32(2**23 - 1)).astype(np.float32) * np.float32(2.0**-23)


def uniform_float64(words: Array) -> Array:
    """In [0, 1), from the low 52 bits of each pair of words, of which the first is the higher."""
    return (words[::2] & np.uint32(2**20 - 1)) * 2.0**-20 + words[1::2] * 2.0**-52


def normal_float32(words: Array) -> Array:
    """Box and Muller's transform of each pair of words. It is computed in float64, so that machines agree."""
    uniform = uniform_float32(words).astype(np.float64)
    radius = np.sqrt(-2 * np.log(np.maximum(uniform[::2], 1e-7)))
    angle = (2 * np.pi * uniform[1::2]).astype(np.float32).astype(np.float64)
    return np.stack([radius * np.sin(angle), radius * np.cos(angle)], axis=1).ravel().astype(np.float32)


def _words(number: int) -> tuple[int, int]:
    return number % _WORD, number // _WORD % _WORD


def _halves(numbers: Array) -> tuple[Array, Array]:
    return numbers.astype(np.uint32), (numbers >> np.uint64(32)).astype(np.uint32)


def _counter_words(first: int, blocks: int) -> tuple[Array, Array]:
    return _halves(np.arange(blocks, dtype=np.uint64) + np.uint64(first % 2**64))
