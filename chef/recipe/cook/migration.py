"""Brings a recipe that states an older format up to date, by spelling out each default that has changed since."""

import copy
from contextlib import suppress
from dataclasses import replace

from chef.analysis.rules import lowest_version
from chef.errors import ChefError
from chef.model import Model, Operator
from chef.model.types import FLOAT32, INT8, INT16
from chef.ops import registry
from chef.recipe.contents.data import RecipeData
from chef.recipe.contents.operands import is_constant, regrouped
from chef.recipe.contents.storage import is_array
from chef.recipe.cook.builder import cook
from chef.schemas import messages

_WITH_WEIGHTS = ("CONV_2D", "DEPTHWISE_CONV_2D", "FULLY_CONNECTED")


def migrated(recipe: RecipeData) -> RecipeData:
    """In place. A recipe without a version is of the newest format, and tflchef's defaults never change."""
    message = recipe.message
    if message.HasField("version") and message.version == 1 and message.defaults == message.INFERRED:
        _from_1_to_2(recipe)
    return recipe


def _from_1_to_2(recipe: RecipeData) -> None:
    recipe.message.version = 2
    if recipe.message.ext_offset:
        recipe.message.no_buffer_location = True
    for _, graph in recipe.graphs():
        for operand in filter(is_constant, graph.operand):
            _state_shape_signature(operand)
            _reshape_array(recipe, operand)
    for operation in _operations(recipe, "RESHAPE"):
        if not (operation.no_options or operation.options_table):
            operation.reshape_options.SetInParent()
    _state_16x8_versions(recipe)


def _operations(recipe: RecipeData, *codes: str) -> list["messages.Operation"]:
    operations = (operation for _, graph in recipe.graphs() for operation in graph.operation)
    return [operation for operation in operations if (chef := registry.find(operation.type)) and chef.code in codes]


def _state_shape_signature(constant: "messages.Operand") -> None:
    if -1 in constant.shape.dim and not constant.HasField("shape_signature"):
        constant.shape_signature.dim.extend(constant.shape.dim)
        constant.shape.dim[:] = [1 if size == -1 else size for size in constant.shape.dim]


def _reshape_array(recipe: RecipeData, constant: "messages.Operand") -> None:
    """Format 1 gave a .npy the stated shape. A transposed one stays an error, since its values would be wrong."""
    file = constant.filler.file
    if constant.filler.tag == "file" and is_array(file) and constant.HasField("shape"):
        with suppress(ChefError):  # the build says why
            array = recipe.storage().array(file)
            if (reshaped := regrouped(array, constant.shape.dim)).shape != array.shape:
                file.path = f"array {len(recipe.held)}.npy"
                recipe.held[file.path] = reshaped


def _state_16x8_versions(recipe: RecipeData) -> None:
    """Only a build shows which operations are 16x8, since types may be left to inference."""
    operations = _operations(recipe, *_WITH_WEIGHTS)
    if all(operation.HasField("version") for operation in operations):
        return
    numbered = replace(recipe, message=copy.deepcopy(recipe.message))
    unstated = {}
    for number, (operation, twin) in enumerate(zip(operations, _operations(numbered, *_WITH_WEIGHTS))):
        if not operation.HasField("version"):
            twin.name = f"\0{number}"
            unstated[twin.name] = operation
    try:
        model = cook(numbered, check="off").model
    except ChefError:
        return  # the build that follows says why
    for operator in model.operators():
        if operator.name in unstated and (version := _version_in_format_1(operator, model)) != operator.version:
            unstated[operator.name].version = version or 1


def _version_in_format_1(operator: Operator, model: Model) -> int | None:
    """16x8 without quantized_bias_type had the version of the float32 form."""
    types = [tensor and tensor.type for tensor in operator.inputs[:2]]
    if types != [INT16, INT8] or (operator.options or {}).get("quantized_bias_type", "FLOAT32") != "FLOAT32":
        return operator.version
    as_floats = [tensor and tensor.like(type=FLOAT32, quant=None) for tensor in operator.inputs]
    return lowest_version(replace(operator, inputs=as_floats), model)
