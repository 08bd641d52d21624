"""The definitions and the fast paths both give LiteRT's values on inputs that the generator does not draw."""

import numpy as np
import pytest

import chef
from tests.oracle import assert_same, constant, litert, one_op, tensor

pytestmark = pytest.mark.parametrize("fast", [False, True])


def check(model, inputs, fast):
    assert_same(chef.Runtime(model, fast=fast).run(inputs), litert(model, inputs))


def pool(name, x, window):
    options = {"filter_height": window[0], "filter_width": window[1], "stride_h": 1, "stride_w": 1, "padding": "SAME"}
    return one_op(name, [x], x.like(), **options)


@pytest.mark.parametrize("window", [(1, 2), (2, 3), (9, 10)])
def test_averages_on_ties_of_both_signs(window, fast):
    x = np.random.default_rng(0).integers(-9, 10, (1, 10, 12, 16), np.int8)
    check(pool("AveragePool2D", tensor("int8", x.shape, 0.5), window), [x], fast)


@pytest.mark.parametrize("name", ["AveragePool2D", "MaxPool2D"])
def test_pools_of_nan_and_infinities(name, fast):
    x = np.float32([np.nan, np.nan, 1, np.inf, -np.inf, -np.inf, 2]).reshape(1, 1, 7, 1)
    model = pool(name, tensor("float32", x.shape), (1, 2))
    np.testing.assert_array_equal(*chef.Runtime(model, fast=fast).run([x]).values(), *litert(model, [x]))


@pytest.mark.parametrize("combiner", ["SUM", "MEAN", "SQRTN"])
def test_entries_that_return_to_a_bag(combiner, fast):
    indices = constant("int32", [[0, 0], [0, 1], [2, 0], [0, 2], [2, 1], [2, 2], [0, 3]])
    operands = [constant("int32", [1, 0, 2, 2, 1, 0, 1]), indices, constant("int32", [3, 4]), tensor("float32", (7,))]
    table = constant("float32", [[1, -2], [3, 5], [-7, 4]])
    model = one_op("EmbeddingLookupSparse", [*operands, table], tensor(), combiner=combiner)
    check(model, [np.arange(2, 9, dtype=np.float32)], fast)
