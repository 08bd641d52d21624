"""Walks the registry: every op with a kernel has a recipe, which builds, round-trips and agrees with LiteRT."""

import subprocess
import sys
from pathlib import Path

import pytest

import chef
from chef.ops.registry import INDEX, all_chefs, chef_of
from chef.recipe.opening import open_model
from chef.recipe.suites import example_of
from tests import oracle
from tools import op_table

ROOT = Path(__file__).parents[2]
RUNNABLE = [op for op in all_chefs() if op.has_kernel]
# TensorFlow's ops, which LiteRT lacks. The tests of their families hold them against equivalent builtins.
NOT_IN_LITERT = {"AddV2", "All", "BatchMatMulV2", "BroadcastTo", "Erf", "MatMul", "MatrixBandPart", "MaxPoolWithArgmax"}


def test_every_builtin_that_litert_runs_has_a_kernel():
    assert len({op.code for op in RUNNABLE} - {"CUSTOM"}) == 172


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

    runtime = chef.Runtime(model)
    inputs = runtime.draw_inputs(open_model(case).test_inputs())
    outputs = list(runtime.run(inputs).values())
    if not (op.code == "CUSTOM" and op.name in NOT_IN_LITERT):
        oracle.assert_same(outputs, oracle.litert(model, inputs))
    for tensor, value in zip(model.subgraphs[0].outputs, outputs, strict=True):
        assert value.dtype == tensor.type.dtype
        if tensor.has_rank:
            pattern = tensor.shape_signature or tensor.shape
            assert all(size in (-1, actual) for size, actual in zip(pattern, value.shape, strict=True))
