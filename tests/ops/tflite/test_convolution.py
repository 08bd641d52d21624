import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import chef
from chef.analysis.rules import bind
from chef.errors import ChefWarning, Invalid, Unsupported
from chef.fast import products
from chef.limits import LimitError
from tests.drawn import inputs_of, specimens
from tests.ops.weighted import form_of, operands
from tests.oracle import assert_matches, assert_same, constant, litert, one_op, tensor

pytestmark = pytest.mark.filterwarnings("error::chef.errors.ChefWarning")

FLOAT, HYBRID, INT8, UINT8 = "float32 float32 float32", "float32 int8 float32", "int8 int8 int32", "uint8 uint8 int32"
INT4, INT16, INT16_32 = "int8 int4 int32", "int16 int8 int64", "int16 int8 int32"
IN_TFLM = (FLOAT, INT8, INT4, INT16, INT16_32)
STEP = {"stride_h": 1, "stride_w": 1}


def conv(form=FLOAT, input_shape=(1, 5, 5, 2), filter_shape=(4, 3, 3, 2), per_channel=True, **options):
    *inputs, y = operands(form, input_shape, filter_shape, per_channel=per_channel)
    return one_op("Conv2D", inputs, y, **STEP | options)


def depthwise(form=FLOAT, input_shape=(1, 5, 5, 2), filter_shape=(1, 3, 3, 4), per_channel=True, **options):
    *inputs, y = operands(form, input_shape, filter_shape, 3, per_channel=per_channel)
    return one_op("DepthwiseConv2D", inputs, y, **STEP | {"depth_multiplier": 2} | options)


def transposed(form=FLOAT, shape=(1, 10, 10, 4), biased=True, **options):
    x, kernel, bias, y = operands(form, (1, 5, 5, 2), (4, 3, 3, 2))
    inputs = [constant("int32", shape), kernel, x] + [bias] * biased
    return one_op("TransposeConv", inputs, y, stride_h=2, stride_w=2, **options)


def operator(model):
    return model.subgraphs[0].operators[0]


def node(model):
    return bind(operator(model), model)


@pytest.mark.parametrize("precision", ["float32", "int8-weights", "uint8", "int8", "int16"])
@pytest.mark.parametrize("name", ["Conv2D", "DepthwiseConv2D", "TransposeConv"])
@given(st.data())
def test_drawn(name, precision, data):
    specimen = data.draw(specimens(name, precision))
    model, inputs, operands = specimen.model, inputs_of(specimen), operator(specimen.model).inputs
    # An activation can hide the large sums by which a float error is judged.
    assert_matches(model, inputs, tolerance=1e-4)
    misreads_bias = name == "TransposeConv" and precision == "int16" and operands[-1] and operands[-1].type == "INT32"
    if any(form.startswith(form_of(specimen)) for form in IN_TFLM) and not misreads_bias:
        assert_matches(model, inputs, "tflm", 1e-4)


@pytest.mark.parametrize("name", ["Conv3D", "Conv3DTranspose"])
@given(st.data())
def test_drawn_volumes(name, data):
    specimen = data.draw(specimens(name, "float32"))
    assert_matches(specimen.model, inputs_of(specimen), tolerance=1e-4)


@pytest.mark.parametrize("per_channel", [False, True])
@pytest.mark.parametrize(
    ("make", "form"),
    [(conv, form) for form in ("float32 int4 float32", INT4, INT16_32, "int16 int4 int64")] + [(depthwise, INT4)],
)
def test_rarer_forms(make, form, per_channel):
    model = make(form, per_channel=per_channel)
    for arithmetic in ["litert", "tflm"] if form in IN_TFLM else ["litert"]:
        assert_matches(model, arithmetic=arithmetic)


def test_same_padding_puts_the_odd_row_last():
    inputs = [tensor(shape=(1, 4, 5, 1)), constant("float32", np.ones((1, 3, 3, 1))), constant("float32", [0])]
    model = one_op("Conv2D", inputs, tensor(), stride_h=2, stride_w=2, padding="SAME")
    (y,) = assert_matches(model, [np.ones((1, 4, 5, 1), np.float32)])
    assert y[0, :, :, 0].tolist() == [[6, 9, 6], [4, 6, 4]]


def scaled_totals(totals, multiplier, kind="int8"):
    """A Conv2D whose accumulators are `totals` plus its one input."""
    kernel = constant("int8", np.ones((len(totals), 1, 1, 1)), multiplier)
    inputs = [tensor(kind, (1, 1, 256, 1), 1), kernel, constant("int32", totals, multiplier)]
    return one_op("Conv2D", inputs, tensor(kind, (), 1), **STEP)


