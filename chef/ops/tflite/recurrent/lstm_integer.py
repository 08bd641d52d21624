"""What the integer LSTM cells share. A gate's sum is Q3.12 (steps of 2**-12), and an activated gate is Q0.15."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from chef.arithmetics.common import overflow
from chef.errors import Unsupported
from chef.model import Tensor
from chef.model.types import Array
from chef.numerics.fixed_point import rounding_shift_right, unchecked_shift_right
from chef.ops.common.checks import require_scales
from chef.ops.tflite.recurrent.integers import Multiplier, clipped, exact_product, largest_raised_sum, saturate
from chef.ops.tflite.recurrent.lstm_cell import Gates, LstmCell
from chef.ops.tflite.recurrent.lstm_operands import BIAS, GATES, INPUT, LAYER_NORM, RECURRENT, LstmOperands

SUM_SCALE = 2.0**-12
GATE_SCALE = 2.0**-15


def cell_scale_power(lstm: LstmOperands) -> int:
    """The nearest one. Only TFLM's cell takes a scale that is no power of two."""
    return round(math.log2(lstm.tensor("cell_state").scale))


def check_overflow(lstm: LstmOperands, reads_intermediates: bool) -> None:
    """Of the shifts around the cell state, the products of the gates, and the hidden state."""
    op, inner = lstm.op, lstm.op.operator.intermediates if reads_intermediates else ()
    finest = min(tensor.scale for tensor in (lstm.tensor("output_state"), *inner[4:5]) if tensor and tensor.scale)
    if not -30 <= cell_scale_power(lstm) <= 1 or finest <= GATE_SCALE**2:
        overflow.warn(op)
    for form, source in (INPUT, "input"), (RECURRENT, "output_state"):
        for gate, role in zip(lstm.gates_with(form), lstm.roles(form)):
            total = inner[GATES.index(gate)] if len(inner) == 5 and lstm.roles(LAYER_NORM) else None
            sum_scale = total.scale if total and total.scale else SUM_SCALE
            overflow.warn_if_reached(op, largest_raised_sum(lstm.tensor(source), op.input(role), sum_scale))


def intermediate(lstm: LstmOperands, position: int) -> Tensor:
    """One of the tensors that hold no values, and only carry a scale and a zero point."""
    tensor = lstm.op.operator.intermediates[position]
    if tensor is None:
        raise Unsupported(f"its intermediate {position} is absent")
    require_scales(tensor)
    return tensor


def clip_in_steps(limit: float, scale: float, highest: int) -> int:
    """LiteRT divides in float32 and truncates. 0 is no limit."""
    return int(min(float(np.float32(limit) / np.float32(scale)), highest)) if limit > 0 else 0


class IntegerCell(LstmCell):
    one = 32767

    def __init__(self, lstm: LstmOperands) -> None:
        super().__init__(lstm)
        self.power = cell_scale_power(lstm)
        self.cell_clip = clip_in_steps(lstm.op.options["cell_clip"], lstm.tensor("cell_state").scale, 32767)
        self.parameters |= {
            "input_offset": -lstm.tensor("input").zero_point,
            "output_offset": lstm.tensor("output_state").zero_point,
            "cell_scale_power": self.power,
        }

    def multiplier(self, name: str, real: float | np.floating) -> Multiplier:
        """Also lists it among the parameters."""
        multiplier = Multiplier.of(real)
        self.parameters |= multiplier.named(name)
        return multiplier

    def each_gate(self, values: Sequence[int | Array]) -> Array:
        """A value for each gate, spread over its columns."""
        return np.repeat(np.array(values), self.lstm.cells)

    def gate_multipliers(self, name: str, reals: Sequence[float | np.floating]) -> Multiplier:
        parts = [self.multiplier(f"{gate}_gate_{name}", real) for gate, real in zip(self.lstm.gates, reals)]
        return Multiplier(self.each_gate([part.q for part in parts]), self.each_gate([part.shift for part in parts]))

    def gate_product(self, form: str, weight_offsets: bool = False) -> Callable[[Array], Array]:
        """The accumulators of all gates, from the input or from the output state."""
        op = self.lstm.op
        matrices = [
            op.value(role).astype(np.int64) - op.input(role).zero_point * weight_offsets
            for role in self.lstm.roles(form)
        ]
        source = self.lstm.tensor("input" if form == INPUT else "output_state")
        return exact_product(np.concatenate(matrices), source.zero_point)

    def gate_biases(self) -> Array:
        return np.concatenate([self.lstm.op.value(role) for role in self.lstm.roles(BIAS)]).astype(np.int64)

    def weight_scales(self, form: str) -> list[float]:
        return [self.lstm.op.input(role).scale for role in self.lstm.roles(form)]

    def next_cell_state(self, gates: Gates, cell_state: Array) -> Array:
        """As in LiteRT: each term wraps to 16 bits, and their sum saturates."""
        kept = rounding_shift_right(gates["forget"] * cell_state, 15)
        added = unchecked_shift_right(gates["input"] * gates["cell"], 30 + self.power).astype(np.int16)
        return clipped(saturate(kept + added, 16), self.cell_clip)

    def projection_clip(self) -> int:
        """It bounds the stored values, whatever their zero point."""
        op = self.lstm.op
        scale = op.output().scale or self.lstm.tensor("output_state").scale
        limit = self.parameters["projection_clip"] = clip_in_steps(op.options["proj_clip"], scale, 127)
        return limit
