"""The recurrent ops with one matrix product for all gates, the input's for all steps at once, and tables."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Protocol, cast

import numpy as np

from chef.arithmetics.common import fused_activation
from chef.fast.blas import exact_dtype, overflow_test, product_with
from chef.fast.paths import speeds_up
from chef.model.types import INT8, Array
from chef.numerics.hybrid import quantize_rows, signed
from chef.ops.base import Kernel, Node
from chef.ops.tflite.recurrent import floats
from chef.ops.tflite.recurrent.direction import Direction, Values
from chef.ops.tflite.recurrent.integers import saturate
from chef.ops.tflite.recurrent.layer import Layer
from chef.ops.tflite.recurrent.lstm import LstmLayer
from chef.ops.tflite.recurrent.lstm_cell import LstmCell
from chef.ops.tflite.recurrent.lstm_float import FloatCell
from chef.ops.tflite.recurrent.lstm_int8 import Cell8x8To16
from chef.ops.tflite.recurrent.lstm_integer import IntegerCell
from chef.ops.tflite.recurrent.lstm_operands import AUX, BIAS, INPUT, RECURRENT, LstmOperands
from chef.ops.tflite.recurrent.lstm_tflm import TflmCell
from chef.ops.tflite.recurrent.rnn import RNN
from chef.ops.tflite.recurrent.svdf import SVDF

Function = Callable[[Array], Array]


class _Cell(Protocol):
    def drive(self, inputs: Array, aux_inputs: Any) -> Array:
        """What the inputs, of shape [time, batch, depth], add at each step. No state enters, so it is done at once."""

    def step_from(self, driven: Array, states: Sequence[Array]) -> Sequence[Array]: ...


@speeds_up(RNN)
def rnn(op: Node, definition: Kernel) -> Kernel:
    layer: Any = op.chef
    values = _learned_values(op)
    return _layer(op, layer, [_Rnn(Direction(op, prefix, values)) for prefix in layer.directions])


@speeds_up(LstmLayer)
def lstm(op: Node, definition: Kernel) -> Kernel | None:
    layer: Any = op.chef
    if (form := _LSTM_FORMS.get(layer.form(layer.direction(op, layer.directions[0])))) is None:
        return None
    values = _learned_values(op)
    return _layer(op, layer, [form(LstmOperands(op, prefix, values)) for prefix in layer.directions])


def _learned_values(op: Node) -> Values:
    present = (role for role, tensor in zip(op.chef.roles, op.operands) if tensor)
    return {role.name: op.value(role.name) for role in present if role.kind in ("weights", "bias")}


def _layer(op: Node, layer: Layer, cells: Sequence[_Cell]) -> Kernel:
    directions = [_over_time(op, layer, prefix, cell) for prefix, cell in zip(layer.directions, cells)]
    if op.options.get("merge_outputs"):
        return lambda *operands: np.concatenate([run(*operands) for run in directions], axis=-1)
    return lambda *operands: [run(*operands) for run in directions]


def _over_time(op: Node, layer: Layer, prefix: str, cell: _Cell) -> Kernel:
    source = op.position(layer.source(op, prefix))
    aux = op.position("aux_input") if layer.weighs_aux(op, prefix) else None
    state_positions = [op.position(prefix + role) for role in layer.states]
    shape, passes = layer.output_shape(op, prefix), layer.passes(op)

    def run(*operands: Array) -> Array:
        output = np.empty(shape, operands[source].dtype)
        if not output.size:
            return output
        inputs = layer.in_order(op, prefix, operands[source])
        driven = cell.drive(inputs, None if aux is None else layer.in_order(op, prefix, operands[aux]))
        states: Sequence[Array] = [operands[position].reshape(inputs.shape[1], -1) for position in state_positions]
        for _ in range(passes):
            for sums, row in zip(driven, layer.in_order(op, prefix, output)):
                states = cell.step_from(sums, states)
                row[...] = states[0]
        for position, values in zip(state_positions, states):
            operands[position][...] = values.reshape(operands[position].shape)
        return output

    return run


def _float_product(direction: Direction, names: Sequence[str], finish: Function = lambda sums: sums) -> Function:
    """Multiplies rows by each matrix, and lays the results side by side. `finish` is for float weights alone."""
    matrices = [direction.values[name] for name in names]
    if any(matrix.ndim == 1 for matrix in matrices):
        if len(names) == 1:
            return lambda rows: finish(rows * matrices[0])
        parts = [_float_product(direction, [name], finish) for name in names]
        return lambda rows: np.concatenate([part(rows) for part in parts], axis=-1)
    stacked = np.concatenate(matrices)
    if stacked.dtype == np.float32:
        product = product_with(stacked.T)
        return lambda rows: finish(product(rows))
    columns = signed(stacked).T.astype(exact_dtype(255 * 128 * stacked.shape[1]))
    scales = np.repeat([direction.tensor(name).scale for name in names], [*map(len, matrices)]).astype(np.float32)
    asymmetric = direction.op.options["asymmetric_quantize_inputs"]

    def multiply(rows: Array) -> Array:
        steps, row_scales = quantize_rows(rows, asymmetric, direction.op.arithmetic.round_hybrid_input)
        return (steps @ columns).astype(np.float32, copy=False) * (row_scales * scales)

    return multiply


def _integer_product(matrices: Sequence[Array], zero_point: int) -> Function:
    """Sums of 16-bit times 9-bit numbers are exact in float64."""
    columns, offset = np.concatenate(matrices).T.astype(np.float64), np.float64(zero_point)
    return lambda rows: ((rows.astype(np.float64) - offset) @ columns).astype(np.int64)


class _Rnn:
    def __init__(self, direction: Direction) -> None:
        self._input = _float_product(direction, ["weights"])
        self._aux = _float_product(direction, ["aux_weights"]) if direction.has("aux_weights") else None
        self._recurrent = _float_product(direction, ["recurrent_weights"])
        self._bias, self._activation = direction.values["bias"], fused_activation.function(direction.op)

    def drive(self, inputs: Array, aux_inputs: Any) -> Array:
        sums = self._bias + self._input(inputs)
        return sums + self._aux(aux_inputs) if self._aux else sums

    def step_from(self, driven: Array, states: Sequence[Array]) -> Sequence[Array]:
        return [self._activation(driven + self._recurrent(states[0]))]


class _Lstm(LstmCell):
    """The sums of all gates lie side by side. What follows them is the definition's."""

    def __init__(self, lstm: LstmOperands) -> None:
        super().__init__(lstm)
        self._columns = {gate: slice(n * lstm.cells, (n + 1) * lstm.cells) for n, gate in enumerate(lstm.gates)}
        biases = np.concatenate([self.values[name] for name in self.names(BIAS)])
        self.bias = np.zeros_like(biases) if lstm.is_normalized else biases

    def names(self, form: str) -> list[str]:
        return [form.format(gate) for gate in self.lstm.gates]

    def drive(self, inputs: Array, aux_inputs: Any) -> Array:
        raise NotImplementedError

    def add_recurrent(self, driven: Array, output_state: Array) -> Array:
        raise NotImplementedError

    def step_from(self, driven: Array, states: Sequence[Array]) -> Sequence[Array]:
        sums = self.add_recurrent(driven, states[0])
        return self.next_states({gate: sums[:, columns] for gate, columns in self._columns.items()}, states[1])


