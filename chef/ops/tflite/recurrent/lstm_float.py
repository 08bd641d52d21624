"""The LSTM cell for a float input, with float or 8-bit weights."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from chef.arithmetics.common import fused_activation
from chef.model.types import FLOAT32, Array
from chef.numerics.hybrid import quantize_rows
from chef.ops.base import Node
from chef.ops.tflite.recurrent import floats
from chef.ops.tflite.recurrent.lstm_cell import Gates, LstmCell
from chef.ops.tflite.recurrent.lstm_operands import (
    AUX,
    BIAS,
    GATES,
    INPUT,
    LAYER_NORM,
    PEEPHOLE,
    RECURRENT,
    LstmOperands,
)


class FloatCell(LstmCell):
    one = np.float32(1)

    def __init__(self, lstm: LstmOperands) -> None:
        super().__init__(lstm)
        op = lstm.op
        # For a calibration: the sums of the gates before layer normalization, the hidden state, and the cell state.
        self._inner = (*op.operator.intermediates, op.operator.inputs[op.position(lstm.prefix + "cell_state")])
        self._observe = op.machine.observer if op.has_machine and op.operator.intermediates else None
        self._input = _product(op, lstm.roles(INPUT))
        self._aux = _product(op, lstm.roles(AUX)) if lstm.roles(AUX) else None
        self._recurrent = _product(op, lstm.roles(RECURRENT))
        self._peepholes = {
            gate: floats.real_weights(op, role) for gate, role in zip(lstm.gates_with(PEEPHOLE), lstm.roles(PEEPHOLE))
        }
        self._norms = {
            gate: (lstm.value(LAYER_NORM.format(gate)), lstm.value(BIAS.format(gate)))
            for gate in lstm.gates_with(LAYER_NORM)
        }
        # With layer normalization, the bias is added after it.
        self._bias = np.float32(0) if self._norms else np.concatenate([op.value(role) for role in lstm.roles(BIAS)])
        projects = lstm.has("projection_weights")
        self._projection = _product(op, [lstm.prefix + "projection_weights"]) if projects else None
        self._projection_bias = lstm.value("projection_bias") if lstm.has("projection_bias") else np.float32(0)
        self._activation = fused_activation.function(op)
        self._has_activation = op.options[fused_activation.OPTION] != "NONE"
        self._cell_clip, self._projection_clip = op.options["cell_clip"], op.options["proj_clip"]

    def drive(self, inputs: Array, aux_inputs: Array | None) -> Iterable[Any]:
        sums = self._bias + self._input(inputs)
        return sums + self._aux(aux_inputs) if self._aux and aux_inputs is not None else sums

    def add_recurrent(self, driven: Any, output_state: Array) -> Array:
        return driven + self._recurrent(output_state)

    def gate(self, gate: str, sums: Array, cell_state: Array) -> Array:
        if gate in self._peepholes:
            sums = sums + self._peepholes[gate] * cell_state
        self._report(GATES.index(gate), sums)
        if gate in self._norms:
            coefficients, bias = self._norms[gate]
            sums = _normalized(sums) * coefficients + bias
        return self._activation(sums) if gate == "cell" else floats.logistic(sums)

    def next_cell_state(self, gates: Gates, cell_state: Array) -> Array:
        return _clipped(gates["forget"] * cell_state + gates["input"] * gates["cell"], self._cell_clip)

    def next_output_state(self, gates: Gates, cell_state: Array) -> Array:
        # Without an activation, LiteRT does not copy the cell state to the buffer that still holds the cell gate.
        hidden = gates["output"] * (self._activation(cell_state) if self._has_activation else gates["cell"])
        self._report(len(GATES), hidden)
        self._report(-1, cell_state)
        if self._projection is None:
            return hidden
        return _clipped(self._projection_bias + self._projection(hidden), self._projection_clip)

    def _report(self, position: int, values: Array) -> None:
        if self._observe and (tensor := self._inner[position]):
            self._observe(tensor, values)


class SparseHybridCell(FloatCell):
    """LiteRT scales the product with a sparse recurrent matrix by the input's scale, where the state's belongs."""

    def __init__(self, lstm: LstmOperands) -> None:
        super().__init__(lstm)
        self._sparse = np.repeat([bool(lstm.op.input(role).sparsity) for role in lstm.roles(RECURRENT)], lstm.cells)

    def drive(self, inputs: Array, aux_inputs: Array | None) -> Iterable[Any]:
        return zip(super().drive(inputs, aux_inputs), quantize_rows(inputs, asymmetric=False).scales)

    def add_recurrent(self, driven: Any, output_state: Array) -> Array:
        sums, input_scales = driven
        ratios = input_scales / quantize_rows(output_state, asymmetric=False).scales
        return sums + self._recurrent(output_state) * np.where(self._sparse, ratios, self.one)


def _product(op: Node, roles: Sequence[str]) -> floats.Function:
    """Float matrices go through the kernel of FullyConnected, where an infinity becomes the largest float."""
    product, finite = floats.product(op, roles), fused_activation.finite_clamp("NONE")
    return (lambda rows: finite(product(rows))) if op.input(roles[0]).type == FLOAT32 else product


def _normalized(values: Array) -> Array:
    if not values.size:
        return values
    centred = values - values.mean(axis=-1, keepdims=True)
    return centred / np.sqrt(np.square(centred).mean(axis=-1, keepdims=True) + np.float32(1e-8))


def _clipped(values: Array, limit: float) -> Array:
    """A limit of 0 is none."""
    return np.minimum(np.maximum(values, np.float32(-limit)), np.float32(limit)) if limit > 0 else values
