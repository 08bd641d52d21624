"""Follows shapes, and the small values that decide them, through a graph.

A shape rule sees sizes, never -1. To learn which sizes of a result may vary, the rule is asked in three worlds:
with the sizes as they are stored, and twice with another number in place of every size that may vary.
"""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from chef.analysis import rules
from chef.errors import ChefError
from chef.model.tensor import Tensor
from chef.model.types import Array, Shape
from chef.ops.base import Node, NotKnown

# Large enough for any window, and divisible by the usual strides and blocks.
_PROBES = (240, 480)
_MOST_FOLDED = 64  # elements
# What a rule may raise on sizes or options that it did not foresee.
RULE_ERRORS = (ChefError, ArithmeticError, LookupError, ValueError, TypeError)


class Extent(NamedTuple):
    """What is known of a tensor: in one world, if all three agree."""

    shapes: tuple[Shape, ...]
    values: tuple[Array, ...] | None = None
    depends_on_data: bool = False

    @property
    def signature(self) -> Shape:
        return tuple(sizes[0] if len(set(sizes)) == 1 else -1 for sizes in zip(*self.shapes))


def varying(shape: Shape, signature: Shape) -> tuple[Shape, ...]:
    stored = tuple(1 if size == -1 else size for size in shape)
    return stored, *(tuple(probe if size == -1 else own for size, own in zip(signature, stored)) for probe in _PROBES)


def to_nhwc(shape: Shape) -> Shape:
    return (shape[0], *shape[2:], shape[1]) if len(shape) == 4 else shape


def to_nchw(shape: Shape) -> Shape:
    return (shape[0], shape[3], *shape[1:3]) if len(shape) == 4 else shape


class ShapeFlow:
    def __init__(self) -> None:
        self.extents: dict[Tensor, Extent] = {}  # where a tensor's own shape does not say it all
        self.unknown: set[Tensor] = set()

    def extent(self, tensor: Tensor) -> Extent:
        if tensor in self.extents:
            return self.extents[tensor]
        signature = tensor.shape_signature if len(tensor.shape_signature) == tensor.rank else ()
        pattern = signature if -1 in signature else tensor.shape
        return Extent(varying(tensor.shape, pattern) if -1 in pattern else (tensor.shape,))

    def results(self, op: Node) -> list[Extent]:
        """Raises NotKnown if the shapes depend on a run, and the rule's own error if it fails in every world."""
        operands = [self.extent(tensor) if tensor else None for tensor in op.operands]
        worlds = max((len(extent.shapes) for extent in operands if extent), default=1)
        answers: dict[int, tuple[list[Shape], list[Array] | None]] = {}
        errors = []
        for world in range(worlds):
            try:
                answers[world] = _ask(op, operands, world)
            except RULE_ERRORS as error:
                errors.append(error)
        if not answers:
            raise errors[0]
        if 0 in answers and errors:  # it works at the stored sizes only
            answers = {0: answers[0]}
        from_data = any(extent.depends_on_data for extent in operands if extent)
        extents = []
        for position in range(len(op.results)):
            shapes = [shapes[position] for shapes, _ in answers.values()]
            if len(set(map(len, shapes))) > 1:  # as when Squeeze drops a size that is stored as 1
                shapes = shapes[:1]
            values = tuple(values[position] for _, values in answers.values() if values)
            extent = Extent(tuple(shapes), values if len(values) == len(shapes) and 0 in answers else None, from_data)
            if 0 not in answers or any(-1 in shape for shape in shapes):
                signature = extent.signature
                extent = Extent(varying(signature, signature), None, from_data or -1 in shapes[0])
            elif len(set(shapes)) == 1 and extent.values is None:
                extent = Extent((shapes[0],))
            extents.append(extent)
        return extents


def _ask(op: Node, operands: list[Extent | None], world: int) -> tuple[list[Shape], list[Array] | None]:
    """The shapes of the results in one world, and their values if those are few and need no run."""
    known: dict[Tensor, Array] = {}
    view = Node(op.chef, op.operator, op.model, known, options=op.options)
    view.warnings, view.memo = op.warnings, op.memo
    images = op.chef.images if op.operator.layout == "NCHW" else ()
    for position, (tensor, extent) in enumerate(zip(op.operands, operands)):
        if tensor and extent:
            shape = extent.shapes[world % len(extent.shapes)]
            shape = to_nhwc(shape) if op.chef.role(position).name in images else shape
            view.operands[position] = seen = tensor if shape == tensor.shape else tensor.like(shape=shape)
            if extent.values:
                known[seen] = extent.values[world % len(extent.values)]
    widened = rules.widen_float16(view)
    shapes = rules.result_shapes(view)
    if images and shapes:
        return [to_nchw(shapes[0]), *shapes[1:]], None
    return shapes, None if widened else _folded(view, shapes)


def _folded(op: Node, shapes: list[Shape]) -> list[Array] | None:
    chef = op.chef
    if not chef.reads_shapes_only and not all(
        (tensor in op.known or tensor.is_constant) and tensor.size <= _MOST_FOLDED for tensor in op.inputs
    ):
        return None
    results = op.results = [tensor.like(shape=shape) for tensor, shape in zip(op.outputs, shapes)]
    if chef.side_effects or not chef.has_kernel or any(t and (-1 in t.shape or t.size > _MOST_FOLDED) for t in results):
        return None
    with suppress(NotKnown, *RULE_ERRORS), np.errstate(all="ignore"):
        chef.check(op)
        operands = [
            tensor
            and (
                np.broadcast_to(np.zeros((), tensor.type.dtype), tensor.shape)
                if chef.reads_shapes_only
                else op.value(n)
            )
            for n, tensor in enumerate(op.operands)
        ]
        absent = [None for role in chef.roles[len(operands) :] if not role.variadic]
        values = chef.prepare(op)(*operands, *absent)
        return [np.asarray(value) for value in (values if isinstance(values, list | tuple) else [values])]
    return None
