"""The same values or bits in another type, the parts of complex numbers, and sparse constants made dense."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from chef.errors import Invalid, Unsupported
from chef.model import Tensor, small_floats
from chef.model.types import (
    BFLOAT16,
    BOOL,
    COMPLEX64,
    COMPLEX128,
    FLOAT16,
    FLOAT32,
    FLOAT64,
    INT2,
    INT4,
    INT8,
    INT16,
    INT32,
    INT64,
    UINT4,
    UINT8,
    UINT16,
    UINT32,
    Array,
    Shape,
    TensorType,
)
from chef.ops.base import Context, Node, OpChef
from chef.ops.common.checks import FLOAT8, WORDS
from chef.ops.common.drawn_sparsity import sparse_constant
from chef.ops.common.drawn_values import drawn_conversion, multiples, signs
from chef.ops.common.elementwise import Elementwise, described
from chef.ops.common.movement import Movement
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.registry import register
from chef.ops.roles import Domain

_INTEGERS = (INT8, UINT8, INT16, UINT16, INT32, UINT32, INT64)
_PACKED = (INT4, UINT4, INT2)


@register
class Cast(Elementwise):
    """The stored values in the type that the result declares, or else in out_data_type."""

    accepts = (FLOAT32, FLOAT16, BFLOAT16, FLOAT64, *_INTEGERS, *_PACKED, BOOL, COMPLEX64)
    derived = ("in_data_type", "out_data_type")
    converts = exact = True
    versions = {UINT32: 2, INT8: 3, UINT16: 4, FLOAT16: 5, FLOAT64: 5, BFLOAT16: 7, INT2: 8, UINT4: 8}
    versions |= dict.fromkeys(FLOAT8, 9)
    frequency = 1.5

    def types(self, op: Node) -> TensorType:
        if kind := op.declared_type() or TensorType.__members__.get(op.options["out_data_type"]):
            return kind
        raise Invalid(f"out_data_type is {op.options['out_data_type']}, which is no type", option="out_data_type")

    def derive(self, op: Node) -> dict[str, Any]:
        return {"in_data_type": op.input().type.name, "out_data_type": op.output().type.name}

    def check(self, op: Node) -> None:
        super().check(op)
        x, result = op.input(), op.output()
        if result.type not in self.accepts or not _has_kernel(x.type, result.type):
            raise Unsupported(f"there is no kernel from {x} to {result}")

    def version(self, op: Node) -> int:
        kinds = op.input().type, op.output().type
        if kinds[0] in _PACKED and kinds[1] != FLOAT32:
            return 10
        return 6 if kinds == (INT4, FLOAT32) else max(self.versions.get(kind, 1) for kind in kinds)

    def plain(self, op: Node, x: Array) -> Array:
        """To an integer, floats are cut toward zero and saturate, and NaN gives the highest; integers wrap. To bool,
        all but 0 is true. To a float, values are rounded to the nearest, and to float16 by way of float32. Complex
        numbers give their real part. Scales and zero points do not count.

        Upstream: copyCast in kernels/cast.cc.
        """
        target = op.output().type
        if target == COMPLEX64:
            return x.astype(np.complex64)
        if target == FLOAT16:
            return x.real.astype(np.float32).astype(np.float16)
        return _saturated(x.real, target) if target.is_integer and x.dtype.kind in "fc" else x.real.astype(target.dtype)

    def draw(self, draw: Draw) -> Instance:
        """Types that no Python backend can pass are constants, or are cast on to float32."""
        hidden = (BFLOAT16, *_PACKED)
        kinds = [kind for kind in self.accepts if kind not in hidden or draw.flowing is None]
        source, target = drawn_conversion(draw, (pair for pair in product(kinds, kinds) if _has_kernel(*pair)))
        shape, domain = draw.input_shape(may_be_empty=True), _drawn_common_range(draw, source, target)
        values = None
        if source == BFLOAT16 or (target == BOOL and source != BOOL and draw.flowing is None):
            # Quarters, which bfloat16 holds and a cast by way of an integer would lose; and zeros.
            values = multiples(draw, shape, 1 if source.is_integer else 0.25, 1 if target == BOOL else 8)
            is_unsigned = any(kind.is_integer and not kind.range[0] for kind in (source, target))
            values = np.abs(values) if is_unsigned else values

        def widen(results: list[Tensor]) -> object:
            return draw.operator("Cast", Instance(results, results=[Operand(type=FLOAT32)]))

        x = Operand(shape, source, domain, values, constant=source in hidden or None, scaled=False)
        return Instance([x], results=[Operand(type=target, scaled=False)], after=widen if target in hidden else None)

    def build(self, ctx: Context) -> None:
        ctx.build_options()
        if ctx.tflchef and not ctx.chefop.HasField("cast_options"):
            ctx.tflop.options = None  # tflchef names the table's type, and writes no table


def _has_kernel(source: TensorType, target: TensorType) -> bool:
    return target not in _PACKED or source in (FLOAT32, FLOAT16)


def _drawn_common_range(draw: Draw, source: TensorType, target: TensorType) -> Domain | None:
    """Of values that both types hold: C leaves the cast of other floats undefined."""
    integers = [kind for kind in (source, target) if kind.is_integer]
    if not integers or BOOL in (source, target):
        return None
    reach = 2**62 if len(integers) == 2 else 2**14 if FLOAT16 in (source, target) else 2**19
    reach = reach if draw.flowing is not None else draw.choice([100, reach])
    lows, highs = zip((-reach, reach), *(kind.range for kind in integers))
    return Domain(max(lows), min(highs))


def _saturated(reals: Array, kind: TensorType) -> Array:
    low, high = kind.range
    wide = reals.astype(np.float64)
    # The highest int64 is no float64, and the one after it is. NaN is not below it.
    return np.where(wide < float(high + 1), np.maximum(wide, low).astype(kind.dtype), kind.dtype.type(high))


@register
class Bitcast(OpChef):
    """The same bytes in the type that the result declares. A narrower type adds a last dimension; a wider takes it."""

    accepts = (*WORDS, COMPLEX128)
    real_types = (FLOAT32,)
    rounds_by = "result"
    frequency = 0.4

    @cached_property
    def drawn_precisions(self) -> Sequence[str]:
        """Not every byte is a bool."""
        return [name for name in super().drawn_precisions if name != "bool"]

    def types(self, op: Node) -> TensorType:
        if kind := op.declared_type():
            return kind
        raise Invalid(f'its result "{op.output().name}" must declare a type')

    def check(self, op: Node) -> None:
        super().check(op)
        if op.output().type not in self.accepts:
            raise Unsupported(f"there is no kernel from {op.input()} to {op.output()}")

    def shapes(self, op: Node) -> Shape:
        x, kind = op.input(), op.output().type
        if x.type.bits >= kind.bits:
            return x.shape if x.type.bits == kind.bits else (*x.shape, x.type.bits // kind.bits)
        if x.shape[-1:] != (parts := kind.bits // x.type.bits,):
            raise Invalid(f"the last dimension of {x} must be {parts}, to make up one {kind}", operand=0)
        return x.shape[:-1]

    def definition(self, op: Node, x: Array) -> Array:
        """The result has the bytes of the input, in the same order. Values are little-endian.

        Upstream: Eval in kernels/bitcast.cc.
        """
        source, target, shape = op.input().type, op.output().type, op.output().shape
        stored = (small_floats.to_bits(x, source) if source in small_floats.SMALL_FLOATS else x).ravel()
        if target in small_floats.SMALL_FLOATS:
            return small_floats.from_bits(stored.view(f"u{target.bits // 8}"), target).reshape(shape)
        return stored.view(target.dtype).reshape(shape)

    def draw(self, draw: Draw) -> Instance:
        kinds = [TensorType(name.upper()) for name in self.drawn_precisions]
        source, target = drawn_conversion(draw, product(kinds, kinds))
        shape, parts = draw.input_shape(0, 5), target.bits // source.bits
        if parts > 1 and draw.flowing is None:
            shape = (*shape, parts)
        draw.require(parts <= 1 or shape[-1:] == (parts,))
        if not (floats := [np.finfo(kind.dtype).dtype for kind in (source, target) if not kind.is_integer]):
            x = Operand(shape, source, Domain(*source.range) if source.bits < 64 else Domain(0, 2**62), scaled=False)
        else:  # numbers of the narrowest float that are near 1 make up ordinary wider ones too
            narrowest = min(floats, key=lambda dtype: dtype.itemsize)
            count = math.prod(shape) * source.dtype.itemsize // narrowest.itemsize
            numbers = (signs(draw, (count,)) * draw.array((count,), 500, 1990) / 1000).astype(narrowest)
            x = Operand(shape, source, values=numbers.view(source.dtype).reshape(shape), scaled=False)
        return Instance([x], results=[Operand(type=target, scaled=False)])


class ComplexPart(Elementwise):
    accepts = (COMPLEX64, COMPLEX128)
    frequency = 0.3

    def types(self, op: Node) -> TensorType:
        return FLOAT64 if op.input().type == COMPLEX128 else FLOAT32


_SOURCE = "in kernels/complex_support.cc"
_REAL = described("The real part of complex numbers.", "result = a, for the input a + bi.", f"EvalReal {_SOURCE}")
_IMAG = described("The imaginary part of complex numbers.", "result = b, for the input a + bi.", f"EvalImag {_SOURCE}")
_ABS = described(
    "The magnitude of complex numbers.", "result = C's hypot(a, b), for the input a + bi.", f"EvalAbs {_SOURCE}"
)

register(ComplexPart("Real", function=np.real, __doc__=_REAL))
register(ComplexPart("Imag", function=np.imag, __doc__=_IMAG))
register(ComplexPart("ComplexAbs", function=np.abs, __doc__=_ABS))


@register
class Densify(Movement):
    """A sparse constant, with zeros where it stores nothing."""

    accepts = (FLOAT32, FLOAT16, INT8)
    densifies = True
    frequency = 0.5

    def definition(self, op: Node, x: Array) -> Array:
        """The result has each stored value at its place, and a stored 0 elsewhere.

        Upstream: reference_ops::Densify.
        """
        return x  # every constant reaches a kernel dense

    def draw(self, draw: Draw) -> Instance:
        """Mostly with a reader, since delegates make a constant dense only for the operator that uses it."""
        draw.require(draw.flowing is None)

        def read(results: list[Tensor]) -> None:
            if draw.type != FLOAT32:
                results = draw.operator("Dequantize", Instance(results))
            other = Operand(results[0].shape, FLOAT32, constant=False)
            draw.operator("Add", Instance([other, *results], results=[Operand(type=FLOAT32)]))

        return Instance([sparse_constant(draw)], after=read if draw.chance(0.8) else None)
