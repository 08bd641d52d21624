"""The discrete Fourier transform."""

import numpy as np

from chef.errors import Invalid
from chef.model.types import COMPLEX64, INT32, Array, Shape
from chef.ops.base import Node, OpChef
from chef.ops.common.checks import require_least_rank
from chef.ops.drawing import Draw, Instance, Operand, given
from chef.ops.registry import register
from chef.ops.roles import Domain, setting


@register
class RFFT2D(OpChef):
    """The Fourier transform of real values over the last two dimensions, cut or padded with zeros to `fft_length`."""

    operands = ("input", setting("fft_length"))
    result_type = COMPLEX64
    operand_types = {"fft_length": (INT32,)}
    frequency = 0.5

    def definition(self, op: Node, x: Array, lengths: Array) -> Array:
        """With fft_length = (H, W), result[..., u, v] = sum over h < H and w < W of
        input[..., h, w] * exp(-2 * pi * i * (u * h / H + v * w / W)), for u < H and v <= W / 2. The input is 0 past
        its edges. The sum is in float64, and rounded once.

        Upstream: Rfft2dImpl in LiteRT's rfft2d.cc.
        """
        height, width = lengths.tolist()
        return np.fft.rfft2(x[..., :height, :width].astype(np.float64), (height, width)).astype(np.complex64)

    def shapes(self, op: Node) -> Shape:
        batch = require_least_rank(op, 0, 2)[:-2]
        if op.input("fft_length").shape != (2,):
            raise Invalid(f"{op.input('fft_length')} must be a height and a width", operand="fft_length")
        height, width = op.integers("fft_length")
        if min(height, width) < 1:
            raise Invalid(f"the lengths {height} and {width} must be positive", operand="fft_length")
        return (*batch, height, width // 2 + 1)

    def domain(self, op: Node, position: int) -> Domain | None:
        lengths = [1 << max(size - 1, 1).bit_length() for size in op.input().shape[-2:]]
        return Domain(exactly=np.array(lengths)) if position == 1 else None

    def draw(self, draw: Draw) -> Instance:
        """Each length is the power of two that fits the input, or cuts it, or pads it further."""
        shape = draw.input_shape(2, 4)
        height, width = (max((size - 1).bit_length() + draw.choice((0, -1, 1), (2, 1, 1)), 0) for size in shape[-2:])
        return Instance([Operand(shape), given([1 << height, 1 << max(width, 1)], constant=not draw.chance(0.2))])
