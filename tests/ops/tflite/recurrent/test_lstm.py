from contextlib import nullcontext

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import chef
from chef.analysis.rules import bind
from chef.model.types import FLOAT16
from chef.runtime.machine import ModelMachine
from tests.drawn import specimens
from tests.ops.tflite.recurrent.models import (
    GATES,
    Maker,
    assert_case_matches,
    assert_runs_match,
    float_lstm,
    in_sparse_blocks,
    integer_lstm,
    runs,
    variable,
)
from tests.oracle import assert_same, constant, litert_runs, one_op, tensor, tflm_runs

pytestmark = pytest.mark.filterwarnings("error::chef.errors.ChefWarning")

SEQUENCE, BOTH = "UnidirectionalSequenceLSTM", "BidirectionalSequenceLSTM"
LAYOUTS = [("LSTM", {}), (SEQUENCE, {"time_major": False}), (SEQUENCE, {"time_major": True})]
FEATURES = ["", "cifg peephole", "projection unbiased", "peephole projection layer_norm", "cifg layer_norm"]
WEIGHTS = [("float32", False), ("int8", False), ("int8", True), ("uint8", False)]


def node(model):
    operator = model.subgraphs[0].operators[0]
    return bind(operator, model)


@pytest.mark.parametrize(("weights", "asymmetric"), WEIGHTS)
@pytest.mark.parametrize("features", FEATURES)
@pytest.mark.parametrize(("name", "options"), LAYOUTS)
def test_float_and_hybrid(name, options, features, weights, asymmetric):
    model = float_lstm(name, features, weights, asymmetric_quantize_inputs=asymmetric, **options)
    assert_runs_match(model, hybrid=weights != "float32")


@pytest.mark.parametrize("activation", ["TANH", "RELU", "RELU6", "RELU_N1_TO_1"])
def test_activations_and_clips(activation):
    options = {"fused_activation_function": activation, "cell_clip": 0.75, "proj_clip": 0.3}
    assert np.abs(assert_runs_match(float_lstm(SEQUENCE, "projection", **options))).max() == np.float32(0.3)


@pytest.mark.parametrize("weights", ["float32", "int8"])
def test_without_an_activation_the_output_comes_from_the_cell_gate(weights):
    with pytest.warns(chef.ChefWarning, match="from the cell gate"):
        model = float_lstm(SEQUENCE, "peephole", weights, fused_activation_function="NONE")
        assert_runs_match(model, hybrid=weights == "int8")


@pytest.mark.parametrize("weights", ["float32", "int8"])
@pytest.mark.parametrize("features", ["diagonal", "diagonal cifg projection", "only_cell"])
def test_diagonal_recurrent_weights(features, weights):
    assert_runs_match(float_lstm(SEQUENCE, features, weights, outputs=6), hybrid=weights == "int8")


def test_twenty_operands():
    model = float_lstm("LSTM", "peephole")
    del model.subgraphs[0].operators[0].inputs[20:]
    assert_runs_match(model)


def test_weights_that_are_inputs():
    def fed(operands):
        operands["input_to_cell_weights"] = tensor("float32", (6, 5))

    assert_runs_match(float_lstm(SEQUENCE, edit=fed))


@pytest.mark.parametrize("sparse", ["weights", "input_to_output_weights recurrent_to_cell_weights"])
def test_sparse_hybrid_weights(sparse):
    def thin(operands):
        for role in operands:
            if role.endswith(tuple(sparse.split())):
                operands[role] = in_sparse_blocks(operands[role], np.random.default_rng(1))

    model = float_lstm("LSTM", "projection", "int8", depth=32, cells=32, outputs=16, edit=thin)
    with pytest.warns(chef.ChefWarning, match="scale of the input"):
        assert_runs_match(model, hybrid=True)


@pytest.mark.parametrize(("weights", "asymmetric"), WEIGHTS[:3])
@pytest.mark.parametrize("features", ["", "aux projection", "aux cifg peephole", "stacked"])
@pytest.mark.parametrize(("time_major", "merged"), [(False, False), (True, False), (True, True)])
def test_bidirectional(time_major, merged, features, weights, asymmetric):
    options = {"time_major": time_major, "merge_outputs": merged, "asymmetric_quantize_inputs": asymmetric}
    assert_runs_match(float_lstm(BOTH, features, weights, **options), hybrid=weights != "float32")


