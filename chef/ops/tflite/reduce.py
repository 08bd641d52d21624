"""Reductions over a list of axes, and the running sum along one."""

import math
from collections.abc import Sequence

import numpy as np

from chef.arithmetics.common import overflow
from chef.arithmetics.view import Parameters
from chef.errors import Unsupported
from chef.model import Tensor
from chef.model.types import BOOL, FLOAT32, INT8, INT16, INT32, INT64, UINT8, Array, Shape, TensorType
from chef.numerics.fixed_point import multiply_wide_by_quantized, wrap32
from chef.numerics.multiplier import Multiplier
from chef.ops.base import Kernel, Node
from chef.ops.common.along_axes import AlongAxes
from chef.ops.common.checks import axis_of, finite_range, require_fixed, require_scales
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


def _in_order(ufunc: np.ufunc, terms: Array) -> Array:
    """Combines each column from first to last, which decides how floats round."""
    return ufunc.accumulate(terms, 0, terms.dtype)[-1] if len(terms) else ufunc.reduce(terms, 0, terms.dtype)


def _stored(steps: Array, result: Tensor) -> Array:
    return np.clip(wrap32(steps + result.zero_point), *result.type.range).astype(result.type.dtype)


def _sum_multiplier(op: Node, divisor: int) -> Multiplier:
    """The ratio of the scales, rounded and then divided by `divisor`: there is no division at run time."""
    q, shift = Multiplier.of(op.input().scale / op.output().scale)
    room = min(divisor.bit_length() - 1, 31 + shift)
    return Multiplier((q << room) // divisor, shift - room)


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
    defined_by: Sequence[str] = ("definition", "reduced")

    def definition(self, op: Node, x: Array, axis: Array) -> Array:
        """The terms of a result are the n elements of the input that differ only along the named axes.

        A negative axis counts from the end, an axis may be named twice, and a scalar ignores them all. With
        `keep_dims` the axes stay, with the size 1.
        """
        axes, result = self.axes(op), op.output()
        if not result.size:
            return np.empty(result.shape, x.dtype)
        terms = np.moveaxis(x, axes, range(len(axes))).reshape(self.count(op), result.size)
        return self.reduced(op, terms).reshape(result.shape)

    def reduced(self, op: Node, terms: Array) -> Array:
        """A result for each column, which has its terms in the order of the input. There may be none."""
        raise NotImplementedError

    def axes(self, op: Node) -> list[int]:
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
    defined_by = ("definition", "reduced", "quantized")

    def quantized(self, op: Node, terms: Array) -> Array:
        """uint8, int8 and int16: result = rescale(sum of (term - z_input), M) + z_result, held within the type.
        The sum wraps in 32 bits. Without terms, the result is a stored 0. A run warns if the rescaling overflows.

        Upstream: reference_ops::QuantizedMeanOrSum.
        """
        if not len(terms):
            return np.zeros(terms.shape[1], terms.dtype)
        sums = terms.sum(0, np.int32).astype(np.int64) - len(terms) * op.input().zero_point
        multiplier = self.multiplier(op, len(terms))
        overflow.warn_in_run(op, sums, multiplier.gain if multiplier.shift > 0 else 0)
        return _stored(op.arithmetic.rescale(sums, multiplier), op.output())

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

    def reduced(self, op: Node, terms: Array) -> Array:
        """result = (sum of the terms) / n. Floats are added in the order of the input, and give NaN if n is 0.
        int32 and int64 are added in 64 bits, round toward zero, and give 0 if n is 0.

        The quantized types have the division in their multiplier M. With s_input / s_result = q * 2^(shift - 31) and
        k = min(floor(log2(n)), 31 + shift), M = floor(q * 2^k / n) * 2^(shift - k - 31).

        Upstream: reference_ops::Mean.
        """
        if op.input().type in _NARROW:
            return self.quantized(op, terms)
        if op.input().type == FLOAT32:
            return _in_order(np.add, terms) / np.float32(len(terms))
        total, count = terms.sum(0, np.int64), max(len(terms), 1)
        return ((total - np.fmod(total, count)) // count).astype(terms.dtype)


@register
class Sum(Summing):
    """The sum over the axes."""

    versions = {INT8: 2}
    frequency = 1.5

    def reduced(self, op: Node, terms: Array) -> Array:
        """result = sum of the terms, in the order of the input, or 0 if there are none. int32 and int64 wrap, and
        booleans give their or. The quantized types have the multiplier M = s_input / s_result.

        Upstream: reference_ops::ReduceGeneric.
        """
        return self.quantized(op, terms) if op.input().type in _NARROW else _in_order(np.add, terms)


@register
class ReduceProd(Reduction):
    """The product over the axes."""

    versions = {INT8: 2, INT16: 2}
    real_types = (*FLOATS, INT8, INT16)
    rounds_by = "result"
    decided_by = False
    frequency = 0.6
    defined_by = ("definition", "reduced", "quantized")

    def reduced(self, op: Node, terms: Array) -> Array:
        """result = product of the terms, in the order of the input, or 1 if there are none. Integers without a scale
        wrap, and booleans give their and.

        Upstream: reference_ops::ReduceGeneric.
        """
        return self.quantized(op, terms) if op.input().is_quantized else _in_order(np.multiply, terms)

    def quantized(self, op: Node, terms: Array) -> Array:
        """Quantized int8 and int16: each term takes an equal share of the rescaling, M = s_input / s_result^(1/n).
        p starts as the first term less z_input, and each further term makes it wide(p * (term - z_input), M).
        result = wide(p, M) + z_result, held within the type. n must not be 0.

        wide(a, M) = a * M, with M rounded to 15 bits, and the product rounded once with ties toward +infinity.

        Upstream: reference_ops::QuantizedReduceProd.
        """
        x, result = op.input(), op.output()
        multiplier = Multiplier.of(x.scale / result.scale ** (1 / len(terms)))
        steps = terms.astype(np.int64) - x.zero_point
        product = steps[0]
        for factor in steps[1:]:
            product = multiply_wide_by_quantized(product * factor, *multiplier)
        return _stored(multiply_wide_by_quantized(product, *multiplier), result)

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

    def prepare(self, op: Node) -> Kernel:
        if (x := op.input()).is_quantized and op.output().size and not x.size:
            raise Unsupported(f"{x} has no elements, and the quantized product of none is undefined", operand=0)
        return super().prepare(op)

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

    def reduced(self, op: Node, terms: Array) -> Array:
        """The search starts from the finite value of the type that is furthest the other way. That is the result if
        no term beats it, which NaN never does. Stored values are compared, so the result needs the scale and zero
        point of the input.
        """
        if (kind := op.input().type) == BOOL:
            return (np.logical_or if self.largest else np.logical_and).reduce(terms, 0)
        lowest, highest = finite_range(kind)
        return np.fmax.reduce(terms, 0, initial=lowest) if self.largest else np.fmin.reduce(terms, 0, initial=highest)

    def check(self, op: Node) -> None:
        super().check(op)
        if (x := op.input()).type in _NARROW:
            require_fixed(op)
            if op.output().scale and not x.is_quantized:
                op.warn(
                    f"{op.arithmetic.runtime} refuses {op.output()}, which has a scale where {x} has none", "refused"
                )


def _described(summary: str, formula: str) -> str:
    return f"{summary}\n\n{formula}\n\nUpstream: reference_ops::ReduceGeneric."


_MAX = _described("The largest element over the axes.", "result = the largest of the terms.")
_MIN = _described("The smallest element over the axes.", "result = the smallest of the terms.")
register(Extreme("ReduceMax", largest=True, __doc__=_MAX))
register(Extreme("ReduceMin", largest=False, decided_by=False, __doc__=_MIN))


class Logical(Reduction):
    accepts = (BOOL,)
    frequency = 0.4
    defined_by: Sequence[str] = ("definition",)

    def reduced(self, op: Node, terms: Array) -> Array:
        return (np.logical_or if self.decided_by else np.logical_and).reduce(terms, 0)


_ANY = _described(
    "Whether any element over the axes is true.", "result = the or of the terms; false if there are none."
)
_ALL = _described(
    "Whether every element over the axes is true.", "result = the and of the terms; true if there are none."
)
register(Logical("ReduceAny", __doc__=_ANY))
register(Logical("ReduceAll", decided_by=False, __doc__=_ALL))


@register
class CumSum(AlongAxes):
    """The running sum along an axis. `exclusive` leaves each element out of its own sum."""

    accepts = (FLOAT32, INT32, INT64, INT8)
    needs_symmetry = True
    rounds_by = "terms"
    defined_by = ("definition", "quantized")

    def definition(self, op: Node, x: Array, axis: Array) -> Array:
        """result[i] = input[0] + ... + input[i] along the axis, added in that order. With `exclusive` the sum ends at
        input[i - 1], and with `reverse` it starts from the far end. int32 and int64 wrap.

        Upstream: reference_ops::CumSum.
        """
        return (self.quantized if op.input().type == INT8 else self.running_sums)(op, x, axis.item())

    def quantized(self, op: Node, x: Array, axis: int) -> Array:
        """int8: the terms are input - z_input, and their sum starts from -z_input, not from 0. With
        M = s_input / (2^19 * s_result), result = rescale(sum * 2^19, M) + z_result, held within the type.
        """
        zero_point, result = op.input().zero_point, op.output()
        sums = self.running_sums(op, x.astype(np.int64) - zero_point, axis) - zero_point
        multiplier = Multiplier.of(op.input().scale / (2**19 * result.scale))
        return _stored(op.arithmetic.rescale(wrap32(sums << 19), multiplier), result)

    def running_sums(self, op: Node, x: Array, axis: int) -> Array:
        step = -1 if op.options["reverse"] else 1
        terms = x.swapaxes(0, axis)[::step]
        if op.options["exclusive"]:
            terms = np.concatenate([np.zeros_like(terms[:1]), terms[:-1]])
        return terms.cumsum(0, x.dtype)[::step].swapaxes(0, axis)

    def check(self, op: Node) -> None:
        super().check(op)
        if op.input().type == INT8:
            require_scales(op.input(), op.output())
            overflow.warn_if_reached(op, overflow.reach(op.input()) * max(op.input().scale / op.output().scale, 2**19))

    def shapes(self, op: Node) -> Shape:
        if op.input("axis").is_constant:
            self.only_axis(op)
        elif op.input("axis").size != 1:
            op.warn(f"{op.arithmetic.runtime} refuses {op.input('axis')}, which must hold one axis", "refused")
        return op.input().shape

    def prepare(self, op: Node) -> Kernel:
        self.only_axis(op)
        return super().prepare(op)

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(1)
        axis = draw.axis(len(shape))
        options = {name: draw.option(name, [False, True]) for name in ("exclusive", "reverse")}
        draw.require(draw.type != INT8 or shape[axis] < 32)  # the sum of more, shifted left, may pass 32 bits
        operands = [summands(draw, shape, shape[axis]), self.drawn_axis(draw, axis)]
        return Instance(operands, options, tolerated=["refused"] if draw.type == INT8 else [])
