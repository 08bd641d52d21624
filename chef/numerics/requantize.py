"""From the integer sums of a quantized convolution or matrix product to its stored result."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np

from chef.model.types import Array
from chef.numerics.fixed_point import (
    gain,
    multiply_by_quantized,
    multiply_wide_by_quantized,
    quantize_multiplier,
    round_half_away,
    to_int32,
    wrap32,
)

# From int64 totals, in the shape of the result, and a real multiplier for each channel, to their rounded products.
Rounding = Callable[[Array, Array], Array]


def twice(totals: Array, multipliers: Array) -> Array:
    """In fixed point: once for the multiplier's 31 bits, and once for its shift."""
    return multiply_by_quantized(totals, *quantize_multiplier(multipliers))


def wide(totals: Array, multipliers: Array) -> Array:
    """For int64 accumulators: once, with a multiplier of 16 bits."""
    return multiply_wide_by_quantized(totals, *quantize_multiplier(multipliers))


def in_float64(totals: Array, multipliers: Array) -> Array:
    """Once, with ties away from zero."""
    return to_int32(round_half_away(totals * multipliers))


def in_float32(totals: Array, multipliers: Array) -> Array:
    """The total and the product are each rounded to float32, and that to an integer with ties to even."""
    products = totals.astype(np.float32) * multipliers.astype(np.float32)
    return np.rint(np.clip(products, -(2**30), 2**30)).astype(np.int64)


# By the bits of the accumulator, those of the reference kernels.
ROUNDINGS: dict[int, Rounding] = {32: twice, 64: wide}


class Requantizer(NamedTuple):
    multipliers: Array  # input scale * weight scale / output scale, for each channel
    zero_point: int
    low: int
    high: int
    dtype: np.dtype[Any]
    accumulator_bits: Literal[32, 64] = 32
    rounding: Rounding = twice

    def apply(self, totals: Array) -> Array:
        """`totals` are int64 sums with their bias, and have the channels on their last axis."""
        scaled = self.rounding(wrap32(totals) if self.accumulator_bits == 32 else totals, self.multipliers)
        return np.clip(wrap32(scaled + self.zero_point), self.low, self.high).astype(self.dtype)

    def largest_scaled(self, largest_totals: Array) -> float:
        """The most that scaling puts into an int32. 0 where it only lowers what an int32 holds already."""
        if self.rounding is in_float32:  # which saturates
            return 0
        if self.accumulator_bits == 64:
            return float((largest_totals * self.multipliers).max(initial=0))
        factors = self.multipliers if self.rounding is in_float64 else gain(self.multipliers)
        return float((largest_totals * factors).max(where=factors > 1, initial=0))

    def parameters(self) -> dict[str, Any]:
        """For a hand-written kernel. A shift is to the left where it is positive, as in TFLite and CMSIS-NN."""
        bounds = {"activation_min": self.low, "activation_max": self.high}
        if self.rounding is in_float32:
            return {"requantization_scale": self.multipliers.astype(np.float32), **bounds}
        multipliers, shifts = quantize_multiplier(self.multipliers)
        return {"output_multiplier": multipliers.astype(np.int32), "output_shift": shifts.astype(np.int32), **bounds}
