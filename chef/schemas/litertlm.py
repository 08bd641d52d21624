"""The header of a .litertlm. Upstream: LiteRT-LM's litertlm_header_schema.fbs."""

from chef.schemas.schema import Schema

# In the order of their tags.
_VALUES = {
    "UInt8": "ubyte",
    "Int8": "byte",
    "UInt16": "ushort",
    "Int16": "short",
    "UInt32": "uint",
    "Int32": "int",
    "Float32": "float",
    "Bool": "bool",
    "StringValue": "string",
    "UInt64": "ulong",
    "Int64": "long",
    "Double": "double",
}
_ABSENT = {"bool": False, "string": ""}

SCHEMA = Schema(
    tables={
        "LiteRTLMMetaData": {
            "system_metadata": (0, "SystemMetadata", None),
            "section_metadata": (1, "SectionMetadata", None),
        },
        "SystemMetadata": {"entries": (0, "[KeyValuePair]", ())},
        "SectionMetadata": {"objects": (0, "[SectionObject]", ())},
        "SectionObject": {
            "items": (0, "[KeyValuePair]", ()),
            "begin_offset": (1, "ulong", 0),
            "end_offset": (2, "ulong", 0),
            "data_type": (3, "ubyte", 0),
        },
        "KeyValuePair": {"key": (0, "string", ""), "value": (2, "VData", None)},
        **{table: {"value": (0, kind, _ABSENT.get(kind, 0))} for table, kind in _VALUES.items()},
    },
    unions={"VData": {table: tag for tag, table in enumerate(_VALUES, 1)}},
    is_partial=True,
)
