"""StableHLO's way between stored values and float32, by which it defines the quantized forms of its ops."""

import numpy as np

from chef.model import Tensor
from chef.model.types import Array
from chef.numerics import affine


def dequantize(stored: Array, tensor: Tensor) -> Array:
    scales, zero_points = affine.parameters(tensor)
    return np.asarray((stored.astype(np.int64) - zero_points).astype(np.float32) * scales.astype(np.float32))


def quantize(real: Array, tensor: Tensor) -> Array:
    """Ties go to the even stored value, and NaN to a stored 0."""
    scales, zero_points = affine.parameters(tensor)
    steps = np.nan_to_num(np.rint(real / scales.astype(np.float32) + zero_points.astype(np.float32)))
    return np.asarray(np.clip(steps.astype(np.float64), *tensor.type.range)).astype(tensor.type.dtype)
