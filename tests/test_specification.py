"""Every kernel can be cited, and the page is that of the code."""

import pytest

from chef import op_reference, specification
from chef.ops import registry
from tools import specification as tool

RUNNABLE = [op for op in registry.all_chefs() if op.has_kernel and op.stock_name]


def test_the_page_is_current():
    assert tool.PAGE.read_text("utf-8") == tool.page(), "run: python -m tools.specification"


def test_every_op_has_a_formula_and_names_its_upstream():
    formulas = {op.name: specification.formula(op) for op in RUNNABLE}
    assert [name for name, formula in formulas.items() if not formula or not formula[-1].startswith("Upstream: ")] == []
    assert [name for name, formula in formulas.items() if formula[0].startswith("Upstream: ")] == []


@pytest.mark.parametrize("label", specification.arithmetics())
def test_what_an_arithmetic_declares_is_documented_and_is_for_real_ops(label):
    arithmetic = specification.arithmetics()[label]
    declared = [each for by_op in (arithmetic.kernels, arithmetic.limits) for found in by_op.values() for each in found]
    assert [each.function.__name__ for each in declared if not each.function.__doc__] == []
    marked = [name for method in vars(type(arithmetic)).values() for name in getattr(method, "ops", ())]
    assert {*arithmetic.kernels, *arithmetic.limits, *marked} - {op.stock_name for op in RUNNABLE} == set()


def test_an_ops_page_has_its_formula_its_quirk_and_each_arithmetic():
    pages = (op_reference.page(registry.find(name)) for name in ("FullyConnected", "Neg"))
    dense, negation = (" ".join(" ".join(lines).split()) for lines in pages)
    assert "sum[r, u] = sum over d of input[r, d] * weights[u, d]" in dense
    assert "Upstream: reference_ops::FullyConnected" in dense
    assert "total * M in float64" in dense.partition("In litert:")[2].partition("In tflm:")[0]
    assert "It rounds twice" in dense.partition("Where:")[2].partition("In litert:")[0]
    assert "one rounding" in dense.partition("In tflm-single-rounding:")[2].partition("In xnnpack:")[0]
    assert "even(f(total * M))" in dense.partition("In xnnpack:")[2]
    assert "Quirk: In int8 and int16, the reference negates" in negation
