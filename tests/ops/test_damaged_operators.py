"""An operator that is nearly valid is refused by a rule, or runs. No other exception comes of it."""

import random

import numpy as np
import pytest

import chef
from chef.analysis.rules import bind
from chef.inspection.show.summary import summarize
from chef.model import Operator
from chef.ops.registry import all_chefs, find
from chef.recipe.suites import example_of
from tests import hostile_inputs
from tests.ops import damaged_operators
from tests.oracle import constant, one_op, tensor


@pytest.fixture(autouse=True)
def small_tensors(monkeypatch):
    monkeypatch.setenv("CHEF_MAX_TENSOR_BYTES", hostile_inputs.TENSOR_BYTES)


def damage(op, times):
    draws, good = random.Random(op.name), damaged_operators.examples(op, None)
    mutants = (damaged_operators.damaged_form(draws.choice(good), op, draws) for _ in range(times))
    return set(map(damaged_operators.check, mutants))


@pytest.mark.parametrize("op", [op for op in all_chefs() if op.has_kernel], ids=lambda op: example_of(op).stem)
def test_a_result_or_a_chef_error(op):
    assert True in damage(op, 30), "no damaged form got as far as the kernel"


@pytest.mark.parametrize("error", [IndexError, ValueError, ZeroDivisionError])
def test_a_bug_in_a_kernel_is_found(monkeypatch, error):
    def broken(*operands):
        raise error

    monkeypatch.setattr(find("Abs"), "prepare", lambda op: broken, raising=False)
    with pytest.raises(error):
        damage(find("Abs"), 30)


def ints(*shape):
    return tensor("int32", shape)


@pytest.mark.parametrize(
    ("name", "operands", "message"),
    [
        ("EmbeddingLookup", [ints(4), tensor()], "rank 1 or more"),
        ("EmbeddingLookupSparse", [ints(), ints(), ints(), tensor(), tensor()], "must have rank 2"),
        ("TopKV2", [tensor(), ints()], "rank 1 or more"),
        ("SplitV", [tensor(), ints(3), ints()], "rank 1 or more"),
        ("SpaceToBatchND", [tensor(), ints(2), ints(2, 2)], "must have rank 3 or 4"),
        ("Range", [tensor(), constant("float32", np.inf), tensor()], "must be a finite number"),
        ("OneHot", [ints(2), constant("int32", [1, 2]), tensor(), tensor()], "must hold one value"),
        ("Reshape", [tensor(), ints(2**31 - 1)], "axes and sizes"),
    ],
)
def test_a_domain_refuses_operands_that_have_none(name, operands, message):
    op = bind(Operator(find(name).code, operands, [tensor()]))
    with pytest.raises(chef.ChefError, match=message):
        for position in range(len(operands)):
            op.chef.domain(op, position)


def test_the_cost_of_a_convolution_with_a_scalar_filter_is_not_known():
    model = one_op("Conv2D", [tensor(shape=[1, 4, 4, 1]), constant("float32", 1), None], tensor())
    assert summarize(model)["graphs"][0]["operators"][0]["multiply_adds"] is None
