"""A Model to the recipe that a person would write for it.

It builds the same operators, values and ends. Its tensors come in another order, and small constants lose their names.
"""

import warnings
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from chef.analysis.uses import producers
from chef.errors import ChefError
from chef.model import Model, Operator, Subgraph, Tensor
from chef.model.collector import paused_collector
from chef.model.types import STRING
from chef.ops.registry import chef_of
from chef.recipe.cook.builder import cook
from chef.recipe.recipe import Recipe
from chef.recipe.recover.brief import abridge
from chef.recipe.recover.handles import choose_handles
from chef.recipe.recover.operands import listed_values
from chef.recipe.recover.recovery import spelled_out
from chef.recipe.writing import inline_files

Filler = tuple[str, list[str]]  # a tag and its arguments

_MOST_LISTED = 2000  # values
_MOST_SCANNED = 1 << 24  # bytes
_MOST_IN_PLACE = 12
_MOST_REPEATED = 4  # so few equal values take less text than their shape would


def short_recipe(model: Model, fillers: Mapping[Tensor, Filler], seed: int) -> tuple[Recipe, dict[Tensor, str]]:
    """With the handles of its tensors. `fillers` give constants or inputs, whose names stay handles for their sake."""
    with paused_collector(), warnings.catch_warnings(action="ignore"):
        ordered = model.copy()
        twins = dict(zip(model.tensors(), ordered.tensors()))
        stated = {twins[tensor]: filler for tensor, filler in fillers.items()}
        for graph in ordered.subgraphs:
            _sort_tensors(graph)
        handles = [_handles(graph, stated) for graph in ordered.subgraphs]
        in_place = _rename_small_constants(ordered, handles, stated)
        recipe = spelled_out(ordered, handles, {})
        abridge(recipe, ordered)
        recipe.message.ClearField("version")
        if seed:
            recipe.message.seed = seed
        operands: dict[Tensor, Any] = {}
        for (_, message), graph, own in zip(recipe.graphs(), ordered.subgraphs, handles):
            _drop_the_obvious(message, graph, is_main=message is recipe.message)
            by_handle = {operand.name: operand for operand in message.operand}
            operands |= {tensor: by_handle[own[tensor]] for tensor in graph.tensors if own[tensor] in by_handle}
        _leave_types_to_use(recipe, ordered, {tensor: operands[tensor] for tensor in in_place})
        for tensor, operand in operands.items():
            if operand.HasField("filler") and (filler := stated.get(tensor) or filler_of(tensor)):
                set_filler(operand, filler)
        inline_files(recipe)
    recipe.is_compact = True
    names = {tensor: handle for own in handles for tensor, handle in own.items()}
    return recipe, {tensor: names[twin] for tensor, twin in twins.items()}


def filler_of(constant: Tensor) -> Filler | None:
    """None for values that are too many to list, or that no text spells."""
    filler = listed_values(constant, len(constant.buffer.data) if constant.buffer else 0, _MOST_LISTED, _MOST_SCANNED)
    if filler and filler[0] == "constant" and constant.size <= _MOST_REPEATED and constant.rank <= 2:
        return "explicit", filler[1] * constant.size
    return filler


def set_filler(operand: Any, filler: Filler) -> None:
    operand.filler.Clear()
    operand.filler.tag = filler[0]
    operand.filler.arg.extend(filler[1])


def _sort_tensors(graph: Subgraph) -> None:
    """The inputs first, so that they need no list, and the results last."""
    results = (tensor for operator in graph.operators for tensor in operator.outputs)
    given = producers(graph)
    others = (tensor for tensor in graph.tensors if tensor not in given)
    graph.tensors = [*dict.fromkeys(filter(None, [*graph.inputs, *others, *results]))]


def _handles(graph: Subgraph, fillers: Mapping[Tensor, Filler]) -> dict[Tensor | None, str]:
    handles = choose_handles(graph)
    for tensor in graph.tensors:
        if tensor in fillers and handles[tensor] != tensor.name:
            if tensor.name in handles.values() or [t.name for t in graph.tensors].count(tensor.name) > 1:
                raise ChefError(f"{tensor} has a random filler, and so needs a name of its own")
            handles[tensor] = tensor.name
    return handles


