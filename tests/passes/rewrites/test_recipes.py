"""The firing and must-not-fire recipes of each pass, with LiteRT as the judge of their values."""

from pathlib import Path

import pytest

import chef
from chef.passes import pipeline
from tests.oracle import assert_same, litert
from tests.passes.rewriting import optimized, types

FOLDER = Path(__file__).parents[3] / "recipes" / "fusion"
NAMES = [name for name in pipeline.PASSES if name != "fuse-activation"]


def litert_where_it_can(model, inputs):
    has_custom_op = any(operator.code == "CUSTOM" for operator in model.operators())
    return chef.run(model, inputs) if has_custom_op else litert(model, inputs)


@pytest.mark.parametrize("name", NAMES)
def test_pass_fires(name):
    paths = [path for path in sorted(FOLDER.glob(f"{name}*.yaml")) if "declines" not in path.stem]
    assert paths
    for case in (case for path in paths for case in chef.cases(path)):
        model = case.build()
        result, _ = optimized(model, [name], oracle=litert_where_it_can)
        assert len(types(chef.optimize(model))) <= len(types(result)), f"another pass spoils {case.id}"
        assert sorted(types(result)) == sorted(case.recipe.message.test.optimize.leaves.name), case.id


@pytest.mark.parametrize("name", NAMES)
def test_pass_declines_and_no_other_goes_wrong(name):
    for case in chef.cases(FOLDER / f"{name}-declines.yaml"):
        model = case.build()
        assert bytes(chef.optimize(model, [name])) == bytes(model), case.id
        inputs = chef.Runtime(model).draw_inputs()
        assert_same(litert_where_it_can(chef.optimize(model), inputs), chef.run(model, inputs), pipeline.TOLERANCE)
