"""A failure goes to the party and the operator that are wrong, and to no other."""

from importlib.util import find_spec
from pathlib import Path

import pytest

import chef
from chef.testing.backends.builtin import XNNPACK
from chef.testing.reports.wording import message_of
from chef.testing.session import run_tests
from chef.testing.settings import Settings
from tests.testing.common import backend, cli, int8, one_op, result_on, script

needs_tflm = pytest.mark.skipif(not find_spec("tflite_micro"), reason="needs TFLM")

NEG = one_op("Neg", "x", x=int8(1, shape=[3])) | {"test": {"inputs": {"x": {"values": [-128, 5, -7]}}}}
TRUE_NEG = "np.where(y == -128, 127, y).astype(y.dtype)"
RESIZE = one_op("ResizeBilinear", "x", [1, 200], options={"align_corners": True}, x=int8(1, shape=[1, 1, 2, 1]))
RESIZE["test"] = {"inputs": {"x": {"values": [[[[-128], [127]]]]}}}
RSQRT = one_op("Rsqrt", "x", x={"type": "int16", "shape": [3], "quant": {"scale": 1}}, y={"quant": {"scale": 1e-4}})
RSQRT["test"] = {"inputs": {"x": {"values": [1, 4, 25]}}}


@pytest.mark.parametrize(
    ("recipe", "true"),
    [
        (NEG, TRUE_NEG),
        (RESIZE, "np.linspace(-128, 127, 200).round().astype(y.dtype).reshape(y.shape)"),
        (RSQRT, "np.int16([10000, 5000, 2000])"),
    ],
)
def test_true_values_pass_unless_the_arithmetic_is_claimed(recipe, true):
    result = result_on(backend(output=true), recipe)
    assert result.status == "passed" and "it gives the true values" in result.note
    for claimed in (
        result_on(backend(output=true), recipe, arithmetic="litert"),
        result_on(backend(output=true, arithmetic="litert"), recipe),
    ):
        assert claimed.status == "failed" and "it gives the true values" in message_of(claimed)
    wrong = result_on(backend(output=f"({true}) - np.arange(y.size).reshape(y.shape).astype(y.dtype) % 3"), recipe)
    assert wrong.status == "failed" and "it gives the true values" not in message_of(wrong)


def test_a_backend_without_the_quirk_is_told_where_it_misses_the_true_values():
    result = result_on(backend(output="np.int16([10000, 5000, 2003])"), RSQRT)
    assert result.status == "failed" and "at [2] it is 2003, and should be 2000" in message_of(result)


def test_an_op_with_a_quirk_gets_no_free_step_where_the_quirk_does_not_show():
    recipe = NEG | {"test": {"inputs": {"x": {"values": [-100, 5, -7]}}}}
    assert result_on(backend(output="y + 1"), recipe).status == "failed"


class Unclaiming(chef.Backend):
    """XNNPACK, held to the reference's answers."""

    steps = 1

    def run(self, model, samples):
        return XNNPACK().run(model, samples)


def test_xnnpack_is_not_blamed_for_a_true_resize_inside_a_graph():
    step = {"type": "Add", "inputs": ["y", "y"], "output": "z"}
    recipe = RESIZE | {"operations": [*RESIZE["operations"], step], "operands": RESIZE["operands"] | {"z": int8(2)}}
    for each in RESIZE, recipe:
        result = result_on(f"{__name__}:Unclaiming", each)
        assert result.status == "passed" and "ResizeBilinear" in result.note
        assert result_on("xnnpack", each).status == "passed"


def test_a_result_that_the_backend_cannot_hand_over_does_not_end_the_search():
    operands = {"x": {"shape": [1, 1, 1, 2]}, "narrow": {"type": "int4", "quant": {"scale": 1}}}
    operations = [
        {"type": "Quantize", "inputs": ["x"], "output": "narrow"},
        {"type": "Dequantize", "inputs": ["narrow"], "output": "wide"},
        {"type": "LocalResponseNormalization", "inputs": ["wide"], "output": "y", "options": {"radius": 1}},
    ]
    recipe = {"operands": operands, "operations": operations, "test": {"inputs": {"x": {"values": [1, 3]}}}}
    result = result_on("litert-optimized", recipe)
    assert result.status == "passed" and "it gives the true values" in result.note


