"""Other people's programs: run without a shell, within a time limit, and with their last words kept."""

import math
import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from chef import files
from chef.errors import ChefError, Unsupported
from chef.processes.outcomes import Crash, Timeout

SKIP_STATUS = 77  # as in Automake's and Meson's tests
CRASHED = "it crashed"  # by a signal
_LOG_BYTES = 16 << 10
_LOG_LINES = 8
_STACK_FRAME = re.compile(r"\s+@\s+0x")  # as Abseil prints them, after the line that says why
_WATCH_SECONDS = 0.05
# Reads the number of a process group, and kills that once its input ends, as it does however chef dies.
_GUARD = ("/bin/sh", "-c", 'read group || exit; read rest; kill -s KILL -- "-$group"')


class Child(subprocess.Popen[bytes]):
    """A program in a session of its own. Neither it nor what it starts outlives this process."""

    def __init__(self, words: Sequence[str], **arguments: Any) -> None:
        with ExitStack() as guarding:
            if os.name == "posix":
                quiet = subprocess.DEVNULL
                guard: Any = guarding.enter_context(
                    subprocess.Popen(_GUARD, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True)
                )
                # The new process tells the guard itself, so that there is no moment at which it runs unguarded.
                arguments["preexec_fn"] = lambda: os.write(guard.stdin.fileno(), b"%d\n" % os.getpid())
            with _interrupts_deferred():
                super().__init__(words, start_new_session=True, **arguments)
            self._guarding = guarding.pop_all()

    def stop(self) -> None:
        """End it, and all that it started."""
        if os.name == "posix":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)
        self.kill()
        self._guarding.close()
        self.wait()


class Watchdog:
    """Stops a child that serves request after request, if one takes too long. A timer for each would cost more."""

    def __init__(self, child: Child) -> None:
        self.has_fired = False
        self._deadline, self._closed = math.inf, threading.Event()
        threading.Thread(target=self._watch, args=(child,), daemon=True).start()

    def allow(self, seconds: float) -> None:
        """From now on."""
        self._deadline = time.monotonic() + seconds

    def close(self) -> None:
        self._closed.set()

    def _watch(self, child: Child) -> None:
        while not self._closed.wait(_WATCH_SECONDS):
            if time.monotonic() > self._deadline:
                self.has_fired = True
                child.stop()
                return


@contextmanager
def _interrupts_deferred() -> Iterator[None]:
    """Python runs hooks after a fork, and drops a KeyboardInterrupt that lands in one."""
    with ExitStack() as deferred, ExitStack() as handlers:
        if os.name == "posix" and threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                if callable(handler := signal.getsignal(number)):
                    handlers.callback(signal.signal, number, handler)
                    signal.signal(number, lambda received, _: deferred.callback(signal.raise_signal, received))
        yield


def parse_command(command: str) -> list[str]:
    """Split as a shell would, with no expansion."""
    with files.reporting("split the command", command):
        words = shlex.split(command, posix=os.name == "posix")
    if not words:
        raise ChefError("the command is empty")
    if not shutil.which(words[0]):
        hint = ""
        if Path(words[0]).is_file():
            hint = f"; write ./{words[0]}" if os.access(words[0], os.X_OK) else "; the file is not executable"
        raise ChefError(f'"{words[0]}" is not a program that can be run{hint}')
    return words


def run_program(words: Sequence[str], timeout: float) -> None:
    """Raises Unsupported if the program declines the model, and ChefError if it fails."""
    with tempfile.TemporaryFile() as log:
        with files.reporting("run", words[0]):
            process = Child(words, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        try:
            status = process.wait(timeout)
        except subprocess.TimeoutExpired:
            raise Timeout(with_log(overdue(timeout), read_log(log))) from None
        finally:
            process.stop()
        if status == SKIP_STATUS:
            raise Unsupported(read_log(log).strip().rpartition("\n")[2] or f"it exited with status {status}")
        if status:
            raise (Crash if status < 0 else ChefError)(with_log(ending(status), read_log(log)))


def ending(status: int) -> str:
    return f"{CRASHED}: {signal.strsignal(-status)}" if status < 0 else f"it exited with status {status}"


def overdue(timeout: float) -> str:
    return f"it gave no answer within {timeout:g} s"


def read_log(log: IO[bytes]) -> str:
    """The end of what was written to the file."""
    log.seek(max(0, log.seek(0, os.SEEK_END) - _LOG_BYTES))
    return log.read().decode(errors="replace")


def with_log(message: str, log: str) -> str:
    lines = [line for line in log.splitlines() if line.strip() and not _STACK_FRAME.match(line)]
    return "\n".join([message, *(f"| {line}" for line in lines[-_LOG_LINES:])])
