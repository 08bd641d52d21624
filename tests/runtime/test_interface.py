import numpy as np
import pytest

import chef
from chef.model import Signature
from tests.oracle import assert_matches, constant
from tests.runtime.graphs import assert_runs_match, graph, model_of, named, outputs, simple

ONES = np.ones(2, np.float32)


def difference():
    def main(g, a, b):
        d = g.Sub(a, b, out=named("d"))
        return [g.ReLU(d, out=named("r")), d]

    return simple(main, named("a", "float32", (2,)), named("b", "float32", (2,)))


def identity(x):
    return simple(lambda g, x: x, x)


def with_signatures():
    main, other = difference().subgraphs[0], graph(lambda g, x: g.Add(x, x), named("x", "float32", (2,)))
    (a, b), (_, d) = main.inputs, main.outputs
    signatures = [
        Signature("subtract", 0, (("right", b), ("left", a)), (("rest", d),)),
        Signature("double", 1, (("value", other.inputs[0]),), (("twice", other.outputs[0]),)),
    ]
    return model_of(main, other, signatures=signatures)


def listed(results):
    return [(name, value.tolist()) for name, value in results.items()]


@pytest.mark.parametrize("inputs", [[ONES, 3 * ONES], {"b": 3 * ONES, "a": ONES}], ids=["list", "dict"])
def test_outputs_come_by_name_and_in_order(inputs):
    assert listed(chef.run(difference(), inputs)) == [("r", [0, 0]), ("d", [-2, -2])]


def test_inputs_that_are_not_given_are_drawn():
    runtime = chef.Runtime(difference())
    assert runtime.run({"a": ONES})["d"].tolist() == (1 - runtime.draw_inputs()["b"]).tolist()


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"b": np.ones(2)}, 'input "b" has type float64, and the model takes float32'),
        ({"b": [1, 2]}, 'input "b" has type int64'),
        ({"a": np.ones((1, 2), np.float32)}, r'input "a" has shape \[1, 2\], and the model takes \[2\]'),
        ({"a": [[1], [1, 2]]}, 'input "a" is not a rectangular array'),
        ({"aa": ONES}, 'no input "aa"\nDid you mean "a"'),
        ([ONES], r"takes 2 inputs \['a', 'b'\], and got 1"),
        (np.ones((2, 2), np.float32), "put a single array in a list"),
        (1.5, "inputs are a list of arrays"),
    ],
)
def test_wrong_inputs_are_refused_by_name(inputs, message):
    with pytest.raises(chef.ChefError, match=message):
        chef.run(difference(), inputs)


@pytest.mark.parametrize(("kind", "fits", "too_much"), [("int4", -8, 8), ("bfloat16", 1.5, 1.001)])
def test_values_that_a_narrow_type_cannot_hold_are_refused(kind, fits, too_much):
    x = named("x", kind)
    assert outputs(identity(x), np.array(fits, x.type.dtype)) == [fits]
    with pytest.raises(chef.ChefError, match=f'input "x" has values that {kind} cannot hold'):
        chef.run(identity(x), [np.array(too_much, x.type.dtype)])


def test_strings_are_bytes_in_object_arrays():
    model = simple(lambda g, x: g.Gather(x, constant("int32", [1, 0, 1])), named("x", "string", (2,)))
    for x in np.array([b"a", b"good"]), np.array([b"a", b"good"], object):
        (result,) = assert_matches(model, [x])
        assert result.dtype == object and result.tolist() == [b"good", b"a", b"good"]
    for text in np.array(["a", "b"]), np.array(["a", "b"], object):
        with pytest.raises(chef.ChefError, match=r'input "x" .* takes bytes'):
            chef.run(model, [text])


def test_sizes_that_may_vary():
    model = simple(lambda g, x: g.Concatenation(x, x), named("x", "int32", (1, 2), shape_signature=(-1, 2)))
    assert_runs_match(model, [[np.arange(2 * rows, dtype=np.int32).reshape(rows, 2)] for rows in (*range(1, 12), 1, 9)])
    with pytest.raises(chef.ChefError, match=r"has shape \[1, 3\], and the model takes \[-1, 2\]"):
        chef.run(model, [np.ones((1, 3), np.int32)])


def test_a_size_that_may_vary_need_not_be_declared_as_one_that_works():
    x = named("x", "int32", (1,), shape_signature=(-1,))
    model = simple(lambda g, x: g.Reshape(x, constant("int32", [-1, 2])), x)
    assert_matches(model, [np.arange(6, dtype=np.int32)])
    with pytest.raises(chef.ChefError, match=r"operator 0 \(Reshape\)"):
        chef.run(model, [np.arange(1, dtype=np.int32)])


def test_names_that_are_empty_or_repeated_become_unique():
    model = difference()
    (a, b), (r, d) = model.subgraphs[0].inputs, model.subgraphs[0].outputs
    a.name, b.name, r.name, d.name = "", "", "y", "y"
    model.subgraphs[0].outputs.append(r)
    assert list(chef.run(model, {"#0": ONES, "#1": ONES})) == ["y", "y#1", "y#2"]


def test_outputs_belong_to_the_caller():
    runtime, x = (
        chef.Runtime(simple(lambda g, x: [x, constant("int32", [7])], named("x", "float32", (2,)))),
        ONES.copy(),
    )
    for result in runtime.run([x]).values():
        result[...] = 0
    assert [result.tolist() for result in runtime.run([x]).values()] == [[1, 1], [7]]


def test_a_trace_has_every_input_and_result_in_order():
    def main(g, x):
        four = g.Mul(constant("float32", 2), constant("float32", 2), out=named("four"))
        g.Sub(x, four, out=named("unused"))
        return g.Add(x, four, out=named("y"))

    trace = chef.Runtime(simple(main, named("x", "float32", (2,)))).trace([ONES])
    assert listed(trace) == [("x", [1, 1]), ("four", 4), ("unused", [-3, -3]), ("y", [5, 5])]
    assert not any(value.flags.writeable for value in trace.values())


def test_a_signature_has_its_own_names_order_and_graph():
    runtime = chef.Runtime(with_signatures())
    for inputs in [ONES, 3 * ONES], {"left": 3 * ONES, "right": ONES}:
        assert listed(runtime.run(inputs, signature="subtract")) == [("rest", [2, 2])]
    assert listed(runtime.run({"value": ONES}, signature="double")) == [("twice", [2, 2])]
    assert list(runtime.trace(signature="double")) == ["x", "t1"]
    assert runtime.draw_inputs(signature="subtract")["left"].tolist() == runtime.draw_inputs()["a"].tolist()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"key": "doubled"}, 'no signature "double"\nDid you mean "doubled"'),
        ({"subgraph": 2}, "names graph 2, and the model has 2"),
        ({"inputs": ()}, r"names the inputs \[\], and its graph takes"),
        ({"outputs": (("y", named("stray")),)}, 'names "stray" .* no output of its graph'),
    ],
)
def test_broken_signatures(change, message):
    model = with_signatures()
    model.signatures[1] = model.signatures[1]._replace(**change)
    with pytest.raises(chef.ChefError, match=message):
        chef.run(model, signature="double")


def test_a_model_without_a_graph():
    with pytest.raises(chef.ChefError, match="has no graph"):
        chef.run(model_of())
