"""Profile: what a backend claims to run, and the YAML file that says so."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from chef import files
from chef.analysis.precisions import precisions
from chef.analysis.rules import bind
from chef.errors import ChefError, quoted, suggest
from chef.model import Model, Operator
from chef.model.types import Shape, TensorType
from chef.ops import registry
from chef.ops.base import OpChef
from chef.ops.encodings import PRECISIONS
from chef.recipe.contents.operations import is_repeated, op_called, option_fields
from chef.recipe.contents.source import Source
from chef.recipe.syntax import literals
from chef.recipe.syntax.yaml.fields import FieldReader, Keys, option_keys
from chef.recipe.syntax.yaml.tree import Items, Scalar, Tree, is_null, parse_yaml
from chef.schemas.tflite import loosely

_KEYS = Keys(dict.fromkeys(["ops", "max_rank", "max_size"]))
_OP_KEYS = Keys(dict.fromkeys(["precision", "options"]))


class Claim(NamedTuple):
    """Of one op. What it does not list may be anything."""

    precisions: frozenset[str] | None = None
    options: tuple[tuple[str, frozenset[Any]], ...] = ()  # by the schema's names, the values that are allowed

    def covers(self, operator: Operator, precision: str | None) -> bool:
        if precision and self.precisions is not None and precision not in self.precisions:
            return False
        own = bind(operator).options
        return all(_comparable(own.get(name)) in values for name, values in self.options)


class Profile(NamedTuple):
    path: Path
    ops: tuple[tuple[str, Claim], ...] | None = None  # by their full names; None stands for all
    max_rank: int | None = None
    max_size: int | None = None  # along one axis

    def covers(self, model: Model) -> bool:
        if not all(self.holds(tensor.shape) for tensor in model.tensors()):
            return False
        return self.ops is None or all(
            (claim := self.claim_of(registry.chef_of(operator))) is not None and claim.covers(operator, precision)
            for operator, precision in precisions(model).items()
        )

    def covers_operator(self, operator: Operator) -> bool:
        """In some precision, which takes the whole model to tell."""
        claim = self.claim_of(registry.chef_of(operator))
        return (
            claim is not None and claim.covers(operator, None) and all(self.holds(t.shape) for t in operator.tensors())
        )

    def holds(self, shape: Shape) -> bool:
        if self.max_rank is not None and len(shape) > self.max_rank:
            return False
        return self.max_size is None or max(shape, default=0) <= self.max_size

    def claim_of(self, chef: OpChef) -> Claim | None:
        return Claim() if self.ops is None else dict(self.ops).get(registry.full_name(chef))


def read_profile(path: Path) -> Profile:
    with files.reporting("read", path), path.open("rb") as file:
        source = Source.read(str(path), file)
    reader, tree = _Reader(source), parse_yaml(source)
    if not (found := reader.stated(tree, _KEYS, "a profile")):
        raise reader.error(tree, "the profile states nothing; give it ops, max_rank or max_size")
    limits = {key: reader.limit(node, key) for key, node in found.items() if key != "ops"}
    return Profile(path, reader.claims(found["ops"]) if "ops" in found else None, **limits)


class _Reader(FieldReader):
    def stated(self, node: Tree, keys: Keys, what: str, noun: str = "key") -> dict[str, Tree]:
        return {key: value for key, value in self.by_key(node, keys, what, noun).items() if not is_null(value)}

    def limit(self, node: Tree, key: str) -> int:
        try:
            return literals.whole(self.text(node, key), TensorType.UINT32.range, "a limit")
        except literals.BadLiteral as error:
            raise self.error(node, f"{key}: {error}") from None

    def claims(self, node: Tree) -> tuple[tuple[str, Claim], ...]:
        claims: dict[str, Claim] = {}
        for name, body in self.mapping(node, "ops").items():
            chef = self.op(name)
            if registry.full_name(chef) in claims:
                raise self.error(name, f"{quoted(name)} repeats the op {chef.name}")
            found = self.stated(body, _OP_KEYS, chef.name)
            named = frozenset(map(self.precision, self.listed(found["precision"]))) if "precision" in found else None
            claims[registry.full_name(chef)] = Claim(
                named, self.options(found["options"], chef) if "options" in found else ()
            )
        return tuple(claims.items())

    def op(self, name: Scalar) -> OpChef:
        kind, _, custom_code = name.partition("/")
        if custom_code and kind.lower() == "custom":
            return registry.custom_chef(custom_code)
        try:
            return op_called(name)
        except ChefError as error:
            raise self.error(name, str(error).replace("has the type Custom", "is written Custom/CODE")) from None

    def precision(self, node: Tree) -> str:
        names = {loosely(name): name for name in (*PRECISIONS, *map(str, TensorType))}
        if (name := names.get(loosely(text := self.text(node, "a precision")))) is None:
            raise self.error(node, f"precision cannot be {quoted(text)}{suggest(text, PRECISIONS)}")
        return name

    def options(self, node: Tree, chef: OpChef) -> tuple[tuple[str, frozenset[Any]], ...]:
        keys = option_keys(chef.table) if chef.table else Keys({})
        found = self.stated(node, keys, chef.name, "option")
        names = {field: name for name, field in option_fields(chef.table).items()} if chef.table else {}
        return tuple(
            (names[field], self.choices(values, key, field))
            for key, values in found.items()
            if (field := keys.fields[key])
        )

    def choices(self, node: Tree, key: str, field: Any) -> frozenset[Any]:
        def one(item: Tree) -> Any:
            value = self.value(item, key, field)
            return field.enum_type.values_by_number[value].name if field.enum_type else value

        listed = self.listed(node)
        if not is_repeated(field):
            return frozenset(_comparable(one(item)) for item in listed)
        lists = listed if any(isinstance(item, Items) for item in listed) else [node]
        return frozenset(_comparable([*map(one, self.listed(each))]) for each in lists)


def _comparable(value: Any) -> Any:
    """As a file holds it."""
    if isinstance(value, list | tuple):
        return tuple(map(_comparable, value))
    return float(np.float32(value)) if isinstance(value, float) else value
