"""LiteRT's optimized builtin kernels, against the wheel with its delegate switched off."""

import platform
import warnings
from itertools import islice

import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter, OpResolverType

import chef
from chef.analysis import rules
from chef.arithmetics.optimized import Optimized
from chef.arithmetics.optimized.vectors import Rows, broadcast_rows
from chef.arithmetics.registry import arithmetic_named
from chef.fuzzing.generating.cases import Generator
from chef.fuzzing.generating.forms import Menu
from chef.model import Blocks, Quantization
from chef.model.sparsity import Dimension, IndexVector, Sparsity
from chef.model.types import TensorType
from chef.numerics.fixed_point import multiply_by_quantized
from tests.oracle import assert_same, constant, one_op, tensor

OPTIMIZED = Optimized()
ZERO_POINTS = {"int8": -3, "uint8": 125, "int16": 0}
STRIDES = {"stride_h": 1, "stride_w": 1, "padding": "SAME"}

pytestmark = pytest.mark.skipif(platform.machine().lower() not in ("x86_64", "amd64"), reason="the wheel is for x86-64")


@pytest.fixture(autouse=True)
def by_its_name(monkeypatch):
    """No user can ask for it."""
    named = lambda name: OPTIMIZED if name == OPTIMIZED else arithmetic_named(name)  # noqa: E731
    monkeypatch.setattr("chef.runtime.machine.arithmetic_named", named)


def wheel(model, inputs, threads=1):
    resolver = OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    interpreter = Interpreter(model_content=bytes(model), experimental_op_resolver_type=resolver, num_threads=threads)
    interpreter.allocate_tensors()
    for detail, value in zip(interpreter.get_input_details(), inputs, strict=True):
        interpreter.set_tensor(detail["index"], value)
    interpreter.invoke()
    return [interpreter.get_tensor(detail["index"]) for detail in interpreter.get_output_details()]


def computed(model, inputs, arithmetic=OPTIMIZED, fast=True):
    with warnings.catch_warnings(action="ignore"):
        return list(chef.Runtime(model, arithmetic=arithmetic, fast=fast).run(inputs).values())


def node(model):
    op = rules.bind(model.subgraphs[0].operators[0], model)
    op.arithmetic = OPTIMIZED
    rules.infer(op)
    return op


def codes(model):
    return set(node(model).warnings.values())


def values(kind, shape, seed=0, reach=None):
    low, high = TensorType(kind.upper()).range
    if reach:
        low, high = ZERO_POINTS.get(kind, 0) - reach, ZERO_POINTS.get(kind, 0) + reach
    return np.random.default_rng(seed).integers(low, high + 1, shape).astype(kind)


def data(kind, shape=(), scale=1.0):
    return tensor(kind, shape, scale, ZERO_POINTS[kind])


def check(model, *inputs, departs=True):
    """chef gives the wheel's very values, which the reference arithmetic does not if the kernel `departs` from it."""
    (want,) = wheel(model, inputs)
    for fast in True, False:
        np.testing.assert_array_equal(computed(model, inputs, fast=fast)[0], want, strict=True)
    assert np.array_equal(computed(model, inputs, "litert")[0], want, equal_nan=True) != departs


def weighted(name, kind, shape, bias="int32", rows=5, weights_kind=None, **options):
    """Small sums and a multiplier of 1/8, so that many results lie on a tie."""
    weights_kind = weights_kind or ("uint8" if kind == "uint8" else "int8")
    zero_point = 125 if kind == "uint8" else 0
    stored = np.random.default_rng(1).integers(-3, 4, shape) + zero_point
    channels = shape[3 if name == "DepthwiseConv2D" else 0]
    depth = shape[-1] * options.pop("groups", 1)
    x = data(kind, (rows, depth) if name == "FullyConnected" else (1, rows, 3, depth), 0.5)
    operands = [x, constant(weights_kind, stored, 0.25, zero_point)]
    if name == "TransposeConv":
        operands = [constant("int32", [1, rows, 3, channels]), *operands[::-1]]
    operands += [constant(bias, values(bias, channels, 2, 9), 0.125)] if bias else []
    options |= {} if name == "FullyConnected" else STRIDES
    return one_op(name, operands, data(kind), **options), values(kind, x.shape, reach=9)


