from contextlib import nullcontext

import pytest

import chef
from tests.ops.tflite.recurrent.models import Maker, assert_runs_match, by_role, layout, variable
from tests.oracle import tensor

pytestmark = pytest.mark.filterwarnings("error::chef.errors.ChefWarning")

SEQUENCE, BOTH = "UnidirectionalSequenceRNN", "BidirectionalSequenceRNN"
WEIGHTS = [("float32", False), ("int8", False), ("int8", True), ("uint8", False)]


def rnn(name, weights="float32", aux=None, batch=3, aux_depth=5, changes=(), results=None, **options):
    make, outer, depth = Maker(weights=weights), layout(name, batch, options), 5
    operands = {"input": tensor("float32", (*outer, depth))}
    for prefix, units in ({"fw_": 6, "bw_": 4} if name == BOTH else {"": 6}).items():
        operands[prefix + "weights"] = make.weights(units, depth)
        operands[prefix + "recurrent_weights"] = make.weights(units, units)
        operands[prefix + "bias"] = make.floats(units)
        operands[prefix + "hidden_state"] = variable("float32", (batch, units))
        if aux == "weighted":
            operands[prefix + "aux_weights"] = make.weights(units, aux_depth)
    if aux:
        operands["aux_input"] = tensor("float32", (*outer, aux_depth))
    results = results or (2 if name == BOTH and not options.get("merge_outputs") else 1)
    options = {"fused_activation_function": "TANH"} | options
    return by_role(name, operands | dict(changes), [tensor() for _ in range(results)], **options)


@pytest.mark.parametrize(("weights", "asymmetric"), WEIGHTS)
@pytest.mark.parametrize(("name", "options"), [("RNN", {}), (SEQUENCE, {}), (SEQUENCE, {"time_major": True})])
def test_one_direction(name, options, weights, asymmetric):
    assert_runs_match(rnn(name, weights, asymmetric_quantize_inputs=asymmetric, **options), hybrid=weights != "float32")


@pytest.mark.parametrize("activation", ["NONE", "RELU", "RELU6", "RELU_N1_TO_1", "SIGN_BIT"])
def test_activations(activation):
    assert_runs_match(rnn(SEQUENCE, fused_activation_function=activation))


@pytest.mark.parametrize(("weights", "asymmetric"), WEIGHTS[:3])
@pytest.mark.parametrize("aux", [None, "weighted", "stacked"])
@pytest.mark.parametrize("merged", [False, True])
@pytest.mark.parametrize("time_major", [False, True])
def test_bidirectional(time_major, merged, aux, weights, asymmetric):
    # LiteRT crashes on merged, time-major, symmetric hybrid steps of several batches.
    batch = 1 if merged and time_major and (weights, asymmetric) == ("int8", False) else 3
    options = {"time_major": time_major, "merge_outputs": merged, "asymmetric_quantize_inputs": asymmetric}
    surprising = weights == "int8" if time_major else aux == "stacked"
    with pytest.warns(chef.ChefWarning, match="as in the stock kernel") if surprising else nullcontext():
        assert_runs_match(rnn(BOTH, weights, aux, batch, **options), hybrid=weights != "float32")


def test_aux_input_of_another_depth():
    assert_runs_match(rnn(BOTH, aux="weighted", aux_depth=2))
    with pytest.warns(chef.ChefWarning, match="misreads it"):
        chef.Runtime(rnn(BOTH, aux="weighted", aux_depth=2, time_major=True))


@pytest.mark.parametrize("name", ["RNN", SEQUENCE, BOTH])
def test_versions(name):
    models = [rnn(name, weights, asymmetric_quantize_inputs=asymmetric) for weights, asymmetric in WEIGHTS]
    assert [model.subgraphs[0].operators[0].version for model in models] == [1, 2, 3, 1]


@pytest.mark.parametrize(
    ("name", "form", "message"),
    [
        ("RNN", {"changes": {"recurrent_weights": tensor("float32", (6, 5))}}, r"\[6, 6\], which is \[units, units\]"),
        ("RNN", {"changes": {"weights": tensor("int16", (6, 5), 1.0)}}, "must be float32, int8 or uint8"),
        ("RNN", {"weights": "int8", "changes": {"weights": tensor("int8", (6, 5))}}, "one positive quantization scale"),
        (SEQUENCE, {"changes": {"hidden_state": variable("float32", (4, 6))}}, r"\[3, 6\], which is \[batch, units\]"),
        (BOTH, {"results": 1}, "1 output, and merge_outputs is false"),
        (BOTH, {"aux": "weighted", "changes": {"bw_aux_weights": None}}, "also needs bw_aux_weights"),
        (BOTH, {"aux": "weighted", "changes": {"aux_input": None}}, "aux_input is absent"),
        (BOTH, {"aux": "weighted", "changes": {"aux_input": tensor("float32", (3, 2, 5))}}, r"shape \[3, 4, 5\]"),
    ],
)
def test_mistakes(name, form, message):
    with pytest.raises(chef.ChefError, match=message):
        chef.Runtime(rnn(name, **form))
