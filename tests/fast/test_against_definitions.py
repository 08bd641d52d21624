"""Fast paths and plans give the bits of the definitions, on the generator's cases and in every arithmetic."""

import warnings
from itertools import cycle

import pytest

import chef
from chef.arithmetics.registry import ARITHMETICS
from chef.fast import choice
from chef.fuzzing.generating.cases import Generator
from chef.fuzzing.generating.forms import Menu
from chef.ops import registry
from tests.fast.comparing import assert_same_trace, check_plan

FAST_OPS = [op for op in registry.all_chefs() if op.stock_name and choice.PATHS.keys() & type(op).__mro__]
# Those that a plan does more for than to call their kernels. In a graph of these, each meets the forms of the others.
PLANNED_OPS = [
    "Conv2D",
    "DepthwiseConv2D",
    "TransposeConv",
    "FullyConnected",
    "BatchMatMul",
    "Mean",
    "Sum",
    "AveragePool2D",
    "ResizeBilinear",
    "Add",
    "Sub",
    "Mul",
    "Logistic",
    "Quantize",
    "Dequantize",
    "Pad",
    "Reshape",
    "Transpose",
    "Split",
    "StridedSlice",
    "Concatenation",
]
EFFORTS = [1, pytest.param(25, marks=pytest.mark.slow)]


def cases(menu, operators, count, seed):
    """Each with its inputs and an arithmetic. What that refuses, the fast paths must refuse too."""
    specimens = Generator(menu, seed).specimens(operators)
    for _, specimen, arithmetic in zip(range(count), specimens, cycle(ARITHMETICS[::-1])):
        fixture = specimen.fixture()
        with warnings.catch_warnings(action="ignore"):
            try:
                plain = chef.Runtime(fixture.model, arithmetic=arithmetic, fast=False).trace(fixture.inputs)
            except chef.ChefError as error:
                with pytest.raises(type(error)):
                    chef.Runtime(fixture.model, arithmetic=arithmetic).trace(fixture.inputs)
                continue
            yield fixture.model, fixture.inputs, arithmetic, plain


@pytest.mark.parametrize("effort", EFFORTS)
@pytest.mark.parametrize("op", FAST_OPS, ids=lambda op: op.stock_name)
def test_one_operator(op, effort):
    count, stretches = effort * max(round(0.7 * op.frequency * len(op.drawn_precisions)), 3), 0
    for model, inputs, arithmetic, plain in cases(Menu([op.stock_name]), range(1, 2), count, effort):
        assert_same_trace(model, chef.Runtime(model, arithmetic=arithmetic).trace(inputs), plain)
        stretches += check_plan(model, [inputs], arithmetic) if op.name in PLANNED_OPS or effort > 1 else 0
    assert stretches or op.name not in PLANNED_OPS[:13]


@pytest.mark.parametrize("effort", EFFORTS)
@pytest.mark.parametrize("precision", ["int8", "uint8", "int16", "float32"])
@pytest.mark.parametrize("ops", [PLANNED_OPS, []], ids=["planned", "all"])
def test_graphs(ops, precision, effort):
    count = effort * (10 if ops else 5)
    drawn = cases(Menu(ops, [precision]), range(4, 10), count, effort)
    planned = [check_plan(model, [inputs], arithmetic) > 0 for model, inputs, arithmetic, _ in drawn]
    assert sum(planned) > count / 2
