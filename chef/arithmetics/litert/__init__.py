"""LiteRT's reference kernels: the BUILTIN_REF resolver of ai-edge-litert 2.4.1, on x86-64."""

from collections.abc import Sequence
from types import ModuleType
from typing import Any

import numpy as np

from chef.arithmetics.base import Arithmetic
from chef.arithmetics.common.gaps import DETECTION, MISREADS, MUTE, Gaps
from chef.arithmetics.declarations import rounding
from chef.arithmetics.litert import (
    bodies,
    elementwise,
    genai,
    movement,
    numeric_verify,
    recurrent,
    reductions,
    stablehlo_binary,
    weighted,
)
from chef.arithmetics.view import Op
from chef.model.types import FLOAT16, INT8, INT16, Array
from chef.numerics.fixed_point import to_int32
from chef.numerics.multiplier import saturate_to_int32
from chef.numerics.requantize import Requantizer, in_float64


class LiteRT(Arithmetic):
    """LiteRT's reference kernels."""

    name = "litert"
    runtime = "LiteRT"
    modules: Sequence[ModuleType] = (
        weighted,
        elementwise,
        reductions,
        movement,
        bodies,
        recurrent,
        numeric_verify,
        genai,
        stablehlo_binary,
    )
    gaps: Gaps = {
        **{(name, FLOAT16): MISREADS for name in ("FakeQuant", "MatrixDiag", "MatrixSetDiag")},
        ("odml.scaled_dot_product_attention", FLOAT16): MISREADS,
        (DETECTION, FLOAT16): MUTE,
    }
    overwrites_shared_memory = checks_quantized_dimension = True

    @rounding("FullyConnected")
    def requantizer(self, op: Op, usual: Requantizer) -> Requantizer:
        """requantize(total, M) = total * M in float64, rounded once with ties away from zero.

        Shuffled, int16 and sparse int8 weights keep the fixed point.
        """
        if op.chef.name != "FullyConnected":
            return usual
        weights = op.input("weights")
        is_rare = op.chef.is_shuffled(op) or weights.type == INT16 or (weights.sparsity and op.input().type == INT8)
        return usual if is_rare else usual._replace(rounding=in_float64)

    @rounding("ELU", "Exp", "Gelu", "Log", "Logistic", "Tanh")
    def table_entries(self, op: Op, reals: Array) -> Array:
        """An entry of an int8 table that is beyond int32 saturates."""
        return saturate_to_int32(reals) if op.input().type == INT8 else to_int32(reals)

    @rounding("HardSwish")
    def hard_swish_type(self) -> type[np.floating[Any]]:
        """The multipliers are worked out in float32."""
        return np.float32

    @rounding("Softmax")
    def softmax_table_type(self) -> type[np.floating[Any]]:
        """The tables of the int16 form are worked out in float64."""
        return np.float64

    @rounding("SVDF")
    def state_zero_point(self, op: Op) -> int:
        """The zero point of an int16 state counts as 0."""
        return super().state_zero_point(op) if op.input("state").type == INT8 else 0


ARITHMETIC = LiteRT()
