import numpy as np
import pytest

import chef
from chef.model import Quantization
from chef.model.types import INT8
from tests.inspection.models import accumulator, chain, op

X = [np.array([1, -2], np.float32)]


def test_names_the_first_tensor_and_the_outputs():
    a, b = (chain(["NEG", ("MUL", factor), "RELU", "NEG"]) for factor in (2, 3))
    assert chef.diff(a, b, run=True, inputs=X) == [
        'first to diverge: "t1" of operator 1 (Mul): 2 of 2 values differ, by at most 2 (first at [0]: -2.0 -> -3.0)',
        'output "y": 1 of 2 values differs, by at most 2 (first at [1]: -4.0 -> -6.0)',
    ]


def test_a_difference_that_the_outputs_hide():
    a, b = (chain([("ADD", offset), "RELU"]) for offset in (-5, -6))
    (line,) = chef.diff(a, b, run=True, inputs=X)
    assert line.startswith('first to diverge: "t0" of operator 0 (Add)')


def test_an_added_operator_is_named():
    lines = chef.diff(chain(["NEG", ("MUL", 2)]), chain(["NEG", "RELU", ("MUL", 2)]), run=True, inputs=X)
    assert lines[0].startswith('first to diverge: "t0" of operator 0 (Neg) against "t1" of operator 1 (ReLU): 1 of 2')


def test_other_operators_with_the_same_values_do_not_diverge():
    fused = chain([("ADD", 1), "NEG"])
    add = fused.subgraphs[0].operators[0]
    add.options_table, add.options = "AddOptions", {"fused_activation_function": "RELU"}
    assert chef.diff(chain([("ADD", 1), "RELU", "NEG"]), fused, run=True, inputs=X) == []
    assert chef.diff(chain([("MUL", 2), ("MUL", 4), "NEG"]), chain([("MUL", 8), "NEG"]), run=True) == []
    assert chef.diff(accumulator(), accumulator(), run=True) == []


def test_tolerance_is_a_share_of_the_largest_value():
    a, b = chain([("MUL", 100)]), chain([("MUL", 101)])
    assert chef.diff(a, b, run=True, inputs=X, tolerance=0.011) == []
    assert "1 of 2 values differs" in chef.diff(a, b, run=True, inputs=X, tolerance=0.009)[0]


def test_inputs_are_paired_by_name():
    recipe = {"operands": {"a": {"shape": [2]}, "b": {"shape": [2]}}, "operations": [op("Sub", "a b", "y")]}
    assert chef.diff(chef.build(recipe), chef.build(recipe | {"inputs": ["b", "a"]}), run=True) == []


def test_a_quantized_model_is_compared_in_real_numbers():
    quantized = chain(["RELU"])
    for tensor in quantized.subgraphs[0].tensors:
        tensor.type, tensor.quant = INT8, Quantization.of(0.5, 3)
    assert chef.diff(chain(["RELU"]), quantized, run=True, inputs=X) == []
    assert chef.diff(chain(["RELU"]), quantized, run=True) == []
    assert chef.diff(quantized, chain(["RELU"]), run=True) == []
    assert "1.25 -> 1.5" in chef.diff(chain(["RELU"]), quantized, run=True, inputs=[X[0] + 0.25])[-1]


def test_refusals():
    a, b = chain(["NEG"]), chain(["NEG"])
    b.subgraphs[0].inputs[0].shape = b.subgraphs[0].outputs[0].shape = (3,)
    with pytest.raises(chef.ChefError, match=r'the second model: input "x" has shape \[2\]'):
        chef.diff(a, b, run=True)
    with pytest.raises(chef.ChefError, match=r"the second model: operator 0 .* no kernel"):
        chef.diff(a, chain(["CONCAT_EMBEDDINGS"]), run=True)
    b.subgraphs[0].outputs *= 2
    with pytest.raises(chef.ChefError, match="the first model has 1 output, and the second 2"):
        chef.diff(a, b, run=True)
    with pytest.raises(chef.ChefError, match="run=True"):
        chef.diff(a, a, inputs=X)


def test_an_input_that_does_not_fit_is_blamed_on_the_second_model():
    def absolute(size, precision):
        operations = [{"type": "Abs", "inputs": ["x"], "output": "y"}]
        return {"precision": precision, "operands": {"x": {"shape": [size]}}, "operations": operations}

    with pytest.raises(chef.ChefError, match=r"the second model: .* shape \[2\], and the model takes \[3\]"):
        chef.diff(absolute(2, "float32"), absolute(3, "int8"), run=True)


def step(kind, inputs, output):
    return {"type": kind, "inputs": inputs, "output": output}


def ending_in(factor, *operations):
    return {"operands": {"x": {"shape": [2, 3]}}, "operations": [*operations, step("Mul", ["h", factor], "y")]}


TURN = [1, 0]
REWRITES = {
    "swapped operands": (
        [step("Tanh", ["x"], "t"), step("Add", ["x", "t"], "h")],
        [step("Tanh", ["x"], "t"), step("Add", ["t", "x"], "h")],
    ),
    "merged reshapes": (
        [step("Reshape", ["x", [6]], "t"), step("Reshape", ["t", [3, 2]], "h")],
        [step("Reshape", ["x", [3, 2]], "h")],
    ),
    "cancelled transposes": (
        [
            step("Transpose", ["x", TURN], "t"),
            step("Sin", ["t"], "s"),
            step("Abs", ["s"], "a"),
            step("Transpose", ["a", TURN], "h"),
        ],
        [step("Sin", ["x"], "s"), step("Abs", ["s"], "h")],
    ),
    "moved clamp": (
        [step("Add", ["x", -1], "t"), step("Transpose", ["t", TURN], "s"), step("ReLU", ["s"], "h")],
        [step("Add", ["x", -1], "t") | {"options": {"activation": "RELU"}}, step("Transpose", ["t", TURN], "h")],
    ),
}


@pytest.mark.parametrize("rewrite", REWRITES)
@pytest.mark.parametrize("way", [1, -1])
def test_a_rewrite_that_keeps_the_values_is_no_divergence_and_hides_no_later_one(rewrite, way):
    a, b = REWRITES[rewrite][::way]
    assert chef.diff(ending_in(2, *a), ending_in(2, *b), run=True) == []
    assert chef.diff(ending_in(2, *a), ending_in(3, *b), run=True)[0].startswith('first to diverge: "y"')


def test_a_hidden_difference_is_found_before_a_rewrite():
    def model(offset, *rest):
        return chain([("ADD", offset), "RELU", "ABS", *rest])

    (line,) = chef.diff(model(-5, "NEG", "NEG"), model(-6), run=True, inputs=X)
    assert line.startswith('first to diverge: "t0" of operator 0 (Add)')
