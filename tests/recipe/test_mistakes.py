"""Each mistake is refused at its line and column, in the recipe's own words."""

import warnings

import pytest

import chef
from tests.recipe.recipes import tensors, written

X = "operands:\n  x: {shape: [1, 4]}\n"
ADD = "operations:\n  - {type: Add, inputs: [x, w], output: y}\n"


def operand(text):
    return f"{X}  w: {text}\n{ADD}"


def operation(text):
    return f"{X}operations:\n  - {text}\n"


YAML = [
    ("", "1:1", "a recipe is a mapping"),
    ("- a\n", "1:1", "a list"),
    ("operands: {x: {shape: [1, 4}}\n", "1:28", "not valid YAML"),
    ("operands:\n\tx: {}\n", "2:1", "not valid YAML"),
    (X + "---\n" + X, "4:1", "second YAML document"),
    (X + "  x: {}\n", "3:3", "also a key on line 2"),
    (X + "operatons: []\n", "3:1", 'Did you mean "operations"?'),
    ("version: 3\nfuture: 1\n", "1:10", "format version 3"),
    ("operands:\n  - {name: x, shape: [1]}\n", "2:5", "mapping by name"),
    ("operands: {x: [1, 4]}\n", "1:15", "such as {shape"),
    ("operands: {x: !!python/object {}}\n", "1:15", "tag"),
    (operand("{shape:[4]}"), "3:", "YAML|space"),
    (operand("{type: flaot32}"), "3:13", 'Did you mean "float32"?'),
    (operand("{shape: [1.5]}"), "3:15", "not a whole number"),
    (operand("{shape: [-2], constant: 0}"), "3:", "negative"),
    (operand("{values: [1, two]}"), "3:19", '"two" is not a number'),
    (operand("{values: ['3,5']}"), "3:16", "decimal mark"),
    (operand("{values: [1, 1e39]}"), "3:19", "too large for float32"),
    (operand("{type: uint8, values: [300]}"), "3:29", "range of uint8, 0 to 255"),
    (operand("{type: int32, values: [1.9]}"), "3:29", "not a whole number"),
    (operand("{values: [[1, 2], [3]]}"), "3:24", "ragged"),
    (operand("{shape: [2, 3], values: [[1, 2], [3, 4], [5, 6]]}"), "3:30", r"nested as \[3, 2\]"),
    (operand("{shape: [4], values: [1, 2]}"), "3:27", "takes 4 values, and 2 are given"),
    (operand("{values: [1], constant: 1}"), "3:30", "both values and constant"),
    (operand("{values: }"), "3:", "values is empty"),
    (operand("{shape: [4], gaussian: [1]}"), "3:29", r"takes \[mean, deviation\]"),
    (operand("{shape: [4], gaussian: [0, -1]}"), "3:29", "negative"),
    (operand("{shape: [4], uniform: [2, 1]}"), "3:28", r"\[low, high\]"),
    (operand("{shape: [4], file: none.npy}"), "3:25", "none.npy"),
    (operand("{shape: [4], bytes: ab}"), "3:26", "takes 16 bytes, and 2 are given"),
    (operand("{shape: [4], buffer: w1}"), "3:27", 'nothing fills the buffer "w1"'),
    (operand("{values: [1, 2, 3]}"), "5:12", r"\(Add\).*do not broadcast"),
    (operand("{type: int32, values: [1]}"), "5:12", "int32"),
    (operand("{values: [1, 2, 3, 4], quant: {scale: [1, 2]}}"), "3:36", "2 scales"),
    (operation("{type: Sofmax, inputs: [x], output: y}"), "4:12", 'Did you mean "Softmax"?'),
    (operation("{type: Concat, inputs: [x], output: y}"), "4:12", 'Did you mean "Concatenation"?'),
    (operation("{type: sigmoid, inputs: [x], output: y}"), "4:12", 'Did you mean "Logistic"?'),
    (operation("{inputs: [x], output: y}"), "4:5", "no type"),
    (operation("{type: Custom, inputs: [x], output: y}"), "4:12", "custom_code"),
    (operation("{type: Add, inputs: [x], output: y}"), "4:12", "it has 1 input"),
    (operation("{type: LSTM, inputs: {input: x}, output: y}"), "4:12", "it has 1 input, and LSTM takes"),
    (operation("{type: Add, inputs: [x, x]}"), "4:12", "it has 0 outputs"),
    (operation("{type: Add, inputs: [x, xx], output: y}"), "4:29", 'Did you mean "x", declared on line 2?'),
    (operation("{type: Add, inputs: {input1: x, other: x}, output: y}"), "4:37", 'no role "other"'),
    (operation("{type: Add, inputs: [x, y], output: y}"), "4:29", "used before"),
    (operation("{type: Add, inputs: [x, x], output: y, options: {activaton: RELU}}"), "4:54", '"activation"'),
    (operation("{type: Add, inputs: [x, x], output: y, options: {activation: RELU7}}"), "4:66", 'mean "RELU6?"'),
    (operation("{type: ReLU, inputs: [x], output: y, options: {alpha: 1}}"), "4:52", 'no option "alpha"'),
    (operation("{type: ReLU, inputs: [x], output: y, layout: NCHW}"), "4:50", "no layout"),
    (operation("{type: Mean, inputs: [x, [1.5]], output: y}"), "4:31", "as int32 needs"),
    (operation("{type: Mean, inputs: [x, [2]], output: y}"), "4:", "axis 2"),
    (operation("{type: Pack, inputs: [x, x], output: y, options: {values_count: 3}}"), "4:69", "values_count is 3"),
    (operation("{type: While, inputs: [x], output: y, options: {cond: tset}}"), "4:59", 'no graph "tset"'),
    (
        operation("{type: Neg, inputs: [x], output: y}\n  - {type: Abs, inputs: [x], output: y}"),
        "5:38",
        "also a result",
    ),
    (operation("{type: Neg, inputs: [x], output: y}\noutputs: [z]"), "5:11", '"z" is not a declared'),
    (operation("{type: Neg, inputs: [x], output: y}\ninputs: []"), "4:26", '"x" has no values'),
    (operation("{type: Neg, inputs: [x], output: y}\nsignatures: {s: {inputs: {a: q}}}"), "5:30", '"q"'),
    (operation("{type: Neg, inputs: [x], output: y}\ntest: {inputs: {y: {constant: 1}}}"), "5:17", 'no input "y"'),
    (operation("{type: Neg, inputs: [x], output: y}\ntest: {outputs: {y: {values: [1]}}}"), "5:30", "shape"),
    (X + "  y: {shape: [4]}\noperations:\n  - {type: Neg, inputs: [x], output: y}\n", "5:38", r"the shape \[1, 4\]"),
    (X + "  y: {type: int8}\noperations:\n  - {type: Neg, inputs: [x], output: y}\n", "5:38", "the result is float32"),
]

