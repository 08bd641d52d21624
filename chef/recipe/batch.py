"""Builds many recipes into files, each case by itself, so that one failure leaves the others built."""

# Path's own tests raise on a name that is too long, which the build reports better.
# ruff: noqa: PTH113, PTH114

import os
from collections.abc import Generator, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from chef import file_kinds, files
from chef.errors import ChefError
from chef.formats.tflite.reader import read_model
from chef.formats.tflite.writer import serialize, write_model
from chef.processes.outcomes import Outcome, outcome_of
from chef.processes.pool import spread
from chef.recipe.cases import Case, read_cases, typed_params
from chef.recipe.syntax.suffixes import is_recipe, recipes_in


class Settings(NamedTuple):
    assignments: tuple[tuple[str, str], ...] = ()  # as typed after --set
    seed: int | None = None
    check: str | None = None
    data_root: Path | None = None
    force: bool = False


class Job(NamedTuple):
    recipe: Path
    case: int
    output: Path
    is_named: bool  # by the user, and not after the recipe


def plan(paths: Sequence[Path], output: str | None, settings: Settings) -> tuple[list[Job], list[str]]:
    """A job for each case, and the errors of the recipes that give none. `output` is a file or a folder."""
    _cases.cache_clear()
    jobs: dict[str, Job] = {}
    errors = []
    single = len(paths) == 1 and not paths[0].is_dir()
    for path in paths:
        recipes = recipes_in(path) if path.is_dir() else [path]
        if not recipes:
            errors.append(f"{path}: {file_kinds.of_folder(path) or 'the folder has no recipes'}")
        for recipe in recipes:
            try:
                cases = _cases(recipe, settings)
                is_named = bool(output and _names_file(output, single and not cases[0].params))
                if output and is_named:
                    targets = [_sole_file(Path(output), single and len(cases) == 1)]
                else:
                    below = recipe.parent.relative_to(path) if path.is_dir() else ""
                    folder = Path(output, below) if output else recipe.parent
                    targets = [folder / f"{case.id}.tflite" for case in cases]
                    for target in () if output else targets:
                        _refuse_link_out(target)
            except ChefError as error:
                errors.append(str(error))
                continue
            for index, target in enumerate(targets):
                first = jobs.setdefault(os.path.abspath(target), Job(recipe, index, target, is_named))  # noqa: PTH100
                if first.recipe != recipe and first.recipe.absolute() != recipe.absolute():
                    errors.append(f"{recipe}: not built, since {first.recipe} also goes to {target}")
    return list(jobs.values()), list(dict.fromkeys(errors))


def build_all(jobs: Sequence[Job], settings: Settings, processes: int = 1) -> Generator[Outcome, None, None]:
    """In the order of the jobs."""
    return spread(partial(outcome_of, _build, settings), jobs, processes)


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


def _refuse_link_out(target: Path) -> None:
    """A link that came with the recipes could have any file replaced."""
    if os.path.islink(target) and not Path(os.path.realpath(target)).is_relative_to(os.path.realpath(target.parent)):
        raise ChefError(f"{target}: it is a link to outside the folder; remove it, or name the output with -o")


def _is_foreign(target: Path) -> bool:
    """A model of the recipe's name that lacks chef's layout may well be the one that it was recovered from."""
    if not (os.path.isfile(target) and target.stat().st_size):
        return False
    try:
        return not files.holds(target, serialize(read_model(target)))
    except ChefError:
        return True


@lru_cache(maxsize=1)  # the jobs of one recipe follow each other
def _cases(recipe: Path, settings: Settings) -> list[Case]:
    return read_cases(recipe, typed_params(settings.assignments), settings.data_root)


def _build(settings: Settings, job: Job) -> list[Path]:
    if job.is_named:
        file_kinds.require_replaceable(job.output, file_kinds.MODEL)
    elif not settings.force and _is_foreign(job.output):
        raise ChefError(f"{job.output}: chef did not write this file; name another output with -o, or add --force")
    case = _cases(job.recipe, settings)[job.case]
    write_model(case.build(seed=settings.seed, check=settings.check), job.output)
    return [job.output]
