"""Says on stderr how far a long run has come."""

import sys
import time

import click

# A terminal has one line that is rewritten. A log gets a new one now and then.
_SECONDS_ON_A_TERMINAL, _SECONDS_IN_A_LOG = 0.5, 10.0
_ERASE = "\r\033[K"


class Progress:
    def __init__(self) -> None:
        self.failed = 0
        self._is_terminal = sys.stderr.isatty()
        self._start = self._last = time.monotonic()

    def show(self, done: int, total: int) -> None:
        self.tell(f"{done:,} of {total:,} cases, {self.failed:,} failed")

    def tell(self, standing: str) -> None:
        now = time.monotonic()
        if now - self._last >= (_SECONDS_ON_A_TERMINAL if self._is_terminal else _SECONDS_IN_A_LOG):
            self._last = now
            line = f"{standing}, {now - self._start:.0f} s"
            click.echo(_ERASE * self._is_terminal + line, err=True, nl=not self._is_terminal)

    def clear(self) -> None:
        click.echo(_ERASE * self._is_terminal, err=True, nl=False)
