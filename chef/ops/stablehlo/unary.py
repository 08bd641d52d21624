"""StableHLO's functions of one number."""

import numpy as np

from chef.errors import Invalid, Unsupported, quoted
from chef.model.types import COMPLEX128, FLOAT16, INT8, INT16, INT32, INT64, UINT64, Array, TensorType
from chef.ops.base import Node
from chef.ops.common.checks import INTEGERS
from chef.ops.registry import register
from chef.ops.roles import POSITIVE
from chef.ops.stablehlo.elementwise import COMPLEX, FLOATS, Specified
from chef.ops.tflite.casts import Cast
from chef.ops.tflite.unary import Exp, Rounding, Wave


@register
class StablehloAbs(Specified):
    """The absolute value; of a complex number, its magnitude as a float."""

    plain_types = (*FLOATS, *COMPLEX, INT8, INT16, INT32, INT64)

    def types(self, op: Node) -> TensorType:
        kind = op.input().type
        return dict(zip(COMPLEX, FLOATS)).get(kind, kind)

    def plain(self, op: Node, x: Array) -> Array:
        """result = |input|. The lowest integer stays as it is, where the specification leaves it open.

        Upstream: stablehlo.abs in the StableHLO specification.
        """
        return np.abs(x)


@register
class StablehloNegate(Specified):
    """The negative."""

    plain_types = (*FLOATS, *COMPLEX, *INTEGERS)
    exact = True

    def plain(self, op: Node, x: Array) -> Array:
        """result = -input. Integers wrap, unsigned ones too.

        Upstream: stablehlo.negate in the StableHLO specification.
        """
        return np.negative(x)


@register
class StablehloFloor(Specified, Rounding):
    """Rounds down."""

    plain_types = FLOATS

    def plain(self, op: Node, x: Array) -> Array:
        """result = the largest whole number that is not above the input.

        Upstream: stablehlo.floor in the StableHLO specification.
        """
        return np.floor(x)


@register
class StablehloCbrt(Specified):
    """The cube root."""

    def plain(self, op: Node, x: Array) -> Array:
        """result^3 = input. A float keeps its sign, and a complex number gets a third of its angle, from -pi to pi.

        Upstream: stablehlo.cbrt in the StableHLO specification.
        """
        return x ** x.dtype.type(1 / 3) if x.dtype.kind == "c" else np.cbrt(x)


@register
class StablehloRsqrt(Specified):
    """1 / sqrt(input)."""

    domains = {0: POSITIVE}

    def plain(self, op: Node, x: Array) -> Array:
        """result = 1 / sqrt(input). A zero gives the infinity of its sign, and a negative float NaN.

        Upstream: stablehlo.rsqrt in the StableHLO specification.
        """
        return np.reciprocal(np.sqrt(x))


@register
class StablehloExponential(Specified):
    """e to the power of the input."""

    lively = Exp.lively
    magnitudes = Exp.magnitudes

    def plain(self, op: Node, x: Array) -> Array:
        """result = exp(input).

        Upstream: stablehlo.exponential in the StableHLO specification.
        """
        return np.exp(x)


@register
class StablehloLog(Specified):
    """The natural logarithm."""

    domains = {0: POSITIVE}
    least_magnitude = 1.0

    def plain(self, op: Node, x: Array) -> Array:
        """result = log(input). Zero gives -infinity, and a negative float NaN. An imaginary part is from -pi to pi.

        Upstream: stablehlo.log in the StableHLO specification.
        """
        return np.log(x)


@register
class StablehloLogistic(Specified):
    """1 / (1 + exp(-input))."""

    least_magnitude = 1.0

    def plain(self, op: Node, x: Array) -> Array:
        """result = 1 / (1 + exp(-input)).

        Upstream: stablehlo.logistic in the StableHLO specification.
        """
        return np.reciprocal(x.dtype.type(1) + np.exp(-x))


@register
class StablehloTanh(Specified):
    """The hyperbolic tangent."""

    least_magnitude = 1.0

    def plain(self, op: Node, x: Array) -> Array:
        """result = tanh(input).

        Upstream: stablehlo.tanh in the StableHLO specification.
        """
        return np.tanh(x)


@register
class StablehloCosine(Specified):
    """The cosine of an angle in radians."""

    magnitudes = Wave.magnitudes

    def plain(self, op: Node, x: Array) -> Array:
        """result = cos(input).

        Upstream: stablehlo.cosine in the StableHLO specification.
        """
        return np.cos(x)


class StablehloConvert(Cast):
    """The same values in the type that the result declares."""

    def types(self, op: Node) -> TensorType:
        """A result that declares only its shape is float32, as any operand is."""
        if not op.declared_type() and op.output().rank < op.input().rank:
            raise Invalid(f"its result {quoted(op.output().name)} must declare a type")
        return op.output().type

    def check(self, op: Node) -> None:
        super().check(op)
        for tensor in op.input(), op.output():
            if tensor.is_quantized:
                raise Unsupported(f"{tensor} has a scale, and StableHLO converts no quantized values")

    def version(self, op: Node) -> int:
        return 1

    def plain(self, op: Node, x: Array) -> Array:
        """To an integer, floats are cut toward zero. To bool, all but 0 is true. Complex numbers give their real part
        to the other types.

        The specification leaves open what becomes of a value that the result's type lacks. As in XLA, a float result is
        the nearest, with ties to even; integers wrap; and floats saturate in an integer type, where NaN gives 0.
        bfloat16 is reached by way of float32.

        Upstream: stablehlo.convert in the StableHLO specification.
        """
        target = op.output().type
        if target in (*COMPLEX, FLOAT16):
            return (x.real if target == FLOAT16 else x).astype(target.dtype)
        return super().plain(op, np.where(np.isnan(x.real), x.dtype.type(0), x) if target.is_integer else x)


register(StablehloConvert(accepts=(*Cast.accepts, UINT64, COMPLEX128), derived=(), frequency=0.2))
