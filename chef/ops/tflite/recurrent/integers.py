"""Steps of the integer forms. Arrays are int64, as in `fixed_point`."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from chef.arithmetics.common import overflow
from chef.arithmetics.view import Parameters
from chef.model import Tensor
from chef.model.types import Array
from chef.numerics import transcendental
from chef.numerics.fixed_point import gain, multiply_by_quantized, quantize_multiplier


class Multiplier(NamedTuple):
    """A real number as q * 2**(shift - 31), or one such for each column."""

    q: Array
    shift: Array

    @staticmethod
    def of(real: float | np.floating) -> "Multiplier":
        return Multiplier(*quantize_multiplier(real))

    def __call__(self, values: Array) -> Array:
        """Of the low 32 bits, which is what the kernels' accumulators keep."""
        return multiply_by_quantized(values, self.q, self.shift)

    def named(self, name: str) -> Parameters:
        return {f"{name}_multiplier": int(self.q), f"{name}_shift": int(self.shift)}


def float32_ratio(first: float, second: float, divisor: float) -> np.float32:
    """first * second / divisor, rounded at each step as LiteRT's recurrent kernels do."""
    return np.float32(first) * np.float32(second) / np.float32(divisor)


def exact_product(weights: Array, zero_point: int) -> Callable[[Array], Array]:
    """(rows - zero_point) @ weights.T. Sums of 16-bit times 9-bit numbers are exact in float64."""
    columns, offset = weights.T.astype(np.float64), np.float64(zero_point)
    return lambda rows: ((rows.astype(np.float64) - offset) @ columns).astype(np.int64)


def saturate(values: Array, bits: int) -> Array:
    return np.minimum(np.maximum(values, -(1 << bits - 1)), (1 << bits - 1) - 1)


def largest_raised_sum(source: Tensor, weights: Tensor, sum_scale: float) -> float:
    """A bound on a sum of products, as it is raised on the way to `sum_scale`. 0 if it is only lowered."""
    factor = float(gain(source.scale * weights.scale / sum_scale))
    depth = weights.shape[-1] if weights.rank else 1
    return overflow.reach(source) * overflow.reach(weights) * depth * factor if factor > 1 else 0


def tabulated(function: Callable[[Array], Array]) -> Callable[[Array], Array]:
    """A function of int16 values, as a lookup. Negative values index the table from its end."""
    return function(np.arange(1 << 16).astype(np.int16).astype(np.int64)).take


@cache
def fixed_point_logistic() -> Callable[[Array], Array]:
    """From Q3.12 to Q0.15."""
    return tabulated(lambda raw: transcendental.logistic(raw, 3, bits=16))


@cache
def fixed_point_tanh(integer_bits: int) -> Callable[[Array], Array]:
    """To Q0.15."""
    return tabulated(lambda raw: transcendental.tanh(raw, integer_bits, bits=16))


def clipped(values: Array, limit: int) -> Array:
    return np.minimum(np.maximum(values, -limit), limit) if limit else values
