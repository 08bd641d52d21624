import re
import shlex
from pathlib import Path

import numpy as np
import pytest
import yaml

import chef
from chef.passes import pipeline
from tests.fuzzing.reducing.common import NET, find, ops, spoiled, wrong_if
from tests.testing.common import ACCUMULATOR, chain, cli

FUSIBLE = chain("Abs", "Neg") | {"test": {"optimize": {"passes": ["fuse-activation"]}}}
FUSIBLE["operations"] += yaml.safe_load(
    "[{type: Add, inputs: [t1, 3], output: s}, {type: ReLU, inputs: [s], output: y}]"
)


def run(command):
    return cli(*shlex.split(command)[1:])


def take_up(source, flags="--backend faulty"):
    """Follows the last suggestion of `chef test`, and then the recipe's command. Gives the report and the model."""
    report = run(f"chef test {source} {flags}").output
    assert run(re.findall("reduce: (.*)", report)[-1]).exit_code == 0
    text = Path("reduced.yaml").read_text()
    again = run(re.search("# Repeat: (.*)", text)[1])
    assert again.exit_code == 1 and again.output.count("FAILED") == 1 and "[chef]" not in again.output
    assert run("chef test reduced.yaml").output.count("[chef]") == 0
    return report, chef.build("reduced.yaml")


def written(recipe):
    Path("case.yaml").write_text(recipe if isinstance(recipe, str) else yaml.safe_dump(recipe))
    return "case.yaml"


def test_a_layer_of_a_model(plant):
    plant(wrong_if("MaxPool2D"))
    chef.build(written(NET)).save("net.tflite")
    report, model = take_up("net.tflite")
    assert "-k net-1-MaxPool2D" in report and ops(model) == ["MaxPool2D"]


def test_a_failure_on_other_inputs(plant):
    plant(lambda model, tensor, values, run: values * 2)
    report, model = take_up(written(chain("ReLU", test={"inputs": {"x": {"constant": -1}}})))
    assert "on other inputs" in report and next(model.tensors()).shape == (1,)


def test_a_failure_with_every_result_as_an_output(plant):
    plant(wrong_if("Tanh"))
    report, model = take_up(written(chain("Tanh", "ZerosLike")))
    assert "with every result as an output" in report and ops(model) == ["Tanh"]


def test_a_failure_on_the_optimized_model(plant):
    plant(wrong_if("Add", lambda operator: operator.activation != "NONE"))
    report, model = take_up(written(FUSIBLE))
    assert "[faulty, optimized]" in report and [operator.activation for operator in model.operators()] == ["RELU"]


@pytest.mark.parametrize("test", [{}, {"inputs": {"x": {"uniform": [1, 2]}}}, {"inputs": {"x": {"gaussian": [0, 1]}}}])
def test_a_failure_of_a_later_run(plant, test):
    plant(lambda model, tensor, values, run: spoiled(values) if run and find(model, "ReadVariable") else values)
    report, model = take_up(written(ACCUMULATOR | {"test": test}))
    assert "sample 1" in report and "ReadVariable" in ops(model) and "Add" not in ops(model)
    assert {tensor.size for tensor in model.tensors()} == {1}


def test_a_fault_of_chefs_own_passes(monkeypatch):
    optimize = pipeline.optimize

    def forgetful(*arguments, **keywords):
        model, report = optimize(*arguments, **keywords)
        for operator in model.operators():
            if operator.origins:
                operator.options["fused_activation_function"] = "NONE"
        return model, report

    monkeypatch.setattr(pipeline, "optimize", forgetful)
    report, model = take_up(written(FUSIBLE), "")
    assert "--optimizer chef" in report and ops(model) == ["Add", "ReLU"]
    assert chef.run("reduced.yaml", trace=True)["t1"] < 0
    assert "fuse-activation" in Path("reduced.yaml").read_text()


def test_a_program_decides_for_a_model_of_unknown_ops():
    recipe = yaml.safe_load(NET)
    recipe["operands"]["odd"] = {"shape": [1, 6]}
    recipe["operations"] += [{"type": "Custom", "custom_code": "Mystery", "inputs": ["d"], "output": "odd"}]
    result = run(f"chef reduce {written(recipe)} --while 'grep -q Mystery {{model}}' -o out.yaml")
    assert (result.exit_code, result.stdout, ops(chef.build("out.yaml"))) == (0, "out.yaml\n", ["Mystery"])
    assert "&& grep -q Mystery out.tflite" in Path("out.yaml").read_text()


def test_an_interruption_leaves_the_best_so_far(plant):
    def fault(model, tensor, values, run):
        if values.size < 6:
            raise KeyboardInterrupt
        return wrong_if("Softmax")(model, tensor, values, run)

    plant(fault)
    assert run(f"chef reduce {written(NET)} --backend faulty -o out.yaml").exit_code == 1
    assert ops(chef.build("out.yaml")) == ["Softmax"] and "Repeat" in Path("out.yaml").read_text()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("--backend faulty -o new.yaml", 1, "nothing fails on faulty, so there is nothing to reduce; case has passed"),
        ("--backend faulty -k other -o new.yaml", 1, '-k "other" selects no case'),
        ("--while 'false {model}' -o new.yaml", 1, "it exited with status 1"),
        ("--while true -o new.yaml", 1, "the command has no {model}"),
        ("--while 'true {model}' -o old.yaml", 1, "it exists already"),
        ("--while 'true {model}' -o old.yaml/new.yaml", 1, "old.yaml/new.yaml"),
        ("--while 'true {model}' -o case.yaml --force", 2, "would replace what it is reduced from"),
        ("--while 'true {model}' -o new.tflite", 2, "must end in .yaml"),
        ("--while 'true {model}' --backend faulty -o new.yaml", 2, "say what fails"),
        ("--backend a --backend b -o new.yaml", 2, "give one --backend"),
        ("-o new.yaml", 2, "say what fails"),
    ],
)
def test_a_refusal_changes_no_file(plant, arguments, status, message):
    plant(wrong_if(""))
    Path("old.yaml").write_text(Path(written(chain("Abs"))).read_text())
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run(f"chef reduce case.yaml {arguments}")
    assert result.exit_code == status and message in result.stderr and "reducing" not in result.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_from_python():
    fixture = chef.fixture(chain("Abs", "Neg"), inputs={"x": np.arange(1230, 1246, dtype="f4").reshape(2, 8)})
    recipe = chef.reduce(fixture, lambda candidate: any((y == -1234).any() for y in candidate.outputs.values()))
    recipe.save("small.yaml")
    assert Path("small.yaml").read_text().splitlines()[-2:] == [
        "  - {type: Neg, inputs: [x], output: y}",
        "test: {inputs: {x: {values: [1234]}}, outputs: {y: {values: [-1234]}}}",
    ]
    with pytest.raises(chef.ChefError, match="nothing to reduce"):
        chef.reduce(chain("Abs"), lambda candidate: False)
