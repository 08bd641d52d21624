"""Elementwise ops: tables for narrow quantized operands, and bounds and multipliers that are worked out once."""

from collections.abc import Callable
from functools import cache, partial
from itertools import count
from typing import Any, cast

import numpy as np

from chef.arithmetics.common import fused_activation, overflow
from chef.fast import direct
from chef.fast.paths import speeds_up
from chef.fast.requantize import rescales_twice
from chef.model.types import BFLOAT16, FLOAT32, INT16, Array
from chef.numerics import affine
from chef.numerics.fixed_point import wrap32
from chef.numerics.multiplier import Multiplier
from chef.ops.base import Kernel, Node
from chef.ops.common import blockwise
from chef.ops.common.elementwise import Elementwise, operand_bytes
from chef.ops.tflite.activations import LeakyRelu, PRelu
from chef.ops.tflite.arithmetic import AddOrSub, Arithmetic, Div, Mul, SquaredDifference
from chef.ops.tflite.binary import Maximum, Minimum
from chef.ops.tflite.quantize import Dequantize, Quantize

# A table of all 65,536 inputs is repaid by a few runs with this many results, or by this many runs of any size.
_RESULTS_WORTH_A_TABLE = 4096
_RUNS_WORTH_A_TABLE = 16


@speeds_up(Elementwise, tabulates=True)
def elementwise(op: Node, definition: Kernel) -> Kernel | None:
    """A table for quantized operands. For the others, the form that the definition would pick in each run."""
    chef = cast(Elementwise, op.chef)
    if chef.is_quantized(op):
        return tabulated(op, definition)
    if op.output().type == BFLOAT16 or chef.refusal(op) or op.arithmetic.own_kernel(op):
        return None
    return chef.function if type(chef).plain is Elementwise.plain else partial(chef.plain, op)


def tabulated(op: Node, kernel: Kernel) -> Kernel:
    """The kernel as a table of its answers, where its operands have 16 bits or fewer in all, as soon as that pays."""
    if (width := operand_bytes(op)) > 2:
        return kernel
    if width == 1 or op.output().size >= _RESULTS_WORTH_A_TABLE:
        return _lookup(op, kernel)
    runs, lookup = count(), cache(lambda: _lookup(op, kernel))
    return lambda *operands: (kernel if next(runs) < _RUNS_WORTH_A_TABLE else lookup())(*operands)


def _lookup(op: Node, kernel: Kernel) -> Kernel:
    """Values that the op refuses are left out of the table, and a run that has one goes to the kernel."""
    chef = cast(Elementwise, op.chef)
    unsigned = np.dtype(f"u{op.input().type.dtype.itemsize}")
    every = [np.arange(256**unsigned.itemsize, dtype=unsigned).view(x.type.dtype) for x in op.inputs]
    if not (refusal := chef.refusal(op)):
        return _indexer(kernel(*np.ix_(*every)), unsigned)
    position, _, is_refused = refusal
    refused = is_refused(every[position])
    if refused.all():
        return kernel
    every[position][refused] = every[position][~refused][0]
    lookup = _indexer(kernel(*np.ix_(*every)), unsigned)
    return lambda *operands: (kernel if is_refused(operands[position]).any() else lookup)(*operands)


def _indexer(table: Array, unsigned: np.dtype[Any]) -> Kernel:
    """The bits of the operands are the index."""
    if table.ndim == 1:
        return lambda x: table.take(x.view(unsigned), mode="wrap")
    row = np.uint16(256)
    return lambda a, b: table.take(a.view(unsigned).astype(np.uint16) * row | b.view(unsigned), mode="wrap")


@speeds_up(AddOrSub)
def add_or_sub(op: Node, definition: Kernel) -> Kernel | None:
    chef = cast(AddOrSub, op.chef)
    if not chef.is_quantized(op):
        return _clamped(op)
    multipliers, combine = chef.multipliers(op), chef.combine
    if not _rescales_plainly(op) or multipliers["output"].shift > 0:
        return None
    first, second, output = map(_rescaler, multipliers.values(), (n := chef.left_shift(op), n, 0))
    return _on_stored_values(op, lambda a, b: output(combine(first(a), second(b))))


@speeds_up(Mul)
def mul(op: Node, definition: Kernel) -> Kernel | None:
    chef = cast(Mul, op.chef)
    if not chef.is_quantized(op):
        return _clamped(op)
    if not _rescales_plainly(op) or not (multipliers := chef.multipliers(op)):
        return None
    output = _rescaler(multipliers["output"])
    return _on_stored_values(op, lambda a, b: output(a * b))


@speeds_up(Div)
def div(op: Node, definition: Kernel) -> Kernel | None:
    return _clamped(op) if op.input().type.is_float else None


@speeds_up(SquaredDifference)
def squared_difference(op: Node, definition: Kernel) -> Kernel | None:
    chef = cast(SquaredDifference, op.chef)
    if not (chef.is_quantized(op) and _rescales_plainly(op)):
        return None
    first, second, output = map(_rescaler, chef.multipliers(op).values(), (n := chef.left_shift(op), n, 0))
    return _on_stored_values(op, lambda a, b: output(np.square(first(a) - second(b))))


