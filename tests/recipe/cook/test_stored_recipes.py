"""`precision` on recipes that are stored in some precision already. Values are by hand, and LiteRT runs the results."""

import re

import numpy as np
import pytest
import yaml

import chef
from chef.model import Quantization
from chef.ops.encodings import PRECISIONS
from chef.recipe.suites import suite_folder
from chef.testing.cases import build_case
from chef.testing.checks.consistency import require_stated_outputs
from chef.testing.fixtures.mismatches import Mismatch
from tests import oracle

pytestmark = pytest.mark.filterwarnings("error")

IN_LITERT = [name for name in PRECISIONS if name != "float16"]
UINT8 = """
operands:
  x: {type: uint8, shape: [1, 2], quant: {scale: 0.01, zero_point: 128}}
  w: {type: uint8, shape: [1, 2], values: [[228, 28]], quant: {scale: 0.01, zero_point: 128}}
  b: {type: int32, values: [5000], quant: {scale: 0.0001}}
  y: {quant: {scale: 0.02, zero_point: 120}}
operations:
  - {type: FullyConnected, inputs: [x, w, b], output: y}
"""
PER_CHANNEL = """
operands:
  x: {type: int8, shape: [1, 1, 1, 2], quant: {scale: 0.5, zero_point: -10}}
  w: {type: int8, shape: [2, 1, 1, 2], values: [100, -50, 4, 8], quant: {scale: [0.01, 0.25]}}
  b: {type: int32, values: [200, -16], quant: {scale: [0.005, 0.125]}}
  y: {quant: {scale: 0.125}}
operations:
  - {type: Conv2D, inputs: [x, w, b], output: y}
"""
NETWORK = """
operands:
  x: {shape: [1, 5, 5, 4], quant: {min: -1, max: 1}}
  w: {shape: [4, 3, 3, 4], gaussian: [0, 0.2]}
  b: {shape: [4], gaussian: [0, 0.5]}
operations:
  - {type: Conv2D, inputs: [x, w, b], output: h, options: {padding: SAME, activation: RELU}}
  - {type: MaxPool2D, inputs: [h], output: y, options: {filter_width: 2, filter_height: 2}}
"""
HALVES = """
operands:
  x: {shape: [1, 2], quant: {min: -1, max: 1}}
  half: {type: float16, values: [[1.27, -0.5], [0.125, 0.25]]}
operations:
  - {type: Dequantize, inputs: [half], output: w}
  - {type: FullyConnected, inputs: [x, w, null], output: y}
"""


def recipe(text, **fields):
    return yaml.safe_load(text) | fields


def dense(weights, size=2, **fields):
    operands = {"x": {"shape": [1, size]}, "w": {"shape": [1, size], **weights}}
    operation = {"type": "FullyConnected", "inputs": ["x", "w", None], "output": "y"}
    return {"operands": operands, "operations": [operation], **fields}


def named(model):
    return {tensor.name: tensor for tensor in model.subgraphs[0].tensors}


def codes(model):
    return [operator.code for operator in model.operators()]


def real_output(model, values):
    """LiteRT's first output for one input, both in real numbers."""
    x, y, values = model.subgraphs[0].inputs[0], model.subgraphs[0].outputs[0], np.asarray(values, np.float64)
    if x.scale:
        values = np.clip(np.rint(values / x.scale) + x.zero_point, *x.type.range)
    result = oracle.litert(model, [values.astype(x.type.dtype).reshape(x.shape)])[0]
    return (result.astype(np.float64).ravel() - y.zero_point) * (y.scale or 1)


@pytest.fixture
def converted(tmp_path):
    """Recovers a model to a file, and builds that with a precision. `version` replaces its own, or None removes it."""

    def convert(model, precision, brief=False, version=2):
        chef.recover(model, brief=brief).save(path := tmp_path / "recovered.yaml")
        header = f"precision: {precision}\n" + (f"version: {version}\n" if version else "")
        path.write_text(header + re.sub(r"(?m)^version: .*\n", "", path.read_text()))
        return chef.build(path)

    return convert


