"""Runs a cell over one step, a sequence, or a sequence in both directions, and checks what all recurrent ops share."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from chef import limits
from chef.arithmetics.common import fused_activation
from chef.errors import Invalid, Unsupported, count
from chef.model.types import FLOAT32, INT8, UINT8, Array, Shape, TensorType
from chef.ops.base import Kernel, Node, OpChef
from chef.ops.common.checks import require_rank, require_scales, require_shape, require_together
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.tflite.recurrent.direction import Cell, Values
from chef.ops.tflite.recurrent.drawn import MOST_STEPS, drawn_input, drawn_storage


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

    def cell(self, op: Node, prefix: str, values: Values) -> Cell:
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

    def weighs_aux(self, op: Node, prefix: str) -> bool:
        return bool(prefix and op.optional(prefix + self.aux_weights))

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
        return [self.output_shape(op, prefix) for prefix in self.directions]

    def output_shape(self, op: Node, prefix: str) -> Shape:
        *outer, depth = require_rank(op, "input", self.input_rank)
        batch = outer[-1] if op.options.get("time_major") else outer[0]
        return (*outer, self.width(op, prefix, batch, depth))

    def multiply_adds(self, op: Node) -> int:
        matrices = [
            tensor
            for role, tensor in zip(self.roles, op.operands)
            if tensor and role.kind == "weights" and role.name.endswith("weights")
        ]
        return int(np.prod(op.input().shape[:-1])) * sum(tensor.size for tensor in matrices)

    def prepare(self, op: Node) -> Kernel:
        # At most four gates of eight bytes for each step and each element of a state.
        steps = op.input().shape[not op.options["time_major"]] if self.input_rank == 3 else 1
        largest_state = max(op.input(prefix + role).size for prefix in self.directions for role in self.states)
        limits.check_tensor_bytes(32 * self.passes(op) * steps * largest_state, "the sums of its gates")
        return super().prepare(op)

    def definition(self, op: Node, *operands: Any) -> Any:
        return self.over_time(op, "", by_role(op, operands))

    def over_time(self, op: Node, prefix: str, values: Values) -> Array:
        """The steps run in the order of the time axis, and the result holds h of each. The states carry over from one
        step to the next, and from one run to the next. A state must be a variable.
        """
        inputs = self.in_order(op, prefix, values[self.source(op, prefix)])
        output = np.empty(self.output_shape(op, prefix), inputs.dtype)
        if not output.size:
            return output
        aux_inputs = self.in_order(op, prefix, values["aux_input"]) if self.weighs_aux(op, prefix) else None
        cell, variables = self.cell(op, prefix, values), [values[prefix + role] for role in self.states]
        states: Sequence[Array] = [variable.reshape(inputs.shape[1], -1) for variable in variables]
        for _ in range(self.passes(op)):
            for time, row in enumerate(self.in_order(op, prefix, output)):
                states = cell.step(inputs[time], None if aux_inputs is None else aux_inputs[time], states)
                row[...] = states[0]
        for variable, state in zip(variables, states):
            variable[...] = state.reshape(variable.shape)
        return output

    def in_order(self, op: Node, prefix: str, sequence: Array) -> Array:
        """A view of shape [time, batch, depth], with the steps as this direction meets them."""
        if self.input_rank == 2:
            return sequence[None]
        sequence = sequence if op.options["time_major"] else sequence.swapaxes(0, 1)
        return sequence[::-1] if prefix == "bw_" else sequence

    def draw(self, draw: Draw) -> Instance:
        shape, options = draw.input_shape(self.input_rank, self.input_rank), self.drawn_options(draw)
        batch, steps = (shape[0], 1) if len(shape) == 2 else shape[1::-1] if options["time_major"] else shape[:2]
        draw.require(steps <= MOST_STEPS)
        aux_input, has_weights = self.drawn_aux_input(draw, shape, options)
        sizes = Sizes(batch, steps, shape[-1], aux_input.shape[-1] if aux_input and has_weights else 0)
        drawn = {"input": drawn_input(draw, shape), "aux_input": aux_input, **self.drawn_cells(draw, sizes, options)}
        results = 1 if options.get("merge_outputs") else len(self.directions)
        return Instance(drawn_storage(draw, [drawn.get(role.name) for role in self.roles]), options, results)


class Bidirectional(Layer):
    results = ("fw_output", "bw_output?")
    derived = ("merge_outputs",)
    directions = ("fw_", "bw_")

    def definition(self, op: Node, *operands: Any) -> Any:
        """Each direction has the operands with its prefix, and states of its own. The backward one meets the steps from
        the last to the first, and each result stays at the time of its input. With merge_outputs, the two results are
        joined along the last axis.

        An aux_input with weights A adds A aux_input to each sum, after W x. One without weights is the input of the
        backward direction.
        """
        outputs = [self.over_time(op, prefix, by_role(op, operands)) for prefix in self.directions]
        return np.concatenate(outputs, axis=-1) if op.options["merge_outputs"] else outputs

    def derive(self, op: Node) -> dict[str, Any]:
        return {"merge_outputs": len(op.results) == 1}

    def source(self, op: Node, prefix: str) -> str:
        """An `aux_input` without weights is the backward output of an earlier layer, and feeds that direction alone."""
        stacked = prefix == "bw_" and op.optional("aux_input") and not self.weighs_aux(op, prefix)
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


def by_role(op: Node, operands: Sequence[Array | None]) -> Values:
    return {role: values for role, values in zip(op.chef.positions, operands) if values is not None}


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
            problem = f"{op.arithmetic.runtime} refuses its {role.name} without is_variable"
            op.warn(f"{problem}; chef resets it for each run", "refused")


def has_int8_weights(op: Node, activations: TensorType, weights: int = 2) -> bool:
    return (op.input().type, op.input(weights).type, op.output().type) == (activations, INT8, activations)


def hybrid_version(op: Node, symmetric: int, asymmetric: int, weights: int = 2) -> int:
    """1 for any other form. The operand `weights` decides."""
    version = asymmetric if op.options["asymmetric_quantize_inputs"] else symmetric
    return version if has_int8_weights(op, FLOAT32, weights) else 1
