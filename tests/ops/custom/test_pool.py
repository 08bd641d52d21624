"""MaxPoolWithArgmax, which LiteRT lacks."""

import numpy as np
import pytest

import chef
from chef.formats.flatbuffer import flex
from chef.ops import registry
from chef.schemas import messages
from tests.ops.quantized_cases import values
from tests.oracle import litert, one_op, tensor


def with_argmax(shape, **options):
    model = one_op("MaxPoolWithArgmax", [tensor("float32", shape)], [tensor(), tensor("int64")])
    operator = next(model.operators())
    operator.custom_code, operator.custom_options = "MaxPoolWithArgmax", flex.encode(options)
    for result in operator.outputs:
        result.shape = ()
    return model


@pytest.mark.parametrize("with_batch", [False, True])
def test_argmax_points_at_the_values_of_max_pool(with_batch):
    """LiteRT lacks the op, so MaxPool2D is the oracle."""
    x = values("float32", (2, 5, 6, 3))
    options = {"ksize": [1, 3, 2, 1], "strides": [1, 2, 1, 1], "padding": "SAME", "include_batch_in_index": with_batch}
    maxima, indices = chef.run(with_argmax(x.shape, **options), [x]).values()
    window = {"filter_height": 3, "filter_width": 2, "stride_h": 2, "stride_w": 1, "padding": "SAME"}
    (expected,) = litert(one_op("MaxPool2D", [tensor("float32", x.shape)], tensor(), **window), [x])
    np.testing.assert_array_equal(maxima, expected)
    for batch in range(2):
        np.testing.assert_array_equal((x if with_batch else x[batch]).ravel()[indices[batch]], expected[batch])


def test_argmax_takes_the_first_of_equals_and_never_padding():
    x = np.full((1, 2, 3, 1), -np.inf, np.float32)
    _, indices = chef.run(with_argmax(x.shape, ksize=[1, 3, 3, 1], padding="SAME"), [x]).values()
    assert indices.ravel().tolist() == [0, 0, 1, 0, 0, 1]  # by hand


@pytest.mark.parametrize(
    ("options", "message"),
    [({"ksize": "2x2"}, "four integers"), ({"strides": [2, 1, 1, 1]}, "1 along batch"), ({"Targmax": 9}, "Targmax")],
)
def test_argmax_refuses_bad_options(options, message):
    with pytest.raises(chef.ChefError, match=message):
        chef.Runtime(with_argmax((1, 4, 4, 1), **options))


def test_argmax_payload_is_that_of_tflchef():
    options = {"padding": "SAME", "filter_width": 4, "filter_height": 4, "stride_w": 2, "stride_h": 2}
    operation = messages.Operation(max_pool_with_argmax_options={**options, "output_type": "INT32"})
    assert registry.find("MaxPoolWithArgmax").tflchef_payload(operation) == (
        b"ksize\0\4\1\4\4\1strides\0\4\1\2\2\1Targmax\0padding\0\4SAME\0include_batch_in_index\0T\0"
        b"\x06\x031\x1cK,B\x06\x01\x06\x00\x02\x00M,B\x04\x04h,\x14,\x0c$\x01"
    )
