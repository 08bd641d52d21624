import numpy as np
import pytest

import chef
from chef import limits
from chef.limits import LimitError
from chef.ops.registry import find
from tests.oracle import constant, tensor
from tests.runtime.graphs import graph, loop, model_of, outputs, simple


def calling(*numbers):
    def main(g, x):
        for number in numbers:
            x = g.StablehloComposite(x, decomposition_subgraph_index=number, **find("StablehloComposite").defaults)
        return x

    return graph(main, tensor())


def nested(depth, calls=1):
    return model_of(*(calling(*[n] * calls) for n in range(1, depth)), graph(lambda g, x: g.Add(x, x), tensor()))


def counting_to(end):
    def cond(g, i):
        return g.Less(i, constant("int32", end), out="bool")

    return loop(cond, lambda g, i: g.Add(i, constant("int32", 1)), tensor("int32"))


def test_graphs_nest_as_deep_as_the_limit():
    assert outputs(nested(limits.SUBGRAPH_DEPTH), np.float32(1)) == [2]


@pytest.mark.parametrize("model", [nested(2000), model_of(calling(0)), model_of(calling(1), calling(2), calling(1))])
def test_deeper_or_endless_nesting_is_refused(model):
    with pytest.raises(LimitError, match=f"subgraph depth limit of {limits.SUBGRAPH_DEPTH}$") as caught:
        chef.Runtime(model)
    assert len(str(caught.value)) < 200


def test_calls_that_double_at_each_depth_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "SUBGRAPH_CALLS", 2000)
    with pytest.raises(LimitError, match="subgraph calls limit of 2,000"):
        chef.run(nested(25, calls=2))


def test_each_run_has_the_whole_loop_limit(monkeypatch):
    monkeypatch.setattr(limits, "LOOP_ITERATIONS", 50)
    runtime = chef.Runtime(counting_to(50))
    assert [runtime.run([np.int32(0)])["t1"] for _ in range(2)] == [50, 50]
    with pytest.raises(LimitError, match=r"operator 0 \(While\): the run passes the loop iterations limit of 50"):
        runtime.run([np.int32(-1)])
    assert runtime.run([np.int32(0)])["t1"] == 50


@pytest.mark.parametrize(
    "cond", [lambda g, i, x: constant("bool", True), lambda g, i, x: g.Less(i, constant("int32", 5), out="bool")]
)
def test_a_loop_that_repeats_itself_is_refused_at_once(cond):
    model = loop(cond, lambda g, i, x: [g.Sub(constant("int32", 3), i), g.Add(x, x)], tensor("int32"), tensor())
    with pytest.raises(LimitError, match="never ends and passes the loop iterations limit"):
        chef.run(model, [np.int32(1), np.float32(1)])


def test_a_loop_that_doubles_a_tensor_is_refused(monkeypatch):
    def cond(g, x):
        return g.Less(constant("int32", 0), g.Shape(x, out="int32", out_type="INT32"), out="bool")

    monkeypatch.setenv("CHEF_MAX_TENSOR_BYTES", "100000")
    with pytest.raises(LimitError, match="tensor bytes limit of 100,000"):
        chef.run(loop(cond, lambda g, x: g.Concatenation(x, x), tensor("float32", (1,))))


HUGE = (2**20, 2**20)


@pytest.mark.parametrize(
    "model",
    [
        simple(lambda g, x: x, tensor("float32", HUGE)),
        simple(lambda g: tensor("float32", HUGE, is_variable=True)),
        simple(lambda g, x: g.Fill(constant("int32", HUGE), x, out="float32"), tensor()),
        simple(lambda g, a, b: g.Add(a, b), tensor("float32", (2**16, 1)), tensor("float32", (2**16,))),
    ],
    ids=["input", "variable", "constant shape", "broadcast"],
)
def test_huge_tensors_are_refused_before_they_are_made(model):
    with pytest.raises(LimitError, match=r"tensor bytes limit .* --max-tensor-bytes or CHEF_MAX_TENSOR_BYTES"):
        chef.run(model)


def test_a_huge_shape_that_comes_in_a_run_is_refused():
    model = simple(lambda g, shape: g.Fill(shape, constant("float32", 1), out="float32"), tensor("int32", (2,)))
    with pytest.raises(LimitError, match=r"operator 0 \(Fill\): .* tensor bytes limit"):
        chef.run(model, [np.array(HUGE, np.int32)])
