"""What holds for every op that moves data."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import chef
from chef.errors import ChefWarning, Unsupported
from chef.model import Quantization, packing
from chef.model.types import TensorType
from chef.ops import registry
from tests.drawn import inputs_of, specimens
from tests.ops.movement_cases import feed_settings, freeze_inputs, freeze_settings, litert_can_run, model_of, undeclared
from tests.ops.quantized_cases import values
from tests.oracle import assert_matches, assert_same, litert, tflm

# The ops of which TFLM has float32 and int8 kernels, with the highest rank that they take.
IN_TFLM = {
    **dict.fromkeys(["Reshape", "Squeeze", "ExpandDims", "Transpose", "ReverseV2", "Concatenation", "Pack"], 5),
    **dict.fromkeys(["Unpack", "Split", "SplitV", "Slice", "DynamicUpdateSlice", "Pad", "PadV2", "MirrorPad"], 5),
    **dict.fromkeys(["BroadcastTo", "Fill", "ZerosLike", "Gather", "GatherNd"], 5),
    **dict.fromkeys(["StridedSlice", "SpaceToDepth", "DepthToSpace", "SpaceToBatchND", "BatchToSpaceND"], 4),
}
NAMES = [
    *IN_TFLM,
    *("ReverseSequence", "Dilate", "Tile", "OneHot", "ScatterNd", "SparseToDense", "MatrixDiag", "MatrixSetDiag"),
]
PLAIN_TYPES = ("float32", "int8", "uint8", "int16", "int32", "int64", "bool")
# LiteRT's kernel does not do them. The workload suite holds chef's SpaceToDepth against the float32 one.
NOT_IN_LITERT = {("ZerosLike", "int8"), ("SpaceToDepth", "int16")}
STORED_ZEROS = ("ScatterNd", "MatrixDiag")


def tflm_takes(model, name):
    graph, op = model.subgraphs[0], registry.find(name)
    operands, options = graph.operators[0].inputs, graph.operators[0].options
    settings = [item for position, item in enumerate(operands) if op.role(position).kind == "setting"]
    if not all(item.is_constant and item.type == "INT32" for item in settings):
        return False
    if not all(item.size and item.rank <= IN_TFLM.get(name, -1) for item in graph.tensors) or len(operands) > 10:
        return False
    if name == "Transpose" and operands[1].values().min() < 0:
        return False
    if name == "StridedSlice" and (
        options["ellipsis_mask"] or options["new_axis_mask"] or options["offset"] or operands[1].size < operands[0].rank
    ):
        return False
    # Its int8 SpaceToBatchND pads with whatever is in the arena.
    return graph.outputs[0].type in (("FLOAT32",) if name == "SpaceToBatchND" else ("FLOAT32", "INT8"))


def crashes_litert(operator):
    """With `offset`, it reads the lengths before they are fed."""
    if operator.code != "STRIDED_SLICE" or not operator.options["offset"]:
        return False
    *_, end, strides = operator.inputs
    return strides.is_constant and not end.is_constant


@pytest.mark.parametrize("name", NAMES)
@given(data=st.data(), settings_are_inputs=st.booleans())
def test_any_form_matches_both_oracles(name, data, settings_are_inputs):
    drawn = registry.find(name).drawn_precisions
    kinds = [kind for kind in PLAIN_TYPES if kind in drawn and (name, kind) not in NOT_IN_LITERT]
    kind = data.draw(st.sampled_from(kinds[:2]) | st.sampled_from(kinds))  # mostly the two that TFLM has
    specimen = data.draw(specimens(name, kind))
    model, inputs = specimen.model, inputs_of(specimen)
    graph = model.subgraphs[0]
    if tflm_takes(model, name):
        assert_matches(model, inputs, "tflm", tolerance=0)
    if not all(result.size for result in graph.outputs):
        # LiteRT's Python interface cannot read an empty result whose shape a run decided.
        inputs = freeze_settings(model, inputs)
    elif settings_are_inputs and not (graph.operators[0].options or {}).get("offset"):  # its draw feeds what it may
        inputs += feed_settings(model)
    assume(not crashes_litert(graph.operators[0]))
    got = assert_matches(undeclared(model), inputs, tolerance=0)
    assert [result.shape for result in graph.outputs] == [array.shape for array in got]


def assert_matches_in_float32(name, model):
    inputs = chef.Runtime(model).draw_inputs()
    expected = litert(model_of(name, "float32"), [value.astype(np.float32) for value in inputs.values()])
    assert_same([value.astype(np.float32) for value in chef.run(model, inputs).values()], expected, 1e-3)


@pytest.mark.parametrize("name", NAMES)
def test_chef_takes_the_types_that_litert_takes(name):
    """LiteRT's Python interface cannot read bfloat16, and many kernels lack float16: there float32 is the oracle."""
    # These kernels check no type, and write past their results.
    unchecked = {"MatrixDiag": 128, "MatrixSetDiag": 128, "Dilate": 4, "BroadcastTo": 4}.get(name, 0)
    for kind in TensorType:
        if kind.is_opaque or (name, str(kind)) in NOT_IN_LITERT:
            continue
        model = model_of(name, str(kind))
        try:
            chef.Runtime(model)
        except Unsupported:
            assert kind.bits <= unchecked or not litert_can_run(model), kind
            continue
        if kind in ("FLOAT16", "BFLOAT16"):
            assert kind == "FLOAT16" or litert_can_run(model)
            assert_matches_in_float32(name, model)
            continue
        expected = litert(freeze_inputs(model), [])
        if kind.startswith("FLOAT8"):
            expected = [packing.unpack(raw.tobytes(), kind, raw.size).reshape(raw.shape) for raw in expected]
        assert_same(chef.run(model), expected, tolerance=0)


