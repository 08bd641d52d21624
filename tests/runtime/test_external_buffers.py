import numpy as np
import pytest

import chef
from chef.model import ExternalBuffer
from tests.oracle import tensor
from tests.runtime.graphs import named, outputs, simple

WEIGHTS = b"head" + np.array([1, 2, 3, 4], "<f4").tobytes()
X = np.array([[1, 10]], np.float32)


@pytest.fixture
def saved(tmp_path):
    """Saves a model in a folder of its own, with weights in that folder and beside it."""
    folder = tmp_path / "model"
    (folder / "data").mkdir(parents=True)
    for path in folder / "data/weights.bin", tmp_path / "outside.bin":
        path.write_bytes(WEIGHTS)
    (folder / "link.bin").symlink_to(tmp_path / "outside.bin")

    def save(name="data/weights.bin", **changes):
        weights = named("w", "float32", (2, 2), external_buffer=7)
        model = simple(lambda g, x: g.FullyConnected(x, weights), tensor("float32", (1, 2)))
        model.external_buffer_groups = [name]
        model.external_buffers = [ExternalBuffer(7, 0, 4, 16, "")._replace(**changes)]
        model.save(folder / "model.tflite")
        return folder / "model.tflite"

    return save


def test_weights_are_read_from_the_models_folder(saved):
    assert outputs(chef.load(saved()), X) == [[[21, 43]]]


@pytest.mark.parametrize("name", ["../outside.bin", "data/../../outside.bin", "link.bin", "{folder}/outside.bin"])
def test_no_file_outside_the_folder_is_read(saved, tmp_path, name):
    with pytest.raises(chef.ChefError, match="is outside the folder"):
        chef.Runtime(chef.load(saved(name.format(folder=tmp_path))))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"name": "missing.bin"}, '"missing.bin" is not a file'),
        ({"name": "data"}, '"data" is not a file'),
        ({"id": 8}, "names external buffer 7, which the model does not list"),
        ({"offset": 8}, 'ends at byte 24 of "data/weights.bin", which has 20'),
        ({"length": 12}, '"w" float32'),
        ({"packing": "zip"}, 'the packing "zip"'),
    ],
)
def test_broken_references(saved, changes, message):
    with pytest.raises(chef.ChefError, match=message):
        chef.Runtime(chef.load(saved(**changes)))


def test_a_model_from_bytes_has_no_folder(saved):
    with pytest.raises(chef.ChefError, match="load the model from a path"):
        chef.Runtime(chef.load(saved().read_bytes()))
