"""Recipes and models reach no file outside their folder. For external buffers, see runtime/test_external_buffers.py."""

import io
import json
import os
import zipfile
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import chef
from chef.cli.main import main
from chef.model import Signature
from tests.formats.raw import small_model


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """It has w.npy, and so have its parent and a sibling whose name starts like its own."""
    folder = tmp_path / "a" / "own"
    for place in folder / "sub", folder, folder.parent, folder.with_name("own2"):
        place.mkdir(parents=True, exist_ok=True)
        np.save(place / "w.npy", np.uint8([1, 2]))
    for name, target in ("link.npy", "../w.npy"), ("up", ".."), ("loop", "loop"), ("inner.npy", "sub/w.npy"):
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe")
    monkeypatch.chdir(tmp_path)
    return folder


def everything_outside(folder):
    found = Path.cwd().rglob("*")
    return {path: path.is_file() and path.read_bytes() for path in found if not path.is_relative_to(folder)}


USES = {
    "array.yaml": "operands: {w: {file: NAME}}",
    "raw.yaml": "operands: {w: {type: uint8, file: {path: NAME, size: 1}}}",
    "metadata.yaml": "metadata: {m: {file: NAME}}",
    "buffer.yaml": "buffers: {b: {file: NAME, number: 3}}",
    "zip.yaml": "associated_files: {a.txt: {file: NAME}}",
    "trailer.yaml": "trailer: {file: NAME}",
    "custom.yaml": "operations: [{type: Custom, custom_code: A, custom_options: {file: NAME}}]",
    "test.yaml": "operands: {x: {type: uint8, shape: [2]}}\ninputs: [x]\ntest: {inputs: {x: {file: NAME}}}",
    "array.recipe": 'operand { name: "w" type: UINT8 shape { dim: 2 } filler { tag: "file" file { path: NAME } } }',
    "metadata.recipe": 'metadata { name: "m" file { path: NAME } } operand { name: "x" }',
}
ESCAPES = "../w.npy", "sub/../../w.npy", "..\\w.npy", "../own2/w.npy", "link.npy", "up/w.npy", "up/own/../w.npy"


@pytest.mark.filterwarnings("ignore::chef.ChefWarning")
@pytest.mark.parametrize("use", USES)
def test_a_recipe_reads_only_in_its_folder(folder, use):
    def build(name):
        text = USES[use].replace("NAME", json.dumps(str(name)))
        (folder / use).write_text(text if "operand" in text else text + "\noperands: {x: {}}")
        return bytes(chef.fixture(folder / use).model if use == "test.yaml" else chef.build(folder / use))

    assert len({build(name) for name in ("w.npy", "sub/../w.npy", "inner.npy", folder / "w.npy")}) == 1
    for name in *ESCAPES, folder.parent / "w.npy", "../missing.npy":
        with pytest.raises(chef.ChefError, match="is outside the folder"):
            build(name)
    for name in "loop/../link.npy", "pipe", "sub":
        with pytest.raises(chef.ChefError, match=r"cannot read|is not a file|is outside the folder"):
            build(name)


def test_an_array_of_pickles_is_not_loaded(folder):
    np.save(folder / "objects.npy", np.array([{}], object))
    (folder / "r.yaml").write_text("operands: {w: {file: objects.npy}}")
    with pytest.raises(chef.ChefError, match=r"not a readable \.npy"):
        chef.build(folder / "r.yaml")


def test_a_link_beside_a_recipe_does_not_redirect_its_model(folder):
    (folder / "r.yaml").write_text("{operands: {w: {values: 1}}, outputs: [w]}")
    (folder / "r.tflite").symlink_to("../w.npy")
    before = everything_outside(folder)
    result = CliRunner().invoke(main, ["build", str(folder)])
    assert result.exit_code == 1 and "r.tflite: it is a link to outside the folder" in result.output
    assert everything_outside(folder) == before


@pytest.mark.parametrize("name", ["../w.npy", "../../new", "..\\new", "{outside}/new"])
def test_names_in_a_model_never_become_paths(folder, name):
    name = name.format(outside=folder.parent)
    model = small_model()
    graph = model.subgraphs[0]
    graph.name = name
    for tensor in graph.tensors:
        tensor.name = name
    model.signatures = [Signature(name, 0, ((name, graph.inputs[0]),), ((name, graph.outputs[0]),))]
    with zipfile.ZipFile(tail := io.BytesIO(), "w") as archive:
        archive.writestr(name, b"label\n" * 1000)
    (path := folder / "m.tflite").write_bytes(bytes(model) + tail.getvalue())
    before = everything_outside(folder)

    chef.recover(path).save(folder / "r.yaml")
    chef.build(folder / "r.yaml").save(folder / "again.tflite")
    for form in "npy", "raw", "c":
        chef.fixture(path, intermediates=True).save(folder / form, form)

    assert everything_outside(folder) == before
    assert zipfile.ZipFile(folder / "again.tflite").read(name) == b"label\n" * 1000
