"""A YAML document or a Python dict as a tree of text, in which each node knows its place.

Scalars stay text until their field says what they are, since YAML's own guesses are wrong for `1e-5` and `no`.
"""

import base64
import binascii
import math
import os
import re
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

import numpy as np
import yaml

from chef import limits
from chef.errors import quoted, shortened
from chef.model.types import Array
from chef.recipe.contents.source import Place, RecipeError, Source, Span
from chef.recipe.syntax.yaml.json_text import json_as_yaml

_CORE_TAG = "tag:yaml.org,2002:"
_NULLS = frozenset(("", "~", "null", "Null", "NULL"))


class Scalar(str):
    __slots__ = ("at", "plain")
    at: Any  # a mark of the YAML parser, or the keys that lead here
    plain: bool  # written without quotes


class Items(list["Tree"]):
    __slots__ = ("at",)
    at: Any


class Entries(dict[Scalar, "Tree"]):
    __slots__ = ("at",)
    at: Any


class Embedded:
    """Bytes under the tag !!binary, or a NumPy array."""

    at: Any

    def __init__(self, value: bytes | Array) -> None:
        self.value = value


Tree = Scalar | Items | Entries | Embedded
_Node = TypeVar("_Node", bound=Tree)


def placed(node: _Node, at: Any) -> _Node:
    node.at = at
    return node


def scalar(text: str, at: Any, plain: bool = False) -> Scalar:
    node = Scalar(text)
    node.at, node.plain = at, plain
    return node


def is_null(node: Tree) -> bool:
    return isinstance(node, Scalar) and node.plain and node in _NULLS


def place(node: Tree) -> Place:
    if isinstance(node.at, str):
        return node.at
    return Span(node.at.line, node.at.column, len(node) + 2 * (not node.plain) if isinstance(node, Scalar) else 1)


def described(node: Tree) -> str:
    if isinstance(node, Scalar):
        return "empty" if is_null(node) else quoted(node)
    return {Items: "a list", Entries: "a mapping", Embedded: "binary data"}[type(node)]


def all_nodes(tree: Tree) -> Iterator[Tree]:
    """Keys too."""
    pending = [tree]
    while pending:
        yield (node := pending.pop())
        if isinstance(node, Items | Entries):
            pending += [*node, *node.values()] if isinstance(node, Entries) else node


def weight(node: Tree) -> int:
    """What a leaf counts toward the limits on expansion: a long one, as much as many short ones."""
    if isinstance(node, Embedded):
        return 1 + (len(node.value) >> 6 if isinstance(node.value, bytes) else 0)
    return 1 + (len(node) >> 6)


def from_python(value: Any, at: str = "") -> Tree:
    _count_items(value, at)
    return _converted(value, at, 0)


def _count_items(value: Any, at: str) -> None:
    """Before any is converted, since a few lists that hold each other many times can stand for any number."""
    total, level = 0, [value]
    for _ in range(limits.RECIPE_DEPTH):
        holders = [item for item in level if isinstance(item, dict | list | tuple | range)]
        total += sum(len(holder[: limits.RECIPE_NODES + 1] if type(holder) is range else holder) for holder in holders)
        if total > limits.RECIPE_NODES:
            raise Source().error(at, str(limits.exceeded("recipe values", limits.RECIPE_NODES, "the recipe")))
        level = [item for holder in holders for item in (holder.values() if isinstance(holder, dict) else holder)]
        if not level:
            return


