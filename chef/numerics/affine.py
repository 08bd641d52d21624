"""Stored values to real numbers and back, for people: calibration, test data and reports.

Kernels do not use these, since each has its own rounding.
"""

import numpy as np

from chef.errors import Invalid
from chef.model import Tensor
from chef.model.types import Array
from chef.numerics.fixed_point import round_half_away


def parameters(tensor: Tensor) -> tuple[Array, Array]:
    """Scales and zero points, shaped to broadcast against the tensor."""
    scales, zero_points = tensor.scales, tensor.zero_points
    if scales.size == 1:
        return scales.reshape(()), np.asarray(tensor.zero_point)
    axis = tensor.quant.quantized_dimension if tensor.quant and tensor.rank > 1 else 0
    if not 0 <= axis < tensor.rank or tensor.shape[axis] != scales.size or zero_points.size not in (0, 1, scales.size):
        raise Invalid(f"{tensor} has {scales.size} scales and {zero_points.size} zero points along dimension {axis}")
    shape = (-1,) + (1,) * (tensor.rank - axis - 1)
    return scales.reshape(shape), zero_points.reshape(shape) if zero_points.size else np.asarray(0)


def to_real(stored: Array, tensor: Tensor) -> Array:
    scales, zero_points = parameters(tensor.like(shape=stored.shape))  # a run may give another shape than is declared
    return np.asarray((stored.astype(np.float64) - zero_points) * scales)


def to_stored(real: Array, tensor: Tensor) -> Array:
    scales, zero_points = parameters(tensor.like(shape=np.shape(real)))
    steps = round_half_away(np.asarray(real, np.float64) / scales) + zero_points
    low, high = tensor.type.range
    # The largest int64 is no float64, and would round up to one that overflows.
    return np.asarray(np.clip(steps, low, min(high, 2**63 - 1024))).astype(tensor.type.dtype)
