"""LiteRT's optimized builtin kernels on x86-64 with AVX2, to which XNNPACK leaves what it does not take."""

from collections.abc import Sequence
from functools import partial
from types import ModuleType

from chef.arithmetics.common.gaps import MUTE, Gaps
from chef.arithmetics.declarations import rounding
from chef.arithmetics.litert import LiteRT
from chef.arithmetics.optimized import elementwise, hadamard, movement, normalization, reductions, weighted
from chef.arithmetics.optimized.vectors import Blocks, twice_up
from chef.arithmetics.view import Op
from chef.model.types import BOOL, INT8, UINT8, Array
from chef.numerics.fixed_point import to_int32
from chef.numerics.requantize import Requantizer, Rounding


class Optimized(LiteRT):
    """LiteRT's optimized builtin kernels on x86-64 with AVX2 or later, on one thread.

    Many round in two ways. "In blocks of k" means the first n - n % k places of a row of n. The others are its tail,
    which is rounded as in the reference kernel unless more is said.
    """

    name = "litert-optimized"
    modules: Sequence[ModuleType] = (
        weighted,
        elementwise,
        normalization,
        reductions,
        movement,
        hadamard,
        *LiteRT.modules,
    )
    gaps: Gaps = {**LiteRT.gaps, **{(name, BOOL): MUTE for name in ("Sum", "ReduceProd", "ReduceMax", "ReduceMin")}}

    @rounding("Conv2D", "DepthwiseConv2D", "TransposeConv", "FullyConnected")
    def requantizer(self, op: Op, usual: Requantizer) -> Requantizer:
        """requantize(total, M) is rescale(total, M), but that the last shift sends ties toward +infinity. That holds:

        in Conv2D without groups, and in FullyConnected unless its weights are shuffled, sparse or int16;

        in blocks of 8 channels, in TransposeConv of int8 or int16, and in DepthwiseConv2D of int8;

        in blocks of 16 along the flat result, in TransposeConv of uint8.

        An int16 input needs an int32 bias for it, and in FullyConnected weights with the zero point 0. All else is as
        in the reference kernels, but for an int16 FullyConnected with neither a bias nor a `quantized_bias_type`. That
        is rounded in this way too, and LiteRT sums it in int32. Where such a sum would wrap, chef does not follow.
        """
        name, kind = op.chef.name, op.input(op.chef.lead).type
        if name in ("Conv2D", "FullyConnected") and weighted.is_matrix_product(op):
            scale = self.matrix_rounding(op)
            return usual._replace(
                rounding=scale if usual.accumulator_bits == 32 else partial(weighted.unwrapped, scale)
            )
        if name == "TransposeConv" and usual.accumulator_bits == 32:
            return usual._replace(rounding=Blocks(16, is_flat=True) if kind == UINT8 else Blocks(8))
        if name == "DepthwiseConv2D" and kind == INT8:
            return usual._replace(rounding=Blocks(8))
        return super().requantizer(op, usual)

    # The steps below depend on the CPU.

    def matrix_rounding(self, op: Op) -> Rounding:
        """Of a Conv2D or FullyConnected that is computed as a matrix product."""
        return twice_up

    @rounding("Quantize", "Sum")
    def cast_to_int32(self, reals: Array) -> Array:
        """In the optimized kernels, a rounded value that is NaN or beyond int32 becomes the lowest int32."""
        return to_int32(reals)