def _converted(value: Any, at: str, depth: int) -> Tree:
    if depth > limits.RECIPE_DEPTH:
        raise Source().error(shortened(at), str(limits.exceeded("nesting", limits.RECIPE_DEPTH, "this value")))
    if isinstance(value, Tree):
        return value
    if isinstance(value, np.ndarray) and value.dtype.kind in "biufc":
        return placed(Embedded(value.copy()), at)
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        pairs = ((str(key), f"{at}.{key}".lstrip("."), item) for key, item in value.items())
        return placed(Entries((scalar(key, to), _converted(item, to, depth + 1)) for key, to, item in pairs), at)
    if isinstance(value, list | tuple | range):
        return placed(Items(_converted(item, f"{at}[{n}]", depth + 1) for n, item in enumerate(value)), at)
    if isinstance(value, bytes | bytearray | memoryview):
        return placed(Embedded(bytes(value)), at)
    if isinstance(value, float) and not math.isfinite(value):  # without the point, these are words
        return scalar(str(value).replace("inf", ".inf").replace("nan", ".nan"), at, plain=True)
    if value is None or isinstance(value, int | float | complex):
        return scalar("null" if value is None else str(value).lower(), at, plain=True)
    if isinstance(value, np.dtype) or (isinstance(value, type) and issubclass(value, np.generic)):
        return scalar(np.dtype(value).name, at)
    if isinstance(value, str | os.PathLike):
        return scalar(os.fspath(value), at)
    raise Source().error(at, f"a recipe cannot hold a {type(value).__name__}")


def parse_yaml(source: Source) -> Tree:
    """With aliases and merge keys resolved."""
    source = Source(source.name, json_as_yaml(source.text or ""), source.case)
    text = source.text or ""
    # libyaml compares each with all before it.
    if "%TAG" in text and len(re.findall("[\n\r\x85\u2028\u2029]%TAG", text)) > limits.YAML_DIRECTIVES:
        raise source.error(Span(), str(limits.exceeded("%TAG directives", limits.YAML_DIRECTIVES, "the recipe")))
    try:
        count_values(source)
        return _Composer(source).compose()
    except yaml.MarkedYAMLError as error:
        mark, start = error.problem_mark, error.context_mark
        context = f" {error.context} that starts on line {start.line + 1}" if start and error.context else ""
        span = Span(mark.line, mark.column) if mark else Span()
        if "maximum nesting depth" in str(error.problem):  # libyaml's own, as it looks ahead
            raise source.error(span, str(limits.exceeded("nesting", limits.RECIPE_DEPTH, "this value"))) from None
        raise source.error(span, f"not valid YAML: {error.problem}{context}{_advice(text, span)}") from None
    except yaml.reader.ReaderError as error:
        offset = len(text.encode()[: error.position].decode(errors="ignore"))
        raise source.error(source.span_at(offset), f"not valid YAML: {error.reason}") from None
    except UnicodeError as error:
        raise source.error(Span(), f"not valid YAML: {error}") from None


def _advice(text: str, span: Span) -> str:
    """For what comes with text that was pasted, and that the parser's message does not name."""
    lines = text.split("\n", span.line + 1)[: span.line + 1]
    if lines[-1].startswith("```"):
        return "\nRemove the ``` lines of Markdown."
    if re.match(" *\t", lines[-1]):
        return "\nIndent with spaces, not tabs."
    for number, line in enumerate(lines, 1):
        if "\xa0" in line and re.search("(^|[:-]) *\xa0", line):
            return f"\nLine {number} has a no-break space, which is no space to YAML."
    return ""


def count_values(source: Source) -> None:
    """Refuse too many, without the time and the memory that a tree of them takes."""
    text = source.text or ""
    if 2 * sum(map(text.count, ",:-?[{")) < limits.RECIPE_NODES:  # each brings at most a key and a value
        return
    events: Any = iter(yaml.CBaseLoader(text).get_event, None)
    nodes = depth = 0
    for event in events:
        if isinstance(event, yaml.NodeEvent):
            nodes += 1
            depth += type(event) is not yaml.ScalarEvent and type(event) is not yaml.AliasEvent
            if nodes > limits.RECIPE_NODES:
                error = limits.exceeded("recipe values", limits.RECIPE_NODES, "the recipe")
                raise _Composer(source).error(event, error)
            if depth > limits.RECIPE_DEPTH:  # for the composer to refuse, since scanning slows with the depth
                return
        else:
            depth -= isinstance(event, yaml.CollectionEndEvent)


