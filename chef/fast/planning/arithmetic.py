"""Add, Sub and Mul, where they have too many pairs of operands for a table. int16 is worked on in place, in int64."""

from typing import cast

import numpy as np

from chef.arithmetics.common import fused_activation
from chef.fast import direct
from chef.fast.finishing import Finish, Pass
from chef.fast.requantize import Totals, rescales_twice, rounded_twice, twice_in_int64
from chef.fast.tape import Tape
from chef.fast.values import Held, Value
from chef.model.types import FLOAT32, INT16, Array
from chef.numerics.multiplier import Multiplier
from chef.ops.base import Node, OpChef
from chef.ops.tflite.arithmetic import Add, AddOrSub, Mul, Sub

_WIDE = np.dtype(np.int64)
_REACH = 1 << 15
_UFUNCS: dict[type[OpChef], np.ufunc] = {Add: np.add, Sub: np.subtract, Mul: np.multiply}


def plain(tape: Tape, op: Node, operands: list[Value]) -> Value | None:
    """Of float32, which is always clamped, and of integers without an activation."""
    result, activation = op.output(), op.options[fused_activation.OPTION]
    if result.type != FLOAT32 and activation != "NONE":
        return None
    values = tape.buffer(result.shape, result.type.dtype)
    tape.call(_UFUNCS[type(op.chef)], *(x.stored(tape) for x in operands), values)
    if result.type == FLOAT32:
        tape.call(direct.clip, values, *map(np.array, fused_activation.finite_bounds(activation)), values)
    return Held(values)


def mul(tape: Tape, op: Node, operands: list[Value]) -> Value | None:
    chef = cast(Mul, op.chef)
    if not _is_plain(op) or not (finish := _finish(op, chef, _REACH**2)):
        return None
    factors = [x.held(tape).converted(tape, 0, _WIDE) for x in operands]
    tape.call(np.multiply, *factors, products := tape.buffer(op.output().shape, _WIDE))
    return _result(tape, op, finish, products)


def add_or_sub(tape: Tape, op: Node, operands: list[Value]) -> Value | None:
    """Each input is raised, and rescaled by at most a half."""
    chef = cast(AddOrSub, op.chef)
    if not _is_plain(op) or not (finish := _finish(op, chef, _REACH << chef.left_shift(op))):
        return None
    *of_inputs, of_output = chef.multipliers(op).values()
    if of_output.shift > 0 or any(q * 2.0**shift > 2**30 for q, shift in of_inputs):
        return None
    terms = [_raised(tape, x, chef.left_shift(op), multiplier) for x, multiplier in zip(operands, of_inputs)]
    tape.call(_UFUNCS[type(chef)], *terms, sums := tape.buffer(op.output().shape, _WIDE))
    return _result(tape, op, finish, sums)


def _is_plain(op: Node) -> bool:
    is_centred = all(x.is_quantized and not x.zero_point for x in op.inputs)
    return is_centred and rescales_twice(op.arithmetic)


def _finish(op: Node, chef: AddOrSub | Mul, largest: int) -> Finish | None:
    if not (multiplier := chef.multipliers(op).get("output")) or multiplier.q < 0:
        return None
    low, high = (bound - op.output().zero_point for bound in chef.bounds(op))
    totals = Totals(np.zeros(1, np.int64), np.full(1, float(largest)), low, high)
    fits = totals.fit(np.full(1, 2.0**multiplier.shift))
    return totals.finish(rounded_twice(totals, *np.array(multiplier, np.int64)[:, None])) if fits else None


def _raised(tape: Tape, x: Value, bits: int, multiplier: Multiplier) -> Array:
    q, shift = multiplier
    passes = twice_in_int64(*np.array([[q << bits], [shift]], np.int64))
    if q == 1 << 30 and bits + shift > 0:  # nothing is rounded, as for the input with the larger scale
        passes = [Pass(np.left_shift, np.array(bits + shift - 1, np.int64))]
    tape.copy(terms := tape.buffer(x.shape, _WIDE), x.centred(tape, 0, _WIDE))
    Finish(passes, _WIDE)(tape, column := terms.reshape(-1, 1), column)
    return terms


def _result(tape: Tape, op: Node, finish: Finish, totals: Array) -> Held:
    result = op.output()
    return Held(finish.whole(tape, totals.reshape(-1, 1)).reshape(result.shape), INT16.dtype, result.zero_point)
