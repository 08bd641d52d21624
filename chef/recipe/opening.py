"""Opens what may be a model or a recipe."""

import os
from pathlib import Path

from chef.errors import ChefError
from chef.files import Bytes, PathLike
from chef.formats.tflite.reader import read_model
from chef.model.model import Model
from chef.recipe.cases import Params, RecipeLike, read_case
from chef.recipe.cook.builder import BuiltModel, cook
from chef.recipe.syntax.suffixes import is_recipe

ModelLike = Model | Bytes | RecipeLike


def open_model(
    source: ModelLike, params: Params | None = None, seed: int | None = None, data_root: PathLike | None = None
) -> BuiltModel:
    """A path is a recipe if its suffix says so, and else a model."""
    if isinstance(source, Bytes) or (isinstance(source, str | os.PathLike) and not is_recipe(Path(source))):
        source = read_model(source)
    if not isinstance(source, Model):
        return cook(read_case(source, params, data_root).recipe, seed=seed)
    if params:
        raise ChefError(f'a model has no matrix, and so no parameter "{next(iter(params))}"')
    return BuiltModel(source, seed or 0, None)
