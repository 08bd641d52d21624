"""The delegate's hybrid kernels, which quantize float inputs at each run."""

import math
from typing import Any

import numpy as np

from chef.arithmetics.common import fused_activation
from chef.arithmetics.declarations import kernel
from chef.arithmetics.view import Op
from chef.model import Tensor, small_floats
from chef.model.types import BFLOAT16, FLOAT32, Array

OPS = ("Conv2D", "TransposeConv", "FullyConnected", "BatchMatMul")


def is_hybrid(op: Op) -> bool:
    return op.input(op.chef.lead).type == FLOAT32 != op.input(1).type


@kernel("FullyConnected", when=lambda op: op.chef.is_in_blocks(op))
def fully_connected_in_blocks(op: Op, x: Array, weights: Array, bias: Array | None) -> Array:
    """Weights in blocks take their real values, with their scales rounded to bfloat16. The sum is of those and of each
    row's steps. result = clamp(sum * s + bias), where the row's steps and s are those of quantize_rows.

    Upstream: the qd8-f32-qb4w-gemm kernels, which add in float32.
    """
    matrix = op.input("weights")
    steps, scales = op.arithmetic.quantize_rows(op.chef.rows(op, x))
    reals = (steps @ _real_weights(weights, matrix).T * scales + (0 if bias is None else bias.ravel())).astype("f4")
    return fused_activation.clamp(op.options[fused_activation.OPTION])(reals).reshape(op.output().shape)


def _real_weights(weights: Array, matrix: Tensor) -> Array:
    blocks: Any = matrix.quant and matrix.quant.blocks
    grid = len(weights), weights.shape[1] // blocks.block_size
    stated = (each.values().astype(np.float32) for each in matrix.block_parameters())
    scales, *zero_points = ((v.reshape(grid) if v.size == math.prod(grid) else v)[..., None] for v in stated)
    steps = weights.reshape(*grid, -1).astype(np.float64) - sum(zero_points)
    return (steps * small_floats.rounded(scales, BFLOAT16)).reshape(weights.shape)


@kernel("FullyConnected", when=is_hybrid)
def fully_connected(op: Op, x: Array, weights: Array, bias: Array | None) -> Array:
    """Hybrid: the sum is of the weights and of each row's steps, whatever asymmetric_quantize_inputs says.
    result = clamp(to_reals(sum, s, s_weights, bias)), where the row's steps and s are those of quantize_rows.

    Upstream: the qd8-f32-qc8w-gemm kernels, and those for qc4w and qc2w.
    """
    steps, scales = op.arithmetic.quantize_rows(op.chef.rows(op, x))
    return finished(op, _exact_product(steps, weights.T), scales, bias).reshape(op.output().shape)


@kernel("Conv2D", "TransposeConv", when=is_hybrid)
def convolution(op: Op, *operands: Array) -> Array:
    """Hybrid: the sum is of the filter and of each image's steps. result = clamp(to_reals(sum, s, s_filter, bias)),
    where the steps and s are those of quantize_rows, with a whole image as a row.

    Each pixel is a row of its own in a Conv2D with a filter of one pixel, strides of 1 and no groups, unless it has
    one channel in and one out.

    Upstream: the qd8-f32-qc8w-igemm kernels.
    """
    x, weights, bias = operands[op.chef.lead], operands[1], operands[-1]
    if not op.output().size:
        return np.empty(op.output().shape, np.float32)
    steps, scales = op.arithmetic.quantize_rows(x if is_by_pixel(op) else x.reshape(len(x), 1, 1, -1))
    sums = op.chef.sums(op, steps.reshape(x.shape).astype(np.int64), weights.astype(np.int64))
    return finished(op, sums, scales, bias)


def is_by_pixel(op: Op) -> bool:
    """XNNPACK makes such a Conv2D a FullyConnected."""
    channels, *window, depth = op.input("filter").shape
    is_unit = [*window, op.options["stride_h"], op.options["stride_w"]] == [1] * 4
    return op.chef.name == "Conv2D" and is_unit and op.chef.groups(op) == 1 and channels + depth > 2


@kernel("BatchMatMul", when=is_hybrid)
def batch_matmul(op: Op, lhs: Array, rhs: Array) -> Array:
    """Hybrid: the sum is of the rhs and of the steps of each row of the lhs, whatever asymmetric_quantize_inputs says.
    result = to_reals(sum, s, s_rhs, 0), where the row's steps and s are those of quantize_rows.

    Upstream: xnn_create_batch_matrix_multiply_nc_qd8_f32_qc8w.
    """
    lhs, rhs = op.chef.matrices(op, lhs, rhs)
    steps, scales = op.arithmetic.quantize_rows(lhs)
    return finished(op, _exact_product(steps, rhs), scales, None)


def _exact_product(steps: Array, weights: Array) -> Array:
    """float64 holds every such sum of integers, in whatever order it is added."""
    return steps.astype(np.float64) @ weights.astype(np.float64)


def finished(op: Op, sums: Array, scales: Array, bias: Array | None) -> Array:
    offsets = np.zeros((), np.float32) if bias is None else bias.ravel()
    reals = op.arithmetic.to_reals(sums.astype(np.float32), scales, op.input(1).scales.astype(np.float32), offsets)
    return fused_activation.clamp(op.options.get(fused_activation.OPTION, "NONE"))(reals)
