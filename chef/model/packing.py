"""Arrays to the bytes of a buffer, and back."""

from itertools import pairwise

import numpy as np

from chef.errors import Invalid, count
from chef.files import Bytes
from chef.model import small_floats
from chef.model.types import BOOL, STRING, Array, TensorType


def pack(values: Array, kind: TensorType) -> Bytes:
    """Row-major and little-endian; sub-byte values fill each byte from its low bits."""
    if kind == STRING:
        strings = values.ravel().tolist()
        offsets = np.cumsum([4 * (len(strings) + 2), *map(len, strings)])
        return np.array([len(strings), *offsets], "<i4").tobytes() + b"".join(strings)
    flat = np.ascontiguousarray(values, kind.dtype).reshape(-1)
    if kind in small_floats.SMALL_FLOATS:
        flat = small_floats.to_bits(flat, kind)
    elif kind.bits < 8:
        fields = np.pad(flat.view(np.uint8), (0, -flat.size % (8 // kind.bits))) & np.uint8((1 << kind.bits) - 1)
        flat = np.bitwise_or.reduce(fields.reshape(-1, 8 // kind.bits) << _shifts(kind), axis=1)
    return flat.view(np.uint8).data.toreadonly()


def unpack(data: Bytes, kind: TensorType, elements: int) -> Array:
    """The first `elements` values of a buffer, as a view of it where the type allows."""
    if kind.is_opaque:
        raise Invalid(f"a {kind} tensor has no stored values")
    if kind == STRING:
        return _unpack_strings(data, elements)
    size = kind.byte_size(elements)
    if not 0 <= size <= len(data):
        raise Invalid(f"{count(elements, f'{kind} value')} need {size:,} bytes, and the buffer has {len(data):,}")
    stored = np.frombuffer(data, np.uint8, size)
    if kind in small_floats.SMALL_FLOATS:
        return small_floats.from_bits(stored.view(f"u{kind.bits // 8}"), kind)
    if kind.bits < 8:
        # Moving each field to the top of its byte and back extends its sign.
        raised = stored[:, None] << (8 - kind.bits - _shifts(kind))
        return (raised.view(kind.dtype) >> 8 - kind.bits).reshape(-1)[:elements]
    return stored != 0 if kind == BOOL else np.require(stored.view(kind.dtype), requirements="A")


def _shifts(kind: TensorType) -> Array:
    return np.arange(0, 8, kind.bits, dtype=np.uint8)


def _unpack_strings(data: Bytes, elements: int) -> Array:
    if not elements:
        return np.empty(0, object)
    if not 0 < 4 * (elements + 2) <= len(data):
        raise Invalid(f"a buffer of {count(len(data), 'byte')} cannot hold {count(elements, 'string')}")
    stated, *offsets = np.frombuffer(data, "<i4", elements + 2).tolist()
    if stated != elements or offsets != sorted(offsets) or offsets[0] < 0 or offsets[-1] > len(data):
        raise Invalid(f"the buffer is not a table of {count(elements, 'string')}")
    return np.array([bytes(data[start:end]) for start, end in pairwise(offsets)], object)
