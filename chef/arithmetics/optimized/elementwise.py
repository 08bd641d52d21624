"""The optimized kernels of the elementwise ops."""

import numpy as np

from chef.arithmetics.common import overflow
from chef.arithmetics.declarations import kernel, limit
from chef.arithmetics.optimized.vectors import Blocks, Rows, broadcast_rows, in_blocks
from chef.arithmetics.view import Op, Parameters
from chef.model.types import FLOAT32, INT8, INT16, UINT8, Array
from chef.numerics import transcendental
from chef.numerics.fixed_point import doubling_high_mul, round_half_away
from chef.numerics.multiplier import Multiplier, power_of_two

_BYTES = (INT8, UINT8)


def _vector_rows(op: Op) -> tuple[Rows, int] | None:
    """The rows of a quantized Add or Mul and the width of their blocks, if a row holds a block."""
    x, rows = op.input(0), broadcast_rows(op.input(0).shape, op.input(1).shape)
    if not (rows and x.is_quantized and x.type in (*_BYTES, INT16) and op.output().size):
        return None
    width = 8 if x.type == UINT8 or (rows.has_one_value and op.chef.name == "Add") else 16
    return (rows, width) if rows.length >= width else None


def _adds_in_blocks(op: Op) -> bool:
    if not _vector_rows(op):
        return False
    if op.input().type != INT16:
        return True
    exponents = [power_of_two(tensor.scale) for tensor in (*op.inputs, op.output())]
    only_shifts = op.options["pot_scale_int16"] and None not in exponents
    return op.input(0).size == op.input(1).size == op.output().size and not only_shifts


@kernel("Add", when=_adds_in_blocks)
def add(op: Op, *operands: Array) -> Array:
    """A quantized operand d is brought to the common scale in another way within the blocks of a row. With
    L the left shift, (q, shift) the operand's multiplier, and high(a) = (a * q + 2^30) >> 31, it becomes:

    high(d << (L + shift)) in blocks of 16, where both operands are int8 or int16 and vary along the row;

    high(d << L) >> -shift in blocks of 8, for uint8, and for int8 where one operand is the same all along the row.

    A row is the last axes that the operands share, or if those hold one element, the axes before them that one operand
    lacks. The tail of a row, and the last step, are as in the reference kernel. So are int16 operands that broadcast,
    and shapes that do not split, from the last axis, into five runs: shared, lacking in one, shared, lacking in the
    other, and shared.

    Upstream: optimized_integer_ops::Add, optimized_ops::Add, BinaryBroadcastFiveFold.
    """
    shape, multipliers = op.output().shape, op.chef.multipliers(op)
    rows, width = _vector_rows(op) or (Rows(1, False), 1)
    is_in_block = np.resize(in_blocks(rows.length, width), shape)

    def rescaled(d: Array, multiplier: Multiplier) -> Array:
        raised = d << (15 if op.input().type == INT16 else 20)
        if width == 16:
            in_block = doubling_high_mul(raised >> -multiplier.shift, multiplier.q)
        else:
            in_block = doubling_high_mul(raised, multiplier.q) >> -multiplier.shift
        return np.where(is_in_block, in_block, op.arithmetic.rescale_fraction(raised, multiplier))

    first, second = map(rescaled, op.chef.centred(op, *operands), (multipliers["input1"], multipliers["input2"]))
    return op.chef.stored(op, op.arithmetic.rescale_fraction(first + second, multipliers["output"]))


@limit("Add", "Mul", needs_shapes=True)
def wraps_in_16_bits(op: Op) -> None:
    """An 8-bit result that is beyond int16 before it is clamped wraps, within the blocks of a row.

    Those of Mul are 16 wide in int8 and 8 in uint8. It wraps only by adding a zero point, but for uint8 where one
    operand is the same all along the row.
    """
    result, blocks = op.output(), _vector_rows(op)
    if not blocks or op.input().type not in _BYTES or not result.scale > 0:
        return
    first, second = (overflow.reach(x) * x.scale for x in op.inputs)
    largest = (first + second if op.chef.name == "Add" else first * second) / result.scale
    saturates = op.chef.name == "Mul" and not (result.type == UINT8 and blocks[0].has_one_value)
    room = overflow.LIMIT if saturates and not result.zero_point else INT16.range[1] - abs(result.zero_point)
    if largest > room:
        op.warn(f"a result far past the range of {result} wraps in LiteRT's optimized kernel", "miscomputed")


