"""Where a build may write a model whose name the user did not give."""

# Path's own tests raise on a name that is too long, which the build reports better.
# ruff: noqa: PTH113, PTH114

import os
from pathlib import Path

from chef import files
from chef.errors import ChefError
from chef.formats.tflite.reader import read_model
from chef.formats.tflite.writer import serialize


def default_output(folder: Path, case_id: str) -> Path:
    return folder / f"{case_id}.tflite"


def refuse_link_out(target: Path) -> None:
    """A link that came with the recipes could have any file replaced."""
    if os.path.islink(target) and not Path(os.path.realpath(target)).is_relative_to(os.path.realpath(target.parent)):
        raise ChefError(f"{target}: it is a link to outside the folder; remove it, or name the output with -o")


def refuse_foreign(target: Path) -> None:
    """A model of the recipe's name may well be the one that it was recovered from."""
    if os.path.isfile(target) and target.stat().st_size and not _has_chefs_layout(target):
        raise ChefError(f"{target}: chef did not write this file; name another output with -o, or add --force")


def _has_chefs_layout(path: Path) -> bool:
    try:
        return files.holds(path, serialize(read_model(path)))
    except ChefError:
        return False