def test_merged_batches_equal_the_joined_outputs():
    """LiteRT overruns its states on this form, so the oracle is the same op with two outputs."""
    with pytest.warns(chef.ChefWarning, match="past the end"):
        samples, got = runs(float_lstm(BOTH, merge_outputs=True))
    for actual, pair in zip(got, litert_runs(float_lstm(BOTH), samples), strict=True):
        assert_same(actual, [np.concatenate(pair, axis=-1)])


def test_float16_is_close_to_litert_float32():
    model = float_lstm(SEQUENCE, "peephole projection")
    narrow = model.copy()
    for item in narrow.subgraphs[0].tensors:
        item.buffer = item.buffer and constant("float16", item.values()).buffer
        item.type = FLOAT16
    samples, got = runs(narrow)
    want = litert_runs(model, [[value.astype("f4") for value in inputs.values()] for inputs in samples])
    assert_same(got[-1], [want[-1][0].astype("f2")], 1e-2)


@pytest.mark.parametrize("ties", [False, True])
@pytest.mark.parametrize("features", [*FEATURES, "loud peephole", "loud layer_norm"])
@pytest.mark.parametrize(("name", "options"), LAYOUTS)
def test_int8(name, options, features, ties):
    outputs = assert_runs_match(integer_lstm(name, features, ties=ties, **options))
    assert len(np.unique(outputs)) > 5


@given(st.one_of(specimens("LSTM", "int8"), specimens(SEQUENCE, "int8")))
def test_int8_forms(case):
    assert_case_matches(case)


@pytest.mark.parametrize("power", range(-15, -8))
def test_int8_with_each_scale_of_the_cell_state(power):
    assert_runs_match(integer_lstm(SEQUENCE, "loud peephole", power=power))


@pytest.mark.parametrize("cells", [1, 2, 3])
def test_int8_layer_norm_of_few_cells(cells):
    assert_runs_match(integer_lstm("LSTM", "layer_norm", cells=cells))


@pytest.mark.parametrize(("name", "options"), LAYOUTS)
def test_int8_peepholes_before_a_narrower_projection(name, options):
    with pytest.warns(chef.ChefWarning, match="cover 5 of its 8 cells"):
        assert_runs_match(integer_lstm(name, "peephole projection", outputs=5, **options))


@pytest.mark.parametrize(("features", "outputs"), [("peephole", 27), ("peephole projection", 21)])
def test_int8_peepholes_send_ties_up_in_blocks_of_16(features, outputs):
    """Their multiplier is 1/4. Few such ties show in an int8 result, so it takes many batches."""
    model = integer_lstm("LSTM", features, ties=True, batch=600, cells=27, outputs=outputs)
    coarse = constant("int16", np.resize([1, -3, 5, -1, 3], 27), 2.0**-3)
    for peephole in model.subgraphs[0].operators[0].inputs[9:12]:
        peephole.buffer, peephole.quant = coarse.buffer, coarse.quant
    with pytest.warns(chef.ChefWarning, match="cover 21") if outputs == 21 else nullcontext():
        assert_runs_match(model)


@pytest.mark.parametrize("power", [-17, -8])
def test_int8_cell_scale_without_a_tanh(power):
    with pytest.warns(chef.ChefWarning, match="from the input gate"):
        assert_runs_match(integer_lstm(SEQUENCE, power=power))


@pytest.mark.parametrize("kind", ["int8", "int16"])
def test_tflm_takes_a_cell_scale_that_is_no_power_of_two(kind):
    model = integer_lstm(SEQUENCE, kind=kind, power=-10.7)
    with pytest.warns(chef.ChefWarning, match=r"takes it for 2\*\*-11"):
        assert_runs_match(model, arithmetic="tflm")


def test_tflm_has_no_activation_but_tanh():
    model = float_lstm(SEQUENCE, fused_activation_function="RELU")
    with pytest.warns(chef.ChefWarning, match="TFLM gives wrong values"):
        runtime = chef.Runtime(model, arithmetic="tflm")
    inputs = runtime.draw_inputs()
    assert_same(runtime.run(inputs), litert_runs(model, [inputs])[0])


def test_int8_without_intermediates():
    """LiteRT refuses it, so the oracle is the same op with them."""
    with pytest.warns(chef.ChefWarning, match="needs 5 intermediates"):
        assert_runs_match(integer_lstm(SEQUENCE, count=0), oracle_model=integer_lstm(SEQUENCE))


