import subprocess
import sys
from pathlib import Path

import pytest

from tests.testing.common import chain, write

DOWNSTREAM = """
import numpy as np
import pytest

KERNELS = {"ABS": np.abs, "NEG": np.negative, "SIN": np.cos}

@pytest.mark.chef("recipes", samples=2)
def test_kernel(chef_fixture):
    [operator] = chef_fixture.model.operators()
    for number, sample in enumerate(chef_fixture.samples):
        chef_fixture.check(KERNELS[operator.code](*sample.inputs.values()), sample=number)

@pytest.mark.chef("recipes/act.yaml", params={"op": "Neg"}, arithmetic="tflm")
def test_one(chef_fixture):
    assert (chef_fixture.name, chef_fixture.arithmetic) == ("act-Neg", "tflm")

def test_unmarked(chef_fixture):
    pass
"""


def run_pytest(*arguments):
    command = [sys.executable, "-m", "pytest", "-p", "no:hypothesispytest", "-q", "-rA", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


@pytest.mark.parametrize("flags", [[], ["-n", "2"]], ids=["plain", "xdist"])
def test_a_downstream_project(flags):
    write("tests/recipes/act.yaml", chain("$op", matrix={"op": ["Abs", "Neg", "Sin", "Typo"]}))
    Path("tests/test_kernels.py").write_text(DOWNSTREAM)
    report = run_pytest("--strict-markers", *flags)
    assert "1 failed, 3 passed, 2 errors" in report
    assert "FAILED tests/test_kernels.py::test_kernel[act-Sin]" in report
    assert 'Sin, result "t0" float32[2, 8]: 16 of 16 elements differ' in report
    assert "ERROR tests/test_kernels.py::test_kernel[act-Typo]" in report
    assert "chef_fixture needs @pytest.mark.chef" in report


def test_it_imports_nothing_until_it_is_used():
    Path("test_light.py").write_text(
        "import sys\ndef test_light():\n"
        "    assert {m for m in sys.modules if m.startswith(('chef', 'numpy'))} == {'chef', 'chef.pytest_plugin'}\n"
    )
    assert "1 passed" in run_pytest()


def test_a_wrong_marker_gets_a_message():
    for number, arguments in enumerate(['".", sample=2', '["a.yaml"]', '{"operations": []}']):
        source = f"import pytest\n@pytest.mark.chef({arguments})\ndef test_it(chef_fixture): pass\n"
        Path(f"test_{number}.py").write_text(source)
    report = run_pytest()
    assert 'no keyword "sample"\nDid you mean "samples"?' in report
    assert "not a list; unpack several with *" in report
    assert "not a dict; chef.fixture takes a dict" in report


MARKED_MODULE = """
import pytest

pytestmark = pytest.mark.chef("a")

def test_plain():
    pass

def test_module(chef_fixture):
    pass

@pytest.mark.chef("b/x")
@pytest.mark.chef("c/x")
def test_stacked(chef_fixture):
    pass

@pytest.mark.chef(suite="ops", params={"precision": "int8-weights"})
def test_suite(chef_fixture):
    assert chef_fixture.name.endswith("int8-weights")
"""


def test_a_marked_module_may_have_plain_tests_and_markers_add_up():
    for folder in "a", "b/x", "c/x":
        write(f"{folder}/abs.yaml", chain("Abs"))
    Path("test_it.py").write_text(MARKED_MODULE)
    report = run_pytest()
    passed = [line.split("::")[1] for line in report.splitlines() if line.startswith("PASSED")]
    assert passed[:4] == ["test_plain", "test_module[abs]", "test_stacked[b/x/abs]", "test_stacked[c/x/abs]"]
    assert "test_suite[Conv2D-int8-weights]" in passed and "ERROR" not in report and "FAILED" not in report
