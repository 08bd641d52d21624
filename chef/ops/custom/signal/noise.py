"""The Signal ops that estimate the noise in each channel, and make up for it."""

from typing import Any

import numpy as np

from chef.model.types import INT16, Array, Shape, TensorType
from chef.ops.base import Node
from chef.ops.common.checks import require_rank, require_shape, same_shape
from chef.ops.custom.signal.base import FLAG, NATURAL, SHIFT, MicroOp, drawn_signal, keep, recall
from chef.ops.drawing import Draw, Instance
from chef.ops.registry import register
from chef.ops.roles import Role

_GAIN_ENTRIES = 125


@register
class SignalFilterBankSpectralSubtraction(MicroOp):
    """Follows the noise in each channel by a low-pass filter over the runs, and subtracts it."""

    results = ("output", "noise_estimate")
    accepts = (TensorType.UINT32,)
    ranges = {
        "alternate_one_minus_smoothing": NATURAL,
        "alternate_smoothing": NATURAL,
        "clamping": FLAG,
        "min_signal_remaining": NATURAL,
        "num_channels": NATURAL,
        "one_minus_smoothing": NATURAL,
        "smoothing": NATURAL,
        "smoothing_bits": SHIFT,
        "spectral_subtraction_bits": SHIFT,
    }
    defaults = {"clamping": False, "min_signal_remaining": 0, "smoothing_bits": 0, "spectral_subtraction_bits": 14}
    derived = ("num_channels", "one_minus_smoothing", "alternate_smoothing", "alternate_one_minus_smoothing")
    side_effects = True

    def definition(self, op: Node, x: Array) -> list[Array]:
        """With b = spectral_subtraction_bits and signal = input << smoothing_bits, each run sets the noise, at first 0,
        to (signal * smoothing + noise * one_minus_smoothing) >> b. Odd channels take the two `alternate_` options
        instead. With `clamping`, the noise then falls to the signal if it is above it. That is noise_estimate, and
        output = max((signal - min(noise, signal)) >> smoothing_bits, input * min_signal_remaining >> b).
        Products have 64 bits, and each shift keeps the low 32 of its result.

        Upstream: FilterbankSpectralSubtraction in TFLM's signal/src/filter_bank_spectral_subtraction.cc.
        """
        options, bits = op.options, op.options["spectral_subtraction_bits"]
        new, old = (
            np.resize(np.array([options[name], options[f"alternate_{name}"]], np.uint64), x.size)
            for name in ("smoothing", "one_minus_smoothing")
        )
        signal = x << options["smoothing_bits"]
        noise = (signal * new + recall(op, lambda: np.zeros_like(x)) * old >> bits).astype(np.uint32)
        subtracted = np.minimum(noise, signal)
        keep(op, noise := subtracted if options["clamping"] else noise)
        least = (x.astype(np.uint64) * options["min_signal_remaining"] >> bits).astype(np.uint32)
        return [np.maximum(signal - subtracted >> options["smoothing_bits"], least), noise]

    def shapes(self, op: Node) -> Shape:
        return (self.channels(op),)

    def derive(self, op: Node) -> dict[str, Any]:
        """Odd channels are smoothed as even ones are, and the two shares of each add up to 1."""
        one, even = 1 << self.option(op, "spectral_subtraction_bits"), self.option(op, "smoothing")
        odd = self.option(op, "alternate_smoothing") if "alternate_smoothing" in op.options else even
        return dict(zip(self.derived, (op.input().size, one - even, even, one - odd)))

    def draw(self, draw: Draw) -> Instance:
        bits = draw.choice((14, 8, 20))
        options = {
            **{name: draw.integer(1, 1 << bits) for name in ("smoothing", "alternate_smoothing")},
            "min_signal_remaining": draw.integer(0, 1 << bits - 1),
            "clamping": draw.option("clamping", (False, True)),
            "smoothing_bits": draw.choice((0, 10, 3)),
            "spectral_subtraction_bits": bits,
        }
        return Instance([drawn_signal(draw, draw.input_shape(1, 1))], options, 2)


@register
class SignalPCAN(MicroOp):
    """Per-channel amplitude normalization: a gain that a table gives for each channel's noise, and then a soft knee."""

    operands = ("input", "noise_estimate", Role("gain_lut", "weights", INT16))
    accepts = (TensorType.UINT32,)
    operand_types = {"noise_estimate": accepts, "gain_lut": (INT16,)}
    ranges = {"snr_shift": range(64)}
    defaults = {"snr_shift": 6}
    defined_by = ("definition", "gain")

    def definition(self, op: Node, x: Array, noise: Array, table: Array) -> Array:
        """snr = (input * (gain mod 2^32) >> snr_shift) mod 2^32. result = snr^2 >> 20 if snr < 8192, and else
        (snr >> 6) - 64. That is snr^2 / 4 or snr - 1, from 12 fractional bits to 6.

        Upstream: ApplyPcanAutoGainControlFixed and WideDynamicFunction in TFLM's signal/src/pcan_argc_fixed.cc.
        """
        gain = self.gain(noise.astype(np.int64), table).astype(np.uint32)
        snr = (x.astype(np.uint64) * gain >> op.options["snr_shift"]).astype(np.uint32)
        return np.where(snr < 8192, snr * snr >> 20, (snr >> 6) - 64)

    def gain(self, noise: Array, table: Array) -> Array:
        """gain = gain_lut[noise] for a noise below 3. A larger one has n binary digits, of which the ten after the
        first are the number t. With (a, b, c) = gain_lut[4 * n - 6 : 4 * n - 3],
        gain = a + ((((c * t >> 5) + (b << 5)) * t + 2^14) >> 15), which wraps to int16.
        """
        n = np.frexp(noise)[1]
        t = (noise << 11 >> n) % 1024
        a, b, c = (table[4 * n - 6 + place].astype(np.int64) for place in range(3))
        curve = a + ((((c * t >> 5) + (b << 5)) * t + (1 << 14)) >> 15)
        return np.where(noise < 3, table[np.minimum(noise, 2)], curve.astype(np.int16))

    def shapes(self, op: Node) -> Shape:
        require_rank(op, 0, 1)
        require_shape(op, "gain_lut", (_GAIN_ENTRIES,), "4 * 32 - 3")
        return same_shape(op, "input", "noise_estimate")

    def draw(self, draw: Draw) -> Instance:
        shape, table = draw.input_shape(1, 1), drawn_signal(draw, (_GAIN_ENTRIES,), INT16)
        operands = [drawn_signal(draw, shape, bits=draw.choice((12, 32))), drawn_signal(draw, shape), table]
        return Instance(operands, {"snr_shift": draw.integer(0, 16)})
