"""The options that several commands have."""

import os
import re
from pathlib import Path

import click

from chef import limits

PATH = click.Path(path_type=Path, readable=False)


def pairs(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    """The callback of a repeatable option whose values are NAME=VALUE."""
    found: dict[str, str] = {}
    for value in values:
        name, equals, text = value.partition("=")
        if not equals:
            raise click.BadParameter(f'"{value}" is not {param.metavar}')
        if found.setdefault(name, text) != text:
            raise click.BadParameter(f"{name} is given twice")
    return tuple(found.items())


def _raise_limit(ctx: click.Context, param: click.Parameter, value: str | None) -> None:
    if value is None:
        return
    if not (size := re.fullmatch(r"([0-9]{1,20})\s*([KMG]?)(?:I?B)?", value.upper())):
        raise click.BadParameter(f'"{value}" is not a size such as 4G')
    os.environ[limits.TENSOR_BYTES_VARIABLE] = str(int(size[1]) << 10 * ("", "K", "M", "G").index(size[2]))


assignments = click.option(
    "--set",
    "assignments",
    metavar="NAME=VALUE",
    multiple=True,
    callback=pairs,
    help="Choose a value of a recipe's matrix, or give it a new one. Repeatable.",
)
seed = click.option("--seed", type=int, help="Seed of random fillers and inputs, in place of the recipe's (default 0).")
data_root = click.option(
    "--data-root",
    type=PATH,
    metavar="DIR",
    help="Let a recipe name files anywhere below DIR, not only in its own folder.",
)
arithmetic = click.option(
    "--arithmetic",
    type=click.Choice(["litert", "tflm"], case_sensitive=False),
    default="litert",
    help="Round as LiteRT's reference kernels do (default), or as TensorFlow Lite Micro.",
)
inputs = click.option(
    "--input",
    "given",
    metavar="NAME=FILE",
    multiple=True,
    callback=pairs,
    help="An input, from a .npy, a .npz or raw bytes. Repeatable.",
)
signature = click.option("--signature", metavar="KEY", help="Call this signature, in place of the first graph.")
weights = click.option(
    "--weights",
    type=click.Choice(["keep", "random"]),
    default="keep",
    help="random: one file, with seeded stand-ins for learned constants and tables, and no inner names or metadata.",
)
force = click.option("--force", is_flag=True, help="Replace a recipe that exists, with its weight file.")
jobs = click.option(
    "-j", "--jobs", type=click.IntRange(1), default=1, metavar="N", help="Spread the cases over N processes."
)
max_tensor_bytes = click.option(
    "--max-tensor-bytes",
    metavar="SIZE",
    callback=_raise_limit,
    expose_value=False,
    help="Raise the limit on one tensor from 1G.",
)
