"""Damaged models and recipes give a result or a ChefError. tools/fuzz.py does the same for longer."""

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests import hostile_inputs


@pytest.fixture(autouse=True)
def small_tensors(monkeypatch):
    monkeypatch.setenv("CHEF_MAX_TENSOR_BYTES", hostile_inputs.TENSOR_BYTES)


@pytest.mark.parametrize("kind", hostile_inputs.SUFFIXES)
def test_a_result_or_a_chef_error(tmp_path, kind):
    accepted = set()

    # Hypothesis's own draws lean to zero, and would mostly damage the first field of the first recipe.
    @settings(max_examples=settings().max_examples * (2 if kind == "model" else 4), phases=[Phase.generate])
    @given(st.randoms(use_true_random=True))
    def damage(random):
        accepted.add(hostile_inputs.check(kind, hostile_inputs.mutant(kind, random), tmp_path))

    damage()
    assert accepted == {False, True}


@pytest.mark.parametrize("kind", hostile_inputs.SUFFIXES)
def test_the_undamaged_files_are_accepted(tmp_path, kind):
    for number in 0, len(hostile_inputs.recipes()) - (kind == "operator"):  # no runtime takes the last model
        assert hostile_inputs.check(kind, hostile_inputs.seed(kind, number), tmp_path)
