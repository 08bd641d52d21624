"""Runs a cell over one step, a sequence, or a sequence in both directions, and checks what all recurrent ops share."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from chef import limits
from chef.arithmetics.common import fused_activation
from chef.errors import Invalid, Unsupported, count
from chef.model.types import FLOAT32, INT8, UINT8, Array, Shape, TensorType
from chef.ops.base import Kernel, Node, OpChef
from chef.ops.common.checks import require_rank, require_scales, require_shape, require_together
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.tflite.recurrent.drawn import (
    MOST_STEPS,
    drawn_input,
    drawn_storage,
)


class Cell(Protocol):
    """The arithmetic of one direction."""

    def drive(self, inputs: Array, aux_inputs: Array | None) -> Iterable[Any]:
        """What the inputs, of shape [time, batch, depth], add at each step. No state enters, so it is done at once."""

    def step(self, driven: Any, states: Sequence[Array]) -> Sequence[Array]:
        """The next states, each with a row for each batch. The first is also the output."""


class Sizes(NamedTuple):
    """Of a layer that is being drawn."""

    batch: int
    steps: int
    depth: int
    aux_depth: int = 0  # if `aux_input` has weights


class Layer(OpChef):
    """An op whose subclass supplies the cell. The roles of a direction begin with its prefix."""

    defaults = {fused_activation.OPTION: "TANH"}
    side_effects = True
    requantizes_state = True
    input_rank = 3  # 2 for a single step
    directions: Sequence[str] = ("",)
    states: Sequence[str]
    aux_weights: str  # the role that shows whether a direction weighs `aux_input`

    def cell(self, op: Node, prefix: str) -> Cell:
        raise NotImplementedError

    def width(self, op: Node, prefix: str, batch: int, depth: int) -> int:
        """The last dimension of a direction's output, once the shapes of its operands are checked."""
        raise NotImplementedError

    def drawn_options(self, draw: Draw) -> dict[str, Any]:
        return {"time_major": draw.option("time_major", (False, True))} if self.input_rank == 3 else {}

    def drawn_cells(self, draw: Draw, sizes: Sizes, options: dict[str, Any]) -> dict[str, Operand]:
        """The weights, biases and states of all directions, by role. It may add options."""
        raise NotImplementedError

    def drawn_aux_input(self, draw: Draw, shape: Shape, options: dict[str, Any]) -> tuple[Operand | None, bool]:
        """With whether it has weights."""
        return None, False

    def source(self, op: Node, prefix: str) -> str:
        """The role of the sequence that a direction runs over."""
        return "input"

    def passes(self, op: Node) -> int:
        """How often one run goes through the sequence."""
        return 1

    def implied_operands(self, op: Node) -> dict[str, None]:
        """All of them, as the converter lists them: TFLM refuses an LSTM with the older 20."""
        return dict.fromkeys(role.name for role in self.roles if role.optional)

    def check(self, op: Node) -> None:
        super().check(op)
        warn_of_fixed_state(op)

    def shapes(self, op: Node) -> list[Shape]:
        *outer, depth = require_rank(op, "input", self.input_rank)
        batch = outer[-1] if op.options.get("time_major") else outer[0]
        warn_of_empty(op, "weights")
        return [(*outer, self.width(op, prefix, batch, depth)) for prefix in self.directions]

    def multiply_adds(self, op: Node) -> int:
        matrices = [
            tensor
            for role, tensor in zip(self.roles, op.operands)
            if tensor and role.kind == "weights" and role.name.endswith("weights")
        ]
        return int(np.prod(op.input().shape[:-1])) * sum(tensor.size for tensor in matrices)

    def prepare(self, op: Node) -> Kernel:
        directions = [self._direction(op, prefix, self.cell(op, prefix)) for prefix in self.directions]
        if op.options.get("merge_outputs"):
            return lambda *operands: np.concatenate([run(*operands) for run in directions], axis=-1)
        return lambda *operands: [run(*operands) for run in directions]

    def draw(self, draw: Draw) -> Instance:
        shape, options = draw.input_shape(self.input_rank, self.input_rank), self.drawn_options(draw)
        batch, steps = (shape[0], 1) if len(shape) == 2 else shape[1::-1] if options["time_major"] else shape[:2]
        draw.require(steps <= MOST_STEPS)
        aux_input, has_weights = self.drawn_aux_input(draw, shape, options)
        sizes = Sizes(batch, steps, shape[-1], aux_input.shape[-1] if aux_input and has_weights else 0)
        by_role = {"input": drawn_input(draw, shape), "aux_input": aux_input, **self.drawn_cells(draw, sizes, options)}
        results = 1 if options.get("merge_outputs") else len(self.directions)
        return Instance(drawn_storage(draw, [by_role.get(role.name) for role in self.roles]), options, results)

    def _direction(self, op: Node, prefix: str, cell: Cell) -> Kernel:
        """A function from the op's operands to the output of one direction."""
        source = op.position(self.source(op, prefix))
        aux = op.position("aux_input") if prefix and op.optional(prefix + self.aux_weights) else None
        state_positions = [op.position(prefix + role) for role in self.states]
        *outer, depth = op.input().shape
        batch_major = self.input_rank == 3 and not op.options["time_major"]
        batch = outer[0] if batch_major else outer[-1]
        shape = (*outer, self.width(op, prefix, batch, depth))
        passes = self.passes(op)
        # What `drive` gives: at most four gates of eight bytes for each step and each element of a state.
        steps = op.input().shape[batch_major] if self.input_rank == 3 else 1
        largest_state = max(op.input(position).size for position in state_positions)
        limits.check_tensor_bytes(32 * passes * steps * largest_state, "the sums of its gates")

        def in_order(values: Array) -> Array:
            """A view of shape [time, batch, depth], with the steps as this direction meets them."""
            values = values[None] if values.ndim == 2 else values.swapaxes(0, 1) if batch_major else values
            return values[::-1] if prefix == "bw_" else values

        def run(*operands: Array) -> Array:
            output = np.empty(shape, operands[source].dtype)
            if not output.size:
                return output
            states: Sequence[Array] = [operands[position].reshape(batch, -1) for position in state_positions]
            inputs, aux_inputs = in_order(operands[source]), None if aux is None else in_order(operands[aux])
            for _ in range(passes):
                for driven, row in zip(cell.drive(inputs, aux_inputs), in_order(output)):
                    states = cell.step(driven, states)
                    row[...] = states[0]
            for position, values in zip(state_positions, states):
                operands[position][...] = values.reshape(operands[position].shape)
            return output

        return run


