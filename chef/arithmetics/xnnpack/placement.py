"""Which operators the delegate takes. Each rule's docstring goes into the specification.

The rules are those of Subgraph::VisitNode in LiteRT's xnnpack_delegate.cc, less what a valid operator always meets.
Variables have no rule: their values are the same either way.
"""

from collections.abc import Callable

import numpy as np

from chef.arithmetics.common import fused_activation
from chef.arithmetics.declarations import Condition
from chef.arithmetics.view import Op
from chef.arithmetics.xnnpack.scales import product_ratio, ratio
from chef.model import Operator, Tensor
from chef.model.types import FLOAT16, FLOAT32, INT2, INT4, INT8, INT32, UINT8

RULES: dict[str, Condition] = {}
MAX_RANK = 6
SMALLEST_NORMAL = 2.0**-126


def is_delegated(op: Op) -> bool:
    rule = RULES.get(op.chef.stock_name)
    return rule is not None and rule(op)


def takes(*names: str) -> Callable[[Condition], Condition]:
    def register(rule: Condition) -> Condition:
        RULES.update(dict.fromkeys(names, rule))
        return rule

    return register


def _is_plain(tensor: Tensor) -> bool:
    """Floats, or 8 bits with one scale."""
    if tensor.type not in (INT8, UINT8):
        return tensor.type in (FLOAT32, FLOAT16)
    return tensor.quant is not None and len(tensor.quant.scale) == 1 and not tensor.quant.quantized_dimension


def _has_plain_data(op: Op) -> bool:
    return all(map(_is_plain, (op.input(op.chef.lead), *op.outputs)))


def _has_float_data(op: Op) -> bool:
    return op.input(op.chef.lead).type in (FLOAT32, FLOAT16)


def _is_half(op: Op) -> bool:
    """By the model's own tensor, since most ops see float16 as float32."""
    declared = op.operator.inputs[op.chef.lead]
    return declared is not None and declared.type == FLOAT16


def _fit(*tensors: Tensor) -> bool:
    return all(tensor.rank <= MAX_RANK and 0 not in tensor.shape for tensor in tensors)


def _only_clamps(op: Op) -> bool:
    return op.options.get(fused_activation.OPTION, "NONE") in ("NONE", *fused_activation.CLAMPS)


def _are_constant_int32(op: Op, *positions: int) -> bool:
    return all(op.input(position).is_constant and op.input(position).type == INT32 for position in positions)


def producer_of(tensor: Tensor | None, op: Op) -> Operator | None:
    """Searched for backward from the operator that needs it, since it is mostly near."""
    for graph in op.model.subgraphs:
        if tensor not in graph.inputs and op.operator in (operators := graph.operators):
            earlier = (operators[number] for number in reversed(range(operators.index(op.operator))))
            return next((operator for operator in earlier if tensor in operator.outputs), None)
    return None


def is_static(op: Op, position: int) -> bool:
    """A constant, or what the delegate works out beforehand: a Densify of one, a Dequantize of one, or both."""
    if op.input(position).is_constant:
        return True
    tensor = op.operator.inputs[position]
    if stored := _source(tensor, "DEQUANTIZE", op):
        if stored.sparsity or not (stored.type == FLOAT16 or (stored.type == INT8 and stored.is_quantized)):
            return False
        if stored.is_constant:
            return True
    sparse = _source(stored or tensor, "DENSIFY", op)
    return sparse is not None and sparse.is_constant and sparse.type in (FLOAT32, FLOAT16, INT8)


def _source(tensor: Tensor | None, code: str, op: Op) -> Tensor | None:
    producer = producer_of(tensor, op)
    return producer.inputs[0] if producer and producer.code == code and producer.inputs else None


def _declares_ranks(*tensors: Tensor | None) -> bool:
    """The delegate chooses before LiteRT has inferred any shape."""
    return all(tensor.is_ranked for tensor in tensors if tensor)


def _has_scales_along(weights: Tensor, axis: int) -> bool:
    """Floats, or one scale, or one for each channel."""
    if weights.type.is_float or weights.type == UINT8:
        return _is_plain(weights)
    if weights.quant is None or not weights.quant.scale:
        return False
    return len(weights.quant.scale) == 1 or weights.quant.quantized_dimension == axis


def _suits_as_weights(tensor: Tensor, axis: int) -> bool:
    """Also with no scale of 0, and with no zero point if it has several scales."""
    if tensor.type.is_float or not (quant := tensor.quant) or not quant.scale:
        return _is_plain(tensor)
    is_symmetric = len(quant.scale) == 1 or not any(quant.zero_point[:1])
    return _has_scales_along(tensor, axis) and is_symmetric and min(quant.scale) >= SMALLEST_NORMAL