@speeds_up(PRelu)
def prelu(op: Node, definition: Kernel) -> Kernel | None:
    chef = cast(PRelu, op.chef)
    if not (chef.is_quantized(op) and _rescales_plainly(op)):
        return None
    identity, negative = map(_rescaler, chef.multipliers(op).values())
    return _on_stored_values(op, lambda x, alpha: np.where(x >= 0, identity(x), negative(x * alpha)))


def _clamped(op: Node) -> Kernel:
    """For floats and plain integers, with the fused activation applied in place."""
    chef = cast(Arithmetic, op.chef)
    combine, activation, kind = chef.combine, op.options[fused_activation.OPTION], op.output().type
    if not kind.is_float:
        clamp = fused_activation.clamp(activation)
        return lambda a, b: clamp(combine(a, b))
    low, high = map(np.array, fused_activation.finite_bounds(activation, kind.dtype))

    def run(a: Array, b: Array) -> Array:
        result = np.asarray(combine(a, b))
        return direct.clip(result, low, high, result)

    return run


def _rescales_plainly(op: Node) -> bool:
    """The arithmetic rounds as `_rescaler` does, and the zero points keep what is rescaled within int32."""
    stays_within = all(overflow.reach(x) <= (2**15 if x.type == INT16 else 255) for x in op.inputs)
    return stays_within and rescales_twice(op.arithmetic)


def _rescaler(multiplier: Multiplier, raised: int = 0) -> Callable[[Array], Array]:
    """Of values times 2**raised, which fit an int32. Both roundings take one addition and one shift."""
    q, left, right = np.int64(multiplier.q), multiplier.shift, max(-multiplier.shift, 0)
    if left <= 0 and multiplier.q == 1 << 30 and raised > right:  # as for the input of Add that has the larger scale
        return lambda values: values << np.int64(raised - right - 1)
    halves, bits = np.int64((1 << 30) + (1 << right >> 1 << 31)), np.int64(31 + right)
    sign_bit, unit_bit, raised_q = np.int64(63), np.int64(31), q << np.int64(raised)

    def rescale(values: Array) -> Array:
        product = wrap32(values << np.int64((left & 31) + raised)) * q if left > 0 else values * raised_q
        if right:  # the second rounding sends negative ties down
            product += (product >> sign_bit) << unit_bit
        product += halves
        product >>= bits
        return product

    return rescale


def _on_stored_values(op: Node, steps: Kernel) -> Kernel:
    chef = cast(Elementwise, op.chef)
    first, second, offset = (np.int64(x.zero_point) for x in (*op.inputs, op.output()))
    (low, high), dtype = (np.array(bound, np.int32) for bound in chef.bounds(op)), op.output().type.dtype

    def run(a: Array, b: Array) -> Array:
        a, b = a.astype(np.int64), b.astype(np.int64)
        unclamped = steps(a - first if first else a, b - second if second else b)
        return direct.clip((unclamped + offset if offset else unclamped).astype(np.int32), low, high).astype(dtype)

    return tabulated(op, run)


@speeds_up(Maximum, Minimum)
def integer_extreme(op: Node, definition: Kernel) -> Kernel | None:
    if op.input().type.is_float:
        return None
    return np.maximum if isinstance(op.chef, Maximum) else np.minimum


@speeds_up(LeakyRelu)
def leaky_relu(op: Node, definition: Kernel) -> Kernel | None:
    alpha = np.float32(op.options["alpha"])
    return (lambda x: np.maximum(x, x * alpha)) if op.input().type == FLOAT32 and 0 < alpha <= 1 else None


@speeds_up(Quantize)
def quantize(op: Node, definition: Kernel) -> Kernel | None:
    if op.input().type != FLOAT32:
        return None
    result = op.output()
    scales, zero_points = affine.parameters(result)
    scales, zero_points = scales.astype(np.float32), zero_points.astype(np.int32)
    low, high = (np.array(bound, np.int32) for bound in result.type.range)
    nearly_halves = [np.array(np.nextafter(np.float32(half), np.float32(0))) for half in (-0.5, 0.5)]

    def run(x: Array) -> Array:
        steps = x / scales
        steps += direct.clip(steps, *nearly_halves)  # so that the cast rounds ties away from zero
        if not (flat := steps.ravel()).dot(flat) < 2.0**60:  # none is near the end of int32
            return definition(x)
        return direct.clip(steps.astype(np.int32) + zero_points, low, high).astype(result.type.dtype)

    return run


@speeds_up(Dequantize)
def dequantize(op: Node, definition: Kernel) -> Kernel | None:
    chef = cast(Dequantize, op.chef)
    if not op.input().type.is_integer or blockwise.blocks_of(op.input()):
        return None
    scales, zero_points = chef.parameters(op)

    def run(stored: Array) -> Array:
        real = np.subtract(stored, zero_points, dtype=np.float32)
        real *= scales
        return real

    return run
