"""The order of one LSTM step, which every kind of arithmetic shares."""

from collections.abc import Mapping, Sequence
from typing import Any

from chef.arithmetics.view import Parameters
from chef.model.types import Array
from chef.ops.tflite.recurrent.layer import Cell
from chef.ops.tflite.recurrent.lstm_operands import LstmOperands

Gates = Mapping[str, Array]


class LstmCell(Cell):
    """The sums of all gates lie side by side, so that a step takes one matrix product."""

    one: Any  # the value of a gate that is fully open

    def __init__(self, lstm: LstmOperands) -> None:
        self.lstm = lstm
        self.parameters: Parameters = {}
        self._columns = {gate: slice(n * lstm.cells, (n + 1) * lstm.cells) for n, gate in enumerate(lstm.gates)}

    def step(self, driven: Any, states: Sequence[Array]) -> Sequence[Array]:
        output_state, cell_state = states
        sums = self.add_recurrent(driven, output_state)
        gates = {
            gate: self.gate(gate, sums[:, columns], cell_state)
            for gate, columns in self._columns.items()
            if gate != "output"
        }
        if "input" not in gates:
            gates["input"] = self.one - gates["forget"]
        cell_state = self.next_cell_state(gates, cell_state)
        # The output gate's peephole sees the new cell state.
        gates["output"] = self.gate("output", sums[:, self._columns["output"]], cell_state)
        return self.next_output_state(gates, cell_state), cell_state

    def add_recurrent(self, driven: Any, output_state: Array) -> Array:
        raise NotImplementedError

    def gate(self, gate: str, sums: Array, cell_state: Array) -> Array:
        """Peephole, layer normalization and activation."""
        raise NotImplementedError

    def next_cell_state(self, gates: Gates, cell_state: Array) -> Array:
        raise NotImplementedError

    def next_output_state(self, gates: Gates, cell_state: Array) -> Array:
        raise NotImplementedError
