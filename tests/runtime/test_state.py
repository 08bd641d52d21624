import numpy as np
import pytest

import chef
from chef.model import Signature
from tests.oracle import constant, tensor
from tests.runtime.graphs import assert_runs_match, graph, model_of, named, simple

ONE = np.ones((1, 1), np.float32)


def running_sum(g, x, state):
    one = constant("float32", [[1]])
    return g.RNN(x, one, one, constant("float32", [0]), state)


def variable():
    return tensor("float32", (1, 1), is_variable=True)


def items(runtime, runs, inputs=(ONE,), **arguments):
    return [[y.item() for y in runtime.run(inputs, **arguments).values()] for _ in range(runs)]


def counter():
    """One signature adds to a variable that starts at 10, and the other reads it."""

    def handle(g):
        return g.VarHandle(out="resource", shared_name="total")

    def read(g):
        g.CallOnce(out=[], init_subgraph_index=2)
        return g.ReadVariable(handle(g), out="float32")

    def add(g, x):
        total = g.Add(read(g), x)
        g.AssignVariable(handle(g), total, out=[])
        return total

    def initialize(g):
        return g.AssignVariable(handle(g), constant("float32", 10 * ONE), out=[])

    graphs = graph(add, tensor("float32", (1, 1))), graph(read), graph(initialize)
    return model_of(*graphs, signatures=[Signature("read", 1, (), (("total", graphs[1].outputs[0]),))])


def test_a_variable_tensor_lasts_until_reset():
    model = simple(lambda g, x: running_sum(g, x, variable()), tensor("float32", (1, 1)))
    runtime = chef.Runtime(model)
    assert items(runtime, 3) == [[1], [2], [3]]
    assert items(chef.Runtime(model), 1) == [[1]]
    runtime.reset()
    assert items(runtime, 2) == [[1], [2]]


def test_a_view_of_a_variable_keeps_the_value_that_it_had():
    def main(g, x):
        state = variable()
        before = g.Reshape(state, constant("int32", [1]))
        return [before, running_sum(g, x, state), state]

    assert items(chef.Runtime(simple(main, tensor("float32", (1, 1)))), 2) == [[0, 1, 1], [1, 2, 2]]


def test_state_that_is_an_input_is_not_written_to():
    state = 5 * ONE
    model = simple(running_sum, tensor("float32", (1, 1)), tensor("float32", (1, 1)))
    with pytest.warns(chef.ChefWarning, match="without is_variable"):
        assert items(chef.Runtime(model), 2, [ONE, state]) == [[6], [6]]


def test_a_variable_may_be_a_result():
    def main(g, x):
        state = variable()
        total = g.Add(x, state)
        g.Mul(total, constant("float32", 2), out=state)
        return total

    model = simple(main, tensor("float32", (1, 1)))
    assert items(chef.Runtime(model), 3) == [[1], [3], [7]]
    assert_runs_match(model, [[ONE]] * 3)


def test_a_variable_keeps_its_shape():
    state = tensor("float32", (), is_variable=True)
    with pytest.raises(chef.ChefError, match=r"cannot hold its new value, float32\[1, 1\]"):
        chef.run(simple(lambda g, x: g.Add(x, state, out=state), tensor("float32", (1, 1))))


def test_int8_state_starts_at_its_zero_point():
    model = simple(lambda g: g.Dequantize(tensor("int8", (2,), 0.5, 7, is_variable=True), out="float32"))
    assert_runs_match(model, [[]])


def test_signatures_share_variables_and_reset_initializes_them_again():
    runtime = chef.Runtime(counter())
    assert items(runtime, 2) + items(runtime, 1, [], signature="read") == [[11], [12], [12]]
    runtime.reset()
    assert items(runtime, 1, [], signature="read") + items(runtime, 1) == [[10], [11]]


def test_state_outlasts_a_change_of_shapes():
    def main(g, x):
        return running_sum(g, g.Sum(x, constant("int32", 1), keep_dims=True), variable())

    runtime = chef.Runtime(simple(main, named("x", "float32", (1, 1), shape_signature=(1, -1))))
    assert [items(runtime, 1, [np.ones((1, n), np.float32)]) for n in (1, 2, 3)] == [[[1]], [[3]], [[6]]]


def test_drawing_inputs_leaves_state_alone():
    def main(g, x):
        total = running_sum(g, constant("float32", ONE), variable())
        g.Div(total, g.Add(x, total))
        return total

    runtime = chef.Runtime(simple(main, tensor("float32", (1, 1))))
    assert items(runtime, 3, None) == [[1], [2], [3]]
