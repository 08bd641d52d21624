"""What both printers share: the order of a message's fields, the words for numbers, and the wrapping of lists."""

from typing import Any

import numpy as np
from google.protobuf.descriptor import FieldDescriptor

from chef.recipe.syntax.literals import write_values

WIDTH = 160  # of a line

_GRAPH = ("...", "input", "no_inputs", "output", "no_outputs", "operand", "operation")
_LATER = ("graph", "signature_def", "test", "metadata", "metadata_buffers", "buffers", "associated_files", "trailer")
# "..." stands for the fields not named, in the order of their numbers.
_ORDERS = {
    "ModelRecipe": ("version", *_GRAPH, *_LATER, "trailer_offset", "unused_opcodes"),
    "Graph": _GRAPH,
    "Operand": ("name", "type", "shape", "shape_signature", "...", "stored_name"),
    "Operation": ("type", "custom_code", "name", "input", "output", "...", "version"),
    "SignatureDef": ("signature_key", "subgraph_index", "..."),
    "TensorQuantization": ("scale", "zero_point", "quantized_dimension", "..."),
}
_RANKS = {message: {name: rank for rank, name in enumerate(order)} for message, order in _ORDERS.items()}


def stated_fields(message: Any) -> list[tuple[FieldDescriptor, Any]]:
    if not (ranks := _RANKS.get(message.DESCRIPTOR.name)):
        return message.ListFields()
    return sorted(message.ListFields(), key=lambda entry: ranks.get(entry[0].name, ranks["..."]))


def number_words(field: FieldDescriptor, values: list[Any]) -> list[str]:
    """For a field of numbers or truth values."""
    if field.type in (field.TYPE_FLOAT, field.TYPE_DOUBLE):
        return write_values(np.array(values, np.float32 if field.type == field.TYPE_FLOAT else np.float64))
    return [str(value).lower() for value in values]


def wrapped(words: list[str], indent: str) -> list[str]:
    """Lines of words with commas between them."""
    count = max(1, (WIDTH - len(indent)) // (max(map(len, words)) + 2))
    return [
        indent + ", ".join(words[start : start + count]) + "," * (start + count < len(words))
        for start in range(0, len(words), count)
    ]
