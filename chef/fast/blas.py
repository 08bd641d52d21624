"""When BLAS gives the sums of the definitions."""

import math
from collections.abc import Callable

import numpy as np

from chef.model.types import Array
from chef.numerics.sums import matmul

_ROOM = 2.0**126  # for a sum, and for its bias


def overflow_test(weights: Array, bias: Array | float = 0) -> Callable[[Array], bool]:
    """Whether an input may give a term or a partial sum that is not finite, in any order.

    None is larger than the norm of the input times that of the weights, and a norm takes one quick pass.
    """
    square = _square(weights)
    is_tame = square < math.inf and np.abs(bias).max(initial=0) < _ROOM
    limit = _ROOM**2 / max(square, 1) if is_tame else 0
    return lambda x: not _square(x) < limit


def _square(values: Array) -> float:
    flat = values.ravel("K")  # no copy of a transposed matrix
    return float(flat.dot(flat))


def exact_dtype(largest_sum: float) -> np.dtype[np.number]:
    return np.dtype("float32" if largest_sum <= 1 << 24 else "float64" if largest_sum < 1 << 53 else "int64")


def product_with(rhs: Array) -> Callable[[Array], Array]:
    """`lhs @ rhs`, by BLAS wherever the order cannot decide about an overflow."""
    may_overflow = overflow_test(rhs)
    return lambda lhs: matmul(lhs, rhs) if may_overflow(lhs) else lhs @ rhs
