"""The `fused_activation_function` option, as a pair of bounds."""

from collections.abc import Callable

import numpy as np

from chef.model.tensor import Tensor
from chef.model.types import Array
from chef.numerics.fixed_point import round_half_away
from chef.ops.node import Node

OPTION = "fused_activation_function"
CLAMPS = {"RELU": (0.0, np.inf), "RELU6": (0.0, 6.0), "RELU_N1_TO_1": (-1.0, 1.0)}


def warn_if_ignored(op: Node) -> None:
    """For `check` of the ops that only clamp, and so pass over TANH and SIGN_BIT as LiteRT does."""
    if (activation := op.options[OPTION]) != "NONE" and activation not in CLAMPS:
        op.warn(f"its fused {activation} is ignored, as in LiteRT")


def real_bounds(activation: str) -> tuple[float, float]:
    return CLAMPS.get(activation, (-np.inf, np.inf))


def quantized_bounds(activation: str, result: Tensor) -> tuple[int, int]:
    """The lowest and highest stored value."""
    return stored_bounds(*CLAMPS[activation], result) if activation in CLAMPS else result.type.range


def stored_bounds(low: float, high: float, tensor: Tensor) -> tuple[int, int]:
    """Real bounds as stored values within the tensor's type. The division is in float32, as in LiteRT."""
    with np.errstate(all="ignore"):
        steps = round_half_away(np.array((low, high), np.float32) / np.float32(tensor.scale))
    first, last = np.clip(np.nan_to_num(steps.astype(np.float64)) + tensor.zero_point, *tensor.type.range)
    return int(first), int(last)


def clamp(activation: str) -> Callable[[Array], Array]:
    """Applies the activation to floats or plain integers, in place: give it a result, never an operand."""
    if activation not in CLAMPS:
        return lambda values: values
    low, high = CLAMPS[activation]

    def apply(values: Array) -> Array:
        values = np.asarray(values)
        # As in LiteRT, -1 wraps in uint32, and so RELU_N1_TO_1 makes every result 1.
        np.maximum(values, values.dtype.type(low % 2**32 if values.dtype.kind == "u" else low), out=values)
        return values if high == np.inf else np.minimum(values, values.dtype.type(high), out=values)

    return apply
