"""FlexBuffers, the usual form of a custom op's options."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from chef import limits
from chef.errors import ChefError
from chef.files import Bytes

EMPTY_MAP = b"\0\0\1\0\0\x24\1"
LONGEST_ORDERED = 1 << 16  # bytes; finding the order of the keys takes quadratic time
_LARGEST_FLOAT32 = (2 - 2**-23) * 2.0**127


def encode(options: Mapping[str, Any], shares_all_keys: bool = False) -> bytes:
    """The C++ library stores a key once for all nested maps. The Python one does so only for some."""
    from flatbuffers import flexbuffers

    keys: dict[str, Any] = {}

    class Builder(flexbuffers.Builder):  # type: ignore[misc]
        def Float(self, value: float) -> None:
            """The library overflows while it finds the width of a number past float32."""
            super().Float(value, 8 if _LARGEST_FLOAT32 < abs(value) < math.inf else 0)

        def Key(self, value: str) -> None:
            if shares_all_keys and value in keys:
                self.ReuseValue(keys[value])
            else:
                super().Key(value)
                keys[value] = self.LastValue

    try:
        builder = Builder()
        builder.Add(dict(options))
        return bytes(builder.Finish())
    except (ValueError, TypeError, OverflowError, RuntimeError) as error:
        cause: BaseException = error
        while isinstance(cause, RuntimeError) and cause.__context__:  # from closing each map that was open
            cause = cause.__context__
        raise ChefError(f"FlexBuffers cannot hold these options: {cause}") from None


def is_map(data: Bytes) -> bool:
    """By the type byte of its root."""
    return len(data) >= 3 and data[-2] >> 2 == 9


def decode(data: Bytes) -> dict[str, Any] | None:
    """The map that `data` holds, if small with its keys in the order they were written; None if it holds none."""
    if not is_map(data):
        return None
    from flatbuffers import flexbuffers

    payload = bytes(data)
    budget = 4 * len(payload)  # shared offsets could otherwise describe a tree of any size

    def value(reference: Any, depth: int) -> Any:
        nonlocal budget
        budget -= 1
        if budget < 0 or depth > limits.RECIPE_DEPTH // 2:
            raise ValueError
        if reference.IsMap:
            mapping = reference.AsMap
            pairs = zip(elements(mapping.Keys, depth), elements(mapping.Values, depth))
            return dict(pairs) if len(payload) > LONGEST_ORDERED else _in_written_order(dict(pairs), payload)
        if reference.IsVector:
            return elements(reference.AsVector, depth)
        if reference.IsTypedVector:
            return elements(reference.AsTypedVector, depth)
        leaf = reference.Value
        budget -= len(leaf) // 4 if isinstance(leaf, str | bytes | bytearray | list) else 0
        return leaf

    def elements(vector: Any, depth: int) -> list[Any]:
        return [value(vector[index], depth + 1) for index in range(len(vector))]

    try:
        return value(flexbuffers.GetRoot(payload), 0)
    except Exception:  # the library verifies nothing, and fails in any way on other payloads
        return None


def _in_written_order(entries: dict[str, Any], payload: bytes) -> dict[str, Any]:
    places = {}
    for key in sorted(entries, key=len, reverse=True):  # each is struck out, since a shorter one may be its end
        places[key] = payload.find(stored := key.encode() + b"\0")
        payload = payload.replace(stored, b"\xff" * len(stored), 1)
    return {key: entries[key] for key in sorted(entries, key=places.__getitem__)}


def encode_strings(strings: Sequence[bytes]) -> bytes:
    """A vector of strings, which need not be text."""
    from flatbuffers import flexbuffers

    builder = flexbuffers.Builder()
    with builder.Vector():
        for string in strings:
            builder._WriteBlob(string, append_zero=True, type_=flexbuffers.Type.STRING)  # `String` takes only text
    return bytes(builder.Finish())


def decode_strings(data: Bytes, count: int) -> list[bytes] | None:
    """The first strings of the vector that `data` holds; None if it holds no such thing."""
    from flatbuffers import flexbuffers

    try:
        vector = flexbuffers.GetRoot(bytes(data)).AsVector
        return [bytes(vector[index].AsStringBytes) for index in range(count)]
    except Exception:  # the library verifies nothing, and fails in any way on other payloads
        return None


def shortest_float32(value: float) -> float:
    """The number with the fewest digits that has the same float32."""
    return float(str(np.float32(value)))


def encode_attributes(attributes: Mapping[str, Any]) -> bytes:
    """Those of a composite or a custom call, whose floats converters write as float32."""
    return encode(_with_floats(attributes, lambda value: float(np.float32(value))), shares_all_keys=True)


def decode_attributes(data: Bytes) -> dict[str, Any] | None:
    return _with_floats(
        decode(data), lambda value: shortest_float32(value) if float(np.float32(value)) == value else value
    )


def _with_floats(value: Any, change: Callable[[float], float]) -> Any:
    if isinstance(value, Mapping):
        return {key: _with_floats(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_floats(item, change) for item in value]
    return change(value) if isinstance(value, float) and abs(value) <= _LARGEST_FLOAT32 else value
