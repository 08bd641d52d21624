"""Scales at which a stock kernel overflows, or has no bits left."""

import warnings

import numpy as np
import pytest

import chef
from chef.errors import ChefWarning
from tests.ops.elementwise_cases import BOTH, check, every, model_for, operand_pairs, warnings_of
from tests.ops.tflite.recurrent.models import by_role, variable
from tests.ops.weighted import operands
from tests.oracle import assert_matches, constant, one_op, tensor, tflm

pytestmark = pytest.mark.filterwarnings("ignore::chef.errors.ChefWarning")

OVERFLOW = "overflow 32 bits"
SCALES = [3e-35, 1e-12, 7e-10, 2e-6, 900.0, 5e7, 2e25]


def sample(kind):
    return every(kind)[:: 257 if kind == "int16" else 1]


def test_a_dense_result_past_int32_is_the_lowest():
    inputs = [tensor("int16", (3, 1), 1), constant("int8", [[-128]], 1), constant("int64", [0], 1)]
    model = one_op("FullyConnected", inputs, tensor("int16", (), 0.001), quantized_bias_type="INT64")
    with pytest.warns(ChefWarning, match=OVERFLOW):  # 20000 * 128 * 1000 > 2**31
        (result,) = assert_matches(model, [np.int16([[-100], [-20000], [20000]])])
    assert result.ravel().tolist() == [32767, -32768, -32768]


def test_bounds_past_int32_cross():
    x = np.int8([-100, 0, 100])
    with pytest.warns(ChefWarning, match=OVERFLOW):  # the lowest int32, plus a negative zero point, wraps to the top
        (result,) = assert_matches(model_for("ReLUN1To1", [x], [(1e-11, -3)] * 2), [x])
    assert result.tolist() == [127] * 3


def test_a_multiplier_past_32_bits_runs():
    inputs = [np.uint8([0, 1, 7, 200]), np.uint8([9, 1, 3, 0])]
    with pytest.warns(ChefWarning, match=OVERFLOW):  # the multiplier is 2**108, and its shift of 109 counts as 13
        (result,) = assert_matches(model_for("Mul", inputs, [(2**-4,), (2**-8,), (2**-120,)]), inputs)
    assert result.tolist() == [0, 255, 255, 0]


@pytest.mark.filterwarnings("error")
def test_tflm_logistic_saturates_at_a_large_scale():
    x = np.int8([-100, -1, 1, 100])
    (result,) = assert_matches(model_for("Logistic", [x], [(20,), (1 / 256, -128)]), [x], "tflm")
    assert result.tolist() == [-128, -128, 127, 127]


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("kind", ["int8", "int16"])
@pytest.mark.parametrize("name", ["Logistic", "Tanh"])
def test_sigmoids(name, kind, scale):
    result = (2**-15,) if kind == "int16" else (1 / 256, -128) if name == "Logistic" else (1 / 128,)
    check(name, [sample(kind)], [(scale,), result], BOTH)


@pytest.mark.parametrize(
    "form",
    [
        *(f"{name} {kind}" for name in ("ReLU", "ReLU6", "LeakyRelu", "Quantize") for kind in ("int8", "int16")),
        *("ReLUN1To1 uint8", "ReLU0To1 int8", "HardSwish int8", "Gelu uint8", "ELU int8", "Abs int8", "Exp int16"),
    ],
)
def test_unary_ops(form):
    name, kind = form.split()
    zero_point, options = 0 if kind == "int16" else 5, {"alpha": 0.3} if name == "LeakyRelu" else {}
    for scale in SCALES[: -1 if name == "HardSwish" else None]:  # there, LiteRT's vector code has another answer
        check(name, [sample(kind)], [(scale, zero_point), (scale, zero_point)], **options)
        if name != "HardSwish" or scale > 1e-3:  # LiteRT refuses the rest
            check(name, [sample(kind)], [(0.05, zero_point), (scale, zero_point)], **options)


@pytest.mark.parametrize("name", ["Mul", "Div", "PRelu"])
def test_binary_ops(name):
    inputs = [values[::97] for values in operand_pairs("int8")]
    inputs[1][inputs[1] == 7] = 8  # no divisor of zero
    for scale in SCALES:
        check(name, inputs, [(0.03, -2), (0.02, 7), (scale, 4)])
    check(name, inputs, [(0.03, -2), (0.02, 7), (1e-14, 4)], ["tflm"])


