import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from hypothesis import assume, given
from hypothesis import strategies as st

import chef
from chef.errors import ChefWarning, Invalid, Unsupported
from chef.formats.flatbuffer import flex
from chef.model import Blocks, Quantization
from chef.model.sparsity import Dimension, IndexVector, Sparsity
from tests.drawn import inputs_of, specimens
from tests.ops.weighted import BLOCK_TYPES, BLOCK_ZERO_POINTS, form_of, in_blocks, operands, with_block_parameters
from tests.oracle import assert_matches, assert_same, constant, litert, one_op, tensor

pytestmark = pytest.mark.filterwarnings("error::chef.errors.ChefWarning")

FLOAT, HYBRID, INT8 = "float32 float32 float32", "float32 int8 float32", "int8 int8 int32"
IN_TFLM = [FLOAT, INT8, "int16 int8 int32", "int16 int8 int64"]
OTHERS = [f"float32 {kind} float32" for kind in ("int8", "uint8", "int4", "int2")]
OTHERS += ["uint8 uint8 int32", "int8 int4 int32", "int8 int2 int32", "int16 int4 int64", "int16 int2 int32"]
OTHERS += ["int16 int16 int32", "int16 int16 int64"]


def dense(form=FLOAT, input_shape=(2, 16), per_channel=False, operand_count=3, **options):
    *inputs, y = operands(form, input_shape, (4, 16), per_channel=per_channel)
    return one_op("FullyConnected", inputs[:operand_count], y, **options)


@pytest.mark.parametrize("precision", ["float32", "int8-weights", "uint8", "int8", "int16"])
@given(st.data())
def test_drawn(precision, data):
    specimen = data.draw(specimens("FullyConnected", precision))
    (operator,) = specimen.model.operators()
    x, weights, *bias = operator.inputs
    blocks = weights.quant and weights.quant.blocks
    assume(not (blocks and blocks.block_size))  # only the optimized kernel takes that
    assume(any(bias) or (precision, operator.outputs[0].type) != ("uint8", "INT16"))  # LiteRT crashes
    assume(not weights.sparsity or x.shape[-1] == weights.shape[1])  # LiteRT takes the last axis for the depth
    assert_matches(specimen.model, inputs_of(specimen), tolerance=1e-4)
    if any(form.startswith(form_of(specimen)) for form in IN_TFLM) and not (blocks or weights.sparsity):
        assert_matches(specimen.model, inputs_of(specimen), "tflm", 1e-4)


@pytest.mark.parametrize("form", IN_TFLM + OTHERS)
@pytest.mark.parametrize(
    ("per_channel", "ties", "biased"), [(False, True, True), (True, False, True), (True, True, False)]
)
def test_every_form(form, per_channel, ties, biased):
    x, weights, bias, y = operands(form, (40, 19), (5, 19), per_channel=per_channel, ties=ties)
    bias_type = bias.type.value if x.type == "INT16" else "FLOAT32"
    model = one_op("FullyConnected", [x, weights, bias if biased else None], y, quantized_bias_type=bias_type)
    for arithmetic in ["litert", "tflm"] if form in IN_TFLM else ["litert"]:
        assert_matches(model, arithmetic=arithmetic)


@pytest.mark.parametrize(("arithmetic", "expected"), [("litert", 11), ("tflm", 12)])
def test_litert_rounds_once_and_tflm_twice(arithmetic, expected):
    scale = 0.0014402703931141053
    inputs = [tensor("int8", (1, 1), 1), constant("int8", [[1]], scale), constant("int32", [7984], scale)]
    model = one_op("FullyConnected", inputs, tensor("int8", (), 1))
    assert assert_matches(model, [np.zeros((1, 1), np.int8)], arithmetic)[0].item() == expected


@pytest.mark.parametrize("arithmetic", ["litert", "tflm"])
def test_int8_weights_may_have_one_zero_point(arithmetic):
    x, weights, bias, y = operands(INT8, (8, 16), (4, 16), per_channel=False)
    weights.quant = weights.quant._replace(zero_point=(9,))
    assert_matches(one_op("FullyConnected", [x, weights, bias], y), arithmetic=arithmetic)


def test_uint8_to_int16():
    *inputs, y = operands("uint8 uint8 int32", (8, 16), (4, 16))
    assert_matches(one_op("FullyConnected", inputs, tensor("int16", (), y.scale / 64)))


@pytest.mark.parametrize("rows", [1, 4])
def test_shuffled_weights(rows):
    *inputs, y = operands("uint8 uint8 int32", (rows, 32), (8, 32))
    results = [tensor("int16", (), y.scale / 64), tensor("uint8")]
    model = one_op("FullyConnected", inputs, results, weights_format="SHUFFLED4x16INT8")
    with pytest.warns(ChefWarning, match="counts as 128"):
        assert_matches(model)
    assert model.subgraphs[0].operators[0].version == 2


