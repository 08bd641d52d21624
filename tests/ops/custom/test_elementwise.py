"""AddV2 and Erf, which LiteRT lacks."""

import math

import numpy as np
import pytest

from chef.numerics.error_function import erf
from tests.ops.elementwise_cases import model_for, run
from tests.oracle import assert_same


def test_add_v2_by_hand():
    a, b = np.array([[1], [2]], "int64"), np.array([10, 20], "int64")
    model = model_for("AddV2", [a, b])
    model.subgraphs[0].operators[0].custom_code = "AddV2"
    model.subgraphs[0].outputs[0].shape = (2, 2)
    assert run(model, a, b).tolist() == [[11, 21], [12, 22]]


@pytest.mark.parametrize(("kind", "tolerance"), [("float32", 1e-7), ("float64", 1e-8)])
def test_erf_against_the_standard_library(kind, tolerance):
    x = np.r_[-6:6:0.01, 1e-20, -3e-5, 2e-4, 40, np.inf].astype(kind)
    want = [math.erf(value) for value in x]
    np.testing.assert_allclose(erf(x), want, rtol=tolerance)
    model = model_for("Erf", [x])
    model.subgraphs[0].operators[0].custom_code = "Erf"
    assert_same([run(model, x)], [np.array(want, kind)])
