"""Drawn specimens as the Cases of recipes."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from chef.errors import ChefError
from chef.fuzzing.generating.cases import Generator
from chef.fuzzing.recipes import recipe_of
from chef.recipe.cases import Case
from chef.recipe.syntax.reading import UnreadCase


def drawn_cases(generator: Generator, operators: range, count: int) -> Iterator[Case]:
    """Each is drawn when it is reached, and gets its recipe when that is asked for."""
    if count < 0:
        raise ChefError(f"count cannot be negative, and is {count}")
    specimens = islice(generator.specimens(operators), count)
    return (Case(UnreadCase(specimen.name, {}, partial(recipe_of, specimen))) for specimen in specimens)
