"""`chef fixture`: saves the fixtures of many cases, each by itself, so that one failure leaves the others saved."""

import warnings
from collections.abc import Generator, Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from chef.errors import ChefError
from chef.recipe.cases import typed_params
from chef.recipe.jobs import spread
from chef.runtime.interface import interface
from chef.testing import array_files
from chef.testing.fixture_folders import save_layers
from chef.testing.fixtures import Fixture
from chef.testing.layers import Layers
from chef.testing.naming import identifier
from chef.testing.subjects import Entry, entries
from chef.testing.weakness import warn_if_weak


class Request(NamedTuple):
    """The flags of `chef fixture`."""

    output: Path
    form: str
    samples: int
    intermediates: bool
    per_op: bool
    given: tuple[tuple[str, str], ...]
    signature: str | None
    arithmetic: str
    assignments: tuple[tuple[str, str], ...]
    seed: int | None
    data_root: Path | None


class Outcome(NamedTuple):
    folders: Sequence[Path] = ()
    warnings: Sequence[str] = ()
    error: str = ""


def save_all(paths: Sequence[Path], request: Request, processes: int = 1) -> Generator[Outcome, None, None]:
    """Each case goes into a folder named after it."""
    _entries.cache_clear()
    taken: dict[str, tuple[Path, str]] = {}
    for path in paths:
        try:
            names = list(_entries(path, request))
        except ChefError as error:
            yield Outcome(error=str(error))
            continue
        for name in names:
            # Two headers with one include guard would hide each other, and some file systems ignore case.
            first = taken.setdefault(identifier(name) if request.form == "c" else name.lower(), (path, name))
            if first != (path, name):
                yield Outcome(
                    error=f"{path}: {name} is not saved, since its name clashes with {first[1]} of {first[0]}"
                )
    yield from spread(partial(_save, request), list(taken.values()), processes)


@lru_cache(maxsize=1)  # the cases of one file follow each other
def _entries(path: Path, request: Request) -> dict[str, Entry]:
    return entries(path, typed_params(request.assignments), request.data_root)


def _save(request: Request, case: tuple[Path, str]) -> Outcome:
    (path, name), folders, error = case, [], ""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            subject = _entries(path, request)[name].build(request.seed)
            inputs = array_files.read_inputs(request.given, interface(subject.dish.model, request.signature).inputs)
            whole = subject.fixture(
                request.samples,
                inputs,
                request.signature,
                arithmetic=request.arithmetic,
                intermediates=request.intermediates,
            )
            if request.per_op:
                folders = save_layers(_layers(whole), name, request.output, request.form)
            else:
                warn_if_weak(whole)
                whole.save(request.output / name, request.form)
                folders = [request.output / name]
        except ChefError as failure:
            error = str(failure) if str(failure).startswith(str(path)) else f"{path}: {name}: {failure}"
    return Outcome(folders, list(dict.fromkeys(str(warning.message) for warning in caught)), error)


def _layers(whole: Fixture) -> Iterator[Fixture]:
    layers = Layers(whole)
    for layer in map(layers.fixture, layers.cuts):
        warn_if_weak(layer)
        yield layer
