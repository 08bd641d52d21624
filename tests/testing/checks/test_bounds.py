"""Each float is held to what its own arithmetic explains."""

import numpy as np
import pytest

import chef
from chef.analysis.rules import bind
from chef.ops import registry
from chef.recipe.suites import example_of
from tests import oracle
from tests.testing.common import backend, chain, cli, one_op, result_on, write

pytestmark = pytest.mark.filterwarnings("ignore::chef.ChefWarning")

ATTENTION = {
    "operands": {"scores": {"shape": [3, 3]}, "mask": {"values": [[0, -1e9, -1e9], [0, 0, -1e9], [0, 0, 0]]}},
    "operations": [
        {"type": "Add", "inputs": ["mask", "scores"], "output": "masked"},
        {"type": "Softmax", "inputs": ["masked"], "output": "y"},
    ],
}


def accepts(fixture, place, error, **tolerance):
    [y] = (value.copy() for value in fixture.outputs.values())
    y.flat[place] += error
    try:
        fixture.check(y, **tolerance)
    except AssertionError:
        return False
    return True


X = {"shape": [1, 4]}
ROWS = [[1, 1, 0, 0], [0, 0, 1e9, 0]]


@pytest.mark.parametrize(
    ("recipe", "x", "magnitude"),
    [
        (one_op("Add", "x", [-99, 1e9, 0, 0], x=X), [100, 1, 1, 1], 199),
        (one_op("Sub", "x", [99, 1e9, 0, 0], x=X), [100, 1, 1, 1], 199),
        (one_op("Mul", "x", [1e-6, 1e9, 1, 1], x=X), [2, 1, 1, 1], 2e-6),
        (one_op("FullyConnected", "x", ROWS, [3, 0], x=X), [50, -49, 1, 1], 102),
        (one_op("FullyConnected", "x", ROWS, [3, 0], x=X, options={"activation": "RELU"}), [50, -60, 1, 1], 113),
        (one_op("BatchMatMul", "x", ROWS, x=X, options={"adj_y": True}), [50, -49, 1, 1], 99),
        (one_op("Mean", "x", 1, x={"shape": [2, 2]}), [50, -49, 1e9, 1], 49.5),
        (one_op("CumSum", "x", 1, x=X), [0.5, 1e9, 1, 1], 0.5),
        (one_op("Reshape", "x", [4], x=X), [1e-9, 1e9, 1, 1], 1e-9),
        (one_op("Tanh", "x", x=X), [0.001, 5, 1, 1], 1),
        (one_op("Exp", "x", x=X), [-9, 50, 1, 1], 10 * np.exp(-9)),
        (one_op("Gelu", "x", x=X), [-6, 1e9, 1, 1], 6),
        (one_op("LogSoftmax", "x", x=X), [4, -1e9, -1e9, -1e9], 4),
    ],
)
def test_the_first_element_has_a_hundred_thousandth_of_its_own_magnitude(recipe, x, magnitude):
    fixture = chef.fixture(recipe, inputs=[np.float32(x).reshape(recipe["operands"]["x"]["shape"])])
    assert accepts(fixture, 0, 0.9e-5 * magnitude)
    assert not accepts(fixture, 0, 1.1e-5 * magnitude)


def test_float16_has_two_last_places():
    fixture = chef.fixture(chain("Abs", shape=[2], precision="float16"), inputs=[np.float16([1, 6e4])])
    assert accepts(fixture, 0, 2 / 1024)
    assert not accepts(fixture, 0, 3 / 1024)


@pytest.mark.parametrize(("side", "last_places"), [(4, 2), (16, 8)])
def test_the_bound_of_a_float16_sum_grows_with_the_root_of_its_terms(side, last_places):
    window = {"filter_height": side, "filter_width": side, "padding": "VALID"}
    recipe = one_op("AveragePool2D", "x", options=window, x={"type": "float16", "shape": [1, 20, 20, 1]})
    fixture = chef.fixture(recipe, inputs=[np.ones((1, 20, 20, 1), np.float16)])
    assert accepts(fixture, 0, last_places / 1024)
    assert not accepts(fixture, 0, (last_places + 1) / 1024)


def test_a_stated_tolerance_is_a_share_of_the_largest():
    recipe, inputs = chain("Abs", shape=[2]), [np.float32([1, 1000])]
    usual, stated = (chef.fixture(recipe | more, inputs=inputs) for more in ({}, {"test": {"tolerance": 1e-4}}))
    assert not accepts(usual, 0, 0.09)
    assert accepts(usual, 0, 0.09, tolerance=1e-4) and accepts(stated, 0, 0.09)
    assert not accepts(usual, 0, 0.11, tolerance=1e-4) and not accepts(stated, 0, 0.11)
    assert usual.tolerance == stated.tolerance == 1e-4


def test_a_backend_states_a_tolerance_by_its_attribute():
    recipe = chain("Abs", shape=[2], test={"inputs": {"x": {"values": [1, 1000]}}})
    assert result_on(backend(output="y + np.float32(0.09)"), recipe).status == "failed"
    assert result_on(backend(output="y + np.float32(0.09)", tolerance=1e-4), recipe).status == "passed"


