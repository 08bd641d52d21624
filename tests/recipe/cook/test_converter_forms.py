"""What a recipe leaves unsaid comes out as the converter writes it. LiteRT's own bindings read the results."""

import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema

import chef
from chef.formats.flatbuffer.writer import FlatWriter, TooLarge
from tests.oracle import litert
from tests.recipe.recipes import unpacked, written

DENSE = {
    "operands": {"x": {"shape": [1, 3]}, "w": {"shape": [2, 3], "gaussian": [0, 1]}},
    "operations": [
        {"type": "FullyConnected", "inputs": ["x", "w", None], "output": "h"},
        {"type": "Abs", "inputs": ["h"], "output": "y"},
    ],
}
MARK = [(b"buffer_location", b"outside flatbuffers")]


def metadata(model):
    model = unpacked(model)
    return [(entry.name, bytes(model.buffers[entry.buffer].data)) for entry in model.metadata or ()]


def option_tables(model):
    return [(each.builtinOptionsType, each.builtinOptions) for each in unpacked(model).subgraphs[0].operators]


def reshape(**more):
    operation = {"type": "Reshape", "inputs": ["x", [2, 2]], "output": "y", **more}
    return {"operands": {"x": {"shape": [4]}}, "operations": [operation]}


def test_the_offset_layout_says_so_once():
    model = chef.build(DENSE | {"offset_layout": True})
    assert metadata(model) == metadata(chef.build(chef.recover(model))) == metadata(chef.extract(model, op=0)) == MARK
    assert metadata(chef.build(DENSE)) == []


def test_a_model_too_large_for_a_flatbuffer_says_so(monkeypatch):
    finish, sizes = FlatWriter.finish, iter([True])

    def too_large_once(*arguments):
        if next(sizes, False):
            raise TooLarge
        return finish(*arguments)

    model = chef.build(DENSE)
    monkeypatch.setattr(FlatWriter, "finish", too_large_once)
    assert metadata(model) == MARK


def test_tflchefs_offset_layout_has_no_metadata(tmp_path):
    text = 'operand { name: "x" shape { dim: 2 } } input: "x" output: "x" ext_offset: true'
    assert metadata(chef.build(written(tmp_path, text, "a.recipe"))) == []


def test_a_plain_reshape_has_no_table():
    model = chef.build(reshape())
    assert option_tables(model) == [(schema.BuiltinOptions.NONE, None)]
    assert litert(model, [np.float32([1, 2, 3, 4])])[0].tolist() == [[1, 2], [3, 4]]
    assert "options" not in str(chef.recover(model))


@pytest.mark.parametrize("options", [{}, {"new_shape": [2, 2]}])
@pytest.mark.parametrize("name", ["a.yaml", "a.recipe", "a.pb"])
def test_a_stated_table_is_written_and_comes_back(tmp_path, options, name):
    model = chef.build(reshape(options=options))
    assert list(option_tables(model)[0][1].newShape) == options.get("new_shape", [])
    chef.recover(model).save(tmp_path / name)
    assert bytes(chef.build(tmp_path / name)) == bytes(model)


def test_a_reshape_that_chef_adds_has_no_table():
    lowered = {"operands": {"x": {"shape": [4]}}, "operations": [{"type": "tf.Identity", "input": "x", "output": "y"}]}
    steps = [
        {"type": "ExpandDims", "inputs": ["x", 0], "output": "h"},
        {"type": "ExpandDims", "inputs": ["h", 0], "output": "y"},
    ]
    for model in chef.build(lowered), chef.optimize(lowered | {"operations": steps}):
        assert option_tables(model) == [(schema.BuiltinOptions.NONE, None)]