@pytest.mark.parametrize(("seed", "cells"), [(0, 1), (1, 3), (2, 8), (3, 20)])
@pytest.mark.parametrize(("ties", "clip"), [(False, 0.0), (True, 0.25), (False, 2.0)])
def test_int8_with_twelve_intermediates(seed, ties, cells, clip):
    form = {"count": 12, "power": -15, "cells": cells, "outputs": 5, "cell_clip": clip, "proj_clip": clip}
    assert_runs_match(integer_lstm("LSTM", "cifg projection layer_norm", seed=seed, ties=ties, **form))


def test_twelve_intermediates_ignore_the_input_gate():
    with pytest.warns(chef.ChefWarning, match="ignored"):
        assert_runs_match(integer_lstm("LSTM", "peephole projection layer_norm", count=12, power=-15))


@pytest.mark.parametrize("kind", ["int8", "int16"])
@pytest.mark.parametrize("power", range(-17, -6))
def test_tflm_integer_forms(kind, power):
    options = {"power": power, "time_major": power % 3 == 0, "cell_clip": (0.0, 1e-6, 0.3, 10.0, 0.0)[power % 5]}
    assert_runs_match(
        integer_lstm(SEQUENCE, "loud" * (power % 2), kind, -power, power % 4 < 2, count=0, **options), "tflm"
    )


def test_tflm_float():
    assert_runs_match(float_lstm(SEQUENCE, cell_clip=0.5), "tflm")


def test_int16_has_only_the_arithmetic_of_tflm():
    model = integer_lstm(SEQUENCE, kind="int16")
    with pytest.warns(chef.ChefWarning, match="as TFLM does"):
        samples, got = runs(model)
    assert_same(got[-1], tflm_runs(model, samples)[-1])


def basic(kind, state_scale=2**-11):
    make, batch, depth, cells = Maker(), 3, 5, 4
    if kind == "float32":
        states = [variable(kind, (batch, cells)) for _ in range(2)]
        inputs = [tensor(kind, (batch, depth)), make.floats(4 * cells, depth + cells), make.floats(4 * cells)]
        results = [tensor() for _ in range(4)]
    else:
        states = [variable(kind, (batch, cells), 2**-7, 128), variable("int16", (batch, cells), 2**-11)]
        weights = constant(kind, make.rng.integers(0, 256, (4 * cells, depth + cells)), 2**-7, 128 + make.zero_point())
        inputs = [tensor(kind, (batch, depth), 2**-7, 128), weights, make.integers("int32", 4 * cells, -14, 9000)]
        results = [tensor(kind, (), 2**-7, 128), tensor("int16", (), state_scale)]
        results += [tensor(kind, (), 2**-7, 128), tensor("int16", (), 2**-12)]
    operands = [inputs[0], states[0], *inputs[1:], states[1]]
    return one_op("BasicLSTM", operands, results, kernel_type="BASIC", fused_activation_function="TANH")


@given(specimens("BasicLSTM", "uint8", "float32"))
def test_basic_kernel(case):
    assert_case_matches(case)
    assert chef.Runtime(chef.load(bytes(case.model))).workloads[0].op == "BasicLSTM"


def test_reset_forgets_the_state():
    runtime = chef.Runtime(float_lstm("LSTM"))
    first, second = runtime.run(), runtime.run()
    runtime.reset()
    assert_same(runtime.run(), first, tolerance=0)
    assert not np.allclose(*first.values(), *second.values())


def test_observed_intermediates():
    """By hand: with no state yet, a gate's sum is its weights times the input, plus its bias."""
    op, seen = node(float_lstm("LSTM")), {}
    inner = op.operator.intermediates = tuple(tensor() for _ in range(5))
    machine = ModelMachine(op.model, "litert", 0)
    machine.observer = seen.__setitem__
    x = Maker().floats(3, 5).values()
    (output,) = machine.run(0, [x], None)
    for sums, gate in zip(inner, GATES):
        assert_same([seen[sums]], [x @ op.value(f"input_to_{gate}_weights").T + op.value(f"{gate}_gate_bias")])
    assert_same([seen[inner[4]], seen[op.input("cell_state")]], [output, machine.resources[op.input("cell_state")]])


def test_kernel_parameters():
    """By hand: 2**-8 * 2**-6 / 2**-12 is 2**30 * 2**(-1 - 31), and so on."""
    op = node(integer_lstm(SEQUENCE, ties=True, cell_clip=3.0))
    expected = {
        "forget_gate_input_multiplier": 1 << 30,
        "forget_gate_input_shift": -1,
        "cell_gate_recurrent_shift": -2,
        "hidden_multiplier": 1 << 30,
        "hidden_shift": -22,
        "cell_scale_power": -11,
        "cell_clip": 6144,
        "input_offset": -op.input().zero_point,
    }
    assert expected.items() <= op.chef.kernel_parameters(op).items()


