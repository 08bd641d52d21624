"""StableHLO's custom call, and the targets with a published meaning that LiteRT's converter writes."""

from collections.abc import Sequence

import numpy as np

from chef.errors import Invalid, quoted
from chef.formats.flatbuffer import flex
from chef.model import Operator, Quantization
from chef.model.types import FLOAT32, FLOAT64, INT8, INT16, INT32, INT64, UINT8, UINT16, Array, Shape, TensorType
from chef.numerics.error_function import erf
from chef.ops.base import Node, OpChef
from chef.ops.common.checks import INTEGERS, require_least_rank
from chef.ops.common.drawn_values import few_values, picked
from chef.ops.common.elementwise import Elementwise
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.encodings import FLOATS
from chef.ops.registry import register
from chef.ops.stablehlo.logic import total_order
from chef.ops.tflite.resize import Axis, Resize, ResizeBilinear, ResizeNearestNeighbor

_TARGET, _ATTRIBUTES = "call_target_name", "custom_attributes"
_FLAGS = ("align_corners", "half_pixel_centers")
_IMAGE_TYPES = (*FLOATS, FLOAT64, INT8, UINT8, INT16, UINT16, INT32, INT64)


@register
class StablehloCustomCall(OpChef):
    """Calls a function that the runtime provides. The targets that chef knows are ops of their own."""

    operands = ("inputs?*",)
    results = ("outputs*",)
    accepts = ()
    side_effects = True

    def lack_of_kernel(self, operator: Operator) -> str:
        target = (operator.options or {}).get(_TARGET) or ""
        return f"chef does not know what its target {quoted(target)} computes"


class KnownTarget(OpChef):
    code = "STABLEHLO_CUSTOM_CALL"
    table = "StablehloCustomCallOptions"
    real_types: Sequence[TensorType] = FLOATS

    def __init__(self) -> None:
        super().__init__(defaults=self.marked_by, frequency=0.1, images=())

    def version(self, op: Node) -> int:
        return 1


@register
class CustomCallErf(KnownTarget, Elementwise):
    """The custom call `mhlo.erf`: the error function."""

    marked_by = {_TARGET: "mhlo.erf"}
    accepts = (FLOAT32, FLOAT64)
    least_magnitude = 1.0

    def plain(self, op: Node, x: Array) -> Array:
        """result = 2 / sqrt(pi) * the integral of exp(-t^2) from 0 to the input.

        Upstream: ErfOp in MHLO's hlo_ops.td.
        """
        return erf(x)


@register
class CustomCallTopK(KnownTarget):
    """The custom call `mhlo.topk`: the largest elements along the last axis, as many as its result declares."""

    marked_by = {_TARGET: "mhlo.topk"}
    results = ("values", "indices")
    accepts = (*FLOATS, FLOAT64, *INTEGERS)
    shares_quantization = True

    def definition(self, op: Node, x: Array) -> list[Array]:
        """indices = the first k places of each row, once it is sorted by descending value, and equal values by
        ascending place. values = the input at those places. Floats have StablehloCompare's FLOAT_TOTAL_ORDER.

        The converter drops the attributes `k` and `largest`. So k is the last size that `values` declares, and
        `largest` is true, as it is for TensorFlow's TopKV2.

        Upstream: TopKOp in MHLO's hlo_ops.td.
        """
        keys = total_order(x) if x.dtype.kind == "f" else x
        indices = np.argsort(~keys, kind="stable")[..., : op.output().shape[-1]]
        return [np.take_along_axis(x, indices, -1), indices.astype(np.int32)]

    def types(self, op: Node) -> list[TensorType]:
        return [op.input().type, INT32]

    def shapes(self, op: Node) -> Shape:
        (*others, length), values = require_least_rank(op, 0, 1), op.output()
        if not (values.rank and 0 <= values.shape[-1] <= length):
            raise Invalid(f"{values} must declare its shape, whose last size is k, from 0 to {length}")
        return (*others, values.shape[-1])

    def quantization(self, op: Node, position: int) -> Quantization | None:
        return None if position else op.input().quant

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(1)
        values = picked(draw, few_values(draw, 8), shape) if draw.flowing is None and draw.chance() else None
        kept = (*shape[:-1], draw.integer(1, shape[-1]))
        return Instance([Operand(shape, values=values)], results=[Operand(kept), Operand(kept, INT32)])


class ResizeTarget(KnownTarget, Resize):
    smallest_size = 1

    def flags(self, op: Node) -> list[bool]:
        """`align_corners` and `half_pixel_centers` are in the FlexBuffers map `custom_attributes`; absent, they are
        false. Both together are refused.
        """
        payload = op.options[_ATTRIBUTES]
        if (attributes := flex.decode(payload) if payload else {}) is None:
            raise Invalid(f"{_ATTRIBUTES} is no FlexBuffers map", option=_ATTRIBUTES)
        if all(flags := [bool(attributes.get(name)) for name in _FLAGS]):
            raise Invalid("it cannot have both align_corners and half_pixel_centers", option=_ATTRIBUTES)
        return flags

    def check(self, op: Node) -> None:
        super().check(op)
        self.flags(op)

    def axes(self, op: Node) -> list[Axis]:
        return [Axis(*sizes, *self.flags(op)) for sizes in zip(op.input().shape[1:3], op.integers("size"))]

    def draw(self, draw: Draw) -> Instance:
        instance = super().draw(draw)
        return instance._replace(options={_ATTRIBUTES: flex.encode(instance.options)})


@register
class CustomCallResizeNearestNeighbor(ResizeTarget, ResizeNearestNeighbor):
    """The custom call `tf.ResizeNearestNeighbor`: each new pixel is a copy of one in the input."""

    marked_by = {_TARGET: "tf.ResizeNearestNeighbor"}
    accepts = _IMAGE_TYPES  # type: ignore[assignment]
    defined_by = ("definition", "flags")


@register
class CustomCallResizeBilinear(ResizeTarget):
    """The custom call `tf.ResizeBilinear`: each new pixel is a float32 between the four around it."""

    marked_by = {_TARGET: "tf.ResizeBilinear"}
    accepts = _IMAGE_TYPES
    real_types = (FLOAT32,)
    result_type = FLOAT32
    shares_quantization = False
    defined_by = ("definition", "flags")
    magnitudes = ResizeBilinear.magnitudes
    is_definite = ResizeBilinear.is_definite

    def definition(self, op: Node, x: Array, size: Array) -> Array:
        """The input is converted to float32. Along the width and then the height, a new pixel at the place p is
        input[a] + (input[b] - input[a]) * (p - floor(p)). p, a and b are those of a float32 ResizeBilinear.

        Upstream: ResizeBilinearOp in TensorFlow's resize_bilinear_op.cc.
        """
        y = x.astype(np.float32)
        for dim, axis in zip((2, 1), reversed(self.axes(op))) if y.size else ():
            places = axis.places() - np.float32(axis.half_pixel_centers / 2)
            a, b = (y.take(near(places).astype(np.intp), dim, mode="clip") for near in (np.floor, np.ceil))
            y = a + (b - a) * np.expand_dims(places - np.floor(places), tuple(range(1, 4 - dim)))
        return y.reshape(op.output().shape)