@pytest.mark.parametrize("form", ["int8 int8 int32", "int16 int8 int64"])
@pytest.mark.parametrize("name", ["FullyConnected", "Conv2D", "DepthwiseConv2D", "TransposeConv"])
def test_weighted_sums(name, form):
    is_dense, axis = name == "FullyConnected", 3 * (name == "DepthwiseConv2D")
    x, weights, bias, _ = operands(form, (1, 3, 3, 2), (4, 2) if is_dense else (1, 2, 2, 2), axis)
    inputs = [constant("int32", [1, 3, 3, 1]), weights, x, bias] if name == "TransposeConv" else [x, weights, bias]
    options = {"depth_multiplier": 1} if axis else {"quantized_bias_type": bias.type.value}
    options |= {} if is_dense else {"stride_h": 1, "stride_w": 1}
    for scale in SCALES:
        model = one_op(name, inputs, tensor(x.type, (), scale), **options)
        assert_matches(model)
        if scale in SCALES[:2]:
            assert_matches(model, arithmetic="tflm")
            assert OVERFLOW in warnings_of(model)
        elif scale > 1:
            assert not warnings_of(model)


@pytest.mark.parametrize(
    "form", ["Mean int8", "Mean int16", "Sum int8", "BatchMatMul int8", "BatchMatMul int16", "Concatenation uint8"]
)
def test_other_ops_that_rescale(form):
    name, kind = form.split()
    x = tensor(kind, (4, 4), 0.1)
    second = constant("int32", [1]) if name in ("Mean", "Sum") else tensor(kind, (4, 4), 0.03)
    for scale in SCALES:
        overflows = scale < 1e-11
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            assert_matches(one_op(name, [x, second], tensor(kind, (), scale)))
        if overflows or scale > 1:
            assert any(OVERFLOW in str(warning.message) for warning in caught) == overflows


@pytest.mark.filterwarnings("error")
def test_a_long_sum_warns_only_in_a_run_that_overflows():
    """Converters give such a scale to the mean of centred values."""
    model = one_op("Mean", [tensor("int16", (4,), 2**-17), constant("int32", [0])], tensor("int16", (), 2**-40))
    assert assert_matches(model, [np.int16([900, -900, 5, -5])])[0] == 0
    with pytest.warns(ChefWarning, match=OVERFLOW):
        assert_matches(model, [np.int16([900, 900, 5, -5])])


def test_svdf_warns_of_a_bias_scale_that_tflm_refuses():
    roles = {
        "input": tensor("int8", (1, 2), 0.1),
        "weights_feature": constant("int8", [[1, 2]], 0.1),
        "weights_time": constant("int16", [[1, 2]], 0.1),
        "bias": constant("int32", [0], 0.5),
        "state": variable("int16", (1, 2), 0.1),
    }
    model = by_role("SVDF", roles, tensor("int8", (), 0.1), rank=1, fused_activation_function="RELU")
    assert "unless its scale is 0.01," in warnings_of(model, "tflm")
    with pytest.raises(RuntimeError):
        tflm(model, [np.int8([[1, 2]])])


def test_small_weights_prove_that_a_large_multiplier_is_safe():
    def dense(weight):
        inputs = [tensor("int8", (1, 64), 1), constant("int8", [[weight] * 64], 1)]
        return one_op("FullyConnected", inputs, tensor("int8", (), 1e-5))

    assert not warnings_of(dense(1))  # 128 * 64 * 1e5 < 2**31
    assert OVERFLOW in warnings_of(dense(3))


@pytest.mark.parametrize("kind", ["int8", "int16", "int32"])
def test_a_left_shift_takes_its_count_modulo_32(kind):
    x, counts = np.array([3, 3, 3], kind), np.array([2, 34, 20], kind)
    operands = {"x": {"type": kind, "shape": [3]}, "counts": {"type": kind, "values": counts.tolist()}}
    operation = {"type": "StablehloShiftLeft", "inputs": ["x", "counts"], "output": "y"}
    with pytest.warns(ChefWarning, match="count outside 0 to 31"):
        model = chef.build({"operands": operands, "operations": [operation]})
    assert assert_matches(model, [x])[0].tolist() == [12, 12, 3 << 20 if kind == "int32" else 0]
    with pytest.warns(ChefWarning, match="count outside 0 to 31"):
        check("StablehloShiftLeft", [x, counts])
