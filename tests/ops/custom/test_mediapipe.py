"""MediaPipe's ops. No wheel has MediaPipe's own kernels: those values are by hand, or from LiteRT's builtins."""

import struct

import numpy as np
import pytest

import chef
from chef.model import Model, Operator, Subgraph
from chef.ops.registry import custom_chef
from chef.testing.backends.builtin import XNNPACK
from tests.oracle import assert_same, constant, litert, one_op, tensor

TILES = {"stride_h": 2, "stride_w": 3, "filter_height": 2, "filter_width": 3}


def custom(name, operands, results, **options):
    for number, each in enumerate(operands + results):
        each.name = f"t{number}"
    payload = custom_chef(name).encode_payload(options)
    operator = Operator("CUSTOM", operands, results, version=1, custom_code=name, custom_options=payload)
    return Model([Subgraph(operands + results, [operator], [x for x in operands if not x.is_constant], results)])


def run(model, *inputs, **settings):
    return [*chef.Runtime(model, **settings).run(inputs).values()]


def image(rows, dtype=np.float32):
    return np.array(rows, dtype)[None, ..., None]


def pool(x, result, **options):
    return custom(
        "MaxPoolingWithArgmax2D", [tensor(shape=x.shape)], [tensor(shape=result), tensor(shape=result)], **options
    )


def unpooling(x, indices, result, name="MaxUnpooling2D", **options):
    operands = [tensor(shape=x.shape), tensor(indices.dtype.name, x.shape)]
    return custom(name, operands, [tensor(shape=result)], **options)


def transposed(pixels, places, padding="SAME"):
    operands = [tensor(shape=(1, 1, pixels, 1)), constant("float32", image([[1, 10, 100]])), constant("float32", [0.5])]
    return custom(
        "Convolution2DTransposeBias", operands, [tensor(shape=(1, 1, places, 1))], padding=padding, stride_w=2
    )


def test_payloads_are_the_structs_of_tflite():
    options = {"padding": "SAME", **TILES, "filter_width": 4, "filter_height": 5, "fused_activation_function": "RELU6"}
    payload, op = struct.pack("<10i", 1, 3, 2, 4, 5, 3, 0, 0, 0, 0), custom_chef("MaxUnpooling2D")
    assert op.encode_payload(options) == payload
    assert op.decode_payload(payload) == op.decode_payload(payload[:32]) == options  # older structs are shorter
    assert op.decode_payload(payload[:20]) is op.decode_payload(b"\7" + payload[1:]) is None
    assert custom_chef("Convolution2DTransposeBias").encode_payload({"stride_h": 4}) == struct.pack("<3i", 2, 1, 4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stride_x": 2}, 'no option "stride_x"'),
        ({"padding": 1}, "must be SAME or VALID, not 1"),
        ({"stride_w": 1 << 31}, "must be an int32"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(chef.ChefError, match=message):
        custom_chef("MaxUnpooling2D").encode_payload(options)


@pytest.mark.parametrize("fast", [False, True])
@pytest.mark.parametrize(
    ("x", "padding", "want"),
    [
        ([1, 2], "VALID", [1, 10, 102, 20, 200]),
        ([1, 2], "SAME", [1, 10, 102, 20]),
        ([1, 2, 3], "SAME", [10, 102, 20, 203, 30]),
    ],
)
def test_transposed_sizes(x, padding, want, fast):
    assert_same(run(transposed(len(x), len(want), padding), image([x]), fast=fast), [image([want]) + 0.5])


def test_pool_gives_the_first_maximum_by_rows_and_counts_padding():
    x = image([[1, 7, -3, -2], [7, 7, np.nan, -1]])
    got = run(pool(x, (1, 1, 2, 1), padding="SAME", fused_activation_function="RELU6", **TILES), x)
    assert_same(got, [image([[6, 0]]), image([[2.1, 4.1]])], 0)


def test_pool_has_the_maxima_of_the_builtin():
    x = np.random.default_rng(0).normal(size=(2, 7, 8, 3)).astype(np.float32)
    options = {**TILES, "padding": "SAME", "filter_height": 5}
    (want,) = litert(one_op("MaxPool2D", [tensor(shape=x.shape)], tensor(), **options), [x])
    assert_same(run(pool(x, want.shape, **options), x)[:1], [want], 0)


def test_float_indices_count_within_a_window():
    x, indices = image([[5, 6], [7, 8]]), image([[2.1, 3.9], [-3, 6]])
    want = image([[0, 0, 5, 0, 0, 0], [7, 0, 0, 6, 0, 0], [0] * 6, [0] * 6])
    assert_same(run(unpooling(x, indices, want.shape, **TILES), x, indices), [want], 0)


@pytest.mark.parametrize("name", ["MaxUnpooling2D", "LiteRtMaxUnpooling2D"])
@pytest.mark.parametrize(("padding", "width"), [("SAME", 6), ("VALID", 5)])
def test_integer_indices_count_through_an_image(name, padding, width):
    x, indices = image([[5, 6]]), image([[2, 3 + width]], np.int32)
    want = image([[0, 0, 5, 0, 0, 0], [0, 0, 0, 6, 0, 0]])[:, :, :width]
    model = unpooling(x, indices, want.shape, name, **{**TILES, "padding": padding, "filter_width": 2})
    assert_same(run(model, x, indices), [want], 0)
    with pytest.raises(chef.ChefError, match="index 12 is out of range"):
        run(model, x, image([[2, 12]], np.int32))


def test_the_delegates_indices_to_the_bit():
    """They are subnormal floats, which any tolerance takes for 0."""
    x = np.random.default_rng(0).choice(np.float32([-np.inf, -1, 0.5, 2, np.inf, np.nan]), (2, 5, 7, 9))
    model = pool(x, (2, 3, 3, 9), padding="SAME", **TILES)
    ((maxima, indices),) = XNNPACK().run(bytes(model), [[x]])
    assert [each.tobytes() for each in run(model, x, arithmetic="xnnpack")] == [maxima.tobytes(), indices.tobytes()]
    indices[0, 0] = 1.1
    model = unpooling(maxima, indices, (2, 6, 9, 9), **TILES)
    ((want,),) = XNNPACK().run(bytes(model), [[maxima, indices]])
    np.testing.assert_array_equal(run(model, maxima, indices, arithmetic="xnnpack")[0], want)


@pytest.mark.parametrize(("padding", "places"), [("SAME", 6), ("VALID", 8)])
def test_the_delegate_keeps_a_declared_size_and_so_no_builtin_replaces_it(padding, places):
    model, x = transposed(3, places, padding), image([[1, 2, 3]])
    assert_same(run(model, x, arithmetic="xnnpack"), XNNPACK().run(bytes(model), [[x]])[0])
    with pytest.warns(chef.ChefWarning, match="is declared"):
        assert run(model, x)[0].size == places - 1
    assert bytes(chef.optimize(model, ["custom-to-builtin"])) == bytes(model)
