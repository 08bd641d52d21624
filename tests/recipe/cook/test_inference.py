import numpy as np
import pytest
import yaml

import chef
from tests import oracle
from tests.recipe.recipes import tensors, unpacked

pytestmark = pytest.mark.filterwarnings("error")


def built(operands, *operations):
    return chef.build({"operands": yaml.safe_load(operands), "operations": [*map(yaml.safe_load, operations)]})


def test_a_varying_size_becomes_a_signature_wherever_it_reaches():
    model = built(
        "{x: {shape: [-1, -1, 8, 3]}, w: {shape: [4, 3, 3, 3], gaussian: [0, 1]}}",
        "{type: Conv2D, inputs: [x, w], output: conv}",
        "{type: Mean, inputs: [conv, [1]], output: y}",
        "{type: Sum, inputs: [y, [0]], output: z}",
    )
    found = {name: (tensor.shape, tensor.shape_signature) for name, tensor in tensors(model).items()}
    assert found["x"] == ((1, 1, 8, 3), (-1, -1, 8, 3))
    assert found["conv"][1] == (-1, -1, 6, 4)
    assert found["y"] == ((1, 6, 4), (-1, 6, 4))
    assert found["z"] == ((6, 4), ())
    oracle.assert_matches(model, [np.ones((2, 5, 8, 3), np.float32)])


def test_shapes_that_the_graph_computes_are_followed():
    model = built(
        "{x: {shape: [-1, 2, 3]}}",
        "{type: Shape, inputs: [x], output: shape}",
        "{type: Gather, inputs: [shape, 0], output: batch}",
        "{type: Pack, inputs: [6, batch], output: wanted}",
        "{type: Reshape, inputs: [x, wanted], output: y}",
    )
    assert (tensors(model)["y"].shape, tensors(model)["y"].shape_signature) == ((6, 1), (6, -1))


def test_a_size_that_the_data_decides_varies_and_a_rank_that_it_decides_is_unknown():
    found = tensors(
        built(
            "{x: {shape: [6]}, shape: {type: int32, shape: [2]}}",
            "{type: Unique, inputs: [x], outputs: [values, indices]}",
            "{type: Add, inputs: [values, 1], output: y}",
            "{type: Reshape, inputs: [x, shape], output: z}",
            "{type: Mean, inputs: [z, [1]], output: mean}",
        )
    )
    assert found["y"].shape_signature == (-1,)
    assert not found["mean"].has_rank


def test_a_mistake_is_found_whatever_the_varying_size():
    with pytest.raises(chef.ChefError, match="do not broadcast"):
        built("{x: {shape: [-1, 4]}}", "{type: Add, inputs: [x, [1, 2, 3]], output: y}")


def test_options_that_follow_from_the_operands():
    model = built(
        "{x: {shape: [1, 4, 4, 2]}, w: {shape: [1, 2, 2, 6], constant: 1}, ints: {type: int32}}",
        "{type: DepthwiseConv2D, inputs: [x, w], output: y}",
        "{type: Split, inputs: [3, y], outputs: [a, b, c]}",
        "{type: Pack, inputs: [a, b], output: packed}",
        "{type: Softmax, inputs: [c], output: soft}",
        "{type: Cast, inputs: [packed], output: ints}",
    )
    depthwise, split, pack, softmax, cast = (op.builtinOptions for op in unpacked(model).subgraphs[0].operators)
    assert (depthwise.depthMultiplier, split.numSplits, pack.valuesCount, softmax.beta) == (3, 3, 2, 1)
    assert cast.outDataType == 2
    assert tensors(model)["y.bias"].values().tolist() == [0] * 6
    oracle.assert_matches(model)