class _FloatLstm(_Lstm, FloatCell):
    def __init__(self, lstm: LstmOperands) -> None:
        super().__init__(lstm)
        finite = fused_activation.finite_clamp("NONE")
        self._input = _float_product(lstm, self.names(INPUT), finite)
        self._aux = _float_product(lstm, self.names(AUX), finite) if lstm.roles(AUX) else None
        self._recurrent = _float_product(lstm, self.names(RECURRENT), finite)
        self._products = {
            name: _float_product(lstm, [name], finite) for name in ["projection_weights"] if lstm.has(name)
        }

    def drive(self, inputs: Array, aux_inputs: Any) -> Array:
        sums = self.bias + self._input(inputs)
        return sums + self._aux(aux_inputs) if self._aux else sums

    def add_recurrent(self, driven: Array, output_state: Array) -> Array:
        return driven + self._recurrent(output_state)

    def product(self, name: str, rows: Array) -> Array:
        return self._products[name](rows)


class _IntegerLstm(_Lstm, IntegerCell):
    def side_by_side(self, name: str) -> tuple[Array, Array]:
        """The multiplier of each gate, spread over its columns."""
        q, shift = np.array([self.multipliers[f"{gate}_gate_{name}"] for gate in self.lstm.gates], np.int64).T
        return q.repeat(self.lstm.cells), shift.repeat(self.lstm.cells)


@cache
def _table(function: Callable[..., Array], *arguments: int) -> Array:
    """Of a function of int16 values. Negative values index it from its end."""
    return function(np.arange(1 << 16).astype(np.int16).astype(np.int64), *arguments)


