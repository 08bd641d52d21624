"""LiteRT runs neither product, so each is held against builtins there, and against sums worked by hand."""

import numpy as np
import pytest

import chef
from chef.errors import Invalid, Unsupported
from chef.limits import LimitError
from tests.oracle import assert_same, constant, litert, one_op, tensor
from tests.runtime.graphs import outputs, simple

LAYOUT_OPTIONS = (
    ("input_batch_dimension", "input_feature_dimension", "input_spatial_dimensions"),
    ("kernel_output_feature_dimension", "kernel_input_feature_dimension", "kernel_spatial_dimensions"),
    ("output_batch_dimension", "output_feature_dimension", "output_spatial_dimensions"),
)


def normal(*shape):
    return np.random.default_rng(shape).normal(size=shape).astype(np.float32)


def convolution(x, weights, layouts=("nhwc", "nhwc", "nhwc"), result=None, **options):
    """In the filter's layout, n is the output feature and c the input feature."""
    for layout, names in zip(layouts, LAYOUT_OPTIONS):
        spatial = tuple(layout.index(axis) for axis in "hw" if axis in layout)
        options = dict(zip(names, (layout.index("n"), layout.index("c"), spatial))) | options
    return one_op("StablehloConvolution", [x, weights], result or tensor(x.type), **options)


def line(x, weights, **options):
    """Both are (batch or output feature, feature, width)."""
    x = np.int32(x)
    return outputs(convolution(tensor("int32", x.shape), constant("int32", weights), ("ncw",) * 3, **options), x)[0]


def dot(lhs, rhs, result, contracting, batching=((), ())):
    options = {f"{side}_contracting_dimensions": dims for side, dims in zip(("lhs", "rhs"), contracting)}
    options |= {f"{side}_batching_dimensions": dims for side, dims in zip(("lhs", "rhs"), batching)}
    return one_op("StablehloDotGeneral", [lhs, rhs], result, **options)


def test_a_grouped_convolution_in_another_layout_is_conv2d():
    x, weights = normal(2, 7, 8, 4), normal(6, 3, 2, 2)
    operands = [tensor(shape=x.shape), constant("float32", weights), constant("float32", np.zeros(6))]
    builtin = one_op("Conv2D", operands, tensor(), padding="SAME", stride_h=2, stride_w=1, dilation_w_factor=3)
    moved = x.transpose(3, 2, 0, 1)
    options = {"window_strides": (2, 1), "rhs_dilation": (1, 3), "padding": (1, 1, 1, 2), "feature_group_count": 2}
    filters = constant("float32", weights.transpose(1, 2, 3, 0))
    model = convolution(tensor(shape=moved.shape), filters, ("cwnh", "hwcn", "wnch"), **options)
    assert_same(chef.run(model, [moved]), [litert(builtin, [x])[0].transpose(2, 0, 3, 1)])


def test_a_dilated_input_and_a_reversed_window_are_transpose_conv():
    x, weights = normal(1, 3, 4, 2), constant("float32", normal(5, 3, 2, 2))
    operands = [constant("int32", [1, 7, 11, 5]), weights, tensor(shape=x.shape)]
    builtin = one_op("TransposeConv", operands, tensor(), padding="VALID", stride_h=2, stride_w=3)
    options = {"lhs_dilation": (2, 3), "padding": (2, 2, 1, 1), "window_reversal": (True, True)}
    assert_same(chef.run(convolution(tensor(shape=x.shape), weights, **options), [x]), litert(builtin, [x]))


def test_negative_padding_cuts_the_dilated_input():
    assert line([[[1, 2, 3, 4]]], [[[10, 1]]], lhs_dilation=(2,), padding=(-1, -2)) == [[[2, 20, 3]]]


def test_each_part_of_the_batch_has_its_own_filters():
    x = [[[1]], [[2]], [[3]], [[4]]]
    assert line(x, [[[10]], [[100]]], batch_group_count=2) == [[[10], [300]], [[20], [400]]]


def test_no_window_fits_and_a_window_has_no_taps():
    assert line([[[1, 2]]], [[[1, 1, 1]]]) == [[[]]]
    assert line([[[1, 2]]], np.zeros((1, 1, 0))) == [[[0, 0, 0]]]


