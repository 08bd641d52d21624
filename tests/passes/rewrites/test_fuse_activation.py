import numpy as np
import pytest

import chef
from tests.oracle import assert_same, litert, tflm
from tests.passes.rewriting import build, conv, floats, op, optimized, reasons, types

WINDOW = {"filter_height": 2, "filter_width": 2}
ARITHMETIC = ("Add", "Sub", "Mul", "Div")


def receiver(name, weights):
    """An operation from x [1, 4, 4, 4] to h. `weights` makes an operand of a shape."""
    if name in ARITHMETIC:
        return op(name, ["x", "other"], "h")
    if name.endswith("Pool2D"):
        return op(name, ["x"], "h", **WINDOW)
    if name == "TransposeConv":
        return op(name, [[1, 5, 5, 4], weights(4, 2, 2, 4), "x"], "h")
    shape = {"Conv2D": (4, 2, 2, 4), "DepthwiseConv2D": (1, 2, 2, 4), "FullyConnected": (8, 16)}[name]
    return op(name, ["x", weights(*shape)], "h")


WEIGHTED = ("Conv2D", "DepthwiseConv2D", "TransposeConv", "FullyConnected")
RECEIVERS = (*WEIGHTED, *ARITHMETIC, "AveragePool2D", "MaxPool2D")


def assert_fuses(model, activation, oracle=litert):
    result, _ = optimized(model, ["fuse-activation"], oracle=oracle)
    [fused] = result.operators()
    assert fused.activation == activation
    inputs = chef.Runtime(model).draw_inputs()
    [clamped] = oracle(result, inputs)
    fused.options["fused_activation_function"] = "NONE"
    assert (oracle(result, inputs)[0] != clamped).any(), "the inputs never reach the clamp"


def image(name, operand):
    operand = {"shape": [1, 4, 4, 4], **operand}
    return {"x": operand, "other": operand} if name in ARITHMETIC else {"x": operand}


@pytest.mark.parametrize("name", [*RECEIVERS, "L2Pool2D"])
def test_floats(name):
    assert_fuses(build(receiver(name, floats), op("ReLUN1To1", ["h"], "y"), operands=image(name, {})), "RELU_N1_TO_1")


@pytest.mark.parametrize("name", ["Add", "Mul"])
def test_float16(name):
    operands = image(name, {"type": "float16"})
    model = build(receiver(name, floats), op("Maximum", ["h", 0], "y"), operands=operands)
    assert_fuses(model, "RELU")


@pytest.mark.parametrize("kind, zero_point, scale", [("int8", -5, 0.1), ("uint8", 120, 0.1), ("int16", 0, 2.0**-11)])
@pytest.mark.parametrize("name", RECEIVERS)
@pytest.mark.filterwarnings("ignore:.*overflow a shift")
def test_integers(name, kind, zero_point, scale):
    def weights(*shape):
        middle = 128 * (kind == "uint8")
        quant = {"scale": 0.01, "zero_point": middle}
        stored = kind.replace("16", "8")
        return {"type": stored, "shape": list(shape), "uniform": [middle - 99, middle + 99], "quant": quant}

    same = {"type": kind, "quant": {"scale": scale, "zero_point": zero_point}}
    operands = image(name, same) | {"h": same, "y": same}
    model = build(receiver(name, weights), op("ReLU6", ["h"], "y"), operands=operands)
    assert_fuses(model, "RELU6")
    if kind == "int8":
        assert_fuses(model, "RELU6", tflm)


@pytest.mark.parametrize("name", WEIGHTED)
def test_hybrid_kernels_take_an_addend_and_an_activation(name):
    def weights(*shape):
        quant = {"scale": 0.01, "zero_point": 0, "per_channel": True}
        return {"type": "int8", "shape": list(shape), "uniform": [-99, 99], "quant": quant}

    steps = op("Add", ["h", 0.5], "raised"), op("ReLU6", ["raised"], "y")
    assert types(optimized(build(receiver(name, weights), *steps, operands=image(name, {})))[0]) == [name]


@pytest.mark.parametrize(
    "layer",
    [
        op("Conv3D", ["x", floats(1, 2, 2, 2, 3)], "h"),
        op("Conv3DTranspose", [[1, 2, 4, 4, 3], floats(1, 2, 2, 3, 2), "x"], "h"),
    ],
)
def test_volumes(layer):
    assert_fuses(build(layer, op("ReLU", ["h"], "y"), x=(1, 2, 3, 3, 2)), "RELU")