def _suits_as_bias(bias: Tensor) -> bool:
    if bias.type != INT32:
        return bias.type.is_float
    return _suits_as_weights(bias, 0) and not bias.zero_point and not (bias.quant and bias.quant.quantized_dimension)


@takes("Conv2D", "DepthwiseConv2D", "TransposeConv")
def convolution(op: Op) -> bool:
    """The delegate takes it in floats, int8 and uint8, with a constant filter of the input's type, a constant bias and
    a fused activation that clamps. Only TransposeConv may lack a bias. An int32 bias needs scales, and no scale may
    be 0. It also takes a hybrid Conv2D or TransposeConv with an int8 filter.

    A TransposeConv needs a constant output_shape, and under SAME padding a filter no smaller than its strides.
    """
    x, kernel, bias = op.input("input"), op.input("filter"), op.optional("bias")
    is_hybrid = (x.type, kernel.type) == (FLOAT32, INT8) and op.chef.name != "DepthwiseConv2D"
    if not (_has_plain_data(op) and (is_hybrid or x.type == kernel.type) and _only_clamps(op) and _fit(x, kernel)):
        return False
    if kernel.rank != 4 or not _declares_ranks(op.operator.inputs[op.chef.lead], *op.operator.outputs):
        return False
    if not (_suits_as_weights(kernel, op.chef.channel_axis) and is_static(op, 1)):
        return False
    if bias and not (bias.rank == 1 and _suits_as_bias(bias) and is_static(op, op.chef.positions["bias"])):
        return False
    if op.chef.name == "TransposeConv":
        strides = op.options["stride_h"], op.options["stride_w"]
        has_gaps = any(taps < stride for taps, stride in zip(kernel.shape[1:3], strides))
        return _are_constant_int32(op, 0) and not _is_half(op) and not (has_gaps and op.options["padding"] == "SAME")
    multiplier = op.options.get("depth_multiplier", 1)
    return bias is not None and multiplier > 0 and not kernel.shape[-1] % multiplier


@takes("FullyConnected")
def fully_connected(op: Op) -> bool:
    """The delegate takes it in floats, int8 and uint8, with a fused activation that clamps, no quant_spec, and weights
    that are neither shuffled nor sparse. The weights and the bias must be constants.

    Beside a float or int8 input, the weights may be int8, int4 in rows of even length, or int2 in rows of a multiple
    of 4 with a scale for each unit. int8 weights of an int8 input need the zero point 0. Weights in blocks need a
    block_size that is a multiple of 32.
    """
    x, matrix, bias = op.input(), op.input("weights"), op.optional("bias")
    if op.options["weights_format"] != "DEFAULT" or op.options["quant_spec"] or matrix.sparsity or matrix.rank != 2:
        return False
    if not (_has_plain_data(op) and x.type == op.output().type and _only_clamps(op) and _fit(matrix)):
        return False
    if not is_static(op, 1) or (bias and not (_suits_as_bias(bias) and is_static(op, 2))):
        return False
    if matrix.type.is_float:
        return True
    if matrix.type not in ((UINT8,) if x.type == UINT8 else (INT8, INT4, INT2)):
        return False
    units, depth = matrix.shape
    if depth * matrix.type.bits % 8 or (x.type == matrix.type == INT8 and matrix.zero_point):
        return False
    if matrix.quant and (blocks := matrix.quant.blocks):
        return not blocks.block_shape and not blocks.block_size % 32
    return _has_scales_along(matrix, 0) and (matrix.type != INT2 or matrix.scales.size == units)


@takes("BatchMatMul")
def batch_matmul(op: Op) -> bool:
    """The delegate takes it in floats, in the hybrid form, and in int8 if the rhs has one scale and zero point 0."""
    lhs, rhs = op.inputs
    if not (_has_plain_data(op) and _suits_as_weights(rhs, rhs.rank - 1 - op.options["adj_y"])):
        return False
    if not _declares_ranks(*op.operator.inputs):
        return False
    if (lhs.type, rhs.type) == (FLOAT32, INT8):
        return not _is_half(op)
    return lhs.type == rhs.type and rhs.scales.size < 2 and not rhs.zero_point


def _is_plain_binary(op: Op) -> bool:
    return all(map(_is_plain, (*op.inputs, op.output()))) and _fit(*op.inputs) and _only_clamps(op)


