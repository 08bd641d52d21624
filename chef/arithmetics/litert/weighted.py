"""LiteRT's limits for convolutions and matrix products."""

from chef.arithmetics.common import fused_activation
from chef.arithmetics.declarations import limit
from chef.arithmetics.view import Op
from chef.errors import Unsupported
from chef.model.sparsity import Sparsity
from chef.model.types import FLOAT32, INT4, INT8, INT16, INT32, UINT8
from chef.numerics import hybrid

_CONVOLUTIONS = ("Conv2D", "DepthwiseConv2D", "TransposeConv", "Conv3D", "Conv3DTranspose")


@limit(*_CONVOLUTIONS)
def long_strides(op: Op) -> None:
    """Refuses or misreads a stride or a dilation above 32,767."""
    for name, value in op.options.items():
        if name.startswith(("stride", "dilation")) and value > INT16.range[1]:
            op.warn(f"LiteRT keeps {name} in 16 bits, and refuses or misreads {value}", "refused")


@limit(*_CONVOLUTIONS, "FullyConnected")
def sparse_weights(op: Op) -> None:
    """Refuses or misreads sparse weights without a Densify.

    Only FullyConnected reads some: float32 ones, and int8 ones in runs of 16.
    """
    weights = op.input(1)
    if weights.sparsity and not (op.chef.name == "FullyConnected" and _reads_sparse(op, weights.sparsity)):
        op.warn(f"LiteRT refuses or misreads the sparse layout of {weights}; chef makes it dense", "refused")


def _reads_sparse(op: Op, sparsity: Sparsity) -> bool:
    if op.input("weights").type == FLOAT32 or op.chef.is_in_blocks(op):
        return True
    layout = [(level.format, level.dense_size if level.format == "DENSE" else 0) for level in sparsity.dimensions]
    in_runs_of_16 = sparsity.traversal_order == (0, 1, 2) and layout[1:] == [("SPARSE_CSR", 0), ("DENSE", 16)]
    takes_types = op.input().type in (FLOAT32, INT8) and op.input("weights").type == INT8
    return takes_types and in_runs_of_16 and sparsity.block_map == (1,)


@limit("Conv2D", "TransposeConv", "FullyConnected")
def stated_bias_type(op: Op) -> None:
    """Refuses a 16x8 bias that contradicts `quantized_bias_type`."""
    bias, stated = op.optional("bias"), op.options["quantized_bias_type"]
    if op.input("input").type == INT16 and bias and stated not in ("FLOAT32", bias.type):  # FLOAT32 stands for unset
        op.warn(f"LiteRT refuses {bias} where quantized_bias_type is {stated}", "refused")


@limit("Conv2D", "DepthwiseConv2D")
def absent_bias(op: Op) -> None:
    """Refuses a null bias. DepthwiseConv2D may end its operands before it."""
    if op.optional("bias") is None and (op.chef.name == "Conv2D" or len(op.operands) == 3):
        op.warn(f"it has no bias, and LiteRT's own kernel for {op.chef.name} needs one", "refused")


@limit("Conv2D")
def convolution_filters(op: Op) -> None:
    """Misreads a uint8 filter with a scale for each channel.

    Refuses an int8 filter beside a uint8 input, and a hybrid one with groups and one scale.
    """
    x, kernel = op.input("input"), op.input("filter")
    if kernel.type == UINT8 and kernel.scales.size > 1:
        op.warn(f"{kernel} has a scale for each channel, which LiteRT misreads in uint8", "miscomputed")
    if (x.type, kernel.type) == (UINT8, INT8):
        op.warn(f"LiteRT refuses {kernel} for {x}; chef computes as the int8 kernel does", "refused")
    # Without `needs_shapes`, since `shapes` is not asked again once `precision` has quantized the filter.
    has_groups = x.rank == kernel.rank == 4 and x.shape[1 if op.operator.layout == "NCHW" else 3] > kernel.shape[3]
    if has_groups and x.type == FLOAT32 != kernel.type and len(set(kernel.scales)) == 1:
        op.warn(f"LiteRT refuses {kernel}: a grouped hybrid kernel needs a scale for each channel", "refused")


@limit("DepthwiseConv2D")
def depthwise_forms(op: Op) -> None:
    """Refuses an int32 bias in 16x8. Gives wrong values for a hybrid filter with one scale."""
    x, kernel, bias = op.input("input"), op.input("filter"), op.optional("bias")
    if x.type == INT16 and bias and bias.type == INT32:
        op.warn(f"LiteRT refuses {bias}: its 16x8 kernel for DepthwiseConv2D takes only int64", "refused")
    if (x.type, kernel.type) == (FLOAT32, INT8) and kernel.scales.size == 1 and kernel.shape[3:] != (1,):
        op.warn(f"{kernel} has one scale, and LiteRT's hybrid kernel needs one for each channel", "miscomputed")


