"""Which syntax a file name stands for."""

from pathlib import Path

from chef.errors import ChefError
from chef.file_kinds import Kind

SYNTAXES = {
    **dict.fromkeys((".yaml", ".yml"), "yaml"),
    ".json": "json",
    **dict.fromkeys((".recipe", ".pbtxt", ".textproto", ".txtpb"), "text"),
    ".pb": "binary",
}
# A .json may be anything, and tflchef-reverse writes its text under any name.
RECIPE = Kind(
    "a recipe", rb"version: [0-9]+\ndefaults: |operand \{", tuple(suffix for suffix in SYNTAXES if suffix != ".json")
)


def is_recipe(path: Path) -> bool:
    return path.suffix.lower() in SYNTAXES


def syntax_of(path: Path) -> str:
    if not is_recipe(path):
        raise ChefError(f"{path}: the name of a recipe ends in one of {', '.join(SYNTAXES)}")
    return SYNTAXES[path.suffix.lower()]


def recipes_in(folder: Path) -> list[Path]:
    """At any depth, less what is hidden. A folder's .json and .pb files are mostly other things, and are left out."""
    found = (path for path in folder.rglob("*") if SYNTAXES.get(path.suffix.lower()) in ("yaml", "text"))
    return sorted(
        path
        for path in found
        # Not a pipe, which would wait for ever; a broken link stays, to be reported.
        if (path.is_file() or not path.exists())
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )
