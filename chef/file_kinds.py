"""What a file is, by its first bytes: to name a wrong input, and to keep an output off a file of another kind."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from chef import files
from chef.errors import ChefError
from chef.files import Bytes, PathLike

_HEAD = 1 << 16


class Kind(NamedTuple):
    name: str
    start: bytes  # a pattern
    suffixes: tuple[str, ...] = ()  # which decide for a file whose bytes tell nothing, such as a damaged one
    advice: str = ""

    def matches(self, data: Bytes) -> bool:
        return bool(re.match(self.start, data[:_HEAD], re.DOTALL))


MODEL = Kind("a TFLite model", rb"...\0TFL3", (".tflite",))
NPY = Kind("a .npy file", rb"\x93NUMPY")
NPZ = Kind("a .npz archive", rb"PK\x03\x04.{26}[^\0]*\.npy", (".npz",))
ZIP = Kind("a zip archive", rb"\0*PK\x03\x04", (".task",))  # zeros in front align the first member
LITERTLM = Kind("a .litertlm container", rb"LITERTLM", (".litertlm",))
CONTAINERS = (ZIP, LITERTLM)
GZIP = Kind("a gzip file", rb"\x1f\x8b\x08[\0-\x1f]", advice="unpack it with gunzip")
LFS_POINTER = Kind(
    "a Git LFS pointer", rb"version https://git-lfs\.github\.com/spec/", advice="git lfs pull fetches the file itself"
)
_CONVERT = "convert it to a .tflite first"
CIRCLE = Kind("a circle model", rb"...\0CIR0", advice="chef reads TFLite's schema only")
# Both are protobuf messages that open with a version: 1 for a SavedModel, and 3 or more for ONNX.
SAVED_MODEL = Kind("a TensorFlow SavedModel", rb"\x08\x01\x12", advice=_CONVERT)
ONNX = Kind("an ONNX model", rb"\x08[\x03-\x1f][\x12\x1a\x22\x28\x32\x3a\x42]", advice=_CONVERT)
_KNOWN = (MODEL, CIRCLE, NPY, NPZ, ZIP, LITERTLM, GZIP, LFS_POINTER, SAVED_MODEL, ONNX)

# Raw values may start with any bytes, so only long marks count, and the names of other formats.
_NEVER_RAW = (NPY, NPZ, ZIP, GZIP, LFS_POINTER, MODEL)
_NEVER_RAW_SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".json", ".npz", ".zip", ".gz", ".png", ".jpg", ".jpeg", ".bmp", ".gif", ".wav"),
    *(".safetensors", ".pt", ".pth", ".pkl", ".h5", ".hdf5", ".mat", ".onnx", ".gguf"),
)


def head(path: Path) -> bytes:
    with files.reporting("read", path), path.open("rb") as file:
        return file.read(_HEAD)


def recognized(data: Bytes, among: Iterable[Kind] = _KNOWN) -> Kind | None:
    return next((kind for kind in among if kind.matches(data)), None)


def of_file(path: Path, data: Bytes) -> Kind | None:
    """Of what may be a model or a container. Its suffix decides where its bytes tell nothing, or fit two kinds."""
    # macOS puts a hidden "._model.tflite" with the attributes of each file into a zip.
    suffix = "" if path.name.startswith("._") else path.suffix.lower()
    named = next((kind for kind in (MODEL, *CONTAINERS) if suffix in kind.suffixes), None)
    return named if named and named.matches(data) else recognized(data) or named


def is_container(path: Path) -> bool:
    """Never of a pipe, whose first bytes would be lost."""
    return os.path.isfile(path) and of_file(path, head(path)) in CONTAINERS  # noqa: PTH113


def container_above(path: PathLike) -> Path | None:
    """The file that a path leads into, if it names a member."""
    return next(filter(is_container, Path(path).parents), None)


def models_and_containers(folder: Path) -> list[Path]:
    """At any depth, by their suffixes."""
    suffixes = {suffix for kind in (MODEL, *CONTAINERS) for suffix in kind.suffixes}
    return sorted(path for path in folder.rglob("*") if path.suffix in suffixes and not path.is_dir())


def described(kind: Kind) -> str:
    return "; ".join(filter(None, (f"it is {kind.name}", kind.advice)))


def why_not_raw(name: str, data: Bytes) -> str:
    """Why a file is not to be taken for a tensor's stored bytes, or nothing."""
    kind, suffix = recognized(data, _NEVER_RAW), Path(name).suffix.lower()
    if kind and kind.advice:
        return described(kind)
    if kind == NPY:
        return "it holds a NumPy array, so its name must end in .npy"
    if kind or suffix in _NEVER_RAW_SUFFIXES:
        return f"it is {kind.name if kind else f'a {suffix} file'}, and not raw values; save them as a .npy"
    return ""


def why_no_array(data: Bytes) -> str:
    """What a file is that is named as NumPy's and is another known kind, or nothing."""
    return described(kind) if (kind := recognized(data)) and kind != NPY else ""


def of_folder(path: PathLike) -> str:
    """What to say of a folder that is a model of another format, or nothing."""
    return described(SAVED_MODEL) if os.path.isfile(Path(path, "saved_model.pb")) else ""  # noqa: PTH113


def require_outside_containers(output: PathLike) -> None:
    if container := container_above(output):
        raise ChefError(f"{output}: {container} is a container, which chef only reads; choose a path outside it")


def require_replaceable(output: PathLike, kind: Kind, inputs: Iterable[PathLike] = ()) -> None:
    """The guard of every output: it may replace an empty file, or one of its own kind that is not among `inputs`."""
    require_outside_containers(path := Path(output))
    with files.reporting("write", path):
        if not path.is_file() or not path.stat().st_size:
            return
        sources = (container_above(source) or Path(source) for source in inputs)
        is_input = any(source.exists() and path.samefile(source) for source in sources)
    other = recognized(start := head(path))
    if not kind.matches(start) and (other or path.suffix.lower() not in kind.suffixes):
        found = other.name if other else "a file of another kind"
        raise ChefError(f"{path}: it is {found}, and is not replaced by {kind.name}; choose another name")
    if is_input:
        raise ChefError(f"{path}: it is also an input, and is not replaced; choose another name")
