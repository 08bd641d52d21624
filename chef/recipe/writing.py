"""A Recipe to files, or to one text."""

import copy
import glob
import io
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from chef import file_kinds, files, limits
from chef.errors import ChefError, warn
from chef.files import Bytes
from chef.formats.tflite import external
from chef.model.collector import paused_collector
from chef.recipe.contents.data import RecipeData
from chef.recipe.contents.source import RecipeError, Source
from chef.recipe.contents.storage import is_array
from chef.recipe.syntax.reading import cases_in_file
from chef.recipe.syntax.suffixes import RECIPE, is_recipe, syntax_of

_ALIGNMENT = 16


def require_writable(path: Path, replace_existing: bool) -> None:
    """What can be told before the recipe is made."""
    if not is_recipe(path) or syntax_of(path) == "json":
        cause = "JSON cannot hold every recipe" if is_recipe(path) else "its suffix names no syntax"
        raise ChefError(f"{path}: {cause}; write .yaml, .recipe or .pb")
    file_kinds.require_replaceable(path, RECIPE)
    if not replace_existing:
        _require_new(path)


def save(recipe: RecipeData, path: Path, replace_existing: bool = True) -> None:
    require_writable(path, replace_existing)
    _keep_off_source(recipe, path)
    saved, storage = replace(recipe, message=copy.deepcopy(recipe.message)), recipe.storage()
    contents: dict[Path, list[Bytes]] = {}
    weights, size = weights_path(path), 0
    for holder in _file_holders(saved):
        file = holder.file
        if holder.DESCRIPTOR.name == "TensorFiller" and is_array(file):
            np.save(npy := io.BytesIO(), storage.array(file))
            file.path = f"{weights.stem}.{len(contents)}.npy"
            contents[path.with_name(file.path)] = [npy.getvalue()]
        else:
            data, padding = storage.raw(file), -size % _ALIGNMENT
            contents.setdefault(weights, []).extend((bytes(padding), data))
            file.path, file.offset, file.size = weights.name, size + padding, len(data)
            size = file.offset + file.size
    for target in () if replace_existing else contents:
        _require_new(target)
    outside = external.read_files(recipe.message.external_buffer_groups, recipe.folder, recipe.external_files)
    copies = external.copies_beside(path, outside, contents)
    left_over = _weight_files(path) - {*contents, *(path.parent / name for name in outside)}
    stale = _used_by_it_alone(path, left_over)
    files.write_together({**copies, **contents, path: [_printed(saved, syntax_of(path))]})
    # Beside a recipe with random weights, the real ones would be shared with its folder.
    for file in stale:
        with files.reporting("remove", file):
            file.unlink()
    for file in sorted(left_over - stale):
        warn(
            f"{file}: it is no part of {path.name} and may hold other weights; it stays, as it may be needed elsewhere",
            "unused",
        )


def _require_new(path: Path) -> None:
    if os.path.lexists(path):
        raise ChefError(f"{path}: it exists already; --force replaces it")


def _weight_files(path: Path) -> set[Path]:
    """Those beside a recipe that are named as `save` names them."""
    weights = weights_path(path)
    arrays = path.parent.glob(f"{glob.escape(weights.stem)}.*.npy")
    numbered = (array for array in arrays if array.stem.removeprefix(f"{weights.stem}.").isdigit())
    return {file for file in (weights, *numbered) if os.path.isfile(file)}  # noqa: PTH113


@paused_collector()
def _used_by_it_alone(path: Path, candidates: set[Path]) -> set[Path]:
    """The files that the recipe now at `path` reads, and that no other in its folder names."""
    if not (candidates and path.is_file()) or path.is_symlink():
        return set()
    try:
        if len(cases := cases_in_file(path)) > 1:
            return set()
        names = {holder.file.path for holder in _file_holders(cases[0].read())}
        own = {file for file in candidates if file.name in names}
        for other in path.parent.iterdir():
            if other.name != path.name and is_recipe(other) and other.is_file():
                text = files.read(other)
                own = {file for file in own if not _mentions(text, file.name, syntax_of(other))}
    except (ChefError, OSError):
        return set()
    return own


