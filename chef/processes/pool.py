"""Spreads the work on many cases over processes, which end when this one stops or dies."""

import gc
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from chef import files
from chef.errors import ChefError

if TYPE_CHECKING:
    from concurrent.futures import Executor
    from multiprocessing.connection import Connection

_Job = TypeVar("_Job")
_Outcome = TypeVar("_Outcome")
_LONGEST_CHUNK = 8  # jobs; the results of a chunk are shown together
_SECONDS_TO_CLEAN_UP = 1
_OBJECTS_BETWEEN_COLLECTIONS = 10_000  # so few that the garbage of the last jobs is still in the cache

# In a worker:
_stopped = False
_working = threading.Lock()


def spread(work: Callable[[_Job], _Outcome], jobs: Sequence[_Job], processes: int) -> Generator[_Outcome, None, None]:
    """In the order of the jobs. With one process or one job, the work is done in this process.

    Closing the generator interrupts the jobs that have begun, and drops the rest.
    """
    if processes == 1 or len(jobs) < 2:
        yield from map(work, jobs)
        return
    with _pool(min(processes, len(jobs))) as pool:
        chunk = min(1 + len(jobs) // (16 * processes), _LONGEST_CHUNK)
        yield from pool.map(partial(_unless_stopped, work), jobs, chunksize=chunk)


@contextmanager
def workers(processes: int) -> Iterator[Callable[[Callable[[Any], _Outcome], Any], Callable[[], _Outcome]]]:
    """For jobs that depend on earlier outcomes. Gives a function that starts work on one, and gives one that waits."""
    with _pool(processes) as pool:
        pool.submit(int)  # forks them now, before this process has children whose pipes they would hold open
        yield lambda work, job: pool.submit(_unless_stopped, work, job).result


@contextmanager
def _pool(processes: int) -> Iterator["Executor"]:
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import Pipe

    stop_heard, stop = Pipe(duplex=False)
    pool = ProcessPoolExecutor(processes, initializer=_start_worker, initargs=(stop_heard,))
    try:
        yield pool
    except BrokenExecutor:
        raise ChefError("a worker process was killed, perhaps for its memory; try fewer --jobs") from None
    finally:
        with stop, stop_heard:
            stop.send_bytes(b"")
            pool.shutdown(cancel_futures=True)


def _unless_stopped(work: Callable[[_Job], _Outcome], job: _Job) -> _Outcome:
    with _working, files.mapping():
        if _stopped:
            raise KeyboardInterrupt
        return work(job)


def _start_worker(stop: "Connection") -> None:
    gc.freeze()  # what came with the fork need not be searched
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    signal.signal(signal.SIGINT, _interrupt)
    signal.signal(signal.SIGTERM, _terminate)  # by which the pool ends its workers once one has died
    if os.name == "posix" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, _interrupt)
    threading.Thread(target=_watch, args=(stop,), daemon=True).start()


def _interrupt(*_: object) -> None:
    """Once only, so that the job can clean up, and never while the worker talks to the pool."""
    global _stopped
    if not _stopped:
        _stopped = True
        if _working.locked():
            raise KeyboardInterrupt


def _terminate(*_: object) -> None:
    threading.Thread(target=_exit_once_idle, daemon=True).start()
    _interrupt()


def _watch(stop: "Connection") -> None:
    from multiprocessing import connection, parent_process

    parent = parent_process()
    assert parent
    connection.wait([stop, parent.sentinel])
    os.kill(os.getpid(), signal.SIGINT)
    parent.join()
    _exit_once_idle()


def _exit_once_idle() -> None:
    _working.acquire(timeout=_SECONDS_TO_CLEAN_UP)
    os._exit(1)
