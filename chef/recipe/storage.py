"""The files that a recipe names."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from chef import files
from chef.errors import ChefError, count
from chef.files import Bytes
from chef.model.types import Array

if TYPE_CHECKING:
    from chef.schemas.messages import File


def is_array(file: "File") -> bool:
    return file.path.lower().endswith(".npy") and not (file.HasField("offset") or file.HasField("size"))


class Storage:
    """Maps each file once. `held` stands in for files that exist in memory only."""

    def __init__(self, folder: Path, root: Path | None, held: Mapping[str, Bytes | Array]) -> None:
        self._folder, self._root = folder, root
        self._open = dict(held)

    def _path(self, file: "File") -> Path:
        # A recipe written on Windows means the same file elsewhere.
        return files.inside(self._folder, file.path.replace("\\", "/"), self._root)

    def raw(self, file: "File") -> memoryview:
        if (data := self._open.get(file.path)) is None or isinstance(data, np.ndarray):
            data = self._open[file.path] = files.read(self._path(file))
        end = file.offset + file.size if file.HasField("size") else max(file.offset, len(data))
        if end > len(data):
            raise ChefError(f'"{file.path}" has {count(len(data), "byte")}, and the recipe reads up to byte {end:,}')
        return memoryview(data)[file.offset : end]

    def array(self, file: "File") -> Array:
        if isinstance(array := self._open.get(file.path), np.ndarray):
            return array
        path = self._path(file)
        try:
            array = np.array(np.lib.format.open_memmap(path, "r"))
        except Exception as error:  # the header is Python text, and a wrong one fails in many ways
            raise ChefError(f'"{file.path}" is not a readable .npy file: {error}') from None
        self._open[file.path] = array
        return array