@pytest.mark.parametrize("name", ["Transpose", "Slice", "Concatenation", "DynamicUpdateSlice"])
def test_int4_that_is_not_constant(name):
    """LiteRT is given the same values as constants."""
    model = model_of(name, "int4")
    assert_same(chef.run(model), litert(freeze_inputs(model), []))


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("is_declared", [True, False])
def test_seeded_settings_are_valid(name, is_declared):
    model = model_of(name, "float32")
    declared = [result.shape for result in model.subgraphs[0].outputs]
    feed_settings(model)
    results = assert_matches(model if is_declared else undeclared(model))
    assert all(result.size for result in results)
    if is_declared:
        assert [result.shape for result in results] == declared


@pytest.mark.parametrize(
    "name", ["Reshape", "Squeeze", "ExpandDims", "Unpack", "Split", "SplitV", "Slice", "StridedSlice"]
)
@pytest.mark.parametrize("fast", [True, False])
def test_results_are_views(name, fast):
    runtime = chef.Runtime(model_of(name, "float32"), fast=fast)
    x, *results = runtime.trace().values()
    assert results
    assert all(np.shares_memory(x, result) for result in results)


@pytest.mark.parametrize("name", NAMES)
def test_inputs_are_left_as_they_are(name):
    runtime = chef.Runtime(model_of(name, "float32"))
    inputs = runtime.draw_inputs()
    runtime.run(inputs)
    assert_same(inputs, runtime.draw_inputs(), tolerance=0)


def assert_warning_tells_whether_litert_runs(model):
    with pytest.warns(ChefWarning) as caught:
        runtime = chef.Runtime(model)
    if any("LiteRT refuses" in str(warning.message) for warning in caught):
        assert not litert_can_run(model)
    else:
        inputs = runtime.draw_inputs()
        assert_same(runtime.run(inputs), litert(model, inputs))


@pytest.mark.parametrize("name", [name for name in NAMES if name not in ("Concatenation", "ZerosLike")])
def test_a_result_of_another_scale_is_a_warning(name):
    model = model_of(name, "uint8", scale=0.5, zero_point=3)
    model.subgraphs[0].outputs[0].quant = Quantization.of(0.25, 7)
    assert_warning_tells_whether_litert_runs(model)