@takes("Add", "Sub")
def sum_or_difference(op: Op) -> bool:
    """The delegate takes it in floats, and in int8 and uint8 if f(s_x / s_result) lies in [2^-10, 256) for both
    operands x. They must not be empty or have a rank above 6, and a fused activation must clamp.
    """
    return _is_plain_binary(op) and all(x.type.is_float or 2**-10 <= ratio(x, op.output()) < 256 for x in op.inputs)


@takes("Mul")
def product(op: Op) -> bool:
    """The delegate takes it in floats, and in int8 and uint8 if f(s_input1 * s_input2 / s_result) lies in
    [2^-16, 256). The operands must not be empty or have a rank above 6, and a fused activation must clamp.
    """
    return _is_plain_binary(op) and (_has_float_data(op) or 2**-16 <= product_ratio(op).item() < 256)


@takes("Div", "Maximum", "Minimum", "SquaredDifference")
def float_binary(op: Op) -> bool:
    """The delegate takes it in floats, if no operand is empty or has a rank above 6."""
    return _has_float_data(op) and _is_plain_binary(op)


@takes("PRelu")
def prelu(op: Op) -> bool:
    """The delegate takes it in floats, with a constant alpha, if no operand is empty or has a rank above 6."""
    return float_binary(op) and is_static(op, 1)


@takes("Abs", "Ceil", "Cos", "Exp", "Floor", "Gelu", "HardSwish", "Log", "Neg", "Round", "Rsqrt", "Sin", "Sqrt")
@takes("ReLU", "ReLU6", "ReLUN1To1", "Square")
def float_unary(op: Op) -> bool:
    """The delegate takes it in floats, unless the input is empty or has a rank above 6."""
    return _has_float_data(op) and _fit(op.input())


@takes("Logistic", "Tanh")
def plain_unary(op: Op) -> bool:
    """The delegate takes it in floats, int8 and uint8, unless the input is empty or has a rank above 6."""
    return _has_plain_data(op) and _fit(op.input())


@takes("ELU")
def elu(op: Op) -> bool:
    """The delegate takes it in floats and int8, unless the input is empty or has a rank above 6."""
    return plain_unary(op) and op.input().type != UINT8


@takes("LeakyRelu")
def leaky_relu(op: Op) -> bool:
    """The delegate takes it in floats, int8 and uint8, unless alpha is 0 or the input is empty or has a rank above 6.

    In 8 bits, r = f(s_input / s_result) and the magnitude of f(r * alpha) must lie in [2^-8, 128], and f(r * alpha)
    must not be below 2^-8 - 128.
    """
    if not (plain_unary(op) and SMALLEST_NORMAL <= abs(op.options["alpha"]) < np.inf):
        return False
    if _has_float_data(op):
        return True
    positive = ratio(op.input(), op.output())
    with np.errstate(all="ignore"):
        negative = positive * np.float32(op.options["alpha"])
    return bool(2**-8 <= positive <= 128 and 2**-8 - 128 <= negative <= 128 and abs(negative) >= 2**-8)


@takes("Quantize")
def quantize(op: Op) -> bool:
    """The delegate takes it from floats to int8 or uint8 with one scale, and within one of those types if
    f(s_input / s_result) lies in [2^-8, 128]. The input must not be empty or have a rank above 6.
    """
    x, result = op.input(), op.output()
    return plain_unary(op) and (x.type.is_float or (x.type == result.type and bool(2**-8 <= ratio(x, result) <= 128)))


@takes("Dequantize")
def dequantize(op: Op) -> bool:
    """The delegate takes it from int8 or uint8 with one scale, unless the input is empty or has a rank above 6. It also
    takes that of a float16 constant.
    """
    return is_static(op, 0) if _is_half(op) else plain_unary(op) and not _has_float_data(op)


@takes("Densify")
def densify(op: Op) -> bool:
    """The delegate takes it from a sparse constant of floats or int8."""
    return op.input().type in (FLOAT32, FLOAT16, INT8) and op.input().is_constant and bool(op.input().sparsity)


@takes("Softmax")
def softmax(op: Op) -> bool:
    """The delegate takes it in floats, if beta is 1."""
    return _has_float_data(op) and op.options["beta"] == 1


def _has_plain_windows(op: Op) -> bool:
    sides = (op.options["stride_h"], op.options["filter_height"]), (op.options["stride_w"], op.options["filter_width"])
    return _has_plain_data(op) and _only_clamps(op) and all(0 < stride <= taps for stride, taps in sides)


@takes("AveragePool2D")
def average_pool(op: Op) -> bool:
    """The delegate takes it in floats, if no stride exceeds the window and a fused activation clamps."""
    return _has_float_data(op) and _has_plain_windows(op)


