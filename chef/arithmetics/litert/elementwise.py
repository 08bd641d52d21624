"""LiteRT's own kernels and limits for the elementwise ops."""

from functools import reduce

import numpy as np

from chef.arithmetics.common import fused_activation
from chef.arithmetics.common.broadcasts import BROADCASTING, COMPARISONS, broadcast_rank
from chef.arithmetics.declarations import kernel, limit, of_type
from chef.arithmetics.view import Op, Parameters
from chef.model.types import FLOAT32, INT8, INT16, INT32, Array
from chef.numerics import tables
from chef.numerics.fixed_point import rounding_shift_right
from chef.numerics.multiplier import Multiplier, power_of_two

_BLOCK_ZERO_POINTS = (FLOAT32, INT8, INT16, INT32)


def _power_of_two_shifts(op: Op) -> list[int]:
    """How far right each operand of an Add or Sub goes in the form without multipliers. Empty for another form."""
    if op.input().type != INT16 or not op.options["pot_scale_int16"]:
        return []
    exponents = [n for tensor in (*op.inputs, op.output()) if (n := power_of_two(tensor.scale)) is not None]
    return [min(exponents[2] - n, 31) for n in exponents[:2]] if len(exponents) == 3 else []


@kernel("Add", "Sub", when=lambda op: min(_power_of_two_shifts(op), default=1) == 0, pointwise=True)
def shifted_sum(op: Op, a: Array, b: Array) -> Array:
    """int16 with `pot_scale_int16`, if all three scales are powers of two: each operand x is divided by
    s_result / s_x, with ties away from zero, and y is made of these. steps = y.

    Upstream: reference_ops::Add and reference_ops::Sub16.
    """
    a, b = map(rounding_shift_right, op.chef.centred(op, a, b), _power_of_two_shifts(op))
    return op.chef.stored(op, op.chef.combine(a, b))


@shifted_sum.parameters
def _shifts(op: Op, usual: Parameters) -> Parameters:
    first, second = _power_of_two_shifts(op)
    bounds = {name: value for name, value in usual.items() if name.startswith("activation")}
    return {"input1_shift": -first, "input2_shift": -second, **bounds}


@limit("Add", "Sub")
def power_of_two_result(op: Op) -> None:
    """In int16 with `pot_scale_int16` and scales that are powers of two, needs the result to have the larger scale of
    the operands.
    """
    if min(_power_of_two_shifts(op), default=0):
        op.warn(
            "with pot_scale_int16 and scales that are powers of two, LiteRT needs the result to have the larger"
            " scale of the operands; set pot_scale_int16 to false",
            "refused",
        )


@limit("Add", "Sub", needs_shapes=True)
def power_of_two_broadcast(op: Op) -> None:
    """Cannot broadcast int16 with `pot_scale_int16` and scales that are powers of two."""
    if op.input(0).shape != op.input(1).shape and _power_of_two_shifts(op):
        op.warn("with power-of-two scales, LiteRT cannot broadcast unless pot_scale_int16 is false", "refused")


@limit(*BROADCASTING, needs_shapes=True)
def long_broadcast(op: Op) -> None:
    """Aborts on a broadcast in more than 8 dimensions."""
    if broadcast_rank(op) > 8:
        op.warn("LiteRT aborts on a broadcast in more than 8 dimensions", "refused")


@limit("SelectV2", needs_shapes=True)
def long_selection(op: Op) -> None:
    """Refuses a broadcast in more than 8 dimensions."""
    if broadcast_rank(op) > 8 and any(x.size != 1 for x in op.inputs):
        op.warn("LiteRT refuses a broadcast in more than 8 dimensions", "refused")


@limit("SquaredDifference")
def squared_difference_forms(op: Op) -> None:
    """Refuses int16, and an int8 result so fine that the last multiplier is 1 or more."""
    if (result := op.output()).type == INT16:
        op.warn("only TFLM has it for int16, and LiteRT refuses it", "refused")
    elif result.type == INT8 and op.chef.multipliers(op)["output"].shift > 0:
        op.warn(f"the scale {result.scale:g} of {result} is too fine for LiteRT, for its inputs", "refused")


@kernel("AddN", when=of_type(FLOAT32), pointwise=True)
def finite_sum(op: Op, *operands: Array) -> Array:
    """Floats: after each addition, an infinity becomes the largest float.

    Upstream: optimized_ops::AddN.
    """
    low, high = fused_activation.finite_bounds("NONE")
    return reduce(lambda total, x: (total + x).clip(low, high), operands)


@limit("AddN")
def int8_terms(op: Op) -> None:
    """Refuses int8."""
    if op.input().type == INT8:
        op.warn("only TFLM has it for int8, and LiteRT refuses it", "refused")


