"""What recipes/fusion/fuse-activation.yaml must hold."""

from itertools import product

# With the values at which each changes its behaviour.
CLAMPS = {"ReLU": [0], "ReLU6": [0, 6], "ReLUN1To1": [-1, 1]}
EPILOGUES = {"Tanh": [-1, 1], "HardSwish": [-3, 3]}
ACTIVATIONS = CLAMPS | EPILOGUES

FLOATS, INTEGERS = ["float32", "float16"], ["int8", "uint8", "int16"]
WEIGHTED = ["Conv2D", "DepthwiseConv2D", "FullyConnected"]
ARITHMETIC = ["BatchNorm", "Add", "Sub", "Mul", "Div"]
RECEIVERS = {
    **dict.fromkeys([*WEIGHTED, "TransposeConv"], (*FLOATS, *INTEGERS, "int8-weights", "float16-weights")),
    **dict.fromkeys(["Conv3D", "Conv3DTranspose"], (*FLOATS, "float16-weights")),
    **dict.fromkeys([*ARITHMETIC, "AveragePool2D", "MaxPool2D"], (*FLOATS, *INTEGERS)),
    "L2Pool2D": FLOATS,
}

POINTS = [
    (activation, receiver, precision)
    for activation, receiver in product(ACTIVATIONS, RECEIVERS)
    for precision in RECEIVERS[receiver]
    if not (activation in ("ReLUN1To1", "HardSwish") and precision == "int16")  # LiteRT has no such kernels
    and (activation, receiver) != ("ReLU", "L2Pool2D")
]
ON_THE_GPU = [
    *product(["ReLU", "ReLUN1To1", *EPILOGUES], [*WEIGHTED, *ARITHMETIC], ["float32"]),
    *product(["ReLU"], WEIGHTED, ["uint8"]),
]


def case_id(point, form):
    return "-".join(["fuse-activation", *point, form])
