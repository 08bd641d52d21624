"""What `--weights random` gives must build, run, and answer to its inputs."""

import warnings

import numpy as np
import pytest

import chef
from tests import oracle
from tests.recipe.recipes import written


def randomized(source):
    """Built and run with no warning."""
    with warnings.catch_warnings(action="error"):
        model = chef.build(chef.recover(source, weights="random"), check="error")
        chef.run(model)
    return model


def answers(model, samples=6):
    runtime = chef.Runtime(model)
    runs = oracle.litert_runs(model, [runtime.draw_inputs(sample=sample) for sample in range(samples)])
    return np.stack([outputs[0] for outputs in runs])


@pytest.mark.parametrize("lowest", [float(np.finfo(np.float32).min), -np.inf])
def test_a_mask(lowest):
    mask = np.triu(np.full((6, 6), lowest, np.float32), 1)
    operations = [
        {"type": "Add", "inputs": ["x", "mask"], "output": "masked"},
        {"type": "Softmax", "inputs": ["masked"], "output": "y"},
    ]
    model = chef.build({"operands": {"x": {"shape": [6, 6]}, "mask": {"values": mask}}, "operations": operations})
    found = answers(randomized(model))
    assert np.isfinite(found).all() and (found[0] != found[1]).all()


@pytest.mark.parametrize("quant", ["{scale: 0.00001}", "{scale: 0.02}", "{scale: 0.02, per_channel: true}"])
def test_int8_weights_are_many_and_never_the_lowest(tmp_path, quant):
    recipe = f"""
        operands: {{x: {{shape: [1, 200]}}, w: {{type: int8, shape: [40, 200], uniform: [-127, 127], quant: {quant}}}}}
        operations: [{{type: FullyConnected, inputs: [x, w, null], output: y}}]
    """
    weights = next(randomized(written(tmp_path, recipe)).operators()).inputs[1].values()
    assert weights.min() >= -127 and len(np.unique(weights)) > 60


@pytest.mark.parametrize("precision", ["int8", "uint8", "int16", "float16-weights"])
def test_a_deep_network_answers_to_its_input(precision):
    operations = []
    for layer in range(10):
        weights = {"shape": [16, 3, 3, 16], "gaussian": [0, 0.12]}
        inputs = [f"x{layer}", weights, {"shape": [16], "gaussian": [0, 0.1]}]
        options = {"padding": "SAME", "activation": "RELU"}
        operations.append({"type": "Conv2D", "inputs": inputs, "output": f"x{layer + 1}", "options": options})
    last = [{"shape": [8, 16], "gaussian": [0, 0.2]}, {"shape": [8], "gaussian": [0, 0.1]}]
    operations += [
        {"type": "Mean", "inputs": ["x10", [1, 2]], "output": "pooled"},
        {"type": "FullyConnected", "inputs": ["pooled", *last], "output": "logits"},
        {"type": "Softmax", "inputs": ["logits"], "output": "y"},
    ]
    original = chef.build(
        {"precision": precision, "operands": {"x0": {"shape": [1, 8, 8, 16]}}, "operations": operations}
    )
    model = randomized(original)
    found = answers(model)
    assert np.mean(found[1:] != found[:-1]) > 0.7
    spread = found.std(axis=0).mean()  # floats round no signal away, so theirs need only be far above their precision
    assert spread > (1e-3 if found.dtype.kind == "f" else answers(original).std(axis=0).mean() / 2)
    for before, after in zip(original.subgraphs[0].tensors, model.subgraphs[0].tensors, strict=True):
        assert (before.scale, before.zero_point, before.scales.size) == (
            after.scale,
            after.zero_point,
            after.scales.size,
        )
    for x, weights, bias in (operator.inputs for operator in model.operators() if operator.code == "CONV_2D"):
        np.testing.assert_allclose(bias.scales, x.scale * weights.scales, rtol=1e-6)


def test_a_float_layer_fills_the_range_of_its_quantize(tmp_path):
    recipe = """
        operands: {x: {shape: [1, 8]}, w: {shape: [32, 8], gaussian: [0, 30]}, y: {type: int8, quant: {scale: 10}}}
        operations: [{type: FullyConnected, inputs: [x, w, null], output: h}, {type: Quantize, inputs: [h], output: y}]
    """
    assert len(np.unique(answers(randomized(written(tmp_path, recipe))))) > 50


@pytest.mark.parametrize(
    ("x", "operations"),
    [
        ("{shape: [5, 3]}", "{type: Gather, inputs: [x, [4, 0, 2, 2]], output: y}"),
        ("{shape: [1, 3]}", "{type: GatherNd, inputs: [x, [[0, 2], [0, 1]]], output: y}"),
        ("{shape: [4]}", "{type: ScatterNd, inputs: [[[1], [0], [5], [3]], x, [6]], output: y}"),
        ("{shape: [5, 2]}", "{type: SegmentSum, inputs: [x, [0, 0, 0, 1, 2]], output: y}"),
        ("{shape: [3], type: int32}", "{type: FloorDiv, inputs: [x, [17, -5, 30]], output: y}"),
        ("{shape: [3]}", "{type: Pow, inputs: [x, 4], output: y}"),
        ("{shape: [64]}", "{type: Abs, inputs: [x], output: a}, {type: Less, inputs: [a, 3.7], output: y}"),
        ("{shape: [2]}", "{type: Rsqrt, inputs: [[0.3, 7]], output: a}, {type: Mul, inputs: [x, a], output: y}"),
        (
            "{shape: [9]}",
            "{type: Abs, inputs: [x], output: a}, {type: Sub, inputs: [a, -0.3], output: b},"
            " {type: Log, inputs: [b], output: y}",
        ),
        (
            "{shape: [4]}",
            "{type: Range, inputs: [{type: int32, values: 0}, 2, 1], output: a},"
            " {type: Add, inputs: [a, [2, 1]], output: b}, {type: Gather, inputs: [x, b], output: y}",
        ),
    ],
)
def test_constants_stay_valid_for_their_ops(tmp_path, x, operations):
    original = chef.build(written(tmp_path, f"operands: {{x: {x}}}\noperations: [{operations}]"))
    found = answers(randomized(original))
    assert found.shape == answers(original).shape and np.isfinite(found).all() and (found[0] != found[1]).any()
