"""Adds to the recipe's .proto files the options and enums that a schema table has and they lack.

Nothing is renamed or renumbered, so stored recipes keep their meaning.
"""

import re
from typing import Any

SCALARS = {"int": "int32", "uint": "uint32", "long": "int64", "ulong": "uint64", "[ubyte]": "bytes"}
# tflchef's names for the schema's.
RENAMED = {
    "ActivationFunctionType": "Activation",
    "CumsumOptions": "CumSumOptions",
    "fused_activation_function": "activation",
    "squeeze_dims": "squeeze_dim",
}
FIRST_FIELD = 100
FIRST_OPERATION_FIELD = {"BuiltinOptions": 1000, "BuiltinOptions2": 2000}


def extend_options(proto: str, schema: dict[str, Any]) -> str:
    used = {"TensorType": None, "DimensionType": None}
    for table in _tables_with_fields(schema):
        used |= {kind.strip("[]"): None for _, kind, _ in schema["tables"][table].values()}
    for enum in (name for name in used if name in schema["enums"]):
        proto = _extend_enum(proto, RENAMED.get(enum, enum), schema["enums"][enum]["values"])
    for table in _tables_with_fields(schema):
        name = RENAMED.get(table, table)
        lines = {
            RENAMED.get(field, field): _field(proto, RENAMED.get(field, field), *entry, schema)
            for field, entry in schema["tables"][table].items()
        }
        if f"message {name} {{" not in proto:
            proto += f"\nmessage {name} {{}}\n"
        proto = _extend_block(proto, f"message {name} {{", lines, "")
    return proto


def extend_operation(proto: str, schema: dict[str, Any]) -> str:
    present = {name.replace("_", "") for name in re.findall(r"(\w+_options) =", proto)}
    lines = {}
    for table, number in _tables_with_fields(schema).items():
        if table.lower() not in present:
            name = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", table).lower()
            lines[name] = f"optional {RENAMED.get(table, table)} {name} = {number};"
    return _extend_block(proto, "message Operation {", lines, "")


def _tables_with_fields(schema: dict[str, Any]) -> dict[str, int]:
    return {
        table: first + number
        for union, first in FIRST_OPERATION_FIELD.items()
        for table, number in schema["unions"][union].items()
        if schema["tables"][table]
    }


def _extend_enum(proto: str, name: str, values: dict[str, int]) -> str:
    lines = {value: f"{value} = {number};" for value, number in values.items()}
    if f"enum {name} {{" in proto:
        return _extend_block(proto, f"enum {name} {{", lines, "")
    # Enum values share the scope around their enum, and several enums have a DEFAULT, so each gets its own message.
    opening = f"message {name} {{\n  enum Value {{"
    return _extend_block(proto if opening in proto else f"{proto}\n{opening}}}\n}}\n", opening, lines, "  ")


def _field(proto: str, name: str, slot: int, kind: str, default: Any, schema: dict[str, Any]) -> str:
    repeated = kind.startswith("[") and kind not in SCALARS
    kind = kind.strip("[]") if repeated else kind
    kind = SCALARS.get(kind) or RENAMED.get(kind, kind)
    if kind in schema["enums"] and f"enum {kind} {{" not in proto:
        kind += ".Value"
    stated = f" [default = {str(default).lower() if default is True else default}]" if default else ""
    return f"{'repeated' if repeated else 'optional'} {kind} {name} = {FIRST_FIELD + slot}{stated};"


def _extend_block(proto: str, opening: str, lines: dict[str, str], indent: str) -> str:
    """Append the lines whose names the block lacks."""
    start = proto.index(opening) + len(opening)
    end = start if proto[start] == "}" else proto.index(f"\n{indent}}}", start)
    added = "".join(f"\n{indent}  {line}" for name, line in lines.items() if f" {name} = " not in proto[start:end])
    return proto[:end] + added + (f"\n{indent}" if added and end == start else "") + proto[end:]