@pytest.mark.parametrize(
    "applied, clamps, activation",
    [
        ("NONE", [("Minimum", 6), ("Maximum", 0)], "RELU6"),
        ("NONE", [("Maximum", -1), ("Minimum", 1)], "RELU_N1_TO_1"),
        ("RELU", [("Minimum", 6)], "RELU6"),
        ("RELU6", [("Maximum", -2)], "RELU6"),
        ("RELU", [("Minimum", -1)], None),
        ("RELU", [("Minimum", 1)], None),
        ("NONE", [("Maximum", 1), ("Minimum", -1)], None),
        ("NONE", [("Maximum", float("nan"))], None),
        ("TANH", [("Maximum", 0)], None),
    ],
)
@pytest.mark.filterwarnings("ignore:.*fused TANH")
def test_bounds_compose(applied, clamps, activation):
    steps = [op(kind, [f"t{n}", {"values": bound}], f"t{n + 1}") for n, (kind, bound) in enumerate(clamps)]
    model = build(conv(output="t0", activation=applied), *steps, x=(1, 6, 6, 2))
    if activation:
        assert_fuses(model, activation)
    else:
        assert bytes(chef.optimize(model, ["fuse-activation"])) == bytes(model)


def test_a_clamp_after_an_nchw_layer_fuses_across_its_transpose():
    steps = conv() | {"layout": "NCHW"}, op("Maximum", ["h", 0], "low"), op("Minimum", ["low", 6], "y")
    result, _ = optimized(build(*steps, x=(1, 2, 6, 6)))
    _, fused, last = result.operators()
    assert (fused.activation, fused.origins) == ("RELU6", ("Conv2D", "Maximum", "Minimum"))
    assert (last.code, last.inputs[0].name, last.outputs[0].name) == ("TRANSPOSE", "h.nhwc.clamped", "y")


@pytest.mark.filterwarnings("ignore::chef.ChefWarning")
def test_a_clamp_stays_after_a_reshape_that_changes_the_zero_point():
    operands = {"x": {"shape": [64], **int8(0.1)}, "h": int8(0.1), "moved": int8(0.1, 9), "y": int8(0.1, 9)}
    steps = op("Add", ["x", "x"], "h"), op("Reshape", ["h", [8, 8]], "moved"), op("ReLU", ["moved"], "y")
    assert types(optimized(build(*steps, operands=operands))[0]) == ["Add", "Reshape", "ReLU"]


def int8(scale, zero_point=0):
    return {"type": "int8", "quant": {"scale": scale, "zero_point": zero_point}}


def test_quantized_bounds_are_stored_values():
    operands = {"x": {"shape": [64], **int8(0.1)}, **dict.fromkeys(("h", "low", "y"), int8(0.1, 3))}
    steps = op("Add", ["x", "x"], "h"), op("Minimum", ["h", 13], "low"), op("Maximum", ["low", -7], "y")
    assert_fuses(build(*steps, operands=operands), "RELU_N1_TO_1")


@pytest.mark.parametrize("result", [int8(0.05), int8(0.1, -128)])
def test_a_clamp_that_requantizes_stays(result):
    operands = {"x": {"shape": [64], **int8(0.1)}, "h": int8(0.1), "y": result}
    model, report = optimized(build(op("Add", ["x", "x"], "h"), op("ReLU", ["h"], "y"), operands=operands))
    assert types(model) == ["Add", "ReLU"]
    assert "differ in type, scale or zero point" in reasons(report)


@pytest.mark.parametrize("first", [op("Concatenation", ["x", "x"], "h"), op("L2Normalize", ["x"], "h")])
def test_kernels_that_do_not_honour_their_option_get_none(first):
    model, report = optimized(build(first, op("ReLU", ["h"], "y")))
    assert len(types(model)) == 2
    assert "refuse or ignore" in reasons(report)


@pytest.mark.parametrize("activation", ["Tanh", "HardSwish"])
def test_epilogues_are_for_the_numpy_target(activation):
    model = build(conv(), op(activation, ["h"], "a"), op("Mul", ["a", 2], "b"), op("ReLU", ["b"], "y"))
    stock, report = optimized(model)
    assert types(stock) == ["Conv2D", activation, "Mul"]
    assert 'only the target "numpy"' in reasons(report)

    fused = chef.optimize(model, target="numpy")
    runtime = chef.Runtime(fused)
    assert [(w.op, w.epilogue and w.epilogue.op) for w in runtime.workloads] == [("Conv2D", activation), ("Mul", None)]
    inputs = runtime.draw_inputs()
    assert_same(runtime.run(inputs), litert(model, inputs))
    with pytest.raises(chef.ChefError, match="epilogue"):
        bytes(fused)


def test_infinities_and_nan_pass_a_fused_relu_as_they_pass_a_relu():
    model = build(op("Mul", ["x", 2], "h"), op("ReLU6", ["h"], "y"), x=[4])
    result, _ = optimized(model, inputs=[np.array([np.inf, -np.inf, np.nan, 1], np.float32)])
    assert types(result) == ["Mul"]
