"""TensorFlow's ops, which recipes name with the prefix "tf."."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from chef.errors import Invalid, count
from chef.model import Tensor
from chef.model.types import INT32, Shape, TensorType
from chef.numerics.windows import Windows
from chef.ops.base import Context, Node
from chef.ops.common import checks
from chef.ops.common.checks import INDEX
from chef.ops.common.editing import Editor, transposed
from chef.ops.common.movement import joined_shape
from chef.ops.recipe_only.base import RecipeOnly
from chef.ops.registry import register
from chef.ops.roles import Role, setting, weights


class Formatted(RecipeOnly):
    """Takes TensorFlow's `data_format` as another spelling of `layout`."""

    images = ("input",)
    defaults: dict[str, Any] = {"data_format": "NHWC"}

    def build(self, ctx: Context) -> None:
        super().build(ctx)
        if (ctx.tflop.options or {}).get("data_format") == "NCHW":
            ctx.tflop.layout = "NCHW"

    def check(self, op: Node) -> None:
        super().check(op)
        if (stated := op.options["data_format"]) not in ("NHWC", "NCHW"):
            raise Invalid(f"its data_format must be NHWC or NCHW, not {stated!r}", option="data_format")


@register
class BiasAdd(Formatted):
    """TensorFlow's sum of the input and one value for each channel. Built as Add."""

    name = "tf.BiasAdd"
    operands = ("input", weights("bias"))
    accepts = ()
    builtin = "ADD"

    def shapes(self, op: Node) -> Shape:
        checks.require_shape(op, "bias", checks.require_least_rank(op, "input", 2)[-1:])
        return op.input().shape


def height_and_width(op: Node, option: str) -> tuple[int, int]:
    """From one number, two, or four in the order of the layout."""
    stated = op.options[option]
    numbers = list(stated) if isinstance(stated, list | tuple) else [stated]
    if len(numbers) not in (1, 2, 4) or not all(type(n) is int and 0 < n < 1 << 31 for n in numbers):
        raise Invalid(f"its {option} must be 1, 2 or 4 positive integers, not {stated!r}", option=option)
    if len(numbers) == 4:
        batch, *numbers, channels = channels_last(op, numbers)
        if batch != 1 or channels != 1:
            raise Invalid(f"its {option} must be 1 along batch and channels, not {stated}", option=option)
    return numbers[0], numbers[-1]


def channels_last(op: Node, numbers: list[int]) -> list[int]:
    return [numbers[axis] for axis in (0, 2, 3, 1)] if op.operator.layout == "NCHW" else numbers


def padding(op: Node) -> str:
    return str(op.options["padding"]).upper()


class Sliding(Formatted):
    defaults = Formatted.defaults | {"padding": "VALID", "strides": 1}

    def slide(self, op: Node, image: Shape, window: Shape) -> Shape:
        """The height and width of the result."""
        dilations = height_and_width(op, "dilations") if "dilations" in self.defaults else ()
        return Windows(image[1:3], window, height_and_width(op, "strides"), padding(op), dilations).output

    def replace(self, op: Node, graph: Editor, inputs: Sequence[Tensor | None], **options: Any) -> None:
        """By the builtin, with the same strides and padding."""
        options["stride_h"], options["stride_w"] = height_and_width(op, "strides")
        graph.replace(op.operator, self.builtin, inputs, padding=padding(op), **options)


class Pool(Sliding):
    defaults = Sliding.defaults | {"ksize": 1}
    accepts = ()
    shares_quantization = True

    def shapes(self, op: Node) -> Shape:
        image = checks.require_rank(op, "input", 4)
        return (image[0], *self.slide(op, image, height_and_width(op, "ksize")), image[3])

    def lower(self, op: Node, graph: Editor) -> None:
        height, width = height_and_width(op, "ksize")
        self.replace(op, graph, op.inputs, filter_height=height, filter_width=width)


class Convolution(Sliding):
    operands: Sequence[str | Role] = ("input", weights("filter"))
    defaults = Sliding.defaults | {"dilations": 1}

    def require_depth(self, op: Node, axis: int, groups: int = 1) -> None:
        x, kernel = op.input("input"), op.input("filter")
        if x.shape[3] != kernel.shape[axis] * groups:
            problem = f"{x} has {count(x.shape[3], 'channel')}, and axis {axis} of {kernel} is for {kernel.shape[axis]}"
            raise Invalid(problem, operand="filter")

    def transposed_filter(self, op: Node, graph: Editor, axes: Sequence[int]) -> Tensor | None:
        if not graph.is_constant(kernel := op.input("filter")):
            return transposed(graph, kernel, axes, "ohwi")
        graph.set_constant(op.operator, 1, kernel.values().transpose(axes))
        return op.operator.inputs[1]

    def convolve(self, op: Node, graph: Editor, kernel: Tensor | None, channels: int, **options: Any) -> None:
        bias = graph.constant(f"{op.output().name}.bias", np.zeros(channels), op.input().type)
        options["dilation_h_factor"], options["dilation_w_factor"] = height_and_width(op, "dilations")
        self.replace(op, graph, [op.input(), kernel, bias], **options)


