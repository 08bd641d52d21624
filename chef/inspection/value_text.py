"""Values, and the changes between them, in a few words."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from chef.errors import count
from chef.files import Bytes
from chef.inspection.fingerprints import Floats
from chef.model.types import Array

_ITEMS_SHOWN = 8
_TEXT_SHOWN = 64
_CHUNK = 1 << 20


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
            return array_change(np.frombuffer(a, np.float32), np.frombuffer(b, np.float32)) or ""
    elif isinstance(a, bytes) and isinstance(b, bytes):
        return bytes_change(a, b)
    elif _is_long_list(a) and _is_long_list(b) and len(a) == len(b):
        return array_change(np.array(a), np.array(b)) or ""
    return "changed" if shown(a) == shown(b) else f"{shown(a)} -> {shown(b)}"


def _is_long_list(value: Any) -> bool:
    return isinstance(value, tuple) and len(value) > _ITEMS_SHOWN and all(isinstance(item, int) for item in value)


def bytes_change(a: Bytes, b: Bytes) -> str:
    if (x := _text(a)) and (y := _text(b)) and x != y:
        return f"{x} -> {y}"
    if len(a) != len(b):
        return f"{count(len(a), 'byte')} -> {count(len(b), 'byte')}"
    return array_change(np.frombuffer(a, np.uint8), np.frombuffer(b, np.uint8), noun="byte") or ""


def array_change(a: Array, b: Array, allowed: float | None = None, noun: str = "value") -> str | None:
    """How many elements differ and by how much, or None. Arrays have one shape, and one type or both are numbers.

    Without `allowed`, bits are compared. With it, numbers may be that far apart, and NaN equals NaN.
    """
    total, first, largest = 0, -1, 0.0
    a_flat, b_flat = a.reshape(-1), b.reshape(-1)
    for start in range(0, a.size, _CHUNK):
        x, y = a_flat[start : start + _CHUNK], b_flat[start : start + _CHUNK]
        places = np.flatnonzero(_unequal(x, y, allowed))
        if len(places):
            total += len(places)
            first = start + int(places[0]) if first < 0 else first
            largest = max(largest, float(np.nanmax(_distance(x[places], y[places]), initial=0)))
    if not total:
        return None
    index = [int(place) for place in np.unravel_index(first, a.shape)]
    example = f"{shown(a_flat[first])} -> {shown(b_flat[first])}"
    if a.size == 1:
        return example
    amount = f", by at most {largest:.6g}" if largest and noun == "value" else ""
    return f"{total:,} of {count(a.size, noun)} differ{'s' * (total == 1)}{amount} (first at {index}: {example})"


def _unequal(x: Array, y: Array, allowed: float | None) -> Array:
    if x.dtype.kind not in "fc":
        return x != y
    if allowed is None:
        x_bytes, y_bytes = (np.ascontiguousarray(side).view(np.uint8).reshape(len(side), -1) for side in (x, y))
        return (x_bytes != y_bytes).any(axis=1)
    return ~((x == y) | (np.isnan(x) & np.isnan(y)) | (_distance(x, y) <= allowed))


def _distance(x: Array, y: Array) -> Array:
    if x.dtype.kind in "Ob":
        return np.zeros(len(x))
    with np.errstate(all="ignore"):
        if x.dtype.kind in "iu":  # exact, where float64 would round large neighbours to one number
            return (np.maximum(x, y).astype(np.uint64) - np.minimum(x, y).astype(np.uint64)).astype(np.float64)
        return np.abs(x.astype(np.promote_types(x.dtype, np.float64)) - y)
