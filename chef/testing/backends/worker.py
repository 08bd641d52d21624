"""The process in which a Python backend runs. Requests come pickled on standard input, and answers go to its output."""

import os
import pickle
import pkgutil
import sys
import traceback
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from chef.errors import ChefError, Unsupported
from chef.testing.backends.base import Traits


def _listed(answer: Any) -> Iterable[Any]:
    """A dict would be read as its names, and an array as its rows."""
    if isinstance(answer, Mapping | np.ndarray | bytes) or not isinstance(answer, Iterable):
        found = type(answer).__name__
        raise ChefError(f"its run() must give a list of arrays for each sample, and gave {found} in place of a list")
    return answer


def serve(target: str) -> None:
    """`target` is "module:class". An answer is a value or a ChefError; the first one is the backend's traits."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What the backend prints joins its log, and it can read no request.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def answer(work: Callable[[], Any]) -> None:
        try:
            result = work()
        except ChefError as error:
            result = (Unsupported if isinstance(error, Unsupported) else ChefError)(str(error))
        except Exception as error:
            result = ChefError("".join(traceback.format_exception(error, limit=-2)).rstrip())
        pickle.dump(result, answers)
        answers.flush()

    backend: Any = None

    def start() -> Traits:
        nonlocal backend
        backend = pkgutil.resolve_name(target)()
        return Traits(*(getattr(backend, name) for name in Traits._fields))

    answer(start)
    while requests.peek(1):
        answer(lambda: [[*map(np.asarray, _listed(run))] for run in _listed(backend.run(*pickle.load(requests)))])


if __name__ == "__main__":
    serve(sys.argv[1])
