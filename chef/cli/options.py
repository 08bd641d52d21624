"""The options that several commands have."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from chef import limits

if TYPE_CHECKING:
    from chef.recipe.cook.builder import BuiltModel
    from chef.recipe.selection.profile import Profile

PATH = click.Path(path_type=Path, readable=False)


def _pairs(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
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


output = partial(click.option, "-o", "--output", type=PATH)
assignments = click.option(
    "--set",
    "assignments",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_pairs,
    help="Choose a value of a recipe's matrix, or give it a new one. Repeatable.",
)
seed = click.option("--seed", type=int, help="Seed of random fillers and inputs, in place of the recipe's (default 0).")
data_root = click.option(
    "--data-root",
    type=PATH,
    metavar="DIR",
    help="Let a recipe name files anywhere below DIR, not only in its own folder.",
)
arithmetic_option = partial(click.option, "--arithmetic", type=click.Choice(["litert", "tflm"], case_sensitive=False))
arithmetic = arithmetic_option(
    default="litert", help="Round as LiteRT's reference kernels do (default), or as TensorFlow Lite Micro."
)
inputs = click.option(
    "--input",
    "inputs",
    metavar="NAME=FILE",
    multiple=True,
    callback=lambda *parsed: {name: Path(file) for name, file in _pairs(*parsed)} or None,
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


def _profile(ctx: click.Context, param: click.Parameter, path: Path | None) -> "Profile | None":
    if path is None:
        return None
    from chef.recipe.selection.profile import read_profile

    return read_profile(path)


_suites = click.option(
    "--suite",
    "suites",
    metavar="NAME",
    multiple=True,
    help="Recipes that come with chef: edges, ops, fusion or workloads. Repeatable.",
)
_select = click.option(
    "-k", "select", metavar="TEXT", default="", help="Only the cases whose ids have TEXT. Takes and, or, not."
)
_within_profile = click.option(
    "--profile", metavar="FILE", type=PATH, callback=_profile, help="Only the cases that a backend claims to run."
)


def choice_flags(command: Callable[..., None]) -> Callable[..., None]:
    """For the commands that work on many cases."""
    return _suites(_select(_within_profile(recipe_flags(command))))


def require_cases(paths: tuple[Path, ...], flags: dict[str, Any]) -> None:
    if not paths and not flags["suites"]:
        raise click.UsageError("give a path or a --suite")


def recipe_flags(command: Callable[..., None]) -> Callable[..., None]:
    return assignments(seed(data_root(command)))


def open_source(path: Path, flags: dict[str, Any]) -> "BuiltModel":
    """A model, or a recipe's case. Takes the recipe flags out of `flags`."""
    from chef.recipe.cases import typed_params
    from chef.recipe.opening import open_model

    return open_model(path, typed_params(flags.pop("assignments")), flags.pop("seed", None), flags.pop("data_root"))
