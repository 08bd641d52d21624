"""Opens what may be a model or a recipe."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TypeGuard, cast

from chef import file_kinds
from chef.errors import ChefError
from chef.files import Bytes, PathLike
from chef.formats.tflite.reader import read_model
from chef.model import Model
from chef.model.types import Array
from chef.recipe.cases import Params, RecipeLike, read_case
from chef.recipe.cook.builder import BuiltModel, cook
from chef.recipe.syntax.suffixes import is_recipe
from chef.runtime.inputs.array_files import read_input
from chef.runtime.interface import Inputs, by_name, interface

ModelLike = Model | Bytes | RecipeLike | BuiltModel


def names_recipe(source: ModelLike) -> TypeGuard[RecipeLike]:
    """A path is a recipe if its suffix says so, and else a model. No member of a container is a recipe."""
    if isinstance(source, str | os.PathLike):
        return is_recipe(Path(source)) and not file_kinds.container_above(source)
    return not isinstance(source, Model | Bytes | BuiltModel)


def open_model(
    source: ModelLike,
    params: Params | None = None,
    seed: int | None = None,
    data_root: PathLike | None = None,
    arithmetic: str | None = None,
) -> BuiltModel:
    if isinstance(source, BuiltModel):
        return source
    if names_recipe(source):
        return cook(read_case(source, params, data_root).recipe, seed=seed, arithmetic=arithmetic)
    if params:
        place = f"{source}: " if isinstance(source, str | os.PathLike) else ""
        raise ChefError(f'{place}a model has no matrix, and so no parameter "{next(iter(params))}"')
    model = source if isinstance(source, Model) else read_model(cast(PathLike | Bytes, source))
    return BuiltModel(model, seed or 0, None)


def given_inputs(built: BuiltModel, inputs: Inputs | None, signature: str | None, sample: int = 0) -> dict[str, Array]:
    """Those of the `test` block, with a caller's in their place. In a dict, a Path stands for its file's values."""
    tensors = interface(built.model, signature).inputs
    if isinstance(inputs, Mapping):
        paths = {name: value for name, value in inputs.items() if isinstance(value, Path) and name in tensors}
        inputs = {**inputs, **{name: read_input(path, name, tensors[name]) for name, path in paths.items()}}
    return built.test_inputs(signature, sample) | by_name(tensors, inputs)
