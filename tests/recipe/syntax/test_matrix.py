import pytest

import chef
from tests.recipe.recipes import tensors, written

LAYERS = """
    matrix:
      act: [ReLU, ReLU6]
      shape: [[1, 8], [2, 8]]
      layer:
        add: {type: Add, inputs: [x, x]}
        dense: {type: FullyConnected, inputs: [x, {shape: $shape, gaussian: [0, 0.5]}, null]}
    exclude:
      - {act: relu6, layer: [dense]}
      - {act: ReLU6, shape: [1, 8]}
    operands:
      x: {shape: $shape, name: $$shape}
    operations:
      - {type: $layer.type, inputs: $layer.inputs, output: h}
      - {type: $act, inputs: [h], output: y}
"""


def test_cases(tmp_path):
    cases = chef.cases(written(tmp_path, LAYERS))
    assert [case.id for case in cases] == [
        "test-ReLU-1x8-add",
        "test-ReLU-1x8-dense",
        "test-ReLU-2x8-add",
        "test-ReLU-2x8-dense",
        "test-ReLU6-2x8-add",
    ]
    model = cases[3].build()
    assert [operator.code for operator in model.operators()] == ["FULLY_CONNECTED", "RELU"]
    assert {name: t.shape for name, t in tensors(model).items()} == {
        "$shape": (2, 8),
        "h.weights": (2, 8),
        "h": (2, 2),
        "y": (2, 2),
    }


def test_params_choose_a_value_or_give_a_new_one(tmp_path):
    path = written(tmp_path, LAYERS)
    assert [case.id for case in chef.cases(path, {"act": "relu6"})] == ["test-ReLU6-2x8-add"]
    model = chef.build(path, params={"act": "Tanh", "shape": (3, 5), "layer": "add"})
    assert (list(model.operators())[-1].code, tensors(model)["y"].shape) == ("TANH", (3, 5))


def test_a_name_outside_the_matrix_is_a_parameter(tmp_path):
    path = written(tmp_path, "{operands: {x: {shape: [$n]}}, outputs: x}")
    assert tensors(chef.build(path, {"n": 5}))["x"].shape == (5,)
    with pytest.raises(chef.ChefError, match='1:25: the matrix has no "n"'):
        chef.build(path)


@pytest.mark.parametrize(
    ("edit", "params", "words"),
    [
        (("", ""), {}, "5 cases; choose one by setting act, shape, layer"),
        (("", ""), {"atc": "ReLU"}, 'Did you mean "act"'),
        (("", ""), {"layer": "dens"}, 'Did you mean "dense"'),
        (("", ""), {"act": "ReLU6", "layer": "dense"}, "exclude leaves no case"),
        (("[dense]", "[conv]"), {}, 'layer has no value "conv"'),
        (("ReLU, ", "ReLU6, "), {}, 'two values called "ReLU6"'),
        (("$layer.type", "$layer.kind"), {"act": "ReLU6"}, 'case test-ReLU6-2x8-add: .* no "kind"'),
        (("[x, x]", "$layer.inputs"), {"act": "ReLU6"}, "defined by itself"),
        (("[x, x]", "[x, q]"), {"act": "ReLU6"}, r"test.yaml:5:34: case test-ReLU6-2x8-add: operation 0 \(Add\)"),
    ],
)
def test_mistakes(tmp_path, edit, params, words):
    with pytest.raises(chef.ChefError, match=words):
        chef.build(written(tmp_path, LAYERS.replace(*edit)), params)


def test_a_value_cannot_make_a_path_of_an_id():
    assert [case.id for case in chef.cases({"matrix": {"name": ["../up", "a b"]}})] == ["recipe-.._up", "recipe-a_b"]


def test_id_stands_in_for_the_stem(tmp_path):
    cases = chef.cases(written(tmp_path, LAYERS + "    id: [$layer, my layers]\n"), {"act": "ReLU"})
    assert [case.id for case in cases[:2]] == ["add-my_layers-ReLU-1x8", "dense-my_layers-ReLU-1x8"]


@pytest.mark.parametrize(
    ("words", "error"),
    [("[$lyer]", 'no "lyer"'), ("..", "starts with a letter"), ("[[a]]", "a list of words"), ("-o", "starts with a")],
)
def test_a_wrong_id_is_refused(tmp_path, words, error):
    with pytest.raises(chef.ChefError, match=error):
        chef.cases(written(tmp_path, LAYERS + f"    id: {words}\n"))
