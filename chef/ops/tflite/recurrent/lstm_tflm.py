"""TFLM's integer LSTM cell, for int8 or int16 inputs. It reads no intermediates, and activates by table."""

import numpy as np

from chef.model.types import INT16, Array, ArrayLike
from chef.numerics import tables
from chef.numerics.fixed_point import multiply_wide_by_quantized
from chef.ops.tflite.recurrent import integers
from chef.ops.tflite.recurrent.integers import saturate
from chef.ops.tflite.recurrent.lstm_cell import Gates
from chef.ops.tflite.recurrent.lstm_integer import GATE_SCALE, SUM_SCALE, IntegerCell
from chef.ops.tflite.recurrent.lstm_operands import BIAS, INPUT, RECURRENT, LstmOperands


class TflmCell(IntegerCell):
    """int16, with four gates and no peephole, projection or layer normalization; also int8 where the arithmetic says
    so. No intermediate is read, and W and R count less their zero points.
    u = sat16(sat16(rescale(W (x - z_x) + b, s_W * s_x * 2^12)) + sat16(rescale(R (h - z_h), s_R * s_h * 2^12))).
    For int16 these two sums have 64 bits, and are scaled as in a 16x8 FullyConnected. logistic and tanh interpolate
    the table of an int16 Logistic, and tanh(c) takes s_c for the nearest power of two.

    c = sat16(rescale(k * c, 2^-15) + sat16(rescale(i * g, 2^-30 / s_c))), clipped at trunc(cell_clip / s_c) if
    cell_clip is not 0. h = rescale(o * tanh(c), 2^-30 / s_h) + z_h, held within its type.

    Upstream: EvalLstm, of TFLM.
    """

    def __init__(self, lstm: LstmOperands) -> None:
        super().__init__(lstm)
        self.output_state, cell_scale = lstm.tensor("output_state"), lstm.tensor("cell_state").scale
        for name, form, source in ("input", INPUT, lstm.tensor("input")), ("recurrent", RECURRENT, self.output_state):
            for gate in lstm.gates:
                self.add_multiplier(
                    f"{gate}_gate_{name}", lstm.tensor(form.format(gate)).scale * source.scale / SUM_SCALE
                )
        self.add_multiplier("forget_to_cell", GATE_SCALE)
        self.add_multiplier("input_to_cell", GATE_SCALE**2 / cell_scale)
        self.add_multiplier("hidden", GATE_SCALE**2 / self.output_state.scale)
        # Unlike LiteRT, TFLM also applies a clip that is less than one step.
        limit = lstm.op.options["cell_clip"]
        self.cell_clip = int(min(limit / cell_scale, 32767)) if limit > 0 else 0
        self._bounds = (-self.cell_clip, self.cell_clip) if limit > 0 else INT16.range
        self.parameters |= {"hidden_offset": self.output_state.zero_point, "cell_clip": self.cell_clip}

    def matrix(self, name: str) -> Array:
        return self.values[name].astype(np.int64) - self.lstm.tensor(name).zero_point

    def narrowed(self, totals: Array, multiplier: tuple[ArrayLike, ArrayLike]) -> Array:
        """The last step of a FullyConnected with an int16 result."""
        if self.output_state.type == INT16:
            return saturate(multiply_wide_by_quantized(totals, *multiplier), 16)
        return saturate(self.lstm.op.arithmetic.rescale(totals, multiplier), 16)

    def sums(self, gate: str, x: Array, aux: Array | None, output_state: Array) -> Array:
        from_input = integers.product(self.matrix(INPUT.format(gate)), x, self.input_zero_point)
        from_input = self.narrowed(from_input + self.values[BIAS.format(gate)], self.multipliers[f"{gate}_gate_input"])
        from_state = integers.product(self.matrix(RECURRENT.format(gate)), output_state, self.state_zero_point)
        return saturate(from_input + self.narrowed(from_state, self.multipliers[f"{gate}_gate_recurrent"]), 16)

    def gate(self, gate: str, sums: Array, cell_state: Array) -> Array:
        return self.tanh(sums, -12) if gate == "cell" else self.logistic(sums)

    def next_cell_state(self, gates: Gates, cell_state: Array) -> Array:
        kept = self.rescale(gates["forget"] * cell_state, "forget_to_cell")
        added = saturate(self.rescale(gates["input"] * gates["cell"], "input_to_cell"), 16)
        return (kept + added).clip(*self._bounds)

    def next_output_state(self, gates: Gates, cell_state: Array) -> Array:
        steps = self.rescale(gates["output"] * self.tanh(cell_state, self.power), "hidden")
        return saturate(steps + self.state_zero_point, self.output_state.type.bits)

    @staticmethod
    def logistic(values: Array) -> Array:
        return tables.logistic16(values)

    @staticmethod
    def tanh(values: Array, power: int) -> Array:
        """x86 takes the count of a shift modulo 32."""
        return tables.tanh16(values, 3 << (max(power + 12, 0) & 31), max(-12 - power, 0))
