"""What fixtures are made from and tests are run on: the cases of recipes, and models."""

import os
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from chef import file_kinds
from chef.errors import ChefError
from chef.files import PathLike
from chef.model import Model
from chef.numerics.comparison import Tolerance
from chef.recipe.cases import Params, read_case, read_cases, typed_params
from chef.recipe.cook.builder import BuiltModel, cook
from chef.recipe.opening import ModelLike, given_inputs, names_recipe, open_model
from chef.recipe.syntax.suffixes import is_recipe, recipes_in
from chef.runtime.interface import Inputs
from chef.testing.fixtures.data import answered
from chef.testing.fixtures.fixture import Fixture

if TYPE_CHECKING:
    from chef.schemas.messages import Test


Assignments = tuple[tuple[str, str], ...]  # as typed after --set
Builder = Callable[[int | None], "BuiltCase"]  # takes a seed, or None for the recipe's own


class BuiltCase(NamedTuple):
    """A case, built."""

    name: str
    built: BuiltModel
    test_block: "Test | None" = None  # None for a model that came as one

    @property
    def model(self) -> Model:
        return self.built.model

    @property
    def stated_tolerance(self) -> float | None:
        return self.test_block.tolerance if self.test_block and self.test_block.HasField("tolerance") else None

    def fixture(
        self, samples: int = 1, inputs: Inputs | None = None, intermediates: bool = False, **fields: Any
    ) -> Fixture:
        """`inputs` are for the first sample. Then come the values of the `test` block, and then seeded ones."""
        tolerance = Tolerance().overridden(self.stated_tolerance, 0).share
        empty = Fixture(self.name, self.model, seed=self.built.seed, tolerance=tolerance, **fields)
        given = (given_inputs(self.built, None if n else inputs, empty.signature, n) for n in range(samples))
        return answered(empty, given, intermediates)


def build_case(source: ModelLike, params: Params | None = None, seed: int | None = None) -> BuiltCase:
    """The one case that `params` leaves."""
    if names_recipe(source):
        recipe = (case := read_case(source, params)).recipe
        return BuiltCase(case.id, cook(recipe, seed=seed), recipe.message.test)
    name = Path(source).stem if isinstance(source, str | os.PathLike) else "model"
    return BuiltCase(name, open_model(source, params, seed))


def builders(path: Path, params: Params | None, data_root: Path | None = None) -> dict[str, Builder]:
    """For each case of a file, by its id. Nothing is built yet."""
    if is_recipe(path):
        return {case.id: partial(build_case, case, None) for case in read_cases(path, params, data_root)}
    return {path.stem: partial(build_case, path, params)}


@lru_cache(maxsize=1)  # the cases of one file follow each other; a command clears this as it starts
def typed_builders(path: Path, assignments: Assignments, data_root: Path | None) -> dict[str, Builder]:
    return builders(path, typed_params(assignments), data_root)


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
