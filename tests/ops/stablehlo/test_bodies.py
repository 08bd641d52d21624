"""The ops that apply a graph on scalars, against builtins in LiteRT and against values worked by hand."""

import numpy as np
import pytest

import chef
from chef.errors import Invalid
from chef.limits import LimitError
from tests.oracle import assert_same, constant, litert, one_op, tensor
from tests.runtime.graphs import graph, model_of, outputs
from tests.suites.shipped import ROOT


def compare(g, a, direction, b):
    return g.StablehloCompare(a, b, out="bool", comparison_direction=f"STABLEHLO_COMPARISON_DIRECTION_{direction}")


def reduce(body, x, start, dimensions, wide=None):
    def main(g, x):
        return g.StablehloReduce(x, constant(x.type, start), out=wide, dimensions=dimensions, body_subgraph_index=1)

    return model_of(graph(main, x), graph(body, tensor(wide or x.type), tensor(wide or x.type)))


def sort(comparator, *inputs, dimension=-1):
    def main(g, *xs):
        return g.StablehloSort(*xs, out=[x.type for x in xs], dimension=dimension, comparator_subgraph_index=1)

    return model_of(graph(main, *inputs), graph(comparator, *(tensor(x.type) for x in inputs for _ in range(2))))


def add(g, a, b):
    return g.StablehloAdd(a, b)


def less(g, a, b, *_):
    return compare(g, a, "LT", b)


def place_by_place(body):
    """The same function, in a graph that is not all elementwise."""
    return lambda g, a, *others: body(g, g.StablehloReshape(a), *others)


def edge_case(name, case=0):
    return chef.cases(ROOT / "recipes" / "edges" / f"{name}.yaml")[case].build()


@pytest.mark.parametrize(
    ("body", "start", "builtin"),
    [("Add", 0, "Sum"), ("Multiply", 1, "ReduceProd"), ("Maximum", -np.inf, "ReduceMax"), ("Minimum", 9, "ReduceMin")],
)
def test_a_plain_body_is_a_builtin_reduction(body, start, builtin):
    x = np.random.default_rng(0).normal(size=(3, 4, 5)).astype(np.float32)
    twin = one_op(builtin, [tensor(shape=x.shape), constant("int32", [0, 2])], tensor())
    model = reduce(lambda g, a, b: getattr(g, f"Stablehlo{body}")(b, a), tensor(shape=x.shape), start, (2, 0))
    assert_same(chef.run(model, [x]), litert(twin, [x]))


def test_a_body_of_one_op_is_plain_only_on_its_two_inputs():
    """(1 + 1) + (1 + 1), whatever the input."""
    assert outputs(reduce(lambda g, a, b: add(g, a, a), tensor("int32", (3,)), 1, (0,)), np.int32([5, 6, 7])) == [4]


def test_jax_s_argmax_is_the_builtin():
    x = np.random.default_rng(0).integers(0, 3, (4, 5)).astype(np.float32)
    twin = one_op("ArgMax", [tensor(shape=x.shape), constant("int32", 1)], tensor("int32"), output_type="INT32")
    assert_same(chef.run(edge_case("StablehloReduce-argmax"), [x]), [x.max(1), *litert(twin, [x])])


@pytest.mark.parametrize("way", [lambda body: body, place_by_place], ids=["whole", "each"])
def test_terms_keep_their_order_and_a_body_may_have_constants(way):
    def last_positive(g, a, b):
        return g.StablehloSelect(compare(g, b, "GT", constant("int32", 0)), b, a, out="int32")

    x = np.int32([[[1, 0, 0], [0, 0, 0], [2, 3, 4]], [[0, 0, 0], [0, 0, 0], [5, 0, -6]]])
    assert outputs(reduce(way(last_positive), tensor("int32", x.shape), -9, (2, 0)), x) == [[1, -9, 5]]


@pytest.mark.parametrize(
    ("op", "kind", "x", "start", "wide", "wanted"),
    [
        ("Add", "int8", [100, 100, 100], 0, None, 44),
        ("Add", "int8", [100, 100, 100], 0, "int32", 300),
        ("Add", "bfloat16", [1.5], 256, None, 258),
        ("Add", "float32", [], 7, None, 7),
        ("And", "int32", [14, 7], -1, None, 6),
        ("Or", "int32", [8, 3], 0, None, 11),
        ("Maximum", "float32", [1, np.nan, 2], 0, None, np.nan),
    ],
)
def test_sums_by_hand(op, kind, x, start, wide, wanted):
    model = reduce(lambda g, a, b: getattr(g, f"Stablehlo{op}")(a, b), tensor(kind, (len(x),)), start, (0,), wide)
    np.testing.assert_equal(outputs(model, constant(kind, x).values()), [wanted])


@pytest.mark.parametrize("length", [1, 2, 7, 16, 37])
def test_a_stable_descending_sort_is_top_k(length):
    x = np.random.default_rng(length).integers(0, 5, (3, length), np.int32)
    results = [tensor("int32"), tensor("int32")]
    twin = one_op("TopKV2", [tensor("int32", x.shape), constant("int32", length)], results)
    inputs = (tensor("int32", x.T.shape) for _ in results)
    model = sort(lambda g, a, b, i, j: compare(g, a, "GT", b), *inputs, dimension=0)
    places = np.indices(x.T.shape, np.int32)[0]
    assert_same(chef.run(model, [x.T, places]), [y.T for y in litert(twin, [x])])


