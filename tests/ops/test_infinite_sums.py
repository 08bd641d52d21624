"""Float sums that overflow, or that meet an infinity or a NaN."""

import numpy as np
import pytest

import chef
from tests.ops.tflite.recurrent.models import by_role, variable
from tests.ops.weighted import in_blocks, operands, with_block_parameters
from tests.oracle import assert_matches, constant, one_op, tensor

pytestmark = pytest.mark.filterwarnings("error")

LARGEST = np.finfo(np.float32).max
FLOAT, HYBRID = "float32 float32 float32", "float32 int8 float32"
PLANE = {"stride_h": 1, "stride_w": 2, "padding": "SAME"}
VOLUME = {**PLANE, "stride_d": 1}

# The op, the shapes of input and weights, the axis of the channels, the shape of a transposed result, and options.
LAYERS = {
    "dense": ("FullyConnected", (5, 12), (4, 12), 0, None, {}),
    "conv": ("Conv2D", (2, 4, 5, 3), (4, 3, 3, 3), 0, None, PLANE),
    "pointwise": ("Conv2D", (2, 4, 5, 3), (4, 1, 1, 3), 0, None, PLANE),
    "grouped": ("Conv2D", (2, 4, 5, 4), (4, 2, 2, 2), 0, None, {**PLANE, "dilation_h_factor": 2}),
    "depthwise": ("DepthwiseConv2D", (2, 4, 5, 2), (1, 3, 3, 4), 3, None, {**PLANE, "depth_multiplier": 2}),
    "transposed": ("TransposeConv", (2, 4, 3, 2), (4, 3, 3, 2), 0, (2, 4, 6, 4), PLANE),
    "conv3d": ("Conv3D", (1, 3, 3, 4, 2), (2, 2, 3, 2, 3), 4, None, VOLUME),
    "transposed3d": ("Conv3DTranspose", (1, 3, 3, 2, 2), (2, 2, 3, 3, 2), 3, (1, 3, 3, 4, 3), VOLUME),
}
PLANAR = [name for name in LAYERS if not name.endswith("3d")]


def layer(name, form=FLOAT, weights=lambda values: values, **more):
    op, input_shape, weight_shape, axis, result_shape, options = LAYERS[name]
    x, kernel, bias, y = operands(form, input_shape, weight_shape, axis)
    kernel.buffer = constant(kernel.type, weights(kernel.values())).buffer
    inputs = [constant("int32", result_shape), kernel, x] if result_shape else [x, kernel]
    return one_op(op, [*inputs, bias], y, **options, **more)


def huge(shape, seed=0):
    return np.random.default_rng(seed).uniform(-LARGEST, LARGEST, shape).astype(np.float32)


def sprinkled(shape, *specials):
    random = np.random.default_rng(1)
    rare = random.random(shape) < 0.08
    return np.where(rare, random.choice(specials, shape), random.normal(size=shape)).astype(np.float32)


def check(model, *arithmetics, nan=True):
    shape = model.subgraphs[0].inputs[0].shape
    for x in huge(shape), sprinkled(shape, np.inf, -np.inf), *[sprinkled(shape, np.nan, np.inf, 3e38)] * nan:
        for arithmetic in arithmetics:
            assert_matches(model, [x], arithmetic)


@pytest.mark.parametrize("arithmetic", ["litert", "tflm"])
def test_an_infinite_sum_becomes_the_largest_float_and_so_softmax_has_an_answer(arithmetic):
    operations = [
        {"type": "FullyConnected", "inputs": ["x", [[1, -1], [1, 1], [-1, -1]], None], "output": "sums"},
        {"type": "Softmax", "inputs": ["sums"], "output": "y"},
    ]
    model = chef.build({"operands": {"x": {"shape": [1, 2]}}, "operations": operations, "outputs": ["sums", "y"]})
    sums, y = assert_matches(model, [np.float32([[2e38, 2e38]])], arithmetic)
    assert (sums.tolist(), y.tolist()) == ([[0, LARGEST, -LARGEST]], [[0, 1, 0]])


@pytest.mark.parametrize("activation", ["NONE", "RELU", "RELU6"])
@pytest.mark.parametrize("name", LAYERS)
def test_float_layers(name, activation):
    check(layer(name, fused_activation_function=activation), "litert")


@pytest.mark.parametrize("name", PLANAR)
def test_float_layers_in_tflm(name):
    check(layer(name), "tflm")


@pytest.mark.parametrize("name", LAYERS)
def test_weights_that_are_huge_or_infinite(name):
    """Padding adds no term, where 0 * inf would be NaN."""
    assert_matches(layer(name, weights=lambda values: huge(values.shape)))
    assert_matches(layer(name, weights=lambda values: sprinkled(values.shape, np.inf)))


@pytest.mark.parametrize("name", PLANAR)
def test_hybrid_layers(name):
    check(layer(name, HYBRID), "litert", nan=False)


@pytest.mark.parametrize("depth", [1, 2, 7, 12])
@pytest.mark.parametrize("activation", ["NONE", "RELU", "RELU6"])
def test_nan_in_rows_that_are_quantized_symmetrically(depth, activation):
    *inputs, y = operands(HYBRID, (60, depth), (3, depth))
    model = one_op("FullyConnected", inputs, y, fused_activation_function=activation)
    assert_matches(model, [sprinkled((60, depth), np.nan)])


@pytest.mark.parametrize("asymmetric", [False, True])
def test_weights_in_blocks(asymmetric):
    inputs = [tensor(shape=(6, 16)), in_blocks("int4", (4, 16), (1, 8), seed=0)]
    model = one_op("FullyConnected", inputs, tensor(), asymmetric_quantize_inputs=asymmetric)
    check(with_block_parameters(model), "litert", nan=not asymmetric)


@pytest.mark.parametrize("arithmetic", ["litert", "tflm"])
@pytest.mark.parametrize("adj_y", [False, True])
@pytest.mark.parametrize("is_constant", [False, True])
def test_batch_matmul_adds_in_order_and_does_not_clamp(arithmetic, adj_y, is_constant):
    lhs, rhs = huge((2, 5, 8)), np.random.default_rng(0).normal(size=(8, 8)).astype(np.float32)
    inputs = [tensor(shape=lhs.shape), constant("float32", rhs) if is_constant else tensor(shape=rhs.shape)]
    model = one_op("BatchMatMul", inputs, tensor(), adj_y=adj_y)
    (result,) = assert_matches(model, [lhs] if is_constant else [lhs, rhs], arithmetic)
    assert np.isinf(result).any()


@pytest.mark.parametrize("activation", ["NONE", "RELU", "RELU6", "TANH"])
def test_rnn(activation):
    x, weights, bias, y = operands(FLOAT, (9, 3), (4, 3))
    roles = {"input": x, "weights": weights, "recurrent_weights": constant("float32", np.eye(4)), "bias": bias}
    roles["hidden_state"] = variable("float32", (9, 4))
    check(by_role("RNN", roles, y, fused_activation_function=activation), "litert")
