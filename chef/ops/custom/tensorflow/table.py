"""Which Flex op runs as which op. Where types are given, the kernel is TensorFlow's function for just those."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from chef.model.types import BOOL, COMPLEX64, FLOAT32, FLOAT64, INT32, INT64, STRING, Array, TensorType
from chef.ops.base import Node
from chef.ops.common.checks import INDEX, INTEGERS
from chef.ops.common.elementwise import Elementwise
from chef.ops.custom.tensorflow.adapted import AxisLast, Depthwise, Transposed, Windowed
from chef.ops.custom.tensorflow.alias import Alias
from chef.ops.registry import register
from chef.ops.roles import setting

_FLOAT = (FLOAT32,)
_FLOATS = (FLOAT32, FLOAT64)
_WIDE = (*_FLOATS, INT32, INT64)
_NUMBERS = (*_FLOATS, *INTEGERS)
_PLAIN = (*_NUMBERS, BOOL, COMPLEX64)
_ANY = (*_PLAIN, STRING)

_KEEP_DIMS = {"keep_dims": False}
_MASKS = dict.fromkeys(("begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask"), 0)
_ADJOINTS = {"adj_x": False, "adj_y": False}
_CONVOLUTION = {"strides": [1] * 4, "dilations": [1] * 4, "padding": "VALID"}
_POOLING = {"ksize": [1] * 4, "strides": [1] * 4, "padding": "VALID"}
_RESIZING = {"align_corners": False, "half_pixel_centers": False}


def _add(
    names: str, accepts: Sequence[TensorType] = (), typed: str = "T", kind: type[Alias] = Alias, **more: Any
) -> None:
    """A name is that of TensorFlow's op, with "=" and chef's after it where they differ."""
    for name, _, target in (word.partition("=") for word in names.split()):
        register(kind(name, target, accepts, typed, **more))


def _largest(op: Node, terms: Array) -> Array:
    return terms.max(0, initial=-np.inf if terms.dtype.kind == "f" else np.iinfo(terms.dtype).min)


def _smallest(op: Node, terms: Array) -> Array:
    return terms.min(0, initial=np.inf if terms.dtype.kind == "f" else np.iinfo(terms.dtype).max)


_add("Abs Neg Sign Square", _WIDE)
_add("Sqrt Rsqrt Exp Log Sin Cos Tanh Sigmoid=Logistic Floor Ceil Round Rint=Round Erf Relu Relu6 Elu", _FLOATS)
_add("LeakyRelu", _FLOATS, defaults={"alpha": 0.2})
_add("Softmax", _FLOAT, fixed_options={"beta": 1.0})
_add("LogSoftmax", _FLOAT)
_add("Real Imag ComplexAbs", result_attribute=("Tout", FLOAT32))
register(
    Alias("Softplus", Elementwise("log(1 + exp(x))", function=lambda x: np.logaddexp(x, np.zeros_like(x))), _FLOATS)
)

_add("Add AddV2=Add BiasAdd=Add Sub Mul", (*_NUMBERS, COMPLEX64))
_add("AddN", _WIDE, count_attribute="N")
_add("Div", (*_FLOATS, INT32))
_add("RealDiv=Div", _FLOATS)
_add("TruncateDiv=Div", (INT32,))
_add("FloorDiv FloorMod Pow SquaredDifference", _WIDE)
_add("Atan2", _FLOATS, changes={"broadcasts": True})
_add("Maximum", _NUMBERS, changes={"plain": lambda op, a, b: np.maximum(a, b)})  # NaN wins
_add("Minimum", _NUMBERS, changes={"plain": lambda op, a, b: np.minimum(a, b)})
_add("Less LessEqual Greater GreaterEqual", _NUMBERS)
_add("Equal NotEqual", _ANY)
_add("BitwiseXor RightShift")
_add("LogicalAnd LogicalOr LogicalNot", typed="")
_add("Select SelectV2", typed="- T")

_add("Sum Prod=ReduceProd", _WIDE, "T Tidx", defaults=_KEEP_DIMS)
_add("Mean", (FLOAT32, INT32, INT64), "T Tidx", defaults=_KEEP_DIMS)
_add("Max=ReduceMax", _WIDE, "T Tidx", defaults=_KEEP_DIMS, changes={"reduced": _largest})
_add("Min=ReduceMin", _WIDE, "T Tidx", defaults=_KEEP_DIMS, changes={"reduced": _smallest})
_add("All=ReduceAll Any=ReduceAny", typed="- Tidx", defaults=_KEEP_DIMS)
_add("ArgMax ArgMin", _NUMBERS, "T Tidx", result_attribute=("output_type", INT64))
_add("Cumsum", _WIDE, "T Tidx", defaults={"exclusive": False, "reverse": False})
_add("SegmentSum", _WIDE, "T Tindices")
_add("UnsortedSegmentSum UnsortedSegmentProd", _WIDE, "T Tindices Tnumsegments")
_add("UnsortedSegmentMax UnsortedSegmentMin", _WIDE, "T Tindices Tnumsegments", widens=False)
_add("TopKV2", _NUMBERS, "T Tk", result_attribute=("index_type", INT32))
_add("Unique", _NUMBERS, result_attribute=("out_idx", INT32), widens=False)
_add("Where", _PLAIN, result_type=INT64)

_add("Cast", typed="SrcT", result_attribute=("DstT", None))
_add("Bitcast", result_attribute=("type", None))
_add("Shape", result_attribute=("out_type", INT32))
_add("Rank", result_type=INT32)
_add("BroadcastArgs", changes={"operand_types": {"shape1": INDEX, "shape2": INDEX}})
_add("Range", typed="Tidx")
_add("Fill", typed="index_type T")
_add("ZerosLike MatrixDiag MatrixSetDiag", _PLAIN)
_add("OneHot", _PLAIN, "TI - T", defaults={"axis": -1})

_add("Reshape", typed="T Tshape", operands=("input", setting("shape")), changes={"operand_types": {}})
_add("ExpandDims", typed="T Tdim")
_add("Squeeze", defaults={"squeeze_dims": []})
_add("Transpose", _ANY, "T Tperm")
_add("Tile", typed="T Tmultiples")
_add("BroadcastTo ReverseV2", _ANY, "T Tidx")
_add("ReverseSequence", _PLAIN, "T Tlen", defaults={"seq_dim": 0, "batch_dim": 0})
_add("Slice", typed="T Index")
_add("StridedSlice", typed="T Index", defaults=_MASKS)
_add("ConcatV2=Concatenation", _ANY, kind=AxisLast, count_attribute="N", type_attributes={"T": 0, "Tidx": -1})
_add("Pack", _ANY, count_attribute="N", defaults={"axis": 0})
_add("Unpack", _ANY, count_attribute="num", defaults={"axis": 0})
_add("Split", _ANY, "- T", count_attribute="num_split")
_add("SplitV", _ANY, "T Tlen", count_attribute="num_split")
_add("Pad", _PLAIN, "T Tpaddings")
_add("PadV2", _PLAIN, "T Tpaddings", operands=("input", setting("paddings"), "constant_values"))
_add("MirrorPad", typed="T Tpaddings", defaults={"mode": "REFLECT"})
_GATHERING = ("input", setting("indices"), setting("axis"))
_add("GatherV2=Gather", _ANY, "Tparams Tindices Taxis", AxisLast, operands=_GATHERING, defaults={"batch_dims": 0})
_add("GatherNd", _ANY, "Tparams Tindices")
_add("ScatterNd", _WIDE, "Tindices T")
_add("SpaceToDepth DepthToSpace", _PLAIN, defaults={"block_size": 2})
_add("SpaceToBatchND", typed="T Tblock_shape Tpaddings")
_add("BatchToSpaceND", typed="T Tblock_shape Tcrops")
_add("MatrixBandPart", _PLAIN, "T Tindex")

_add("MatMul", defaults={"transpose_a": False, "transpose_b": False})
_add("BatchMatMul=BatchMatMulV2 BatchMatMulV2", defaults=_ADJOINTS)
_add("BatchMatMulV3=BatchMatMulV2", typed="Ta Tb", result_attribute=("Tout", None), defaults=_ADJOINTS)
_add("Conv2D", _FLOAT, kind=Windowed, defaults=_CONVOLUTION, filter_axes=(3, 0, 1, 2))
_add("Conv3D", _FLOAT, kind=Windowed, defaults=_CONVOLUTION | {"strides": [1] * 5, "dilations": [1] * 5})
_add("DepthwiseConv2dNative=DepthwiseConv2D", _FLOAT, kind=Depthwise, defaults=_CONVOLUTION)
_add("Conv2DBackpropInput=TransposeConv", _FLOAT, "- T", Transposed, defaults=_CONVOLUTION, filter_axes=(2, 0, 1, 3))
_add("MaxPool=MaxPool2D", _FLOAT, kind=Windowed, defaults=_POOLING, widens=False)
_add("AvgPool=AveragePool2D", _FLOAT, kind=Windowed, defaults=_POOLING)
_add("ResizeBilinear", _FLOAT, defaults=_RESIZING, widens=False)
_add("ResizeNearestNeighbor", _FLOAT, defaults=_RESIZING)