@takes("MaxPool2D")
def max_pool(op: Op) -> bool:
    """The delegate takes it in float32, int8 and uint8, if no stride exceeds the window and a fused activation
    clamps.
    """
    return not _is_half(op) and _has_plain_windows(op)


@takes("Mean", "Sum", "ReduceMax", "ReduceMin")
def reduction(op: Op) -> bool:
    """The delegate takes it in floats, int8 and uint8, with a constant list of 1 to 6 axes, unless the input is a
    scalar and the axis is 0.
    """
    axes = op.input(1)
    if not (_has_plain_data(op) and _are_constant_int32(op, 1) and axes.rank < 2 and 0 < axes.size <= MAX_RANK):
        return False
    return op.input().rank > 0 or op.integers(1) != [0]


@takes("ResizeBilinear")
def resize(op: Op) -> bool:
    """The delegate takes it in float32, int8 and uint8, with a constant size and an input that is not empty."""
    is_ranked = _declares_ranks(op.operator.inputs[0], *op.operator.outputs)
    return plain_unary(op) and is_ranked and not _is_half(op) and _are_constant_int32(op, 1)


@takes("Concatenation")
def concatenation(op: Op) -> bool:
    """The delegate takes it for 2 to 5 operands in floats, int8 and uint8. In uint8 they must have the scale and zero
    point of the result.
    """
    result = op.output()
    if not (2 <= len(op.inputs) <= 5 and all(map(_is_plain, (*op.inputs, result)))):
        return False
    return result.type != UINT8 or all(is_quantized_alike(x, result) for x in op.inputs)


@takes("Split")
def split(op: Op) -> bool:
    """The delegate takes it in floats, int8 and uint8, with a constant axis and 2 to 4 results."""
    return _has_plain_data(op) and _are_constant_int32(op, 0) and 2 <= len(op.outputs) <= 4


@takes("Pad", "Transpose")
def pad_or_transpose(op: Op) -> bool:
    """The delegate takes it in floats, int8 and uint8, with an input of rank 1 to 6 that is not empty, and a second
    operand that is a constant of int32.
    """
    return plain_unary(op) and op.input().rank > 0 and len(op.operands) == 2 and _are_constant_int32(op, 1)


@takes("Reshape")
def reshape(op: Op) -> bool:
    """The delegate takes it in floats, int8 and uint8, between ranks up to 6, with a constant shape other than [-1].
    The input must not be empty, and must have the scale and zero point of the result.
    """
    if not (plain_unary(op) and is_quantized_alike(op.input(), op.output())):
        return False
    shape = op.optional(1)
    if shape and not (_are_constant_int32(op, 1) and all(size == 1 for size in shape.shape[:-1])):
        return False
    sizes = op.integers(1) if shape else list(op.options["new_shape"])
    return len(sizes) <= MAX_RANK and sizes not in ([-1], [0])


@takes("Slice")
def slice_(op: Op) -> bool:
    """The delegate takes it in floats, int8 and uint8, up to rank 6, with a constant begin and constant sizes other
    than 0.
    """
    is_constant = all(op.input(position).is_constant and op.input(position).rank == 1 for position in (1, 2))
    return _has_plain_data(op) and op.input().rank <= MAX_RANK and is_constant and 0 not in op.integers(2)


@takes("StridedSlice")
def strided_slice(op: Op) -> bool:
    """The delegate takes it in floats, int8 and uint8, up to rank 6, with a constant begin, end and stride of 1 for
    every axis, and no masks but begin_mask and end_mask.
    """
    if (
        any(op.options[mask] for mask in ("ellipsis_mask", "new_axis_mask", "shrink_axis_mask"))
        or op.input().rank > MAX_RANK
    ):
        return False
    names_every_axis = all(op.input(position).shape == (op.input().rank,) for position in (1, 2, 3))
    return _has_plain_data(op) and _are_constant_int32(op, 1, 2, 3) and names_every_axis and {*op.integers(3)} <= {1}


@takes("DepthToSpace", "SpaceToDepth")
def blocks_of_pixels(op: Op) -> bool:
    """The delegate takes it in float32, int8 and uint8, with a block_size above 1; DepthToSpace also in float16."""
    return (
        _has_plain_data(op) and op.options["block_size"] > 1 and not (_is_half(op) and op.chef.name == "SpaceToDepth")
    )


def is_quantized_alike(first: Tensor, second: Tensor) -> bool:
    return first.type.is_float or (first.scale, first.zero_point) == (second.scale, second.zero_point)
