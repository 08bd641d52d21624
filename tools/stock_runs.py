"""Runs the shipped suites on the stock runtimes, against the expect files in .ci/expect."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from tools.result_tables import page_with

EXPECT = Path(__file__).parents[1] / ".ci" / "expect"


class Group(NamedTuple):
    backends: tuple[str, ...]
    suites: tuple[str, ...] = ("edges", "ops", "fusion", "workloads")
    is_alike_on_every_cpu: bool = False  # so that other counts than the docs' mean that those are stale


GROUPS = {
    "reference": Group(("litert", "tflm"), is_alike_on_every_cpu=True),
    "optimized": Group(("litert-optimized", "litert-default", "xnnpack")),
    "gpu": Group(("gpu",)),
    "gpu-fp16": Group(("gpu-fp16",), ("ops", "fusion", "workloads")),
}


def run(name: str, reports: Path, update: bool) -> bool:
    group, report = GROUPS[name], reports / f"{name}.json"
    flags = [*(f"--backend={each}" for each in group.backends), *(f"--suite={each}" for each in group.suites)]
    flags += [f"--expect={EXPECT / name}.expect", f"--report={report}", f"--report={report.with_suffix('.html')}"]
    if subprocess.run(
        [sys.executable, "-m", "chef", "test", "--jobs=2", *flags, *["--update-expect"] * update]
    ).returncode:
        return False
    page, text = page_with(name, [report])
    if update:
        page.write_text(text, "utf-8")
    elif group.is_alike_on_every_cpu and text != page.read_text("utf-8"):
        print(f"{page.name} has other counts; run python -m tools.stock_runs --update {name}", file=sys.stderr)
        return False
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="+", choices=GROUPS)
    parser.add_argument("--update", action="store_true", help="rewrite the expect files, and the counts in the docs")
    parser.add_argument("--reports", type=Path, metavar="DIR", help="keep the JSON and HTML reports there")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        passed = [run(name, arguments.reports or Path(scratch), arguments.update) for name in arguments.groups]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
