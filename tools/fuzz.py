"""Fuzz the model reader, a recipe reader or the ops, on one core. From the top of the repository:

    python -m tools.fuzz model FOLDER --seconds 60            # mutations that know the format
    python -m tools.fuzz operator FOLDER --seconds 60         # nearly valid operators, for their rules and kernels
    python -m tools.fuzz yaml FOLDER --seconds 60 --atheris   # guided by coverage too; needs `pip install atheris`

One input of each kind of fault is left in FOLDER.
"""

import argparse
import faulthandler
import os
import random
import resource
import signal
import sys
import time
import traceback
from collections import Counter
from pathlib import Path

from tests import hostile_inputs

_SLOW = 10  # seconds of processor time for one input


class Fuzzer:
    def __init__(self, kind: str, folder: Path) -> None:
        self.kind, self.folder = kind, folder
        self.outcomes: Counter[str] = Counter()

    def __call__(self, data: bytes) -> None:
        signal.setitimer(signal.ITIMER_VIRTUAL, _SLOW)
        try:
            outcome = "accepted" if hostile_inputs.check(self.kind, data, self.folder) else "refused"
        except (Exception, KeyboardInterrupt) as error:
            if isinstance(error, KeyboardInterrupt) and signal.getitimer(signal.ITIMER_VIRTUAL)[0]:
                raise
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if "-packages" not in frame.filename]
            outcome = f"{type(error).__name__}-{Path(frames[-1].filename).stem}-{frames[-1].lineno}"
            if self.outcomes[outcome] < 3:
                name = f"{outcome}-{self.outcomes[outcome]}{hostile_inputs.SUFFIXES[self.kind]}"
                (self.folder / name).write_bytes(data)
                print(f"{name}: {str(error)[:300]!r}", flush=True)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        self.outcomes[outcome] += 1


def with_atheris(fuzzer: Fuzzer, seconds: int) -> None:
    import atheris

    def mutate(data: bytes, most: int, seed: int) -> bytes:
        return (
            atheris.Mutate(data, most) if seed % 8 else hostile_inputs.mutant(fuzzer.kind, random.Random(seed))[:most]
        )

    (corpus := fuzzer.folder / f"corpus-{fuzzer.kind}").mkdir(exist_ok=True)
    for number in range(len(hostile_inputs.recipes()) + 1):
        (corpus / str(number)).write_bytes(data := hostile_inputs.seed(fuzzer.kind, number))
    fuzzer(data)  # imports what is to be instrumented
    for name, module in list(sys.modules.items()):
        for owner in (
            [module, *vars(module).values()]
            if name.startswith(("chef.formats.", "chef.model.", "chef.recipe."))
            else ()
        ):
            for function in vars(owner).values() if owner is module or isinstance(owner, type) else ():
                if hasattr(function, "__code__") and function.__module__ == name:
                    atheris.instrument_func(function)
    flags = [f"-max_total_time={seconds}", f"-artifact_prefix={fuzzer.folder}/", "-verbosity=0", "-print_final_stats=1"]
    atheris.Setup([sys.argv[0], str(corpus), *flags], fuzzer, custom_mutator=mutate)
    atheris.Fuzz()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kind", choices=hostile_inputs.SUFFIXES)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--atheris", action="store_true")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    os.environ["CHEF_MAX_TENSOR_BYTES"] = hostile_inputs.TENSOR_BYTES
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    faulthandler.enable()
    fuzzer = Fuzzer(arguments.kind, arguments.folder)
    if arguments.atheris:
        with_atheris(fuzzer, arguments.seconds)
    generator, end = random.Random(), time.monotonic() + arguments.seconds
    while time.monotonic() < end:
        fuzzer(hostile_inputs.mutant(arguments.kind, generator))
    print(dict(fuzzer.outcomes.most_common()))
    sys.exit(bool(fuzzer.outcomes.keys() - {"accepted", "refused"}))


if __name__ == "__main__":
    main()
