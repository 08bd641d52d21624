"""Resizing images to a height and width that an operand gives."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chef import limits
from chef.errors import Invalid
from chef.model.types import (
    BFLOAT16,
    BOOL,
    FLOAT16,
    FLOAT32,
    INT8,
    INT16,
    INT32,
    UINT8,
    UINT16,
    UINT32,
    Array,
    Shape,
    TensorType,
)
from chef.numerics.fixed_point import round_half_away, rounding_shift_right
from chef.ops.base import Kernel, Node, OpChef
from chef.ops.common.checks import FLOAT8, require_rank, warn_if_not_fixed
from chef.ops.common.drawn_windows import drawn_depth
from chef.ops.drawing import Draw, Instance, Operand, given
from chef.ops.registry import register
from chef.ops.roles import Domain, setting

_ONE = 1 << 10  # a pixel, in the fixed point of int8 and int16
_DRAWN_ROOM = 10_000  # about the most elements of an image


class Axis(NamedTuple):
    """The height or the width."""

    size: int
    new_size: int
    align_corners: bool
    half_pixel_centers: bool

    @property
    def spans(self) -> tuple[int, int]:
        """A distance in the input, and the same in the result."""
        if self.align_corners and self.new_size > 1:
            return self.size - 1, self.new_size - 1
        return self.size, self.new_size

    def places(self) -> Array:
        """Where each new pixel lies in the input, in float32; with half-pixel centers, counted from the edge."""
        scale = np.float32(self.spans[0]) / np.float32(self.spans[1])
        return (np.arange(self.new_size).astype(np.float32) + np.float32(self.half_pixel_centers / 2)) * scale

    def nearest(self) -> Array:
        places = round_half_away(self.places()) if self.align_corners else self.places()
        return np.minimum(places.astype(np.intp), self.size - 1)


class Neighbor(NamedTuple):
    """For each new pixel along an axis, the input pixel on one side of it."""

    indices: Array
    weights: Array


def _float_neighbors(axis: Axis) -> list[Neighbor]:
    places = axis.places() - np.float32(axis.half_pixel_centers / 2)
    before, after = (np.clip(side(places), 0, axis.size - 1) for side in (np.floor, np.ceil))
    return [Neighbor(before.astype(np.intp), 1 - (places - before)), Neighbor(after.astype(np.intp), places - before)]


def _fixed_place(axis: Axis, pixel: int | Array) -> Array:
    """The step is rounded, so the last pixels of a great enlargement can pass the edge."""
    span, new_span = axis.spans
    step = (_ONE * span + new_span // 2) // new_span
    return np.asarray(pixel, np.int64) * step + axis.half_pixel_centers * (step // 2 - _ONE // 2)


def _fixed_neighbors(axis: Axis) -> list[Neighbor]:
    """Pixels past the edge take its value."""
    places = np.clip(_fixed_place(axis, np.arange(axis.new_size)), 0, (axis.size - 1) * _ONE)
    return [Neighbor(places // _ONE, _ONE - places % _ONE), Neighbor(-(-places // _ONE), places % _ONE)]


class Resize(OpChef):
    operands = ("input", setting("size"))
    accepts: Sequence[TensorType] = (FLOAT32, UINT8, INT8, INT16)
    shares_quantization = True
    images = ("input",)
    versions = {INT8: 2, INT16: 4}
    newer_options: Sequence[str]  # those that need version 3
    smallest_size: int
    frequency = 2

    def check(self, op: Node) -> None:
        super().check(op)
        op.require_type("size", INT32)
        warn_if_not_fixed(op)

    def shapes(self, op: Node) -> Shape:
        batch, _, _, channels = require_rank(op, 0, 4)
        if op.input("size").shape != (2,):
            raise Invalid(f"{op.input('size')} must have shape [2]: a height and a width", operand="size")
        height, width = op.integers("size")
        if min(height, width) < self.smallest_size:
            raise Invalid(f"its size must be at least {self.smallest_size}, not {[height, width]}", operand="size")
        if batch * height * width * channels and not op.input().size:
            raise Invalid(f"{op.input()} has no pixels to resize", operand=0)
        return batch, height, width, channels

    def version(self, op: Node) -> int:
        return max(super().version(op), 3 if any(op.options[name] for name in self.newer_options) else 1)

    def domain(self, op: Node, position: int) -> Domain | None:
        if not position:
            return None
        declared = op.output().shape[1:3]
        return Domain(1, 16, exactly=np.array(declared) if len(declared) == 2 and min(declared) > 0 else None)

    def prepare(self, op: Node) -> Kernel:
        x, result = op.input(), op.output()
        if result.size:  # rows are resized first, and held in words of up to eight bytes
            widest = max(x.shape[2], result.shape[2])
            limits.check_tensor_bytes(8 * (result.size // result.shape[2]) * widest, "its resized rows")
        return super().prepare(op)

    def axes(self, op: Node) -> list[Axis]:
        """The height and the width."""
        flags = op.options["align_corners"], op.options["half_pixel_centers"]
        return [Axis(*sizes, *flags) for sizes in zip(op.input().shape[1:3], op.integers("size"))]

    def draw(self, draw: Draw) -> Instance:
        aligns = draw.option("align_corners", [False, True], (3, 2))
        centers = draw.option("half_pixel_centers", [False, True], (9, 1) if aligns else (1, 1))
        depth = drawn_depth(draw, 4, 65)
        width = draw.size(most=1500 // depth)
        image = draw.flowing or (
            draw.choice([1, 2, 3], (5, 2, 1)),
            draw.size(most=1500 // (depth * width)),
            width,
            depth,
        )
        factor = draw.choice([None, 2, 1, 3, 4, 8, 0.5], (12, 5, 0.5, 1, 1, 0.5, 1.5))  # kernels have a path for each
        room, sizes = _DRAWN_ROOM // (image[0] * depth), list[int]()
        for size in image[1:3]:
            if factor:
                new_size = int((size - aligns) * factor) + aligns if draw.chance() else int(size * factor)
            else:
                new_size = draw.integer(1, 2 * size + 3) if draw.chance() else draw.size(most=300)
            sizes.append(max(min(new_size, room // (sizes[0] if sizes else 2), draw.max_size), 1))
            draw.require(self.is_definite(Axis(size, sizes[-1], aligns, centers)))
        operands = [Operand(image), given(sizes, constant=not draw.chance(0.1))]
        return Instance(operands, {"align_corners": aligns, "half_pixel_centers": centers})

    def is_definite(self, axis: Axis) -> bool:
        """Whether all right kernels agree on the result."""
        raise NotImplementedError


@register
class ResizeBilinear(Resize):
    """Each new pixel is interpolated between the four around it."""

    newer_options = ("half_pixel_centers",)
    smallest_size = 1
    quirks = dict.fromkeys((INT8, INT16), "rounds the distance between pixels to 1/1024, which adds up along a row")
    defined_by = ("definition", "weighted_sums", "neighbors")

    def definition(self, op: Node, x: Array, size: Array) -> Array:
        """float32 gives the sum below. uint8 gives floor(f(sum + 0.5)). int8 and int16 give sum / 2^20, rounded with
        ties away from zero. Stored values are interpolated, and not rescaled to the result.
        """
        sums = self.weighted_sums(op, x)
        if op.input().type in (INT8, INT16):
            return rounding_shift_right(sums, 20).astype(x.dtype)
        return (sums + np.float32(0.5)).astype(np.uint8) if op.input().type == UINT8 else sums

    def weighted_sums(self, op: Node, x: Array) -> Array:
        """sum[n, h, w, c] adds input[n, i, j, c] * (weight of i) * (weight of j), over the two rows i around the place
        of h and the two columns j around that of w. The order is upper left, lower left, upper right, lower right.
        """
        if not op.output().size:
            return np.empty(op.output().shape, np.float32 if x.dtype == np.float32 else np.int64)
        rows, columns = self.neighbors(op)
        terms = (
            x[:, i.indices][:, :, j.indices] * i.weights[:, None, None] * j.weights[:, None]
            for j in columns
            for i in rows
        )
        return functools.reduce(np.add, terms)

    def neighbors(self, op: Node) -> list[list[Neighbor]]:
        """Along an axis, the step is size / new size. With `align_corners` and a new size above 1, it is
        (size - 1) / (new size - 1). New pixel k has the place p = k * step, or with `half_pixel_centers`
        p = (k + 0.5) * step - 0.5. Both options together are refused if the size is a constant.

        The pixels around p are a = floor(p) and b = ceil(p), both held within the image. b has the weight p - a, and
        a the rest of 1. float32 and uint8 do all this in float32.

        int8 and int16 count in 1/1024 of a pixel, with the step rounded to nearest and its half rounded down. So the
        last places of a great enlargement can pass the edge. Stock kernels then read past it, and chef takes its value.

        Upstream: reference_ops::ResizeBilinear and reference_ops::ResizeBilinearInteger.
        """
        return [*map(_fixed_neighbors if op.input().type in (INT8, INT16) else _float_neighbors, self.axes(op))]

    def check(self, op: Node) -> None:
        super().check(op)
        # LiteRT looks only when the size is a constant.
        if op.options["align_corners"] and op.options["half_pixel_centers"] and op.input("size").is_constant:
            raise Invalid("it cannot have both align_corners and half_pixel_centers", option="half_pixel_centers")

    def shapes(self, op: Node) -> Shape:
        x, shape = op.input(), super().shapes(op)
        for axis in self.axes(op) if x.type in (INT8, INT16) and min(x.shape) > 0 else ():
            if _fixed_place(axis, axis.new_size - 1) >= axis.size * _ONE:
                problem = f"the reference kernel reads past the edge of {x}"
                op.warn(f"from {axis.size} to {axis.new_size} pixels, {problem}", "miscomputed")
        return shape

    def magnitudes(self, op: Node, operands: Sequence[Array], result: Array) -> Array:
        """A place is rounded too, more so far along an axis, and a pixel with no weight may so get some."""
        x = operands[0]
        return np.abs(x).max((1, 2), keepdims=True, initial=0) * (1 + max(x.shape[1:3]) / 32) + np.zeros_like(result)

    def draw(self, draw: Draw) -> Instance:
        return super().draw(draw)._replace(tolerated=["miscomputed"])  # a great enlargement has a right answer too

    def is_definite(self, axis: Axis) -> bool:
        return not (axis.align_corners and axis.half_pixel_centers)


@register
class ResizeNearestNeighbor(Resize):
    """Each new pixel is a copy of one in the input."""

    accepts = (FLOAT32, FLOAT16, BFLOAT16, UINT8, INT8, INT16, UINT16, INT32, UINT32, BOOL, *FLOAT8)
    moves_data = True
    newer_options = ("half_pixel_centers", "align_corners")
    smallest_size = 0

    def definition(self, op: Node, x: Array, size: Array) -> Array:
        """result[n, h, w, c] = input[n, nearest(h), nearest(w), c].

        Along an axis, the step is f(size / new size). With `align_corners` and a new size above 1, it is
        f((size - 1) / (new size - 1)). New pixel k has the place f(k * step), or with `half_pixel_centers`
        f((k + 0.5) * step). nearest(k) is that place rounded down, or with `align_corners` to nearest with ties up,
        and at most size - 1.

        Upstream: reference_ops::ResizeNearestNeighbor.
        """
        if not op.output().size:
            return np.empty(op.output().shape, x.dtype)
        height, width = self.axes(op)
        return x.take(height.nearest(), 1).take(width.nearest(), 2)

    def is_definite(self, axis: Axis) -> bool:
        """Not where float32 puts a place on the other side of a border between pixels."""
        span, new_span = axis.spans
        doubled = (2 * np.arange(axis.new_size) + axis.half_pixel_centers) * span + axis.align_corners * new_span
        return np.array_equal(axis.nearest(), np.minimum(doubled // (2 * new_span), axis.size - 1))
