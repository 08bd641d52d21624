"""Convolutions and matrix products by BLAS, with all that constants allow done beforehand."""

from typing import cast

import numpy as np

from chef.arithmetics.common import fused_activation
from chef.fast import products
from chef.fast.blas import exact_dtype, overflow_test, product_with
from chef.fast.finishing import Finish, Pass
from chef.fast.layers import FloatLayer, IntegerLayer, IntegerMatrices, Requantization
from chef.fast.paths import speeds_up
from chef.fast.tape import AT_ONCE
from chef.model.types import FLOAT32, INT32, Array
from chef.numerics import hybrid
from chef.numerics.sums import largest_sums
from chef.ops.base import Kernel, Node
from chef.ops.common import blockwise
from chef.ops.common.weighted_sum import WeightedSum, is_hybrid_int8
from chef.ops.tflite.convolution import Conv2D, Convolution, DepthwiseConv2D, Transposed
from chef.ops.tflite.fully_connected import FullyConnected
from chef.ops.tflite.matmul import BatchMatMul


@speeds_up(WeightedSum)
def weighted_sum(op: Node, definition: Kernel) -> Kernel | None:
    chef = cast(WeightedSum, op.chef)
    if not (op.output().size and op.input(1).size and op.input("input").size):
        return None
    if isinstance(chef, FullyConnected) and (chef.is_shuffled(op) or chef.is_in_blocks(op)):
        return None
    if op.input(1).type == FLOAT32:
        return _floats(op, definition)
    if op.input("input").type != FLOAT32:
        return _integers(op, chef, definition)
    return None if isinstance(chef, Transposed) else _hybrid(op, chef)


def product_of(op: Node, weights: Array) -> products.Product:
    chef, shape = op.chef, op.output().shape
    if not isinstance(chef, Convolution):
        return products.Dense(op.output().size // len(weights), weights)
    windows = chef.windows(op)
    if isinstance(chef, Transposed):
        return products.Scattering(shape, windows, np.moveaxis(weights, chef.channel_axis, -1))
    if isinstance(chef, DepthwiseConv2D):
        windows.check_limits(shape[0], chef.channels(op), weights.itemsize)
        return products.Depthwise(shape[0], windows, weights[0], chef.multiplier(op))
    if isinstance(chef, Conv2D):
        return products.Convolution(shape[0], windows, weights, chef.groups(op))
    return products.Convolution(shape[0], windows, np.moveaxis(weights, chef.channel_axis, 0), 1)


def _floats(op: Node, definition: Kernel) -> Kernel:
    weights, activation = op.value(1), op.options[fused_activation.OPTION]
    bias = op.value("bias").ravel() if op.optional("bias") else None
    bounds = fused_activation.finite_bounds(activation) if activation in fused_activation.CLAMPS else ()
    # BLAS fuses each product with its sum, as other runtimes do. Without it, float32 would round twice as often.
    dtype = np.float64 if isinstance(op.chef, DepthwiseConv2D) else np.float32
    finish = Finish([] if bias is None else [Pass(np.add, bias.astype(dtype))], np.float32, bounds)
    may_overflow = overflow_test(weights, 0 if bias is None else bias)
    return FloatLayer(op, definition, product_of(op, weights.astype(dtype, copy=False)), finish, may_overflow)


def _integers(op: Node, chef: WeightedSum, definition: Kernel) -> Kernel:
    weights = op.value(1)
    if weight_zero := chef.weight_zero_point(op):
        weights = weights.astype(np.int64) - weight_zero
    bias = np.zeros(chef.channels(op), np.int64)
    if op.optional("bias"):
        bias += op.value("bias").ravel()
    (low, high), zero_point = op.input("input").type.range, chef.input_zero_point(op)
    largest = largest_sums(weights, chef.channel_axis, low - zero_point, high - zero_point)
    product = product_of(op, weights.astype(exact_dtype(largest.max())))
    return IntegerLayer(op, definition, product, zero_point, Requantization(chef.requantizer(op), bias, largest))


def _hybrid(op: Node, chef: WeightedSum) -> Kernel:
    weights, scales = hybrid.signed(op.value(1)), op.input(1).scales.astype(np.float32)
    product = product_of(op, weights.astype(exact_dtype(largest_sums(weights, chef.channel_axis, -255, 255).max())))
    bias, shape = op.value("bias").ravel() if op.optional("bias") else 0, op.output().shape
    if isinstance(chef, FullyConnected):
        asymmetric, activate = op.options["asymmetric_quantize_inputs"], fused_activation.function(op)
    else:
        asymmetric = chef.quantizes_asymmetrically(op)
        activate = fused_activation.finite_clamp(op.options[fused_activation.OPTION])

    def multiply(x: Array, *_: Array) -> Array:
        rows = chef.rows(op, x) if isinstance(chef, FullyConnected) else x
        steps, row_scales = hybrid.quantize_rows(
            rows.reshape(len(rows), -1), asymmetric, op.arithmetic.round_hybrid_input
        )
        sums = product(AT_ONCE, steps.reshape(rows.shape)).astype(np.float32, copy=False)
        reals = sums.reshape(len(rows), -1, shape[-1])
        reals *= row_scales[..., None] * scales
        reals += bias
        return activate(reals).reshape(shape)

    return multiply


@speeds_up(BatchMatMul)
def batch_matmul(op: Node, definition: Kernel) -> Kernel | None:
    chef = cast(BatchMatMul, op.chef)
    if blockwise.blocks_of(op.input("rhs")) or op.output().type == INT32 or not op.output().size:
        return None
    if op.input("lhs").type != FLOAT32:
        return IntegerMatrices(op, definition, chef.matrix_shape(op, 0)[1], chef.requantizer(op))
    multiply = _hybrid_matrices(op, chef) if is_hybrid_int8(op) else _float_matrices(op)
    # The order in which BLAS adds would vary with the layout of the operands.
    return lambda *operands: multiply(*chef.matrices(op, *map(np.ascontiguousarray, operands)))


def _float_matrices(op: Node) -> Kernel:
    if not op.input("rhs").is_constant:
        return lambda lhs, rhs: product_with(rhs)(lhs)
    product = product_with(op.value("rhs").swapaxes(-1, -2 if op.options["adj_y"] else -1))
    return lambda lhs, _: product(lhs)


def _hybrid_matrices(op: Node, chef: BatchMatMul) -> Kernel:
    dtype = exact_dtype(255 * 128 * chef.matrix_shape(op, 0)[1])
    scales, asymmetric = op.input("rhs").scales.astype(np.float32), op.options["asymmetric_quantize_inputs"]

    def multiply(lhs: Array, rhs: Array) -> Array:
        rows = hybrid.quantize_rows(lhs, asymmetric, op.arithmetic.round_hybrid_input)
        return (rows.steps @ rhs.astype(dtype)).astype(np.float32) * (rows.scales * scales)

    return multiply
