"""What drawn cases do not reach: tables that are made late or leave values out, and scales that overflow."""

import numpy as np
import pytest

import chef
from chef import limits
from chef.errors import Invalid
from tests.ops.elementwise_cases import every, model_for, operand_pairs
from tests.oracle import litert, one_op, tensor

pytestmark = pytest.mark.filterwarnings("ignore::chef.errors.ChefWarning")


def result_of(runtime, *inputs):
    (result,) = runtime.run(list(inputs)).values()
    return result


@pytest.mark.parametrize("zero_point", [0, -100, 40_000])
@pytest.mark.parametrize(
    "form", ["Add int8", "Add int16", "Sub int16", "Mul uint8", "Mul int16", "SquaredDifference int16", "PRelu int8"]
)
def test_both_roundings_in_one_shift(form, zero_point):
    name, kind = form.split()
    inputs = [values[::23] for values in operand_pairs(kind)]
    for scale in (3e-35, 2e-6, 2**-4, 0.3, 5e7):  # a power of two makes ties
        model = model_for(name, inputs, [(2**-5, zero_point), (0.375, zero_point), (scale,)])
        fast, plain = (result_of(chef.Runtime(model, fast=fast), *inputs) for fast in (True, False))
        np.testing.assert_array_equal(fast, plain, strict=True)


def test_a_table_that_is_made_after_many_runs():
    a, b = every("int8")[::8], every("int8")[::-8] | np.int8(1)
    model = model_for("Div", [a, b], [(2**-3, 3), (2**-7, 4), (2**-3, -2)])
    runtime, (want,) = chef.Runtime(model), litert(model, [a, b])
    for _ in range(20):
        np.testing.assert_array_equal(result_of(runtime, a, b), want)
    with pytest.raises(Invalid, match="divisor of zero"):
        result_of(runtime, a, np.full_like(b, 4))


@pytest.mark.parametrize("fast", [True, False])
@pytest.mark.parametrize("form", ["Sqrt int8", "Rsqrt int16"])
def test_a_root_refuses_a_negative_value_in_any_run(form, fast):
    name, kind = form.split()
    x = np.resize(np.arange(100, dtype=kind), 4096)
    model = model_for(name, [x], [(0.1,), (0.05,)])
    runtime = chef.Runtime(model, fast=fast)
    np.testing.assert_array_equal(result_of(runtime, x), litert(model, [x])[0])
    with pytest.raises(Invalid, match="negative value"):
        result_of(runtime, x - 1)


def test_only_the_definition_needs_a_wide_copy_of_8_bit_operands():
    size = limits.TENSOR_BYTES // 4
    model = one_op("ReLU", [tensor("int8", (size,), 0.1)], tensor("int8", (), 0.1))
    chef.Runtime(model)
    with pytest.raises(chef.ChefError, match="working copy"):
        chef.Runtime(model, fast=False)
