"""A file is replaced whole or not at all."""

import errno
import os
import signal
import stat

import pytest

import chef
from chef import files
from chef.model import Buffer
from tests.formats.raw import small_model


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def full_disk():
    raise OSError(errno.ENOSPC, "No space left on device")


def ctrl_c():
    signal.raise_signal(signal.SIGINT)


MISHAPS = pytest.mark.parametrize(("mishap", "raised"), [(full_disk, chef.ChefError), (ctrl_c, KeyboardInterrupt)])


@pytest.fixture(autouse=True)
def python_handles_ctrl_c():
    """A test run in the background inherits it as ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def fail_in_file(monkeypatch, mishap, number=1):
    """After the first piece of the file with that number."""
    stream, numbers = files.stream, iter(range(1, 100))

    def failing(pieces):
        fails = next(numbers) == number
        for chunk in stream(pieces):
            yield chunk
            if fails:
                mishap()

    monkeypatch.setattr(files, "stream", failing)


@pytest.fixture
def mapped(tmp_path):
    """A model whose weights are a view of its file."""
    model = small_model()
    weights = model.subgraphs[0].tensors[1]
    weights.shape, weights.buffer = (1 << 19,), Buffer(bytes(range(256)) * (1 << 13))
    model.save(tmp_path / "m.tflite")
    model = chef.load(tmp_path / "m.tflite", mmap=True)
    assert type(model.subgraphs[0].tensors[1].buffer.data.obj).__name__ == "mmap"
    model.description = "moves every byte after it"
    return model


def test_a_model_replaces_the_file_that_it_maps(tmp_path, mapped):
    wanted = bytes(mapped)
    for _ in range(2):
        mapped.save(tmp_path / "m.tflite")
        assert contents(tmp_path) == {"m.tflite": wanted}


@MISHAPS
@pytest.mark.parametrize("name", ["m.tflite", "new.tflite"])
def test_a_failed_save_changes_nothing(tmp_path, monkeypatch, mapped, name, mishap, raised):
    before = contents(tmp_path)
    fail_in_file(monkeypatch, mishap)
    with pytest.raises(raised):
        mapped.save(tmp_path / name)
    assert contents(tmp_path) == before


@MISHAPS
@pytest.mark.parametrize("number", [1, 2])
def test_a_recipe_and_its_weights_fail_together(tmp_path, monkeypatch, mapped, number, mishap, raised):
    for name in "r.yaml", "r.yaml.bin":
        (tmp_path / name).write_text("old")
    before = contents(tmp_path)
    fail_in_file(monkeypatch, mishap, number)
    with pytest.raises(raised):
        chef.recover(mapped).save(tmp_path / "r.yaml")
    assert contents(tmp_path) == before


def test_ctrl_c_between_the_renames_leaves_a_matching_pair(tmp_path, monkeypatch, mapped):
    for name in "r.yaml", "r.yaml.bin":
        (tmp_path / name).write_text("old")
    replace = type(tmp_path).replace

    def interrupted(path, target):
        replace(path, target)
        monkeypatch.undo()
        ctrl_c()

    monkeypatch.setattr(type(tmp_path), "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        chef.recover(mapped).save(tmp_path / "r.yaml")
    assert sorted(contents(tmp_path)) == ["m.tflite", "r.yaml", "r.yaml.bin"]
    assert bytes(chef.build(tmp_path / "r.yaml", check="off")) == bytes(mapped)


def test_a_recipe_replaces_the_weights_that_it_maps(tmp_path, mapped):
    chef.recover(mapped).save(tmp_path / "r.yaml")
    chef.cases(tmp_path / "r.yaml")[0].recipe.save(tmp_path / "r.yaml")
    assert bytes(chef.build(tmp_path / "r.yaml", check="off")) == bytes(mapped)


def test_a_link_and_the_permissions_stay(tmp_path):
    (tmp_path / "real.tflite").touch(0o600)
    (tmp_path / "link.tflite").symlink_to("real.tflite")
    small_model().save(tmp_path / "link.tflite")
    assert (tmp_path / "link.tflite").is_symlink()
    assert (tmp_path / "real.tflite").read_bytes() == bytes(small_model())
    assert stat.S_IMODE((tmp_path / "real.tflite").stat().st_mode) == 0o600


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        small_model().save(pipe)
        assert pipe.is_fifo() and reader.read() == bytes(small_model())
