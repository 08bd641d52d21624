"""The same values or bits in another type, the parts of complex numbers, and sparse constants made dense."""

from typing import Any

import numpy as np

from chef.errors import Invalid, Unsupported
from chef.model import small_floats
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
from chef.ops.base import Context, Kernel, Node, OpChef
from chef.ops.common.checks import FLOAT8, WORDS
from chef.ops.common.elementwise import Elementwise
from chef.ops.common.movement import Movement
from chef.ops.registry import register

_INTEGERS = (INT8, UINT8, INT16, UINT16, INT32, UINT32, INT64)
_PACKED = (INT4, UINT4, INT2)


@register
class Cast(Elementwise):
    """The stored values in the type that the result declares, or else in out_data_type.

    Floats are cut toward zero and saturate, and NaN gives the highest integer (in TFLM, 0). Integers wrap. Complex
    numbers give their real part.
    """

    accepts = (FLOAT32, FLOAT16, BFLOAT16, FLOAT64, *_INTEGERS, *_PACKED, BOOL, COMPLEX64)
    derived = ("in_data_type", "out_data_type")
    converts = exact = True
    versions = {UINT32: 2, INT8: 3, UINT16: 4, FLOAT16: 5, FLOAT64: 5, BFLOAT16: 7, INT2: 8, UINT4: 8}
    versions |= dict.fromkeys(FLOAT8, 9)

    def types(self, op: Node) -> TensorType:
        if kind := op.declared_type() or TensorType.__members__.get(op.options["out_data_type"]):
            return kind
        raise Invalid(f"out_data_type is {op.options['out_data_type']}, which is no type", option="out_data_type")

    def derive(self, op: Node) -> dict[str, Any]:
        return {"in_data_type": op.input().type.name, "out_data_type": op.output().type.name}

    def check(self, op: Node) -> None:
        super().check(op)
        x, result = op.input(), op.output()
        if result.type not in self.accepts or (result.type in _PACKED and x.type not in (FLOAT32, FLOAT16)):
            raise Unsupported(f"there is no kernel from {x} to {result}")

    def version(self, op: Node) -> int:
        kinds = op.input().type, op.output().type
        if kinds[0] in _PACKED and kinds[1] != FLOAT32:
            return 10
        return 6 if kinds == (INT4, FLOAT32) else max(self.versions.get(kind, 1) for kind in kinds)

    def plain(self, op: Node) -> Kernel:
        source, target = op.input().type, op.output().type
        if target == COMPLEX64:
            return lambda x: x.astype(np.complex64)
        if target == FLOAT16:
            return lambda x: x.real.astype(np.float32).astype(np.float16)
        if target.is_integer and source.dtype.kind in "fc":
            for_nan = target.dtype.type(0 if op.arithmetic == "tflm" else target.range[1])
            return lambda x: np.where(np.isnan(x.real), for_nan, _saturated(x.real, target))
        return lambda x: x.real.astype(target.dtype)

    def build(self, ctx: Context) -> None:
        ctx.build_options()
        if ctx.tflchef and not ctx.chefop.HasField("cast_options"):
            ctx.tflop.options = None  # tflchef names the table's type, and writes no table


def _saturated(reals: Array, kind: TensorType) -> Array:
    low, high = kind.range
    wide = reals.astype(np.float64)
    # The highest int64 is no float64, and the one after it is.
    return np.where(wide < float(high + 1), np.maximum(wide, low).astype(kind.dtype), kind.dtype.type(high))


@register
class Bitcast(OpChef):
    """The same bytes in the type that the result declares. A narrower type adds a last dimension; a wider takes it."""

    accepts = (*WORDS, COMPLEX128)
    real_types = (FLOAT32,)
    rounds_by = "result"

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

    def prepare(self, op: Node) -> Kernel:
        source, target, shape = op.input().type, op.output().type, op.output().shape

        def run(x: Array) -> Array:
            stored = (small_floats.to_bits(x, source) if source in small_floats.SMALL_FLOATS else x).ravel()
            if target in small_floats.SMALL_FLOATS:
                return small_floats.from_bits(stored.view(f"u{target.bits // 8}"), target).reshape(shape)
            return stored.view(target.dtype).reshape(shape)

        return run


class ComplexPart(Elementwise):
    accepts = (COMPLEX64, COMPLEX128)

    def types(self, op: Node) -> TensorType:
        return FLOAT64 if op.input().type == COMPLEX128 else FLOAT32


register(ComplexPart("Real", function=np.real, __doc__="The real part of complex numbers."))
register(ComplexPart("Imag", function=np.imag, __doc__="The imaginary part of complex numbers."))
register(ComplexPart("ComplexAbs", function=np.abs, __doc__="The magnitude of complex numbers."))


@register
class Densify(Movement):
    """A sparse constant, with zeros where it stores nothing."""

    accepts = (FLOAT32, FLOAT16, INT8)
    densifies = True

    def check(self, op: Node) -> None:
        super().check(op)
        if not (op.input().is_constant and op.input().sparsity):
            op.warn(f"{op.input()} is no sparse constant, and LiteRT refuses it", "refused")

    def prepare(self, op: Node) -> Kernel:
        return lambda x: x  # every constant reaches a kernel dense
