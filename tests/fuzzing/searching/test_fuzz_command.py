import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from tests.fuzzing.faulty import faulty
from tests.testing.common import cli


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def fuzz(*words):
    return cli("fuzz", *words)


def found():
    return sorted(path.stem for path in Path("fuzz").glob("*.yaml"))


def table(output):
    """The last row of counts."""
    header, *rows = [line.split() for line in output.splitlines() if re.match(r"check|\S+:Faulty  ", line)]
    return {name: int(cell.replace(",", "")) for name, cell in zip(header[:1:-1], rows[-1][::-1])}


def test_a_right_backend_passes_and_nothing_is_written():
    done = fuzz("--backend", "numpy", "--count", 60)
    assert (done.exit_code, "no finding" in done.stdout, Path("fuzz").exists()) == (0, True, False)


def test_a_fault_is_one_short_recipe_whose_comment_repeats_it():
    backend = faulty("op.code == 'MAX_POOL_2D' and options['stride_w'] > 1")
    done = fuzz("--backend", backend, "--op", "MaxPool2D", "--count", 120)
    assert (done.exit_code, done.stdout.count("FAILED"), found()) == (1, 1, ["MaxPool2D-float32-stride"])
    assert f"{table(done.stdout)['failed']} cases like this" in done.stdout
    lines = Path("fuzz/MaxPool2D-float32-stride.yaml").read_text().splitlines()
    assert sum(not line.startswith("#") for line in lines) <= 10
    (command,) = re.findall(r"(?m)^# Repeat: chef (.*)", "\n".join(lines))
    assert f"repeat: chef {command}" in done.stdout
    assert cli(*shlex.split(command)).exit_code == 1
    assert cli("test", "fuzz", "--backend", "litert").exit_code == 0


def test_a_common_fault_does_not_hide_a_rare_one_of_the_same_op():
    backend = faulty("op.code == 'CONCATENATION' and (options['axis'] < 0 or len(op.inputs) > 4)")
    fuzz("--backend", backend, "--op", "Concatenation", "--precision", "float32", "--count", 150)
    assert found() == ["Concatenation-float32-axis", "Concatenation-float32-operands"]


def test_a_crash_is_a_finding_and_is_then_mostly_avoided():
    backend = faulty(crashes="op.code == 'NEG'")
    done = fuzz("--backend", backend, "--op", "Neg", "--op", "Abs", "--precision=float32", "--operators=1", "--count=4")
    assert found() == ["Neg-float32-crash"]
    assert (table(done.stdout)["passed"], table(done.stdout)["failed"]) == (2, 2)


def test_a_failure_that_a_fresh_process_does_not_have_is_no_finding():
    done = fuzz("--backend", faulty("self.runs == 5"), "--op", "Abs", "--precision", "float32", "--count", 8)
    assert (done.exit_code, found(), table(done.stdout)["unconfirmed"]) == (0, [], 1)
    assert "UNCONFIRMED Abs-float32-0-4" in done.stdout


@pytest.mark.parametrize("operators, count", [(1, 900), (3, 700)])
def test_it_learns_what_the_backend_declines(operators, count):
    backend = faulty(declines="op.code != 'ABS' or x.rank > 2")
    ops = [word for op in ("Abs", "Neg", "Sin", "Tanh") for word in ("--op", op)]
    fuzz(
        "--backend", backend, *ops, "--precision=float32", "--operators", operators, "--count", count, "--report=r.json"
    )
    statuses = [result["status"] for result in json.loads(Path("r.json").read_text())["results"]]
    assert statuses[:100].count("passed") < 20
    assert statuses[-100:].count("passed") > 65


def test_a_backend_that_declines_everything_fails_the_run():
    done = fuzz("--backend", faulty(declines="True"), "--op", "Abs", "--count", 10)
    assert (done.exit_code, "passed nothing: it skips every case, as in: not here" in done.stdout) == (1, True)


def test_within_a_profile_a_refusal_is_a_finding():
    Path("npu.yaml").write_text("ops: {Abs: {precision: float32}}\nmax_rank: 4\n")
    done = fuzz("--backend", faulty(declines="x.rank == 4"), "--profile", "npu.yaml", "--operators", 1, "--count", 30)
    assert (done.exit_code, found()) == (1, ["Abs-float32-refusal"])
    assert "--profile npu.yaml" in Path("fuzz/Abs-float32-refusal.yaml").read_text()


