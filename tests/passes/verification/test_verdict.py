import numpy as np

from chef.numerics.comparison import Tolerance, compare
from chef.passes.verification.verdict import verify
from tests.passes.rewriting import build, op


def scaled(factor, **fields):
    return build(op("Mul", ["x", factor], "y"), **fields)


def test_floats_have_a_tolerance():
    assert verify(scaled(2), scaled(2.0001), Tolerance()) is None
    assert verify(scaled(2), scaled(2.001), Tolerance()).tensor.name == "y"


def test_integers_and_nan_have_none():
    found = compare(np.array([0, 100_001]), np.array([0, 100_000]), Tolerance())
    assert found.described("was").endswith("at [1] it is 100001, and was 100000")
    assert compare(np.array([np.nan, np.inf]), np.array([np.nan, np.inf]), Tolerance()) is None
    assert compare(np.array([0, np.inf]), np.array([np.nan, np.inf]), Tolerance())
    assert compare(np.array([2, np.inf]), np.array([1, np.inf]), Tolerance())


def test_sizes_that_may_vary_are_varied():
    row, same = build(op("Reshape", ["x", [1, -1]], "y"), x=(-1, 3)), scaled(1, x=(-1, 3))
    assert str(verify(row, same, Tolerance())) == 'output "y": it is float32[2, 3], and was float32[1, 6]'


def test_a_renamed_output_differs():
    assert "the outputs are ['z']" in str(verify(scaled(2), build(op("Mul", ["x", 2], "z")), Tolerance()))