@pytest.mark.parametrize("kind", ZERO_POINTS)
@pytest.mark.parametrize(
    ("name", "shape"), [("Conv2D", (19, 2, 2, 3)), ("TransposeConv", (21, 2, 2, 3)), ("FullyConnected", (37, 9))]
)
def test_weighted_sums_send_ties_up(name, shape, kind):
    check(*weighted(name, kind, shape))


@pytest.mark.parametrize("kind", ZERO_POINTS)
def test_depthwise_departs_only_in_int8(kind):
    bias = "int64" if kind == "int16" else "int32"
    check(*weighted("DepthwiseConv2D", kind, (1, 2, 2, 21), bias, depth_multiplier=1), departs=kind == "int8")


@pytest.mark.parametrize("kind", ZERO_POINTS)
def test_a_product_with_one_row(kind):
    check(*weighted("FullyConnected", kind, (201, 9), rows=1))


@pytest.mark.parametrize(
    ("name", "kind", "shape", "form", "departs"),
    [
        ("Conv2D", "int8", (20, 2, 2, 3), {"groups": 2}, False),
        ("Conv2D", "int16", (19, 2, 2, 3), {"bias": "int64"}, False),
        ("Conv2D", "int16", (19, 2, 2, 3), {"quantized_bias_type": "INT32"}, True),
        ("TransposeConv", "int16", (19, 2, 2, 3), {"bias": None}, False),
        ("TransposeConv", "int16", (19, 2, 2, 3), {"bias": None, "quantized_bias_type": "INT32"}, True),
        ("FullyConnected", "int16", (37, 9), {"bias": "int64"}, False),
        ("FullyConnected", "int16", (37, 9), {"bias": None}, True),
        ("FullyConnected", "int16", (37, 9), {"bias": None, "quantized_bias_type": "INT64"}, False),
        ("FullyConnected", "int16", (37, 9), {"weights_kind": "int16"}, False),
        ("FullyConnected", "int8", (37, 10), {"weights_kind": "int4"}, True),
    ],
)
def test_which_forms_have_an_optimized_kernel(name, kind, shape, form, departs):
    check(*weighted(name, kind, shape, **form), departs=departs)


def test_a_long_int16_sum_without_a_bias_does_not_wrap():
    operands = [data("int16", (1, 600)), constant("int8", np.full((1, 600), 127), 1.0)]
    model, x = one_op("FullyConnected", operands, data("int16", scale=100_000)), [np.full((1, 600), 30_000, np.int16)]
    assert computed(model, x)[0] == 600 * 127 * 30_000 // 100_000
    assert wheel(model, x)[0] < 0


@pytest.mark.parametrize(("shape", "departs"), [((4, 32), True), ((3, 32), False), ((4, 30), False), ((4, 33), False)])
def test_hybrid_int4_is_symmetric(shape, departs):
    operands = [tensor("float32", (3, shape[1])), constant("int4", values("int8", shape) // 16, 0.1)]
    model = one_op("FullyConnected", operands, tensor(), asymmetric_quantize_inputs=True)
    x = [np.random.default_rng(0).uniform(0, 1, operands[0].shape).astype(np.float32)]
    (want,) = wheel(model, x)
    assert_same(computed(model, x), [want])
    assert np.allclose(computed(model, x, "litert")[0], want, rtol=0, atol=1e-5) != departs


def adding(kind, first, second, scales):
    operands = [data(kind, shape, scale) for shape, scale in zip((first, second), scales)]
    return one_op("Add", operands, data(kind, scale=scales[2]), pot_scale_int16=False)


@pytest.mark.parametrize("kind", ZERO_POINTS)
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ((11, 7, 31), (11, 7, 31)),
        ((1, 2, 1031), (2, 1031)),
        ((99, 31), (31,)),
        ((1, 31), (99, 1)),
        ((99, 1, 1), (99, 3, 5)),
        ((5, 3, 1, 3, 1), (5, 1, 2, 3, 31)),
        ((3, 1, 3, 1, 3, 1, 31), (1, 3, 1, 3, 1, 3, 31)),
    ],
)
def test_add_goes_by_blocks_and_rows(kind, first, second):
    """With these scales, the last bit of a rescaled operand often decides the result."""
    model = adding(kind, first, second, (0.31, 0.7, 0.00041) if kind == "int16" else (0.1, 0.7, 0.2))
    inputs = [values(kind, shape, seed, 12) for seed, shape in enumerate((first, second))]
    is_cut = broadcast_rows(first, second) is not None
    check(model, *inputs, departs=is_cut and (kind != "int16" or inputs[0].size == inputs[1].size))


