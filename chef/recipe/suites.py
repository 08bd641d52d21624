"""The recipes that ship with chef."""

from pathlib import Path

from chef.errors import ChefError, suggest
from chef.ops import registry
from chef.ops.base import OpChef


def suite_folder(name: str) -> Path:
    """A wheel has the suites inside the package; a checkout has them beside it."""
    package = Path(__file__).parents[1]
    root = package / "suites" if (package / "suites").is_dir() else package.with_name("recipes")
    suites = {path.name: path for path in sorted(root.iterdir()) if path.is_dir()}
    if name not in suites:
        raise ChefError(f'unknown suite "{name}"{suggest(name, suites)}')
    return suites[name]


def example_of(chef: OpChef) -> Path:
    """Where the recipe of an op is, if it has one. A custom op may have a builtin's name."""
    return suite_folder("ops") / f"{'' if registry.find(chef.name) is chef else 'Custom'}{chef.name}.yaml"
