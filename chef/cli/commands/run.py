from pathlib import Path

import click

from chef.cli import options


@click.command(short_help="Run a model or a recipe, and print its outputs.")
@click.argument("source", metavar="MODEL_OR_RECIPE", type=options.PATH)
@options.inputs
@options.signature
@click.option(
    "-o", "--output", metavar="OUT.npz", type=options.PATH, help="Save the results, in place of printing their values."
)
@click.option("--trace", is_flag=True, help="Give every tensor, not only the outputs.")
@options.arithmetic
@options.assignments
@options.seed
@options.data_root
def command(
    source: Path,
    given: tuple[tuple[str, str], ...],
    signature: str | None,
    output: Path | None,
    trace: bool,
    arithmetic: str,
    assignments: tuple[tuple[str, str], ...],
    seed: int | None,
    data_root: Path | None,
) -> None:
    """Run it once with chef's NumPy runtime. Inputs that are not given come from a recipe's test block, or the seed.

    \b
    Example:
      chef run conv.yaml
      chef run model.tflite --input image=cat.npy --trace -o tensors.npz
    """
    import numpy as np

    from chef import file_kinds
    from chef.recipe.cases import typed_params
    from chef.recipe.opening import open_model
    from chef.runtime.inputs import array_files
    from chef.runtime.interface import interface
    from chef.runtime.runner import Runtime

    if output:
        file_kinds.require_replaceable(output, file_kinds.NPZ, (path for _, path in given))
    built = open_model(source, typed_params(assignments), seed, data_root)
    inputs = built.test_inputs(signature) | array_files.read_inputs(given, interface(built.model, signature).inputs)
    runtime = Runtime(built.model, arithmetic=arithmetic, seed=built.seed)
    results = (runtime.trace if trace else runtime.run)(inputs, signature=signature)
    if output:
        array_files.write_arrays(output, results)
    for name, array in results.items():
        title = name if name.isprintable() else repr(name)
        click.echo(f"{title}: {'string' if array.dtype.kind == 'O' else array.dtype}{list(array.shape)}")
        if not output:
            click.echo(np.array2string(array, max_line_width=120, threshold=200, separator=", "))
