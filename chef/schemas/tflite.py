"""The TFLite schema as a table of names, slots, types and defaults."""

import json
from functools import cache
from pathlib import Path
from typing import Any

IDENTIFIER = b"TFL3"
_SCHEMA = json.loads(Path(__file__).with_name("tflite.json").read_bytes())

# Table -> field -> (slot, type, default). A union's tag is in the slot before its own.
TABLES: dict[str, dict[str, tuple[int, str, Any]]] = _SCHEMA["tables"]
UNIONS: dict[str, dict[str, int]] = _SCHEMA["unions"]
ENUMS: dict[str, dict[str, int]] = {name: enum["values"] for name, enum in _SCHEMA["enums"].items()}
BUILTINS = ENUMS["BuiltinOperator"]
OPTION_TABLES = (*UNIONS["BuiltinOptions"], *UNIONS["BuiltinOptions2"])

# The `struct` code of each scalar type, enums included.
SCALARS = dict(zip(("bool", "byte", "ubyte", "short", "ushort", "int", "uint", "long", "ulong", "float"), "?bBhHiIqQf"))
SCALARS |= {name: SCALARS[enum["type"]] for name, enum in _SCHEMA["enums"].items()}


@cache
def names_by_number(enum_or_union: str) -> dict[int, str]:
    members = ENUMS.get(enum_or_union) or UNIONS[enum_or_union]
    return {number: name for name, number in members.items()}


@cache
def defaults(table: str) -> dict[str, Any]:
    """What each field reads as when it is absent: () for a vector of numbers, None for any other object."""
    return {
        name: () if kind[1:-1] in SCALARS and kind != "[ubyte]" else default
        for name, (_, kind, default) in TABLES[table].items()
    }


def names_subgraph(field: str) -> bool:
    """It holds the number of a subgraph, or a list of them."""
    return "subgraph" in field or field == "called_computations"


@cache
def subgraph_fields(table: str) -> tuple[str, ...]:
    return tuple(filter(names_subgraph, TABLES[table]))


def loosely(name: str) -> str:
    """The spelling under which names are compared: without case and underscores."""
    return name.replace("_", "").lower()
