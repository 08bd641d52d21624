import json
import re
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest

import chef
from chef.cli import progress
from tests.testing.common import backend, chain, cli, write

OPS = chain("$op", matrix={"op": ["Abs", "ReLU", "Tanh"], "precision": ["float32", "int8"]}, precision="$precision")


def run(*flags, recipes=("ops.yaml",)):
    for path in recipes:
        write(path, OPS)
    return cli("test", *recipes, "--backend", backend({"RELU": "ABS"}, refused="TANH"), *flags)


def test_failures_of_one_cause_are_printed_once_with_a_count():
    shown = run().stdout
    assert shown.count("FAILED") == 1
    assert "2 cases like this (float32: 1, int8: 1); also ops-ReLU-int8" in shown
    assert run("-v").stdout.count("FAILED") == 2


def test_an_error_is_one_cause_for_all_ops_and_wrong_values_are_one_for_each():
    write("ops.yaml", OPS)
    assert cli("test", "ops.yaml", "--backend", "exec:sh -c 'echo cannot read $0; exit 3'").stdout.count("FAILED") == 1
    assert cli("test", "ops.yaml", "--backend", backend(output="y * 0")).stdout.count("FAILED") == 3


def test_silent_crashes_are_one_cause_for_each_op_unless_nothing_else_happens():
    write("ops.yaml", OPS)
    some = backend(output="y if 'ABS' in codes else __import__('os').abort()")
    assert cli("test", "ops.yaml", "--backend", some).stdout.count("FAILED") == 2
    assert cli("test", "ops.yaml", "--backend", "exec:sh -c 'kill -ABRT $$'").stdout.count("FAILED") == 1


def test_known_failures_are_in_markdown_and_not_on_the_terminal():
    assert "FAILED" not in run("--expect", "known", "--update-expect", "--report", "r.md").stdout
    assert "### Known: `ops-ReLU-float32`" in Path("r.md").read_text()


def test_json_has_every_result_and_a_recipe_and_a_command_that_fail_again():
    assert run("--report", "out/r.json").exit_code == 1
    report = json.loads(Path("out/r.json").read_text())
    assert (report["passed"], report["cases"], len(report["results"])) == (False, 6, 12)
    assert report["counts"]["altering.py:Altering"] == {"passed": 2, "failed": 2, "skipped": 2}
    _, failed = (result for result in report["results"] if result["status"] == "failed")
    assert (failed["op"], failed["precision"], failed["group"], failed["failure"]["kind"]) == (
        "ReLU",
        "int8",
        0,
        "values",
    )
    assert cli(*shlex.split(failed["commands"]["repeat"])[1:]).stdout.endswith("1 case, 1 failed\n")
    Path("again.yaml").write_text(failed["recipe"])
    assert failed["message"].splitlines()[0] in cli("test", "again.yaml", "--backend", "altering.py:Altering").stdout


def test_json_has_no_infinity():
    write("abs.yaml", chain("Abs"))
    cli("test", "abs.yaml", "--backend", backend(output="y * np.nan"), "--report", "r.json")
    assert json.loads(Path("r.json").read_text(), parse_constant=pytest.fail)["results"][1]["failure"]["size"] is None


def test_a_report_does_not_hold_the_weights_of_a_model():
    weights = [[0.123456, 0.654321], [0.234567, 0.765432]]
    recipe = chain("Abs", shape=[1, 2])
    recipe["operations"].append({"type": "FullyConnected", "inputs": ["t0", weights, None], "output": "y"})
    chef.build(recipe).save("net.tflite")
    cli("test", "net.tflite", "--backend", backend(output="y + 1"), "--report", "r.json")
    recipes = [result["recipe"] for result in json.loads(Path("r.json").read_text())["results"] if "recipe" in result]
    assert ["FullyConnected" in text for text in recipes] == [True, False, True]
    assert not any("654321" in text for text in recipes)


def test_junit_names_are_unique_across_folders_and_files():
    run("--junit", "out.xml", recipes=("a/x/ops.yaml", "b/x/ops.yaml", "b/x/ops.yml"))
    cases = [(case.get("classname"), case.get("name")) for case in ElementTree.parse("out.xml").iter("testcase")]
    assert len(set(cases)) == len(cases) == 36
    assert ("chef", "b/x/ops.yml/ops-Abs-int8") in cases


def test_junit_counts_a_known_failure_as_a_skip():
    run("--junit", "out.xml", "--expect", "known", "--update-expect")
    root = ElementTree.parse("out.xml").getroot()
    assert root.find(".//failure") is None and len(root.findall(".//skipped[@type='known']")) == 2


def test_in_markdown_names_stay_text():
    name = "@all ``` <b>|[x](y)"
    recipe = chain("ReLU")
    recipe["operands"]["t0"] = {"name": f"\n```\n# {name}"}
    cli("test", write(f"{name}.yaml", recipe), "--backend", backend({"RELU": "ABS"}, file="a|b.py"), "--report", "r.md")
    text = Path("r.md").read_text()
    assert "| `a\\|b.py:Altering` | 0 | 1 | 0 |" in text
    prose = re.sub(r"(?s)(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)", "", text)
    assert "### Failed:  on" in prose and not re.search(r"@all|<b>|\[x\]|`", prose)


def test_markdown_fits_one_comment():
    write("ok.yaml", chain("Abs"))
    noisy = [
        f"--backend=exec:sh -c 'yes {word} | head -c 9000 | tr -d \"\\n\"; exit 1'"
        for word in "abcdefghijklmnopqrstuvwx"
    ]
    cli("test", "ok.yaml", *noisy, "--report", "r.md")
    text = Path("r.md").read_text()
    assert len(text) < 65_536 and "more are left out" in text


@pytest.mark.parametrize("name", ["r.html", "r.md", "r.json"])
def test_a_report_replaces_only_a_report(name):
    assert run("--report", name).stdout == run("--report", name).stdout != ""
    Path(name).write_text("# My notes")
    result = run("--report", name)
    assert (result.stdout, Path(name).read_text()) == ("", "# My notes") and "is not replaced" in result.stderr


def test_an_unknown_suffix_is_refused_before_the_run():
    result = run("--report", "r.txt")
    assert result.stdout == "" and ".html, .md or .json" in result.stderr


def test_progress_goes_to_stderr(monkeypatch):
    assert run().stderr == ""
    monkeypatch.setattr(progress, "_SECONDS_IN_A_LOG", 0)
    assert run().stderr.splitlines()[-1].startswith("5 of 6 cases, 2 failed")
