"""The delegate's kernels for Mean, Sum, MaxPool2D and ResizeBilinear in 8 bits."""

import numpy as np

from chef.arithmetics.common import fused_activation
from chef.arithmetics.declarations import kernel
from chef.arithmetics.view import Op, Parameters
from chef.arithmetics.xnnpack.scales import bounds, clamped, is_8_bit, named_bounds, ratio
from chef.model.types import Array

_ONE = 1 << 11  # a pixel, in the fixed point of ResizeBilinear


@kernel("Mean", "Sum", when=is_8_bit)
def scaled_sum(op: Op, x: Array, _axes: Array) -> Array:
    """In 8 bits, S is the sum of the N stored values, as an int32 that is then rounded to float32. For Sum,
    M = f(s_input / s_result), and for Mean, M = f(s_input / s_result * f(1 / N)). With
    z = multiply_add(f(-N * z_input), M, z_result), result = clamp(even(multiply_add(S, M, z))).

    Upstream: xnn_reshape_reduce_nd.
    """
    sums = x.sum(tuple(op.chef.axes(op)), np.int32).astype(np.float32)
    steps = op.arithmetic.multiply_add(sums, *_scale_and_offset(op))
    return clamped(op, np.rint(np.nan_to_num(steps))).reshape(op.output().shape)


@scaled_sum.parameters
def _sum_parameters(op: Op, usual: Parameters) -> Parameters:
    scale, offset = map(float, _scale_and_offset(op))
    return {"reduced_count": op.chef.count(op), "requantization_scale": scale, "requantization_offset": offset}


def _scale_and_offset(op: Op) -> tuple[np.float32, np.float32]:
    x, result, count = op.input(), op.output(), np.float32(op.chef.count(op))
    scale = ratio(x, result) * (np.float32(1) / count) if op.chef.name == "Mean" else ratio(x, result)
    return scale, op.arithmetic.multiply_add(-count * np.float32(x.zero_point), scale, np.float32(result.zero_point))


def _has_other_bounds(op: Op) -> bool:
    activation = op.options[fused_activation.OPTION]
    return is_8_bit(op) and bounds(op) != fused_activation.quantized_bounds(activation, op.output())


@kernel("MaxPool2D", when=_has_other_bounds)
def max_pool(op: Op, x: Array) -> Array:
    """In 8 bits, result = clamp(the largest of the window). It differs from the definition only in the bounds of clamp.

    Upstream: the s8-maxpool kernels.
    """
    if not op.output().size:
        return np.empty(op.output().shape, x.dtype)
    return clamped(op, op.chef.windows(op).of(x, op.input().type.range[0]).max(axis=(3, 4)))


@max_pool.parameters
def _pool_parameters(op: Op, usual: Parameters) -> Parameters:
    return usual | named_bounds(op)


@kernel("ResizeBilinear", when=is_8_bit)
def resize_bilinear(op: Op, x: Array, _size: Array) -> Array:
    """In 8 bits, each axis has s = f((size - c) / (new size - c)), where c is 1 under align_corners if the new size
    exceeds 1, and else 0. Pixel i lies at p = f(i * s), or under half_pixel_centers at
    multiply_add(i, s, f(s / 2 - 0.5)), held within the image. The pixel after p weighs w = even(2048 * frac(p)), and
    the one at floor(p) weighs 2048 - w. With total the stored values weighed on both axes,
    result = (total + 2^21) >> 22.

    Upstream: xnn_indirection_init_resize_bilinear2d_hwc_q11, and the s8-ibilinear kernels.
    """
    total = x.astype(np.int32)
    for axis in 1, 2:
        places = _places(op, x.shape[axis], op.output().shape[axis])
        before = places.astype(np.intp)
        after = np.minimum(before + 1, x.shape[axis] - 1)
        weights = np.rint((places - before) * _ONE).astype(np.int32).reshape(-1, *(1,) * (3 - axis))
        total = total.take(before, axis) * (_ONE - weights) + total.take(after, axis) * weights
    return ((total + (1 << 21)) >> 22).astype(x.dtype)


def _places(op: Op, size: int, new_size: int) -> Array:
    corner = int(op.options["align_corners"] and new_size > 1)
    step, half = np.float32(size - corner) / np.float32(new_size - corner), np.float32(0.5)
    offset = half * step - half if op.options["half_pixel_centers"] else np.float32(0)
    return np.clip(op.arithmetic.multiply_add(np.arange(new_size, dtype=np.float32), step, offset), 0, size - 1)
