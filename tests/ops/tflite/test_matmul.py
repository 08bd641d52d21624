import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import mutually_broadcastable_shapes

import chef
from chef.errors import ChefWarning, Invalid
from tests.ops.weighted import BLOCK_TYPES, BLOCK_ZERO_POINTS, SEEDS, in_blocks, operands, with_block_parameters
from tests.oracle import assert_matches, assert_same, constant, litert, one_op, tensor

pytestmark = pytest.mark.filterwarnings("error::chef.errors.ChefWarning")


@pytest.mark.parametrize(
    ("form", "version"),
    [("float32 float32", 1), ("float32 int8", 1), ("int8 int8", 2), ("int16 int8", 3), ("int16 int16", 3)],
)
@given(
    mutually_broadcastable_shapes(num_shapes=2, max_dims=3, max_side=3),
    st.tuples(*[st.integers(1, 9)] * 3),
    st.fixed_dictionaries(dict.fromkeys(["adj_x", "adj_y", "asymmetric_quantize_inputs"], st.booleans())),
    st.tuples(SEEDS, st.booleans(), st.booleans()),
)
def test_batch_matmul(form, version, batches, sizes, options, quantization):
    (rows, depth, columns), (seed, per_channel, ties), hybrid = sizes, quantization, form == "float32 int8"
    lhs_shape = batches.input_shapes[0] + ((depth, rows) if options["adj_x"] else (rows, depth))
    rhs_shape = batches.input_shapes[1] + ((columns, depth) if options["adj_y"] else (depth, columns))
    axis = len(rhs_shape) - 1 - options["adj_y"]
    lhs, rhs, _, y = operands(f"{form} int32", lhs_shape, rhs_shape, axis, seed, per_channel and hybrid, ties)
    if form == "int8 int8":
        rhs.quant = rhs.quant._replace(zero_point=(seed % 256 - 128,))
    model = one_op("BatchMatMul", [lhs, rhs], y, **options)
    assert model.subgraphs[0].operators[0].version == (
        4 if hybrid and options["asymmetric_quantize_inputs"] else version
    )
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", ".*LiteRT's hybrid kernel gives wrong values")
        runtime = chef.Runtime(model)
    if caught:
        assert hybrid
        assert_same(runtime.run(), [matrix_by_matrix(model, *runtime.draw_inputs().values())], tolerance=1e-4)
        return
    assert_matches(model, tolerance=1e-4)
    if lhs.type == rhs.type:
        assert_matches(model, arithmetic="tflm", tolerance=1e-4)


def matrix_by_matrix(model, values):
    """LiteRT's result for each pair of matrices on its own."""
    operator = model.subgraphs[0].operators[0]
    rhs = operator.inputs[1]
    axis = rhs.quant.quantized_dimension - (rhs.rank - 2)

    def product(left, right):
        inputs = [tensor(shape=left.shape), constant("int8", right, rhs.scales, 0, axis)]
        return litert(one_op("BatchMatMul", inputs, tensor(), **operator.options), [left])[0]

    return np.vectorize(product, signature="(a,b),(c,d)->(e,f)")(values, rhs.values())


@given(
    mutually_broadcastable_shapes(num_shapes=2, max_dims=2, max_side=3),
    st.lists(st.integers(1, 5), min_size=4, max_size=4),
    st.tuples(BLOCK_TYPES, BLOCK_ZERO_POINTS),
    st.fixed_dictionaries(dict.fromkeys(["adj_x", "adj_y"], st.booleans())),
    SEEDS,
    st.booleans(),
)
def test_rhs_with_a_block_shape(batches, sides, kinds, options, seed, ties):
    lhs_shape, rhs_shape = ((*batch, 7, 7) for batch in batches.input_shapes)
    lhs, _, _, y = operands("int8 int8 int32", lhs_shape, (7, 7), 0, seed, ties=ties)
    rhs = in_blocks(kinds[0], rhs_shape, sides[: len(rhs_shape)], seed, kinds[1], ties)
    model = with_block_parameters(one_op("BatchMatMul", [lhs, rhs], y, **options))
    assert_matches(model)
    assert model.subgraphs[0].operators[0].version == 5


def test_int32_results_are_sums_of_stored_values():
    inputs = [tensor("int8", (2, 3, 5), 0.5, 7), tensor("int8", (5, 4), 0.5)]
    with pytest.warns(ChefWarning, match="zero points"):
        assert_matches(one_op("BatchMatMul", inputs, tensor("int32")))


@pytest.mark.parametrize("arithmetic", ["litert", "tflm"])
def test_integer_kernels_have_no_scale_for_each_channel(arithmetic):
    lhs, rhs, _, y = operands("int8 int8 int32", (3, 5), (5, 4), 1)
    with pytest.warns(ChefWarning, match="scale for each channel"):
        assert_matches(one_op("BatchMatMul", [lhs, rhs], y), arithmetic=arithmetic)


@pytest.mark.parametrize(
    ("shapes", "message"),
    [
        ([(2, 3), (4, 5)], "rows of 3, and .* columns of 4"),
        ([(2, 2, 3), (3, 3, 5)], "batch dimensions"),
        ([(3,), (3, 5)], "rank 2 or more"),
    ],
)
def test_refuses(shapes, message):
    with pytest.raises(Invalid, match=message):
        chef.Runtime(builtin(shapes))


def builtin(shapes, **options):
    return one_op("BatchMatMul", [tensor(shape=shape) for shape in shapes], tensor(), **options)
