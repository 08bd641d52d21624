import sys
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any

import click

from chef.cli import options
from chef.cli.reporting import tell


@click.command(short_help="Build models from recipes.")
@click.argument("paths", metavar="[RECIPE_OR_DIR]...", nargs=-1, type=options.PATH)
@options.output(type=str, metavar="PATH", help="The model's file, or a folder for several. Default: beside the recipe.")
@click.option(
    "--check",
    type=click.Choice(["error", "warn", "off"]),
    help="What a wrong shape, type, value count or data flow is, in place of the recipe's own choice.",
)
@click.option("--force", is_flag=True, help="Replace a file of the model's name that chef did not write.")
@options.arithmetic_option(help="The runtime that warnings speak of. Default: that of the recipe's test, or litert.")
@options.choice_flags
@options.jobs
def command(paths: tuple[Path, ...], output: str | None, jobs: int, **flags: Any) -> None:
    """Build a .tflite from each recipe, one for each case of a matrix, and print its path.

    \b
    Example:
      chef build conv.yaml
      chef build recipes/ -o models/ --set dtype=int8
      chef build --suite edges -k Conv2D -o models/
    """
    options.require_cases(paths, flags)
    if flags["suites"] and not output:
        raise click.UsageError("--suite needs -o, for a folder to build in")
    from chef import files
    from chef.recipe import batch

    settings = batch.Settings(**flags)
    planned, errors = batch.plan(paths, output, settings)
    for error in errors:
        tell(error)
    failed, built = len(errors), list[Path]()
    shown = len(planned) > 1 and sys.stderr.isatty()
    outcomes = click.get_current_context().with_resource(closing(batch.build_all(planned, settings, jobs)))
    with click.progressbar(outcomes, len(planned), file=sys.stderr) if shown else nullcontext(outcomes) as progress:
        for outcome in progress:
            for message in outcome.messages() if outcome.written or outcome.error else ():
                tell("\r\033[K" * shown + message)
            failed += bool(outcome.error)
            built += outcome.written
    if not built and not failed:
        raise settings.selects_nothing()
    for path in built:
        if files.is_regular(path):  # the model itself may have gone to stdout
            click.echo(path)
    if failed and failed + len(built) > 1:
        tell(f"{len(built):,} built, {failed:,} failed")
    sys.exit(1 if failed else 0)
