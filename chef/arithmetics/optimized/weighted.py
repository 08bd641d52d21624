"""The optimized kernels of convolutions and matrix products."""

from chef.arithmetics.common import fused_activation
from chef.arithmetics.declarations import kernel, limit
from chef.arithmetics.view import Op
from chef.model.types import INT4, INT16, INT64, Array
from chef.numerics import hybrid


def is_matrix_product(op: Op) -> bool:
    """Whether a quantized Conv2D or FullyConnected is handed to ruy."""
    x, weights = op.input("input"), op.input(1)
    if op.chef.name == "Conv2D":
        return x.shape[3:] == weights.shape[3:] and (x.type != INT16 or has_int32_bias(op))
    if x.type != INT16:
        return not weights.sparsity and not op.chef.is_shuffled(op)
    bias = op.optional("bias")
    is_wide = INT64 in (bias and bias.type, op.options["quantized_bias_type"])
    return weights.type != INT16 and not weights.zero_point and not is_wide


def has_int32_bias(op: Op) -> bool:
    return op.chef.accumulator_bits(op) == 32


def _packs_int4(op: Op) -> bool:
    matrix = op.input("weights")
    if not (op.chef.is_hybrid(op) and matrix.type == INT4 and matrix.is_constant):
        return False
    units, depth = matrix.shape
    return op.options["asymmetric_quantize_inputs"] and units >= 4 and depth >= 32 and depth % 2 == 0


@kernel("FullyConnected", when=_packs_int4)
def hybrid_int4(op: Op, x: Array, weights: Array, bias: Array | None) -> Array:
    """With constant int4 weights of at least 4 units and an even depth of at least 32, the hybrid form ignores
    `asymmetric_quantize_inputs`: each row is quantized symmetrically.

    Upstream: EvalHybridDense4Bit.
    """
    rows = hybrid.quantize_rows(op.chef.rows(op, x), asymmetric=False)
    reals = hybrid.HybridMatrix(weights, op.input("weights").scales).times(rows)
    return fused_activation.function(op)(reals + (0 if bias is None else bias.ravel())).reshape(op.output().shape)


@limit("FullyConnected")
def shuffled_activation(op: Op) -> None:
    """Ignores the fused activation of shuffled weights."""
    activation = op.options[fused_activation.OPTION]
    if op.chef.is_shuffled(op) and activation in fused_activation.CLAMPS:
        op.warn(f"with shuffled weights, LiteRT's optimized kernel ignores its fused {activation}", "miscomputed")
