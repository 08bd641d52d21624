import sys
from pathlib import Path

import click

from chef.cli import options


@click.command(short_help="Say what differs between two models.")
@click.argument("a", type=options.PATH)
@click.argument("b", type=options.PATH)
@click.option("--strict", is_flag=True, help="Add what no run depends on, such as inner names and operator order.")
@click.option("--run", is_flag=True, help="Run both on the same inputs, and name the first tensor that diverges.")
@click.option(
    "--tolerance",
    type=float,
    default=0,
    metavar="SHARE",
    help="With --run: how far real numbers may differ, as a share of a tensor's largest magnitude (default 0).",
)
@options.inputs
@options.signature
@options.arithmetic
@options.seed
def command(
    a: Path,
    b: Path,
    strict: bool,
    run: bool,
    tolerance: float,
    given: tuple[tuple[str, str], ...],
    signature: str | None,
    arithmetic: str,
    seed: int | None,
) -> None:
    """Print a line for each difference in meaning between two models or recipes, and exit with 1 if there is any.

    \b
    Example:
      chef diff old.tflite new.tflite
      chef diff --run --tolerance 1e-5 model.tflite optimized.tflite
    """
    if strict and run:
        raise click.UsageError("--strict is for comparing models, and --run compares their values")
    if not run and (tolerance or given or signature is not None):
        raise click.UsageError("--tolerance, --input and --signature need --run")
    from chef import api
    from chef.recipe.opening import open_dish
    from chef.runtime.interface import interface
    from chef.testing.array_files import read_inputs

    inputs = read_inputs(given, interface(open_dish(a, seed=seed).model, signature).inputs) if given else None
    lines = api.diff(
        a,
        b,
        strict=strict,
        run=run,
        inputs=inputs,
        tolerance=tolerance,
        signature=signature,
        arithmetic=arithmetic,
        seed=seed,
    )
    if lines:
        click.echo("\n".join(lines))
        sys.exit(1)
