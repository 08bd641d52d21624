"""However chef ends, nothing that it started goes on."""

import os
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.testing.common import chain, write

# Each run and its own child hold the pipe open, so it reads as ended once all of them have.
PROGRAM = "exec:sh -c 'exec 3>alive; sleep 600 & echo >>started; echo >&3; wait'"
PATIENCE = 60


def read(descriptor):
    assert select.select([descriptor], [], [], PATIENCE)[0], "a process is still running"
    return os.read(descriptor, 1)


@pytest.mark.parametrize(
    ("name", "send", "jobs"),
    [
        ("SIGKILL", os.kill, 1),
        ("SIGHUP", os.kill, 1),
        ("SIGKILL", os.kill, 2),
        ("SIGKILL", os.killpg, 2),
        ("SIGTERM", os.kill, 2),
        ("SIGTERM", os.killpg, 2),
        ("SIGHUP", os.killpg, 2),
        ("SIGINT", os.kill, 2),
        ("SIGINT", os.killpg, 2),
    ],
)
def test_no_worker_and_no_program_is_left_and_no_further_case_starts(name, send, jobs):
    require_clean_end(name, send, jobs)


@pytest.mark.parametrize(("name", "jobs"), [("SIGTERM", 1), ("SIGINT", 1), ("SIGINT", 2)])
def test_a_signal_that_arrives_while_a_program_is_started_is_not_lost(name, jobs):
    """Python runs hooks after a fork, as for logging, and drops what they raise."""
    slow_hook = "import os, time; os.register_at_fork(after_in_parent=lambda: time.sleep(0.3));"
    require_clean_end(name, os.kill, jobs, slow_hook)


def require_clean_end(name, send, jobs, prelude=""):
    write("m.yaml", chain("Abs", shape=["$n"], matrix={"n": list(range(2, 102))}))
    os.mkfifo("alive")
    Path("scratch").mkdir()
    alive, number = os.open("alive", os.O_RDONLY | os.O_NONBLOCK), signal.Signals[name]
    # The signals are heeded even if the tests themselves run under nohup or in the background.
    start = prelude + (
        "import signal as s; s.signal(s.SIGHUP, s.SIG_DFL); s.signal(s.SIGINT, s.default_int_handler);"
        "from chef.__main__ import run; run()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", start, "test", "m.yaml", "--backend", PROGRAM, "--timeout=600", f"--jobs={jobs}"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(Path("scratch").absolute())},
        start_new_session=True,
    ) as process:
        try:
            assert [read(alive) for _ in range(jobs)] == [b"\n"] * jobs
            send(process.pid, number)
            _, errors = process.communicate(timeout=PATIENCE)  # the workers hold these pipes too
            assert read(alive) == b""
        finally:
            process.kill()
            os.close(alive)
    assert process.returncode == (1 if name == "SIGINT" else -number) and b"Traceback" not in errors
    assert Path("started").read_text() == "\n" * jobs
    assert name == "SIGKILL" or not any(Path("scratch").iterdir())
