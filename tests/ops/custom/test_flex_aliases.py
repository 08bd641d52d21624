"""Flex ops that run as other ops: against LiteRT's builtins after `custom-to-builtin`, and against hand values."""

import math

import numpy as np
import pytest

import chef
from chef.ops import registry
from tests import oracle

INF, NAN = math.inf, math.nan


def fed(*shape, kind="float32"):
    return {"shape": list(shape), "type": kind}


def ints(values, kind="int32"):
    return {"values": values, "type": kind}


def weights(*shape):
    return {"shape": list(shape), "gaussian": [0, 1]}


X, ROW, IMAGE = fed(2, 4), fed(4), fed(1, 4, 6, 4)
INTS, FLAGS = fed(2, 4, kind="int32"), fed(2, 4, kind="bool")
WINDOW = {"strides": [1, 2, 1, 1], "padding": "SAME"}
MARGINS = ints([[1, 0], [1, 2]], "int64")
# The ops, their operands, and then their attributes and how many results they have.
FAMILIES = [
    ("Abs Neg Sign Square Sqrt Rsqrt Exp Log Sin Cos Tanh Sigmoid Floor Ceil Round Rint Relu Relu6 Elu", [X]),
    ("LeakyRelu Softmax LogSoftmax Shape Rank ZerosLike MatrixDiag", [X]),
    ("Real Imag ComplexAbs", [fed(3, kind="complex64")]),
    ("Add AddV2 BiasAdd Sub Mul Div RealDiv FloorDiv FloorMod Pow SquaredDifference Maximum Minimum", [X, ROW]),
    ("Less LessEqual Greater GreaterEqual Equal NotEqual", [X, ROW]),
    ("AddN Atan2 Pack", [X, X]),
    ("TruncateDiv BitwiseXor RightShift", [INTS, ints([1, 2, 3, 4])]),
    ("LogicalAnd LogicalOr", [FLAGS, FLAGS]),
    ("LogicalNot Where", [FLAGS]),
    ("Select SelectV2", [FLAGS, X, X]),
    ("Sum Prod Mean Max Min", [X, ints([1], "int64")], {"keep_dims": True}),
    ("All Any", [FLAGS, ints(0)]),
    ("ArgMax ArgMin ExpandDims", [X, ints(1)]),
    ("Cumsum", [X, ints(1)], {"exclusive": True, "reverse": True}),
    ("SegmentSum", [ROW, ints([0, 0, 1, 2])]),
    (
        "UnsortedSegmentSum UnsortedSegmentProd UnsortedSegmentMax UnsortedSegmentMin",
        [ROW, ints([1, 0, 1, 2]), ints(3)],
    ),
    ("TopKV2", [X, ints(2)], {}, 2),
    ("Unique", [fed(9, kind="int32")], {"out_idx": "int64"}, 2),
    ("Cast", [X], {"DstT": "int32"}),
    ("Bitcast", [X], {"type": "uint8"}),
    ("BroadcastArgs", [ints([2, 1], "int64"), ints([3], "int64")]),
    ("Range", [ints(1), ints(9), ints(3)]),
    ("Fill", [ints([2, 3]), fed()]),
    ("MatrixSetDiag", [X, fed(2)]),
    ("OneHot", [ints([0, 2]), ints(3), fed(), fed()], {"axis": 0}),
    ("Reshape Tile", [X, ints([4, 2], "int64")]),
    ("Squeeze", [fed(1, 2, 1)], {"squeeze_dims": [2]}),
    ("Transpose GatherNd", [X, ints([1, 0], "int64")]),
    ("BroadcastTo", [ROW, ints([2, 4])]),
    ("ReverseV2", [X, ints([1])]),
    ("ReverseSequence", [X, ints([3, 2])], {"seq_dim": 1}),
    ("Slice", [X, ints([0, 1]), ints([2, 2])]),
    ("StridedSlice", [X, *(ints(row, "int64") for row in ([1, 1], [0, 2**40], [1, 2]))], {"shrink_axis_mask": 1}),
    ("ConcatV2", [X, X, ints(-1)]),
    ("Unpack", [X], {}, 2),
    ("Split", [ints(1), X], {}, 2),
    ("SplitV", [X, ints([1, 3], "int64"), ints(1)], {}, 2),
    ("Pad", [X, MARGINS]),
    ("PadV2", [X, MARGINS, fed()]),
    ("MirrorPad", [X, MARGINS], {"mode": "SYMMETRIC"}),
    ("GatherV2", [X, ints([3, 0]), ints(1)]),
    ("ScatterNd", [ints([[2], [0]]), X, ints([3, 4])]),
    ("SpaceToDepth DepthToSpace", [IMAGE], {"block_size": 2}),
    ("SpaceToBatchND BatchToSpaceND", [fed(2, 3, 3, 1), ints([1, 2]), MARGINS]),
    ("MatMul", [X, X], {"transpose_a": True}),
    ("BatchMatMul BatchMatMulV2 BatchMatMulV3", [IMAGE, IMAGE], {"adj_y": True}),
    ("Conv2D DepthwiseConv2dNative", [IMAGE, weights(2, 3, 4, 2)], WINDOW),
    ("Conv3D", [fed(1, 3, 4, 5, 2), weights(2, 1, 3, 2, 3)], {"strides": [1, 1, 2, 1, 1]}),
    ("Conv2DBackpropInput", [ints([1, 8, 6, 2]), weights(3, 2, 2, 4), IMAGE], WINDOW),
    ("MaxPool AvgPool", [IMAGE], WINDOW | {"ksize": [1, 2, 3, 1]}),
    ("ResizeBilinear ResizeNearestNeighbor", [IMAGE, ints([5, 7])], {"half_pixel_centers": True}),
]
REWRITTEN = {name: case for names, *case in FAMILIES for name in names.split()}

