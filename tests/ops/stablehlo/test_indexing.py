import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import chef
from chef.errors import Invalid
from tests.drawn import inputs_of, specimens
from tests.oracle import assert_matches, constant, one_op, tensor
from tests.runtime.graphs import graph, model_of, outputs


def gather(x, indices, window, dropped, indexed, vector_dim, sizes):
    options = {"offset_dims": window, "collapsed_slice_dims": dropped, "start_index_map": indexed}
    return one_op(
        "StablehloGather", [x, indices], tensor(x.type), index_vector_dim=vector_dim, slice_sizes=sizes, **options
    )


def scatter(function, x, indices, updates, window, dropped, indexed, vector_dim):
    options = {"update_window_dims": window, "inserted_window_dims": dropped, "scatter_dims_to_operand_dims": indexed}

    def main(g, x, updates):
        return g.StablehloScatter(
            x, indices, updates, index_vector_dim=vector_dim, update_computation_subgraph_index=1, **options
        )

    body = graph(lambda g, a, b: getattr(g, function)(a, b) if function else b, tensor(x.type), tensor(x.type))
    return model_of(graph(main, x, updates), body)


@pytest.mark.parametrize("op", ["StablehloGather", "StablehloScatter"])
@given(data=st.data())
def test_drawn_cases(op, data):
    case = data.draw(specimens(op))
    assert_matches(case.model, inputs_of(case))


@pytest.mark.parametrize("function", [None, "StablehloAdd", "StablehloMultiply"])
def test_updates_that_overlap_wrap_and_lie_partly_outside(function):
    indices = constant("int32", [[1], [0], [3], [1]])
    assert_matches(scatter(function, tensor("int8", (5,)), indices, tensor("int8", (4, 3)), [1], [], [0], 1))


def test_negative_indices():
    """By hand, from StableHLO's specification: gather moves them into range, and scatter skips them."""
    x, indices = np.array([1, 2, 3], np.float32), constant("int32", [[-1], [1]])
    assert outputs(gather(tensor("float32", (3,)), indices, [1], [], [0], 1, [2]), x) == [[[1, 2], [2, 3]]]
    model = scatter(None, tensor("float32", (3,)), indices, tensor("float32", (2,)), [], [0], [0], 1)
    assert outputs(model, x, np.array([8, 9], np.float32)) == [[1, 9, 3]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (([1], [0], [0], 3, [1, 4]), "index_vector_dim 3 is out of range"),
        (([1], [0], [0, 1], 1, [1, 4]), "have the length 1"),
        (([1], [2], [0], 1, [1, 4]), "distinct dimensions below 2"),
        (([], [0], [0], 1, [1, 4]), "needs 1 dimensions"),
        (([1], [0], [0], 1, [1, 5]), "must fit"),
        (([1], [0], [0], 1, [2, 4]), "be 1 where collapsed"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(Invalid, match=message):
        chef.Runtime(gather(tensor("float32", (3, 4)), tensor("int32", (2, 1)), *options))