@pytest.mark.parametrize("version", [None, 1, 2])
@pytest.mark.parametrize("brief", [False, True])
class TestRecovered:
    def test_uint8_to_int8(self, converted, brief, version):
        model = converted(chef.build(recipe(UINT8)), "int8", brief, version)
        x, w, b, y = map(named(model).get, "xwby")
        assert [str(tensor.type) for tensor in (x, w, b, y)] == ["int8", "int8", "int32", "int8"]
        assert (x.zero_point, w.zero_point, y.zero_point) == (0, 0, -8)
        assert (w.values().tolist(), b.values().tolist()) == ([[100, -100]], [5000])
        assert real_output(model, [1, -0.5]) == pytest.approx([2])

    def test_int8_to_float32(self, converted, brief, version):
        model = converted(chef.build(recipe(PER_CHANNEL)), "float32", brief, version)
        assert {(str(tensor.type), tensor.quant) for tensor in named(model).values()} == {("float32", None)}
        assert named(model)["w"].values().ravel() == pytest.approx([1, -0.5, 1, 2])
        assert real_output(model, [3, 1]) == pytest.approx([3.5, 3])

    def test_float16_weights_to_int8(self, converted, brief, version):
        model = converted(chef.build(recipe(HALVES)), "int8", brief, version)
        assert codes(model) == ["FULLY_CONNECTED"]
        assert next(model.operators()).inputs[1].values().tolist() == [[127, -50], [64, 127]]
        assert real_output(model, [0.5, -0.5]) == pytest.approx([0.885, -0.0625], abs=0.02)


@pytest.mark.parametrize("precision", IN_LITERT)
@pytest.mark.parametrize(("size", "has_file"), [(32, False), (33, True)])
def test_listed_values_and_those_in_a_file_mean_the_same(converted, tmp_path, precision, size, has_file):
    weights = {"type": "int8", "values": [*range(64, 64 + size)], "quant": {"scale": 1 / 64}}
    model = converted(chef.build(dense(weights, size)), precision)
    assert (tmp_path / "recovered.yaml.bin").exists() == has_file
    # The 32 first weights add up to 2,544 steps.
    assert real_output(model, [1] * 32 + [0] * has_file) == pytest.approx([2544 / 64], rel=0.03)


@pytest.mark.parametrize(
    "weights",
    [
        {"type": "int8", "values": [100, 100], "quant": {"scale": 0.01}},
        {"type": "int8", "values": [100.0, 100.0], "quant": {"scale": 0.01}},
        {"type": "int8", "values": np.full((1, 2), 100.0), "quant": {"scale": 0.01}},
        {"type": "int8", "constant": 100, "quant": {"scale": 0.01}},
        {"type": "int8", "uniform": [100, 100], "quant": {"scale": 0.01}},
        {"type": "int8", "bytes": b"dd", "quant": {"scale": 0.01}},
        {"type": "uint8", "values": [228, 228], "quant": {"scale": 0.01, "zero_point": 128}},
        {"type": "int4", "values": [7, 3], "quant": {"scale": 0.2}},
        {"type": "float16", "values": [1.5, 0.5]},
        # These give real numbers, and state a wish.
        {"type": "int8", "values": [1.0, 1.0], "quant": {"scale": 0.01}},
        {"values": [1, 1], "quant": {"scale": 0.01}},
        {"type": "int8", "values": [1, 1]},
    ],
)
@pytest.mark.parametrize("precision", ["float32", "int8", "int8-weights"])
def test_each_way_to_write_weights(weights, precision):
    model = chef.build(dense(weights, precision=precision, test={"inputs": {"x": {"constant": 1}}}))
    assert real_output(model, [1, 1]) == pytest.approx([2], abs=0.02)


@pytest.mark.parametrize("target", IN_LITERT)
@pytest.mark.parametrize("source", ["int8", "uint8", "int16", "int8-weights", "float16-weights"])
def test_each_precision_to_each(converted, source, target):
    inputs = np.random.default_rng(0).uniform(-1, 1, 100)
    stored = chef.build(recipe(NETWORK, precision=source))
    named(stored)["x"].quant = named(stored)["x"].quant or Quantization(min=(-1,), max=(1,))
    assert real_output(converted(stored, target), inputs) == pytest.approx(real_output(stored, inputs), abs=0.05)


@pytest.mark.parametrize("op", ["Conv2D", "Densify", "Softmax", "LSTM"])
def test_a_model_that_has_the_precision_stays_as_it_is(converted, op):
    stored = chef.cases(suite_folder("ops") / f"{op}.yaml", {"precision": "int8"})[0].build()
    assert chef.diff(stored, converted(stored, "int8")) == []


