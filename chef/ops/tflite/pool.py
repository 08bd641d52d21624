"""Pooling. A window holds only the elements inside the image: padding never counts."""

import math
from collections.abc import Sequence

import numpy as np

from chef.arithmetics.common import fused_activation
from chef.arithmetics.view import Parameters
from chef.errors import Invalid
from chef.model.types import FLOAT32, INT8, INT16, UINT8, Array, Shape, TensorType
from chef.numerics.windows import Windows
from chef.ops.base import Certainties, Kernel, Node, OpChef
from chef.ops.common.checks import finite_range, require_rank, warn_if_not_fixed
from chef.ops.common.drawn import drawn_activation
from chef.ops.common.drawn_windows import drawn_pooling
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.registry import register


def pool_windows(image: Shape, window: Sequence[int], strides: Sequence[int], padding: str) -> Windows:
    """Under SAME, a window of over twice the image always covers all of it, so it is cut to that."""
    sizes = image[1:3]
    if padding == "SAME":
        window = [min(taps, 2 * size + 1) for taps, size in zip(window, sizes)]
    return Windows(sizes, tuple(window), strides, padding)


def _window_count(size: int, taps: int, stride: int, padding: str) -> int | None:
    try:
        return Windows((size,), (taps,), (stride,), padding).output[0]
    except Invalid:
        return None


def _counts(windows: Windows) -> Array:
    """How many elements of the image each window holds: (height, width, 1)."""
    return windows.is_inside.sum((2, 3))[..., None]


class Pool(OpChef):
    table = "Pool2DOptions"
    accepts: Sequence[TensorType] = (FLOAT32, UINT8, INT8, INT16)
    shares_quantization = True
    images = ("input",)
    fuses_activation = True
    versions = {INT8: 2, INT16: 3}
    frequency = 3.0
    defined_by = ("definition", "pooled")

    def definition(self, op: Node, x: Array) -> Array:
        """The window of result[n, h, w, c] has input[n, h * stride_h - top + i, w * stride_w - left + j, c] for
        0 <= i < filter_height and 0 <= j < filter_width, but only where that is inside the image. SAME pads so that
        ceil(size / stride) windows fit, and `top` and `left` are half of that padding, rounded down. VALID has none.

        result = clamp(p), with the p below. A float is clamped even without an activation, so an infinity becomes the
        largest float. A fused TANH or SIGN_BIT is ignored. Stored values are pooled, and not rescaled to the result.
        """
        if not op.output().size:
            return np.empty(op.output().shape, x.dtype)
        pooled, (low, high) = self.pooled(self.windows(op), x, op.input().type), self.bounds(op)
        return np.minimum(np.maximum(pooled, low), high).astype(x.dtype)

    def pooled(self, windows: Windows, x: Array, kind: TensorType) -> Array:
        """Before the clamp, in float32 or int64."""
        raise NotImplementedError

    def windows(self, op: Node) -> Windows:
        return pool_windows(op.input().shape, *self.geometry(op))

    def check(self, op: Node) -> None:
        super().check(op)
        fused_activation.check(op)
        warn_if_not_fixed(op)

    def geometry(self, op: Node) -> tuple[Shape, Shape, str]:
        """The window, the strides and the padding."""
        options = op.options
        window = options["filter_height"], options["filter_width"]
        return window, (options["stride_h"], options["stride_w"]), options["padding"]

    def shapes(self, op: Node) -> Shape:
        batch, *sizes, channels = require_rank(op, 0, 4)
        window, strides, padding = self.geometry(op)
        Windows((1, 1), (1, 1), strides, padding)  # refuses bad strides and padding
        height, width = (_window_count(*axis, padding) for axis in zip(sizes, window, strides))
        if not (height and width) and all(sizes):
            op.warn(f"its result is empty: no window of {list(window)} fits in {op.input()}", "weak")
        # LiteRT carries on with zeros where a window makes no sense, and measures the width first.
        return (batch, 0, 0, channels) if width is None else (batch, height or 0, width, channels)

    def bounds(self, op: Node) -> tuple[float, float]:
        activation = op.options[fused_activation.OPTION]
        if op.input().type.is_integer:
            return fused_activation.quantized_bounds(activation, op.output())
        low, high = fused_activation.finite_bounds(activation).tolist()
        return low, high

    def kernel_parameters(self, op: Node) -> Parameters:
        top, left = Windows(op.input().shape[1:3], *self.geometry(op)).before
        low, high = self.bounds(op)
        return {"padding_height": top, "padding_width": left, "activation_min": low, "activation_max": high}

    def prepare(self, op: Node) -> Kernel:
        if op.output().size:
            batch, _, _, channels = op.input().shape
            self.windows(op).check_limits(batch, channels, self.word_bytes(op))
        return super().prepare(op)

    def word_bytes(self, op: Node) -> int:
        """Of an element of the padded input."""
        return 4

    def is_identity(self, op: Node, certain: Certainties) -> bool:
        return self.geometry(op)[:2] == ((1, 1), (1, 1))

    def draw(self, draw: Draw) -> Instance:
        image, slide = drawn_pooling(draw)
        window = {
            name: draw.option(name, [taps]) for name, taps in zip(("filter_height", "filter_width"), slide.window)
        }
        return Instance([Operand(image)], slide.options() | window | drawn_activation(draw))


@register
class AveragePool2D(Pool):
    """The mean of each window. Integers round to nearest, ties away from zero."""

    rounds_by = "terms"
    may_drift = True

    def terms_per_result(self, op: Node) -> int:
        return math.prod(map(min, self.geometry(op)[0], op.input().shape[1:3]))

    def pooled(self, windows: Windows, x: Array, kind: TensorType) -> Array:
        """p = sum / count, over the elements of the window. Integers are summed in 32 bits, and
        p = sign(sum) * floor((|sum| + floor(count / 2)) / count), which sends ties away from zero.

        Upstream: reference_ops::AveragePool and reference_integer_ops::AveragePool.
        """
        counts = _counts(windows)
        if kind == FLOAT32:
            return windows.of(x).sum((3, 4)) / counts.astype(np.float32)
        sums = windows.of(x).sum((3, 4), np.int32).astype(np.int64)
        return np.sign(sums) * ((np.abs(sums) + counts // 2) // counts)


@register
class MaxPool2D(Pool):
    """The largest element of each window; NaN is passed over."""

    def pooled(self, windows: Windows, x: Array, kind: TensorType) -> Array:
        """p = the largest element of the window that is not NaN, and at least the lowest finite value of the type.

        Upstream: reference_ops::MaxPool and reference_integer_ops::MaxPool.
        """
        lowest, _ = finite_range(kind)
        largest = np.fmax.reduce(windows.of(x, fill=lowest), (3, 4), initial=lowest)
        return largest if kind == FLOAT32 else largest.astype(np.int64)

    def word_bytes(self, op: Node) -> int:
        return op.input().type.dtype.itemsize


@register
class L2Pool2D(Pool):
    """The root of the mean square of each window."""

    accepts = (FLOAT32,)
    may_drift = True
    frequency = 0.7

    def pooled(self, windows: Windows, x: Array, kind: TensorType) -> Array:
        """p = sqrt(sum of squares / count), over the elements of the window.

        Upstream: reference_ops::L2Pool.
        """
        return np.sqrt(windows.of(x * x).sum((3, 4)) / _counts(windows).astype(np.float32))

    def is_identity(self, op: Node, certain: Certainties) -> bool:
        return False  # it drops the sign
