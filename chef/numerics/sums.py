"""Sums of products. Integers are exact. Floats are added one term after another, as the reference kernels add them.

Near the largest float, that order decides whether a sum overflows, and to which side.
"""

import numpy as np

from chef.model.types import Array


def sum_of_products(subscripts: str, a: Array, b: Array, where: tuple[str, Array] | None = None) -> Array:
    """`np.einsum(subscripts, a, b)`, with the terms in the order of the summed axes of `b`.

    `where` is a mask with its axes. It leaves out terms in which `a` is 0, since 0 * inf would be NaN.
    """
    if a.dtype.kind != "f":
        return np.einsum(subscripts, a, b)
    a_axes, b_axes, kept = subscripts.replace("->", ",").split(",")
    summed = "".join(axis for axis in b_axes if axis not in kept)
    operands = (a_axes, a), (b_axes, b), where or ("", np.array(True))
    a, b, counts = np.broadcast_arrays(*(_laid_out(axes, values, summed + kept) for axes, values in operands))
    sums = np.zeros(a.shape[len(summed) :], a.dtype)
    for term in np.ndindex(a.shape[: len(summed)]):
        np.add(sums, a[term] * b[term], out=sums, where=counts[term] if where else True)
    return sums


def _laid_out(axes: str, values: Array, order: str) -> Array:
    """With its axes in that order, and a size of 1 for those that it lacks."""
    values = values.transpose([axes.index(axis) for axis in order if axis in axes])
    return np.expand_dims(values, tuple(place for place, axis in enumerate(order) if axis not in axes))


def matmul(lhs: Array, rhs: Array) -> Array:
    """`lhs @ rhs`, for operands of rank 2 or more."""
    if lhs.dtype.kind != "f":
        return lhs @ rhs
    sums = lhs[..., :0] @ rhs[..., :0, :]
    for step in range(lhs.shape[-1]):
        sums += lhs[..., step, None] * rhs[..., step, None, :]
    return sums


def row_sums(terms: Array) -> Array:
    """Along the last axis, which stays. Floats are added in NumPy's order, which would vary with their layout."""
    return np.add.reduce(np.ascontiguousarray(terms), -1, keepdims=True)


def largest_sums(weights: Array, channel_axis: int, low: int, high: int) -> Array:
    """For each channel, a bound on any sum of some of its weights, each times an input from `low` to `high`."""
    others = tuple(axis for axis in range(weights.ndim) if axis != channel_axis)
    positive = np.maximum(weights, 0).sum(others, np.float64)
    negative = positive - weights.sum(others, np.float64)
    below, above = max(-low, 0), max(high, 0)
    return np.maximum(positive * above + negative * below, positive * below + negative * above)
