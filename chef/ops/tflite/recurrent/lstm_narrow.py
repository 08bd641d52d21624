"""LiteRT's LSTM cell with twelve intermediates, whose matrix products are cut to 8 bits."""

import numpy as np

from chef.errors import Unsupported
from chef.model.types import Array
from chef.numerics.fixed_point import multiply_wide_by_quantized, round_half_away, rounding_shift_right, to_int32
from chef.numerics.tables import in_float32
from chef.ops.tflite.recurrent.integers import clipped, float32_ratio, saturate
from chef.ops.tflite.recurrent.lstm_cell import Gates
from chef.ops.tflite.recurrent.lstm_integer import GATE_SCALE, SUM_SCALE, IntegerCell, cell_scale_power, intermediate
from chef.ops.tflite.recurrent.lstm_operands import BIAS, GATES, INPUT, LAYER_NORM, PEEPHOLE, RECURRENT, LstmOperands


def check_8x8_8(lstm: LstmOperands) -> None:
    for name in LAYER_NORM.format("forget"), "projection_weights", "projection_bias":
        if not lstm.has(name):
            raise Unsupported(f"the int8 kernel with 12 intermediates needs {name}")
    if cell_scale_power(lstm) != -15:
        message = f"with 12 intermediates, the scale of {lstm.tensor('cell_state')} must be 2**-15"
        raise Unsupported(message, operand="cell_state")
    if lstm.roles(PEEPHOLE) or "input" in lstm.gates:
        lstm.op.warn("with 12 intermediates, the input gate and the peepholes are ignored, as in the stock kernel")


class Cell8x8To8(IntegerCell):
    """int8, with twelve intermediates: for each gate its sum u, p = W x and r = R h. It needs layer normalization, a
    projection with a bias, and s_c = 2^-15. It ignores an input gate, peepholes, and a cell_clip of 1 or more.
    p = sat8(rescale(W (x - z_x), f(s_W * s_x / s_p)) + z_p), r likewise, and
    u = sat16(rescale(p - z_p, f(s_p / s_u)) + rescale(r - z_r, f(s_r / s_u))). For the output gate's r, the stock
    kernel takes the zero point of the cell gate's p, and as q of the last multiplier the shift of the forget gate's.

    The rest of a gate is in float32: u = sat16(round(2^12 * (norm(u) * L * s_L + b * s_L / 1024))), where the variance
    is mean(u^2) - mean(u)^2, or 1e-8 if that is 0. logistic and tanh are cut toward zero to steps of 2^-15. c is as
    with five intermediates, m = round(o * tanh(c) / 2^15), and h = sat8((V m + b_V) * s_V * 2^-15 / s_h + z_h), scaled
    as in a 16x8 FullyConnected and then clipped. The stock kernel takes exp and tanh from the C library, whose last
    bit can move a rare result by a step; chef rounds them correctly.

    Upstream: lstm_eval::EvalInteger8x8_8.
    """

    def __init__(self, lstm: LstmOperands) -> None:
        lstm.gates = GATES[1:]
        super().__init__(lstm)
        if lstm.op.options["cell_clip"] >= 1:
            self.cell_clip = 0
        output_state = lstm.tensor("output_state")
        self.zero_points = {}
        parts = ("input", INPUT, lstm.tensor("input")), ("recurrent", RECURRENT, output_state)
        for place, (name, form, source) in enumerate(parts, 1):
            for gate in lstm.gates:
                total, part = (intermediate(lstm, 3 * GATES.index(gate) + each) for each in (0, place))
                real = float32_ratio(lstm.tensor(form.format(gate)).scale, source.scale, part.scale)
                self.add_multiplier(f"{gate}_gate_{name}", real)
                self.add_multiplier(f"{gate}_gate_{name}_to_sum", np.float32(part.scale) / np.float32(total.scale))
                self.zero_points[f"{gate}_gate_{name}"] = (part.zero_point + 128) % 256 - 128
        # LiteRT takes the zero point of intermediate 7, where 11 belongs, and reads a multiplier past its list.
        self.zero_points["output_gate_recurrent"] = self.zero_points["cell_gate_input"]
        misread, found = "output_gate_recurrent_to_sum", self.multipliers["forget_gate_recurrent_to_sum"].shift
        self.multipliers[misread] = self.multipliers[misread]._replace(q=found)
        self.add_projection(np.float32(lstm.tensor("projection_weights").scale * GATE_SCALE / output_state.scale))
        self.parameters["cell_clip"] = self.cell_clip

    def sums(self, gate: str, x: Array, aux: Array | None, output_state: Array) -> Array:
        from_input = self.product(INPUT.format(gate), x, self.input_zero_point)
        from_state = self.product(RECURRENT.format(gate), output_state, self.state_zero_point)
        sums = self.through_int8(from_input, f"{gate}_gate_input")
        return saturate(sums + self.through_int8(from_state, f"{gate}_gate_recurrent"), 16)

    def through_int8(self, totals: Array, name: str) -> Array:
        stored = saturate(self.rescale(totals, name) + self.zero_points[name], 8)
        return self.rescale(stored - self.zero_points[name], f"{name}_to_sum")

    def gate(self, gate: str, sums: Array, cell_state: Array) -> Array:
        sums = self.normalized(gate, sums)
        return self.tanh(sums, -12) if gate == "cell" else self.logistic(sums)

    def normalized(self, gate: str, sums: Array) -> Array:
        """In float32, with the sums taken in order."""
        name, values, cells = LAYER_NORM.format(gate), sums.astype(np.float32), np.float32(self.lstm.cells)
        coefficients, scale = self.values[name].astype(np.float32), np.float32(self.lstm.tensor(name).scale)
        bias = self.values[BIAS.format(gate)].astype(np.float32) * (scale / np.float32(1024))
        mean = values.cumsum(axis=-1)[:, -1:] / cells
        variance = np.square(values).cumsum(axis=-1)[:, -1:] / cells - mean * mean
        inverse = np.float32(1) / np.sqrt(np.where(variance == 0, np.float32(1e-8), variance))
        weighted = (values - mean) * inverse * coefficients * scale + bias
        # Rounding can make the variance negative, and so this NaN.
        return saturate(to_int32(round_half_away(weighted / np.float32(SUM_SCALE))), 16)

    def next_output_state(self, gates: Gates, cell_state: Array) -> Array:
        hidden = rounding_shift_right(gates["output"] * self.tanh(cell_state, self.power), 15)
        sums = self.product("projection_weights", hidden, 0) + self.values["projection_bias"]
        steps = multiply_wide_by_quantized(sums, *self.multipliers["projection"])
        return clipped(saturate(steps + self.state_zero_point, 8), self.projection_clip)

    @staticmethod
    def logistic(values: Array) -> Array:
        return _truncated(np.float32(1) / (np.float32(1) + in_float32(np.exp, values * -SUM_SCALE)))

    @staticmethod
    def tanh(values: Array, power: int) -> Array:
        return _truncated(in_float32(np.tanh, values * 2.0**power))


def _truncated(reals: Array) -> Array:
    return saturate((reals / np.float32(GATE_SCALE)).astype(np.int64), 16)
