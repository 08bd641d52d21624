import os
import shutil
import sys
from pathlib import Path
from typing import Any

import click

from chef.cli import options

_SUFFIXES = {".json": "json", ".mmd": "mermaid", ".dot": "dot", ".gv": "dot", ".svg": "svg"}
_NEVER_TEXT = (".tflite", ".png", ".jpg", ".jpeg", ".gif", ".pdf")


@click.command(short_help="Print a model's operators or a container's members, or draw a model.")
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
    """Print each operator with its shapes, types, quantization, options and costs, then totals and metadata.

    The table fits the terminal, or COLUMNS; in a pipe or a file, names stay whole. Of a .task or a .litertlm it lists
    the members. Every command takes one of those by a path that leads into its container.

    \b
    Example:
      chef show model.tflite
      chef show model.tflite -o model.svg
      chef show bundle.task/detector.tflite
    """
    if as_json and form not in (None, "json"):
        raise click.UsageError(f"--json contradicts --format {form}")
    from chef import file_kinds, files
    from chef.formats.containers.paths import contents_of
    from chef.inspection.show.rendering import RENDERED, render, render_container
    from chef.recipe.syntax.suffixes import is_recipe

    output = None if output == Path("-") else output
    suffix = output.suffix.lower() if output else ""
    if output and (suffix in _NEVER_TEXT or (is_recipe(output) and suffix not in _SUFFIXES)):
        raise click.UsageError(f"chef show writes no {suffix} file; name it .txt, {', '.join(_SUFFIXES)}")
    if output:
        file_kinds.require_replaceable(output, RENDERED, [source])
    form = "json" if as_json else form or _SUFFIXES.get(suffix, "table")
    width = None if output else _width()
    if form in ("table", "json") and (members := contents_of(source)):
        text = render_container(source, members, form, width)
    else:
        text = render(options.open_source(source, flags).model, form, width)
    if output:
        files.write(output, [text.encode()])
    else:
        click.echo(text, nl=False)


def _width() -> int | None:
    is_asked_for = os.environ.get("COLUMNS", "").isdecimal()
    return shutil.get_terminal_size().columns if is_asked_for or sys.stdout.isatty() else None
