import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from hypothesis import given
from hypothesis import strategies as st

import chef
from chef.errors import ChefWarning, Invalid, Unsupported
from chef.formats.flatbuffer import flex
from chef.model import Blocks, Quantization
from chef.model.sparsity import Dimension, IndexVector, Sparsity
from tests.ops.weighted import (
    ACTIVATIONS,
    BLOCK_TYPES,
    BLOCK_ZERO_POINTS,
    SEEDS,
    in_blocks,
    operands,
    with_block_parameters,
)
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


@pytest.mark.parametrize("form", IN_TFLM + OTHERS)
@given(
    st.lists(st.integers(1, 4), max_size=3),
    st.tuples(st.integers(1, 6), st.integers(1, 40)),
    st.fixed_dictionaries(
        {
            "fused_activation_function": ACTIVATIONS,
            "keep_num_dims": st.booleans(),
            "asymmetric_quantize_inputs": st.booleans(),
        }
    ),
    st.tuples(SEEDS, st.booleans(), st.booleans()),
    st.booleans(),
)
def test_every_form(form, leading, weight_shape, options, quantization, biased):
    x, weights, bias, y = operands(form, (*leading, weight_shape[1]), weight_shape, 0, *quantization)
    bias_type = bias.type.value if x.type == "INT16" else "FLOAT32"
    model = one_op(
        "FullyConnected", [x, weights, bias if biased else None], y, quantized_bias_type=bias_type, **options
    )
    assert_matches(model, tolerance=1e-4)
    if form in IN_TFLM:
        assert_matches(model, arithmetic="tflm", tolerance=1e-4)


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
@given(
    st.tuples(st.integers(1, 5), st.integers(1, 20)),
    st.tuples(st.integers(1, 3), st.integers(1, 24)),
    st.tuples(BLOCK_TYPES, BLOCK_ZERO_POINTS),
    st.fixed_dictionaries({"fused_activation_function": ACTIVATIONS, "asymmetric_quantize_inputs": st.booleans()}),
    st.tuples(SEEDS, st.booleans(), st.booleans()),
    st.booleans(),
)
def test_weights_with_a_block_shape(form, version, shape, sides, kinds, options, quantization, biased):
    (kind, zero_points), (seed, _, ties) = kinds, quantization
    x, _, bias, y = operands(form, (2, 9, shape[1]), shape, 0, *quantization)
    weights = in_blocks(kind, shape, sides, seed, zero_points, ties)
    model = one_op("FullyConnected", [x, weights, bias if biased else None], y, **options)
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


@pytest.mark.parametrize(("has_blocks", "expected"), [(False, [-2, -1, 1, 2]), (True, [-2, -1, 0, 1])])
def test_hybrid_inputs_are_rounded_before_the_zero_point_is_added_but_for_blocks(has_blocks, expected):
    row, weights = np.float32([[-55, 200, -1.5, -0.5, 0.5, 1.5] * 2]), constant("int8", np.eye(12), 1)
    if has_blocks:
        weights.quant = Quantization(blocks=Blocks(constant("float32", [[1]]), block_shape=(12, 12)))
    model = one_op("FullyConnected", [tensor(shape=row.shape), weights], tensor(), asymmetric_quantize_inputs=True)
    (y,) = assert_matches(with_block_parameters(model) if has_blocks else model, [row])
    assert y[0, 2:6].tolist() == expected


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
