"""Reads a flatbuffer into dicts, by the schema table and within its bounds.

Enums become names, numeric vectors tuples, byte vectors views of the file, and unions (table name, dict or None).
"""

import struct
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from chef import files, limits
from chef.errors import ChefError
from chef.schemas import tflite
from chef.schemas.schema import Schema

Table = dict[str, Any]

_uint = struct.Struct("<I").unpack_from
_int = struct.Struct("<i").unpack_from
_LARGE = 1 << 18


class Corrupt(ChefError):
    """The bytes are not a whole flatbuffer; `path` collects the fields that led there."""

    def __init__(self, problem: str) -> None:
        super().__init__(problem)
        self.path: list[str] = []

    def __str__(self) -> str:
        return f"{''.join(reversed(self.path)).lstrip('.') or 'the root table'} {self.args[0]}"


class VectorFormats(dict[int, struct.Struct]):
    """By length, the format of a vector of one scalar type."""

    def __init__(self, head: str, code: str) -> None:
        self.head, self.code = head, code

    def __missing__(self, length: int) -> struct.Struct:
        return self.setdefault(length, struct.Struct(f"{self.head}{length}{self.code}"))


class _Layout(NamedTuple):
    """How to read every table of one type that has one vtable."""

    unpack: Callable[[memoryview, int], tuple[Any, ...]]
    size: int
    names: tuple[str, ...]
    defaults: Table
    enums: tuple[tuple[str, dict[int, str]], ...]
    children: tuple[tuple[str, int, Any], ...]  # with a function from a position to the value
    unions: tuple[tuple[str, int | None, str], ...]


@lru_cache(maxsize=512)  # small models have the same few, and parsing them would take half of the time
def _parsed_vtable(schema: Schema, name: str, vtable: bytes) -> _Layout:
    """Each child has its kind in place of a function that reads it."""
    _, _, *slots = struct.unpack(f"<{len(vtable) // 2}H", vtable)
    offsets = {slot: offset for slot, offset in enumerate(slots) if offset}
    defaults = dict(schema.defaults(name))
    present: list[tuple[int, str, str]] = []
    enums, children, unions = [], [], []
    for field, (slot, kind, _) in schema.tables[name].items():
        offset = offsets.pop(slot, None)
        if kind in schema.unions and (tag := offsets.pop(slot - 1, None)):
            present.append((tag, "B", field + "_type"))
            unions.append((field, offset, kind))
        elif offset is None or kind in schema.unions:
            continue
        elif kind in schema.enums:
            enums.append((field, schema.names_by_number(kind)))
        elif kind not in schema.scalars:
            children.append((field, offset, kind))
        if offset is not None:
            present.append((offset, schema.scalars.get(kind, "I"), field))
    if offsets and not schema.is_partial:
        raise Corrupt(f"has field {min(offsets)} of {name}, which is newer than chef's schema, or corrupt")
    present.sort()
    pattern, size = "<4x", 4
    for offset, code, field in present:
        if offset < size:
            raise Corrupt(f"is corrupt: its field {field} overlaps another")
        pattern += f"{offset - size}x{code}"
        size = offset + struct.calcsize(code)
    names = tuple(field for _, _, field in present)
    return _Layout(struct.Struct(pattern).unpack_from, size, names, defaults, (*enums,), (*children,), (*unions,))