def test_tensors_that_must_share_a_scale_still_do(converted):
    text = """
    operands:
      x: {shape: [1, 1, 2, 1], quant: {min: -4, max: 4}}
      w: {type: int8, shape: [1, 1, 1, 1], values: [100], quant: {scale: 0.01}}
    operations:
      - {type: Conv2D, inputs: [x, w, [0]], output: h}
      - {type: AveragePool2D, inputs: [h], output: y, options: {filter_width: 2, filter_height: 1}}
    """
    model = converted(chef.build(recipe(text)), "int8")
    assert named(model)["h"].quant[:2] == named(model)["y"].quant[:2]
    assert real_output(model, [3, -1]) == pytest.approx([1], abs=0.05)


def test_a_fixed_scale_does_not_cut_off_what_is_joined_to_it(converted):
    text = """
    operands: {x: {shape: [1, 2]}}
    operations:
      - {type: Logistic, inputs: [x], output: score}
      - {type: Concatenation, inputs: [score, x], output: y, options: {axis: 1}}
    """
    model = converted(chef.build(recipe(text)), "int8", brief=True)
    assert codes(model) == ["LOGISTIC", "QUANTIZE", "CONCATENATION"]
    assert real_output(model, [0, -5]) == pytest.approx([0.5, 0.0067, 0, -5], abs=0.07)


@pytest.mark.parametrize("precision", ["float32", "int16"])
def test_a_range_that_stood_for_a_relu6_becomes_one(precision):
    fields = recipe(UINT8, precision=precision)
    fields["operands"]["w"]["quant"]["scale"], fields["operands"]["b"]["quant"]["scale"] = 0.1, 0.001
    fields["operands"]["y"]["quant"] = {"scale": 6 / 255}
    outputs = [real_output(chef.build(fields), [x, 0])[0] for x in (-1, -0.25, 1)]
    assert outputs == pytest.approx([0, 2.5, 6], abs=0.01)  # of 10 x + 5


def test_quantize_and_dequantize_at_the_ends_go():
    text = """
    operands:
      x: {shape: [2]}
      q: {type: int8, quant: {scale: 0.1}}
      c: {type: int8, values: [10, -20], quant: {scale: 0.1}}
      sum: {quant: {scale: 0.2}}
    operations:
      - {type: Quantize, inputs: [x], output: q}
      - {type: Add, inputs: [q, c], output: sum}
      - {type: Dequantize, inputs: [sum], output: y}
    """
    for precision in ("float32", "uint8"):
        model = chef.build(recipe(text, precision=precision))
        assert (codes(model), str(named(model)["x"].type)) == (["ADD"], precision)
        assert real_output(model, [3, 1]) == pytest.approx([4, -1])


def test_ops_without_the_form_stay_float32_within_a_stored_model(converted):
    text = """
    operands:
      x: {shape: [1, 2], quant: {min: -1, max: 1}}
      w: {type: int8, values: [[100, 50]], quant: {scale: 0.01}}
    operations:
      - {type: FullyConnected, inputs: [x, w, null], output: h}
      - {type: Sin, inputs: [h], output: sine}
      - {type: Square, inputs: [sine], output: square}
      - {type: Add, inputs: [square, h], output: y}
    """
    with pytest.warns(chef.ChefWarning, match="(Sin|Square) has no int8 form, so it stays float32"):
        model = converted(chef.build(recipe(text)), "int8")
    assert codes(model) == ["FULLY_CONNECTED", "DEQUANTIZE", "SIN", "SQUARE", "QUANTIZE", "ADD"]
    assert real_output(model, [0.5, 0.5]) == pytest.approx([0.75 + 0.4646], abs=0.03)
    with pytest.warns(chef.ChefWarning, match="stays float32"):
        assert chef.diff(model, converted(model, "int8")) == []


def test_a_model_of_nothing_but_such_ops_is_an_error(converted):
    model = chef.build(recipe("{operands: {x: {shape: [4]}}, operations: [{type: Sin, inputs: [x], output: y}]}"))
    with pytest.raises(chef.ChefError, match="Sin has no int8 form"):
        converted(model, "int8")


