"""The Signal ops that gather the bins of a spectrum into channels, and compress those."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from chef import limits
from chef.errors import Invalid
from chef.model.types import INT16, INT32, Array, Shape, TensorType
from chef.ops.base import Node
from chef.ops.common.checks import check_indices, require_rank, require_shape, same_shape
from chef.ops.custom.signal.base import NATURAL, POSITIVE_COUNT, SHIFT, MicroOp, drawn_signal
from chef.ops.drawing import Draw, Instance, Operand, given
from chef.ops.registry import register
from chef.ops.roles import Domain, Role, setting
from chef.ops.shrinking import Change

_WEIGHTS = ("weights", "unweights")
_BANDS = ("channel_frequency_starts", "channel_weight_starts", "channel_widths")
# By how much log2(1 + t) passes t, at the ends of 128 segments, with 16 fractional bits.
_LOG_CORRECTIONS = np.rint(65536 * (np.log2(1 + np.arange(129) / 128) - np.arange(129) / 128)).astype(np.int64)
_LN_2 = 45426  # with 16 fractional bits


@register
class SignalFilterBank(MicroOp):
    """Weighted sums of neighbouring energies, as for a mel spectrum. Each band of bins adds to two channels."""

    operands = ("input", *(Role(name, "weights", INT16) for name in _WEIGHTS), *(setting(n, INT16) for n in _BANDS))
    accepts = (TensorType.UINT32,)
    operand_types = dict.fromkeys((*_WEIGHTS, *_BANDS), (INT16,))
    result_type = TensorType.UINT64
    ranges = {"num_channels": NATURAL}
    derived = ("num_channels",)

    def definition(
        self, op: Node, x: Array, weights: Array, unweights: Array, bins: Array, taps: Array, widths: Array
    ) -> Array:
        """There are num_channels + 1 bands. band(b, w) = sum over j < channel_widths[b] of
        input[channel_frequency_starts[b] + j] * w[channel_weight_starts[b] + j].
        result[c] = band(c, unweights) + band(c + 1, weights), modulo 2^64.

        Upstream: FilterbankAccumulateChannels in TFLM's signal/src/filter_bank.cc.
        """
        limits.check_tensor_bytes(8 * widths.size * int(widths.max()), "the terms of its bands")
        band, j = np.nonzero(np.arange(widths.max()) < widths[:, None])
        check_indices(bins := bins[band] + j, x.size, _BANDS[0])
        check_indices(taps := taps[band] + j, weights.size, _BANDS[1])
        sums = np.zeros((widths.size, 2), np.int64)
        np.add.at(sums, band, x[bins, None].astype(np.int64) * np.stack([unweights, weights], 1)[taps])
        return (sums[:-1, 0] + sums[1:, 1]).astype(np.uint64)

    def shapes(self, op: Node) -> Shape:
        for operand in "input", "weights":
            require_rank(op, operand, 1)
        same_shape(op, *_WEIGHTS)
        channels = self.option(op, "num_channels")
        for operand in _BANDS:
            require_shape(op, operand, (channels + 1,), "num_channels + 1")
        return (channels,)

    def domain(self, op: Node, position: int) -> Domain | None:
        if (name := self.role(position).name) not in _BANDS:
            return None
        bins, taps = op.input().size, op.input("weights").size
        widest = int(op.value(_BANDS[2]).max(initial=0)) if op.input(_BANDS[2]).is_constant else min(bins, taps) // 2
        return Domain(0, (bins - widest, taps - widest, widest)[_BANDS.index(name)])

    def multiply_adds(self, op: Node) -> int:
        return 2 * int(op.value(_BANDS[2]).clip(0).sum())

    def derive(self, op: Node) -> dict[str, Any]:
        return {"num_channels": op.input(_BANDS[2]).size - 1}

    def draw(self, draw: Draw) -> Instance:
        """Bands may be empty, overlap and share weights."""
        (bins,), taps, bands = draw.input_shape(1, 1), draw.size(), (draw.size(2, 41),)
        widths = draw.array(bands, 0, min(bins, taps, 20))
        starts = (draw.array(bands, 0, size - widths) for size in (bins, taps))
        weights = Operand((taps,), INT16, Domain(*draw.choice(((0, 4096), INT16.range))))
        return Instance([drawn_signal(draw, (bins,)), weights, weights._replace(), *map(given, (*starts, widths))])

    def shrink(self, op: Node) -> Iterator[Change]:
        """Each channel alone."""
        channels = op.options["num_channels"]
        for channel in range(channels if channels > 1 else 0):
            values: dict[int | str, Any] = {name: op.value(name)[channel : channel + 2] for name in _BANDS}
            yield Change(values=values, options={"num_channels": 1})


@register
class SignalFilterBankSquareRoot(MicroOp):
    """The square root of each channel, shifted back by the `scale_bits` of SignalFftAutoScale."""

    operands = ("input", setting("scale_bits"))
    accepts = (TensorType.UINT64,)
    operand_types = {"scale_bits": (INT32,)}
    result_type = TensorType.UINT32

    def definition(self, op: Node, x: Array, scale_bits: Array) -> Array:
        """result = root >> scale_bits, where root is the integer nearest to sqrt(input). It is at most 2^16 - 1 for an
        input below 2^32, and at most 2^32 - 1 for any.

        Upstream: FilterbankSqrt and Sqrt64 in TFLM's signal/src.
        """
        if int(scale_bits) not in SHIFT:
            raise Invalid(f"its scale_bits must be from 0 to 31, not {scale_bits}", operand="scale_bits")
        largest = np.where(x < 1 << 32, 0xFFFF, 0xFFFF_FFFF).astype(np.uint64)
        root = np.minimum(np.sqrt(x).astype(np.uint64), largest)
        root -= root * root > x  # float64 may round up to the next square
        root += x - root * root > root
        return np.minimum(root, largest).astype(np.uint32) >> int(scale_bits)

    def shapes(self, op: Node) -> Shape:
        require_rank(op, "scale_bits", 0)
        return require_rank(op, 0, 1)

    def domain(self, op: Node, position: int) -> Domain | None:
        return Domain(0, SHIFT[-1]) if position else None

    def draw(self, draw: Draw) -> Instance:
        energies = drawn_signal(draw, draw.input_shape(1, 1), bits=63)
        return Instance([energies, given(draw.integer(0, 14) * draw.chance(), constant=draw.chance())])


@register
class SignalFilterBankLog(MicroOp):
    """The natural logarithm of each channel in fixed point, times `output_scale`."""

    accepts = (TensorType.UINT32,)
    result_type = INT16
    ranges = {"input_correction_bits": SHIFT, "output_scale": POSITIVE_COUNT}
    defaults = {"input_correction_bits": 0, "output_scale": 1}

    def definition(self, op: Node, x: Array) -> Array:
        """v = max((input << input_correction_bits) mod 2^32, 1), e = floor(log2(v)) and m = (v << 16 >> e) - 2^16.
        With s = m >> 9 and c[s] = round(2^16 * (log2(1 + s / 128) - s / 128)),
        log2 = (e << 16) + m + c[s] + ((c[s + 1] - c[s]) * (m mod 512) >> 16), and ln = (45426 * log2 + 2^15) >> 16.
        result = min(((output_scale * ln + 2^15) mod 2^32) >> 16, 32767).

        Upstream: FilterbankLog and Log32 in TFLM's signal/src.
        """
        v = np.maximum(x << op.options["input_correction_bits"], 1).astype(np.int64)
        e = np.frexp(v)[1].astype(np.int64) - 1
        m = (v << 16 >> e) - (1 << 16)
        low, high = _LOG_CORRECTIONS[m >> 9], _LOG_CORRECTIONS[(m >> 9) + 1]
        log2 = (e << 16) + m + low + ((high - low) * (m % 512) >> 16)
        ln = (_LN_2 * log2 + (1 << 15)) >> 16
        return np.minimum((op.options["output_scale"] * ln + (1 << 15)).astype(np.uint32) >> 16, 32767).astype(np.int16)

    def shapes(self, op: Node) -> Shape:
        return require_rank(op, 0, 1)

    def draw(self, draw: Draw) -> Instance:
        options = {"input_correction_bits": draw.integer(0, 6), "output_scale": draw.choice((64, 1, 1000, 1600, 5000))}
        return Instance([drawn_signal(draw, draw.input_shape(1, 1))], options)
