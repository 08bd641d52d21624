"""Walks the registry: every op with a kernel has a recipe, which builds, round-trips and agrees with its wheel."""

import subprocess
import sys
from pathlib import Path

import pytest

import chef
from chef.ops.registry import INDEX, all_chefs, chef_of
from chef.recipe.opening import open_model
from chef.recipe.suites import example_of
from tests import oracle
from tests.ops.stock_runtimes import RUNS, arithmetic_having
from tools import op_table

ROOT = Path(__file__).parents[2]
RUNNABLE = [op for op in all_chefs() if op.has_kernel]


def test_only_the_builtins_without_a_meaning_lack_a_kernel():
    lacking = {op.name for op in all_chefs() if not op.has_kernel and not op.recipe_only}
    assert lacking == {"ConcatEmbeddings", "Delegate", "PlaceholderForGreaterOpCodes", "StablehloCustomCall"}


def test_the_table_in_the_docs_is_that_of_the_registry():
    assert op_table.PAGE.read_text("utf-8") == op_table.page(), "run: python -m tools.op_table"


def test_the_index_of_families_is_that_of_the_registry():
    made = subprocess.run([sys.executable, "-m", "tools.op_index", "-"], capture_output=True, text=True, cwd=ROOT)
    assert made.stdout == INDEX.read_text(), "run: python -m tools.op_index"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("op", RUNNABLE, ids=lambda op: example_of(op).stem)
def test_recipe(op, tmp_path):
    case = chef.cases(example_of(op))[0]
    model = case.build()
    assert op in map(chef_of, model.operators())
    for name, brief in (("full.yaml", False), ("brief.recipe", True)):
        chef.recover(bytes(model), brief=brief).save(tmp_path / name)
        assert bytes(chef.build(tmp_path / name)) == bytes(model)

    arithmetic = arithmetic_having(op)
    runtime = chef.Runtime(model, arithmetic=arithmetic or "litert")
    inputs = runtime.draw_inputs(open_model(case).test_inputs())
    outputs = list(runtime.run(inputs).values())
    if arithmetic:
        oracle.assert_same(outputs, *RUNS[arithmetic](model, [inputs]))
    else:
        with pytest.raises((RuntimeError, ValueError), match=r"Didn't find op|unresolved custom op|the Flex delegate"):
            oracle.litert(model, inputs)
    for tensor, value in zip(model.subgraphs[0].outputs, outputs, strict=True):
        assert value.dtype == tensor.type.dtype
        if tensor.has_rank:
            pattern = tensor.shape_signature or tensor.shape
            assert all(size in (-1, actual) for size, actual in zip(pattern, value.shape, strict=True))
