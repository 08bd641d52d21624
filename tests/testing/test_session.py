import shlex
from pathlib import Path

import pytest

import chef
from chef.testing.checks import consistency
from chef.testing.session import run_tests
from chef.testing.settings import Settings
from tests.testing.common import chain, cli, script, write

MATRIX = chain("$op", matrix={"op": ["Abs", "ReLU", "ReLU6", "Neg"]}, shape=[2])
MATRIX["test"] = {"inputs": {"x": {"values": [1, 7]}}, "outputs": {"t0": {"values": [1, 7]}}}


def listed(*arguments):
    return [line for line in cli("test", "-v", *arguments).stdout.splitlines() if line.endswith("]")]


def test_a_failure_comes_with_the_command_that_repeats_it():
    result = cli("test", write("my recipes/act.yaml", MATRIX), "--seed", 3)
    assert result.exit_code == 1
    assert result.stdout.endswith("check  passed  failed  skipped\nchef        2       2        0\n4 cases, 2 failed\n")
    assert (
        "1 of 2 elements differs, by up to 1 (allowed: 0.000701); at [1] it is 6.0, and should be 7.0" in result.stdout
    )
    command = shlex.split(result.stdout.split("repeat: ")[1].splitlines()[0])
    assert command == ["chef", "test", "my recipes/act.yaml", "-k", "act-ReLU6", "--seed", "3"]
    assert cli(*command[1:]).stdout.endswith("1 case, 1 failed\n")


@pytest.mark.parametrize(
    ("flags", "cases"),
    [
        (["-k", "relu"], "ReLU ReLU6"),
        (["-k", "act-ReLU"], "ReLU"),
        (["-k", "abs or relu and not 6"], "Abs ReLU"),
        (["-k", "(abs or relu) and not 6"], "Abs ReLU"),
        (["-k", "not (abs or relu)"], "Neg"),
        (["-k", "neg or ( (abs or relu) and (6) )"], "ReLU6 Neg"),
        (["--set", "op=Neg"], "Neg"),
    ],
)
def test_choosing_cases(flags, cases):
    assert [line.split()[1] for line in listed(write("act.yaml", MATRIX), *flags)] == [
        f"act-{op}" for op in cases.split()
    ]


def test_jobs_give_the_same_report():
    write("act.yaml", MATRIX)
    assert (
        cli("test", "-v", ".", "--backend", "numpy", "--jobs", 2).stdout
        == cli("test", "-v", ".", "--backend", "numpy").stdout
    )


def test_a_broken_file_is_one_failure():
    write("good.yaml", chain("Abs"))
    write("typo.yaml", chain("Abss"))
    Path("syntax.yaml").write_text("operands: [")
    Path("cut.tflite").write_bytes(bytes(chef.build(chain("Abs")))[:40])
    assert listed(".", "cut.tflite") == [
        "PASSED good [chef]",
        "FAILED syntax [chef]",
        "FAILED typo [chef]",
        "FAILED cut [chef]",
    ]


def test_no_kernel_is_a_skip_unless_the_recipe_expects_values():
    recipe = chain("Custom", check="warn")
    recipe["operands"]["t0"] = {"shape": [2, 8]}
    recipe["operations"][0]["custom_code"] = "Mine"
    assert listed(write("a.yaml", recipe), "--backend", "exec:false") == ["SKIPPED a [chef]", "SKIPPED a [exec:false]"]
    assert listed(write("b.yaml", recipe | {"test": {"outputs": {"t0": {"constant": 0}}}})) == ["FAILED b [chef]"]


def test_a_lossy_round_trip_fails(monkeypatch):
    monkeypatch.setattr(consistency, "read_model", lambda data: chef.build(chain("Neg")))
    assert "the round trip" in cli("test", write("abs.yaml", chain("Abs"))).stdout


def test_nothing_to_test_is_no_success():
    Path("empty").mkdir()
    assert cli("test").exit_code == 2
    for flags, message in (
        (["empty"], "no recipe"),
        (["absent.yaml"], "no such file"),
        ([write("abs.yaml", chain("Abs")), "-k", "neg"], "selects no case"),
        (["--suite", "fusio"], 'mean "fusion"'),
        (["abs.yaml", "--optimizer", "cp {in} x"], "has no {out}"),
    ):
        result = cli("test", *flags)
        assert result.exit_code == 1
        assert message in result.stderr


def test_a_suite_is_found_from_any_folder():
    assert listed("--suite", "ops", "-k", "AddN-float32") == ["PASSED AddN-float32 [chef]"]


def add_then(activation, leaves, outputs=("y",), **optimize):
    return {
        "operands": {"x": {"shape": [2, 8]}},
        "operations": [
            {"type": "Add", "inputs": ["x", 0.5], "output": "h"},
            {"type": activation, "inputs": ["h"], "output": "y"},
        ],
        "outputs": list(outputs),
        "test": {"optimize": {"passes": ["fuse-activation"], "leaves": leaves, **optimize}},
    }


FUSIONS = {
    "plain": add_then("ReLU", ["ADD"]),
    "shared": add_then("ReLU", "unchanged", outputs=["h", "y"]),
    "tanh": add_then("Tanh", "unchanged"),
    "ours": add_then("Tanh", ["Add"], target="numpy"),
}


