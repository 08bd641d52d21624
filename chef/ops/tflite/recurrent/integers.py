"""Steps of the integer forms. Arrays are int64, as in `fixed_point`."""

import numpy as np

from chef.arithmetics.common import overflow
from chef.model import Tensor
from chef.model.types import Array
from chef.numerics.fixed_point import gain
from chef.numerics.sums import matmul


def float32_ratio(first: float, second: float, divisor: float) -> np.float32:
    """first * second / divisor, rounded at each step as LiteRT's LSTM does."""
    return np.float32(first) * np.float32(second) / np.float32(divisor)


def product(weights: Array, rows: Array, zero_point: int) -> Array:
    """(rows - zero_point) @ weights.T"""
    return matmul(rows.astype(np.int64) - zero_point, weights.astype(np.int64).T)


def saturate(values: Array, bits: int) -> Array:
    return np.minimum(np.maximum(values, -(1 << bits - 1)), (1 << bits - 1) - 1)


def clipped(values: Array, limit: int) -> Array:
    """A limit of 0 is none."""
    return np.minimum(np.maximum(values, -limit), limit) if limit else values


def largest_raised_sum(source: Tensor, weights: Tensor, sum_scale: float) -> float:
    """A bound on a sum of products, as it is raised on the way to `sum_scale`. 0 if it is only lowered."""
    factor = float(gain(source.scale * weights.scale / sum_scale))
    depth = weights.shape[-1] if weights.rank else 1
    return overflow.reach(source) * overflow.reach(weights) * depth * factor if factor > 1 else 0
