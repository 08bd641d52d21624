"""LiteRT's usual int8 LSTM cell: 8-bit inputs and weights, 16-bit gates, and five intermediates."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from chef.model.types import Array
from chef.numerics.fixed_point import to_int32, wrap32
from chef.numerics.transcendental import inverse_sqrt_multiplier
from chef.ops.tflite.recurrent import integers
from chef.ops.tflite.recurrent.integers import Multiplier, float32_ratio, saturate
from chef.ops.tflite.recurrent.lstm_cell import Gates
from chef.ops.tflite.recurrent.lstm_integer import GATE_SCALE, SUM_SCALE, IntegerCell, clipped, intermediate
from chef.ops.tflite.recurrent.lstm_operands import BIAS, GATES, INPUT, LAYER_NORM, PEEPHOLE, RECURRENT, LstmOperands

# The powers of two of the cell state's scale for which LiteRT has a tanh.
TANH_POWERS = range(-15, -8)


class Cell8x8To16(IntegerCell):
    def __init__(self, lstm: LstmOperands) -> None:
        super().__init__(lstm)
        normalized = lstm.gates_with(LAYER_NORM)
        # Before layer normalization, the sum of a gate has the scale of its intermediate.
        sum_scales = {
            gate: intermediate(lstm, GATES.index(gate)).scale if normalized else SUM_SCALE for gate in lstm.gates
        }

        def multipliers(name: str, form: str, source: str) -> Multiplier:
            pairs = zip(self.weight_scales(form), sum_scales.values())
            scale = lstm.tensor(source).scale
            return self.gate_multipliers(name, [float32_ratio(weight, scale, total) for weight, total in pairs])

        self._input, self._recurrent = self.gate_product(INPUT), self.gate_product(RECURRENT)
        self._scale_input = multipliers("input", INPUT, "input")
        self._scale_recurrent = multipliers("recurrent", RECURRENT, "output_state")
        self._bias = 0 if normalized else self.gate_biases()
        self._peepholes = {gate: self._peephole(gate, sum_scales[gate]) for gate in lstm.gates_with(PEEPHOLE)}
        self._norms = {gate: self._layer_norm(gate) for gate in normalized}
        self._logistic, self._tanh = integers.fixed_point_logistic(), integers.fixed_point_tanh(3)
        self._cell_tanh = integers.fixed_point_tanh(15 + self.power) if self.power in TANH_POWERS else None
        hidden = intermediate(lstm, 4) if lstm.op.operator.intermediates else lstm.tensor("output_state")
        self._scale_hidden = self.multiplier("hidden", np.float32(GATE_SCALE / hidden.scale * GATE_SCALE))
        self._hidden_zero_point = hidden.zero_point
        self._projection = self._projector(hidden.scale) if lstm.has("projection_weights") else None
        self.parameters |= {"hidden_offset": hidden.zero_point, "cell_clip": self.cell_clip}

    def drive(self, inputs: Array, aux_inputs: Array | None) -> Iterable[Any]:
        return saturate(self._scale_input(self._input(inputs) + self._bias), 16)

    def add_recurrent(self, driven: Any, output_state: Array) -> Array:
        return saturate(driven + self._scale_recurrent(self._recurrent(output_state)), 16)

    def gate(self, gate: str, sums: Array, cell_state: Array) -> Array:
        if gate in self._peepholes:
            sums = saturate(sums + self._peepholes[gate](cell_state), 16)
        if gate in self._norms:
            sums = self._norms[gate](sums)
        return self._tanh(sums) if gate == "cell" else self._logistic(sums)

    def next_output_state(self, gates: Gates, cell_state: Array) -> Array:
        # Where LiteRT has no tanh, it leaves the input gate in the buffer that was to get the result.
        squashed = self._cell_tanh(cell_state) if self._cell_tanh else gates["input"]
        steps = self._scale_hidden(gates["output"] * squashed)
        if self._projection is None:
            return saturate(steps + self._hidden_zero_point, 8)
        # On the way to a projection, the zero point has the opposite sign.
        return self._projection(saturate(steps - self._hidden_zero_point, 8))

    def _peephole(self, gate: str, sum_scale: float) -> Callable[[Array], Array]:
        lstm, name = self.lstm, PEEPHOLE.format(gate)
        real = np.float32(2.0**self.power * lstm.tensor(name).scale / sum_scale)
        scale = self.multiplier(f"{gate}_gate_peephole", real)
        weights = lstm.value(name).astype(np.int64)
        if lstm.outputs < lstm.cells:
            # LiteRT takes a row to be as long as the output, and so covers only the start of the state that it steps.
            whole_batch = lstm.op.options.get("time_major", True)
            rows = lstm.tensor("cell_state").size // lstm.cells if whole_batch else 1
            covered = np.tile(weights[: lstm.outputs], rows)
            weights = np.pad(covered, (0, rows * lstm.cells - covered.size)).reshape(rows, lstm.cells)
        return lambda cell_state: scale(weights * cell_state)

    def _layer_norm(self, gate: str) -> Callable[[Array], Array]:
        lstm, name = self.lstm, LAYER_NORM.format(gate)
        coefficients, bias = lstm.value(name).astype(np.int64), lstm.value(BIAS.format(gate))
        scale = self.multiplier(f"{gate}_gate_layer_norm", lstm.tensor(name).scale)
        to_sum = scale._replace(shift=scale.shift + 12)
        guard = max(1, int(to_int32(np.float32(10000) * np.float32(lstm.tensor(name).scale))))
        self.parameters[f"{gate}_gate_variance_guard"] = guard

        def normalize(sums: Array) -> Array:
            """The mean and the normalized values have ten bits of fraction."""
            cells = sums.shape[-1]
            mean = _truncating_divide(sums.sum(axis=-1, keepdims=True) * 1024, cells)
            # The truncated reciprocal is exact only if the number of cells is a power of two.
            mean_square = np.square(sums).sum(axis=-1, keepdims=True) * ((1 << 20) // cells)
            variance = (mean_square - mean * mean) >> 20
            divide = Multiplier(*inverse_sqrt_multiplier(np.where(variance < 1, guard, variance)))
            weighted = wrap32(divide(1024 * sums - mean) * coefficients + bias)
            return saturate(to_sum(_truncating_divide(weighted + np.where(weighted > 0, 512, -512), 1024)), 16)

        return normalize

    def _projector(self, hidden_scale: float) -> Callable[[Array], Array]:
        lstm, output_state = self.lstm, self.lstm.tensor("output_state")
        product = integers.exact_product(lstm.value("projection_weights"), -self._hidden_zero_point)
        bias = lstm.value("projection_bias") if lstm.has("projection_bias") else 0
        real = float32_ratio(lstm.tensor("projection_weights").scale, hidden_scale, output_state.scale)
        scale = self.multiplier("projection", real)
        limit = self.projection_clip()
        return lambda hidden: clipped(saturate(scale(product(hidden) + bias) + output_state.zero_point, 8), limit)


def _truncating_divide(values: Array, divisor: int) -> Array:
    return np.sign(values) * (np.abs(values) // divisor)