GRID = np.arange(6.0).reshape(1, 2, 3, 1).tolist()
BY_HAND = [
    # Those without a builtin.
    ("Erf", [[0, 1]], {}, [0, math.erf(1)]),
    ("Softplus", [[0, 100, -INF]], {}, [math.log(2), 100, 0]),
    ("MatrixBandPart", [[[1, 2], [3, 4]], 0, -1], {}, [[1, 2], [0, 4]]),
    # Where the builtin differs.
    ("Mul", [[INF, 3e38], -2], {}, [-INF, -INF]),
    ("Conv2D", [[[[[INF]]]], [[[[2]]]]], {}, [[[[INF]]]]),
    ("Maximum", [[NAN, 1], [0, NAN]], {}, [NAN, NAN]),
    ("Min", [[[NAN, 1], [INF, INF]], 1], {}, [NAN, INF]),
    ("Atan2", [[1, -1], 0], {}, [math.pi / 2, -math.pi / 2]),
    # Where the rewrite and the kernel could share a wrong order of axes or attributes.
    ("Conv2D", [[[[[1, 10]]]], [[[[1, 2], [3, 4]]]]], {}, [[[[31, 42]]]]),
    ("Conv2D", [GRID, [[[[1]], [[10]]]]], {"dilations": [1, 1, 2, 1]}, [[[[20]], [[53]]]]),
    ("DepthwiseConv2dNative", [[[[[1, 10]]]], [[[[1, 2], [3, 4]]]]], {}, [[[[1, 2, 30, 40]]]]),
    ("Conv2DBackpropInput", [[1, 1, 1, 2], [[[[1, 2], [3, 4]]]], [[[[1, 10]]]]], {}, [[[[21, 43]]]]),
    ("MaxPool", [GRID], {"ksize": [1, 2, 1, 1], "strides": [1, 1, 2, 1]}, [[[[3], [5]]]]),
]


def build(name, inputs, options=(), results=1):
    operands = {f"x{n}": operand for n, operand in enumerate(inputs) if isinstance(operand, dict)}
    handles = [f"x{n}" if f"x{n}" in operands else operand for n, operand in enumerate(inputs)]
    operation = {"type": f"Flex{name}", "inputs": handles, "outputs": [*"yz"][:results], "options": dict(options)}
    return chef.build({"operands": operands, "operations": [operation]})


def test_every_alias_has_a_case():
    assert {alias.name[4:] for alias in registry.aliases()} == {*REWRITTEN, *(name for name, *_ in BY_HAND)}


@pytest.mark.parametrize("name", REWRITTEN)
def test_an_alias_gives_what_litert_gives_for_its_builtin(name):
    model = build(name, *REWRITTEN[name])
    runtime = chef.Runtime(model)
    inputs = runtime.draw_inputs()
    oracle.assert_same(runtime.run(inputs), oracle.litert(chef.optimize(model, passes=["custom-to-builtin"]), inputs))


@pytest.mark.parametrize(("name", "inputs", "options", "expected"), BY_HAND)
def test_hand_values(name, inputs, options, expected):
    oracle.assert_same(chef.run(build(name, inputs, options)), [np.float32(expected)])


def test_a_kernel_follows_a_fed_axis_and_fed_int64_sizes():
    gather = chef.Runtime(build("GatherV2", [[[1, 2], [3, 4]], ints(1), fed(kind="int32")]))
    assert [gather.run({"x2": np.int32(axis)})["y"].tolist() for axis in (0, 1)] == [[3, 4], [2, 4]]
    reshape = chef.Runtime(build("Reshape", [[1, 2], fed(2, kind="int64")]))
    assert [reshape.run({"x1": np.int64(shape)})["y"].shape for shape in ([1, 2], [2, 1])] == [(1, 2), (2, 1)]


@pytest.mark.filterwarnings("ignore::chef.ChefWarning")
@pytest.mark.parametrize(
    ("name", "inputs", "options", "words"),
    [
        ("BiasAdd", [X, ROW], {"data_format": "NCHW"}, "no kernel for its data_format of 'NCHW'"),
        ("MaxPool", [IMAGE], {"padding": "EXPLICIT"}, "no kernel for its padding of 'EXPLICIT'"),
        ("MaxPool", [IMAGE], {"ksize": [2, 2]}, "its ksize must be 4 positive integers"),
        ("MaxPool", [IMAGE], {"ksize": [1, 1, 1, 2]}, "its ksize must be 1 along batch and channels"),
        ("MaxPool", [fed(1, 2, 2, 1, kind="float16")], {}, "no kernel for float16"),
        ("Sum", [X, 0], {"keepdims": True}, 'Did you mean "keep_dims"'),
        ("Sum", [X, 0], {"keep_dims": "yes"}, "its keep_dims cannot be 'yes'"),
        ("Neg", [X], {"T": "int32"}, "its T is int32, and its tensors say float32"),
        ("Add", [fed(2, kind="int8") | {"quant": {"scale": 0.5}}, [1, 2]], {}, "is quantized"),
    ],
)
def test_what_would_be_another_function_is_refused(name, inputs, options, words):
    with pytest.raises(chef.ChefError, match=words):
        chef.run(build(name, inputs, options))
