"""What XNNPACK works out from scales, all in float32, and how it stores a result."""

import numpy as np

from chef.arithmetics.common import fused_activation
from chef.arithmetics.view import Op, Parameters
from chef.model import Tensor
from chef.model.types import INT8, UINT8, Array


def is_8_bit(op: Op) -> bool:
    return op.input(op.chef.lead).type in (INT8, UINT8)


@np.errstate(all="ignore")
def ratio(x: Tensor, result: Tensor) -> np.float32:
    return np.float32(x.scale) / np.float32(result.scale)


@np.errstate(all="ignore")
def inverse_scale(tensor: Tensor) -> np.float32:
    return np.float32(1) / np.float32(tensor.scale)


@np.errstate(all="ignore")
def product_ratio(op: Op) -> Array:
    """Of a product of the op's data with its second operand: one, or one for each channel."""
    return np.float32(op.input(op.chef.lead).scale) * op.input(1).scales.astype("f4") / np.float32(op.output().scale)


def centred(stored: Array, tensor: Tensor) -> Array:
    return stored.astype(np.int64) - tensor.zero_point


@np.errstate(all="ignore")
def bounds(op: Op) -> tuple[int, int]:
    """The lowest and the highest stored value that the result can have."""
    result, activation = op.output(), op.options.get(fused_activation.OPTION, "NONE")
    reals = np.array(fused_activation.real_bounds(activation), np.float32)
    steps = reals / np.float32(result.scale) + np.float32(result.zero_point)
    low, high = np.rint(np.clip(np.nan_to_num(steps), *result.type.range))
    return int(low), int(high)


def named_bounds(op: Op) -> Parameters:
    return dict(zip(("activation_min", "activation_max"), bounds(op)))


def clamped(op: Op, values: Array) -> Array:
    """Whole numbers, with their zero point, as the result's type."""
    return np.clip(values, *bounds(op)).astype(op.output().type.dtype)
