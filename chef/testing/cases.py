"""What fixtures are made from and tests are run on: the cases of recipes, and models."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from chef import file_kinds
from chef.errors import ChefError
from chef.files import Bytes, PathLike
from chef.model.model import Model
from chef.model.types import Array
from chef.recipe.cases import Case, Params, RecipeLike, read_case, read_cases
from chef.recipe.cook.builder import BuiltModel, cook
from chef.recipe.opening import ModelLike, open_model
from chef.recipe.syntax.suffixes import is_recipe, recipes_in
from chef.runtime.interface import Inputs, by_name, interface
from chef.testing.checks.comparison import Tolerance
from chef.testing.fixtures.fixture import Fixture, make_fixture

if TYPE_CHECKING:
    from chef.schemas.messages import Test


class BuiltCase(NamedTuple):
    """A case, built."""

    name: str
    built: BuiltModel
    test: "Test | None" = None  # None for a model that came as one

    @property
    def stated_tolerance(self) -> float | None:
        return self.test.tolerance if self.test and self.test.HasField("tolerance") else None

    def fixture(
        self, samples: int = 1, inputs: Inputs | None = None, signature: str | None = None, **settings: Any
    ) -> Fixture:
        """`inputs` are for the first sample. Then come the values of the `test` block, and then seeded ones."""
        model = self.built.model
        tensors = interface(model, signature).inputs

        def given(sample: int) -> dict[str, Array]:
            return self.built.test_inputs(signature, sample) | ({} if sample else by_name(tensors, inputs))

        settings |= {"seed": self.built.seed, "tolerance": Tolerance().overridden(self.stated_tolerance, 0).share}
        return make_fixture(self.name, model, map(given, range(samples)), signature=signature, **settings)


class Entry(NamedTuple):
    """A case, not built yet. `build` takes a seed, or None for the recipe's own."""

    build: Callable[[int | None], BuiltCase]
    is_model: bool = False


def entries(
    source: ModelLike | Case, params: Params | None = None, data_root: PathLike | None = None
) -> dict[str, Entry]:
    """By id. A path is a model's unless its suffix is a recipe's."""
    if isinstance(source, str | os.PathLike) and not is_recipe(Path(source)):
        name = Path(source).stem
    elif isinstance(source, Model | Bytes):
        name = "model"
    else:
        return {case.id: Entry(partial(_cooked, case)) for case in read_cases(source, params, data_root)}
    return {name: Entry(lambda seed: BuiltCase(name, open_model(source, params, seed)), is_model=True)}


def build_case(source: ModelLike | Case, params: Params | None, seed: int | None) -> BuiltCase:
    """The one case that `params` leaves."""
    first, *others = entries(source, params).values()
    if others:
        read_case(cast(RecipeLike, source), params)  # says which parameters to set
    return first.build(seed)


def _cooked(case: Case, seed: int | None) -> BuiltCase:
    recipe = case.recipe
    return BuiltCase(case.id, cook(recipe, seed=seed), recipe.message.test)


def files_in(paths: Iterable[PathLike]) -> list[Path]:
    """A folder stands for its recipes, or if it has none, for its .tflite files."""
    found = []
    for path in map(Path, paths):
        if not path.exists():
            raise ChefError(f"{path}: there is no such file or folder")
        inside = (recipes_in(path) or sorted(path.rglob("*.tflite"))) if path.is_dir() else [path]
        if not inside:
            raise ChefError(f"{path}: {file_kinds.of_folder(path) or 'the folder has no recipe and no model'}")
        found += inside
    return list(dict.fromkeys(found))
