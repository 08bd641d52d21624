"""What an operation says: the op that its `type` names, and its options, to an operator's and back by the schema."""

import json
import math
from collections.abc import Callable
from functools import cache
from typing import Any

from google.protobuf.descriptor import FieldDescriptor

from chef import limits
from chef.errors import ChefError, Invalid, closest, quoted, suggest
from chef.files import Bytes
from chef.formats.flatbuffer import flex
from chef.model import Operator
from chef.ops import registry
from chef.ops.base import OpChef
from chef.schemas import messages, tflite

# The schema's names that tflchef spells otherwise.
_RENAMED = {"fused_activation_function": "activation", "squeeze_dims": "squeeze_dim"}
_FIRST_OPTIONS_FIELD = 100
JSON_PREFIX = "json_"
# What other frameworks call an op, where its spelling alone would suggest the wrong one.
_ELSEWHERE = {
    "AvgPool": "AveragePool2D",
    "Concat": "Concatenation",
    "Dense": "FullyConnected",
    "Divide": "Div",
    "Flatten": "Reshape",
    "Linear": "FullyConnected",
    "Multiply": "Mul",
    "Sigmoid": "Logistic",
    "Stack": "Pack",
    "Subtract": "Sub",
    "Unstack": "Unpack",
}


def chef_named(operation: "messages.Operation | messages.Opcode") -> OpChef:
    if operation.type.lower() == "custom":
        if not operation.HasField("custom_code"):
            raise ChefError("a Custom op needs a custom_code")
        has_map = getattr(operation, "json_options", "")
        return registry.custom_chef(operation.custom_code, flex.EMPTY_MAP if has_map else b"")
    if not operation.type:
        raise ChefError("it has no type")
    return op_called(operation.type)


def op_called(name: str) -> OpChef:
    if chef := registry.find(name):
        return chef
    meant = {chef.name: chef.name for chef in registry.all_chefs()} | _ELSEWHERE
    match = meant.get(closest(name, meant) or "")
    advice = f'Did you mean "{match}"?' if match else "`chef ops` lists them; one of your own has the type Custom."
    raise ChefError(f"there is no op {quoted(name)}\n{advice}")


def custom_code(operation: "messages.Operation | messages.Opcode", chef: OpChef) -> str:
    """A registered custom op may be named as a type of its own."""
    return chef.name if chef.code == "CUSTOM" and operation.type.lower() != "custom" else operation.custom_code


def states_own_payload(operation: "messages.Operation", chef: OpChef) -> bool:
    """Its options are written as the op has them. Under the type Custom they are a FlexBuffers map, whatever the op."""
    return chef.has_own_payload and operation.type.lower() != "custom" and not operation.HasField("custom_options")


def json_options(operation: "messages.Operation") -> dict[str, Any]:
    return read_json(operation.json_options) if operation.HasField("json_options") else {}


def is_repeated(field: Any) -> bool:
    # Protobuf 7 has only the first, and protobuf 4 only the second.
    return field.is_repeated if hasattr(field, "is_repeated") else field.label == field.LABEL_REPEATED


def is_options_field(field: FieldDescriptor) -> bool:
    return field.number >= _FIRST_OPTIONS_FIELD and field.full_name.startswith("tflchef.Operation.")


@cache
def _options_fields() -> dict[str, Any]:
    fields: Any = messages.Operation.DESCRIPTOR.fields
    return {tflite.loosely(field.name): field for field in fields if is_options_field(field)}


@cache
def options_field(op_name: str, table: str | None) -> FieldDescriptor | None:
    """The field of Operation that holds this table for this op. None for a table without fields."""
    if not table or not tflite.TABLES[table]:
        return None
    named = _options_fields().get(tflite.loosely(op_name) + "options")
    return named if named and named.message_type.name.lower() == table.lower() else _options_fields()[table.lower()]


@cache
def option_fields(table: str) -> dict[str, FieldDescriptor]:
    """By the schema's name of each option, its field in the recipe."""
    return {
        name: _options_fields()[table.lower()].message_type.fields_by_name[_RENAMED.get(name, name)]
        for name in tflite.TABLES[table]
    }


@cache
def recipe_defaults(table: str) -> dict[str, Any]:
    """What an operator's options are if a recipe states none: tflchef's defaults where it has the option."""
    return {
        name: None if field.type in (field.TYPE_STRING, field.TYPE_BYTES) else _read(field, field.default_value)
        for name, field in option_fields(table).items()
    }


def table_of(operation: "messages.Operation", chef: OpChef) -> str | None:
    if not operation.options_table:
        return None if operation.no_options else chef.table
    if operation.options_table not in tflite.OPTION_TABLES:
        advice = suggest(operation.options_table, tflite.OPTION_TABLES)
        raise ChefError(f'there is no options table "{operation.options_table}"{advice}')
    return operation.options_table


