"""Products and activations of the float and hybrid forms."""

from collections.abc import Callable, Sequence

import numpy as np

from chef.model.types import FLOAT32, Array
from chef.numerics import blas
from chef.numerics.hybrid import HybridMatrix, quantize_rows, signed
from chef.ops.base import Node

Function = Callable[[Array], Array]


def real_weights(op: Node, role: str) -> Array:
    """Of the weights that hybrid kernels turn back into floats."""
    if op.input(role).type == FLOAT32:
        return op.value(role)
    return signed(op.value(role)) * np.float32(op.input(role).scale)


def product(op: Node, roles: Sequence[str]) -> Function:
    """Multiplies rows by each matrix, and lays the results side by side. A vector stands for a diagonal matrix."""
    tensors = [op.input(role) for role in roles]
    if any(tensor.rank == 1 for tensor in tensors):
        parts = [op.value(role).__mul__ if op.input(role).rank == 1 else product(op, [role]) for role in roles]
        return lambda rows: np.concatenate([part(rows) for part in parts], axis=-1)
    stacked = np.concatenate([op.value(role) for role in roles])
    if stacked.dtype == np.float32:
        return blas.product_with(stacked.T)
    scales = np.repeat([tensor.scale for tensor in tensors], [tensor.shape[0] for tensor in tensors])
    matrix, asymmetric = HybridMatrix(stacked, scales), op.options["asymmetric_quantize_inputs"]
    return lambda rows: matrix.times(quantize_rows(rows, asymmetric))


def logistic(values: Array) -> Array:
    return np.float32(1) / (np.float32(1) + np.exp(-values))
