"""Patterns are what chef's passes match, their near misses are not, and together they expose faulty passes."""

import warnings
from contextlib import suppress
from itertools import islice
from random import Random

import numpy as np
import pytest

from chef.fuzzing.generating.assembly import Assembly
from chef.fuzzing.generating.cases import Generator
from chef.fuzzing.generating.forms import Menu
from chef.fuzzing.generating.growth import Growth
from chef.fuzzing.generating.patterns import PATTERNS
from chef.fuzzing.generating.sketch import Sketch
from chef.fuzzing.targets import OptimizerTarget
from chef.ops import registry
from chef.ops.drawing import NoFit
from chef.passes import pipeline
from chef.testing.settings import Settings
from tests.suites.faulty_passes import DropsQuantizedClamps, FusesTanh, IgnoresOtherUses, ScalesInPlace

BY_NAME = {pattern.spell.__name__: pattern for pattern in PATTERNS}
MATCHED_BY = {
    "remove-dead-code": "dead_code",
    "custom-to-builtin": "custom_op_with_a_builtin",
    "fold-constants": "constant_subgraph",
    "remove-no-ops": "no_op",
    "merge-duplicates": "duplicates",
    "merge-transposes": "transposes_in_a_row",
    "merge-reshapes": "views_in_a_row",
    "cancel-transposes": "transposes_around_elementwise_ops",
    "fuse-prelu": "prelu",
    "fuse-gelu": "gelu_by_tanh",
    "fuse-hard-swish": "hard_swish",
    "merge-factors": "constants_in_a_row",
    "fold-affine": "affine_before_a_layer",
    "merge-fully-connected": "layers_side_by_side",
    "fuse-pad": "pad_before_a_window",
    "fuse-activation": "fused_activation",
    "merge-clamps": "clamps_in_a_row",
}


@pytest.fixture(scope="module")
def menu():
    return Menu()


def spelt(menu, name, is_near_miss=False):
    """Float models of that pattern alone."""
    pattern = BY_NAME[name]
    for seed in range(40):
        rng = Random(seed)
        growth = Growth(Assembly(rng, menu), "float32", 12)
        sketch = Sketch(growth, rng.randrange(pattern.operators) if is_near_miss else None)
        with suppress(NoFit):
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
                pattern.spell(sketch, sketch.start(None, pattern.ranks))
            yield growth.assembly.finish(name).model


def fires(name, model):
    return bool(pipeline.optimize(model, [name], verified=False)[1].changes)


def graphs(ops, precision, operators):
    return Generator(Menu(ops, [precision]), has_patterns=True).specimens(operators)


@pytest.mark.parametrize("name", BY_NAME)
def test_a_pattern_can_be_spelt_with_the_operators_that_it_states(menu, name):
    assert len(next(spelt(menu, name)).subgraphs[0].operators) >= BY_NAME[name].operators


@pytest.mark.parametrize("name", pipeline.PASSES)
def test_each_pass_has_a_pattern(menu, name):
    assert any(fires(name, model) for model in spelt(menu, MATCHED_BY[name]))


@pytest.mark.parametrize("name", ["fuse-hard-swish", "fuse-gelu", "fuse-prelu"])
def test_a_pass_takes_the_pattern_and_leaves_most_near_misses(menu, name):
    assert all(fires(name, model) for model in islice(spelt(menu, MATCHED_BY[name]), 4))
    assert sum(fires(name, model) for model in islice(spelt(menu, MATCHED_BY[name], True), 10)) < 7


def test_a_pattern_may_be_the_whole_graph_and_keeps_to_the_menu():
    ops = {"Add", "Mul", "ReLU6"}
    models = [specimen.model for specimen in islice(graphs(ops, "float32", range(3, 4)), 80)]
    assert {registry.chef_of(operator).name for model in models for operator in model.operators()} == ops
    assert any(fires("fuse-hard-swish", model) for model in models)


@pytest.mark.parametrize(
    ("faulty", "ops", "precision"),
    [
        (IgnoresOtherUses, ["Conv2D", "ReLU"], "float32"),
        (FusesTanh, ["Add", "Tanh"], "float32"),
        (ScalesInPlace, ["Conv2D", "Mul"], "float32"),
        (DropsQuantizedClamps, ["Add", "ReLU6"], "int8"),
    ],
)
def test_random_graphs_expose_a_faulty_pass(faulty, ops, precision):
    target = OptimizerTarget("chef", Settings(passes=(faulty,)))
    failures = (target.verdict(specimen).failure for specimen in islice(graphs(ops, precision, range(3, 5)), 150))
    assert any(failure and failure.kind == "values" for failure in failures)
