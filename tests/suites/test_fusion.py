"""The activation matrix is full, and each of its cases can tell a right fusion from a wrong one."""

from contextlib import closing
from itertools import product

import numpy as np
import pytest

import chef
from chef.testing.session import Session, run_tests
from chef.testing.settings import Settings
from tests.oracle import assert_same, litert
from tests.passes.rewriting import types
from tests.suites.fusion_matrix import ACTIVATIONS, CLAMPS, EPILOGUES, ON_THE_GPU, POINTS, RECEIVERS, case_id
from tests.suites.shipped import FUSION, cases, needs_gpu, real, results

MATRIX = FUSION / "fuse-activation.yaml"
OPTIONS = {"ReLU": "RELU", "ReLU6": "RELU6", "ReLUN1To1": "RELU_N1_TO_1"}

# chef warns of a fixture that is mostly saturated.
pytestmark = pytest.mark.filterwarnings("error::chef.ChefWarning")


def test_the_matrix_is_full():
    wanted = [case_id(point, form) for point in POINTS for form in ("plain", "exposed")]
    wanted += [case_id(point, "stock") for point in POINTS if point[0] in EPILOGUES]
    assert sorted(case.id for case in chef.cases(MATRIX)) == sorted(wanted)


def assert_can_show_a_lost_activation(fixture, bounds, is_clamp, is_signed=True):
    """`fixture` gives the receiver's result and the activation's."""
    h, y = fixture.model.subgraphs[0].outputs
    values = real(fixture.outputs["h"], h)
    counts, _ = np.histogram(values, [-np.inf, *bounds, np.inf])
    assert min(counts if is_signed else counts[1:]) >= 3, f"{fixture.name} misses a side of a bound: {counts}"
    if is_clamp and y.is_quantized:
        assert (h.type, h.scale, h.zero_point) == (y.type, y.scale, y.zero_point)
        limits = np.iinfo(y.type.dtype)
        lowest, highest = real(np.array([limits.min, limits.max]), y)
        assert lowest < bounds[0] - 0.25 and bounds[-1] + 0.25 < highest, fixture.name


@pytest.mark.parametrize(("activation", "receiver"), dict.fromkeys(point[:2] for point in POINTS))
def test_plain_fuses_exposed_stays_and_both_agree(activation, receiver):
    target = "tflite" if activation in CLAMPS else "numpy"
    for point in (point for point in product([activation], [receiver], RECEIVERS[receiver]) if point in POINTS):
        plain, exposed = (cases(FUSION)[case_id(point, form)] for form in ("plain", "exposed"))
        fixture = chef.fixture(exposed)
        assert_can_show_a_lost_activation(
            fixture, ACTIVATIONS[activation], activation in CLAMPS, receiver != "L2Pool2D"
        )
        assert list(exposed.recipe.message.test.optimize.leaves.name) == ["unchanged"]
        assert bytes(chef.optimize(fixture.model, ["fuse-activation"], target)) == bytes(fixture.model)

        fused = chef.optimize(plain.build(), ["fuse-activation"], target)
        assert types(fused) == types(fixture.model)[:-1] == list(plain.recipe.message.test.optimize.leaves.name)
        runtime = chef.Runtime(fused)
        last = runtime.workloads[-1]
        if activation in CLAMPS:
            assert last.operator.activation == OPTIONS[activation]
        else:
            assert last.epilogue.op == activation
        # LiteRT has few float16 kernels.
        unfused = fixture.outputs["y"] if point[2] == "float16" else litert(fixture.model, fixture.inputs)[1]
        assert_same(runtime.run(fixture.inputs), [unfused], 1e-4)


@pytest.mark.parametrize("name", ["moved", "spelt"])
def test_the_other_clamps_can_show_a_lost_activation(name):
    for case in chef.cases(FUSION / f"fuse-activation-{name}.yaml", params={"form": "exposed"}):
        assert_can_show_a_lost_activation(chef.fixture(case), CLAMPS[case.params["act"]], is_clamp=True)


@pytest.mark.parametrize("name", ["declines", "moved", "spelt"])
def test_the_other_cases_of_the_pass(name):
    assert {result.status for result in results(FUSION / f"fuse-activation-{name}.yaml", "optimize").values()} == {
        "passed"
    }


@needs_gpu
def test_the_gpu_agrees():
    """The whole suite has cases that the GPU gets wrong. XNNPACK has none, and .ci/run gives it all."""
    with closing(Session(Settings(backends=("gpu",)))) as session:
        for point, form in product(ON_THE_GPU, ["plain", "exposed"]):
            checks = ["gpu", "gpu, optimized"] if form == "plain" and point[0] in CLAMPS else ["gpu"]
            status = "skipped" if point[1:] == ("FullyConnected", "uint8") else "passed"  # it has no such kernel
            found = {result.check: result.status for result in session.test(MATRIX, case_id(point, form))}
            assert found == {"chef": "passed", "optimize": "passed", **dict.fromkeys(checks, status)}, (point, form)


USERS_MATRIX = """
matrix:
  act: [ReLU, ReLU6]
  dtype: [float32, int8]
  layer:
    add: {type: Add, inputs: [x, x]}
    dense: {type: FullyConnected, inputs: [x, {shape: [4, 8], gaussian: [0, 0.5]}, null]}
precision: $dtype
operands:
  x: {shape: [2, 8]}
operations:
  - {type: $layer.type, inputs: $layer.inputs, output: h}
  - {type: $act, inputs: [h], output: y}
test:
  inputs: {x: {uniform: [-8, 8]}}
  optimize: {passes: [fuse-activation], leaves: [$layer.type]}
  tolerance: 1e-4
"""


def test_a_users_matrix_with_precision_and_optimize(tmp_path):
    (path := tmp_path / "mine.yaml").write_text(USERS_MATRIX)
    ids = ["-".join(labels) for labels in product(["mine"], ["ReLU", "ReLU6"], ["float32", "int8"], ["add", "dense"])]
    outcome = run_tests([path], Settings(backends=("litert",)))
    checks = ["chef", "optimize", "litert", "litert, optimized"]
    assert [result[:3] for result in outcome] == [*product(ids, checks, ["passed"])]
    for case in chef.cases(path):
        [fused] = chef.optimize(case.build()).operators()
        assert (fused.activation, fused.outputs[0].type) == (case.params["act"].upper(), case.params["dtype"].upper())
