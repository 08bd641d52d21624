from pathlib import Path
from typing import Any

import click

from chef.cli import options

_SUFFIXES = {".json": "json", ".mmd": "mermaid", ".dot": "dot", ".gv": "dot", ".svg": "svg"}
_NEVER_TEXT = (".tflite", ".png", ".jpg", ".jpeg", ".gif", ".pdf")


@click.command(short_help="Print a model's operators, or draw its graphs.")
@click.argument("source", metavar="MODEL_OR_RECIPE", type=options.PATH)
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json", "mermaid", "dot", "svg"], case_sensitive=False),
    help="Default: what the suffix of -o says, else table. svg needs Graphviz.",
)
@click.option("--json", "as_json", is_flag=True, help="Short for --format json.")
@options.output(metavar="FILE", help="Write to a file, and not to stdout.")
@options.assignments
@options.data_root
def command(source: Path, form: str | None, as_json: bool, output: Path | None, **flags: Any) -> None:
    """Print each operator with its shapes, types, quantization, options and costs, then totals and signatures.

    \b
    Example:
      chef show model.tflite
      chef show model.tflite -o model.svg
    """
    if as_json and form not in (None, "json"):
        raise click.UsageError(f"--json contradicts --format {form}")
    from chef import file_kinds, files
    from chef.inspection.show.rendering import RENDERED, render
    from chef.recipe.syntax.suffixes import is_recipe

    suffix = output.suffix.lower() if output else ""
    if output and (suffix in _NEVER_TEXT or (is_recipe(output) and suffix not in _SUFFIXES)):
        raise click.UsageError(f"chef show writes no {suffix} file; name it .txt, {', '.join(_SUFFIXES)}")
    if output and output != Path("-"):
        file_kinds.require_replaceable(output, RENDERED, [source])
    form = "json" if as_json else form or _SUFFIXES.get(suffix, "table")
    text = render(options.open_source(source, flags).model, form)
    if output and output != Path("-"):
        files.write(output, [text.encode()])
    else:
        click.echo(text, nl=False)
