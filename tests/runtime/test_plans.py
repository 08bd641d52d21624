"""A runtime that has planned its graphs behaves as it did before."""

import subprocess
import sys
import tracemalloc
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import chef
from chef.fast.planning import stretches
from chef.runtime.runner import AlteredRuntime
from chef.runtime.workload import Workload
from tests.fast.comparing import UNPLANNED_RUNS, watched_plans
from tests.oracle import constant, tensor
from tests.runtime.graphs import graph, loop, model_of, named, simple


@pytest.fixture
def outcomes():
    with watched_plans() as seen:
        yield seen


def dense(g, x, weight=1):
    return g.FullyConnected(x, constant("float32", np.full((2, 2), weight)))


def two_layers():
    return simple(lambda g, x: g.Neg(dense(g, x)), named("x", shape=(1, 2)))


def planned(model, inputs):
    runtime = chef.Runtime(model)
    for _ in range(UNPLANNED_RUNS + 1):
        runtime.run(inputs)
    return runtime


def result(runtime, *inputs):
    return next(iter(runtime.run(list(inputs)).values())).tolist()


def test_the_third_run_that_nothing_observes_is_the_first_with_a_plan(outcomes):
    runtime = chef.Runtime(two_layers())
    for step in (runtime.run, runtime.trace, runtime.trace, runtime.run):
        step()
    assert not outcomes
    runtime.run()
    assert outcomes == [True]


def test_a_trace_has_every_tensor_after_planning():
    x = np.float32([[1, 2]])
    traced = planned(two_layers(), [x]).trace([2 * x])
    assert [values.tolist() for values in traced.values()] == [[[2, 4]], [[6, 6]], [[-6, -6]]]


def test_an_alteration_sees_every_run(outcomes):
    seen = []

    def alter(op, kernel):
        return lambda *operands: seen.append(op.chef.name) or kernel(*operands)

    runtime = AlteredRuntime(two_layers(), alter, arithmetic="litert", seed=0)
    for _ in range(4):
        runtime.run()
    assert seen == ["FullyConnected", "Neg"] * 4 and not outcomes


def test_results_are_not_overwritten_by_a_later_run():
    runtime = planned(two_layers(), None)
    first, second = (runtime.run_observed([np.float32([[n, n]])], None) for n in (1, 2))
    assert [next(iter(outputs.values())).tolist() for outputs in (first, second)] == [[[-2, -2]], [[-4, -4]]]


def test_an_error_names_its_operator(outcomes):
    model = simple(lambda g, x: g.Gather(constant("float32", [5, 6]), g.Neg(x)), tensor("int32", (1,)))
    runtime = planned(model, [np.int32([-1])])
    with pytest.raises(chef.ChefError, match=r"^operator 1 \(Gather\): "):
        runtime.run([np.int32([-2])])
    assert result(runtime, np.int32([0])) == [5] and outcomes == [True, False, True]


def test_a_sum_that_may_overflow_takes_the_definition(outcomes):
    runtime = planned(simple(lambda g, x: dense(g, x, 2), tensor(shape=(1, 2))), None)
    largest = float(np.finfo(np.float32).max)
    assert result(runtime, np.float32([[largest, 1]])) == [[largest, largest]] and outcomes == [True, False]


def test_a_mean_that_overflows_still_warns(outcomes):
    x, y = tensor("int16", (1, 2), 1), tensor("int16", (), 2.0**-17)
    with warnings.catch_warnings(action="ignore"):
        runtime = planned(simple(lambda g, x: g.Mean(x, constant("int32", [1]), out=y), x), [np.int16([[1, -1]])])
    with pytest.warns(chef.errors.ChefWarning, match="overflow"):
        runtime.run([np.int16([[30000, 30000]])])
    assert outcomes == [True, False]


def test_threads_share_a_runtime():
    model = simple(lambda g, x: g.Neg(dense(g, x)), tensor(shape=(20_000, 2)))
    runtime = planned(model, None)

    def is_right(n):
        return (next(iter(runtime.run([np.full((20_000, 2), n, np.float32)]).values())) == -2 * n).all()

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(is_right, range(100)))


