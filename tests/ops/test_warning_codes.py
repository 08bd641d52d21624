"""Each warning of an op says by its code what kind of thing it is."""

import pytest

import chef
from tests.ops.movement_cases import build
from tests.oracle import assert_matches, constant, one_op, tensor

TOO_LARGE = {"filter_height": 3, "filter_width": 3, "stride_h": 1, "stride_w": 1, "padding": "VALID"}


def int8(scale):
    return tensor("int8", (4,), scale)


def hybrid_depthwise_with_one_scale():
    inputs = [tensor("float32", (1, 3, 3, 2)), constant("int8", [[[[1, 2]]]], 0.5), constant("float32", [0, 0])]
    return one_op("DepthwiseConv2D", inputs, tensor(), stride_h=1, stride_w=1, depth_multiplier=1)


def ignored_tanh():
    return build("Add", (4,), (4,), fused_activation_function="TANH")


def codes(model):
    with pytest.warns(chef.ChefWarning) as caught:
        chef.Runtime(model)
    return {warning.message.code for warning in caught}


@pytest.mark.parametrize(
    ("code", "make"),
    [
        ("refused", lambda: build("ReverseV2", (2, 3, 4), [0, 2])),
        ("refused", lambda: one_op("Pack", [int8(0.5), int8(0.25)], int8(0.5), values_count=2)),
        ("refused", lambda: one_op("Less", [int8(1), int8(1)], tensor("bool"))),
        ("miscomputed", lambda: build("StridedSlice", (3,), [1], [0], [-1], shrink_axis_mask=1)),
        ("miscomputed", hybrid_depthwise_with_one_scale),
        ("quirk", ignored_tanh),
        ("quirk", lambda: one_op("Squeeze", [int8(0.5)], int8(0.25))),
        ("quirk", lambda: one_op("Less", [int8(2), int8(2)], tensor("bool"))),
        ("overflow", lambda: one_op("Div", [int8(0.5), int8(0.5)], int8(0.5))),
        ("overflow", lambda: one_op("ReLU", [int8(1)], int8(1e-9))),
        ("weak", lambda: build("Softmax", (2, 3), beta=0.0)),
        ("weak", lambda: build("MaxPool2D", (1, 2, 2, 1), **TOO_LARGE)),
        ("wrong", lambda: build("ReverseSequence", (2, 3), [4, 1], seq_dim=1, batch_dim=0)),
    ],
)
def test_codes(code, make):
    assert codes(make()) == {code}


@pytest.mark.filterwarnings("ignore::chef.ChefWarning")
def test_litert_shares_a_quirk_and_not_what_it_miscomputes():
    assert_matches(ignored_tanh())
    with pytest.raises(AssertionError):
        assert_matches(hybrid_depthwise_with_one_scale())
