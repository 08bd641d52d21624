import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import chef
from chef.analysis.rules import bind
from chef.errors import ChefWarning, Invalid, Unsupported
from tests.drawn import inputs_of, specimens
from tests.ops.quantized_cases import values
from tests.oracle import assert_matches, one_op, tensor


def pool(name, kind, shape, window, strides=(1, 1), padding="VALID", activation="NONE", quant=(), result_quant=None):
    return one_op(
        name,
        [tensor(kind, shape, *quant)],
        tensor(kind, (), *(result_quant or quant)),
        filter_height=window[0],
        filter_width=window[1],
        stride_h=strides[0],
        stride_w=strides[1],
        padding=padding,
        fused_activation_function=activation,
    )


@pytest.mark.parametrize(
    ("name", "kind"),
    [(name, kind) for name in ("AveragePool2D", "MaxPool2D") for kind in ("float32", "uint8", "int8", "int16")]
    + [("L2Pool2D", "float32")],
)
@given(st.data())
def test_pools_match_both_oracles(name, kind, data):
    specimen = data.draw(specimens(name, kind))
    for arithmetic in ["litert"] if kind == "uint8" else ["litert", "tflm"]:
        assert_matches(specimen.model, inputs_of(specimen), arithmetic)


@pytest.mark.parametrize("kind", ["uint8", "int8", "int16"])
@pytest.mark.parametrize("window", [(1, 2), (2, 3), (7, 14)])
def test_averages_on_ties(kind, window):
    shape = (1, *window, 3000)
    assert_matches(pool("AveragePool2D", kind, shape, window, quant=(0.5, 0)), [values(kind, shape)])


@pytest.mark.parametrize("name", ["AveragePool2D", "MaxPool2D", "L2Pool2D"])
def test_nan_and_infinity(name):
    x = np.array([[np.nan, 1], [1, np.nan], [np.nan] * 2, [np.inf, 1], [-np.inf] * 2], np.float32)
    assert_matches(pool(name, "float32", (1, 5, 2, 1), (1, 2)), [x.reshape(1, 5, 2, 1)])


def test_a_vast_window_costs_no_more_than_the_image():
    x = np.arange(4, dtype=np.float32).reshape(1, 2, 2, 1)
    (got,) = chef.run(pool("AveragePool2D", "float32", x.shape, (2**30, 2**30), padding="SAME"), [x]).values()
    assert got.ravel().tolist() == [1.5] * 4  # by hand: LiteRT refuses so much padding


@pytest.mark.parametrize("window", [(4, 2), (5, 2), (2, 4), (2, 5), (0, 2), (2, 0)])
def test_a_window_that_does_not_fit_gives_an_empty_result(window):
    with pytest.warns(ChefWarning, match="its result is empty"):
        assert_matches(pool("MaxPool2D", "float32", (1, 3, 3, 1), window))


def test_what_litert_ignores_is_a_warning():
    with pytest.warns(ChefWarning, match="must have scale 0.5 and zero point 3, not 0.25 and -7"):
        assert_matches(pool("MaxPool2D", "int8", (1, 4, 4, 2), (2, 2), quant=(0.5, 3), result_quant=(0.25, -7)))
    with pytest.warns(ChefWarning, match="TANH is ignored"):
        assert_matches(pool("AveragePool2D", "float32", (1, 4, 4, 2), (2, 2), activation="TANH"))


def test_refusals():
    with pytest.raises(Invalid, match=r"strides must be at least 1, not \[0, 1\]"):
        chef.Runtime(pool("MaxPool2D", "float32", (1, 4, 4, 2), (2, 2), (0, 1)))
    with pytest.raises(Invalid, match="must have rank 4"):
        chef.Runtime(pool("MaxPool2D", "float32", (4, 4, 2), (2, 2)))
    with pytest.raises(Unsupported, match="L2Pool2D takes float32"):
        chef.Runtime(pool("L2Pool2D", "uint8", (1, 4, 4, 2), (2, 2), quant=(1, 0)))


@pytest.mark.parametrize(("kind", "version"), [("float32", 1), ("uint8", 1), ("int8", 2), ("int16", 3)])
def test_versions(kind, version):
    assert next(pool("AveragePool2D", kind, (1, 2, 2, 1), (1, 1)).operators()).version == version


def test_kernel_parameters():
    model = pool("AveragePool2D", "int8", (1, 7, 8, 1), (5, 3), (2, 2), "SAME", "RELU6", (0.25, -10))
    op = bind(next(model.operators()), model)
    expected = {"padding_height": 2, "padding_width": 0, "activation_min": -10, "activation_max": 14}
    assert op.chef.kernel_parameters(op) == expected
