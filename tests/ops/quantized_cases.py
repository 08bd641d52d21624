"""Hypothesis strategies for tensors of one scale."""

import sys

import numpy as np
from hypothesis import strategies as st

# Powers of two put results on ties.
SCALES = st.sampled_from([1 / 64, 1 / 8, 0.5, 1.0]) | st.floats(2**-8, 2, width=32)
SEEDS = st.integers(0, 2**32 - 1)
# The order of equal scores is that of GNU's C++ library.
SCORE_LEVELS = 5 if sys.platform == "linux" else 10**7
QUANTIZED = ("uint8", "int8", "int16")


def quantizations(kind):
    """The last arguments of `oracle.tensor`: a scale and a zero point where the type has them."""
    if kind not in QUANTIZED:
        return st.just(())
    limits = np.iinfo(kind)
    return st.tuples(SCALES, st.just(0) if kind == "int16" else st.integers(limits.min, limits.max))


def values(kind, shape, seed=0):
    """Over the whole range of an integer type."""
    generator = np.random.default_rng(seed)
    if kind == "bool":
        return np.asarray(generator.random(shape) < 0.7)
    if kind.startswith("float"):
        return np.asarray(generator.uniform(-8, 8, shape), kind)
    return np.asarray(generator.integers(np.iinfo(kind).min, np.iinfo(kind).max, shape, kind, endpoint=True))
