"""What the delegate takes and then fails on, or gets wrong. LiteRT has no way back to its own kernels."""

from chef.arithmetics.common import fused_activation
from chef.arithmetics.declarations import limit
from chef.arithmetics.view import Op
from chef.arithmetics.xnnpack.hybrid import is_hybrid
from chef.arithmetics.xnnpack.placement import MAX_RANK, SMALLEST_NORMAL, is_quantized_alike, is_static
from chef.arithmetics.xnnpack.scales import is_8_bit, product_ratio
from chef.model.types import FLOAT16, INT4, INT8, UINT8

_CONVOLUTIONS = ("Conv2D", "DepthwiseConv2D", "TransposeConv")
_REDUCTIONS = ("Mean", "Sum", "ReduceMax", "ReduceMin")


def _fails(op: Op, reason: str) -> None:
    op.warn(f"XNNPACK takes it and then fails, since {reason}", "refused")


@limit(*_CONVOLUTIONS, "FullyConnected", "BatchMatMul")
def large_multiplier(op: Op) -> None:
    """In the delegate, fails on constant weights if M is 256 or more."""
    if is_8_bit(op) and (largest := product_ratio(op).max(initial=0)) >= 256 and is_static(op, 1):
        _fails(op, f"its scales give the multiplier {largest:g}, which is not below 256")


@limit("Dequantize", "Densify")
def unpacked_output(op: Op) -> None:
    """In the delegate, a constant is unpacked beforehand. If the result is an output, a run fails or omits it."""
    is_unpacked = op.input().type != UINT8 and is_static(op, 0)
    if is_unpacked and any(op.operator.outputs[0] in graph.outputs for graph in op.model.subgraphs):
        _fails(op, "its result is a constant and an output")


@limit("Conv2D", "DepthwiseConv2D")
def filter_zero_point(op: Op) -> None:
    """In the delegate, fails on an int8 layer whose filter has a zero point."""
    if op.input("input").type == INT8 and (kernel := op.input("filter")).zero_point:
        _fails(op, f"{kernel} has a zero point")


@limit(*_CONVOLUTIONS)
def bias_scales(op: Op) -> None:
    """In the delegate, fails unless the filter and the bias both have one scale, or both one for each channel."""
    kernel, bias = op.input("filter"), op.optional("bias")
    if is_8_bit(op) and bias and (kernel.scales.size > 1) != (bias.scales.size > 1):
        _fails(op, f"only one of {kernel} and {bias} has a scale for each channel")


@limit("DepthwiseConv2D", needs_shapes=True)
def depth_multiplier(op: Op) -> None:
    """In the delegate, fails on a `depth_multiplier` that contradicts the shapes."""
    if (stated := op.options["depth_multiplier"]) != (multiplier := op.chef.multiplier(op)):
        _fails(op, f"its depth_multiplier is {stated}, where the shapes give {multiplier}")


@limit("FullyConnected")
def weight_quantization(op: Op) -> None:
    """In the delegate, fails on weights with a scale of 0, and on signed ones with a zero point.

    It reads int4 weights as unsigned if each unit has the zero point 8.
    """
    matrix = op.input("weights")
    if matrix.type.is_float:
        return
    if matrix.type == INT4 and matrix.zero_points.size > 1 and (matrix.zero_points == 8).all():
        op.warn(f"XNNPACK reads {matrix} as unsigned, since its zero points are 8", "miscomputed")
    elif matrix.type != UINT8 and matrix.zero_points.any():
        _fails(op, f"{matrix} has a zero point")
    elif (matrix.scales < SMALLEST_NORMAL).any():
        _fails(op, f"{matrix} has a scale of 0")


