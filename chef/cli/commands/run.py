from pathlib import Path
from typing import Any

import click

from chef.cli import options


@click.command(short_help="Run a model or a recipe, and print its outputs.")
@click.argument("source", metavar="MODEL_OR_RECIPE", type=options.PATH)
@options.inputs
@options.signature
@options.output(metavar="OUT.npz", help="Save the results, in place of printing their values.")
@click.option("--trace", is_flag=True, help="Give every tensor, not only the outputs.")
@options.arithmetic
@options.recipe_flags
def command(source: Path, output: Path | None, **flags: Any) -> None:
    """Run it once with chef's NumPy runtime. Inputs that are not given come from a recipe's test block, or the seed.

    \b
    Example:
      chef run conv.yaml
      chef run model.tflite --input image=cat.npy --trace -o tensors.npz
    """
    import numpy as np

    from chef import api, file_kinds
    from chef.runtime.inputs import array_files

    if output:
        file_kinds.require_replaceable(output, file_kinds.NPZ, [source, *(flags["inputs"] or {}).values()])
    built = options.open_source(source, flags)
    results = api.run(built, **flags)
    if output:
        array_files.write_arrays(output, results)
    for name, array in results.items():
        title = name if name.isprintable() else repr(name)
        click.echo(f"{title}: {'string' if array.dtype.kind == 'O' else array.dtype}{list(array.shape)}")
        if not output:
            click.echo(np.array2string(array, max_line_width=120, threshold=200, separator=", "))
