"""Arm's Vela as a `compile:` backend. Its arguments go to `vela`, and the last is the model."""

import os
import re
import subprocess
import sys
import tempfile

UNSUPPORTED = 77
# Warnings about the default configuration, and the frames of a traceback, which hold this machine's paths.
NOISE = re.compile(r"(?m)^Warning: No .* specified\..*\n|^Traceback .*\n(  .*\n)*")


def main(arguments: list[str]) -> int:
    with tempfile.TemporaryDirectory() as folder:
        command = ["vela", "--accelerator-config", "ethos-u55-128", "--output-dir", folder, *arguments]
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    log = NOISE.sub("", done.stdout)
    on_cpu = re.search(r"(?m)^CPU operators = (\d+)", log)
    if done.returncode or not on_cpu:
        print(log, flush=True)
        if done.returncode < 0:  # chef tells a crash by its signal
            os.kill(os.getpid(), -done.returncode)
        return 1
    if int(on_cpu[1]):
        reason = re.search(r"(?m)^Reason: (.*)", log)
        print(reason[1] if reason else "an operator stays on the CPU, and Vela gives no reason")
        return UNSUPPORTED
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
