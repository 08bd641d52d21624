"""Numbers as text, read strictly and written exactly."""

import math
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from chef.errors import ChefError, quoted
from chef.model import small_floats
from chef.model.types import FLOAT16, Array, TensorType

_WHOLE = re.compile(r"\s*([+-]?[0-9]{1,40})(?:\.0*)?\s*")
_HEXADECIMAL = re.compile(r"\s*[+-]?0[xX][0-9a-fA-F]{1,40}\s*")
_DECIMAL = re.compile(r"\s*([+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)[fF]?\s*")
_SPECIAL = re.compile(r"(?ai)\s*([+-]?)\.?(inf|infinity|nan)\s*")
_TRUTHS = dict.fromkeys(("true", "t", "yes", "on", "1"), True) | dict.fromkeys(("false", "f", "no", "off", "0"), False)


class BadLiteral(ChefError):
    index = 0  # among the texts that were read together


def is_number(text: str) -> bool:
    """As YAML has them: `inf` is a word, and `.inf` a number."""
    return bool(_DECIMAL.fullmatch(text) or _HEXADECIMAL.fullmatch(text) or ("." in text and _SPECIAL.fullmatch(text)))


def is_integer(text: str) -> bool:
    """Written as one: 1 is, and 1.0 is not."""
    return "." not in text and bool(_WHOLE.fullmatch(text) or _HEXADECIMAL.fullmatch(text))


def whole(text: str, span: tuple[int, int], kind: str, hexadecimal: bool = True) -> int:
    if match := _WHOLE.fullmatch(text):
        value = int(match[1])
    elif hexadecimal and _HEXADECIMAL.fullmatch(text):
        value = int(text, 16)
    else:
        raise BadLiteral(f"{quoted(text)} is not a whole number, as {kind} needs")
    if not span[0] <= value <= span[1]:
        raise BadLiteral(f"{value} is outside the range of {kind}, {span[0]} to {span[1]}")
    return value


def real(text: str) -> float:
    if match := _DECIMAL.fullmatch(text):
        if math.isinf(value := float(match[1])):
            raise BadLiteral(f"{quoted(text)} is too large for a float")
        return value
    if match := _SPECIAL.fullmatch(text):
        return float(match[1] + match[2])
    try:
        return float.fromhex(text if "0x" in text.lower() else "")
    except (ValueError, OverflowError):
        advice = "\nThe decimal mark is a point." if re.fullmatch(r"\s*[+-]?\d+,\d+\s*", text) else ""
        raise BadLiteral(f"{quoted(text)} is not a number{advice}") from None


def truth(text: str) -> bool:
    if (value := _TRUTHS.get(text.lower())) is None:
        raise BadLiteral(f"{quoted(text)} is neither true nor false")
    return value


def _complex(text: str) -> complex:
    try:
        return complex(text.replace(" ", ""))
    except ValueError:
        raise BadLiteral(f"{quoted(text)} is not a complex number, such as 1-2j") from None


def read_values(texts: Sequence[str], kind: TensorType, hexadecimal: bool = True) -> Array:
    readers: dict[str, Callable[[str], Any]] = {"O": str.encode, "b": truth, "f": real, "c": _complex}
    read = readers.get(kind.dtype.kind) or partial(whole, span=kind.range, kind=str(kind), hexadecimal=hexadecimal)
    values = []
    try:
        for text in texts:
            values.append(read(text))
    except BadLiteral as error:
        error.index = len(values)
        raise
    return narrowed(np.array(values), kind) if kind.dtype.kind in "fc" else np.array(values, kind.dtype)


def narrowed(values: Array, kind: TensorType) -> Array:
    """The nearest values of a float or complex type. One that would overflow is an error."""
    if values.dtype == kind.dtype and kind not in small_floats.SMALL_FLOATS:
        return values
    with np.errstate(all="ignore"):
        # tflchef rounds to float32 first.
        result = (values.astype(np.float32) if kind == FLOAT16 else values).astype(kind.dtype)
        if kind in small_floats.SMALL_FLOATS:
            result = small_floats.rounded(result, kind)
    if (overflowed := np.isfinite(values) & ~np.isfinite(result)).any():
        error = BadLiteral(f"{values[overflowed][0]:g} is too large for {kind}")
        error.index = int(overflowed.argmax())
        raise error
    return result


def write_values(values: Array) -> list[str]:
    """The shortest texts that read back as these values."""
    flat = values.ravel()
    if flat.dtype.kind == "c":
        parts = zip(write_values(flat.real), write_values(flat.imag))
        return [f"{first}{'' if second[0] == '-' else '+'}{second}j" for first, second in parts]
    if flat.dtype.kind != "f":
        return [str(value).lower() for value in flat.tolist()]
    return [_write_float(text, value, flat.dtype) for text, value in zip(flat.astype(str).tolist(), flat.tolist())]


def _write_float(text: str, value: float, dtype: np.dtype[Any]) -> str:
    if math.isnan(value):
        return "-nan" if math.copysign(1, value) < 0 else "nan"
    # Reading rounds twice, by way of float64, which takes a few of the shortest texts to a neighbour.
    return text.removesuffix(".0") if dtype.type(float(text)) == value else repr(value)