def bytes_kept_by_planning(model, x):
    """For a model that gives its input."""
    runtime = chef.Runtime(model)
    for _ in range(UNPLANNED_RUNS):
        runtime.run([x])
    tracemalloc.start()
    try:
        assert (next(iter(runtime.run([x]).values())) == x).all()
        return tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()


def test_a_chain_reuses_its_buffers(monkeypatch):
    monkeypatch.setattr(stretches, "_MOST_STEPS", 16)

    def chain(g, x):
        for _ in range(40):
            x = dense(g, x, 0.5)
        return x

    x = np.ones((1 << 14, 2), np.float32)
    assert 2 * x.nbytes < bytes_kept_by_planning(simple(chain, tensor(shape=x.shape)), x) < 8 * x.nbytes


def test_all_graphs_of_a_model_share_their_buffers():
    x = np.ones((1 << 14, 2), np.float32)

    def calls(g, x):
        for number in range(1, 21):
            x = g.If(constant("bool", True), x, out="float32", then_subgraph_index=number, else_subgraph_index=number)
        return x

    graphs = [graph(function, tensor(shape=x.shape)) for function in [calls, *[lambda g, x: dense(g, x, 0.5)] * 20]]
    assert 2 * x.nbytes < bytes_kept_by_planning(model_of(*graphs), x) < 8 * x.nbytes


def counting_loop(turns):
    """It adds up ever longer slices of [0, 1, 2, ...]."""

    def body(g, count, total):
        part = g.Slice(constant("int32", range(turns)), constant("int32", [0]), count)
        return [g.Add(count, constant("int32", [1])), g.Add(total, g.Sum(part, constant("int32", [0])))]

    def cond(g, count, total):
        return g.Less(g.Neg(g.Neg(count)), constant("int32", [turns]), out="bool")

    return loop(cond, body, tensor("int32", (1,)), tensor("int32", ())), [np.int32([0]), np.int32(0)]


@pytest.mark.parametrize(("turns", "has_plan"), [(20, False), (80, True)])
def test_only_a_long_loop_is_planned_in_its_first_run(turns, has_plan, outcomes):
    model, inputs = counting_loop(turns)
    _, total = chef.Runtime(model).run(inputs).values()
    assert total == sum(sum(range(count)) for count in range(turns)) and bool(outcomes) == has_plan


def test_a_loop_prepares_its_slices_in_the_first_run_only(monkeypatch):
    model, inputs = counting_loop(5)
    runtime, prepared, kernel = chef.Runtime(model), [], Workload._kernel
    runtime.run(inputs)
    monkeypatch.setattr(Workload, "_kernel", lambda self, *rest: prepared.append(self.op) or kernel(self, *rest))
    _, total = runtime.run(inputs).values()
    assert total == 0 + 0 + 1 + 3 + 6 and set(prepared) == {"Sum"}


def test_the_definitions_alone_import_nothing_of_the_fast_paths(tmp_path):
    counting_loop(80)[0].save(path := tmp_path / "loop.tflite")
    two_layers().save(other := tmp_path / "dense.tflite")
    script = """if True:
        import sys, chef, numpy
        for path in sys.argv[1:]:
            runtime = chef.Runtime(chef.load(path), fast=False)
            [runtime.run([numpy.zeros_like(x) for x in runtime.draw_inputs().values()]) for _ in range(4)]
        print([name for name in sys.modules if name.startswith("chef.fast")])
    """
    done = subprocess.run([sys.executable, "-c", script, path, other], capture_output=True, text=True, check=False)
    assert done.stdout == "[]\n", done.stderr


@pytest.mark.filterwarnings("error")
def test_planning_gives_no_warning_of_values_that_no_run_has():
    model = simple(lambda g, x: g.StablehloShiftLeft(g.StablehloShiftLeft(x, x), x), tensor("int8", (1,)))
    assert result(planned(model, [np.int8([1])]), np.int8([2])) == [32]
