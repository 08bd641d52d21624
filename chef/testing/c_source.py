"""Writes numbers and arrays as C that is also C++. No text of a user's gets in but through `identifier`."""

from collections.abc import Iterator, Sequence

import numpy as np

from chef.model.packing import pack
from chef.model.types import BOOL, FLOAT16, STRING, Array, TensorType
from chef.numerics.small_floats import SMALL_FLOATS

PREAMBLE = """\
#include <math.h>
#include <stdint.h>

#ifndef CHEF_ALIGNED
#if defined(_MSC_VER)
#define CHEF_ALIGNED __declspec(align(16))
#else
#define CHEF_ALIGNED __attribute__((aligned(16), unused))
#endif
#endif
"""
_WIDTH = 116


def as_stored(values: Array, kind: TensorType) -> Array:
    """The bytes that a .tflite would hold, as elements of a type that C has."""
    data = np.frombuffer(pack(values, kind), np.uint8)
    if kind in (BOOL, STRING, FLOAT16, *SMALL_FLOATS):
        return data.view(np.uint16) if kind.bits == 16 else data
    return data.view(f"f{kind.bits // 16}" if kind.dtype.kind == "c" else kind.dtype)


def type_name(dtype: np.dtype[np.generic]) -> str:
    return {"float32": "float", "float64": "double"}.get(dtype.name, f"{dtype.name}_t")


def literal(value: int | float | np.generic) -> str:
    """A Python float is written as a C float."""
    if isinstance(value, float | np.floating):
        if not np.isfinite(value):
            return "NAN" if np.isnan(value) else "INFINITY" if value > 0 else "-INFINITY"
        return repr(float(value)) if isinstance(value, np.float64) else f"{np.float32(value)!s}f"
    number = int(value)
    if number in (-(2**31), -(2**63)):  # their magnitudes do not fit their types
        return f"INT{number.bit_length()}_MIN"
    return str(number) + ("" if abs(number) < 2**31 else "ULL" if number >= 2**63 else "LL")


def define(name: str, value: str) -> str:
    return f"#define {name} ({value})" if value.startswith("-") else f"#define {name} {value}"


def array(name: str, values: Array) -> Iterator[str]:
    """C has no empty array, so one without values gets a 0."""
    flat = values.ravel()
    is_short = flat.dtype.kind in "iu" and flat.itemsize < 4
    items = [*map(str, flat.tolist())] if is_short else [*map(literal, flat)]
    return initialized(f"const {type_name(flat.dtype)} {name}", items or ["0"])


def initialized(declaration: str, items: Sequence[str]) -> Iterator[str]:
    start = f"CHEF_ALIGNED static {declaration}[{len(items)}] = {{"
    per_line = max(1, _WIDTH // (max(map(len, items)) + 2))
    if len(items) <= per_line and len(line := f"{start}{', '.join(items)}}};") <= _WIDTH:
        yield line
        return
    yield start
    for first in range(0, len(items), per_line):
        yield f"    {', '.join(items[first : first + per_line])},"
    yield "};"
