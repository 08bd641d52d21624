"""LiteRT runs what a build makes of each op, and plain loops over TensorFlow's definitions give the expected values."""

import itertools

import numpy as np
import pytest

import chef
from tests.oracle import assert_same, litert
from tests.passes.rewriting import build, floats, op, optimized, types

NCHW, NHWC = (0, 3, 1, 2), (0, 2, 3, 1)


def drawn(*shape):
    return np.random.default_rng(shape).uniform(-2, 2, shape).astype(np.float32)


def check(operation, x, expected, kinds, layout="NHWC", **fed):
    """`x` and `expected` are NHWC."""
    if layout == "NCHW":
        x, expected = x.transpose(NCHW).copy(), expected.transpose(NCHW)
        operation, kinds = operation | {"layout": "NCHW"}, ["Transpose", *kinds, "Transpose"]
    model = build(operation, x=x.shape, operands={name: {"shape": list(v.shape)} for name, v in fed.items()})
    assert types(model) == kinds
    assert model.subgraphs[0].outputs[0].shape == expected.shape
    assert_same(litert(model, [x, *fed.values()]), [expected.astype(np.float32)])


def windows(x, height, width, strides=(1, 1), dilations=(1, 1)):
    """[batch, y, x, channel, window y, window x], with VALID padding."""
    spans = (height - 1) * dilations[0] + 1, (width - 1) * dilations[1] + 1
    every = np.lib.stride_tricks.sliding_window_view(x, spans, (1, 2))
    return every[:, :: strides[0], :: strides[1], :, :: dilations[0], :: dilations[1]]


def ordered(layout, *numbers):
    return [numbers[axis] for axis in NCHW] if layout == "NCHW" else list(numbers)


@pytest.fixture(params=["NHWC", "NCHW"])
def layout(request):
    return request.param


def test_batch_norm(layout):
    x, (scale, offset, mean), variance = drawn(2, 3, 4, 5), drawn(3, 5), drawn(5) + 2
    operation = op("BatchNorm", ["x", *(v.tolist() for v in (scale, offset, mean, variance))], "y", epsilon=0.25)
    check(operation, x, (x - mean) / np.sqrt(variance + 0.25) * scale + offset, ["Mul", "Add"], layout)


def test_bias_add(layout):
    x = drawn(1, 3, 4, 2)
    check(op("tf.BiasAdd", ["x", [1, -2]], "y"), x, x + np.array([1, -2]), ["Add"], layout)


@pytest.mark.parametrize("strides, dilations", [((2, 1), (1, 1)), ((1, 1), (1, 2))])
def test_convolutions(layout, strides, dilations):
    x, w = drawn(2, 6, 7, 3), drawn(2, 3, 3, 4)
    options = {"strides": ordered(layout, 1, *strides, 1), "dilations": list(dilations), "padding": "VALID"}
    by_channel = np.einsum("byxihw,hwio->byxio", windows(x, 2, 3, strides, dilations), w)
    check(op("tf.Conv2D", ["x", w.tolist()], "y", **options), x, by_channel.sum(3), ["Conv2D"], layout)
    depthwise = op("tf.DepthwiseConv2dNative", ["x", w.tolist()], "y", **options)
    check(depthwise, x, by_channel.reshape(*by_channel.shape[:3], 12), ["DepthwiseConv2D"], layout)


def test_filters_that_are_inputs():
    x, w = drawn(1, 4, 4, 3), drawn(2, 3, 3, 2)
    by_channel = np.einsum("byxihw,hwio->byxio", windows(x, 2, 3), w)
    check(op("tf.Conv2D", ["x", "w"], "y"), x, by_channel.sum(3), ["Transpose", "Conv2D"], w=w)
    depthwise = op("tf.DepthwiseConv2dNative", ["x", "w"], "y")
    check(depthwise, x, by_channel.reshape(1, 3, 2, 6), ["Reshape", "DepthwiseConv2D"], w=w)


def test_a_shared_filter_keeps_its_layout_for_its_other_users():
    w = drawn(1, 1, 2, 2)
    steps = op("tf.Conv2D", ["x", "w"], "a"), op("tf.Conv2D", ["a", "w"], "b"), op("Add", ["b", "w"], "y")
    x = drawn(1, 1, 2, 2)
    model = build(*steps, x=x.shape, operands={"w": {"values": w.tolist()}})
    assert_same(litert(model, [x]), [x @ w[0, 0] @ w[0, 0] + w])


def test_conv_2d_backprop_input(layout):
    x, w, expected = drawn(1, 2, 3, 4), drawn(3, 2, 2, 4), np.zeros((1, 5, 4, 2))
    for row, column in itertools.product(range(2), range(3)):
        expected[0, 2 * row : 2 * row + 3, column : column + 2] += w @ x[0, row, column]
    inputs = [ordered(layout, *expected.shape), w.tolist(), "x"]
    operation = op("tf.Conv2DBackpropInput", inputs, "y", strides=ordered(layout, 1, 2, 1, 1))
    check(operation, x, expected, ["TransposeConv"], layout)


