import numpy as np
import pytest

from chef.passes import pipeline
from chef.passes.verification.verdict import Bounds, difference
from tests.passes.rewriting import build, op


def scaled(factor, **fields):
    return build(op("Mul", ["x", factor], "y"), **fields)


@pytest.mark.parametrize("factor, status", [(2.0001, "same"), (2.001, "different")])
def test_floats_have_a_tolerance(factor, status):
    assert pipeline.verify(scaled(2), scaled(factor)).status == status


def test_integers_and_nan_have_none():
    assert "[1] is 100001, and was 100000" in difference(np.array([0, 100_000]), np.array([0, 100_001]), Bounds())
    assert difference(np.array([np.nan, np.inf]), np.array([np.nan, np.inf]), Bounds()) is None
    assert difference(np.array([np.nan, np.inf]), np.array([0, np.inf]), Bounds())
    assert difference(np.array([1, np.inf]), np.array([2, np.inf]), Bounds())


def test_sizes_that_may_vary_are_varied():
    row, same = build(op("Reshape", ["x", [1, -1]], "y"), x=(-1, 3)), scaled(1, x=(-1, 3))
    assert pipeline.verify(row, same) == ("different", 'output "y": it is float32[2, 3], and was float32[1, 6]')


def test_a_renamed_output_differs():
    assert "the outputs are ['z']" in pipeline.verify(scaled(2), build(op("Mul", ["x", 2], "z"))).detail
