"""Inputs from files, and results to them."""

import io
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from chef import file_kinds, files
from chef.errors import ChefError, count
from chef.model import Buffer, Tensor
from chef.model.naming import UniqueNames
from chef.model.types import STRING, Array


def read_input(path: Path, name: str, tensor: Tensor) -> Array:
    """From a .npy, from the entry of that name in a .npz, or from raw bytes as a model stores them."""
    data = files.read(path)
    array = _loaded(path, data, name) if path.suffix.lower() in (".npy", ".npz") else _raw(path, data, tensor)
    return np.char.encode(array) if array.dtype.kind == "U" else array


def write_arrays(path: Path, arrays: Mapping[str, Array]) -> None:
    """As a .npz. `np.savez` would take a tensor called "file" for its own argument."""
    import zipfile

    members = UniqueNames(mark="#")
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, array in arrays.items():
            # A member's name is a path to whoever unpacks the archive.
            member = (
                name.encode(errors="backslashreplace").decode().replace("\0", "\\0").replace("../", "__/").lstrip("/")
            )
            with archive.open(zipfile.ZipInfo(f"{members.claim(member)}.npy"), "w", force_zip64=True) as file:
                np.save(file, array.astype(bytes) if array.dtype.kind == "O" else array, allow_pickle=False)
    files.write(path, [content.getvalue()])


def _loaded(path: Path, data: memoryview, name: str) -> Array:
    try:
        loaded = np.load(io.BytesIO(data), allow_pickle=False)
        array = loaded if isinstance(loaded, np.ndarray) else loaded[name]
        return array.astype(array.dtype.newbyteorder("="))
    except Exception as error:  # the header is Python text, and a wrong one fails in many ways
        cause = not file_kinds.NPZ.matches(data) and file_kinds.why_no_array(data)
        raise ChefError(f"{path}: cannot read an array: {cause or error}") from None


def _raw(path: Path, data: memoryview, tensor: Tensor) -> Array:
    if cause := file_kinds.why_not_raw(path.name, data):
        raise ChefError(f"{path}: {cause}")
    if tensor.type != STRING and len(data) != (size := tensor.type.byte_size(tensor.size)):
        raise ChefError(f"{path}: it has {count(len(data), 'byte')}, and {tensor} takes {size:,}")
    return tensor.like(buffer=Buffer(data), sparsity=None).values()
