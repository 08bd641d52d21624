"""Finds an arithmetic by its name. Each is imported when it is asked for."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from chef.errors import ChefError, suggest

if TYPE_CHECKING:
    from chef.arithmetics.base import Arithmetic

ARITHMETICS = ("litert", "tflm", "tflm-single-rounding", "xnnpack", "xnnpack-arm64")
REFERENCES = ("litert", "tflm")  # the others build on these


@cache
def arithmetic_named(name: str) -> "Arithmetic":
    if name not in ARITHMETICS:
        raise ChefError(f'unknown arithmetic "{name}"{suggest(name, ARITHMETICS)}')
    return import_module(f"chef.arithmetics.{name.replace('-', '_')}").ARITHMETIC
