from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from chef.cli import options

if TYPE_CHECKING:
    from chef.fuzzing.reducing.job import Job
    from chef.fuzzing.specimen import Specimen


@click.command(short_help="Shrink a failing model or recipe to a short recipe that fails in the same way.")
@click.argument("source", metavar="[MODEL_OR_RECIPE]", required=False, type=options.PATH)
@options.output(metavar="OUT.yaml", required=True, help="The recipe to write.")
@options.one_backend
@options.optimizer
@click.option("--while", "condition", metavar="'CMD {model}'", help="Go on shrinking while this program exits with 0.")
@options.comparison_flags
@options.timeout
@options.inputs
@options.choice_flags
@click.option("--force", is_flag=True, help="Replace OUT.yaml if it exists.")
def command(source: Path | None, output: Path, condition: str | None, force: bool, **flags: Any) -> None:
    """Cut operators, sizes, options and values from a case for as long as it fails in the same way.

    The result is one recipe with its inputs and right answers, which opens with what goes wrong and the command that
    repeats it. Of several cases or layers, the first that fails is reduced. With both --backend and --optimizer, the
    backend gets the optimized model. Ctrl-C writes the smallest so far.

    \b
    Example:
      chef reduce model.tflite --backend xnnpack -o bug.yaml
      chef reduce --suite fusion -k fold-affine --optimizer 'my-optimizer {in} {out}' -o bug.yaml
      chef reduce model.tflite --while './still-crashes.sh {model}' -o bug.yaml
    """
    paths, inputs = [source] if source else [], flags.pop("inputs")
    options.require_cases(tuple(paths), flags)
    _require_one_judge(condition, flags)
    _require_free(output, source, force)
    from chef.fuzzing.reducing.job import ConditionJob, TargetJob
    from chef.fuzzing.targets import targets_of
    from chef.testing.settings import Settings

    settings = Settings(**flags)
    if condition is not None:
        _reduce(ConditionJob(paths, condition, settings, inputs), output)
        return
    with closing(targets_of(settings)[-1]) as target:
        _reduce(TargetJob(paths, target, inputs), output)


def _require_one_judge(condition: str | None, flags: dict[str, Any]) -> None:
    if len(set(flags["backends"])) > 1:
        raise click.UsageError("give one --backend")
    if (condition is None) == (not flags["backends"] and flags["optimizer"] is None):
        raise click.UsageError("say what fails: give --backend or --optimizer, or else --while")
    for name in ("tolerance", "steps", "profile") if condition is not None else ():
        if flags[name] is not None:
            raise click.UsageError(f"--{name} has no meaning with --while, whose program alone decides")


def _require_free(output: Path, source: Path | None, force: bool) -> None:
    from chef import files
    from chef.recipe import writing

    if output.suffix.lower() not in (".yaml", ".yml"):
        raise click.UsageError(f"{output} must end in .yaml, since the recipe opens with a comment")
    if source and source.exists() and output.exists() and output.samefile(source):
        raise click.UsageError("the recipe would replace what it is reduced from; choose another name")
    writing.require_writable(output, replace_existing=force)
    files.require_creatable(output)


def _reduce(job: "Job", output: Path) -> None:
    from chef import files
    from chef.cli.progress import Progress
    from chef.cli.reporting import tell
    from chef.errors import printable

    progress = Progress()
    tell(printable(f"reducing {job.best.name}: {_size(job.best)}"))
    try:
        job.run(lambda specimen: progress.tell(_size(specimen)))
    finally:  # an interrupted run still leaves the smallest so far
        progress.clear()
        files.write(output, [job.text(output).encode()])
        tell(f"reduced to {_size(job.best)}")
        click.echo(output)


def _size(specimen: "Specimen") -> str:
    from chef.errors import count

    operators = sum(1 for _ in specimen.model.operators())
    values = sum(max(tensor.size, 0) for tensor in specimen.model.tensors())
    return f"{count(operators, 'operator')} and {count(values, 'value')}"
