"""The delegate's float kernels, where they keep an infinity that the definitions make finite."""

import numpy as np

from chef.arithmetics.common import fused_activation
from chef.arithmetics.declarations import kernel, of_type
from chef.arithmetics.view import Op
from chef.model.types import FLOAT16, FLOAT32, Array


@kernel("Add", "Sub", "Mul", "Div", when=of_type(FLOAT32, FLOAT16), pointwise=True)
def unbounded(op: Op, input1: Array, input2: Array) -> Array:
    """In floats, only a fused activation clamps, and so a result may be infinite."""
    return fused_activation.clamp(op.options[fused_activation.OPTION])(op.chef.combine(input1, input2))


@kernel("ReduceMax", "ReduceMin", when=of_type(FLOAT32))
def extreme(op: Op, x: Array, _axes: Array) -> Array:
    """In floats, the search starts from an infinity, and so a result may be infinite."""
    pick, start = (np.fmax, -np.inf) if op.chef.name == "ReduceMax" else (np.fmin, np.inf)
    return np.reshape(pick.reduce(x, tuple(op.chef.axes(op)), initial=start), op.output().shape)
