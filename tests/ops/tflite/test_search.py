import numpy as np
import pytest

import chef
from chef.errors import Invalid
from tests.ops.quantized_cases import values
from tests.oracle import assert_matches, constant, one_op, tensor

SORTABLE = ["float32", "uint8", "int8", "int16", "int32", "int64"]


def with_ties(kind, shape):
    choices = values(kind, (6,))
    if "int" in kind:
        choices[:2] = np.iinfo(kind).min, np.iinfo(kind).max
    return np.random.default_rng(0).choice(choices, shape)


def arg(name, kind, shape, axis, index="int32"):
    return one_op(name, [tensor(kind, shape), constant(index, axis)], tensor(index), output_type=index.upper())


def top_k(kind, shape, k, index="int32"):
    return one_op("TopKV2", [tensor(kind, shape), constant(index, k)], [tensor(kind), tensor(index)])


@pytest.mark.parametrize("name", ["ArgMax", "ArgMin"])
@pytest.mark.parametrize("kind", ["float32", "uint8", "int8", "int32", "bool"])
def test_arg_extremes(name, kind):
    x = with_ties(kind, (3, 4, 40))
    for axis, index in (0, "int32"), ([1], "int64"), (-1, "int32"):
        assert_matches(arg(name, kind, x.shape, axis, index), [x])
    if kind in ("float32", "int8"):
        assert_matches(arg(name, kind, x.shape, 1), [x], "tflm")


@pytest.mark.parametrize("name", ["ArgMax", "ArgMin"])
def test_arg_extremes_pass_over_nan(name):
    x = np.array([[np.nan, 1, 2], [1, np.nan, 2], [np.nan] * 3, [np.nan, -np.inf, -np.inf]], np.float32)
    for arithmetic in "litert", "tflm":
        assert_matches(arg(name, "float32", x.shape, 1), [x], arithmetic)


@pytest.mark.parametrize("kind", SORTABLE)
@pytest.mark.parametrize(("k", "index"), [(0, "int32"), (1, "int32"), (7, "int16"), (30, "int32")])
def test_top_k(kind, k, index):
    assert_matches(top_k(kind, (2, 3, 30), k, index), [with_ties(kind, (2, 3, 30))])


def test_top_k_puts_nan_last():
    assert_matches(top_k("float32", (5,), 5), [np.array([np.nan, -np.inf, -0.0, np.nan, 0], np.float32)])


def test_seeded_axes_and_counts_are_valid():
    x = tensor("float32", (3, 4))
    assert_matches(one_op("TopKV2", [x, tensor("int32")], [tensor(), tensor("int32")]))
    assert_matches(one_op("ArgMin", [x, tensor("int32")], tensor("int64"), output_type="INT64"))


@pytest.mark.parametrize("kind", SORTABLE)
@pytest.mark.parametrize(("size", "index"), [(1, "int32"), (20, "int32"), (20, "int64")])
def test_unique(kind, size, index):
    model = one_op("Unique", [tensor(kind, (size,))], [tensor(kind), tensor(index)], idx_out_type=index.upper())
    assert_matches(model, [with_ties(kind, size)])


@pytest.mark.parametrize(
    ("build", "arguments", "message"),
    [
        (arg, ("ArgMax", "float32", (2, 0), 1), "no elements along axis 1"),
        (arg, ("ArgMax", "float32", (2, 3), -3), "axis -3 is out of range"),
        (arg, ("ArgMax", "float32", (2, 3), 1, "int16"), "output_type must be int32 or int64, not int16"),
        (top_k, ("float32", (2, 3), 4), "k is 4, more than the last dimension"),
        (top_k, ("float32", (40_000,), 1, "int16"), "int16 indices cannot reach"),
    ],
)
def test_refusals(build, arguments, message):
    with pytest.raises(Invalid, match=message):
        chef.Runtime(build(*arguments))


def test_versions():
    models = [arg("ArgMax", kind, (2,), 0) for kind in ("uint8", "int8", "bool")]
    models += [top_k("uint8", (2,), 1), top_k("int8", (2,), 1), top_k("float32", (2,), 1, "int16")]
    assert [next(model.operators()).version for model in models] == [1, 2, 3, 1, 2, 3]
