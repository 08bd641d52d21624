"""Convolutions and matrix products by BLAS, with all that constants allow done beforehand."""

from typing import Any

import numpy as np

from chef.arithmetics.common import fused_activation, overflow
from chef.fast import products
from chef.fast.paths import speeds_up
from chef.fast.products import Product
from chef.fast.requantize import finisher
from chef.model.types import FLOAT32, INT32, Array, Shape
from chef.numerics import hybrid
from chef.numerics.blas import exact_dtype, overflow_test, product_with
from chef.numerics.sums import largest_sums
from chef.ops.base import Kernel, Node
from chef.ops.common import blockwise
from chef.ops.common.weighted_sum import WeightedSum, is_hybrid_int8
from chef.ops.tflite.convolution import Conv2D, Conv3D, DepthwiseConv2D, Transposed
from chef.ops.tflite.fully_connected import FullyConnected
from chef.ops.tflite.matmul import BatchMatMul


@speeds_up(WeightedSum)
def weighted_sum(op: Node, definition: Kernel) -> Kernel | None:
    chef: Any = op.chef
    if not (op.output().size and op.input(1).size):
        return None
    if isinstance(chef, FullyConnected) and (chef.is_shuffled(op) or chef.is_in_blocks(op)):
        return None
    if op.input(1).type == FLOAT32:
        return _floats(op, definition)
    if op.input("input").type != FLOAT32:
        return _integers(op)
    return None if isinstance(chef, Transposed) else _hybrid(op)


def _product(op: Node, weights: Array, fill: int) -> Product:
    """From the input to the sums, in the shape of the result and the dtype of `weights`. Padding is `fill`."""
    chef: Any = op.chef
    if isinstance(chef, FullyConnected):
        shape, depth = op.output().shape, weights.shape[1]
        size = op.output().size // len(weights) * depth
        return lambda x: (
            x.reshape(-1)[:size].reshape(-1, depth).astype(weights.dtype, copy=False) @ weights.T
        ).reshape(shape)
    windows = chef.windows(op)
    if isinstance(chef, Conv2D):
        return products.convolution(windows, weights, chef.groups(op), fill)
    if isinstance(chef, Conv3D):
        return products.convolution(windows, np.moveaxis(weights, 4, 0), 1, fill)
    if isinstance(chef, DepthwiseConv2D):
        windows.check_limits(op.output().shape[0], chef.channels(op), weights.itemsize)
        return products.depthwise_convolution(windows, weights[0], chef.multiplier(op), fill)
    return products.transposed_convolution(windows, np.moveaxis(weights, chef.channel_axis, -1))


def _floats(op: Node, definition: Kernel) -> Kernel:
    """Where nothing can overflow, the order of a sum matters little, and no infinity needs a clamp."""
    weights, lead = op.value(1), op.chef.lead
    may_overflow = overflow_test(weights, op.value("bias") if op.optional("bias") else 0)
    sums, finish = _product(op, weights, 0), _biased(op, fused_activation.clamp(op.options[fused_activation.OPTION]))
    return lambda *operands: definition(*operands) if may_overflow(operands[lead]) else finish(sums(operands[lead]))


def _hybrid(op: Node) -> Kernel:
    chef: Any = op.chef
    weights, scales = hybrid.signed(op.value(1)), op.input(1).scales.astype(np.float32)
    dtype = exact_dtype(largest_sums(weights, chef.channel_axis, -255, 255).max())
    if isinstance(chef, FullyConnected):
        columns, asymmetric = weights.T.astype(dtype), op.options["asymmetric_quantize_inputs"]
        finish, shape = _biased(op, fused_activation.function(op)), op.output().shape

        def multiply(x: Array, *_: Array) -> Array:
            rows = hybrid.quantize_rows(chef.rows(op, x), asymmetric)
            sums = (rows.steps @ columns).astype(np.float32, copy=False)
            return finish((sums * (rows.scales * scales)).reshape(shape))

        return multiply
    product, asymmetric = _product(op, weights.astype(dtype), 0), chef.quantizes_asymmetrically(op)
    finish = _biased(op, fused_activation.finite_clamp(op.options[fused_activation.OPTION]))

    def convolve(x: Array, *_: Array) -> Array:
        images = hybrid.quantize_rows(x.reshape(len(x), -1), asymmetric)
        sums = product(images.steps.reshape(x.shape)).astype(np.float32, copy=False)
        return finish(sums * (images.scales.reshape(-1, 1, 1, 1) * scales))

    return convolve


