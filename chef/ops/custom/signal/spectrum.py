"""The Signal ops from a frame of samples to its spectrum, and back."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from chef import limits
from chef.errors import Invalid, Unsupported
from chef.model.types import FLOAT32, INT16, INT32, Array, Shape, TensorType
from chef.numerics import fixed_fft
from chef.ops.base import Kernel, Node
from chef.ops.common.checks import require_least_rank, require_rank, require_shape
from chef.ops.custom.signal.base import NATURAL, SHIFT, MicroOp, drawn_signal, type_number
from chef.ops.drawing import Draw, Instance
from chef.ops.registry import register
from chef.ops.roles import Role
from chef.ops.shrinking import Change

_DRAWN_LENGTHS = [length for length in range(514) if fixed_fft.has_radices(length)]


@register
class SignalWindow(MicroOp):
    """Multiplies each frame, which is the last axis, by a window in fixed point."""

    operands = ("input", Role("weights", "weights", INT16))
    operand_types = {"weights": (INT16,)}
    ranges = {"shift": SHIFT}
    defaults = {"shift": 0}

    def definition(self, op: Node, x: Array, weights: Array) -> Array:
        """result[..., i] = (input[..., i] * weights[i]) >> shift, which saturates to int16.

        Upstream: ApplyWindow in TFLM's signal/src/window.cc.
        """
        return (x.astype(np.int32) * weights >> op.options["shift"]).clip(*INT16.range).astype(np.int16)

    def shapes(self, op: Node) -> Shape:
        shape = require_least_rank(op, 0, 1)
        require_shape(op, "weights", shape[-1:])
        return shape

    def draw(self, draw: Draw) -> Instance:
        shape, shift = draw.input_shape(1, 4), draw.integer(0, 17)
        window = drawn_signal(draw, shape[-1:], bits=min(shift + 1, 15))
        return Instance([drawn_signal(draw, shape), window], {"shift": shift})


@register
class SignalFftAutoScale(MicroOp):
    """Shifts a frame to the left as far as int16 allows, so that a transform in fixed point loses less."""

    results = ("output", "scale_bits")

    def definition(self, op: Node, x: Array) -> list[Array]:
        """scale_bits = max(15 - b, 0), where max(abs(input)) has b binary digits, and 0 if the input is all zeros.
        output = input << scale_bits.

        Upstream: FftAutoScale in TFLM's signal/src/fft_auto_scale.cc.
        """
        return self.scaled(x, by=x)

    def scaled(self, x: Array, by: Array) -> list[Array]:
        peak = int(np.abs(by, dtype=np.int32).max(initial=0))
        bits = max(15 - peak.bit_length(), 0) if peak else 0
        return [x << bits, np.array(bits, np.int32)]

    def types(self, op: Node) -> list[TensorType]:
        return [INT16, INT32]

    def shapes(self, op: Node) -> list[Shape]:
        return [require_rank(op, 0, 1), ()]

    def draw(self, draw: Draw) -> Instance:
        return Instance([drawn_signal(draw, draw.input_shape(1, 1))], results=2)


class Transform(MicroOp):
    """Along the last axis. A spectrum has the real and the imaginary part of each bin in turn."""

    accepts = (FLOAT32, INT16, INT32)
    ranges = {"T": NATURAL, "fft_length": range(2, 1 << 31)}
    derived = ("T", "fft_length")
    defined_by = ("definition", "prepare")

    def check(self, op: Node) -> None:
        super().check(op)
        if (length := op.options["fft_length"]) % 2:
            raise Invalid(f"its fft_length must be even, not {length}", option="fft_length")
        if op.input().type.is_integer and not fixed_fft.has_radices(length):
            problem = (
                f"an integer transform needs an fft_length of 4 or more with no prime factor above 5, not {length}"
            )
            raise Unsupported(problem, option="fft_length")

    def prepare(self, op: Node) -> Kernel:
        """N is even, and the option T is the schema's number for the type. Floats are transformed in float64, and
        rounded once. Integers have b = 15 or 31 fractional bits, and follow kissfft: a complex transform of the N / 2
        pairs of samples, which splits off the radices 4, 2, 3 and 5 in that order, and a stage of radix 2 between its
        bins and those of the real frame. Each stage first multiplies by floor((2^b - 1) / radix). The parts of a
        twiddle factor are floor((2^b - 1) * cos + 1/2), and likewise for sin. A product p becomes (p + 2^(b - 1)) >> b,
        and sums wrap.
        """
        rows = max(math.prod(op.input().shape[:-1]), 1)
        limits.check_tensor_bytes(32 * rows * op.options["fft_length"], "the work space of its transform")
        return super().prepare(op)

    def drawn_frames(self, draw: Draw) -> Shape:
        """Their last size is a length that TFLM can transform."""
        lengths = [length for length in _DRAWN_LENGTHS if length + 2 <= draw.max_size]
        return (*draw.shape(0, 2), draw.choice(lengths, [1 / math.sqrt(length) for length in lengths]))


@register
class SignalRfft(Transform):
    """The Fourier transform of real frames, which are padded with zeros to `fft_length`."""

    def definition(self, op: Node, x: Array) -> Array:
        """With N = fft_length, bin[k] = sum over t of input[..., t] * exp(-2 * pi * i * k * t / N) for k <= N / 2, and
        result[..., 2 * k] and result[..., 2 * k + 1] are its parts. The integer forms give bin[k] / N.

        Upstream: kiss_fftr in kissfft 1.3.0.
        """
        padded = np.pad(x, [(0, 0)] * (x.ndim - 1) + [(0, op.options["fft_length"] - x.shape[-1])])
        if op.input().type.is_integer:
            return fixed_fft.rfft(padded).reshape(op.output().shape)
        return np.fft.rfft(padded.astype(np.float64)).astype(np.complex64, order="C").view(np.float32)

    def shapes(self, op: Node) -> Shape:
        *batch, samples = require_least_rank(op, 0, 1)
        if samples > (length := self.option(op, "fft_length")):
            raise Invalid(f"the last size of {op.input()} passes its fft_length of {length}", option="fft_length")
        return (*batch, length + 2)

    def magnitudes(self, op: Node, operands: Sequence[Array], result: Array) -> Array:
        return np.abs(operands[0]).sum(-1, keepdims=True)

    def derive(self, op: Node) -> dict[str, Any]:
        """The least power of two that holds a frame."""
        samples = math.prod(op.input().shape[-1:])
        return {"T": type_number(op), "fft_length": 1 << max(samples - 1, 3).bit_length()}

    def draw(self, draw: Draw) -> Instance:
        *batch, length = self.drawn_frames(draw)
        shape = draw.flowing or (*batch, draw.integer(1, length) if draw.chance(0.3) else length)
        return Instance([drawn_signal(draw, shape)], {"fft_length": length} if length >= shape[-1] else {})

    def shrink(self, op: Node) -> Iterator[Change]:
        for length in _DRAWN_LENGTHS:
            if length < op.options["fft_length"]:
                *batch, samples = op.input().shape
                yield Change({0: (*batch, min(samples, length))}, options={"fft_length": length})


@register
class SignalIrfft(Transform):
    """The real frames of `fft_length` samples that have these spectra."""

    def definition(self, op: Node, x: Array) -> Array:
        """With N = fft_length, bin[k] has the parts input[..., 2 * k] and input[..., 2 * k + 1] for k <= N / 2, and
        bin[N - k] is its conjugate. Bins 0 and N / 2 count as real.
        result[..., t] = sum over k < N of bin[k] * exp(2 * pi * i * k * t / N) / N, in every type.

        Upstream: kiss_fftri in kissfft 1.3.0.
        """
        if op.input().type.is_integer:
            return fixed_fft.irfft(x.reshape(*x.shape[:-1], x.shape[-1] // 2, 2))
        return np.fft.irfft(x.astype(np.float64, order="C").view(np.complex128)).astype(np.float32)

    def shapes(self, op: Node) -> Shape:
        batch, length = require_least_rank(op, 0, 1)[:-1], self.option(op, "fft_length")
        require_shape(op, 0, (*batch, length + 2), "..., fft_length + 2")
        return (*batch, length)

    def magnitudes(self, op: Node, operands: Sequence[Array], result: Array) -> Array:
        return 2 * np.abs(operands[0]).mean(-1, keepdims=True)

    def derive(self, op: Node) -> dict[str, Any]:
        return {"T": type_number(op), "fft_length": max(math.prod(op.input().shape[-1:]) - 2, 2)}

    def draw(self, draw: Draw) -> Instance:
        *batch, length = self.drawn_frames(draw)
        shape = draw.flowing or (*batch, length + 2)
        draw.require(fixed_fft.has_radices(shape[-1] - 2))
        return Instance([drawn_signal(draw, shape)])

    def shrink(self, op: Node) -> Iterator[Change]:
        for length in _DRAWN_LENGTHS:
            if length < op.options["fft_length"]:
                yield Change({0: (*op.input().shape[:-1], length + 2)}, options={"fft_length": length})


@register
class SignalEnergy(MicroOp):
    """The squared magnitude of the bins of a spectrum from `start_index` up to `end_index`."""

    result_type = TensorType.UINT32
    ranges = {"end_index": NATURAL, "start_index": NATURAL}
    defaults = {"start_index": 0}
    derived = ("end_index",)

    def definition(self, op: Node, x: Array) -> Array:
        """result[k] = input[2 * k]^2 + input[2 * k + 1]^2 for start_index <= k < end_index. TFLM leaves the other bins
        unwritten, where chef has zeros.

        Upstream: SpectrumToEnergy in TFLM's signal/src/energy.cc.
        """
        energies = np.square(x.reshape(-1, 2), dtype=np.int64).sum(1).astype(np.uint32)
        return energies * ~self.unwritten(op, [energies])

    def unwritten(self, op: Node, results: Sequence[Array]) -> Array:
        bins = np.arange(results[0].size)
        return (bins < op.options["start_index"]) | (bins >= op.options["end_index"])

    def shapes(self, op: Node) -> Shape:
        bins, odd = divmod(require_rank(op, 0, 1)[0], 2)
        if odd:
            raise Invalid(f"{op.input()} must hold pairs of a real and an imaginary part", operand=0)
        if (end := self.option(op, "end_index")) > bins:
            raise Invalid(f"its end_index of {end} passes the {bins} bins of {op.input()}", option="end_index")
        return (bins,)

    def derive(self, op: Node) -> dict[str, Any]:
        return {"end_index": op.input().size // 2}

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(1, 1, multiples=(2,))
        bins = shape[0] // 2
        start, cut = (draw.integer(0, bins // 3) if draw.chance() else 0 for _ in range(2))
        return Instance([drawn_signal(draw, shape)], {"start_index": start, "end_index": bins - cut})
