"""The optimized kernels of convolutions and matrix products."""

import numpy as np

from chef.arithmetics.common import fused_activation
from chef.arithmetics.declarations import kernel, limit
from chef.arithmetics.view import Op
from chef.model.types import FLOAT32, INT4, INT16, INT64, Array
from chef.numerics import hybrid
from chef.numerics.fixed_point import wrap32
from chef.numerics.requantize import Rounding, in_float64


def is_matrix_product(op: Op) -> bool:
    """Whether a quantized Conv2D or FullyConnected is handed to ruy."""
    x, weights = op.input("input"), op.input(1)
    if op.chef.name == "Conv2D":
        return x.shape[3:] == weights.shape[3:] and (x.type != INT16 or op.chef.accumulator_bits(op) == 32)
    if x.type != INT16:
        return not weights.sparsity and not op.chef.is_shuffled(op)
    bias = op.optional("bias")
    is_wide = INT64 in (bias and bias.type, op.options["quantized_bias_type"])
    return weights.type != INT16 and not weights.zero_point and not is_wide


def unwrapped(rounding: Rounding, totals: Array, multipliers: Array) -> Array:
    """The totals that an int32 cannot hold are rounded as in the reference kernel."""
    return np.where(wrap32(totals) == totals, rounding(totals, multipliers), in_float64(totals, multipliers))


def _packs_int4(op: Op) -> bool:
    """Whether the weights of a FullyConnected suit the kernel for 4 bits."""
    matrix = op.input("weights")
    if not (op.input().type == FLOAT32 and matrix.type == INT4 and matrix.is_constant):
        return False
    units, depth = matrix.shape
    return units >= 4 and depth >= 32 and depth % 2 == 0


def _ignores_asymmetry(op: Op) -> bool:
    return op.options["asymmetric_quantize_inputs"] and op.chef.is_hybrid(op) and _packs_int4(op)


@kernel("FullyConnected", when=_ignores_asymmetry)
def hybrid_int4(op: Op, x: Array, weights: Array, bias: Array | None) -> Array:
    """With constant int4 weights of at least 4 units and an even depth of at least 32, the hybrid form ignores
    `asymmetric_quantize_inputs`: each row is quantized symmetrically.

    Upstream: EvalHybridDense4Bit.
    """
    rows = hybrid.quantize_rows_for_blocks(op.chef.rows(op, x), asymmetric=False)
    return op.chef.of_quantized_rows(op, rows, weights, 0 if bias is None else bias.ravel())


@limit("DepthwiseConv2D")
def two_operands(op: Op) -> None:
    """Crashes if the operands end before the bias, but for an int16 input."""
    if len(op.operands) == 2 and op.input().type != INT16:
        op.warn("it has no bias, and LiteRT's optimized kernel crashes without one", "refused")


@limit("FullyConnected")
def sparse_floats(op: Op) -> None:
    """Reads sparse float32 weights only as compressed rows, of single values or of runs of 4."""
    matrix = op.input("weights")
    if matrix.type == FLOAT32 and matrix.sparsity:
        levels = matrix.sparsity.dimensions
        has_rows = [level.format for level in levels[:2]] == ["DENSE", "SPARSE_CSR"]
        if not has_rows or [level.dense_size for level in levels[2:]] not in ([], [4]):
            op.warn(f"LiteRT's optimized kernel refuses the sparse layout of {matrix}; chef makes it dense", "refused")


@limit("FullyConnected", needs_shapes=True)
def block_size_forms(op: Op) -> None:
    """Takes int4 weights with a `block_size` only if they are constant, with at least 4 units and an even depth of at
    least 32.
    """
    matrix = op.input("weights")
    blocks = matrix.quant.blocks if matrix.quant else None
    if blocks and not blocks.block_shape and matrix.type == INT4 and not _packs_int4(op):
        needed = "constant, with at least 4 units and an even depth of at least 32"
        op.warn(f"LiteRT refuses {matrix}: weights with a block_size must be {needed}", "refused")


@limit("FullyConnected")
def shuffled_activation(op: Op) -> None:
    """Ignores the fused activation of shuffled weights."""
    activation = op.options[fused_activation.OPTION]
    if op.chef.is_shuffled(op) and activation in fused_activation.CLAMPS:
        op.warn(f"with shuffled weights, LiteRT's optimized kernel ignores its fused {activation}", "miscomputed")
