"""A ModelRecipe in the YAML syntax."""

import math
import re
from collections import Counter
from typing import Any

from google.protobuf.descriptor import FieldDescriptor

from chef.recipe.contents.data import graph_names
from chef.recipe.contents.operations import (
    JSON_PREFIX,
    chef_named,
    is_options_field,
    is_repeated,
    options_field,
    read_json,
    table_of,
)
from chef.recipe.syntax.literals import is_number
from chef.recipe.syntax.printing import number_words, stated_fields
from chef.recipe.syntax.yaml import spelling
from chef.recipe.syntax.yaml.layout import Block, BlockList, Shown, data, lines, text
from chef.schemas import messages
from chef.schemas.tflite import names_subgraph

_FILLER_KEYS = {tag: key for key, tag in spelling.FILLERS.items()}
_NUMBER = re.compile(r"[+-]?(?:[0-9.][\w.+-]*|nan[\w.+-]*|inf[\w.+-]*)|true|false", re.ASCII)
# A list of one of these is written as its one value.
_OFTEN_SINGLE = ("scale", "zero_point", "min", "max")


def print_yaml(recipe: "messages.ModelRecipe") -> str:
    return "".join(line + "\n" for line in lines(shown_recipe(recipe)))


def shown_recipe(recipe: "messages.ModelRecipe") -> dict[str, Shown]:
    shown = _Printer(recipe).entries(recipe)
    for key, value, own in (
        ("defaults", recipe.Defaults.Name(recipe.defaults), "INFERRED"),
        ("check", recipe.Check.Name(recipe.check), "ERROR"),
    ):
        if value == own:
            shown.pop(key, None)
        else:  # also where the message leaves it unset, which means something else in YAML
            shown = shown | {key: value.lower()} if key in shown else {key: value.lower()} | shown
    return shown


class _Printer:
    def __init__(self, recipe: "messages.ModelRecipe") -> None:
        names = graph_names(recipe)
        uses = Counter(names)
        self.graphs = {
            n: text(name) for n, name in enumerate(names) if name and uses[name] == 1 and not is_number(name)
        }
        self.tflchef = recipe.defaults == recipe.TFLCHEF

    def entries(self, message: Any, keys: dict[FieldDescriptor, str] | None = None) -> dict[str, Shown]:
        keys = keys or spelling.keys_by_field(message.DESCRIPTOR)
        shown: dict[str, Shown] = {}
        for field, value in stated_fields(message):
            if field.name == "output" and message.DESCRIPTOR.name == "Operation" and len(value) == 1 and value[0]:
                shown["output"] = text(value[0])
            elif field in keys:
                shown[keys[field]] = self.field(field, value)
            else:
                shown |= self.implied(message, field, value)
        return shown

    def implied(self, message: Any, field: FieldDescriptor, value: Any) -> dict[str, Shown]:
        """The keys that stand for a field that has none of its own."""
        if field.name in ("no_inputs", "no_outputs") and value and not getattr(message, field.name[3:-1]):
            return {field.name[3:]: []}
        if field.name == "no_options" and value:
            return {"options": "null"}
        if field.name.startswith(JSON_PREFIX):
            return {field.name.removeprefix(JSON_PREFIX): _json(read_json(value))}
        if field.name == "filler":
            return self.filler(message, value)
        if is_options_field(field) and not message.no_options:
            chef = chef_named(message)
            if (table := table_of(message, chef)) and field == options_field(chef.name, table):
                return {"options": self.entries(value, {f: key for key, f in spelling.option_keys(table).items()})}
            if self.tflchef and chef.code == "CUSTOM" and hasattr(chef, "tflchef_payload"):
                return {"custom_options": data(chef.tflchef_payload(message))}
        return {}

    def filler(self, operand: Any, filler: Any) -> dict[str, Shown]:
        key, shape = _FILLER_KEYS.get(filler.tag, text(filler.tag)), list(operand.shape.dim)
        if key in ("file", "bytes"):
            return {key: self.message(filler.file) if key == "file" else data(filler.data)}
        is_text = operand.type == type(operand)(type="STRING").type
        words: list[Shown] = [word if _NUMBER.fullmatch(word) and not is_text else text(word) for word in filler.arg]
        if len(words) == 1 and (key == "constant" or (key == "values" and not shape)):
            return {key: words[0]}
        if key == "values" and len(shape) == 2 and min(shape) > 0 and math.prod(shape) == len(words):
            return {key: [words[start : start + shape[1]] for start in range(0, len(words), shape[1])]}
        return {key: words} if key != "values" or operand.HasField("shape") else {"shape": [], key: words}

    def field(self, field: FieldDescriptor, value: Any) -> Shown:
        if not field.message_type:
            words = self.words(field, list(value) if is_repeated(field) else [value])
            return words[0] if not is_repeated(field) or (len(words) == 1 and field.name in _OFTEN_SINGLE) else words
        if not is_repeated(field):
            return self.message(value)
        blocked = field.full_name.startswith(("tflchef.ModelRecipe.", "tflchef.Graph."))
        bodies = [self.message(item) for item in value]
        if not (key_field := spelling.key_field(field)):
            return BlockList(bodies) if blocked else bodies
        names = [text(getattr(item, key_field)) for item in value]
        if field.name == "graph":
            names = [
                name if graph.HasField("name") else f"sub_{n}" for n, (name, graph) in enumerate(zip(names, value), 1)
            ]
        if len(set(names)) < len(names):
            return BlockList(Block({name: body}) for name, body in zip(names, bodies))
        return (Block if blocked else dict)(zip(names, bodies))

    def message(self, message: Any) -> Shown:
        if only := spelling.only_list(message.DESCRIPTOR):
            return self.words(only, list(getattr(message, only.name)))
        shown = self.entries(message)
        if list(shown) == [spelling.SHORT_FIELDS.get(message.DESCRIPTOR.name)]:
            return shown.popitem()[1]
        return Block(shown) if message.DESCRIPTOR.name == "Graph" else shown

    def words(self, field: FieldDescriptor, values: list[Any]) -> list[Shown]:
        if field.enum_type:
            names = [field.enum_type.values_by_number[number].name for number in values]
            return [name.lower() if field.enum_type.name == "TensorType" else name for name in names]
        if field.type == field.TYPE_STRING:
            absent = "null" if field.name in ("input", "output", "intermediates") else '""'
            return [text(value) if value else absent for value in values]
        if field.type == field.TYPE_BYTES:
            return [*map(data, values)]
        graphs = self.graphs if names_subgraph(field.name) else {}
        return [graphs.get(value) or word for value, word in zip(values, number_words(field, values))]


def _json(value: Any) -> Shown:
    if isinstance(value, dict):
        return {text(key): _json(item) for key, item in value.items()}
    if isinstance(value, list):
        return [*map(_json, value)]
    if isinstance(value, str):
        return text(value)
    word = "null" if value is None else repr(value).lower()
    return word.replace("inf", ".inf").replace("nan", ".nan")
