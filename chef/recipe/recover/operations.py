"""Operators to operations."""

from chef.analysis.rules import bind
from chef.errors import ChefError
from chef.formats.flatbuffer import flex
from chef.model import Model, Operator
from chef.ops.registry import chef_of, find
from chef.recipe.contents.operations import OptionsContext, as_json, same
from chef.recipe.cook.inference import derived_options, implied_operands
from chef.recipe.recover.operands import Handles, require_writable
from chef.schemas import messages


def name_op(operator: Operator, operation: "messages.Operation | messages.Opcode") -> None:
    operation.type = "Custom" if operator.code == "CUSTOM" else chef_of(operator).name
    if operator.custom_code or operator.code == "CUSTOM":
        operation.custom_code = operator.custom_code
    if operator.version is not None:
        operation.version = operator.version


def describe_operator(operator: Operator, operation: "messages.Operation", model: Model, handles: Handles) -> None:
    """All but a payload that is no readable mapping."""
    if operator.epilogue:
        raise ChefError(f'it has a {operator.epilogue.code} epilogue; optimize for the target "tflite" to get a recipe')
    chef = chef_of(operator)
    name_op(operator, operation)
    operation.input.extend(handles[tensor] for tensor in operator.inputs)
    operation.output.extend(handles[tensor] for tensor in operator.outputs)
    operation.intermediates.extend(handles[tensor] for tensor in operator.intermediates)
    operation.mutating_variable_inputs.extend(operator.mutating_variable_inputs)
    if operator.debug_metadata_index != -1:
        operation.debug_metadata_index = operator.debug_metadata_index
    if operator.custom_options_outside:
        operation.large_custom_options = True
    if implied_operands(bind(operator, model)):
        operation.exact = True
    context = OptionsContext(chef, operation, operator)
    if (options := operator.table_fields()) is not None:
        for name, value in options.items():
            require_writable(value if isinstance(value, tuple) else [value], f"its option {name}")
        derived = derived_options(operator, model, set()) if chef.derived else {}
        for name, value in (*chef.defaults.items(), *derived.items()):
            if name in options and not same(value, options[name]):
                context.always_stated.add(name)
                if options[name] in (None, ()):  # which a recipe cannot state
                    operation.exact = True
    chef.recover(context)
    payload = operator.custom_options
    if operator.code == "CUSTOM" and not operator.options_table and len(payload) <= flex.LONGEST_ORDERED:
        if _describe_own_payload(operator, operation, model):
            operation.type = chef.name
            operation.ClearField("custom_code")
        elif text := as_json(flex.decode(payload), flex.encode, payload):
            operation.json_options = text


def _describe_own_payload(operator: Operator, operation: "messages.Operation", model: Model) -> bool:
    """Without the options that only repeat what the operands say, if a build then gives the same bytes."""
    chef, payload = chef_of(operator), operator.custom_options
    if not chef.has_own_payload or find(chef.name) is not chef or (options := chef.decode_payload(payload)) is None:
        return False
    derived = derived_options(operator, model, set()) if chef.derived and not operation.exact else {}
    stated = {name: value for name, value in options.items() if name not in chef.derived or derived.get(name) != value}
    unstated = {name: value for name, value in derived.items() if name not in stated}
    if not (text := as_json(stated, lambda read: chef.encode_payload(read | unstated), payload)):
        if not (text := as_json(options, chef.encode_payload, payload)):
            return False
        operation.exact = True
    if text != "{}":
        operation.json_options = text
    return True
