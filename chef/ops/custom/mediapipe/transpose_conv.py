"""MediaPipe's Convolution2DTransposeBias."""

import math
from collections.abc import Iterator

import numpy as np

from chef.errors import Invalid, Unsupported
from chef.model.types import FLOAT32, Array, Shape
from chef.numerics.windows import Windows
from chef.ops.base import Builtin, Kernel, Node
from chef.ops.common.checks import require_rank, require_shape
from chef.ops.common.drawn_windows import drawn_channels, drawn_depth, drawn_grid, drawn_slide
from chef.ops.custom.mediapipe.structs import StructCustom
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.registry import register
from chef.ops.roles import bias, weights
from chef.ops.shrinking import Change


@register
class Convolution2DTransposeBias(StructCustom):
    """MediaPipe's TransposeConv, which works out the size of its result. The filter is [out, height, width, in]."""

    operands = ("input", weights("filter", 0), bias("bias"))
    operand_types = {"filter": (FLOAT32,), "bias": (FLOAT32,)}
    defaults = {"padding": "VALID", "stride_w": 1, "stride_h": 1}
    images = ("input",)
    rounds_by = "terms"
    frequency = 0.2

    def definition(self, op: Node, x: Array, kernel: Array, bias: Array) -> Array:
        """The payload is a TfLiteTransposeConvParams, with the options `padding`, `stride_w` and `stride_h`.

        Along an axis with n pixels, k taps and the stride s, VALID cuts p = 0 places off the result, and SAME cuts
        p = max(k - 1 - (n - 1) mod s, 0). That leaves s * (n - 1) + k - p, which under SAME may be less than s * n.
        `top` and `left` are half of p, rounded down.

        The result starts as the bias, and is not clamped. Then, in the order of h, w and c:
        result[b, h * stride_h - top + i, w * stride_w - left + j, o] += input[b, h, w, c] * filter[o, i, j, c]

        Upstream: MediaPipe's TransposeConvBias.
        """
        windows = self.windows(op)
        padded = np.tile(bias, (len(x), *windows.padded, 1))
        spread = windows.view(padded)
        for i, j in reversed(list(np.ndindex(windows.window))):  # an earlier pixel reaches a sum by a later tap
            for channel, factors in enumerate(kernel[:, i, j].T):
                spread[..., i, j, :] += x[..., channel, None] * factors
        return padded[windows.inside]

    def windows(self, op: Node) -> Windows:
        """They slide over the result, one for each pixel of the input."""
        axes = zip(op.input().shape[1:3], op.input("filter").shape[1:3], self.strides(op))
        is_same = op.options["padding"] == "SAME"
        sizes = tuple(s * (n - 1) + (min(k, (n - 1) % s + 1) if is_same else k) for n, k, s in axes)
        return self.windows_over(op, op.arithmetic.transposed_sizes(op, sizes))

    def windows_over(self, op: Node, sizes: Shape) -> Windows:
        return Windows(sizes, op.input("filter").shape[1:3], self.strides(op), op.options["padding"])

    def shapes(self, op: Node) -> Shape:
        (batch, *sizes, depth), (channels, *window, _) = require_rank(op, 0, 4), require_rank(op, "filter", 4)
        for role, extents in ("input", (*sizes, depth)), ("filter", (channels, *window)):
            if 0 in extents:
                raise Invalid(f"{op.input(role)} is empty", operand=role)
        require_shape(op, "filter", (channels, *window, depth))
        require_shape(op, "bias", (channels,), "channels of the result")
        return (batch, *self.windows(op).sizes, channels)

    def prepare(self, op: Node) -> Kernel:
        batch, _, _, channels = op.output().shape
        self.windows(op).check_limits(max(batch, 1), channels, 4)
        return super().prepare(op)

    def multiply_adds(self, op: Node) -> int:
        return op.input().size * math.prod(op.input("filter").shape[:-1])

    def as_builtin(self, op: Node) -> Builtin:
        """Given that shape, TransposeConv cuts off the same places."""
        if -1 in (*op.input().shape, *op.input("filter").shape):
            raise Unsupported("the shape of its result may vary, and TransposeConv needs it as an operand")
        if (shape := self.shapes(op)) != op.output().shape:
            raise Unsupported(f"MediaPipe gives {op.output()} the shape {list(shape)}, and XNNPACK keeps its own")
        x, kernel, offsets = op.operands
        return Builtin("TRANSPOSE_CONV", [np.array(shape, np.int32), kernel, x, offsets], op.options)

    def draw(self, draw: Draw) -> Instance:
        slide, depth = drawn_slide(draw), drawn_depth(draw, 4, 40)
        if slide.padding == "SAME" and draw.chance(0.8):  # as in networks, the windows leave no gaps
            slide = slide._replace(window=tuple(map(max, slide.window, slide.strides)))
        channels = drawn_channels(draw, 40)
        image = draw.flowing or (*drawn_grid(draw, slide, max(depth, channels * math.prod(slide.strides))), depth)
        shapes = image, (channels, *slide.window, depth), (channels,)
        return Instance([*map(Operand, shapes)], slide.options())

    def refit(self, op: Node, before: Node) -> Iterator[Change]:
        x, kernel = op.input(), op.input("filter")
        if x.rank == kernel.rank == 4:
            yield Change({"filter": (*kernel.shape[:3], min(x.shape[3], kernel.shape[3])), "bias": kernel.shape[:1]})
