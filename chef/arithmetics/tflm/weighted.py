"""TFLM's limits for convolutions and matrix products."""

from chef.arithmetics.declarations import limit
from chef.arithmetics.view import Op
from chef.model.types import INT8, INT16, INT32


@limit("Conv2D", "DepthwiseConv2D", "TransposeConv", "FullyConnected")
def sparse_weights(op: Op) -> None:
    """Refuses or misreads sparse weights."""
    if (weights := op.input(1)).sparsity:
        op.warn(f"TFLM refuses or misreads the sparse layout of {weights}; chef makes it dense", "refused")


@limit("DepthwiseConv2D", "TransposeConv")
def int32_bias(op: Op) -> None:
    """Misreads an int32 bias in 16x8."""
    if op.input("input").type == INT16 and (bias := op.optional("bias")) and bias.type == INT32:
        op.warn(f"TFLM misreads {bias} as int64", "miscomputed")


@limit("DepthwiseConv2D", needs_shapes=True)
def depth_multiplier(op: Op) -> None:
    """Trusts `depth_multiplier`, and so gives wrong values where the shapes contradict it."""
    if (stated := op.options["depth_multiplier"]) != (actual := op.chef.multiplier(op)):
        op.warn(f"its depth_multiplier is {stated}, and its shapes give {actual}; TFLM trusts it", "miscomputed")


@limit("BatchMatMul")
def per_channel_rhs(op: Op) -> None:
    """Ignores all scales of a quantized rhs but the first."""
    if op.output().type in (INT8, INT16) and (rhs := op.input("rhs")).scales.size > 1:
        op.warn(f"{rhs} has a scale for each channel; TFLM takes the first")


@limit("FullyConnected", "BatchMatMul")
def weights_in_blocks(op: Op) -> None:
    """Gives wrong values for int8 with weights in blocks."""
    weights = op.input(1)
    if op.input().type == INT8 and weights.quant and weights.quant.blocks:
        op.warn(f"TFLM does not read the blocks of {weights}, and gives wrong values", "miscomputed")
