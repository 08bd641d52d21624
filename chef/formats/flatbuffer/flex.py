"""FlexBuffers, the usual form of a custom op's options."""

import math
from collections.abc import Mapping
from typing import Any

from chef import limits
from chef.errors import ChefError
from chef.files import Bytes

LONGEST_ORDERED = 1 << 16  # bytes; finding the order of the keys takes quadratic time
_LARGEST_FLOAT32 = (2 - 2**-23) * 2.0**127


def encode(options: Mapping[str, Any]) -> bytes:
    from flatbuffers import flexbuffers

    class Builder(flexbuffers.Builder):  # type: ignore[misc]
        def Float(self, value: float) -> None:
            """The library overflows while it finds the width of a number past float32."""
            super().Float(value, 8 if _LARGEST_FLOAT32 < abs(value) < math.inf else 0)

    try:
        builder = Builder()
        builder.Add(dict(options))
        return bytes(builder.Finish())
    except (ValueError, TypeError, OverflowError, RuntimeError) as error:
        cause: BaseException = error
        while isinstance(cause, RuntimeError) and cause.__context__:  # from closing each map that was open
            cause = cause.__context__
        raise ChefError(f"FlexBuffers cannot hold these options: {cause}") from None


def decode(data: Bytes) -> dict[str, Any] | None:
    """The map that `data` holds, if small with its keys in the order they were written; None if it holds none."""
    if len(data) < 3 or data[-2] >> 2 != 9:  # the root's type byte: 9 is a map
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
            if len(payload) > LONGEST_ORDERED:
                return dict(pairs)
            return dict(sorted(pairs, key=lambda pair: payload.find(pair[0].encode() + b"\0")))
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
