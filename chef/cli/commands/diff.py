import sys
from pathlib import Path
from typing import Any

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
@options.recipe_flags
def command(a: Path, b: Path, assignments: tuple[tuple[str, str], ...], data_root: Path | None, **flags: Any) -> None:
    """Print a line for each difference in meaning between two models or recipes, and exit with 1 if there is any.

    \b
    Example:
      chef diff old.tflite new.tflite
      chef diff --run --tolerance 1e-5 model.tflite optimized.tflite
    """
    if flags["strict"] and flags["run"]:
        raise click.UsageError("--strict is for comparing models, and --run compares their values")
    if not flags["run"] and (flags["tolerance"] or flags["inputs"] or flags["signature"] is not None):
        raise click.UsageError("--tolerance, --input and --signature need --run")
    from chef import api
    from chef.recipe.cases import read_case, typed_params
    from chef.recipe.opening import names_recipe

    if assignments and not (names_recipe(a) or names_recipe(b)):
        raise click.UsageError("--set is for a recipe, and both files are models")
    params = typed_params(assignments)
    first, second = (read_case(path, params, data_root) if names_recipe(path) else path for path in (a, b))
    if lines := api.diff(first, second, **flags):
        click.echo("\n".join(lines))
        sys.exit(1)