def _mentions(recipe: Bytes, name: str, syntax: str) -> bool:
    """In a binary recipe any byte may come before a name; in text, "m.bin" is not meant by "item.bin"."""
    return bool(re.search(rb"(?<!\w)" * (syntax != "binary") + re.escape(name.encode()), recipe))


def _keep_off_source(recipe: RecipeData, path: Path) -> None:
    source, built = recipe.lossy_copy_of, path.with_suffix(".tflite")
    if source and source.exists() and built.exists() and built.samefile(source):
        raise ChefError(f"{path}: its build would replace {built}, and it holds less than that; choose another name")


def weights_path(path: Path) -> Path:
    """The file beside a recipe that holds its large weights."""
    return path.with_name(path.name.replace("\\", "_").encode(errors="replace").decode().replace("?", "_") + ".bin")


def whole_text(recipe: RecipeData, syntax: str = "yaml") -> bytes:
    """The recipe with its weights in it."""
    whole = replace(recipe, message=copy.deepcopy(recipe.message))
    inline_files(whole)
    return _printed(whole, syntax)


def inline_files(recipe: RecipeData) -> None:
    """Put raw bytes in place of each reference to them."""
    storage, size = recipe.storage(), 0
    for holder in _file_holders(recipe):
        is_filler = holder.DESCRIPTOR.name == "TensorFiller"
        if not (is_filler and is_array(holder.file)):
            data = storage.raw(holder.file)
            size += len(data)
            _require_readable(size)
            holder.data = bytes(data)
            holder.ClearField("file")
            if is_filler:
                holder.tag = "bytes"


@paused_collector()
def _printed(recipe: RecipeData, syntax: str) -> bytes:
    if syntax == "yaml" and recipe.is_compact:
        from chef.recipe.syntax.yaml.compact import print_compact

        printed = print_compact(recipe.message).encode()
    elif syntax == "yaml":
        from chef.recipe.syntax.yaml.printer import print_yaml

        printed = print_yaml(recipe.message).encode()
    elif syntax == "text":
        from chef.recipe.syntax.protobuf.printer import print_text

        printed = print_text(recipe.message).encode()
    else:
        printed = recipe.message.SerializeToString(deterministic=True)
    _require_readable(len(printed))
    if syntax != "binary" and len(printed) > limits.RECIPE_NODES // 2:
        _require_few_values(printed, syntax)
    return printed


def _require_few_values(printed: bytes, syntax: str) -> None:
    """Or `chef build` would refuse what was written."""
    from chef.recipe.syntax.protobuf import reader
    from chef.recipe.syntax.yaml import tree

    try:
        (tree if syntax == "yaml" else reader).count_values(Source.read("", io.BytesIO(printed)))
    except RecipeError:
        error = limits.exceeded("recipe values", limits.RECIPE_NODES, "as text, the recipe")
        raise ChefError(f"{error}; a binary recipe (.pb) can hold longer lists of numbers") from None


def _require_readable(size: int) -> None:
    if size > limits.RECIPE_BYTES:
        error = limits.exceeded("recipe bytes", limits.RECIPE_BYTES, "the recipe, with its weights in it,")
        raise ChefError(f"{error}; `chef recover` can put them in a file beside it")


def _file_holders(recipe: RecipeData) -> Iterator[Any]:
    """The fillers and blobs that name a file."""
    message = recipe.message
    holders: list[Any] = [operand.filler for operand in (*message.test.inputs, *message.test.outputs)]
    for _, graph in recipe.graphs():
        holders += [operand.filler for operand in graph.operand]
        holders += [operation.custom_options for operation in graph.operation]
    holders += [
        *message.metadata,
        *message.metadata_buffers,
        *message.buffers,
        *message.associated_files,
        message.trailer,
    ]
    return (holder for holder in holders if holder.HasField("file"))
