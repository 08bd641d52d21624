"""The optimized kernels of the reductions."""

import numpy as np

from chef.arithmetics.common import overflow
from chef.arithmetics.declarations import kernel, limit
from chef.arithmetics.optimized.vectors import Blocks
from chef.arithmetics.view import Op, Parameters
from chef.model.types import FLOAT32, INT8, INT16, UINT8, Array
from chef.numerics.fixed_point import gain, round_half_away, to_int32, wrap32
from chef.numerics.multiplier import Multiplier

_NARROW = (INT8, UINT8, INT16)


def _sums(op: Op, x: Array) -> Array:
    """Of the stored values."""
    return wrap32(x.sum(tuple(op.chef.axes(op)), np.int64)).reshape(op.output().shape)


def _averages_images(op: Op) -> bool:
    x = op.input()
    is_pool = x.rank == 4 and op.options["keep_dims"] and list(op.chef.axes(op)) == [1, 2]
    return is_pool and x.type in (INT8, UINT8) and x.size > 0


def _mean_scaling(op: Op) -> tuple[np.float32, int]:
    """The multiplier of a sum, and what is added to the product."""
    x, result = op.input(), op.output()
    scale, step = np.float32(x.scale), np.float32(result.scale)
    offset = np.float32(x.zero_point) * scale / step
    rounded = to_int32(offset + np.copysign(np.float32(0.5), offset))
    return scale / (np.float32(op.chef.count(op)) * step), result.zero_point - int(rounded)


@kernel("Mean", when=_averages_images)
def mean_of_images(op: Op, x: Array, _: Array) -> Array:
    """In 8 bits, over axes 1 and 2 of 4, with `keep_dims`: S is the sum of N stored values, and
    result = rescale(S, f(s_input / (N * s_result))) + z_result - f(z_input * s_input / s_result).

    The last term is rounded on its own, with ties away from zero. In blocks of 16 channels, the last shift of the
    rescaling sends ties toward +infinity.

    Upstream: optimized_integer_ops::Mean, optimized_ops::Mean.
    """
    sums, (multiplier, bias) = _sums(op, x), _mean_scaling(op)
    overflow.warn_in_run(op, sums, float(gain(multiplier)))
    steps = wrap32(Blocks(16)(sums, np.array([multiplier], np.float64)) + bias)
    return np.clip(steps, *op.output().type.range).astype(x.dtype)


@mean_of_images.parameters
def _mean_parameters(op: Op, usual: Parameters) -> Parameters:
    multiplier, bias = _mean_scaling(op)
    return {"reduced_count": op.chef.count(op), **Multiplier.of(float(multiplier)).named("output"), "output_bias": bias}


@limit("Mean", needs_shapes=True)
def mean_by_threads(op: Op) -> None:
    """Shares the channels of that int8 form among its threads. From 16 channels on, that moves the blocks."""
    if op.input().type == INT8 and _averages_images(op) and op.input().shape[3] >= 16:
        op.warn(
            "LiteRT's optimized kernel rounds its ties by the number of threads; chef follows one thread", "inexact"
        )


def _sum_scaling(op: Op) -> tuple[np.float32, np.float32]:
    ratio = np.float32(op.input().scale) / np.float32(op.output().scale)
    return ratio, np.float32(-op.input().zero_point) * ratio * np.float32(op.chef.count(op))


@kernel("Sum", when=lambda op: op.input().type in _NARROW and op.input().size > 0)
def quantized_sum(op: Op, x: Array, _: Array) -> Array:
    """A quantized sum S of N stored values is rescaled in float32. With r = f(s_input / s_result),
    result = multiply_add(f(S), r, f(-z_input * r * N)) + z_result, with ties away from zero.

    Upstream: optimized_ops::QuantizedMeanOrSum.
    """
    result = op.output()
    reals = op.arithmetic.multiply_add(_sums(op, x).astype(np.float32), *_sum_scaling(op))
    overflow.warn_in_run(op, reals, 1)
    steps = wrap32(op.arithmetic.cast_to_int32(round_half_away(reals)) + result.zero_point)
    return np.asarray(np.clip(steps, *result.type.range)).astype(x.dtype)


@quantized_sum.parameters
def _sum_parameters(op: Op, usual: Parameters) -> Parameters:
    ratio, bias = _sum_scaling(op)
    return {
        "reduced_count": op.chef.count(op),
        "requantization_scale": float(ratio),
        "requantization_offset": float(bias),
    }


@limit("Sum", needs_shapes=True)
def sum_of_nothing(op: Op) -> None:
    """Leaves a quantized sum over an empty axis unwritten."""
    if op.input().type in _NARROW and op.output().size and not op.input().size:
        op.warn(f"{op.input()} is empty, and LiteRT's optimized kernel leaves the sums unwritten", "miscomputed")


@kernel("ReduceMax", "ReduceMin", when=lambda op: op.input().type == FLOAT32 and op.input().size > 0)
def extreme(op: Op, x: Array, _: Array) -> Array:
    """float32: each search starts from its first element, so an infinity can be the result. A NaN starts it anew: the
    result is the extreme of the elements after the last NaN, or NaN if there are none.

    Upstream: optimized_ops::ReduceGeneric.
    """
    axes = op.chef.axes(op)
    terms = np.moveaxis(x, axes, range(len(axes))).reshape(op.chef.count(op), -1)[::-1]
    is_forgotten = np.logical_or.accumulate(np.isnan(terms))
    pick = np.fmax if op.chef.name == "ReduceMax" else np.fmin
    return pick.reduce(np.where(is_forgotten, np.float32(np.nan), terms)).reshape(op.output().shape)


@limit("ReduceProd", needs_shapes=True)
def product_of_one_factor(op: Op) -> None:
    """Copies a quantized product of one factor, whatever the result's scale and zero point."""
    x, result = op.input(), op.output()
    if (
        x.is_quantized
        and x.size
        and op.chef.count(op) == 1
        and (x.scale, x.zero_point) != (result.scale, result.zero_point)
    ):
        op.warn(
            f"each product has one factor, which LiteRT's optimized kernel does not rescale to {result}", "miscomputed"
        )
