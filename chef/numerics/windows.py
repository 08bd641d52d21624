"""The windows that convolution and pooling slide over an array of shape (batch, *spatial, channels)."""

import math
import operator
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from chef import limits
from chef.errors import Invalid
from chef.model.types import Array, DTypeLike, Shape


class Windows:
    """Each attribute has one number for each spatial axis; `before` and `after` count padding."""

    def __init__(
        self, sizes: Shape, window: Shape, strides: Sequence[int], padding: str, dilations: Sequence[int] = ()
    ) -> None:
        self.sizes, self.window, self.strides = sizes, window, tuple(strides)
        self.dilations = tuple(dilations) or (1,) * len(sizes)
        for name, numbers in ("window", window), ("strides", self.strides), ("dilations", self.dilations):
            if min(numbers) < 1:
                raise Invalid(f"its {name} must be at least 1, not {list(numbers)}")
        if padding not in ("SAME", "VALID"):
            raise Invalid(f"its padding must be SAME or VALID, not {padding}", option="padding")
        self.spans = tuple((taps - 1) * dilation + 1 for taps, dilation in zip(window, self.dilations))
        axes = list(zip(sizes, self.spans, self.strides))
        self.output = tuple(_output_size(*axis, padding) for axis in axes)
        if min(self.output) < 0:
            raise Invalid(f"a window that spans {list(self.spans)} does not fit in {list(sizes)} with VALID padding")
        totals = [_total_padding(*axis, count) for axis, count in zip(axes, self.output)]
        self.before = tuple(total // 2 for total in totals)
        self.after = tuple(total - total // 2 for total in totals)
        self.padded = tuple(size + total for size, total in zip(sizes, totals))
        # The index of the array's own elements in the padded array.
        self.inside = (slice(None), *(slice(start, start + size) for start, size in zip(self.before, sizes)))
        # In pixels of the padded array: from one image to the next, then between windows, then within one.
        image, *along = (math.prod(self.padded[axis:]) for axis in range(len(sizes) + 1))
        self._pixel_steps = (image, *map(operator.mul, along * 2, self.strides + self.dilations))

    def check_limits(self, batch: int, channels: int, itemsize: int) -> None:
        """Call once before `pad`: options alone can ask for any amount of padding."""
        limits.check_tensor_bytes(batch * math.prod(self.padded) * channels * itemsize, "its padded input")

    def pad(self, values: Array, fill: float = 0, dtype: DTypeLike | None = None) -> Array:
        """Contiguous, in `dtype` if one is given. It is `values` itself where nothing has to change."""
        if self.padded == self.sizes:
            return np.ascontiguousarray(values, dtype)
        padded = np.empty((len(values), *self.padded, values.shape[-1]), dtype or values.dtype)
        padded.fill(fill)
        padded[self.inside] = values
        return padded

    def of(self, values: Array, fill: float = 0) -> Array:
        """Every window, with `fill` where it passes the edge: (batch, *output, *window, channels)."""
        self.check_limits(len(values), values.shape[-1], values.itemsize)
        return self.view(self.pad(values, fill))

    @cached_property
    def is_inside(self) -> Array:
        """Which taps are no padding: (*output, *window)."""
        return self.of(np.ones((1, *self.sizes, 1), bool))[0, ..., 0]

    def view(self, padded: Array) -> Array:
        """Every window of what `pad` gave, without a copy: (batch, *output, *window, channels)."""
        steps = [step * padded.shape[-1] * padded.itemsize for step in self._pixel_steps]
        shape = (len(padded), *self.output, *self.window, padded.shape[-1])
        # Unlike as_strided, the constructor checks that the view stays inside the buffer.
        return np.ndarray(shape, padded.dtype, padded, 0, (*steps, padded.itemsize))


def _output_size(size: int, span: int, stride: int, padding: str) -> int:
    reach = size + stride - (1 if padding == "SAME" else span)
    # C's division: a window that is a little too large gives an empty result, not an error.
    return reach // stride if reach >= 0 else -(-reach // stride)


def _total_padding(size: int, span: int, stride: int, count: int) -> int:
    return max((count - 1) * stride + span - size, 0) if count else 0
