"""Spreads the work on many cases over processes."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from chef.errors import ChefError

_Job = TypeVar("_Job")
_Outcome = TypeVar("_Outcome")
_LONGEST_CHUNK = 8  # jobs; after Ctrl-C the workers still finish the chunks that are queued


def spread(work: Callable[[_Job], _Outcome], jobs: Sequence[_Job], processes: int) -> Iterator[_Outcome]:
    """In the order of the jobs. With one process or one job, the work is done in this process."""
    if processes == 1 or len(jobs) < 2:
        yield from map(work, jobs)
        return
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    pool = ProcessPoolExecutor(min(processes, len(jobs)))
    try:
        yield from pool.map(work, jobs, chunksize=min(1 + len(jobs) // (16 * processes), _LONGEST_CHUNK))
    except BrokenExecutor:
        raise ChefError("a worker process was killed, perhaps for its memory; try fewer --jobs") from None
    finally:
        pool.shutdown(cancel_futures=True)
