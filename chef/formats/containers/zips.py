"""The directory of a .task, or of any zip."""

import io
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from chef import limits
from chef.errors import ChefError, printable, quoted, shortened
from chef.formats.containers.entries import FOLDER, Directory, Entry

_LOCAL_HEADER = struct.Struct("<26xHH")  # ends with the lengths of the name and the extra field, which follow it
_LOCAL_MARK = b"PK\x03\x04"
_ENCRYPTED = 1
_CHUNK = limits.DIRECTORY_BYTES // 2


class _ViewFile(io.RawIOBase):
    """BytesIO would copy the view."""

    def __init__(self, data: memoryview) -> None:
        self._data, self._position = data, 0

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, len(self._data))[whence]
        if position < 0:
            raise OSError("an offset lies before its start")
        self._position = position
        return position

    def read(self, size: int = -1) -> bytes:
        part = self._data[self._position :][: size if size >= 0 else None]
        # Members are read in chunks, so this is the directory, all of which zipfile parses before it can be counted.
        if len(part) > limits.DIRECTORY_BYTES:
            raise limits.exceeded("directory bytes", limits.DIRECTORY_BYTES, "its list of members")
        self._position += len(part)
        return bytes(part)


def read_directory(data: memoryview) -> Directory:
    with _damage("the zip"):
        archive = zipfile.ZipFile(_ViewFile(data))
    entries = [_entry(archive, member, data) for member in archive.infolist()]
    # Where a zip is cut short, zipfile may find the directory of one within it, and take all before that for padding.
    padding = data[: min((member.header_offset for member in archive.infolist()), default=0)]
    if _LOCAL_MARK in bytes(padding[:_CHUNK]):
        raise ChefError("the zip is truncated or corrupt: its directory lacks its first member")
    notes = {"comment": archive.comment.decode(errors="replace")} if archive.comment else {}
    return Directory(notes, entries)


def _entry(archive: zipfile.ZipFile, member: zipfile.ZipInfo, data: memoryview) -> Entry:
    name = member.orig_filename  # `filename` stops at a NUL
    if member.flag_bits & _ENCRYPTED:
        raise ChefError(f"member {quoted(name)} is encrypted")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ChefError(f"member {quoted(name)} is neither stored nor deflated, but has method {member.compress_type}")
    with _damage(f"member {quoted(name)}"):
        archive.open(member).close()  # checks the local header
        start = member.header_offset + _LOCAL_HEADER.size + sum(_LOCAL_HEADER.unpack_from(data, member.header_offset))
    inflate = partial(_inflate, archive, member) if member.compress_type == zipfile.ZIP_DEFLATED else None
    span, name = range(start, start + member.compress_size), name.replace("\\", "/")
    return Entry(name, span, member.file_size, inflate, FOLDER if name.endswith("/") else "")


def _inflate(archive: zipfile.ZipFile, member: zipfile.ZipInfo, size: int) -> memoryview:
    data = bytearray()
    with _damage(f"member {quoted(member.filename)}"), archive.open(member) as file:
        while len(data) < size:
            if not (more := file.read(min(size - len(data), _CHUNK))):
                raise EOFError(f"it has {len(data):,} bytes, and states {member.file_size:,}")
            data += more
    return memoryview(data).toreadonly()


@contextmanager
def _damage(subject: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError) as error:
        cause = printable(shortened(str(error), 200)) or "it ends too early"
        raise ChefError(f"{subject} is truncated or corrupt: {cause}") from None
