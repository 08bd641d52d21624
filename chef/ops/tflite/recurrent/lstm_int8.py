"""LiteRT's two LSTM cells for 8-bit inputs and weights."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np

from chef.errors import Unsupported
from chef.model.types import Array
from chef.numerics import fixed_point
from chef.numerics.fixed_point import rounding_shift_right, to_int32, wrap32
from chef.numerics.tables import in_float32
from chef.numerics.transcendental import inverse_sqrt_multiplier
from chef.ops.tflite.recurrent import integers
from chef.ops.tflite.recurrent.integers import Multiplier, clipped, exact_product, float32_ratio, saturate, tabulated
from chef.ops.tflite.recurrent.lstm_cell import Gates
from chef.ops.tflite.recurrent.lstm_integer import GATE_SCALE, SUM_SCALE, IntegerCell, cell_scale_power, intermediate
from chef.ops.tflite.recurrent.lstm_operands import BIAS, GATES, INPUT, LAYER_NORM, PEEPHOLE, RECURRENT, LstmOperands

# The powers of two of the cell state's scale for which LiteRT has a tanh.
TANH_POWERS = range(-15, -8)


class Cell8x8To16(IntegerCell):
    """The usual one, with 16-bit gates and five intermediates."""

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
        product = exact_product(lstm.value("projection_weights"), -self._hidden_zero_point)
        bias = lstm.value("projection_bias") if lstm.has("projection_bias") else 0
        real = float32_ratio(lstm.tensor("projection_weights").scale, hidden_scale, output_state.scale)
        scale = self.multiplier("projection", real)
        limit = self.projection_clip()
        return lambda hidden: clipped(saturate(scale(product(hidden) + bias) + output_state.zero_point, 8), limit)


def _truncating_divide(values: Array, divisor: int) -> Array:
    return np.sign(values) * (np.abs(values) // divisor)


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
    """With twelve intermediates, and matrix products that are cut to 8 bits.

    For each gate the intermediates are its sum, its product with the input, and its product with the output state.
    """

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
        steps = fixed_point.multiply_wide_by_quantized(
            self._projection(hidden) + self._projection_bias, *self._scale_projection
        )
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
            return saturate(to_int32(fixed_point.round_half_away(weighted / np.float32(SUM_SCALE))), 16)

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
