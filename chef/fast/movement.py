"""The ops that move data. Each works out its shapes and indices once, and is then little more than one NumPy call."""

from itertools import accumulate, pairwise
from operator import itemgetter
from typing import Literal, cast

import numpy as np

from chef.fast.paths import speeds_up
from chef.model.types import Array
from chef.ops.base import Kernel, Node
from chef.ops.common.movement import inserted, zero_of
from chef.ops.tflite.indexing import Gather
from chef.ops.tflite.joining import Concatenation, Pack, needs_rescaling
from chef.ops.tflite.padding import MirrorPad, Pad
from chef.ops.tflite.reordering import Transpose
from chef.ops.tflite.reshaping import View
from chef.ops.tflite.slicing import Slice, StridedSlice
from chef.ops.tflite.space_blocks import BatchToSpaceND, SpaceToBatchND
from chef.ops.tflite.splitting import Split, Splitting, Unpack
from chef.ops.tflite.variables import VarHandle

_WHOLE = slice(None)


@speeds_up(View)
def view(op: Node, definition: Kernel) -> Kernel:
    shape = op.output().shape
    return lambda x, setting=None: x.reshape(shape)


@speeds_up(Transpose)
def transpose(op: Node, definition: Kernel) -> Kernel:
    axes = tuple(op.integers("perm"))
    return lambda x, perm: x.transpose(axes).copy()


@speeds_up(Slice)
def block(op: Node, definition: Kernel) -> Kernel:
    key = cast(Slice, op.chef).key(op)
    return lambda x, begin, size: x[key]


@speeds_up(StridedSlice)
def strided_slice(op: Node, definition: Kernel) -> Kernel:
    key = cast(StridedSlice, op.chef).key(op)
    return lambda x, begin, end, strides: x[key]


@speeds_up(Splitting)
def split(op: Node, definition: Kernel) -> Kernel | None:
    chef = cast(Splitting, op.chef)
    axis = chef.axis(op)
    cuts = pairwise(accumulate(chef.lengths(op, axis), initial=0))
    if not (keys := [(_WHOLE,) * axis + (slice(*cut),) for cut in cuts]):
        return None
    parts = itemgetter(*keys)
    return (lambda axis, x: parts(x)) if isinstance(chef, Split) else lambda x, size_splits, axis: parts(x)


@speeds_up(Unpack)
def unpack(op: Node, definition: Kernel) -> Kernel | None:
    before = (_WHOLE,) * (op.options["axis"] % op.input().rank)
    return itemgetter(*[(*before, place, ...) for place in range(len(op.results))]) if op.results else None


@speeds_up(Concatenation)
def concatenation(op: Node, definition: Kernel) -> Kernel | None:
    """uint8 is rescaled by a table for each input."""
    axis, result, chef = op.options["axis"], op.output(), cast(Concatenation, op.chef)
    if not op.input().rank:
        return None
    if not any(needs_rescaling(part, result) for part in op.inputs):
        return lambda *parts: np.concatenate(parts, axis)
    tables = [
        chef.rescaled(np.arange(256, dtype=np.uint8), part, result) if needs_rescaling(part, result) else None
        for part in op.inputs
    ]
    return lambda *parts: np.concatenate([x if t is None else t.take(x) for x, t in zip(parts, tables)], axis)


@speeds_up(Pack)
def pack(op: Node, definition: Kernel) -> Kernel:
    axis = op.options["axis"] % op.output().rank
    shape = inserted(op.input().shape, axis, 1)
    return lambda *parts: np.concatenate([x.reshape(shape) for x in parts], axis)


@speeds_up(Pad)
def pad(op: Node, definition: Kernel) -> Kernel:
    shape, inside = op.output().shape, cast(Pad, op.chef).inside(op)
    zero = None if op.optional("constant_values") else zero_of(op.output())

    def run(x: Array, paddings: Array, value: Array | None) -> Array:
        result = np.empty(shape, x.dtype)
        result[...] = zero if value is None else value.reshape(())
        result[inside] = x
        return result

    return run


@speeds_up(MirrorPad)
def mirror_pad(op: Node, definition: Kernel) -> Kernel | None:
    """The places along each axis are padded once, and then picked."""
    if not op.output().size:
        return None
    mode: Literal["reflect", "symmetric"] = "reflect" if op.options["mode"] == "REFLECT" else "symmetric"
    axes = enumerate(zip(op.input().shape, cast(MirrorPad, op.chef).widths(op)))
    sources = {axis: np.pad(np.arange(size), pair, mode) for axis, (size, pair) in axes if any(pair)}

    def run(x: Array, paddings: Array) -> Array:
        for axis, places in sources.items():
            x = x.take(places, axis)
        return x

    return run


@speeds_up(SpaceToBatchND)
def space_to_batch(op: Node, definition: Kernel) -> Kernel:
    tiles, zero = cast(SpaceToBatchND, op.chef).tiles(op), zero_of(op.output())
    return lambda x, block_shape, paddings: tiles.to_batch(x, zero)


@speeds_up(BatchToSpaceND)
def batch_to_space(op: Node, definition: Kernel) -> Kernel:
    tiles = cast(BatchToSpaceND, op.chef).tiles(op)
    return lambda x, block_shape, crops: tiles.to_space(x)


@speeds_up(Gather)
def gather(op: Node, definition: Kernel) -> Kernel | None:
    """The definition gets the indices that are out of range, and names one."""
    (axis, batch_dims), result, given = cast(Gather, op.chef).axes(op), op.output(), op.input("indices")
    if batch_dims or not result.size or not result.rank:
        return None
    if given.is_constant:  # `shapes` has checked them
        return lambda x, indices: x.take(indices, axis)
    size = op.input().shape[axis]
    if given.size == 1:
        return lambda x, index: x.take(index, axis) if 0 <= index.item() < size else definition(x, index)
    # Read without its sign, a negative index lies past the end.
    unsigned, end = np.dtype(f"u{given.type.dtype.itemsize}"), min(size, given.type.range[1] + 1)
    return lambda x, indices: x.take(indices, axis) if indices.view(unsigned).max() < end else definition(x, indices)


@speeds_up(VarHandle)
def variable_handle(op: Node, definition: Kernel) -> Kernel:
    handle = definition()
    return lambda: handle
