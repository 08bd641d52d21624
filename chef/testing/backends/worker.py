"""The process in which a Python backend runs. Requests come pickled on standard input, and answers go to its output."""

import os
import pickle
import sys
import traceback
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from importlib import import_module
from importlib.machinery import SourceFileLoader
from io import BufferedReader
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import IO, Any

import numpy as np

from chef.errors import ChefError, Unsupported, Untestable, suggest
from chef.testing.backends.base import NEXT_FORK, Backend, Traits


def _listed(answer: Any) -> Iterable[Any]:
    """A dict would be read as its names, and an array as its rows."""
    if isinstance(answer, Mapping | np.ndarray | bytes) or not isinstance(answer, Iterable):
        found = type(answer).__name__
        raise ChefError(f"its run() must give a list of arrays for each sample, and gave {found} in place of a list")
    return answer


def _class_named(target: str) -> Any:
    """A file's neighbours can be imported, as those of a script can. A module may also lie in the current folder."""
    # Cached bytecode goes by size and whole seconds, so a backend that a script edits between runs would run as it was.
    sys.dont_write_bytecode = True
    place, _, name = target.rpartition(":")
    if place.endswith(".py"):
        sys.path.insert(0, str(Path(place).absolute().parent))
        loader = SourceFileLoader("chef_backend", place)
        module = sys.modules[loader.name] = ModuleType(loader.name)
        module.__file__ = place
        loader.exec_module(module)
    else:
        sys.path.append(str(Path.cwd()))
        module = import_module(place)
    try:
        kind = attrgetter(name)(module)
    except AttributeError:
        classes = [key for key, value in vars(module).items() if isinstance(value, type)]
        raise ChefError(f'{place} has no class "{name}"{suggest(name, classes)}') from None
    if not (isinstance(kind, type) and issubclass(kind, Backend)):
        raise ChefError(f"{target} is no subclass of chef.Backend")
    return kind


def main(target: str, library: str = "") -> None:
    """`target` is "module:Class" or "file.py:Class".

    With the `library` that it needs, the backend runs in a fork of this process, which is replaced in milliseconds.
    """
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What the backend prints joins its log, and it can read no request.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if library:
        with suppress(ImportError):  # the backend's start reports it
            _class_named(target)
            import_module(library)
        while child := os.fork():
            pickle.dump(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), answers)
            answers.flush()
            unread = b""
            while not unread.endswith(NEXT_FORK):  # a request may have come as it died
                if not (more := os.read(requests.fileno(), 1 << 16)):
                    return
                unread = unread[-len(NEXT_FORK) :] + more
    _serve(target, requests, answers)


def _serve(target: str, requests: BufferedReader, answers: IO[bytes]) -> None:
    """An answer is a value or a ChefError, and first the traits."""

    def answer(work: Callable[[], Any]) -> None:
        try:
            result = work()
        except ChefError as error:
            result = next(kind for kind in (Untestable, Unsupported, ChefError) if isinstance(error, kind))(str(error))
        except Exception as error:
            result = ChefError("".join(traceback.format_exception(error, limit=-2)).rstrip())
        answers.write(pickle.dumps(result))
        answers.flush()

    backend: Any = None

    def start() -> Traits:
        nonlocal backend
        backend = _class_named(target)()
        return Traits.of(backend)

    answer(start)
    while requests.peek(1) and (request := pickle.load(requests)):
        answer(lambda: [[*map(np.asarray, _listed(run))] for run in _listed(backend.run(*request))])
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