class Bidirectional(Layer):
    results = ("fw_output", "bw_output?")
    derived = ("merge_outputs",)
    directions = ("fw_", "bw_")

    def derive(self, op: Node) -> dict[str, Any]:
        return {"merge_outputs": len(op.results) == 1}

    def source(self, op: Node, prefix: str) -> str:
        """An `aux_input` without weights is the backward output of an earlier layer, and feeds that direction alone."""
        stacked = prefix == "bw_" and op.optional("aux_input") and not op.optional(prefix + self.aux_weights)
        return "aux_input" if stacked else "input"

    def check(self, op: Node) -> None:
        require_together(op, [prefix + self.aux_weights for prefix in self.directions], "aux_input")
        super().check(op)
        op.require_type("aux_input", FLOAT32)
        if op.optional("fw_" + self.aux_weights):
            op.input("aux_input")

    def shapes(self, op: Node) -> list[Shape]:
        *outer, depth = require_rank(op, "input", 3)
        if op.optional("aux_input"):
            aux_depth = require_rank(op, "aux_input", 3)[2] if op.optional("fw_" + self.aux_weights) else depth
            require_shape(op, "aux_input", (*outer, aux_depth), "the input's first two dimensions, depth")
        shapes, merged = super().shapes(op), op.options["merge_outputs"]
        if len(op.results) != (1 if merged else 2):
            setting = f"merge_outputs is {str(merged).lower()}"
            raise Invalid(f"it has {count(len(op.results), 'output')}, and {setting}", option="merge_outputs")
        return [(*outer, sum(shape[-1] for shape in shapes))] if merged else shapes

    def drawn_options(self, draw: Draw) -> dict[str, Any]:
        return super().drawn_options(draw) | {"merge_outputs": draw.option("merge_outputs", (False, True))}

    def drawn_aux_input(self, draw: Draw, shape: Shape, options: dict[str, Any]) -> tuple[Operand | None, bool]:
        use = draw.choice(("absent", "weighted", "stacked"), (3, 2, 1))
        depth = draw.choice((shape[-1], draw.size(most=33))) if use == "weighted" else shape[-1]
        return None if use == "absent" else drawn_input(draw, (*shape[:-1], depth)), use == "weighted"


def check_float_or_hybrid(op: Node, roles: Sequence[str]) -> None:
    """The weights beside a float input are all float32, or all 8-bit with one scale each."""
    given = [role for role in roles if op.optional(role)]
    first = op.input(given[0])
    if first.type not in (FLOAT32, INT8, UINT8):
        raise Unsupported(f"{first} must be float32, int8 or uint8 beside a float input", operand=given[0])
    for role in given:
        op.require_type(role, first.type)
        if first.type != FLOAT32:
            require_scales(op.input(role))


def warn_of_fixed_state(op: Node) -> None:
    for role, tensor in zip(op.chef.roles, op.operands):
        if tensor and role.kind == "state" and not tensor.is_variable:
            op.warn(f"LiteRT refuses its {role.name} without is_variable; chef resets it for each run", "refused")


def warn_of_operand_count(op: Node, *counts: int) -> None:
    if len(op.operands) not in counts:
        wanted = " or ".join(map(str, counts))
        op.warn(f"LiteRT needs {wanted} inputs, with null for absent ones, and it has {len(op.operands)}", "refused")


def warn_of_empty(op: Node, kind: str) -> None:
    """Of the operands whose role has that kind."""
    for role, tensor in zip(op.chef.roles, op.operands):
        if tensor and role.kind == kind and not tensor.size:
            op.warn(f"LiteRT crashes or gives wrong values on the empty {tensor}", "refused")
            return


def has_int8_weights(op: Node, activations: TensorType, weights: int = 2) -> bool:
    return (op.input().type, op.input(weights).type, op.output().type) == (activations, INT8, activations)


def hybrid_version(op: Node, symmetric: int, asymmetric: int, weights: int = 2) -> int:
    """1 for any other form. The operand `weights` decides."""
    version = asymmetric if op.options["asymmetric_quantize_inputs"] else symmetric
    return version if has_int8_weights(op, FLOAT32, weights) else 1
