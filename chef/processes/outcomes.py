"""What comes back from the work on one case, as records that can pass between processes."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from chef.errors import ChefError, WarningCode


class Crash(ChefError):
    """Another process died."""


class Timeout(ChefError):
    """Another process gave no answer in time."""


class WarningRecord(NamedTuple):
    text: str
    code: WarningCode | None  # None for a warning that is not chef's


class Outcome(NamedTuple):
    """Of a case that is saved: its files or folders, or else an error."""

    written: Sequence[Path] = ()
    warnings: Sequence[WarningRecord] = ()
    error: str = ""

    def messages(self) -> Iterator[str]:
        return filter(None, [*(f"warning: {warning.text}" for warning in self.warnings), self.error])


@contextmanager
def recorded_warnings() -> Iterator[list[WarningRecord]]:
    """Keeps them with their case, each once. The list is filled as the block ends."""
    records: list[WarningRecord] = []
    with warnings.catch_warnings(record=True, action="always") as caught:
        yield records
    records += dict.fromkeys(WarningRecord(str(w.message), getattr(w.message, "code", None)) for w in caught)


def outcome_of(save: Callable[..., Sequence[Path]], *arguments: object) -> Outcome:
    with recorded_warnings() as records:
        try:
            return Outcome(save(*arguments), records)
        except ChefError as error:
            return Outcome((), records, str(error))
