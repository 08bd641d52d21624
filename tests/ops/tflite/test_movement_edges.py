"""What is particular to one of the ops that move data: quirks, warnings and refusals."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import chef
from chef.analysis.rules import bind
from chef.errors import ChefWarning, Invalid, Unsupported
from chef.limits import LimitError
from chef.model import Quantization
from chef.ops import registry
from tests.ops.movement_cases import build, feed_settings, ints, litert_can_run, model_of, result_of, undeclared
from tests.ops.quantized_cases import quantizations, values
from tests.oracle import assert_matches, assert_same, constant, litert, one_op, tensor, tflm


def case(message, name, *operands, **options):
    return pytest.param(lambda: build(name, *operands, **options), message, id=f"{name}-{message}")


@given(quants=st.lists(quantizations("uint8"), min_size=3, max_size=3))
def test_concatenation_rescales_every_uint8_value(quants):
    *parts, result = (tensor("uint8", (256,), *quant) for quant in quants)
    assert_matches(one_op("Concatenation", parts, result), [np.arange(256, dtype=np.uint8)] * 2)


def test_concatenation_of_constant_scalars():
    assert_matches(build("Concatenation", 3, 4, 5))


def test_concatenation_has_no_kernel_to_rescale_int8_or_to_activate():
    for other in (tensor("int8", (2,), 0.25), tensor("int8", (2,))):
        model = one_op("Concatenation", [tensor("int8", (2,), 0.5), other], tensor("int8", (), 0.5))
        assert not litert_can_run(model)
        with pytest.raises(Unsupported, match="only uint8 inputs are rescaled"):
            chef.Runtime(model)
    model = build("Concatenation", (2,), (2,), fused_activation_function="RELU")
    assert not litert_can_run(model)
    with pytest.raises(Unsupported, match="fused RELU"):
        chef.Runtime(model)


@pytest.mark.parametrize(
    "make",
    [
        lambda: build("Reshape", (1, 1), new_shape=(0,)),
        lambda: build("Reshape", (2, 3), ints([1, 6], "int64"), new_shape=(3, 2)),
        lambda: build("Reshape", (2, 3), [6], new_shape=(3, 2)),
        lambda: build("Reshape", (4, 0, 3), [0, -1, 2]),
        lambda: build("Squeeze", (1, 2, 1), squeeze_dims=(0, -3)),
        lambda: build("SplitV", (2, 5), [2, 3], ints(-1, "int64"), results=2, num_splits=2),
        lambda: build("Split", ints(-1, "int64"), (2, 4), results=2, num_splits=2),
        lambda: build("SparseToDense", [2, 0, 2], [4], (3,), (), validate_indices=True),
        lambda: build("StridedSlice", (4, 3), [2, 0], [3, 3], [1, 1], shrink_axis_mask=1, begin_mask=1),
        lambda: build("StridedSlice", (4, 3, 2), [3, 0, 5], [1, 2, 7], [1, -1, 1]),
        lambda: build("OneHot", ints([2**32 + 1, 0], "int64"), ints(3, "int64"), (), (), axis=-1),
        lambda: build("ReverseSequence", (2, 3), [-1, 2], seq_dim=1),
        lambda: build("StridedSlice", (4,), [-9], [0], [1], shrink_axis_mask=1),
        lambda: build("StridedSlice", (4,), [-(2**31)], [2**31 - 1], [2**31 - 1]),
        lambda: build("StridedSlice", (5, 6), [1, -2], [3, -4], [1, -2], offset=True),
        lambda: build("StridedSlice", (5, 6), [3, 3], [2, -6], [1, -1], offset=True, begin_mask=3, end_mask=2),
        lambda: build("DynamicUpdateSlice", (5,), (2,), ints([2**40], "int64")),
    ],
)
def test_odd_forms_run_as_in_litert(make):
    assert_matches(undeclared(make()), tolerance=0)


def test_a_slice_of_known_size_has_its_shape_before_its_place_is_known():
    for model in (
        build("Slice", (5, 6), tensor("int32", (2,)), [2, 3]),
        build("StridedSlice", (5, 6), tensor("int32", (2,)), [2, 3], [1, 1], offset=True),
    ):
        assert model.subgraphs[0].outputs[0].shape == (2, 3)
        runtime = chef.Runtime(model)
        for begin in ([0, 3], [3, 1]):
            inputs = [values("float32", (5, 6)), np.array(begin, np.int32)]
            assert_same(runtime.run(inputs), litert(model, inputs), tolerance=0)
        with pytest.raises(Invalid, match=r"does not fit|leaves an axis"):
            runtime.run([inputs[0], np.array([4, 0], np.int32)])


def test_scatter_sums_floats_in_the_order_of_the_updates():
    updates = np.array([1e8, 1, -1e8, 1], np.float32)
    (got,) = assert_matches(build("ScatterNd", [[1]] * 4, (4,), [2]), [updates], tolerance=0)
    assert got.tolist() == [0, 1]


@pytest.mark.parametrize("name", ["ScatterNd", "MatrixDiag"])
def test_stored_zeros_ignore_the_zero_point(name):
    with pytest.warns(ChefWarning, match="whatever the zero point"):
        assert_matches(model_of(name, "int8", scale=0.5, zero_point=3))


def test_transpose_moves_the_axis_of_the_scales():
    model = build("Transpose", tensor("int8", (2, 3, 4), [1, 2, 3], axis=1), [2, 0, 1])
    op = bind(next(model.operators()), model)
    assert op.chef.quantization(op, 0) == Quantization.of([1, 2, 3], axis=2)


def test_int4_gather_is_exact_where_litert_copies_half_bytes_wrongly():
    with pytest.warns(ChefWarning, match="copies whole bytes"):
        got = result_of(build("Gather", constant("int4", [[1, 2, 3], [-4, -5, -6]]), [1, 0]))
    assert got.tolist() == [[-4, -5, -6], [1, 2, 3]]  # by hand


def test_reshape_without_a_shape_takes_the_declared_one_as_in_tflm():
    model = build("Reshape", (2, 3))
    model.subgraphs[0].outputs[0].shape = (3, 2)
    assert_matches(model, arithmetic="tflm")
    assert not litert_can_run(model)
    with pytest.warns(ChefWarning, match="LiteRT refuses it"):
        chef.Runtime(model)


NINE_AXES = (1,) * 8 + (2,)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        case("up to 8 sizes", "Reshape", (2,), new_shape=NINE_AXES),
        case("up to 8 axes", "Squeeze", NINE_AXES),
        case("up to 8 axes", "Transpose", NINE_AXES, [*range(9)]),
        case("up to 8 axes", "ReverseV2", NINE_AXES, [8]),
        case("up to 8 axes", "DynamicUpdateSlice", NINE_AXES, NINE_AXES, [0] * 9),
        case("up to 5 axes", "Pad", (1,) * 6, [[0, 1]] * 6),
        case("up to 4 axes", "SparseToDense", [[0] * 5], [1] * 5, (), ()),
        case("only neighbouring axes", "ReverseV2", (2, 3, 4), [0, 2]),
        case("scalars only if they are constant", "Concatenation", (), ()),
        case("fails on the empty", "Unpack", (1, 0), num=1),
        case("fails on the empty", "MirrorPad", (0,), [[0, 0]], mode="REFLECT"),
        case("fails on the empty", "Dilate", (0,), [3], ()),
        case("fails on the empty", "GatherNd", (2, 0), [[1]]),
        case("no coordinates", "GatherNd", (3,), [[]]),
        case("differ in type", "Slice", (3,), [0], ints([1], "int64")),
        case("is too long", "Slice", (3,), [0, 0], [1, 1]),
        case("refuses the scalar", "ScatterNd", [1], (), [2]),
        case("refuses axis -2", "OneHot", [1, 0], 2, (), (), axis=-2),
        case("only from a vector", "Gather", constant("string", [[b"a"], [b"b"]]), [1]),
    ],
)
def test_a_form_that_litert_refuses_runs_with_a_warning(make, message):
    model = undeclared(make())
    with pytest.warns(ChefWarning, match=message):
        chef.run(model)
    assert not litert_can_run(model)


def of_another_scale(name, kind):
    model = model_of(name, kind, scale=0.5)
    model.subgraphs[0].outputs[0].quant = Quantization.of(0.25)
    return model


@pytest.mark.parametrize(
    ("make", "message"),
    [
        case("up to 8 sizes", "Reshape", (2,), new_shape=NINE_AXES),
        case("up to 8 axes", "Squeeze", NINE_AXES),
        case("up to 6 axes", "ReverseV2", (1,) * 7, [6]),
        case("up to 6 axes", "DynamicUpdateSlice", (1,) * 7, (1,) * 7, [0] * 7),
        case("up to 5 axes", "Transpose", (1,) * 6, [*range(6)]),
        case("up to 5 axes", "Pad", (1,) * 6, [[0, 1]] * 6),
        case("up to 4 axes", "StridedSlice", (1,) * 5, [0] * 5, [1] * 5, [1] * 5),
        case("only neighbouring axes", "ReverseV2", (2, 3, 4), [0, 2]),
        case("no negative one", "Transpose", (2, 3), [-1, 0]),
        case("at least one axis", "Transpose", (), []),
        case("fails on the empty", "GatherNd", (2, 0), [[1]]),
        case("no offset", "StridedSlice", (5,), [1], [2], [1], offset=True),
        case("an entry for each axis", "StridedSlice", (4, 3), [1], [3], [1]),
        (lambda: of_another_scale("PadV2", "int8"), "refuses"),
        (lambda: model_of("Concatenation", "int16", scale=0.5, zero_point=3), "zero point is 3"),
    ],
)
def test_a_form_that_tflm_refuses_runs_with_a_warning(make, message):
    model = make()
    with pytest.warns(ChefWarning, match=f"TFLM.*{message}") as caught:
        runtime = chef.Runtime(model, arithmetic="tflm")
    assert not any("LiteRT" in str(warning.message) for warning in caught)
    with pytest.raises(RuntimeError):
        tflm(model, runtime.draw_inputs())


@pytest.mark.parametrize(("name", "kind"), [("Pack", "int8"), ("ExpandDims", "int8"), ("PadV2", "int16")])
def test_tflm_copies_where_litert_refuses_another_scale(name, kind):
    model = of_another_scale(name, kind)
    with pytest.warns(ChefWarning, match="changes what the copied values mean"):
        assert_matches(model, arithmetic="tflm")
    assert not litert_can_run(model)


@pytest.mark.filterwarnings("error")
def test_tflm_has_no_word_on_what_only_litert_refuses():
    assert_matches(model_of("ExpandDims", "int16", scale=0.5, zero_point=3), arithmetic="tflm")
    assert_matches(build("GatherNd", (3,), [[]]), arithmetic="tflm")


def test_the_padding_that_tflm_gets_wrong_is_a_warning():
    model = model_of("Pad", "int16", scale=0.5, zero_point=3)
    inputs = [values("int16", (2, 3))]
    with pytest.warns(ChefWarning, match="TFLM pads int16 with a stored 0"):
        assert_same(chef.run(model, inputs, arithmetic="tflm"), litert(model, inputs))
    assert tflm(model, inputs)[0][0, 0] == 0


# LiteRT crashes on these, or gives memory that it never wrote. The inputs count from 0, and the results are by hand.
@pytest.mark.parametrize(
    ("make", "message", "expected"),
    [
        (lambda: build("Transpose", (), []), "unwritten", 0),
        (lambda: build("ReverseV2", (1, 0), [0]), "fails on the empty", [[]]),
        (lambda: build("ReverseSequence", (0, 1), [], seq_dim=1), "fails on the empty", []),
        (lambda: build("StridedSlice", (3,), [1], [0], [-1], shrink_axis_mask=1), "negative stride", 1),
        (lambda: build("StridedSlice", (3,), [2], [-3], [-1], offset=True), "ends before its axis", [2, 1, 0]),
        (lambda: build("StridedSlice", (3, 2), [1], [1], [1], offset=True), "misreads the lengths", [[2, 3]]),
        (lambda: build("StridedSlice", (3, 2), [1], [2], [1], new_axis_mask=2), "lose an axis", [[2, 3]]),
    ],
)
def test_a_form_that_litert_gets_wrong_runs_with_a_warning(make, message, expected):
    model = make()
    source = model.subgraphs[0].inputs[0]
    with pytest.warns(ChefWarning, match=message):
        assert result_of(model, np.arange(source.size, dtype=np.float32).reshape(source.shape)).tolist() == expected


@pytest.mark.parametrize(
    ("make", "message"),
    [
        case("is ignored", "StridedSlice", (4,), [1, 0], [3, 1], [1, 1]),
        case("read flat", "MatrixSetDiag", (2, 2, 3), (5,)),
    ],
)
def test_what_litert_passes_over_is_a_warning(make, message):
    with pytest.warns(ChefWarning, match=message):
        assert_matches(make())


@pytest.mark.parametrize(
    ("make", "message"),
    [
        case("may have one -1", "Reshape", (2, 3), [-1, -1]),
        case("6 elements of .* do not fit", "Reshape", (2, 3), [4, -1]),
        case("has size 2, not 1", "Squeeze", (2, 1), squeeze_dims=(0,)),
        case("axis 3 is out of range", "ExpandDims", (2, 3), 3),
        case("must hold one value", "ExpandDims", (2, 3), [0, 1]),
        case("repeats an axis", "Transpose", (2, 3), [1, -1]),
        case("must be int32", "Transpose", (2, 3), ints([1, 0], "int64")),
        case("repeats an axis", "ReverseV2", (2, 3), [0, -2]),
        case("are both 0", "ReverseSequence", (2, 3), [1, 1]),
        case("passes the end", "ReverseSequence", (2, 3), [1, 4], seq_dim=1),
        case("may differ only along axis 0", "Concatenation", (2, 3), (2, 4)),
        case("same type", "Concatenation", (2,), [1]),
        case("values_count is 3", "Pack", (2,), (2,), values_count=3),
        case("same shape", "Pack", (2,), (3,), values_count=2),
        case("has size 3, and it has 2 outputs", "Unpack", (3,), results=2, num=2),
        case("into 2 equal parts", "Split", 0, (3,), results=2, num_splits=2),
        case("num_splits is 0", "Split", 0, (4,), results=2),
        case("into the sizes", "SplitV", (3,), [4, -1], 0, results=2, num_splits=2),
        case("does not fit", "Slice", (3,), [2], [2]),
        case("holds -1", "Slice", (3,), [-1], [1]),
        case("entry 0 of .* is 0", "StridedSlice", (3,), [0], [3], [0]),
        case("index 3 is out of range", "StridedSlice", (3,), [3], [4], [1], shrink_axis_mask=1),
        case("may mark one", "StridedSlice", (2, 2, 2), [0, 0], [0, 0], [1, 1], ellipsis_mask=3),
        case("does not fit", "DynamicUpdateSlice", (3,), (4,), [0]),
        case("holds -1", "Pad", (3,), [[-1, 0]]),
        case("would have the shape", "Pad", (3,), [[2**31 - 1, 0]]),
        case("must have the shape", "Pad", (3, 3), [[1, 1]]),
        case("adds at most 2", "MirrorPad", (3,), [[3, 0]], mode="REFLECT"),
        case("1 or more", "Dilate", (3,), [0], ()),
        case("does not broadcast", "BroadcastTo", (2,), [3]),
        case("must hold 2 values", "Tile", (2, 3), [2]),
        case("must have rank 0", "Fill", [2], (1,)),
        case("index -1 is out of range", "Gather", (3,), [0, -1]),
        case("batch_dims 1 is out of range", "Gather", (3, 3), [[0]], batch_dims=1),
        case("must agree", "Gather", (3, 3), [[0]], axis=1, batch_dims=1),
        case("index .1, 3. is out of range", "GatherNd", (2, 3), [[0, 0], [1, 3]]),
        case("index .2. is out of range", "ScatterNd", [[2]], (1,), [2]),
        case("must have the shape", "ScatterNd", [[1]], (1, 2), [2, 3]),
        case("one value for each index", "SparseToDense", [0, 1], [3], (3,), ()),
        case("block_size is 0", "SpaceToDepth", (1, 2, 2, 1)),
        case("squares of 2", "SpaceToDepth", (1, 3, 2, 1), block_size=2),
        case("squares of 2", "DepthToSpace", (1, 1, 1, 6), block_size=2),
        case("does not split into blocks", "SpaceToBatchND", (1, 3, 1), [2], [[0, 0]]),
        case("does not fill blocks", "BatchToSpaceND", (3, 1, 1), [2], [[0, 0]]),
        case("are more than an image", "BatchToSpaceND", (2, 1, 1), [2], [[2, 1]]),
        case("must have the shape", "MatrixSetDiag", (3, 3), (2,)),
    ],
)
@pytest.mark.filterwarnings("ignore:.*no run can succeed")
def test_refusals(make, message):
    with pytest.raises(Invalid, match=message):
        chef.run(make())


@pytest.mark.parametrize("name", ["Gather", "GatherNd", "ScatterNd", "SparseToDense"])
@pytest.mark.parametrize("index", [-1, 2**31 - 1])
def test_an_index_out_of_range_is_refused_when_it_comes(name, index):
    model = model_of(name, "float32")
    indices = next(model.operators()).inputs[registry.find(name).positions["indices"]]
    feed_settings(model)
    with pytest.raises(Invalid, match="out of range"):
        chef.run(model, {indices.name: np.full(indices.shape, index, np.int32)})


@pytest.mark.parametrize("fast", [True, False])
@pytest.mark.parametrize("indices", [[-1], [40_000], [0, -32_768], [0, 40_000]])
def test_gather_refuses_fed_indices_past_either_end(indices, fast):
    """Without its sign, the lowest int16 would lie within this axis."""
    kind = "int16" if min(indices) < 0 else "int32"
    runtime = chef.Runtime(build("Gather", (40_000,), tensor(kind, (len(indices),))), fast=fast)
    with pytest.raises(Invalid, match=f"index {indices[-1]} is out of range"):
        runtime.run([np.zeros(40_000, np.float32), np.array(indices, kind)])


@pytest.mark.parametrize(
    "operands",
    [
        ("Fill", [2**20, 2**20], ()),
        ("Tile", (2,), [2**29]),
        ("OneHot", [0], 2**30, (), ()),
        ("Dilate", (2,), [2**30], ()),
    ],
)
def test_a_vast_result_is_refused_before_it_is_made(operands):
    with pytest.raises(LimitError):
        chef.Runtime(build(*operands))


@pytest.mark.parametrize(
    ("make", "version"),
    [
        (lambda: build("Transpose", (1,) * 5, [*range(5)]), 4),
        (lambda: build("Transpose", (1,) * 6, [*range(6)]), 6),
        (lambda: build("Transpose", (1,) * 7, [*range(7)]), 8),
        (lambda: build("Slice", (1,) * 5, [0] * 5, [1] * 5), 5),
        (lambda: build("StridedSlice", (1,) * 5, [0] * 5, [1] * 5, [1] * 5), 4),
        (lambda: build("StridedSlice", (2,), [0], [1], [1], new_axis_mask=1), 6),
        (lambda: build("StridedSlice", (2,), [0], [1], [1], offset=True), 8),
        (lambda: build("DynamicUpdateSlice", (2,), (1,), ints([0], "int64")), 2),
        (lambda: build("Pad", (1,) * 5, [[0, 0]] * 5), 4),
        (lambda: build("Gather", (1, 2), [[0]], axis=1, batch_dims=1), 5),
        (lambda: build("Gather", (2,), ints([0], "int16")), 6),
        (lambda: build("GatherNd", (2,), ints([0], "int16")), 4),
        (lambda: build("SpaceToBatchND", (1, 2, 1), [2], [[0, 0]]), 3),
    ],
)
def test_versions_by_form(make, version):
    assert next(make().operators()).version == version


def test_strings_of_any_length_are_moved():
    model = build("Tile", constant("string", [b"", b"a\0b", b"longer words"]), [2])
    assert result_of(model).tolist() == [b"", b"a\0b", b"longer words"] * 2  # by hand
