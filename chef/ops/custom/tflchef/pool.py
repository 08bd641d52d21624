"""TensorFlow's MaxPoolWithArgmax."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from chef import limits
from chef.errors import Invalid, Unsupported
from chef.model import Quantization
from chef.model.types import FLOAT32, INT8, INT16, INT32, INT64, UINT8, Array, Shape, TensorType
from chef.numerics.windows import Windows
from chef.ops.base import Kernel, Node
from chef.ops.common.checks import require_rank
from chef.ops.common.drawn_windows import drawn_pooling
from chef.ops.custom.tflchef.base import TflchefCustom
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.registry import register
from chef.ops.shrinking import Change
from chef.ops.tflite.pool import pool_windows

if TYPE_CHECKING:
    from chef.schemas.messages import Operation


_INDEX_TYPES = {2: INT32, 4: INT64}  # by their numbers in the schema


@register
class MaxPoolWithArgmax(TflchefCustom):
    """TensorFlow's max pool that also gives the flat index, (y * width + x) * channels + c, of each maximum."""

    results = ("output", "argmax")
    accepts = (FLOAT32, UINT8, INT8, INT16, INT32)
    shares_quantization = True
    frequency = 0.2

    def definition(self, op: Node, x: Array) -> list[Array]:
        """The windows are those of MaxPool2D, with the height and width of `ksize` and `strides`. output = the largest
        element of each, or NaN if it holds one. argmax = the lowest flat index at which the window has that value,
        counted from the start of its image, or with `include_batch_in_index` from the start of the input.

        Upstream: TensorFlow's MaxPoolingWithArgmaxOp.
        """
        windows, kind, indices = self.windows(op), op.input().type, op.output(1)
        if not indices.size:
            return [np.empty(indices.shape, result.type.dtype) for result in op.outputs]
        values = windows.of(x, fill=kind.range[0] if kind.is_integer else -np.inf)
        # Padding has a place after all others, so the first place that holds the maximum is inside the image.
        places = windows.of(np.arange(x.size).reshape(x.shape), fill=x.size)
        maxima = values.max((3, 4))
        holds_maximum = (values == maxima[:, :, :, None, None]) | np.isnan(values)
        first = places.min((3, 4), where=holds_maximum, initial=x.size)
        return [
            maxima,
            (first if op.options.get("include_batch_in_index") else first % x[0].size).astype(indices.type.dtype),
        ]

    def tflchef_payload(self, operation: "Operation") -> bytes:
        from flatbuffers import flexbuffers

        options = operation.max_pool_with_argmax_options
        builder = flexbuffers.Builder()
        with builder.Map():
            # tflchef puts the width where TensorFlow has the height.
            with builder.TypedVector("ksize"):
                for size in 1, options.filter_width, options.filter_height, 1:
                    builder.Int(size)
            with builder.TypedVector("strides"):
                for stride in 1, options.stride_w, options.stride_h, 1:
                    builder.Int(stride)
            builder.Int("Targmax", options.output_type)
            builder.String("padding", "SAME" if options.padding == 0 else "VALID")
            builder.Bool("include_batch_in_index", options.include_batch_in_index)
            builder.Int("T", 0)
        return bytes(builder.Finish())

    def types(self, op: Node) -> list[TensorType]:
        number = op.options.get("Targmax", 2 if op.declared_type(1) == INT32 else 4)
        if not isinstance(number, int) or number not in _INDEX_TYPES:
            raise Invalid(f"its Targmax must be 2 (int32) or 4 (int64), not {number!r}", option="Targmax")
        return [op.input().type, _INDEX_TYPES[number]]

    def quantization(self, op: Node, position: int) -> Quantization | None:
        return None if position else op.input().quant

    def windows(self, op: Node) -> Windows:
        window, strides = (_height_and_width(op, option) for option in ("ksize", "strides"))
        return pool_windows(require_rank(op, 0, 4), window, strides, op.options.get("padding", "VALID"))

    def shapes(self, op: Node) -> Shape:
        output = self.windows(op).output
        if 0 in output and op.input().size:
            op.warn(f"its result is empty: no window fits in {op.input()}", "weak")
        return (op.input().shape[0], *output, op.input().shape[3])

    def prepare(self, op: Node) -> Kernel:
        image, windows, indices = op.input(), self.windows(op), op.output(1)
        if indices.size:
            windows.check_limits(image.shape[0], image.shape[3], 8)
            limits.check_tensor_bytes(indices.size * math.prod(windows.window), "the comparison of its windows")
        return super().prepare(op)

    def draw(self, draw: Draw) -> Instance:
        image, slide = drawn_pooling(draw)
        options = {
            "ksize": [1, *slide.window, 1],
            "strides": [1, *slide.strides, 1],
            "padding": slide.padding,
            "Targmax": draw.option("Targmax", [*_INDEX_TYPES]),
            "include_batch_in_index": draw.option("include_batch_in_index", [False, True]),
        }
        return Instance([Operand(image)], options, 2)

    def shrink(self, op: Node) -> Iterator[Change]:
        for option in "ksize", "strides":
            height, width = _height_and_width(op, option)
            for sizes in dict.fromkeys([(1, 1), (1, width), (height, 1), (min(height, 2), min(width, 2))]):
                if sizes != (height, width):
                    yield Change(options={option: [1, *sizes, 1]})


def _height_and_width(op: Node, option: str) -> list[int]:
    sizes = op.options.get(option, [1, 1, 1, 1])
    if not isinstance(sizes, list) or len(sizes) != 4 or not all(isinstance(size, int) for size in sizes):
        raise Invalid(f"its {option} must be four integers, not {sizes!r}", option=option)
    if sizes[0] != 1 or sizes[3] != 1:
        raise Unsupported(f"its {option} must be 1 along batch and channels, not {sizes}", option=option)
    return sizes[1:3]