def _rename_small_constants(
    model: Model, handles: list[dict[Tensor | None, str]], fillers: Mapping[Tensor, Filler]
) -> list[Tensor]:
    """Gives those that can stand in place, which get the names that a build then gives them."""
    found, sharers = [], Counter(model.buffers())
    for graph, own in zip(model.subgraphs, handles):
        uses = Counter(tensor for operator in graph.operators for tensor in operator.tensors())
        uses.update(filter(None, [*graph.inputs, *graph.outputs]))
        uses.update(part for tensor in graph.tensors for part in tensor.block_parameters())
        taken = set(own.values())
        for operator in graph.operators:
            stem = next((own[result] for result in operator.outputs if result), None)
            for position, tensor in enumerate(operator.inputs if stem else ()):
                if tensor and uses[tensor] == sharers[tensor.buffer] == 1 and tensor not in fillers:
                    role = chef_of(operator).role(position)
                    handle = f"{stem}.{role.name}{position if role.variadic else ''}"
                    if _fits_in_place(tensor, role.kind) and (handle == own[tensor] or handle not in taken):
                        tensor.name = own[tensor] = handle
                        found.append(tensor)
    return found


def _fits_in_place(tensor: Tensor, kind: str) -> bool:
    if not tensor.is_constant or not 0 < tensor.size <= _MOST_IN_PLACE or tensor.sparsity or tensor.block_parameters():
        return False
    return kind == "bias" or not (tensor.scales.size > 1 or (kind == "weights" and tensor.quant))


def _drop_the_obvious(message: Any, graph: Subgraph, is_main: bool) -> None:
    """Entries of results that say nothing, and the lists of inputs and outputs where they are the default ones."""
    given = {handle for operation in message.operation for handle in operation.output}
    for index in reversed(range(len(message.operand))):
        if message.operand[index].name in given and len(message.operand[index].ListFields()) == 1:
            del message.operand[index]
    read = {tensor for operator in graph.operators for tensor in operator.inputs}
    results = dict.fromkeys(tensor for operator in graph.operators for tensor in operator.outputs if tensor)
    if graph.outputs == [tensor for tensor in results if tensor not in read]:
        message.ClearField("output")
        message.ClearField("no_outputs")
    inner = {tensor for operator in graph.operators for tensor in operator.intermediates}
    fed = (t for t in graph.tensors if t in read or t in graph.outputs or not (is_main or t in inner))
    has_data = {operand.name for operand in message.operand if operand.HasField("filler") or operand.buffer}
    loose = [t for t in fed if t not in results and not (t.buffer or t.external_buffer or t.is_variable)]
    if graph.inputs == loose and has_data.isdisjoint(message.input):
        message.ClearField("input")
        message.ClearField("no_inputs")


def _leave_types_to_use(recipe: Recipe, model: Model, in_place: dict[Tensor, Any]) -> None:
    """Take out the types and scales that constants in place get from their use. The same builds settle `check`."""
    stated = {}
    for operator in model.operators():
        for position, tensor in enumerate(operator.inputs):
            if tensor and (operand := in_place.get(tensor)) is not None:
                operand.type_from_use = True
                operand.MergeFrom(type(operand)(type=tensor.type.name))
                if operand.filler.arg and _may_follow(operator, position, tensor):
                    stated[tensor] = type(operand).FromString(operand.SerializeToString())
                    operand.ClearField("type")
                    operand.ClearField("quant")
    while True:
        built = None
        with suppress(ChefError):
            built = cook(recipe, check="error").model
        if not (wrong := _come_out_wrong(model, built, stated)):
            break
        for tensor in wrong:
            in_place[tensor].CopyFrom(stated.pop(tensor))
    if built:
        recipe.message.check = recipe.message.ERROR


def _may_follow(operator: Operator, position: int, constant: Tensor) -> bool:
    """A guess, which spares most recipes a second build."""
    role = chef_of(operator).role(position)
    if role.type or constant.type == STRING:
        return role.type == constant.type != STRING and not constant.quant
    first = next((tensor for tensor in operator.inputs if tensor and not tensor.is_constant), None)
    return bool(first and (role.kind == "bias" or (first.type, first.quant) == (constant.type, constant.quant)))


def _come_out_wrong(model: Model, built: Model | None, constants: Mapping[Tensor, Any]) -> list[Tensor]:
    if built is None:
        return list(constants)
    pairs = (pair for want, got in zip(model.operators(), built.operators()) for pair in zip(want.inputs, got.inputs))
    return [
        want
        for want, got in pairs
        if want and got and want in constants and (want.type, want.quant) != (got.type, got.quant)
    ]
