"""The sections of a .litertlm, which follow a flatbuffer that lists them."""

import struct
from collections.abc import Iterable

from chef import file_kinds, limits
from chef.errors import ChefError, quoted
from chef.formats.containers.entries import MODEL, Directory, Entry
from chef.formats.flatbuffer.reader import Corrupt, FlatReader, Table
from chef.model.naming import UniqueNames
from chef.schemas.litertlm import SCHEMA

_PREFIX = struct.Struct("<8x3I4xQ")  # the version's three numbers, and where the header ends
_MAJOR_VERSION = 1
_WEIGHTS, _WEIGHTS_GROUP = "weights", "tflite_weights"  # a model's external buffers know its section by the latter
# The name and the kind of a section, by its AnySectionDataType.
_SECTIONS = {
    2: ("deprecated", "deprecated"),
    3: ("tflite_model", MODEL),
    4: ("sp_tokenizer", "tokenizer"),
    5: ("llm_metadata", "metadata"),
    6: ("hf_tokenizer_zlib", "tokenizer"),
    7: (_WEIGHTS_GROUP, _WEIGHTS),
    9: ("executor_metadata", "metadata"),
}


def read_directory(data: memoryview) -> Directory:
    if len(data) < _PREFIX.size or not file_kinds.LITERTLM.matches(data):
        raise ChefError("it does not start with the header of a .litertlm")
    *numbers, end = _PREFIX.unpack_from(data)
    version = ".".join(map(str, numbers))
    if numbers[0] != _MAJOR_VERSION:
        raise ChefError(f"it is a .litertlm of version {version}, and chef reads version {_MAJOR_VERSION}")
    if not _PREFIX.size + 4 <= end <= len(data):
        raise ChefError(f"its header ends at byte {end:,} of a file of {len(data):,}: it is truncated or corrupt")
    if end > limits.DIRECTORY_BYTES:
        raise limits.exceeded("directory bytes", limits.DIRECTORY_BYTES, "its list of members")
    try:
        root = FlatReader(data[_PREFIX.size : end], schema=SCHEMA).root("LiteRTLMMetaData")
    except Corrupt as error:
        raise ChefError(f"in its header, {error}") from None
    entries = _entries(root["section_metadata"]["objects"] if root["section_metadata"] else [])
    for entry in entries:
        if entry.span and entry.span.start < end:
            raise ChefError(f"member {quoted(entry.name)} overlaps the header")
    own = _notes(root["system_metadata"]["entries"]) if root["system_metadata"] else {}
    return Directory({"format_version": version} | own, entries)


def _entries(sections: list[Table]) -> list[Entry]:
    """A model is named by its model_type, and has the weights of the same model_type."""
    names, entries, model_types = UniqueNames(), [], []
    for section in sections:
        notes = _notes(section["items"])
        model_type = str(notes.pop("model_type", ""))
        noun, kind = _SECTIONS.get(section["data_type"], ("data", ""))
        name = (model_type if kind == MODEL else f"{model_type}.{noun}") if model_type else noun
        begin, end = section["begin_offset"], section["end_offset"]
        entries.append(Entry(names.claim(name), range(begin, end), end - begin, kind=kind, notes=notes))
        model_types.append(model_type.lower())
    weights = {key: {_WEIGHTS_GROUP: entry.name} for key, entry in zip(model_types, entries) if entry.kind == _WEIGHTS}
    return [entry._replace(weights=weights.get(key, {})) for key, entry in zip(model_types, entries)]


def _notes(pairs: Iterable[Table]) -> dict[str, object]:
    return {pair["key"]: pair["value"][1]["value"] for pair in pairs if pair["value"] and pair["value"][1]}