def test_a_quantized_convolution_is_conv2d_between_dequantize_and_quantize():
    x, values = tensor("int8", (1, 5, 5, 3), 0.5, -9), (normal(1, 5, 5, 3) * 30).astype(np.int8)
    weights = constant("int8", (normal(4, 2, 2, 3) * 30).astype(np.int8), [0.011, 0.023, 0.007, 0.017])

    def builtins(g, x):
        reals = (g.Dequantize(each, out="float32") for each in (x, weights))
        y = g.Conv2D(*reals, constant("float32", np.zeros(4)), padding="VALID", stride_h=1, stride_w=1)
        return g.Quantize(y, out=tensor("int8", (), 1.37, 5))

    model = convolution(x, weights, result=tensor("int8", (), 1.37, 5))
    assert_same(chef.run(model, [values]), litert(simple(builtins, x), [values]))


def test_a_dot_product_in_batches_is_batch_matmul():
    lhs, rhs = normal(2, 3, 4, 5), normal(2, 3, 5, 6)
    builtin = one_op("BatchMatMul", [tensor(shape=lhs.shape), tensor(shape=rhs.shape)], tensor())
    moved = lhs.transpose(3, 1, 2, 0), rhs.transpose(0, 3, 2, 1)
    model = dot(*(tensor(shape=x.shape) for x in moved), tensor(), ((0,), (2,)), ((3, 1), (0, 3)))
    assert_same(chef.run(model, moved), litert(builtin, [lhs, rhs]))


@pytest.mark.parametrize(
    ("kind", "lhs", "rhs", "result", "wanted"),
    [
        ("int8", [-128, 127], [-128, 3], "int32", 16765),
        ("int8", [-128, 127], [-128, 3], "int8", 125),
        ("int64", [2**60 + 1, 1], [3, 2], "int64", 3 * 2**60 + 5),
        ("uint64", [2**63 + 1, 1], [1, 2], "uint64", 2**63 + 3),
        ("float16", [2048, 1], [1, 1], "float32", 2049),
        ("bfloat16", [256, 1.5], [1, 1], "bfloat16", 258),
        ("bool", [True, False], [False, True], "bool", False),
        ("bool", [True, True], [True, True], "int32", 2),
        ("complex64", [1j, 2], [1j, 1j], "complex64", -1 + 2j),
    ],
)
def test_types(kind, lhs, rhs, result, wanted):
    assert outputs(dot(constant(kind, lhs), constant(kind, rhs), tensor(result), ((0,), (0,)))) == [wanted]


def test_quantized_weights_beside_floats():
    weights = constant("int8", [[2, 4], [6, -8]], [0.5, 0.25], axis=1)
    assert outputs(dot(tensor(shape=(2,)), weights, tensor(), ((0,), (0,))), np.float32([1, 10])) == [[31, -19]]


def image(filters=(2, 1, 1, 4), **options):
    return convolution(tensor(shape=(3, 4, 4, 4)), tensor(shape=filters), **options)


def vectors(lhs, rhs, result):
    return dot(lhs.like(shape=(2,)), rhs.like(shape=(2,)), result, ((0,), (0,)))


@pytest.mark.parametrize(
    ("model", "error", "message"),
    [
        (image(input_feature_dimension=0), Invalid, "must name each of 4 dimensions once"),
        (image(feature_group_count=2), Invalid, "has 4 features, and .* takes 2 x 4"),
        (image((2, 1, 1, 1), feature_group_count=4), Invalid, "2 output features .* 4 groups"),
        (image(batch_group_count=2), Invalid, "the batch of .* 2 groups"),
        (image(batch_group_count=3, feature_group_count=2), Invalid, "one must be 1"),
        (image(window_reversal=(True,)), Invalid, "needs 2 values"),
        (image(padding=(2**40, 0, 0, 0), window_strides=(2**40, 1)), LimitError, "the padded"),
        (convolution(*(tensor(shape=(1, 2**10, 2**10, 1)) for _ in "xw")), LimitError, "the windows"),
        (dot(tensor(shape=(2, 3)), tensor(shape=(2,)), tensor(), ((1,), (0,))), Invalid, r"the sizes \[3\] in"),
        (dot(tensor(shape=(2,)), tensor(shape=(2,)), tensor(), *[((0,), (0,))] * 2), Invalid, "batching and contr"),
        (dot(*(tensor("int32", (2**11, 2**11)) for _ in "lr"), tensor("int32"), ((0,), (0,))), LimitError, "products"),
        (vectors(tensor(), tensor("int8"), tensor()), Invalid, "the same type"),
        (vectors(tensor(), tensor(), tensor("int32")), Invalid, "cannot hold products"),
        (vectors(tensor("int8", (), 1), tensor("int8"), tensor("int8", (), 1)), Unsupported, "quantized, or none"),
    ],
)
def test_refusals(model, error, message):
    with pytest.raises(error, match=message):
        chef.Runtime(model)
