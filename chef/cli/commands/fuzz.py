import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from chef.cli import options

if TYPE_CHECKING:
    from chef.fuzzing.searching.settings import Search

_CASES_TO_TEST, _CASES_TO_WRITE = 2000, 100


@click.command(short_help="Find a backend's faults with random models, and shrink them.")
@options.backends
@options.optimizer
@click.option("--op", "ops", metavar="OP", multiple=True, help="Draw only this op. Repeatable.")
@click.option(
    "--precision", "precisions", metavar="P", multiple=True, help="Such as int8, or a type such as int32. Repeatable."
)
@click.option(
    "--operators",
    metavar="N|A-B",
    help="In each case. Default: 1-12; with --optimizer 2-12; with a single --op, 1.",
)
@options.profile
@click.option(
    "--count",
    type=click.IntRange(1),
    metavar="N",
    help=f"Stop after N cases. Default: {_CASES_TO_TEST:,}, or {_CASES_TO_WRITE} to be written.",
)
@click.option("--seconds", type=click.FloatRange(0, min_open=True), metavar="S", help="Stop after this time.")
@click.option("--seed", type=int, default=0, help="Another seed gives other cases (default 0).")
@options.output(metavar="DIR", default="fuzz", help="For the findings, or else for the cases. Default: fuzz.")
@options.comparison_flags
@options.timeout
@options.expect_flags
@options.reports
@options.jobs
def command(
    ops: tuple[str, ...],
    precisions: tuple[str, ...],
    operators: str | None,
    count: int | None,
    seconds: float | None,
    seed: int,
    output: Path,
    expect: Path | None,
    update_expect: bool,
    reports: tuple[Path, ...],
    jobs: int,
    **flags: Any,
) -> None:
    """Test a backend or an optimizer on random valid models. Each distinct failure is reduced, and written as a recipe.

    With neither, the cases themselves are written. Ctrl-C keeps what was found.

    \b
    Example:
      chef fuzz --backend npu.py:Npu --profile npu.yaml --seconds 600 -o found/
      chef fuzz --backend xnnpack --op Conv2D --precision int8
      chef fuzz --optimizer 'my-optimizer {in} {out}'
      chef fuzz --count 500 -o cases/
    """
    has_target = bool(flags["backends"]) or flags["optimizer"] is not None
    if update_expect and not expect:
        raise click.UsageError("--update-expect needs --expect FILE")
    if not has_target and (expect or reports):
        raise click.UsageError("--expect and --report need a --backend or an --optimizer")
    if output.exists() and not output.is_dir():
        raise click.UsageError(f"{output} is a file, and -o names a folder")
    from chef.fuzzing.generating.plans import operator_counts
    from chef.fuzzing.searching.settings import Search
    from chef.testing.settings import Settings

    sizes = operator_counts(operators or ("2-12" if flags["optimizer"] else "1" if len(ops) == 1 else "1-12"))
    count = count or (None if seconds else _CASES_TO_TEST if has_target else _CASES_TO_WRITE)
    search = Search(Settings(**flags), output, ops, precisions, sizes, seed, count, seconds, jobs)
    if has_target:
        sys.exit(0 if _has_passed(search, expect, update_expect, reports) else 1)
    _write(search)


def _write(search: "Search") -> None:
    from chef.cli.progress import Progress
    from chef.errors import count
    from chef.fuzzing.searching.saving import write_cases

    progress, written = Progress(), 0
    try:
        for written, _ in enumerate(write_cases(search), 1):
            progress.tell(f"{written:,} cases")
    finally:
        progress.clear()
    click.echo(f"{count(written, 'case')} in {search.folder}")


def _has_passed(search: "Search", expect: Path | None, update_expect: bool, reports: tuple[Path, ...]) -> bool:
    from chef.cli.progress import Progress
    from chef.fuzzing.searching.outcome import Outcome
    from chef.fuzzing.searching.session import Session
    from chef.testing.expect_file import ExpectFile
    from chef.testing.reports.saving import ReportFiles

    session, report_files = Session(search, keeps_results=bool(reports)), ReportFiles(reports, None)
    known = ExpectFile(expect, may_be_absent=update_expect) if expect else None
    progress, start = Progress(), time.monotonic()
    try:
        session.run(lambda: progress.tell(session.standing))
    finally:  # an interrupted run still says what it has found
        progress.clear()
        outcome = Outcome(session, known, update_expect)
        if session.coverage.cases or session.findings:
            click.echo("\n".join(outcome.lines(time.monotonic() - start)))
            report_files.save(outcome.run)
    if not session.coverage.cases:
        raise click.ClickException("no case was tried in that time")
    return outcome.has_passed
