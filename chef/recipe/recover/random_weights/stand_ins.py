"""The fillers of the constants that have lost their values, with the scales that go with them."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from chef.analysis.rules import bind, check_counts
from chef.errors import ChefError
from chef.model import Buffer, Model, Quantization, Tensor
from chef.model.packing import pack
from chef.model.types import BOOL, STRING, Array
from chef.numerics.draws import Draws
from chef.ops.base import NotKnown
from chef.recipe.contents.data import RecipeData
from chef.recipe.cook.fillers import Fillers
from chef.recipe.cook.findings import Findings
from chef.recipe.recover.handles import choose_handles
from chef.recipe.syntax import literals
from chef.schemas import messages

Filler = tuple[str, list[str]]  # a tag and its arguments

_MOST_LISTED = 4096  # values; more are written as bytes
_LARGEST_SMALL_FLOAT = 200.0  # that every float type holds


class Span(NamedTuple):
    """Real numbers that are drawn evenly."""

    low: float
    high: float

    @staticmethod
    def around(middle: float, deviation: float) -> "Span":
        return Span(middle - math.sqrt(3) * deviation, middle + math.sqrt(3) * deviation)

    def times(self, gain: float) -> "Span":
        return Span(self.low * gain, self.high * gain)


def has_channel_scales(tensor: Tensor) -> bool:
    return bool(tensor.quant and len(tensor.quant.scale) > 1)


def real_range(tensor: Tensor) -> Span | None:
    """What an integer tensor with one scale can hold."""
    if not (tensor.type.is_integer and 0 < tensor.scale < math.inf):
        return None
    return Span(*((end - tensor.zero_point) * tensor.scale for end in tensor.type.range))


class StandIns:
    def __init__(self, model: Model, private: list[Tensor]) -> None:
        self._model = model
        self.fillers: dict[Tensor, Filler] = dict.fromkeys(private, ("constant", ["0"]))
        self.spans: dict[Tensor, Span] = {}
        self._listed: dict[Tensor, Array] = {}
        self._bias_scales: dict[Tensor, tuple[float, Tensor]] = {}
        self._handles = {t: handle for graph in model.subgraphs for t, handle in choose_handles(graph).items()}
        recipe = RecipeData(messages.ModelRecipe())
        self._drawing = Fillers(Findings(recipe, "off"), recipe.storage(), recipe.message.seed, tflchef=False)

    def tie(self, bias: Tensor, input_scale: float, weights: Tensor) -> None:
        """The bias's scale for each channel is that of the input times that of the weights."""
        if has_channel_scales(bias) and input_scale > 0 and len(weights.scales) in (1, len(bias.scales)):
            self._bias_scales[bias] = input_scale, weights

    def draw_from(self, tensor: Tensor, span: Span) -> None:
        self.spans[tensor], kind = span, tensor.type
        self._listed.pop(tensor, None)
        tensor.buffer = None
        if kind == BOOL:
            self.fillers[tensor] = "uniform", ["false", "true"]
        elif kind == STRING:
            self.fillers[tensor] = "constant", ["text"]
        elif kind.is_integer:
            self.fillers[tensor] = _integer_filler(tensor, *self._steps(tensor, span))
        else:
            most = 1e30 if kind.bits > 16 else _LARGEST_SMALL_FLOAT
            self.fillers[tensor] = "uniform", [f"{min(max(end, -most), most):.2g}" for end in span]

    def list_values(self, tensor: Tensor, stored: Array) -> None:
        if tensor.type.is_integer:
            stored = np.clip(stored.astype(np.int64), tensor.type.range[0], min(tensor.type.range[1], 2**62))
        self._listed[tensor] = stored.astype(tensor.type.dtype).reshape(tensor.shape)
        tensor.buffer = None

    def undoing(self, tensor: Tensor) -> Callable[[], None]:
        """A function that gives the tensor its present stand-in again."""
        if tensor in self._listed:
            return partial(self.list_values, tensor, self._listed[tensor])
        return partial(self.draw_from, tensor, self.spans[tensor])

    def values(self, tensor: Tensor) -> Array:
        """What a build will give it. The tensor holds them until its stand-in changes."""
        if tensor.buffer is None:
            if (values := self._listed.get(tensor)) is None:
                tag, arguments = self.fillers[tensor]
                filler = messages.TensorFiller(tag=tag, arg=arguments)
                values = self._drawing.values((), filler, tensor, f"operand {self._handles[tensor]}")
            tensor.buffer = Buffer(pack(values, tensor.type))
        return tensor.values()

    def finish(self) -> dict[Tensor, Filler]:
        for tensor in self.fillers:
            tensor.buffer = None
        for tensor, values in self._listed.items():
            if values.size > _MOST_LISTED:
                tensor.buffer = Buffer(pack(values, tensor.type))
                del self.fillers[tensor]
            else:
                texts = [text.decode() for text in values.flat] if tensor.type == STRING else None
                self.fillers[tensor] = "explicit", texts or literals.write_values(values)
        for bias in self._bias_scales:
            self._follow_weights(bias)
        self._pass_on_channel_scales()
        return self.fillers

    def _steps(self, tensor: Tensor, span: Span) -> tuple[float, float, int]:
        """The span in steps from the zero point, and that. Scales for channels or blocks are chosen to fit."""
        quant, (first, last) = tensor.quant, tensor.type.range
        if not quant or not tensor.is_quantized:
            return span.low, span.high, 0
        zero = quant.zero_point[0] if quant.zero_point else 0
        scale = max(abs(span.low), abs(span.high), 1e-20) / min(last - (first + last + 1) // 2, 32767)
        if tensor in self._bias_scales:
            self._follow_weights(tensor)
            scale = float(tensor.scales.mean())
        elif blocks := quant.blocks:
            zero = (first + last + 1) // 2 if blocks.zero_points in self.fillers else 0
            if blocks.scales and blocks.scales in self.fillers and blocks.scales.type.is_float:
                self.draw_from(blocks.scales, Span(0.75 * scale, 1.25 * scale))
            if (points := blocks.zero_points) and points in self.fillers and points.type.is_integer:
                zero = min(max(zero, points.type.range[0]), points.type.range[1])
                self.fillers[points], points.buffer = ("constant", [str(zero)]), None
        elif has_channel_scales(tensor):
            # Unequal, or a backend that takes one channel's scale for another's would pass.
            factors = Draws(0, f"scales {self._handles[tensor]}").uniform(0.75, 1.25, len(quant.scale))
            _set_scales(tensor, quant, np.array([float(f"{each:.3g}") for each in scale * factors]))
        else:
            scale = tensor.scale
        scale = scale if 0 < scale < math.inf else 1
        return span.low / scale, span.high / scale, zero

    def _follow_weights(self, bias: Tensor) -> None:
        input_scale, weights = self._bias_scales[bias]
        if bias.quant:
            _set_scales(bias, bias.quant, np.broadcast_to(input_scale * weights.scales, len(bias.scales)))

    def _pass_on_channel_scales(self) -> None:
        """To the results of ops that only move values."""
        for operator in self._model.operators():
            for position, result in enumerate(operator.outputs):
                if result and result.quant and has_channel_scales(result):
                    with suppress(NotKnown, ChefError):
                        check_counts(op := bind(operator, self._model))
                        fixed = op.chef.quantization(op, position)
                        if fixed and len(fixed.scale) == len(result.quant.scale):
                            result.quant = result.quant._replace(scale=fixed.scale)


def _set_scales(tensor: Tensor, quant: Quantization, scales: Array) -> None:
    tensor.quant = quant._replace(scale=Quantization.of(np.clip(scales, 1e-30, 1e30)).scale)


def _integer_filler(tensor: Tensor, low: float, high: float, zero: int) -> Filler:
    first, last = tensor.type.range
    if zero == 0 and first < 0:
        first = -last  # as converters do; some kernels get the lowest int8 wrong
    zero = min(max(zero, first), last)
    if -low == high > 0:
        if high < 1 and tensor.size >= 256 and tensor.type.bits >= 8 and first + 6 <= zero <= last - 6:
            return "gaussian", [str(zero), f"{max(high / math.sqrt(3), 0.25):.2g}"]  # mostly zeros
        room = min(zero - first, last - zero)
        high = max(min(high, room) if room >= 8 else high, 1)
        low = -high
    ends = [min(max(round(min(max(end, -1e18), 1e18)) + zero, first), last) for end in (low, high)]
    if low > 0:
        ends = [min(max(end, zero + 1), last) for end in ends]
    return "uniform", [str(end) for end in ends]
