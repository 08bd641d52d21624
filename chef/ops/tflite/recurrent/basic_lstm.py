"""The LSTM's basic kernel, which has operands and results of its own."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from chef.arithmetics.common import fused_activation, overflow
from chef.arithmetics.optimized.vectors import twice_up
from chef.arithmetics.view import Parameters
from chef.errors import Unsupported
from chef.model import Quantization
from chef.model.types import FLOAT32, INT16, INT32, UINT8, Array, Shape, TensorType
from chef.numerics.fixed_point import rounding_shift_right
from chef.numerics.multiplier import Multiplier
from chef.numerics.requantize import Requantizer
from chef.numerics.sums import matmul
from chef.numerics.transcendental import logistic, multiply, tanh
from chef.ops.base import Node, OpChef
from chef.ops.common.checks import require_least_rank, require_rank, require_scales, require_shape
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.encodings import Encoding, Encodings, Groups
from chef.ops.registry import register
from chef.ops.roles import bias, state, weights
from chef.ops.shrinking import Change
from chef.ops.tflite.recurrent import floats, integers
from chef.ops.tflite.recurrent.drawn import drawn_input, smaller_sizes
from chef.ops.tflite.recurrent.integers import saturate

_ACTIVATION = Quantization.of(2.0**-7, 128)
_STATE = Quantization.of(2.0**-11)
_SUMS = Quantization.of(2.0**-12)


@register
class BasicLSTM(OpChef):
    """One LSTM step with one matrix for the input, cell, forget and output gates: LSTM with `kernel_type` BASIC."""

    code = "LSTM"
    table = "LSTMOptions"
    marked_by = {"kernel_type": "BASIC"}
    operands = ("input", state("prev_activation"), weights("weights"), bias("bias"), state("prev_state"))
    results = ("activation", "state", "concat", "gate_sums")
    defined_by = ("definition", "in_floats", "in_integers")
    defaults = {"kernel_type": "BASIC", fused_activation.OPTION: "TANH"}
    accepts = (FLOAT32, UINT8)
    side_effects = True
    frequency = 0.4

    def types(self, op: Node) -> TensorType | list[TensorType]:
        return [UINT8, INT16, UINT8, INT16] if op.input().type == UINT8 else op.input().type

    def check(self, op: Node) -> None:
        super().check(op)
        kind = op.input().type
        kinds = (UINT8, UINT8, INT32, INT16) if kind == UINT8 else (FLOAT32,) * 4
        for role, required in zip(self.roles[1:], kinds):
            op.require_type(role.name, required)
        if kind == UINT8:
            require_scales(op.input("bias"))
            if (shift := Multiplier.of(_to_sums(op)).shift) > 0:
                overflow.warn_if_reached(op, 128 * 255 * max(op.input("weights").shape, default=1) << shift)
            if not abs(op.output(1).scale / _STATE.scale[0] - 1) < 7e-4:
                raise Unsupported(f"the scale of {op.output(1)} must be 2**-11, not {op.output(1).scale:g}")
        if op.options[fused_activation.OPTION] != "TANH" or op.options["cell_clip"] or op.options["proj_clip"]:
            op.warn("the basic kernel applies TANH and no clips whatever its options say")

    def shapes(self, op: Node) -> list[Shape]:
        (batch, depth), cells = require_rank(op, "input", 2), require_rank(op, "prev_activation", 2)[1]
        require_shape(op, "prev_activation", (batch, cells), "batch, cells")
        require_shape(op, "weights", (4 * cells, depth + cells), "4 * cells, input depth + cells")
        require_shape(op, "bias", (4 * cells,), "4 * cells")
        require_shape(op, "prev_state", (batch, cells), "batch, cells")
        return [(batch, cells), (batch, cells), (batch, depth + cells), (batch, 4 * cells)]

    def version(self, op: Node) -> int:
        return 2

    def quantization(self, op: Node, position: int) -> Quantization | None:
        return (_ACTIVATION, _STATE, _ACTIVATION, _SUMS)[position] if op.input().type == UINT8 else None

    def multiply_adds(self, op: Node) -> int:
        return require_least_rank(op, 0, 1)[0] * op.input("weights").size

    def kernel_parameters(self, op: Node) -> Parameters:
        if op.input().type != UINT8:
            return {}
        return {**Multiplier.of(_to_sums(op)).named("accumulator"), "weights_offset": -op.input("weights").zero_point}

    def encodings(self, op: Node, kind: TensorType) -> Encodings:
        return super().encodings(op, kind) | dict.fromkeys(op.outputs[1::2], Encoding(INT16))

    def sharing(self, op: Node) -> Groups:
        activation, new_state, joined, _ = op.outputs
        return [(activation, joined, op.input(), op.input("prev_activation")), (new_state, op.input("prev_state"))]

    def definition(self, op: Node, *operands: Any) -> Any:
        """For each batch, concat is the input followed by prev_activation, and gate_sums = weights concat + bias. Its
        four quarters are i, g, f and o. state = logistic(i) * tanh(g) + logistic(f) * prev_state, and
        activation = logistic(o) * tanh(state). These two are also written to prev_state and prev_activation. The fused
        activation and the clips are ignored.

        Upstream: optimized_ops::LstmCell, which the reference resolver uses too.
        """
        x, prev_activation, matrix, offsets, prev_state = operands
        joined = np.concatenate([x, prev_activation], axis=1)
        form = self.in_integers if op.input().type == UINT8 else self.in_floats
        activation, new_state, sums = form(op, joined, matrix, offsets, prev_state)
        prev_activation[...], prev_state[...] = activation, new_state
        return [activation, new_state, joined, sums]

    def in_floats(self, op: Node, joined: Array, matrix: Array, offsets: Array, prev_state: Array) -> list[Array]:
        """Floats: terms are added in the order of their indices, and an infinite sum becomes the largest float."""
        sums = fused_activation.finite_clamp("NONE")(matmul(joined, matrix.T) + offsets)
        input_gate, cell_gate, forget_gate, output_gate = np.split(sums, 4, axis=1)
        new_state = floats.logistic(input_gate) * np.tanh(cell_gate) + floats.logistic(forget_gate) * prev_state
        return [floats.logistic(output_gate) * np.tanh(new_state), new_state, sums]

    def in_integers(self, op: Node, joined: Array, matrix: Array, offsets: Array, prev_state: Array) -> list[Array]:
        """uint8: whatever their tensors say, the input and the activations have steps of 2^-7 around 128, the states of
        2^-11, and gate_sums of 2^-12. The weights count less their zero point. A sum is multiplied by s_bias * 2^12 in
        fixed point, with two roundings that both send ties up, and held within int16. logistic, tanh and their
        products are gemmlowp's, in 16-bit fixed point; tanh(state) saturates the state at 8. The shifts to the steps of
        the state and of the activation send ties away from zero.
        """
        totals = integers.product(matrix.astype(np.int64) - op.input("weights").zero_point, joined, 128) + offsets
        usual = Requantizer(np.array([_to_sums(op)]), 0, *INT16.range, INT16.dtype, rounding=twice_up)
        sums = op.arithmetic.requantizer(op, usual).apply(totals).astype(np.int64)
        input_gate, _, forget_gate, output_gate = np.split(logistic(sums, 3, bits=16), 4, axis=1)
        cell_gate = tanh(np.split(sums, 4, axis=1)[1], 3, bits=16)
        added = rounding_shift_right(multiply(input_gate, cell_gate, bits=16), 4)
        new_state = saturate(added + multiply(forget_gate, prev_state, bits=16), 16)
        hidden = multiply(output_gate, tanh(saturate(2 * new_state, 16), 3, bits=16), bits=16)
        activation = saturate(rounding_shift_right(hidden, 8), 8) + 128
        return [activation.astype(np.uint8), new_state.astype(np.int16), sums.astype(np.int16)]

    def draw(self, draw: Draw) -> Instance:
        (batch, depth), cells = draw.input_shape(2, 2), draw.size(most=65)
        x, activation, cell_state = drawn_input(draw, (batch, depth)), Operand((batch, cells)), Operand((batch, cells))
        if draw.is_quantized:
            x, activation = (Operand(each.shape, quant=_ACTIVATION) for each in (x, activation))
            cell_state = Operand((batch, cells), INT16, quant=_STATE)
        return Instance(
            [x, activation, Operand((4 * cells, depth + cells)), Operand((4 * cells,)), cell_state], results=4
        )

    def shrink(self, op: Node) -> Iterable[Change]:
        (batch, depth), cells = op.input().shape, op.input("prev_state").shape[1]
        yield from (_resized(batch, less, cells) for less in smaller_sizes(depth))
        yield from (_resized(batch, depth, less) for less in smaller_sizes(cells))

    def refit(self, op: Node, before: Node) -> Iterable[Change]:
        if op.input().rank == 2:
            batch, depth = op.input().shape
            yield _resized(batch, depth, before.input("prev_state").shape[1])


def _resized(batch: int, depth: int, cells: int) -> Change:
    shapes = (batch, depth), (batch, cells), (4 * cells, depth + cells), (4 * cells,), (batch, cells)
    return Change(dict(enumerate(shapes)))


def _to_sums(op: Node) -> float:
    return op.input("bias").scale / _SUMS.scale[0]
