from pathlib import Path

import pytest

from tests.testing.common import backend, chain, cli, write

OPS = chain("$op", matrix={"op": ["Abs", "Neg", "Sin", "Cos"]})
KNOWN = {"swaps": {"NEG": "ABS"}, "refused": "SIN"}


def run(*flags, recipes="my recipes", expect="ci/npu.expect", **faults):
    return cli("test", recipes, "--backend", backend(**faults), "--expect", expect, *flags)


def lines():
    return [line for line in Path("ci/npu.expect").read_text().splitlines() if not line.startswith("# Known")]


@pytest.fixture(autouse=True)
def recorded(in_an_empty_folder):
    write("my recipes/ops.yaml", OPS)
    assert run("--update-expect", **KNOWN).exit_code == 0


def test_the_file_has_a_sorted_line_for_each_failure_and_skip():
    assert lines() == [
        "'../my recipes/ops.yaml::ops-Neg' altering.py:Altering failed:values",
        "'../my recipes/ops.yaml::ops-Sin' altering.py:Altering skipped",
    ]


@pytest.mark.parametrize(
    ("faults", "status", "shown"),
    [
        (KNOWN, 0, []),
        (KNOWN | {"swaps": {"NEG": "ABS", "COS": "ABS"}}, 1, ["FAILED ops-Cos"]),
        (KNOWN | {"swaps": {"NEG": "ADD"}}, 1, ["FAILED ops-Neg"]),  # another kind
        ({"swaps": {"NEG": "ABS"}, "refused": "COS"}, 1, ["FAILED ops-Cos", "FIXED ops-Sin"]),
        ({"swaps": {"NEG": "ABS", "SIN": "COS"}}, 1, ["FAILED ops-Sin"]),
        ({"refused": "SIN"}, 0, ["FIXED ops-Neg"]),
        ({"refused": "NEG"}, 0, ["SKIPPED ops-Neg", "FIXED ops-Sin"]),
    ],
)
def test_only_a_change_for_the_worse_fails(faults, status, shown):
    result = run(**faults)
    assert result.exit_code == status
    assert [line.split(" [")[0] for line in result.stdout.splitlines() if line.endswith("Altering]")] == shown


def test_known_failures_do_not_excuse_a_backend_that_passes_nothing():
    assert "passed nothing: 1 failed" in run("-k", "Neg", **KNOWN).stdout
    assert run("-k", "Neg", **KNOWN).exit_code == 1


def test_the_folder_of_the_command_does_not_matter(monkeypatch):
    monkeypatch.chdir("my recipes")
    assert run(recipes="ops.yaml", expect="../ci/npu.expect", **KNOWN).exit_code == 0


def test_an_id_in_two_folders_is_two_cases():
    write("my recipes/more/ops.yaml", OPS)
    assert "FAILED more/ops-Neg" in run(**KNOWN).stdout


def test_an_update_keeps_comments_and_what_did_not_run():
    neg, sin = lines()
    gone = neg.replace("Neg", "Gone")
    typed = ["# Ours.", sin, "# Ticket 7:", f"{neg}  # in the driver", gone, "ops::Abs-int8 other skipped", "# End."]
    Path("ci/npu.expect").write_text("\ufeff" + "\r\n".join(typed))
    run("--update-expect", "-k", "Sin or Abs")
    assert lines() == [typed[0], gone, *typed[2:4], *typed[5:]]
    run("--update-expect", **KNOWN)
    assert lines() == [typed[0], *typed[2:4], sin, *typed[5:]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a::b npu failed:valus", 'npu.expect:1:10: an outcome cannot be "failed:valus"'),
        ("\nimport chef", "npu.expect:2:1: a line has a case"),
        ("'a::b npu skipped", "no closing quotation"),
        ("a::b npu skipped\na::b npu failed:crash", "another outcome"),
    ],
)
def test_a_wrong_file_is_refused_and_not_replaced(text, message):
    Path("ci/npu.expect").write_text(text)
    result = run("--update-expect")
    assert result.exit_code == 1 and message in result.stderr
    assert Path("ci/npu.expect").read_text() == text


def test_wrong_usage():
    assert "--update-expect makes it" in run(expect="absent").stderr
    assert cli("test", "my recipes", "--update-expect").exit_code == 2