def test_rows_of_a_broadcast():
    assert broadcast_rows((2, 3, 4), (3, 4)) == Rows(12, False)
    assert broadcast_rows((2, 3, 4), (2, 1, 1)) == Rows(12, True)
    assert broadcast_rows((2, 1, 4, 1), (1, 3, 1, 5)) is None


@pytest.mark.parametrize(
    ("name", "exponent", "departs"),
    [("Logistic", -12, True), ("Logistic", -11, False), ("Tanh", -12, True), ("Tanh", -11, True), ("Tanh", -13, False)],
)
def test_int16_sigmoids_on_every_value(name, exponent, departs):
    x = np.arange(-(2**15), 2**15 + 7).astype(np.int16)
    model = one_op(name, [data("int16", x.shape, 2.0**exponent)], data("int16", scale=2.0**-15))
    check(model, x, departs=departs)


@pytest.mark.parametrize("kind", ZERO_POINTS)
@pytest.mark.parametrize("scale", [0.25, 0.3])
def test_quantize_rounds_blocks_and_tail_apart(kind, scale):
    x = np.float32((np.arange(-105, 110).reshape(5, 43) + 0.5) * np.float32(scale))
    x[0, :3] = x[-1, -3:] = 1e30, -np.inf, np.nan
    check(one_op("Quantize", [tensor("float32", x.shape)], data(kind, scale=scale)), x)


@pytest.mark.parametrize("source", ["int8", "uint8"])
@pytest.mark.parametrize("target", ZERO_POINTS)
def test_requantize(source, target):
    model = one_op("Quantize", [data(source, (5, 19), 0.25)], data(target))
    check(model, values(source, (5, 19)), departs=target != "int16")


@pytest.mark.parametrize("kind", ["int8", "uint8"])
def test_dequantize_to_the_last_bit(kind):
    check(one_op("Dequantize", [data(kind, (5, 19), 0.3)], tensor()), values(kind, (5, 19)))


@pytest.mark.parametrize(
    ("kind", "result", "zero_point"), [("int8", "int8", -128), ("uint8", "uint8", 0), ("uint8", "int16", -32768)]
)
def test_softmax_in_floats(kind, result, zero_point):
    """Rows of 512 equal values lie on a tie."""
    x = values(kind, (40, 512), reach=60)
    x[0], x[1:20, 9:] = 7, x.min()
    step = 2.0 ** -TensorType(result.upper()).bits
    model = one_op("Softmax", [data(kind, x.shape, 0.11)], tensor(result, (), step, zero_point), beta=0.7)
    check(model, x)


@pytest.mark.parametrize("beta", [0, 1e-9, -0.5])
def test_softmax_takes_a_beta_that_the_fixed_point_cannot(beta):
    model = one_op("Softmax", [data("int8", (3, 5), 0.1)], tensor("int8", (), 2**-8, -128), beta=beta)
    x = [values("int8", (3, 5))]
    assert_same(computed(model, x), wheel(model, x))


