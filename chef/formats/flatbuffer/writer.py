"""Writes dicts, as the flat reader gives them, as a flatbuffer: front to back, with byte vectors last and uncopied."""

import struct
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from chef import limits
from chef.errors import ChefError, shortened, suggest
from chef.files import Bytes
from chef.formats.flatbuffer.reader import VectorFormats
from chef.schemas.tflite import ENUMS, SCALARS, TABLES, UNIONS

ALIGNMENT = 16
MAX_SIZE = (1 << 31) - 1

_put_uint = struct.Struct("<I").pack_into
_uint = struct.Struct("<I").pack
_PADDING = [bytes(size) for size in range(ALIGNMENT)]

# Writes the child and gives its position, or None for a byte vector, which comes last.
_ChildWriter = Callable[["FlatWriter", Any], int | None]


class TooLarge(ChefError):
    """The content does not fit a flatbuffer's 31-bit offsets."""


class _Layout(NamedTuple):
    """How to write every table of one type that has one set of fields."""

    vtable: bytes
    pack: Callable[..., bytes]
    alignment: int
    scalars: tuple[str, ...]
    enums: tuple[tuple[int, dict[str, int]], ...]  # by place among the scalars
    children: tuple[tuple[str, int, _ChildWriter], ...]


class FlatWriter:
    """Every key of a dict is written, so leaving out a default is the caller's choice.

    A union is two keys: `field_type`, its tag, and `field`, a (table name, dict).
    """

    def __init__(self) -> None:
        self._out = bytearray(8)
        self._vtables: dict[bytes, int] = {}
        self._blobs: list[tuple[int, Bytes]] = []

    def finish(self, name: str, root: dict[str, Any], identifier: bytes) -> list[Bytes]:
        """The pieces of the file, in order."""
        out = self._out
        position = self._table(root, name)
        out[:8] = _uint(position) + identifier
        pieces: list[Bytes] = [out]
        size = len(out)
        for field, blob in self._blobs:
            padding = _PADDING[-(size + 4) % ALIGNMENT]
            size += len(padding)
            if size + 4 + len(blob) > MAX_SIZE - ALIGNMENT:
                raise TooLarge("the model's tables and metadata pass the flatbuffer limit of 2 GB")
            _put_uint(out, field, size - field)
            pieces += (padding + _uint(len(blob)), blob)
            size += 4 + len(blob)
        return [*pieces, _PADDING[-size % 4]]

    def _table(self, table: dict[str, Any], name: str) -> int:
        out = self._out
        vtable, pack, alignment, scalars, enums, children = _layout(name, tuple(table))
        if (vtable_position := self._vtables.get(vtable)) is None:
            out += _PADDING[len(out) % 2]
            vtable_position = self._vtables[vtable] = len(out)
            out += vtable
        position = len(out)
        if padding := -(position + 4) % alignment:
            out += _PADDING[padding]
            position += padding
        try:
            values = [*map(table.__getitem__, scalars)]
            for place, numbers in enums:
                values[place] = numbers.get(values[place], values[place])
            out += pack(position - vtable_position, *values)
            for field, offset, write in children:
                offset += position
                if (child := write(self, table[field])) is None:
                    self._blobs.append((offset, table[field]))
                else:
                    _put_uint(out, offset, child - offset)
        except (struct.error, OverflowError, UnicodeError) as error:
            raise ChefError(f"a {name} cannot hold {shortened(str(table), 300)}: {error}") from None
        return position

    def _string(self, text: str) -> int:
        out, encoded = self._out, text.encode("utf-8", "surrogateescape")
        out += _PADDING[-len(out) % 4]
        position = len(out)
        out += _uint(len(encoded)) + encoded + b"\0"
        return position

    def _tables(self, tables: Sequence[dict[str, Any]], name: str) -> int:
        out = self._out
        out += _PADDING[-len(out) % 4]
        field = position = len(out)
        out += _uint(len(tables)) + bytes(4 * len(tables))
        for table in tables:
            field += 4
            _put_uint(out, field, self._table(table, name) - field)
        return position


@cache
def _layout(name: str, keys: tuple[str, ...]) -> _Layout:
    fields = {key: (slot, kind) for key, (slot, kind, _) in TABLES[name].items()}
    fields |= {f"{key}_type": (slot - 1, "ubyte") for key, (slot, kind) in fields.items() if kind in UNIONS}
    if unknown := [key for key in keys if key not in fields]:
        raise ChefError(f'{name} has no field "{unknown[0]}"{suggest(unknown[0], fields)}')
    widths = {key: struct.calcsize(SCALARS.get(fields[key][1], "I")) for key in keys}
    offsets = [0] * (1 + max((fields[key][0] for key in keys), default=-1))
    pattern, size = "<i", 4
    scalars, children = [], []
    # Widest first keeps every field aligned with no padding; then by slot, so that key order changes no byte.
    for key in sorted(keys, key=lambda key: (-widths[key], fields[key][0])):
        slot, kind = fields[key]
        offsets[slot] = size
        if kind in SCALARS:
            scalars.append(key)
        else:
            children.append((key, size, _child_writer(kind)))
        pattern += SCALARS.get(kind, "4x")
        size += widths[key]
    vtable = struct.pack(f"<{len(offsets) + 2}H", 2 * len(offsets) + 4, size, *offsets)
    enums = tuple((place, ENUMS[fields[key][1]]) for place, key in enumerate(scalars) if fields[key][1] in ENUMS)
    return _Layout(vtable, struct.Struct(pattern).pack, max([4, *widths.values()]), (*scalars,), enums, (*children,))


def _child_writer(kind: str) -> _ChildWriter:
    element = kind[1:-1]
    if kind == "string":
        return FlatWriter._string
    if kind == "[ubyte]":
        return lambda writer, blob: None
    if kind in UNIONS:
        return lambda writer, union: writer._table(union[1], union[0])
    if kind in TABLES:
        return lambda writer, table: writer._table(table, kind)
    if element in TABLES:
        return lambda writer, tables: writer._tables(tables, element)
    numbers = _numbers_writer(SCALARS[element])
    if enum := ENUMS.get(element):
        return lambda writer, names: numbers(writer, [enum.get(name, name) for name in names])
    return numbers


def _numbers_writer(code: str) -> _ChildWriter:
    alignment, by_length = max(4, struct.calcsize(code)), VectorFormats("<I", code)

    def write(writer: FlatWriter, values: Sequence[Any]) -> int:
        out, length = writer._out, len(values)
        position = len(out)
        if padding := -(position + 4) % alignment:
            out += _PADDING[padding]
        if length > limits.STORED_RANK:  # one list of scales may have been handed on to many results
            limits.check_tensor_bytes(position + alignment * length, "the size of the model's tables")
        out += by_length[length].pack(length, *values)
        return position + padding

    return write
