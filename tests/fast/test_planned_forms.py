"""Plans and fast paths against the definitions, in the sizes, chains and ties that the generator seldom draws."""

import numpy as np
import pytest

import chef
from chef.fast import products
from chef.fast.planning import lookups, recorder
from chef.model import Blocks, Quantization
from tests.fast.comparing import assert_identical, check_plan
from tests.ops.weighted import with_block_parameters
from tests.oracle import constant, one_op, tensor
from tests.runtime.graphs import simple

STEP = {"stride_h": 1, "stride_w": 1}


def check(model, spread=None, arithmetic="litert"):
    """On two inputs that fill their types, or else lie within `spread` of 0."""
    rng, inputs = np.random.default_rng(0), model.subgraphs[0].inputs
    ranges = [(-spread, spread) if spread else x.type.range for x in inputs]
    samples = [[rng.integers(*r, x.shape).astype(x.type.dtype) for x, r in zip(inputs, ranges)] for _ in range(2)]
    assert check_plan(model, samples, arithmetic) == 2


def int8(scale, zero_point=0, shape=()):
    return tensor("int8", shape, scale, zero_point)


def convolved(g, name, x, shape, zero_point, **options):
    rng, channels = np.random.default_rng(1), shape[3 if name == "DepthwiseConv2D" else 0]
    weights = constant("int8", rng.integers(-127, 128, shape), 1 / 512)
    bias = constant("int32", rng.integers(-999, 999, channels), x.scale / 512)
    return getattr(g, name)(x, weights, bias, out=int8(x.scale, zero_point), **STEP | options)


@pytest.mark.parametrize("frame", [0, 1 << 20], ids=["cleared", "kept"])
@pytest.mark.parametrize("band", [1, 150, 1000])
def test_a_network_in_bands(band, frame, monkeypatch):
    monkeypatch.setattr(products, "_BAND_SUMS", band)
    monkeypatch.setattr(products, "_LEAST_MATRIX_ROWS", 1)
    monkeypatch.setattr(lookups, "_BAND", band + 40)
    monkeypatch.setattr(recorder, "_FRAMED_BYTES", frame)

    def network(g, x):
        a = convolved(g, "Conv2D", x, (4, 3, 2, 2), -128, padding="SAME", fused_activation_function="RELU")
        b = convolved(g, "DepthwiseConv2D", a, (1, 3, 3, 8), 5, padding="SAME", dilation_h_factor=3)
        c = convolved(g, "Conv2D", b, (4, 1, 1, 8), -3, padding="VALID")
        d = g.Add(a, c, out=int8(2, 7))
        return convolved(g, "DepthwiseConv2D", d, (1, 3, 3, 4), 0, padding="SAME", stride_h=2, stride_w=2)

    check(simple(network, int8(1, 9, (3, 9, 6, 2))))


@pytest.mark.parametrize(("name", "shape"), [("Conv2D", (2, 1, 1, 2)), ("DepthwiseConv2D", (1, 2, 3, 2))])
@pytest.mark.parametrize(("before", "zero_point"), [((0, 4, 1, 0), 9), ((1, 1, 0, 0), 9), ((0, 1, 2, 0), 8)])
def test_a_pad_before_a_convolution(name, shape, before, zero_point):
    """Only margins of the spatial axes are padding. The Pad of the last case is to another zero point."""

    def network(g, x):
        widths = constant("int32", np.transpose([before, (0, 2, 3, 0)]))
        padded = g.Pad(x, widths, out=int8(1, zero_point))
        seen = g.Reshape(padded, constant("int32", [-1]), out=int8(1, zero_point))
        return [convolved(g, name, padded, shape, 3, padding="SAME", stride_w=2), seen]

    check(simple(network, int8(1, 9, (2, 3, 4, 2))))


def test_chains_of_elementwise_ops():
    def network(g, x, y):
        gate = g.Logistic(x, out=int8(1 / 256, -128))
        swish = g.Mul(x, gate, out=int8(0.03, -90))
        both = g.Sub(y, swish, out=int8(0.1, 4))
        squares = g.Quantize(g.Square(g.Dequantize(both, out="float32")), out=int8(0.2, -128))
        return [g.Add(squares, constant("int8", [3, -4, 100], 0.1), out=int8(0.3, -100)), gate]

    check(simple(network, int8(0.05, 3, (40, 3)), int8(0.04, -7, (40, 1))))


@pytest.mark.parametrize("kind", ["int8", "int16"])
@pytest.mark.parametrize("window", [(1, 2), (2, 3), (4, 6)])
def test_averages_on_ties_of_both_signs(kind, window):
    x, (rows, columns) = tensor(kind, (2, 4, 6, 50), 0.5, 3 * (kind == "int8")), window
    options = {"filter_height": rows, "filter_width": columns, "stride_h": rows, "stride_w": columns}
    check(one_op("AveragePool2D", [x], x.like(), padding="VALID", **options), 9)


@pytest.mark.parametrize("kind", ["int8", "int16"])
@pytest.mark.parametrize("size", [(6, 8), (12, 32), (24, 64), (7, 5)])
def test_bilinear_ties_at_every_magnitude(kind, size):
    x = tensor(kind, (2, 3, 4, 40), 0.5)
    check(one_op("ResizeBilinear", [x, constant("int32", size)], x.like(), half_pixel_centers=True))


