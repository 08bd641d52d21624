"""Elementwise ops on narrow integers, as tables. A chain of them, with floats on the way or not, is one table."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np

from chef.errors import OpError
from chef.fast.tape import AT_ONCE, Tape
from chef.fast.values import Constant, Held, Value
from chef.model.types import Array, Shape
from chef.ops.base import Kernel, Node
from chef.ops.common.blockwise import blocks_of
from chef.ops.common.elementwise import Elementwise

_INDEX_BYTES = 2  # of all sources together
_BAND = 1 << 13


class Lookup(Value):
    """`table` has an axis for each source, along which lie all values of its type, in the order of their bits."""

    def __init__(self, shape: Shape, sources: list[Value], table: Array) -> None:
        super().__init__(shape, table.dtype)
        self.sources, self.table = sources, table

    def parts(self) -> Iterable[Value]:
        return self.sources

    def make(self, tape: Tape, offset: int) -> Held:
        """The index is made of the sources as they are held, and the table is put in that order."""
        sources = [source.held(tape) for source in self.sources]
        pairs = zip(_every_value(self.sources), sources)
        every = [Held(values.astype(np.int64) - x.offset, x.dtype, x.offset) for values, x in pairs]
        table = np.empty(self.table.size, self.dtype)
        table[_index(AT_ONCE, every, self.table.shape)] = self.table
        if offset and self.dtype.itemsize == 1 and abs(offset) < 256:
            table = table.astype(np.int16) - np.int16(offset)
            table = table.astype(np.uint8) if 0 <= table.min() <= table.max() < 256 else table
        else:
            offset = 0
        index, result = _index(tape, sources, self.shape).reshape(-1), tape.buffer(self.shape, table.dtype)
        for start in range(0, index.size, _BAND):  # `take` makes a wide copy of its index
            band = slice(start, start + _BAND)
            tape.call(table.take, index[band], None, result.reshape(-1)[band], "wrap")
        return Held(result, self.dtype, offset)


def _index(tape: Tape, sources: list[Held], shape: Shape) -> Array:
    """The low bits of one source, or of 256 * first + second. As each has 256 values in a row, no two pairs meet."""
    width = sum(source.dtype.itemsize for source in sources)
    signed, unsigned = np.dtype(f"i{width}"), np.dtype(f"u{width}")
    arrays = [(x.array if x.array.itemsize == width else x.converted(tape, x.offset, signed)) for x in sources]
    if len(arrays) == 1:
        return tape.contiguous(np.broadcast_to(arrays[0].view(unsigned), shape), unsigned)
    first, second = (array.view(unsigned) for array in arrays)
    index = tape.buffer(shape, unsigned)
    raised = index if first.shape == shape else tape.buffer(first.shape, unsigned)
    tape.call(np.left_shift, first, np.array(8, unsigned), raised)
    tape.call(np.add, raised, second, index)
    return index


def _every_value(sources: list[Value]) -> tuple[Array, ...]:
    return np.ix_(*(np.arange(256**x.dtype.itemsize).astype(x.dtype) for x in sources))


def can_tabulate(op: Node) -> bool:
    """Its results depend on values alone, and not on their places. Plain integers are quick, and a shift may warn."""
    chef, own = op.chef, op.arithmetic.own_kernel(op)
    if not isinstance(chef, Elementwise) or (own and not own.pointwise):
        return False
    is_simple = all(x.scales.size <= 1 and not blocks_of(x) and x.type.bits >= 8 for x in (*op.inputs, op.output()))
    return is_simple and (chef.is_quantized(op) or chef.converts or op.input().type.is_float)


def tabulate(op: Node, operands: list[Value | None]) -> Lookup | None:
    """The op's own definition fills the table. None if the operands come from more than 16 bits."""
    own = op.arithmetic.own_kernel(op)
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
    axes = dict(zip(sources, _every_value(sources)))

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
