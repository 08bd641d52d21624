import json

import numpy as np
import pytest
import yaml
from flatbuffers import flexbuffers

import chef
from tests import oracle
from tests.recipe.recipes import tensors, unpacked, written

pytestmark = pytest.mark.filterwarnings("error")

NET = """\
operands:
  x: {shape: [1, 8, 8, 3]}
  w: {shape: [4, 3, 3, 3], gaussian: [0, 0.1]}
  b: {values: [0.5, 0, -0.5, 1]}
operations:
  - {type: Conv2D, inputs: [x, w, b], output: conv, options: {padding: SAME}}
  - {type: ReLU, inputs: [conv], output: act}
  - {type: Mean, inputs: [act, [1, 2]], output: y}
"""


def test_results_and_ends_need_no_declaration(tmp_path):
    model = chef.build(written(tmp_path, NET))
    graph = unpacked(model).subgraphs[0]
    assert [(t.name, list(t.shape), t.type) for t in graph.tensors] == [
        (b"x", [1, 8, 8, 3], 0),
        (b"w", [4, 3, 3, 3], 0),
        (b"b", [4], 0),
        (b"y.axis", [2], 2),
        (b"conv", [1, 8, 8, 4], 0),
        (b"act", [1, 8, 8, 4], 0),
        (b"y", [1, 4], 0),
    ]
    assert (list(graph.inputs), list(graph.outputs)) == ([0], [6])
    options = graph.operators[0].builtinOptions
    assert (options.padding, options.strideW, options.strideH, options.dilationWFactor) == (0, 1, 1, 1)
    oracle.assert_matches(model)


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + NET.encode(),
        NET.replace("\n", "\r\n").encode(),
        f"%YAML 1.1\n---\n# größe\n{NET}...\n".encode(),
        f"{NET}---\n".encode(),
        NET.replace("Conv2D", "CONV_2D").replace("ReLU", "relu").replace("SAME", "same").encode(),
        NET.replace("operands", "Operands").replace("shape", "SHAPE").encode(),
        NET.replace("0.1", "1e-1").replace("0.5,", ".5f,").replace("[1, 8", "[1.0, 0x8").encode(),
        NET.replace("[x, w, b]", "{filter: w, bias: b, input: x}").replace("[conv]", "conv").encode(),
        NET.replace("[x, w, b]", "['x', \"w\", b]").replace("output: y", "outputs: [y]").encode(),
        (
            "x-same: &same {padding: SAME, stride_w: 2}\n" + NET.replace("{padding: SAME}", "{<<: *same, stride_w: 1}")
        ).encode(),
        yaml.safe_dump(yaml.safe_load(NET), sort_keys=False).encode(),
        json.dumps(yaml.safe_load(NET), indent="\t").encode(),
    ],
)
def test_a_recipe_as_people_save_it_gives_the_same_model(tmp_path, saved):
    (tmp_path / "mein Modell.YML").write_bytes(saved)
    assert bytes(chef.build(tmp_path / "mein Modell.YML")) == bytes(chef.build(written(tmp_path, NET)))


def test_a_dict_is_a_recipe_and_may_hold_arrays(tmp_path):
    recipe = yaml.safe_load(NET)
    recipe["operands"]["b"] = {"values": np.array([0.5, 0, -0.5, 1])}
    recipe["operands"]["x"] = {"shape": np.array([1, 8, 8, 3]), "type": np.float32}
    recipe["operations"][2]["inputs"][1] = np.array([1, 2])
    assert bytes(chef.build(recipe)) == bytes(chef.build(written(tmp_path, NET)))


def test_scalars_are_read_by_their_field(tmp_path):
    text = """
        operands:
          no: {shape: [010]}
          größe: {values: 1e-5, name: null-like}
          "12": {constant: 2, name: ""}
        operations:
          - {type: Add, inputs: [no, größe], output: on}
          - {type: Mul, inputs: [on, "12"], output: "true"}
          - {type: Mul, inputs: [true, 12], output: y}
    """
    found = tensors(chef.build(written(tmp_path, text)))
    assert list(found) == ["no", "null-like", "", "y.input2", "on", "true", "y"]
    assert found["no"].shape == (10,)
    assert found["null-like"].values() == np.float32(1e-5)
    assert found["y.input2"].values() == 12


