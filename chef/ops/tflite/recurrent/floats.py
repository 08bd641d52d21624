"""Products and activations of the float and hybrid forms."""

import numpy as np

from chef.model import Tensor
from chef.model.types import FLOAT32, Array
from chef.numerics.hybrid import quantize_rows, signed
from chef.numerics.sums import matmul
from chef.ops.tflite.recurrent.direction import Direction


def real_weights(tensor: Tensor, weights: Array) -> Array:
    """Of the weights that hybrid kernels turn back into floats."""
    return weights if tensor.type == FLOAT32 else signed(weights) * np.float32(tensor.scale)


def product(direction: Direction, name: str, rows: Array) -> Array:
    """rows @ weights.T, for the weights of that name. A vector stands for a diagonal matrix."""
    tensor, weights = direction.tensor(name), direction.values[name]
    if tensor.type == FLOAT32:
        return rows * weights if weights.ndim == 1 else matmul(rows, weights.T)
    steps, scales = quantize_rows(
        rows, direction.op.options["asymmetric_quantize_inputs"], direction.op.arithmetic.round_hybrid_input
    )
    sums = matmul(steps.astype(np.int64), signed(weights).astype(np.int64).T)
    return sums.astype(np.float32) * (scales * np.float32(tensor.scale))


def logistic(values: Array) -> Array:
    return np.float32(1) / (np.float32(1) + np.exp(-values))
