"""StableHLO's padding, and the reductions over windows that build on it."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from chef import limits
from chef.errors import Invalid, Unsupported
from chef.model.types import BOOL, FLOAT32, FLOAT64, INT8, INT16, INT32, INT64, STRING, UINT8, Array, Shape
from chef.ops.base import Kernel, Node, OpChef
from chef.ops.common.checks import require_single, same_type, sizes
from chef.ops.drawing import Draw, Instance, Operand, given
from chef.ops.encodings import FLOATS
from chef.ops.registry import register
from chef.ops.roles import Domain, setting
from chef.ops.shrinking import Change
from chef.ops.stablehlo.bodies import body_of, combined_types, reduced
from chef.ops.stablehlo.drawn_bodies import drawn_reducer, safe_terms
from chef.ops.stablehlo.options import REDUCERS, reducer, sized_list

_WINDOW_OPERANDS = ("window_shape", "window_strides", "window_dilations")
_BODY = "body_subgraph_index"


class Spacing(NamedTuple):
    """How one dimension is padded: value i goes to `low + i * step`. Negative edges cut values off."""

    size: int
    low: int = 0
    high: int = 0
    step: int = 1

    @property
    def padded_size(self) -> int:
        return self.low + self.size + max(self.size - 1, 0) * (self.step - 1) + self.high

    def slices(self) -> tuple[slice, slice]:
        """The values that are kept, and their places."""
        first = max(0, -(self.low // self.step))
        kept = max(0, min(self.size, -((self.low - self.padded_size) // self.step)) - first)
        start = self.low + first * self.step
        return slice(first, first + kept), slice(start, start + kept * self.step, self.step)


def padded(x: Array, value: Array, spacings: Sequence[Spacing]) -> Array:
    output = np.full([spacing.padded_size for spacing in spacings], value.flat[0], x.dtype)
    pairs = [spacing.slices() for spacing in spacings]
    output[tuple(places for _, places in pairs)] = x[tuple(kept for kept, _ in pairs)]
    return output


def _without_dimensions(op: Node, options: Sequence[str]) -> Iterable[Change]:
    """Each dimension of size 1 in turn. The options have one entry for each dimension, or two, or none."""
    shape = op.input().shape
    for dim in (dim for dim, size in enumerate(shape) if size == 1 < len(shape)):
        rows = {name: np.array(op.options[name], int).reshape(len(shape), -1) for name in options}
        rest = {name: tuple(np.delete(values, dim, 0).ravel().tolist()) for name, values in rows.items()}
        yield Change({0: shape[:dim] + shape[dim + 1 :]}, options=rest)


def drawn_spacing(draw: Draw, size: int, share: float) -> Spacing:
    """That share of the dimensions is padded. Some of its values are always left."""
    if not draw.chance(share):
        return Spacing(size)
    low, high = (draw.choice((0, 1, 2, -1, -2, 5), (3, 4, 2, 2, 1, 0.5)) for _ in range(2))
    spacing = Spacing(size, low, high, draw.choice((1, 2, 3), (4, 2, 1)))
    kept = spacing.slices()[0]
    return spacing if kept.stop > kept.start else spacing._replace(low=abs(low), high=abs(high))


@register
class StablehloPad(OpChef):
    """Pads at the edges and between the values. A negative edge cuts values off."""

    operands = ("input", "padding_value")
    accepts = ()
    moves_data = True
    derived = ("edge_padding_low", "edge_padding_high", "interior_padding")
    frequency = 0.5

    def definition(self, op: Node, x: Array, value: Array) -> Array:
        """Along each dimension, element i of the input goes to edge_padding_low + i * (interior_padding + 1), and
        `edge_padding_high` places follow the last. All other places hold `padding_value`. A negative edge cuts places
        off. A result without elements has the size 0 in every dimension.

        Upstream: StableHLO's pad, and PadData in LiteRT's stablehlo_pad.cc.
        """
        return padded(x, value, self.spacings(op)) if op.output().size else np.empty(op.output().shape, x.dtype)

    def derive(self, op: Node) -> dict[str, Any]:
        return dict.fromkeys(self.derived, (0,) * op.input().rank)

    def check(self, op: Node) -> None:
        if (kind := same_type(*op.inputs)) == STRING or kind.is_opaque or kind.bits < 8:
            raise Unsupported(f"there is no kernel for {op.input()}", operand=0)

    def spacings(self, op: Node) -> list[Spacing]:
        x = op.input()
        lows, highs = sized_list(op, "edge_padding_low", x.rank), sized_list(op, "edge_padding_high", x.rank)
        steps = [gap + 1 for gap in sized_list(op, "interior_padding", x.rank, least=0)]
        return list(map(Spacing, x.shape, lows, highs, steps))

    def shapes(self, op: Node) -> Shape:
        require_single(op, 1)
        shape = tuple(spacing.padded_size for spacing in self.spacings(op))
        return shape if min(shape, default=1) > 0 else (0,) * len(shape)

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(1)
        _, lows, highs, steps = zip(*(drawn_spacing(draw, size, min(0.9, 2 / len(shape))) for size in shape))
        options = dict(zip(self.derived, (lows, highs, tuple(step - 1 for step in steps))))
        return Instance([Operand(shape), Operand(draw.choice([(), (1,)], (4, 1)))], options)

    def shrink(self, op: Node) -> Iterable[Change]:
        yield from _without_dimensions(op, self.derived)
        for name in self.derived:
            amounts = op.options[name]
            for dim, amount in enumerate(amounts):
                for less in (0, amount - (1 if amount > 0 else -1)) if amount else ():
                    yield Change(options={name: (*amounts[:dim], less, *amounts[dim + 1 :])})


class Window(NamedTuple):
    """In one dimension."""

    size: int
    stride: int
    dilation: int

    @property
    def span(self) -> int:
        return max(0, (self.size - 1) * self.dilation + 1)

    def count_in(self, size: int) -> int:
        """How many fit in a dimension of that size."""
        return max(0, (size - self.span) // self.stride + 1) if size else 0


def drawn_windows(draw: Draw, shape: Sequence[int]) -> list[Window]:
    """Each fits its dimension."""
    windows = []
    for size in shape:
        stride, dilation = (draw.choice((1, 2, 3), (5, 2, 1)) for _ in range(2))
        most = (size - 1) // dilation + 1
        windows.append(Window(draw.size(most=most if draw.chance(0.3) else (most + 1) // 2), stride, dilation))
    return windows


def _reducers(draw: Draw) -> Sequence[str]:
    return ("ANY", "ALL", "MAXIMUM", "MINIMUM") if draw.type == BOOL else ("ADD", "MAXIMUM", "MINIMUM", "MUL")


def _drawn_data(draw: Draw, shape: Shape, windows: Sequence[Window], name: str, is_neutral: bool) -> list[Operand]:
    """The input, and an initial value that does not decide every window."""
    domain = safe_terms(draw, name, math.prod(window.size for window in windows) + 1)
    if draw.type == BOOL:
        start = given(name in ("ALL", "MINIMUM"))
    elif name in ("ADD", "MUL"):
        start = given(int(name == "MUL")) if is_neutral else Operand(domain=domain)
    else:
        far = 100 if name == "MINIMUM" else 0 if draw.type == UINT8 else -100
        start = draw.choice([given(far), Operand()], (2, 1))
    return [Operand(shape, domain=domain), start._replace(constant=not draw.chance(0.2))]


class WindowReduction(OpChef):
    """Reduces each window, starting from `init_value`, which is also what pads the input."""

    accepts = (FLOAT32, FLOAT64, INT8, INT16, INT32, INT64, UINT8, BOOL)
    shares_quantization = True
    real_types = FLOATS
    rounds_by = "terms"
    frequency = 0.5
    defined_by = ("definition", "spacings")

    def definition(self, op: Node, x: Array, start: Array, *_: Array) -> Array:
        """result[i] = init_value, combined with padded[i * stride + k * dilation] for every k within the window. i, k,
        the stride and the dilation have a number for each dimension, and only windows that fit count.

        In stock kernels the function is a sum, a product, a maximum, a minimum, an and or an or. Integers wrap. With
        NaN, what they give depends on the order of the terms, and is unspecified.
        """
        result, function, windows = op.output(), self.function(op), self.windows(op)
        if not result.size:
            return np.empty(result.shape, x.dtype)
        spans = sliding_window_view(padded(x, start, self.spacings(op)), [window.span for window in windows])
        steps = [window.stride for window in windows] + [window.dilation for window in windows]
        terms = spans[tuple(slice(None, None, step) for step in steps)]
        within = tuple(range(x.ndim, 2 * x.ndim))
        if not function:
            limits.check_tensor_bytes(terms.nbytes, f"the windows of {op.input()}")
            return reduced(body_of(op, _BODY, terms.size), [start], [terms], within)[0]
        dtype = np.dtype(bool) if function in (np.logical_and, np.logical_or) else x.dtype
        return function.reduce(terms, within, dtype, initial=start.astype(dtype).item()).astype(x.dtype)

    def windows(self, op: Node) -> list[Window]:
        raise NotImplementedError

    def function(self, op: Node) -> np.ufunc | None:
        """None if the graph `body` has to run."""
        raise NotImplementedError

    def spacings(self, op: Node) -> list[Spacing]:
        raise NotImplementedError

    def check(self, op: Node) -> None:
        super().check(op)
        same_type(op.input(), op.input("init_value"))
        self.function(op)

    def shapes(self, op: Node) -> Shape:
        require_single(op, 1)
        if not op.input().rank:
            raise Invalid(f"{op.input()} has no dimension to slide a window along", operand=0)
        pairs = zip(self.spacings(op), self.windows(op))
        return tuple(window.count_in(spacing.padded_size) for spacing, window in pairs)

    def prepare(self, op: Node) -> Kernel:
        if (result := op.output()).size:
            padded_size = math.prod(spacing.padded_size for spacing in self.spacings(op))
            limits.check_tensor_bytes(padded_size * result.type.dtype.itemsize, f"the padded {op.input()}")
            terms = result.size * math.prod(window.size for window in self.windows(op))
            limits.check_tensor_bytes(terms, f"the windows of {op.input()}")
        return super().prepare(op)


@register
class ReduceWindow(WindowReduction):
    """Reduces each window with `reduce_function`, starting from `init_value`."""

    operands = ("input", "init_value", *(setting(name, INT64) for name in _WINDOW_OPERANDS))
    operand_types = dict.fromkeys(_WINDOW_OPERANDS, (INT64,))
    defaults = {"reduce_function": "ADD"}

    def implied_operands(self, op: Node) -> dict[str, Array]:
        return dict.fromkeys(_WINDOW_OPERANDS[1:], np.ones(op.input().rank, np.int64))

    def function(self, op: Node) -> np.ufunc:
        if (name := op.options["reduce_function"]) not in REDUCERS:
            choices = ", ".join(REDUCERS)
            raise Invalid(f"reduce_function is {name}, and must be one of {choices}", option="reduce_function")
        return REDUCERS[name]

    def spacings(self, op: Node) -> list[Spacing]:
        """Nothing is padded. The function is `reduce_function`.

        Upstream: reduce_window::ReduceWindow in LiteRT's stablehlo_reduce_window.cc.
        """
        return [Spacing(size) for size in op.input().shape]

    def windows(self, op: Node) -> list[Window]:
        return list(map(Window, *(sizes(op, name, op.input().rank, least=1) for name in _WINDOW_OPERANDS)))

    def domain(self, op: Node, position: int) -> Domain | None:
        return Domain(1, 2) if position >= 2 else None

    def draw(self, draw: Draw) -> Instance:
        shape, name = draw.input_shape(1), draw.option("reduce_function", _reducers(draw))
        windows = drawn_windows(draw, shape)
        return Instance([*_drawn_data(draw, shape, windows, name, False), *zip(*windows)], {"reduce_function": name})


@register
class StablehloReduceWindow(WindowReduction):
    """Pads the input with `init_value`, and reduces each window with the graph `body`."""

    operands = ("input", "init_value")

    def function(self, op: Node) -> np.ufunc | None:
        if not (function := reducer(op, _BODY)):
            combined_types(op, _BODY)
        return function

    def windows(self, op: Node) -> list[Window]:
        rank = op.input().rank
        strides, dilations = (sized_list(op, name, rank, 1, 1) for name in ("window_strides", "window_dilations"))
        return list(map(Window, sized_list(op, "window_dimensions", rank, least=1), strides, dilations))

    def spacings(self, op: Node) -> list[Spacing]:
        """The input is padded with `init_value` as by StablehloPad: `padding` has both edges of each dimension, and
        `base_dilations` is 1 more than the interior padding. If the body is one operator with such a function, its code
        alone decides. Any other body combines the terms of a window as that of StablehloReduce does.

        Upstream: StableHLO's reduce_window, and PadCropReduceWindow in LiteRT's stablehlo_reduce_window.cc.
        """
        x = op.input()
        edges, steps = sized_list(op, "padding", 2 * x.rank, default=0), sized_list(op, "base_dilations", x.rank, 1, 1)
        return list(map(Spacing, x.shape, edges[::2], edges[1::2], steps))

    def draw(self, draw: Draw) -> Instance:
        """StableHLO leaves open how often the initial value enters a window, so sums and products get a neutral one."""
        shape, name = draw.input_shape(1), draw.choice(_reducers(draw))
        spacings = [drawn_spacing(draw, size, min(0.5, 1.5 / len(shape))) for size in shape]
        windows = drawn_windows(draw, [spacing.padded_size for spacing in spacings])
        options: dict[str, Any] = dict(zip(("window_dimensions", "window_strides", "window_dilations"), zip(*windows)))
        options["base_dilations"] = tuple(spacing.step for spacing in spacings)
        options["padding"] = tuple(edge for spacing in spacings for edge in (spacing.low, spacing.high))
        options[_BODY] = drawn_reducer(draw, name, builtin=draw.type == FLOAT32 and draw.chance())
        return Instance(_drawn_data(draw, shape, windows, name, True), options)

    def shrink(self, op: Node) -> Iterable[Change]:
        return _without_dimensions(
            op, ("window_dimensions", "window_strides", "window_dilations", "base_dilations", "padding")
        )
