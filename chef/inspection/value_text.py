"""Values, and the changes between them, in a few words."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from chef.errors import count
from chef.files import Bytes
from chef.inspection.fingerprints import Floats
from chef.model.types import Array
from chef.numerics.comparison import OtherValues, compare

_ITEMS_SHOWN = 8
_TEXT_SHOWN = 64


def shown(value: Any) -> str:
    """Long lists and texts are cut short. A float has the fewest digits that tell it from its neighbours."""
    if isinstance(value, Floats):
        numbers = np.frombuffer(value, np.float32)
        return shown(numbers[0] if len(numbers) == 1 else list(numbers))
    if isinstance(value, bytes | bytearray | memoryview):
        return _text(value) or count(len(value), "byte")
    if isinstance(value, list | tuple):
        return f"[{listed([shown(item) for item in value[: _ITEMS_SHOWN + 1]], len(value))}]"
    if isinstance(value, Mapping):
        return f"{{{listed([f'{key}: {shown(item)}' for key, item in value.items()])}}}"
    if isinstance(value, float) and abs(value) < 1e38 and float(np.float32(value)) == value:
        return str(np.float32(value))
    if value is None or isinstance(value, bool | np.bool_):
        return str(value).lower()
    return str(value) or '""'


def _text(data: Bytes) -> str | None:
    """If the bytes are a short text, such as a version, padded with zeros."""
    text = bytes(data[:_TEXT_SHOWN]).rstrip(b"\0").decode("latin-1")
    return f'"{text}"' if text and text.isascii() and text.isprintable() and len(data) <= _TEXT_SHOWN else None


def listed(items: Sequence[str], total: int | None = None) -> str:
    more = (total or len(items)) - _ITEMS_SHOWN
    return ", ".join(items[:_ITEMS_SHOWN]) + f" and {more:,} more" * (more > 0)


def field_changes(a: Mapping[str, Any], b: Mapping[str, Any]) -> list[str]:
    changed = (name for name in {**a, **b} if repr(a.get(name)) != repr(b.get(name)))
    return [f"{name}: {change(a.get(name), b.get(name))}" for name in changed]


def change(a: Any, b: Any) -> str:
    if isinstance(a, Floats) and isinstance(b, Floats):
        if len(a) == len(b) > 4:
            return array_change(np.frombuffer(a, np.float32), np.frombuffer(b, np.float32))
    elif isinstance(a, bytes) and isinstance(b, bytes):
        return bytes_change(a, b)
    elif _is_long_list(a) and _is_long_list(b) and len(a) == len(b):
        return array_change(np.array(a), np.array(b))
    return "changed" if shown(a) == shown(b) else f"{shown(a)} -> {shown(b)}"


def _is_long_list(value: Any) -> bool:
    return isinstance(value, tuple) and len(value) > _ITEMS_SHOWN and all(isinstance(item, int) for item in value)


def bytes_change(a: Bytes, b: Bytes) -> str:
    if (x := _text(a)) and (y := _text(b)) and x != y:
        return f"{x} -> {y}"
    if len(a) != len(b):
        return f"{count(len(a), 'byte')} -> {count(len(b), 'byte')}"
    return array_change(np.frombuffer(a, np.uint8), np.frombuffer(b, np.uint8), noun="byte")


def array_change(a: Array, b: Array, noun: str = "value") -> str:
    """For arrays of one type and shape. Empty if they have the same bits."""
    found = compare(b, a, None)
    return values_change(found, noun) if isinstance(found, OtherValues) else ""


def values_change(found: OtherValues, noun: str = "value") -> str:
    """How many elements differ and by how much, from the expected ones to the actual ones."""
    example = f"{shown(found.first.expected)} -> {shown(found.first.actual)}"
    if found.total == 1:
        return example
    share = f"{found.wrong:,} of {count(found.total, noun)} differ{'s' * (found.wrong == 1)}"
    amount = f", by at most {found.error:.6g}" if found.error and noun == "value" else ""
    return f"{share}{amount} (first at {found.first.place}: {example})"