def test_hybrid_inputs_just_below_a_half_round_up_in_blocks():
    operands = [tensor("float32", (1, 11)), constant("int8", np.eye(11), 1.0)]
    x = np.float32([[127, *[0.49999997, -0.49999997] * 5]])
    check(one_op("FullyConnected", operands, tensor()), x, departs=False)


def test_uint8_softmax_takes_the_scale_of_its_result_and_not_the_zero_point():
    model = one_op("Softmax", [data("uint8", (3, 4), 0.01)], tensor("uint8", (), 0.01, 9), beta=1)
    check(model, values("uint8", (3, 4)))


@pytest.mark.parametrize(("kind", "zero_point"), [("int8", 127), ("uint8", 255)])
def test_log_softmax_in_floats(kind, zero_point):
    model = one_op("LogSoftmax", [data(kind, (999, 2), 3 / 32)], tensor(kind, (), 1 / 16, zero_point))
    check(model, values(kind, (999, 2)))


def reduction(name, kind, shape, axes, scale, keep_dims=True):
    operands = [data(kind, shape, 0.1), constant("int32", axes)]
    return one_op(name, operands, data(kind, scale=scale), keep_dims=keep_dims)


@pytest.mark.parametrize("kind", ZERO_POINTS)
@pytest.mark.parametrize(("axes", "keep_dims"), [([1, 2], True), ([-2, 1, 1], True), ([1, 2], False), ([1], True)])
@pytest.mark.parametrize("scale", [0.1, 0.07])
def test_mean_of_images(kind, axes, keep_dims, scale):
    model = reduction("Mean", kind, (9, 2, 4, 43), axes, scale, keep_dims)
    departs = kind != "int16" and len(axes) > 1 and keep_dims
    check(model, values(kind, (9, 2, 4, 43), reach=99), departs=departs)


@pytest.mark.parametrize("kind", ZERO_POINTS)
def test_sum_in_floats(kind):
    check(reduction("Sum", kind, (99, 3, 5), [1], 0.6), values(kind, (99, 3, 5)))


@pytest.mark.parametrize("name", ["ReduceMax", "ReduceMin"])
def test_extremes_keep_infinities_and_start_anew_after_nan(name):
    x = np.random.default_rng(0).choice(np.float32([np.inf, -np.inf, np.nan, 1, 2]), (2, 50, 2))
    check(one_op(name, [tensor("float32", x.shape), constant("int32", [2, 0])], tensor()), x)


def test_local_response_normalization_has_a_whole_window():
    options = {"radius": 1, "bias": 1, "alpha": 1, "beta": 1}
    model = one_op("LocalResponseNormalization", [tensor("float32", (1, 1, 1, 3))], tensor(), **options)
    x = [np.float32([[[[1, 2, 3]]]])]
    assert_same(computed(model, x), [np.float32([[[[1 / 6, 2 / 15, 3 / 14]]]])])
    assert_same(computed(model, x), wheel(model, x))


def resize(name, kind, shape, size, **options):
    return one_op(name, [data(kind, shape), constant("int32", size)], data(kind), **options)


@pytest.mark.parametrize("options", [{}, {"align_corners": True}, {"half_pixel_centers": True}])
def test_uint8_resize_bilinear(options):
    size = (19, 31) if "align_corners" in options else (24, 36)
    check(resize("ResizeBilinear", "uint8", (1, 4, 6, 40), size, **options), values("uint8", (1, 4, 6, 40)))


def test_eightfold_resize_has_its_own_kernel_with_the_same_results():
    model = resize("ResizeBilinear", "uint8", (1, 3, 2, 8), (24, 16), half_pixel_centers=True)
    check(model, values("uint8", (1, 3, 2, 8)), departs=False)


@pytest.mark.parametrize("kind", ZERO_POINTS)
def test_nearest_neighbor_steps_in_fixed_point(kind):
    model = resize("ResizeNearestNeighbor", kind, (1, 2, 300, 1), (3, 641))
    check(model, values(kind, (1, 2, 300, 1)), departs=kind != "int16")


