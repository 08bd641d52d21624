"""`xnnpack-arm64` against LiteRT's aarch64 wheel. .ci/install-arm64 prints the value for CHEF_ARM64_PYTHON.

The whole models are those of MLPerf Tiny, in the folder that CHEF_MLPERF_TINY names.
"""

import os
import sys
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

import chef
from chef.fuzzing.generating.cases import Generator
from chef.fuzzing.generating.forms import Menu
from chef.processes.outcomes import recorded_warnings
from tests.arithmetics.arm64_cases import FAMILIES
from tests.arithmetics.emulated import Emulated, NoAnswer

pytestmark = pytest.mark.emulated

ARM, X86 = "xnnpack-arm64", "xnnpack"
QUANTIZED = ["int8", "uint8", "int16"]


def setting(name):
    return os.environ.get(name) or pytest.fail(f"{name} is not set; see {Path(__file__).name}", pytrace=False)


@pytest.fixture(scope="module")
def arm64():
    with Emulated(setting("CHEF_ARM64_PYTHON")) as oracle:
        yield oracle


def computed(model, samples, arithmetic, fast=True):
    """The outputs of each run, and the codes of all warnings."""
    with recorded_warnings() as caught:
        runtime = chef.Runtime(model, arithmetic=arithmetic, fast=fast)
        runs = [list(runtime.run(inputs).values()) for inputs in samples]
    return runs, {warning.code for warning in caught}


def are_equal(runs, others):
    pairs = (pair for run, other in zip(runs, others, strict=True) for pair in zip(run, other, strict=True))
    return all(a.dtype == b.dtype and np.array_equal(a, b, equal_nan=a.dtype.kind == "f") for a, b in pairs)


def meets_a_fault_of_litert(fixture, samples):
    """Of those in recipes/known-faults that its reference kernels have too, and on this CPU."""
    with Emulated(sys.executable) as host:
        got = host.run(fixture.model, samples, "BUILTIN_REF")
    return not are_equal(got, [sample.outputs.values() for sample in fixture.samples])


@pytest.mark.parametrize("family", FAMILIES)
def test_ties(arm64, family):
    differs_on_x86 = False
    for number, (model, inputs) in enumerate(FAMILIES[family]()):
        want = arm64.run(model, [inputs])
        for fast in True, False:
            got, codes = computed(model, [inputs], ARM, fast)
            np.testing.assert_array_equal(got[0][0], want[0][0], f"case {number}", strict=True)
            assert "inexact" not in codes
        differs_on_x86 = differs_on_x86 or not are_equal(computed(model, [inputs], X86)[0], want)
    assert differs_on_x86


@pytest.mark.parametrize(
    ("ops", "operators", "count"),
    [((), range(1, 2), 900), ((), range(2, 7), 150), (("LSTM", "UnidirectionalSequenceLSTM"), range(1, 2), 40)],
    ids=["all ops", "graphs", "LSTMs"],
)
def test_drawn_cases(arm64, ops, operators, count):
    """Every case has the wheel's integers, unless chef warns that it may not."""
    wrong, matched, differs_on_x86 = [], 0, False
    for specimen in islice(Generator(Menu(ops, QUANTIZED)).specimens(operators), count):
        fixture = specimen.fixture()
        samples = [list(sample.inputs.values()) for sample in fixture.samples]
        got, codes = computed(fixture.model, samples, ARM)
        if codes & {"inexact", "miscomputed", "refused"}:
            continue
        try:
            want = arm64.run(fixture.model, samples)
        except NoAnswer:
            continue
        if are_equal(got, want):
            matched += 1
            differs_on_x86 = differs_on_x86 or not are_equal(computed(fixture.model, samples, X86)[0], want)
        elif not meets_a_fault_of_litert(fixture, samples):
            wrong.append(specimen.name)
    assert not wrong
    assert matched > 0.8 * count
    assert differs_on_x86


@pytest.mark.parametrize("name", ["ad01_int8", "kws_ref_model", "pretrainedResnet_quant", "vww_96_int8"])
def test_every_tensor_of_mlperf_tiny(arm64, name):
    model = chef.load(Path(setting("CHEF_MLPERF_TINY"), f"{name}.tflite"))
    graph = model.subgraphs[0]
    graph.outputs, model.signatures = [result for operator in graph.operators for result in operator.outputs], []
    runtime = chef.Runtime(model, arithmetic=ARM)
    samples = [list(runtime.draw_inputs(sample=number).values()) for number in range(3)]
    for inputs, want in zip(samples, arm64.run(model, samples), strict=True):
        for (tensor, got), expected in zip(runtime.run(inputs).items(), want, strict=True):
            np.testing.assert_array_equal(got, expected, tensor, strict=True)
