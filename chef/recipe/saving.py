"""A Recipe to files, or to one text."""

import copy
import io
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from chef import file_kinds, files, limits
from chef.errors import ChefError
from chef.files import Bytes
from chef.model import external
from chef.model.collector import paused_collector
from chef.recipe.build_outputs import default_output
from chef.recipe.recipe import Recipe
from chef.recipe.source import RecipeError, Source
from chef.recipe.storage import is_array
from chef.recipe.syntaxes import RECIPE, is_recipe, syntax_of

_ALIGNMENT = 16


def save(recipe: Recipe, path: Path, replace_existing: bool = True) -> None:
    syntax = syntax_of(path) if is_recipe(path) else None
    if syntax is None or syntax == "json":
        cause = "JSON cannot hold every recipe" if syntax else "its suffix names no syntax"
        raise ChefError(f"{path}: {cause}; write .yaml, .recipe or .pb")
    _guard(recipe, path)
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
    for target in () if replace_existing else (path, *contents):
        if os.path.lexists(target):
            raise ChefError(f"{target}: it exists already; --force replaces it")
    outside = external.read_files(recipe.message.external_buffer_groups, recipe.folder, recipe.external_files)
    copies = external.copies_beside(path, outside, contents)
    files.write_together({**copies, **contents, path: [_printed(saved, syntax)]})


def _guard(recipe: Recipe, path: Path) -> None:
    file_kinds.require_replaceable(path, RECIPE)
    source, built = recipe.lossy_copy_of, default_output(path.parent, path.stem)
    if source and source.exists() and built.exists() and built.samefile(source):
        raise ChefError(f"{path}: its build would replace {built}, and it holds less than that; choose another name")


def weights_path(path: Path) -> Path:
    """The file beside a recipe that holds its large weights."""
    return path.with_name(path.name.replace("\\", "_").encode(errors="replace").decode().replace("?", "_") + ".bin")


def whole_text(recipe: Recipe, syntax: str = "yaml") -> bytes:
    """The recipe with its weights in it."""
    whole = replace(recipe, message=copy.deepcopy(recipe.message))
    inline_files(whole)
    return _printed(whole, syntax)


def inline_files(recipe: Recipe) -> int:
    """Put raw bytes in place of each reference to them, and say how many."""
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
    return size


@paused_collector()
def _printed(recipe: Recipe, syntax: str) -> bytes:
    if syntax == "yaml":
        from chef.recipe.yaml_printer import print_yaml

        printed = print_yaml(recipe.message).encode()
    elif syntax == "text":
        from chef.recipe.protobuf_printer import print_text

        printed = print_text(recipe.message).encode()
    else:
        printed = recipe.message.SerializeToString(deterministic=True)
    _require_readable(len(printed))
    if syntax != "binary" and len(printed) > limits.RECIPE_NODES // 2:
        _require_few_values(printed, syntax)
    return printed


def _require_few_values(printed: bytes, syntax: str) -> None:
    """Or `chef build` would refuse what was written."""
    from chef.recipe import protobuf_reader, tree

    try:
        (tree if syntax == "yaml" else protobuf_reader).count_values(Source.read("", io.BytesIO(printed)))
    except RecipeError:
        error = limits.exceeded("recipe values", limits.RECIPE_NODES, "as text, the recipe")
        raise ChefError(f"{error}; a binary recipe (.pb) can hold longer lists of numbers") from None


def _require_readable(size: int) -> None:
    if size > limits.RECIPE_BYTES:
        error = limits.exceeded("recipe bytes", limits.RECIPE_BYTES, "the recipe, with its weights in it,")
        raise ChefError(f"{error}; `chef recover` can put them in a file beside it")


def _file_holders(recipe: Recipe) -> Iterator[Any]:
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
