"""An optimizer may round otherwise, even where the graph magnifies that, and may do no more."""

import numpy as np
import pytest

import chef
from chef.fuzzing.specimen import Specimen
from chef.passes.rewrites.linear import MergeFactors
from chef.schemas.messages import Optimization
from chef.testing.checks.optimizers import by_passes
from chef.testing.fixtures.mismatches import Mismatch
from tests.passes.rewriting import op

LAST_BIT = 1 - 2.0**-23
ON_TIES = [1, 2, 3, 0.7, -1.3, 2.9]


class Scales(chef.NodeTransform):
    matches = "MUL"

    def __init__(self, factor):
        self.factor = factor

    def transform(self, node):
        if (values := self.values(node.inputs[1])) is None or (values != np.rint(values)).any():
            return False
        self.graph.set_constant(node, 1, values * self.factor)
        return True


class MakesRelu(chef.NodeTransform):
    """The two differ only for NaN, unless `code` is wrong."""

    matches = "MAXIMUM"

    def __init__(self, code):
        self.code = code

    def transform(self, node):
        return self.replace(node, self.code, node.inputs[:1])


def judge(operations, x, transform, leaves=(), tolerance=None):
    model = chef.build({"operands": {"x": {"shape": [len(x)]}}, "operations": operations})
    specimen = Specimen(model, {model.subgraphs[0].inputs[0]: np.float32(x)}, stated_tolerance=tolerance)
    wanted = Optimization()
    if leaves:
        wanted.leaves.name.extend(leaves)
    assert bytes(by_passes(specimen.fixture(), wanted, [transform])) != bytes(model)


MAGNIFIERS = {
    "floor": [op("Mul", ["x", 2], "h"), op("Floor", ["h"], "y")],
    "comparison": [op("Mul", ["x", 2], "h"), op("GreaterEqual", ["h", 4], "y")],
    "sine": [op("Mul", ["x", 3000], "h"), op("Sin", ["h"], "y")],
}


@pytest.mark.parametrize("name", MAGNIFIERS)
def test_a_last_bit_may_be_magnified_and_a_fault_still_shows(name):
    judge(MAGNIFIERS[name], ON_TIES, Scales(LAST_BIT))
    with pytest.raises(Mismatch):
        judge(MAGNIFIERS[name], ON_TIES, Scales(0.9999 if name == "sine" else 0.6))


@pytest.mark.parametrize("strictness", [{"leaves": ["Mul", "Floor"]}, {"tolerance": 0}])
def test_a_recipe_can_take_the_leeway_away(strictness):
    with pytest.raises(Mismatch):
        judge(MAGNIFIERS["floor"], ON_TIES, Scales(LAST_BIT), **strictness)


def test_a_graph_that_magnifies_nothing_gets_none():
    with pytest.raises(Mismatch):
        judge([op("Mul", ["x", 2], "h"), op("Add", ["h", 1], "y")], ON_TIES, Scales(1.0002))


def test_seeded_inputs_that_leave_a_domain_prove_nothing_and_stated_ones_do():
    operations = [op("Add", ["x", 1], "a"), op("Sqrt", ["a"], "h"), op("Maximum", ["h", 0], "y")]
    judge(operations, [1, 2, 3, 4, 5, 6], MakesRelu("RELU"))
    with pytest.raises(Mismatch, match="gives other values"):
        judge(operations, [1, 2, 3, 4, 5, -6], MakesRelu("RELU"))


def test_a_nan_excuses_no_other_output():
    operations = [op("Add", ["x", 1], "a"), op("Sqrt", ["a"], "z"), op("Maximum", ["x", 0], "y")]
    with pytest.raises(Mismatch, match="on seeded inputs"):
        judge(operations, [1, 2, 3, 4, 5, 6], MakesRelu("ABS"))


def test_own_passes_may_move_no_integer(monkeypatch):
    operations = [op("Mul", ["x", 0.1], "a"), op("Mul", ["a", 0.3], "h"), op("Mul", ["x", 0.1], "b")]
    operations += [op("Mul", ["b", 0.3], "i"), op("Neg", ["b"], "z"), op("Equal", ["h", "i"], "y")]
    monkeypatch.setattr(chef.NodeTransform, "require_tolerance", lambda self, node: None)
    judge(operations, np.arange(1, 20), MergeFactors)
    with pytest.raises(Mismatch):
        judge(operations, np.arange(1, 20), "merge-factors")
