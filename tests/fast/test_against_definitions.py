"""Fast paths and plans give the bits of the definitions, on the generator's cases and in every arithmetic."""

import pkgutil
import warnings
from importlib import import_module
from itertools import cycle

import pytest

import chef
from chef.arithmetics.registry import ARITHMETICS
from chef.fast import choice
from chef.fuzzing.generating.cases import Generator
from chef.fuzzing.generating.forms import Menu
from chef.ops import registry
from tests.fast.comparing import assert_same_trace, check_plan

FAST_OPS = [op for op in registry.all_chefs() if op.stock_name and choice.paths_of(op)]
# A plan has forms of its own for the first, and joins the others to them.
SPED_UP = ["Conv2D", "DepthwiseConv2D", "TransposeConv", "FullyConnected", "BatchMatMul", "Mean", "Sum"]
SPED_UP += ["AveragePool2D", "ResizeBilinear", "Add", "Sub", "Mul", "Logistic"]
JOINED = ["Quantize", "Dequantize", "Pad", "Reshape", "Transpose", "Split", "StridedSlice", "Concatenation"]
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


def test_every_path_is_found_before_its_module_is_imported():
    for module in pkgutil.iter_modules(chef.fast.__path__):
        import_module(f"chef.fast.{module.name}")
    for kind, path in choice.PATHS.items():
        family, home = (each.__module__.rpartition(".")[2] for each in (path.prepare, kind))
        assert home in choice.FAMILIES[family].split()


@pytest.mark.parametrize("effort", EFFORTS)
@pytest.mark.parametrize("op", FAST_OPS, ids=lambda op: op.stock_name)
def test_one_operator(op, effort):
    count, stretches = effort * max(round(0.7 * op.frequency * len(op.drawn_precisions)), 3), 0
    for model, inputs, arithmetic, plain in cases(Menu([op.stock_name]), range(1, 2), count, effort):
        assert_same_trace(model, chef.Runtime(model, arithmetic=arithmetic).trace(inputs), plain)
        stretches += check_plan(model, [inputs], arithmetic) if op.name in SPED_UP or effort > 1 else 0
    assert stretches or op.name not in SPED_UP


@pytest.mark.parametrize("effort", EFFORTS)
@pytest.mark.parametrize("precision", ["int8", "uint8", "int16", "float32"])
@pytest.mark.parametrize("ops", [SPED_UP + JOINED, []], ids=["planned", "all"])
def test_graphs(ops, precision, effort):
    count = effort * (10 if ops else 5)
    drawn = cases(Menu(ops, [precision]), range(4, 10), count, effort)
    planned = [check_plan(model, [inputs], arithmetic) > 0 for model, inputs, arithmetic, _ in drawn]
    assert sum(planned) > count / 2
