"""The `fused_activation_function` option, as a pair of bounds."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from chef.arithmetics.common import overflow
from chef.arithmetics.view import Op
from chef.model import Tensor
from chef.model.types import Array, DTypeLike
from chef.numerics.fixed_point import round_half_away, to_int32, wrap32

OPTION = "fused_activation_function"
CLAMPS = {"RELU": (0.0, np.inf), "RELU6": (0.0, 6.0), "RELU_N1_TO_1": (-1.0, 1.0)}
UNBOUNDED = "UNBOUNDED"  # no file has it: a builtin that stands in for a TensorFlow op keeps infinities


def check(op: Op) -> None:
    """For the ops that only clamp, and so pass over TANH and SIGN_BIT as stock runtimes do."""
    if (activation := op.options[OPTION]) in CLAMPS:
        result = op.output()
        largest = largest_bound(*CLAMPS[activation], result) if result.type.is_integer and result.scale else 0
        if largest > 2**31:
            problem = f"a bound overflows 32 bits in {result}"
            op.warn(f"{op.arithmetic.runtime} fails on its fused {activation}: {problem}", "refused")
        else:
            overflow.warn_if_reached(op, largest)
    elif activation not in ("NONE", UNBOUNDED):
        op.warn(f"its fused {activation} is ignored, as in {op.arithmetic.runtime}")


def real_bounds(activation: str) -> tuple[float, float]:
    return CLAMPS.get(activation, (-np.inf, np.inf))


def finite_bounds(activation: str, dtype: DTypeLike = np.float32) -> Array:
    """Stock runtimes clamp even without an activation, so an infinity becomes the largest float."""
    (low, high), largest = real_bounds(activation), np.inf if activation == UNBOUNDED else float(np.finfo(dtype).max)
    return np.array((max(low, -largest), min(high, largest)), dtype)


def quantized_bounds(activation: str, result: Tensor) -> tuple[int, int]:
    """The lowest and highest stored value. Past 2**31 steps, where stock runtimes fail, those that it means."""
    if activation not in CLAMPS:
        return result.type.range
    bounds = cast_bounds if largest_bound(*CLAMPS[activation], result) <= 2**31 else stored_bounds
    return bounds(*CLAMPS[activation], result)


def stored_bounds(low: float, high: float, tensor: Tensor) -> tuple[int, int]:
    """Real bounds as stored values within the tensor's type."""
    first, last = np.clip(_steps(low, high, tensor.scale) + tensor.zero_point, *tensor.type.range)
    return int(first), int(last)


def cast_bounds(low: float, high: float, tensor: Tensor) -> tuple[int, int]:
    """The same as kernels work them out. If one overflows they may cross, and then all values become the second."""
    lowest, highest = tensor.type.range
    first, last = wrap32(to_int32(_steps(low, high, tensor.scale)) + tensor.zero_point).tolist()
    return max(first, lowest), highest if high == np.inf else min(last, highest)


def largest_bound(low: float, high: float, tensor: Tensor) -> float:
    """In steps from the zero point, of the bounds that are finite."""
    return float(np.abs(_steps(low, low if high == np.inf else high, tensor.scale)).max())


@lru_cache(maxsize=64)  # an op's rules and its kernel each ask
def _steps(low: float, high: float, scale: float) -> Array:
    """The division is in float32, as in LiteRT."""
    with np.errstate(all="ignore"):
        steps = round_half_away(np.array((low, high), np.float32) / np.float32(scale))
    return np.nan_to_num(steps.astype(np.float64))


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


def finite_clamp(activation: str) -> Callable[[Array], Array]:
    """The same for float32 that may have overflowed."""
    low, high = finite_bounds(activation)
    return lambda values: values.clip(low, high, out=values)


def function(op: Op) -> Callable[[Array], Array]:
    """For the recurrent ops and hybrid FullyConnected, which apply every activation. Their clamps give NaN a bound."""
    name = op.options[OPTION]
    if name == "TANH":
        return np.tanh
    if name == "SIGN_BIT":
        return lambda values: np.signbit(values).astype(np.float32)
    if name not in CLAMPS:
        return lambda values: values
    low, high = map(np.float32, CLAMPS[name])
    return lambda values: op.arithmetic.clamp_activation(op, values, low, high)
