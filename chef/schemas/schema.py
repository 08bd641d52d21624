"""A flatbuffer schema as a table of names, slots, types and defaults."""

from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

_NUMBERS = ("bool", "byte", "ubyte", "short", "ushort", "int", "uint", "long", "ulong", "float", "double")


@dataclass(frozen=True, eq=False)
class Schema:
    # Table -> field -> (slot, type, default). A union's tag is in the slot before its own.
    tables: dict[str, dict[str, tuple[int, str, Any]]]
    unions: dict[str, dict[str, int]]
    enums: dict[str, dict[str, Any]] = field(default_factory=dict)  # each with a "type" and "values"
    is_partial: bool = False  # a field or a union member that it lacks is then passed over, and no error

    @cached_property
    def scalars(self) -> dict[str, str]:
        """The `struct` code of each scalar type, enums included."""
        codes = dict(zip(_NUMBERS, "?bBhHiIqQfd"))
        return codes | {name: codes[enum["type"]] for name, enum in self.enums.items()}

    @cache  # noqa: B019  # a schema lives as long as its module
    def names_by_number(self, enum_or_union: str) -> dict[int, str]:
        members = self.unions.get(enum_or_union) or self.enums[enum_or_union]["values"]
        return {number: name for name, number in members.items()}

    @cache  # noqa: B019
    def defaults(self, table: str) -> dict[str, Any]:
        """What each field reads as when it is absent: () for a vector of numbers, None for any other object."""
        return {
            name: () if kind[1:-1] in self.scalars and kind != "[ubyte]" else default
            for name, (_, kind, default) in self.tables[table].items()
        }
