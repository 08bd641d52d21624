"""The delegate's hybrid kernels, which quantize float inputs at each run."""

import numpy as np

from chef.arithmetics.common import fused_activation
from chef.arithmetics.declarations import kernel
from chef.arithmetics.view import Op
from chef.model.types import FLOAT32, Array
from chef.numerics.sums import matmul


def is_hybrid(op: Op) -> bool:
    return op.input(op.chef.lead).type == FLOAT32 != op.input(1).type


def _is_in_blocks(op: Op) -> bool:
    quant = op.input(1).quant
    return quant is not None and quant.blocks is not None


@kernel("FullyConnected", when=lambda op: is_hybrid(op) and not _is_in_blocks(op))
def fully_connected(op: Op, x: Array, weights: Array, bias: Array | None) -> Array:
    """Hybrid: the sum is of the weights and of each row's steps, whatever asymmetric_quantize_inputs says.
    result = clamp(to_reals(sum, s, s_weights, bias)), where the row's steps and s are those of quantize_rows.

    Upstream: the qd8-f32-qc8w-gemm kernels, and those for qc4w and qc2w.
    """
    steps, scales = op.arithmetic.quantize_rows(op.chef.rows(op, x))
    sums = matmul(steps.astype(np.int64), weights.T.astype(np.int64))
    return _finished(op, sums, scales, bias).reshape(op.output().shape)


@kernel("Conv2D", "TransposeConv", when=is_hybrid)
def convolution(op: Op, *operands: Array) -> Array:
    """Hybrid: the sum is of the filter and of each image's steps. result = clamp(to_reals(sum, s, s_filter, bias)),
    where the steps and s are those of quantize_rows, with a whole image as a row.

    Upstream: the qd8-f32-qc8w-igemm kernels.
    """
    x, weights, bias = operands[op.chef.lead], operands[1], operands[-1]
    if not op.output().size:
        return np.empty(op.output().shape, np.float32)
    steps, scales = op.arithmetic.quantize_rows(x.reshape(len(x), -1))
    sums = op.chef.sums(op, steps.reshape(x.shape).astype(np.int64), weights.astype(np.int64))
    return _finished(op, sums, scales.reshape(-1, 1, 1, 1), bias)


@kernel("BatchMatMul", when=is_hybrid)
def batch_matmul(op: Op, lhs: Array, rhs: Array) -> Array:
    """Hybrid: the sum is of the rhs and of the steps of each row of the lhs, whatever asymmetric_quantize_inputs says.
    result = to_reals(sum, s, s_rhs, 0), where the row's steps and s are those of quantize_rows.

    Upstream: xnn_create_batch_matrix_multiply_nc_qd8_f32_qc8w.
    """
    lhs, rhs = op.chef.matrices(op, lhs, rhs)
    steps, scales = op.arithmetic.quantize_rows(lhs)
    return _finished(op, matmul(steps.astype(np.int64), rhs.astype(np.int64)), scales, None)


def _finished(op: Op, sums: Array, scales: Array, bias: Array | None) -> Array:
    offsets = np.zeros((), np.float32) if bias is None else bias.ravel()
    reals = op.arithmetic.to_reals(sums.astype(np.float32), scales, op.input(1).scales.astype(np.float32), offsets)
    return fused_activation.clamp(op.options.get(fused_activation.OPTION, "NONE"))(reals)
