"""Refuses a step whose results prove nothing, or depend on how floats are rounded."""

from collections.abc import Callable, Sequence

import numpy as np

from chef.fuzzing.generating.assembly import Assembly
from chef.model import Operator, Tensor
from chef.model.types import FLOAT16, Array
from chef.numerics import tables
from chef.ops.base import OpChef
from chef.ops.drawing import NoFit
from chef.testing.fixtures.weak_outputs import FEWEST_TO_JUDGE, MOSTLY, saturated_share

# Past these, a few further operators would overflow.
_LARGEST, _LARGEST_HALF = 1e6, 2e4
_NUDGE, _HALF_NUDGE = 2e-5, 2e-3  # of a value: more than runtimes differ by
_LIBM_ERROR = 2  # last places
_JUMP = 0.02  # of the largest result


class Dull(NoFit):
    """Valid, but a wrong kernel would pass."""


def require_finite(results: Sequence[Array]) -> None:
    for values in results:
        largest = _LARGEST_HALF if values.dtype == np.float16 else _LARGEST
        if values.dtype.kind in "fc" and not np.abs(values).max(initial=0) <= largest:
            raise NoFit("a result is too large, or no number")


def require_lively(assembly: Assembly, chef: OpChef, results: Sequence[Tensor]) -> None:
    """Of the first result that has values."""
    if assembly.takes_dull or not (tensor := next((t for t in results if not t.type.is_opaque), None)):
        return
    values = assembly.values[tensor].ravel()
    if values.size == 1 and (chef.reads_shapes_only or not assembly.is_in_main_graph):
        return
    if not values.size or (values == (values[0] if values.size > 1 else tensor.zero_point)).all():
        raise Dull("its result is the same throughout")
    if tensor.type.is_float and np.ptp(values) < 1e-2 * np.abs(values[0]) * (values.size > 1):
        raise Dull("its result is nearly the same throughout")
    can_saturate = tensor.is_quantized or chef.clamps or assembly.graph.operators[-1].activation != "NONE"
    share = saturated_share(values, tensor, assembly.graph) if can_saturate else 0
    if share > MOSTLY if values.size >= FEWEST_TO_JUDGE else share == 1:
        raise Dull("its result is saturated")


def require_no_tie(
    assembly: Assembly,
    chef: OpChef,
    operator: Operator,
    kernel: Callable[..., list[Array]],
    operands: Sequence[Array | None],
    results: Sequence[Array],
) -> None:
    """A tie between exact numbers has a right answer, and may stay."""
    decides = any(values.dtype.kind not in "fcO" for values in results) and not chef.requantizes
    if not (chef.stepwise or decides) or chef.side_effects:
        return
    rounds_within = not chef.exact if chef.stepwise else not (chef.elementwise or chef.moves_data)
    nudged = [
        position
        for position, tensor in enumerate(operator.inputs)
        if tensor and tensor.type.is_float
        if tensor in assembly.inexact or (rounds_within and tensor in assembly.fillers)
    ]
    for sign in (1, -1) if nudged else ():
        others = list(operands)
        for position in nudged:
            others[position] = _nudged(np.asarray(operands[position]), sign * (-1) ** position)
        for before, after in zip(results, kernel(*others)):
            if before.shape != after.shape or _jumps(before, after):
                raise NoFit("an operand is on a tie")


def require_no_tie_in_table(compute: Callable[[], list[Array]], results: Sequence[Array]) -> None:
    """`compute` prepares the kernel anew, and runs it."""
    for last_places in (_LIBM_ERROR, -_LIBM_ERROR):
        with tables.off_by(last_places):
            if not all(map(np.array_equal, compute(), results)):
                raise NoFit("an entry of its table is on a tie")


def _nudged(values: Array, sign: int) -> Array:
    """Each by another amount, so that equal ones part."""
    size = np.abs(values, dtype=np.float64)
    step = (_HALF_NUDGE if values.dtype == FLOAT16.dtype else _NUDGE) * (size + size.max(initial=0) / 16)
    amounts = (1 + np.arange(values.size) * 0.618 % 1).reshape(values.shape)
    return np.asarray(values + sign * step * amounts, values.dtype)


def _jumps(before: Array, after: Array) -> bool:
    if before.dtype.kind != "f":
        return not np.array_equal(before, after)
    steps = np.abs(before.astype(np.float64) - after)
    is_whole = np.array_equal(before, np.rint(before))
    return not steps.max(initial=0) <= (0.5 if is_whole else _JUMP * np.abs(before).max(initial=0))
