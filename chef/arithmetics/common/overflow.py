"""Scales so far apart that a stock kernel overflows int32. C++ leaves that undefined; chef gives what x86 does."""

import numpy as np

from chef import errors
from chef.arithmetics.view import Op
from chef.model import Tensor
from chef.model.types import Array

# With room for a zero point.
LIMIT = 2**31 - 2**16


def reach(tensor: Tensor) -> int:
    """How far a stored value can be from the zero point."""
    return max(abs(end - tensor.zero_point) for end in tensor.type.range)


def warn(op: Op) -> None:
    op.warn("as in stock runtimes, its scales can overflow 32 bits, and then a result is far off", "overflow")


def warn_if_reached(op: Op, largest: float) -> None:
    """`largest` bounds what the kernel keeps in an int32."""
    if not largest < LIMIT:
        warn(op)


def warn_in_run(op: Op, sums: Array, factor: float) -> None:
    """If scaling, which raises them by `factor`, overflows these sums.

    For long sums of values that all vary. Sound models have scales that the worst case would overflow.
    """
    if factor and float(np.abs(sums).max(initial=0)) * factor >= LIMIT:
        message = f"{op.chef.name}: as in stock runtimes, its scales overflow 32 bits, and {op.output()} is far off"
        errors.warn(message, "overflow")