def test_options_take_either_name_and_null_writes_no_table():
    def options(stated):
        add = {"type": "Add", "inputs": ["x", "x"], "output": "y", "options": stated}
        return unpacked(chef.build({"operands": {"x": {}}, "operations": [add]})).subgraphs[0].operators[0]

    assert options({"activation": "relu6"}).builtinOptions.fusedActivationFunction == 3
    assert options({"fused_activation_function": "RELU_N1_TO_1"}).builtinOptions.fusedActivationFunction == 2
    assert (options(None).builtinOptionsType, options(None).builtinOptions) == (0, None)


def test_graphs_signatures_and_custom_options(tmp_path):
    text = """
        operands:
          i: {type: int32}
          x: {shape: [2]}
          z: {shape: [2]}
        operations:
          - {type: While, inputs: [i, x], outputs: [n, y], options: {cond: test, body: step}}
          - {type: Custom, custom_code: Normalize, inputs: [y], output: z, options: {eps: 1e-5, n: 3, on: no, q: "1"}}
        graphs:
          test:
            operands: {i: {type: int32}, x: {shape: [2]}}
            operations: [{type: Less, inputs: [i, 3], output: go}]
          step:
            operands: {i: {type: int32}, x: {shape: [2]}}
            operations: [{type: Add, inputs: [i, 1], output: j}, {type: Mul, inputs: [x, 2], output: y}]
        signatures:
          serve: {graph: main, inputs: {count: i, data: x}, outputs: {result: z}}
          once: {graph: step, inputs: {i: i, x: x}, outputs: {y: y}}
        metadata: {note: hello}
    """
    model = chef.build(written(tmp_path, text))
    read = unpacked(model)
    loop, custom = read.subgraphs[0].operators
    assert (loop.builtinOptions.condSubgraphIndex, loop.builtinOptions.bodySubgraphIndex) == (1, 2)
    assert flexbuffers.Loads(bytes(custom.customOptions)) == {"eps": 1e-5, "n": 3, "on": "no", "q": "1"}
    assert [(s.signatureKey, s.subgraphIndex) for s in read.signatureDefs] == [(b"serve", 0), (b"once", 2)]
    assert bytes(read.buffers[read.metadata[0].buffer].data) == b"hello"
    assert [len(graph.inputs) for graph in read.subgraphs] == [2, 2, 2]
    assert tensors(model)["y"].shape == (2,)


def test_operands_share_a_buffer_by_label():
    operands = {"a": {"shape": [2], "buffer": "both"}, "b": {"values": [1, 2], "buffer": "both"}}
    first, second = unpacked(chef.build({"operands": operands, "outputs": ["a", "b"]})).subgraphs[0].tensors
    assert first.buffer == second.buffer != 0


def test_a_user_registers_a_custom_op():
    @chef.register
    class TestTwice(chef.OpChef):
        def shapes(self, op):
            return (2, *op.input().shape)

        def prepare(self, op):
            return lambda x: np.stack([x, x * op.options["factor"]])

    twice = {"type": "Custom", "custom_code": "TestTwice", "inputs": ["x"], "output": "y", "options": {"factor": 3}}
    model = chef.build({"operands": {"x": {"shape": [2]}}, "operations": [twice]})
    assert tensors(model)["y"].shape == (2, 2)
    assert chef.run(bytes(model), [np.float32([1, 2])])["y"].tolist() == [[1, 2], [3, 6]]


def with_custom_options(options):
    operation = {"type": "Custom", "custom_code": "Mine", "inputs": ["x"], "output": "y", "options": options}
    return {"operands": {"x": {"shape": [1]}, "y": {"shape": [1]}}, "operations": [operation]}


def test_custom_options_hold_numbers_past_float32():
    options = {"big": 1e300, "inner": {"list": [-1e39, 0.5]}}
    (operator,) = unpacked(chef.build(with_custom_options(options))).subgraphs[0].operators
    assert flexbuffers.Loads(bytes(operator.customOptions)) == options


@pytest.mark.parametrize(
    ("options", "cause"), [({"a": {"b": 1 << 70}}, "too big"), ({"a": {"x\0": 1}}, "zero byte"), ({"é": 1}, "ascii")]
)
def test_custom_options_that_flexbuffers_cannot_hold(options, cause):
    with pytest.raises(chef.ChefError, match=f"FlexBuffers cannot hold these options: .*{cause}"):
        chef.build(with_custom_options(options))
