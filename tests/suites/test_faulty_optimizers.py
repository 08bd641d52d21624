"""The fusion suite can fail: it catches planted faults by their values, and passes the same code where it is right."""

import os
import shlex
import shutil
import subprocess
import sys
import tomllib

import pytest

from tests.suites import faulty_passes
from tests.suites.faulty_passes import DropsQuantizedClamps, FusesTanh, IgnoresOtherUses, ScalesInPlace
from tests.suites.shipped import FUSION, ROOT, results
from tests.testing.common import cli


@pytest.mark.parametrize(
    ("faulty", "recipe", "select", "count"),
    [
        (IgnoresOtherUses, "fuse-activation-declines", "declines-second_consumer and not move or two_clamps", 4),
        (IgnoresOtherUses, "fuse-activation", "relu6-conv2d and exposed", 7),
        (FusesTanh, "fuse-activation", "tanh-conv2d-float32-stock or tanh-add-float32-stock", 2),
        (ScalesInPlace, "fold-affine-shared", "", 1),
        (DropsQuantizedClamps, "fuse-activation", "relu6 and int8-plain or relu-conv2d-int16-plain", 23),
    ],
)
def test_a_faulty_pass_gives_other_values(faulty, recipe, select, count):
    outcome = results(FUSION / f"{recipe}.yaml", "optimize", passes=(faulty,), select=select)
    assert len(outcome) == count
    for result in outcome.values():
        assert result.status == "failed" and "gives other values" in result.failure.reason, result


@pytest.mark.parametrize(
    ("faulty", "recipe", "case"),
    [
        (IgnoresOtherUses, "fuse-activation", "ReLU6-Conv2D-int8-plain"),
        (ScalesInPlace, "fold-affine", "conv-mul"),
        (DropsQuantizedClamps, "fuse-activation", "ReLU6-Conv2D-float32-plain"),
    ],
)
def test_it_passes_where_its_fault_does_not_show(faulty, recipe, case):
    [result] = results(FUSION / f"{recipe}.yaml", "optimize", passes=(faulty,), select=f"{recipe}-{case}").values()
    assert result.status == "passed", result


def test_a_faulty_program_fails():
    program = shlex.join([sys.executable, faulty_passes.__file__, "DropsQuantizedClamps", "{in}", "{out}"])
    select = "relu6-conv2d-int8-plain or relu6-conv2d-float32-plain"
    done = cli("test", "--suite", "fusion", "--optimizer", program, "-k", select, "--verbose")
    assert done.exit_code == 1
    assert "PASSED fuse-activation-ReLU6-Conv2D-float32-plain [optimize]" in done.stdout
    assert "ReLU6-Conv2D-int8-plain [optimize]\n    the optimized model (Conv2D) gives other values" in done.stdout


def test_an_idle_program_is_counted_apart_from_the_installed_package(tmp_path):
    """The package is laid out as the wheel has it. .ci/run installs the wheel itself."""
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    for source, target in ({name: name for name in wheel["packages"]} | wheel["force-include"]).items():
        shutil.copytree(ROOT / source, tmp_path / "site" / target)
    select = "activation-relu-add-float32 or activation-tanh-add-float32"
    arguments = ["--suite", "fusion", "--optimizer", "cp {in} {out}", "-k", select, "--verbose", "--junit", "out.xml"]
    command = [sys.executable, "-c", "from chef.cli.main import main; main()", "test", *arguments]
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True)
    assert [line for line in done.stdout.splitlines() if line.endswith("[optimize]")] == [
        "UNDONE fuse-activation-ReLU-Add-float32-plain [optimize]",
        "PASSED fuse-activation-ReLU-Add-float32-exposed [optimize]",
        "SKIPPED fuse-activation-Tanh-Add-float32-plain [optimize]",
        "SKIPPED fuse-activation-Tanh-Add-float32-exposed [optimize]",
        "PASSED fuse-activation-Tanh-Add-float32-stock [optimize]",
    ]
    assert "2 skipped [optimize]: the case is for the target numpy" in done.stdout
    assert done.stdout.splitlines()[-2].split() == ["optimize", "2", "0", "2", "1"]
    assert str(tmp_path / "site" / "chef" / "suites" / "fusion") in (tmp_path / "out.xml").read_text()
