"""What operators do that their results do not show: they call graphs, use variables and tables, and round."""

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from chef.analysis.rules import bind
from chef.model import Model, Operator, Subgraph, Tensor
from chef.model.types import COMPLEX64, COMPLEX128, FLOAT32, FLOAT64
from chef.ops.registry import chef_of


class Access(NamedTuple):
    """Of one operator. A piece of state is a variable tensor, or the name of a resource."""

    reads: set[Hashable]
    writes: set[Hashable]


def called_graphs(model: Model, operators: Iterable[Operator]) -> list[int]:
    """The numbers of the graphs that the operators call, directly or not, in order. Missing graphs are left out."""
    found: set[int] = set()
    pending = list(operators)
    while pending:
        for number in pending.pop().subgraph_numbers():
            if number not in found and 0 <= number < len(model.subgraphs):
                found.add(number)
                pending += model.subgraphs[number].operators
    return sorted(found)


def called_operators(model: Model, operators: Iterable[Operator]) -> list[Operator]:
    """Those of all the graphs that these call."""
    return [inner for number in called_graphs(model, operators) for inner in model.subgraphs[number].operators]


def acts_by_itself(operator: Operator) -> bool:
    """Whether it may do more than to give its results, apart from what the graphs that it calls do."""
    chef = chef_of(operator)
    if not chef.has_kernel or (chef.side_effects and not operator.subgraph_numbers()):
        return True
    has_state = any(role.kind == "state" for role in chef.roles) or any(t.is_variable for t in operator.tensors())
    return has_state or any(operator.mutating_variable_inputs)


def accesses(model: Model, graph: Subgraph) -> Iterator[Access]:
    """For each operator, the state that it may read and write."""
    handles: dict[Tensor | None, set[Hashable]] = {}
    for operator in graph.operators:
        chef = chef_of(operator)
        variables = {position: t for position, t in enumerate(operator.inputs) if t and t.is_variable}
        resources = {name for tensor in operator.inputs for name in handles.get(tensor, ())}
        resources |= _numbered_variable(operator)
        for inner in called_operators(model, [operator]):
            resources |= _opened(model, inner) | _numbered_variable(inner)
        for result in operator.outputs:
            if result and result.type.is_opaque:
                handles[result] = resources | _opened(model, operator)
        unknown = not chef.has_rules
        writes: set[Hashable] = {t for at, t in variables.items() if unknown or chef.role(at).kind == "state"}
        if unknown or not operator.outputs or operator.subgraph_numbers():
            writes |= resources
        reads = set() if chef.variable_access == "write" else resources
        yield Access(reads | set(variables.values()), writes)


def shares_state(model: Model, number: int) -> bool:
    """Whether a graph reads a variable or a table that another graph which callers can run writes."""
    reads = {piece for access in accesses(model, model.subgraphs[number]) for piece in access.reads}
    others = (graph for other, graph in model.entry_graphs().items() if other != number)
    return any(not reads.isdisjoint(access.writes) for graph in others for access in accesses(model, graph))


def _opened(model: Model, operator: Operator) -> set[Hashable]:
    """The resource whose handle the operator gives, if any."""
    if not (names := chef_of(operator).naming_options):
        return set()
    options = bind(operator, model).options
    return {(operator.code, *(options[name] or "" for name in names))}


def _numbered_variable(operator: Operator) -> set[Hashable]:
    """Older models have a constant number for a handle."""
    if not chef_of(operator).variable_access:
        return set()
    return {bytes(handle.buffer.data) for handle in operator.inputs[:1] if handle and handle.buffer}


def rounds(operator: Operator) -> bool:
    """Whether the smallest change to a float operand can move a result by a whole step."""
    chef = chef_of(operator)
    if chef.reads_shapes_only or not any(
        t and t.type in (FLOAT32, FLOAT64, COMPLEX64, COMPLEX128) for t in operator.inputs
    ):
        return False
    if chef.stepwise:
        return True
    # A hybrid kernel quantizes its input.
    if any(t and t.type.is_integer and chef.role(n).kind == "weights" for n, t in enumerate(operator.inputs)):
        return True
    return not operator.subgraph_numbers() and any(
        t and t.type not in (FLOAT32, FLOAT64) and t.type.dtype.kind not in "cO" for t in operator.outputs
    )
