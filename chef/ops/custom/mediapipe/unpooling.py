"""MediaPipe's max pool with indices, and the ops that put the maxima back."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from chef import limits
from chef.arithmetics.common import fused_activation
from chef.model.types import FLOAT32, INT32, Array, Shape, TensorType
from chef.numerics.fixed_point import to_int32
from chef.numerics.windows import Windows
from chef.ops.base import Kernel, Node
from chef.ops.common.checks import check_indices, require_rank, same_shape
from chef.ops.common.drawn import drawn_activation
from chef.ops.common.drawn_windows import drawn_pooling
from chef.ops.custom.mediapipe.structs import StructCustom, positive_options
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.registry import register
from chef.ops.roles import Domain, setting
from chef.ops.shrinking import Change


class StructPool(StructCustom):
    """Its payload is a TfLitePoolParams."""

    defaults = {
        "padding": "VALID",
        **dict.fromkeys(("stride_w", "stride_h", "filter_width", "filter_height"), 1),
        fused_activation.OPTION: "NONE",
    }
    spare_words = 4
    exact = True
    rounds_by = "result"
    frequency = 0.15

    def window(self, op: Node) -> Shape:
        return positive_options(op, "filter_height", "filter_width")

    def drawn_geometry(self, draw: Draw) -> tuple[Shape, dict[str, Any]]:
        """An image and the options. Mostly the windows are tiles, as in networks."""
        image, slide = drawn_pooling(draw)
        if draw.chance(0.9):
            slide = slide._replace(strides=slide.window)
        return image, slide.options() | dict(zip(("filter_height", "filter_width"), slide.window))

    def shrink(self, op: Node) -> Iterator[Change]:
        for taps, stride in ("filter_height", "stride_h"), ("filter_width", "stride_w"):
            for size in range(1, min(op.options[taps], 4)):
                yield Change(options={taps: size, stride: size})
        yield from super().shrink(op)


@register
class MaxPoolingWithArgmax2D(StructPool):
    """MediaPipe's max pool that also gives the place of each maximum within its window, as a float."""

    results = ("output", "indices")
    stepwise = True

    def definition(self, op: Node, x: Array) -> list[Array]:
        """The payload is a TfLitePoolParams, with the options of MaxPool2D, and `output` is the result of that op.

        indices = f(i * filter_width + j + 0.1), for the first tap (i, j), row by row, that has the maximum before the
        clamp. Taps in the padding are counted, but never chosen, unless no element is above the lowest finite float:
        then it is (0, 0).

        Upstream: MediaPipe's MaxPoolArgmax.
        """
        if not op.output().size:
            return [np.empty(op.output().shape, np.float32)] * 2
        lowest = np.finfo(np.float32).min
        taps = self.windows(op).of(np.fmax(x, lowest), fill=float(lowest))
        taps = taps.reshape(*taps.shape[:3], -1, x.shape[3])
        clamp = fused_activation.finite_clamp(op.options[fused_activation.OPTION])
        return [clamp(taps.max(3)), taps.argmax(3).astype(np.float32) + np.float32(0.1)]

    def windows(self, op: Node) -> Windows:
        return Windows(require_rank(op, 0, 4)[1:3], self.window(op), self.strides(op), op.options["padding"])

    def check(self, op: Node) -> None:
        super().check(op)
        fused_activation.check(op)

    def shapes(self, op: Node) -> Shape:
        x, output = op.input(), self.windows(op).output
        if 0 in output and x.size:
            op.warn(f"its result is empty: no window fits in {x}", "weak")
        return (x.shape[0], *output, x.shape[3])

    def prepare(self, op: Node) -> Kernel:
        limits.check_tensor_bytes(4 * op.output().size * math.prod(self.window(op)), "the comparison of its windows")
        return super().prepare(op)

    def draw(self, draw: Draw) -> Instance:
        image, options = self.drawn_geometry(draw)
        return Instance([Operand(image)], options | (drawn_activation(draw) if draw.chance(0.1) else {}), 2)