@pytest.mark.parametrize("name", [name for name in NAMES if "INT16" in (registry.find(name).accepts or ["INT16"])])
def test_int16_with_a_zero_point(name):
    model = model_of(name, "int16", scale=0.5, zero_point=3)
    if litert_can_run(model) and name not in STORED_ZEROS:
        assert_matches(model)
    else:
        assert_warning_tells_whether_litert_runs(model)


@pytest.mark.parametrize("name", sorted(IN_TFLM))
def test_int8_in_tflm(name):
    model = model_of(name, "int8", scale=0.5, zero_point=-3)
    if name == "ZerosLike":
        with pytest.warns(ChefWarning, match="whatever the zero point"):
            assert_matches(model, arithmetic="tflm")
    elif name == "SpaceToBatchND":
        # TFLM's padding is what the arena held, so LiteRT with a zero point of 0 stands for a zeroed arena.
        x = values("int8", model.subgraphs[0].inputs[0].shape) | 1
        with pytest.warns(ChefWarning, match="TFLM never sets the padding value"):
            (got,) = chef.run(model, [x], arithmetic="tflm").values()
        assert_same([got], litert(model_of(name, "int8", scale=0.5), [x]))
        assert_same([got[got != 0]], [tflm(model, [x])[0][got != 0]])
    else:
        assert_matches(model, arithmetic="tflm")


# From op_version.cc of LiteRT's converter. A type that is not listed has the version of float32.
VERSIONS = {
    "Squeeze": {"string": 2},
    "Transpose": {"int8": 2, "bool": 3, "int16": 5, "int4": 7, "bfloat16": 8, "float16": 9},
    "ReverseV2": {"bool": 2, "int8": 3},
    "Concatenation": {"int8": 2, "int16": 3, "uint32": 4, "int4": 5, "float16": 6},
    "Pack": {"int8": 2, "int16": 3, "uint32": 4},
    "Unpack": {"int8": 2, "uint8": 2, "bool": 3, "int16": 4, "float16": 5, "bfloat16": 5},
    "Split": {"int8": 2, "int32": 3, "int16": 4},
    "SplitV": {"int8": 2},
    "Slice": {"int8": 2, "string": 3, "int16": 4, "uint32": 6, "int4": 7, "float16": 8},
    "StridedSlice": {"int8": 2, "bool": 3, "string": 5, "uint32": 7},
    "DynamicUpdateSlice": {"float16": 3, "int16": 4, "int4": 5, "bfloat16": 6},
    "Pad": {"int8": 2, "int16": 3, "bool": 5},
    "PadV2": {"int8": 2, "int16": 3, "bool": 5},
    "MirrorPad": {"int8": 2, "int16": 3},
    "BroadcastTo": {"float32": 2, "int8": 3, "int16": 3, "float8_e5m2": 4},
    "Tile": {"string": 2, "int8": 3},
    "Fill": {"bool": 2, "string": 2, "int8": 3, "int16": 3, "float16": 4, "float8_e5m2": 5},
    "Gather": {"int8": 2, "bool": 3, "int16": 4, "int4": 7},
    "GatherNd": {"string": 2, "int16": 3, "bool": 5},
    "SparseToDense": {"int64": 2, "int8": 3, "uint8": 3},
    "SpaceToDepth": {"int8": 2},
    "DepthToSpace": {"int8": 2},
    "SpaceToBatchND": {"int8": 2, "int16": 4},
    "BatchToSpaceND": {"int8": 2, "int16": 4},
}


@pytest.mark.parametrize("name", NAMES)
def test_versions_by_type(name):
    listed = VERSIONS.get(name, {})
    expected = dict.fromkeys(PLAIN_TYPES, listed.get("float32", 1)) | listed
    assert {kind: next(model_of(name, kind).operators()).version for kind in expected} == expected
