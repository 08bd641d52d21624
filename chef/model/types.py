"""Tensor types, and the NumPy arrays that hold them."""

from enum import StrEnum
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import ArrayLike as ArrayLike
    from numpy.typing import DTypeLike as DTypeLike
else:  # that module takes a while to import
    ArrayLike = DTypeLike = Any

Array = np.ndarray[Any, np.dtype[Any]]
Shape = tuple[int, ...]


class TensorType(StrEnum):
    """Equal to its name in the schema ("INT8"), and printed in lower case.

    In arrays, sub-byte integers take a byte each, bfloat16 and the 8-bit floats are float32, and strings are `bytes`.
    """

    dtype: np.dtype[Any]
    bits: int

    def __new__(cls, name: str, dtype: str = "", bits: int = 0) -> "TensorType":
        member = str.__new__(cls, name)
        member._value_ = name
        member.dtype = np.dtype(dtype or name.lower())
        member.bits = bits or 8 * member.dtype.itemsize
        return member

    FLOAT32 = "FLOAT32"
    FLOAT16 = "FLOAT16"
    INT32 = "INT32"
    UINT8 = "UINT8"
    INT64 = "INT64"
    STRING = "STRING", "object"
    BOOL = "BOOL"
    INT16 = "INT16"
    COMPLEX64 = "COMPLEX64"
    INT8 = "INT8"
    FLOAT64 = "FLOAT64"
    COMPLEX128 = "COMPLEX128"
    UINT64 = "UINT64"
    RESOURCE = "RESOURCE", "object"
    VARIANT = "VARIANT", "object"
    UINT32 = "UINT32"
    UINT16 = "UINT16"
    INT4 = "INT4", "int8", 4
    BFLOAT16 = "BFLOAT16", "float32", 16
    INT2 = "INT2", "int8", 2
    UINT4 = "UINT4", "uint8", 4
    FLOAT8_E4M3FN = "FLOAT8_E4M3FN", "float32", 8
    FLOAT8_E5M2 = "FLOAT8_E5M2", "float32", 8

    def __str__(self) -> str:
        return self.lower()

    def __format__(self, spec: str) -> str:
        return format(self.lower(), spec)

    @property
    def is_float(self) -> bool:
        return self.dtype.kind == "f"

    @property
    def is_integer(self) -> bool:
        return self.dtype.kind in "iu"

    @property
    def is_opaque(self) -> bool:
        """A handle with no values of its own."""
        return self in ("RESOURCE", "VARIANT")

    @property
    def range(self) -> tuple[int, int]:
        """The lowest and the highest value of an integer type."""
        low = -(1 << self.bits - 1) if self.dtype.kind == "i" else 0
        return low, low + (1 << self.bits) - 1

    def byte_size(self, elements: int) -> int:
        return (elements * self.bits + 7) // 8

    @staticmethod
    def of(dtype: np.dtype[Any]) -> "TensorType | None":
        if dtype.kind in "OSU":
            return STRING
        return TensorType.__members__.get(dtype.name.upper())


FLOAT16, FLOAT32, FLOAT64 = TensorType.FLOAT16, TensorType.FLOAT32, TensorType.FLOAT64
BFLOAT16, FLOAT8_E4M3FN, FLOAT8_E5M2 = TensorType.BFLOAT16, TensorType.FLOAT8_E4M3FN, TensorType.FLOAT8_E5M2
INT2, INT4, INT8, INT16 = TensorType.INT2, TensorType.INT4, TensorType.INT8, TensorType.INT16
INT32, INT64, UINT32, UINT64 = TensorType.INT32, TensorType.INT64, TensorType.UINT32, TensorType.UINT64
UINT4, UINT8, UINT16 = TensorType.UINT4, TensorType.UINT8, TensorType.UINT16
COMPLEX64, COMPLEX128 = TensorType.COMPLEX64, TensorType.COMPLEX128
BOOL, STRING, RESOURCE, VARIANT = TensorType.BOOL, TensorType.STRING, TensorType.RESOURCE, TensorType.VARIANT


_OTHER_NAMES = {"float": "float32", "double": "float64", "half": "float16", "bf16": "bfloat16", "str": "string"}
_OTHER_NAMES |= {"int": "int32", "integer": "int32", "uint": "uint32", "long": "int64", "short": "int16"}
_OTHER_NAMES |= {"complex": "complex64", "text": "string"}
_SHORT_PREFIXES = {"f": "float", "fp": "float", "i": "int", "s": "int", "u": "uint"}


def usual_type_name(word: str) -> str:
    """For a suggestion: what a name from C, Python or MLIR stands for, or else the word itself."""
    prefix = (lower := word.lower()).rstrip("0123456789")
    if prefix in _SHORT_PREFIXES and prefix != lower:
        return _SHORT_PREFIXES[prefix] + lower[len(prefix) :]
    return _OTHER_NAMES.get(lower, word)