class FlatReader:
    def __init__(self, data: memoryview, streamed: Collection[str] = (), schema: Schema = tflite.SCHEMA) -> None:
        """A vector of the tables `streamed` is an iterator, which reads each when it is asked for."""
        self.data = data
        self._streamed, self._schema = streamed, schema
        self.end = 8  # of the last byte reached
        self._size = len(data)
        self._offsets_in = self._numbers("I")
        self._layouts: dict[tuple[str, int], _Layout] = {}
        # Without sharing, each table takes a four-byte offset and each vector its own bytes.
        self._tables_left = self._size // 4 + 1000
        self._bytes_left = limits.EXPANSION * self._size + (1 << 20)

    def root(self, name: str) -> Table:
        return self._table(name, _uint(self.data, 0)[0])

    def view(self, start: int, size: int) -> memoryview:
        self._reach(start, size)
        return self.data[start : start + size]

    def repeat(self, size: int) -> None:
        """Count bytes that the file has once, and that a recipe or the writer repeats at every use."""
        self._reach(0, size)

    def _reach(self, start: int, size: int) -> None:
        end = start + size
        if end > self.end:
            if end > self._size:
                raise Corrupt(f"ends at byte {end:,} of a file of {self._size:,}: it is truncated or corrupt")
            self.end = end
        self._bytes_left -= size
        if self._bytes_left < 0:
            times = f"{limits.EXPANSION} times the file's size"
            raise limits.LimitError(f"shared or overlapping offsets pass the expansion limit of {times}")

    def _table(self, name: str, position: int) -> Table:
        data = self.data
        self._tables_left -= 1
        if self._tables_left < 0:
            raise limits.LimitError(
                "shared offsets pass the expansion limit of one table for every 4 bytes of the file"
            )
        if position + 4 > self._size:
            self._reach(position, 4)
        vtable = position - _int(data, position)[0]
        layout = self._layouts.get((name, vtable)) or self._layout(name, vtable)
        unpack, size, names, defaults, enums, children, unions = layout
        if position + size > self.end:
            self._reach(position, size)
        table = defaults.copy()
        table.update(zip(names, unpack(data, position)))
        for field, members in enums:
            table[field] = members.get(table[field], table[field])
        try:
            for field, offset, read in children:
                table[field] = read(position + offset + table[field])
            for field, value_offset, union in unions:
                target = None if value_offset is None else position + value_offset + table[field]
                table[field] = self._union(union, table.pop(field + "_type"), target)
        except Corrupt as error:
            error.path.append(f".{field}")
            raise
        return table

    def _union(self, union: str, tag: int, position: int | None) -> tuple[str, Table | None] | None:
        member = self._schema.names_by_number(union).get(tag)
        if not tag or (not member and self._schema.is_partial):
            return None
        if not member:
            raise Corrupt(f"is member {tag} of {union}, which is newer than chef's schema, or corrupt")
        return member, None if position is None else self._table(member, position)

    def _layout(self, name: str, vtable: int) -> _Layout:
        if vtable < 0:
            raise Corrupt(f"is corrupt: the vtable of this {name} lies before the file")
        size = int.from_bytes(self.view(vtable, 2), "little")
        if size < 4 or size % 2:
            raise Corrupt(f"is corrupt: the vtable of this {name} has a size of {size}")
        layout = _parsed_vtable(self._schema, name, bytes(self.view(vtable, size)))
        if children := tuple((field, offset, self._reader(kind)) for field, offset, kind in layout.children):
            layout = _Layout(*layout[:5], children, layout.unions)
        self._layouts[name, vtable] = layout
        return layout

    def _reader(self, kind: str) -> Callable[[int], Any]:
        element, schema = kind[1:-1], self._schema
        if kind == "string":
            return self._string
        if kind == "[ubyte]":
            return self._bytes
        if kind in schema.tables:
            return lambda position: self._table(kind, position)
        if element in schema.tables:
            hold = iter if element in self._streamed else list
            return lambda position: hold(self._tables(element, position))
        numbers = self._numbers(schema.scalars[element])
        if element in schema.enums:
            return lambda position: tuple(schema.names_by_number(element).get(n, n) for n in numbers(position))
        return numbers

    def _length(self, position: int, width: int, terminator: int = 0) -> int:
        if position + 4 > self._size:
            self._reach(position, 4)
        length: int = _uint(self.data, position)[0]
        self._reach(position + 4, length * width + terminator)
        return length

    def _bytes(self, position: int) -> memoryview:
        length = self._length(position, 1)
        if length > _LARGE:  # reading a length maps the pages around it, which adds up over many weights
            files.release(self.data)
        return self.data[position + 4 : position + 4 + length]

    def _string(self, position: int) -> str:
        end = position + 4 + self._length(position, 1, terminator=1)
        return str(self.data[position + 4 : end], "utf-8", "surrogateescape")

    def _numbers(self, code: str) -> Callable[[int], tuple[Any, ...]]:
        data, width, by_length = self.data, struct.calcsize(code), VectorFormats("<4x", code)

        def read(position: int) -> tuple[Any, ...]:
            if position + 4 > self._size:
                self._reach(position, 4)
            length = _uint(data, position)[0]
            self._reach(position + 4, length * width)
            return by_length[length].unpack_from(data, position)

        return read

    def _tables(self, name: str, position: int) -> Iterator[Table]:
        for index, offset in enumerate(self._offsets_in(position)):
            position += 4
            try:
                yield self._table(name, position + offset)
            except Corrupt as error:
                error.path.append(f"[{index}]")
                raise
