"""What is wrong with a recipe, put in its place and weighed by the check mode."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from chef import limits
from chef.arithmetics.registry import arithmetic_named
from chef.errors import ChefError, WarningCode, quoted, shortened, warn
from chef.recipe.contents.data import RecipeData, graph_names
from chef.recipe.contents.source import FieldPath, RecipeError, Span

CHECKS = ("error", "warn", "off")
_MOST_WARNINGS = 20


class Findings:
    def __init__(self, recipe: RecipeData, check: str, arithmetic: str = "litert") -> None:
        self.recipe, self.check = recipe, check
        self.arithmetic = arithmetic_named(arithmetic)  # whose runtime the warnings speak of
        self._warnings = self._reserved = 0

    def error(self, path: FieldPath, text: str) -> RecipeError:
        """To raise, for what no model can be built from."""
        return RecipeError(self._message(path, text))

    def wrong(self, path: FieldPath, text: str) -> None:
        """A wrong shape, type, value count or data flow, which a model may have on purpose."""
        if self.check == "error":
            raise self.error(path, text)
        self.warn(path, text)

    def warn(self, path: FieldPath, text: str, code: WarningCode = "wrong") -> None:
        if self.check == "off":
            return
        self._warnings += 1
        if self._warnings <= _MOST_WARNINGS:
            warn(self._message(path, text), code)
        elif self._warnings == _MOST_WARNINGS + 1:
            warn(self.recipe.source.message("", "there are more warnings; they are not shown"), "left-out")

    def reserve(self, path: FieldPath, size: int, what: str) -> None:
        """Call before making bytes that the recipe does not spell out."""
        self._reserved += size
        with self.at(path):
            limits.check_tensor_bytes(size, what)
            limits.check_tensor_bytes(self._reserved, "all the data that the recipe makes", limits.FULL_TENSORS)

    @contextmanager
    def at(self, path: FieldPath) -> Iterator[None]:
        """Give an error that has no place this one."""
        try:
            yield
        except RecipeError:
            raise
        except ChefError as error:
            raise self.error(path, str(error)) from None
        except MemoryError:
            raise self.error(path, "it passes the memory limit of this process") from None

    def line(self, path: FieldPath) -> int | None:
        return place.line + 1 if isinstance(place := self.recipe.locate(path), Span) else None

    def _message(self, path: FieldPath, text: str) -> str:
        subject = self._subject(path)
        return self.recipe.source.message(self.recipe.locate(path), f"{subject}: {text}" if subject else text)

    def _subject(self, path: Any) -> str:
        graph: Any = self.recipe.message
        words = []
        if len(path) > 1 and path[0] == "graph":
            words.append(f"graph {quoted(graph_names(graph)[path[1] + 1])}")
            graph, path = graph.graph[path[1]], path[2:]
        if len(path) > 1 and path[0] == "operand":
            words.append(f"operand {quoted(graph.operand[path[1]].name)}")
        elif len(path) > 1 and path[0] == "operation":
            operation = graph.operation[path[1]]
            kind = shortened(operation.custom_code or operation.type) or "no type"
            words.append(f"operation {quoted(operation.name) if operation.name else path[1]} ({kind})")
        return ", ".join(words)
