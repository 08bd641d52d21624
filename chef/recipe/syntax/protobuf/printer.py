"""A ModelRecipe as protobuf text, with a line for each operand and operation where it fits."""

from collections.abc import Iterator
from typing import Any

from google.protobuf.descriptor import FieldDescriptor

from chef.recipe.contents.operations import is_repeated
from chef.recipe.syntax.printing import WIDTH, number_words, stated_fields, wrapped
from chef.schemas import messages

_BYTES_A_LINE = 256
# A backslash is octal too: some releases of the parser misread one that stands before a "u".
_ESCAPES = {code: f"\\{code:03o}" for code in (*range(32), 92, *range(127, 256))} | {34: '\\"', 10: "\\n"}


def print_text(recipe: "messages.ModelRecipe") -> str:
    return "".join(line + "\n" for line in _lines(recipe, ""))


def _lines(message: Any, indent: str) -> Iterator[str]:
    for field, value in stated_fields(message):
        start = f"{indent}{field.name}"
        if field.message_type:
            for item in value if is_repeated(field) else [value]:
                # Its size in bytes tells at once that a large one cannot fit.
                if item.ByteSize() < 2 * WIDTH and len(line := f"{start} {_one_line(item)}") <= WIDTH:
                    yield line
                else:
                    yield from (start + " {", *_lines(item, indent + "  "), indent + "}")
        elif field.type == field.TYPE_BYTES and len(value) > _BYTES_A_LINE:
            yield start + ":"
            yield from (
                f"{indent}  {_quoted(value[n : n + _BYTES_A_LINE])}" for n in range(0, len(value), _BYTES_A_LINE)
            )
        elif len(line := f"{start}: {_joined(words := _words(field, value))}") <= WIDTH or len(words) == 1:
            yield line
        else:
            yield from (start + ": [", *wrapped(words, indent + "  "), indent + "]")


def _one_line(message: Any) -> str:
    parts = []
    for field, value in stated_fields(message):
        if field.message_type:
            parts += [f"{field.name} {_one_line(item)}" for item in (value if is_repeated(field) else [value])]
        else:
            parts.append(f"{field.name}: {_joined(_words(field, value))}")
    return f"{{ {' '.join(parts)} }}" if parts else "{}"


def _joined(words: list[str]) -> str:
    return words[0] if len(words) == 1 else f"[{', '.join(words)}]"


def _words(field: FieldDescriptor, value: Any) -> list[str]:
    values = list(value) if is_repeated(field) else [value]
    if field.enum_type:
        return [field.enum_type.values_by_number[number].name for number in values]
    if field.type in (field.TYPE_STRING, field.TYPE_BYTES):
        return [*map(_quoted, values)]
    return number_words(field, values)


def _quoted(value: str | bytes) -> str:
    if isinstance(value, bytes):
        return f'"{value.decode("latin-1").translate(_ESCAPES)}"'
    if value.isascii():
        return f'"{value.translate(_ESCAPES)}"'
    return '"' + "".join(c if c.isalnum() else _quoted(c.encode())[1:-1] for c in value) + '"'
