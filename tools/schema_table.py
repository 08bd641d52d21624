"""Derives chef's table of names, slots, types and defaults from an upstream schema.fbs."""

import json
import re
from typing import Any

ALIASES = {"int32": "int", "uint32": "uint", "int64": "long", "uint64": "ulong", "int8": "byte", "uint8": "ubyte"}
DECLARATION = re.compile(r"\b(enum|union|table|struct)\s+(\w+)\s*(?::\s*(\w+))?[^{]*\{([^}]*)\}")
FIELD = re.compile(r"(\w+)\s*:\s*(\[?)\s*(\w+)\s*\]?\s*(?:=\s*([\w.+-]+))?\s*(?:\([^)]*\))?\s*;")

# Fields that the pinned LiteRT wheel has and the published schema may still lack.
WHEEL_FIELDS = {"BlockwiseQuantization": "block_shape:[int];", "FullyConnectedOptions": "quant_spec:[ubyte];"}


def derive(fbs: str) -> dict[str, Any]:
    declarations = DECLARATION.findall(re.sub(r"//.*", "", fbs))
    if structs := [name for kind, name, _, _ in declarations if kind == "struct"]:
        raise SystemExit(f"the reader has no support for structs: {', '.join(structs)}")
    enums = {
        name: {"type": ALIASES.get(base, base), "values": _members(body, 0)}
        for kind, name, base, body in declarations
        if kind == "enum"
    }
    unions = {name: _members(body, 1) for kind, name, _, body in declarations if kind == "union"}
    tables = {
        name: _fields(body + WHEEL_FIELDS.get(name, ""), enums, unions)
        for kind, name, _, body in declarations
        if kind == "table"
    }
    return {"enums": enums, "unions": unions, "tables": tables}


def _members(body: str, first: int) -> dict[str, int]:
    members, number = {}, first
    for name, given in re.findall(r"(\w+)\s*(?:=\s*(-?\d+))?\s*(?:\([^)]*\))?\s*(?:,|$)", body.strip()):
        members[name] = number = int(given) if given else number
        number += 1
    return members


def _fields(body: str, enums: dict[str, Any], unions: dict[str, Any]) -> dict[str, list[Any]]:
    """Each field as [slot, type, default]. A union's tag is in the slot before its own."""
    fields: dict[str, list[Any]] = {}
    slot = 0
    for name, bracket, kind, default in FIELD.findall(body):
        if name not in fields:
            kind = ALIASES.get(kind, kind)
            slot += kind in unions
            fields[name] = [slot, f"[{kind}]", None] if bracket else [slot, kind, _default(kind, default, enums)]
            slot += 1
    return fields


def _default(kind: str, text: str, enums: dict[str, Any]) -> Any:
    if kind in enums:
        return text or next(name for name, number in enums[kind]["values"].items() if number == 0)
    if kind == "bool":
        return text == "true"
    if kind == "float":
        return float(text or 0)
    return int(text or 0) if re.fullmatch("u?(byte|short|int|long)", kind) else None


def dump(table: dict[str, Any]) -> str:
    """One declaration a line, so that a new release reads as a short diff."""
    sections = (
        f'"{section}": {{\n' + ",\n".join(f'  "{name}": {json.dumps(entry)}' for name, entry in entries.items()) + "\n}"
        for section, entries in table.items()
    )
    return "{" + ",\n".join(sections) + "}\n"
