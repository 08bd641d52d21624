"""Writes cases as recipes, beside whatever the folder holds."""

import os
import time
from collections.abc import Callable, Iterator
from itertools import count, islice
from pathlib import Path

from chef import files
from chef.fuzzing.recipes import recipe_text
from chef.fuzzing.searching.settings import Search


def write_new(folder: Path, name: str, text_for: Callable[[Path], str]) -> tuple[Path, str]:
    """A file of that name with other contents stays, and this one gets a number."""
    for number in count(1):
        text = text_for(path := folder / f"{name}{f'.{number}' * (number > 1)}.yaml")
        if not os.path.lexists(path):
            files.write(path, [text.encode()])
        elif not files.holds(path, [text.encode()]):
            continue
        break
    return path, text


def write_cases(search: Search) -> Iterator[Path]:
    start = time.monotonic()
    for specimen in islice(search.generator().specimens(search.operators), search.count):
        text = recipe_text(specimen)
        yield write_new(search.folder, specimen.name, lambda _: text)[0]  # noqa: B023
        if search.seconds is not None and time.monotonic() - start >= search.seconds:
            return
