"""Errors, warnings and the wording that they share. Rules say what is wrong; their callers add where."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Literal

# docs/reference.md says what each one means.
WarningCode = Literal[
    "wrong",
    "refused",
    "miscomputed",
    "inexact",
    "quirk",
    "overflow",
    "weak",
    "unused",
    "unknown-op",
    "precision",
    "left-out",
]


class ChefError(Exception):
    """Any failure that input can cause."""


class ChefWarning(UserWarning):
    """Something that works, and is probably not what was meant. `code` says what kind of thing."""

    def __init__(self, message: str, code: WarningCode = "quirk") -> None:
        super().__init__(message)
        self.code = code


class OpError(ChefError):
    """What is wrong with one operator; `operand` or `option` says with which part of it."""

    def __init__(self, message: str, *, operand: int | str | None = None, option: str | None = None) -> None:
        super().__init__(message)
        self.operand = operand
        self.option = option


class Invalid(OpError):
    """The operator has no meaning: its shapes, types or options contradict each other."""


class Unsupported(OpError):
    """The operator has a meaning, and no kernel for this form of it."""


class Untestable(Unsupported):
    """A skip that is not a backend's refusal: chef has no answer, or no way to hand the case over."""


def warn(message: str, code: WarningCode) -> None:
    warnings.warn(ChefWarning(message, code), stacklevel=3)


@contextmanager
def located(place: str) -> Iterator[None]:
    """Errors within say where."""
    try:
        yield
    except ChefError as error:
        raise ChefError(f"{place}: {error}") from None


def closest(word: str, choices: Iterable[str]) -> str | None:
    import difflib
    import heapq
    from itertools import takewhile

    word, by_lower = word[:200].lower(), {choice.lower(): choice for choice in choices}

    def shared_ends(choice: str) -> int:
        return sum(sum(takewhile(bool, map(str.__eq__, word[::way], choice[::way]))) for way in (1, -1))

    # A comparison takes at least the square of the length, so of very many names only the likeliest get one.
    likeliest = heapq.nlargest(500_000 // (len(word) + 10) ** 2, by_lower, shared_ends)
    matches = difflib.get_close_matches(word, likeliest, n=1)
    return by_lower[matches[0]] if matches else None


def suggest(word: str, choices: Iterable[str]) -> str:
    """A last line for a message about an unknown name: the nearest choice, or all of a few."""
    names = list(choices)
    if match := closest(word, names):
        return f'\nDid you mean "{match}"?'
    return f"\nChoose from: {', '.join(names)}." if 0 < len(names) <= 24 else ""


def printable(text: str) -> str:
    """With escapes for what would break a line or steer a terminal, since names come from files."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)


def shortened(text: str, length: int = 80) -> str:
    """Converters join the names of all that they fuse, so the middle tells least."""
    return text if len(text) <= length else f"{text[: length // 2 - 1]}...{text[2 - length // 2 :]}"


def quoted(text: str, length: int = 80) -> str:
    """A name or a user's word, for a message."""
    return f'"{printable(shortened(text, length))}"'


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
