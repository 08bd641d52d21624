"""The aliases whose operands or attributes have another form than the builtin's."""

from collections.abc import Sequence
from typing import Any

from chef.errors import Invalid, Unsupported
from chef.model.types import INT32
from chef.ops.base import Node
from chef.ops.common.checks import single_integer
from chef.ops.custom.tensorflow.alias import Alias
from chef.ops.custom.tensorflow.twin import Source
from chef.ops.roles import Role, setting

_WINDOW_OPTIONS = {
    "strides": ("stride_d", "stride_h", "stride_w"),
    "dilations": ("dilation_d_factor", "dilation_h_factor", "dilation_w_factor"),
    "ksize": ("filter_height", "filter_width"),
}


class AxisLast(Alias):
    """Its last operand is the builtin's option `axis`."""

    def role_in(self, op: Node, position: int) -> Role:
        return setting("axis") if position == len(op.operands) - 1 else self.role(position)

    def sources(self, op: Node) -> list[Source]:
        if len(op.operands) < 2:
            raise Invalid("it has no axis after its inputs")
        return super().sources(op)[:-1]

    def builtin_options(self, op: Node, attributes: dict[str, Any]) -> dict[str, Any]:
        if abs(axis := single_integer(op, len(op.operands) - 1)) > INT32.range[1]:
            raise Invalid(f"there is no axis {axis}")
        return super().builtin_options(op, attributes) | {"axis": axis}


class Windowed(Alias):
    """Its strides, dilations and window have a number for each axis of the input."""

    filter_axes: Sequence[int] = ()  # for each axis of the builtin's filter, that of TensorFlow's

    def builtin_options(self, op: Node, attributes: dict[str, Any]) -> dict[str, Any]:
        options, rank = super().builtin_options(op, attributes), len(self.defaults["strides"])
        for attribute, names in _WINDOW_OPTIONS.items():
            if attribute not in attributes:
                continue
            if len(numbers := attributes[attribute]) != rank or min(numbers) < 1:
                raise Invalid(f"its {attribute} must be {rank} positive integers", option=attribute)
            if numbers[0] != 1 or numbers[-1] != 1:
                raise Unsupported(f"its {attribute} must be 1 along batch and channels", option=attribute)
            options |= zip(reversed(names), reversed(numbers[1:-1]))
        return options

    def sources(self, op: Node) -> list[Source]:
        sources = super().sources(op)
        if self.filter_axes and (weights := op.input(1)).rank == len(self.filter_axes):
            shape = tuple(weights.shape[axis] for axis in self.filter_axes)
            sources[1] = Source(weights.like(shape=shape, buffer=None), 1, lambda x: x.transpose(self.filter_axes))
        return sources


class Depthwise(Windowed):
    """TensorFlow's filter is (height, width, channels, multiplier)."""

    def builtin_options(self, op: Node, attributes: dict[str, Any]) -> dict[str, Any]:
        return super().builtin_options(op, attributes) | {"depth_multiplier": (1, *op.input(1).shape)[-1]}

    def sources(self, op: Node) -> list[Source]:
        sources = super().sources(op)
        if (weights := op.input(1)).rank == 4:
            height, width, channels, multiplier = weights.shape
            shape = (1, height, width, channels * multiplier)
            sources[1] = Source(weights.like(shape=shape, buffer=None), 1, lambda x: x.reshape(shape))
        return sources


class Transposed(Windowed):
    """The builtin has no dilation."""

    def builtin_options(self, op: Node, attributes: dict[str, Any]) -> dict[str, Any]:
        if set(attributes.pop("dilations")) != {1}:
            raise Unsupported("there is no kernel for its dilations", option="dilations")
        return super().builtin_options(op, attributes)
