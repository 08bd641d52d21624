"""`overwrites` finds something in exactly the graphs that LiteRT gets wrong, and a build warns of it."""

import warnings

import numpy as np
import pytest

import chef
from chef.analysis.overwrites import overwrites
from tests.oracle import litert
from tests.passes.rewriting import op

pytestmark = pytest.mark.filterwarnings("ignore::chef.ChefWarning")

FIRST = op("Neg", ["x"], "first")
MIDDLE = op("Mul", ["first", 3], "middle")
VIEW = op("Reshape", ["middle", [2, 3]], "view")
WRITER = op("Sub", ["view", 50], "written")
AFTER = op("Neg", ["written"], "y")
READER = op("Neg", ["middle"], "z")


def recipe(
    first=(FIRST,), middle=(MIDDLE,), view=(VIEW,), writer=(WRITER,), rest=(AFTER, READER), x=None, operands=(), **more
):
    return {
        "operands": {"x": x or {"shape": [6]}, **dict(operands)},
        "operations": [*first, *middle, *view, *writer, *rest],
        **more,
    }


def writing(*inputs, before=()):
    return recipe(writer=[*before, op("Sub", list(inputs), "written")])


def one_element(kind):
    return recipe(view=[op("Reshape", ["middle", [1, 1]], "view")], x={"shape": [1], "type": kind})


OTHER = [op("Reshape", ["x", [2, 3]], "square"), op("Neg", ["square"], "other")]
ROW = {"row": {"shape": [1, 3], "values": [7, 8, 9]}}
WRONG = {
    **{kind: recipe(writer=[op(kind, ["view", 5], "written")]) for kind in ("Add", "Sub", "Mul", "Div")},
    "Softmax": recipe(writer=[op("Softmax", ["view"], "written")]),
    "DynamicUpdateSlice": recipe(writer=[op("DynamicUpdateSlice", ["view", "row", [0, 0]], "written")], operands=ROW),
    "ExpandDims": recipe(view=[op("ExpandDims", ["middle", 0], "view")]),
    "Squeeze": recipe(view=[op("Squeeze", ["middle"], "view")], x={"shape": [1, 6]}),
    "Bitcast": recipe(
        view=[op("Bitcast", ["middle"], "view")],
        writer=[op("Div", ["view", 5], "written")],
        operands={"view": {"type": "int32"}},
    ),
    "second operand": writing(50, "view"),
    "after a smaller operand": writing("small", "view", before=[op("ReduceMax", ["x", [0]], "small")]),
    "after an operand with two uses": recipe(
        writer=[*OTHER, op("Sub", ["other", "view"], "written")], rest=[AFTER, READER, op("Abs", ["other"], "w")]
    ),
    "after an operand that LiteRT folds": recipe(
        writer=[op("Reshape", ["six", [2, 3]], "folded"), op("Sub", ["folded", "view"], "written")],
        operands={"six": {"shape": [6], "values": [11, 12, 13, 14, 15, 16]}},
    ),
    "two reshapes": recipe(view=[op("Reshape", ["middle", [3, 2]], "tall"), op("Reshape", ["tall", [2, 3]], "view")]),
    "a reshape in the middle": recipe(middle=[op("Reshape", ["first", [3, 2]], "middle")]),
    "a second reshape is read": recipe(
        view=[VIEW, op("Reshape", ["middle", [3, 2]], "tall")], rest=[AFTER, op("Neg", ["tall"], "z")]
    ),
    "eight bytes": one_element("int64"),
    "int8": recipe(precision="int8"),
}
RIGHT = {
    "the reader comes first": recipe(view=[READER, VIEW], rest=[AFTER]),
    "only the shape is read": recipe(rest=[AFTER, op("Shape", ["middle"], "z")]),
    "no reshape": recipe(view=[], writer=[op("Sub", ["middle", 50], "written")]),
    "the writer is not in place": recipe(writer=[op("Maximum", ["view", 50], "written")]),
    "the middle is not in place": recipe(middle=[op("Square", ["first"], "middle")]),
    "the middle reads an input": recipe(first=[], middle=[op("Mul", ["x", 3], "middle")]),
    "the first has two uses": recipe(rest=[AFTER, READER, op("Neg", ["first"], "w")]),
    "the view has two uses": writing("view", "view"),
    "the other operand fits": writing("other", "view", before=OTHER),
    "the view is broadcast": recipe(
        writer=[op("Sub", ["view", "deep"], "written")], operands={"deep": {"shape": [2, 1, 1], "values": [50, 60]}}
    ),
    "four bytes": one_element("float32"),
    **{f"{name} is an output": recipe(outputs=["y", "z", name]) for name in ("first", "middle", "view", "written")},
}


