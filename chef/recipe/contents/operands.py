"""What an operand says: its type, and which kind of filler gives its values in which shape."""

import math
from collections.abc import Sequence

from chef import limits
from chef.model.types import Array, TensorType
from chef.recipe.contents.storage import is_array
from chef.schemas import messages, tflite

TAGS = ("explicit", "constant", "gaussian", "uniform", "file", "bytes")
TYPES = {number: TensorType(name) for name, number in tflite.ENUMS["TensorType"].items()}
# By the number of a SparseIndexVecType: its table, and the values that it holds.
INDEX_VECTORS = {
    1: ("Int32Vector", range(-(1 << 31), 1 << 31)),
    2: ("Uint16Vector", range(1 << 16)),
    3: ("Uint8Vector", range(256)),
}


def is_constant(operand: "messages.Operand") -> bool:
    return bool(operand.HasField("filler") or operand.buffer or operand.external_buffer)


def is_raw(filler: "messages.TensorFiller") -> bool:
    """It gives the bytes as they are stored."""
    return filler.tag == "bytes" or (filler.tag == "file" and not is_array(filler.file))


def is_transposed(given: Sequence[int], wanted: Sequence[int]) -> bool:
    """The same axes in another order."""
    first, second = long_axes(given), long_axes(wanted)
    return first != second and sorted(first) == sorted(second)


def regrouped(array: Array, shape: Sequence[int]) -> Array:
    """In that shape, if it has as many values and is no transposition; else as it is."""
    fits = 0 < array.size == math.prod(shape) and len(shape) <= limits.RANK and min(shape, default=1) > 0
    return array.reshape(shape) if fits and not is_transposed(array.shape, shape) else array


def long_axes(shape: Sequence[int]) -> list[int]:
    """An axis of size 1 cannot put a value in a wrong place."""
    return [size for size in shape if size != 1]