W = 'operand { name: "w" type: UINT8 shape { dim: 2 } '
TEXT = [
    ("", "1:1", "empty"),
    ('operand { nmae: "x" }', "1:11", 'Did you mean "name"?'),
    ('operand { name: "x"\n  type: FLOAT }', "2:", 'Did you mean "FLOAT(32|16|64)"?'),
    ('operand { name: "x" ', "1:", "not valid protobuf text"),
    ("version: 3", "1:10", "format version 3"),
    ('operand { name: "x" }\noperand { name: "x" }', "2:17", "also on line 1"),
    (W + 'filler { tag: "explicit" arg: ["1", "300"] } }', "1:86", "range of uint8"),
    (W + 'filler { tag: "explicit"\n  arg: "1" # "x"\n  arg: "0x10" } }', "3:8", "not a whole number"),
    (W + 'filler { tag: "constant" } }', "1:50", r"takes \[value\]"),
    (W + 'filler { tag: "gausian" } }', "1:64", 'Did you mean "gaussian"?'),
    (W + '}\noperation { type: "Neg" input: "w" output: "y" }', "2:44", 'output "y" is not a declared'),
    (W + '}\ngraph { operation < type: "Nge" > }', "2:27", 'graph "sub_1", operation 0'),
]


@pytest.mark.parametrize(
    ("name", "text", "place", "words"), [("a.yaml", *case) for case in YAML] + [("a.recipe", *case) for case in TEXT]
)
@pytest.mark.filterwarnings("ignore")
def test_mistake(tmp_path, name, text, place, words):
    (tmp_path / name).write_text(text)
    with pytest.raises(chef.ChefError, match=words) as caught:
        chef.build(tmp_path / name)
    assert str(caught.value).startswith(f"{tmp_path / name}:{place}")


def test_the_whole_message(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = """
        operand { name: "kernel" }
        operation {
          type: "Conv2D"
          input: "kernel"
          input: "kernal"
        }
    """
    with pytest.raises(chef.ChefError) as caught:
        chef.build(written(tmp_path, text, "net.recipe").name)
    assert str(caught.value).splitlines() == [
        'net.recipe:5:10: operation 0 (Conv2D): filter "kernal" is not a declared operand',
        '    5 |   input: "kernal"',
        "      |          ^^^^^^^^",
        'Did you mean "kernel", declared on line 1?',
    ]


def test_a_dict_is_pointed_into_by_its_keys():
    with pytest.raises(chef.ChefError, match=r"^recipe: operands.x.shape\[1\]: "):
        chef.build({"operands": {"x": {"shape": [1, "wide"]}}})


def test_a_file_that_is_not_utf8(tmp_path):
    (tmp_path / "a.yaml").write_bytes("operands:\n  größe: {}\n".encode("latin-1"))
    with pytest.raises(chef.ChefError, match=r"a.yaml:2:5: not UTF-8"):
        chef.build(tmp_path / "a.yaml")


def test_check_modes(tmp_path):
    path = written(tmp_path, operand("{shape: [4], values: [1, 2]}") + "check: warn\n")
    with pytest.warns(chef.ChefWarning, match="test.yaml:3:27: .*takes 4 values"):
        assert tensors(chef.build(path))["w"].values().tolist() == [1, 2, 0, 0]
    with pytest.raises(chef.ChefError, match="takes 4 values"):
        chef.build(path, check="error")
    with warnings.catch_warnings(action="error"):
        chef.build(path, check="off")


def test_a_warning_names_a_result_with_its_inferred_shape():
    operands = {"x": {"type": "int8", "shape": [2, 3], "quant": {"scale": 1}}}
    with pytest.warns(chef.ChefWarning, match=r'"y" int8\[2, 3\] needs one positive'):
        chef.build({"operands": operands, "operations": [{"type": "ReLU", "inputs": ["x"], "output": "y"}]})