def parse_argument(text: str, label: str) -> Tree:
    """A value from the command line. Messages point at `label`, since it has no place in the recipe's text."""
    tree = parse_yaml(Source(label, text))
    for node in all_nodes(tree):
        node.at = label
    return tree


class _Composer:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.next_event: Any = yaml.CBaseLoader(source.text or "").get_event
        self.anchors: dict[str, tuple[Tree, int]] = {}  # with the size of each, expanded
        self.written = self.repeated = 0

    def compose(self) -> Tree:
        documents = []
        while type(event := self.next_event()) is not yaml.StreamEndEvent:
            if isinstance(event, yaml.NodeEvent) and not is_null(document := self.node(event, 0)):
                documents.append(document)
                if len(documents) > 1:
                    raise self.error(event, "a second YAML document starts here; a file holds one recipe")
        return documents[0] if documents else scalar("", yaml.Mark("", 0, 0, 0, None, 0), plain=True)

    def error(self, event: Any, text: str | Exception) -> RecipeError:
        return self.source.error(Span(event.start_mark.line, event.start_mark.column), str(text))

    def node(self, event: Any, depth: int) -> Tree:
        kind, before = type(event), self.written + self.repeated
        if kind is yaml.AliasEvent:
            return self.alias(event)
        node: Tree
        if kind is yaml.ScalarEvent:
            node = scalar(event.value, event.start_mark, not event.style)
        elif depth >= limits.RECIPE_DEPTH:
            raise self.error(event, limits.exceeded("nesting", limits.RECIPE_DEPTH, "this value"))
        elif kind is yaml.MappingStartEvent:
            node = placed(self.entries(depth + 1), event.start_mark)
        else:
            node = placed(Items(), event.start_mark)
            while type(item := self.next_event()) is not yaml.SequenceEndEvent:
                node.append(self.node(item, depth + 1))
        self.written += weight(node)
        if event.tag:
            node = self.tagged(node, event)
        if event.anchor:
            self.anchors[event.anchor] = node, self.written + self.repeated - before
        return node

    def alias(self, event: Any) -> Tree:
        if event.anchor not in self.anchors:
            raise self.error(event, f"no anchor &{event.anchor} ends before this alias")
        node, size = self.anchors[event.anchor]
        self.repeated += size
        if self.repeated > limits.ALIAS_NODES:
            raise self.error(event, limits.exceeded("alias expansion", limits.ALIAS_NODES, "what aliases repeat"))
        return node

    def entries(self, depth: int) -> Entries:
        own, merged = Entries(), Entries()
        while type(event := self.next_event()) is not yaml.MappingEndEvent:
            key, value = self.node(event, depth), self.node(self.next_event(), depth)
            if not isinstance(key, Scalar):
                raise self.error(event, f"a key must be a word, and this is {described(key)}")
            if key == "<<" and key.plain:
                for other in value if isinstance(value, Items) else [value]:
                    if not isinstance(other, Entries):
                        raise self.error(event, f"<< merges mappings, and this is {described(other)}")
                    merged.update((name, item) for name, item in other.items() if name not in merged)
            elif key in own:
                line = next(first for first in own if first == key).at.line + 1
                raise self.source.error(place(key), f"{quoted(key)} is repeated; it is also a key on line {line}")
            else:
                own[key] = value
        return Entries(merged | own) if merged else own

    def tagged(self, node: Tree, event: Any) -> Tree:
        tag = event.tag.removeprefix(_CORE_TAG)
        if tag == "binary" and isinstance(node, Scalar):
            try:
                return placed(Embedded(base64.b64decode("".join(node.split()), validate=True)), node.at)
            except (binascii.Error, ValueError):
                raise self.error(event, "what follows !!binary is not base64") from None
        if tag not in ("!", "str", "int", "float", "bool", "null", "seq", "map"):
            raise self.error(event, f"the tag {quoted(tag)} has no meaning in a recipe")
        return scalar(node, node.at, tag not in ("!", "str")) if isinstance(node, Scalar) else node
