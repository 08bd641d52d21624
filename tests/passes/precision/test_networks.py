"""Recipes of several ops: LiteRT and TFLM take each quantized form, and it stays near the float32 one."""

import pytest
import yaml

import chef
from chef.recipe.suites import suite_folder
from tests import oracle
from tests.passes.precision.test_precision import error_share

pytestmark = pytest.mark.filterwarnings("error")

CNN = """
operands:
  x: {shape: [1, 8, 8, 3]}
  filter: {shape: [8, 3, 3, 3], gaussian: [0, 0.2]}
  depthwise: {shape: [1, 3, 3, 8], gaussian: [0, 0.3]}
operations:
  - {type: Conv2D, inputs: [x, filter, {shape: [8], gaussian: [0, 0.5]}], output: a, options: {padding: SAME}}
  - {type: ReLU, inputs: [a], output: b}
  - {type: MaxPool2D, inputs: [b], output: c, options: {filter_height: 2, filter_width: 2, stride_h: 2, stride_w: 2}}
  - {type: DepthwiseConv2D, inputs: [c, depthwise], output: d, options: {activation: RELU6}}
  - {type: Mean, inputs: [d, [1, 2]], output: e}
  - {type: FullyConnected, inputs: [e, {shape: [5, 8], gaussian: [0, 0.2]}], output: f}
  - {type: Softmax, inputs: [f], output: y}
"""
RESIDUAL = """
operands: {x: {shape: [1, 6, 6, 4]}}
operations:
  - {type: Conv2D, inputs: [x, {shape: [4, 3, 3, 4], gaussian: [0, 0.2]}], output: a, options: {padding: SAME}}
  - {type: ReLU6, inputs: [a], output: b}
  - {type: Add, inputs: [b, x], output: sum}
  - {type: Mean, inputs: [sum, [1, 2]], output: mean, options: {keep_dims: true}}
  - {type: Logistic, inputs: [mean], output: gate}
  - {type: Mul, inputs: [sum, gate], output: y}
"""
BRANCHES = """
operands: {x: {shape: [1, 6, 6, 4]}}
operations:
  - {type: Pad, inputs: [x, [[0, 0], [1, 1], [1, 1], [0, 0]]], output: padded}
  - {type: Conv2D, inputs: [padded, {shape: [4, 3, 3, 4], gaussian: [0, 0.2]}], output: a}
  - {type: AveragePool2D, inputs: [x], output: b, options: {filter_height: 3, filter_width: 3, padding: SAME}}
  - {type: Concatenation, inputs: [a, b, {shape: [1, 6, 6, 1], uniform: [0, 1]}], output: y, options: {axis: 3}}
"""
LOOP = """
operands: {x: {shape: [2, 8]}, start: {type: int32, values: 0}}
operations: [{type: While, inputs: [start, x], outputs: [turns, y], options: {cond: test, body: step}}]
outputs: [y]
graphs:
  test:
    inputs: [i, x]
    operands: {i: {type: int32, shape: []}, x: {shape: [2, 8]}}
    operations: [{type: Less, inputs: [i, 3], output: more}]
  step:
    operands: {i: {type: int32, shape: []}, x: {shape: [2, 8]}}
    operations:
      - {type: Add, inputs: [i, 1], output: next}
      - {type: FullyConnected, inputs: [x, {shape: [8, 8], gaussian: [0, 0.3]}], output: y}
"""
NETWORKS = {"cnn": CNN, "residual": RESIDUAL, "branches": BRANCHES, "loop": LOOP}


@pytest.mark.parametrize("precision", ["int8", "uint8", "int16", "int8-weights", "float16-weights"])
@pytest.mark.parametrize("name", NETWORKS)
def test_network(name, precision):
    fields = yaml.safe_load(NETWORKS[name]) | {"precision": precision}
    oracle.assert_matches(model := chef.build(fields), tolerance=1e-4)
    assert error_share(fields, samples=3) < (1e-3 if precision == "float16-weights" else 0.03)
    if precision in ("int8", "int16"):
        oracle.assert_matches(model, arithmetic="tflm")


def test_an_int8_lstm_feeds_a_classifier():
    fields = yaml.safe_load((suite_folder("ops") / "UnidirectionalSequenceLSTM.yaml").read_text())
    fields["matrix"] = {"precision": ["int8"]}
    fields["operations"] += [
        {"type": "FullyConnected", "inputs": ["y", {"shape": [3, 4], "gaussian": [0, 1]}], "output": "logits"},
        {"type": "Softmax", "inputs": ["logits"], "output": "scores"},
    ]
    for arithmetic in ("litert", "tflm"):
        oracle.assert_matches(chef.build(fields), arithmetic=arithmetic)
    assert error_share(fields, samples=3) < 0.05  # state carries errors on
