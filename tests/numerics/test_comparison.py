import numpy as np
import pytest

import chef
from chef.numerics import comparison
from chef.numerics.comparison import Tolerance, compare
from tests.oracle import tensor

INF, NAN = np.inf, np.nan


def differ(actual, expected, kind="float32", scale=None, **tolerance):
    described = tensor(kind, scale=scale)
    actual, expected = (np.array(values, described.type.dtype) for values in (actual, expected))
    found = compare(actual, expected, Tolerance(**tolerance), described)
    return found and found.described("should be")


def test_floats_may_differ_by_a_share_of_the_largest_expected_magnitude():
    assert differ([-100, 0.009], [-100, 0]) is None
    assert differ([-100, 0.011], [-100, 0]) == (
        "1 of 2 elements differs, by up to 0.011 (allowed: 0.01); at [1] it is 0.011, and should be 0.0"
    )
    assert differ([9e-7], [0]) is None
    assert differ([9e-7], [0], share=0)


@pytest.mark.parametrize(
    ("actual", "expected"), [(NAN, 1), (1, NAN), (INF, 1), (1, INF), (-INF, INF), (NAN, INF), (3e38, -3e38)]
)
def test_values_that_are_not_finite_equal_only_themselves(actual, expected):
    assert differ([actual], [expected], share=1)
    assert differ([expected], [expected], share=0) is None


def test_an_infinity_does_not_widen_the_tolerance():
    assert differ([INF, 2], [INF, 1])


def test_float16_gets_two_units_in_its_last_place():
    assert differ([1 + 2 / 1024], [1], "float16") is None
    assert differ([1 + 3 / 1024], [1], "float16")


def test_steps_are_for_quantized_values_only():
    assert differ([1, 5], [0, 5], "int8", 0.5, steps=1) is None
    assert differ([1, 5], [0, 5], "int8", steps=1)
    assert differ([[127, 2]], [[-128, 0]], "int8", 0.5, steps=1) == (
        "2 of 2 elements differ, by up to 255 steps (allowed: 1); at [0, 0] it is 127, and should be -128"
    )


@pytest.mark.parametrize(
    ("kind", "one", "other"),
    [
        ("int64", 2**62, 2**62 + 1),
        ("int64", -(2**63), 2**63 - 1),
        ("uint64", 2**64 - 1, 2**64 - 2),
        ("bool", True, False),
        ("string", b"a", b"b"),
        ("complex64", 1 + 1j, 1 - 1j),
    ],
)
def test_other_types(kind, one, other):
    assert differ(one, other, kind)
    assert differ(one, one, kind) is None


def test_nothing_is_broadcast_or_cast():
    assert differ([1], [1, 1]) == "it is float32[1], and should be float32[2]"
    assert compare(np.ones(2), np.ones(2, "f4"), Tolerance()) == (("float64", (2,)), ("float32", (2,)))
    assert differ([], []) is None


def test_a_tolerance_of_zero_takes_the_steps_away():
    assert Tolerance(1e-4, 1).overridden(0, None) == Tolerance(0, 0)
    assert Tolerance(1e-4, 1).overridden(1e-2, None) == Tolerance(1e-2, 1)
    assert Tolerance(1e-4, 1).overridden(None, 3) == Tolerance(1e-4, 3)
    for share, steps in (NAN, 0), (-1, 0), (0, -1):
        with pytest.raises(chef.ChefError, match="tolerance"):
            Tolerance().overridden(share, steps)


@pytest.mark.parametrize("chunk", [2, 100])
def test_the_record_has_the_first_and_the_worst_element(chunk, monkeypatch):
    monkeypatch.setattr(comparison, "_CHUNK", chunk)
    actual, expected = np.int8([[1, 0, 3], [-9, 9, 2]]), np.zeros((2, 3), np.int8)
    found = compare(actual, expected, Tolerance(steps=1), tensor("int8", scale=0.5))
    assert (found.wrong, found.total, found.error, found.allowed, found.in_steps) == (4, 6, 9, 1, True)
    assert (found.first, found.worst) == (([0, 2], 3, 0), ([1, 0], -9, 0))


def test_the_error_of_integers_is_exact_and_strings_have_none():
    assert compare(np.int64([-(2**63)]), np.int64([2**63 - 1]), Tolerance()).error == 2**64 - 1
    assert compare(np.array([b"a"]), np.array([b"b"], object), Tolerance()).error is None


def test_a_ceiling_bounds_what_is_allowed():
    assert differ([1000, 0.05], [1000, 0]) is None
    assert "(allowed: 0.01)" in differ([1000, 0.05], [1000, 0], ceiling=0.01)


def test_without_a_tolerance_bits_are_compared():
    assert compare(np.float32([NAN, 0]), np.float32([NAN, 0]), None) is None
    assert compare(np.float32([-NAN, -0.0]), np.float32([NAN, 0]), None).wrong == 2
    assert compare(np.float32([-NAN, -0.0]), np.float32([NAN, 0]), Tolerance(0)) is None
