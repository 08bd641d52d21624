"""The fast form of requantization against the integer one, which the tests of the ops hold against LiteRT."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chef.fast.requantize import finisher
from chef.numerics.fixed_point import round_half_away
from chef.numerics.requantize import Requantizer

MULTIPLIERS = st.builds(np.ldexp, st.sampled_from([0.5, 0.75]) | st.floats(0.5, 1), st.integers(-33, 3))


@given(
    st.lists(st.tuples(MULTIPLIERS, st.floats(-300, 300)), min_size=1, max_size=3),
    st.sampled_from([np.dtype("int8"), np.dtype("uint8")]),
    st.lists(st.integers(0, 255), min_size=2, max_size=2),
    st.booleans(),
    st.integers(8, 30),
)
def test_prepared_equals_the_definition_around_every_step(channels, dtype, places, relu, bits):
    multipliers, real_bias = np.array(channels).T
    lowest = np.iinfo(dtype).min
    zero_point, high = (lowest + place for place in sorted(places))
    requantizer = Requantizer(multipliers, zero_point, zero_point if relu else lowest, high, dtype)
    bias = np.clip(real_bias / multipliers, -(2**30), 2**30).astype(np.int64)
    steps = (np.arange(-260, 260)[:, None] + 0.5) / multipliers - bias
    sums = np.clip(np.concatenate([np.floor(steps) + offset for offset in range(-3, 4)]), -(2**bits), 2**bits)
    finish = finisher(requantizer, bias, np.full(len(bias), 2.0**bits), width=7)
    np.testing.assert_array_equal(finish(sums), requantizer.apply(sums.astype(np.int64) + bias))


def test_a_product_that_float64_rounds_onto_a_step():
    # The total times the multiplier is 2**-61 short of the step up to 1.
    q, total = 2**30 + 1, 2**30 - 2
    requantizer = Requantizer(np.array([q * 2.0**-61]), 0, -128, 127, np.dtype("int8"))
    sums = np.arange(-2.0, 3.0)[:, None]
    finish = finisher(requantizer, np.array([total]), np.array([2.0]), width=1)
    assert finish(sums).ravel().tolist() == [0, 0, 0, 1, 1]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_round_half_away_at_the_limits_of_precision(dtype):
    odd = 2 ** np.finfo(dtype).nmant + 1
    values = np.array([np.nextafter(dtype(0.5), dtype(0)), 0.5, 2.5, odd / 2, odd, np.inf], dtype)
    expected = np.array([0, 1, 3, odd // 2 + 1, odd, np.inf], dtype)
    np.testing.assert_array_equal(round_half_away(np.r_[values, -values]), np.r_[expected, -expected], strict=True)
