import sys
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from chef.cli import options


@click.command(short_help="Test recipes and models, on chef and on other runtimes.")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=options.PATH)
@click.option(
    "--backend",
    "backends",
    metavar="NAME",
    multiple=True,
    help="Also run on numpy, litert, litert-optimized, litert-default, xnnpack, gpu, gpu-fp16, tflm, exec:COMMAND,"
    " compile:COMMAND, package.module:Class, file.py:Class or an installed backend. Repeatable.",
)
@click.option("--optimizer", metavar="'CMD {in} {out}'", help="A program to test in place of chef's passes.")
@options.arithmetic_option(help="Whose answers to expect. Default: TFLM's from the backend tflm, else LiteRT's.")
@click.option(
    "--tolerance",
    type=click.FloatRange(0),
    metavar="SHARE",
    help="For floats, of the largest expected magnitude, in place of the backend's. With 0, all values must be equal.",
)
@click.option("--steps", type=click.IntRange(0), metavar="N", help="For quantized values, in place of the backend's.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, 1e6, min_open=True),
    default=60,
    metavar="SECONDS",
    help="For one run of a backend or an optimizer (default 60).",
)
@click.option(
    "--expect", metavar="FILE", type=options.PATH, help="Known failures and skips. Only a change for the worse fails."
)
@click.option("--update-expect", is_flag=True, help="Write this run's failures and skips to the --expect file.")
@click.option(
    "--report",
    "reports",
    metavar="FILE",
    multiple=True,
    type=options.PATH,
    help="Write the results as .html, .md or .json. Repeatable.",
)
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

    A PATH is a recipe, a folder of them, or a .tflite, whose layers are also tested one by one.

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
            known.update(seen, settings)
            seen = [*map(known.judged, seen)]
    finally:  # an interrupted run still says what it has found
        progress.clear()
        for finding in () if verbose else text.findings(Run(seen)):
            click.echo(finding)
    run = Run(seen, [*settings.backends, *["optimize"] * (settings.optimizer is not None)])
    click.echo("\n".join(text.summary(run)))
    report_files.save(run)
    sys.exit(0 if run.has_passed else 1)
