import json
import shlex
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import chef
from chef.cli.main import main
from tests.inspection.models import chain, codes, loops, named, residual


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    residual().save("m.tflite")


def run(line, status=0):
    result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def test_show():
    assert "5 operators, 11 tensors" in run("show m.tflite")
    assert json.loads(run("show m.tflite --json"))["totals"]["operators"] == 5
    assert run("show m.tflite --format mermaid").startswith("flowchart TD")
    run("show m.tflite -o m.dot")
    assert Path("m.dot").read_text() == run("show m.tflite --format dot")


def test_show_takes_a_case_of_a_recipe():
    Path("r.yaml").write_text(
        "matrix: {op: [Neg, Abs]}\noperands: {x: {shape: [2]}}\noperations: [{type: $op, inputs: [x], output: y}]"
    )
    assert "1 Abs" in run("show r.yaml --set op=Abs")


def test_diff_exits_with_1_on_a_difference():
    chain([("MUL", 100), "NEG"]).save("a.tflite")
    chain([("MUL", 101), "NEG"]).save("b.tflite")
    assert run("diff a.tflite a.tflite --strict") == ""
    assert run("diff a.tflite b.tflite", 1).startswith('operator 0 (Mul): input2 "c0": 2 of 2 values differ')
    assert run("diff a.tflite b.tflite --run", 1).startswith('first to diverge: "t0" of operator 0 (Mul)')
    assert run("diff a.tflite b.tflite --run --tolerance 0.02") == ""
    np.save("zeros.npy", np.zeros(2, np.float32))
    assert run("diff a.tflite b.tflite --run --input x=zeros.npy") == ""


@pytest.mark.parametrize("output", ["part.tflite", "part.yaml", "part.recipe"])
def test_extract_writes_what_the_suffix_says(output):
    for cut in ("--op 1-2", "--from first --to sum"):
        assert run(f"extract m.tflite {cut} -o {output} --brief --force") == f"{output}\n"
        assert chef.diff(output, chef.extract("m.tflite", op=range(1, 3)), strict=True) == []


@pytest.mark.parametrize("output", ["part.tflite", "part.yaml"])
def test_extract_with_random_weights_changes_only_the_weights(output):
    run(f"extract m.tflite --op 4 -o {output} --weights random")
    (line,) = chef.diff(chef.extract("m.tflite", op=4), output)
    assert 'weights "w3"' in line and "of 144 values differ" in line
    assert sorted(path.name for path in Path().iterdir()) == ["m.tflite", output]


def test_a_recipe_has_the_values_that_reach_its_cut():
    chain([("MUL", 3), "NEG", ("ADD", 1)]).save("c.tflite")
    np.save("x.npy", np.float32([1, -2]))
    run("extract c.tflite --op 2 -o given.yaml --input x=x.npy")
    assert chef.run("given.yaml")["y"].tolist() == [-2, 7]
    Path("seeded.yaml").write_text(run("extract m.tflite --from first --from w3 --to y --seed 5 -o -"))
    assert chef.run("seeded.yaml")["y"].tolist() == chef.run("m.tflite", seed=5)["y"].tolist()
    assert "test:" not in run("extract m.tflite --op 4 --weights random -o -")


def test_a_model_that_cannot_run_is_cut_all_the_same():
    chain(["CONCAT_EMBEDDINGS", "NEG"]).save("c.tflite")
    assert "the recipe gets seeded inputs" in run("extract c.tflite --op 1 -o part.yaml")
    assert codes(chef.build("part.yaml")) == ["NEG"]


