"""Forms that LiteRT refuses or crashes on. A build tells of each."""

import os
import subprocess
import sys

import pytest
import yaml

import chef

# A word of the message, the operands, the one operation, and perhaps a precision.
FORMS = {
    "grouped hybrid with one scale": (
        "a scale for each channel",
        "{x: {shape: [1, 3, 3, 6]}, w: {shape: [6, 1, 1, 2], gaussian: [0, 1], quant: {per_channel: false}}}",
        "{type: Conv2D, inputs: [x, w]}",
        "int8-weights",
    ),
    "stride past int16": (
        "in 16 bits",
        "{x: {shape: [1, 3, 3, 1]}, w: {shape: [1, 1, 1, 1], constant: 1}}",
        "{type: Conv2D, inputs: [x, w], options: {stride_h: 40000}}",
    ),
    "fused bound past int32": (
        "a bound overflows",
        "{x: {type: int8, shape: [2], quant: &q {scale: 1.0e-10}}, y: {quant: *q}}",
        "{type: Mul, inputs: [x, x], options: {activation: RELU6}}",
    ),
    "reverse without axes": (
        "names no axis",
        "{x: {shape: [4, 2]}, axes: {type: int32, shape: [0], values: []}}",
        "{type: ReverseV2, inputs: [x, axes]}",
    ),
    "offset against end_mask": (
        "copies another length",
        "{x: {shape: [5, 1]}}",
        "{type: StridedSlice, inputs: [x, [0, 0], [1, 0], [1, -1]], options: {end_mask: 2, offset: true}}",
    ),
    "length past a sequence": (
        "passes the end",
        "{x: {shape: [2, 3]}}",
        "{type: ReverseSequence, inputs: [x, [4, 1]], options: {seq_dim: 1, batch_dim: 0}}",
    ),
    "id past a table": (
        "out of range",
        "{table: {shape: [2, 3]}}",
        "{type: EmbeddingLookup, inputs: [[2], table]}",
    ),
    "lookup in no rows": (
        "has no rows",
        "{ids: {type: int32, shape: [1]}, table: {shape: [0, 3]}}",
        "{type: EmbeddingLookup, inputs: [ids, table]}",
    ),
    "gather from an empty axis": (
        "fails on the empty",
        "{x: {shape: [0, 3]}, at: {type: int32, shape: [1]}}",
        "{type: Gather, inputs: [x, at]}",
    ),
    "PRelu of rank 9": (
        "more than 8 dimensions",
        "{x: {shape: [1, 1, 1, 1, 1, 1, 1, 2, 2]}}",
        "{type: PRelu, inputs: [x, [0.5, 0.25]]}",
    ),
    "SelectV2 of rank 9": (
        "more than 8 dimensions",
        "{c: {type: bool, shape: [2]}, x: {shape: [1, 1, 1, 1, 1, 1, 1, 2, 2]}}",
        "{type: SelectV2, inputs: [c, x, x]}",
    ),
    "hybrid product of empty rows": (
        "empty rows",
        "{x: {shape: [2, 0]}, w: {type: int8, shape: [0, 3], quant: {scale: 1}}}",
        "{type: BatchMatMul, inputs: [x, w]}",
    ),
    "CumSum along two axes": (
        "must hold one axis",
        "{x: {shape: [2, 3]}, axis: {type: int32, shape: [2]}}",
        "{type: CumSum, inputs: [x, axis]}",
    ),
    "negative sigma": (
        "must not be negative",
        "{boxes: {shape: [3, 4]}, scores: {shape: [3]}}",
        "{type: NonMaxSuppressionV5, inputs: [boxes, scores, 2, 0.5, 0, -1], outputs: [y, kept, count]}",
    ),
}

# Runs each model in a process of its own, on zeros, and prints the exit statuses.
RUN_EACH = """
import os, resource, sys
from ai_edge_litert.interpreter import Interpreter, OpResolverType
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
for path in sys.argv[1:]:
    if not os.fork():
        interpreter = Interpreter(path, experimental_op_resolver_type=OpResolverType.BUILTIN_REF)
        try:
            interpreter.allocate_tensors()
            for detail in interpreter.get_input_details():
                if all(detail["shape"]):
                    interpreter.tensor(detail["index"])().fill(0)
            interpreter.invoke()
        except RuntimeError:
            os._exit(1)
        os._exit(0)
    print(os.wait()[1], flush=True)
"""


def recipe(operands, operation, precision=None):
    operation = yaml.safe_load(operation)
    operation.setdefault("outputs", ["y"])
    tree = {"operands": yaml.safe_load(operands), "operations": [operation]}
    return tree | {"precision": precision} if precision else tree


@pytest.mark.parametrize("name", FORMS)
def test_the_build_warns(name):
    message, *parts = FORMS[name]
    with pytest.warns(chef.ChefWarning, match=message) as caught:
        chef.build(recipe(*parts))
    assert {warning.message.code for warning in caught} & {"refused", "wrong"}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore::chef.errors.ChefWarning")
def test_litert_fails_on_each(tmp_path):
    sound = ("{x: {shape: [4, 2]}}", "{type: ReverseV2, inputs: [x, [0]]}")
    recipes = {"sound": recipe(*sound)} | {name: recipe(*parts) for name, (_, *parts) in FORMS.items()}
    for name, tree in recipes.items():
        (tmp_path / name).write_bytes(bytes(chef.build(tree)))
    done = subprocess.run([sys.executable, "-c", RUN_EACH, *recipes], cwd=tmp_path, capture_output=True, text=True)
    assert [name for name, status in zip(recipes, done.stdout.split(), strict=True) if status == "0"] == ["sound"]
