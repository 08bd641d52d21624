"""Runs the graphs on scalars that StableHLO's ops reduce, update and compare with."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from chef import limits
from chef.errors import Invalid, Unsupported, count
from chef.model import Subgraph, Tensor
from chef.model.types import Array, TensorType
from chef.ops.base import Node
from chef.ops.common.checks import differing_quantization
from chef.ops.registry import chef_of

# Takes arrays of one shape, and gives the graph's outputs at each of their places.
Body = Callable[..., list[Array]]

_STEPS_AROUND_A_CALL = 4  # about what it costs to gather the arguments, in operators


def signature(op: Node, option: str, inputs: int, outputs: int) -> tuple[list[Tensor], list[Tensor]]:
    """The inputs and outputs of the graph that an option names, which must have so many."""
    graph = op.subgraph(op.options[option])
    takes, gives = [*filter(None, graph.inputs)], [*filter(None, graph.outputs)]
    if (len(takes), len(gives)) != (inputs, outputs) or None in (*graph.inputs, *graph.outputs):
        has = f"{count(len(takes), 'input')} and {count(len(gives), 'output')}"
        needs = f"{count(inputs, 'input')} and {count(outputs, 'output')}"
        raise Invalid(f'graph "{graph.name}" has {has}, and must have {needs}', option=option)
    return takes, gives


def require_passing(option: str, source: Tensor, target: Tensor, may_widen: bool = False) -> None:
    """For values that go into a body or out of it."""
    kinds = {tensor.type.dtype.kind.replace("u", "i") for tensor in (source, target)}
    if source.type != target.type and not (may_widen and len(kinds) == 1 and source.type.bits <= target.type.bits):
        raise Invalid(f"the values of {source} go to {target}, which has another type", option=option)
    if source.is_quantized and (pair := differing_quantization([source], [target])):
        raise Unsupported(f"{pair}, and there is no kernel that rescales for a body", option=option)


def combined_types(op: Node, option: str, operands: int = 1, may_widen: bool = False) -> list[TensorType]:
    """Of a graph that takes a value of each of the first operands, then another of each, and gives one of each."""
    takes, gives = signature(op, option, 2 * operands, operands)
    # As the model declares them, since the rules may see float32 in place of float16.
    for source, first, second, result in zip(filter(None, op.operator.inputs), takes, takes[operands:], gives):
        require_passing(option, source, first, may_widen)
        require_passing(option, second, first)
        require_passing(option, result, first)
    return [result.type for result in gives]


def body_of(op: Node, option: str, places: int) -> Body:
    """All its calls together may cover so many places."""
    graph = op.subgraph(number := op.options[option])
    if not op.has_machine:
        raise Unsupported(f'only a run of the model can call graph "{graph.name}"', option=option)
    results = op.machine.subgraph_outputs(number, [()] * len(graph.inputs))
    for result, declared in zip(results, filter(None, graph.outputs)):
        if result.shape or result.type != declared.type:
            raise Invalid(f'graph "{graph.name}" gives {result}, and must give a {declared.type} scalar', option=option)
    steps = places * (len(graph.operators) + _STEPS_AROUND_A_CALL)
    limits.check_tensor_bytes(steps, f'the work of graph "{graph.name}"')
    if _is_elementwise(graph):
        return _on_whole_arrays(op, number)
    if places > limits.SUBGRAPH_CALLS:
        what = f'graph "{graph.name}" is not all elementwise, and a call of it for each of {places:,} places'
        raise limits.exceeded("subgraph calls", limits.SUBGRAPH_CALLS, what)
    return _at_each_place(op, number, results)


def _is_elementwise(graph: Subgraph) -> bool:
    has_others = any(tensor.shape or tensor.is_variable or tensor.external_buffer for tensor in graph.tensors)
    return not has_others and all(chef_of(operator).elementwise for operator in graph.operators)


def _typed(graph: Subgraph, arrays: Sequence[Array]) -> list[Array]:
    """A float16 body may get float32, from an op that computes float16 in it."""
    return [x.astype(tensor.type.dtype, copy=False).ravel() for x, tensor in zip(arrays, filter(None, graph.inputs))]


def _on_whole_arrays(op: Node, number: int) -> Body:
    """StableHLO's ops do not broadcast, so the constants are spread to all places too."""
    graph = op.subgraph(number)
    constants = [tensor for tensor in graph.tensors if tensor.is_constant and tensor not in graph.inputs]
    run, values = op.machine.subgraph(number, constants), [tensor.values() for tensor in constants]

    def body(*arrays: Array) -> list[Array]:
        spread = [np.broadcast_to(value, arrays[0].size) for value in values]
        return [result.reshape(arrays[0].shape) for result in run([*_typed(graph, arrays), *spread])]

    return body


def _at_each_place(op: Node, number: int, results: Sequence[Tensor]) -> Body:
    graph, run = op.subgraph(number), op.machine.subgraph(number)

    def body(*arrays: Array) -> list[Array]:
        rows = [run([*map(np.asarray, scalars)]) for scalars in zip(*_typed(graph, arrays))]
        columns = (np.array([row[n] for row in rows], result.type.dtype) for n, result in enumerate(results))
        return [column.reshape(arrays[0].shape) for column in columns]

    return body


def reduced(body: Body, starts: Sequence[Array], operands: Sequence[Array], axes: Sequence[int]) -> list[Array]:
    """Combines neighbours until one is left, which takes few calls. The start comes first, and sets the type."""
    shape, kept = operands[0].shape, [axis for axis in range(operands[0].ndim) if axis not in axes]
    terms, width = (math.prod(shape[axis] for axis in group) for group in (axes, kept))
    rows = [np.empty((1 + terms, width), start.dtype) for start in starts]
    for row, start, x in zip(rows, starts, operands):
        row[0], row[1:] = start.ravel(), x.transpose(*sorted(axes), *kept).reshape(terms, width)
    while paired := len(rows[0]) // 2 * 2:
        combined = body(*(row[0:paired:2] for row in rows), *(row[1:paired:2] for row in rows))
        rows = [np.concatenate([new, row[paired:]]) for new, row in zip(combined, rows)]
    return [row.reshape([shape[axis] for axis in kept]) for row in rows]
