"""Gives the recipe of a cut the values that reach it in the whole model, since a fault may show on those alone."""

from chef.errors import ChefError, warn
from chef.model import Tensor
from chef.model.packing import pack
from chef.model.types import Array
from chef.passes.extraction import Cut
from chef.recipe.cook.builder import BuiltModel
from chef.recipe.opening import given_inputs
from chef.recipe.recipe import Recipe
from chef.runtime.interface import Inputs, by_name, unique_names
from chef.runtime.runner import Runtime


def add_real_inputs(recipe: Recipe, whole: BuiltModel, cut: Cut, given: Inputs | None) -> None:
    """`cut` is of the first graph, and `given` are inputs of the whole model. The values go in the `test` block."""
    if not cut.inputs:
        return
    try:
        values = _reaching(whole, cut, given)
    except ChefError as error:
        if given is not None:
            raise
        warn(f"the recipe gets seeded inputs, and not those that reach the cut in the whole model: {error}", "left-out")
        return
    for number, (handle, tensor, array) in enumerate(zip(recipe.message.input, cut.inputs, values)):
        if not array.size:
            continue
        operand = recipe.message.test.inputs.add(name=handle)
        if array.shape != tensor.shape:
            operand.shape.dim.extend(array.shape)
        operand.filler.tag, operand.filler.file.path = "file", f"input {number}"
        recipe.held[operand.filler.file.path] = pack(array, tensor.type)


def _reaching(whole: BuiltModel, cut: Cut, given: Inputs | None) -> list[Array]:
    wanted, seen = set(cut.inputs), {}

    def keep(tensor: Tensor, array: Array) -> None:
        if tensor in wanted:
            seen[tensor] = array

    Runtime(whole.model, seed=whole.seed).run_observed(given_inputs(whole, given, None), keep)
    values = [seen[tensor] if tensor in seen else tensor.values() for tensor in cut.inputs]
    # A model may declare other shapes and types than those that flow in it.
    return list(by_name(unique_names((tensor.name, tensor) for tensor in cut.inputs), values).values())
