import sys
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from chef.cli import options
from chef.cli.reporting import tell


@click.command(short_help="Save models with inputs and expected outputs.")
@click.argument("paths", metavar="[MODEL_OR_RECIPE]...", nargs=-1, type=options.PATH)
@options.output(metavar="DIR", required=True, help="Gets a folder for each case.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["npy", "raw", "c"]),
    default="npy",
    help="The values as .npy files (default), as raw bytes, or in a C header.",
)
@click.option(
    "--samples", type=click.IntRange(1), default=1, metavar="N", help="N runs, with state kept from one to the next."
)
@click.option("--intermediates", is_flag=True, help="Save every operator's results too.")
@click.option("--per-op", is_flag=True, help="A fixture for each operator, fed with the tensors that reach it.")
@options.inputs
@options.signature
@options.arithmetic
@options.choice_flags
@options.jobs
def command(paths: tuple[Path, ...], jobs: int, **flags: Any) -> None:
    """Save each case's model, inputs, expected outputs and manifest.json, and print its folder.

    \b
    Example:
      chef fixture conv.yaml -o fixtures
      chef fixture model.tflite --per-op --format c --arithmetic tflm -o layers
      chef fixture --suite edges --set precision=int8 --format c -o cases
    """
    options.require_cases(paths, flags)
    from chef.testing.fixtures.batch import Settings, save_all

    failed = False
    outcomes = save_all(paths, Settings(**flags), jobs)
    for outcome in click.get_current_context().with_resource(closing(outcomes)):
        for message in outcome.messages():
            tell(message)
        for folder in outcome.written:
            click.echo(folder)
        failed |= bool(outcome.error)
    sys.exit(1 if failed else 0)
