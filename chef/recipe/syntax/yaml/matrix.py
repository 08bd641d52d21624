"""`matrix`, `exclude`, `id` and `$name`: a template stage over the tree, which leaves a plain recipe for each case."""

import itertools
import math
import operator
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import reduce
from typing import Any

from chef import limits
from chef.errors import quoted, suggest
from chef.recipe.contents.source import RecipeError, Source
from chef.recipe.syntax.yaml.tree import (
    Embedded,
    Entries,
    Items,
    Scalar,
    Tree,
    all_nodes,
    described,
    from_python,
    is_null,
    place,
    placed,
    scalar,
    weight,
)

Point = dict[str, str]  # the label of one value of each axis

_REFERENCE = re.compile(r"\$[^\W\d][\w-]*(\.[\w-]+)*")


class Matrix:
    def __init__(self, tree: Tree, source: Source, params: Mapping[str, Any]) -> None:
        self.source = source
        if not isinstance(tree, Entries):
            raise self.error(tree, f"a recipe is a mapping with operands and operations, and this is {described(tree)}")
        self.body = placed(Entries(tree), tree.at)
        stated = {key.lower(): self.body.pop(key) for key in tree if key.lower() in ("matrix", "exclude", "id")}
        if len(stated) < len(tree) - len(self.body):
            raise self.error(tree, "matrix, exclude or id is repeated")
        self.at = stated.get("matrix", tree)
        self.axes = {
            str(name): self._axis(name, values) for name, values in self._entries(stated.get("matrix")).items()
        }
        # Where labels differ only in case, the first.
        self._by_lower = {(name, own.lower()): own for name, axis in self.axes.items() for own in reversed(axis)}
        self.exclusions = [self._exclusion(match) for match in self._listed(stated.get("exclude"))]
        for name, value in params.items():
            self._set(name, from_python(value, f"the value of {name}"), tree)
        self._id_words = [self._id_word(word) for word in self._listed(stated.get("id"))]

    def error(self, node: Tree, text: str | Exception) -> RecipeError:
        return self.source.error(place(node), str(text))

    def points(self) -> list[Point]:
        if len(self.axes) > limits.MATRIX_AXES:
            raise self.error(self.at, limits.exceeded("matrix axes", limits.MATRIX_AXES, "the matrix"))
        total = math.prod(map(len, self.axes.values()))
        if total > limits.MATRIX_CASES:
            raise self.error(self.at, limits.exceeded("matrix cases", limits.MATRIX_CASES, "the matrix"))
        points = [dict(zip(self.axes, labels)) for labels in itertools.product(*self.axes.values())]
        if self.exclusions and not (points := self._not_excluded(points)):
            raise self.error(self.at, "exclude leaves no case")
        return points

    def _not_excluded(self, points: list[Point]) -> list[Point]:
        """Sets of points are integers with a bit for each, so that a long `exclude` stays quick."""
        having: Counter[tuple[str, str]] = Counter()
        for bit, point in enumerate(points):
            for choice in point.items():
                having[choice] |= 1 << bit
        excluded = 0
        for match in self.exclusions:
            by_axis = (sum(having[name, label] for label in labels) for name, labels in match.items())
            excluded |= reduce(operator.and_, by_axis)
        return [point for bit, point in enumerate(points) if not excluded >> bit & 1]

    def id_of(self, point: Point, stem: str) -> str:
        """The words of `id`, or else the file's stem, and then the labels that are not among them."""
        labels = {f"${name}": label for name, label in point.items()}
        words = [labels.get(word, word) for word in self._id_words]
        if words and not re.match(r"\w", words[0]):  # it becomes a file name, which ".." or "-x" must not be
            raise self.error(self.at, f"an id starts with a letter or a digit, and not with {quoted(words[0])}")
        return "-".join((words or [stem]) + [label for name, label in labels.items() if name not in self._id_words])

    def _id_word(self, word: Tree) -> str:
        if not isinstance(word, Scalar):
            raise self.error(word, f"id is a list of words and $names, and this is {described(word)}")
        if not word.startswith("$"):
            return _label(word)
        if word[1:] not in self.axes:
            raise self.error(word, f"the matrix has no {quoted(word[1:])}{suggest(word[1:], self.axes)}")
        return str(word)

    def expanded(self, point: Point, source: Source) -> Tree:
        return _Expansion({name: self.axes[name][label] for name, label in point.items()}, source).copy(
            self.body, 0, ()
        )

    def _entries(self, node: Tree | None) -> Entries:
        if node is None or is_null(node):
            return Entries()
        if not isinstance(node, Entries):
            raise self.error(node, f"a mapping from the names of axes to values belongs here, not {described(node)}")
        return node

    def _listed(self, node: Tree | None) -> list[Tree]:
        return [] if node is None or is_null(node) else node if isinstance(node, Items) else [node]

    def _axis(self, name: Scalar, values: Tree) -> dict[str, Tree]:
        pairs = values.items() if isinstance(values, Entries) else [(value, value) for value in self._listed(values)]
        axis: dict[str, Tree] = {}
        for named, value in pairs:
            if (label := _label(named)) in axis:
                raise self.error(named, f"{name} has two values called {quoted(label)}; a mapping can name them apart")
            axis[label] = value
        if not axis:
            raise self.error(name, f"{name} has no values")
        return axis

    def _exclusion(self, node: Tree) -> dict[str, set[str]]:
        match: dict[str, set[str]] = {}
        for name, values in self._entries(node).items():
            if name not in self.axes:
                raise self.error(name, f"the matrix has no {quoted(name)}{suggest(name, self.axes)}")
            whole = self._find(name, values)
            for value in [values] if whole or not isinstance(values, Items) else values:
                if (label := self._find(name, value)) is None:
                    unknown = _label(value)
                    raise self.error(value, f"{name} has no value {quoted(unknown)}{suggest(unknown, self.axes[name])}")
                match.setdefault(name, set()).add(label)
        if not match:
            raise self.error(node, "an entry of exclude names no value")
        return match

    def _find(self, name: str, value: Tree) -> str | None:
        axis, label = self.axes.get(name, {}), _label(value)
        return label if label in axis else self._by_lower.get((name, label.lower()))

    def _set(self, name: str, value: Tree, tree: Entries) -> None:
        """Choose one of an axis's values, or give it a new one. A `$name` that is no axis becomes one.

        So does `precision`, which any recipe can be given.
        """
        if label := self._find(name, value):
            self.axes[name] = {label: self.axes[name][label]}
            return
        known = list(dict.fromkeys([*self.axes, *_references(tree)]))
        stated = self.body.get(Scalar(name), Items())
        if name == "precision" and name not in known and not any(_references(stated)):
            self.body[scalar(name, value.at)] = scalar("$precision", value.at)
        elif name not in known:
            raise self.error(self.at, f"the recipe has no parameter {quoted(name)}{suggest(name, known)}")
        axis = self.axes.get(name, {})
        if isinstance(value, Scalar) and any(label != _label(own) for label, own in axis.items()):
            raise self.error(self.at, f"{name} has no value {quoted(value)}{suggest(value, axis)}")
        self.axes[name] = {_label(value): value}


