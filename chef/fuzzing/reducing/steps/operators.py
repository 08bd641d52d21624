"""Fewer operators and outputs."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from chef.analysis.effects import called_graphs
from chef.errors import ChefError, Invalid
from chef.fuzzing.reducing.editing import Edit, set_shape
from chef.fuzzing.reducing.search import Search, Step
from chef.fuzzing.specimen import Specimen, Uniform
from chef.model import Operator, Tensor
from chef.model.types import Array
from chef.ops.registry import chef_of
from chef.passes.extraction import Cut, Cutter


def cut_operators(search: Search) -> None:
    _try_called_graphs(search)
    search.exhaust(_outputs)
    _cut_runs(search)
    search.exhaust(lambda specimen: _single_operators(specimen, search.values))
    search.exhaust(_outputs)


def keep_only(search: Search, numbers: Collection[int]) -> bool:
    """These operators of the first graph, on the values that reach them."""
    graph = search.best.model.subgraphs[0]
    try:
        cutter = Cutter(search.best.model)
        cut = cutter.around(numbers)
        # An inner tensor that becomes an output keeps its memory to itself, which may hide the fault.
        read = {tensor for number in cut.operators for tensor in graph.operators[number].inputs}
        hidden = cut._replace(outputs=[t for t in cut.outputs if t in graph.outputs or t not in read])
        parts = [_part(search, cutter, each) for each in ([hidden] if hidden == cut else [hidden, cut])]
    except ChefError:
        return False
    return len(cut.operators) < len(graph.operators) and any(map(search.try_specimen, parts))


def _part(search: Search, cutter: Cutter, cut: Cut) -> Specimen:
    whole, model = search.best, cutter.model_of(cut)
    graph, inputs = model.subgraphs[0], {}
    fillers: dict[Tensor, Uniform] = {}
    for old, new in zip([*cut.inputs, *cut.outputs], [*graph.inputs, *graph.outputs]):
        # The whole model may declare other sizes and types than those that flow.
        if new and (values := search.values.get(old)) is not None and old not in whole.inputs:
            new.type = new.holding(values).type
            set_shape(new, values.shape)
    for old, new in zip(cut.inputs, graph.inputs):
        is_seeded = old in cutter.graph.inputs and old not in whole.inputs
        if new and not is_seeded and (values := whole.inputs.get(old, search.values.get(old))) is not None:
            inputs[new] = values
            fillers |= {new: whole.fillers[old]} if old in whole.fillers else {}
    of_constants = {tensor.buffer: filler for tensor, filler in whole.fillers.items() if tensor.buffer}
    fillers |= {tensor: of_constants[tensor.buffer] for tensor in model.tensors() if tensor.buffer in of_constants}
    return replace(whole, model=model, inputs=inputs, fillers=fillers)


def _cut_runs(search: Search) -> None:
    """Delta debugging: leaves out runs of neighbouring operators, each time half as long, and the last ones first."""

    def count() -> int:
        return len(search.best.model.subgraphs[0].operators)

    length = count()
    while length > 1:
        length, end = (min(length, count()) + 1) // 2, count()
        while end > 0:
            start = max(end - length, 0)
            if kept := [*range(start), *range(end, count())]:
                keep_only(search, kept)
            end = min(start, count())


def _try_called_graphs(search: Search) -> None:
    """Each as the model, on seeded inputs."""
    model = search.best.model
    for number in called_graphs(model, model.subgraphs[0].operators):
        graph = model.subgraphs[number]
        cut = Cut([*range(len(graph.operators))], [*filter(None, graph.inputs)], [*filter(None, graph.outputs)])
        try:
            part = Cutter(model, number).model_of(cut)
        except ChefError:
            continue
        if number and search.try_specimen(replace(search.best, model=part, inputs={}, fillers={})):
            return


def _outputs(specimen: Specimen) -> Iterator[Step]:
    outputs = specimen.model.subgraphs[0].outputs
    for position in range(len(outputs)) if len(outputs) > 2 else ():
        yield Step(("only", len(outputs), position), _keep_outputs, ([position],))
    for position in reversed(range(len(outputs))) if len(outputs) > 1 else ():
        others = [other for other in range(len(outputs)) if other != position]
        yield Step(("without", position), _keep_outputs, (others,))
    yield Step("needed", Edit.drop_the_dead)
    yield Step("read", Edit.drop_unread_inputs)


def _keep_outputs(edit: Edit, positions: list[int]) -> None:
    edit.graph.outputs = [edit.graph.outputs[position] for position in positions]
    edit.drop_the_dead()


def _single_operators(specimen: Specimen, values: dict[Tensor, Array]) -> Iterator[Step]:
    """From the last one back, so that the numbers of those still to come stay as they are."""
    for graph_number, graph in enumerate(specimen.model.subgraphs):
        for number, operator in reversed(list(enumerate(graph.operators))):
            if len(operator.outputs) != 1 or not (result := operator.outputs[0]):
                continue
            for position, operand in enumerate(operator.inputs):
                is_data = chef_of(operator).role(position).kind == "data"
                if operand and is_data and operand.type == result.type and not operand.is_constant:
                    yield Step((graph_number, number, position), bypass, (operator, position))
            if result in values and result not in graph.outputs and not result.type.is_opaque:
                yield Step((graph_number, number), _fold, (operator, values[result]))


def bypass(edit: Edit, operator: Operator, position: int = 0) -> None:
    """The readers of its result get an operand in its place."""
    own = edit.twin[operator]
    graph = edit.graph_of(own)
    if not (own.outputs[0] and own.inputs[position]):
        raise Invalid("it has nothing to pass on")
    graph.operators.remove(own)
    edit.replace_uses(graph, own.outputs[0], own.inputs[position])
    edit.drop_the_dead()


def _fold(edit: Edit, operator: Operator, values: Array) -> None:
    own = edit.twin[operator]
    edit.graph.operators.remove(own)
    edit.make_constant(own.outputs[0], values)
    edit.drop_the_dead()
    if edit.source.model.subgraphs[0].inputs and not edit.graph.inputs:
        raise Invalid("a runtime may fold a graph that has no input")
