import numpy as np
import pytest

import chef
from chef.model.types import TensorType
from tests.oracle import assert_matches, constant, tensor
from tests.runtime.graphs import graph, model_of, named, simple

ROWS = constant("float32", np.arange(5))


def drawn(main, *inputs):
    """The inputs, on which LiteRT runs and gives finite values."""
    model = simple(main, *inputs)
    values = chef.Runtime(model).draw_inputs()
    assert all(np.isfinite(result).all() for result in assert_matches(model, values))
    return list(values.values())


def unconsumed(x, **arguments):
    return chef.Runtime(simple(lambda g, x: x, x), **arguments).draw_inputs()[x.name]


def floats(size=200):
    return tensor("float32", (size,))


def integers(size=200):
    return tensor("int32", (size,))


def test_values_depend_on_seed_sample_and_name_alone():
    x = named("x", "float32", (8,))
    runtime = chef.Runtime(simple(lambda g, y, x: g.Add(x, y), x.like(name="y"), x))
    first = runtime.draw_inputs()
    assert first["x"].tolist() == unconsumed(x).tolist()
    others = first["y"], unconsumed(x, seed=1), runtime.draw_inputs(sample=1)["x"]
    assert not any((first["x"] == other).any() for other in others)


@pytest.mark.parametrize("kind", [kind for kind in TensorType if not kind.is_opaque])
def test_every_type_is_drawn_as_a_run_takes_it(kind):
    x = named("x", kind, (2, 20))
    values = unconsumed(x)
    assert len(set(values.flat)) > 1
    assert chef.run(simple(lambda g, x: x, x), [values])["x"].tolist() == values.tolist()


def test_floats_pass_both_ends_of_relu6():
    values = unconsumed(named("x", "float32", (50,)))
    assert values.min() < -1 and values.max() > 6


@pytest.mark.parametrize("kind", ["int8", "uint8", "int16", "int4"])
def test_even_a_small_quantized_input_has_both_ends_of_its_range(kind):
    x = named("x", kind, (4,), 0.1, 3)
    assert (unconsumed(x).min(), unconsumed(x).max()) == x.type.range


def test_a_handle_cannot_be_drawn():
    with pytest.raises(chef.ChefError, match='no values can be drawn for the input "x" resource'):
        unconsumed(named("x", "resource"))


def test_indices_suit_every_consumer():
    (indices,) = drawn(lambda g, i: [g.Gather(ROWS, i), g.Gather(constant("float32", [1, 2, 3]), i)], integers())
    assert set(indices.tolist()) == {0, 1, 2}


@pytest.mark.parametrize("name", ["Sqrt", "Rsqrt", "Log"])
def test_roots_and_logarithms_get_positive_values(name):
    (x,) = drawn(lambda g, x: getattr(g, name)(g.Reshape(x, constant("int32", [2, -1]))), floats())
    assert x.min() >= 0 and x.max() > 6


def test_divisors_have_both_signs_and_no_zero():
    dividends, divisors = drawn(lambda g, a, b: g.Div(a, b), integers(2000), integers(2000))
    assert 0 in dividends and 0 not in divisors and {-1, 1} < set(divisors.tolist())


def test_a_quantized_divisor_avoids_its_zero_point():
    def main(g, x):
        return g.Div(constant("float32", 1), g.Dequantize(x, out="float32"))

    (x,) = drawn(main, tensor("int8", (4000,), 0.5, 9))
    assert set(x.tolist()) == set(range(-128, 128)) - {9}


def test_arguments_suit_the_graph_that_they_go_to():
    def main(g, condition, i):
        return g.If(condition, i, out="float32", then_subgraph_index=1, else_subgraph_index=1)

    model = model_of(graph(main, tensor("bool"), integers()), graph(lambda g, i: g.Gather(ROWS, i), integers()))
    assert set(assert_matches(model)[0].tolist()) == {0, 1, 2, 3, 4}


def test_a_shifted_value_keeps_all_that_is_valid():
    (x,) = drawn(lambda g, x: g.Sqrt(g.Add(x, constant("float32", 3))), floats())
    assert -3 <= x.min() < -2 and x.max() > 6
    (indices,) = drawn(lambda g, i: g.Gather(ROWS, g.Sub(i, constant("int32", 10))), integers(50))
    assert set(indices.tolist()) == {10, 11, 12, 13, 14}


