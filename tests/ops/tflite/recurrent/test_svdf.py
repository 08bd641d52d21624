import numpy as np
import pytest
from hypothesis import given

import chef
from chef.analysis.rules import bind
from tests.drawn import specimens
from tests.ops.tflite.recurrent.models import Maker, assert_case_matches, assert_runs_match, by_role, runs, variable
from tests.oracle import assert_same, constant, tensor, tflm_runs

pytestmark = pytest.mark.filterwarnings("error::chef.errors.ChefWarning")

BATCH, DEPTH, FILTERS, MEMORY = 3, 5, 12, 2


def float_svdf(weights="float32", changes=(), rank=2, **options):
    make = Maker(weights=weights)
    operands = {
        "input": tensor("float32", (BATCH, DEPTH)),
        "weights_feature": make.weights(FILTERS, DEPTH),
        "weights_time": make.weights(FILTERS, MEMORY),
        "bias": make.floats(FILTERS // 2),
        "state": variable("float32", (BATCH, FILTERS * MEMORY)),
    }
    return by_role("SVDF", operands | dict(changes), tensor(), rank=rank, **options)


def integer_svdf(state_type="int16", seed=0, ties=False, rank=2, gain=0, activation="RELU"):
    """A `gain` of a few bits saturates the state."""
    make, finer = Maker(seed, ties=ties), 8 * (state_type == "int16")
    weights_time = make.integers(state_type, (FILTERS, MEMORY), -7 - finer, (128 << finer) - 1)
    state = variable(state_type, (BATCH, FILTERS * MEMORY), make.scale(-4 - finer - gain), make.zero_point())
    operands = {
        "input": tensor("int8", (BATCH, DEPTH), make.scale(-6), make.zero_point()),
        "weights_feature": make.integers("int8", (FILTERS, DEPTH), -7),
        "weights_time": weights_time,
        "bias": constant("int32", make.rng.integers(-999, 999, FILTERS // rank), state.scale * weights_time.scale),
        "state": state,
    }
    output = tensor("int8", (), make.scale(-5), make.zero_point())
    return by_role("SVDF", operands, output, rank=rank, fused_activation_function=activation)


@pytest.mark.parametrize("arithmetic", ["litert", "tflm"])
@pytest.mark.parametrize("activation", ["NONE", "RELU", "RELU6", "RELU_N1_TO_1", "TANH", "SIGN_BIT"])
def test_float(activation, arithmetic):
    assert_runs_match(float_svdf(fused_activation_function=activation), arithmetic)


def test_without_a_bias():
    assert_runs_match(float_svdf(changes={"bias": None}, rank=3))


@pytest.mark.parametrize(
    ("weights", "asymmetric", "version"), [("int8", False, 2), ("int8", True, 4), ("uint8", False, 1)]
)
def test_hybrid(weights, asymmetric, version):
    model = float_svdf(weights, asymmetric_quantize_inputs=asymmetric)
    assert_runs_match(model)
    assert model.subgraphs[0].operators[0].version == version


@given(specimens("SVDF", "float32", "int8", "int8-weights"))
def test_drawn_cases(case):
    assert_case_matches(case)


@pytest.mark.parametrize(("arithmetic", "state_type"), [("litert", "int16"), ("tflm", "int16"), ("tflm", "int8")])
@pytest.mark.parametrize(
    ("seed", "ties", "rank", "gain"), [(1, False, 1, 0), (2, True, 2, 1), (3, False, 6, 3), (4, True, 1, 4)]
)
def test_integer_states_that_saturate(arithmetic, state_type, seed, ties, rank, gain):
    assert_runs_match(integer_svdf(state_type, seed, ties, rank, gain), arithmetic)


@pytest.mark.parametrize("arithmetic", ["litert", "tflm"])
def test_multipliers_are_made_in_float64(arithmetic):
    """The totals are biases on both sides of a tie, so large that a multiplier's 24th bit moves them across it."""
    state_scale, time_scale, result_scale = 0.0245, 0.0111, 1665.0
    ties = (np.arange(-100, 100, 25) + 0.5) * result_scale / np.float32(state_scale) / np.float32(time_scale)
    biases = (ties[:, None] + np.arange(-60, 60, 4)).ravel()
    operands = {
        "input": tensor("int8", (1, 1), 1.0),
        "weights_feature": constant("int8", np.zeros((len(biases), 1)), state_scale),
        "weights_time": constant("int16", np.ones((len(biases), 1)), time_scale),
        "bias": constant("int32", biases, state_scale * time_scale),
        "state": variable("int16", (1, len(biases)), state_scale),
    }
    result = tensor("int8", (), result_scale)
    assert_runs_match(by_role("SVDF", operands, result, rank=1, fused_activation_function="RELU"), arithmetic)


def test_the_integer_form_does_not_apply_its_relu():
    model = integer_svdf()
    assert np.min(assert_runs_match(model)) < model.subgraphs[0].outputs[0].zero_point
    assert model.subgraphs[0].operators[0].version == 3


@pytest.mark.parametrize(
    ("form", "warning"), [({"state_type": "int8"}, "as TFLM does"), ({"activation": "NONE"}, "needs RELU")]
)
def test_forms_that_only_tflm_runs(form, warning):
    model = integer_svdf(**form)
    state = model.subgraphs[0].operators[0].inputs[4]
    state.quant = state.quant._replace(zero_point=(5 * (state.type == "INT8"),))
    with pytest.warns(chef.ChefWarning, match=warning):
        samples, got = runs(model)
    assert_same(got[-1], tflm_runs(model, samples)[-1])


def test_kernel_parameters_and_multiply_adds():
    """By hand: 2**-6 * 2**-7 / 2**-12 is 2**30 * 2**(0 - 31), and 2**-12 * 2**-15 / 2**-5 is 2**30 * 2**(-21 - 31)."""
    model = integer_svdf(ties=True)
    op = bind(model.subgraphs[0].operators[0], model)
    expected = {"feature_multiplier": 1 << 30, "feature_shift": 0, "time_multiplier": 1 << 30, "time_shift": -21}
    assert expected.items() <= op.chef.kernel_parameters(op).items()
    assert op.chef.multiply_adds(op) == 3 * 12 * (5 + 2)


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"rank": 0}, "rank 0 must be positive"),
        ({"rank": 5}, "divide the 12 filters"),
        ({"rank": 3}, r"shape \[4\], which is \[filters / rank\]"),
        ({"changes": {"state": variable("float32", (3, 12))}}, r"shape \[3, 24\]"),
        ({"changes": {"weights_time": tensor("float32", (12, 0))}}, "no memory"),
    ],
)
def test_mistakes(form, message):
    with pytest.raises(chef.ChefError, match=message):
        chef.Runtime(float_svdf(**form))
