"""Operators that are full of ties, for each step that Arm64 rounds in its own way. A family yields (model, inputs)."""

from itertools import product

import numpy as np

from tests.oracle import constant, one_op, tensor

FAMILIES = {}
ZERO_POINTS = {"int8": 3, "uint8": 131, "int16": 0}
BYTES = ("int8", "uint8")


def family(function):
    FAMILIES[function.__name__] = lambda: function(np.random.default_rng(0))
    return function


def stored(rng, kind, shape, reach=120):
    return (rng.integers(-reach, reach + 1, shape) + ZERO_POINTS[kind]).astype(kind)


def quantized(kind, shape, scale):
    return tensor(kind, shape, float(np.float32(scale)), ZERO_POINTS[kind])


def weighted(rng, name, kind, shape, weights_shape, multiplier, is_constant, **options):
    """Weights that are no constant keep the operator from the delegate."""
    weights_kind, zero_point = ("uint8", 131) if kind == "uint8" else ("int8", 0)
    values = (rng.integers(-3, 4, weights_shape) + zero_point).astype(weights_kind)
    weights = tensor(weights_kind, weights_shape, 1, zero_point)
    if is_constant:
        weights = constant(weights_kind, values, 1, zero_point)
    channels = weights_shape[3 if name == "DepthwiseConv2D" else 0]
    x, bias = quantized(kind, shape, multiplier), constant("int32", rng.integers(-9, 9, channels), multiplier)
    operands = [x, weights, bias]
    if name == "TransposeConv":
        operands = [constant("int32", [*shape[:3], channels]), weights, x, bias]
    if name != "FullyConnected":
        options = {"stride_h": 1, "stride_w": 1, **options}
    inputs = [stored(rng, kind, shape, 6), *([] if is_constant else [values])]
    return one_op(name, operands, quantized(kind, (), 1), **options), inputs


@family
def delegated_sums(rng):
    for kind, multiplier in product(BYTES, (1 / 8, 1 / 6, 1 / 2, 1.5)):
        yield weighted(rng, "Conv2D", kind, (1, 6, 6, 3), (9, 2, 2, 3), multiplier, True)
        yield weighted(rng, "TransposeConv", kind, (1, 6, 6, 3), (9, 2, 2, 3), multiplier, True)
        yield weighted(rng, "DepthwiseConv2D", kind, (1, 6, 6, 9), (1, 3, 3, 9), multiplier, True, depth_multiplier=1)
        yield weighted(rng, "FullyConnected", kind, (9, 7), (17, 7), multiplier, True)


@family
def matrix_products(rng):
    """On both sides of each bound of LiteRT's own product with one column."""
    for kind, (rows, units, depth) in product(ZERO_POINTS, [(9, 17, 7), (2, 40, 8), (1, 40, 8), (1, 40, 7)]):
        yield weighted(rng, "FullyConnected", kind, (rows, depth), (units, depth), 1 / 4, False)
        yield weighted(rng, "Conv2D", kind, (1, rows, 1, depth), (units, 1, 1, depth), 1 / 4, False)
    for kind, units, _ in product(BYTES, (3, 4), range(4)):
        yield weighted(rng, "FullyConnected", kind, (1, 8), (units, 8), 1 / 4, False)


@family
def depthwise_3_by_3(rng):
    """On both sides of each condition of its own kernel."""
    images = [(5, 7, 8), (6, 6, 16), (6, 7, 8), (5, 5, 9), (1, 1, 64), (1, 7, 16), (2, 3, 16)]
    for kind, image, stride, multiplier in product(BYTES, images, (1, 2), (1 / 4, 1.25)):
        for padding in ("SAME", "VALID") if min(image) > 2 else ("SAME",):
            options = {"stride_h": stride, "stride_w": stride, "padding": padding, "depth_multiplier": 1}
            yield weighted(rng, "DepthwiseConv2D", kind, (2, *image), (1, 3, 3, image[2]), multiplier, False, **options)


@family
def products(rng):
    for kind, multiplier in product(BYTES, (1 / 2, 1 / 6, 1 / 16, 2.5)):
        operands = [quantized(kind, (301,), multiplier), quantized(kind, (301,), 1)]
        yield one_op("Mul", operands, quantized(kind, (), 1)), [stored(rng, kind, 301, 15) for _ in operands]


@family
def means_and_sums(rng):
    for name, kind, count, is_constant in product(("Mean", "Sum"), BYTES, (3, 6, 10), (True, False)):
        axes = constant("int32", [1]) if is_constant else tensor("int32", (1,))
        x, result = quantized(kind, (500, count), 0.3), quantized(kind, (500,), 0.2 if name == "Mean" else 1.8)
        inputs = [stored(rng, kind, x.shape), *([] if is_constant else [np.array([1], np.int32)])]
        yield one_op(name, [x, axes], result), inputs


@family
def softmaxes(rng):
    for kind, length, scale in product(BYTES, (3, 16, 37), (0.004, 0.05)):
        x, result = quantized(kind, (400, length), scale), tensor(kind, (), 1 / 256, np.iinfo(kind).min)
        yield one_op("Softmax", [x], result, beta=1.0), [stored(rng, kind, x.shape)]
        result = tensor(kind, (), 1 / 16, np.iinfo(kind).max)
        yield one_op("LogSoftmax", [x], result), [stored(rng, kind, x.shape)]


