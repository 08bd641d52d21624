"""Which operators give and read a tensor, and which tensors are used at all."""

from collections import defaultdict
from collections.abc import Iterable

from chef.model import Operator, Subgraph, Tensor

Use = tuple[Operator, int]  # an operator, and a position among its operands


def producers(graph: Subgraph) -> dict[Tensor, int]:
    """By result, the number of its operator. Where a broken graph has several, the first."""
    numbered = reversed(list(enumerate(graph.operators)))
    return {result: number for number, operator in numbered for result in operator.outputs if result}


def readers(operators: Iterable[Operator]) -> dict[Tensor | None, list[Use]]:
    """In the operators' order. A tensor that nothing reads has an empty list."""
    found = defaultdict(list)
    for operator in operators:
        for position, tensor in enumerate(operator.inputs):
            found[tensor].append((operator, position))
    return found


def used_tensors(graph: Subgraph) -> set[Tensor]:
    """The graph's ends and its operators' tensors, with the block parameters that those need."""
    used: set[Tensor] = set()
    pending = [*filter(None, graph.inputs + graph.outputs), *(t for op in graph.operators for t in op.tensors())]
    while pending:
        if (tensor := pending.pop()) not in used:
            used.add(tensor)
            pending += tensor.block_parameters()
    return used


def unsettled_tensors(graph: Subgraph) -> set[Tensor]:
    """Those that may hold different values at different times of a run."""
    unsettled, seen = {tensor for tensor in graph.tensors if tensor.is_variable}, set(graph.inputs)
    for operator in graph.operators:
        seen.update(operator.inputs)
        unsettled.update(result for result in operator.outputs if result and (result in seen or result.buffer))
        seen.update(operator.outputs)
    return unsettled
