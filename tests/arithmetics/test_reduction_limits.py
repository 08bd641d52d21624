"""What only one of LiteRT and TFLM refuses in a pool, a reduction or a normalization is said only of that one."""

import numpy as np
import pytest

import chef
from chef.processes.outcomes import recorded_warnings
from tests.oracle import assert_matches, constant, litert, one_op, tensor, tflm

WINDOW = {"filter_height": 2, "filter_width": 2, "stride_h": 1, "stride_w": 1, "padding": "VALID"}
ORACLES = {"litert": ("LiteRT", litert), "tflm": ("TFLM", tflm)}

# The runtime that refuses, the op, its input, its result and its options.
FORMS = {
    "pool-scale": ("tflm", "MaxPool2D", ("int8", (1, 2, 2, 3), 0.5, 3), ("int8", (), 0.25, 3), WINDOW),
    "pool-zero-point": ("tflm", "AveragePool2D", ("int16", (1, 2, 2, 3), 0.5, 3), ("int16", (), 0.5, 0), WINDOW),
    "softmax-near": ("tflm", "Softmax", ("int8", (1, 4), 0.05), ("int8", (), 1.0005 / 256, -128), {"beta": 1.0}),
    "softmax-wide": ("tflm", "Softmax", ("int8", (1, 4), 0.05), ("int16", (), 2**-15, 0), {"beta": 1.0}),
    "l2-rank": ("tflm", "L2Normalize", ("float32", (1, 1, 1, 2, 4)), ("float32",), {}),
    "mean-zero-point": ("litert", "Mean", ("int16", (2, 3), 0.5, 7), ("int16", (), 0.5, 7), {}),
    "cumsum-int8": ("litert", "CumSum", ("int8", (2, 3), 0.5), ("int8", (), 2.0), {}),
}


@pytest.mark.parametrize("form", FORMS)
def test_only_the_runtime_that_refuses_is_named(form):
    refuser, name, x, result, options = FORMS[form]
    axis = [constant("int32", [1])] if name in ("Mean", "CumSum") else []
    model = one_op(name, [tensor(*x), *axis], tensor(*result), **options)
    for arithmetic, (runtime, oracle) in ORACLES.items():
        with recorded_warnings() as caught:
            if arithmetic == refuser:
                inputs = chef.Runtime(model, arithmetic=arithmetic).draw_inputs()
                with pytest.raises(RuntimeError):
                    oracle(model, inputs)
            else:
                assert_matches(model, arithmetic=arithmetic)
        said = " ".join(map(str, caught))
        assert (runtime in said) if arithmetic == refuser else ("LiteRT" not in said and "TFLM" not in said)


def test_only_litert_looks_at_the_scale_of_a_unit_vector():
    model = one_op("L2Normalize", [tensor("int8", (2, 4), 0.5)], tensor("int8", (), 0.25))
    x = np.arange(8, dtype=np.int8).reshape(2, 4)
    with pytest.warns(chef.ChefWarning, match="not rescaled"):
        assert_matches(model, [x], "tflm")
    with pytest.raises(chef.Unsupported, match=r"must have scale 0\.0078125"):
        chef.Runtime(model)
    with pytest.raises(RuntimeError, match="scale"):
        litert(model, [x])
