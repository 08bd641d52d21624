"""The schema table, held against the bindings that flatc generated for LiteRT."""

import inspect
import re
from unittest.mock import Mock

from ai_edge_litert import schema_py_generated as bindings

from chef.schemas.tflite import ENUMS, SCALARS, TABLES, UNIONS, loosely

CLASSES = {
    name: item
    for name, item in vars(bindings).items()
    if isinstance(item, type) and item.__module__ == bindings.__name__
}
WORDS = dict(
    zip("?bBhHiIqQf", ("Bool", "Int8", "Uint8", "Int16", "Uint16", "Int32", "Uint32", "Int64", "Uint64", "Float32"))
)
OFFSET = "PrependUOffsetTRelativeSlot"
DEPRECATED = {  # flatc generates nothing for them
    "ResizeBilinearOptions": {"new_height", "new_width"},
    "SignatureDef": {"deprecated_tag"},
}


def members(name):
    return {member: number for member, number in vars(CLASSES[name]).items() if not member.startswith("__")}


def test_it_has_every_table_enum_and_union():
    tables = {name for name, item in CLASSES.items() if hasattr(item, "GetRootAs")}
    others = {name for name, item in CLASSES.items() if not hasattr(item, "InitFromBuf")} - tables
    assert (TABLES.keys(), ENUMS.keys() | UNIONS.keys()) == (tables, others)


def test_members_have_their_numbers():
    assert {name: members(name) for name in ENUMS} == ENUMS
    assert {name: members(name) for name in UNIONS} == {name: {"NONE": 0} | union for name, union in UNIONS.items()}


def written_fields(table):
    """For each field, what the bindings ask of a builder: the method, the slot and the default."""
    fields = {}
    for name, add in vars(bindings).items():
        if field := re.fullmatch(rf"{table}Add([A-Z]\w*)", name):
            add(builder := Mock(), 0)
            method, (slot, _, default), _ = builder.method_calls[0]
            fields[field[1].lower()] = method, slot, default
    return fields


def test_fields_have_their_slots_types_and_defaults():
    for table, fields in TABLES.items():
        ours = {}
        for name, (slot, kind, default) in fields.items():
            if kind in UNIONS:
                ours[loosely(name) + "type"] = "PrependUint8Slot", slot - 1, 0
            if kind in SCALARS:
                number = ENUMS[kind][default] if kind in ENUMS else default
                ours[loosely(name)] = f"Prepend{WORDS[SCALARS[kind]]}Slot", slot, number
            else:
                ours[loosely(name)] = OFFSET, slot, 0
        for name in DEPRECATED.get(table, ()):
            del ours[loosely(name)]
        assert ours == written_fields(table), table


def test_offsets_lead_to_their_types():
    for table, fields in TABLES.items():
        getters = {name.lower(): getter for name, getter in vars(CLASSES[table]).items()}
        for name, (_, kind, _) in fields.items():
            if kind in SCALARS or name in DEPRECATED.get(table, ()):
                continue
            source, element = inspect.getsource(getters[loosely(name)]), kind.strip("[]")
            assert ("self._tab.Vector(o)" in source) == kind.startswith("["), (table, name)
            if element in SCALARS:
                assert f"Get(flatbuffers.number_types.{WORDS[SCALARS[element]]}Flags" in source, (table, name)
            else:
                reading = "_tab.Union(" if kind in UNIONS else "_tab.String(" if kind == "string" else f"= {element}()"
                assert reading in source, (table, name)
