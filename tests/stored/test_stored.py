"""What users stored with each format version still opens whole. The files beside this one are never edited."""

import json
from pathlib import Path

import numpy as np
import pytest

import chef
from chef.recipe.syntax.suffixes import is_recipe
from tests.oracle import assert_same, litert

HERE = Path(__file__).parent
VERSIONS = sorted(HERE.glob("v*"))
RECIPES = sorted(filter(is_recipe, HERE.glob("v*/*")))


def stored(version, kind):
    """For each sample of the fixture, its inputs or outputs by name."""
    folder = version / "fixture"
    manifest = json.loads((folder / "manifest.json").read_bytes())
    return [
        {tensor["name"]: np.load(folder / tensor["files"][sample]) for tensor in manifest[kind]}
        for sample in range(manifest["samples"])
    ]


def test_the_current_version_is_stored():
    current = chef.recover(VERSIONS[-1] / "fixture" / "model.tflite")
    assert str(current).startswith(f"version: {VERSIONS[-1].name[1:]}\n")
    assert {path.suffix for path in RECIPES if path.parent == VERSIONS[-1]} == {".yaml", ".recipe", ".pb"}


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_recipe_builds_the_stored_model(recipe):
    assert chef.diff(recipe, recipe.parent / "fixture" / "model.tflite", strict=True) == []


@pytest.mark.parametrize("version", VERSIONS, ids=lambda path: path.name)
@pytest.mark.filterwarnings("ignore:.*tests little")
def test_the_seed_gives_the_stored_inputs(version):
    made = chef.fixture(version / "written.yaml", samples=2)
    for sample, inputs in zip(made.samples, stored(version, "inputs"), strict=True):
        assert_same(sample.inputs, inputs, tolerance=0)


@pytest.mark.parametrize("version", VERSIONS, ids=lambda path: path.name)
def test_the_stored_outputs_are_still_right(version):
    model = chef.load(version / "fixture" / "model.tflite")
    for inputs, outputs in zip(stored(version, "inputs"), stored(version, "outputs"), strict=True):
        assert_same(litert(model, inputs), outputs)
        assert_same(chef.run(model, inputs), outputs)


@pytest.mark.parametrize("name", ["written.yaml", "recovered.yaml", "brief.yaml", "brief.pb"])
def test_version_1_keeps_the_defaults_that_it_had(name, tmp_path):
    folder = HERE / "changed_since_v1"
    wanted = (folder / "model.tflite").read_bytes()
    assert bytes(chef.build(folder / name)) == wanted
    for again in "again.yaml", "again.recipe":
        chef.cases(folder / name)[0].recipe.save(tmp_path / again)
        assert (tmp_path / again).read_text().startswith("version: 2\n")
        assert bytes(chef.build(tmp_path / again)) == wanted
        chef.recover(wanted, brief=True).save(tmp_path / again)
        assert bytes(chef.build(tmp_path / again)) == wanted