def test_jax_s_comparator_takes_the_zeros_as_equal_and_puts_nan_last():
    x = np.float32([0, -np.nan, 2, -0.0, -np.inf, np.nan, np.inf, 0, -3])
    assert outputs(edge_case("StablehloSort-floats"), x)[1] == [4, 8, 0, 3, 7, 2, 6, 1, 5]


def test_a_comparator_that_runs_place_by_place_and_one_that_is_no_order():
    x = np.int32([3, 1, 2, 5, 4])
    assert outputs(sort(place_by_place(less), tensor("int32", (5,))), x) == [[1, 2, 3, 4, 5]]
    assert sorted(*outputs(sort(lambda g, a, b: constant("bool", True), tensor("int32", (5,))), x)) == [1, 2, 3, 4, 5]
    assert outputs(sort(less, tensor("int32", (2, 0))), np.zeros((2, 0), np.int32)) == [[[], []]]


def larger_magnitude(g, a, b):
    return g.Maximum(g.Abs(a), g.Abs(b))


@pytest.mark.parametrize("kind", ["float32", "float16"])
def test_a_window_takes_any_body_where_litert_does_not(kind):
    def main(g, x):
        options = {"window_dimensions": (2,), "padding": (1, 0), "body_subgraph_index": 1}
        return g.StablehloReduceWindow(x, constant(kind, 0), **options)

    model = model_of(graph(main, tensor(kind, (4,))), graph(larger_magnitude, tensor(kind), tensor(kind)))
    with pytest.warns(chef.ChefWarning, match="LiteRT refuses its body"):
        assert outputs(model, np.array([-1, -5, 2, 0], kind)) == [[1, 5, 5, 2]]
    with pytest.raises(RuntimeError, match="Only one kernel is allowed"):
        litert(model, [np.zeros(4, kind)])


def test_a_scatter_takes_any_body_and_updates_in_order():
    def main(g, x, updates):
        options = {"inserted_window_dims": (0,), "scatter_dims_to_operand_dims": (0,), "index_vector_dim": 1}
        indices = constant("int32", [[2], [0], [2], [7], [2]])
        return g.StablehloScatter(x, indices, updates, update_computation_subgraph_index=1, **options)

    def digits(g, old, new):
        return g.StablehloAdd(g.StablehloMultiply(old, constant("int32", 10)), new)

    body = graph(digits, tensor("int32"), tensor("int32"))
    model = model_of(graph(main, tensor("int32", (3,)), tensor("int32", (5,))), body)
    with pytest.warns(chef.ChefWarning, match="LiteRT refuses its update computation"):
        assert outputs(model, np.int32([9, 8, 7]), np.int32([1, 2, 3, 4, 5])) == [[92, 8, 7135]]


def test_optimizing_drops_a_dead_sort_with_its_graph_and_keeps_what_only_a_run_can_fold():
    def main(g, x):
        g.StablehloSort(x, comparator_subgraph_index=1)
        fixed = g.StablehloReduce(
            constant("int32", [3, -4]), constant("int32", 0), dimensions=(0,), body_subgraph_index=2
        )
        return g.StablehloReduce(x, fixed, dimensions=(0,), body_subgraph_index=2)

    bodies = (graph(body, tensor("int32"), tensor("int32")) for body in (less, larger_magnitude))
    optimized = chef.optimize(model_of(graph(main, tensor("int32", (2,))), *bodies))
    assert [each.name for each in optimized.subgraphs[1:]] == ["g2"]
    assert outputs(optimized, np.int32([1, -2])) == [4]


def reducing_with_itself(g, a, b):
    return g.StablehloReduce(a, b, body_subgraph_index=1)


@pytest.mark.parametrize(
    ("model", "error", "message"),
    [
        (reduce(add, tensor(shape=(2,)), 0, (1,)), Invalid, "distinct dimensions below 1"),
        (reduce(add, tensor(shape=(2,)), [0, 0], (0,)), Invalid, "must hold one value"),
        (reduce(add, tensor(shape=(2,)), 0, (0,), "float16"), Invalid, "has another type"),
        (reduce(add, tensor("int8", (2,)), 0, (0,), "float32"), Invalid, "has another type"),
        (reduce(lambda g, a, b: [a, b], tensor(shape=(2,)), 0, (0,)), Invalid, "must have 2 inputs and 1 output"),
        (reduce(lambda g, a, b: constant("float32", [1, 2]), tensor(shape=(2,)), 0, (0,)), Invalid, "float32 scalar"),
        (reduce(reducing_with_itself, tensor(shape=(2,)), 0, (0,)), LimitError, "subgraph depth"),
        (reduce(place_by_place(add), tensor(shape=(10**6,)), 0, (0,)), LimitError, "not all elementwise"),
        (sort(less, tensor(shape=(10**7,))), LimitError, "the work of graph"),
        (sort(add, tensor(shape=(2,))), Invalid, "must give a bool"),
        (sort(less, tensor(shape=(2,)), tensor(shape=(3,))), Invalid, "the same shape"),
        (sort(less, tensor(shape=(2,)), dimension=1), Invalid, "axis 1 is out of range"),
    ],
)
def test_refusals(model, error, message):
    with pytest.raises(error, match=message):
        chef.Runtime(model)