@pytest.mark.parametrize(
    "name, builtin, reduce", [("AvgPool", "AveragePool2D", np.mean), ("MaxPool", "MaxPool2D", np.max)]
)
def test_pools(layout, name, builtin, reduce):
    x = drawn(1, 5, 6, 2)
    operation = op(f"tf.{name}", ["x"], "y", ksize=ordered(layout, 1, 3, 2, 1), strides=[1, 2])
    check(operation, x, reduce(windows(x, 3, 2, (1, 2)), (4, 5)), [builtin], layout)


def test_data_format_is_the_layout():
    model = build(op("tf.MaxPool", ["x"], "y", ksize=[1, 1, 2, 2], padding="SAME", data_format="NCHW"), x=(1, 2, 3, 4))
    assert types(model) == ["Transpose", "MaxPool2D", "Transpose"]
    assert model.subgraphs[0].outputs[0].shape == (1, 2, 3, 4)


def test_concat_and_real_div():
    x, other = drawn(2, 3), drawn(2, 1)
    check(op("tf.ConcatV2", ["x", "other", -1], "y"), x, np.hstack([x, other]), ["Concatenation"], other=other)
    check(op("tf.RealDiv", ["x", "other"], "y"), x, x / other, ["Div"], other=other)


def test_identity_vanishes_unless_it_joins_two_names():
    model = build(op("tf.Identity", ["x"], "a"), op("Neg", ["a"], "b"), op("tf.StopGradient", ["b"], "y"))
    assert list(map(repr, model.operators())) == ["y = NEG(x)"]
    check(op("tf.Identity", ["x"], "y"), drawn(2, 3), drawn(2, 3), ["Reshape"])
    check(op("tf.Identity", ["x"], "y"), drawn(), drawn(), ["Reshape"])
    assert_same(litert(build(op("tf.Identity", ["x"], "y"), x=(-1, -1)), [drawn(2, 3)]), [drawn(2, 3)])


@pytest.mark.parametrize(
    "operation",
    [
        op("Conv2D", ["x", floats(5, 2, 3, 4)], "y", stride_w=2),
        op("DepthwiseConv2D", ["x", floats(1, 2, 2, 8)], "y"),
        op("TransposeConv", [[1, 3, 7, 3], floats(3, 2, 2, 4), "x"], "y"),
        op("ResizeBilinear", ["x", [3, 5]], "y"),
        op("L2Normalize", ["x"], "y"),
        op("DepthToSpace", ["x"], "y", block_size=2),
    ],
    ids=lambda operation: operation["type"],
)
def test_builtins_in_nchw(operation):
    x = drawn(1, 2, 6, 4)
    check(operation, x, litert(build(operation, x=x.shape), [x])[0], [operation["type"]], "NCHW")


def test_optimizing_leaves_an_nchw_network_two_transposes():
    layers = [
        op("Conv2D", ["x", floats(3, 1, 1, 2)], "a") | {"layout": "NCHW"},
        op("BatchNorm", ["a", [1, 2, 3], [0, 1, 0], [1, 1, 1], [1, 4, 9]], "b") | {"layout": "NCHW"},
        op("ReLU", ["b"], "c"),
        op("Conv2D", ["c", floats(3, 1, 1, 3)], "d") | {"layout": "NCHW"},
        op("Add", ["c", "d"], "y"),
    ]
    assert types(optimized(build(*layers, x=(1, 2, 4, 5)))[0]) == ["Transpose", "Conv2D", "Conv2D", "Add", "Transpose"]


@pytest.mark.parametrize(
    "operation, message",
    [
        (op("tf.Conv2D", ["x", floats(1, 1, 3, 2)], "y"), "has 2 channels, and axis 2"),
        (op("tf.Conv2D", ["x", floats(1, 1, 2, 2)], "y", strides=[2, 1, 1, 1]), "1 along batch and channels"),
        (op("tf.MaxPool", ["x"], "y", ksize="big"), "positive integers"),
        (op("tf.MaxPool", ["x"], "y", padding="EXPLICIT"), "SAME or VALID"),
        (op("tf.Conv2DBackpropInput", [[1, 9, 9, 2], floats(2, 2, 2, 2), "x"], "y"), "do not lead to"),
        (op("tf.ConcatV2", ["x", "x"], "y"), "last operand is the axis"),
        (op("BatchNorm", ["x", [1, 1], [0, 0], [0, 0], [1, -1]], "y"), "must be positive"),
        (op("BatchNorm", ["x", [1], [0], [0], [1]], "y"), r"shape \[2\]"),
        (op("BatchNorm", ["x", [1, 1]], "y"), "has 2 inputs"),
    ],
)
@pytest.mark.parametrize("mode", ["error", "off"])
def test_mistakes(operation, message, mode):
    with pytest.raises(chef.ChefError, match=message):
        build(operation, check=mode)
