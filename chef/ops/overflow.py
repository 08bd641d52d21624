"""Scales so far apart that a stock kernel overflows int32. C++ leaves that undefined; chef gives what x86 does."""

from chef.model.tensor import Tensor
from chef.ops.node import Node

# With room for a zero point.
LIMIT = 2**31 - 2**16


def reach(tensor: Tensor) -> int:
    """How far a stored value can be from the zero point."""
    return max(abs(end - tensor.zero_point) for end in tensor.type.range)


def warn(op: Node) -> None:
    op.warn("as in stock runtimes, its scales can overflow 32 bits, and then a result is far off")


def warn_if_reached(op: Node, largest: float) -> None:
    """`largest` bounds what the kernel keeps in an int32."""
    if not largest < LIMIT:
        warn(op)