@limit("DepthwiseConv2D", needs_shapes=True)
def depthwise_bias_rank(op: Op) -> None:
    """Refuses a bias that is no vector."""
    if (bias := op.optional("bias")) and bias.rank != 1:
        op.warn(f"LiteRT refuses {bias}, which must have rank 1", "refused")


@limit("TransposeConv")
def int16_bias(op: Op) -> None:
    """Refuses an int16 bias."""
    if (bias := op.optional("bias")) and bias.type == INT16:
        op.warn(f"LiteRT refuses {bias}; only TFLM takes an int16 bias", "refused")


@limit("FullyConnected")
def dense_activation(op: Op) -> None:
    """Refuses a fused activation that is no clamp, but for TANH and SIGN_BIT in the hybrid form."""
    activation = op.options[fused_activation.OPTION]
    if activation not in ("NONE", *fused_activation.CLAMPS) and not op.chef.is_hybrid(op):
        raise Unsupported(
            f"LiteRT refuses a fused {activation}, but for TANH and SIGN_BIT in the hybrid form",
            option=fused_activation.OPTION,
        )


@limit("FullyConnected")
def dense_blocks(op: Op) -> None:
    """Takes blocks without a `block_shape` only in its optimized kernel, of int4 and without zero points.

    Under a `quant_spec`, needs a scale for each unit.
    """
    matrix = op.input("weights")
    if op.options["quant_spec"]:
        if matrix.scales.shape != matrix.shape[:1]:
            op.warn(f"{matrix} has one scale, and under a quant_spec LiteRT needs one for each unit", "refused")
    elif op.chef.is_in_blocks(op) and matrix.quant and (blocks := matrix.quant.blocks) and not blocks.block_shape:
        if matrix.type != INT4:
            op.warn(f"LiteRT refuses {matrix} without a block_shape: a block_size serves only int4", "refused")
        if (zeros := blocks.zero_points) and zeros.is_constant and zeros.values().any():
            op.warn(f"LiteRT refuses the zero points of {matrix} without a block_shape", "refused")


@limit("FullyConnected", needs_shapes=True)
def lowest_hybrid_weight(op: Op) -> None:
    """In the hybrid form, its x86 kernel gets a weight of -128 wrong in rows of 16 or more."""
    matrix = op.input("weights")
    is_exposed = op.chef.is_hybrid(op) and matrix.type.bits == 8 and matrix.shape[1] >= 16 and matrix.is_constant
    if is_exposed and hybrid.signed(matrix.values()).min(initial=0) == -128:
        op.warn(f"{matrix} holds -128 as an int8, which LiteRT's hybrid kernel gets wrong on x86", "miscomputed")


@limit("BatchMatMul")
def per_channel_rhs(op: Op) -> None:
    """Takes the scale 0 for a quantized rhs that has one for each channel."""
    if op.output().type in (INT8, INT16) and (rhs := op.input("rhs")).scales.size > 1:
        op.warn(f"{rhs} has a scale for each channel; LiteRT takes the scale 0 instead")


@limit("BatchMatMul", needs_shapes=True)
def batch_axes(op: Op) -> None:
    """Refuses a rank above 5. The hybrid kernel crashes on empty rows, and is wrong with several batch axes."""
    lhs, rhs = op.inputs
    if (rank := max(lhs.rank, rhs.rank)) > 5:
        op.warn(f"its result has rank {rank}, and LiteRT takes at most 5", "refused")
    if (lhs.type, rhs.type) == (FLOAT32, INT8):
        if not op.chef.matrix_shape(op, 0)[1]:
            op.warn(f"LiteRT's hybrid kernel crashes on the empty rows of {lhs}", "refused")
        if reason := _hybrid_fault(op):
            op.warn(f"LiteRT's hybrid kernel gives wrong values where {reason}", "miscomputed")


def _hybrid_fault(op: Op) -> str | None:
    """LiteRT steps through its scales and sums of rows as if there were one batch axis."""
    for tensor in op.inputs if op.options["asymmetric_quantize_inputs"] else op.inputs[:1]:
        if sum(size > 1 for size in tensor.shape[:-2]) > 1:
            return f"{tensor} has several batch axes"
    rhs = op.input("rhs")
    if op.options["asymmetric_quantize_inputs"] and rhs.rank == 5 and rhs.shape[0] > 1:
        return f"{rhs} has its batch on the first of 5 axes"
    return None