@register
class LiteRtMaxUnpooling2D(StructPool):
    """Puts each element at its flat index in a larger image of zeros. It undoes MaxPoolWithArgmax."""

    operands = ("input", setting("indices"))
    operand_types: Mapping[str, Sequence[TensorType]] = {"indices": (INT32,)}
    defined_by: Sequence[str] = ("within_images",)
    frequency = 0.1

    def definition(self, op: Node, x: Array, indices: Array) -> Array:
        return self.within_images(op, x, indices)

    def within_images(self, op: Node, x: Array, indices: Array) -> Array:
        """The payload is a TfLitePoolParams, with the options of MaxPool2D. The fused activation is ignored. The result
        is 0 but for the elements of the input. Of several that go to one place, the last stays.

        int32 indices count through a whole image of the result: flat(result[b])[indices[b, h, w, c]] =
        input[b, h, w, c]. One that is outside is an error. Along an axis with n pixels, k taps and the stride s, the
        result has n * s places under SAME, and (n - 1) * s + k under VALID.

        Upstream: max_unpooling_2d::MaxUnpooling of TFLite's perception ops.
        """
        result = np.zeros(op.output().shape, x.dtype)
        check_indices(indices, size := math.prod(result.shape[1:]), "indices")
        result.reshape(len(x), size)[np.arange(len(x)).reshape(-1, 1, 1, 1), indices] = x
        return result

    def sizes(self, op: Node) -> Shape:
        """The height and the width of the result."""
        axes = zip(op.input().shape[1:3], self.window(op), self.strides(op))
        return tuple(n * s if op.options["padding"] == "SAME" else max((n - 1) * s + k, 0) for n, k, s in axes)

    def check(self, op: Node) -> None:
        super().check(op)
        if (activation := op.options[fused_activation.OPTION]) != "NONE":
            op.warn(f"its fused {activation} is ignored")

    def shapes(self, op: Node) -> Shape:
        batch, _, _, channels = require_rank(op, 0, 4)
        same_shape(op)
        return (batch, *self.sizes(op), channels)

    def prepare(self, op: Node) -> Kernel:
        op.output().check_span()
        return super().prepare(op)

    def domain(self, op: Node, position: int) -> Domain | None:
        return Domain(0, min(math.prod(self.shapes(op)[1:]), 1 << 31) - 1) if position else None

    def draw(self, draw: Draw) -> Instance:
        return self.drawn_with_indices(draw, INT32)

    def drawn_with_indices(self, draw: Draw, kind: TensorType) -> Instance:
        options, shape = self.drawn_geometry(draw)[1], draw.input_shape(4, 4)
        return Instance([Operand(shape), Operand(shape, kind, constant=draw.chance())], options)


@register
class MaxUnpooling2D(LiteRtMaxUnpooling2D):
    """Undoes MaxPoolingWithArgmax2D if its indices are float32, and MaxPoolWithArgmax if they are int32."""

    operands = ("input", setting("indices", FLOAT32))
    operand_types = {"indices": (FLOAT32, INT32)}
    stepwise = True
    defined_by = ("within_images", "within_windows")
    frequency = 0.15

    def definition(self, op: Node, x: Array, indices: Array) -> Array:
        return (self.within_windows if _is_mediapipes(op) else self.within_images)(op, x, indices)

    def within_windows(self, op: Node, x: Array, indices: Array) -> Array:
        """float32 indices count within a window, and are cut toward 0 to an integer t. With the quotient i and the
        remainder j of t / filter_width, both as in C:
        result[b, h * stride_h - top + i, w * stride_w - left + j, c] = input[b, h, w, c], if that is inside.

        Whatever the padding, the result has n * k places along an axis. `top` and `left` are half of
        max((n - 1) * (s - k), 0), rounded down.

        Upstream: MediaPipe's MaxUnpooling.
        """
        result, taps = np.zeros(op.output().shape, x.dtype), to_int32(indices)
        (_, width), strides = self.window(op), self.strides(op)
        top, left = (max((n - 1) * (s - k), 0) // 2 for n, k, s in zip(x.shape[1:3], self.window(op), strides))
        (b, h, w, c), j = np.broadcast_arrays(*np.indices(x.shape, sparse=True)), np.fmod(taps, width)
        rows, columns = h * strides[0] - top + (taps - j) // width, w * strides[1] - left + j
        inside = (rows >= 0) & (rows < result.shape[1]) & (columns >= 0) & (columns < result.shape[2])
        result[b[inside], rows[inside], columns[inside], c[inside]] = x[inside]
        return result

    def sizes(self, op: Node) -> Shape:
        if not _is_mediapipes(op):
            return super().sizes(op)
        return tuple(n * k for n, k in zip(op.input().shape[1:3], self.window(op)))

    def domain(self, op: Node, position: int) -> Domain | None:
        if position and _is_mediapipes(op):
            return Domain(0, math.prod(self.window(op)) - 0.5)
        return super().domain(op, position)

    def draw(self, draw: Draw) -> Instance:
        if draw.chance(0.2):
            return self.drawn_with_indices(draw, draw.choice([FLOAT32, INT32]))
        image, options = self.drawn_geometry(draw)
        pooled = draw.operator("MaxPoolingWithArgmax2D", Instance([Operand(image)], options, 2))
        return Instance(pooled, options | {"padding": draw.option("padding", ["VALID", "SAME"], (9, 1))})


def _is_mediapipes(op: Node) -> bool:
    """Two kernels have this name and this payload, and each refuses the other's type of indices."""
    return op.input("indices").type != INT32
