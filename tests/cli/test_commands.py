import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import chef
from chef.cli.main import main
from tests.recipe.recipes import tensors, written

SCALE = """
    operands:
      x: {shape: [2]}
      w: {shape: [40], gaussian: [0, 1]}
    operations:
      - {type: Mul, inputs: [x, 2], output: twice}
      - {type: Neg, inputs: [twice], output: y}
    outputs: [y, w]
"""
MATRIX = (
    "matrix: {op: [Abs, Neg], n: [1, 2]}\noperands: {x: {shape: [$n]}}\noperations: [{type: $op, input: x, output: y}]"
)
TFLCHEF = """
    operand { name: "x" shape { dim: 99 } } operand { name: "y" shape { dim: 99 } }
    operand { name: "w" shape { dim: 99 } filler { tag: "gaussian" arg: "0" arg: "1" } }
    operation { type: "Add" input: "x" input: "w" output: "y" } input: "x" output: "y"
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    written(tmp_path, SCALE, "a.yaml")
    return tmp_path


def command(*arguments, status=0):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def program(name, *arguments, **how):
    return subprocess.run([Path(sys.executable).with_name(name), *arguments], capture_output=True, **how)


def models(folder="."):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in Path(folder).rglob("*.tflite")}


def test_build_writes_beside_the_recipe_or_where_told():
    assert command("build", "a.yaml").output == "a.tflite\n"
    command("build", "a.yaml", "-o", "new/b.tflite", "--seed", "3")
    command("build", "a.yaml", "-o", "out/")
    first = bytes(chef.build("a.yaml"))
    assert models() == {"a.tflite": first, "new/b.tflite": bytes(chef.build("a.yaml", seed=3)), "out/a.tflite": first}


def test_a_matrix_gives_a_file_a_case_whatever_the_jobs(folder):
    written(folder, MATRIX, "m.yaml")
    command("build", "m.yaml", "-o", "one")
    command("build", "m.yaml", "-o", "two", "--jobs", "2")
    assert sorted(models("one")) == [f"m-{op}-{n}.tflite" for op in ("Abs", "Neg") for n in (1, 2)]
    assert models("one") == models("two")
    command("build", "m.yaml", "--set", "op=Neg", "--set", "n=7", "-o", "m.tflite")
    assert tensors(chef.load("m.tflite"))["y"].shape == (7,)
    assert "several cases" in command("build", "m.yaml", "-o", "m.tflite", status=1).output
    assert "NAME=VALUE" in command("build", "m.yaml", "--set", "op", status=2).output


def test_in_a_batch_the_others_still_build(folder):
    for name, text in (("x/test.recipe", TFLCHEF), ("y/test.recipe", TFLCHEF), ("y/bad.yaml", "operands: 3")):
        (folder / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        written(folder / "in", text, name)
    output = command("build", "in", "missing.yaml", "a.yaml", "-o", "out", status=1).output
    assert sorted(models("out")) == ["a.tflite", "x/test.tflite", "y/test.tflite"]
    assert "bad.yaml:1:11:" in output and "missing.yaml: cannot read" in output and "3 built, 2 failed" in output
    assert "also goes to" in command("build", "in/x/test.recipe", "in/y/test.recipe", "-o", "flat", status=1).output


def test_a_batch_has_a_progress_bar_on_a_terminal_only(folder):
    written(folder, MATRIX, "m.yaml")
    build = [sys.executable, "-m", "chef", "build", "m.yaml"]
    assert subprocess.run(build, capture_output=True, check=True).stderr == b""
    screen, terminal = os.openpty()
    with os.fdopen(screen, "rb", buffering=0) as shown, os.fdopen(terminal, "wb") as stderr:
        subprocess.run(build, stderr=stderr, check=True)
        os.write(terminal, b"\nend\n")
        assert b"100%" in b"".join(iter(shown.readline, b"end\r\n"))


def test_build_never_replaces_a_recipe(folder):
    assert "name of a recipe" in command("build", "a.yaml", "-o", "a.yaml", status=1).output
    assert (folder / "a.yaml").read_text().startswith("operands")


def test_recover_then_build(folder):
    command("build", "a.yaml")
    assert command("recover", "a.tflite").output == "a.recovered.yaml\n"
    command("build", "a.recovered.yaml")
    written(folder, command("recover", "a.tflite", "-o", "-").output, "whole.yaml")
    command("build", "whole.yaml")
    assert len(models()) == 3 and len(set(models().values())) == 1


def test_recover_replaces_nothing_without_force(folder):
    command("build", "a.yaml")
    assert "--force" in command("recover", "a.tflite", "-o", "a.yaml", status=1).output
    assert not (folder / "a.yaml.bin").exists() and "gaussian" in (folder / "a.yaml").read_text()
    command("recover", "a.tflite", "-o", "a.yaml", "--force")
    assert "gaussian" not in (folder / "a.yaml").read_text()
    assert "write .yaml, .recipe or .pb" in command("recover", "a.tflite", "-o", "a.txt", status=1).output


def test_run(folder):
    np.save("x.npy", np.float32([1, -2]))
    (folder / "x.bin").write_bytes(np.float32([1, -2]).tobytes())
    for name in ("x.npy", "x.bin"):
        assert "y: float32[2]\n[-2.,  4.]\n" in command("run", "a.yaml", "--input", f"x={name}").output
    command("run", "a.yaml", "--input", "x=x.npy", "--trace", "-o", "all.npz")
    assert np.load("all.npz")["twice"].tolist() == [2, -4]
    assert "[-2.,  4.]" in command("run", "a.yaml", "--input", "x=all.npz").output
    np.save("x.npy", [1.0, -2.0])
    assert 'input "x" has type float64' in command("run", "a.yaml", "--input", "x=x.npy", status=1).output
    assert "takes 8" in command("run", "a.yaml", "--input", "x=a.yaml", status=1).output


def test_run_feeds_the_test_block(folder):
    written(folder, SCALE + "    test: {inputs: {x: {values: [5, 6]}}}", "a.yaml")
    assert "[-10., -12.]" in command("run", "a.yaml").output


def test_ops():
    assert "Conv2D " in command("ops").output
    page = command("ops", "conv_2d").output
    assert all(part in page for part in ("filter", "padding: VALID  (SAME, VALID)", "int8", "type: Conv2D"))
    assert 'Did you mean "Conv2D"' in command("ops", "Conv2", status=1).output


@pytest.mark.parametrize("name", main.list_commands(None))
def test_help_has_an_example(name):
    assert f"Example:\n    chef {name} " in command(name, "--help").output


def test_help_imports_nothing_heavy():
    check = (
        "import sys, chef.cli.main as m; m.main(['--help'], standalone_mode=False); sys.exit('numpy' in sys.modules)"
    )
    assert program("python", "-c", check).returncode == 0


def test_tflchefs_commands(folder):
    written(folder, TFLCHEF, "recipe.txt")
    done = program("tflchef-file", "recipe.txt", "t.tflite")
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert program("tflchef-reverse", "t.tflite", "reversed").returncode == 0
    assert sorted(path.name for path in folder.iterdir()) == ["a.yaml", "recipe.txt", "reversed", "t.tflite"]
    assert program("tflchef", input=(folder / "reversed").read_bytes()).stdout == models()["t.tflite"]
    for name, *arguments in (("tflchef-file", "missing", "m"), ("tflchef-reverse", "t.tflite"), ("tflchef",)):
        done = program(name, *arguments, input=b"operand {")
        assert done.returncode == 255 and b"Traceback" not in done.stderr
