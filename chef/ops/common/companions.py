"""For ops that mean nothing alone, such as those of a variable: one script draws them all."""

from collections.abc import Generator
from contextlib import suppress

from chef.model import Tensor
from chef.ops.drawing import Draw, Instance

# Yields each operator's name and instance in turn, and is sent its results.
Script = Generator[tuple[str, Instance], list[Tensor], None]


def among_companions(draw: Draw, name: str, script: Script) -> Instance:
    """The script's first operator of that name. Those before it are added now, and the rest after it."""
    op, instance = next(script)
    while op != name:
        op, instance = script.send(draw.operator(op, instance))

    def add_the_rest(results: list[Tensor]) -> None:
        with suppress(StopIteration):
            while True:
                results = draw.operator(*script.send(results))

    return instance._replace(after=add_the_rest)
