"""Pooling. A window holds only the elements inside the image: padding never counts."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from chef.arithmetics.common import fused_activation
from chef.arithmetics.view import Parameters
from chef.errors import Invalid
from chef.model.types import FLOAT32, INT8, INT16, UINT8, Array, DTypeLike, Shape, TensorType
from chef.numerics.windows import Windows
from chef.ops.base import Certainties, Kernel, Node, OpChef
from chef.ops.common.checks import require_rank, warn_if_not_fixed
from chef.ops.common.drawn import drawn_activation
from chef.ops.common.drawn_windows import drawn_pooling
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.registry import register

_LARGEST_FLOAT = (2 - 2.0**-23) * 2.0**127
# Moves a quotient off a tie, away from zero, and is too little to carry any other across one.
_PAST_TIES = 1 + 2.0**-48
_FEW_TAPS = 64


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


def combiner(
    ufunc: np.ufunc, windows: Windows, image: Shape, fill: float, dtype: DTypeLike
) -> Callable[[Array], Array]:
    """A function that combines the elements of each window, into a new array of `dtype`."""
    windows.check_limits(image[0], image[3], np.dtype(dtype).itemsize)
    if windows.window == windows.sizes == windows.padded:
        return lambda x: ufunc.reduce(x, (1, 2), dtype, keepdims=True)
    if math.prod(windows.window) > _FEW_TAPS:
        return lambda x: ufunc.reduce(windows.view(windows.pad(x, fill)), (3, 4), dtype)
    first, *others = [(slice(None),) * 3 + tap for tap in np.ndindex(*windows.window)]

    def tap_by_tap(x: Array) -> Array:
        view = windows.view(windows.pad(x, fill, dtype))
        result = view[first].copy()
        for tap in others:
            ufunc(result, view[tap], out=result)
        return result

    return tap_by_tap


def _counts(windows: Windows) -> Array:
    """How many elements of the image each window holds: (height, width, 1)."""
    along = []
    for size, taps, stride, before, count in zip(
        windows.sizes, windows.window, windows.strides, windows.before, windows.output
    ):
        starts = np.arange(count, dtype=np.int64) * stride - before
        along.append(np.minimum(starts + taps, size) - np.maximum(starts, 0))
    return np.outer(*along)[..., None]


class Pool(OpChef):
    table = "Pool2DOptions"
    accepts: Sequence[TensorType] = (FLOAT32, UINT8, INT8, INT16)
    shares_quantization = True
    images = ("input",)
    fuses_activation = True
    versions = {INT8: 2, INT16: 3}
    frequency = 3.0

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
        image, result = op.input().shape, op.output()
        if not result.size:
            return lambda x: np.empty(result.shape, x.dtype)
        pool = self.pooler(op, pool_windows(image, *self.geometry(op)))
        bounds = self.bounds(op)
        if result.type.is_integer and bounds == result.type.range:
            return pool
        # Bounds that an overflow has crossed leave the upper one, cut to the type.
        low, high = np.array((min(bounds), bounds[1])).astype(result.type.dtype)

        def clamped(x: Array) -> Array:
            pooled = pool(x)
            return np.minimum(np.maximum(pooled, low, out=pooled), high, out=pooled)

        return clamped

    def pooler(self, op: Node, windows: Windows) -> Kernel:
        """The kernel, less the activation."""
        raise NotImplementedError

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

    def terms_per_result(self, op: Node) -> int:
        return math.prod(map(min, self.geometry(op)[0], op.input().shape[1:3]))

    def pooler(self, op: Node, windows: Windows) -> Kernel:
        x = op.input()
        total = combiner(np.add, windows, x.shape, 0, np.float32 if x.type == FLOAT32 else np.int32)
        if x.type == FLOAT32:
            counts = _counts(windows).astype(np.float32)
            return lambda x: total(x) / counts
        shares = _PAST_TIES / _counts(windows)
        return lambda x: np.rint(total(x) * shares).astype(x.dtype)


@register
class MaxPool2D(Pool):
    """The largest element of each window; NaN is passed over."""

    def pooler(self, op: Node, windows: Windows) -> Kernel:
        x = op.input()
        if x.type.is_integer:
            return combiner(np.maximum, windows, x.shape, x.type.range[0], x.type.dtype)
        largest = combiner(np.fmax, windows, x.shape, -_LARGEST_FLOAT, np.float32)
        return lambda x: np.fmax(largest(x), np.float32(-_LARGEST_FLOAT))


@register
class L2Pool2D(Pool):
    """The root of the mean square of each window."""

    accepts = (FLOAT32,)
    frequency = 0.7

    def pooler(self, op: Node, windows: Windows) -> Kernel:
        total = combiner(np.add, windows, op.input().shape, 0, np.float32)
        counts = _counts(windows).astype(np.float32)
        return lambda x: np.sqrt(total(x * x) / counts)

    def is_identity(self, op: Node, certain: Certainties) -> bool:
        return False  # it drops the sign