def sparse(form, run):
    x, weights, bias, y = operands(form, (64, 3 * run), (3, run), per_channel=False, ties=True)
    runs = Dimension("SPARSE_CSR", 0, IndexVector((0, 2, 2, 3)), IndexVector((0, 2, 1)))
    weights.shape = (3, 3 * run)
    weights.sparsity = Sparsity((0, 1, 2), (1,), (Dimension("DENSE", 3), runs, Dimension("DENSE", run)))
    return one_op("FullyConnected", [x, weights, bias], y)


@pytest.mark.parametrize(("form", "run"), [(FLOAT, 16), (FLOAT, 3), (HYBRID, 16), (INT8, 16)])
def test_sparse_weights(form, run):
    assert_matches(model := sparse(form, run))
    assert model.subgraphs[0].operators[0].version == 8


@pytest.mark.parametrize(("form", "run"), [(HYBRID, 4), ("uint8 uint8 int32", 16), ("int16 int8 int64", 16)])
def test_sparse_weights_that_litert_misreads_equal_dense_ones(form, run):
    with pytest.warns(ChefWarning, match="sparse layout"):
        runtime = chef.Runtime(sparse(form, run))
    twin = sparse(form, run)
    weights = twin.subgraphs[0].operators[0].inputs[1]
    weights.buffer, weights.sparsity = constant(weights.type, weights.values()).buffer, None
    assert_same(runtime.run(), litert(twin, runtime.draw_inputs()))


@pytest.mark.parametrize(("form", "version"), [(INT8, 16), (HYBRID, 17)])
@pytest.mark.parametrize("zero_points", BLOCK_ZERO_POINTS)
@pytest.mark.parametrize(("seed", "kind"), [*enumerate(BLOCK_TYPES)])
def test_weights_with_a_block_shape(form, version, seed, kind, zero_points):
    ties = seed % 2 == 0
    x, _, bias, y = operands(form, (2, 9, 19), (5, 19), 0, seed, seed < 3, ties)
    weights = in_blocks(kind, (5, 19), (2, 8), seed, zero_points, ties)
    options = {"fused_activation_function": "RELU6" if zero_points else "NONE", "asymmetric_quantize_inputs": seed > 2}
    model = one_op("FullyConnected", [x, weights, bias], y, **options)
    assert_matches(with_block_parameters(model), tolerance=1e-6)
    assert model.subgraphs[0].operators[0].version == version


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"block_shape": (0, 4)}, Invalid, "must be 2 sizes"),
        ({"block_shape": (1, 5), "scales": constant("float32", np.ones((4, 3)))}, Invalid, r"has \[4, 4\] blocks"),
        ({"block_shape": (), "block_size": 5}, Invalid, "do not split into blocks of 5"),
        ({"scales": None}, Invalid, "tensor of floats"),
        ({"scales": tensor(shape=(4, 4))}, Unsupported, "to be a constant"),
        ({"table": "MultiAxisQuantization"}, Unsupported, "no kernel"),
    ],
)
def test_refuses_blocks(changes, error, message):
    weights = in_blocks("int4", (4, 16), (1, 4), seed=0)
    weights.quant = Quantization(blocks=weights.quant.blocks._replace(**changes))
    with pytest.raises(error, match=message):
        chef.Runtime(one_op("FullyConnected", [tensor(shape=(2, 16)), weights], tensor()))


@pytest.mark.parametrize("spec", ["cint2_fp32_int4_e8m0_drq", "int2_fp32_int4_e8m0_drq"])
@pytest.mark.parametrize("dilation", [0, 0.5, 3])
@pytest.mark.parametrize("activation", ["NONE", "RELU6"])
def test_a_quant_spec_quantizes_the_input_in_blocks(spec, dilation, activation):
    *inputs, y = operands("float32 int2 float32", (4, 64), (5, 64))
    quant_spec = flex.encode({"spec": spec, "act_dilation": dilation})
    options = {"quant_spec": quant_spec, "fused_activation_function": activation}
    rows = np.float32([[0], [0.25], [-3], [1e-3]]) * (np.arange(64, dtype=np.float32) - 28)  # with ties, and 7 exactly
    assert_matches(one_op("FullyConnected", inputs, y, **options), [rows], tolerance=1e-6)


def test_refuses_an_unknown_quant_spec():
    with pytest.raises(Unsupported, match="quant_spec 'other'"):
        chef.Runtime(dense("float32 int2 float32", quant_spec=flex.encode({"spec": "other", "act_dilation": 0})))


def test_weights_with_a_block_size_equal_the_optimized_kernel():
    """LiteRT's reference kernel refuses them."""
    x, weights, bias, y = operands("float32 int4 float32", (3, 64), (8, 64))
    scales = constant("float16", np.linspace(0.1, 0.4, 16).reshape(8, 2))
    weights.quant = Quantization(blocks=Blocks(scales, None, 32))
    model = with_block_parameters(one_op("FullyConnected", [x, weights, bias], y, fused_activation_function="RELU"))
    (values,) = chef.Runtime(model).draw_inputs().values()
    resolver = OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    interpreter = Interpreter(model_content=bytes(model), experimental_op_resolver_type=resolver)
    interpreter.allocate_tensors()
    interpreter.set_tensor(0, values)
    interpreter.invoke()
    assert_same(chef.run(model, [values]), [interpreter.get_tensor(3)])


