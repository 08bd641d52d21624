"""Chooses the sizes that may vary, for inputs that are drawn."""

import warnings
from collections.abc import Iterator, Mapping

from chef.errors import ChefError, ChefWarning, Invalid
from chef.model import Tensor
from chef.model.types import Array, Shape
from chef.runtime.machine import ModelMachine
from chef.runtime.program import Program

Shapes = dict[Tensor | None, Shape]

_SIZES = (2, 3, 4, 5, 6, 7, 8, 12, 16, 24, 32, 48, 64, 96, 128, 256)


def fitting_shapes(machine: ModelMachine, number: int, given: Mapping[Tensor | None, Array]) -> Shapes:
    """Such a size is stored as 1, which may be too small for a window or a split, or not match a given input."""
    inputs = machine.model.subgraphs[number].inputs
    stored = {tensor: given[tensor].shape if tensor in given else tensor.shape if tensor else () for tensor in inputs}
    varying = [t for t in inputs if t and -1 in t.shape_signature and len(t.shape_signature) == t.rank]
    if all(tensor in given for tensor in varying):
        return stored
    with_empty_result = None
    for shapes in _choices(stored, varying, given):
        try:
            if not _has_empty_result(machine, number, [shapes[tensor] for tensor in inputs], shapes is stored):
                return shapes
            with_empty_result = with_empty_result or shapes
        except Invalid:
            continue
        except ChefError:  # other sizes do not help, and the real run reports it
            break
    return with_empty_result or stored


def _choices(stored: Shapes, varying: list[Tensor], given: Mapping[Tensor | None, Array]) -> Iterator[Shapes]:
    """The batch stays as it is stored if the other sizes can do it."""
    yield stored
    of_given = [n for t in varying if t in given for n, pattern in zip(stored[t], t.shape_signature) if pattern == -1]
    tried = [stored]
    for first_axis in (1, 0):
        for size in (*of_given, *_SIZES):
            shapes = stored | {tensor: _resized(tensor, size, first_axis) for tensor in varying if tensor not in given}
            if shapes not in tried:
                tried.append(shapes)
                yield shapes


def _resized(tensor: Tensor, size: int, first_axis: int) -> Shape:
    patterns = enumerate(tensor.shape_signature)
    return tuple(size if pattern == -1 and axis >= first_axis else tensor.shape[axis] for axis, pattern in patterns)


def _has_empty_result(machine: ModelMachine, number: int, shapes: list[Shape], is_stored: bool) -> bool:
    if is_stored:  # the usual case, which the run then finds prepared
        program = machine.program(number, shapes)
    else:
        with warnings.catch_warnings(action="ignore", category=ChefWarning):  # the run warns of the sizes it gets
            program = Program(machine, number, shapes)
    return any(0 in result.shape for workload in program.workloads for result in workload.outputs)
