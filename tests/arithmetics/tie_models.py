"""Seeded one-op models whose rescaling often lands on a tie, or within a quarter of one."""

import numpy as np

from chef.numerics.draws import Draws
from tests.ops.tflite.recurrent.models import GATES, by_role, variable
from tests.oracle import constant, one_op, tensor

IMAGE = (1, 4, 4, 4)
_WINDOW = {"padding": "SAME", "stride_h": 1, "stride_w": 1}


def seeded(label, shape, reach, kind="int8"):
    return Draws(0, label).integers(-reach, reach, int(np.prod(shape)), np.dtype(kind)).reshape(shape)


def inputs_of(model, reach=40):
    return [seeded(item.name, item.shape, reach, item.type.dtype) for item in model.subgraphs[0].inputs]


def _weights(label, shape, scale, kind="int8", reach=2, axis=0):
    return constant(kind, seeded(label, shape, reach, kind), scale, axis=axis)


def weighted(name, kind="int8", ratio=0.125, bias="int32", image=IMAGE):
    """`ratio` is the multiplier of the first channel, and those of a convolution's others are fractions of it."""
    x, result, channels = tensor(kind, image, 1.0, 3 * (kind == "int8")), tensor(kind, (), 1 / ratio), image[-1]
    scales = [1.0] if name == "FullyConnected" else np.resize([1.0, 0.5, 0.75, 0.25], channels)
    offsets = _weights("bias", (channels,), scales, bias, 99)
    if name == "FullyConnected":
        return one_op(name, [x, _weights(name, (channels, channels), scales), offsets], result)
    if name == "DepthwiseConv2D":
        kernel = _weights(name, (1, 2, 2, channels), scales, axis=3)
        return one_op(name, [x, kernel, offsets], result, depth_multiplier=1, **_WINDOW)
    kernel = _weights(name, (channels, 2, 2, channels), scales)
    operands = [constant("int32", image), kernel, x, offsets] if name == "TransposeConv" else [x, kernel, offsets]
    return one_op(name, operands, result, **_WINDOW)


def _plain(name, scales, result, *constants, kind="int8", zero_point=0, result_kind=None, **options):
    operands = [tensor(kind, IMAGE, scale) for scale in scales]
    return one_op(name, [*operands, *constants], tensor(result_kind or kind, (), result, zero_point), **options)


def _svdf():
    operands = {
        "input": tensor("int8", (8, 4), 1.0),
        "weights_feature": _weights("feature", (8, 4), 1.0),
        "weights_time": _weights("time", (8, 1), 1.0, "int16", 3),
        "bias": _weights("bias", (8,), 4.0, "int32", 9),
        "state": variable("int16", (8, 8), 4.0),
    }
    return by_role("SVDF", operands, tensor("int8", (), 16.0), rank=1, fused_activation_function="RELU")


def _lstm():
    """With sums so small that the result shows their last bit."""
    operands = {"input": tensor("int8", (2, 8, 4), 2.0**-7)}
    for gate in GATES:
        operands[f"input_to_{gate}_weights"] = _weights(f"input {gate}", (4, 4), 2.0**-7)
        operands[f"recurrent_to_{gate}_weights"] = _weights(f"recurrent {gate}", (4, 4), 2.0**-7, reach=30)
        operands[f"{gate}_gate_bias"] = _weights(f"bias {gate}", (4,), 2.0**-14, "int32", 99)
    operands["output_state"] = variable("int8", (2, 4), 2.0**-14)
    operands["cell_state"] = variable("int16", (2, 4), 2.0**-15)
    result = tensor("int8", (), 2.0**-14)
    return by_role("UnidirectionalSequenceLSTM", operands, result, fused_activation_function="TANH")


# Those whose results single rounding moves.
MOVED = {
    **{name: lambda name=name: weighted(name) for name in ("Conv2D", "DepthwiseConv2D", "TransposeConv")},
    "FullyConnected": lambda: weighted("FullyConnected"),
    "Conv2D int16": lambda: weighted("Conv2D", "int16"),
    "BatchMatMul": lambda: _plain("BatchMatMul", [1.0], 8.0, _weights("rhs", (4, 4), 1.0)),
    "Add": lambda: _plain("Add", [1.0, 0.5], 2.0),
    "Sub int16": lambda: _plain("Sub", [1.5, 0.75], 3.0, kind="int16", pot_scale_int16=False),
    "AddN": lambda: _plain("AddN", [1.0, 1.0, 1.0], 2.0),
    "CumSum": lambda: _plain("CumSum", [1.0], 2.0, constant("int32", 3)),
    "Mul": lambda: _plain("Mul", [1.0, 1.0], 8.0),
    "Div": lambda: _plain("Div", [1.0], 2.0**-7, constant("int8", [64, -64, 127, -128], 2.0)),
    "SquaredDifference": lambda: _plain("SquaredDifference", [1.0, 0.5], 16.0, kind="int16"),
    "Abs": lambda: _plain("Abs", [1.0], 4.0),
    "ReLU": lambda: _plain("ReLU", [1.0], 4.0),
    "LeakyRelu": lambda: _plain("LeakyRelu", [1.0], 4.0, alpha=-0.5),
    "PRelu": lambda: _plain("PRelu", [1.0], 4.0, _weights("alpha", (4,), 0.5)),
    "Quantize": lambda: _plain("Quantize", [1.0], 4.0, kind="int16", result_kind="int8"),
    "Mean": lambda: _plain("Mean", [1.0], 1.0, constant("int32", [3])),
    "Sum": lambda: _plain("Sum", [1.0], 4.0, constant("int32", [3])),
    "L2Normalize": lambda: one_op("L2Normalize", [tensor("int8", (1, 544), 1.0, 127)], tensor("int8", (), 2.0**-7)),
    "Softmax int16": lambda: _plain("Softmax", [2.0**-15], 2.0**-15, kind="int16", beta=1.0),
    "ResizeBilinear": lambda: _plain("ResizeBilinear", [1.0], 1.0, constant("int32", [2, 8])),
    "SVDF": _svdf,
    "UnidirectionalSequenceLSTM": _lstm,
    "Conv2D with a capped multiplier": lambda: weighted("Conv2D", ratio=2.0**33),
    "Mul with a capped multiplier": lambda: _plain("Mul", [1.0, 1.0], 2.0**-33),
}
# And those that it leaves as they are.
UNMOVED = {
    "Conv2D int64": lambda: weighted("Conv2D", "int16", bias="int64"),
    "HardSwish": lambda: _plain("HardSwish", [0.125], 0.25),
    "Logistic": lambda: _plain("Logistic", [0.125], 2.0**-8, zero_point=-128),
    "Softmax": lambda: _plain("Softmax", [0.125], 2.0**-8, zero_point=-128, beta=1.0),
    "LogSoftmax": lambda: _plain("LogSoftmax", [0.125], 2.0**-4, zero_point=127),
    "LogSoftmax with a capped multiplier": lambda: _plain("LogSoftmax", [20.0], 2.0**-4, zero_point=127),
}
