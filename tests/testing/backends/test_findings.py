"""What docs/backends.md says that the runtimes lack or get wrong. A new release may put a form right."""

import os
from contextlib import closing
from importlib.util import find_spec

import pytest

import chef
from chef.numerics.comparison import Tolerance
from chef.recipe.suites import suite_folder
from chef.testing.backends import builtin
from chef.testing.backends.runners import Worker, runner_for
from chef.testing.checks import diagnosis
from chef.testing.checks.standard import Standard
from chef.testing.fixtures.mismatches import Mismatch

pytestmark = pytest.mark.filterwarnings("ignore::chef.ChefWarning")
needs_tflm = pytest.mark.skipif(not find_spec("tflite_micro"), reason="needs TFLM")
needs_gpu = pytest.mark.skipif("VK_DRIVER_FILES" not in os.environ, reason="needs a GPU driver; see .ci/install-gpu")

DETECTION = "TFLite_Detection_PostProcess"
ATTENTION = "odml.scaled_dot_product_attention"
GAPS = {
    # FakeQuant is last, since it writes past its result.
    "litert": [f"{name}-float16" for name in (DETECTION, ATTENTION, "MatrixDiag", "MatrixSetDiag", "FakeQuant")],
    "tflm": [
        *(f"MirrorPad-{kind}" for kind in ("float16", "uint8", "int16")),
        *(f"{DETECTION}-{kind}" for kind in ("float16", "uint8")),
        "Greater-int16",
        "UnidirectionalSequenceLSTM-int8-weights",
    ],
}


class UnguardedLiteRT(builtin.LiteRT):
    gaps = {}


class UnguardedOptimized(builtin.OptimizedLiteRT):
    gaps = {}


class UnguardedTFLM(builtin.TFLM):
    gaps = {}


def fixture_of(name, **settings):
    op, precision = name.split("-", 1)
    return chef.fixture(suite_folder("ops") / f"{op}.yaml", params={"precision": precision}, **settings)


@pytest.mark.parametrize(
    ("name", "unguarded", "gaps"),
    [
        ("litert", "UnguardedLiteRT", builtin.LiteRT.gaps),
        pytest.param("tflm", "UnguardedTFLM", builtin.TFLM.gaps, marks=needs_tflm),
    ],
)
def test_each_form_that_is_skipped_without_a_run_would_go_wrong(name, unguarded, gaps):
    assert {case.split("-")[0] for case in GAPS[name]} == {gap[0] for gap in gaps}
    with closing(runner_for(name, 60)) as usual, closing(Worker(name, 60, f"{__name__}:{unguarded}")) as bare:
        for case in GAPS[name]:
            fixture = fixture_of(case, arithmetic=name)
            with pytest.raises(chef.Unsupported, match="has no working kernel"):
                usual.run(fixture)
            with pytest.raises(chef.ChefError) as caught:
                diagnosis.check_backend(bare, fixture, Standard())
            assert caught.match("differ|failed to invoke|crashed")
            assert not isinstance(caught.value, chef.Unsupported), case


@pytest.mark.parametrize("op", [gap[0] for gap in builtin.DefaultLiteRT.gaps if gap not in builtin.LiteRT.gaps])
def test_the_optimized_kernels_reduce_booleans_only_by_any_and_all(op):
    fixture = chef.fixture(one_op(op, (2,), [0]) | {"operands": {"x0": {"type": "bool", "shape": [2]}}})
    for name in "litert-optimized", "litert-default":
        with closing(runner_for(name, 60)) as usual, pytest.raises(chef.Unsupported, match="has no working kernel"):
            usual.run(fixture)
    with closing(Worker("bare", 60, f"{__name__}:UnguardedOptimized")) as bare:
        with pytest.raises(chef.ChefError, match="was not true") as caught:
            bare.run(fixture)
        assert not isinstance(caught.value, chef.Unsupported)


def test_a_refusal_that_a_varying_size_puts_off_until_the_run_is_a_skip():
    operations = [
        {"type": "Mean", "inputs": ["x", "axis"], "output": "y"},
        {"type": "Custom", "custom_code": "AddV2", "inputs": ["x", "x"], "output": "z"},
    ]
    operands = {"x": {"shape": [2]}, "axis": {"type": "int32", "shape": [1]}, "y": {"shape": []}}
    recipe = {"operands": operands, "operations": operations, "test": {"inputs": {"axis": {"values": [0]}}}}
    with closing(runner_for("litert", 60)) as runner, pytest.raises(chef.Unsupported, match="unresolved custom op"):
        runner.run(chef.fixture(recipe))


