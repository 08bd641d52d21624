"""What follows from choosing an arithmetic: warnings, the cases that it answers, and what backends may miss by."""

import pickle
import warnings

import numpy as np
import pytest

import chef
from chef.arithmetics.declarations import limit
from chef.arithmetics.registry import ARITHMETICS, arithmetic_named
from chef.testing.backends.base import Traits
from chef.testing.checks.standard import Standard
from chef.testing.settings import Settings
from tests.testing.common import cli

# LiteRT refuses the null bias, and TFLM trusts the wrong multiplier.
DEPTHWISE = {
    "operands": {"x": {"shape": [1, 2, 2, 1]}, "w": {"shape": [1, 1, 1, 2], "constant": 1}},
    "operations": [
        {"type": "DepthwiseConv2D", "inputs": ["x", "w", None], "output": "y", "options": {"depth_multiplier": 1}}
    ],
}
QUARTERS = """
operands:
  x: {type: int8, shape: [2, 1], quant: {scale: 1}}
  w: {type: int8, values: [[1]], quant: {scale: 1}}
  y: {quant: {scale: 4}}
operations:
  - {type: FullyConnected, inputs: [x, w, null], output: y}
test: {inputs: {x: {values: [[2], [10]]}}, %s}
"""


def warned_runtimes(action):
    with warnings.catch_warnings(record=True, action="always") as caught:
        action()
    return {name for name in ("LiteRT", "TFLM") for warning in caught if name in str(warning.message)}


@pytest.mark.parametrize("precision", [{}, {"precision": "int8"}])
@pytest.mark.parametrize(("arithmetic", "runtime"), [("litert", "LiteRT"), ("tflm-single-rounding", "TFLM")])
def test_warnings_speak_of_the_runtime_in_question(arithmetic, runtime, precision):
    recipe = DEPTHWISE | precision
    assert warned_runtimes(lambda: chef.build(recipe, arithmetic=arithmetic)) == {runtime}
    assert warned_runtimes(lambda: chef.build(recipe | {"test": {"arithmetic": arithmetic}})) == {runtime}
    assert warned_runtimes(lambda: chef.run(recipe, arithmetic=arithmetic)) == {runtime}
    assert warned_runtimes(lambda: chef.fixture(recipe, arithmetic=arithmetic)) == {runtime}


def test_the_arithmetic_does_not_change_what_is_built():
    recipe = DEPTHWISE | {"precision": "int8"}
    with warnings.catch_warnings(action="ignore"):
        assert len({bytes(chef.build(recipe, arithmetic=name)) for name in ARITHMETICS}) == 1


def test_a_misspelt_arithmetic_is_refused():
    with pytest.raises(chef.ChefError, match=r'unknown arithmetic "xnpack"\nDid you mean "xnnpack"'):
        chef.build(DEPTHWISE, arithmetic="xnpack")


@pytest.mark.parametrize("name", ARITHMETICS)
def test_an_arithmetic_equals_its_name_also_in_another_process(name):
    copy = pickle.loads(pickle.dumps(arithmetic_named(name)))
    assert (copy, type(copy)) == (name, type(arithmetic_named(name)))


@pytest.mark.parametrize(
    ("stated", "passes"),
    [
        ("outputs: {y: {values: [[1], [3]]}}", True),
        ("outputs: {y: {values: [[1], [3]]}}, arithmetic: litert", True),
        ("outputs: {y: {values: [[0], [2]]}}, arithmetic: xnnpack", True),
        ("outputs: {y: {values: [[0], [2]]}}", False),
    ],
)
def test_stated_outputs_are_the_references_unless_the_recipe_says(stated, passes, tmp_path):
    (path := tmp_path / "quarters.yaml").write_text(QUARTERS % stated)
    result = cli("test", path, "--arithmetic", "xnnpack", "--jobs", "1")
    assert (result.exit_code == 0) == passes, result.output
    assert "skipped" not in result.output.splitlines()[-1]


def test_a_step_is_allowed_only_where_the_arithmetic_is_inexact(monkeypatch):
    def steps(model, **flags):
        return Standard.of(Traits("xnnpack", True), None, Settings(**flags)).for_outputs(model).steps

    model = chef.build(
        {"operands": {"x": {"shape": [2]}}, "operations": [{"type": "Sign", "input": "x", "output": "y"}]}
    )
    assert steps(model) == 0
    doubt = limit("Sign")(lambda op: op.warn("it depends on the processor", "inexact"))
    monkeypatch.setitem(arithmetic_named("xnnpack").limits, "Sign", [doubt])
    assert (steps(model), steps(model, steps=0), steps(model, tolerance=0)) == (1, 0, 0)
    with pytest.warns(chef.ChefWarning, match="depends on the processor"):
        assert chef.Runtime(model, arithmetic="xnnpack").run([np.zeros(2, "f4")])["y"].tolist() == [0, 0]