@limit("FullyConnected")
def block_parameters(op: Op) -> None:
    """In the delegate, weights in blocks must be int4 beside a float input, with positive float16 scales. Their zero
    points are ignored.
    """
    matrix = op.input("weights")
    if not (matrix.quant and (blocks := matrix.quant.blocks) and (scales := blocks.scales)):
        return
    if matrix.type != INT4 or scales.type != FLOAT16 or (scales.is_constant and not (scales.values() > 0).all()):
        _fails(op, f"in blocks, {matrix} must be int4 with positive float16 scales")
    elif (zeros := blocks.zero_points) and zeros.is_constant and zeros.values().any():
        op.warn(f"XNNPACK ignores the zero points of {matrix}", "miscomputed")


@limit("BatchMatMul")
def varying_hybrid_rhs(op: Op) -> None:
    """In the delegate, gives wrong values in the hybrid form unless the rhs is a constant."""
    if is_hybrid(op) and not is_static(op, 1):
        op.warn(f"XNNPACK's hybrid kernel gives wrong values, since {op.input('rhs')} is no constant", "miscomputed")


@limit("FullyConnected", needs_shapes=True)
def partial_row(op: Op) -> None:
    """In the delegate, fails on an input that does not split into rows."""
    if op.input().size % op.input("weights").shape[1]:
        _fails(op, f"{op.input()} does not split into rows")


@limit("BatchMatMul", needs_shapes=True)
def empty_rows(op: Op) -> None:
    """In the delegate, fails on empty rows."""
    if not op.chef.matrix_shape(op, 0)[1]:
        _fails(op, f"the rows of {op.input('lhs')} are empty")


@limit("Add", "Sub", "Mul", needs_shapes=True)
def lost_axes(op: Op) -> None:
    """In the delegate, an 8-bit result lacks the axes that a constant of one value adds, if the operator goes into one
    table with its fused activation or with an elementwise neighbor.
    """
    constant, x = sorted(op.inputs, key=lambda tensor: not tensor.is_constant)
    if is_8_bit(op) and constant.is_constant and not x.is_constant and constant.size == 1 and constant.rank > x.rank:
        is_alone = all(operator is op.operator for operator in op.model.operators())
        if op.options[fused_activation.OPTION] != "NONE" or not is_alone:
            op.warn(f"XNNPACK may drop the axes that {constant} adds to {x}", "miscomputed")


@limit(
    "MaxPool2D", "ResizeBilinear", "Pad", "Transpose", "Slice", "StridedSlice", "Split", "DepthToSpace", "SpaceToDepth"
)
def changed_quantization(op: Op) -> None:
    """In the delegate, fails unless the results have the scale and zero point of the input."""
    x = op.input(op.chef.lead)
    if other := next((result for result in op.outputs if not is_quantized_alike(x, result)), None):
        _fails(op, f"{x} and {other} differ in scale or zero point")


@limit(*_REDUCTIONS, "FullyConnected", "BatchMatMul", "Softmax", "Concatenation", "Split", needs_shapes=True)
def high_rank(op: Op) -> None:
    """In the delegate, fails on a rank above 6."""
    if (x := max(op.inputs, key=lambda tensor: tensor.rank)).rank > MAX_RANK:
        _fails(op, f"{x} has more than {MAX_RANK} axes")


@limit(*_REDUCTIONS, needs_shapes=True)
def reduced_scalar(op: Op) -> None:
    """In the delegate, fails on a scalar."""
    if not op.input().rank:
        _fails(op, f"{op.input()} has no axes")


@limit("StridedSlice", needs_shapes=True)
def end_of_zero(op: Op) -> None:
    """In the delegate, takes an `end` of 0 for the end of the axis."""
    masked = op.chef.marked(op, "end_mask")
    for axis, (begin, end, size) in enumerate(zip(op.integers("begin"), op.integers("end"), op.input().shape)):
        first = 0 if axis in op.chef.marked(op, "begin_mask") else begin
        is_zero = not end and not (op.options["offset"] and first)
        if is_zero and axis not in masked and range(size)[first:]:
            op.warn(f"XNNPACK takes the end 0 for the end of axis {axis}", "miscomputed")
