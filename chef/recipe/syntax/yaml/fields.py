"""Reads nodes of the tree into protobuf fields, each by its field's type."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import numpy as np
from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor

from chef.errors import quoted, suggest
from chef.model.types import FLOAT32, TensorType, usual_type_name
from chef.recipe.contents.operations import is_repeated, option_fields
from chef.recipe.contents.source import FieldPath, Place, RecipeError, Source
from chef.recipe.syntax import literals
from chef.recipe.syntax.yaml import spelling
from chef.recipe.syntax.yaml.tree import (
    Embedded,
    Entries,
    Items,
    Scalar,
    Tree,
    described,
    from_python,
    is_null,
    place,
    placed,
)
from chef.schemas.tflite import loosely, names_subgraph

_INTEGERS = {
    FieldDescriptor.TYPE_INT32: TensorType.INT32,
    FieldDescriptor.TYPE_UINT32: TensorType.UINT32,
    FieldDescriptor.TYPE_INT64: TensorType.INT64,
    FieldDescriptor.TYPE_UINT64: TensorType.UINT64,
}


class Keys:
    """The keys that a mapping may have, in any case and with or without underscores."""

    def __init__(self, fields: Mapping[str, FieldDescriptor | None], aliases: Mapping[str, str] = {}) -> None:
        """A key without a field is one that the caller reads itself."""
        self.fields = dict(fields)
        spellings = {field.name: key for key, field in fields.items() if field} | dict(aliases) | {k: k for k in fields}
        self.by_spelling = {loosely(spelling): key for spelling, key in spellings.items()} | spellings


@cache
def keys_of(message: Descriptor, *others: str) -> Keys:
    return Keys(spelling.keys(message) | dict.fromkeys(others))


@cache
def option_keys(table: str) -> Keys:
    keys = spelling.option_keys(table)
    by_field = {field: key for key, field in keys.items()}
    return Keys(keys, {name: by_field[field] for name, field in option_fields(table).items()})


@cache
def _enum_numbers(enum: EnumDescriptor) -> dict[str, int]:
    return {spelling: value.number for value in enum.values for spelling in (loosely(value.name), str(value.number))}


class FieldReader:
    """Remembers the node of each field, so that a later finding can point at it."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.nodes: dict[FieldPath, Tree] = {}
        self.graph_numbers: dict[str, list[int]] = {}

    def locate(self, path: FieldPath) -> Place:
        known = next(length for length in range(len(path), -1, -1) if path[:length] in self.nodes)
        node, rest = self.nodes[path[:known]], path[known:]
        if rest and isinstance(node, Items) and isinstance(rest[0], int) and rest[0] < len(node):
            node = node[rest[0]]
        return place(node)

    def error(self, node: Tree, text: str | Exception) -> RecipeError:
        return self.source.error(place(node), str(text))

    def mapping(self, node: Tree, what: str) -> Entries:
        if isinstance(node, Entries):
            return node
        if not is_null(node):
            raise self.error(node, f"{what} must be a mapping, and is {described(node)}")
        return Entries()

    def listed(self, node: Tree) -> list[Tree]:
        """One value stands for a list of one."""
        if isinstance(node, Embedded) and isinstance(node.value, np.ndarray):
            node = from_python(node.value.tolist(), node.at)
        return node if isinstance(node, Items) else [node]

    def by_key(self, node: Tree, keys: Keys, what: str, noun: str = "key") -> dict[str, Tree]:
        found: dict[str, Tree] = {}
        for word, value in self.mapping(node, what).items():
            if not (key := keys.by_spelling.get(word) or keys.by_spelling.get(loosely(word))):
                advice = "\nPut a space after the colon." if ":" in word else suggest(word, keys.fields)
                raise self.error(word, f"{what} has no {noun} {quoted(word)}{advice}")
            if key in found:
                raise self.error(word, f"{quoted(word)} repeats the {noun} {key}")
            found[key] = value
        return found

    def read_fields(self, found: Mapping[str, Tree], keys: Keys, target: Any, path: FieldPath) -> None:
        for key, node in found.items():
            if (field := keys.fields[key]) and not is_null(node):
                self.read_field(node, key, field, target, (*path, field.name))

    def read_field(self, node: Tree, key: str, field: FieldDescriptor, target: Any, path: FieldPath) -> None:
        self.nodes[path] = node
        if not field.message_type:
            if is_repeated(field):
                getattr(target, field.name).extend([self.value(item, key, field) for item in self.listed(node)])
            else:
                setattr(target, field.name, self.value(node, key, field))
        elif not is_repeated(field):
            getattr(target, field.name).SetInParent()
            self.read_message(node, key, getattr(target, field.name), path)
        elif key_field := spelling.key_field(field):
            for index, (name, body) in enumerate(self.named(node, key)):
                self.nodes[*path, index] = name
                element = getattr(target, field.name).add(**{key_field: self.text(name, key)})
                self.read_message(body, quoted(name), element, (*path, index))
        elif isinstance(node, Items):
            for index, body in enumerate(node):
                self.nodes[*path, index] = body
                self.read_message(body, f"an entry of {key}", getattr(target, field.name).add(), (*path, index))
        else:
            raise self.error(node, f'{key} must be a list, with a "- " before each entry, and is {described(node)}')

    def named(self, node: Tree, key: str) -> Iterator[tuple[Scalar, Tree]]:
        """The entries of a mapping. Where names repeat, it is written as a list of mappings with one entry each."""
        for part in node if isinstance(node, Items) else [node]:
            if isinstance(node, Items) and (not isinstance(part, Entries) or len(part) != 1):
                raise self.error(part, f'{key} must be a mapping by name, with no "- " before its entries')
            yield from self.mapping(part, key).items()

    def read_message(self, node: Tree, what: str, target: Any, path: FieldPath) -> None:
        message = target.DESCRIPTOR
        short = spelling.SHORT_FIELDS.get(message.name) if isinstance(node, Scalar | Embedded) else None
        if is_null(node):
            return
        if field := spelling.only_list(message) or message.fields_by_name.get(short):
            self.read_field(node, what, field, target, (*path, field.name))
        else:
            self.read_fields(self.by_key(node, keys_of(message), what), keys_of(message), target, path)

    def text(self, node: Tree, key: str) -> str:
        if not isinstance(node, Scalar):
            raise self.error(node, f"{key} must be a single value, and is {described(node)}")
        if not node.isascii() and node.encode(errors="replace").decode() != node:
            raise self.error(node, f"{key} is not valid Unicode")
        return str(node)

    def value(self, node: Tree, key: str, field: FieldDescriptor) -> Any:
        if field.type == field.TYPE_BYTES and isinstance(node, Embedded) and isinstance(node.value, bytes):
            return node.value
        text = self.text(node, key)
        if field.type in (field.TYPE_STRING, field.TYPE_BYTES):
            return text.encode() if field.type == field.TYPE_BYTES else "" if is_null(node) else text
        if field.enum_type:
            if (number := _enum_numbers(field.enum_type).get(loosely(text))) is None:
                names = [value.name.lower() if key == "type" else value.name for value in field.enum_type.values]
                raise self.error(node, f"{key} cannot be {quoted(text)}{suggest(usual_type_name(text), names)}")
            return number
        if names_subgraph(field.name) and (text in self.graph_numbers or not literals.is_number(text)):
            return self.graph_number(node, text)
        try:
            if field.type == field.TYPE_BOOL:
                return literals.truth(text)
            if kind := _INTEGERS.get(field.type):
                return literals.whole(text, kind.range, str(kind))
            real = literals.real(text)
            return literals.narrowed(np.array([real]), FLOAT32).item() if abs(real) > 3e38 else real
        except literals.BadLiteral as error:
            raise self.error(node, f"{key}: {error}") from None

    def graph_number(self, node: Tree, name: str) -> int:
        if isinstance(node, Scalar) and node.plain and name.isascii() and name.isdecimal() and len(name) < 10:
            return int(name)
        if name not in self.graph_numbers:
            raise self.error(node, f"there is no graph {quoted(name)}{suggest(name, self.graph_numbers)}")
        if len(numbers := self.graph_numbers[name]) > 1:
            raise self.error(node, f"the graphs {numbers} are all called {quoted(name)}; give the number")
        return numbers[0]

    def flattened(self, node: Tree) -> tuple[list[int], Items]:
        """The shape of nested lists, and their leaves."""
        shape, level = [], [node]
        while lists := [item for item in level if isinstance(item, Items)]:
            shape.append(len(lists[0]))
            for item in level:
                if not isinstance(item, Items) or len(item) != shape[-1]:
                    raise self.error(item, f"the values are ragged: a list of {shape[-1]} belongs here")
            level = [leaf for item in lists for leaf in item]
        return shape, placed(Items(level), node.at)
