"""TensorFlow's features of sound: the spectrogram, and its mel-frequency cepstral coefficients."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from chef import limits
from chef.errors import Invalid
from chef.model.types import FLOAT32, INT32, Array, Shape
from chef.ops.base import Kernel, Node
from chef.ops.common.checks import require_rank, require_single, single_integer
from chef.ops.custom.numeric_options import NumericOptions
from chef.ops.drawing import Draw, Instance, Operand, given
from chef.ops.registry import register
from chef.ops.roles import Domain, setting
from chef.ops.shrinking import Change

_FLOOR = 1e-12  # under the log


def _fft_length(window_size: int) -> int:
    return 1 << (window_size - 1).bit_length()


@register
class AudioSpectrogram(NumericOptions):
    """The spectrum of each window of a sound: from [samples, channels] to [channels, frames, bins]."""

    option_types = {"window_size": int, "stride": int, "magnitude_squared": bool}
    defaults = {"magnitude_squared": False}
    real_types = (FLOAT32,)
    frequency = 0.15

    def definition(self, op: Node, x: Array) -> Array:
        """With W = `window_size`, N the least power of two that is W or more, and k from 0 to N / 2:

        power[c, t, k] = f(|sum over n < W of input[t * stride + n, c] * hann(n) * exp(-2 pi i k n / N)|^2)

        That is worked out in float64, with hann(n) = 0.5 - 0.5 * cos(2 pi n / W). result = power if
        `magnitude_squared`, and else f(sqrt(power)). Only whole windows count, so a shorter input has no frames.

        Upstream: Spectrogram::ComputeSquaredMagnitudeSpectrogram.
        """
        if not op.output().size:
            return np.empty(op.output().shape, np.float32)
        size, stride = self.window(op)
        frames = sliding_window_view(x.T, size, axis=1)[:, ::stride]
        spectra = np.fft.rfft(frames * (0.5 - 0.5 * np.cos(2 * np.pi * np.arange(size) / size)), _fft_length(size))
        power = (spectra.real**2 + spectra.imag**2).astype(np.float32)
        return power if self.number(op, "magnitude_squared") else np.sqrt(power)

    def window(self, op: Node) -> tuple[int, int]:
        return self.number(op, "window_size", least=2), self.number(op, "stride", least=1)

    def shapes(self, op: Node) -> Shape:
        (samples, channels), (size, stride) = require_rank(op, 0, 2), self.window(op)
        if 0 < samples < size:
            op.warn(f"its result is empty: no window of {size} fits in {op.input()}", "weak")
        return channels, max((samples - size) // stride + 1, 0), _fft_length(size) // 2 + 1

    def prepare(self, op: Node) -> Kernel:
        limits.check_tensor_bytes(op.output().size * 16, "its complex spectra")
        return super().prepare(op)

    def magnitudes(self, op: Node, operands: Sequence[Array], result: Array) -> Array:
        """An FFT in float32 spreads its rounding over the bins of a frame, by their root mean square."""
        is_squared = self.number(op, "magnitude_squared")
        power = result.astype(np.float64) ** (1 if is_squared else 2)
        spread = np.sqrt(power.mean(-1, keepdims=True))
        # (a + e)^2 - a^2 = (2 * a + e) * e, and in a silent bin the second term is all there is.
        return (2 * np.sqrt(power) + 2**-16 * spread) * spread if is_squared else np.broadcast_to(spread, result.shape)

    def draw(self, draw: Draw) -> Instance:
        samples, _ = shape = draw.input_shape(2, 2) if draw.flowing else (draw.size(2) + draw.size(), draw.size(most=3))
        size = draw.option("window_size", range(2, samples + 1))
        options = {
            "window_size": size,
            "stride": draw.option("stride", [1, 2, 3, size, size + 1]),
            "magnitude_squared": draw.option("magnitude_squared", [False, True]),
        }
        return Instance([Operand(shape)], options)

    def shrink(self, op: Node) -> Iterator[Change]:
        size, stride = self.window(op)
        yield from (Change(options={"window_size": smaller}) for smaller in (2, 4, size // 2) if 2 <= smaller < size)
        if stride > 1:
            yield Change(options={"stride": 1})


def _mel(hertz: Array | float) -> Array:
    return 1127 * np.log1p(np.asarray(hertz) / 700)


class Filterbank(NamedTuple):
    """The options of Mfcc that say where its triangles lie."""

    lower: int
    upper: int
    channels: int

    def used_bins(self, bins: int, rate: int) -> tuple[range, float]:
        """Those within the limits, which may pass the last that there is, and the hertz from one to the next."""
        step = 0.5 * rate / (bins - 1)
        return range(int(1.5 + self.lower / step), int(self.upper / step) + 1), step

    @property
    def spacing(self) -> float:
        return float(_mel(self.upper) - _mel(self.lower)) / (self.channels + 1)

    def weighted_sums(self, spectrogram: Array, rate: int, lift: float = 0) -> Array:
        """By channel. `lift` raises the triangles."""
        used, step = self.used_bins(spectrogram.shape[-1], rate)
        places = (_mel(np.array(used) * step) - _mel(self.lower)) / self.spacing
        triangles = np.maximum(1 + lift - np.abs(places[:, None] - np.arange(1, self.channels + 1)), 0)
        return np.sqrt(spectrogram[..., used.start : used.stop].astype(np.float64)) @ triangles


@register
class Mfcc(NumericOptions):
    """The mel-frequency cepstral coefficients of each frame of a squared spectrogram, [channels, frames, bins]."""

    operands = ("spectrogram", setting("sample_rate"))
    operand_types = {"sample_rate": (INT32,)}
    option_types = {
        "upper_frequency_limit": float,
        "lower_frequency_limit": float,
        "filterbank_channel_count": int,
        "dct_coefficient_count": int,
    }
    defaults = dict(zip(option_types, (4000.0, 20.0, 40, 13)))  # TensorFlow's
    real_types = (FLOAT32,)
    frequency = 0.15

    def definition(self, op: Node, spectrogram: Array, sample_rate: Array) -> Array:
        """The limits `lower_frequency_limit` and `upper_frequency_limit` are cut to whole hertz. Bin k lies at k * h
        hertz, with h = sample_rate / 2 / (bins - 1), and those from floor(lower / h + 1.5) to floor(upper / h) are
        used. With n = `filterbank_channel_count` and mel(v) = 1127 * log(1 + v / 700), in float64:

        place(k) = (n + 1) * (mel(k * h) - mel(lower)) / (mel(upper) - mel(lower))

        channel[j] = sum over k of sqrt(spectrogram[k]) * max(1 - |place(k) - (j + 1)|, 0), for j < n

        result[i] = f(sqrt(2 / n) * sum over j of log(max(channel[j], 1e-12)) * cos(pi * i * (j + 0.5) / n))

        There are `dct_coefficient_count` results for each frame. All are 0 if floor(upper / h) is past the last bin.

        Upstream: Mfcc::Compute, with MfccMelFilterbank and MfccDct.
        """
        bank, rate = self.filterbank(op), int(sample_rate.item())
        if not op.output().size or self.lacks_bins(op, rate):
            return np.zeros(op.output().shape, np.float32)
        logs, n = np.log(np.maximum(bank.weighted_sums(spectrogram, rate), _FLOOR)), bank.channels
        cosines = np.cos(np.pi / n * np.outer(np.arange(n) + 0.5, np.arange(op.output().shape[2])))
        return (math.sqrt(2 / n) * logs @ cosines).astype(np.float32)

    def filterbank(self, op: Node) -> Filterbank:
        lower = int(self.number(op, "lower_frequency_limit", least=0))
        upper = int(self.number(op, "upper_frequency_limit", least=lower + 1))
        channels = self.number(op, "filterbank_channel_count", least=self.number(op, "dct_coefficient_count", least=1))
        return Filterbank(lower, upper, channels)

    def lacks_bins(self, op: Node, rate: int) -> bool:
        if rate < 1:
            raise Invalid(f"its sample rate must be positive, not {rate}", operand="sample_rate")
        bins = op.input().shape[2]
        return self.filterbank(op).used_bins(bins, rate)[0].stop > bins

    def shapes(self, op: Node) -> Shape:
        channels, frames, bins = require_rank(op, 0, 3)
        require_single(op, "sample_rate")
        if bins < 2:
            raise Invalid(f"{op.input()} must have at least 2 bins along its last axis", operand=0)
        self.filterbank(op)
        if op.input("sample_rate").is_constant:
            with op.warning_of_failure():
                self.check_rate(op)
        return channels, frames, self.number(op, "dct_coefficient_count")

    def check_rate(self, op: Node) -> None:
        if self.lacks_bins(op, rate := single_integer(op, "sample_rate")):
            op.warn(f"its result is all zeros: its upper_frequency_limit is past half the sample rate {rate}", "weak")

    def prepare(self, op: Node) -> Kernel:
        channels, frames, bins = op.input().shape
        rows = max(channels * frames, bins, op.output().shape[2])
        limits.check_tensor_bytes(rows * self.filterbank(op).channels * 8, "its filterbank")
        self.check_rate(op)
        return super().prepare(op)

    def domain(self, op: Node, position: int) -> Domain:
        return Domain(low=2 * self.filterbank(op).upper if position else 0)

    def multiply_adds(self, op: Node) -> int:
        """Each bin is in two triangles."""
        return 2 * op.input().size + op.output().size * self.filterbank(op).channels

    def magnitudes(self, op: Node, operands: Sequence[Array], result: Array) -> Array:
        """The logs are the terms, each at least 1. A channel with nothing but a bin at the foot of its triangle holds
        the rounding of that bin's place, in float64, and its log may lie anywhere that this can take it.
        """
        bank, rate = self.filterbank(op), int(operands[1].item())
        if not result.size or self.lacks_bins(op, rate):
            return np.abs(result)
        lift = 2**-51 * float(_mel(bank.upper)) / bank.spacing
        low, high = (np.log(np.maximum(bank.weighted_sums(operands[0], rate, by), _FLOOR)) for by in (-lift, lift))
        terms = 1 + np.abs(low) + 2**17 * (high - low)  # a bound is about 2^-17 of a magnitude
        return np.broadcast_to(math.sqrt(2 / bank.channels) * terms.sum(-1, keepdims=True), result.shape)

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(3, 3) if draw.flowing else (draw.size(most=3), draw.size(most=9), draw.size(3))
        rate, channels = draw.choice([16000, 8000, 44100]), draw.size(most=65)
        options = {
            "upper_frequency_limit": draw.option("upper_frequency_limit", [rate / 2, 4000, 3400.5]),
            "lower_frequency_limit": draw.option("lower_frequency_limit", [20, 0, 312.5]),
            "filterbank_channel_count": channels,
            "dct_coefficient_count": draw.integer(1, channels),
        }
        return Instance(
            [Operand(shape), given(np.full(draw.choice([(1,), ()]), rate), constant=draw.chance(0.7))], options
        )

    def shrink(self, op: Node) -> Iterator[Change]:
        for name in "dct_coefficient_count", "filterbank_channel_count":
            count = self.number(op, name)
            yield from (Change(options={name: fewer}) for fewer in (1, 2, count // 2) if 0 < fewer < count)
