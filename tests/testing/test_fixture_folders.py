"""A fixture's folder is replaced whole, and only if it is a fixture."""

import errno
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import chef
from tests.testing.common import chain, cli, write


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize("earlier", [["--samples", "3", "--intermediates"], ["--format", "c"], ["--format", "raw"]])
def test_nothing_stale_is_left(earlier):
    write("m.yaml", chain("Abs", "Neg"))
    for arguments in [*earlier, "-o", "out"], ["-o", "out"], ["-o", "fresh"]:
        assert cli("fixture", "m.yaml", *arguments).exit_code == 0
    assert contents("out") == contents("fresh") and os.listdir("out") == ["m"]  # noqa: PTH208


def test_the_layers_of_a_case_are_replaced_together():
    write("m.yaml", chain("Abs", "Neg", "Tanh"))
    write("m-7-Sin.yaml", chain("Sin"))
    for arguments in ["m.yaml", "--per-op"], ["m.yaml"], ["m-7-Sin.yaml"], ["m-7-Sin.yaml", "--per-op"]:
        assert cli("fixture", *arguments, "-o", "out").exit_code == 0
    write("m.yaml", chain("Abs", "Exp"))
    assert cli("fixture", "m.yaml", "--per-op", "-o", "out").exit_code == 0
    left = sorted(path.name for path in Path("out").iterdir())
    assert left == ["m", "m-0-Abs", "m-1-Exp", "m-7-Sin", "m-7-Sin-0-Sin"]


@pytest.mark.parametrize("own", [["model.tflite"], ["model.tflite", "manifest.json"], ["src/main.c"]])
def test_a_users_folder_is_left_alone(own):
    for name in own:
        write(Path("m", name), {"model": "mine"})
    before, result = contents("m"), cli("fixture", write("m.yaml", chain("Abs")), "-o", ".")
    assert result.exit_code == 1 and "m: it is not a fixture" in result.stderr
    assert contents("m") == before and sorted(path.name for path in Path().iterdir()) == ["m", "m.yaml"]


@pytest.mark.parametrize("name", ["notes.txt", "mine.h", "build/a.o"])
def test_a_users_file_in_a_fixture_is_not_lost(name):
    chef.fixture(chain("Abs")).save("out")
    write(Path("out", name), "mine")
    before = contents("out")
    with pytest.raises(chef.ChefError, match=f"{name.split('/')[0]} in it is no part of a fixture"):
        chef.fixture(chain("Neg")).save("out")
    assert contents("out") == before


def test_the_current_folder_and_a_link_can_be_saved_into(monkeypatch):
    Path("real").mkdir()
    Path("link").symlink_to("real")
    chef.fixture(chain("Abs")).save("link")
    assert Path("link").is_symlink()
    Path("real/.DS_Store").touch()
    monkeypatch.chdir("real")
    (fixture := chef.fixture(chain("Neg"))).save(".")
    assert Path("model.tflite").read_bytes() == bytes(fixture.model)


@pytest.mark.parametrize("failing", [1, 2, 3, 4])
def test_a_failure_among_the_renames_leaves_the_old_layers(monkeypatch, failing):
    assert cli("fixture", write("m.yaml", chain("Abs", "Neg")), "--per-op", "-o", "out").exit_code == 0
    before, rename, calls = contents("out"), Path.rename, iter(range(1, 99))

    def fail(path, target):
        if next(calls) == failing:
            raise OSError(errno.EIO, "Input/output error")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", fail)
    assert cli("fixture", write("m.yaml", chain("Exp", "Neg")), "--per-op", "-o", "out").exit_code == 1
    assert contents("out") == before


def test_two_saves_at_once_leave_one_of_them():
    fixtures = [chef.fixture(chain(op), samples=samples) for op, samples in [("Abs", 9), ("Neg", 5)]]
    for number, fixture in enumerate(fixtures):
        fixture.save(f"alone{number}")
    with ThreadPoolExecutor(2) as pool:
        for _ in range(20):
            list(pool.map(lambda fixture: fixture.save("out"), fixtures))
            assert contents("out") in (contents("alone0"), contents("alone1"))
