import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import chef
from chef.errors import ChefWarning, Invalid
from tests.drawn import inputs_of, specimens
from tests.ops.weighted import BLOCK_TYPES, BLOCK_ZERO_POINTS, in_blocks, operands, with_block_parameters
from tests.oracle import assert_matches, assert_same, constant, litert, one_op, tensor

pytestmark = pytest.mark.filterwarnings("error::chef.errors.ChefWarning")


@pytest.mark.parametrize("precision", ["float32", "int8-weights", "int8", "int16"])
@given(st.data())
def test_drawn(precision, data):
    specimen = data.draw(specimens("BatchMatMul", precision))
    (operator,) = specimen.model.operators()
    assert_matches(specimen.model, inputs_of(specimen), tolerance=1e-4)
    if len({each.type for each in operator.tensors()}) == 1 and not operator.inputs[1].block_parameters():
        assert_matches(specimen.model, inputs_of(specimen), "tflm", 1e-4)


@pytest.mark.parametrize(
    ("form", "asymmetric", "version"),
    [
        ("float32 float32", True, 1),
        ("float32 int8", False, 1),
        ("float32 int8", True, 4),
        ("int8 int8", False, 2),
        ("int16 int8", False, 3),
        ("int16 int16", False, 3),
    ],
)
def test_version(form, asymmetric, version):
    lhs, rhs, _, y = operands(f"{form} int32", (3, 5), (5, 4), 1, per_channel=False)
    model = one_op("BatchMatMul", [lhs, rhs], y, asymmetric_quantize_inputs=asymmetric)
    assert next(model.operators()).version == version


@pytest.mark.parametrize(
    ("lhs_batch", "rhs_batch", "asymmetric"), [((2, 3), (), False), ((3,), (2, 3), True), ((), (2, 1, 1), True)]
)
def test_hybrid_batches_that_litert_gets_wrong(lhs_batch, rhs_batch, asymmetric):
    lhs, rhs, _, y = operands("float32 int8 int32", (*lhs_batch, 3, 5), (*rhs_batch, 5, 4), len(rhs_batch) + 1)
    with pytest.warns(ChefWarning, match="LiteRT's hybrid kernel gives wrong values"):
        model = one_op("BatchMatMul", [lhs, rhs], y, asymmetric_quantize_inputs=asymmetric)
        runtime = chef.Runtime(model)
    assert_same(runtime.run(), [matrix_by_matrix(model, *runtime.draw_inputs().values())])


def matrix_by_matrix(model, values):
    """LiteRT's result for each pair of matrices on its own."""
    operator = model.subgraphs[0].operators[0]
    rhs = operator.inputs[1]
    axis = rhs.quant.quantized_dimension - (rhs.rank - 2)

    def product(left, right):
        inputs = [tensor(shape=left.shape), constant("int8", right, rhs.scales, 0, axis)]
        return litert(one_op("BatchMatMul", inputs, tensor(), **operator.options), [left])[0]

    return np.vectorize(product, signature="(a,b),(c,d)->(e,f)")(values, rhs.values())


@pytest.mark.parametrize("zero_points", BLOCK_ZERO_POINTS)
@pytest.mark.parametrize(("seed", "kind"), [*enumerate(BLOCK_TYPES)])
def test_rhs_with_a_block_shape(seed, kind, zero_points):
    ties = seed % 2 == 0
    lhs, _, _, y = operands("int8 int8 int32", (2, 1, 7, 7), (7, 7), 0, seed, ties=ties)
    rhs = in_blocks(kind, (3, 7, 7), (2, 3, 4), seed, zero_points, ties)
    model = with_block_parameters(one_op("BatchMatMul", [lhs, rhs], y, adj_x=seed % 3 == 0, adj_y=seed > 2))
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
