"""`chef reduce`: one reduction, from the files that a user names to the text of a recipe."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from chef.fuzzing.recipes import recipe_text
from chef.fuzzing.reducing.failures import comment_on, reduce_failure
from chef.fuzzing.reducing.predicates import Condition
from chef.fuzzing.reducing.reducer import reduce_specimen
from chef.fuzzing.reducing.starts import chosen_cases, first_failure, specimen_of
from chef.fuzzing.reducing.validity import behaviour_of
from chef.fuzzing.specimen import Specimen
from chef.fuzzing.targets import Target
from chef.runtime.interface import Inputs
from chef.testing.results import Failure
from chef.testing.settings import Settings

Progress = Callable[[Specimen], None]


class Job(ABC):
    """Making one finds the case that fails. `best` is the smallest so far, also after an interruption."""

    best: Specimen
    _arithmetic: str

    @abstractmethod
    def run(self, progress: Progress) -> None: ...

    @abstractmethod
    def _comment(self, path: Path) -> str: ...

    def text(self, path: Path) -> str:
        has_answers = behaviour_of(self.best, self._arithmetic) is not None
        return recipe_text(self.best, self._comment(path), self._arithmetic if has_answers else None)


class TargetJob(Job):
    def __init__(self, paths: Sequence[Path], target: Target, inputs: Inputs | None) -> None:
        self._target, self._arithmetic = target, target.arithmetic()
        with warnings.catch_warnings(action="ignore"):
            self.best, self._failure = first_failure(paths, target, inputs)

    def run(self, progress: Progress) -> None:
        def keep(specimen: Specimen, failure: Failure) -> None:
            self.best, self._failure = specimen, failure
            progress(specimen)

        self.best, self._failure = reduce_failure(self.best, self._target, self._failure, on_finding=keep)

    def _comment(self, path: Path) -> str:
        return comment_on(self._failure, self._target, path)


class ConditionJob(Job):
    def __init__(self, paths: Sequence[Path], command: str, settings: Settings, inputs: Inputs | None) -> None:
        self._condition, self._arithmetic = Condition(command, settings.timeout), settings.arithmetic or "litert"
        with warnings.catch_warnings(action="ignore"):
            starts = (specimen_of(case, inputs) for case in chosen_cases(paths, settings))
            self.best = replace(self._condition.first_of(starts), stated_tolerance=None)

    def run(self, progress: Progress) -> None:
        def keep(specimen: Specimen) -> None:
            self.best = specimen
            progress(specimen)

        reduce_specimen(self.best, self._condition.holds, keep, arithmetic=self._arithmetic)

    def _comment(self, path: Path) -> str:
        return self._condition.comment(path)