def test_extract_a_called_graph_to_stdout():
    loops().save("loops.tflite")
    Path("body.yaml").write_text(run("extract loops.tflite --graph double -o -"))
    body = chef.build("body.yaml")
    assert codes(body) == ["ADD", "MUL"] and named(body, "x") in body.subgraphs[0].inputs


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("extract m.tflite --to secnod -o p.tflite", 1, 'Did you mean "second"?'),
        ("extract m.tflite --op 0 -o taken.yaml", 1, "--force replaces it"),
        ("extract m.tflite --op 0 -o m.tflite", 2, "would replace what it is cut from"),
        ("extract m.tflite --op 3-1 -o p.tflite", 2, "a range such as 3-5"),
        ("extract m.tflite --op 1 --to y -o p.tflite", 2, "not both"),
        ("extract m.tflite --op 1 --input x=x.npy -o p.tflite", 2, "--input is for a recipe"),
        ("extract m.tflite -o p.tflite", 2, "say what to cut"),
        ("diff m.tflite missing.tflite", 1, "missing.tflite: cannot read"),
        ("diff m.tflite m.tflite --tolerance 1", 2, "need --run"),
        ("diff m.tflite m.tflite --run --tolerance -1", 1, "0 or more"),
        ("show m.tflite --json --format dot", 2, "contradicts"),
    ],
)
def test_refusals_write_nothing(line, status, message):
    Path("taken.yaml").write_text("mine")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in run(line, status)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


MATRIX = "matrix: {op: [Neg, Abs]}\noperands: {x: {shape: [2]}}\noperations: [{type: $op, inputs: [x], output: y}]"


def test_diff_takes_a_case_of_a_recipe():
    Path("r.yaml").write_text(MATRIX)
    chef.build("r.yaml", {"op": "Abs"}).save("abs.tflite")
    assert run("diff r.yaml abs.tflite --set op=Abs") == ""
    assert "Neg" in run("diff abs.tflite r.yaml --set op=Neg", 1)
    assert "first to diverge" in run("diff r.yaml abs.tflite --set op=Neg --run", 1)
    assert "both files are models" in run("diff m.tflite m.tflite --set op=Abs", 2)


@pytest.mark.parametrize(
    "line",
    [
        "show r.yaml --set op=Abs -o r.yaml",
        "show m.tflite -o m.tflite",
        "show m.tflite -o r.yaml",
        "show m.tflite -o m.png",
        "optimize r.yaml --set op=Abs -o r.yaml",
        "optimize m.tflite -o new.recipe",
        "optimize m.tflite -o -",
    ],
)
def test_no_file_gets_what_its_name_denies(line):
    Path("r.yaml").write_text(MATRIX)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    run(line, 2)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_listing_does_not_replace_a_json_recipe():
    Path("r.json").write_text("{}")
    assert "is not replaced" in run("show r.json -o r.json", 1)
    assert Path("r.json").read_text() == "{}"


def test_extract_explains_numbers():
    assert "give it once" in run("extract m.tflite --op 1 --op 2 -o part.tflite", 2)
    assert 'write "#3"' in run("extract m.tflite --to 3 -o part.tflite", 1)
    for op in "12", slice(1, 2), 1.5:
        with pytest.raises(chef.ChefError, match="goes by its number"):
            chef.extract("m.tflite", op=op)


def test_python_extracts_a_recipe_with_the_values_that_reach_it():
    whole = chain([("MUL", 3), "NEG", ("ADD", 1)])
    np.save("x.npy", x := np.float32([1, -2]))
    for run_on in [x], {"x": x}, {"x": Path("x.npy")}:
        assert chef.run(chef.extract(whole, op=2, recipe=True, run_on=run_on))["y"].tolist() == [-2, 7]
    with pytest.raises(chef.ChefError, match="for a recipe of the first graph"):
        chef.extract(whole, op=2, run_on=[x])


@pytest.mark.parametrize("weights", ["keep", "random"])
def test_python_extracts_what_the_command_writes(weights):
    recipe = chef.extract("m.tflite", op=range(1, 3), weights=weights, recipe=True, brief=True, seed=4)
    assert str(recipe) == run(f"extract m.tflite --op 1-2 --weights {weights} --brief --seed 4 -o -")
    run(f"extract m.tflite --op 1-2 --weights {weights} -o part.tflite")
    model = chef.extract("m.tflite", op=range(1, 3), weights=weights)
    assert bytes(model) == Path("part.tflite").read_bytes()
    assert (b"first" in bytes(model)) == ("first" in str(recipe)) == (weights == "keep")
