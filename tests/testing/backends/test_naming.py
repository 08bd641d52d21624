"""The backends that a user names by a command or a class."""

import os
from pathlib import Path

import pytest

import chef
from tests.testing.common import backend, chain, cli, conv, result_on, script, write

COMPILER = """
    import sys
    from pathlib import Path
    assert Path(sys.argv[2]).read_bytes()[4:8] == b"TFL3"
    print("ends with", sys.argv[1])
    sys.exit(int(sys.argv[1]))
"""


@pytest.mark.parametrize(("code", "status"), [(0, "passed"), (77, "skipped"), (1, "failed")])
def test_a_compiler_goes_by_its_exit_status(code, status):
    assert result_on(f"compile:{script('cc.py', COMPILER)} {code}", chain("Abs")).status == status


def test_a_compiler_needs_no_answer_and_gets_each_layer():
    recipe = chain("Custom", check="warn")
    recipe["operands"]["t0"] = {"shape": [2, 8]}
    recipe["operations"][0]["custom_code"] = "Mine"
    chef.build(chain("Abs", "Neg")).save("net.tflite")
    shown = cli("test", write("mine.yaml", recipe), "net.tflite", "--backend", "compile:true", "-v").stdout
    assert [line.split()[1] for line in shown.splitlines() if line.endswith("[compile:true]") and "PASSED" in line] == [
        "mine",
        "net",
        "net-0-Abs",
        "net-1-Neg",
    ]


def test_a_class_in_a_file_imports_its_neighbours_and_one_in_a_package_needs_no_install():
    Path("npu").mkdir()
    backend(file="npu/real.py")
    Path("npu/front.py").write_text("from real import Altering as Npu")
    assert result_on("npu/front.py:Npu", chain("Abs")).status == "passed"
    assert result_on("npu.real:Altering", chain("Abs")).status == "passed"


@pytest.mark.parametrize("name", ["real.py:Altering", "real:Altering", "front.py:Altering"])
def test_a_backend_runs_as_edited_though_its_file_keeps_its_size_and_time(name, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    Path("front.py").write_text("from real import Altering")
    for output, status in ("+y", "passed"), ("-y", "failed"):
        backend(output=output, file="real.py")
        os.utime("real.py", (1e9, 1e9))
        assert result_on(name, chain("Abs")).status == status


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("absent.py:Npu", "absent.py: there is no such file"),
        ("exce:./run it", "one with a colon is"),
        ("altering.py:Alterin", 'Did you mean "Altering"'),
        ("absent:Npu", "No module named 'absent'"),
        ("pathlib:Path", "no subclass of chef.Backend"),
    ],
)
def test_a_wrong_class_is_said_once(name, message):
    backend()
    result = cli("test", write("ops.yaml", chain("$op", matrix={"op": ["Abs", "Neg", "Sin"]})), "--backend", name)
    assert result.exit_code == 1
    assert (result.stdout + result.stderr).count(message) == 1


def test_the_default_interpreter_runs_what_the_delegate_leaves():
    for name in "litert-optimized", "litert-default":
        assert result_on(name, conv()).status == result_on(name, chain("Abs", "MatrixDiag")).status == "passed"
    assert result_on("xnnpack", chain("Abs", "MatrixDiag")).status == "skipped"
