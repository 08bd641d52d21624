"""tflm-single-rounding against hand arithmetic, stored answers of that build, and ruy on a CPU where it rounds once."""

import itertools
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest

import chef
from chef.analysis.exactness import is_exact
from chef.analysis.rules import bind
from chef.arithmetics.registry import arithmetic_named
from tests.arithmetics.emulated import Emulated
from tests.arithmetics.tie_models import MOVED, UNMOVED, inputs_of, weighted
from tests.oracle import constant, one_op, tensor

SINGLE = "tflm-single-rounding"
_LINES = Path(__file__).with_name("single_rounding_answers.txt").read_text().splitlines()
ANSWERS = dict(line.split(": ") for line in _LINES if not line.startswith("#"))


def result(model, inputs, arithmetic=SINGLE, fast=True):
    [values] = chef.Runtime(model, arithmetic=arithmetic, fast=fast).run(inputs).values()
    return values.ravel().tolist()


def parameters(model):
    op = bind(model.subgraphs[0].operators[0], model)
    op.arithmetic = arithmetic_named(SINGLE)
    return op.arithmetic.kernel_parameters(op)


def test_quarters_by_hand():
    """Rounding twice takes 1/4 up by way of 1/2, and -1/2 away from zero."""
    x, quarter = tensor("int8", (8, 1), 1.0), tensor("int8", (), 4.0)
    model = one_op("FullyConnected", [x, constant("int8", [[1]], 1.0), None], quarter)
    inputs = [np.int8([[-6], [-3], [-2], [-1], [1], [2], [5], [6]])]
    assert result(model, inputs) == [-1, -1, 0, 0, 0, 1, 1, 2]
    assert result(model, inputs, "tflm") == [-2, -1, -1, 0, 1, 1, 2, 2]


@pytest.mark.parametrize("kind", ["int8", "int16"])
def test_resize_bilinear_sends_ties_up(kind):
    model = one_op(
        "ResizeBilinear", [tensor(kind, (1, 1, 2, 1), 1.0), constant("int32", [1, 4])], tensor(kind, (), 1.0)
    )
    inputs = [np.array([-1, -2], kind).reshape(1, 1, 2, 1)]
    assert result(model, inputs) == [-1, -1, -2, -2]
    assert result(model, inputs, "tflm") == [-1, -2, -2, -2]


@pytest.mark.parametrize("name", MOVED | UNMOVED)
def test_stored_answers(name):
    model, expected = (MOVED | UNMOVED)[name](), [*map(int, ANSWERS[name].split())]
    with warnings.catch_warnings(action="ignore" if "capped" in name else "error"):
        assert result(model, inputs_of(model)) == expected
        assert result(model, inputs_of(model), fast=False) == expected
        assert (result(model, inputs_of(model), "tflm") != expected) == (name in MOVED)


@pytest.mark.parametrize("name", ["Conv2D", "Mul"])
def test_parameters_cap_the_shift(name):
    found = parameters(MOVED[f"{name} with a capped multiplier"]())
    assert np.all(found["output_multiplier"] == 2**31 - 1)
    assert np.all(found["output_shift"] == 30)


def test_parameters_of_a_steep_softmax():
    """By hand: the multiplier is 2**30 - 1, and differences below -31 * 2**26 / 2**30 are left out."""
    found = parameters(UNMOVED["LogSoftmax with a capped multiplier"]())
    assert (found["input_multiplier"], found["input_left_shift"], found["diff_min"]) == (2**31 - 2, 30, -1)
    assert found["reverse_scaling_right_shift"] == 29
    assert parameters(UNMOVED["Softmax"]())["input_left_shift"] == 24


@pytest.mark.parametrize("name", ["Rsqrt", "LeakyRelu"])
@pytest.mark.parametrize(("power", "exact"), [(29, True), (30, False)])
def test_says_where_it_is_inexact(name, power, exact):
    model = one_op(name, [tensor("int8", (4,), 1.0)], tensor("int8", (), 2.0**-power))
    assert is_exact(model, SINGLE) == exact


@pytest.mark.emulated
def test_against_ruy_without_avx():
    """There LiteRT's optimized kernels round int8 matrix products once."""
    forms = itertools.product(("Conv2D", "FullyConnected"), (2.0**-2, 2.0**-3, 2.0**-5, 3 / 64, 0.0371), (3, 8, 21))
    moved = 0
    with Emulated("qemu-x86_64-static", "-cpu", "Nehalem", sys.executable) as oracle:
        for name, ratio, channels in forms:
            model = weighted(name, ratio=ratio, image=(2, 9, 9, channels))
            inputs = inputs_of(model)
            [[expected]] = oracle.run(model, [inputs], "BUILTIN_WITHOUT_DEFAULT_DELEGATES")
            assert result(model, inputs) == expected.ravel().tolist(), (name, ratio, channels)
            moved += np.count_nonzero(result(model, inputs, "tflm") != expected.ravel())
    assert moved > 1000
