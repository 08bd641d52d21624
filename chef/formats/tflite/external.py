"""The files beside a model that hold its external buffers."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from chef import file_kinds, files
from chef.errors import ChefError
from chef.files import Bytes
from chef.model.graph import ModelData


def read_file(folder: Path, name: str) -> Bytes:
    data = files.read(files.inside(folder, name))
    if file_kinds.LFS_POINTER.matches(data):
        raise ChefError(f'"{name}": {file_kinds.described(file_kinds.LFS_POINTER)}')
    return data


def file_names(model: ModelData) -> list[str]:
    used = {entry.group for entry in model.external_buffers}
    return [name for number, name in enumerate(model.external_buffer_groups) if number in used]


def read_files(names: Iterable[str], folder: Path | None, known: Mapping[str, Bytes]) -> dict[str, Bytes]:
    """Those that can be had. A model whose files are missing can still be shown and recovered; a run says why not."""
    found, by_path = {}, {}
    for name in names:
        if name in known:
            found[name] = known[name]
        elif folder:
            with suppress(ChefError):
                if (path := files.inside(folder, name)) not in by_path:
                    by_path[path] = read_file(folder, name)
                found[name] = by_path[path]
    return found


def copies_beside(
    output: Path, contents: Mapping[str, Bytes], others: Iterable[Path] = ()
) -> dict[Path, Iterable[Bytes]]:
    """The files to write with a model or a recipe, so that it finds the same weights in its own folder.

    `others` are further files that are written with it.
    """
    taken = {Path(os.path.realpath(path)) for path in (output, *others)}
    copies: dict[Path, Iterable[Bytes]] = {}
    for name, data in contents.items() if files.is_regular(output) else ():
        folder = Path(os.path.realpath(output.parent))
        target, refusal = Path(os.path.realpath(folder / name)), f'{output}: it keeps weights in "{name}"'
        if target.is_relative_to(folder) and target not in taken:
            if files.holds(target, [data]):
                continue
            if target.exists():
                raise ChefError(f"{refusal}, and {output.parent / name} is another file; choose another folder")
            # The name comes from the model, and a hidden file may be one that a program obeys.
            if not any(part.startswith(".") for part in target.relative_to(folder).parts):
                copies[target] = [data]
                continue
        raise ChefError(f"{refusal}, which cannot be made beside it; choose another name or folder")
    return copies
