"""Where the output cannot go, a command says so in one line and leaves nothing behind."""

import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from chef.cli.main import main
from tests.formats.raw import small_model

RECIPE = "{operands: {x: {shape: [3]}}, operations: [{type: Abs, input: x, output: y}]}"
WRITERS = [
    "build r.yaml -o out.tflite",
    "recover m.tflite -o out.yaml",
    "run m.tflite -o out.npz",
    "optimize m.tflite -o out.tflite",
    "extract m.tflite --op 0 -o out.tflite",
    "fixture m.tflite -o out",
]
NOBODY = 65534


@pytest.fixture(autouse=True)
def folder(monkeypatch):
    with tempfile.TemporaryDirectory() as name:  # unlike tmp_path, its parents let any user through
        monkeypatch.chdir(name)
        Path("r.yaml").write_text(RECIPE)
        small_model().save("m.tflite")
        yield Path(name)
        monkeypatch.undo()


def assert_one_line(command, reason):
    result = CliRunner().invoke(main, command.split(), catch_exceptions=False)
    assert result.exit_code == 1
    (line,) = result.output.splitlines()
    assert re.search(rf"\bout\S*: cannot write: {reason}$", line)
    assert sorted(path.name for path in Path().rglob("*") if path.is_file()) == ["m.tflite", "r.yaml"]


def import_all_of(command):
    """Before the process loses the means to read or cache its modules."""
    with tempfile.TemporaryDirectory() as elsewhere:
        assert CliRunner().invoke(main, command.replace("-o ", f"-o {elsewhere}/").split()).exit_code == 0


@pytest.mark.parametrize("command", WRITERS)
def test_no_room(command):
    import_all_of(command)
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, before[1]))  # fails a write midway, as a full disk does
    try:
        assert_one_line(command, "File too large")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("command", WRITERS)
def test_a_read_only_folder(folder, command):
    import_all_of(command)
    user = os.geteuid()
    for path in *folder.iterdir(), folder:
        path.chmod(0o555)
    os.seteuid(user or NOBODY)  # root may write anywhere
    try:
        assert_one_line(command, "Permission denied")
    finally:
        os.seteuid(user)


def printed_to(stdout, command):
    done = subprocess.run([sys.executable, "-m", "chef", *command.split()], stdout=stdout, stderr=subprocess.PIPE)
    return done.returncode, done.stderr.decode()


@pytest.mark.parametrize("command", ["--help", "build r.yaml", "show m.tflite", "recover m.tflite -o -"])
def test_a_closed_pipe(command):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        assert printed_to(pipe, command) == (1, "cannot write the output: Broken pipe\n")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_stdout_on_a_full_disk():
    with Path("/dev/full").open("wb") as full:
        assert printed_to(full, "recover m.tflite -o -") == (1, "cannot write the output: No space left on device\n")
