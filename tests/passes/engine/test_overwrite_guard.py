"""No rewrite gives a graph in which LiteRT writes over a tensor that is still needed."""

import numpy as np
import pytest

import chef
from chef.analysis.overwrites import overwrites
from chef.passes import pipeline
from chef.passes.engine import rewriter
from tests.oracle import assert_matches
from tests.passes.rewriting import build, floats, op, optimized, reasons, types

FIRST = op("Abs", ["x"], "first")
MIDDLE = op("Mul", ["first", 3], "middle")
VIEW = op("Reshape", ["middle", [2, 3]], "view")
WRITER = op("Sub", ["view", 50], "written")
AFTER = op("Neg", ["written"], "y")
READER = op("Neg", ["middle"], "z")
CLAMPED = [op("Mul", ["first", 3], "product"), op("ReLU6", ["product"], "middle")]

# By the pass that would make the overwrite.
TRAPS = {
    "fuse-activation": [FIRST, *CLAMPED, VIEW, WRITER, AFTER, READER],
    "remove-no-ops": [
        *(FIRST, MIDDLE, VIEW, op("Transpose", ["view", [0, 1]], "same"), op("Sub", ["same", 50], "written")),
        *(AFTER, READER),
    ],
    "merge-reshapes": [
        *(FIRST, MIDDLE, op("Reshape", ["middle", [1, 6]], "row"), op("Transpose", ["row", [1, 0]], "view")),
        *(WRITER, AFTER, READER),
    ],
    "remove-dead-code": [FIRST, op("Exp", ["first"], "dead"), MIDDLE, VIEW, WRITER, AFTER, READER],
    "merge-duplicates": [
        *(FIRST, MIDDLE, VIEW, WRITER, AFTER),
        *(op("Mul", ["first", 3], "twin"), op("Neg", ["twin"], "z")),
    ],
}


def trap(name, *more, outputs=("y", "z")):
    return build(*TRAPS[name], *more, x=[6], outputs=list(outputs))


@pytest.mark.parametrize("verified", [True, False])
@pytest.mark.parametrize("name", TRAPS)
def test_the_rewrite_is_refused_with_its_reason(name, verified):
    result, report = pipeline.optimize(trap(name), [name], verified=verified)
    assert_matches(result)
    assert any(
        note.name == name and 'LiteRT would then compute Sub "written" in the memory of "middle"' in note.text
        for note in report.declined
    )


@pytest.mark.parametrize("name", TRAPS)
def test_the_target_numpy_makes_it_and_litert_gets_that_wrong(name):
    result = chef.optimize(trap(name), [name], target="numpy")
    with pytest.raises(AssertionError):
        assert_matches(result)


@pytest.mark.parametrize("name", TRAPS)
def test_no_other_pass_makes_it_instead(name):
    optimized(trap(name))


def test_other_dead_code_is_removed():
    result, _ = optimized(trap("remove-dead-code", op("Sin", ["x"], "idle"), op("Cos", ["dead"], "more")))
    assert types(result) == ["Abs", "Exp", "Mul", "Reshape", "Sub", "Neg", "Neg"]


def test_a_later_rewrite_nearby_that_is_not_to_blame_is_made():
    more = [op("Transpose", ["middle", [0]], "same"), op("Exp", ["same"], "w")]
    result, _ = optimized(trap("fuse-activation", *more, outputs="yzw"))
    assert types(result) == ["Abs", "Mul", "ReLU6", "Reshape", "Sub", "Neg", "Neg", "Exp"]


class TripleForSquare(chef.NodeTransform):
    matches = "Square"

    def transform(self, node):
        return self.replace(node, "MUL", [node.inputs[0], self.graph.constant("three", 3, node.inputs[0].type)])


def test_a_users_pass_is_refused_only_where_it_must_be():
    model = build(
        FIRST, op("Square", ["first"], "middle"), VIEW, WRITER, AFTER, READER, op("Square", ["x"], "w"), x=[6]
    )
    result, report = pipeline.optimize(model, [TripleForSquare])
    assert_matches(result)
    assert types(result) == [*types(model)[:-1], "Mul"]
    assert 'triple-for-square: Square "middle": LiteRT would then compute' in reasons(report)


def test_an_edit_that_leaves_no_trace_nearby_leaves_the_graph_as_it_is():
    class Stealthy(chef.NodeTransform):
        matches = "Exp"

        def transform(self, node):
            [maximum] = [operator for operator in self.graph.ordered() if operator.code in ("MAXIMUM", "ADD")]
            was, maximum.code, maximum.options_table = maximum.code, "ADD", None
            return was != "ADD"

    model = build(
        FIRST, MIDDLE, VIEW, op("Maximum", ["view", 50], "written"), AFTER, READER, op("Exp", ["x"], "w"), x=[6]
    )
    result, report = pipeline.optimize(model, [Stealthy])
    assert bytes(result) == bytes(model)
    assert "the graph is left as it is: LiteRT would then compute" in reasons(report)


@pytest.mark.filterwarnings("ignore::chef.ChefWarning")
def test_an_overwrite_that_the_model_had_stops_no_rewrite():
    model = build(
        FIRST, MIDDLE, VIEW, WRITER, op("ReLU", ["written"], "clamped"), op("Neg", ["clamped"], "y"), READER, x=[6]
    )
    result = chef.optimize(model)
    assert "ReLU" not in types(result)
    assert len(overwrites(result.subgraphs[0])) == 1


def test_it_looks_again_after_verification_has_left_out_a_rewrite():
    # The writer would be folded into the FullyConnected, but that loses digits at these inputs.
    writer = [op("Sub", ["view", 450], "written"), op("FullyConnected", ["written", floats(4, 3), None], "y")]
    shifted = [op("Add", ["first", 1], "sum"), op("ReLU", ["sum"], "middle")]
    model = build(FIRST, *shifted, VIEW, *writer, READER, x=[6])
    near = np.linspace(448.99, 449.01, 6, dtype=np.float32)
    result, report = pipeline.optimize(model, test_inputs=lambda *_: {"x": near})
    assert_matches(result, {"x": near})
    assert "it would change the results" in reasons(report)
    assert "LiteRT would then compute" in reasons(report)


def test_many_places_take_as_many_trials_as_one(monkeypatch):
    def block(number):
        def own(name):
            return f"{name}{number}" if isinstance(name, str) and name != "x" else name

        return [op(each["type"], [*map(own, each["inputs"])], own(each["output"])) for each in TRAPS["fuse-activation"]]

    trials, rewrite = [], rewriter.rewrite
    monkeypatch.setattr(rewriter, "rewrite", lambda *arguments: trials.append(1) or rewrite(*arguments))
    result, _ = optimized(build(*(each for number in range(40) for each in block(number)), x=[6]), ["fuse-activation"])
    assert types(result).count("ReLU6") == 40
    assert len(trials) == 2
