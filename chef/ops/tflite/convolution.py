"""Convolutions over two and three axes, and their transposes."""

import math
from collections.abc import Iterator
from typing import Any, Literal

import numpy as np

from chef.arithmetics.common import fused_activation
from chef.arithmetics.view import Parameters
from chef.errors import Invalid, Unsupported, count
from chef.model.types import FLOAT32, INT4, INT8, INT16, INT32, INT64, UINT8, Array, Shape, TensorType
from chef.numerics import hybrid
from chef.numerics.sums import sum_of_products
from chef.numerics.windows import Windows
from chef.ops.base import Kernel, Node
from chef.ops.common.checks import require_rank
from chef.ops.common.drawn import drawn_activation
from chef.ops.common.drawn_windows import Slide, drawn_channels, drawn_depth, drawn_grid, drawn_slide
from chef.ops.common.weighted_sum import BIAS_TYPE, WeightedSum, is_hybrid_int8
from chef.ops.drawing import Draw, Instance, Operand, given
from chef.ops.registry import register
from chef.ops.roles import Domain, bias, setting, weights
from chef.ops.shrinking import Change

_AXIS_NAMES = {"d": "depth", "h": "height", "w": "width"}
_MOST_DRAWN_WEIGHTS = 12_000


class Convolution(WeightedSum):
    axes = "hw"  # the letters that its options have
    window_axes = slice(1, 3)  # of the filter
    depth_axis = -1  # of the filter: it runs along the channels of the input
    weights_rank = 4
    dilates = True

    def windows(self, op: Node) -> Windows:
        return self.windows_over(op, op.input("input").shape[1:-1])

    def windows_over(self, op: Node, sizes: Shape) -> Windows:
        strides, dilations = self.steps(op.options)
        return Windows(sizes, op.input("filter").shape[self.window_axes], strides, op.options["padding"], dilations)

    def steps(self, options: dict[str, Any]) -> tuple[Shape, Shape]:
        """The strides and the dilations."""
        strides = tuple(options[f"stride_{axis}"] for axis in self.axes)
        return strides, tuple(options.get(f"dilation_{axis}_factor", 1) for axis in self.axes)

    def check_operands(self, op: Node) -> None:
        require_rank(op, "input", self.weights_rank)
        require_rank(op, "filter", self.weights_rank)
        for role, sizes in ("input", op.input("input").shape[1:]), ("filter", op.input("filter").shape):
            if 0 in sizes:
                raise Invalid(f"{op.input(role)} is empty", operand=role)
        self.check_depth(op)
        self.check_channels(op)

    def check_depth(self, op: Node) -> None:
        """The filter fits the channels of the input."""
        if op.input("input").shape[-1] != (depth := op.input("filter").shape[self.depth_axis]):
            raise _depth_error(op, f"is for {depth}")

    def shapes(self, op: Node) -> Shape:
        self.check_operands(op)
        x, windows = op.input("input"), self.windows(op)
        if 0 in windows.output:
            op.warn(f"its result is empty: a window that spans {list(windows.spans)} does not fit in {x}", "weak")
        return (x.shape[0], *windows.output, self.channels(op))

    def prepare(self, op: Node) -> Kernel:
        batch, *_, channels = (op.input("input") if self.meets_all_weights else op.output()).shape
        self.windows(op).check_limits(batch, channels, 4 if op.input("filter").type == FLOAT32 else 8)
        return super().prepare(op)

    def kernel_parameters(self, op: Node) -> Parameters:
        padding = {f"padding_{_AXIS_NAMES[axis]}": size for axis, size in zip(self.axes, self.windows(op).before)}
        return {**padding, **super().kernel_parameters(op)}

    def draw(self, draw: Draw) -> Instance:
        slide = drawn_slide(draw, self.axes, self.dilates)
        depth, groups, channels = self.drawn_channels(draw, _MOST_DRAWN_WEIGHTS // math.prod(slide.window))
        image = slide.drawn_image(draw, depth, channels)
        kernel = self.drawn_filter(draw, slide.within(image).window, depth // groups, channels)
        if groups > 1 and draw.precision == "int8-weights":
            kernel = kernel._replace(per_channel=True)
        biases, options = self.drawn_bias(draw, channels)
        return Instance([Operand(image), kernel, *biases], slide.options() | drawn_activation(draw) | options)

    def drawn_channels(self, draw: Draw, most_pairs: int) -> tuple[int, int, int]:
        """The channels of the input, the groups that they form, and the channels of the result."""
        depth = drawn_depth(draw, self.weights_rank, min(most_pairs // 4, 300))
        return depth, 1, drawn_channels(draw, min(most_pairs // depth, 300))

    def drawn_filter(self, draw: Draw, window: Shape, depth: int, channels: int) -> Operand:
        shape = [1] * self.weights_rank
        shape[self.window_axes], shape[self.depth_axis], shape[self.channel_axis] = window, depth, channels
        return self.drawn_weights(draw, tuple(shape))


class BiasedConvolution(Convolution):
    needs_bias = True
    images = ("input",)
    in_first_runtime = True

    def implied_operands(self, op: Node) -> dict[str, Array]:
        require_rank(op, "filter", 4)
        return {"bias": np.broadcast_to(np.zeros((), self.bias_types(op)[0].dtype), max(self.channels(op), 0))}


@register
class Conv2D(BiasedConvolution):
    """Slides a filter [out, height, width, in] over an image; a filter with fewer channels in works on groups."""

    operands = ("input", weights("filter", 0), bias())
    derived = (BIAS_TYPE,)
    forms = {FLOAT32: (FLOAT32, INT8, UINT8, INT4), UINT8: (UINT8, INT8), INT8: (INT8, INT4), INT16: (INT8, INT4)}
    may_omit_bias = False
    frequency = 6

    def sums(self, op: Node, x: Array, weights: Array) -> Array:
        """sum[n, h, w, o] = sum over i, j, c of window[n, h, w, i, j, g * C + c] * filter[o, i, j, c]

        C is the depth of the filter, and g the group of channel o. A hybrid input is quantized asymmetrically if the
        filter has groups or several scales.

        Upstream: reference_ops::Conv, reference_integer_ops::ConvPerChannel, reference_ops::HybridConvPerChannel.
        """
        windows, groups = self.windows(op), self.groups(op)
        patches = windows.of(x).reshape(len(x), *windows.output, *windows.window, groups, -1)
        filters = weights.reshape(groups, -1, *weights.shape[1:])
        sums = sum_of_products("nhwijgc,goijc->nhwgo", patches, filters, where=("hwij", windows.is_inside))
        return sums.reshape(op.output().shape)

    def groups(self, op: Node) -> int:
        return op.input("input").shape[3] // op.input("filter").shape[3]

    def check(self, op: Node) -> None:
        super().check(op)
        x, kernel = op.input("input"), op.input("filter")
        if (x.type, kernel.type) == (UINT8, INT8) and kernel.scales.size < 2:  # its bytes would be taken for uint8
            raise Unsupported(f"{x} needs uint8 weights, or int8 with a scale for each channel", operand=1)

    def check_depth(self, op: Node) -> None:
        depth = op.input("filter").shape[3]
        if op.input("input").shape[3] % depth:
            raise _depth_error(op, f"is for {depth}, or for groups of {depth}")
        if self.channels(op) % self.groups(op):
            raise _depth_error(
                op, f"is for {depth}; its {self.channels(op)} outputs do not form {self.groups(op)} groups"
            )

    def quantizes_asymmetrically(self, op: Node) -> bool:
        return len(set(op.input("filter").scales)) > 1 or self.groups(op) > 1

    def version(self, op: Node) -> int:
        x, kernel = op.input("input"), op.input("filter")
        if (x.type, kernel.type) == (INT16, INT8):
            return 8
        if x.rank == 4 and x.shape[3:] != kernel.shape[3:]:
            return 6
        if is_hybrid_int8(op):
            return 5 if kernel.scales.shape == kernel.shape[:1] else 2
        return {(INT16, INT16): 4, (INT8, INT8): 3, (INT8, INT4): 7}.get((x.type, kernel.type), 1)

    def beside_weights(self, shape: Shape, row: Array) -> Array | None:
        if len(row) % shape[3] or shape[0] % (groups := len(row) // shape[3]):
            return super().beside_weights(shape, row)
        return row.reshape(groups, 1, 1, -1).repeat(shape[0] // groups, axis=0)

    def drawn_channels(self, draw: Draw, most_pairs: int) -> tuple[int, int, int]:
        if not draw.chance(0.2):
            return super().drawn_channels(draw, most_pairs)
        groups = draw.choice([2, 3, 4, 8], (5, 3, 2, 1))
        depth = drawn_depth(draw, 4, min(most_pairs // 4, 300), groups)
        groups = math.gcd(groups, depth)
        return depth, groups, groups * drawn_channels(draw, min(most_pairs // depth, min(draw.max_size, 300) // groups))


@register
class DepthwiseConv2D(BiasedConvolution):
    """Slides a filter [1, height, width, out] over each channel of an image on its own."""

    operands = ("input", weights("filter", 3), bias())
    derived = ("depth_multiplier",)
    forms = {FLOAT32: (FLOAT32, INT8), UINT8: (UINT8,), INT8: (INT8, INT4), INT16: (INT8,)}
    frequency = 5

    def sums(self, op: Node, x: Array, weights: Array) -> Array:
        """sum[n, h, w, c * K + k] = sum over i, j of window[n, h, w, i, j, c] * filter[0, i, j, c * K + k]

        K is the depth multiplier, as the shapes give it.

        Upstream: reference_ops::DepthwiseConv, reference_integer_ops::DepthwiseConvPerChannel.
        """
        windows = self.windows(op)
        filters = weights.reshape(*windows.window, -1, self.multiplier(op))
        sums = sum_of_products("nhwijc,ijck->nhwck", windows.of(x), filters, where=("hwij", windows.is_inside))
        return sums.reshape(op.output().shape)

    def multiplier(self, op: Node) -> int:
        return self.channels(op) // op.input("input").shape[3]

    def derive(self, op: Node) -> dict[str, Any]:
        x, kernel = op.input("input"), op.input("filter")
        return {"depth_multiplier": self.multiplier(op)} if x.rank == kernel.rank == 4 and x.shape[3] else {}

    def check_depth(self, op: Node) -> None:
        if op.input("filter").shape[0] != 1:
            raise Invalid(f"{op.input('filter')} must have the shape [1, height, width, channels]", operand="filter")
        if self.channels(op) % op.input("input").shape[3]:
            raise _depth_error(op, f"has {self.channels(op)}, which is no multiple of that")

    def accumulator_bits(self, op: Node) -> Literal[32, 64]:
        return 64 if op.input("input").type == INT16 else 32

    def version(self, op: Node) -> int:
        x, kernel = op.input("input"), op.input("filter")
        if is_hybrid_int8(op):
            return 6 if kernel.scales.shape == kernel.shape[3:] else 4
        dilated = (op.options["dilation_h_factor"], op.options["dilation_w_factor"]) != (1, 1)
        versions = {(INT16, INT16): 5, (INT16, INT8): 3, (INT8, INT8): 3, (INT8, INT4): 7}
        return versions.get((x.type, kernel.type), 2 if dilated else 1)

    def beside_weights(self, shape: Shape, row: Array) -> Array | None:
        return None if shape[3] % len(row) else row.repeat(shape[3] // len(row))

    def drawn_channels(self, draw: Draw, most_pairs: int) -> tuple[int, int, int]:
        multiplier = draw.option("depth_multiplier", [1, 2, 3, 4, 5, 8, 16, 32], (22, 7, 3, 2, 1, 2, 1, 0.5))
        depth = drawn_depth(draw, 4, min(most_pairs, 300, draw.max_size) // multiplier)
        return depth, depth, depth * multiplier

    def drawn_weights(self, draw: Draw, shape: Shape) -> Operand:
        kernel = super().drawn_weights(draw, shape)
        return kernel._replace(per_channel=True) if draw.precision == "int8-weights" else kernel


class Volumetric(Convolution):
    table = "Conv3DOptions"
    defaults = {"padding": "VALID", "stride_d": 1, "stride_h": 1, "stride_w": 1}
    axes = "dhw"
    window_axes = slice(0, 3)
    weights_rank = 5
    defined_by = ("sums", "in_floats")
    frequency = 0.7


@register
class Conv3D(Volumetric):
    """Slides a filter [depth, height, width, in, out] over a volume."""

    operands = ("input", weights("filter", 4), bias())
    depth_axis = 3

    def sums(self, op: Node, x: Array, weights: Array) -> Array:
        """sum[n, d, h, w, o] = sum over k, i, j, c of window[n, d, h, w, k, i, j, c] * filter[k, i, j, c, o]

        Upstream: reference_ops::Conv3D.
        """
        windows = self.windows(op)
        return sum_of_products("ndhwkijc,kijco->ndhwo", windows.of(x), weights, where=("dhwkij", windows.is_inside))


class Transposed(Convolution):
    """The gradient of a convolution from `output_shape` to the shape of the input."""

    lead = 2
    meets_all_weights = False
    operand_types = {"output_shape": (INT32,)}

    def sums(self, op: Node, x: Array, weights: Array) -> Array:
        """Each pixel p of the input has a window in the sums, to which it adds at each tap t:
        window[n, p, t, o] += sum over c of input[n, p, c] * filter[t, o, c], with the filter's axes in that order.

        Upstream: reference_ops::TransposeConv, reference_integer_ops::TransposeConv, reference_ops::Conv3DTranspose.
        """
        windows, taps = self.windows(op), np.moveaxis(weights, self.channel_axis, -1)
        padded = np.zeros((len(x), *windows.padded, self.channels(op)), x.dtype)
        spread = windows.view(padded)
        for tap in reversed(list(np.ndindex(windows.window))):  # an earlier pixel reaches a sum by a later tap
            for channel, factors in enumerate(taps[tap]):
                spread[..., *tap, :] += x[..., channel, None] * factors
        return padded[windows.inside]

    def windows(self, op: Node) -> Windows:
        return self.windows_over(op, tuple(op.integers("output_shape")[1:-1]))

    def shapes(self, op: Node) -> Shape:
        self.check_operands(op)
        x = op.input("input")
        if op.input("output_shape").shape != (x.rank,):
            raise Invalid(f"{op.input('output_shape')} must list {x.rank} sizes", operand="output_shape")
        shape = op.integers("output_shape")
        if (shape[0], shape[-1]) != (x.shape[0], self.channels(op)) or min(shape[1:]) < 1:
            wanted = ", ".join([str(x.shape[0]), *(_AXIS_NAMES[axis] for axis in self.axes), str(self.channels(op))])
            raise Invalid(f"its output_shape is {shape}, and its operands need [{wanted}]", operand="output_shape")
        if (sizes := self.windows(op).output) != x.shape[1:-1]:
            raise Invalid(
                f"with this filter, stride and padding, the output_shape {shape} needs an input of {list(sizes)}, "
                f"not {x}",
                operand="output_shape",
            )
        return tuple(shape)

    def domain(self, op: Node, position: int) -> Domain | None:
        return Domain(exactly=np.array(op.output().shape)) if position == 0 else None

    def multiply_adds(self, op: Node) -> int:
        return op.input("input").size * math.prod(require_rank(op, "filter", 4, 5)[:-1])

    def draw(self, draw: Draw) -> Instance:
        slide = drawn_slide(draw, self.axes, self.dilates)
        depth, _, channels = self.drawn_channels(draw, _MOST_DRAWN_WEIGHTS // math.prod(slide.window))
        image = draw.flowing or (*drawn_grid(draw, slide, max(depth, channels * math.prod(slide.strides))), depth)
        shape = given((image[0], *slide.drawn_sizes(draw, image[1:-1]), channels), constant=not draw.chance(0.1))
        kernel = self.drawn_filter(draw, slide.window, depth, channels)
        biases, options = self.drawn_bias(draw, channels)
        return Instance([shape, kernel, Operand(image), *biases], slide.options() | drawn_activation(draw) | options)

    def shrink(self, op: Node) -> Iterator[Change]:
        """The output_shape must follow each of these."""
        plainer: list[tuple[str, Any]] = [("padding", "VALID")]
        for name, value in op.options.items():
            if name.startswith(("stride", "dilation")):
                plainer += [(name, lower) for lower in range(1, min(value, 3))]
        for name, value in plainer:
            if op.options[name] != value:
                shape = self.least_output_shape(op, op.options | {name: value})
                yield Change(values={"output_shape": shape}, options={name: value})

    def refit(self, op: Node, before: Node) -> Iterator[Change]:
        x, kernel = op.input("input"), op.input("filter")
        if x.rank == kernel.rank == self.weights_rank:
            shapes: dict[int | str, Shape] = {"bias": (self.channels(op),)}
            if x.shape[-1] < kernel.shape[-1]:
                shapes["filter"] = (*kernel.shape[:-1], x.shape[-1])
            yield Change(shapes, {"output_shape": self.least_output_shape(op, op.options)})

    def least_output_shape(self, op: Node, options: dict[str, Any]) -> Shape:
        batch, *counts, _ = op.input("input").shape
        strides, dilations = self.steps(options)
        slide = Slide(self.axes, op.input("filter").shape[self.window_axes], strides, dilations, options["padding"])
        return (batch, *slide.least_sizes(tuple(counts)), self.channels(op))


@register
class TransposeConv(Transposed):
    """Spreads each pixel over a window of a larger image, by a filter [out, height, width, in]."""

    operands = (setting("output_shape"), weights("filter", 0), "input", bias())
    images = ("input",)
    derived = (BIAS_TYPE,)
    forms = {FLOAT32: (FLOAT32, INT8), UINT8: (UINT8,), INT8: (INT8,), INT16: (INT8,)}
    dilates = False
    frequency = 3

    def bias_types(self, op: Node) -> tuple[TensorType, ...]:
        return (INT64, INT32, INT16) if op.input("input").type == INT16 else super().bias_types(op)

    def kernel_parameters(self, op: Node) -> Parameters:
        """CMSIS-NN's `padding_offsets` are the padding plus the odd row or column, which is the padding at the end."""
        bottom, right = self.windows(op).after
        offsets = {"padding_height_with_offset": bottom, "padding_width_with_offset": right}
        return {**super().kernel_parameters(op), **offsets}

    def in_hybrid(self, op: Node, x: Array, weights: Array, bias: Array | int) -> Array:
        """Hybrid: each image is rounded to int8 with its own scale and zero point, and the rest is in floats."""
        steps, scales = hybrid.quantize_rows(
            x.reshape(len(x), -1), asymmetric=True, rounded=op.arithmetic.round_hybrid_input
        )
        real_weights = weights * op.input("filter").scales.astype(np.float32).reshape(-1, 1, 1, 1)
        return self.in_floats(op, (steps * scales).reshape(x.shape), real_weights, bias)

    def version(self, op: Node) -> int:
        """The converter never gives 5, which is for quantized_bias_type: it looks for int16 in the output_shape."""
        if op.options[fused_activation.OPTION] != "NONE":
            return 4
        if op.optional("bias"):
            return 3
        return 2 if op.input("filter").type == INT8 else 1


@register
class Conv3DTranspose(Transposed, Volumetric):
    """Spreads each voxel over a window of a larger volume, by a filter [depth, height, width, out, in]."""

    operands = (setting("output_shape"), weights("filter", 3), "input", bias())


def _depth_error(op: Node, problem: str) -> Invalid:
    x = op.input("input")
    return Invalid(f"{x} has {count(x.shape[-1], 'channel')}, and {op.input('filter')} {problem}", operand="filter")
