"""The folded forms of requantization against the integer ones, which the tests of the ops hold against LiteRT."""

import numpy as np
import pytest

from chef.fast.requantize import folded
from chef.fast.tape import AT_ONCE
from chef.numerics.requantize import Requantizer, in_float32, in_float64, twice, wide
from chef.numerics.single_rounding import once


def assert_folds(requantizer, bias, sums, largest):
    """False if it declines."""
    if finish := folded(requantizer, bias, np.full(len(bias), float(largest))):
        want = requantizer.apply(sums.astype(np.int64) + bias)
        got = finish.whole(AT_ONCE, sums.astype(np.float32 if largest <= 2**24 else np.float64))
        np.testing.assert_array_equal(got.astype(np.int64) + requantizer.zero_point, want)
    return bool(finish)


@pytest.mark.parametrize("count", [40, pytest.param(2000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("rounding", [twice, once, wide, in_float32, in_float64])
def test_folded_equals_the_definition_around_its_steps(rounding, count):
    rng, folds = np.random.default_rng(0), 0
    for _ in range(count):
        dtype, bits = np.dtype(rng.choice(["int8", "uint8", "int16"])), rng.integers(8, 36 if rounding is wide else 31)
        kind = np.iinfo(dtype)
        zero_point, high = sorted(rng.integers(kind.min, kind.max + 1, 2).tolist())
        fractions = rng.choice([0.5, 0.75, *rng.uniform(0.5, 1, 2)], 3)  # the first two give ties
        multipliers = np.ldexp(fractions, rng.integers(-33, 3, 3) // rng.integers(1, 4))
        low, width = int(rng.choice([zero_point, kind.min])), 64 if rounding is wide else 32
        requantizer = Requantizer(multipliers, zero_point, low, high, dtype, width, rounding)
        bias = np.clip(rng.uniform(-300, 300, 3) / multipliers, -(2**29), 2**29).astype(np.int64) * rng.integers(2)
        levels = np.r_[-260:260, rng.integers(kind.min - kind.max, kind.max - kind.min, 200)]
        steps = np.floor((levels[:, None] + 0.5) / multipliers) - bias
        sums = np.clip(np.concatenate([steps + offset for offset in range(-3, 4)]), -(2**bits), 2**bits)
        folds += assert_folds(requantizer, bias, sums, 2**bits)
    assert folds > count * 0.7


@pytest.mark.parametrize("low", [0, -128])
@pytest.mark.parametrize(("rounding", "total"), [(twice, 2**30 - 2), (once, 2**30 - 1)])
def test_a_product_that_float64_rounds_onto_a_step(rounding, total, low):
    # The total times the multiplier is 2**-61 short of the step up to 1.
    multipliers = np.array([(2**30 + 1) * 2.0**-61])
    requantizer = Requantizer(multipliers, 0, low, 127, np.dtype("int8"), 32, rounding)
    sums = np.arange(-2, 3)[:, None]
    assert requantizer.apply(sums + total).ravel().tolist() == [0, 0, 0, 1, 1]
    assert assert_folds(requantizer, np.array([total]), sums, 2)


def test_a_total_that_may_wrap_is_not_folded():
    requantizer = Requantizer(np.array([2.0**-20]), 0, -128, 127, np.dtype("int8"))
    assert folded(requantizer, np.array([2**31 - 100]), np.array([99.0]))
    assert not folded(requantizer, np.array([2**31 - 100]), np.array([100.0]))


def test_a_bias_that_float32_cannot_hold():
    requantizer = Requantizer(np.array([0.5]), 0, -128, 127, np.dtype("int8"), 32, in_float32)
    assert assert_folds(requantizer, np.array([2**24 + 1]), np.arange(-(2**24), 9 - 2**24)[:, None], 2**24)