@needs_tflm
def test_the_reason_for_a_skip_holds_no_address():
    with closing(runner_for("tflm", 60)) as runner, pytest.raises(chef.Unsupported, match=r"for input 1\. Node FILL"):
        runner.run(fixture_of("Fill-int16"))


def one_op(name, *inputs, precision="float32", outputs=("y",), **options):
    """A tuple is the shape of an input."""
    names = [f"x{number}" if isinstance(each, tuple) else each for number, each in enumerate(inputs)]
    operands = {name: {"shape": [*each]} for name, each in zip(names, inputs) if isinstance(each, tuple)}
    operation = {"type": name, "inputs": names, "outputs": [*outputs], "options": options}
    return {"precision": precision, "operands": operands, "operations": [operation]}


@pytest.mark.parametrize("op", ["CumSum", "Mean"])
def test_a_type_that_litert_refuses_only_in_the_run_is_a_skip(op):
    recipe = {
        "operands": {"x": {"type": "float16", "shape": [4]}, "shape": {"type": "int32", "shape": [2]}},
        "operations": [
            {"type": "Reshape", "inputs": ["x", "shape"], "output": "rows"},
            {"type": op, "inputs": ["rows", 1], "output": "y"},
        ],
        "test": {"inputs": {"shape": {"values": [2, 2]}}},
    }
    with closing(runner_for("litert", 60)) as runner, pytest.raises(chef.Unsupported, match="failed to prepare"):
        runner.run(chef.fixture(recipe))


def pointwise(precision, stride):
    weights = {"shape": [8, 1, 1, 8], "gaussian": [0, 0.3]}
    return one_op("Conv2D", (1, 8, 8, 8), weights, precision=precision, stride_h=stride, stride_w=stride)


def upsampling(size):
    weights, shape = {"shape": [2, 3, 3, 3], "gaussian": [0, 0.3]}, [1, 2 * size, 2 * size, 2]
    return one_op("TransposeConv", shape, weights, (1, size, size, 3), stride_h=2, stride_w=2, padding="SAME")


def integer_sum(constant):
    return one_op("Add", (8, 4), constant) | {"operands": {"x0": {"type": "int32", "shape": [8, 4]}}}


def top_three(length):
    return one_op("TopKV2", (2, length), 3, outputs=("values", "indices"))


@pytest.fixture(scope="module")
def gpu():
    with closing(runner_for("gpu", 60)) as runner:
        yield runner


@needs_gpu
@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        (pointwise("int8", 2), pointwise("int8", 1)),
        (pointwise("int8-weights", 2), pointwise("float32", 2)),
        (one_op("Add", (2, 4, 8), (8,), precision="int8"), one_op("Add", (2, 4, 8), (1, 1, 8), precision="int8")),
        (one_op("Add", (4, 8), (4, 8), precision="int16"), one_op("Add", (4, 8), (4, 8), precision="int8")),
        (integer_sum([0, 1, 3, 31]), integer_sum([[0, 1, 3, 31]])),
        (upsampling(3), upsampling(4)),
        (one_op("CumSum", (2, 3, 4), 1, exclusive=True), one_op("CumSum", (2, 3, 4), 1)),
        (one_op("CumSum", (2, 3, 4), 1, reverse=True), one_op("CumSum", (2, 3, 4), 1)),
        (one_op("CumSum", (2, 3, 4), -1), one_op("CumSum", (2, 3, 4), 2)),
        (top_three(10), top_three(12)),
    ],
)
def test_the_gpu_is_wrong_on_one_form_and_right_on_its_neighbour(gpu, wrong, right):
    standard = Standard(Tolerance(builtin.GPU.hybrid_tolerance, builtin.GPU.steps))
    diagnosis.check_backend(gpu, chef.fixture(right), standard)
    with pytest.raises(Mismatch):
        diagnosis.check_backend(gpu, chef.fixture(wrong), standard)
