import struct
import tempfile
from pathlib import Path

import numpy as np
import pytest
import yaml
from ai_edge_litert import schema_py_generated as schema
from hypothesis import given, settings

import chef
from chef.model import Model, Operator, Quantization, Subgraph, Tensor
from chef.ops.registry import all_chefs
from chef.schemas import tflite
from tests import oracle
from tests.recipe.random_models import models
from tests.recipe.recipes import tensors, unpacked, written

pytestmark = pytest.mark.filterwarnings("ignore::chef.ChefWarning")

NAMES = ("model.yaml", "model.recipe", "model.pb")
DEPRECATED = ("new_height", "new_width")  # the bindings lack them; the equal bytes show that they come back


def rebuilt(model, folder, name, **how):
    chef.recover(model, **how).save(Path(folder, name))
    return chef.build(Path(folder, name))


@settings(max_examples=settings().max_examples * 3)
@given(models())
def test_any_model_comes_back_byte_for_byte(model):
    data = bytes(chef.load(bytes(model)))
    with tempfile.TemporaryDirectory() as folder:
        for name in NAMES:
            assert bytes(rebuilt(data, folder, name)) == data
        assert bytes(rebuilt(data, folder, "brief.yaml", brief=True)) == data


def test_an_empty_options_table_gains_none_of_the_defaults(tmp_path):
    x, y = Tensor("x"), Tensor("y")
    operators = [Operator(op.code, [x], [y], {}, op.table, version=1) for op in all_chefs() if op.table]
    data = bytes(Model([Subgraph([x, y], [op for op in operators if op.code in tflite.BUILTINS], [x], [y])]))
    for name in NAMES:
        assert chef.diff(data, rebuilt(data, tmp_path, name), strict=True) == []


def other_than(default, kind, slot):
    """A value for the recipe, and the same as LiteRT's bindings give it."""
    if kind in ("string", "[ubyte]"):
        return ("te xt", b"te xt") if kind == "string" else (b"\xff\0", [255, 0])
    if kind.startswith("["):
        value, read = other_than(None, kind[1:-1], slot)
        return (value, value), [read, read]
    if kind in tflite.ENUMS:
        members = tflite.ENUMS[kind]
        name = next((name for name in reversed(members) if name != default), default)
        return name, getattr(getattr(schema, kind), name)
    return [{"bool": not default, "float": float(np.float32(slot + 0.1))}.get(kind, slot + 7)] * 2


@pytest.mark.parametrize("table", tflite.OPTION_TABLES)
def test_every_field_of_every_options_table(table, tmp_path):
    values = {name: other_than(default, kind, slot) for name, (slot, kind, default) in tflite.TABLES[table].items()}
    codes = [op.code for op in all_chefs() if op.table == table] or ["ADD"]
    options = {name: value for name, (value, _) in values.items()}
    model = Model([Subgraph(operators=[Operator(code, [], [], options, table, 1) for code in codes])])
    for name in NAMES[:2]:
        again = rebuilt(bytes(model), tmp_path, name)
        assert bytes(again) == bytes(model)
    for operator in unpacked(again).subgraphs[0].operators:
        read = operator.builtinOptions or operator.builtinOptions2
        assert type(read).__name__ == f"{table}T"
        found = {name.lower(): np.asarray(value).tolist() for name, value in vars(read).items()}
        assert found == {tflite.loosely(name): want for name, (_, want) in values.items() if name not in DEPRECATED}


def test_every_operator_code(tmp_path):
    model = Model([Subgraph(operators=[Operator(code, [], [], version=1) for code in tflite.BUILTINS])])
    for name in NAMES[:2]:
        codes = unpacked(rebuilt(model, tmp_path, name)).operatorCodes
        assert [(code.builtinCode, code.deprecatedBuiltinCode) for code in codes] == [
            (n, min(n, 127)) for n in range(210)
        ]


NET = """
    operands:
      x: {shape: [1, 6, 6, 3], name: "serving_default_image:0"}
      w: {shape: [8, 3, 3, 3], gaussian: [0.01, 0.2], name: "net/conv/Conv2D;net/conv/kernel"}
      b: {values: [0.1, 0.2, 0.3, 0.4, -0.5, 0.6, 0.7, 0.8]}
      variance: {shape: [8], uniform: [0.5, 2]}
      conv: {name: ""}
    operations:
      - {type: Conv2D, inputs: [x, w, b], output: conv, options: {stride_w: 2}}
      - {type: Rsqrt, inputs: [variance], output: gain}
      - {type: Mul, inputs: [conv, gain], output: scaled}
      - {type: Pad, inputs: [scaled, [[0, 0], [1, 1], [0, 2], [0, 0]]], output: y}
"""


