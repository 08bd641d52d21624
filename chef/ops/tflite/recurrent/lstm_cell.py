"""The order of one LSTM step, which every form shares."""

from collections.abc import Mapping, Sequence
from typing import Any

from chef.arithmetics.view import Parameters
from chef.model.types import Array
from chef.ops.tflite.recurrent.lstm_operands import LstmOperands

Gates = Mapping[str, Array]


class LstmCell:
    """A subclass is one form. Its docstring goes into the specification."""

    one: Any  # the value of a gate that is fully open

    def __init__(self, lstm: LstmOperands) -> None:
        self.lstm = lstm
        self.values = lstm.values
        self.parameters: Parameters = {}

    def step(self, x: Array, aux: Array | None, states: Sequence[Array]) -> Sequence[Array]:
        output_state, cell_state = states
        return self.next_states({gate: self.sums(gate, x, aux, output_state) for gate in self.lstm.gates}, cell_state)

    def next_states(self, sums: Gates, cell_state: Array) -> Sequence[Array]:
        gates = {gate: self.gate(gate, sums[gate], cell_state) for gate in sums if gate != "output"}
        if "input" not in gates:
            gates["input"] = self.one - gates["forget"]
        cell_state = self.next_cell_state(gates, cell_state)
        # The output gate's peephole sees the new cell state.
        gates["output"] = self.gate("output", sums["output"], cell_state)
        return self.next_output_state(gates, cell_state), cell_state

    def sums(self, gate: str, x: Array, aux: Array | None, output_state: Array) -> Array:
        """The matrix products of a gate, with its bias unless that follows a layer normalization."""
        raise NotImplementedError

    def gate(self, gate: str, sums: Array, cell_state: Array) -> Array:
        """Peephole, layer normalization and activation."""
        raise NotImplementedError

    def next_cell_state(self, gates: Gates, cell_state: Array) -> Array:
        raise NotImplementedError

    def next_output_state(self, gates: Gates, cell_state: Array) -> Array:
        raise NotImplementedError
