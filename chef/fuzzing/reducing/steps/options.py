"""Plainer operators: by their own `shrink`, with default options, lower settings, and fewer operands and results."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from chef.analysis.rules import bind
from chef.errors import ChefError
from chef.fuzzing.reducing.editing import Edit
from chef.fuzzing.reducing.mends import settings_of
from chef.fuzzing.reducing.search import Step, Steps
from chef.fuzzing.reducing.steps.numbers import plainer_floats, plainer_integers, smaller
from chef.fuzzing.specimen import Specimen
from chef.model import Operator
from chef.ops.base import Node, NotKnown
from chef.ops.shrinking import Change
from chef.recipe.contents.operations import option_fields, recipe_defaults
from chef.schemas import tflite

Changes = Iterator[tuple[Hashable, Change]]  # each with its key

_MOST_ENTRIES = 24  # of a setting, for each to be lowered by itself


def _for_each_operator(changes: Callable[[Node], Changes]) -> Steps:
    def steps(specimen: Specimen) -> Iterator[Step]:
        for number, operator in enumerate(specimen.model.operators()):
            op = bind(operator, specimen.model)
            op.known = specimen.inputs
            with suppress(ChefError, NotKnown):
                for key, change in changes(op) if op.chef.has_rules else ():
                    yield Step((number, key), _apply, (operator, change))

    return steps


def _apply(edit: Edit, operator: Operator, change: Change) -> None:
    edit.apply(edit.twin[operator], change)
    edit.drop_unread_inputs()


@_for_each_operator
def own_steps(op: Node) -> Changes:
    for change in op.chef.shrink(op):
        yield repr(change), change


@_for_each_operator
def fewer_operands(op: Node) -> Changes:
    present = [position for position, tensor in enumerate(op.operands) if tensor]
    optional = tuple(position for position in present if op.chef.role(position).optional)
    variadic = tuple(position for position in present if op.chef.role(position).variadic)
    if op.operator.subgraph_numbers():
        return
    groups = [optional, variadic[1:], variadic[2:], variadic[: len(variadic) // 2]]
    for group in filter(None, [*groups, *((position,) for position in reversed(optional + variadic))]):
        yield (group, len(op.operands)), Change(without=group)
    for number in smaller(len(op.results), 1):
        yield number, Change(results=number)
        counts = {name: number for name, value in op.options.items() if type(value) is int and value == len(op.results)}
        if counts:
            yield (number, *counts), Change(options=counts, results=number)


@_for_each_operator
def plainer_options(op: Node) -> Changes:
    chef, table = op.chef, op.operator.options_table
    if op.operator.code != "CUSTOM" and not (table and table == chef.table and tflite.TABLES[table]):
        return
    defaults = (recipe_defaults(table) if table else {}) | chef.defaults
    fixed = {*chef.derived, *chef.marked_by, *chef.naming_options, *op.operator.subgraphs_by_option()}
    own = {name: value for name, value in op.options.items() if name not in fixed and value != defaults.get(name)}
    if reset := {name: defaults[name] for name in own if defaults.get(name) is not None}:
        yield "all", Change(options=reset)
    for name, value in own.items():
        if name in reset:
            yield (name, "default"), Change(options={name: reset[name]})
        for key, other in _plainer(value, _members(table, name)):
            yield (name, key), Change(options={name: other})


def _members(table: str | None, option: str) -> list[str]:
    enum = option_fields(table)[option].enum_type if table else None
    return [member.name for member in enum.values] if enum else []


def _plainer(value: Any, members: list[str]) -> Iterator[tuple[Hashable, Any]]:
    others: list[Any] = []
    if isinstance(value, bool):
        others = [False] * value
    elif isinstance(value, int):
        others = [*plainer_integers(value)]
    elif isinstance(value, float):
        others = [*plainer_floats(value, (1.0, 2.0, 0.5))]
    elif isinstance(value, str) and value in members:
        others = [*members[: members.index(value)]]
    elif isinstance(value, tuple | list) and len(value) <= _MOST_ENTRIES:
        for index, entry in enumerate(value):
            yield (index, len(value)), (*value[:index], *value[index + 1 :])
            yield from (
                ((index, "to", key), (*value[:index], new, *value[index + 1 :]))
                for key, new in _plainer(entry, members)
            )
    yield from ((other, other) for other in others)


@_for_each_operator
def lower_settings(op: Node) -> Changes:
    for position, values in settings_of(op).items():
        for plain in (0, 1) if values.size > 1 else ():
            if ((values != 0) & (values != plain)).any():
                yield (position, plain), Change(values={position: np.full_like(values, plain)})
        for index, value in enumerate(values.ravel().tolist()) if values.size <= _MOST_ENTRIES else ():
            for lower in plainer_integers(value):
                changed = values.copy()
                changed.flat[index] = lower
                yield (position, index, lower), Change(values={position: changed})