def _integers(op: Node) -> Kernel:
    chef: Any = op.chef
    weights, lead = op.value(1), chef.lead
    if weight_zero := chef.weight_zero_point(op):
        weights = weights.astype(np.int64) - weight_zero
    bias = np.zeros(chef.channels(op), np.int64)
    if op.optional("bias"):
        bias += op.value("bias").ravel()
    # With padding at the zero point, its products with the weights are a constant that the bias can take over.
    (low, high), zero = op.input("input").type.range, chef.input_zero_point(op)
    folded = zero if low <= zero <= high and chef.meets_all_weights else 0
    bias -= folded * np.moveaxis(weights, chef.channel_axis, 0).reshape(len(bias), -1).sum(axis=1, dtype=np.int64)
    rest = zero - folded
    largest = largest_sums(weights, chef.channel_axis, low - rest, high - rest)
    dtype = exact_dtype(largest.max())
    product = _product(op, weights.astype(dtype), folded)
    finish = finisher(chef.requantizer(op), bias, largest, _width(op.output().shape))
    if rest:
        return lambda *operands: finish(product(operands[lead].astype(dtype) - dtype.type(rest)))
    return lambda *operands: finish(product(operands[lead]))


def _biased(op: Node, activate: Product) -> Product:
    """Adds the bias to float sums, in place, and activates them."""
    if op.optional("bias") is None:
        return activate
    row = np.tile(op.value("bias").ravel(), _width(op.output().shape))

    def finish(sums: Array) -> Array:
        rows = sums.reshape(-1, len(row))
        rows += row
        return activate(rows).reshape(sums.shape)

    return finish


def _width(shape: Shape) -> int:
    """The pixels in one row of an image; 1 for anything else."""
    return shape[-2] if len(shape) > 3 else 1


@speeds_up(BatchMatMul)
def batch_matmul(op: Node, definition: Kernel) -> Kernel | None:
    chef: Any = op.chef
    if blockwise.blocks_of(op.input("rhs")) or op.output().type == INT32:
        return None
    if op.input("rhs").type == FLOAT32:
        multiply = _float_matrices(op)
    else:
        multiply = _hybrid_matrices(op) if is_hybrid_int8(op) else _integer_matrices(op)
    return lambda lhs, rhs: multiply(*chef.matrices(op, lhs, rhs))


def _float_matrices(op: Node) -> Kernel:
    if not op.input("rhs").is_constant:
        return lambda lhs, rhs: product_with(rhs)(lhs)
    product = product_with(op.value("rhs").swapaxes(-1, -2 if op.options["adj_y"] else -1))
    return lambda lhs, _: product(lhs)


def _hybrid_matrices(op: Node) -> Kernel:
    chef: Any = op.chef
    dtype = exact_dtype(255 * 128 * chef.matrix_shape(op, 0)[1])
    scales, asymmetric = op.input("rhs").scales.astype(np.float32), op.options["asymmetric_quantize_inputs"]

    def multiply(lhs: Array, rhs: Array) -> Array:
        rows = hybrid.quantize_rows(lhs, asymmetric)
        return (rows.steps @ rhs.astype(dtype)).astype(np.float32) * (rows.scales * scales)

    return multiply


def _integer_matrices(op: Node) -> Kernel:
    chef: Any = op.chef
    lhs_reach, rhs_reach = (abs(tensor.zero_point) - tensor.type.range[0] for tensor in op.inputs)
    largest = lhs_reach * rhs_reach * chef.matrix_shape(op, 0)[1]
    dtype, requantizer = exact_dtype(largest), chef.requantizer(op)
    lhs_zero, rhs_zero = (dtype.type(tensor.zero_point) for tensor in op.inputs)
    factor = requantizer.largest_scaled(np.ones(1))

    def multiply(lhs: Array, rhs: Array) -> Array:
        sums = ((lhs.astype(dtype) - lhs_zero) @ (rhs.astype(dtype) - rhs_zero)).astype(np.int64)
        overflow.warn_in_run(op, sums, factor)
        return requantizer.apply(sums)

    return multiply
