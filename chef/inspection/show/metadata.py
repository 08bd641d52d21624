"""What a model's metadata says, as plain data and as lines."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from chef.errors import ChefError, count
from chef.files import Bytes
from chef.formats.flatbuffer.reader import FlatReader, Table
from chef.inspection.value_text import shown
from chef.schemas import metadata

LONGEST_TEXT = 256  # bytes
_OF_THE_MODEL = ("name", "description", "version", "author", "license")


def short_text(data: Bytes) -> dict[str, str]:
    """The field "text", if the bytes are a line of it. Zeros may pad it, as they do min_runtime_version."""
    with suppress(UnicodeError):
        text = str(data, "utf-8").rstrip("\0\r\n") if len(data) <= LONGEST_TEXT else ""
        if text and text.isprintable():
            return {"text": text}
    return {}


def summarize_metadata(name: str, data: Bytes) -> dict[str, Any]:
    record = {"name": name, "bytes": len(data)}
    if name == metadata.NAME and data[4:8] == metadata.IDENTIFIER:
        with suppress(ChefError):
            root = FlatReader(memoryview(data), schema=metadata.SCHEMA).root("ModelMetadata")
            return record | {"model": _model(root)}
    return record | short_text(data)


def _model(root: Table) -> dict[str, Any]:
    graphs = root["subgraph_metadata"]
    units = [unit for graph in graphs for unit in (*graph["input_process_units"], *graph["output_process_units"])]
    return {
        **{field: root[field] for field in _OF_THE_MODEL},
        "inputs": [_tensor(table) for graph in graphs[:1] for table in graph["input_tensor_metadata"]],
        "outputs": [_tensor(table) for graph in graphs[:1] for table in graph["output_tensor_metadata"]],
        "associated_files": _files([root, *graphs, *_options(units)]),
    }


def _tensor(table: Table) -> dict[str, Any]:
    options = _options(table["process_units"])
    return {
        "name": table["name"],
        "description": table["description"],
        "normalization": next((each for each in options if "mean" in each), None),
        "associated_files": _files([table, *options]),
    }


def _options(units: Iterable[Table]) -> list[Table]:
    return [unit["options"][1] for unit in units if unit["options"] and unit["options"][1]]


def _files(tables: Iterable[Table]) -> list[Table]:
    """Tokenizers name theirs in fields of their own."""
    fields = "associated_files", "sentencePiece_model", "vocab_file"
    return [file for table in tables for field in fields for file in table.get(field, ())]


def metadata_lines(record: Mapping[str, Any]) -> Iterator[str]:
    yield f'metadata "{record["name"]}": {record.get("text") or count(record["bytes"], "byte")}'
    if not (model := record.get("model")):
        return
    yield from (f"  {field}: {model[field]}" for field in _OF_THE_MODEL if model[field])
    for side in "input", "output":
        for number, tensor in enumerate(model[f"{side}s"]):
            yield _described(f"  {side} {number}", tensor)
            if scaling := tensor["normalization"]:
                yield f"    normalization: mean {shown(scaling['mean'])}, std {shown(scaling['std'])}"
            yield from (_described("    file", file) for file in tensor["associated_files"])
    yield from (_described("  file", file) for file in model["associated_files"])


def _described(noun: str, record: Mapping[str, Any]) -> str:
    return f'{noun} "{record["name"]}"' + f": {record['description']}" * bool(record["description"])
