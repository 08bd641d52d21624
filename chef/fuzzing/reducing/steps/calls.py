"""Fewer values into called graphs, and out of them."""

from collections import Counter
from collections.abc import Iterator

from chef.errors import Invalid
from chef.fuzzing.reducing.editing import Edit
from chef.fuzzing.reducing.search import Step
from chef.fuzzing.specimen import Specimen
from chef.model import Operator, Subgraph
from chef.ops.registry import chef_of


def fewer_passed_values(specimen: Specimen) -> Iterator[Step]:
    """From the last place back, so that those still to come stay as they are."""
    operators, graphs = list(specimen.model.operators()), range(1, len(specimen.model.subgraphs))
    callers = Counter(number for operator in operators for number in set(operator.subgraph_numbers()))
    for number, operator in enumerate(operators):
        chef, called = chef_of(operator), operator.subgraph_numbers()
        if chef.first_argument is None or not all(each in graphs and callers[each] == 1 for each in called):
            continue
        for place in reversed(range(len(operator.outputs))):
            yield Step((number, "result", place), _drop_result, (operator, place))
            if chef.loops:
                yield Step((number, "unchanged", place), _keep_unchanged, (operator, place))
        for place in () if chef.loops else reversed(range(len(operator.inputs) - chef.first_argument)):
            yield Step((number, "argument", place), _drop_argument, (operator, place))


def _callees(edit: Edit, operator: Operator) -> list[Subgraph]:
    return [edit.model.subgraphs[number] for number in dict.fromkeys(operator.subgraph_numbers())]


def _drop_result(edit: Edit, original: Operator, place: int) -> None:
    """In a loop, the argument in that place goes with it."""
    graph, loops = edit.graph_of(operator := edit.twin[original]), chef_of(original).loops
    result = operator.outputs.pop(place)
    is_read = any(result in other.inputs for other in graph.operators)
    if not operator.outputs or is_read or (graph is not edit.graph and result in graph.outputs):
        raise Invalid("a result that is read cannot go")
    graph.outputs = [tensor for tensor in graph.outputs if tensor is not result]
    for callee in _callees(edit, operator)[loops:]:
        del callee.outputs[place : place + 1]
    edit.drop_the_dead()
    if loops:
        _drop_argument(edit, original, place)
    edit.keep_as_valid()


def _keep_unchanged(edit: Edit, original: Operator, place: int) -> None:
    """Values that change places in each turn need each other, and so none of them could go alone."""
    body = _callees(edit, edit.twin[original])[-1]
    if place >= min(len(body.inputs), len(body.outputs)):
        raise Invalid("the body does not fit the loop")
    body.outputs[place] = body.inputs[place]
    edit.drop_the_dead()


def _drop_argument(edit: Edit, original: Operator, place: int) -> None:
    operator = edit.twin[original]
    for callee in _callees(edit, operator):
        read = {*callee.outputs, *(tensor for other in callee.operators for tensor in other.inputs)}
        if place >= len(callee.inputs) or callee.inputs.pop(place) in read:
            raise Invalid("an argument that is read cannot go")
    del operator.inputs[(chef_of(operator).first_argument or 0) + place]
    edit.drop_the_dead()
    edit.keep_as_valid()
