"""Scales so far apart that a stock kernel overflows int32. C++ leaves that undefined; chef gives what x86 does."""

from collections.abc import Callable

import numpy as np

from chef import errors
from chef.model import Tensor
from chef.model.types import Array
from chef.ops.base import Node

# With room for a zero point.
LIMIT = 2**31 - 2**16


def reach(tensor: Tensor) -> int:
    """How far a stored value can be from the zero point."""
    return max(abs(end - tensor.zero_point) for end in tensor.type.range)


def warn(op: Node) -> None:
    op.warn("as in stock runtimes, its scales can overflow 32 bits, and then a result is far off", "overflow")


def warn_if_reached(op: Node, largest: float) -> None:
    """`largest` bounds what the kernel keeps in an int32."""
    if not largest < LIMIT:
        warn(op)


def watched(op: Node, scale: Callable[[Array], Array], factor: float, largest: int) -> Callable[[Array], Array]:
    """`scale`, with a warning in each run in which it overflows. It raises sums of up to `largest` by `factor`.

    For long sums of values that all vary. Sound models have scales that the worst case would overflow.
    """
    if largest * factor < LIMIT:
        return scale
    message = f"{op.chef.name}: as in stock runtimes, its scales overflow 32 bits, and {op.output()} is far off"

    def run(sums: Array) -> Array:
        if np.abs(sums).max(initial=0) * factor >= LIMIT:
            errors.warn(message, "overflow")
        return scale(sums)

    return run
