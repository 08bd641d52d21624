"""The ops whose results are shapes, coordinates or ranges."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import chef
from chef.errors import Invalid
from chef.limits import LimitError
from tests.drawn import inputs_of, specimens
from tests.ops.movement_cases import feed_settings, ints, undeclared
from tests.ops.quantized_cases import values
from tests.oracle import assert_matches, constant, one_op, tensor


@pytest.mark.parametrize("name", ["Shape", "Rank", "BroadcastArgs", "Where", "Range"])
@given(data=st.data())
def test_any_form_matches_litert(name, data):
    specimen = data.draw(specimens(name, "float32", "int8", "int32", "int64", "bool"))
    assume(specimen.model.subgraphs[0].outputs[0].size)  # LiteRT's Python interface cannot read an empty result
    assert_matches(undeclared(specimen.model), inputs_of(specimen), tolerance=0)


@pytest.mark.parametrize("shape", [(3,), (2, 0, 4)])
def test_shape_and_rank(shape):
    x = [values("int8", shape)]
    assert_matches(one_op("Rank", [tensor("int8", shape)], tensor("int32")), x)
    for kind in ("INT32", "INT64"):
        assert_matches(one_op("Shape", [tensor("int8", shape)], tensor(kind), out_type=kind), x)


def test_shape_and_rank_of_a_scalar():
    assert_matches(one_op("Rank", [tensor()], tensor("int32")))
    (shape,) = chef.run(one_op("Shape", [tensor()], tensor("int32"), out_type="INT32")).values()
    assert shape.tolist() == []  # by hand: LiteRT's Python interface cannot read it


def test_shape_in_tflm_and_of_another_type():
    assert_matches(one_op("Shape", [tensor(shape=(2, 3))], tensor("int32"), out_type="INT32"), arithmetic="tflm")
    with pytest.raises(Invalid, match="out_type must be int32 or int64, not float32"):
        chef.Runtime(one_op("Shape", [tensor(shape=(2, 3))], tensor("int32")))


@pytest.mark.parametrize("kind", ["int32", "int64"])
@pytest.mark.parametrize("shapes", [([2, 1, 3], [4, 1]), ([], [5]), ([1, 0], [3, 1, 1]), ([2, 2], [2, 2])])
def test_broadcast_args(kind, shapes):
    model = one_op("BroadcastArgs", [ints(shape, kind) for shape in shapes], tensor(kind))
    assert_matches(model)
    feed_settings(model)
    assert_matches(model)
    if all(shapes):
        assert_matches(model, arithmetic="tflm")


def test_shapes_that_do_not_broadcast():
    with pytest.raises(Invalid, match=r"\[2, 3\] and \[2\] do not broadcast"):
        chef.Runtime(one_op("BroadcastArgs", [ints([2, 3]), ints([2])], tensor("int32")))


@pytest.mark.parametrize("kind", ["bool", "float32", "int8", "uint8", "int32", "uint32", "int64"])
@pytest.mark.parametrize("shape", [(7,), (2, 3, 4)])
def test_where(kind, shape):
    condition = values(kind, shape) * values("bool", shape, seed=1)
    model = one_op("Where", [tensor(kind, shape)], tensor("int64"))
    assert next(model.operators()).version == (1 if kind == "bool" else 2)
    assert_matches(undeclared(model), [condition])
    assert_matches(one_op("Where", [constant(kind, condition)], tensor("int64")))


def test_where_counts_nan_and_not_negative_zero():
    model = undeclared(one_op("Where", [tensor(shape=(3,))], tensor("int64")))
    assert_matches(model, [np.array([-0.0, np.nan, 1], np.float32)])
    (nothing,) = chef.run(model, [np.zeros(3, np.float32)]).values()
    assert nothing.shape == (0, 1)  # by hand: LiteRT's Python interface cannot read it


def range_of(kind, *bounds):
    return one_op("Range", [constant(kind, bound) for bound in bounds], tensor(kind))


@given(
    kind=st.sampled_from(["int32", "int64", "float32"]),
    start=st.integers(-99, 99),
    length=st.integers(1, 300),
    step=st.integers(1, 40),
    sign=st.sampled_from([1, -1]),
)
def test_range(kind, start, length, step, sign):
    """Tenths are inexact, so the count and each value depend on how they are rounded."""
    unit = 0.1 if kind == "float32" else 1
    model = range_of(kind, start * unit, (start + sign * length) * unit, sign * step * unit)
    assert next(model.operators()).version == (2 if kind == "int64" else 1)
    assert_matches(undeclared(model), tolerance=0)


@pytest.mark.parametrize("kind", ["int32", "float32"])
@pytest.mark.parametrize("fed", [(0,), (1,), (2,), (0, 1), (0, 2), (1, 2), (0, 1, 2)])
def test_seeded_bounds_give_the_declared_range(kind, fed):
    model = range_of(kind, 9, -3, -2)
    graph = model.subgraphs[0]
    graph.inputs = [graph.tensors[position] for position in fed]
    for bound in graph.inputs:
        bound.buffer = None
    assert assert_matches(model)[0].shape == (6,)


@pytest.mark.parametrize("bounds", [(0, 5, 0), (0, 5, -1), (5, 0, 1), (0, np.inf, 1), (0, np.nan, 1), (0, 3e38, 1e-9)])
def test_a_range_without_an_end(bounds):
    with pytest.raises(Invalid, match="do not lead from"):
        chef.Runtime(range_of("float32", *bounds))


def test_an_empty_range_and_a_vast_one():
    (empty,) = chef.run(range_of("int32", 3, 3, 1)).values()
    assert empty.shape == (0,)  # by hand
    with pytest.raises(LimitError):
        chef.Runtime(range_of("int32", 0, 2**31 - 1, 1))


@pytest.mark.parametrize("kind", ["int8", "int16"])
def test_tflm_fills_by_narrow_dims(kind):
    model = one_op("Fill", [constant(kind, [2, 3]), tensor()], tensor())
    assert_matches(model, arithmetic="tflm")
    with pytest.warns(chef.ChefWarning, match="only TFLM takes"):
        chef.Runtime(model)
