"""Walks the registry: each form of each op is drawn, and is what its recipe and the reference runtimes say."""

import warnings

import pytest

import chef
from chef.fuzzing.generating.cases import Generator
from chef.fuzzing.generating.forms import Menu
from chef.fuzzing.generating.plans import Plan
from chef.fuzzing.recipes import recipe_text
from chef.ops import registry
from chef.testing.cases import build_case

RUNNABLE = [op for op in registry.all_chefs() if op.has_kernel and not op.recipe_only]


@pytest.mark.parametrize("op", RUNNABLE, ids=registry.full_name)
def test_each_form_is_drawn_and_its_recipe_gives_the_same_case(op, tmp_path):
    generator = Generator(Menu([registry.full_name(op)]))
    assert generator.menu.forms
    for number, form in enumerate(generator.menu.forms):
        specimen = generator.specimen(Plan(number, *form.name, 1))
        assert op in map(registry.chef_of, specimen.model.operators())
        (path := tmp_path / f"{number}.yaml").write_text(recipe_text(specimen))
        with warnings.catch_warnings(record=True, action="always") as caught:
            wanted = specimen.fixture()
            read = build_case(path).fixture(len(wanted.samples))
        assert {warning.message.code for warning in caught} <= {"refused"}  # of a form that only TFLM has
        assert chef.diff(read.model, specimen.model) == []
        for got, sample in zip(read.samples, wanted.samples):
            for ours, theirs in zip(got[:2], sample[:2]):
                assert [x.tolist() for x in ours.values()] == [x.tolist() for x in theirs.values()]
