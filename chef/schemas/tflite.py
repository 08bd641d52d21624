"""The TFLite schema as a table of names, slots, types and defaults."""

import json
from functools import cache
from pathlib import Path

from chef.schemas.schema import Schema

IDENTIFIER = b"TFL3"
SCHEMA = Schema(**json.loads(Path(__file__).with_name("tflite.json").read_bytes()))

TABLES, UNIONS, SCALARS = SCHEMA.tables, SCHEMA.unions, SCHEMA.scalars
ENUMS: dict[str, dict[str, int]] = {name: enum["values"] for name, enum in SCHEMA.enums.items()}
BUILTINS = ENUMS["BuiltinOperator"]
OPTION_TABLES = (*UNIONS["BuiltinOptions"], *UNIONS["BuiltinOptions2"])

names_by_number, defaults = SCHEMA.names_by_number, SCHEMA.defaults


def names_subgraph(field: str) -> bool:
    """It holds the number of a subgraph, or a list of them."""
    return "subgraph" in field or field == "called_computations"


@cache
def subgraph_fields(table: str) -> tuple[str, ...]:
    return tuple(filter(names_subgraph, TABLES[table]))


def loosely(name: str) -> str:
    """The spelling under which names are compared: without case and underscores."""
    return name.replace("_", "").lower()
