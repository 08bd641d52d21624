"""XNNPACK's hybrid kernels, with their integer sums by BLAS."""

from typing import cast

from chef.arithmetics.declarations import OwnKernel
from chef.arithmetics.xnnpack import XNNPACK, hybrid
from chef.fast.blas import exact_dtype
from chef.fast.tape import AT_ONCE
from chef.fast.weighted import product_of
from chef.model.types import Array
from chef.numerics.sums import largest_sums
from chef.ops.base import Kernel, Node
from chef.ops.common.weighted_sum import WeightedSum
from chef.ops.tflite.fully_connected import FullyConnected


def hybrid_sums(op: Node, own: OwnKernel) -> Kernel | None:
    if own not in (hybrid.fully_connected, hybrid.convolution) or not (op.output().size and op.input(1).size):
        return None
    chef, weights, shape = cast(WeightedSum, op.chef), op.value(1), op.output().shape
    quantize_rows = cast(XNNPACK, op.arithmetic).quantize_rows
    product = product_of(op, weights.astype(exact_dtype(largest_sums(weights, chef.channel_axis, -255, 255).max())))
    by_image = own is hybrid.convolution and not hybrid.is_by_pixel(op)

    def run(*operands: Array) -> Array:
        x = chef.rows(op, operands[0]) if isinstance(chef, FullyConnected) else operands[chef.lead]
        steps, scales = quantize_rows(x.reshape(len(x), 1, 1, -1) if by_image else x)
        sums = product(AT_ONCE, steps.reshape(x.shape))
        sums += 0  # BLAS may give -0.0, which no integer is
        return hybrid.finished(op, sums, scales, operands[-1]).reshape(shape)

    return run