def assert_drawn_cases_match(ops, count):
    menu, compared = Menu(ops, ("int8", "uint8", "int16", "int8-weights")), 0
    for specimen in islice(Generator(menu, seed=14).specimens(range(1, 2)), count):
        inputs = list(specimen.samples[0].inputs.values())
        with warnings.catch_warnings(record=True, action="always") as caught:
            got = chef.Runtime(specimen.model, arithmetic=OPTIMIZED).run(inputs)
        if {each.message.code for each in caught}.isdisjoint(("refused", "miscomputed")):
            assert_same(got, wheel(specimen.model, inputs))
            compared += 1
    assert compared > count * 0.9


DRAWN = ("Conv2D", "DepthwiseConv2D", "TransposeConv", "Add", "Mul", "Softmax", "LogSoftmax", "Mean", "Sum")


def test_drawn_cases():
    assert_drawn_cases_match(DRAWN, 50)


@pytest.mark.slow
def test_many_drawn_cases():
    others = ("BatchMatMul", "Sub", "Div", "PRelu", "LeakyRelu", "HardSwish", "L2Normalize", "AveragePool2D", "SVDF")
    assert_drawn_cases_match((*DRAWN, *others, "Logistic", "Tanh", "ResizeNearestNeighbor"), 2000)


def test_parameters_give_the_mean():
    model, x = reduction("Mean", "uint8", (3, 2, 5, 7), [1, 2], 0.07), values("uint8", (3, 2, 5, 7), reach=50)
    found = OPTIMIZED.kernel_parameters(node(model))
    scaled = multiply_by_quantized(x.sum((1, 2), keepdims=True), found["output_multiplier"], found["output_shift"])
    np.testing.assert_array_equal(scaled + found["output_bias"], wheel(model, [x])[0])


def test_parameters_of_the_kernels_without_a_multiplier():
    found = OPTIMIZED.kernel_parameters(node(reduction("Sum", "int8", (2, 3), [1], 0.2)))
    assert found == {"reduced_count": 3, "requantization_scale": 0.5, "requantization_offset": 4.5}
    model = one_op("Softmax", [data("uint8", (4,), 0.25)], tensor("uint8", (), 2**-8), beta=2)
    (table,) = OPTIMIZED.kernel_parameters(node(model)).values()
    np.testing.assert_allclose(table[:3], np.exp([0, -0.5, -1]), rtol=1e-7)
    model = one_op("Tanh", [data("int16", (4,), 2**-11)], data("int16", scale=2**-15))
    assert OPTIMIZED.kernel_parameters(node(model)) == {"input_multiplier": 0, "input_left_shift": 1}


def is_miscomputed(model, *inputs):
    """The wheel differs from chef exactly where chef warns."""
    differs = not np.array_equal(computed(model, inputs)[0], wheel(model, inputs)[0])
    assert ("miscomputed" in codes(model)) == differs
    return differs


@pytest.mark.parametrize(
    ("name", "kind", "shapes", "scale", "zero_point", "wraps"),
    [
        ("Add", "int8", (16, 16), 2**-8, 0, True),
        ("Add", "int8", (15, 15), 2**-8, 0, False),
        ("Add", "int8", (16, 16), 2**-6, 0, False),
        ("Add", "uint8", (8, 1), 2**-8, 0, True),
        ("Mul", "int8", (16, 16), 2**-3, 1, True),
        ("Mul", "int8", (16, 1), 2**-3, 0, False),
        ("Mul", "uint8", (8, 8), 1, 0, False),
        ("Mul", "uint8", (8, 1), 1, 0, True),
    ],
)
def test_warns_where_a_result_wraps(name, kind, shapes, scale, zero_point, wraps):
    model = one_op(name, [tensor(kind, (size,), 1.0) for size in shapes], tensor(kind, (), scale, zero_point))
    assert is_miscomputed(model, *(np.full(size, np.iinfo(kind).max, kind) for size in shapes)) == wraps


