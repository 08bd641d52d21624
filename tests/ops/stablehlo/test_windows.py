import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import chef
from chef.errors import Invalid
from chef.limits import LimitError
from tests.drawn import inputs_of, specimens
from tests.oracle import assert_matches, constant, one_op, tensor
from tests.runtime.graphs import graph, model_of

# LiteRT has no window reduction in float16.
KINDS = ("float32", "float64", "int8", "uint8", "int16", "int32", "int64", "bool")


def pad(kind, shape, low, high, interior):
    options = {"edge_padding_low": low, "edge_padding_high": high, "interior_padding": interior}
    return one_op("StablehloPad", [tensor(kind, shape), constant(kind, 7)], tensor(kind), **options)


def reduce_window(kind, function, shape, *windows):
    operands = [tensor(kind, shape), constant(kind, 1), *(constant("int64", sizes) for sizes in windows)]
    return one_op("ReduceWindow", operands, tensor(kind), reduce_function=function)


def stablehlo_reduce_window(kind, function, shape, **options):
    def main(g, x):
        return g.StablehloReduceWindow(x, constant(kind, 1), body_subgraph_index=1, **options)

    body = graph(lambda g, a, b: getattr(g, function)(a, b), tensor(kind), tensor(kind))
    return model_of(graph(main, tensor(kind, shape)), body)


@given(specimens("StablehloPad"))
def test_pad(case):
    assert_matches(case.model, inputs_of(case))


@pytest.mark.parametrize("op", ["ReduceWindow", "StablehloReduceWindow"])
@given(data=st.data())
def test_reduce_window(op, data):
    case = data.draw(specimens(op, *KINDS))
    assert_matches(case.model, inputs_of(case))


@pytest.mark.parametrize("low", [-2, -3])
def test_a_pad_that_cuts_off_all_values(low):
    assert_matches(pad("float32", (2, 3), (low, 0), (0, 1), (0, 0)))


@pytest.mark.parametrize("function", ["ADD", "MUL", "ALL", "ANY"])
@pytest.mark.parametrize("kind", ["int8", "int32"])
def test_integers_wrap_and_count_as_bools(kind, function):
    assert_matches(reduce_window(kind, function, (4, 5), [2, 3], [1, 1], [1, 1]))


def test_the_initial_value_enters_a_sum_once_and_with_each_pad():
    assert_matches(stablehlo_reduce_window("int32", "Add", (4,), window_dimensions=(3,), padding=(2, 1)))


def test_a_rank_past_litert_runs_with_a_warning():
    model = reduce_window("int32", "ADD", (2,) * 7, [2] * 7, [1] * 7, [1] * 7)
    with pytest.warns(chef.ChefWarning, match="a rank from 1 to 6"):
        (total,) = chef.run(model, [np.ones((2,) * 7, np.int32)]).values()
    assert total.item() == 1 + 2**7


@pytest.mark.parametrize(
    ("model", "error", "message"),
    [
        (pad("float32", (2, 2), (0,), (0, 0), (0, 0)), Invalid, r"edge_padding_low is \[0\], and .* needs 2 values"),
        (pad("float32", (2,), (0,), (0,), (-1,)), Invalid, "must be 0 or more"),
        (pad("float32", (2,), (2**30,), (0,), (0,)), LimitError, "tensor bytes limit"),
        (reduce_window("float32", "ADD", (4,), [2], [0], [1]), Invalid, "values must be 1 or more"),
        (reduce_window("float32", "UNSUPPORTED", (4,), [2], [1], [1]), Invalid, "must be one of ADD"),
    ],
)
def test_refusals(model, error, message):
    with pytest.raises(error, match=message):
        chef.Runtime(model)


def test_litert_needs_a_constant_window():
    ones = constant("int64", [1])
    operands = [tensor("int32", (3,)), constant("int32", 0), tensor("int64", (1,)), ones, ones]
    model = one_op("ReduceWindow", operands, tensor("int32"), reduce_function="ADD")
    with pytest.warns(chef.ChefWarning, match="window_shape must be a constant"):
        (sums,) = chef.run(model, [np.int32([1, 2, 4]), np.int64([2])]).values()
    assert sums.tolist() == [3, 6]
