"""Writes the JSON Schema of the YAML syntax from the recipe's messages and the registry: python -m tools.json_schema"""

import json
import re
from pathlib import Path
from typing import Any

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from chef.ops.registry import aliases, all_chefs, find
from chef.recipe.contents.operations import is_repeated, json_field, option_fields
from chef.recipe.syntax.yaml import spelling
from chef.schemas import messages, tflite

ROOT = Path(__file__).parents[1]
TARGET = ROOT / "chef" / "schemas" / "recipe.schema.json"

Schema = dict[str, Any]

_NUMBER_TEXT = {"type": "string", "pattern": "^[-+]?([0-9.]|inf|nan)"}  # some YAML parsers take 1e-5 for text
_WORD = {"type": ["string", "number", "boolean"]}  # and `no` for a boolean


def reference(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def either(*choices: Schema, **notes: Any) -> Schema:
    """Any value may also be left empty, or come from the matrix."""
    return {**notes, "anyOf": [*choices, reference("open")]}


def spelled(names: list[str], *others: str) -> Schema:
    """`names` are offered for completion; any case and underscores are accepted."""
    loose = sorted({tflite.loosely(name) for name in (*names, *others)})
    letters = ("_*".join(f"[{c}{c.upper()}]" if c.isalpha() else re.escape(c) for c in name) for name in loose)
    return {"anyOf": [{"enum": names}, {"type": "string", "pattern": f"^({'|'.join(letters)})$"}]}


def comments() -> dict[tuple[str, str], str]:
    """By message and field."""
    found = {}
    text = (ROOT / "schemas" / "recipe.proto").read_text("utf-8")
    for message, body in re.findall(r"(?ms)^message (\w+) \{$(.*?)^\}", text):
        for comment, field in re.findall(r"((?: *//.*\n)+) *(?:optional |repeated )?[\w.]+ (\w+) =", body):
            found[message, field] = " ".join(comment.replace("//", "").split())
    return found


class Definitions(dict[str, Schema]):
    def __init__(self) -> None:
        super().__init__(open={"anyOf": [{"type": "null"}, {"type": "string", "pattern": "^\\$"}]})
        self.comments = comments()

    def message(self, message: Descriptor) -> Schema:
        if message.name not in self:
            self[message.name] = {}
            self[message.name] = self.body(message)
        return reference(message.name)

    def body(self, message: Descriptor) -> Schema:
        if only := spelling.only_list(message):
            return self.field(only)
        keys = {key: self.field(field) for key, field in spelling.keys(message).items()}
        for key, field in spelling.keys(message).items():
            if comment := self.comments.get((message.name, field.name)):
                keys[key]["description"] = comment
        extend = getattr(self, f"extend_{message.name.lower()}", lambda keys: {})
        mapping = {"type": "object", **extend(keys), "properties": keys, "additionalProperties": False}
        return {"anyOf": [mapping, _WORD]} if message.name in spelling.SHORT_FIELDS else mapping

    def field(self, field: FieldDescriptor) -> Schema:
        one = self.message(field.message_type) if field.message_type else self.scalar(field)
        if spelling.key_field(field):
            named = {"type": "object", "additionalProperties": either(one)}
            return either(named, {"type": "array", "items": named})
        if is_repeated(field):
            return either({"type": "array", "items": either(one)}, *([] if field.message_type else [one]))
        return either(one, *([{"type": "object"}] if json_field(field) else []))

    def scalar(self, field: FieldDescriptor) -> Schema:
        if enum := field.enum_type:
            lower = enum.name in ("TensorType", "Check", "Defaults")
            names = [value.name.lower() if lower else value.name for value in enum.values]
            self[enum.full_name.removeprefix("tflchef.")] = spelled(names)
            return reference(enum.full_name.removeprefix("tflchef."))
        if field.type in (field.TYPE_STRING, field.TYPE_BYTES) or tflite.names_subgraph(field.name):
            return _WORD
        if field.type in (field.TYPE_FLOAT, field.TYPE_DOUBLE):
            return {"anyOf": [{"type": "number"}, _NUMBER_TEXT]}
        return {"type": "boolean" if field.type == field.TYPE_BOOL else "integer"}

    def extend_modelrecipe(self, keys: dict[str, Schema]) -> Schema:
        match = {"type": "object"}
        keys["matrix"] = {
            "type": ["object", "null"],
            "description": "One case for each combination. `$name` stands for a value.",
        }
        keys["exclude"] = {
            "anyOf": [{"type": "array", "items": match}, match, {"type": "null"}],
            "description": "Partial matches of cases to leave out.",
        }
        keys["id"] = {
            "anyOf": [{"type": "array", "items": _WORD}, _WORD, {"type": "null"}],
            "description": "The words and `$names` that begin each case's id, in place of the file's stem.",
        }
        keys["precision"]["examples"] = re.findall(r"\w+[0-9][\w-]*", keys["precision"]["description"])
        keys["check"]["anyOf"].append({"const": False})  # `off`, to a YAML 1.1 parser
        return {"patternProperties": {"^x-": {}}}

    def extend_operand(self, keys: dict[str, Schema]) -> Schema:
        pair = {"type": "array", "minItems": 2, "maxItems": 2}
        keys |= {
            "values": {"description": "Nested lists give the shape, where none is stated."},
            "constant": either(_WORD, description="One value for every element."),
            "gaussian": either(pair, description="[mean, deviation]"),
            "uniform": either(pair, description="[low, high]; integers include both."),
            "file": either(self.message(messages.File.DESCRIPTOR), description="A .npy, or raw bytes."),
            "bytes": {"description": "As they are stored: text, or base64 after !!binary."},
        }
        return {}

    def extend_operation(self, keys: dict[str, Schema]) -> Schema:
        chefs = [chef for chef in all_chefs() if find(chef.name) is chef]
        keys["type"]["anyOf"][0] = spelled([*(chef.name for chef in chefs), "Custom"], *tflite.BUILTINS)
        keys["type"]["anyOf"].append({"enum": [chef.name for chef in aliases()]})
        keys["type"]["anyOf"].append({"type": "string", "pattern": "^(BUILTIN_|Flex[A-Z_])"})
        keys["inputs"] = {"description": "Handles, null for an absent operand, or constants; a list, or by role."}
        keys["outputs"] = keys["output"] = {"description": "The handles of the results."}
        keys["options"] = either({"type": "object"}, description="`chef ops OP` lists them. null writes no table.")
        rules = []
        for table in sorted({chef.table for chef in chefs if chef.table and tflite.TABLES[chef.table]}):
            fields = option_fields(table) | spelling.option_keys(table)
            options = {"properties": {key: self.field(fields[key]) for key in fields}, "additionalProperties": False}
            names = [chef.name for chef in chefs if chef.table == table]
            condition = {"properties": {"type": {"enum": names}, "options_table": False}, "required": ["type"]}
            rules.append({"if": condition, "then": {"properties": {"options": options}}})
        return {"required": ["type"], "allOf": rules}


def text() -> str:
    definitions = Definitions()
    root = definitions.message(messages.ModelRecipe.DESCRIPTOR)
    head = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "chef recipe", "allOf": [root]}
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(schema)}" for name, schema in definitions.items())
    return f'{json.dumps(head)[:-1]}, "definitions": {{\n{lines}\n}}}}\n'


if __name__ == "__main__":
    TARGET.write_text(text(), "utf-8")
