import numpy as np
import pytest

from chef.numerics.fixed_point import round_half_away


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_round_half_away_at_the_limits_of_precision(dtype):
    odd = 2 ** np.finfo(dtype).nmant + 1
    values = np.array([np.nextafter(dtype(0.5), dtype(0)), 0.5, 2.5, odd / 2, odd, np.inf], dtype)
    expected = np.array([0, 1, 3, odd // 2 + 1, odd, np.inf], dtype)
    np.testing.assert_array_equal(round_half_away(np.r_[values, -values]), np.r_[expected, -expected], strict=True)