@pytest.mark.parametrize("name", ["Add", "Sub", "Mul"])
@pytest.mark.parametrize("scales", [(1, 0.25, 2), (2**-17, 1, 4), (0.3, 0.7, 1.1)])
def test_int16_arithmetic_on_ties(name, scales):
    first, second, result = (tensor("int16", (30, 40), scale) for scale in scales)
    check(
        one_op(name, [first, second.like(shape=(40,))], result, **{"pot_scale_int16": False} if name != "Mul" else {}),
        99,
    )


@pytest.mark.parametrize("kind", ["int8", "int16"])
@pytest.mark.parametrize("axes", [[0], [1, 2], [0, 2], [3], [1, 3]])
def test_means_on_ties(kind, axes):
    x = tensor(kind, (4, 2, 8, 16), 0.5, 3 * (kind == "int8"))
    check(one_op("Mean", [x, constant("int32", axes)], x.like()), 9)


def test_an_image_in_planes():
    def network(g, x):
        image = g.Transpose(x, constant("int32", [0, 2, 3, 1]), out=int8(1, 9))
        return convolved(g, "Conv2D", image, (2, 3, 3, 3), 0, padding="SAME")

    check(simple(network, int8(1, 9, (1, 3, 40, 40))))


def test_an_own_kernel_that_rounds_by_place_is_no_table():
    """The optimized Quantize sends ties up in whole blocks of 16, and away from zero in the rest."""

    def network(g, x):
        return g.Quantize(g.Reshape(x, constant("int32", [-1]), out=int8(0.25)), out=tensor("uint8", (), 1, 128))

    check(simple(network, int8(0.25, 0, (31,))), arithmetic="xnnpack")


def test_sums_that_float32_cannot_hold():
    """The large terms cancel, so that the last bit of a partial sum shows in the result."""
    weights = constant("int8", [[127] * 100 + [1] * 64 + [-127] * 100], 1)
    model = one_op("FullyConnected", [tensor("int16", (3, 264), 1), weights], tensor("int16", (), 1))
    x = np.int16([[32001] * 100 + [n] * 64 + [32001] * 100 for n in (1, 3, -5)])
    assert check_plan(model, [[x], [-x]]) == 2


@pytest.mark.parametrize("kind", ["int8", "int16"])
@pytest.mark.parametrize("shape", [(1, 2), (1, 30), (20, 30)])
@pytest.mark.parametrize("step", [4, 0.3, 0.01])
def test_softmax_of_one_row_and_of_many(kind, shape, step):
    x = tensor(kind, shape, step if kind == "int8" else step / 256)
    model = one_op("Softmax", [x], tensor(kind, (), *((1 / 256, -128) if kind == "int8" else (2**-15,))), beta=1)
    assert_same_runs(model, "litert")


@pytest.mark.parametrize("window", [1, 3])
def test_the_delegates_hybrid_convolution(window):
    weights = constant("int8", np.arange(4 * window**2 * 3).reshape(4, window, window, 3) - 9, [0.1, 0.2, 0.3, 0.4])
    operands = [tensor(shape=(2, 4, 4, 3)), weights, constant("float32", [1, 2, 3, 4])]
    assert_same_runs(one_op("Conv2D", operands, tensor(), padding="SAME", **STEP), "xnnpack")


def assert_same_runs(model, arithmetic):
    fast, plain = (chef.Runtime(model, arithmetic=arithmetic, fast=fast) for fast in (True, False))
    for sample in range(3):
        inputs = plain.draw_inputs(sample=sample)
        assert_identical(*fast.run(inputs).values(), *plain.run(inputs).values())


@pytest.mark.parametrize("width", [8, 256])
def test_an_input_with_a_scale_for_each_block_is_no_table(width):
    x, scales = int8(None, shape=(1, width)), constant("float32", np.arange(1, 1 + width // 4).reshape(1, -1))
    x.quant = Quantization(blocks=Blocks(scales, None, block_shape=(1, 4)))
    model = with_block_parameters(one_op("Dequantize", [x], tensor()))
    runtime, ones = chef.Runtime(model), np.ones(x.shape, np.int8)
    for _ in range(4):
        (result,) = runtime.run([ones]).values()
        assert result.tolist() == scales.values().repeat(4, axis=1).tolist()


@pytest.mark.parametrize("name", ["Softmax", "LogSoftmax", "L2Normalize", "BatchMatMul"])
@pytest.mark.parametrize("fast", [True, False])
def test_a_float_sum_does_not_depend_on_how_its_terms_lie_in_memory(name, fast):
    """A plan hands on a view where a single run hands on a copy."""
    rng, is_product = np.random.default_rng(0), name == "BatchMatMul"
    operands = [tensor(shape=(9, 70)), *[constant("float32", rng.normal(size=(70, 1)))] * is_product]
    model = one_op(name, operands, tensor(), **{"beta": 1.0} if name == "Softmax" else {})
    x = rng.normal(size=(9, 70)).astype(np.float32)
    [by_rows], [by_columns] = (chef.Runtime(model, fast=fast).run([each]).values() for each in (x, x.T.copy().T))
    assert_identical(by_columns, by_rows)


def test_a_padded_scalar():
    paddings = constant("int32", np.zeros((0, 2)))
    check(simple(lambda g, x: g.Abs(g.Pad(x, paddings, out=tensor()), out=tensor()), tensor()), spread=9)