def _sigmoid_shift(op: Op) -> int | None:
    """From an int16 input to the fixed point with 3 integer bits, where the optimized kernel takes it."""
    exponent = power_of_two(op.input().scale) if op.input().type == INT16 else None
    shifts = (0, 1) if op.chef.name == "Tanh" else (0,)
    return exponent + 12 if exponent is not None and exponent + 12 in shifts else None


@kernel("Logistic", "Tanh", when=lambda op: _sigmoid_shift(op) is not None, pointwise=True)
def sigmoid_in_16_bits(op: Op, x: Array) -> Array:
    """An int16 input with the scale 2^-12, or for Tanh also 2^-11, is held within [-8, 8) and goes through gemmlowp's
    function in 16-bit fixed point, not through a table. That is coarse: up to 12 steps from the true value.

    Upstream: optimized_ops::Logistic, optimized_ops::Tanh.
    """
    function = transcendental.tanh if op.chef.name == "Tanh" else transcendental.logistic
    return function(transcendental.saturating_shift_left(x, _sigmoid_shift(op) or 0, 16), 3, 16).astype(np.int16)


@sigmoid_in_16_bits.parameters
def _sigmoid_parameters(op: Op, usual: Parameters) -> Parameters:
    return {"input_multiplier": 0, "input_left_shift": _sigmoid_shift(op) or 0}


def _quantizes_floats(op: Op) -> bool:
    return op.input().type == FLOAT32 and op.output().type in (*_BYTES, INT16) and op.output().scales.size == 1


@kernel("Quantize", when=_quantizes_floats)
def quantize(op: Op, x: Array) -> Array:
    """From float32 to 8 or 16 bits with one scale: in blocks of 8 along the flat tensor, f(input * f(1 / s_result))
    is rounded with ties to even. In the tail, input / s_result is in float64, and ties go away from zero.

    Upstream: optimized_ops::AffineQuantize.
    """
    result, reals = op.output(), x.reshape(-1)
    end = x.size - x.size % 8
    blocks = np.rint(reals[:end] * np.float32(1 / result.scale))
    tail = round_half_away(reals[end:].astype(np.float64) / result.scale)
    return op.chef.stored(op, op.arithmetic.cast_to_int32(np.concatenate([blocks, tail]))).reshape(x.shape)


def _requantizes_bytes(op: Op) -> bool:
    return op.input().type in _BYTES and op.output().type in _BYTES


@kernel("Quantize", when=_requantizes_bytes)
def requantize(op: Op, x: Array) -> Array:
    """Between 8-bit types, the last shift of the rescaling sends ties toward +infinity, in blocks of 16 along the flat
    tensor.

    Upstream: optimized_ops::Requantize.
    """
    (steps,), ratio = op.chef.centred(op, x), op.input().scale / op.output().scale
    return op.chef.stored(op, Blocks(16, is_flat=True)(steps, np.array([ratio])))


@limit("Quantize")
def requantizing_overflow(op: Op) -> None:
    """Between 8-bit types, overflows 32 bits at the same ratios of scales as the reference kernel."""
    if _requantizes_bytes(op):
        overflow.warn_if_reached(op, op.chef.largest_int32(op))


def _has_one_scale(op: Op) -> bool:
    x = op.input()
    return x.type.is_integer and x.scales.size == 1 and not (x.quant and x.quant.blocks)


@kernel("Dequantize", when=lambda op: _has_one_scale(op) and op.input().zero_point != 0)
def dequantize(op: Op, x: Array) -> Array:
    """With one scale, result = multiply_add(input, s_input, f(-z_input * s_input)) in blocks of 8 along the flat
    tensor.

    Upstream: optimized_ops::Dequantize.
    """
    scale, zero_point = np.float32(op.input().scale), np.float32(op.input().zero_point)
    stored = x.reshape(-1).astype(np.float32)
    end = x.size - x.size % 8
    blocks = op.arithmetic.multiply_add(stored[:end], scale, -zero_point * scale)
    return np.concatenate([blocks, (stored[end:] - zero_point) * scale]).reshape(x.shape)
