"""The files that a recipe names."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from chef import file_kinds, files
from chef.errors import ChefError, count
from chef.files import Bytes
from chef.model.types import Array
from chef.schemas import messages


def is_array(file: "messages.File") -> bool:
    return file.path.lower().endswith(".npy") and is_whole(file)


def is_whole(file: "messages.File") -> bool:
    return not (file.HasField("offset") or file.HasField("size"))


class Storage:
    """Reads each file once. `held` stands in for files that exist in memory only."""

    def __init__(self, folder: Path, root: Path | None, held: Mapping[str, Bytes | Array]) -> None:
        self._folder, self._root = folder, root
        self._held = held
        self._files: dict[Path, memoryview] = {}
        self._arrays: dict[Path, Array] = {}
        self._paths: dict[str, Path] = {}
        self._given = 0

    def repeated_bytes(self) -> int:
        """At least this many of the raw bytes asked for were asked for before."""
        held = (data for data in self._held.values() if not isinstance(data, np.ndarray))
        return self._given - sum(map(len, [*held, *self._files.values()]))

    def is_on_disk(self, file: "messages.File") -> bool:
        return file.path not in self._held

    def _path(self, file: "messages.File") -> Path:
        if file.path not in self._paths:
            # A recipe written on Windows means the same file elsewhere.
            self._paths[file.path] = files.inside(self._folder, file.path.replace("\\", "/"), self._root)
        return self._paths[file.path]

    def raw(self, file: "messages.File") -> memoryview:
        if (data := self._held.get(file.path)) is None or isinstance(data, np.ndarray):
            if (path := self._path(file)) not in self._files:
                self._files[path] = files.read(path)
            if file_kinds.LFS_POINTER.matches(data := self._files[path]):
                raise ChefError(f'"{file.path}": {file_kinds.described(file_kinds.LFS_POINTER)}')
        end = file.offset + file.size if file.HasField("size") else max(file.offset, len(data))
        if end > len(data):
            raise ChefError(f'"{file.path}" has {count(len(data), "byte")}, and the recipe reads up to byte {end:,}')
        self._given += end - file.offset
        return memoryview(data)[file.offset : end]

    def array(self, file: "messages.File") -> Array:
        if isinstance(array := self._held.get(file.path), np.ndarray):
            return array
        if (path := self._path(file)) in self._arrays:
            return self._arrays[path]
        try:
            array = np.array(np.lib.format.open_memmap(path, "r"))
        except Exception as error:  # the header is Python text, and a wrong one fails in many ways
            cause = file_kinds.why_no_array(file_kinds.head(path)) or error
            raise ChefError(f'"{file.path}" is not a readable .npy file: {cause}') from None
        self._arrays[path] = array
        return array
