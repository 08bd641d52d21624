"""Weights that are stored in a special way, for a `draw`."""

import math

from chef.model import Blocks, Buffer, Quantization, Tensor
from chef.model.packing import pack
from chef.model.sparsity import Dimension, compress_rows
from chef.model.types import FLOAT16, FLOAT32, INT8, UINT8, Array, Shape, TensorType
from chef.ops.common import blockwise
from chef.ops.drawing import Draw, Operand

_SIDES = (1, 2, 3, 4, 8, 16, 32)


def signed_in_uint8(shape: Shape) -> Operand:
    """As old converters wrote hybrid weights."""

    def relabel(tensor: Tensor) -> None:
        tensor.type, tensor.buffer = UINT8, Buffer(pack(tensor.values(), INT8))

    return Operand(shape, INT8, constant=True, per_channel=False, symmetric=True, edit=relabel)


def sparse(draw: Draw, shape: Shape, run: int) -> Operand:
    """A matrix that stores only some of the runs of `run` values in each row."""
    kept = draw.array((shape[0], shape[1] // run), 0, 9) < draw.choice([5, 2, 9])
    kept.flat[draw.below(kept.size)] = True
    layout = compress_rows(kept)
    if run > 1:
        layout = layout._replace(
            traversal_order=(0, 1, 2), block_map=(1,), dimensions=(*layout.dimensions, Dimension("DENSE", run))
        )

    def thin_out(tensor: Tensor) -> None:
        tensor.buffer, tensor.sparsity = Buffer(pack(tensor.values()[kept.repeat(run, 1)], tensor.type)), layout

    return Operand(shape, constant=True, edit=thin_out)


def with_block_shape(draw: Draw, shape: Shape, depth: int = 1) -> Operand:
    """Sums of `depth` terms stay moderate. Now and then, scales or zero points are the same all along an axis."""
    kind = draw.choice(blockwise.STORED_TYPES)
    sides = tuple(draw.choice([side for side in _SIDES if side < 2 * size]) for size in shape)

    def grid() -> Shape:
        return tuple(1 if draw.chance(0.2) else -(-size // side) for size, side in zip(shape, sides))

    scales = Tensor.constant("scales", _scales(draw, grid(), kind, depth), draw.choice([FLOAT32, FLOAT16]))
    zeros = None
    if zero_type := draw.choice([None, *blockwise.ZERO_POINT_TYPES], (3, 1, 1, 1, 1)):
        middle = min(sum(kind.range) // 2, 120)
        zeros = Tensor.constant("zero_points", middle + draw.array(grid(), -4, 4) / 2, zero_type)
    return _in_blocks(draw, shape, kind, Blocks(scales, zeros, block_shape=sides))


def with_block_size(draw: Draw, shape: Shape, kind: TensorType, depth: int = 1) -> Operand:
    """A matrix whose rows are a multiple of 32 long."""
    size = draw.choice([size for size in (32, 64, 96, 128) if not shape[1] % size])
    scales = _scales(draw, (shape[0], shape[1] // size), kind, depth)
    return _in_blocks(draw, shape, kind, Blocks(Tensor.constant("scales", scales, FLOAT16), None, size))


def _scales(draw: Draw, grid: Shape, kind: TensorType, depth: int) -> Array:
    """With few bits, so that float16 holds them."""
    return draw.array(grid, 4, 15) * 2.0 ** max(-2 - kind.bits - round(math.log2(depth) / 2), -24)


def _in_blocks(draw: Draw, shape: Shape, kind: TensorType, blocks: Blocks) -> Operand:
    values = draw.array(shape, *kind.range)
    return Operand(shape, kind, values=values, constant=True, quant=Quantization(blocks=blocks), edit=lambda _: None)
