"""LiteRT's usual LSTM cell for 8-bit inputs and weights: with 16-bit gates and five intermediates."""

import numpy as np

from chef.arithmetics.optimized.vectors import in_blocks, rescale_up
from chef.model.types import Array
from chef.numerics import transcendental
from chef.numerics.fixed_point import to_int32
from chef.ops.tflite.recurrent.integers import clipped, float32_ratio, saturate
from chef.ops.tflite.recurrent.lstm_cell import Gates
from chef.ops.tflite.recurrent.lstm_integer import GATE_SCALE, SUM_SCALE, IntegerCell, intermediate
from chef.ops.tflite.recurrent.lstm_operands import BIAS, GATES, INPUT, LAYER_NORM, PEEPHOLE, RECURRENT, LstmOperands

# The powers of two of the cell state's scale for which LiteRT has a tanh.
TANH_POWERS = range(-15, -8)


class Cell8x8To16(IntegerCell):
    """int8, with five intermediates: the four sums u, and m. s_u is 2^-12, or with layer normalization the scale of the
    intermediate. s_c must be a power of two; the stock kernel runs on without multipliers if it is not, and chef
    refuses. The zero points of weights count as 0.
    u = sat16(sat16(rescale(W (x - z_x) + b, f(s_W * s_x / s_u))) + rescale(R (h - z_h), f(s_R * s_h / s_u))).
    A peephole then makes it sat16(u + rescale(P * c, f(s_c * s_P / s_u))), where in whole blocks of 16 cells the last
    shift sends ties toward +infinity. With fewer outputs than cells, it covers only as many values at the start of c
    as h has. logistic and tanh are gemmlowp's, in 16-bit fixed point.

    Layer normalization over n cells, where "/" truncates: mean = 1024 * sum(u) / n, and
    v = (sum(u^2) * (2^20 / n) - mean^2) >> 20, or max(1, trunc(10000 * s_L)) if that is below 1.
    w = rescale(1024 * u - mean, r) * L + b, where r is the fixed-point inverse of the root of v, and
    u = sat16(rescale(round(w / 1024), s_L * 2^12)).

    c = sat16(round(k * c / 2^15) + round(i * g * 2^-30 / s_c)), whose second term wraps to 16 bits, clipped at
    trunc(cell_clip / s_c) if that is not 0. With t = rescale(o * tanh(c), f(2^-30 / s_m)), h = sat8(t + z_m). If s_c is
    outside 2^-15 to 2^-9, the stock kernel has i in place of tanh(c). With a projection, z_m has the opposite sign:
    h = sat8(rescale(V (sat8(t - z_m) + z_m) + b_V, f(s_V * s_m / s_h)) + z_h), and the stored h is clipped at
    trunc(proj_clip / s_result) if that is not 0.

    Upstream: lstm_eval::EvalInteger8x8_16.
    """

    def __init__(self, lstm: LstmOperands) -> None:
        super().__init__(lstm)
        output_state = lstm.tensor("output_state")
        sum_scales = {
            gate: intermediate(lstm, GATES.index(gate)).scale if lstm.is_normalized else SUM_SCALE
            for gate in lstm.gates
        }
        for name, form, source in ("input", INPUT, lstm.tensor("input")), ("recurrent", RECURRENT, output_state):
            for gate, sum_scale in sum_scales.items():
                real = float32_ratio(lstm.tensor(form.format(gate)).scale, source.scale, sum_scale)
                self.add_multiplier(f"{gate}_gate_{name}", real)
        for gate in lstm.gates_with(PEEPHOLE):
            real = np.float32(2.0**self.power * lstm.tensor(PEEPHOLE.format(gate)).scale / sum_scales[gate])
            self.add_multiplier(f"{gate}_gate_peephole", real)
        self.variance_guards = {}
        for gate in lstm.gates_with(LAYER_NORM):
            scale = lstm.tensor(LAYER_NORM.format(gate)).scale
            self.add_multiplier(f"{gate}_gate_layer_norm", scale)
            self.variance_guards[gate] = max(1, int(to_int32(np.float32(10000) * np.float32(scale))))
            self.parameters[f"{gate}_gate_variance_guard"] = self.variance_guards[gate]
        hidden = intermediate(lstm, 4) if lstm.op.operator.intermediates else output_state
        self.add_multiplier("hidden", np.float32(GATE_SCALE / hidden.scale * GATE_SCALE))
        self.hidden_zero_point = hidden.zero_point
        if lstm.has("projection_weights"):
            self.add_projection(
                float32_ratio(lstm.tensor("projection_weights").scale, hidden.scale, output_state.scale)
            )
        self.parameters |= {"hidden_offset": hidden.zero_point, "cell_clip": self.cell_clip}

    def sums(self, gate: str, x: Array, aux: Array | None, output_state: Array) -> Array:
        bias = 0 if self.lstm.is_normalized else self.values[BIAS.format(gate)]
        from_input = self.product(INPUT.format(gate), x, self.input_zero_point) + bias
        from_state = self.product(RECURRENT.format(gate), output_state, self.state_zero_point)
        sums = saturate(self.rescale(from_input, f"{gate}_gate_input"), 16)
        return saturate(sums + self.rescale(from_state, f"{gate}_gate_recurrent"), 16)

    def gate(self, gate: str, sums: Array, cell_state: Array) -> Array:
        if PEEPHOLE.format(gate) in self.values:
            sums = saturate(sums + self.peephole(gate, cell_state), 16)
        if self.lstm.is_normalized:
            sums = self.normalized(gate, sums)
        return self.tanh(sums, -12) if gate == "cell" else self.logistic(sums)

    def peephole(self, gate: str, cell_state: Array) -> Array:
        name, length = f"{gate}_gate_peephole", min(self.lstm.outputs, self.lstm.cells)
        products = self.over_state(self.values[PEEPHOLE.format(gate)][:length].astype(np.int64)) * cell_state
        # Every resolver has the vector loop, on x86 as on Arm.
        is_in_block = self.over_state(in_blocks(length, 16))
        return np.where(is_in_block, rescale_up(products, *self.multipliers[name]), self.rescale(products, name))

    def over_state(self, row: Array) -> Array:
        """LiteRT takes a row to be as long as the output, and so may cover only the start of the state."""
        lstm = self.lstm
        if len(row) == lstm.cells:
            return row
        whole_batch = lstm.op.options.get("time_major", True)
        rows = lstm.tensor("cell_state").size // lstm.cells if whole_batch else 1
        return np.pad(np.tile(row, rows), (0, rows * (lstm.cells - len(row)))).reshape(rows, lstm.cells)

    def normalized(self, gate: str, sums: Array) -> Array:
        """The mean and the normalized values have ten bits of fraction."""
        arithmetic, cells = self.lstm.op.arithmetic, sums.shape[-1]
        mean = _truncating_divide(sums.sum(axis=-1, keepdims=True) * 1024, cells)
        # The truncated reciprocal is exact only if the number of cells is a power of two.
        mean_square = arithmetic.sum_of_squares(sums) * ((1 << 20) // cells)
        variance = (mean_square - mean * mean) >> 20
        inverse = transcendental.inverse_sqrt_multiplier(np.where(variance < 1, self.variance_guards[gate], variance))
        coefficients, bias = self.values[LAYER_NORM.format(gate)], self.values[BIAS.format(gate)]
        weighted = arithmetic.rescale_row(1024 * sums - mean, inverse) * coefficients + bias
        q, shift = self.multipliers[f"{gate}_gate_layer_norm"]
        return saturate(arithmetic.rescale_row(arithmetic.shift_row(weighted, 10), (q, shift + 12)), 16)

    def next_output_state(self, gates: Gates, cell_state: Array) -> Array:
        # Where LiteRT has no tanh, it leaves the input gate in the buffer that was to get the result.
        squashed = self.tanh(cell_state, self.power) if self.power in TANH_POWERS else gates["input"]
        steps = self.rescale(gates["output"] * squashed, "hidden")
        if "projection_weights" not in self.values:
            return saturate(steps + self.hidden_zero_point, 8)
        # On the way to a projection, the zero point has the opposite sign.
        hidden = saturate(steps - self.hidden_zero_point, 8)
        sums = self.product("projection_weights", hidden, -self.hidden_zero_point)
        op, totals = self.lstm.op, sums + self.values.get("projection_bias", 0)
        rows = totals.ravel() if op.options.get("time_major", True) else totals  # as the stock kernel steps them
        steps = op.arithmetic.rescale_row(rows, self.multipliers["projection"]).reshape(totals.shape)
        return clipped(saturate(steps + self.state_zero_point, 8), self.projection_clip)

    @staticmethod
    def logistic(values: Array) -> Array:
        return transcendental.logistic(values, 3, bits=16)

    @staticmethod
    def tanh(values: Array, power: int) -> Array:
        return transcendental.tanh(values, 15 + power, bits=16)


def _truncating_divide(values: Array, divisor: int) -> Array:
    return np.sign(values) * (np.abs(values) // divisor)