def optimized(recipes=FUSIONS, check="optimize", **settings):
    results = run_tests([write(f"{name}.yaml", recipe) for name, recipe in recipes.items()], Settings(**settings))
    return {result.case: result.status for result in results if result.check == check}


def test_the_passes_must_leave_what_the_recipe_says():
    assert optimized() == dict.fromkeys(FUSIONS, "passed")
    wrong = {"more": add_then("ReLU", ["Add", "ReLU"]), "same": add_then("ReLU", "unchanged")}
    assert optimized(wrong) == dict.fromkeys(wrong, "failed")
    assert "it leaves Add, where Add, ReLU is expected" in cli("test", "more.yaml").stdout


def test_a_backend_runs_the_model_before_and_after():
    paths = [write(f"{name}.yaml", recipe) for name, recipe in FUSIONS.items()]
    assert [line for line in listed(*paths, "--backend", "litert") if "litert" in line] == [
        "PASSED plain [litert]",
        "PASSED plain [litert, optimized]",
        *(f"PASSED {name} [litert]" for name in ("shared", "tanh", "ours")),
    ]


class Breaks(chef.NodeTransform):
    def transform(self, node):
        raise RuntimeError("a fault of the pass")


def test_a_pass_that_raises_is_one_failure():
    assert optimized(passes=(Breaks,)) == dict.fromkeys(FUSIONS, "failed")


def test_an_optimizer_that_does_nothing_leaves_fusions_undone():
    assert optimized(optimizer="cp {in} {out}") == {
        "plain": "undone",
        "shared": "passed",
        "tanh": "passed",
        "ours": "skipped",
    }
    result = cli("test", "plain.yaml", "--optimizer", "cp {in} {out}", "--junit", "out.xml")
    assert result.exit_code == 0
    assert "UNDONE plain [optimize]\n    it leaves Add, ReLU, where Add is expected" in result.stdout
    assert 'type="undone"' in Path("out.xml").read_text()


@pytest.mark.parametrize(
    ("case", "activation", "status"),
    [("plain", "RELU", "passed"), ("plain", "NONE", "failed"), ("tanh", "TANH", "failed")],
)
def test_an_optimizer_must_keep_the_values(case, activation, status):
    add = {"type": "Add", "inputs": ["x", 0.5], "output": "y", "options": {"fused_activation_function": activation}}

    chef.build({"operands": {"x": {"shape": [2, 8]}}, "operations": [add]}, check="off").save("fused.tflite")
    command = script("swap.py", "import shutil, sys; shutil.copy('fused.tflite', sys.argv[2][2:])")
    assert optimized({case: FUSIONS[case]}, optimizer=command + " {in} -o{out}") == {case: status}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("true {in} {out}", "wrote no model"),
        ("false {in} {out}", "status 1"),
        ("touch {in} {out}", "not a TFLite model"),
    ],
)
def test_an_optimizer_that_gives_no_model_fails(command, message):
    result = cli("test", write("abs.yaml", chain("Abs")), "--optimizer", command)
    assert result.exit_code == 1
    assert message in result.stdout


@pytest.mark.parametrize("precision", ["float16", "int8", "int16"])
def test_under_a_precision_the_stated_outputs_are_real_numbers(precision):
    def status(last, **operands):
        test = {"inputs": {"x": {"values": [-1.3, 0.2, 2.1]}}, "outputs": {"t0": {"values": [1.3, 0.2, last]}}}
        recipe = chain("Abs", shape=[3], precision=precision, test=test)
        recipe["operands"] |= operands
        return listed(write("abs.yaml", recipe))[0].split()[0]

    assert status(2.1) == "PASSED"
    assert status(2.101) == "FAILED"  # the float32 form tells
    if precision == "int8":
        assert status(2.1, x={"shape": [3], "quant": {"scale": 0.01, "zero_point": 0}}) == "FAILED"  # clipped at 1.27


def test_float16_is_held_against_float32():
    recipe = chain("Square", "Sqrt", precision="float16", test={"inputs": {"x": {"uniform": [1, "$most"]}}})
    write("root.yaml", recipe | {"matrix": {"most": [200, 2000]}})  # whose square is beyond float16
    assert listed("root.yaml") == ["PASSED root-200 [chef]", "FAILED root-2000 [chef]"]


def test_parentheses_may_be_part_of_a_name():
    write("net (1).yaml", MATRIX)
    write("net 1.yaml", MATRIX)
    assert listed(".", "-k", "net (1) and abs") == listed(".", "-k", "(1)-abs") == ["PASSED net (1)-Abs [chef]"]


def test_a_layer_needs_a_backend():
    chef.build(chain("Abs", "Neg")).save("m.tflite")
    assert "only with a --backend" in cli("test", "m.tflite", "-k", "Neg").stderr


@pytest.mark.parametrize(("mode", "hint"), [(0o644, "not executable"), (0o755, "write ./my-runner")])
def test_a_program_in_the_current_folder_gets_a_hint(mode, hint):
    Path("my-runner").touch(mode)
    assert hint in cli("test", write("abs.yaml", chain("Abs")), "--backend", "exec:my-runner").stderr