def test_any_number_of_jobs_gives_the_same_cases_and_findings():
    backend = faulty("op.code == 'SUB' and x.rank > 4", declines="op.code == 'NEG'")
    words = ["--backend", backend, "--op=Sub", "--op=Neg", "--precision=float32", "--operators=1-2", "--count=300"]
    runs = []
    for jobs in 1, 2:
        fuzz(*words, "--jobs", jobs, "--report", "r.json")
        runs.append([(each["case"], each["status"]) for each in json.loads(Path("r.json").read_text())["results"]])
    assert runs[0] == runs[1]
    assert (len(runs[0]), found()) == (300, ["Sub-float32-rank"])


def test_an_expect_file_lets_a_known_finding_pass_and_reports_have_it():
    words = ["--op=Abs", "--op=Neg", "--precision=float32", "--operators=1", "--count=10", "--expect=known.expect"]
    assert fuzz("--backend", faulty("op.code == 'ABS'"), *words, "--update-expect").exit_code == 0
    assert "fuzz::Abs-float32 faulty.py:Faulty failed:values" in Path("known.expect").read_text()
    done = fuzz("--backend", faulty("True"), *words, "--seed=1", "--report=r.html", "--report=r.md")
    assert (done.exit_code, re.findall(r"(?m)^(KNOWN|FAILED) (\S+)", done.stdout)) == (
        1,
        [("KNOWN", "Abs-float32"), ("FAILED", "Neg-float32")],
    )
    assert "chef fuzz failed" in Path("r.md").read_text()
    assert "type: Neg" in Path("r.html").read_text()


def test_a_file_of_the_same_name_stays():
    Path("fuzz").mkdir()
    Path("fuzz/Abs-float32.yaml").write_text("mine")
    fuzz("--backend", faulty("True"), "--op=Abs", "--precision=float32", "--count=1")
    assert (found(), Path("fuzz/Abs-float32.yaml").read_text()) == (["Abs-float32", "Abs-float32.2"], "mine")


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
@pytest.mark.parametrize("jobs", [1, 2])
def test_an_interrupt_keeps_what_was_found(jobs):
    words = ["--backend", faulty("op.code == 'ABS'"), "--op=Abs", "--op=Neg", "--precision=float32", "--operators=1"]
    command = [sys.executable, "-m", "chef", "fuzz", *words, "--seconds=120", f"--jobs={jobs}", "--report=r.md"]
    # A shell's background job ignores the signal, and so would its children.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, start_new_session=True, preexec_fn=listen
    ) as process:
        while not found() and process.poll() is None:
            time.sleep(0.05)
        time.sleep(0.2)
        os.killpg(process.pid, signal.SIGINT)
        printed = process.stdout.read()
    assert (process.returncode, "FAILED Abs-float32" in printed, "1 finding in fuzz" in printed) == (1, True, True)
    assert "Abs-float32" in Path("r.md").read_text()


def test_written_cases_feed_the_other_commands():
    assert fuzz("--count", 12, "--precision", "int8", "-o", "cases").stdout == "12 cases in cases\n"
    assert cli("fixture", "cases", "--format", "c", "-o", "fixtures").exit_code == 0
    assert len(list(Path("fixtures").glob("*/manifest.json"))) == 12
    assert "12 cases, none failed" in cli("test", "cases", "--backend", "numpy").stdout


@pytest.mark.parametrize(
    "words, message",
    [
        (["--op", "Conv"], 'there is no op "Conv"'),
        (["--op", "BatchNorm"], "BatchNorm cannot be drawn"),
        (["--op", "Sin", "--precision", "int8"], "Sin has float32, float16"),
        (["--precision", "int9"], 'there is no precision "int9"'),
        (["--operators", "5-2"], "a range has its lower end first"),
        (["--operators", "many"], 'cannot be "many"'),
        (["--backend", "littert"], 'Did you mean "litert"'),
        (["--backend", "absent.module:Class"], "does not start"),
        (["--report", "r.html"], "need a --backend"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(words, message):
    done = fuzz(*words)
    assert (bool(done.exit_code), message in done.stderr, Path("fuzz").exists()) == (True, True, False), done.stderr


def test_one_fault_of_many_elementwise_ops_is_few_findings_that_name_them_all():
    ops = ["Add", "Sub", "Mul", "Maximum", "Minimum", "SquaredDifference"]
    words = [*(f"--op={op}" for op in ops), "--precision=float32", "--operators=1", "--count=250"]
    done = fuzz("--backend", faulty("op.outputs[0].rank > 4"), *words)
    assert (len(found()), [op for op in ops if op not in done.stdout]) == (3, [])
