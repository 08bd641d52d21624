"""A ModelRecipe from protobuf text or bytes, and the place of each of its fields in the text."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import chain, islice
from typing import Any

from google.protobuf import text_format
from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet

from chef import limits
from chef.errors import quoted, shortened, suggest
from chef.model.types import usual_type_name
from chef.recipe.contents.operands import TAGS
from chef.recipe.contents.operations import is_repeated
from chef.recipe.contents.source import FieldPath, Place, Source, Span
from chef.schemas import messages

# Without its closing quote too, or each escaped quote in it would start another scan to the end of the line.
_STRING = r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?"""
_TOKEN = re.compile(rf"#.*|(?:{_STRING})(?:(?:\s|#.*)*+(?:{_STRING}))*+|[\w.+-]+|[][{{}}<>]")
_ESCAPE = r"""\\(?:[abfnrtv\\'"xuU0-3]|[4-7](?![0-7]{2}))"""
_SOUND_START = rf""""(?:[^"\\\n]++|{_ESCAPE})*+""", rf"""'(?:[^'\\\n]++|{_ESCAPE})*+"""
_BAD_ESCAPE = r"""(?:[^"'#]++|#.*+|{0}"|{1}')*+(?:{0}|{1})(\\.)""".format(*_SOUND_START)
_OPENS_VALUE = re.compile(r"(?:\s|#.*)*+[:{<]")
_UNKNOWN = re.compile(r'(Message|Enum) type "([\w.]+)" has no (field|value) named "?([^".]*)')


def parse_text(source: Source) -> "messages.ModelRecipe":
    text = source.text or ""
    count_values(source)
    # Protobuf's Python parser keeps such an escape as text, and its C++ parser refuses it.
    if "\\" in text and (bad := re.match(_BAD_ESCAPE, text)):
        raise source.error(source.span_at(bad.start(1), 2), f"{bad[1]} is no escape; write \\\\ for a backslash")
    if "\\" * 64 in text:  # protobuf takes quadratic time over a run of them, and not if they are octal
        text = text.replace("\\\\", "\\134")
    try:
        return _parse_in_any_case(text)
    except text_format.ParseError as error:
        span = Span((error.GetLine() or 1) - 1, (error.GetColumn() or 1) - 1)
        # The parser's message starts with the place, and may then quote the whole line.
        text = re.sub(r"(?s)^\d+:\d+ : ('.*': )?", "", str(error))
        if not (unknown := _UNKNOWN.search(text)):
            raise source.error(span, f"not valid protobuf text: {shortened(text, 300)}") from None
        _, owner, noun, word = unknown.groups()
        pool = messages.DESCRIPTOR.pool
        known = pool.FindMessageTypeByName(owner).fields if noun == "field" else pool.FindEnumTypeByName(owner).values
        advice = suggest(word if noun == "field" else usual_type_name(word), (each.name for each in known))
        text = f"{owner.removeprefix('tflchef.')} has no {noun} {quoted(word)}{advice}"
        raise source.error(span._replace(width=len(word)), text) from None
    except (ValueError, OverflowError) as error:
        raise source.error(Span(), f"not valid protobuf text: {error}") from None


def _parse_in_any_case(text: str) -> "messages.ModelRecipe":
    try:
        recipe = text_format.Parse(text, messages.ModelRecipe())
    except text_format.ParseError:
        if (respelt := _TOKEN.sub(_respelt, text)) == text:
            raise
        recipe = text_format.Parse(respelt, messages.ModelRecipe())
    for operand in chain(recipe.operand, *(graph.operand for graph in recipe.graph)):
        if not (tag := operand.filler.tag).islower() and tag.lower() in TAGS:
            operand.filler.tag = tag.lower()
    return recipe


def _respelt(token: re.Match[str]) -> str:
    """As long as before, so that places in the text hold."""
    if not (token[0].isascii() and token[0].isidentifier()):
        return token[0]
    if _OPENS_VALUE.match(token.string, token.end()):
        return token[0].lower()
    return _value_words().get(token[0].lower(), token[0])


@cache
def _value_words() -> dict[str, str]:
    owners: list[Any] = [messages.DESCRIPTOR, *messages.DESCRIPTOR.message_types_by_name.values()]
    names = (value.name for owner in owners for enum in owner.enum_types_by_name.values() for value in enum.values)
    return {name.lower(): name for name in (*names, "true", "false")}


def count_values(source: Source) -> None:
    """Refuse too many, in a small part of the time that parsing them takes."""
    if len(text := source.text or "") > limits.RECIPE_NODES:
        for token in islice(_TOKEN.finditer(text), limits.RECIPE_NODES, None):
            raise source.error(source.span_at(token.start()), _too_many_values())


def parse_binary(source: Source, data: bytes) -> "messages.ModelRecipe":
    try:
        recipe = messages.ModelRecipe.FromString(data)
    except (DecodeError, UnicodeError) as error:
        raise source.error("", f"not a binary recipe: {error}") from None
    if problem := next(_unreadable_parts(recipe, Counter()), None):
        raise source.error("", problem)
    return recipe


def _too_many_values() -> str:
    return str(limits.exceeded("recipe values", limits.RECIPE_NODES, "the recipe"))


def _unreadable_parts(message: Any, seen: Counter[str]) -> Iterator[str]:
    if len(unknown := UnknownFieldSet(message)):
        yield f"field {unknown[0].field_number} of {message.DESCRIPTOR.name} is newer than chef, or corrupt"
    for field, value in message.ListFields():
        if not field.message_type and field.type != field.TYPE_STRING:
            continue
        items = value if is_repeated(field) else [value]
        seen["values"] += len(items)
        if seen["values"] > limits.RECIPE_NODES:
            yield _too_many_values()
        for item in items:
            if field.message_type:
                yield from _unreadable_parts(item, seen)
            elif isinstance(item, bytes):
                yield f"{field.name} of {message.DESCRIPTOR.name} is not UTF-8"


class TextLocator:
    """Scans text that the parser has accepted, and only when a message needs a place."""

    def __init__(self, source: Source) -> None:
        self.source = source

    def __call__(self, path: FieldPath) -> Place:
        known = next(path[:length] for length in range(len(path), -1, -1) if path[:length] in self._offsets)
        # The type or the name says more than the word "operation" or "operand".
        title = (*known, "type" if known[-2:-1] == ("operation",) else "name")
        start, end = self._offsets[title if known and title in self._offsets else known]
        return self.source.span_at(start, end - start)

    @cached_property
    def _offsets(self) -> dict[FieldPath, tuple[int, int]]:
        offsets: dict[FieldPath, tuple[int, int]] = {(): (0, 1)}
        tokens = (token for token in _TOKEN.finditer(self.source.text or "") if token[0][0] != "#")

        def scan(message: Any, path: FieldPath) -> None:
            seen: Counter[str] = Counter()
            for name in tokens:
                if not (field := message.fields_by_name.get(name[0].lower())):
                    return
                offsets.setdefault((*path, field.name), name.span())
                for value in values():
                    at = (*path, field.name, seen[field.name]) if is_repeated(field) else (*path, field.name)
                    seen[field.name] += 1
                    offsets[at] = (name if field.message_type else value).span()
                    if field.message_type:
                        scan(field.message_type, at)

        def values() -> Iterator[re.Match[str]]:
            if (first := next(tokens, None)) and first[0] != "[":
                yield first
                return
            while (token := next(tokens, None)) and token[0] != "]":
                yield token

        scan(messages.ModelRecipe.DESCRIPTOR, ())
        return offsets
