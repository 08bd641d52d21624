"""StableHLO's sort."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from chef import limits
from chef.errors import Invalid, count
from chef.model import Quantization
from chef.model.types import BOOL, INT32, Array, Shape, TensorType
from chef.ops.base import Kernel, Node, OpChef
from chef.ops.common.checks import axis_of, same_shape
from chef.ops.common.drawn_values import few_values, picked
from chef.ops.drawing import Draw, Instance, Operand, given
from chef.ops.encodings import FLOATS
from chef.ops.registry import register
from chef.ops.stablehlo.bodies import Body, body_of, require_passing, signature
from chef.ops.stablehlo.drawn_bodies import drawn_comparator
from chef.ops.stablehlo.reduction import StablehloReduce

_COMPARATOR = "comparator_subgraph_index"


def _bitonic_masks(length: int) -> Iterator[int]:
    """A row is sorted once, for each of these in turn, the elements at i and i ^ mask have been put in order."""
    for level in range(max(length - 1, 0).bit_length()):
        yield (2 << level) - 1
        yield from (1 << bit for bit in reversed(range(level)))


@register
class StablehloSort(OpChef):
    """Sorts tensors of one shape together along `dimension`, by the graph `comparator`."""

    operands = ("inputs*",)
    results = ("outputs*",)
    accepts = StablehloReduce.accepts
    real_types = FLOATS
    drawn_precisions = StablehloReduce.drawn_precisions
    exact = stepwise = True
    rounds_by = "result"
    frequency = 0.2

    def definition(self, op: Node, *inputs: Array, comparator: Body) -> list[Array]:
        """Each row along `dimension` is permuted, in the same way in all inputs, so that a comes before b wherever
        comparator(a of input 0, b of input 0, a of input 1, b of input 1, ...) is true. A negative `dimension` counts
        from the end.

        Where neither comes first they keep their order, which the specification asks only if `is_stable` is set. If
        the comparator is no strict weak order, as < is not with a NaN, the result is an unspecified permutation.

        Upstream: stablehlo.sort in the StableHLO specification.
        """
        dim = op.options["dimension"]
        rows = [np.moveaxis(x, dim, -1) for x in inputs]
        if not rows[0].size:
            return list(inputs)
        flat, places = [row.ravel() for row in rows], np.arange(length := rows[0].shape[-1])
        order = np.arange(rows[0].size).reshape(-1, length)
        # A sorting network can compare many pairs in one call.
        for mask in _bitonic_masks(length):
            left = places[(places < places ^ mask) & (places ^ mask < length)]
            pair = order[:, left], order[:, left ^ mask]
            earlier, later = np.minimum(*pair), np.maximum(*pair)
            (overtakes,) = comparator(*(x[each] for x in flat for each in (later, earlier)))
            order[:, left] = np.where(overtakes, later, earlier)
            order[:, left ^ mask] = np.where(overtakes, earlier, later)
        return [np.moveaxis(x[order].reshape(rows[0].shape), -1, dim) for x in flat]

    def types(self, op: Node) -> list[TensorType]:
        if len(op.results) != len(op.operands):
            raise Invalid(f"it has {count(len(op.operands), 'input')} and {count(len(op.results), 'output')}")
        return [x.type for x in op.inputs]

    def check(self, op: Node) -> None:
        super().check(op)
        takes, (answer,) = signature(op, _COMPARATOR, 2 * len(op.operands), 1)
        for position, parameter in enumerate(takes):
            op.require_type(position // 2, *self.accepts)
            require_passing(_COMPARATOR, op.input(position // 2), parameter)
        if answer.type != BOOL:
            raise Invalid(f"its comparator gives {answer}, and must give a bool", option=_COMPARATOR)

    def shapes(self, op: Node) -> Shape:
        axis_of(op.input(), op.options["dimension"], option="dimension")
        return same_shape(op)

    def prepare(self, op: Node) -> Kernel:
        x = op.input()
        limits.check_tensor_bytes(8 * x.size, f"the places of {x}")
        comparisons = x.size // 2 * len([*_bitonic_masks(x.shape[op.options["dimension"]])])
        return partial(self.definition, op, comparator=body_of(op, _COMPARATOR, comparisons))

    def quantization(self, op: Node, position: int) -> Quantization | None:
        return op.input(position).quant

    def draw(self, draw: Draw) -> Instance:
        """Only a stable sort has a second input, which shows the order of equal keys."""
        shape, is_stable = draw.input_shape(1, 4), draw.option("is_stable", (True, False))
        has_ties = draw.flowing is None and draw.chance()
        operands = [Operand(shape, values=picked(draw, few_values(draw, 8), shape) if has_ties else None)]
        if is_stable and draw.chance(0.7):
            operands.append(given(np.arange(math.prod(shape)).reshape(shape), INT32))
        comparator = drawn_comparator(draw, [draw.type, INT32][: len(operands)])
        options = {"dimension": draw.axis(len(shape)), "is_stable": is_stable, _COMPARATOR: comparator}
        return Instance(operands, options, len(operands))