def test_a_quantized_layer_needs_only_its_scales():
    model = built(
        """{x: {type: int8, shape: [1, 4, 4, 2], quant: {scale: 0.5, zero_point: 3}}, y: {quant: {scale: 8}},
            w: {type: int8, shape: [1, 2, 2, 2], uniform: [-127, 127], quant: {scale: [0.25, 0.125]}}}""",
        "{type: DepthwiseConv2D, inputs: [x, w, [100, -100]], output: y}",
        "{type: MaxPool2D, inputs: [y], output: pooled}",
        "{type: Maximum, inputs: [pooled, 0], output: clamped}",
        "{type: Logistic, inputs: [clamped], output: z, version: 1}",
    )
    found = tensors(model)
    assert found["w"].quant[:3] == ((0.25, 0.125), (0, 0), 3)
    assert (found["y.bias"].type, found["y.bias"].quant.scale) == ("INT32", (0.125, 0.0625))
    assert found["pooled"].quant == found["clamped.input2"].quant == found["y"].quant
    assert (found["z"].scale, found["z"].zero_point) == (1 / 256, -128)
    assert [operator.version for operator in model.operators()] == [3, 2, 2, 1]
    oracle.assert_matches(model)


def test_an_explicit_null_bias_is_kept_with_a_warning():
    with pytest.warns(chef.ChefWarning, match="no bias"):
        model = built("{x: {shape: [1, 2, 2, 1]}}", "{type: Conv2D, inputs: [x, [[[[1]]]], null], output: y}")
    assert list(unpacked(model).subgraphs[0].operators[0].inputs) == [0, 1, -1]


def test_what_follows_an_unknown_op_is_not_held_against_a_guess():
    with pytest.warns(chef.ChefWarning, match='not the shape of "z"'):
        model = built(
            "{x: {shape: [1, 4]}, w: {shape: [2, 8], constant: 1}}",
            "{type: Custom, custom_code: Widen, inputs: [x], output: z}",
            "{type: FullyConnected, inputs: {input: z, weights: w}, output: y}",
        )
    assert not tensors(model)["y"].has_rank


def test_an_operand_that_nothing_uses_is_a_warning():
    with pytest.warns(chef.ChefWarning, match='"spare": nothing uses it'):
        built("{x: {}, spare: {constant: 1}}", "{type: Neg, inputs: [x], output: y}")


@pytest.mark.parametrize(
    "operation",
    ["Conv2D, inputs: [x, W]", "DepthwiseConv2D, inputs: [x, W]", "TransposeConv, inputs: [[1, 4, 4, 1], W, x]"],
)
def test_a_filter_in_place_is_int8_beside_int16(operation):
    weights = "{shape: [1, 2, 2, 1], uniform: [-127, 127], quant: {scale: 0.01}}"
    model = built(
        "{x: {type: int16, shape: [1, 3, 3, 1], quant: {scale: 0.001}}, y: {quant: {scale: 0.01}}}",
        f"{{type: {operation.replace('W]', weights + ']').replace('W,', weights + ',')}, output: y}}",
    )
    assert tensors(model)["y.filter"].type == "INT8"
    oracle.assert_matches(model)


@pytest.mark.parametrize(
    ("options", "entries", "search", "expected"),
    [
        ("{}", "[cat, dog], [1, 2]", "[dog, eel], [-1]", [2, -1]),
        ("{key_dtype: int64, value_dtype: string}", "[1, 2], [cat, dog]", "[2, 3], [none]", [b"dog", b"none"]),
    ],
)
def test_keys_and_values_in_place_have_the_types_of_their_table(options, entries, search, expected):
    model = built(
        "{}",
        f"{{type: Hashtable, output: table, options: {options}}}",
        f"{{type: HashtableImport, inputs: [table, {entries}]}}",
        f"{{type: HashtableFind, inputs: [table, {search}], output: y}}",
    )
    assert oracle.assert_matches(model)[0].tolist() == expected


@pytest.mark.parametrize(
    ("operation", "ending"),
    [
        ("Gather, inputs: [[cat, dog], 0]", "For text, state the type string."),
        ("Fill, inputs: [[2], true]", "For truth values, state the type bool."),
        ("Abs, inputs: [[1, l]]", "is not a number"),
    ],
)
def test_words_in_a_tensor_of_numbers_get_advice(operation, ending):
    with pytest.raises(chef.ChefError) as caught:
        built("{}", f"{{type: {operation}, output: y}}")
    assert str(caught.value).endswith(ending)
