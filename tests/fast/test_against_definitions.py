"""The fast paths give the bits of the definitions, on the generator's cases and in every arithmetic."""

import warnings

import numpy as np
import pytest

import chef
from chef.analysis.accuracy import magnitudes
from chef.analysis.rules import bind
from chef.arithmetics.registry import ARITHMETICS
from chef.fast import choice
from chef.fuzzing.generating.cases import Generator
from chef.fuzzing.generating.forms import Menu
from chef.ops import registry

CASES_FOR_A_FORM = 2
FAST_OPS = [op for op in registry.all_chefs() if op.stock_name and choice.PATHS.keys() & type(op).__mro__]


def assert_same_bits(model, inputs, arithmetic):
    """Only a float sum may differ, by the order of its terms."""
    with warnings.catch_warnings(action="ignore"):
        try:
            plain = chef.Runtime(model, arithmetic=arithmetic, fast=False).trace(inputs)
        except chef.Unsupported:
            with pytest.raises(chef.Unsupported):
                chef.Runtime(model, arithmetic=arithmetic).trace(inputs)
            return
        fast = chef.Runtime(model, arithmetic=arithmetic).trace(inputs)
    for operator in model.subgraphs[0].operators:
        op = bind(operator, model)
        for result in op.outputs:
            want, got = plain[result.name], fast[result.name]
            if result.type.is_float and not (op.chef.exact or op.chef.moves_data or op.chef.elementwise):
                operands = [x and (x.values() if x.is_constant else plain.get(x.name)) for x in op.operands]
                bound = 16 * np.finfo(want.dtype).eps * magnitudes(op, operands, [want])[0]
                assert (np.abs(got.astype(np.float64) - want) <= bound).all(), op.chef.name
            else:
                np.testing.assert_array_equal(got, want, op.chef.name, strict=True)


@pytest.mark.parametrize("op", FAST_OPS, ids=lambda op: op.stock_name)
def test_one_operator(op):
    count = max(round(CASES_FOR_A_FORM * op.frequency * len(op.drawn_precisions)), len(ARITHMETICS))
    specimens = Generator(Menu([op.stock_name], [])).specimens(range(1, 2))
    for number, specimen in zip(range(count), specimens):
        fixture = specimen.fixture()
        assert_same_bits(fixture.model, fixture.inputs, ARITHMETICS[number % len(ARITHMETICS)])
