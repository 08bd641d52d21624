import sys
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from chef.cli import options


@click.command(short_help="Test recipes and models, on chef and on other runtimes.")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=options.PATH)
@click.option(
    "--suite", "suites", metavar="NAME", multiple=True, help="Recipes that come with chef: ops, fusion or workloads."
)
@click.option(
    "--backend",
    "backends",
    metavar="NAME",
    multiple=True,
    help="Also run on numpy, litert, xnnpack, gpu, gpu-fp16, tflm, exec:COMMAND or an installed backend. Repeatable.",
)
@click.option("--optimizer", metavar="'CMD {in} {out}'", help="A program to test in place of chef's passes.")
@click.option(
    "-k", "select", metavar="TEXT", default="", help="Only the cases whose ids have TEXT. Takes and, or, not."
)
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
@click.option("--junit", "report", metavar="FILE", type=options.PATH, help="Write the results as JUnit XML.")
@click.option("-v", "--verbose", is_flag=True, help="Show every result, with warnings and the reasons for skips.")
@options.recipe_flags
@options.jobs
def command(
    paths: tuple[Path, ...], suites: tuple[str, ...], report: Path | None, verbose: bool, jobs: int, **flags: Any
) -> None:
    """Build, round-trip and run each case, and hold it against its test block and each backend.

    A PATH is a recipe, a folder of them, or a .tflite, whose layers are also tested one by one.

    \b
    Example:
      chef test recipes/ --backend litert --backend 'exec:./my-runner'
      chef test --suite fusion --optimizer 'my-optimizer {in} {out}'
      chef test model.tflite --backend xnnpack
    """
    if not paths and not suites:
        raise click.UsageError("give a PATH or a --suite")
    from chef import file_kinds, files
    from chef.recipe.suites import suite_folder
    from chef.testing.cases import files_in
    from chef.testing.reports import junit, text
    from chef.testing.session import run_tests
    from chef.testing.settings import Settings

    if report:
        file_kinds.require_replaceable(report, junit.JUNIT)
    seen = []
    coming = run_tests(files_in([*paths, *map(suite_folder, suites)]), Settings(**flags), jobs)
    for result in click.get_current_context().with_resource(closing(coming)):
        seen.append(result)
        if verbose or result.status not in ("passed", "skipped"):
            click.echo(text.described(result))
    click.echo("\n".join(text.summary(seen)))
    if report:
        files.write(report, [junit.junit(seen)])
    sys.exit(1 if any(result.status == "failed" for result in seen) else 0)