def stated_options(operation: "messages.Operation", chef: OpChef, table: str) -> dict[str, Any]:
    if not (holder := options_field(chef.name, table)):
        return {}
    stated = dict(getattr(operation, holder.name).ListFields())
    options = {name: _read(field, stated[field]) for name, field in option_fields(table).items() if field in stated}
    for name, field in option_fields(table).items():
        if (twin := json_field(field)) in stated:
            if name in options:
                raise Invalid(f"it has both {field.name} and {twin.name}; give one", option=name)
            options[name] = flex.encode_attributes(read_json(stated[twin]))
    return options


def json_field(field: Any) -> Any:
    """For an option whose bytes are a FlexBuffers map, the field that has it as a JSON object. Else None."""
    return field.containing_type.fields_by_name.get(JSON_PREFIX + field.name)


def as_json(options: dict[str, Any] | None, encode: Callable[[dict[str, Any]], bytes], payload: Bytes) -> str | None:
    """None unless the text gives the payload back."""
    try:
        text = json.dumps(options, ensure_ascii=False)
        return text if options is not None and encode(json.loads(text)) == payload else None
    except (TypeError, ChefError):
        return None


def same(first: Any, second: Any) -> bool:
    if isinstance(first, float) and isinstance(second, float):
        return first == second and math.copysign(1, first) == math.copysign(1, second)
    return first == second


def _read(field: FieldDescriptor, value: Any) -> Any:
    if names := field.enum_type and field.enum_type.values_by_number:
        return tuple(names[number].name for number in value) if is_repeated(field) else names[value].name
    return tuple(value) if is_repeated(field) else value


def _write(target: Any, field: FieldDescriptor, value: Any) -> None:
    is_small_map = (twin := json_field(field)) and len(value) <= flex.LONGEST_ORDERED
    if is_small_map and (text := as_json(flex.decode_attributes(value), flex.encode_attributes, value)):
        setattr(target, twin.name, text)
        return
    values: list[Any] = (
        list(value) if is_repeated(field) else [bytes(value) if field.type == field.TYPE_BYTES else value]
    )
    if field.enum_type:
        if unknown := [item for item in values if not isinstance(item, str)]:
            raise ChefError(f"its option {field.name} is {unknown[0]}, which is newer than chef's schema, or corrupt")
        values = [field.enum_type.values_by_name[name].number for name in values]
    if is_repeated(field):
        getattr(target, field.name).extend(values)
    else:
        setattr(target, field.name, values[0])


class OptionsContext:
    """The `Context` of `OpChef.build` and `OpChef.recover`."""

    def __init__(self, chef: OpChef, chefop: "messages.Operation", tflop: Operator, tflchef: bool = False) -> None:
        self.chef, self.chefop, self.tflop, self.tflchef = chef, chefop, tflop, tflchef
        self.always_stated = {"padding"}  # its default is not what everyone expects

    def _defaults(self, table: str) -> dict[str, Any]:
        own = table == self.chef.table and not (self.tflchef or self.chefop.exact)
        return recipe_defaults(table) | (self.chef.defaults if own else {})

    def build_options(self) -> None:
        table = self.tflop.options_table = table_of(self.chefop, self.chef)
        if table and not self.chefop.no_options:
            self.tflop.options = self._defaults(table) | stated_options(self.chefop, self.chef, table)
        options = json_options(self.chefop)
        if states_own_payload(self.chefop, self.chef):
            self.tflop.custom_options = self.chef.encode_payload(options)
            return
        if not self.chefop.HasField("json_options"):
            return
        if not self.chef.recipe_only:
            self.tflop.custom_options = flex.encode(options)
            return
        names = {tflite.loosely(name): name for name in self.chef.defaults}
        for name in options:
            if tflite.loosely(name) not in names:
                raise Invalid(f'it has no option "{name}"{suggest(name, self.chef.defaults)}', option=name)
        self.tflop.options = {names[tflite.loosely(name)]: value for name, value in options.items()}

    def recover_options(self) -> None:
        table, options = self.tflop.options_table, self.tflop.options
        if table and (table != self.chef.table or options is None):
            self.chefop.options_table = table
        if options is None and (table or self.chef.table):
            self.chefop.no_options = True
        if table and options is not None and (holder := options_field(self.chef.name, table)):
            defaults = self._defaults(table)
            for name, value in (tflite.defaults(table) | options).items():
                if value is not None and (name in self.always_stated or not same(value, defaults[name])):
                    _write(getattr(self.chefop, holder.name), option_fields(table)[name], value)


def read_json(text: str) -> dict[str, Any]:
    try:
        options = json.loads(text)
    except RecursionError:
        raise limits.exceeded("nesting", limits.RECIPE_DEPTH, "a value of its options") from None
    except ValueError as error:
        raise ChefError(f"its options are not JSON: {error}") from None
    if not isinstance(options, dict):
        raise ChefError("its options must be a JSON object")
    level: list[Any] = [options]
    for _ in range(limits.RECIPE_DEPTH):
        lists = (node.values() if isinstance(node, dict) else node for node in level)
        if not (level := [item for items in lists for item in items if isinstance(item, dict | list)]):
            return options
    raise limits.exceeded("nesting", limits.RECIPE_DEPTH, "a value of its options")
