"""What fixtures are made from and tests are run on: the cases of recipes, and models."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from chef import file_kinds
from chef.arithmetics.registry import ARITHMETICS, arithmetic_named
from chef.errors import ChefError, Unsupported, Untestable, quoted, suggest
from chef.files import PathLike
from chef.formats.containers.paths import case_name, model_paths
from chef.model import Model
from chef.model.naming import UniqueNames
from chef.numerics.comparison import Tolerance
from chef.passes.extraction import graph_as_model
from chef.recipe.cases import Params, read_case, read_cases
from chef.recipe.cook.builder import BuiltModel, cook
from chef.recipe.opening import ModelLike, given_inputs, names_recipe, open_model
from chef.recipe.recipe import Recipe
from chef.recipe.selection.choice import Choice
from chef.recipe.syntax.suffixes import recipes_in
from chef.runtime.interface import Inputs
from chef.testing.fixtures.data import answered, traces
from chef.testing.fixtures.fixture import Fixture
from chef.testing.fixtures.gaps import LayersAroundGaps
from chef.testing.fixtures.layers import Layers

if TYPE_CHECKING:
    from chef.schemas.messages import Test

_NOT_IN_IDS = re.compile(r"\W", re.ASCII)

Builder = Callable[[int | None, str], "BuiltCase"]  # takes a seed, or None for the recipe's own, and an arithmetic


class BuiltCase(NamedTuple):
    """A case, built."""

    name: str
    built: BuiltModel
    recipe: Recipe | None = None  # None for a model that came as one

    @property
    def test_block(self) -> "Test | None":
        return self.recipe.message.test if self.recipe else None

    @property
    def model(self) -> Model:
        return self.built.model

    @property
    def stated_tolerance(self) -> float | None:
        return self.test_block.tolerance if self.test_block and self.test_block.HasField("tolerance") else None

    @property
    def only_arithmetic(self) -> str | None:
        """The one in which it has an answer, if the recipe names one."""
        name = self.test_block.arithmetic.lower() if self.test_block else ""
        if name and name not in ARITHMETICS:
            raise ChefError(f"test.arithmetic cannot be {quoted(name)}{suggest(name, ARITHMETICS)}")
        return name or None

    def has_answer_in(self, arithmetic: str) -> bool:
        """A case for one arithmetic is also for those that build on it."""
        return self.only_arithmetic in (None, *arithmetic_named(arithmetic).lineage)

    def fixture(
        self, samples: int = 1, inputs: Inputs | None = None, intermediates: bool = False, **fields: Any
    ) -> Fixture:
        """`inputs` are for the first sample. Then come the values of the `test` block, and then seeded ones."""
        return answered(*self._unanswered(samples, inputs, fields), intermediates)

    def layers(self, samples: int = 1, inputs: Inputs | None = None, **fields: Any) -> Layers:
        """Of that fixture. If an operator has no kernel, all others that chef can answer."""
        empty, given = self._unanswered(samples, inputs, fields)
        try:
            whole = answered(empty, given, intermediates=True)
        except Unsupported:
            return LayersAroundGaps(empty, given)
        return Layers(whole, traces(whole))

    def other_signatures(self) -> dict[str, int]:
        """By the name of its case, each graph beside the first that a signature calls."""
        keys = {signature.subgraph: signature.key for signature in reversed(self.model.signatures)}
        names, numbers = UniqueNames(), sorted(self.model.entry_graphs().keys() - {0})
        return {names.claim(f"{self.name}-{_NOT_IN_IDS.sub('_', keys[number])}"): number for number in numbers}

    def of_graph(self, name: str, number: int) -> "BuiltCase":
        """With that graph as the first of a model, which is the one that every backend can run."""
        return BuiltCase(name, BuiltModel(graph_as_model(self.model, number), self.built.seed, None), self.recipe)

    def _unanswered(self, samples: int, inputs: Inputs | None, fields: Any) -> tuple[Fixture, list[Inputs]]:
        Tolerance().overridden(self.stated_tolerance, 0)
        empty = Fixture(self.name, self.model, seed=self.built.seed, stated_tolerance=self.stated_tolerance, **fields)
        if not self.has_answer_in(empty.arithmetic):
            raise Untestable(f"the case is for the arithmetic {self.only_arithmetic} alone")
        return empty, [given_inputs(self.built, None if n else inputs, empty.signature, n) for n in range(samples)]


def build_case(
    source: ModelLike, params: Params | None = None, seed: int | None = None, arithmetic: str | None = None
) -> BuiltCase:
    """The one case that `params` leaves. `arithmetic` is for the build's warnings."""
    if names_recipe(source):
        recipe = (case := read_case(source, params)).recipe
        return BuiltCase(case.id, cook(recipe, seed=seed, arithmetic=arithmetic), recipe)
    name = case_name(Path(source)) if isinstance(source, str | os.PathLike) else "model"
    return BuiltCase(name, open_model(source, params, seed))


def builders(path: Path, params: Params | None) -> dict[str, Builder]:
    """For each case of a file, by its id. Nothing is built yet."""
    if names_recipe(path):
        return {case.id: partial(build_case, case, None) for case in read_cases(path, params)}
    return {case_name(path): partial(build_case, path, params)}


def build_chosen(choice: Choice, path: Path, name: str, seed: int | None, arithmetic: str | None = None) -> BuiltCase:
    if names_recipe(path):
        return build_case(choice.cases_in(path)[name], None, seed, arithmetic)
    return build_case(path, dict(choice.assignments), seed)


def distinct_names(cases: Iterable[tuple[Path, str]]) -> dict[tuple[Path, str], str]:
    """By file and id. An id that several files have gets as much of its file's path as tells them apart."""
    having = defaultdict(list)
    for path, name in dict.fromkeys(cases):
        having[name].append(path)
    names = {}
    for name, paths in having.items():
        if len(paths) == 1:
            names[paths[0], name] = name
            continue
        folders = [path.absolute().parent.parts for path in paths]
        shared = len(Path(os.path.commonpath([Path(*folder) for folder in folders])).parts)
        is_one_each = len(set(folders)) == len(paths)
        for path, folder in zip(paths, folders):
            names[path, name] = "/".join([*folder[shared:], *([] if is_one_each else [path.name]), name])
    return names


def files_in(paths: Iterable[PathLike]) -> list[Path]:
    """A folder stands for its recipes, or if it has none, for its models. A container stands for its models."""
    found = []
    for path in map(Path, paths):
        if not (file_kinds.container_above(path) or path.exists()):
            raise ChefError(f"{path}: there is no such file or folder")
        inside = (recipes_in(path) or file_kinds.models_and_containers(path)) if path.is_dir() else [path]
        if not inside:
            raise ChefError(f"{path}: {file_kinds.of_folder(path) or 'the folder has no recipe and no model'}")
        found += [model for file in inside for model in ([file] if names_recipe(file) else model_paths(file))]
    return list(dict.fromkeys(found))