def _label(node: Tree, depth: int = 0) -> str:
    """A value as part of a case's id, and so of a file name."""
    if isinstance(node, Embedded):
        return "data" if isinstance(node.value, bytes) else "x".join(map(str, node.value.ravel()[:16].tolist()))
    if isinstance(node, Scalar):
        return "null" if is_null(node) else re.sub(r"[^\w.+-]+", "_", node[:100])
    if depth > 3 or not node:
        return "empty"
    joint, parts = ("x", node) if isinstance(node, Items) else ("_", list(node.values()))
    return joint.join(_label(part, depth + 1) for part in parts[:16])[:100]


def _references(tree: Tree) -> Iterator[str]:
    scalars = (node for node in all_nodes(tree) if isinstance(node, Scalar))
    return (node[1:].split(".")[0] for node in scalars if _REFERENCE.fullmatch(node))


class _Expansion:
    def __init__(self, values: dict[str, Tree], source: Source) -> None:
        self.values, self.source = values, source
        self.budget = limits.ALIAS_NODES
        # By reference and depth, its value and its size: names that repeat each other then pass the limit at once.
        self.known: dict[tuple[str, int], tuple[Tree, int]] = {}

    def error(self, node: Tree, text: str | Exception) -> RecipeError:
        return self.source.error(place(node), str(text))

    def spend(self, node: Tree, size: int) -> None:
        self.budget -= size
        if self.budget < 0:
            raise self.error(node, limits.exceeded("alias expansion", limits.ALIAS_NODES, "what $names repeat"))

    def copy(self, node: Tree, depth: int, within: tuple[str, ...]) -> Tree:
        """`within` lists the references that are being replaced."""
        if depth > limits.RECIPE_DEPTH:
            raise self.error(node, limits.exceeded("nesting", limits.RECIPE_DEPTH, "this value"))
        if within:
            self.spend(node, weight(node))
        if isinstance(node, Scalar):
            return self.replaced(node, depth, within) if node.startswith("$") else node
        if isinstance(node, Embedded):
            return node
        if isinstance(node, Items):
            return placed(Items([self.copy(item, depth + 1, within) for item in node]), node.at)
        entries = placed(Entries(), node.at)
        for key, value in node.items():
            name = self.copy(key, depth + 1, within)
            if not isinstance(name, Scalar) or name in entries:
                raise self.error(key, f"{key} is {described(name)}, which cannot be a new key here")
            entries[name] = self.copy(value, depth + 1, within)
        return entries

    def replaced(self, node: Scalar, depth: int, within: tuple[str, ...]) -> Tree:
        if node.startswith("$$"):
            return scalar(node[1:], node.at, node.plain)
        if not _REFERENCE.fullmatch(node):
            return node
        if known := self.known.get((node, depth)):
            self.spend(node, known[1])
            return known[0]
        before = self.budget
        value = self.value_of(node, depth, within)
        self.known[node, depth] = value, before - self.budget
        return value

    def value_of(self, node: Scalar, depth: int, within: tuple[str, ...]) -> Tree:
        if node in within:
            raise self.error(node, f"{node} is defined by itself")
        name, *keys = node[1:].split(".")
        if name not in self.values:
            advice = (
                suggest(name, self.values) or f"\nGive it a value with --set, or write ${node} for the text itself."
            )
            raise self.error(node, f"the matrix has no {quoted(name)}{advice}")
        value, within = self.values[name], (*within, node)
        for key in keys:
            if isinstance(value, Scalar):
                value = self.copy(value, depth + 1, within)
            if not isinstance(value, Entries) or key not in value:
                choices = value if isinstance(value, Entries) else ()
                raise self.error(node, f"this value of {name} has no {quoted(key)}{suggest(key, choices)}")
            value = value[Scalar(key)]
        return self.copy(value, depth + 1, within)
