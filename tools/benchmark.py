"""Runs chef and its peers in turn, on one thread with at most AVX2, and prints their ratios and peak memory.

python tools/benchmark.py [ROW...] [--models DIR] [--recipes DIR] [--schema schema.fbs] [--nnsmith PYTHON]

A row that lacks what it needs says so. This process imports nothing large, since a child's peak counts its parent's.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

CHEF = Path(sys.executable).with_name("chef")
WORK = Path(__file__).with_name("benchmark_work.py")
LIBRARIES = "import numpy, yaml, click, google.protobuf.text_format"
MODELS = {
    "int8 ResNet": "pretrainedResnet_quant.tflite",
    "int8 VWW": "vww_96_int8.tflite",
    "int8 KWS": "kws_ref_model.tflite",
    "int8 MobileNetV2": "*mobilenet_v2*.tflite",
    "float ResNet": "pretrainedResnet.tflite",
    "16x8 CNN": "cnn_16x8.tflite",
    "int8 attention": "attention_int8.tflite",
    "int8 autoencoder": "ad01_int8.tflite",
    "float LSTM as a While loop": "lstm_fixed_f32.tflite",
}
# Flags, and the number of cases.
FUZZING = {
    "one op": (["--operators=1"], 10_000),
    "ten float32 ops": (["--operators=10", "--precision=float32"], 2000),
    "ten int8 ops": (["--operators=10", "--precision=int8"], 1500),
}
NNSMITH, NNSMITH_GRAPHS = Path(__file__).with_name("benchmark_nnsmith.py"), 40
ONE_OP = """\
operands:
  x: {shape: [1, 8, 8, 3]}
  w: {shape: [4, 3, 3, 3], gaussian: [0, 0.1]}
operations:
  - {type: Conv2D, inputs: [x, w], output: y}
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float = 0
    printed: str = ""
    cpu_seconds: float = 0  # with those of its children


