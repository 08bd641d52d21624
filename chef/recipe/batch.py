"""Builds many recipes into files, each case by itself, so that one failure leaves the others built."""

# Path's own tests raise on a name that is too long, which the build reports better.
# ruff: noqa: PTH113, PTH114

import os
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from chef import file_kinds, files
from chef.errors import ChefError
from chef.formats.tflite.reader import read_model
from chef.formats.tflite.writer import serialize, write_model
from chef.processes.outcomes import Outcome, outcome_of
from chef.processes.pool import spread
from chef.recipe.cases import Case
from chef.recipe.selection.choice import Choice
from chef.recipe.syntax.suffixes import is_recipe, recipes_in


@dataclass(frozen=True)
class Settings(Choice):
    seed: int | None = None
    check: str | None = None
    arithmetic: str | None = None
    force: bool = False


class Job(NamedTuple):
    recipe: Path
    case: str
    output: Path
    is_named: bool  # by the user, and not after the recipe


def plan(paths: Sequence[Path], output: str | None, settings: Settings) -> tuple[list[Job], list[str]]:
    """A job for each case, and the errors of the recipes that give none. `output` is a file or a folder."""
    places = {path: recipes_in(path) if path.is_dir() else [path] for path in (*paths, *settings.suite_folders)}
    settings = settings.among(chain(*places.values()))
    errors = [f"{p}: {file_kinds.of_folder(p) or 'the folder has no recipes'}" for p in places if not places[p]]
    chosen: list[tuple[Path, Path, Case]] = []
    for path, recipes in places.items():
        for recipe in recipes:
            try:
                chosen += [(path, recipe, case) for case in _chosen(recipe, settings)]
            except ChefError as error:
                errors.append(str(error))
    is_one_file = len(places) == 1 and not next(iter(places)).is_dir()
    is_one_case = len(chosen) == 1 and (is_one_file or bool(settings.select))
    jobs: dict[str, Job] = {}
    for path, recipe, case in chosen:
        try:
            is_named = bool(output and _names_file(output, is_one_file and not case.params))
            if output and is_named:
                target = _sole_file(Path(output), is_one_case)
            elif output:
                target = Path(output, recipe.parent.relative_to(path) if path.is_dir() else "", f"{case.id}.tflite")
            else:
                _refuse_link_out(target := recipe.with_name(f"{case.id}.tflite"))
        except ChefError as error:
            errors.append(str(error))
            continue
        first = jobs.setdefault(os.path.abspath(target), Job(recipe, case.id, target, is_named))  # noqa: PTH100
        if first.recipe != recipe and first.recipe.absolute() != recipe.absolute():
            errors.append(f"{recipe}: not built, since {first.recipe} also goes to {target}")
    return list(jobs.values()), list(dict.fromkeys(errors))


def build_all(jobs: Sequence[Job], settings: Settings, processes: int = 1) -> Generator[Outcome, None, None]:
    """In the order of the jobs. A case that is outside the profile writes nothing."""
    return spread(partial(outcome_of, _build, settings), jobs, processes)


def _chosen(recipe: Path, settings: Settings) -> list[Case]:
    return [case for name, case in settings.cases_in(recipe).items() if settings.selects(name)]


def _names_file(output: str, by_default: bool) -> bool:
    if output.endswith(("/", os.sep)) or Path(output).is_dir():
        return False
    return by_default or output.lower().endswith(".tflite")


def _sole_file(output: Path, one_case: bool) -> Path:
    if not one_case:
        raise ChefError(
            f"{output}: one file cannot hold several cases; give a folder, or choose a case with --set or -k"
        )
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


def _build(settings: Settings, job: Job) -> list[Path]:
    case = settings.cases_in(job.recipe)[job.case]
    model = case.build(seed=settings.seed, check=settings.check, arithmetic=settings.arithmetic)
    if not settings.covers(model):
        return []
    if job.is_named:
        file_kinds.require_replaceable(job.output, file_kinds.MODEL)
    elif not settings.force and _is_foreign(job.output):
        raise ChefError(f"{job.output}: chef did not write this file; name another output with -o, or add --force")
    write_model(model, job.output)
    return [job.output]
