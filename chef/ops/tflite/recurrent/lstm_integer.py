"""What the integer LSTM cells share. A gate's sum is Q3.12 (steps of 2**-12), and an activated gate is Q0.15."""

import math

import numpy as np

from chef.arithmetics.common import overflow
from chef.errors import Unsupported
from chef.model import Tensor
from chef.model.types import Array
from chef.numerics.fixed_point import rounding_shift_right, unchecked_shift_right
from chef.numerics.multiplier import Multiplier
from chef.ops.common.checks import require_scales
from chef.ops.tflite.recurrent import integers
from chef.ops.tflite.recurrent.integers import clipped, largest_raised_sum, saturate
from chef.ops.tflite.recurrent.lstm_cell import Gates, LstmCell
from chef.ops.tflite.recurrent.lstm_operands import GATES, INPUT, LAYER_NORM, RECURRENT, LstmOperands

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
    """Its constructor works out the multipliers from the scales, and reads no arrays."""

    one = 32767

    def __init__(self, lstm: LstmOperands) -> None:
        super().__init__(lstm)
        self.power = cell_scale_power(lstm)
        self.cell_clip = clip_in_steps(lstm.op.options["cell_clip"], lstm.tensor("cell_state").scale, 32767)
        self.input_zero_point = lstm.tensor("input").zero_point
        self.state_zero_point = lstm.tensor("output_state").zero_point
        self.multipliers: dict[str, Multiplier] = {}
        self.parameters |= {
            "input_offset": -self.input_zero_point,
            "output_offset": self.state_zero_point,
            "cell_scale_power": self.power,
        }

    def add_multiplier(self, name: str, real: float | np.floating) -> None:
        self.multipliers[name] = Multiplier.of(real)
        self.parameters |= self.multipliers[name].named(name)

    def add_projection(self, real: float | np.floating) -> None:
        """Its multiplier, and its clip, which bounds the stored values whatever their zero point."""
        self.add_multiplier("projection", real)
        scale = self.lstm.op.output().scale or self.lstm.tensor("output_state").scale
        self.projection_clip = clip_in_steps(self.lstm.op.options["proj_clip"], scale, 127)
        self.parameters["projection_clip"] = self.projection_clip

    def rescale(self, values: Array, name: str) -> Array:
        return self.lstm.op.arithmetic.rescale(values, self.multipliers[name])

    def product(self, name: str, rows: Array, zero_point: int) -> Array:
        return integers.product(self.values[name], rows, zero_point)

    def next_cell_state(self, gates: Gates, cell_state: Array) -> Array:
        """As in LiteRT: each term wraps to 16 bits, and their sum saturates."""
        kept = rounding_shift_right(gates["forget"] * cell_state, 15)
        added = unchecked_shift_right(gates["input"] * gates["cell"], 30 + self.power).astype(np.int16)
        return clipped(saturate(kept + added, 16), self.cell_clip)

    @staticmethod
    def logistic(values: Array) -> Array:
        """From Q3.12 to Q0.15."""
        raise NotImplementedError

    @staticmethod
    def tanh(values: Array, power: int) -> Array:
        """From steps of 2**power to Q0.15."""
        raise NotImplementedError