def test_an_element_inherits_from_a_sum_that_cancels():
    recipe = one_op("Add", "x", [-1000, 1e9], x={"shape": [2]})
    recipe["operations"].append({"type": "Mul", "inputs": ["y", [2, 1]], "output": "z"})
    fixture = chef.fixture(recipe, inputs=[np.float32([1001, 0])])
    # The sum may be off by 0.02, and its double by 0.04; the margin is at most twice that.
    assert accepts(fixture, 0, 0.039)
    assert not accepts(fixture, 0, 0.081)


def test_a_called_graph_hides_nothing_beside_a_mask():
    recipe = {
        "operands": {"x": {"shape": [2]}},
        "operations": [{"type": "If", "inputs": [True, "x"], "output": "y", "options": {"then": "g", "else": "g"}}],
        "graphs": {"g": one_op("Add", "x", [0, -1e9], x={"shape": [2]})},
    }
    fixture = chef.fixture(recipe, inputs=[np.float32([1, 1])])
    assert accepts(fixture, 0, 1e-5)
    assert not accepts(fixture, 0, 1e-3)


def test_other_orders_of_a_long_sum_pass_and_a_lost_term_does_not():
    fixture = chef.fixture(
        one_op("FullyConnected", "x", {"shape": [64, 4096], "gaussian": [0, 1]}, x={"shape": [8, 4096]})
    )
    terms = fixture.inputs["x"][:, None] * fixture.model.subgraphs[0].operators[0].inputs[1].values()
    for ordered in terms, terms[..., ::-1], np.sort(terms):
        fixture.check(np.cumsum(ordered, -1, np.float32)[..., -1])
    with pytest.raises(AssertionError):
        fixture.check(terms[..., 1:].sum(-1))


@pytest.mark.parametrize("tolerance", [None, 1e-4])
def test_an_add_that_subtracts_beside_a_mask_is_no_drift(tolerance):
    result = result_on(backend({"ADD": "SUB"}), ATTENTION, tolerance=tolerance)
    assert (result.status, result.failure.operator) == ("failed", ("Add", 0))


def test_an_optimizer_cannot_hide_beside_a_mask():
    recipe = one_op("Add", [0, 0, -1e9], "x", x={"shape": [3]})
    chef.build(one_op("Sub", [0, 0, -1e9], "x", x={"shape": [3]})).save("wrong.tflite")
    result = cli("test", write("add.yaml", recipe), "--optimizer", "sh -c 'cp wrong.tflite $1' {in} {out}")
    assert "gives other values" in result.stdout


def test_only_the_ops_that_the_docs_name_go_by_their_largest_result():
    unknown = set()
    for op in registry.all_chefs():
        if op.has_kernel and (path := example_of(op)).is_file():
            for operator in chef.cases(path)[0].build().operators():
                results = [t for t in operator.outputs if t.type.dtype.kind in "fc"]
                if registry.chef_of(operator) is op and results and op.rounds_by != "terms":
                    operands = [np.ones(t.shape, t.type.dtype) for t in operator.inputs if t]
                    if op.magnitudes(bind(operator), operands, np.ones(results[0].shape)) is None:
                        unknown.add(op.name)
    families = ("LSTM", "RNN", "SVDF", "RFFT2D", "Range", "Detection", "NonMaxSuppression", "Random", "OverlapAdd")
    assert unknown and {name for name in unknown if not any(word in name for word in families)} == set()


def test_a_float16_product_has_bounds_where_only_the_run_tells_its_shapes():
    recipe = {
        "operands": {"x": {"type": "float16", "shape": [2, 2]}, "order": {"type": "int32", "shape": [2]}},
        "operations": [
            {"type": "Transpose", "inputs": ["x", "order"], "output": "t"},
            {"type": "BatchMatMul", "inputs": ["t", "x"], "output": "y"},
        ],
    }
    fixture = chef.fixture(recipe, inputs=[np.float16([[1, 2], [3, 4]]), np.int32([1, 0])])
    fixture.check(np.float16([[10.01, 14], [14, 20]]))
    with pytest.raises(AssertionError, match="1 of 4 elements"):
        fixture.check(np.float16([[10.5, 14], [14, 20]]))


@pytest.mark.parametrize("op", ["AveragePool2D", "L2Pool2D"])
def test_a_large_pool_of_an_even_image_is_exact_and_may_also_be_added_in_order(op):
    options = {"filter_width": 64, "filter_height": 64, "padding": "VALID"}
    x = np.full((1, 64, 64, 2), 1.6, np.float32)
    fixture = chef.fixture(one_op(op, "x", options=options, x={"shape": [*x.shape]}), inputs=[x])
    np.testing.assert_allclose(fixture.outputs["y"], 1.6, rtol=2e-7)
    [in_order] = oracle.litert(fixture.model, [x])
    assert abs(in_order - 1.6).min() > 1.6e-5
    fixture.check(in_order)
    assert not accepts(fixture, 0, 2e-4)
