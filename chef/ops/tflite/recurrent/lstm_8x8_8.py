"""LiteRT's int8 LSTM cell with twelve intermediates, whose matrix products are cut to 8 bits.

For each gate the intermediates are its sum, its product with the input, and its product with the output state.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np

from chef.errors import Unsupported
from chef.model.types import Array
from chef.numerics.fixed_point import multiply_wide_by_quantized, round_half_away, rounding_shift_right, to_int32
from chef.numerics.tables import in_float32
from chef.ops.tflite.recurrent.integers import exact_product, float32_ratio, saturate, tabulated
from chef.ops.tflite.recurrent.lstm_cell import Gates
from chef.ops.tflite.recurrent.lstm_integer import (
    GATE_SCALE,
    SUM_SCALE,
    IntegerCell,
    cell_scale_power,
    clipped,
    intermediate,
)
from chef.ops.tflite.recurrent.lstm_operands import BIAS, GATES, INPUT, LAYER_NORM, PEEPHOLE, RECURRENT, LstmOperands


def check_8x8_8(lstm: LstmOperands) -> None:
    for name in LAYER_NORM.format("forget"), "projection_weights", "projection_bias":
        if not lstm.has(name):
            raise Unsupported(f"the int8 kernel with 12 intermediates needs {name}")
    if cell_scale_power(lstm) != -15:
        message = f"with 12 intermediates, the scale of {lstm.tensor('cell_state')} must be 2**-15"
        raise Unsupported(message, operand="cell_state")
    if lstm.roles(PEEPHOLE) or "input" in lstm.gates:
        lstm.op.warn("with 12 intermediates, the input gate and the peepholes are ignored, as in LiteRT")


class Cell8x8To8(IntegerCell):
    def __init__(self, lstm: LstmOperands) -> None:
        lstm.gates = GATES[1:]
        super().__init__(lstm)
        if lstm.op.options["cell_clip"] >= 1:
            self.cell_clip = 0
        sums, from_input, from_state = (
            [intermediate(lstm, 3 * GATES.index(gate) + place) for gate in lstm.gates] for place in range(3)
        )
        input_zero_points = [tensor.zero_point for tensor in from_input]
        # For the output gate LiteRT takes the zero point of intermediate 7, where 11 belongs.
        state_zero_points = [from_state[0].zero_point, from_state[1].zero_point, from_input[1].zero_point]
        self._input = self._narrow_product("input", INPUT, [t.scale for t in from_input], input_zero_points)
        self._recurrent = self._narrow_product("recurrent", RECURRENT, [t.scale for t in from_state], state_zero_points)
        self._widen_input, self._widen_recurrent = (
            self.gate_multipliers(name, [np.float32(a.scale) / np.float32(b.scale) for a, b in zip(parts, sums)])
            for name, parts in (("input_to_sum", from_input), ("recurrent_to_sum", from_state))
        )
        # It also reads this multiplier from past the end of its list, and finds the shift of the forget gate's.
        self._widen_recurrent.q[-lstm.cells :] = self._widen_recurrent.shift[:1]
        self._norms = {gate: self._layer_norm(gate) for gate in lstm.gates}
        output_state = lstm.tensor("output_state")
        self._projection = exact_product(lstm.value("projection_weights"), 0)
        self._projection_bias = lstm.value("projection_bias")
        real = np.float32(lstm.tensor("projection_weights").scale * GATE_SCALE / output_state.scale)
        self._scale_projection = self.multiplier("projection", real)
        self._output_zero_point = output_state.zero_point
        self._projection_clip = self.projection_clip()
        self.parameters["cell_clip"] = self.cell_clip

    def drive(self, inputs: Array, aux_inputs: Array | None) -> Iterable[Any]:
        return self._widen_input(self._input(inputs))

    def add_recurrent(self, driven: Any, output_state: Array) -> Array:
        return saturate(driven + self._widen_recurrent(self._recurrent(output_state)), 16)

    def gate(self, gate: str, sums: Array, cell_state: Array) -> Array:
        return (_tanh(SUM_SCALE) if gate == "cell" else _logistic())(self._norms[gate](sums))

    def next_output_state(self, gates: Gates, cell_state: Array) -> Array:
        hidden = rounding_shift_right(gates["output"] * _tanh(GATE_SCALE)(cell_state), 15)
        steps = multiply_wide_by_quantized(self._projection(hidden) + self._projection_bias, *self._scale_projection)
        return clipped(saturate(steps + self._output_zero_point, 8), self._projection_clip)

    def _narrow_product(
        self, name: str, form: str, scales: list[float], zero_points: list[int]
    ) -> Callable[[Array], Array]:
        """The products as int8 values, less their zero points."""
        source = self.lstm.tensor("input" if form == INPUT else "output_state")
        reals = [float32_ratio(weight, source.scale, scale) for weight, scale in zip(self.weight_scales(form), scales)]
        product, scale = self.gate_product(form), self.gate_multipliers(name, reals)
        offsets = self.each_gate(zero_points).astype(np.int8)
        return lambda rows: saturate(scale(product(rows)) + offsets, 8) - offsets

    def _layer_norm(self, gate: str) -> Callable[[Array], Array]:
        """In float32, with the sums taken in order."""
        name = LAYER_NORM.format(gate)
        coefficients, scale = self.lstm.value(name).astype(np.float32), np.float32(self.lstm.tensor(name).scale)
        bias = self.lstm.value(BIAS.format(gate)).astype(np.float32) * (scale / np.float32(1024))
        cells = np.float32(self.lstm.cells)

        def normalize(sums: Array) -> Array:
            values = sums.astype(np.float32)
            mean = values.cumsum(axis=-1)[:, -1:] / cells
            variance = np.square(values).cumsum(axis=-1)[:, -1:] / cells - mean * mean
            inverse = np.float32(1) / np.sqrt(np.where(variance == 0, np.float32(1e-8), variance))
            weighted = (values - mean) * inverse * coefficients * scale + bias
            # Rounding can make the variance negative, and so this NaN.
            return saturate(to_int32(round_half_away(weighted / np.float32(SUM_SCALE))), 16)

        return normalize


def _truncated(reals: Array) -> Array:
    return saturate((reals / np.float32(GATE_SCALE)).astype(np.int64), 16)


@cache
def _logistic() -> Callable[[Array], Array]:
    one = np.float32(1)
    return tabulated(lambda raw: _truncated(one / (one + in_float32(np.exp, -raw * SUM_SCALE))))


@cache
def _tanh(scale: float) -> Callable[[Array], Array]:
    return tabulated(lambda raw: _truncated(in_float32(np.tanh, raw * scale)))
