import json
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

import chef
from chef.cli.main import main
from tests.formats.containers.packing import MODEL, TOKENIZER, litertlm, zipped
from tests.formats.raw import small_model

A, B = (bytes(small_model(description=name)) for name in "ab")
BUNDLE = zipped(("m.tflite", A), ("in.task", zipped(("m.pb", B))), ("VERSION", b"1.2\n"), ("title", b"\x1b]0;x\7"))
IDS = ["x.litertlm-m", "x.task-m", "x.task-in.task-m.pb"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("x.task").write_bytes(BUNDLE)
    Path("x.litertlm").write_bytes(litertlm((TOKENIZER, None, b"abc"), (MODEL, "m", A)))


def run(line, status=0):
    result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def test_show_lists_the_members():
    lines = [" ".join(line.split()) for line in run("show x.task").splitlines()]
    assert {f"model {len(B)} in.task/m.pb", "file 6 title", "5 members, 2 models"} <= set(lines)
    assert lines[-1] == '"VERSION": 1.2'
    assert 'metadata "Authors": us\\x1b[2J\nmetadata "ratio": 0.1\n' in run("show x.litertlm")
    members = json.loads(run("show x.task/in.task --json"))["members"]
    assert members == [{"path": "m.pb", "kind": "model", "bytes": len(B), "metadata": {}}]
    assert run("show x.task/in.task/m.pb").endswith("description: b\n")
    assert run("show x.litertlm --format dot").startswith("digraph")
    for form in "table", "json", "table":
        run(f"show x.task --format {form} -o listing")


def test_test_and_fixture_take_all_models():
    assert [line.split()[1] for line in run("test -v .").splitlines() if "PASSED" in line] == IDS
    assert run(f"test -v x.task -k {IDS[1]}").count("PASSED") == 1
    assert run("fixture . -o out").split() == [f"out/{name}" for name in IDS]
    assert Path("out", IDS[2], "model.tflite").read_bytes() == B


def test_a_damaged_container_leaves_the_others_tested():
    Path("cut.task").write_bytes(BUNDLE[:-30])
    assert "cut.task: the zip is truncated" in (output := run("test -v .", 1))
    assert output.count("PASSED") == len(IDS)
    assert 'Did you mean "m.tflite"?' in run("test x.task/n.tflite", 1)


def test_a_default_output_goes_beside_the_container():
    assert run("recover x.task/in.task/m.pb") == "x.task-in.task-m.pb.recovered.yaml\n"
    assert run("diff x.task-in.task-m.pb.recovered.yaml x.task/in.task/m.pb") == ""


@pytest.mark.parametrize("command", ["show", "run", "recover --force", "optimize", "extract --op 0 --force", "fixture"])
def test_no_output_goes_into_a_container_or_replaces_it(command):
    assert "x.task is a container, which chef only reads" in run(f"{command} x.task/m.tflite -o x.task/new", 1)
    run(f"{command} x.task/m.tflite -o x.task", 1)
    assert Path("x.task").read_bytes() == BUNDLE


def test_python_does_not_save_into_a_container():
    with pytest.raises(chef.ChefError, match="is a container"):
        chef.load("x.task/m.tflite").save("x.task/m.tflite")


def test_a_container_that_passes_for_an_npz_is_not_replaced():
    Path("x.task").write_bytes(zipped(("mean.npy", b""), ("m", A)))
    assert "also an input" in run("run x.task/m -o x.task", 1)
