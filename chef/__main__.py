"""The `chef` process."""

import atexit
import gc
import signal
from collections.abc import Iterator
from contextlib import contextmanager


def run() -> None:
    # Otherwise a third of a short command goes on searching the imported modules for garbage, most of it at exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    from chef.cli.main import main

    with _cleaning_up_on("SIGTERM", "SIGHUP"):
        main(prog_name="chef")


@contextmanager
def _cleaning_up_on(*names: str) -> Iterator[None]:
    """These signals unwind the command as Ctrl-C does, which removes its temporary files, and then end the process."""
    received: list[int] = []

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        signal.signal(number, signal.SIG_DFL)
        raise KeyboardInterrupt

    for each in signal.Signals:
        if each.name in names and signal.getsignal(each) == signal.SIG_DFL:  # nohup's choice stands
            signal.signal(each, interrupt)
    try:
        yield
    finally:
        for number in received:
            signal.raise_signal(number)


if __name__ == "__main__":
    run()
