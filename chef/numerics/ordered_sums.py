"""Float sums of products, one term after another in the order of the reference kernels.

Near the largest float, the order decides whether a sum overflows, and to which side. BLAS has orders of its own.
"""

import math
from collections.abc import Callable

import numpy as np

from chef.model.types import Array
from chef.numerics.windows import Windows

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
    return float(flat @ flat)


def matmul(lhs: Array, rhs: Array) -> Array:
    """As `np.matmul`, for operands of rank 2 or more."""
    sums = lhs[..., :0] @ rhs[..., :0, :]
    for step in range(lhs.shape[-1]):
        sums += lhs[..., step, None] * rhs[..., step, None, :]
    return sums


def product_with(rhs: Array) -> Callable[[Array], Array]:
    """`lhs @ rhs`, by BLAS wherever the order cannot decide about an overflow."""
    may_overflow = overflow_test(rhs)
    return lambda lhs: matmul(lhs, rhs) if may_overflow(lhs) else lhs @ rhs


def convolution(x: Array, windows: Windows, weights: Array, groups: int) -> Array:
    """Weights are (channels out, *window, channels in of one group). Padding adds no term, as 0 * inf would be NaN."""
    view = windows.view(windows.pad(x))
    is_inside = windows.view(windows.pad(np.ones((1, *windows.sizes, 1), bool), False))
    sums = np.zeros((len(x), *windows.output, groups, len(weights) // groups), np.float32)
    for *tap, channel in np.ndindex(weights.shape[1:]):
        terms = view[..., *tap, channel :: weights.shape[-1], None] * weights[:, *tap, channel].reshape(groups, -1)
        np.add(sums, terms, out=sums, where=is_inside[..., *tap, :, None])
    return sums.reshape(len(x), *windows.output, -1)


def transposed_convolution(x: Array, windows: Windows, weights: Array) -> Array:
    """Weights are (*window, channels in, channels out). An earlier input pixel reaches a result by a later tap."""
    padded = np.zeros((len(x), *windows.padded, weights.shape[-1]), np.float32)
    view = windows.view(padded)
    for tap in reversed(list(np.ndindex(windows.window))):
        for channel, factors in enumerate(weights[tap]):
            view[..., *tap, :] += x[..., channel, None] * factors
    return np.ascontiguousarray(padded[windows.inside])
