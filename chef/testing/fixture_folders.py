"""Saves fixtures into folders. A folder is replaced whole, and only if it holds a fixture and nothing else."""

import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from chef import files
from chef.errors import ChefError, printable
from chef.testing import export
from chef.testing.fixtures import Fixture
from chef.testing.naming import HEADER_START, KINDS

_VALUES = re.compile(rf"({'|'.join(KINDS)})_[0-9]+(\.[0-9]+)?\.(npy|bin)")
_LEFT_BY_FILE_MANAGERS = (".DS_Store", "Thumbs.db")


def save_fixture(fixture: Fixture, folder: Path, form: str) -> None:
    with files.reporting("write", folder), ExitStack() as scratch:
        new = {folder: _staged(fixture, folder, form, scratch)}
        with _locked(_real(folder).parent):
            _swap(new, [], scratch)


def save_layers(layers: Iterable[Fixture], case: str, parent: Path, form: str) -> list[Path]:
    """Each into a folder of its name, in place of all the layers that the case had there."""
    with files.reporting("write", parent), ExitStack() as scratch:
        new = {parent / layer.name: _staged(layer, parent / layer.name, form, scratch, case) for layer in layers}
        parent.mkdir(parents=True, exist_ok=True)
        with _locked(parent):
            alike = (path for path in parent.iterdir() if path.name.startswith(f"{case}-") and path not in new)
            _swap(new, [path for path in alike if _is_layer(path, case)], scratch)
    return list(new)


def _real(folder: Path) -> Path:
    return Path(os.path.realpath(folder))


def _beside(folder: Path, scratch: ExitStack) -> Path:
    """A free name, which is removed in the end."""
    path = files.temporary_name(_real(folder))
    scratch.callback(shutil.rmtree, path, ignore_errors=True)
    return path


def _staged(fixture: Fixture, folder: Path, form: str, scratch: ExitStack, layer_of: str | None = None) -> Path:
    contents, staged = export.contents(fixture, form, layer_of), _beside(folder, scratch)
    staged.mkdir(parents=True)
    for name, pieces in contents.items():
        with (staged / name).open("xb") as file:
            file.writelines(files.stream(pieces))
    return staged


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Other saves into the folder wait."""
    with ExitStack() as stack:
        if os.name == "posix":
            import fcntl

            stack.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


def _swap(new: dict[Path, Path], stale: list[Path], scratch: ExitStack) -> None:
    """All of them, or none."""
    old = [folder for folder in (*new, *stale) if folder.exists()]
    for folder in old:
        _require_fixture(folder)
        if folder in new:
            shutil.copymode(folder, new[folder])
    moves = [(_real(folder), _beside(folder, scratch)) for folder in old]
    moves += [(staged, _real(folder)) for folder, staged in new.items()]
    current = [path for path, _ in moves if path.samefile(".")]
    with ExitStack() as undo:
        for source, target in moves:
            undo.callback(_move_back, target, source)
            source.rename(target)
        undo.pop_all()
    for path in filter(Path.exists, current):  # or the process would stay in the removed folder
        os.chdir(path)


def _move_back(target: Path, source: Path) -> None:
    if not source.exists():
        target.rename(source)


def _manifest(folder: Path) -> dict[str, Any]:
    """Empty unless chef wrote it."""
    path = folder / export.MANIFEST
    try:
        found = json.loads(path.read_bytes()) if path.is_file() else {}
    except (ValueError, RecursionError):
        return {}
    is_own = isinstance(found, dict) and found.get("model") == export.MODEL and {"arithmetic", "samples"} <= set(found)
    return found if is_own else {}


def _is_layer(folder: Path, case: str) -> bool:
    """A copy that the user made under another name is none."""
    manifest = {} if folder.is_symlink() else _manifest(folder)
    return (manifest.get("layer_of"), manifest.get("name")) == (case, folder.name)


def _require_fixture(folder: Path) -> None:
    paths = sorted(path for path in folder.iterdir() if path.name not in _LEFT_BY_FILE_MANAGERS)
    if paths and not _manifest(folder):
        raise ChefError(f"{folder}: it is not a fixture, and is not replaced; choose a new or an empty folder")
    for path in paths:
        if not _is_part(path):
            raise ChefError(f"{folder}: it is not replaced, since {printable(path.name)} in it is no part of a fixture")


def _is_part(path: Path) -> bool:
    if not path.is_file():
        return False
    if path.suffix == ".h":
        with path.open("rb") as file:
            return file.read(len(HEADER_START)) == HEADER_START.encode()
    return path.name in (export.MODEL, export.MANIFEST) or bool(_VALUES.fullmatch(path.name))
