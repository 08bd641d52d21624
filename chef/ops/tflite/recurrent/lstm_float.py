"""The LSTM cell for a float input, with float or 8-bit weights."""

import numpy as np

from chef.arithmetics.common import fused_activation
from chef.model.types import FLOAT32, Array
from chef.numerics.hybrid import quantize_rows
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
    """Floats: the equations in float32. The terms of a matrix product are added in the order of their indices, and an
    infinite product becomes the largest float. The effect of a NaN is unspecified. Without an activation, the stock
    kernel makes m = o * g from the cell gate, and so does chef.

    Hybrid, with 8-bit weights: each row that meets a matrix W becomes int8 with a scale s of its own, as in a hybrid
    FullyConnected, and the product is f(sum * (s * s_W)). A peephole is f(P * s_P). uint8 weights are read as int8.
    Since h is quantized at each step, its last bit can move a result by 1/127 of the largest.

    Upstream: lstm_eval::EvalFloat and lstm_eval::EvalHybrid.
    """

    one = np.float32(1)

    def __init__(self, lstm: LstmOperands) -> None:
        super().__init__(lstm)
        op = lstm.op
        self.activation = fused_activation.function(op)
        self.peepholes = {
            gate: floats.real_weights(lstm.tensor(PEEPHOLE.format(gate)), self.values[PEEPHOLE.format(gate)])
            for gate in lstm.gates_with(PEEPHOLE)
        }
        # For a calibration: the sums of the gates before layer normalization, the hidden state, and the cell state.
        self._inner = (*op.operator.intermediates, op.operator.inputs[op.position(lstm.prefix + "cell_state")])
        self._observe = op.machine.observer if op.has_machine and op.operator.intermediates else None

    def product(self, name: str, rows: Array) -> Array:
        """Float matrices go through the kernel of FullyConnected, where an infinity becomes the largest float."""
        sums = floats.product(self.lstm, name, rows)
        return fused_activation.finite_clamp("NONE")(sums) if self.lstm.tensor(name).type == FLOAT32 else sums

    def sums(self, gate: str, x: Array, aux: Array | None, output_state: Array) -> Array:
        bias = np.float32(0) if self.lstm.is_normalized else self.values[BIAS.format(gate)]
        sums = bias + self.product(INPUT.format(gate), x)
        if aux is not None:
            sums = sums + self.product(AUX.format(gate), aux)
        return sums + self.recurrent_product(gate, x, output_state)

    def recurrent_product(self, gate: str, x: Array, output_state: Array) -> Array:
        return self.product(RECURRENT.format(gate), output_state)

    def gate(self, gate: str, sums: Array, cell_state: Array) -> Array:
        if gate in self.peepholes:
            sums = sums + self.peepholes[gate] * cell_state
        self._report(GATES.index(gate), sums)
        if self.lstm.is_normalized:
            sums = _normalized(sums) * self.values[LAYER_NORM.format(gate)] + self.values[BIAS.format(gate)]
        return self.activation(sums) if gate == "cell" else floats.logistic(sums)

    def next_cell_state(self, gates: Gates, cell_state: Array) -> Array:
        cell_state = gates["forget"] * cell_state + gates["input"] * gates["cell"]
        return _clipped(cell_state, self.lstm.op.options["cell_clip"])

    def next_output_state(self, gates: Gates, cell_state: Array) -> Array:
        options = self.lstm.op.options
        # Without an activation, LiteRT does not copy the cell state to the buffer that still holds the cell gate.
        squashed = gates["cell"] if options[fused_activation.OPTION] == "NONE" else self.activation(cell_state)
        hidden = gates["output"] * squashed
        self._report(len(GATES), hidden)
        self._report(-1, cell_state)
        if "projection_weights" not in self.values:
            return hidden
        bias = self.values.get("projection_bias", np.float32(0))
        return _clipped(bias + self.product("projection_weights", hidden), options["proj_clip"])

    def _report(self, position: int, values: Array) -> None:
        if self._observe and (tensor := self._inner[position]):
            self._observe(tensor, values)


class SparseHybridCell(FloatCell):
    """Hybrid, with a sparse input_to_output_weights: the same, for symmetric inputs only. The product with a sparse R
    takes the scale of the row of x where that of h belongs, as in the stock kernel.
    """

    def recurrent_product(self, gate: str, x: Array, output_state: Array) -> Array:
        sums = super().recurrent_product(gate, x, output_state)
        if not self.lstm.tensor(RECURRENT.format(gate)).sparsity:
            return sums
        return sums * (quantize_rows(x, asymmetric=False).scales / quantize_rows(output_state, asymmetric=False).scales)


def _normalized(values: Array) -> Array:
    if not values.size:
        return values
    centred = values - values.mean(axis=-1, keepdims=True)
    return centred / np.sqrt(np.square(centred).mean(axis=-1, keepdims=True) + np.float32(1e-8))


def _clipped(values: Array, limit: float) -> Array:
    """A limit of 0 is none."""
    return np.minimum(np.maximum(values, np.float32(-limit)), np.float32(limit)) if limit > 0 else values
