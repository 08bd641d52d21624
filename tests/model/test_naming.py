"""Names are made unique in one way, and quickly."""

import itertools
import sys

import pytest

from chef.analysis.names import labels
from chef.model import Subgraph, Tensor
from chef.model.naming import UniqueNames
from chef.recipe.recover.handles import choose_handles
from chef.runtime.interface import unique_names


def claimed(names, *wanted):
    return [names.claim(name) for name in wanted]


def test_a_name_that_is_not_free_gets_the_next_free_number():
    assert claimed(UniqueNames({"x", "x_3"}), "y", "x", "x", "y", "x_2") == ["y", "x_2", "x_4", "y_2", "x_2_2"]


def test_a_mark_is_repeated_until_the_name_is_free():
    assert claimed(UniqueNames({"x", "x##"}, "#"), "y", "x", "x", "x#") == ["y", "x#", "x###", "x####"]


def test_labels_number_every_repeated_name_and_an_interface_only_the_later_ones():
    tensors = [Tensor(name) for name in ("a", "a", "", "a#1")]
    assert list(labels(Subgraph(tensors)).values()) == ["a#0", "a#1#", "#2", "a#1"]
    assert list(unique_names((tensor.name, tensor) for tensor in tensors)) == ["a", "a#1#", "#2", "a#1"]


@pytest.mark.parametrize(
    "name_all",
    [
        lambda tensors: claimed(UniqueNames(), *(tensor.name for tensor in tensors)),
        lambda tensors: labels(Subgraph(tensors)).values(),
        lambda tensors: unique_names((tensor.name, tensor) for tensor in tensors),
        lambda tensors: filter(None, choose_handles(Subgraph(tensors)).values()),
    ],
    ids=["numbers", "labels", "interface", "handles"],
)
def test_many_equal_names_take_linear_work(name_all):
    tensors, lines = [Tensor("x") for _ in range(2000)], itertools.count()

    def trace(*_):
        next(lines)
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        names = set(name_all(tensors))
    finally:
        sys.settrace(before)
    assert next(lines) < 200 * len(tensors)  # a search from the start for each would take 1,000 turns on average
    assert len(names) == len(tensors)
    assert max(map(len, names)) < 16
