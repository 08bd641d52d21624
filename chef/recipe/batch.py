"""Builds many recipes into files, each case by itself, so that one failure leaves the others built."""

import os
import warnings
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from chef.errors import ChefError
from chef.recipe.cases import Case, read_cases, typed_params
from chef.recipe.jobs import spread
from chef.recipe.syntaxes import is_recipe, recipes_in


class Settings(NamedTuple):
    assignments: tuple[tuple[str, str], ...] = ()  # as typed after --set
    seed: int | None = None
    check: str | None = None
    data_root: Path | None = None


class Job(NamedTuple):
    recipe: Path
    case: int
    output: Path


class Outcome(NamedTuple):
    output: Path | None  # None if the case failed
    warnings: Sequence[str] = ()
    error: str = ""


def plan(paths: Sequence[Path], output: str | None, settings: Settings) -> tuple[list[Job], list[str]]:
    """A job for each case, and the errors of the recipes that give none. `output` is a file or a folder."""
    _cases.cache_clear()
    jobs: dict[str, Job] = {}
    errors = []
    single = len(paths) == 1 and not paths[0].is_dir()
    for path in paths:
        recipes = recipes_in(path) if path.is_dir() else [path]
        if not recipes:
            errors.append(f"{path}: the folder has no recipes")
        for recipe in recipes:
            try:
                cases = _cases(recipe, settings)
                if output and _names_file(output, single and not cases[0].params):
                    targets = [_sole_file(Path(output), single and len(cases) == 1)]
                else:
                    below = recipe.parent.relative_to(path) if path.is_dir() else ""
                    targets = [
                        (Path(output, below) if output else recipe.parent) / f"{case.id}.tflite" for case in cases
                    ]
                    if not output:
                        _refuse_links_out(targets, recipe.parent)
            except ChefError as error:
                errors.append(str(error))
                continue
            for index, target in enumerate(targets):
                first = jobs.setdefault(os.path.abspath(target), Job(recipe, index, target))  # noqa: PTH100
                if first.recipe != recipe and first.recipe.absolute() != recipe.absolute():
                    errors.append(f"{recipe}: not built, since {first.recipe} also goes to {target}")
    return list(jobs.values()), list(dict.fromkeys(errors))


def build_all(jobs: Sequence[Job], settings: Settings, processes: int = 1) -> Iterator[Outcome]:
    """In the order of the jobs."""
    return spread(partial(_build, settings=settings), jobs, processes)


def _names_file(output: str, by_default: bool) -> bool:
    if output.endswith(("/", os.sep)) or Path(output).is_dir():
        return False
    return by_default or output.lower().endswith(".tflite")


def _sole_file(output: Path, one_case: bool) -> Path:
    if not one_case:
        raise ChefError(f"{output}: one file cannot hold several cases; give a folder, or choose a case with --set")
    if is_recipe(output):
        raise ChefError(f"{output}: that is the name of a recipe; a model's ends in .tflite")
    return output


def _refuse_links_out(targets: Sequence[Path], folder: Path) -> None:
    """A link that came with the recipes could have any file replaced."""
    for target in filter(os.path.islink, targets):
        if not Path(os.path.realpath(target)).is_relative_to(os.path.realpath(folder)):
            raise ChefError(f"{target}: it is a link to outside the folder; remove it, or name the output with -o")


@lru_cache(maxsize=1)  # the jobs of one recipe follow each other
def _cases(recipe: Path, settings: Settings) -> list[Case]:
    return read_cases(recipe, typed_params(settings.assignments), settings.data_root)


def _build(job: Job, settings: Settings) -> Outcome:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            _cases(job.recipe, settings)[job.case].build(seed=settings.seed, check=settings.check).save(job.output)
            outcome = Outcome(job.output)
        except ChefError as error:
            text = str(error)
            outcome = Outcome(
                None, error=text if text.startswith((str(job.recipe), str(job.output))) else f"{job.recipe}: {text}"
            )
    return outcome._replace(warnings=[str(warning.message) for warning in caught])