def test_the_recipe_is_for_people(tmp_path):
    rebuilt(chef.build(written(tmp_path, NET)), tmp_path, "m.yaml")
    lines = (tmp_path / "m.yaml").read_text().splitlines()
    assert lines[:3] == ["version: 2", "check: warn", "every_operand: {type: float32}"]
    assert '  input: {shape: [1, 6, 6, 3], name: "serving_default_image:0"}' in lines
    assert "  b: {shape: [8], values: [0.1, 0.2, 0.3, 0.4, -0.5, 0.6, 0.7, 0.8]}" in lines
    assert "  y.paddings: {type: int32, shape: [4, 2], values: [[0, 0], [1, 1], [0, 2], [0, 0]]}" in lines
    assert (
        "  - {type: Conv2D, inputs: [input, conv2d_0.filter, b], output: conv2d_0,"
        " options: {padding: VALID, stride_w: 2}, version: 1}"
    ) in lines
    assert yaml.safe_load("\n".join(lines))["operands"]["conv2d_0.filter"]["file"] == {
        "path": "m.yaml.bin",
        "offset": 0,
        "size": 864,
    }


def test_one_edit_reshapes_a_brief_recipe(tmp_path):
    rebuilt(chef.build(written(tmp_path, NET)), tmp_path, "m.yaml", brief=True)
    text = (tmp_path / "m.yaml").read_text()
    assert "version: 1}" not in text and "scaled:" not in text
    model = chef.build(written(tmp_path, text.replace("[1, 6, 6, 3]", "[2, 9, 9, 3]"), "m.yaml"), check="error")
    assert tensors(model)["y"].shape == (2, 9, 6, 8)
    oracle.assert_matches(model)


def test_one_edit_reshapes_a_brief_recipe_through_quantize(tmp_path):
    recipe = """
        operands:
          x: {shape: [1, 4]}
          q: {type: int8, quant: {scale: 0.1}}
        operations:
          - {type: Quantize, inputs: [x], output: q}
          - {type: Dequantize, inputs: [q], output: y}
    """
    rebuilt(chef.build(written(tmp_path, recipe)), tmp_path, "m.yaml", brief=True)
    text = (tmp_path / "m.yaml").read_text()
    assert text.count("shape") == 1
    model = chef.build(written(tmp_path, text.replace("[1, 4]", "[3, 5]"), "m.yaml"), check="error")
    assert tensors(model)["y"].shape == (3, 5)
    oracle.assert_matches(model)


def test_custom_options_are_a_mapping_where_that_is_exact(tmp_path):
    custom = {"type": "Custom", "custom_code": "Mine", "options": {"z": [1, 2.0, "3"], "a": {"b": None}}}
    assert 'options: {z: [1, 2.0, "3"], a: {b: null}}' in str(chef.recover(chef.build({"operations": [custom]})))


NAN = struct.unpack(">f", b"\x7f\xc0\0\1")[0]


@pytest.mark.parametrize(
    ("graph", "words"),
    [
        (
            Subgraph(operators=[Operator("ADD", [], [], {"fused_activation_function": 9}, "AddOptions")]),
            "activation is 9",
        ),
        (Subgraph([Tensor("t", quant=Quantization((NAN,), (0,)))]), 'tensor "t".*NaN with a payload'),
        (Subgraph(name="\udcff"), "not UTF-8"),
    ],
)
def test_what_cannot_be_carried_is_named(graph, words):
    with pytest.raises(chef.ChefError, match=words):
        chef.recover(bytes(Model([graph])))


@pytest.mark.filterwarnings("error")
def test_a_brief_recipe_keeps_a_float32_type_that_its_op_cannot_infer():
    operands = {"x": {"type": "int32", "shape": [2]}, "y": {"type": "float32"}}
    model = chef.build({"operands": operands, "operations": [{"type": "Bitcast", "inputs": ["x"], "output": "y"}]})
    assert chef.diff(model, chef.build(chef.recover(model, brief=True), check="error")) == []
