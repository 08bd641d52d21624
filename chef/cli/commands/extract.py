import re
import sys
from pathlib import Path
from typing import Any

import click

from chef.cli import options


def _numbers(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> range | None:
    if not values:
        return None
    value, *others = values
    if others:  # click would keep the last one in silence, though --from and --to add up
        raise click.BadParameter("give it once, with a range such as 3-5 for several operators")
    match = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", value)
    if not match or not (numbers := range(int(match[1]), int(match[2] or match[1]) + 1)):
        raise click.BadParameter(f'"{value}" is not an operator\'s number, or a range such as 3-5')
    return numbers


@click.command(short_help="Cut operators out of a model, as a model or a recipe.")
@click.argument("source", metavar="MODEL_OR_RECIPE", type=options.PATH)
@options.output(
    metavar="FILE",
    required=True,
    help="A recipe if its suffix says so, else a model; - prints YAML with the weights in it.",
)
@click.option(
    "--op", metavar="N[-M]", multiple=True, callback=_numbers, help="Operator N, or N to M, as chef show numbers them."
)
@click.option("--from", "starts", metavar="TENSOR", multiple=True, help="An input of the cut. Repeatable.")
@click.option("--to", "ends", metavar="TENSOR", multiple=True, help="An output of the cut. Repeatable.")
@click.option("--graph", metavar="GRAPH", help="The graph to cut, by name or number. Default: the first.")
@options.weights
@click.option("--brief", is_flag=True, help="Leave out of a recipe what a build works out.")
@options.force
@options.inputs
@options.recipe_flags
def command(source: Path, output: Path, force: bool, **flags: Any) -> None:
    """Write some operators, or all between tensors, with the graphs that they call.

    A tensor goes by its name, or by the number that chef show gives it, such as '#22'. Without --from the cut starts
    at the graph's inputs, and without --to it ends at its outputs. A recipe that keeps its weights also gets the values
    that reach the cut when the whole model runs, on --input or on seeded inputs.

    --weights random leaves out the same as in chef recover, and renames the cut's ends that are inner tensors.

    \b
    Example:
      chef extract model.tflite --op 4 -o layer.yaml --weights random --brief
      chef extract model.tflite --from conv1 --to pool2 -o part.tflite
    """
    starts, ends, graph, run_on = map(flags.pop, ("starts", "ends", "graph", "inputs"))
    if flags["op"] and (starts or ends):
        raise click.UsageError("give --op, or --from and --to, not both")
    if not (flags["op"] or starts or ends or graph):
        raise click.UsageError("say what to cut, with --op, --from, --to or --graph")
    if output.exists() and source.exists() and output.samefile(source) and not force:
        raise click.UsageError("the cut would replace what it is cut from; --force allows it")
    from chef import api, file_kinds, files
    from chef.recipe import writing
    from chef.recipe.syntax.suffixes import is_recipe

    as_recipe = is_recipe(output) or output == Path("-")
    if run_on and not (as_recipe and flags["weights"] == "keep"):
        raise click.UsageError("--input is for a recipe of the first graph that keeps its weights")
    if not as_recipe:
        file_kinds.require_replaceable(output, file_kinds.MODEL)
    elif output != Path("-"):
        writing.require_writable(output, replace_existing=force)
    cut = options.open_source(source, flags), starts or None, ends or None
    if as_recipe:
        recipe = api.extract(*cut, graph=graph or 0, recipe=True, run_on=run_on, **flags)
        if output == Path("-"):
            sys.stdout.buffer.write(writing.whole_text(recipe))
            return
        writing.save(recipe, output, replace_existing=force)
    else:
        api.extract(*cut, graph=graph or 0, **flags).save(output)
    if files.is_regular(output):
        click.echo(output)
