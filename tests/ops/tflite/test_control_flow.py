import numpy as np
import pytest

import chef
from chef.errors import Invalid, Unsupported
from chef.ops.registry import find
from tests.oracle import assert_matches, constant, tensor
from tests.runtime.graphs import assert_runs_match, graph, loop, model_of, outputs

X = np.array([1.5, -2, 3], np.float32)


def vector():
    return tensor("float32", (3,))


def doubled(g, x):
    return g.Add(x, x)


def squared(g, x):
    return g.Mul(x, x)


def joined(g, x):
    return g.Concatenation(x, x)


def unchanged(g, x):
    return x


def fixed(g, x):
    return constant("float32", [7, 8, 9])


def conditional(then, otherwise, condition=None, parameter=None):
    def main(g, condition, x):
        return g.ReLU(g.If(condition, x, out="float32", then_subgraph_index=1, else_subgraph_index=2))

    branches = [graph(then, parameter or vector()), graph(otherwise, vector())]
    return model_of(graph(main, condition or tensor("bool"), vector()), *branches)


def below(limit):
    return lambda g, i, *_: g.Less(i, constant("int32", limit), out="bool")


def counting(step):
    return lambda g, i, x: [g.Add(i, constant("int32", 1)), step(g, x)]


@pytest.mark.parametrize("then", [doubled, joined, unchanged, fixed])
def test_if(then):
    assert_runs_match(conditional(then, squared), [[np.array(choice), X] for choice in (True, False, True)])


def test_if_knows_the_shape_that_both_branches_give():
    assert chef.Runtime(conditional(joined, joined)).workloads[1].outputs[0].shape == (6,)
    assert chef.Runtime(conditional(joined, squared)).workloads[1].outputs[0].shape == (-1,)


def test_case_takes_its_last_branch_for_an_index_out_of_range():
    def main(g, index, x):
        return g.StablehloCase(index, x, out="float32", branch_subgraph_indices=(1, 2, 3))

    branches = (graph(branch, vector()) for branch in (doubled, squared, fixed))
    model = model_of(graph(main, tensor("int32"), vector()), *branches)
    assert_runs_match(model, [[np.array(index, np.int32), X] for index in (0, 1, 2, 3, -1)])
    assert {int(chef.Runtime(model).draw_inputs(sample=n)["t0"]) for n in range(20)} == {0, 1, 2}


@pytest.mark.parametrize("body", [doubled, joined])
def test_composite(body):
    def main(g, x):
        return g.StablehloComposite(x, decomposition_subgraph_index=1)

    model = model_of(graph(main, vector()), graph(body, vector()))
    with pytest.warns(chef.ChefWarning, match="refuses a composite without the option"):
        chef.Runtime(model)
    next(model.operators()).options |= find("StablehloComposite").defaults
    assert_matches(model)


@pytest.mark.parametrize("step", [doubled, joined, unchanged, fixed])
def test_while(step):
    model = loop(below(3), counting(step), tensor("int32"), vector())
    assert_runs_match(model, [[np.array(start, np.int32), X] for start in (0, 2, 5, -2)])


def test_while_passes_all_its_values_on_at_once():
    """Fibonacci numbers, by hand."""

    def body(g, i, a, b):
        return [g.Add(i, constant("int32", 1)), b, g.Add(a, b)]

    model = loop(below(10), body, *(tensor("int32") for _ in range(3)))
    assert outputs(model, *map(np.int32, (0, 0, 1))) == [10, 55, 89]


def test_nested_loops():
    def inner_loop(g, x):
        return g.While(constant("int32", 0), x, out=["int32", "float32"], cond_subgraph_index=3, body_subgraph_index=4)[
            1
        ]

    model = loop(below(2), counting(inner_loop), tensor("int32"), vector())
    inner = [graph(function, tensor("int32"), vector()) for function in (below(3), counting(doubled))]
    (_, result) = assert_matches(model_of(*model.subgraphs, *inner), [np.array(0, np.int32), X])
    assert result.tolist() == (64 * X).tolist()


def test_a_loop_may_be_steered_by_a_variable():
    """Its own values repeat, and yet it ends."""

    def handle(g):
        return g.VarHandle(out="resource", shared_name="count")

    def cond(g, x):
        return below(5)(g, g.ReadVariable(handle(g), out="int32"))

    def body(g, x):
        g.AssignVariable(handle(g), g.Add(g.ReadVariable(handle(g), out="int32"), constant("int32", 1)), out=[])
        return doubled(g, x)

    def main(g, x):
        g.AssignVariable(handle(g), constant("int32", 0), out=[])
        return g.While(x, cond_subgraph_index=1, body_subgraph_index=2)

    assert outputs(model_of(*(graph(f, vector()) for f in (main, cond, body))), X) == [(32 * X).tolist()]


@pytest.mark.parametrize(
    ("model", "error", "message"),
    [
        (conditional(doubled, squared, tensor("bool", (2,))), Invalid, "must hold one value"),
        (conditional(doubled, squared, tensor("int32")), Invalid, "must be bool"),
        (conditional(doubled, squared, parameter=tensor("int32", (3,))), Unsupported, r"passes .* float32\[3\] to"),
        (conditional(lambda g, x: [x, x], squared), Invalid, 'graph "g1" gives 2 outputs, and must give 1'),
        (conditional(lambda g, x: constant("int32", 1), squared), Invalid, "must have one type"),
        (model_of(conditional(doubled, squared).subgraphs[0]), Invalid, "calls graph 1, and the model has 1"),
        (loop(unchanged, doubled, vector()), Invalid, "must be a single bool"),
    ],
)
def test_refusals(model, error, message):
    with pytest.raises(error, match=message):
        chef.Runtime(model)


def test_an_error_in_a_branch_names_the_call_and_the_operator():
    model = conditional(lambda g, x: g.Add(x, constant("float32", [1, 2])), squared)
    with pytest.raises(Invalid, match=r'^operator 0 \(If\): graph "g1", operator 0 \(Add\): .* do not broadcast'):
        chef.Runtime(model)


def test_an_argument_with_another_scale_than_its_parameter():
    main = graph(lambda g, x: g.StablehloComposite(x, decomposition_subgraph_index=1), tensor("int8", (3,), 0.5))
    model = model_of(main, graph(lambda g, x: g.Maximum(x, x), tensor("int8", (3,), 0.25)))
    with pytest.warns(chef.ChefWarning) as caught:
        assert outputs(model, np.int8([1, 2, 3])) == [[1, 2, 3]]
    assert any('scale 0.25 and zero point 0 in graph "g1"' in str(warning.message) for warning in caught)
