"""StableHLO's convolution."""

import math
from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np

from chef import limits
from chef.errors import Invalid
from chef.model.types import Array, Shape
from chef.ops.base import Kernel, Node
from chef.ops.common.checks import require_least_rank, require_rank
from chef.ops.drawing import Draw, Instance
from chef.ops.registry import register
from chef.ops.roles import weights
from chef.ops.shrinking import Change
from chef.ops.stablehlo.options import sized_list
from chef.ops.stablehlo.products import Product, laid_out, sizes_along
from chef.ops.stablehlo.windows import Spacing, Window, drawn_spacing, drawn_windows, padded

_LEAST_TAP_WORK = 4096  # what a turn of a loop in Python costs, in elements
# The options that say which dimension is which, in the orders (batch, *spatial, feature) and (*spatial, in, out).
_LAYOUTS = (
    ("input_batch_dimension", "input_spatial_dimensions", "input_feature_dimension"),
    ("kernel_spatial_dimensions", "kernel_input_feature_dimension", "kernel_output_feature_dimension"),
    ("output_batch_dimension", "output_spatial_dimensions", "output_feature_dimension"),
)
_PLAIN_ENTRIES = {"padding": 0, "window_reversal": False, "window_strides": 1, "lhs_dilation": 1, "rhs_dilation": 1}


