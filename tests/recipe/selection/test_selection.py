"""`--suite`, `-k`, `--set` and `--profile`, in each command that takes them."""

from pathlib import Path

import pytest

import chef
from chef.analysis.precisions import precisions
from chef.recipe.suites import suite_folder
from tests.testing.common import backend, chain, cli, write

pytestmark = pytest.mark.filterwarnings("ignore::chef.ChefWarning")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=["test", "build", "fixture"])
def chosen(request):
    def ids(*flags):
        result = cli(request.param, *flags, *(["-v"] if request.param == "test" else ["-o", "out"]))
        if result.exit_code:
            return result.stderr
        if request.param == "test":
            return [line.split()[1] for line in result.stdout.splitlines() if line.endswith("[chef]")]
        return [Path(line).name.removesuffix(".tflite") for line in result.stdout.splitlines()]

    return ids


def test_set_selects_in_a_suite(chosen):
    assert chosen("--suite", "ops", "-k", "Sin- or Abs and not hlo", "--set", "precision=int8") == ["Abs-int8"]
    assert "selects no case" in chosen("--suite", "ops", "-k", "Sin-", "--set", "precision=int8")
    assert chosen("--suite", "workloads", "-k", "mixed-signs", "--set", "precision=uint8") == ["mixed-signs"]


def test_a_whole_id_selects_no_case_of_another_file(chosen):
    assert chosen("--suite", "ops", "-k", "Conv2D-int8") == ["Conv2D-int8"]
    assert len(chosen("--suite", "ops", "-k", "conv2d-int8")) == 4


def test_a_suite_is_not_built_in_place():
    assert (
        cli("build", "--suite", "ops").exit_code == cli("build").exit_code == cli("fixture", "-o", "x").exit_code == 2
    )
    assert cli("build", "--suite", "ops", "-k", "Abs-int8", "-o", "one.tflite").stdout == "one.tflite\n"


POOLS = {
    "matrix": {"stride": [1, 2], "act": ["NONE", "RELU"], "size": [4, 9], "precision": ["float32", "int8"]},
    "precision": "$precision",
    "operands": {"x": {"shape": [1, "$size", 4, 2]}},
    "operations": [
        {
            "type": "MaxPool2D",
            "inputs": ["x"],
            "output": "y",
            "options": {"filter_height": 2, "filter_width": 2, "stride_h": "$stride", "activation": "$act"},
        }
    ],
}


def test_a_profile_selects_by_op_precision_option_and_size(chosen):
    write("recipes/pool.yaml", POOLS)
    write("recipes/abs.yaml", chain("Abs"))
    write("recipes/two.yaml", chain("Abs", "Neg"))
    write("recipes/deep.yaml", chain("Abs", shape=[1, 1, 1, 2, 2]))
    Path("npu.yaml").write_text(
        "ops:\n  MAX_POOL_2D: {precision: int8, options: {stride_h: [2, 3], activation: relu}}\n  Abs:\n"
        "max_rank: 4\nmax_size: 8\n"
    )
    assert chosen("recipes", "--profile", "npu.yaml") == ["abs", "pool-2-RELU-4-int8"]
    assert chosen("recipes/two.yaml", "--profile", "npu.yaml") == "--profile npu.yaml selects no case\n"


def test_a_skip_inside_a_profile_fails_and_the_layers_of_a_model_count():
    chef.build(chain("Abs", "Neg", "Sin")).save("net.tflite")
    Path("npu.yaml").write_text("ops: {Abs: , Neg: }")
    shown = cli("test", "net.tflite", "--profile", "npu.yaml", "--backend", backend(refused="NEG"), "-v").stdout
    assert [line.split(" [")[0] for line in shown.splitlines() if line.endswith("]")] == [
        "PASSED net-0-Abs",
        "FAILED net-1-Neg",
    ]
    assert "its profile has this case" in shown


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ops: {Conv2d: , Convolution: }", 'npu.yaml:1:17: there is no op "Convolution"'),
        ("ops: {Add: {precision: [int9]}}", 'npu.yaml:1:25: precision cannot be "int9"'),
        ("ops: {Conv2D: {options: {strid_h: 1}}}", 'Did you mean "stride_h"'),
        ("ops: {Conv2D: {options: {padding: [SAME, FULL]}}}", 'padding cannot be "FULL"'),
        ("ops: {Abs: {options: {padding: SAME}}}", 'no option "padding"'),
        ("ops: {Add: , ADD: }", "repeats the op Add"),
        ("max_rank: -1", "npu.yaml:1:11: max_rank"),
        ("max_ranks: 4", 'Did you mean "max_rank"'),
        ("ops: [Add]", "must be a mapping"),
        ("{}", "states nothing"),
    ],
)
def test_a_wrong_profile(text, message):
    Path("npu.yaml").write_text(text)
    result = cli("test", "--suite", "ops", "--profile", "npu.yaml")
    assert result.exit_code == 1 and message in result.stderr


@pytest.mark.parametrize(
    "op", ["Conv2D", "FullyConnected", "Add", "Gather", "Less", "ArgMax", "EmbeddingLookup", "LSTM"]
)
def test_each_operator_has_the_precision_that_its_recipe_states(op):
    for case in chef.cases(suite_folder("ops") / f"{op}.yaml"):
        assert set(precisions(case.build()).values()) == {case.params["precision"]}, case.id


def test_plain_integers_are_no_float32():
    recipe = chain("Neg")
    recipe["operands"]["x"]["type"] = "int32"
    assert list(precisions(chef.build(recipe)).values()) == ["int32"]
