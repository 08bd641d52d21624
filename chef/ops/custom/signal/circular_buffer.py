"""The op with which TensorFlow Lite Micro streams convolutions."""

from typing import Any

import numpy as np

from chef.errors import Invalid
from chef.files import Bytes
from chef.model import Tensor
from chef.model.types import INT8, Array, Shape
from chef.ops.base import Node
from chef.ops.common.checks import require_rank, require_shape
from chef.ops.custom.signal.base import NATURAL, MicroOp, keep, recall
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.registry import register


@register
class CircularBuffer(MicroOp):
    """The inputs of the last runs, in as many slots as its result declares. It lets one in `cycles_max` runs go on."""

    name = "CIRCULAR_BUFFER"
    accepts = (INT8,)
    ranges = {"cycles_max": NATURAL}
    defaults = {"cycles_max": 1}
    moves_data = side_effects = may_end_run = True

    def definition(self, op: Node, x: Array) -> Array:
        """The input is [1, 1, width, channels] and the result [1, slots, width, channels], at first all zero points.
        Each run drops slot 0, and puts its input after the others.

        The n-th run to get here ends here, unless n is a multiple of `cycles_max`. Later operators then do not run, and
        their state stays. TFLM leaves their results unwritten. chef repeats their last ones, which at first are 0, or
        in int8 the zero point. A `cycles_max` of 0, or an empty payload, stands for 1 with 5, 13 or 25 slots, and else
        for 2.

        Upstream: CircularBufferEval in TFLM's circular_buffer.cc.
        """
        result = op.output()
        slots, runs = recall(op, lambda: (np.full(result.shape, np.array(result.zero_point).astype(np.int8)), 0))
        slots = np.concatenate([slots[:, 1:], x], 1)
        keep(op, (slots, runs + 1))
        if (runs + 1) % (op.options["cycles_max"] or (1 if result.shape[1] in (5, 13, 25) else 2)):
            op.machine.has_ended = True
        return slots

    def decode_payload(self, payload: Bytes) -> dict[str, Any] | None:
        return super().decode_payload(payload) if len(payload) else {"cycles_max": 0}

    def shapes(self, op: Node) -> Shape:
        frame, result = require_rank(op, 0, 4)[2:], op.output()
        require_shape(op, 0, (1, 1, *frame), "1, 1, width, channels")
        if result.rank != 4 or result.shape[1] < 1:
            raise Invalid(f"its result must declare the shape [1, slots, {frame[0]}, {frame[1]}]")
        return (1, result.shape[1], *frame)

    def draw(self, draw: Draw) -> Instance:
        shape = draw.flowing or (1, 1, *draw.shape(2, 2))
        result = Operand((1, draw.size(most=25), *shape[2:]))
        options = {"cycles_max": draw.option("cycles_max", (1, 2, 3, 0), (6, 2, 1, 1))}
        return Instance([Operand(shape, scaled=True)], options, [result], after=_make_variable)


def _make_variable(results: list[Tensor]) -> None:
    results[0].is_variable = True
