"""The base of the elementwise ops that follow the StableHLO specification alone, since LiteRT does not run them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from chef.model.types import (
    BFLOAT16,
    COMPLEX64,
    COMPLEX128,
    FLOAT32,
    FLOAT64,
    INT8,
    INT16,
    UINT8,
    Array,
    Shape,
    TensorType,
)
from chef.ops.base import Node
from chef.ops.common.checks import require_scales
from chef.ops.common.drawn_values import integer_domain
from chef.ops.common.elementwise import Elementwise
from chef.ops.drawing import Draw, Operand
from chef.ops.stablehlo.quantization import dequantize, quantize

FLOATS = (FLOAT32, FLOAT64, BFLOAT16)
COMPLEX = (COMPLEX64, COMPLEX128)


class Specified(Elementwise):
    """State `plain`. The quantized form is that function between a dequantize and a quantize."""

    plain_types: Sequence[TensorType] = (*FLOATS, *COMPLEX)  # those that it takes without a scale
    quantized: Sequence[TensorType] = (INT8, UINT8, INT16)
    quantized_forms = ("in_integers",)
    broadcasts = False
    frequency = 0.15

    @cached_property
    def accepts(self) -> Sequence[TensorType]:  # type: ignore[override]
        return tuple(dict.fromkeys((*self.plain_types, *self.quantized)))

    def is_quantized(self, op: Node) -> bool:
        return op.input().type not in self.plain_types or any(x.is_quantized for x in op.inputs)

    def check_quantized(self, op: Node) -> None:
        require_scales(*op.inputs, op.output())

    def in_integers(self, op: Node, *operands: Array) -> Array:
        """Quantized: each operand x becomes f((x - z_x) * s_x), and y is the result for those, rounded to float32.
        Then result = clamp(round(f(f(y / s_result) + z_result))), with ties to even. NaN gives a stored 0.

        Upstream: dequantize_op_quantize in the StableHLO specification.
        """
        # The last bit of a float32 function depends on the processor, and can decide a step.
        reals = (real.astype(np.float64) for real in map(dequantize, operands, op.inputs))
        return quantize(self.plain(op, *reals).astype(np.float32), op.output())

    def drawn_operands(self, draw: Draw, shapes: Sequence[Shape]) -> list[Operand]:
        """The types that can be quantized mostly are."""
        if not (draw.type.is_integer and draw.type in self.plain_types) or (draw.is_quantized and draw.chance(0.7)):
            return self.drawn_reals(draw, shapes)
        return [operand._replace(type=draw.type, scaled=False) for operand in self.drawn_integers(draw, shapes)]

    def drawn_reals(self, draw: Draw, shapes: Sequence[Shape]) -> list[Operand]:
        return super().drawn_operands(draw, shapes)

    def drawn_integers(self, draw: Draw, shapes: Sequence[Shape]) -> list[Operand]:
        """The specification leaves open what an overflow gives, so there is none."""
        domain = integer_domain(draw, draw.type, self.largest_operand(draw.type))
        return [Operand(shape, domain=domain) for shape in shapes]
