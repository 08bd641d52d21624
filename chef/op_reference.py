"""What `chef ops` prints and docs/ops.md holds, from the registry."""

import textwrap
from collections.abc import Iterator

import numpy as np

from chef import specification
from chef.ops import registry
from chef.ops.base import OpChef
from chef.ops.roles import Role
from chef.recipe.contents.operations import option_fields, recipe_defaults
from chef.recipe.suites import example_of
from chef.recipe.syntax.literals import write_values
from chef.recipe.syntax.yaml.spelling import option_keys


def overview() -> Iterator[str]:
    """A line for each op."""
    chefs = registry.all_chefs()
    width = max(len(chef.name) for chef in chefs)
    for chef in chefs:
        yield f"{chef.name:{width}}  {signature(chef) if chef.has_rules else ''}  {status(chef)}".rstrip()
    yield from ("", *textwrap.wrap(f"These Flex ops run as ops above: {alias_names()}.", 120))


def alias_names() -> str:
    return ", ".join(chef.name for chef in registry.aliases())


def page(chef: OpChef) -> Iterator[str]:
    yield " ".join(filter(None, (chef.name, "" if chef.recipe_only else f"({chef.code})", status(chef))))
    if chef.has_rules and (summary := specification.summary(chef)):
        yield from ("", summary)
    yield from ("", "Operands:", *(f"  {_operand(role)}" for role in chef.roles))
    yield from ("Results:", *(f"  {_operand(Role.parse(name))}" for name in chef.results))
    if rows := options(chef):
        yield "Options:"
        yield from (f"  {name}: {default}{f'  ({choices})' if choices else ''}" for name, default, choices in rows)
    if chef.has_rules:
        yield f"Types: {types(chef)}"
    if chef.has_kernel:
        yield f"Precisions: {', '.join(chef.precisions)}"
    if paragraphs := specification.formula(chef):
        yield from ("", "Formula:", textwrap.indent("\n\n".join(paragraphs), "  "))
    if terms := specification.shared_terms(chef):
        yield from ("", "Where:", textwrap.indent("\n\n".join(terms), "  "))
    for quirk in specification.quirks(chef):
        yield from ("", f"Quirk: {quirk}")
    for label, texts in specification.departures(chef).items():
        yield from ("", f"In {label}:")
        yield from (textwrap.fill(text, 120, initial_indent="  - ", subsequent_indent="    ") for text in texts)
    if (example := example_of(chef)).is_file():
        yield from ("", "Example:", *(f"  {line}" for line in example.read_text("utf-8").splitlines()))


def signature(chef: OpChef) -> str:
    operands, results = (", ".join(map(_marked, side)) for side in (chef.roles, map(Role.parse, chef.results)))
    return f"({operands}) -> {results or 'nothing'}"


def status(chef: OpChef) -> str:
    if chef.recipe_only:
        return "[built as builtins]"
    return "[no kernel]" if not chef.has_kernel else "[custom]" if chef.code == "CUSTOM" else ""


def types(chef: OpChef) -> str:
    return ", ".join(map(str, chef.accepts)) or "any"


def options(chef: OpChef) -> list[tuple[str, str, str]]:
    """The key of each option, what it is when left out, and an enum's choices."""
    if not chef.table:
        shown = {name: _shown(value) for name, value in chef.defaults.items()}
        inferred = {name: "inferred" for name in chef.derived if name not in shown and "." not in name}
        return [(name, default, "") for name, default in (shown | inferred).items()]
    keys = {field: key for key, field in option_keys(chef.table).items()}
    defaults, rows = recipe_defaults(chef.table) | chef.defaults, []
    for name, field in option_fields(chef.table).items():
        choices = [value.name for value in field.enum_type.values] if field.enum_type else []
        default = "inferred" if name in chef.derived else _shown(defaults[name])
        rows.append((keys[field], default, "a tensor type" if "INT8" in choices else ", ".join(choices)))
    return rows


def _marked(role: Role) -> str:
    return role.name + "?" * role.optional + "..." * role.variadic


def _operand(role: Role) -> str:
    notes = [
        "optional" * role.optional,
        "any number" * role.variadic,
        "a variable" * (role.kind == "state"),
        f"{role.type} if written in place" if role.type else "",
        "" if role.channel_axis is None else f"channels along dimension {role.channel_axis}",
    ]
    return f"{role.name}  ({', '.join(filter(None, notes))})" if any(notes) else role.name


def _shown(value: object) -> str:
    if isinstance(value, float):
        return write_values(np.array(value, np.float32))[0]
    if isinstance(value, tuple | list):
        return str(list(value))
    return "none" if value is None else str(value).lower() if isinstance(value, bool) else str(value) or '""'
