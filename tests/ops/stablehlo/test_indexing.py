import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import chef
from chef.errors import Invalid
from tests.oracle import assert_matches, constant, one_op, tensor
from tests.runtime.graphs import graph, model_of, outputs

KINDS = st.sampled_from(["float32", "float64", "int8", "uint8", "int16", "int32", "int64", "uint32"])
INDEX_KINDS = st.sampled_from(["int32", "int64"])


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


@st.composite
def addressings(draw):
    """The shapes of the input, of a window and of the moved values, indices, and the options that relate them."""
    shape = draw(st.lists(st.integers(1, 4), min_size=1, max_size=3))
    dims = range(len(shape))
    dropped = [dim for dim in dims if draw(st.booleans())]
    sizes = [1 if dim in dropped else draw(st.integers(1, shape[dim])) for dim in dims]
    indexed = draw(st.permutations(dims))[: draw(st.integers(1, len(shape)))]
    batch = draw(st.lists(st.integers(1, 3), min_size=1, max_size=2))
    kept = [size for dim, size in enumerate(sizes) if dim not in dropped]
    window = sorted(draw(st.permutations(range(len(batch) + len(kept))))[: len(kept)])
    moved = list(batch)
    for axis, size in zip(window, kept):
        moved.insert(axis, size)
    vector_dim = draw(st.integers(0, len(batch)))
    batch.insert(vector_dim, len(indexed))
    indices = constant(draw(INDEX_KINDS), np.random.default_rng(draw(st.integers(0, 99))).integers(0, 5, batch))
    return shape, sizes, moved, indices, (window, dropped, indexed, vector_dim)


@given(KINDS, addressings())
def test_gather(kind, addressing):
    shape, sizes, _, indices, options = addressing
    assert_matches(gather(tensor(kind, shape), indices, *options, sizes))


@given(
    KINDS, st.sampled_from([None, *(f"Stablehlo{n}" for n in ("Add", "Multiply", "Maximum", "Minimum"))]), addressings()
)
def test_scatter(kind, function, addressing):
    shape, _, moved, indices, options = addressing
    assert_matches(scatter(function, tensor(kind, shape), indices, tensor(kind, moved), *options))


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