def process(*command: Any, statuses: Sequence[int] = (0,)) -> Cost:
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as messages:
        child = subprocess.Popen([*map(str, command)], stdout=subprocess.PIPE, stderr=messages, text=True)
        printed = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in statuses:
            messages.seek(0)
            sys.exit(f"{messages.read()}failed: {' '.join(child.args)}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6, printed, usage.ru_utime + usage.ru_stime)


def work(name: str, *arguments: Any) -> tuple[Any, float]:
    """What a function of benchmark_work.py returns, and the peak memory of its process."""
    cost = process(sys.executable, WORK, name, *arguments)
    return json.loads(cost.printed), cost.megabytes


def hold_to_one_thread_and_avx2() -> None:
    """For the processes to come, so that the figures depend less on the machine."""
    os.environ |= dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"), "1")
    os.environ.pop("NPY_DISABLE_CPU_FEATURES", None)
    if later := work("past_avx2")[0]:
        os.environ |= {"NPY_DISABLE_CPU_FEATURES": " ".join(later), "OPENBLAS_CORETYPE": "Haswell"}


def in_turn(rounds: int, *sides: Callable[[], Cost]) -> list[Cost]:
    """For each side, the mean time and the highest peak.

    A shared machine has slow spells. A short job is wholly in one or not, so only means compare it with a long job.
    """
    turns = [[side() for side in sides] for _ in range(rounds)]
    return [
        Cost(statistics.mean(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
        for costs in zip(*turns)
    ]


def processes(*commands: Sequence[Any]) -> Callable[[], Cost]:
    def run() -> Cost:
        costs = [process(*command) for command in commands]
        return Cost(sum(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))

    return run


def faster(title: str, ours: Cost, theirs: Cost) -> str:
    ratio = theirs.seconds / ours.seconds
    return row(title, ours, theirs, f"{ratio:.{2 if ratio < 2 else 1}f}x the speed")


def within(title: str, ours: Cost, theirs: Cost) -> str:
    return row(title, ours, theirs, f"{ours.seconds / theirs.seconds:.2f}x the time")


def row(title: str, ours: Cost, theirs: Cost, ratio: str) -> str:
    shown = (
        f"{c.seconds * 1e3:,.{3 if c.seconds < 1e-4 else 2 if c.seconds < 0.01 else 0}f} ms"
        + f", {c.megabytes:,.0f} MB" * bool(c.megabytes)
        for c in (ours, theirs)
    )
    return f"| {title} | {' | '.join(shown)} | {ratio} |"


def inference(options: argparse.Namespace, scratch: Path) -> Iterator[str]:
    for title, pattern in MODELS.items():
        if model := options.models and next(iter(sorted(options.models.rglob(pattern))), None):
            (ours, theirs), _ = work("inference", model)
            yield faster(f"one inference, {title}", Cost(ours), Cost(theirs))
        else:
            yield f"| one inference, {title} | needs --models with {pattern} |"


def container(options: argparse.Namespace, scratch: Path) -> Iterator[str]:
    def load_and_save(side: str) -> Cost:
        return Cost(*work("load_and_save", side, scratch / "model.tflite"))

    def costs(*sides: str) -> list[Cost]:
        return in_turn(15, *(partial(load_and_save, side) for side in (*sides, "flatbuffer_utils")))

    work("chain", 10_000, scratch / "model")
    yield faster("load and save, 10,000 operators", *costs("read"))
    work("heavy", 500, scratch / "model")
    read, mapped, theirs = costs("read", "mapped")
    yield faster("load and save, 500 MB", read, theirs)
    yield faster("load and save, 500 MB, `mmap=True`", mapped, theirs)


def round_trip(options: argparse.Namespace, scratch: Path) -> Iterator[str]:
    title, model = "recover and build, 100 MB", scratch / "model.tflite"
    if not (options.schema and shutil.which("flatc")):
        yield f"| {title} | needs --schema, and flatc on PATH |"
        return
    work("heavy", 100, scratch / "model")
    recipe, flatc = scratch / "again.yaml", ["flatc", "--no-warnings", "-o", scratch / "flatc"]
    (ours,) = in_turn(3, processes([CHEF, "recover", model, "-o", recipe, "--force"], [CHEF, "build", recipe]))
    to_json = [*flatc, "--json", "--strict-json", options.schema, "--", model]
    theirs = processes(to_json, [*flatc, "--binary", options.schema, scratch / "flatc" / "model.json"])()
    yield faster(title, ours, theirs)


def recipes(options: argparse.Namespace, scratch: Path) -> Iterator[str]:
    if not options.recipes:
        yield "| build of tflchef's recipes | needs --recipes |"
        return
    costs = in_turn(
        15,
        lambda: process(CHEF, "build", options.recipes, "-o", tempfile.mkdtemp(dir=scratch)),
        lambda: Cost(work("parse", options.recipes)[0]),
    )
    count = len(list(options.recipes.rglob("*.recipe")))
    yield within(f"build of {count} tflchef recipes", *costs)


def start(options: argparse.Namespace, scratch: Path) -> Iterator[str]:
    (scratch / "conv.yaml").write_text(ONE_OP)
    sides = [CHEF, "build", scratch / "conv.yaml"], [CHEF, "--help"], [sys.executable, "-c", LIBRARIES]
    build, usage, imports = in_turn(31, *map(processes, sides))
    yield within("build of one op", build, imports)
    yield within("chef --help", usage, imports)


def one_operator(options: argparse.Namespace, scratch: Path) -> Iterator[str]:
    (infer, build, evaluate, run), _ = work("one_operator")
    for title, ours, theirs in ("infer one operator", infer, build), ("evaluate one operator", evaluate, run):
        yield faster(title, Cost(ours), Cost(theirs))


def scaling(options: argparse.Namespace, scratch: Path) -> Iterator[str]:
    for size in (1_000, 10_000):
        work("chain", size, scratch / f"chain{size}")
    for step in ("build", "recover", "optimize", "diff"):
        (small, large), _ = work("scaling", step, scratch / "chain1000", scratch / "chain10000")
        ratios = [ten / one for ten, one in zip(large, small)]
        shown = "{:.1f}x the time, {:.1f}x the memory".format(*ratios)
        yield row(f"{step}, 10,000 operators", Cost(*large), Cost(*small), shown)


def fuzzing(options: argparse.Namespace, scratch: Path) -> Iterator[str]:
    """Whole commands, with their start, the backend's process, and the reduction of what they find."""
    peer = options.nnsmith and NNSMITH_GRAPHS / json.loads(process(options.nnsmith, NNSMITH, NNSMITH_GRAPHS).printed)
    for title, (flags, cases) in FUZZING.items():
        command = [CHEF, "fuzz", "--backend=litert", *flags, f"--count={cases}", "-o", scratch]
        rate = cases / process(*command, statuses=(0, 1)).cpu_seconds
        beside = [f"{peer:.1f} a second", f"{rate / peer:.0f}x as many"] if peer else ["needs --nnsmith", ""]
        beside = beside if "--operators=10" in flags else ["", ""]
        yield f"| fuzz, {title} | {rate:.0f} a second | {' | '.join(beside)} |"


ROWS = {
    rows.__name__: rows for rows in (inference, container, round_trip, recipes, start, one_operator, scaling, fuzzing)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"{', '.join(ROWS)}; default: all")
    parser.add_argument("--models", type=Path, help="a folder that has, at any depth, the models that MODELS names")
    parser.add_argument("--recipes", type=Path, help="a folder of tflchef's recipes")
    parser.add_argument("--schema", type=Path, help="TFLite's schema.fbs, for flatc")
    parser.add_argument("--nnsmith", type=Path, help="a Python that has nnsmith and tensorflow")
    chosen = parser.parse_args()
    if unknown := set(chosen.rows) - set(ROWS):
        parser.error(f"no such row: {', '.join(unknown)}")
    hold_to_one_thread_and_avx2()
    print("| Work | chef | Beside it | Ratio |\n|---|---|---|---|")
    for name in chosen.rows or ROWS:
        with tempfile.TemporaryDirectory() as folder:
            for line in ROWS[name](chosen, Path(folder)):
                print(line, flush=True)
