"""The records that `chef test` gives for each kind of failure."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import chef
from chef.recipe import batch
from chef.testing.checks import consistency
from chef.testing.fixtures import batch as fixture_batch
from chef.testing.reports.text import message_of
from chef.testing.session import run_tests
from chef.testing.settings import Settings
from tests.testing.common import ACCUMULATOR, backend, chain, cli, int8, result_on, script, write

BACKEND = """
import os, time
import chef

class Faulty(chef.Backend):
    def run(self, data, samples):
        model = chef.load(data)
        codes = [operator.code for operator in model.operators()]
        if "SIN" in codes:
            os.abort()
        if "COS" in codes:
            time.sleep(600)
        if "CEIL" in codes:
            raise KeyError("key")
        for operator in model.operators():
            operator.code = {"NEG": "ABS", "ROUND": "FLOOR"}.get(operator.code, operator.code)
        runtime = chef.Runtime(model)
        runs = [list(runtime.run(inputs).values()) for inputs in samples]
        if "CALL_ONCE" in codes:
            runs[-1][0] += 2
        if "QUANTIZE" in codes:
            runs[0][0] += 3
        if "SQUARE" in codes:
            return [[y.astype("f8") for y in run] for run in runs]
        return [[y[:1] for y in run] for run in runs] if "EXP" in codes else runs
