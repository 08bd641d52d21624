"""What the cases of recipes/workloads must prepare. The shapes are worked out by hand, and images are NHWC."""

from typing import NamedTuple


class Layer(NamedTuple):
    """One workload: its op, the shapes of the operands that are no settings and of its results, and some options."""

    op: str
    inputs: list[tuple[int, ...]]
    outputs: list[tuple[int, ...]]
    options: dict[str, object] = {}


def same(op, shape, *others, **options):
    return Layer(op, [shape, *others], [shape], options)


ROWS, IMAGE, BLOCK, WHOLE, HALF = (2, 3, 4), (2, 6, 8, 3), (2, 3, 4, 5), (1, 6, 4, 5), (1, 3, 4, 5)
POOL = {"filter_height": 3, "filter_width": 2, "stride_h": 3, "stride_w": 2, "padding": "VALID"}
HALVES = Layer("Split", [WHOLE], [HALF, HALF], {"num_splits": 2})
LSTM_OPERANDS = [(2, 3), *[(4, 3)] * 4, *[(4, 5)] * 4, *[(4,)] * 4, (5, 4), (5,), (2, 5), (2, 4), *[(4,)] * 4]


def convolution(op, inputs, output, padding, strides=(1, 1), **options):
    options |= {"padding": padding, "stride_h": strides[0], "stride_w": strides[1], "fused_activation_function": "NONE"}
    return [Layer(op, [*inputs, output[-1:]], [output], options)]


# By a case's id, up to its precision.
LAYERS = {
    "elementwise-ReLU6": [same("ReLU6", ROWS)],
    **{f"elementwise-{op}": [same(op, ROWS, (3, 4), fused_activation_function="NONE")] for op in ("Add", "Sub", "Mul")},
    "elementwise-Div": [Layer("Div", [(3, 4), ROWS], [ROWS], {"fused_activation_function": "NONE"})],
    "elementwise-Rsqrt": [same("Rsqrt", ROWS)],
    "elementwise-PRelu": [same("PRelu", ROWS, (4,))],
    "elementwise-Softmax": [same("Softmax", ROWS, beta=0.5)],
    "elementwise-LogSoftmax": [same("LogSoftmax", ROWS)],
    "image-Conv2D": convolution("Conv2D", [IMAGE, (4, 3, 2, 3)], (2, 4, 4, 4), "VALID", (1, 2)),
    "image-DirectConv2D": convolution("Conv2D", [IMAGE, (2, 3, 3, 3)], (2, 6, 8, 2), "SAME"),
    "image-DepthwiseConv2D": convolution(
        "DepthwiseConv2D", [IMAGE, (1, 3, 3, 6)], (2, 3, 8, 6), "SAME", (2, 1), depth_multiplier=2
    ),
    "image-BatchNorm": [same("Mul", IMAGE, (3,)), same("Add", IMAGE, (3,))],
    **{f"image-{op}": [Layer(op, [IMAGE], [(2, 2, 4, 3)], POOL)] for op in ("AveragePool2D", "MaxPool2D")},
    "image-LocalResponseNormalization": [
        same("LocalResponseNormalization", IMAGE, radius=1, bias=2, alpha=0.5, beta=0.75)
    ],
    "image-L2Normalize": [same("L2Normalize", IMAGE)],
    "image-ResizeBilinear": [
        Layer("ResizeBilinear", [IMAGE], [(2, 9, 5, 3)], {"half_pixel_centers": True, "align_corners": False})
    ],
    "image-SpaceToDepth": [Layer("SpaceToDepth", [IMAGE], [(2, 3, 4, 12)], {"block_size": 2})],
    "shaping-FullyConnected": [Layer("FullyConnected", [BLOCK, (7, 20), (7,)], [(6, 7)], {"keep_num_dims": False})],
    "shaping-Reshape": [Layer("Reshape", [BLOCK], [(4, 30)])],
    "shaping-Mean": [Layer("Mean", [BLOCK], [(2, 1, 1, 5)], {"keep_dims": True})],
    **{
        f"shaping-Concatenation{axis}": [Layer("Concatenation", [BLOCK, BLOCK], [shape], {"axis": axis})]
        for axis, shape in {0: (4, 3, 4, 5), 1: (2, 6, 4, 5), 3: (2, 3, 4, 10)}.items()
    },
    "shaping-Pack": [Layer("Pack", [(3, 4, 5)] * 2, [(3, 4, 2, 5)], {"axis": 2, "values_count": 2})],
    "split-uneven": [Layer("SplitV", [WHOLE], [(1, size, 4, 5) for size in (1, 2, 3)], {"num_splits": 3})],
    "split-swapped": [HALVES, Layer("Concatenation", [HALF, HALF], [WHOLE], {"axis": 1})],
    "split-shared": [HALVES, *[same("ReLU", HALF), same("Tanh", HALF)] * 2],
    "lstm": [
        Layer(
            "LSTM",
            LSTM_OPERANDS,
            [(2, 5)],
            {"kernel_type": "FULL", "fused_activation_function": "TANH", "cell_clip": 4, "proj_clip": 0},
        )
    ],
    "basic-lstm": [
        Layer(
            "BasicLSTM",
            [(2, 2), (2, 4), (16, 6), (16,), (2, 4)],
            [(2, 4), (2, 4), (2, 6), (2, 16)],
            {"kernel_type": "BASIC"},
        )
    ],
}

# The cases without a precision in their ids, each with the types of its first operand and of its result.
SINGLES = {
    "cast-float16-to-float32": ([same("Cast", (2, 3))], "float16", "float32"),
    "cast-float32-to-float16": ([same("Cast", (2, 3))], "float32", "float16"),
    "fast-math": (convolution("Conv2D", [(1, 12, 12, 32), (32, 3, 3, 32)], (1, 12, 12, 32), "SAME"), *["float32"] * 2),
    "mixed-signs": (convolution("Conv2D", [(1, 5, 4, 2), (3, 2, 2, 2)], (1, 5, 4, 3), "SAME"), "uint8", "uint8"),
    "space-to-depth-int16": (LAYERS["image-SpaceToDepth"], "int16", "int16"),
}
