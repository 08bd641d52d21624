import numpy as np
import pytest

import chef
from chef.errors import Invalid
from chef.ops.tflite import variables
from tests.ops.quantized_cases import values
from tests.oracle import constant, tensor
from tests.runtime.graphs import assert_runs_match, graph, model_of, outputs, simple


def handle(g, name="v", **options):
    return g.VarHandle(out="resource", shared_name=name, **options)


def delay_line(kind, start, declared=(2, 3)):
    """Gives the input of the run before."""

    def main(g, x):
        g.CallOnce(out=[], init_subgraph_index=1)
        previous = g.ReadVariable(handle(g), out=tensor(kind, declared))
        g.AssignVariable(handle(g), x, out=[])
        return previous

    def initialize(g):
        return g.AssignVariable(handle(g), constant(kind, start), out=[])

    return model_of(graph(main, tensor(kind, (2, 3))), graph(initialize))


@pytest.mark.parametrize("kind", ["float32", "float64", "int8", "uint8", "int16", "int32", "int64", "bool"])
def test_a_variable_keeps_its_value_from_run_to_run(kind):
    start, *inputs = (values(kind, (2, 3), seed) for seed in range(4))
    assert_runs_match(delay_line(kind, start), [[x] for x in inputs])
    if kind in ("float32", "int8"):
        assert_runs_match(delay_line(kind, start), [[x] for x in inputs], "tflm")


def test_a_result_declared_a_scalar_takes_the_shape_of_the_variable():
    assert_runs_match(delay_line("float32", [1, 2], declared=()), [[values("float32", (2, 3))]] * 2)


def test_variables_differ_by_name_and_by_container():
    def main(g):
        handles = [handle(g, "a"), handle(g, "b"), handle(g, "a", container="box")]
        for number, variable in enumerate(handles):
            g.AssignVariable(variable, constant("int32", number), out=[])
        return [g.ReadVariable(variable, out="int32") for variable in handles]

    assert outputs(simple(main)) == [0, 1, 2]
    assert_runs_match(simple(main), [[]])


def test_a_variable_does_not_follow_the_callers_array():
    runtime, x = chef.Runtime(delay_line("int32", np.zeros((2, 3)))), np.ones((2, 3), np.int32)
    runtime.run([x])
    x[...] = 2
    assert [y.tolist() for y in runtime.run([x]).values()] == [[[1] * 3] * 2]


def test_reading_before_assigning():
    def main(g, x):
        previous = g.ReadVariable(handle(g), out=x.like())
        g.AssignVariable(handle(g), x, out=[])
        return previous

    model = simple(main, tensor("int8", (2,), 0.5, -3))
    with pytest.raises(Invalid, match="variable 'v' is read before anything is assigned"):
        chef.run(model)
    assert_runs_match(model, [[values("int8", (2,))]] * 2, "tflm")


def test_reading_as_another_size_is_refused():
    with pytest.raises(Invalid, match=r"holds float32\[2\], and is read as .* float32\[2, 3\]"):
        chef.run(delay_line("float32", [1, 2]))


@pytest.mark.parametrize("precision", ["float32", "int8"])
def test_a_build_does_not_walk_the_graph_again_for_each_read(precision, monkeypatch):
    names, name_of = [], variables._variable_name
    monkeypatch.setattr(variables, "_variable_name", lambda options: names.append(options) or name_of(options))
    operations = []
    for n in range(100):
        operations += [
            {"type": "VarHandle", "output": f"v{n}"},
            {"type": "AssignVariable", "inputs": [f"v{n}", {"shape": [n + 1], "constant": 1.0}]},
            {"type": "ReadVariable", "inputs": [f"v{n}"], "output": f"y{n}"},
        ]
    model = chef.build({"precision": precision, "operations": operations})
    assert [y.shape for y in model.subgraphs[0].outputs] == [(n + 1,) for n in range(100)]
    assert len(names) < 1000
