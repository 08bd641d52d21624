"""Elementwise ops on narrow integers, as tables. A chain of them, with floats on the way or not, is one table."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np

from chef.errors import OpError
from chef.fast.tape import Tape
from chef.fast.values import Constant, Held, Value
from chef.model.types import Array, Shape
from chef.ops.base import Kernel, Node

_INDEX = np.dtype("<i8")
_INDEX_BYTES = 2  # of all sources together
_BAND = 1 << 15


class Lookup(Value):
    """`table` has an axis for each source, along which lie all values of its type, in the order of their bits."""

    def __init__(self, shape: Shape, sources: list[Value], table: Array) -> None:
        super().__init__(shape, table.dtype)
        self.sources, self.table = sources, table

    def parts(self) -> Iterable[Value]:
        return self.sources

    def make(self, tape: Tape, offset: int) -> Held:
        """The low bits of the sources are the index, so an offset of theirs only rotates the table."""
        sources = [source.held(tape) for source in self.sources]
        table = np.roll(self.table, [-source.offset for source in sources], range(len(sources))).ravel()
        if offset and self.dtype.itemsize == 1 and abs(offset) < 256:
            table = table.astype(np.int16) - np.int16(offset)
            table = table.astype(np.uint8) if 0 <= table.min() <= table.max() < 256 else table
        else:
            offset = 0
        result = tape.buffer(self.shape, table.dtype)
        arrays = [np.broadcast_to(source.array, self.shape) for source in sources]
        for band in _bands(self.shape):
            with tape.scratch():
                index = _index(tape, [array[band] for array in arrays], sources[0].dtype.itemsize)
                tape.call(table.take, index, None, result[band], "wrap")
        return Held(result, self.dtype, offset)


def _index(tape: Tape, arrays: list[Array], width: int) -> Array:
    """Each array writes the low `width` bytes of its values into bytes of its own, and the rest stay 0."""
    shape, size = arrays[0].shape, arrays[0].size
    index = tape.framed((size, _INDEX.itemsize), np.uint8, (slice(None), slice(0, len(arrays) * width)))
    lanes = index.view(f"<u{width}").reshape(*shape, -1)
    for place, array in enumerate(reversed(arrays)):
        tape.copy(lanes[..., place], array)
    return index.view(_INDEX).reshape(shape)


def _bands(shape: Shape) -> list[tuple[Any, ...]]:
    """Contiguous parts of an array, small enough for their index to stay in the cache."""
    size = 1
    for axis in reversed(range(len(shape))):
        if size * shape[axis] > _BAND:
            parts = [slice(start, start + _BAND // size) for start in range(0, shape[axis], _BAND // size)]
            return [(*before, part) for before in np.ndindex(shape[:axis]) for part in parts]
        size *= shape[axis]
    return [(...,)]


def tabulate(op: Node, operands: list[Value | None]) -> Lookup | None:
    """The op's own definition fills the table, so it is exact wherever a result does not depend on its place."""
    own = op.arithmetic.own_kernel(op)
    if not op.chef.elementwise or (own and not own.pointwise) or len(op.results) != 1:
        return None
    if any(tensor.scales.size > 1 or tensor.type.bits < 8 for tensor in (*op.inputs, op.output())):
        return None
    definition = partial(own.function, op) if own else op.chef.prepare(op)
    varying = [x for x in operands if x and not _is_scalar(x)]
    through = [source for x in varying for source in (x.sources if isinstance(x, Lookup) else [x])]
    for sources in (list(dict.fromkeys(through)), list(dict.fromkeys(varying))):
        if _can_index(sources) and (table := _table(op, definition, operands, sources)) is not None:
            return Lookup(op.output().shape, sources, table)
    return None


def _can_index(sources: list[Value]) -> bool:
    return all(x.dtype.kind in "iu" for x in sources) and 0 < sum(x.dtype.itemsize for x in sources) <= _INDEX_BYTES


def _is_scalar(x: Value) -> bool:
    return isinstance(x, Constant) and x.array.size == 1


def _table(op: Node, definition: Kernel, operands: list[Value | None], sources: list[Value]) -> Array | None:
    """None if the op refuses some of the values."""
    every = (np.arange(256**x.dtype.itemsize).astype(x.dtype) for x in sources)
    axes = dict(zip(sources, np.ix_(*every)))

    def values(x: Any) -> Array:
        if x in axes:
            return axes[x]
        if isinstance(x, Lookup):
            return x.table[*(axes[source].view(f"u{source.dtype.itemsize}") for source in x.sources)]
        return x.array.reshape(1)

    try:
        table = definition(*map(values, operands))
    except OpError:
        return None
    return np.broadcast_to(table, [axis.size for axis in axes.values()])