def litert_is_wrong(model, inputs=None):
    runtime = chef.Runtime(model)
    inputs = inputs or runtime.draw_inputs()
    pairs = zip(litert(model, inputs), runtime.run(inputs).values(), strict=True)
    return not all(np.allclose(got, want, rtol=1e-4, atol=1e-5) for got, want in pairs)


@pytest.mark.parametrize("name", [*WRONG, *RIGHT])
def test_agrees_with_litert(name):
    model = chef.build((WRONG | RIGHT)[name])
    assert bool(overwrites(model.subgraphs[0])) == litert_is_wrong(model) == (name in WRONG)


def test_names_the_writer_the_tensor_and_each_later_reader():
    [graph] = chef.build(
        recipe(view=[op("Abs", ["middle"], "early"), VIEW], rest=[AFTER, READER, op("Exp", ["middle"], "w")])
    ).subgraphs
    found = [(writer.code, lost.name, reader.code) for writer, lost, reader in overwrites(graph)]
    assert found == [("SUB", "middle", "NEG"), ("SUB", "middle", "EXP")]


def test_a_size_that_varies_counts_though_it_is_declared_too_small():
    model = chef.build(recipe(view=[op("ExpandDims", ["middle", 0], "view")], x={"shape": [-1]}))
    assert not litert_is_wrong(model, {"x": np.float32([2])})
    assert litert_is_wrong(model, {"x": np.float32([2, 3])})
    assert overwrites(model.subgraphs[0])


def miscomputed(source, **arguments):
    with warnings.catch_warnings(record=True, action="always") as caught:
        model = chef.build(source, **arguments)
    return model, [str(warning.message) for warning in caught if warning.message.code == "miscomputed"]


@pytest.mark.parametrize("more", [{}, {"precision": "float32"}, {"precision": "int8"}, {"check": "warn"}], ids=str)
def test_a_build_warns_once_at_the_writer(more):
    _, [message] = miscomputed(recipe(rest=[AFTER, READER, op("Exp", ["middle"], "w")], **more))
    assert 'operation 3 (Sub): LiteRT writes its result over "middle"' in message
    assert 'so operation 5 gets wrong values\nMake "middle" an output of the graph' in message


def test_check_off_silences_the_warning():
    assert not miscomputed(recipe(check="off"))[1]
    assert not miscomputed(recipe(), check="off")[1]


def test_a_build_warns_of_what_lowering_makes():
    statistics = [[2, 3, 4], [5, 6, 7], [1, 1, 1], [1, 2, 3]]
    model, [message] = miscomputed(recipe(writer=[op("BatchNorm", ["view", *statistics], "written")]))
    assert "operation 3 (BatchNorm): LiteRT writes" in message
    assert litert_is_wrong(model)


def test_the_warning_goes_by_the_sizes_of_the_precision():
    small = recipe(view=[op("Reshape", ["middle", [2, 2]], "view")], x={"shape": [4]})
    assert miscomputed(small)[1]
    model, messages = miscomputed(small | {"precision": "int8"})
    assert not messages
    assert not litert_is_wrong(model)
