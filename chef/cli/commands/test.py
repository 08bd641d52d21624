import sys
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from chef.cli import options


@click.command(short_help="Test recipes and models, on chef and on other runtimes.")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=options.PATH)
@options.backends
@options.optimizer
@options.comparison_flags
@options.timeout
@options.expect_flags
@options.reports
@click.option("--junit", metavar="FILE", type=options.PATH, help="Write the results as JUnit XML.")
@click.option("-v", "--verbose", is_flag=True, help="Show every result, with warnings and the reasons for skips.")
@options.choice_flags
@options.jobs
def command(
    paths: tuple[Path, ...],
    expect: Path | None,
    update_expect: bool,
    reports: tuple[Path, ...],
    junit: Path | None,
    verbose: bool,
    jobs: int,
    **flags: Any,
) -> None:
    """Build, round-trip and run each case, and hold it against its test block and each backend.

    A PATH is a recipe, a .tflite, a .task, a .litertlm or a folder. The layers of a model are also tested one by one.

    \b
    Example:
      chef test recipes/ --backend litert --backend 'exec:./my-runner'
      chef test --suite edges --backend npu.py:Npu --expect npu.expect --report npu.html
      chef test --suite fusion --optimizer 'my-optimizer {in} {out}'
      chef test model.tflite --backend xnnpack
    """
    options.require_cases(paths, flags)
    if update_expect and not expect:
        raise click.UsageError("--update-expect needs --expect FILE")
    from chef.cli.progress import Progress
    from chef.testing.expect_file import ExpectFile
    from chef.testing.reports import text
    from chef.testing.reports.run import Run
    from chef.testing.reports.saving import ReportFiles
    from chef.testing.session import run_tests
    from chef.testing.settings import Settings

    settings, report_files = Settings(**flags), ReportFiles(reports, junit)
    known = ExpectFile(expect, may_be_absent=update_expect) if expect else None
    progress, seen = Progress(), []
    try:
        with closing(run_tests(paths, settings, jobs, progress.show)) as coming:
            for result in map(known.judged, coming) if known and not update_expect else coming:
                seen.append(result)
                progress.failed += result.fails_the_run
                if verbose:
                    progress.clear()
                    click.echo(text.described(result, result.case))
        if known and update_expect:
            known.update(seen, ran_whole=not (settings.select or settings.assignments or settings.profile))
            seen = [*map(known.judged, seen)]
    finally:  # an interrupted run still says what it has found
        progress.clear()
        for finding in () if verbose else text.findings(Run(seen)):
            click.echo(finding)
    run = Run(seen, [*settings.backends, *["optimize"] * (settings.optimizer is not None)])
    click.echo("\n".join(text.summary(run)))
    report_files.save(run)
    sys.exit(0 if run.has_passed else 1)