EVERY_INT8 = np.arange(-128, 128, dtype=np.int8).reshape(1, 1, 256, 1)


@pytest.mark.parametrize("arithmetic", ["litert", "tflm"])
def test_rounds_twice(arithmetic):
    (y,) = assert_matches(scaled_totals([7984], 0.0014402703931141053), [EVERY_INT8], arithmetic)
    assert y[0, 0, 128, 0] == 12  # the exact product is 11.499


@pytest.mark.parametrize("multiplier", [3, 1, 0.75, 0.5, 0.25, 2**-5, 3 * 2**-9, 2**-14, 2**-20, 2**-24, 1e-11])
def test_ties_on_both_sides_of_zero(multiplier):
    ties = np.clip((np.arange(-130, 130) + 0.5) / multiplier, -(2**30), 2**30)
    assert_matches(scaled_totals(ties, multiplier), [EVERY_INT8])


@pytest.mark.parametrize("kind", ["int8", "int16"])
def test_an_int32_accumulator_wraps(kind):
    (y,) = assert_matches(scaled_totals([2**31 - 1], 2**-25, kind), [EVERY_INT8.astype(kind)])
    assert y[0, 0, 128:130, 0].tolist() == [64, -64]


def test_sums_that_float32_cannot_hold():
    kernel = constant("int8", np.full((1, 1, 1, 2001), 127), 1)
    inputs = [tensor("int8", (1, 1, 1, 2001), 1), kernel, constant("int32", [-127 * 127 * 2001 + 5], 1)]
    model = one_op("Conv2D", inputs, tensor("int8", (), 1), **STEP)
    assert assert_matches(model, [np.full((1, 1, 1, 2001), 127, np.int8)])[0].item() == 5


def test_a_zero_point_outside_the_type():
    model = conv(INT8, padding="SAME")
    x = operator(model).inputs[0]
    x.quant = x.quant._replace(zero_point=(128,))
    assert_matches(model)


@pytest.mark.parametrize("make", [conv, depthwise])
def test_large_images_are_done_in_strips(make, monkeypatch):
    monkeypatch.setattr(products, "_BAND_SUMS", 60)
    monkeypatch.setattr(products, "_LEAST_MATRIX_ROWS", 1)
    assert_matches(make(INT8, (2, 9, 5, 2), padding="SAME", stride_h=2))


def test_weights_and_output_shape_may_be_inputs():
    inputs = [tensor("int32", (4,)), tensor(shape=(4, 3, 3, 2)), tensor(shape=(1, 5, 5, 2)), tensor(shape=(4,))]
    model = one_op("TransposeConv", inputs, tensor(shape=(1, 9, 10, 4)), stride_h=2, stride_w=2)
    runtime = chef.Runtime(model)
    for sample in range(2):
        values = runtime.draw_inputs(sample=sample)
        assert_same(runtime.run(values), litert(model, values))


def test_a_null_bias_runs_as_in_tflm():
    model = conv(INT8)
    operator(model).inputs[2] = None
    with pytest.warns(ChefWarning, match="no bias"):
        assert_same(chef.run(model), assert_matches(model, arithmetic="tflm"))


def test_depthwise_16x8_with_an_int32_bias_equals_that_with_an_int64_one():
    values = chef.Runtime(depthwise(INT16)).draw_inputs()
    with pytest.warns(ChefWarning, match="only int64"):
        assert_same(chef.run(depthwise(INT16_32), values), litert(depthwise(INT16), values))


def test_tflm_takes_an_int16_bias_for_transpose_conv():
    model = transposed("int16 int8 int16")
    with pytest.warns(ChefWarning, match="only TFLM"):
        chef.Runtime(model)
    assert_matches(model, arithmetic="tflm")


def test_only_tflm_trusts_the_depth_multiplier():
    assert_matches(model := depthwise(depth_multiplier=1))
    with pytest.warns(ChefWarning, match="depth_multiplier is 1, and its shapes give 2"):
        chef.Runtime(model, arithmetic="tflm")


@pytest.mark.parametrize(
    ("model", "warning"),
    [
        (conv(fused_activation_function="TANH"), "TANH is ignored"),
        (conv(INT8, fused_activation_function="TANH"), "TANH is ignored"),
        (conv(input_shape=(1, 2, 5, 2), padding="VALID"), "result is empty"),
    ],
)
def test_runs_as_in_litert_with_a_warning(model, warning):
    with pytest.warns(ChefWarning, match=warning):
        assert_matches(model)


def changed(model, position, **fields):
    for name, value in fields.items():
        setattr(operator(model).inputs[position], name, value)
    return model


