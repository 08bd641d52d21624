"""Opens a recipe, given in any form, as its cases."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from chef.errors import ChefError
from chef.files import PathLike
from chef.model import Model
from chef.model.collector import paused_collector
from chef.recipe.contents.data import RecipeData
from chef.recipe.contents.source import Source
from chef.recipe.cook.builder import cook
from chef.recipe.cook.migration import migrated
from chef.recipe.recipe import Recipe
from chef.recipe.syntax import reading

Params = reading.Params


class Case:
    """One point of a recipe's matrix. `id` is by default the file's stem and the labels in `params`."""

    def __init__(self, unread: reading.UnreadCase) -> None:
        self.id, self.params, self._read = unread

    @property
    def recipe(self) -> Recipe:
        """Read when asked for, so that a mistake in one case leaves the others usable."""
        with paused_collector():
            data = migrated(self._read())
        return data if isinstance(data, Recipe) else Recipe(**vars(data))

    def build(self, *, seed: int | None = None, check: str | None = None, arithmetic: str | None = None) -> Model:
        return cook(self.recipe, seed=seed, check=check, arithmetic=arithmetic).model

    def __repr__(self) -> str:
        return f"<Case {self.id}>"


RecipeLike = PathLike | Mapping[str, Any] | RecipeData | Case


def read_cases(recipe: RecipeLike, params: Params | None = None, data_root: PathLike | None = None) -> list[Case]:
    root = None if data_root is None else Path(data_root).absolute()
    if isinstance(recipe, Case):
        reading.refuse_params(Source(recipe.id), params)
        return [recipe]
    if isinstance(recipe, RecipeData):
        return [Case(reading.sole_case(recipe.source, params, lambda: recipe))]
    if isinstance(recipe, Mapping):
        return [*map(Case, reading.cases_in_dict(recipe, params, root))]
    if not isinstance(recipe, str | os.PathLike):
        raise ChefError(f"a recipe is a path, a dict or a Recipe, and this is a {type(recipe).__name__}")
    return [*map(Case, reading.cases_in_file(Path(recipe), params, root))]


def read_case(recipe: RecipeLike, params: Params | None = None, data_root: PathLike | None = None) -> Case:
    first, *others = read_cases(recipe, params, data_root)
    if others:
        open_axes = [name for name, label in first.params.items() if any(label != o.params[name] for o in others)]
        text = f"its matrix has {len(others) + 1:,} cases; choose one by setting {', '.join(open_axes)}"
        raise ChefError(f"{'recipe' if isinstance(recipe, Mapping) else f'{recipe}:1:1'}: {text}")
    return first


def typed_params(assignments: Iterable[tuple[str, str]]) -> Params:
    """From the command line, where each value is YAML."""
    params = {}
    for name, text in assignments:
        from chef.recipe.syntax.yaml.tree import parse_argument

        params[name] = parse_argument(text, f"--set {name}")
    return params
