"""TFLM's integer LSTM cell, for int8 or int16 inputs. It reads no intermediates, and activates by table."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from chef.model.types import INT16, Array
from chef.numerics import tables
from chef.numerics.fixed_point import multiply_by_quantized, multiply_wide_by_quantized
from chef.ops.tflite.recurrent.integers import saturate, tabulated
from chef.ops.tflite.recurrent.lstm_cell import Gates
from chef.ops.tflite.recurrent.lstm_integer import GATE_SCALE, SUM_SCALE, IntegerCell
from chef.ops.tflite.recurrent.lstm_operands import INPUT, RECURRENT, LstmOperands


class TflmCell(IntegerCell):
    def __init__(self, lstm: LstmOperands) -> None:
        super().__init__(lstm)
        self._output_state, cell_scale = lstm.tensor("output_state"), lstm.tensor("cell_state").scale
        self._input = self._fully_connected("input", INPUT, lstm.tensor("input").scale, self.gate_biases())
        self._recurrent = self._fully_connected("recurrent", RECURRENT, self._output_state.scale, 0)
        self._scale_kept = self.multiplier("forget_to_cell", GATE_SCALE)
        self._scale_added = self.multiplier("input_to_cell", GATE_SCALE**2 / cell_scale)
        self._scale_hidden = self.multiplier("hidden", GATE_SCALE**2 / self._output_state.scale)
        # Unlike LiteRT, TFLM also applies a clip that is less than one step.
        limit = lstm.op.options["cell_clip"]
        self.cell_clip = int(min(limit / cell_scale, 32767)) if limit > 0 else 0
        self._bounds = (-self.cell_clip, self.cell_clip) if limit > 0 else INT16.range
        self.parameters |= {"hidden_offset": self._output_state.zero_point, "cell_clip": self.cell_clip}

    def _fully_connected(self, name: str, form: str, scale: float, bias: Array | int) -> Callable[[Array], Array]:
        product = self.gate_product(form, weight_offsets=True)
        multiplier = self.gate_multipliers(name, [weight * scale / SUM_SCALE for weight in self.weight_scales(form)])
        multiply = multiply_wide_by_quantized if self._output_state.type == INT16 else multiply_by_quantized
        return lambda rows: saturate(multiply(product(rows) + bias, *multiplier), 16)

    def drive(self, inputs: Array, aux_inputs: Array | None) -> Iterable[Any]:
        return self._input(inputs)

    def add_recurrent(self, driven: Any, output_state: Array) -> Array:
        return saturate(driven + self._recurrent(output_state), 16)

    def gate(self, gate: str, sums: Array, cell_state: Array) -> Array:
        return (_tanh(-12) if gate == "cell" else _logistic())(sums)

    def next_cell_state(self, gates: Gates, cell_state: Array) -> Array:
        kept = self._scale_kept(gates["forget"] * cell_state)
        added = saturate(self._scale_added(gates["input"] * gates["cell"]), 16)
        return (kept + added).clip(*self._bounds)

    def next_output_state(self, gates: Gates, cell_state: Array) -> Array:
        steps = self._scale_hidden(gates["output"] * _tanh(self.power)(cell_state))
        return saturate(steps + self._output_state.zero_point, self._output_state.type.bits)


@cache
def _logistic() -> Callable[[Array], Array]:
    return tabulated(tables.logistic16)


@cache
def _tanh(power: int) -> Callable[[Array], Array]:
    """Of values in steps of 2**power. x86 takes the count of a shift modulo 32."""
    return tabulated(lambda raw: tables.tanh16(raw, 3 << (max(power + 12, 0) & 31), max(-12 - power, 0)))
