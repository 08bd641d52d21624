from pathlib import Path
from typing import Any

import click

from chef.cli import options
from chef.errors import count


@click.command(short_help="Rewrite a model, and check that its outputs stay the same.")
@click.argument("source", metavar="MODEL_OR_RECIPE", type=options.PATH)
@options.output(required=True, metavar="MODEL", help="The .tflite to write.")
@click.option("--passes", metavar="A,B", help="Only these, such as fuse-activation; or no-NAME for all but one.")
@click.option("--explain", is_flag=True, help="Also say why each near match was left.")
@options.recipe_flags
def command(source: Path, output: Path, passes: str | None, explain: bool, **flags: Any) -> None:
    """Fuse, fold and remove operators, and print what changed.

    Both models run on a recipe's test inputs and on seeded ones. A rewrite that moves the results is left out, and
    where no run can tell, only exact ones are made.

    \b
    Example:
      chef optimize model.tflite -o small.tflite
      chef optimize net.yaml -o net.tflite --passes fold-affine,fuse-activation --explain
    """
    from chef import api, file_kinds
    from chef.recipe.syntax.suffixes import is_recipe

    if is_recipe(output) or output == Path("-"):
        raise click.UsageError(f'-o takes the name of a .tflite, not "{output}"; chef recover makes a recipe of that')
    file_kinds.require_replaceable(output, file_kinds.MODEL)
    built = options.open_source(source, flags)
    names = None if passes is None else [name.strip() for name in passes.split(",")]
    model, report = api.optimize_with_report(built, names, "tflite")
    for note in report.changes:
        click.echo(note)
    for note in report.declined if explain else ():
        click.echo(f"left by {note}")
    model.save(output)
    before, after = (len(list(each.operators())) for each in (built.model, model))
    click.echo(f"{output}: {count(before, 'operator')} -> {after:,}; {report.verification}")