"""


@pytest.fixture
def faulty(monkeypatch):
    script("faulty.py", BACKEND)
    Path("faulty-1.dist-info").mkdir()
    Path("faulty-1.dist-info/METADATA").write_text("Name: faulty\nVersion: 1\n")
    Path("faulty-1.dist-info/entry_points.txt").write_text("[chef.backends]\nfaulty = faulty:Faulty\n")
    monkeypatch.syspath_prepend(Path.cwd())


def fed(*ops, x=(1, -3), **more):
    recipe = chain(*ops, shape=[len(x)], **more)
    recipe["test"] = {"inputs": {"x": {"values": list(x)}}, **recipe.get("test", {})}
    return recipe


def failures(recipes, jobs=1, **settings):
    """By case."""
    paths = [write(f"{name}.yaml", recipe) for name, recipe in recipes.items()]
    results = list(run_tests(paths, Settings(**settings), jobs))
    assert all((result.failure is None) == (result.status in ("passed", "skipped")) for result in results)
    return {result.case: result.failure for result in results if result.failure}


def cause(failure):
    return failure.kind, failure.operator, failure.tensor, failure.size


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_fault_of_a_backend(faulty, jobs):
    quantized = fed("Quantize")
    quantized["operands"]["t0"] = int8(0.5)
    recipes = {op: fed(op) for op in ("Abs", "Neg", "Square", "Exp", "Sin", "Cos", "Ceil")}
    recipes |= {"steps": quantized, "inner": fed("Abs", "Neg", "ReLU6")}
    found = failures(recipes, jobs, backends=("faulty",), timeout=2)
    assert {case: cause(failure) for case, failure in found.items()} == {
        "Neg": ("values", ("Neg", None), "t0", 2),  # |1| for -1
        "steps": ("values", ("Quantize", None), "t0", 3),
        "inner": ("values", ("Neg", 1), "t1", 6),  # |3| for -3
        "Square": ("shape", ("Square", None), "t0", None),
        "Exp": ("shape", ("Exp", None), "t0", None),
        "Sin": ("crash", ("Sin", None), None, None),
        "Cos": ("timeout", ("Cos", None), None, None),
        "Ceil": ("error", ("Ceil", None), None, None),
    }
    assert found["steps"].outputs[0].difference.in_steps
    assert found["Exp"].outputs[0].difference == (("float32", (1,)), ("float32", (2,)))
    assert [(wrong.name, wrong.difference.error) for wrong in found["inner"].outputs] == [("t2", 3)]


def test_the_cause_is_the_operator_that_is_wrong_in_itself(faulty):
    recipe = fed("Round", "Mul", "Neg", x=[0.75, 100.0])
    recipe["operations"][1]["inputs"].append([10.0, 0.5])
    # Round is off by 1, which 2% of 100 allows. Mul is right, and makes 10 of that. Neg gives 50 for -50.
    [failure] = failures({"net": recipe}, backends=("faulty",), tolerance=0.02).values()
    assert (failure.first.operator, failure.first.difference.error) == (("Mul", 1), 10)
    assert cause(failure) == ("values", ("Neg", 2), "t2", 100)
    assert (
        "first to be wrong in itself: operator 2 (Neg)"
        in cli("test", "net.yaml", "--backend", "faulty", "--tolerance", 0.02).stdout
    )


def test_a_fault_in_a_later_run_is_not_blamed_on_the_reading_of_state(faulty):
    [failure] = failures({"state": ACCUMULATOR}, backends=("faulty",)).values()
    assert (failure.tensor, failure.size, failure.first.sample) == ("y", pytest.approx(2), 2)


@pytest.mark.parametrize("steps, status", [(1, "drifted"), (2, "failed")])
def test_an_allowed_step_may_reach_the_next_run_through_a_variable(steps, status):
    handle = {"type": "VarHandle", "output": "v", "options": {"shared_name": "v"}}
    start = [handle, {"type": "AssignVariable", "inputs": ["v", int8(1, values=[0] * 4)]}]
    recipe = {
        "operands": {"x": int8(1, shape=[4]), "last": int8(1, shape=[4]), "t": int8(1)},
        "operations": [
            {"type": "CallOnce", "options": {"init": "start"}},
            handle,
            {"type": "ReadVariable", "inputs": ["v"], "output": "last"},
            {"type": "Dequantize", "inputs": ["last"], "output": "y"},
            {"type": "ReLU", "inputs": ["x"], "output": "t"},
            {"type": "AssignVariable", "inputs": ["v", "t"]},
        ],
        "graphs": {"start": {"operations": start}},
    }
    result = result_on(backend(input=f"np.minimum(x, 127 - {steps}) + np.int8({steps})", steps=1), recipe)
    assert result.status == status
    assert steps == 1 or result.failure.operator == ("ReLU", 4)


def test_a_layer_that_crashes_is_named(faulty):
    chef.build(chain("Abs", "Sin")).save("net.tflite")
    _, whole, _, layer = run_tests([Path("net.tflite")], Settings(("faulty",)))
    assert cause(whole.failure) == ("crash", None, None, None)
    assert cause(layer.failure) == ("crash", ("Sin", 1), None, None)


@pytest.mark.parametrize(
    ("line", "kind"), [("kill -ABRT $$", "crash"), ("sleep 600", "timeout"), ("exit 3", "error"), ("true", "error")]
)
def test_each_end_of_a_program(line, kind):
    backend, optimizer = f"exec:sh -c '{line}'", f"sh -c '{line}' {{in}} {{out}}"
    for settings in {"backends": (backend,)}, {"optimizer": optimizer}:
        assert cause(failures({"abs": fed("Abs")}, timeout=1, **settings)["abs"]) == (kind, ("Abs", None), None, None)


def test_faults_without_a_backend():
    recipes = {
        "typo": fed("Abss"),
        "stated": fed("Abs", "Neg", test={"outputs": {"t1": {"values": [-1, -3.5]}}}),
        "left": fed("Sin", "Cos", test={"optimize": {"leaves": ["Sin"]}}),
    }
    assert {case: cause(failure) for case, failure in failures(recipes).items()} == {
        "typo": ("error", None, None, None),
        "stated": ("values", ("Neg", 1), "t1", 0.5),
        "left": ("leftovers", ("Cos", None), None, None),
    }


def test_a_lossy_round_trip(monkeypatch):
    monkeypatch.setattr(consistency, "read_model", lambda data: chef.build(fed("Neg")))
    assert failures({"abs": fed("Abs")})["abs"].kind == "round-trip"


def test_an_optimizer_that_changes_the_model():
    def replaced_by(other, x):
        chef.build(other).save("other.tflite")
        return failures({"abs": fed("Abs", x=x)}, optimizer="sh -c 'cp other.tflite $1' {in} {out}")["abs"]

    assert cause(replaced_by(fed("ReLU"), [1, -3])) == ("values", ("Abs", None), "t0", 3)
    seeded = replaced_by(fed("ReLU"), [1, 3])
    assert cause(seeded)[:3] == ("values", ("Abs", None), "t0") and 0 < seeded.size <= 8
    assert "on seeded inputs" in seeded.reason
    assert replaced_by(fed("Abs", "Abs"), [1, 3]).kind == "shape"


def test_a_mismatch_has_its_failure_and_can_be_pickled():
    with pytest.raises(AssertionError) as caught:
        chef.fixture(fed("Abs")).check(np.float32([1, 3.25]))
    copy = pickle.loads(pickle.dumps(caught.value))
    assert cause(copy.failure) == ("values", ("Abs", None), "t0", 0.25)
    assert str(copy) == str(caught.value)


@pytest.mark.parametrize("jobs", [1, 2])
def test_warnings_keep_their_codes(jobs):
    recipe = chain("Abs", "Neg", "ReLU", check="warn")
    recipe["operands"]["t0"] = {"shape": [16]}
    paths = [write(f"{name}.yaml", recipe) for name in "ab"]
    settings = batch.Settings()
    built = batch.build_all(batch.plan(paths, None, settings)[0], settings, jobs)
    saved = fixture_batch.save_all(paths, fixture_batch.Settings(Path("out")), jobs)
    tested = list(run_tests(paths, Settings(), jobs))
    for records, codes in (built, {"wrong"}), (saved, {"wrong", "weak"}), (tested, {"wrong"}):
        assert [{warning.code for warning in each.warnings} for each in records] == [codes, codes]
    assert message_of(tested[0]).startswith(f"warning: {tested[0].warnings[0].text}")


def test_an_error_in_a_batch_names_its_file_once():
    write("typo.yaml", chain("Abss"))
    write("nan.yaml", chain("Abs", test={"inputs": {"x": {"values": [1, 2, 3]}}}))
    write("good.yaml", chain("Abs"))
    Path("cut.tflite").write_bytes(bytes(chef.build("good.yaml"))[:40])
    chef.build("good.yaml").save("m.tflite")
    for line in (
        "build typo.yaml",
        "fixture typo.yaml",
        "fixture nan.yaml",
        "fixture cut.tflite",
        "fixture m.tflite --set a=1",
        "fixture good.yaml --signature absent",
    ):
        error, file = cli(*line.split(), "-o", "out/").stderr, line.split()[1]
        assert error.startswith(f"{file}:") and error.count(file) == 1, line