class _Int8Lstm(_IntegerLstm, Cell8x8To16):
    def __init__(self, lstm: LstmOperands) -> None:
        super().__init__(lstm)
        self._input = _integer_product([self.values[name] for name in self.names(INPUT)], self.input_zero_point)
        self._recurrent = _integer_product([self.values[name] for name in self.names(RECURRENT)], self.state_zero_point)
        self._input_multipliers, self._recurrent_multipliers = map(self.side_by_side, ("input", "recurrent"))
        self._products = {
            name: _integer_product([self.values[name]], -self.hidden_zero_point)
            for name in ["projection_weights"]
            if lstm.has(name)
        }
        self._rescale = lstm.op.arithmetic.rescale

    def drive(self, inputs: Array, aux_inputs: Any) -> Array:
        return saturate(self._rescale(self._input(inputs) + self.bias, self._input_multipliers), 16)

    def add_recurrent(self, driven: Array, output_state: Array) -> Array:
        return saturate(driven + self._rescale(self._recurrent(output_state), self._recurrent_multipliers), 16)

    def product(self, name: str, rows: Array, zero_point: int) -> Array:
        return self._products[name](rows)

    @staticmethod
    def logistic(values: Array) -> Array:
        return _table(Cell8x8To16.logistic).take(values)

    @staticmethod
    def tanh(values: Array, power: int) -> Array:
        return _table(Cell8x8To16.tanh, power).take(values)


class _TflmLstm(_IntegerLstm, TflmCell):
    def __init__(self, lstm: LstmOperands) -> None:
        super().__init__(lstm)
        self._input = _integer_product([*map(self.matrix, self.names(INPUT))], self.input_zero_point)
        self._recurrent = _integer_product([*map(self.matrix, self.names(RECURRENT))], self.state_zero_point)
        self._input_multipliers, self._recurrent_multipliers = map(self.side_by_side, ("input", "recurrent"))

    def drive(self, inputs: Array, aux_inputs: Any) -> Array:
        return self.narrowed(self._input(inputs) + self.bias, self._input_multipliers)

    def add_recurrent(self, driven: Array, output_state: Array) -> Array:
        return saturate(driven + self.narrowed(self._recurrent(output_state), self._recurrent_multipliers), 16)

    @staticmethod
    def logistic(values: Array) -> Array:
        return _table(TflmCell.logistic).take(values)

    @staticmethod
    def tanh(values: Array, power: int) -> Array:
        return _table(TflmCell.tanh, power).take(values)


_LSTM_FORMS: dict[type[LstmCell], type[_Lstm]] = {FloatCell: _FloatLstm, Cell8x8To16: _Int8Lstm, TflmCell: _TflmLstm}


@speeds_up(SVDF)
def svdf(op: Node, definition: Kernel) -> Kernel:
    chef = cast(SVDF, op.chef)
    return (_integer_svdf if op.input().type == INT8 else _float_svdf)(op, chef, _learned_values(op))


def _float_svdf(op: Node, chef: SVDF, values: Values) -> Kernel:
    features = _float_product(Direction(op, values=values), ["weights_feature"])
    weights_time = floats.real_weights(op.input("weights_time"), values["weights_time"])
    may_overflow, shape = overflow_test(weights_time), (*op.output().shape, op.options["rank"])
    bias, activation = values.get("bias", np.float32(0)), fused_activation.function(op)

    def run(x: Array, _feature: Array, _time: Array, _bias: Array | None, state: Array) -> Array:
        history = chef.remember(op, state, features(x))
        if may_overflow(history):
            return activation(chef.totals(op, history, weights_time) + bias)
        return activation(np.einsum("bkm,km->bk", history, weights_time).reshape(shape).sum(axis=-1) + bias)

    return run


def _integer_svdf(op: Node, chef: SVDF, values: Values) -> Kernel:
    features = _integer_product([values["weights_feature"]], op.input().zero_point)
    weights_time, bias = values["weights_time"].astype(np.int64), values.get("bias", 0)
    (to_state, to_result), rescale = chef.multipliers(op), op.arithmetic.rescale
    zero_point, bits = op.arithmetic.state_zero_point(op), op.input("state").type.bits
    result_zero_point = op.output().zero_point

    def run(x: Array, _feature: Array, _time: Array, _bias: Array | None, state: Array) -> Array:
        history = chef.remember(op, state, saturate(rescale(features(x), to_state), bits) + zero_point)
        totals = chef.totals(op, history.astype(np.int64) - zero_point, weights_time) + bias
        return saturate(rescale(totals, to_result) + result_zero_point, 8).astype(np.int8)

    return run