def test_metadata_about_the_old_tensors_is_dropped():
    metadata = {"min_runtime_version": "1.5.0", "OfflineMemoryAllocation": "....", "author": "me"}
    assert [entry.name for entry in chef.build(recipe(UINT8, precision="int16", metadata=metadata)).metadata] == [
        "author"
    ]


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ({"values": [[228, 78]]}, {"values": [[220]]}),
        ({"values": [[228, 78]]}, {"values": [[221]]}),  # a step off, as rounding may leave it
        ({"type": "uint8", "values": [[228, 78]]}, {"type": "uint8", "constant": 220}),
        ({"values": np.array([[228, 78]], np.uint8)}, {"bytes": bytes([220])}),
        ({"values": [[1, -0.5]]}, {"values": [[2]]}),
    ],
)
def test_a_test_block_in_stored_values_or_real_ones(tmp_path, x, y):
    fields = recipe(UINT8, matrix={"to": list(PRECISIONS)}, precision="$to")
    fields["test"] = {"inputs": {"x": x}, "outputs": {"y": y}}
    assert chef.run(fields | {"matrix": {"to": ["float32"]}})["y"] == pytest.approx(2)
    assert chef.run(fields | {"matrix": {"to": ["int8"]}})["y"] == 92
    assert failures(fields) == []


def test_a_wrong_stored_output_fails_in_every_precision():
    fields = recipe(UINT8, matrix={"to": list(PRECISIONS)}, precision="$to")
    fields["test"] = {"inputs": {"x": {"values": [[228, 78]]}}, "outputs": {"y": {"values": [[200]]}}}
    assert failures(fields) == list(PRECISIONS)


def failures(fields):
    failed = []
    for case in chef.cases(fields):
        subject = build_case(case, None, None)
        try:
            require_stated_outputs(subject, subject.fixture())
        except Mismatch:
            failed.append(case.params["to"])
    return failed


def test_whole_numbers_that_can_be_either_are_real_ones():
    fields = recipe(UINT8, precision="float32", test={"inputs": {"x": {"values": [[1, 0]]}}})
    with pytest.warns(chef.ChefWarning, match="test.inputs.x.*read as real numbers"):
        assert chef.run(fields)["y"] == pytest.approx(1.5)


def test_a_test_block_that_mixes_both_is_an_error():
    test = {"inputs": {"x": {"values": [[228, 78]]}}, "outputs": {"y": {"values": [[2.0]]}}}
    with pytest.raises(chef.ChefError, match=r'test.inputs.x.*"x" holds -1.28 to 1.27, so these look like stored'):
        chef.build(recipe(UINT8, precision="int8", test=test))


@pytest.mark.parametrize("fields", [{}, {"precision": "int16"}, {"precision": "$precision"}])
def test_any_recipe_takes_precision_as_a_parameter(fields):
    model = chef.build(recipe(UINT8, **fields), {"precision": "int8"})
    assert named(model)["w"].values().tolist() == [[100, -100]]


@pytest.mark.parametrize("size", [32, 33])
def test_recovered_integers_without_a_scale_are_an_error(converted, size):
    model = chef.build(dense({"type": "int8", "values": [*range(size)]}, size), check="off")
    with pytest.raises(chef.ChefError, match='operand "w": it is int8 and has no scale'):
        converted(model, "float32")


@pytest.mark.parametrize(
    ("operation", "message"),
    [
        ({"type": "Cast"}, r"\(Cast\): its quantized kernel does not compute what the op does with real numbers"),
        ({"type": "Custom", "custom_code": "Mine"}, r'\(Mine\): chef does not know what it does with "x" uint8'),
    ],
)
def test_an_op_that_may_mean_something_else_in_real_numbers_is_an_error(converted, operation, message):
    x = {"type": "uint8", "shape": [8], "quant": {"scale": 0.5, "zero_point": 128}}
    operands = {"x": x, "y": {"type": "float32", "shape": [8]}}
    model = chef.build({"operands": operands, "operations": [operation | {"inputs": ["x"], "output": "y"}]})
    with pytest.raises(chef.ChefError, match=message):
        converted(model, "float32")


def test_a_recovered_float_model_gets_the_versions_of_its_new_types(tmp_path):
    """The converter gives an int8 Conv2D version 3, and an int8 MaxPool2D version 2."""
    chef.recover(chef.build(yaml.safe_load(NETWORK))).save(tmp_path / "net.yaml")
    model = chef.build(tmp_path / "net.yaml", {"precision": "int8"})
    assert [operator.version for operator in model.operators()] == [3, 2]
