"""Errors and warnings as lines on stderr, never as tracebacks."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from chef.errors import ChefError, ChefWarning


def tell(message: str) -> None:
    click.echo(message, err=True)


@contextmanager
def plain_messages(failure: int = 1) -> Iterator[None]:
    """Exits with `failure` after an error."""

    def show(message: Warning | str, *_: Any, **__: Any) -> None:
        tell(f"warning: {message}")

    with warnings.catch_warnings():
        warnings.simplefilter("default", ChefWarning)
        warnings.showwarning = show
        try:
            try:
                yield
            finally:
                sys.stdout.flush()
        except ChefError as error:
            tell(str(error))
        except MemoryError:
            tell("out of memory: the work passes the memory limit of this process")
        except OSError as error:
            tell(f"{error.filename or 'cannot write the output'}: {error.strerror}")
            # Python would flush the same bytes again as it exits, and report that too.
            sys.stdout = open(os.devnull, "w")  # noqa: PTH123, SIM115
        else:
            return
    sys.exit(failure)
