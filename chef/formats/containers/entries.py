"""What the reader of each format gives: entries as the container states them, with nothing checked or unpacked."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

MODEL, CONTAINER, FOLDER, FILE = "model", "container", "folder", "file"

Notes = Mapping[str, object]


class Entry(NamedTuple):
    name: str
    span: range  # of its bytes in the container
    size: int
    inflate: Callable[[int], memoryview] | None = None  # gives its first so many bytes, if it is compressed
    kind: str = ""  # where the format states it
    notes: Notes = {}
    weights: Mapping[str, str] = {}  # the entry of each group of external buffers, where that has another name


class Directory(NamedTuple):
    notes: Notes
    entries: list[Entry]
