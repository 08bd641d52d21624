"""How each operator goes on a plan's tape."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from chef.fast.layers import Layer
from chef.fast.planning import arithmetic, resizing, totals
from chef.fast.planning.lookups import can_tabulate, tabulate
from chef.fast.planning.recorder import owner
from chef.fast.tape import Tape
from chef.fast.values import Constant, Held, Padded, Value
from chef.model.types import FLOAT32, INT8, INT16, INT32, INT64, UINT8, Array, TensorType
from chef.ops.base import Kernel, Node, OpChef
from chef.ops.common.elementwise import operand_bytes
from chef.ops.common.movement import zero_of
from chef.ops.tflite.arithmetic import AddOrSub, Mul
from chef.ops.tflite.padding import Pad
from chef.ops.tflite.pool import AveragePool2D
from chef.ops.tflite.reduce import Summing
from chef.ops.tflite.reordering import Transpose
from chef.ops.tflite.reshaping import View
from chef.ops.tflite.resize import ResizeBilinear
from chef.ops.tflite.slicing import Slice, StridedSlice
from chef.ops.tflite.splitting import Splitting, Unpack

# Gives None, before it has used the tape, for an operator that it has no quicker way for.
_Form = Callable[[Tape, Node, list[Value]], Value | None]
# With the classes of ops that each is for, and the types of their first operand.
_FORMS: list[tuple[_Form, tuple[type[OpChef], ...], tuple[TensorType, ...]]] = [
    (arithmetic.plain, (AddOrSub, Mul), (FLOAT32, INT32, INT64)),
    (arithmetic.add_or_sub, (AddOrSub,), (INT16,)),
    (arithmetic.mul, (Mul,), (INT16,)),
    (totals.mean_or_sum, (Summing,), (UINT8, INT8, INT16)),
    (totals.average_pool, (AveragePool2D,), (UINT8, INT8, INT16)),
    (resizing.bilinear, (ResizeBilinear,), (INT8, INT16)),
]
_VIEWS = (View, Transpose, Slice, StridedSlice, Splitting, Unpack)


class Step(NamedTuple):
    op: Node
    kernel: Kernel | None  # None unless its shapes are known and it has nothing to do with state
    run: Kernel  # the kernel, from the listed operands to the list of results
    operands: Sequence[int]  # slots; 0 stands for an absent one
    results: Sequence[int]


def saves_passes(step: Step) -> bool:
    """Whether `record` is likely to do better than to call its kernel, whatever ops it has for neighbours."""
    is_narrow = can_tabulate(step.op) and operand_bytes(step.op) <= 2
    return is_narrow or isinstance(step.kernel, Layer) or bool(_form(step.op))


def may_take_no_call(step: Step) -> bool:
    return isinstance(step.op.chef, (Pad, *_VIEWS))


def record(tape: Tape, step: Step, operands: list[Any]) -> list[Value]:
    op, kernel = step.op, step.kernel
    if isinstance(kernel, Layer):
        return kernel.record(tape, operands)
    if can_tabulate(op) and (lookup := tabulate(op, operands)):
        return [lookup]
    if kernel and not op.arithmetic.own_kernel(op):
        if may_take_no_call(step) and (moved := _without_moving(tape, op, kernel, operands)):
            return moved
        if (form := _form(op)) and (result := form(tape, op, operands)):
            return [result]
    results = [tape.buffer(tensor.shape, tensor.type.dtype) for tensor in op.outputs]
    arrays = [x and x.stored(tape) for x in operands]
    if isinstance(kernel, np.ufunc):
        tape.call(partial(kernel, out=results[0]), *arrays)  # np.maximum warns of a result by position
    else:
        tape.call(_run_into, results, step.run, *arrays)
    return [Held(result) for result in results]


def _form(op: Node) -> _Form | None:
    return next((form for form, ops, kinds in _FORMS if isinstance(op.chef, ops) and op.input().type in kinds), None)


def _run_into(targets: list[Array], run: Kernel, *operands: Array | None) -> None:
    for target, result in zip(targets, run(*operands)):
        target[...] = result


def _without_moving(tape: Tape, op: Node, kernel: Kernel, operands: list[Any]) -> list[Value] | None:
    """Views and margins, which take no call."""
    chef, varying = op.chef, [x for x in operands if x and not isinstance(x, Constant)]
    if varying != [operands[chef.lead]]:
        return None
    if isinstance(chef, Pad):
        fills_zeros = not op.optional("constant_values")
        return [Padded(varying[0], chef.widths(op), zero_of(op.output()).item())] if fills_zeros else None
    x = varying[0].held(tape)
    array = tape.contiguous(x.array, x.array.dtype) if isinstance(chef, View) else x.array
    if isinstance(chef, Transpose):
        return [Held(array.transpose(op.integers("perm")), x.dtype, x.offset)]
    results = kernel(*(array if each is varying[0] else each and each.array for each in operands))
    views = results if isinstance(results, list | tuple) else [results]
    if all(isinstance(view, np.ndarray) and owner(view) is owner(array) for view in views):
        return [Held(view, x.dtype, x.offset) for view in views]
    return None
