"""The text of a recipe, and messages that point into it."""

from functools import cached_property
from typing import BinaryIO, NamedTuple

from chef import file_kinds, limits
from chef.errors import ChefError, printable

_SNIPPET_WIDTH = 110

# The fields and indices that lead to a part of a ModelRecipe, such as ("operation", 2, "input", 0).
FieldPath = tuple[str | int, ...]


class Span(NamedTuple):
    """Counted from 0."""

    line: int = 0
    column: int = 0
    width: int = 1


# A recipe that has no text is pointed into by its keys, such as "operands.x.shape".
Place = Span | str


class RecipeError(ChefError):
    """An error that already says where it is."""


class Source:
    def __init__(self, name: str = "recipe", text: str | None = None, case: str = "") -> None:
        self.name, self.text, self.case = name, text, case

    @staticmethod
    def read(name: str, file: BinaryIO) -> "Source":
        data = read_recipe_bytes(name, file).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if len(data) > limits.RECIPE_LINES and data.count(b"\n") > limits.RECIPE_LINES:
            raise RecipeError(f"{name}:1:1: {limits.exceeded('recipe lines', limits.RECIPE_LINES, 'the file')}")
        try:
            return Source(name, data.decode("utf-8-sig"))
        except UnicodeDecodeError as error:
            lines = error.object[: error.start].split(b"\n")
            raise RecipeError(f"{name}:{len(lines)}:{len(lines[-1]) + 1}: not UTF-8; save the file as UTF-8") from None

    @cached_property
    def _lines(self) -> list[str]:
        return (self.text or "").split("\n")

    def span_at(self, offset: int, width: int = 1) -> Span:
        text = self.text or ""
        return Span(text.count("\n", 0, offset), offset - text.rfind("\n", 0, offset) - 1, width)

    def message(self, place: Place, text: str) -> str:
        """The place and the first line of `text`, then the source line, then the rest of `text`."""
        first, *advice = text.split("\n")
        first = f"case {self.case}: {first}" if self.case else first
        if isinstance(place, str) or self.text is None:
            lines = [": ".join(filter(None, (self.name, place if isinstance(place, str) else "", first)))]
        else:
            lines = [f"{self.name}:{place.line + 1}:{place.column + 1}: {first}", *self._snippet(place)]
        return "\n".join(map(printable, lines + advice))

    def error(self, place: Place, text: str) -> RecipeError:
        return RecipeError(self.message(place, text))

    def _snippet(self, span: Span) -> list[str]:
        line = self._lines[span.line].rstrip().replace("\t", " ") if span.line < len(self._lines) else ""
        if not line:
            return []
        start = max(0, span.column - _SNIPPET_WIDTH * 2 // 3) if len(line) > _SNIPPET_WIDTH else 0
        shown, column = line[start : start + _SNIPPET_WIDTH], span.column - start
        # An escape is wider than its character.
        before, marked = printable(shown[:column].ljust(column)), printable(shown[column : column + span.width])
        return [f"{span.line + 1:5} | {shown}", f"{'':5} | {' ' * len(before)}{'^' * max(len(marked), 1)}"]


def read_recipe_bytes(name: str, file: BinaryIO) -> bytes:
    data = bytearray()
    while more := file.read(1 << 16):  # one read of the whole limit would reserve all of it
        if not data and (kind := file_kinds.recognized(more)):
            raise RecipeError(f"{name}:1:1: not a recipe: {file_kinds.described(kind)}")
        data += more
        if len(data) > limits.RECIPE_BYTES:
            raise RecipeError(f"{name}:1:1: {limits.exceeded('recipe bytes', limits.RECIPE_BYTES, 'the file')}")
    return bytes(data)
