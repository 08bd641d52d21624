"""LiteRT's own kernels and limits for reductions, pools, searches and their kin."""

import numpy as np

from chef.arithmetics.common.fixed_scales import departure
from chef.arithmetics.declarations import kernel, limit, of_type
from chef.arithmetics.view import Op
from chef.errors import Unsupported
from chef.model.types import FLOAT32, INT8, INT16, INT32, Array


@kernel("ReduceMax", "ReduceMin", when=lambda op: op.input().type == FLOAT32 and op.output().size == 1)
def extreme_of_all(op: Op, x: Array, axis: Array) -> Array:
    """float32 over all axes: the search starts from the first element. So an infinity can be the result, and a NaN in
    that place is.

    Upstream: ReduceAllDims in reduce.cc.
    """
    if not x.size or len(op.chef.axes(op)) < x.ndim:
        return op.chef.definition(op, x, axis)
    best = x.flat[0] if np.isnan(x.flat[0]) else (np.fmax if op.chef.largest else np.fmin).reduce(x, None)
    return np.full(op.output().shape, best)


@kernel("ArgMax", "ArgMin", when=of_type(FLOAT32))
def index_past_nan(op: Op, x: Array, axis: Array) -> Array:
    """float32: a NaN in the first place is passed over too. LiteRT's vector code gives 0 for some rows that hold a
    NaN, which chef does not follow.

    Upstream: optimized_ops::ArgMinMax.
    """
    return op.chef.first_extreme(x, axis.item()).astype(op.output().type.dtype)


@limit("Mean", "Sum", "ReduceProd", "ReduceMax", "ReduceMin")
def int16_zero_points(op: Op) -> None:
    """Refuses an int16 input or result whose zero point is not 0."""
    for tensor in op.input(), op.output():
        if tensor.type == INT16 and tensor.zero_point:
            op.warn(f"LiteRT refuses {tensor}, whose zero point is {tensor.zero_point} and not 0", "refused")


@limit("CumSum")
def int8_running_sum(op: Op) -> None:
    """Refuses int8, which only TFLM has."""
    if op.input().type == INT8:
        op.warn("LiteRT has no int8 kernel for it; only TFLM has one, whose values chef gives", "refused")


@limit("L2Normalize")
def unit_vector_scale(op: Op) -> None:
    """Refuses a quantized result without the scale 1/128 and the zero point 0, or 128 for uint8."""
    if problem := departure(op):
        raise Unsupported(problem)


@limit("RFFT2D", needs_shapes=True)
def transform_lengths(op: Op) -> None:
    """Refuses lengths that are no powers of two. Gives wrong values for a width of 1."""
    height, width = op.integers("fft_length")
    if height.bit_count() > 1 or width.bit_count() > 1:
        op.warn(f"LiteRT refuses the lengths {height} and {width}, since it needs powers of two", "refused")
    if width == 1:
        op.warn("LiteRT gives wrong values for a width of 1", "miscomputed")


@limit("LSHProjection")
def null_weights(op: Op) -> None:
    """Refuses weights that are listed as null."""
    if list(op.operands[2:]) == [None]:
        op.warn("LiteRT refuses weights that are null; leave them out", "refused")


@limit("EmbeddingLookup", "EmbeddingLookupSparse", needs_shapes=True)
def table_without_rows(op: Op) -> None:
    """Fails on a table without rows."""
    if not op.input("ids").is_constant and not (table := op.input("table")).shape[0]:
        op.warn(f"LiteRT fails on {table}, which has no rows", "refused")


@limit("EmbeddingLookup")
def block_zero_points(op: Op) -> None:
    """Refuses zero points of blocks that are not float32, int8, int16 or int32."""
    table, taken = op.input("table"), (FLOAT32, INT8, INT16, INT32)
    blocks = table.quant.blocks if table.quant and table.type != op.output().type else None
    if blocks and blocks.block_shape and (zeros := blocks.zero_points) and zeros.type not in taken:
        op.warn(f"LiteRT refuses the block zero points {zeros}; it takes {', '.join(map(str, taken))}", "refused")


@limit("StablehloPad", needs_shapes=True)
def padded_rank(op: Op) -> None:
    """Refuses a scalar, and a rank above 8."""
    _warn_of_rank(op, 8)


@limit("ReduceWindow", "StablehloReduceWindow", needs_shapes=True)
def window_rank(op: Op) -> None:
    """Refuses a rank above 6."""
    _warn_of_rank(op, 6)


def _warn_of_rank(op: Op, most: int) -> None:
    if not 1 <= op.input().rank <= most:
        op.warn(f"LiteRT refuses {op.input()}, since it needs a rank from 1 to {most}", "refused")


@limit("ReduceWindow")
def varying_window(op: Op) -> None:
    """Refuses a window whose shape, strides or dilations are no constants."""
    for role, tensor in zip(op.chef.roles[2:], op.operator.inputs[2:]):
        if tensor and not (tensor.is_constant or tensor.external_buffer):
            op.warn(f"LiteRT refuses {tensor}: its {role.name} must be a constant", "refused")
