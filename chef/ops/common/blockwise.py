"""Constants that are quantized in blocks, each with its own scale and zero point.

Blocks have a `block_shape`, and the last along an axis may be cut short. An older form has only a `block_size`, which
runs along the last axis.
"""

import math

import numpy as np

from chef import limits
from chef.errors import Invalid, Unsupported
from chef.model import Blocks, Tensor
from chef.model.types import FLOAT32, INT2, INT4, INT8, INT16, INT32, UINT4, UINT8, Array, DTypeLike, Shape
from chef.numerics.fixed_point import round_half_away

STORED_TYPES = (INT2, INT4, UINT4, INT8, UINT8, INT16)
ZERO_POINT_TYPES = (FLOAT32, INT8, INT16, INT32)


def blocks_of(tensor: Tensor) -> Blocks | None:
    return tensor.quant.blocks if tensor.quant and tensor.type.is_integer else None


def has_block_shape(tensor: Tensor) -> bool:
    return bool((blocks := blocks_of(tensor)) and blocks.block_shape)


def check(tensor: Tensor, blocks: Blocks) -> None:
    if blocks.table != "BlockwiseQuantization" or tensor.type not in STORED_TYPES:
        raise Unsupported(f"there is no kernel for {tensor} with {blocks.table}")
    if not (blocks.scales and blocks.scales.type.is_float):
        raise Invalid(f"the blocks of {tensor} need a tensor of floats for their scales")
    if (zeros := blocks.zero_points) and not (zeros.type.is_float or zeros.type.is_integer):
        raise Invalid(f"the block zero points of {tensor} must be numbers, not {zeros}")


def check_fit(tensor: Tensor, blocks: Blocks) -> None:
    """The scales and zero points are constants, with a value for each block."""
    for parameters in filter(None, (blocks.scales, blocks.zero_points)):
        _grid(parameters, tensor, blocks)


def real_values(tensor: Tensor, blocks: Blocks, stored: Array) -> Array:
    """In float64."""
    limits.check_tensor_bytes(8 * tensor.size, f"the real values of {tensor}")
    return dequantized(tensor, blocks, stored, np.float64)


def dequantized(tensor: Tensor, blocks: Blocks, stored: Array, dtype: DTypeLike, rows: Array | None = None) -> Array:
    """(stored - zero point) * scale in `dtype`, of all values or of the given rows."""
    real = (stored if rows is None else stored[rows]).astype(dtype)
    if blocks.zero_points:
        real -= _spread(blocks.zero_points, tensor, blocks, rows, dtype)
    if blocks.scales:
        real *= _spread(blocks.scales, tensor, blocks, rows, dtype)
    return real


def requantize(steps: Array, result: Tensor, bounds: tuple[int, int]) -> Array:
    """Kernels with such weights work in float64, and round once."""
    return np.clip(round_half_away(steps) + result.zero_point, *bounds).astype(result.type.dtype)


def _spread(parameters: Tensor, tensor: Tensor, blocks: Blocks, rows: Array | None, dtype: DTypeLike) -> Array:
    """From one value for each block to one for each element. An axis of 1 stays so, and broadcasts."""
    grid = _grid(parameters, tensor, blocks)
    for axis, (size, side) in enumerate(zip(tensor.shape, _block_shape(tensor, blocks))):
        if grid.shape[axis] > 1:
            places = np.arange(size) if axis or rows is None else rows
            grid = grid.take(places // side, axis).astype(dtype, copy=False)
    return grid.astype(dtype, copy=False)


def _block_shape(tensor: Tensor, blocks: Blocks) -> Shape:
    if not blocks.block_shape:
        if blocks.block_size < 1 or not tensor.shape or tensor.shape[-1] % blocks.block_size:
            raise Invalid(f"the rows of {tensor} do not split into blocks of {blocks.block_size}")
        return (1,) * (tensor.rank - 1) + (blocks.block_size,)
    if len(blocks.block_shape) != tensor.rank or min(blocks.block_shape) < 1:
        raise Invalid(f"the block_shape of {tensor} must be {tensor.rank} sizes, not {list(blocks.block_shape)}")
    return blocks.block_shape


def _grid(parameters: Tensor, tensor: Tensor, blocks: Blocks) -> Array:
    """The scales or zero points, with a size for each axis that is its number of blocks, or 1."""
    sides = _block_shape(tensor, blocks)
    counts = tuple(-(-size // side) for size, side in zip(tensor.shape, sides))
    if not parameters.is_constant and parameters.size:
        raise Unsupported(f"the blocks of {tensor} need {parameters} to be a constant")
    values = parameters.values()
    if not blocks.block_shape and values.size == math.prod(counts):
        values = values.reshape(counts)
    if values.ndim != tensor.rank or any(given not in (1, count) for given, count in zip(values.shape, counts)):
        raise Invalid(f"{tensor} has {list(counts)} blocks, which {parameters} does not fit")
    return values
