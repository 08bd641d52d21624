"""Reductions over a list of axes, and the running sum along one."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from chef.arithmetics.common import overflow
from chef.arithmetics.view import Parameters
from chef.errors import Unsupported
from chef.model import Tensor
from chef.model.types import BOOL, FLOAT32, INT8, INT16, INT32, INT64, UINT8, Array, Shape, TensorType
from chef.numerics.fixed_point import multiply_by_quantized, multiply_wide_by_quantized, quantize_multiplier
from chef.numerics.multiplier import Multiplier
from chef.ops.base import Kernel, Node
from chef.ops.common.along_axes import AlongAxes
from chef.ops.common.checks import axis_of, require_fixed, require_scales
from chef.ops.common.drawn_values import (
    LARGEST_PRODUCT,
    drawn_quantization,
    factors,
    rarely_true,
    summands,
)
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.encodings import FLOATS
from chef.ops.registry import register

_NARROW = (UINT8, INT8, INT16)
_NUMBERS = (FLOAT32, INT32, INT64, *_NARROW)

# From a matrix that has the terms of each result in a column, in the order of the input, to the results.
Reducer = Callable[[Array], Array]


def _fold(ufunc: np.ufunc, terms: Array) -> Array:
    """Strictly from first to last, so that floats round as in LiteRT. NumPy would sum a lone column pairwise."""
    if len(terms) and terms.shape[1] == 1:
        return ufunc.accumulate(terms, 0, terms.dtype)[-1].copy()
    return ufunc.reduce(np.ascontiguousarray(terms), 0, terms.dtype)


def _stored(steps: Array, result: Tensor) -> Array:
    low, high = result.type.range
    return np.minimum(np.maximum((steps + result.zero_point).astype(np.int32), low), high).astype(result.type.dtype)


def _sum_multiplier(op: Node, divisor: int) -> Multiplier:
    """The ratio of the scales, rounded and then divided by `divisor`: there is no division at run time."""
    q, shift = map(int, quantize_multiplier(op.input().scale / op.output().scale))
    room = min(divisor.bit_length() - 1, 31 + shift)
    return Multiplier((q << room) // divisor, shift - room)


def _scaled_sum(op: Node, count: int, multiplier: Multiplier) -> Reducer:
    x, result, q, shift = op.input(), op.output(), multiplier.q, multiplier.shift
    offset, gain = np.int64(count * x.zero_point), 2.0**shift if shift > 0 else 0

    def reduced(terms: Array) -> Array:
        sums = np.add.reduce(terms, 0, np.int32) - offset
        overflow.warn_in_run(op, sums, gain)
        return _stored(multiply_by_quantized(sums, q, shift), result)

    return reduced


def _drawn_axes(draw: Draw, rank: int) -> list[int]:
    """Kernels have paths of their own for the last axis, for those of an image, and for all."""
    every = list(range(rank))
    kind = draw.choice(["last", "image", "some", "all", "none"], (4, 12 if rank == 4 else 1, 16, 1, 0.3))
    if kind == "some" and rank:
        axes = draw.permutation(every)[: draw.integer(1, max(rank - 1, 1))]
        return [*axes, draw.choice(axes)] if draw.chance(0.1) else axes
    return {"last": every[-1:], "image": every[1:3], "all": every}.get(kind, [])


class Reduction(AlongAxes):
    table: str | None = "ReducerOptions"
    accepts: Sequence[TensorType] = (*_NUMBERS, BOOL)
    decided_by = True  # of booleans, one with this value settles the result

    def check(self, op: Node) -> None:
        super().check(op)
        for tensor in op.input(), op.output():
            if tensor.type == INT16 and tensor.zero_point:
                op.warn(f"LiteRT refuses {tensor}, whose zero point is {tensor.zero_point} and not 0", "refused")

    def axes(self, op: Node) -> list[int]:
        """An axis may be named twice, and a scalar ignores them all."""
        x = op.input()
        return sorted({axis_of(x, axis, operand="axis") for axis in op.integers("axis")}) if x.rank else []

    def shapes(self, op: Node) -> Shape:
        axes, sizes = self.axes(op), enumerate(op.input().shape)
        if op.options.get("keep_dims"):
            return tuple(1 if axis in axes else size for axis, size in sizes)
        return tuple(size for axis, size in sizes if axis not in axes)

    def count(self, op: Node) -> int:
        """How many terms each result has."""
        return math.prod(op.input().shape[axis] for axis in self.axes(op))

    def prepare(self, op: Node) -> Kernel:
        axes, shape, result = self.axes(op), op.input().shape, op.output()
        order = axes + [axis for axis in range(len(shape)) if axis not in axes]
        if not result.size:
            return lambda x, _: np.empty(result.shape, x.dtype)
        count = self.count(op)
        reduce, matrix = self.reducer(op, count), (count, result.size)
        return lambda x, _: reduce(x.transpose(order).reshape(matrix)).reshape(result.shape)

    def reducer(self, op: Node, count: int) -> Reducer:
        """`count` is the number of terms in each result, and may be 0."""
        raise NotImplementedError

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(0 if draw.chance(0.05) else 1)
        axes = _drawn_axes(draw, len(shape))
        x = self.drawn_terms(draw, shape, math.prod(shape[axis] for axis in set(axes)))
        named = [draw.maybe_negative(axis, len(shape)) for axis in axes]
        axis = self.drawn_axis(draw, named[0] if len(named) == 1 and draw.chance(0.4) else named)
        return Instance([x, axis], {"keep_dims": draw.option("keep_dims", [False, True])}, [self.drawn_result(draw)])

    def drawn_terms(self, draw: Draw, shape: Shape, count: int) -> Operand:
        """`count` of them make one result."""
        if draw.type == BOOL and draw.flowing is None:
            return Operand(shape, values=rarely_true(draw, shape, count) == self.decided_by)
        return Operand(shape)

    def drawn_result(self, draw: Draw) -> Operand:
        return Operand()


class Summing(Reduction):
    rounds_by = "terms"

    def check(self, op: Node) -> None:
        super().check(op)
        if op.input().type in _NARROW:
            require_scales(op.input(), op.output())

    def multiplier(self, op: Node, count: int) -> Multiplier:
        """From the sum of `count` stored values, less their zero points, to the result."""
        return _sum_multiplier(op, 1)

    def kernel_parameters(self, op: Node) -> Parameters:
        count = self.count(op)
        parameters: Parameters = {"reduced_count": count}
        if op.input().type in _NARROW and count:
            parameters |= self.multiplier(op, count).named("output") | _sum_multiplier(op, 1).named("scale_ratio")
        return parameters

    def drawn_terms(self, draw: Draw, shape: Shape, count: int) -> Operand:
        return summands(draw, shape, count) if draw.type != BOOL else super().drawn_terms(draw, shape, count)


@register
class Mean(Summing):
    """The mean over the axes. Plain integers round toward zero."""

    accepts = _NUMBERS
    versions = {INT8: 2, INT16: 3}
    frequency = 3.0

    def multiplier(self, op: Node, count: int) -> Multiplier:
        return _sum_multiplier(op, count)

    def reducer(self, op: Node, count: int) -> Reducer:
        kind = op.input().type
        if kind == FLOAT32:
            return lambda terms: _fold(np.add, terms) / np.float32(count)
        if not count:
            return lambda terms: np.zeros(terms.shape[1], terms.dtype)
        if kind in _NARROW:
            return _scaled_sum(op, count, self.multiplier(op, count))

        def truncated_mean(terms: Array) -> Array:
            total = np.add.reduce(terms, 0, np.int64)
            return ((total - np.fmod(total, count)) // count).astype(terms.dtype)

        return truncated_mean


@register
class Sum(Summing):
    """The sum over the axes."""

    versions = {INT8: 2}
    frequency = 1.5

    def reducer(self, op: Node, count: int) -> Reducer:
        if op.input().type in _NARROW and count:
            return _scaled_sum(op, count, self.multiplier(op, count))
        return lambda terms: _fold(np.add, terms)


@register
class ReduceProd(Reduction):
    """The product over the axes."""

    versions = {INT8: 2, INT16: 2}
    real_types = (*FLOATS, INT8, INT16)
    rounds_by = "result"
    decided_by = False
    frequency = 0.6

    def check(self, op: Node) -> None:
        super().check(op)
        if (x := op.input()).is_quantized:
            if x.type not in (INT8, INT16):
                raise Unsupported(f"{x} is quantized, and only int8 and int16 may be", operand=0)
            require_scales(x, op.output())

    def shapes(self, op: Node) -> Shape:
        x, scale = op.input(), op.output().scale
        if x.type in _NARROW and x.scale > 0 and scale > 0 and x.size:
            # After one factor. What further ones do depends on the data, as in any product.
            overflow.warn_if_reached(op, overflow.reach(x) * x.scale / scale ** (1 / self.count(op)))
        return super().shapes(op)

    def reducer(self, op: Node, count: int) -> Reducer:
        x, result = op.input(), op.output()
        if not x.is_quantized:
            return lambda terms: _fold(np.multiply, terms)
        if not count:
            raise Unsupported(f"{x} has no elements, and the quantized product of none is undefined", operand=0)
        # Each factor takes an equal share of the rescaling, which keeps the running product within 32 bits.
        q, shift = quantize_multiplier(x.scale / result.scale ** (1 / count))

        def product(terms: Array) -> Array:
            factors = terms.astype(np.int64) - x.zero_point
            running = factors[0]
            for factor in factors[1:]:  # each step rounds what the one before it gave
                running = multiply_wide_by_quantized(running * factor, q, shift)
            return _stored(multiply_wide_by_quantized(running, q, shift), result)

        return product

    def drawn_terms(self, draw: Draw, shape: Shape, count: int) -> Operand:
        draw.require(count <= 33 or not draw.is_quantized)  # a longer product of rounded steps has died out
        return factors(draw, shape, count) if draw.type != BOOL else super().drawn_terms(draw, shape, count)

    def drawn_result(self, draw: Draw) -> Operand:
        """With a finer scale, the running product could pass 32 bits."""
        return Operand(quant=drawn_quantization(draw, draw.type, LARGEST_PRODUCT) if draw.is_quantized else None)


class Extreme(Reduction):
    versions = {INT8: 2, INT16: 3}
    shares_quantization = True
    largest: bool

    def check(self, op: Node) -> None:
        super().check(op)
        if op.input().type in _NARROW:
            require_fixed(op)
            if op.output().scale and not op.input().is_quantized:
                op.warn(f"LiteRT refuses {op.output()}, which has a scale where {op.input()} has none", "refused")

    def reducer(self, op: Node, count: int) -> Reducer:
        x, pick = op.input(), np.fmax if self.largest else np.fmin
        if x.type == FLOAT32:
            low, high = float(np.finfo(np.float32).min), float(np.finfo(np.float32).max)
        else:
            low, high = (False, True) if x.type == BOOL else x.type.range
        if x.size and len(self.axes(op)) == x.rank and op.arithmetic == "litert":
            # Over all axes LiteRT starts from the first element, so an infinity survives, and a NaN in that place.
            return lambda terms: np.where(np.isnan(terms[0]), terms[0], pick.reduce(terms, 0))
        return lambda terms: pick.reduce(terms, 0, initial=low if self.largest else high)


register(Extreme("ReduceMax", largest=True, __doc__="The largest element over the axes."))
register(Extreme("ReduceMin", largest=False, decided_by=False, __doc__="The smallest element over the axes."))


class Logical(Reduction):
    accepts = (BOOL,)
    ufunc: np.ufunc
    frequency = 0.4

    def reducer(self, op: Node, count: int) -> Reducer:
        return lambda terms: self.ufunc.reduce(terms, 0)


register(Logical("ReduceAny", ufunc=np.logical_or, __doc__="Whether any element over the axes is true."))
register(
    Logical("ReduceAll", ufunc=np.logical_and, decided_by=False, __doc__="Whether every element over the axes is true.")
)


@register
class CumSum(AlongAxes):
    """The running sum along an axis. `exclusive` leaves each element out of its own sum."""

    accepts = (FLOAT32, INT32, INT64, INT8)
    needs_symmetry = True
    rounds_by = "terms"

    def check(self, op: Node) -> None:
        super().check(op)
        if op.input().type == INT8:
            require_scales(op.input(), op.output())
            overflow.warn_if_reached(op, overflow.reach(op.input()) * max(op.input().scale / op.output().scale, 2**19))
            if op.arithmetic == "litert":
                op.warn("LiteRT has no int8 kernel for it; the values are those of TensorFlow Lite Micro", "refused")

    def shapes(self, op: Node) -> Shape:
        if op.input("axis").is_constant:
            self.only_axis(op)
        elif op.input("axis").size != 1:
            op.warn(f"LiteRT refuses {op.input('axis')}, which must hold one axis", "refused")
        return op.input().shape

    def prepare(self, op: Node) -> Kernel:
        axis, x, result = self.only_axis(op), op.input(), op.output()
        step = -1 if op.options["reverse"] else 1
        lag = int(op.options["exclusive"])

        def running_sum(values: Array) -> Array:
            sums = np.zeros(values.shape, values.dtype)
            terms, target = (np.moveaxis(array, axis, 0)[::step] for array in (values, sums))
            np.cumsum(terms[: len(terms) - lag], 0, values.dtype, out=target[lag:])
            return sums

        if x.type != INT8:
            return lambda values, _: running_sum(values)
        q, shift = quantize_multiplier(x.scale / (2**19 * result.scale))

        def quantized(values: Array, _: Array) -> Array:
            # TFLM's sum starts from the value of a stored 0, not from zero.
            steps = running_sum(values.astype(np.int64) - x.zero_point) - x.zero_point
            return _stored(multiply_by_quantized(steps << 19, q, shift), result)

        return quantized

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(1)
        axis = draw.axis(len(shape))
        options = {name: draw.option(name, [False, True]) for name in ("exclusive", "reverse")}
        draw.require(draw.type != INT8 or shape[axis] < 32)  # the sum of more, shifted left, may pass 32 bits
        operands = [summands(draw, shape, shape[axis]), self.drawn_axis(draw, axis)]
        return Instance(operands, options, tolerated=["refused"] if draw.type == INT8 else [])
