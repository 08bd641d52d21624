"""A Flex op's NodeDef and a composite's attributes as mappings, in recipes and in `diff`."""

import pytest

import chef
from chef.formats import node_def
from chef.formats.flatbuffer import flex

# As TensorFlow's converter writes them.
ERF = b"\x03Erf\x00\x12\x12\x03Erf\x1a\x00*\x07\n\x01T\x12\x020\x012\x00\x00\x02\x19\x15\x14\x14\x04(\x01"
EPSILON = b"epsilon\0\1\t\0\0\3\0\0\0\1\0\0\0\1\0\0\0\xbd7\x865\x0e\x05&\1"


def one(**operation):
    operands = {"x": {"shape": [2]}, "y": {"shape": [2]}}
    return chef.build({"operands": operands, "operations": [{"inputs": ["x"], "output": "y"} | operation]})


def composite(attributes):
    options = {"name": "negate", "decomposition": "body", "composite_attributes": attributes}
    graph = {"operands": {"x": {"shape": [2]}}, "operations": [{"type": "Neg", "inputs": ["x"], "output": "y"}]}
    call = {"type": "StablehloComposite", "inputs": ["x"], "output": "y", "options": options}
    return chef.build(graph | {"operations": [call], "graphs": {"body": graph}})


def payload(model):
    operator = next(model.operators())
    return bytes(operator.custom_options or operator.options["composite_attributes"])


def recovered(model, path):
    """The recipe's text, which must build the same model."""
    chef.recover(model).save(path)
    assert bytes(chef.build(path)) == bytes(model)
    return path.read_text()


def test_a_flex_op_without_attributes_gets_the_converters_bytes():
    assert payload(one(type="FlexErf")) == ERF


def test_a_composite_gets_the_converters_bytes():
    assert payload(composite({"epsilon": 1e-6})) == EPSILON


def test_nested_attributes_share_their_keys_as_in_the_cpp_library():
    tensor = {"TENSOR_SHAPE": [1], "TENSOR_TYPE": 2, "TENSOR_DATA": [7]}
    assert payload(composite({"a": tensor, "b": tensor})).count(b"TENSOR_") == 3


@pytest.mark.parametrize(
    ("make", "name", "words"),
    [
        (lambda: one(type="FlexErf"), "r.yaml", "options: {T: float32}"),
        (lambda: one(type="FlexErf"), "r.recipe", r'json_options: "{\"T\": \"float32\"}"'),
        (lambda: one(type="FlexErf", options={"node.inputs": 1}, exact=True), "r.yaml", "exact: true"),
        (lambda: composite(EPSILON), "r.yaml", "composite_attributes: {epsilon: 1e-06}"),
        (lambda: composite(EPSILON), "r.recipe", r'json_composite_attributes: "{\"epsilon\": 1e-06}"'),
        (lambda: composite({"a_scale": 1, "b": 2, "scale": 3}), "r.yaml", "{a_scale: 1, b: 2, scale: 3}"),
        # No mapping gives these bytes back.
        (lambda: composite(flex.encode({"float64": 0.1})), "r.yaml", "!!binary"),
        (lambda: one(type="Custom", custom_code="FlexErf", custom_options=b"\0" + ERF), "r.yaml", "!!binary"),
    ],
)
def test_recovery_writes_a_mapping_where_that_gives_the_same_bytes(tmp_path, make, name, words):
    assert words in recovered(make(), tmp_path / name)


def test_each_kind_of_attribute_has_tensorflows_encoding():
    kinds = [
        (-1, b"\x18" + b"\xff" * 9 + b"\1"),
        (False, b"\x28\0"),
        (0.1, b"\x25\xcd\xcc\xcc="),
        ("SAME", b"\x12\4SAME"),
        ("int64", b"\x30\x09"),
        ({"string": "bool"}, b"\x12\4bool"),
        ([], b"\x0a\0"),
        ([1, 2], b"\x0a\4\x1a\2\1\2"),
        (["bool"], b"\x0a\3\x32\1\x0a"),
        ({"shape": None}, b"\x3a\2\x18\1"),
        ([{"shape": [0, 3]}], b"\x0a\x08\x3a\6\x12\0\x12\2\x08\3"),
        ({"tensor": b"\x08\1"}, b"\x42\2\x08\1"),
    ]
    for value, encoded in kinds:
        data = node_def.encode("Op", {"a": value})
        assert b"\x0a\1a\x12" + bytes([len(encoded)]) + encoded in data
        assert node_def.decode(data) == {"a": value, "node.inputs": 0}


@pytest.mark.parametrize("options", [{"a": None}, {"a": [1, "b"]}, {"a": 2**63}, {"node.inputs": 2**40}])
def test_what_a_node_def_cannot_hold_is_refused(options):
    with pytest.raises(chef.ChefError, match="a NodeDef cannot hold this value of"):
        one(type="FlexMine", options=options)


def test_under_the_type_custom_a_mapping_stays_flexbuffers_and_the_op_unknown():
    with pytest.warns(chef.ChefWarning, match="write `type: FlexTranspose`"):
        model = one(type="Custom", custom_code="FlexTranspose", inputs=["x", [0]], options={"T": 0})
    assert payload(model) == flex.encode({"T": 0})
    assert str(next(model.operators()).inputs[1]) == '"y.inputs1" float32[1]'


def test_diff_names_the_attribute_that_changed():
    assert "alpha: 0.2 -> 0.5" in str(chef.diff(*(one(type="FlexLeakyRelu", options={"alpha": a}) for a in (0.2, 0.5))))
    changes = chef.diff(composite({"epsilon": 1e-6}), composite({"epsilon": 1e-5}))
    assert "composite_attributes.epsilon: 1e-06 -> 1e-05" in str(changes)
