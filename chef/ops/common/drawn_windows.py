"""Parts of a `draw` for the ops that slide a window over an image or a volume."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from chef.model.types import Shape
from chef.ops.drawing import Draw

_ROOM = 12_000  # about the most elements of an image
_TAPS = {1: 5, 2: 3, 3: 7, 4: 1, 5: 1.5, 7: 0.5, 9: 0.2}
_STRIDES = {1: 10, 2: 7, 3: 2, 4: 0.7, 5: 0.3}
_DILATIONS = {1: 3, 2: 4, 3: 2, 4: 1}
_BATCHES = {1: 12, 2: 5, 3: 2, 4: 0.5, 5: 0.5}


class Slide(NamedTuple):
    """How a window moves. `axes` has the letter by which options name each axis."""

    axes: str
    window: Shape
    strides: Shape
    dilations: Shape
    padding: str

    def options(self) -> dict[str, Any]:
        strides = {f"stride_{axis}": stride for axis, stride in zip(self.axes, self.strides)}
        dilations = {f"dilation_{axis}_factor": step for axis, step in zip(self.axes, self.dilations) if step > 1}
        return {"padding": self.padding, **strides, **dilations}

    def least_sizes(self, counts: Shape) -> Shape:
        """Of an image that has so many windows along each axis."""
        axes = zip(counts, self.strides, self.window, self.dilations)
        is_valid = self.padding == "VALID"
        return tuple((count - 1) * stride + (taps - 1) * step * is_valid + 1 for count, stride, taps, step in axes)

    def drawn_sizes(self, draw: Draw, counts: Shape) -> Shape:
        """Up to a stride more than the least. Networks mostly have the most, which is a whole number of strides."""
        spares = (stride - 1 if draw.chance(0.3) else draw.below(stride) for stride in self.strides)
        return tuple(size + spare for size, spare in zip(self.least_sizes(counts), spares))

    def drawn_image(self, draw: Draw, depth: int, result_depth: int) -> Shape:
        if draw.flowing is not None:
            return draw.flowing
        batch, *counts = drawn_grid(draw, self, max(depth * math.prod(self.strides), result_depth))
        return (batch, *(min(size, draw.max_size) for size in self.drawn_sizes(draw, tuple(counts))), depth)

    def within(self, image: Shape) -> "Slide":
        """With the window cut to fit, unless there is padding."""
        if self.padding == "SAME":
            return self
        most = ((size - 1) // step + 1 for size, step in zip(image[1:], self.dilations))
        return self._replace(window=tuple(map(min, self.window, most)))


def drawn_slide(draw: Draw, axes: str = "hw", dilates: bool = False) -> Slide:
    longest = min(draw.max_size, 9 if len(axes) == 2 else 4)
    window = _along_axes(draw, ["taps"] * len(axes), {taps: _TAPS[taps] for taps in _TAPS if taps <= longest})
    strides = _along_axes(draw, [f"stride_{axis}" for axis in axes], _STRIDES)
    steps = _DILATIONS if dilates and draw.chance(0.35) else {1: 1.0}
    dilations = _along_axes(draw, [f"dilation_{axis}_factor" for axis in axes], steps, 0.2)
    return Slide(axes, window, strides, dilations, draw.option("padding", ["VALID", "SAME"]))


def drawn_pooling(draw: Draw) -> tuple[Shape, Slide]:
    """An image, and how a window slides over it."""
    slide, kind = drawn_slide(draw), draw.choice(["any", "tiles", "whole image", "large"], (12, 3, 3, 2))
    if kind == "tiles":
        strides = (draw.option(f"stride_{axis}", [taps]) for axis, taps in zip(slide.axes, slide.window))
        slide = slide._replace(strides=tuple(strides))
    elif kind == "large" and not draw.is_sweep:  # with more elements than a byte counts, or than an int16 can sum
        slide = slide._replace(window=tuple(draw.choice([8, 13, 16, 17, 23, 33]) for _ in slide.axes))
    depth = drawn_depth(draw, 4, max(_ROOM // math.prod(slide.window) // 4, 1))
    image = slide.drawn_image(draw, depth, depth)
    return image, slide._replace(window=image[1:3]) if kind == "whole image" else slide.within(image)


def _along_axes(draw: Draw, names: Sequence[str], shares: Mapping[int, float], same_share: float = 0.5) -> Shape:
    """Often the same along all, which is what kernels have short cuts for."""
    first = draw.option(names[0], [*shares], [*shares.values()])
    if len(shares) > 1 and not draw.is_sweep and draw.chance(same_share):
        shares = {first: 1}
    return (first, *(draw.option(name, [*shares], [*shares.values()]) for name in names[1:]))


def drawn_grid(draw: Draw, slide: Slide, cost: int) -> Shape:
    """A batch, and a number of windows along each axis. Each window adds `cost` elements to a tensor."""
    room, counts = _ROOM // cost, list[int]()
    batch = draw.choice([*_BATCHES][: min(max(room // 8, 1), draw.max_size)], [*_BATCHES.values()])
    for taps, stride, step in reversed([*zip(slide.window, slide.strides, slide.dilations)]):
        most = max(room // (batch * math.prod(counts) * 2 ** (len(slide.axes) - len(counts))), 1)
        count = draw.size(most=min(most, 300))
        if slide.padding == "SAME" and draw.chance(0.4):  # so that some windows are clear of the padding
            count = min(count + (taps - 1) * step // stride, most, draw.max_size)
        counts.insert(0, count)
    return (batch, *counts)


def drawn_depth(draw: Draw, rank: int, most: int = 300, multiple: int = 1) -> int:
    """The channels of the image."""
    if draw.flowing is not None:
        return draw.input_shape(rank, rank)[-1]
    return multiple * drawn_channels(draw, min(most, draw.max_size) // multiple)


def drawn_channels(draw: Draw, most: int) -> int:
    """More often than other sizes, they fill whole vectors, or leave a tail after some."""
    most = max(min(most, draw.max_size), 1)
    if most >= 8 and not draw.is_sweep and draw.chance(0.25):
        return min(
            draw.choice([8, 16, 24, 32, 48, 64], (8, 8, 2, 3, 1, 1)) + draw.chance(0.3) * draw.integer(1, 7), most
        )
    return draw.size(most=most)