@pytest.mark.parametrize(
    "main",
    [
        lambda g, x, y: g.Log(g.Sub(x, y)),
        lambda g, x, y: g.Sqrt(g.Mul(x, y)),
        lambda g, x, y: g.Sqrt(g.Sub(g.Log(g.Neg(x)), y)),
        lambda g, x, y: g.Rsqrt(g.ReLU(x)),
        lambda g, x, y: g.Sqrt(g.Concatenation(g.Neg(x), g.Add(y, y))),
        lambda g, x, y: g.Log(g.ReduceMin(g.Mul(x, y), constant("int32", 0))),
        lambda g, x, y: g.Sqrt(g.Sub(g.ReduceMin(x, constant("int32", 0)), y)),
        lambda g, x, y: g.Gather(ROWS, g.Cast(g.Mul(x, y), out="int32")),
        lambda g, x, y: g.Div(g.Cast(x, out="int32"), g.Cast(y, out="int32")),
    ],
)
def test_values_stay_valid_through_other_ops(main):
    assert all(len(set(values.tolist())) > 100 for values in drawn(main, floats(), floats()))


def test_a_root_of_squares_leaves_the_input_as_it_is():
    x = named("x", "float32", (50,))
    (values,) = drawn(lambda g, x: g.Rsqrt(g.Mean(g.Mul(x, x), constant("int32", 0))), x)
    assert values.tolist() == unconsumed(x).tolist()


def test_a_root_that_no_input_makes_valid_leaves_the_input_as_it_is():
    x = named("x", "float32", (50,))
    model = simple(lambda g, x: g.Sqrt(g.Sub(g.Tanh(x), constant("float32", 2))), x)
    assert chef.Runtime(model).draw_inputs()["x"].tolist() == unconsumed(x).tolist()


def test_drawn_inputs_suit_the_given_ones():
    model = simple(lambda g, x, y: g.Sqrt(g.Sub(x, y)), named("x", "float32", (50,)), named("y", "float32", (50,)))
    values = chef.Runtime(model).draw_inputs({"y": np.full(50, 5, np.float32)})
    assert (values["y"] == 5).all() and (values["x"] >= 5).all()


def varying(shape, *operations, **others):
    operands = {"x": {"shape": shape}} | {name: {"shape": other} for name, other in others.items()}
    return chef.build({"operands": operands, "operations": list(operations)})


WINDOW = {"type": "MaxPool2D", "inputs": ["x"], "output": "y", "options": {"filter_width": 3, "filter_height": 3}}


@pytest.mark.parametrize(
    ("shape", "operation", "expected"),
    [
        ([-1, 4], {"type": "Abs", "inputs": ["x"], "output": "y"}, (1, 4)),
        ([-1, -1, -1, 2], WINDOW, (1, 3, 3, 2)),
        ([-1, 4], {"type": "Split", "inputs": [0, "x"], "outputs": ["y", "z"]}, (2, 4)),
        ([-1], {"type": "Reshape", "inputs": ["x", [-1, 6]], "output": "y"}, (6,)),
    ],
)
@pytest.mark.filterwarnings("ignore:.*no window of")
def test_a_varying_size_is_one_that_the_graph_takes(shape, operation, expected):
    model = varying(shape, operation)
    values = chef.Runtime(model).draw_inputs()
    assert values["x"].shape == expected
    assert_matches(model, values)


def test_a_varying_size_follows_a_given_input():
    model = varying([-1, 2], {"type": "Pack", "inputs": ["x", "w"], "output": "y"}, w=[-1, 2])
    assert chef.Runtime(model).draw_inputs({"x": np.ones((11, 2), np.float32)})["w"].shape == (11, 2)


@pytest.mark.filterwarnings("ignore:.*no window of")
def test_values_are_mended_at_the_size_that_fits():
    shift, root = {"type": "Sub", "inputs": ["x", 3], "output": "d"}, {"type": "Sqrt", "inputs": ["d"], "output": "r"}
    x = chef.Runtime(varying([1, -1, -1, 2], WINDOW, shift, root)).draw_inputs()["x"]
    assert x.shape == (1, 3, 3, 2) and x.min() >= 3