@pytest.mark.parametrize(
    ("model", "error", "message"),
    [
        (conv(input_shape=(1, 5, 5, 3)), Invalid, r"has 3 channels, and .* is for 2"),
        (conv(input_shape=(1, 5, 5, 6)), Invalid, "4 outputs do not form 3 groups"),
        (conv(input_shape=(5, 5, 2)), Invalid, "must have rank 4"),
        (conv(input_shape=(1, 1, 5, 2), padding="VALID"), Invalid, "does not fit"),
        (conv(stride_w=0), Invalid, "strides must be at least 1"),
        (conv(dilation_h_factor=30000, dilation_w_factor=30000, padding="SAME"), LimitError, "padded input"),
        (changed(conv(), 2, shape=(2,)), Invalid, "each of the 4 channels"),
        (changed(conv(INT8), 1, quant=None), Unsupported, "needs quantization scales"),
        (changed(conv(INT8), 1, quant=tensor(scale=[1, 2]).quant), Invalid, "2 scales for 4 channels"),
        (changed(conv(INT16), 0, quant=tensor(scale=1, zero_point=3).quant), Unsupported, "int16 kernels need 0"),
        (conv("int8 int8 int64"), Invalid, "must be int32"),
        (conv("uint8 int8 int32", per_channel=False), Unsupported, "needs uint8 weights"),
        (depthwise("uint8 int8 int32"), Unsupported, "needs uint8 weights"),
        (changed(depthwise(UINT8), 1, quant=tensor(scale=[1] * 4).quant), Unsupported, "take only one"),
        (depthwise(input_shape=(1, 5, 5, 3)), Invalid, "no multiple"),
        (depthwise(filter_shape=(2, 3, 3, 4)), Invalid, r"\[1, height, width, channels\]"),
        (transposed(shape=(1, 12, 10, 4)), Invalid, r"needs an input of \[6, 5\]"),
        (transposed(shape=(1, 10, 10, 2)), Invalid, r"need \[1, height, width, 4\]"),
    ],
)
def test_refuses(model, error, message):
    with pytest.raises(error, match=message):
        chef.Runtime(model)


@pytest.mark.parametrize(
    ("model", "version"),
    [
        (conv(), 1),
        (conv(HYBRID, per_channel=False), 2),
        (conv(INT8), 3),
        (conv(HYBRID), 5),
        (conv(input_shape=(1, 5, 5, 4)), 6),
        (conv(INT4), 7),
        (conv(INT16_32, quantized_bias_type="INT32"), 8),
        (conv(INT16), 8),
        (conv(INT16, input_shape=(1, 5, 5, 4)), 8),
        (depthwise(INT16), 3),
        (depthwise(UINT8), 1),
        (depthwise(dilation_w_factor=2), 2),
        (depthwise(INT8), 3),
        (depthwise(HYBRID, per_channel=False), 4),
        (depthwise(HYBRID), 6),
        (depthwise(INT4), 7),
        (transposed(biased=False), 1),
        (transposed(INT8, biased=False), 2),
        (transposed(), 3),
        (transposed(fused_activation_function="RELU"), 4),
        (transposed(INT16_32, quantized_bias_type="INT32"), 3),
    ],
)
def test_version(model, version):
    assert operator(model).version == version


def test_derived_options_and_implied_bias():
    for model, derived in [
        (depthwise(filter_shape=(1, 3, 3, 6)), {"depth_multiplier": 3}),
        (conv(INT16_32), {"quantized_bias_type": "INT32"}),
        (conv(INT8), {}),
    ]:
        assert node(model).chef.derive(node(model)) == derived
    op = node(conv(INT16))
    assert_same(op.chef.implied_operands(op), [np.zeros(4, np.int64)])


def test_multiply_adds():
    models = conv(padding="VALID"), depthwise(), transposed()
    assert [node(model).chef.multiply_adds(node(model)) for model in models] == [36 * 18, 100 * 9, 50 * 36]


def test_kernel_parameters():
    inputs = [tensor("int8", (1, 4, 5, 1), 0.5), constant("int8", np.ones((2, 3, 3, 1)), [0.25, 3]), None]
    options = {"stride_h": 2, "stride_w": 2, "padding": "SAME", "fused_activation_function": "RELU6"}
    op = node(one_op("Conv2D", inputs, tensor("int8", (), 0.5, -10), **options))
    assert {name: np.asarray(value).tolist() for name, value in op.chef.kernel_parameters(op).items()} == {
        "padding_height": 0,
        "padding_width": 1,
        "output_multiplier": [2**30, 3 * 2**29],
        "output_shift": [-1, 2],
        "activation_min": -10,
        "activation_max": 2,
    }
