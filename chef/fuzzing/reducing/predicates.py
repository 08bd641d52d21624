"""Reduces by a user's own test of whether a case still fails: a Python function, or a program."""

import shlex
import tempfile
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path

from chef.errors import ChefError
from chef.fuzzing.recipes import recipe_of
from chef.fuzzing.reducing.reducer import reduce_specimen
from chef.fuzzing.reducing.starts import specimens_of
from chef.fuzzing.specimen import Specimen
from chef.processes import programs
from chef.recipe.recipe import Recipe
from chef.testing.fixtures.fixture import Fixture

_MARK = "{model}"


def reduce_fixture(fixture: Fixture, still_fails: Callable[[Fixture], bool]) -> Recipe:
    def fails(specimen: Specimen) -> bool:
        with warnings.catch_warnings(action="ignore"):
            candidate = specimen.fixture(fixture.arithmetic)
        return bool(still_fails(candidate))

    if not (start := next(filter(fails, specimens_of(fixture)), None)):
        raise ChefError(f"still_fails is false for {fixture.name} itself, so there is nothing to reduce")
    return recipe_of(reduce_specimen(start, fails, arithmetic=fixture.arithmetic), fixture.arithmetic)


class Condition:
    """A program that exits with 0 for a model that is still of interest."""

    def __init__(self, command: str, timeout: float) -> None:
        self._words, self._timeout = programs.parse_command(command), timeout
        if not any(_MARK in word for word in self._words):
            raise ChefError(f"the command has no {_MARK}; write it as 'PROGRAM {_MARK}'")

    def objection(self, specimen: Specimen) -> str:
        """How the program ended, unless that was with 0."""
        with tempfile.TemporaryDirectory(prefix="chef-") as folder:
            specimen.model.save(path := Path(folder, "model.tflite"))
            try:
                programs.run_program(self._words_for(path), self._timeout)
            except ChefError as error:
                return str(error)
        return ""

    def holds(self, specimen: Specimen) -> bool:
        return not self.objection(specimen)

    def first_of(self, specimens: Iterable[Specimen]) -> Specimen:
        """The first for which it holds."""
        objections = []
        for specimen in specimens:
            if not (objection := self.objection(specimen)):
                return specimen
            objections.append(f"for {specimen.name}, {objection}")
        raise ChefError(f"the program does not exit with 0, so there is nothing to reduce; {objections[0]}")

    def comment(self, recipe: Path) -> str:
        model = Path(f"{recipe.stem}.tflite")
        build = shlex.join(["chef", "build", str(recipe), "-o", str(model)])
        return f"The program exits with 0 for this model.\nRepeat: {build} && {shlex.join(self._words_for(model))}"

    def _words_for(self, model: Path) -> list[str]:
        return [word.replace(_MARK, str(model)) for word in self._words]
