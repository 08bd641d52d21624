"""How the YAML syntax spells the recipe's messages. The reader, the printer and the JSON Schema all go by this."""

import re
from functools import cache

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from chef.recipe.contents.operands import TAGS
from chef.recipe.contents.operations import is_options_field, is_repeated, option_fields

_GRAPH = {"operand": "operands", "operation": "operations", "input": "inputs", "output": "outputs"}
_RENAMED = {
    "ModelRecipe": _GRAPH | {"graph": "graphs", "signature_def": "signatures", "ext_offset": "offset_layout"},
    "Graph": _GRAPH,
    "Operand": {"stored_name": "name"},
    "Operation": {"input": "inputs", "output": "outputs"},
    "SignatureDef": {"subgraph_index": "graph"},
}
# Fields that other keys stand for.
_IMPLIED = {"no_inputs", "no_outputs", "filler", "json_options", "no_options"}

# A list of these messages is a mapping by this field.
KEY_FIELDS = {"Operand": "name", "Graph": "name", "SignatureDef": "signature_key", "TensorMap": "name", "Blob": "name"}
# A scalar in place of these messages is this field.
SHORT_FIELDS = {"File": "path", "Blob": "data", "TensorMap": "tensor"}
# The keys of an operand that are fillers, with their tags.
FILLERS = {"values" if tag == "explicit" else tag: tag for tag in TAGS}


@cache
def keys(message: Descriptor) -> dict[str, FieldDescriptor]:
    """The keys of a message that are fields."""
    renamed = _RENAMED.get(message.name, {})
    return {
        renamed.get(field.name, field.name): field
        for field in message.fields
        if field.name not in (*_IMPLIED, KEY_FIELDS.get(message.name)) and not is_options_field(field)
    }


@cache
def option_keys(table: str) -> dict[str, FieldDescriptor]:
    """With `cond` for `cond_subgraph_index`, and the like."""
    return {
        re.sub(r"_subgraph_index$", "", field.name).replace("_subgraph_indices", "es"): field
        for field in option_fields(table).values()
    }


def key_field(field: FieldDescriptor) -> str | None:
    """For a field that is written as a mapping, the field that its keys go to."""
    if field.message_type and is_repeated(field) and field.name != "metadata_buffers":
        return KEY_FIELDS.get(field.message_type.name)
    return None


def only_list(message: Descriptor) -> FieldDescriptor | None:
    """A message that holds one list and nothing else, such as a shape, is written as that list."""
    return message.fields[0] if len(message.fields) == 1 and is_repeated(message.fields[0]) else None


@cache
def keys_by_field(message: Descriptor) -> dict[FieldDescriptor, str]:
    return {field: key for key, field in keys(message).items()}
