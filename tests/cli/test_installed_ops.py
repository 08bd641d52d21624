"""The commands find the custom ops of other packages, through entry points."""

import subprocess
import sys

import pytest

OPS = """
import chef

class Halve(chef.OpChef):
    def prepare(self, op):
        return lambda x: x / x.dtype.type(2)

    def draw(self, draw):
        return chef.Instance([chef.Operand(draw.input_shape())])

class Mfcc(Halve):
    pass
"""
ENTRY_POINTS = "[chef.ops]\nHalve = mine:Halve\nLost = gone:Lost\nOther = mine:Halve\nMfcc = mine:Mfcc\n"
RECIPE = """
operands: {x: {values: [3, -1]}}
operations: [{type: Custom, custom_code: $code, inputs: [x], output: y}]
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "mine.py").write_text(OPS)
    (tmp_path / "r.yaml").write_text(RECIPE)
    (info := tmp_path / "mine-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (info / "entry_points.txt").write_text(ENTRY_POINTS)
    return lambda line: subprocess.run(
        [sys.executable, "-m", "chef", *line.split()], cwd=tmp_path, capture_output=True, text=True
    )


def test_an_installed_op_is_inferred_and_run(run):
    assert run("build r.yaml --set code=Halve -o m.tflite").stderr == ""
    assert run("run m.tflite").stdout.replace(" ", "") == "y:float32[2]\n[1.5,-0.5]\n"


def test_an_installed_op_replaces_the_one_of_its_name(run):
    assert run("run r.yaml --set code=Mfcc").stdout.replace(" ", "") == "y:float32[2]\n[1.5,-0.5]\n"


def test_an_installed_op_is_fuzzed(run):
    done = run("fuzz --op Halve --backend numpy --count 10")
    assert (done.returncode, "10 cases" in done.stdout) == (0, True), done.stderr


@pytest.mark.parametrize(("code", "cause"), [("Lost", "No module named 'gone'"), ("Other", "another name")])
def test_a_broken_entry_point_is_named(run, code, cause):
    done = run(f"build r.yaml --set code={code}")
    assert done.returncode == 1
    assert done.stderr.startswith("r.yaml:3:")
    assert f'the entry point "{code} = ' in done.stderr
    assert cause in done.stderr
