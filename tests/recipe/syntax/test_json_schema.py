import json

import jsonschema
import pytest
import yaml

import chef
from tools import json_schema

VALIDATOR = jsonschema.Draft7Validator(json.loads(json_schema.TARGET.read_bytes()))
SHIPPED = sorted((json_schema.ROOT / "recipes").rglob("*.yaml"))


def test_it_is_that_of_the_recipe_definition():
    assert json_schema.TARGET.read_text("utf-8") == json_schema.text(), "run: python -m tools.json_schema"
    VALIDATOR.check_schema(VALIDATOR.schema)


def test_it_accepts_the_shipped_recipes_and_a_recovered_one():
    for path in SHIPPED:
        VALIDATOR.validate(yaml.load(path.read_text("utf-8"), yaml.CSafeLoader))
    loop = chef.cases(json_schema.ROOT / "recipes" / "ops" / "While.yaml")[0]
    VALIDATOR.validate(yaml.safe_load(str(chef.recover(loop))))


@pytest.mark.parametrize(
    ("text", "valid"),
    [
        ("operations: [{type: conv_2d, options: {padding: same}}]", True),
        ("operands: {x: {type: Float32, quant: {scale: 1e-5}}}", True),
        ("{matrix: {a: [1, 2]}, exclude: {a: 1}}", True),
        ("{matrix: null, exclude: null}", True),
        ("exclude: [a]", False),
        ("operatons: []", False),
        ("operands: {x: {type: flaot32}}", False),
        ("operands: {x: {gaussian: [1]}}", False),
        ("operations: [{type: Sofmax}]", False),
        ("operations: [{type: Add, options: {activaton: RELU}}]", False),
        ("operations: [{type: Conv2D, options: {stride_w: wide}}]", False),
    ],
)
def test_it_tells_typos_from_spellings(text, valid):
    assert VALIDATOR.is_valid(yaml.safe_load(text)) == valid