def test_the_optimized_kernel_has_the_true_window_of_local_response_normalization():
    options = {"radius": 1, "bias": 1, "alpha": 0.5, "beta": 0.75}
    result = result_on(
        "litert-optimized", one_op("LocalResponseNormalization", "x", options=options, x={"shape": [1, 2, 2, 5]})
    )
    assert result.status == "passed" and "one channel" in result.note


PER_CHANNEL = {
    "operands": {"x": {"shape": [1, 1]}, "w": {"type": "int8", "values": [[10], [10]], "quant": {"scale": [1, 2]}}},
    "operations": [
        {"type": "Dequantize", "inputs": ["w"], "output": "f"},
        {"type": "FullyConnected", "inputs": ["x", "f", None], "output": "y"},
    ],
}


@needs_tflm
def test_an_op_that_unpacks_weights_is_judged_on_its_own():
    assert result_on("tflm", PER_CHANNEL).failure.operator == ("Dequantize", 0)
    chef.build(PER_CHANNEL).save("net.tflite")
    results = [(result.case, result.status) for result in run_tests([Path("net.tflite")], Settings(("tflm",)))]
    assert results[1:] == [("net", "failed"), ("net-0-Dequantize", "failed"), ("net-1-FullyConnected", "passed")]


def test_an_unpacker_is_not_blamed_for_its_wrong_reader():
    # As the GPU does, it gives zeros for a model that is only a constant.
    wrong = backend(output="y * 0 if len(codes) == 1 and 'DEQUANTIZE' in codes else y + 1")
    assert result_on(wrong, PER_CHANNEL).failure.operator == ("FullyConnected", 1)


@pytest.mark.parametrize("name", ["xnnpack", "litert-default"])
def test_a_delegate_that_takes_a_model_and_then_fails_is_no_skip(name):
    recipe = one_op("FullyConnected", "x", "w", None, x=int8(1, shape=[1, 1]), w=int8(1, values=[[1]]), y=int8(1 / 256))
    result = result_on(name, recipe)
    assert result.status == "failed" and "takes the model, and then fails" in result.failure.reason


def test_an_empty_result_is_handed_over():
    recipe = one_op("Greater", "x", 100, x={"shape": [4]})
    recipe["operations"].append({"type": "Where", "inputs": ["y"], "output": "z"})
    assert result_on("litert", recipe).status == "passed"


@needs_tflm
@pytest.mark.parametrize("kind", ["uint16", "string"])
def test_what_a_wrapper_cannot_pass_is_a_skip_even_inside_a_profile(kind):
    Path("all.yaml").write_text("max_rank: 8")
    chef.build(one_op("Slice", "x", [1], [2], x={"type": kind, "shape": [4]})).save("m.tflite")
    assert (
        "1 skipped [tflm]: its Python interface"
        in cli("test", "m.tflite", "--backend", "tflm", "--profile", "all.yaml").stdout
    )


def test_external_buffers_are_a_skip_in_python_and_reach_a_program():
    Path("weights.bin").write_bytes(bytes([1, 2, 3, 4]))
    recipe = one_op("Add", "x", "w", x=int8(1, shape=[4]), w=int8(1, shape=[4], external_buffer=1), y=int8(2))
    recipe |= {"inputs": ["x"], "external_buffer_groups": ["weights.bin"], "external_buffers": [{"id": 1, "length": 4}]}
    assert result_on("litert", recipe).status == "skipped"
    finds = script("find.py", "import pathlib, sys; assert pathlib.Path(sys.argv[1]).with_name('weights.bin').exists()")
    assert result_on(f"compile:{finds}", recipe).status == "passed"
