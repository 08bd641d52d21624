"""Weighted ops as kernels that can also go on a plan's tape, with the weights that they have laid out."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from chef.arithmetics.common import overflow
from chef.fast.blas import exact_dtype
from chef.fast.finishing import Finish
from chef.fast.products import Product, Sliding
from chef.fast.requantize import folded
from chef.fast.tape import AT_ONCE, NeedsDefinition, Tape
from chef.fast.values import Held, Padded, Value
from chef.model.types import Array, Shape
from chef.numerics.requantize import Requantizer
from chef.ops.base import Kernel, Node


class Layer:
    def __init__(self, op: Node, definition: Kernel) -> None:
        self.definition, self.lead, self.shape = definition, op.chef.lead, op.output().shape

    def record(self, tape: Tape, operands: list[Any]) -> list[Value]:
        raise NotImplementedError

    def __call__(self, *operands: Array | None) -> Array:
        try:
            return self.record(AT_ONCE, [None if x is None else Held(x) for x in operands])[0].stored(AT_ONCE)
        except NeedsDefinition:
            return self.definition(*operands)


class FloatLayer(Layer):
    """Where nothing can overflow, the order of a sum matters little, and no infinity needs a clamp."""

    def __init__(
        self, op: Node, definition: Kernel, product: Product, finish: Finish, may_overflow: Callable[[Array], bool]
    ) -> None:
        super().__init__(op, definition)
        self._product, self._finish, self._may_overflow = product, finish, may_overflow

    def record(self, tape: Tape, operands: list[Any]) -> list[Value]:
        inner, margins = _without_margins(operands[self.lead], 0, self._product)
        tape.call(self._guard, x := inner.stored(tape))
        return [Held(self._product(tape, x, margins, self._finish).reshape(self.shape))]

    def _guard(self, x: Array) -> None:
        if self._may_overflow(x):
            raise NeedsDefinition


class IntegerLayer(Layer):
    def __init__(
        self, op: Node, definition: Kernel, product: Product, zero_point: int, requantize: "Requantization"
    ) -> None:
        super().__init__(op, definition)
        self._product, self._zero_point, self._requantize = product, zero_point, requantize

    def record(self, tape: Tape, operands: list[Any]) -> list[Value]:
        product, requantize = self._product, self._requantize
        inner, margins = _without_margins(operands[self.lead], self._zero_point, product)
        # An input that is copied in any case is centred in the narrowest type that holds it.
        is_copied = (isinstance(product, Sliding) and product.windows.padded != product.windows.sizes) or margins
        is_narrow = is_copied and inner.dtype.itemsize == 1 and abs(self._zero_point) < 256
        x = inner.centred(tape, self._zero_point, np.dtype(np.int16) if is_narrow else product.dtype)
        made = product(tape, x, margins, requantize.finish).reshape(self.shape)
        return [requantize.held(made) if requantize.finish else requantize(tape, made)]


class IntegerMatrices(Layer):
    """A BatchMatMul. Both operands may vary, so only their types bound the sums."""

    def __init__(self, op: Node, definition: Kernel, depth: int, requantizer: Requantizer) -> None:
        super().__init__(op, definition)
        largest = math.prod(map(overflow.reach, op.inputs)) * depth
        self._op, self._dtype = op, exact_dtype(largest)
        self._requantize = Requantization(requantizer, np.zeros(1, np.int64), np.full(1, float(largest)))
        self._gain = requantizer.largest_scaled(np.ones(1))
        self._may_overflow = largest * self._gain >= overflow.LIMIT

    def record(self, tape: Tape, operands: list[Any]) -> list[Value]:
        op, matrices = self._op, []
        for operand, tensor, option in zip(operands, op.inputs, ("adj_x", "adj_y")):
            centred = operand.held(tape, tensor.zero_point).converted(tape, tensor.zero_point, self._dtype)
            centred = tape.contiguous(centred, self._dtype)
            matrices.append(centred.swapaxes(-1, -2) if op.options[option] else centred)
        tape.call(np.matmul, *matrices, sums := tape.buffer(self.shape, self._dtype))
        if self._may_overflow:
            tape.call(overflow.warn_in_run, op, sums, self._gain)
        return [self._requantize(tape, sums)]


class Requantization:
    def __init__(self, requantizer: Requantizer, bias: Array, largest_sums: Array) -> None:
        self._requantizer, self._bias = requantizer, bias
        self.finish = folded(requantizer, bias, largest_sums)

    def held(self, steps: Array) -> Held:
        """What `finish` has made."""
        return Held(steps, self._requantizer.dtype, self._requantizer.zero_point)

    def __call__(self, tape: Tape, sums: Array) -> Held:
        """Of all the sums at once, in the shape of the result."""
        if self.finish:
            return self.held(self.finish.whole(tape, sums))
        tape.call(self._by_definition, sums, result := tape.buffer(sums.shape, self._requantizer.dtype))
        return Held(result)

    def _by_definition(self, sums: Array, result: Array) -> None:
        result[...] = self._requantizer.apply(sums.astype(np.int64) + self._bias)


def _without_margins(x: Value, zero_point: int, product: Product) -> tuple[Value, Shape]:
    """Margins of zeros around the spatial axes are more padding."""
    if isinstance(x, Padded) and isinstance(product, Sliding):
        batch, *spatial, channels = x.margins
        if x.fill == zero_point and batch == channels == (0, 0):
            return x.inner, tuple(before for before, _ in spatial)
    return x, ()