@pytest.mark.parametrize("activation", ["TANH", "SIGN_BIT"])
def test_only_the_hybrid_form_applies_a_fused_function(activation):
    assert_matches(dense(HYBRID, fused_activation_function=activation))
    with pytest.raises(Unsupported, match=f"fused {activation}"):
        chef.Runtime(dense(fused_activation_function=activation))
    with pytest.warns(ChefWarning, match="ignored"):
        assert_matches(dense(fused_activation_function=activation), arithmetic="tflm")


@pytest.mark.parametrize("asymmetric", [False, True])
def test_hybrid_rows_of_one_sign_and_of_zeros(asymmetric):
    rows = np.float32([[0], [1], [-1]]) * np.arange(1, 17, dtype=np.float32)
    assert_matches(dense(HYBRID, (3, 16), asymmetric_quantize_inputs=asymmetric), [rows])


def copying(depth, has_blocks, rows=1, **options):
    """A hybrid layer whose result is its quantized input."""
    weights = constant("int8", np.eye(depth), 1)
    if has_blocks:
        weights.quant = Quantization(blocks=Blocks(constant("float32", [[1]]), block_shape=weights.shape))
    model = one_op("FullyConnected", [tensor(shape=(rows, depth)), weights], tensor(), **options)
    return with_block_parameters(model) if has_blocks else model


@pytest.mark.parametrize(("has_blocks", "expected"), [(False, [-2, -1, 1, 2]), (True, [-2, -1, 0, 1])])
def test_hybrid_inputs_are_rounded_before_the_zero_point_is_added_but_for_blocks(has_blocks, expected):
    row = np.float32([[-55, 200, -1.5, -0.5, 0.5, 1.5] * 2])
    (y,) = assert_matches(copying(12, has_blocks, asymmetric_quantize_inputs=True), [row])
    assert y[0, 2:6].tolist() == expected


@pytest.mark.parametrize("asymmetric", [False, True])
@pytest.mark.parametrize("has_blocks", [False, True])
def test_hybrid_inputs_next_to_ties(has_blocks, asymmetric):
    """They show the last bit of each row's scale. Vector code rounds the float below 1/2 up, so that is left out."""
    ends = np.random.default_rng(0).uniform([-1, 0.5], [-0.5, 1], (200, 2)).astype(np.float32)
    steps = np.ptp(ends, axis=1) / 255 if asymmetric else np.abs(ends).max(axis=1) / 127
    rows = np.hstack([ends, np.outer(steps, np.r_[-31:-1, 1:31] + 0.5)], dtype=np.float32)
    assert_matches(copying(62, has_blocks, rows=200, asymmetric_quantize_inputs=asymmetric), [rows])


def test_hybrid_weights_of_minus_128():
    """By hand: on x86, LiteRT gives this product the wrong sign."""
    model = one_op("FullyConnected", [tensor(shape=(1, 16)), constant("int8", [[-128] + [0] * 15], 1), None], tensor())
    with pytest.warns(ChefWarning, match="-128"):
        assert_same(chef.run(model, [np.full((1, 16), -1, np.float32)]), [np.float32([[128]])])


def test_the_input_is_cut_into_rows():
    assert assert_matches(dense(input_shape=(4, 2, 4)))[0].shape == (2, 4)
    model = dense(input_shape=(2, 17))
    with pytest.raises(Invalid, match="does not split into rows of 16"):
        chef.Runtime(model)
    model.subgraphs[0].outputs[0].shape = (2, 4)
    with pytest.warns(ChefWarning, match="dropped"):
        assert_matches(model)
    with pytest.raises(Invalid, match="must end in 16"):
        chef.Runtime(dense(input_shape=(4, 8), keep_num_dims=True))


def test_warns_of_a_bias_scale_that_litert_refuses():
    x, weights, bias, y = operands(INT8, (2, 16), (4, 16), per_channel=False)
    bias.quant = Quantization.of(1)
    with pytest.warns(ChefWarning, match="unless its scale is"):
        chef.Runtime(one_op("FullyConnected", [x, weights, bias], y))


@pytest.mark.parametrize(
    ("model", "version"),
    [
        (dense(), 1),
        (dense(HYBRID), 3),
        (dense(INT8), 4),
        (dense(INT8, keep_num_dims=True), 5),
        (dense(operand_count=2), 6),
        (dense("int16 int16 int64"), 7),
        (dense(HYBRID, asymmetric_quantize_inputs=True), 9),
        (dense("int8 int4 int32"), 10),
        (dense("int16 int8 int32", quantized_bias_type="INT32"), 11),
        (dense("int16 int8 int64"), 11),
        (dense("int16 int8 int64", operand_count=2), 11),
        (dense(HYBRID, per_channel=True), 12),
        (dense("int16 int4 int64"), 13),
        (dense("int8 int2 int32"), 14),
    ],
)
def test_version(model, version):
    assert model.subgraphs[0].operators[0].version == version
