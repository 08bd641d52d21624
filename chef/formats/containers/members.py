"""All that a container holds, at any depth, checked and within the limits."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from chef import file_kinds, limits
from chef.errors import ChefError, located, quoted
from chef.formats.containers.entries import CONTAINER, FILE, FOLDER, MODEL, Directory, Entry, Notes

_HEAD = 1 << 10  # enough to tell a member's kind


class Member(NamedTuple):
    path: Path  # the container's, and then its name
    kind: str
    notes: Notes
    entry: Entry
    container: Path
    stored: memoryview

    def read(self, most: int | None = None) -> memoryview:
        """A view of the container, unless the member is compressed."""
        if not self.entry.inflate:
            return self.stored[:most]
        with located(str(self.container)):
            return self.entry.inflate(min(self.entry.size, most or self.entry.size))


def members_of(path: Path, data: memoryview) -> dict[Path, Member]:
    """The container itself comes first, and each inner one before its own members."""
    whole = Member(path, CONTAINER, {}, Entry(path.name, range(len(data)), len(data)), path, data)
    found: dict[Path, Member] = {}
    for member in _Walk(len(data)).through(whole, 1):
        if found.setdefault(member.path, member) is not member:
            raise ChefError(f"{member.container}: member {quoted(member.entry.name)} is there twice")
    return found


class _Walk:
    """The limits are on all levels together."""

    def __init__(self, file_size: int) -> None:
        self._members = self._inflated = 0
        self._most_inflated = limits.unpacked_bytes(file_size)

    def through(self, container: Member, depth: int) -> Iterator[Member]:
        data = container.read()
        with located(str(container.path)):
            if depth > limits.CONTAINER_DEPTH:
                raise limits.exceeded("container depth", limits.CONTAINER_DEPTH, "it")
            notes, entries = _read_directory(container.path, data)
            for entry in entries:
                self._count(entry)
            entries = [entry for entry in entries if entry.kind != FOLDER]
            for entry in entries:
                _check(entry, len(data))
            _require_apart(entries)
        yield container._replace(notes={**container.notes, **notes})
        for entry in entries:
            path, stored = Path(f"{container.path}/{entry.name}"), data[entry.span.start : entry.span.stop]
            member = Member(path, entry.kind, entry.notes, entry, container.path, stored)
            member = member._replace(kind=entry.kind or _kind(member))
            yield from self.through(member, depth + 1) if member.kind == CONTAINER else [member]

    def _count(self, entry: Entry) -> None:
        self._members += 1
        self._inflated += entry.size if entry.inflate else 0
        if self._members > limits.CONTAINER_MEMBERS:
            raise limits.exceeded("members", limits.CONTAINER_MEMBERS, f"member {quoted(entry.name)}")
        if self._inflated > self._most_inflated:
            what = f"member {quoted(entry.name)}, at {entry.size:,} bytes unpacked,"
            raise limits.exceeded("expansion", self._most_inflated, what)


def _read_directory(path: Path, data: memoryview) -> Directory:
    from chef.formats.containers import litertlm, zips  # most runs meet no container

    is_litertlm = file_kinds.of_file(path, data) == file_kinds.LITERTLM
    return litertlm.read_directory(data) if is_litertlm else zips.read_directory(data)


def _check(entry: Entry, container_size: int) -> None:
    member, (start, stop) = f"member {quoted(entry.name)}", (entry.span.start, entry.span.stop)
    if len(entry.name) > limits.PATH_LENGTH:
        raise limits.exceeded("path length", limits.PATH_LENGTH, member)
    if not entry.name.isprintable():
        raise ChefError(f"{member} has a control character in its name")
    name = PurePosixPath(entry.name.replace("\\", "/"))
    if name.is_absolute() or not name.parts or ".." in name.parts:
        raise ChefError(f"{member} has a name that is no path within the container")
    if not start <= stop <= container_size:
        raise ChefError(f"{member} is at bytes {start:,} to {stop:,} of {container_size:,}: it is truncated or corrupt")
    if not entry.inflate and entry.size != stop - start:
        raise ChefError(f"{member} is corrupt: it has {stop - start:,} bytes, and states {entry.size:,}")


def _require_apart(entries: list[Entry]) -> None:
    for first, second in pairwise(sorted((entry for entry in entries if entry.span), key=lambda e: e.span.start)):
        if second.span.start < first.span.stop:
            raise ChefError(f"member {quoted(second.name)} overlaps member {quoted(first.name)}")


def _kind(member: Member) -> str:
    kind = file_kinds.of_file(member.path, member.read(_HEAD))
    return MODEL if kind == file_kinds.MODEL else CONTAINER if kind in file_kinds.CONTAINERS else FILE
