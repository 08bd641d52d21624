import numpy as np
import pytest
from hypothesis import given

import chef
from chef.errors import Invalid, Unsupported
from chef.model import Blocks, Quantization
from chef.model.types import TensorType
from tests.drawn import inputs_of, specimens
from tests.ops.quantized_cases import values
from tests.ops.weighted import in_blocks, with_block_parameters
from tests.oracle import assert_matches, constant, one_op, tensor

IDS = np.array([3, 0, 0, 4], np.int32)
ROW_SCALES = [0.1, 0.25, 3, 0.007, 1]


def stored(kind, shape):
    low, high = TensorType(kind.upper()).range
    return np.random.default_rng(0).integers(low, high + 1, shape)


def lookup(table, result="float32"):
    model = one_op("EmbeddingLookup", [tensor("int32", (4,)), table], tensor(result))
    return with_block_parameters(model) if table.quant and table.quant.blocks else model


@given(specimens("EmbeddingLookup") | specimens("EmbeddingLookupSparse", "float32"))
def test_drawn(specimen):
    assert_matches(specimen.model, inputs_of(specimen))


@pytest.mark.parametrize("kind", ["float32", "float16", "int8", "uint8", "int16", "int32", "int64", "bool"])
def test_plain_rows(kind):
    assert_matches(lookup(constant(kind, values(kind, (5, 2, 3))), kind))


@pytest.mark.parametrize("result", ["float32", "float16"])
@pytest.mark.parametrize("scale", [0.3, ROW_SCALES], ids=["tensor", "row"])
@pytest.mark.parametrize("kind", ["int8", "uint8", "int4", "int2"])
def test_dequantized_rows(kind, scale, result):
    assert_matches(lookup(constant(kind, stored(kind, (5, 2, 4)), scale), result), [IDS], tolerance=0)


@pytest.mark.parametrize("result", ["float32", "int8"])
def test_tflm(result):
    assert_matches(lookup(constant("int8", stored("int8", (5, 4)), 0.3), result), [IDS], "tflm")


@pytest.mark.parametrize("kind", ["int4", "int2"])
def test_rows_that_do_not_fill_their_bytes(kind):
    with pytest.warns(chef.ChefWarning, match="starts each at a whole byte"):
        assert_matches(lookup(constant(kind, stored(kind, (5, 3)), ROW_SCALES)), [IDS])


@pytest.mark.parametrize("kind", ["int4", "int2"])
def test_blockwise_rows(kind):
    blocks = Blocks(constant("float16", np.abs(values("float16", (5, 2)))), None, 32)
    assert_matches(lookup(constant(kind, stored(kind, (5, 64))).like(quant=Quantization(blocks=blocks))), [IDS])


@pytest.mark.parametrize("zero_points", [None, "int8", "int32", "float32"])
@pytest.mark.parametrize("kind", ["int2", "int4", "uint4", "int8", "uint8", "int16"])
def test_tables_with_a_block_shape(kind, zero_points):
    for seed, (shape, sides) in enumerate([((5, 64), (1, 32)), ((5, 7), (2, 3)), ((5, 3, 5), (3, 2, 2))]):
        table = in_blocks(kind, shape, sides, seed, zero_points)
        whole = with_block_parameters(one_op("Dequantize", [table], tensor()))
        for model, version in (whole, 10), (lookup(table), 6), (lookup(table, "float16"), 6):
            (got,) = assert_matches(model, tolerance=0)
            assert got.any() and next(model.operators()).version == version


def test_block_zero_points_that_litert_refuses():
    with pytest.warns(chef.ChefWarning, match="LiteRT refuses the block zero points"):
        chef.run(lookup(in_blocks("int4", (5, 4), (1, 2), 0, "int4")))


@pytest.mark.parametrize(
    ("table", "error", "message"),
    [
        (constant("float32", np.ones((4, 2))), Invalid, "id 4 is out of range for the 4 rows"),
        (constant("float32", np.ones(5)), Invalid, "rank 2 or more"),
        (constant("int8", np.ones((5, 2)), 0.5, 3), Unsupported, "zero point 3, and needs 0"),
        (constant("int8", np.ones((5, 2)), [0.5, 1], axis=1), Unsupported, "needs one for each row"),
        (constant("int16", np.ones((5, 2)), 0.5), Unsupported, "no kernel for float32 rows"),
    ],
)
def test_refusals(table, error, message):
    with pytest.raises(error, match=message):
        chef.run(lookup(table), [IDS])


def test_versions():
    tables = [
        constant(kind, np.ones((5, 4)), scale) for kind, scale in [("int8", 1), ("int8", ROW_SCALES), ("int2", 1)]
    ]
    assert [next(lookup(table).operators()).version for table in tables] == [1, 4, 5]


def sparse_lookup(combiner, indices, dense_shape):
    operands = [tensor("int32", (4,)), indices, dense_shape, tensor("float32", (4,)), tensor("float32", (5, 2, 3))]
    return one_op("EmbeddingLookupSparse", operands, tensor(), combiner=combiner)


@pytest.mark.parametrize("combiner", ["SUM", "MEAN", "SQRTN"])
@pytest.mark.parametrize(
    ("indices", "dense_shape"),
    [([[0, 0], [2, 0], [2, 1], [3, 0]], [5, 2]), ([[0, 0, 0], [0, 0, 1], [1, 0, 0], [1, 2, 0]], [2, 3, 2])],
)
def test_sparse_lookup(combiner, indices, dense_shape):
    assert_matches(sparse_lookup(combiner, constant("int32", indices), constant("int32", dense_shape)))
    assert_matches(sparse_lookup(combiner, constant("int32", indices), tensor("int32", np.shape(dense_shape))))
    assert_matches(sparse_lookup(combiner, tensor("int32", np.shape(indices)), tensor("int32", np.shape(dense_shape))))


@pytest.mark.parametrize("combiner", ["SUM", "MEAN", "SQRTN"])
@pytest.mark.parametrize("bags", [[0, 1, 0, 0], [2, 0, 2, 0], [1, 1, 0, 1], [3, 2, 1, 0]])
def test_sparse_indices_that_return_to_a_bag(combiner, bags):
    indices = constant("int32", [[bag, place] for place, bag in enumerate(bags)])
    assert_matches(sparse_lookup(combiner, indices, constant("int32", [4, 4])))


@pytest.mark.filterwarnings("ignore:.*no run can succeed")
def test_a_sparse_index_out_of_range_is_refused():
    with pytest.raises(Invalid, match=r"index \[3\] is out of range for \[3\]"):
        chef.run(sparse_lookup("SUM", constant("int32", [[0, 0], [1, 0], [2, 0], [3, 0]]), constant("int32", [3, 1])))