@family
def activations(rng):
    for kind, scale, ratio in product(BYTES, (1 / 256, 1 / 32, 0.03, 0.7), (0.6, 1, 2)):
        x, values = quantized(kind, (1029,), scale), [stored(rng, kind, 1029)]
        yield one_op("HardSwish", [x], quantized(kind, (), scale * ratio)), values
        if kind == "int8":
            yield one_op("ELU", [x], quantized(kind, (), scale * ratio)), values


@family
def int16_tables(rng):
    for name, _ in product(("Exp", "Log", "Rsqrt"), range(8)):
        values = np.arange(0 if name == "Rsqrt" else -32768, 32768, 128).astype(np.int16)
        x, result = quantized("int16", values.shape, rng.uniform(1, 2) / 32768), quantized("int16", (), 7 / 32768)
        yield one_op(name, [x], result), [values]


@family
def resizes(rng):
    for kind, size, is_constant in product(BYTES, ([9, 30], [21, 18]), (True, False)):
        x, sizes = quantized(kind, (1, 7, 5, 6), 1), constant("int32", size) if is_constant else tensor("int32", (2,))
        model = one_op("ResizeBilinear", [x, sizes], quantized(kind, (1, *size, 6), 1), half_pixel_centers=True)
        yield model, [stored(rng, kind, x.shape), *([] if is_constant else [np.array(size, np.int32)])]


@family
def conversions(rng):
    """The delegate leaves int16, and a rank of 7."""
    extremes = np.array([np.nan, np.inf, -np.inf, 3e9, -3e9, 1e5, 0.5, 1.5, -2.5] * 3, np.float32)
    for kind, leading in product(ZERO_POINTS, ((), (1,) * 6)):
        shape = (*leading, extremes.size)
        yield one_op("Quantize", [tensor(shape=shape)], quantized(kind, (), 1)), [extremes.reshape(shape)]
        yield one_op("Dequantize", [quantized(kind, shape, 0.3)], tensor()), [stored(rng, kind, shape)]
    for kind, zero_points in ("int8", [0, 0]), ("int8", [-5, 5]), ("int16", [0, 0]):
        rows = np.stack([extremes] * 2)
        yield one_op("Quantize", [tensor(shape=rows.shape)], tensor(kind, (), [1, 0.5], zero_points)), [rows]


@family
def concatenations(rng):
    for scales in product((0.1, 0.3, 0.7), (0.15, 0.05), (0.2, 0.6)):
        *parts, result = (tensor("uint8", (256,), scale, int(rng.integers(256))) for scale in scales)
        yield one_op("Concatenation", parts, result), [np.arange(256, dtype=np.uint8)] * 2


@family
def hybrid_sums(rng):
    for name, shape, weights_shape, options in [
        ("FullyConnected", (5, 19), (11, 19), {}),
        ("Conv2D", (2, 5, 5, 3), (11, 2, 2, 3), {"stride_h": 1, "stride_w": 1}),
    ]:
        weights = constant("int8", rng.integers(-128, 128, weights_shape), rng.uniform(0.01, 0.02, 11))
        operands = [tensor(shape=shape), weights, constant("float32", rng.normal(size=11))]
        yield one_op(name, operands, tensor(), **options), [rng.normal(size=shape).astype(np.float32)]


@family
def hybrid_inputs(rng):
    """Steps of 1, which leave the sums exact. Weights that are no constant keep the operator from the delegate."""
    below_half = np.nextafter(np.float32(0.5), np.float32(0))
    for lowest, is_asymmetric in (-127, False), (-128, True):
        x = np.array([[lowest, 127, *[below_half, -below_half, 2.5] * 6]], np.float32)
        operands = [tensor(shape=x.shape), tensor("int8", (5, x.size), 1), None]
        model = one_op("FullyConnected", operands, tensor(), asymmetric_quantize_inputs=is_asymmetric)
        yield model, [x, stored(rng, "int8", (5, x.size))]


@family
def nans(rng):
    for channels in 1, 7, 37:
        shape = (2, 9, 5, channels)
        a, b = rng.choice([np.nan, np.inf, -np.inf, *range(-9, 9)], (2, *shape)).astype(np.float32)
        for name in "Maximum", "Minimum":
            yield one_op(name, [tensor(shape=shape), tensor(shape=shape)], tensor()), [a, b]
        for name, axes in product(("ReduceMax", "ReduceMin"), ([1], [3], [0, 2])):
            yield one_op(name, [tensor(shape=shape), constant("int32", axes)], tensor()), [a]
        for side, activation in product((1, 2, 4), ("NONE", "RELU6")):
            window = {"filter_height": side, "filter_width": side, "stride_h": 1, "stride_w": 1}
            options = {"fused_activation_function": activation, **window}
            yield one_op("MaxPool2D", [tensor(shape=shape)], tensor(), **options), [a]
