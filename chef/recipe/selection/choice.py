"""Choice: the flags that say which cases of the given files count."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Self

from chef.errors import ChefError
from chef.formats.containers.paths import case_name
from chef.model import Model
from chef.recipe.cases import Case, read_cases, typed_params
from chef.recipe.selection.keywords import matches
from chef.recipe.suites import suite_folder
from chef.recipe.syntax.suffixes import is_recipe

if TYPE_CHECKING:
    from chef.recipe.selection.profile import Profile

Assignments = tuple[tuple[str, str], ...]  # as typed after --set


@dataclass(frozen=True, kw_only=True)
class Choice:
    suites: tuple[str, ...] = ()
    select: str = ""
    is_whole_id: bool = False  # `select` is
    assignments: Assignments = ()
    data_root: Path | None = None
    profile: "Profile | None" = None

    @cached_property
    def suite_folders(self) -> dict[Path, str]:
        return {suite_folder(name): name for name in self.suites}

    def among(self, paths: Iterable[Path]) -> Self:
        """For a command on these files: if `select` is the whole id of a case of one, it selects no other case."""
        _cases.cache_clear()
        _ids.cache_clear()
        ids = (name for path in paths for name in self.ids_in(path) or [case_name(path)] * (not is_recipe(path)))
        return replace(self, is_whole_id=bool(self.select) and self.select in ids)

    def selects(self, name: str) -> bool:
        return name == self.select if self.is_whole_id else not self.select or matches(self.select, name)

    def cases_in(self, path: Path) -> dict[str, Case]:
        """By id, whatever `select` says. `--set` changes a user's recipe, and only chooses among a suite's cases."""
        return _cases(path, self.assignments, self.data_root, path.parent in self.suite_folders)

    def ids_in(self, path: Path) -> list[str] | None:
        """None for a model, and for a recipe that cannot be read."""
        return _ids(path, self.assignments, self.data_root, path.parent in self.suite_folders)

    def covers(self, model: Model) -> bool:
        return self.profile is None or self.profile.covers(model)

    def selects_nothing(self, hint: str = "") -> ChefError:
        flags = [f'-k "{self.select}"'] * bool(self.select)
        flags += [f"--set {name}={value}" for name, value in self.assignments if self.suites]
        flags += [f"--profile {self.profile.path}"] if self.profile else []
        return ChefError(f"{' with '.join(flags)} selects no case{hint}")


def precision_of(case: Case) -> str:
    """That which it states, or else that of its model."""
    from chef.analysis.precisions import main_precision

    with warnings.catch_warnings(action="ignore"):
        return case.params.get("precision") or case.recipe.message.precision or main_precision(case.build())


@lru_cache(maxsize=1)  # the cases of one file follow each other
def _cases(path: Path, assignments: Assignments, data_root: Path | None, in_suite: bool) -> dict[str, Case]:
    if not in_suite:
        return {case.id: case for case in read_cases(path, typed_params(assignments), data_root)}
    return {case.id: case for case in read_cases(path) if all(_has(case, *pair) for pair in assignments)}


@cache
def _ids(path: Path, assignments: Assignments, data_root: Path | None, in_suite: bool) -> list[str] | None:
    try:
        return list(_cases(path, assignments, data_root, in_suite)) if is_recipe(path) else None
    except ChefError:
        return None


def _has(case: Case, name: str, value: str) -> bool:
    return (precision_of(case) if name == "precision" else case.params.get(name, "")).lower() == value.lower()
