"""The delegate's float kernels that choose among values. Arm64's FMAX and FMIN hand on a NaN from either side."""

import numpy as np

from chef.arithmetics.common import fused_activation
from chef.arithmetics.declarations import kernel, of_type
from chef.arithmetics.view import Op
from chef.model.types import FLOAT32, Array


@kernel("Maximum", "Minimum", when=of_type(FLOAT32), pointwise=True)
def extreme_of_two(op: Op, input1: Array, input2: Array) -> Array:
    """In the delegate, a NaN in either operand is the result."""
    return (np.maximum if op.chef.name == "Maximum" else np.minimum)(input1, input2)


@kernel("ReduceMax", "ReduceMin", when=of_type(FLOAT32))
def extreme(op: Op, x: Array, _axes: Array) -> Array:
    """In the delegate, a NaN among the elements is the result."""
    pick, start = (np.maximum, -np.inf) if op.chef.name == "ReduceMax" else (np.minimum, np.inf)
    return np.reshape(pick.reduce(x, tuple(op.chef.axes(op)), initial=start), op.output().shape)


@kernel("MaxPool2D", when=lambda op: op.input().type == FLOAT32 and op.output().size > 0)
def max_pool(op: Op, x: Array) -> Array:
    """In the delegate, a NaN in the window is the result, and so may an infinity be."""
    largest = op.chef.windows(op).of(x, -np.inf).max(axis=(3, 4))
    return fused_activation.clamp(op.options[fused_activation.OPTION])(largest)
