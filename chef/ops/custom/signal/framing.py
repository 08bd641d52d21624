"""The Signal ops that keep samples from run to run: they cut a stream into frames, join frames, and delay."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from chef import limits
from chef.errors import Invalid
from chef.model.types import BOOL, FLOAT32, INT16, Array, Shape, TensorType
from chef.ops.base import Node
from chef.ops.common.checks import require_least_rank
from chef.ops.custom.signal.base import (
    FLAG,
    NATURAL,
    POSITIVE_COUNT,
    MicroOp,
    drawn_signal,
    keep,
    recall,
    type_number,
)
from chef.ops.drawing import Draw, Instance
from chef.ops.registry import register


def _continued(op: Node, samples: Array, zeros: int) -> Array:
    """The samples after those that the last run kept, or at first after that many zeros."""
    limits.check_tensor_bytes(max(math.prod(samples.shape[:-1]), 1) * zeros * samples.itemsize, "its state")
    return np.concatenate([recall(op, lambda: np.zeros((*samples.shape[:-1], zeros), samples.dtype)), samples], -1)


@register
class SignalDelay(MicroOp):
    """Delays the stream along the last axis by `delay_length` samples."""

    ranges = {"delay_length": NATURAL}
    side_effects = True

    def definition(self, op: Node, x: Array) -> Array:
        """The inputs of all runs, joined along the last axis, are one stream, and so are the results.
        result[..., t] = input[..., t - delay_length], which is 0 before the stream starts.

        Upstream: DelayEval in TFLM's signal/micro/kernels/delay.cc.
        """
        stream = _continued(op, x, op.options["delay_length"])
        keep(op, stream[..., x.shape[-1] :])
        return stream[..., : x.shape[-1]]

    def shapes(self, op: Node) -> Shape:
        return require_least_rank(op, 0, 1)

    def draw(self, draw: Draw) -> Instance:
        """A delay past the first run leaves that one all zeros."""
        shape = draw.input_shape(1, 4)
        length = draw.integer(0, 2 * shape[-1])
        return Instance([drawn_signal(draw, shape)], {"delay_length": length}, is_dull=length >= shape[-1])


class Gathering(MicroOp):
    """It gathers input until there is enough for a result, and says whether there was."""

    results = ("output", "output_valid")
    side_effects = True

    def types(self, op: Node) -> list[TensorType]:
        return [INT16, BOOL]

    def unwritten(self, op: Node, results: Sequence[Array]) -> Array | None:
        return ~results[1]


@register
class SignalFramer(Gathering):
    """Cuts the stream along the last axis into frames of `frame_size` samples, one every `frame_step`."""

    ranges = {"frame_size": POSITIVE_COUNT, "frame_step": POSITIVE_COUNT, "prefill": FLAG}
    defaults = {"prefill": False}

    def definition(self, op: Node, x: Array) -> list[Array]:
        """The inputs of all runs, joined along the last axis, are one stream. With `prefill`, frame_size - frame_step
        zeros go before it. frame[k][..., i] = stream[..., k * frame_step + i].

        The output has a row for each `frame_step` samples of the input: the frame that those complete. Until the first
        frame is complete, TFLM leaves the rows unwritten, where chef has zeros. output_valid = every row has a frame.

        Upstream: FramerEval in TFLM's signal/micro/kernels/framer.cc.
        """
        step, frames = op.options["frame_step"], np.zeros(op.output().shape, x.dtype)
        rows, size = frames.shape[-2:]
        stream = _continued(op, x, size - step if op.options["prefill"] else 0)
        complete = max((stream.shape[-1] - size) // step + 1, 0)
        if complete:
            frames[..., -complete:, :] = np.lib.stride_tricks.sliding_window_view(stream, size, -1)[..., ::step, :]
        keep(op, stream[..., complete * step :])
        return [frames, np.array(complete == rows)]

    def check(self, op: Node) -> None:
        super().check(op)
        if op.options["prefill"] and (step := op.options["frame_step"]) > op.options["frame_size"]:
            raise Invalid(f"with prefill, its frame_step of {step} must not pass its frame_size", option="frame_step")

    def shapes(self, op: Node) -> list[Shape]:
        *batch, samples = require_least_rank(op, 0, 1)
        if samples % (step := self.option(op, "frame_step")):
            raise Invalid(f"the last size of {op.input()} must be a multiple of its frame_step, {step}", operand=0)
        return [(*batch, samples // step, self.option(op, "frame_size")), ()]

    def draw(self, draw: Draw) -> Instance:
        """The second run at the latest gives a frame."""
        shape, prefill = draw.input_shape(1, 3), draw.option("prefill", (False, True))
        step = draw.choice([step for step in range(1, shape[-1] + 1) if shape[-1] % step == 0])
        size = draw.integer(step if prefill else 1, min(3 * step, shape[-1] + step))
        options = {"frame_size": size, "frame_step": step, "prefill": prefill}
        return Instance([drawn_signal(draw, shape)], options, 2, is_dull=size > shape[-1] and not prefill)


@register
class SignalStacker(Gathering):
    """Joins each frame, of which a run brings one, with the frames before and after it."""

    ranges = {
        "num_channels": POSITIVE_COUNT,
        "stacker_left_context": NATURAL,
        "stacker_right_context": NATURAL,
        "stacker_step": POSITIVE_COUNT,
    }
    defaults = {"stacker_left_context": 0, "stacker_right_context": 0, "stacker_step": 1}
    derived = ("num_channels",)

    def definition(self, op: Node, x: Array) -> list[Array]:
        """Each input joins a queue, and the first one does so stacker_left_context + 1 times. output_valid = the queue
        has stacker_left_context + 1 + stacker_right_context frames. Then they are the output, the oldest first, and the
        oldest `stacker_step` leave the queue. Otherwise TFLM leaves the output unwritten, and chef repeats the last
        one, or at first gives zeros.

        Upstream: StackerEval in TFLM's signal/micro/kernels/stacker.cc.
        """
        left = op.options["stacker_left_context"]
        queue, output = recall(op, lambda: (np.tile(x, left), np.zeros(op.output().shape, x.dtype)))
        queue = np.concatenate([queue, x])
        if is_valid := queue.size == output.size:
            queue, output = queue[op.options["stacker_step"] * x.size :], queue
        keep(op, (queue, output))
        return [output, np.array(is_valid)]

    def frames(self, op: Node) -> int:
        return self.option(op, "stacker_left_context") + 1 + self.option(op, "stacker_right_context")

    def check(self, op: Node) -> None:
        super().check(op)
        if (step := op.options["stacker_step"]) > (frames := self.frames(op)):
            raise Invalid(f"its stacker_step of {step} passes the {frames} frames that it joins", option="stacker_step")

    def shapes(self, op: Node) -> list[Shape]:
        return [(self.channels(op) * self.frames(op),), ()]

    def derive(self, op: Node) -> dict[str, Any]:
        return {"num_channels": op.input().size}

    def draw(self, draw: Draw) -> Instance:
        shape, left, right = draw.input_shape(1, 1), draw.integer(0, 3), draw.integer(0, 2)
        step = draw.integer(1, min(left + 1 + right, 3))
        options = {"stacker_left_context": left, "stacker_right_context": right, "stacker_step": step}
        return Instance([drawn_signal(draw, shape)], options, 2, is_dull=right > 0)


@register
class SignalOverlapAdd(MicroOp):
    """Adds up frames that start `frame_step` samples apart, and gives the samples that no later frame reaches."""

    accepts = (FLOAT32, INT16)
    ranges = {"T": NATURAL, "frame_step": POSITIVE_COUNT}
    derived = ("T",)
    side_effects = True

    def definition(self, op: Node, x: Array) -> Array:
        """The input is [..., frames, size]. Frames are counted through all runs, and so are the samples of the results:
        result[..., t] = sum over k of frame[k][..., t - k * frame_step]. The oldest frame comes first, and an int16 sum
        saturates after each term.

        Upstream: OverlapAdd in TFLM's signal/src/overlap_add.cc.
        """
        (frames, size), step = x.shape[-2:], op.options["frame_step"]
        sums = _continued(op, np.zeros(op.output().shape, x.dtype), size - step)
        for k in range(frames):
            span = sums[..., k * step : k * step + size]
            total = span.astype(np.float32) + x[..., k, :]
            span[...] = total.clip(*INT16.range) if x.dtype == np.int16 else total
        keep(op, sums[..., frames * step :])
        return sums[..., : frames * step]

    def shapes(self, op: Node) -> Shape:
        *batch, frames, size = require_least_rank(op, 0, 2)
        if (step := self.option(op, "frame_step")) > size:
            raise Invalid(f"its frame_step of {step} passes the last size of {op.input()}", option="frame_step")
        if frames > limits.LOOP_ITERATIONS:
            raise limits.exceeded("loop iterations", limits.LOOP_ITERATIONS, f"the number of frames in {op.input()}")
        return (*batch, frames * step)

    def derive(self, op: Node) -> dict[str, Any]:
        return {"T": type_number(op)}

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(2, 4)
        return Instance([drawn_signal(draw, shape)], {"frame_step": draw.integer(1, shape[-1])})