@pytest.mark.parametrize(("factors", "scale", "is_wrong"), [(1, 0.2, True), (1, 0.1, False), (2, 0.2, False)])
def test_warns_of_a_product_of_one_factor(factors, scale, is_wrong):
    model = reduction("ReduceProd", "int8", (3, factors), [1], scale)
    assert is_miscomputed(model, values("int8", (3, factors), reach=20)) == is_wrong


def test_warns_of_a_sum_over_an_empty_axis():
    """The wheel's result is whatever its memory held."""
    model = reduction("Sum", "int16", (3, 0), [1], 0.1)
    assert "miscomputed" in codes(model)
    assert computed(model, [np.zeros((3, 0), np.int16)])[0].tolist() == [[0]] * 3


@pytest.mark.parametrize("activation", ["NONE", "RELU"])
def test_warns_that_shuffled_weights_lose_the_activation(activation):
    weights = constant("uint8", values("uint8", (4, 16), reach=50), 0.1, 128)
    operands = [tensor("uint8", (1, 16), 0.1, 128), weights, constant("int32", [-30_000] * 4, 0.01)]
    options = {"weights_format": "SHUFFLED4x16INT8", "fused_activation_function": activation}
    model = one_op("FullyConnected", operands, [tensor("int16", (), 0.1), tensor("uint8")], **options)
    assert is_miscomputed(model, values("uint8", (1, 16), reach=9)) == (activation == "RELU")


@pytest.mark.parametrize(
    ("kind", "channels", "varies"), [("int8", 16, True), ("int8", 15, False), ("uint8", 16, False)]
)
def test_warns_where_threads_change_a_mean(kind, channels, varies):
    shape = (9, 2, 2, channels)
    model, x = reduction("Mean", kind, shape, [1, 2], 0.1), [values(kind, shape)]
    assert np.array_equal(wheel(model, x), wheel(model, x, threads=2)) != varies
    assert ("inexact" in codes(model)) == varies


@pytest.mark.parametrize("kind", ZERO_POINTS)
def test_warns_of_a_depthwise_convolution_without_a_bias(kind):
    model, x = weighted("DepthwiseConv2D", kind, (1, 2, 2, 3), None, depth_multiplier=1)
    assert ("refused" in codes(model)) == (kind != "int16")
    if kind == "int16":
        check(model, x, departs=False)


def is_refused(model, x, reason):
    """The wheel refuses exactly where chef warns, and else gives chef's values."""
    if "refused" not in codes(model):
        assert_same(computed(model, [x]), wheel(model, [x]))
        return False
    with pytest.raises(RuntimeError, match=reason):
        wheel(model, [x])
    return True


@pytest.mark.parametrize("run", [2, 4])
def test_warns_of_sparse_floats_that_it_refuses(run):
    weights = constant("float32", np.arange(run, dtype=np.float32))
    rows = Dimension("SPARSE_CSR", 0, IndexVector((0, 1)), IndexVector((0,)))
    levels = Dimension("DENSE", 1), rows, Dimension("DENSE", run)
    weights.shape, weights.sparsity = (1, 4), Sparsity((0, 1, 2), (1,), levels)
    model = one_op("FullyConnected", [tensor("float32", (1, 4)), weights], tensor())
    assert is_refused(model, np.ones((1, 4), np.float32), "sparse") == (run == 2)


@pytest.mark.parametrize("units", [3, 4])
def test_warns_of_too_few_units_in_blocks(units):
    weights, scales = constant("int4", values("int8", (units, 32)) // 16), constant("float16", [[0.5]] * units)
    weights.quant, scales.name = Quantization(blocks=Blocks(scales, None, 32)), "scales"
    model = one_op("FullyConnected", [tensor("float32", (1, 32)), weights], tensor())
    model.subgraphs[0].tensors.append(scales)
    assert is_refused(model, np.ones((1, 32), np.float32), "blockwise") == (units == 3)
