import sys
from pathlib import Path

import click

from chef.cli import options


@click.command(short_help="Turn a model into a recipe, with nothing lost.")
@click.argument("model", type=options.PATH)
@options.output(
    metavar="RECIPE",
    help="Its suffix chooses the syntax; - prints YAML with the weights in it. Default: MODEL.recovered.yaml.",
)
@options.weights
@click.option("--brief", is_flag=True, help="Leave out what a build works out, so that one edit reshapes the model.")
@options.force
def command(model: Path, output: Path | None, weights: str, brief: bool, force: bool) -> None:
    """Write the recipe that builds MODEL again, with its large weights in a file beside it.

    --weights random keeps structure, settings, per-tensor scales and the names of inputs and outputs. It leaves out
    learned constants, tables, per-channel figures, inner names, metadata and associated files, and refuses an operator
    whose payload may hold weights.

    \b
    Example:
      chef recover model.tflite
      chef recover model.tflite -o report.yaml --weights random --brief
    """
    from chef import api, file_kinds
    from chef.formats.containers.paths import case_name
    from chef.recipe import writing

    if output and output != Path("-"):
        writing.require_writable(output, replace_existing=force)
    recipe = api.recover(model, weights=weights, brief=brief)
    if output == Path("-"):
        sys.stdout.buffer.write(writing.whole_text(recipe))
    else:
        output = output or (file_kinds.container_above(model) or model).with_name(f"{case_name(model)}.recovered.yaml")
        writing.save(recipe, output, replace_existing=force)
        click.echo(output)
