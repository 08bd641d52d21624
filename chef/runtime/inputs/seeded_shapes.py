"""Chooses the sizes that may vary, for inputs that are drawn."""

import math
from collections.abc import Iterator, Mapping
from itertools import product

from chef.errors import ChefError, Invalid
from chef.model import Subgraph, Tensor
from chef.model.types import Array, Shape
from chef.runtime.machine import ModelMachine
from chef.runtime.workload import Workload

Shapes = dict[Tensor | None, Shape]

_SIZES = (2, 3, 4, 5, 6, 7, 8, 12, 16, 24, 32, 48, 64, 96, 128, 256)
_LONG_SIZES = tuple(1 << power for power in range(9, 21))  # for long windows, as in audio
_MOST_ELEMENTS = 1 << 22  # of an input with such a size


def fitting_shapes(machine: ModelMachine, number: int, given: Mapping[Tensor | None, Array]) -> Shapes:
    """Such a size is stored as 1, which may be too small for a window or a split, or not match a given input."""
    inputs = machine.model.subgraphs[number].inputs
    stored = {tensor: given[tensor].shape if tensor in given else tensor.shape if tensor else () for tensor in inputs}
    varying = [t for t in inputs if t and -1 in t.shape_signature and len(t.shape_signature) == t.rank]
    if all(tensor in given for tensor in varying):
        return stored
    with_empty_result = None
    for shapes in _choices(stored, varying, given, machine.model.subgraphs[number]):
        try:
            program = machine.tried_program(number, [shapes[tensor] for tensor in inputs])
            if not any(map(_is_emptied, program.workloads)):
                return shapes
            with_empty_result = with_empty_result or shapes
        except Invalid:
            continue
        except ChefError:  # other sizes do not help, and the real run reports it
            break
    return with_empty_result or stored


def _is_emptied(workload: Workload) -> bool:
    """A result that is declared empty is so for any input, as the rest of a shape that is split."""
    pairs = zip(workload.operator.outputs, workload.outputs)
    return any(0 in result.shape and own and 0 not in (own.shape_signature or own.shape) for own, result in pairs)


def _choices(
    stored: Shapes, varying: list[Tensor], given: Mapping[Tensor | None, Array], graph: Subgraph
) -> Iterator[Shapes]:
    """The batch stays as it is stored if the other sizes can do it."""
    yield stored
    of_given = [n for t in varying if t in given for n, pattern in zip(stored[t], t.shape_signature) if pattern == -1]
    # A size that is said to vary may have to equal another, such as the depth of weights.
    of_graph = sorted({size for tensor in graph.tensors for size in tensor.shape if size > 1})[-len(_SIZES) :]
    tried = [stored]
    for sizes, most in ((*of_given, *_SIZES), math.inf), ((*_LONG_SIZES, *of_graph), _MOST_ELEMENTS):
        for first_axis, size in product((1, 0), sizes):
            resized = {tensor: _resized(tensor, size, first_axis) for tensor in varying if tensor not in given}
            if (shapes := stored | resized) not in tried and max(map(math.prod, resized.values())) <= most:
                tried.append(shapes)
                yield shapes


def _resized(tensor: Tensor, size: int, first_axis: int) -> Shape:
    patterns = enumerate(tensor.shape_signature)
    return tuple(size if pattern == -1 and axis >= first_axis else tensor.shape[axis] for axis, pattern in patterns)
