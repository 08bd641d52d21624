"""The LSTM's basic kernel, which has operands and results of its own."""

from collections.abc import Callable, Iterable

import numpy as np

from chef.arithmetics.common import fused_activation, overflow
from chef.arithmetics.view import Parameters
from chef.errors import Unsupported
from chef.model import Quantization
from chef.model.types import FLOAT32, INT16, INT32, UINT8, Array, Shape, TensorType
from chef.numerics.fixed_point import doubling_high_mul, rounding_shift_right, wrap32
from chef.numerics.transcendental import multiply
from chef.ops.base import Kernel, Node, OpChef
from chef.ops.common.checks import require_least_rank, require_rank, require_scales, require_shape
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.encodings import Encoding, Encodings, Groups
from chef.ops.registry import register
from chef.ops.roles import bias, state, weights
from chef.ops.shrinking import Change
from chef.ops.tflite.recurrent import floats, integers
from chef.ops.tflite.recurrent.drawn import (
    drawn_input,
    smaller_sizes,
)
from chef.ops.tflite.recurrent.integers import Multiplier, saturate

_ACTIVATION = Quantization.of(2.0**-7, 128)
_STATE = Quantization.of(2.0**-11)
_SUMS = Quantization.of(2.0**-12)

# From the joined input and the state, to the activation, the new state and the sums of the gates.
Step = Callable[[Array, Array], tuple[Array, Array, Array]]


@register
class BasicLSTM(OpChef):
    """One LSTM step with one matrix for the input, cell, forget and output gates: LSTM with `kernel_type` BASIC."""

    code = "LSTM"
    table = "LSTMOptions"
    marked_by = {"kernel_type": "BASIC"}
    operands = ("input", state("prev_activation"), weights("weights"), bias("bias"), state("prev_state"))
    results = ("activation", "state", "concat", "gate_sums")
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
            if (shift := int(_multiplier(op).shift)) > 0:
                overflow.warn_if_reached(op, 128 * 255 * max(op.input("weights").shape, default=1) << shift)
            if not abs(op.output(1).scale / _STATE.scale[0] - 1) < 7e-4:
                raise Unsupported(f"the scale of {op.output(1)} must be 2**-11, not {op.output(1).scale:g}")
        if op.options[fused_activation.OPTION] != "TANH" or op.options["cell_clip"] or op.options["proj_clip"]:
            op.warn("the basic kernel applies TANH and no clips whatever its options say, as in LiteRT")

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
        return {**_multiplier(op).named("accumulator"), "weights_offset": -op.input("weights").zero_point}

    def encodings(self, op: Node, kind: TensorType) -> Encodings:
        return super().encodings(op, kind) | dict.fromkeys(op.outputs[1::2], Encoding(INT16))

    def sharing(self, op: Node) -> Groups:
        activation, new_state, joined, _ = op.outputs
        return [(activation, joined, op.input(), op.input("prev_activation")), (new_state, op.input("prev_state"))]

    def prepare(self, op: Node) -> Kernel:
        step = _uint8_step(op) if op.input().type == UINT8 else _float_step(op)

        def run(x: Array, prev_activation: Array, _weights: Array, _bias: Array, prev_state: Array) -> list[Array]:
            joined = np.concatenate([x, prev_activation], axis=1)
            activation, new_state, sums = step(joined, prev_state)
            prev_activation[...], prev_state[...] = activation, new_state
            return [activation, new_state, joined, sums]

        return run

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


def _float_step(op: Node) -> Step:
    product, offsets = floats.product(op, ["weights"]), op.value("bias")
    finite = fused_activation.finite_clamp("NONE")

    def step(joined: Array, prev_state: Array) -> tuple[Array, Array, Array]:
        sums = finite(product(joined) + offsets)
        input_gate, cell_gate, forget_gate, output_gate = np.split(sums, 4, axis=1)
        new_state = floats.logistic(input_gate) * np.tanh(cell_gate) + floats.logistic(forget_gate) * prev_state
        return floats.logistic(output_gate) * np.tanh(new_state), new_state, sums

    return step


def _multiplier(op: Node) -> Multiplier:
    return Multiplier.of(op.input("bias").scale / _SUMS.scale[0])


def _uint8_step(op: Node) -> Step:
    """Activations are Q0.7 around 128 and the state is Q4.11, whatever their tensors say."""
    product = integers.exact_product(op.value("weights").astype(np.int64) - op.input("weights").zero_point, 128)
    offsets, (q, shift) = op.value("bias"), _multiplier(op)
    left, right = max(int(shift), 0), max(-int(shift), 0)
    logistic, tanh = integers.fixed_point_logistic(), integers.fixed_point_tanh(3)

    def step(joined: Array, prev_state: Array) -> tuple[Array, Array, Array]:
        # Even among the reference kernels this op uses the optimized product, whose last shift sends ties upward.
        scaled = doubling_high_mul(wrap32((product(joined) + offsets) << left), q)
        sums = saturate((scaled + (1 << right) // 2) >> right, 16)
        input_gate, cell_gate, forget_gate, output_gate = np.split(sums, 4, axis=1)
        added = rounding_shift_right(multiply(logistic(input_gate), tanh(cell_gate), bits=16), 4)
        new_state = saturate(added + multiply(logistic(forget_gate), prev_state, bits=16), 16)
        hidden = multiply(logistic(output_gate), tanh(saturate(2 * new_state, 16)), bits=16)
        activation = saturate(rounding_shift_right(hidden, 8), 8) + 128
        return activation.astype(np.uint8), new_state.astype(np.int16), sums.astype(np.int16)

    return step