@register
class StablehloConvolution(Product):
    """A convolution of any rank and layout."""

    operands = ("input", weights("filter"))

    def sums(self, op: Node, lhs: Array, rhs: Array) -> Array:
        """result[n, p, o] = sum over k and c of padded[n, p * window_strides + k * rhs_dilation, c] * filter[k, c, o].
        p and k have a number for each spatial dimension, and only windows that fit count. The options that end in
        `dimension` or `dimensions` say where each index is. Where `window_reversal` is set, the filter is reversed.

        The input is padded with zeros as by StablehloPad: `padding` has both edges of each spatial dimension, and
        `lhs_dilation` is 1 more than the interior padding. An empty list means no padding or reversal, and steps of 1.

        `feature_group_count` cuts the input's features into so many equal parts, or `batch_group_count` its batch.
        Either cuts the filter's output features likewise, and part g of those reads part g of the input alone. A count
        of 0, as in a file that leaves it out, stands for 1.

        Upstream: stablehlo.convolution in the StableHLO specification.
        """
        inputs, taps, outputs = self.layouts(op)
        x, kernel = lhs.transpose(inputs), rhs.transpose(taps)
        x = padded(x, np.zeros(()), [Spacing(len(x)), *self.spacings(op), Spacing(x.shape[-1])])
        kernel = np.flip(kernel, tuple(np.flatnonzero(self.reversals(op))))
        (by_feature, by_batch), shape, windows = self.groups(op), sizes_along(op.output(), outputs), self.windows(op)
        groups, depth, rows = by_feature * by_batch, kernel.shape[-2], math.prod(shape[:-1])
        sums = np.zeros((groups, rows, shape[-1] // groups), x.dtype)
        for tap in np.ndindex(kernel.shape[:-2]):
            places = [
                slice(k * w.dilation, k * w.dilation + n * w.stride, w.stride)
                for k, w, n in zip(tap, windows, shape[1:])
            ]
            terms = x[:, *places].reshape(by_batch, rows, by_feature, depth).swapaxes(1, 2).reshape(groups, rows, depth)
            sums += terms @ kernel[tap].reshape(depth, groups, -1).swapaxes(0, 1)
        return sums.swapaxes(0, 1).reshape(shape).transpose(np.argsort(outputs))

    def layouts(self, op: Node) -> list[list[int]]:
        """The dimensions of the input, the filter and the result, in the formula's orders."""
        require_rank(op, "filter", rank := len(require_least_rank(op, 0, 2)))
        layouts = [[int(dim) for name in names for dim in np.ravel(op.options[name])] for names in _LAYOUTS]
        for names, layout in zip(_LAYOUTS, layouts):
            if sorted(layout) != [*range(rank)]:
                what = f"{names[0]}, {names[1]} and {names[2]} are {layout}"
                raise Invalid(f"{what}, and must name each of {rank} dimensions once", option=names[0])
        return layouts

    def groups(self, op: Node) -> tuple[int, int]:
        """By feature, and by batch."""
        counts = op.options["feature_group_count"] or 1, op.options["batch_group_count"] or 1
        if min(counts) != 1:
            what = f"feature_group_count is {counts[0]} and batch_group_count is {counts[1]}"
            raise Invalid(f"{what}; one must be 1, and the other 1 or more", option="feature_group_count")
        return counts

    def reversals(self, op: Node) -> list[int]:
        return sized_list(op, "window_reversal", op.input().rank - 2, default=0)

    def spacings(self, op: Node) -> list[Spacing]:
        sizes = sizes_along(op.input(), op.options["input_spatial_dimensions"])
        edges, steps = (
            sized_list(op, "padding", 2 * len(sizes), default=0),
            sized_list(op, "lhs_dilation", len(sizes), 1, 1),
        )
        return list(map(Spacing, sizes, edges[::2], edges[1::2], steps))

    def windows(self, op: Node) -> list[Window]:
        sizes = sizes_along(op.input("filter"), op.options["kernel_spatial_dimensions"])
        return list(
            map(Window, sizes, *(sized_list(op, name, len(sizes), 1, 1) for name in ("window_strides", "rhs_dilation")))
        )

    def shapes(self, op: Node) -> Shape:
        (x, kernel), (inputs, taps, outputs), (by_feature, by_batch) = op.inputs, self.layouts(op), self.groups(op)
        (batch, *_, features), (*_, depth, channels) = sizes_along(x, inputs), sizes_along(kernel, taps)
        if features != depth * by_feature:
            raise Invalid(f"{x} has {features} features, and {kernel} takes {by_feature} x {depth}", operand="filter")
        if batch % by_batch:
            raise Invalid(f"the batch of {x} does not part into {by_batch} groups", option="batch_group_count")
        if channels % (groups := by_feature * by_batch):
            raise Invalid(
                f"the {channels} output features of {kernel} do not part into {groups} groups", operand="filter"
            )
        self.reversals(op)
        counts = [window.count_in(spacing.padded_size) for spacing, window in zip(self.spacings(op), self.windows(op))]
        return laid_out([batch // by_batch, *counts, channels], outputs)

    def prepare(self, op: Node) -> Kernel:
        x, result = op.input(), op.output()
        if self.multiply_adds(op):
            batch, *_, features = sizes_along(x, self.layouts(op)[0])
            size = batch * features * math.prod(spacing.padded_size for spacing in self.spacings(op))
            limits.check_tensor_bytes(size * self.sum_type(op).itemsize, f"the padded {x}")
            taps = math.prod(window.size for window in self.windows(op))
            limits.check_tensor_bytes(taps * max(result.size, _LEAST_TAP_WORK), f"the windows of {x}")
        return super().prepare(op)

    def terms_per_result(self, op: Node) -> int:
        return math.prod(sizes_along(op.input("filter"), self.layouts(op)[1][:-1]))

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(2, 5)
        usual = range(len(shape))
        layouts = [draw.permutation(usual) if draw.chance(0.4) else list(usual) for _ in _LAYOUTS]
        batch, *sizes, features = (shape[dim] for dim in layouts[0])
        by_batch = draw.chance(0.3)
        whole = batch if by_batch else features
        groups = draw.choice([count for count in range(1, whole + 1) if not whole % count])
        spacings = [drawn_spacing(draw, size, 0.6) for size in sizes]
        windows = drawn_windows(draw, [spacing.padded_size for spacing in spacings])
        taps = [*(window.size for window in windows), features if by_batch else features // groups]
        options: dict[str, Any] = {
            "window_strides": tuple(window.stride for window in windows),
            "padding": tuple(edge for spacing in spacings for edge in (spacing.low, spacing.high)),
            "lhs_dilation": tuple(spacing.step for spacing in spacings),
            "rhs_dilation": tuple(window.dilation for window in windows),
            "window_reversal": tuple(draw.chance(0.2) for _ in sizes),
            "feature_group_count": 1 if by_batch else groups,
            "batch_group_count": groups if by_batch else 1,
        }
        for names, layout in zip(_LAYOUTS, layouts):
            dims = iter(layout)
            options |= {name: tuple(islice(dims, len(sizes))) if "spatial" in name else next(dims) for name in names}
        kernel = laid_out([*taps, groups * draw.size(most=17)], layouts[1])
        return self.drawn(draw, [shape, kernel], math.prod(taps), options)

    def shrink(self, op: Node) -> Iterable[Change]:
        """One entry of a list at a time."""
        for name, plain in _PLAIN_ENTRIES.items():
            values = op.options[name]
            for place in (place for place, value in enumerate(values) if value != plain):
                yield Change(options={name: (*values[:place], plain, *values[place + 1 :])})