def test_multiply_adds():
    op = node(float_lstm(SEQUENCE, "cifg projection layer_norm"))
    assert op.chef.multiply_adds(op) == 3 * 4 * (3 * 6 * (5 + 4) + 4 * 6)


@pytest.mark.parametrize(
    ("make", "version"),
    [
        (lambda: float_lstm("LSTM"), 1),
        (lambda: float_lstm("LSTM", weights="uint8"), 1),
        (lambda: basic("float32"), 2),
        (lambda: float_lstm("LSTM", weights="int8"), 3),
        (lambda: float_lstm("LSTM", weights="int8", asymmetric_quantize_inputs=True), 4),
        (lambda: integer_lstm(SEQUENCE), 1),
        (lambda: float_lstm(SEQUENCE, weights="int8"), 2),
        (lambda: float_lstm(SEQUENCE, weights="int8", asymmetric_quantize_inputs=True), 3),
        (lambda: float_lstm(SEQUENCE, "diagonal", diagonal_recurrent_tensors=True), 4),
        (lambda: integer_lstm(SEQUENCE, kind="int16"), 5),
        (lambda: float_lstm(BOTH, "cifg", weights="int8"), 1),
        (lambda: float_lstm(BOTH, weights="int8"), 2),
        (lambda: float_lstm(BOTH, weights="int8", asymmetric_quantize_inputs=True), 3),
    ],
)
def test_versions(make, version):
    assert make().subgraphs[0].operators[0].version == version


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"input_gate_bias": None}, "the input gate also needs input_gate_bias"),
        ({"cell_to_forget_weights": tensor("float32", (6,))}, "needs cell_to_input_weights, cell_to_output_weights"),
        ({"projection_bias": tensor("float32", (6,))}, "also needs projection_weights"),
        ({"input_to_cell_weights": tensor("float32", (6, 4))}, r"shape \[6, 5\], which is \[cells, input depth\]"),
        ({"input_to_cell_weights": tensor("int8", (6, 5), 1.0)}, "must be float32"),
        ({"cell_state": variable("float32", (1, 6))}, r"shape \[3, 6\], which is \[batch, cells\]"),
        ({"input": tensor("float32", (3, 5))}, "must have rank 3"),
        ({"input": tensor("uint8", (3, 4, 5), 1.0)}, "takes float32, int8, int16"),
    ],
)
def test_bad_operands(changes, message):
    with pytest.raises(chef.ChefError, match=message):
        chef.Runtime(float_lstm(SEQUENCE, edit=lambda operands: operands.update(changes)))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: float_lstm("LSTM", cell_clip=-1.0), "cell_clip is -1"),
        (lambda: float_lstm("LSTM", outputs=4), "must be square"),
        (lambda: float_lstm(BOTH, "aux", fused_activation_function="NONE"), "needs an activation"),
        (lambda: integer_lstm("LSTM", power=-10.5), "power of two"),
        (lambda: integer_lstm("LSTM", power=-8), "no tanh"),
        (lambda: integer_lstm("LSTM", "projection", count=0), "needs 5 or 12 intermediates, and it has 0"),
        (lambda: integer_lstm("LSTM", "cifg", count=12, power=-15), "needs forget_layer_norm_coefficients"),
        (lambda: integer_lstm(SEQUENCE, "cifg", "int16"), "needs an input gate"),
        (lambda: basic("uint8", state_scale=2**-12), r"must be 2\*\*-11"),
    ],
)
def test_bad_forms(make, message):
    with pytest.raises(chef.ChefError, match=message):
        chef.Runtime(make())


def test_state_that_is_no_variable_is_an_input_and_stays_unchanged():
    """LiteRT refuses it, so the oracle is the first run of the op with variables."""
    fed = {"cell_state": tensor("float32", (3, 6))}
    x, zeros = Maker().floats(3, 5).values(), np.zeros((3, 6), "f4")
    with pytest.warns(chef.ChefWarning, match="cell_state without is_variable"):
        got = chef.run(float_lstm("LSTM", edit=lambda operands: operands.update(fed)), [x, zeros])
    assert_same(got, litert_runs(float_lstm("LSTM"), [[x]])[0])
    assert not zeros.any()
