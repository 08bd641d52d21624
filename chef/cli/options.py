"""The options that several commands have."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from chef import file_kinds, limits
from chef.arithmetics.registry import ARITHMETICS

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


def _outside_containers(ctx: click.Context, param: click.Parameter, path: Path | str | None) -> Path | str | None:
    if path:
        file_kinds.require_outside_containers(path)
    return path


output = partial(click.option, "-o", "--output", type=PATH, callback=_outside_containers)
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
arithmetic_option = partial(click.option, "--arithmetic", type=click.Choice(ARITHMETICS, case_sensitive=False))
arithmetic = arithmetic_option(
    default="litert", help="The runtime whose answers and warnings to give. Default: litert, its reference kernels."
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


suites = click.option(
    "--suite",
    "suites",
    metavar="NAME",
    multiple=True,
    help="Recipes that come with chef: edges, ops, fusion, workloads or known-faults. Repeatable.",
)
select = click.option(
    "-k", "select", metavar="TEXT", default="", help="Only the cases whose ids have TEXT. Takes and, or, not."
)
profile = click.option(
    "--profile", metavar="FILE", type=PATH, callback=_profile, help="Only the cases that a backend claims to run."
)
_BACKENDS = (
    "numpy, litert, litert-optimized, litert-default, xnnpack, gpu, gpu-fp16, tflm, exec:COMMAND, compile:COMMAND,"
    " package.module:Class, file.py:Class or an installed backend"
)
_backend = partial(click.option, "--backend", "backends", metavar="NAME", multiple=True)
backends = _backend(help=f"Run on {_BACKENDS}. Repeatable.")
one_backend = _backend(help=f"Run on {_BACKENDS}.")
optimizer = click.option(
    "--optimizer", metavar="'CMD {in} {out}'", help="A program to test as an optimizer, or chef for chef's own passes."
)
_whose_answers = arithmetic_option(help="Whose answers to expect. Default: the backend's own, else litert.")
_tolerance = click.option(
    "--tolerance",
    type=click.FloatRange(0),
    metavar="SHARE",
    help="For floats, of the largest expected magnitude, in place of the backend's. With 0, all values must be equal.",
)
_steps = click.option(
    "--steps", type=click.IntRange(0), metavar="N", help="For quantized values, in place of the backend's."
)
timeout = click.option(
    "--timeout",
    type=click.FloatRange(0, 1e6, min_open=True),
    default=60,
    metavar="SECONDS",
    help="For one run of a backend or an optimizer (default 60).",
)
_expect = click.option(
    "--expect",
    metavar="FILE",
    type=PATH,
    callback=_outside_containers,
    help="Known failures and skips. Only a change for the worse fails.",
)
_update_expect = click.option(
    "--update-expect", is_flag=True, help="Write this run's failures and skips to the --expect file."
)
reports = click.option(
    "--report",
    "reports",
    metavar="FILE",
    multiple=True,
    type=PATH,
    help="Write the results as .html, .md or .json. Repeatable.",
)


def comparison_flags(command: Callable[..., None]) -> Callable[..., None]:
    return _whose_answers(_tolerance(_steps(command)))


def expect_flags(command: Callable[..., None]) -> Callable[..., None]:
    return _expect(_update_expect(command))


def choice_flags(command: Callable[..., None]) -> Callable[..., None]:
    """For the commands that work on many cases."""
    return suites(select(profile(recipe_flags(command))))


def require_cases(paths: tuple[Path, ...], flags: dict[str, Any]) -> None:
    if not paths and not flags["suites"]:
        raise click.UsageError("give a path or a --suite")


def recipe_flags(command: Callable[..., None]) -> Callable[..., None]:
    return assignments(seed(data_root(command)))


def open_source(path: Path, flags: dict[str, Any]) -> "BuiltModel":
    """A model, or a recipe's case. Takes the recipe flags out of `flags`."""
    from chef.recipe.cases import typed_params
    from chef.recipe.opening import open_model

    params, seed = typed_params(flags.pop("assignments")), flags.pop("seed", None)
    return open_model(path, params, seed, flags.pop("data_root"), flags.get("arithmetic"))
