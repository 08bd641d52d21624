"""Arithmetic: all that one runtime does in its own way."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from types import ModuleType
from typing import Any, Self, TypeVar

import numpy as np

from chef.arithmetics.common.gaps import Gaps
from chef.arithmetics.declarations import Limit, OwnKernel
from chef.arithmetics.view import Op, Parameters
from chef.model.types import Array, ArrayLike, Shape
from chef.numerics.fixed_point import (
    doubling_high_mul,
    multiply_by_quantized,
    rounding_shift_right,
    to_int32,
    unchecked_shift_right,
    wrap32,
)
from chef.numerics.hybrid import round_as_on_x86
from chef.numerics.multiplier import Multiplier
from chef.numerics.requantize import Requantizer

_Declared = TypeVar("_Declared", OwnKernel, Limit)


class Arithmetic(str):
    """It equals its name, by which recipes, fixtures and users' ops know it.

    The ops' definitions call these methods. The defaults are those of the reference code that LiteRT and TFLM share.
    """

    name: str
    runtime: str  # as messages call it
    # They hold its own kernels and limits. The first kernel that applies to an operator runs.
    modules: Sequence[ModuleType] = ()
    gaps: Gaps = {}
    # Its memory planner lets a result overwrite an operand that a reshape has shared.
    overwrites_shared_memory = False
    # It refuses a quantized_dimension that the tensor does not have.
    checks_quantized_dimension = False

    def __new__(cls, *_: object) -> Self:
        return super().__new__(cls, cls.name)

    @cached_property
    def lineage(self) -> list[str]:
        """Its name, and those of the arithmetics that it builds on, down to that of the reference kernels."""
        return [vars(kind)["name"] for kind in type(self).__mro__ if "name" in vars(kind)]

    def rescale(self, values: ArrayLike, multiplier: tuple[ArrayLike, ArrayLike]) -> Array:
        """rescale(a, M) = a * M, for an int32 and M = q * 2^(shift - 31) with q in [2^30, 2^31). It rounds twice:
        h = ((a << max(shift, 0)) * q + 2^30) >> 31, and then h / 2^max(-shift, 0) with ties away from zero.

        Upstream: MultiplyByQuantizedMultiplier.
        """
        return multiply_by_quantized(values, *multiplier)

    def rescale_fraction(self, values: Array, multiplier: Multiplier) -> Array:
        """The kernels that take M to be below 1 never shift left. For a larger M, they shift right by a negative count.

        Upstream: MultiplyByQuantizedMultiplierSmallerThanOneExp.
        """
        return unchecked_shift_right(doubling_high_mul(values, multiplier.q), -multiplier.shift)

    def requantizer(self, op: Op, usual: Requantizer) -> Requantizer:
        """requantize(total, M) = rescale(total, M), where M is formed in float64 and the total wraps at 32 bits.

        A 16x8 kernel sums in the type of its bias, and without one in that of `quantized_bias_type` or else int64.
        There q is rounded to 16 bits, q16 = min((q + 2^15) >> 16, 32767), and the product is rounded once:
        requantize(total, M) = (total * q16 + 2^(14 - shift)) >> (15 - shift).
        """
        return usual

    def table_entries(self, op: Op, reals: Array) -> Array:
        """The rounded entries of an 8-bit table as int32. C's cast turns one that is too large into the lowest."""
        return to_int32(reals)

    def hard_swish_type(self) -> type[np.floating[Any]]:
        """In which its multipliers are worked out."""
        raise NotImplementedError

    def softmax_table_type(self) -> type[np.floating[Any]]:
        """In which the tables of the int16 form are worked out."""
        raise NotImplementedError

    def clamp_activation(self, op: Op, values: Array, low: np.float32, high: np.float32) -> Array:
        """The clamps of the recurrent ops and of a hybrid FullyConnected, which give NaN the lower bound."""
        return np.minimum(np.fmax(values, low), high)

    def multiply_add(self, a: Array | np.float32, b: Array | np.float32, c: Array | np.float32) -> Array:
        """multiply_add(a, b, c) = f(a * b + c), which rounds twice."""
        return np.asarray(a * b + c)

    # Three steps of the int8 LSTM that have vector code on some CPUs. A row is the last axis.

    def rescale_row(self, values: Array, multiplier: tuple[ArrayLike, ArrayLike]) -> Array:
        return self.rescale(values, multiplier)

    def shift_row(self, values: Array, bits: int) -> Array:
        return rounding_shift_right(wrap32(values), bits)

    def sum_of_squares(self, rows: Array) -> Array:
        return np.square(rows).sum(axis=-1, keepdims=True)

    def round_hybrid_input(self, steps: Array) -> Array:
        """Of the rows that a builtin hybrid kernel quantizes."""
        return round_as_on_x86(steps)

    def state_zero_point(self, op: Op) -> int:
        """Of an integer SVDF."""
        return op.input("state").zero_point

    def tabulates_lstm(self, op: Op) -> bool:
        """Whether a plain int8 UnidirectionalSequenceLSTM is computed as the int16 one is."""
        return False

    def transposed_sizes(self, op: Op, usual: Shape) -> Shape:
        """The height and the width of the result of a Convolution2DTransposeBias."""
        return usual

    def notes(self, op_name: str) -> list[str]:
        """For the specification, what its kernels, limits and rounding do not say of an op."""
        return []

    def own_kernel(self, op: Op) -> OwnKernel | None:
        return next((each for each in self.kernels.get(op.chef.stock_name, ()) if each.when(op)), None)

    def limits_of(self, op: Op) -> Sequence[Limit]:
        return self.limits.get(op.chef.stock_name, ())

    def check(self, op: Op, has_shapes: bool) -> None:
        """Called after the op's `check`, and again after its `shapes`."""
        for each in self.limits_of(op):
            if each.needs_shapes == has_shapes:
                each.function(op)

    def kernel_parameters(self, op: Op) -> Parameters:
        """What a test of a hand-written kernel needs besides operands and options."""
        usual, own = op.chef.kernel_parameters(op), self.own_kernel(op)
        return own.restate(op, usual) if own else usual

    @cached_property
    def kernels(self) -> dict[str, list[OwnKernel]]:
        return self._by_op(OwnKernel)

    @cached_property
    def limits(self) -> dict[str, list[Limit]]:
        return self._by_op(Limit)

    def _by_op(self, kind: type[_Declared]) -> dict[str, list[_Declared]]:
        found = defaultdict(list)
        declared = (each for module in self.modules for each in vars(module).values() if isinstance(each, kind))
        for each in dict.fromkeys(declared):
            for name in each.ops:
                found[name].append(each)
        return dict(found)

    def __reduce__(self) -> tuple[type[Self], tuple[()]]:
        return type(self), ()