@register
class Conv2D(Convolution):
    """TensorFlow's convolution, with a filter [height, width, in, out]. Built as Conv2D."""

    name = "tf.Conv2D"
    builtin = "CONV_2D"

    def shapes(self, op: Node) -> Shape:
        image, (*window, depth, channels) = checks.require_rank(op, "input", 4), checks.require_rank(op, "filter", 4)
        groups = max(image[3] // max(depth, 1), 1)
        self.require_depth(op, 2, 1 if channels % groups else groups)
        return (image[0], *self.slide(op, image, tuple(window)), channels)

    def lower(self, op: Node, graph: Editor) -> None:
        channels = op.input("filter").shape[3]
        self.convolve(op, graph, self.transposed_filter(op, graph, (3, 0, 1, 2)), channels)


@register
class DepthwiseConv2dNative(Convolution):
    """TensorFlow's depthwise convolution, with a filter [height, width, in, multiplier]. Built as DepthwiseConv2D."""

    name = "tf.DepthwiseConv2dNative"
    builtin = "DEPTHWISE_CONV_2D"

    def shapes(self, op: Node) -> Shape:
        image, (*window, depth, multiplier) = checks.require_rank(op, "input", 4), checks.require_rank(op, "filter", 4)
        self.require_depth(op, 2)
        return (image[0], *self.slide(op, image, tuple(window)), depth * multiplier)

    def lower(self, op: Node, graph: Editor) -> None:
        stated = op.input("filter")
        height, width, depth, multiplier = stated.shape
        shape = (1, height, width, depth * multiplier)
        if graph.is_constant(stated):
            graph.set_constant(op.operator, 1, stated.values().reshape(shape))
            kernel = op.operator.inputs[1]
        else:
            kernel = graph.tensor(stated, "1hwo", shape=shape, shape_signature=())
            graph.insert("RESHAPE", [stated, graph.constant(f"{kernel.name}.shape", shape, INT32)], kernel)
        self.convolve(op, graph, kernel, shape[3], depth_multiplier=multiplier)


@register
class Conv2DBackpropInput(Convolution):
    """TensorFlow's transposed convolution, with a filter [height, width, out, in]. Built as TransposeConv."""

    name = "tf.Conv2DBackpropInput"
    operands = (setting("input_sizes"), weights("filter"), "input")
    lead = 2
    builtin = "TRANSPOSE_CONV"

    def check(self, op: Node) -> None:
        super().check(op)
        op.require_type("input_sizes", INT32)
        if height_and_width(op, "dilations") != (1, 1):
            raise Invalid("its dilations must be 1, since TransposeConv has none", option="dilations")

    def shapes(self, op: Node) -> Shape:
        image, (*window, channels, _) = checks.require_rank(op, "input", 4), checks.require_rank(op, "filter", 4)
        self.require_depth(op, 3)
        stated = list(checks.sizes(op, "input_sizes", 4, least=1))
        shape = tuple(channels_last(op, stated))
        if (shape[0], *self.slide(op, shape, tuple(window)), shape[3]) != (*image[:3], channels):
            raise Invalid(
                f"with {op.input('filter')} and these strides and padding, the input_sizes {stated} do not lead"
                f" to {op.input('input')}",
                operand="input_sizes",
            )
        return shape

    def lower(self, op: Node, graph: Editor) -> None:
        if op.operator.layout == "NCHW":
            if not graph.is_constant(op.input("input_sizes")):
                raise Invalid(f"{op.input('input_sizes')} must be a constant in the layout NCHW")
            graph.set_constant(op.operator, 0, channels_last(op, op.integers("input_sizes")))
        kernel = self.transposed_filter(op, graph, (2, 0, 1, 3))
        self.replace(op, graph, [op.operator.inputs[0], kernel, op.input("input")])


@register
class ConcatV2(RecipeOnly):
    """TensorFlow's concatenation, whose last operand is the axis. Built as Concatenation."""

    name = "tf.ConcatV2"
    operands = ("inputs*",)
    accepts = ()

    def types(self, op: Node) -> TensorType:
        if len(op.inputs) < 2:
            raise Invalid("it needs the tensors to join, and then the axis")
        return checks.same_type(*op.inputs[:-1])

    def role_in(self, op: Node, position: int) -> Role:
        return setting("axis") if position == len(op.operands) - 1 else self.role(position)

    def shapes(self, op: Node) -> Shape:
        last = len(op.operands) - 1
        if not op.input(last).is_constant or op.input(last).type not in INDEX:
            raise Invalid(f"its last operand is the axis, so {op.input(last)} must be a constant integer", operand=last)
        return joined_shape(op.inputs[:-1], checks.axis_of(op.input(), checks.single_integer(op, last)))

    def lower(self, op: Node, graph: Editor) -> None:
        graph.replace(op.operator, "CONCATENATION", op.inputs[:-1], axis=op.integers(len(op.inputs) - 1)[0])


@register
class RealDiv(RecipeOnly):
    """TensorFlow's x / y, broadcast. Built as Div."""

    name = "tf.RealDiv"
    operands = ("x", "y")
    builtin = "DIV"

    def shapes(self, op: Node) -> Shape:
        return checks.broadcast(*op.inputs)


class Identity(RecipeOnly):
    """Its input. Built as nothing, or else as a Reshape."""

    accepts = ()
    moves_data = True

    def lower(self, op: Node, graph: Editor) -> None:
        x, result = op.input(), op.output()
        if graph.can_merge(result, x):
            graph.remove(op.operator)
            graph.merge(result, x)
            return
        # Both ends have names that callers see, so an operator has to stand between them.
        shape = graph.constant(f"{result.name}.shape", x.shape, INT32)
        if -1 in x.shape_signature:
            shape.buffer = None
            graph.insert("SHAPE", [x], shape, out_type="INT32")
        graph.replace(op.operator, "RESHAPE", [x, shape])


register(Pool("tf.AvgPool", builtin="AVERAGE_POOL_2D", __doc__="The mean of each window. Built as AveragePool2D."))
register(Pool("tf.MaxPool", builtin="MAX_POOL_2D", __doc__="The maximum of each window. Built as MaxPool2D."))
register(Identity("tf.Identity"))
register(Identity("tf.StopGradient"))