@kernel("Rsqrt", when=of_type(INT16), pointwise=True)
def interpolated_root(op: Op, x: Array) -> Array:
    """int16: interpolates, as Exp does, in a table of g(x) = f(1 / sqrt(x)) for x > 0, and else 32767 * s_result.
    Near 0, that can be over a hundred steps from the true value.

    Upstream: LUTPopulate and LUTLookup.
    """
    op.chef.check_values(op, x)
    source, result = op.input(), op.output()
    highest = np.float32(32767) * np.float32(result.scale)
    parameters = source.scale, source.zero_point, result.scale, result.zero_point
    table = tables.int16_table(
        lambda reals: np.where(reals > 0, op.chef.plain(op, reals), highest),
        *parameters,
        multiply_add=op.arithmetic.multiply_add,
    )
    return tables.interpolate(table, x).astype(np.int16)


@interpolated_root.parameters
def _no_multiplier(op: Op, usual: Parameters) -> Parameters:
    return {}


@limit("Logistic")
def logistic_scale(op: Op) -> None:
    """Refuses a quantized result unless its scale is exactly 1/256, or 1/32768 in int16."""
    result = op.output()
    if result.type.is_integer and result.scale != (scale := op.chef.fixed[result.type][0]):
        op.warn(f"{result} has scale {result.scale:g}, and LiteRT refuses any but 1/{1 / scale:g}", "refused")


@kernel(*COMPARISONS, when=lambda op: op.chef.is_quantized(op) and any(x.scale > 1 for x in op.inputs), pointwise=True)
def coarse_comparison(op: Op, a: Array, b: Array) -> Array:
    """A quantized operand whose scale is above 1 overflows a shift, and keeps only its sign. The vector code and the
    scalar code then disagree, so that a result depends on its place. chef gives those of the scalar code.
    """
    compared = []
    for x, tensor in zip(op.chef.centred(op, a, b), op.inputs):
        rescale = op.arithmetic.rescale_fraction if tensor.scale > 1 else op.arithmetic.rescale
        compared.append(rescale(x << op.chef.left_shift, Multiplier.of(tensor.scale)))
    return op.chef.function(*compared)


@limit(*COMPARISONS)
def comparison_scales(op: Op) -> None:
    """Aborts on a quantized operand with the scale 1, and is wrong for a larger one."""
    for x in op.inputs if op.chef.is_quantized(op) else ():
        if x.scale > 1:
            op.warn(f"{x} has scale {x.scale:g}, which is not below 1: as in LiteRT, only its sign counts")
        elif x.scale == 1:
            op.warn(f"{x} has scale 1, which is not below 1: LiteRT aborts", "refused")


@limit("NotEqual")
def plain_int16(op: Op) -> None:
    """Leaves the result unwritten for an int16 without a scale."""
    if op.input().type == INT16 and not op.chef.is_quantized(op):
        op.warn(f"{op.input()} has no quantization scale, so LiteRT leaves the result unwritten", "miscomputed")


@limit("Quantize")
def quantize_forms(op: Op) -> None:
    """Refuses int8 to int32, and a result of 4 bits with a scale for each channel."""
    if (op.input().type, (result := op.output()).type) == (INT8, INT32):
        op.warn("only TFLM has it from int8 to int32, and LiteRT refuses it", "refused")
    if result.type.bits < 8 and result.scales.size > 1:
        op.warn(f"LiteRT refuses a scale for each channel of {result}", "refused")


@limit("Dequantize")
def dequantize_forms(op: Op) -> None:
    """Refuses an int16 unless it has one scale and the zero point 0.

    Refuses blocks without a `block_shape`, and their zero points in a type other than float32, int8, int16 or int32.
    """
    x = op.input()
    if x.quant and x.type.is_integer and (blocks := x.quant.blocks):
        if (zeros := blocks.zero_points) and zeros.type not in _BLOCK_ZERO_POINTS:
            kinds = ", ".join(map(str, _BLOCK_ZERO_POINTS))
            op.warn(f"LiteRT refuses the block zero points {zeros}; it takes {kinds}", "refused")
        if not blocks.block_shape:
            op.warn(f"LiteRT refuses {x}, whose blocks have a block_size and no block_shape", "refused")
    if x.type == INT16 and (x.zero_point or x.scales.size > 1):
        op.warn(f"LiteRT refuses {x} unless it has one scale and zero point 0", "refused")


@limit("FakeQuant")
def narrow_range(op: Op) -> None:
    """Refuses `narrow_range`."""
    if op.options["narrow_range"]:
        op.warn("LiteRT refuses narrow_range", "refused")


@limit("Densify")
def dense_operand(op: Op) -> None:
    """Refuses an operand that is no sparse constant."""
    if not (op.input().is_constant and op.input().sparsity):
        op.warn(f"{op.input()} is no sparse constant, and LiteRT refuses it", "refused")
