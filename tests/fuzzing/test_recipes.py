from pathlib import Path

import numpy as np
import pytest
import yaml

import chef
from chef.fuzzing.recipes import recipe_of, recipe_text
from chef.fuzzing.specimen import Uniform
from chef.model import Buffer
from chef.model.packing import pack
from chef.recipe.suites import suite_folder
from chef.testing.cases import build_case
from chef.testing.checks.consistency import require_stated_outputs
from tests.fuzzing.reducing.common import specimen
from tests.testing.common import ACCUMULATOR, chain


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def require_same(start, text):
    Path("case.yaml").write_text(text, "utf-8")
    case, wanted = build_case("case.yaml"), start.fixture()
    assert chef.diff(start.model, case.model) == []
    assert [op.version for op in case.model.operators()] == [op.version for op in start.model.operators()]
    got = case.fixture(len(wanted.samples))
    np.testing.assert_equal([sample.inputs for sample in got.samples], [sample.inputs for sample in wanted.samples])
    require_stated_outputs(case, got)
    return case


@pytest.mark.filterwarnings("ignore::chef.ChefWarning")
@pytest.mark.parametrize("op", ["Conv2D", "Densify", "HashtableFind", "UnidirectionalSequenceLSTM", "Unique", "While"])
def test_a_recipe_gives_its_specimen_again(op):
    for case in chef.cases(suite_folder("ops") / f"{op}.yaml")[::2]:
        start = specimen(yaml.safe_load(str(case.recipe)))
        text = recipe_text(start, answers="litert")
        assert require_same(start, text).test_block.outputs
        assert len(start.model.subgraphs[0].operators) > 1 or len(text.splitlines()) <= 15


def test_it_reads_as_a_person_would_write_it():
    text = """\
operands:
  x: {type: int8, shape: [2, 3], quant: {scale: 0.1, zero_point: 4}}
  y: {quant: {scale: 0.5}}
operations:
  - {type: Add, inputs: [x, 7], output: y, options: {activation: RELU}}
test: {inputs: {x: {constant: 6}}, outputs: {y: {constant: 1}}}
"""
    assert recipe_text(specimen(text), answers="litert") == text


def test_a_constant_in_place_keeps_a_type_or_scale_of_its_own():
    start = specimen("""
        operands: {x: {type: int8, shape: [1, 2], quant: {scale: 0.5}}, y: {quant: {scale: 1}}}
        operations:
          - type: FullyConnected
            inputs: [x, {values: [[1, 2]], quant: {scale: 0.5}}, {values: [9], quant: {scale: 0.2500001}}]
            output: y""")
    text = recipe_text(start)
    assert "0.2500001" in text
    require_same(start, text)


def test_fillers_keep_their_names_and_give_later_runs():
    start = specimen(ACCUMULATOR)
    x, constant = start.model.subgraphs[0].inputs[0], next(t for t in start.model.tensors() if t.buffer and t.size == 4)
    x.name, start.seed, start.fillers = "serving:0", 5, {x: Uniform(-2, 2.5), constant: Uniform(0, 1)}
    start.inputs = {x: start.fillers[x].of_input(x, 5)}
    constant.buffer = Buffer(pack(start.fillers[constant].of_constant(constant, 5), constant.type))
    text = recipe_text(start)
    assert text.count("uniform") == 2
    require_same(start, text)
    start.seed = 6
    assert "uniform" not in recipe_text(start)


def test_many_values_stay_in_the_one_file():
    start = specimen(chain("Abs", shape=(60, 60)))
    text = recipe_text(start, answers="litert")
    assert text.count("!!binary") == 2 and len(text.splitlines()) < 10
    require_same(start, text)


def test_a_comment_may_hold_anything():
    start = specimen(chain("Abs"))
    text = recipe_text(start, "a\rseed: 1\u2028seed: 2\x85\x00\x1b[0m\udc80\n\nlast")
    assert all(line.startswith("#") for line in text.split("operands:")[0].splitlines())
    require_same(start, text)


def test_the_arithmetic_is_stated_only_where_it_matters():
    assert not recipe_of(specimen(chain("Abs")), "tflm").message.test.arithmetic
    recipe = {"operations": [{"type": "FullyConnected", "inputs": ["x", "w", None], "output": "y"}]}
    recipe["operands"] = {
        "x": {"type": "int8", "shape": [200, 1], "quant": {"scale": 0.3}},
        "w": {"type": "int8", "values": [[1]], "quant": {"scale": 1}},
        "y": {"quant": {"scale": 1}},
    }
    assert recipe_of(specimen(recipe), "tflm").message.test.arithmetic == "tflm"


def test_a_model_that_is_wrong_on_purpose_builds():
    start = specimen(chain("Abs"))
    start.model.subgraphs[0].outputs[0].shape = (3,)
    text = recipe_text(start)
    assert "check: warn" in text
    with pytest.warns(chef.ChefWarning, match="is declared"):
        assert chef.diff(start.model, yaml.safe_load(text)) == []
