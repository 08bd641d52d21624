"""The operands of one direction of an LSTM: their roles, and which of them go together."""

from collections.abc import Collection
from functools import cached_property

from chef.errors import Invalid, Unsupported
from chef.model.types import FLOAT32, INT8, INT16, INT32, INT64, TensorType
from chef.ops.base import Node
from chef.ops.common.checks import require_rank, require_scales, require_shape, require_together
from chef.ops.drawing import Draw, Operand
from chef.ops.roles import Domain, Role, bias, state, weights
from chef.ops.tflite.recurrent.direction import Direction, Values
from chef.ops.tflite.recurrent.drawn import feedback
from chef.ops.tflite.recurrent.layer import Sizes, check_float_or_hybrid

GATES = ("input", "forget", "cell", "output")
STATES = ("output_state", "cell_state")

# Each gate has a role of each of these forms, but that the cell gate has no peephole.
INPUT = "input_to_{}_weights"
AUX = "aux_input_to_{}_weights"
RECURRENT = "recurrent_to_{}_weights"
PEEPHOLE = "cell_to_{}_weights"
BIAS = "{}_gate_bias"
LAYER_NORM = "{}_layer_norm_coefficients"


def learned_roles(prefix: str = "") -> list[Role]:
    """The input gate is optional: without it (CIFG), it is 1 minus the forget gate."""

    def of_gates(form: str) -> list[str]:
        return [prefix + form.format(gate) + "?" * (gate == "input") for gate in GATES]

    return [
        *map(weights, of_gates(INPUT) + of_gates(RECURRENT)),
        *(weights(f"{prefix}{PEEPHOLE.format(gate)}?") for gate in GATES if gate != "cell"),
        *map(bias, of_gates(BIAS)),
        weights(prefix + "projection_weights?"),
        bias(prefix + "projection_bias?"),
    ]


def state_roles(prefix: str = "") -> list[Role]:
    return [state(prefix + name) for name in STATES]


def optional_gate_roles(form: str, prefix: str = "") -> list[Role]:
    return [weights(f"{prefix}{form.format(gate)}?") for gate in GATES]


def drawn_direction(
    draw: Draw, sizes: Sizes, cells: int, outputs: int, features: Collection[str]
) -> dict[str, Operand]:
    """By role, without the prefix."""
    found = {"output_state": Operand((sizes.batch, outputs)), "cell_state": Operand((sizes.batch, cells))}
    for gate in GATES[1:] if "cifg" in features else GATES:
        found[INPUT.format(gate)] = Operand((cells, sizes.depth))
        found[RECURRENT.format(gate)] = feedback((cells,)) if "diagonal" in features else feedback((cells, outputs))
        found[BIAS.format(gate)] = Operand((cells,), domain=Domain(-1, 1))
        if sizes.aux_depth:
            found[AUX.format(gate)] = Operand((cells, sizes.aux_depth))
        if "peephole" in features and gate != "cell":
            found[PEEPHOLE.format(gate)] = feedback((cells,))
        if "layer_norm" in features:
            found[LAYER_NORM.format(gate)] = feedback((cells,))
    if "projection" in features:
        found["projection_weights"] = feedback((outputs, cells))
        if draw.chance():
            found["projection_bias"] = Operand((outputs,), domain=Domain(-0.25, 0.25))
    return found


class LstmOperands(Direction):
    def __init__(self, op: Node, prefix: str = "", values: Values | None = None) -> None:
        super().__init__(op, prefix, values)
        self.gates = GATES if self.has(INPUT.format("input")) else GATES[1:]
        self.is_normalized = self.has(LAYER_NORM.format("forget"))

    def gates_with(self, form: str) -> list[str]:
        return [gate for gate in self.gates if self.has(form.format(gate))]

    def roles(self, *forms: str) -> list[str]:
        """Those that are present, gate by gate."""
        return [self.prefix + form.format(gate) for form in forms for gate in self.gates_with(form)]

    @cached_property
    def cells(self) -> int:
        return self.tensor(INPUT.format("output")).shape[0]

    @cached_property
    def outputs(self) -> int:
        return self.tensor(RECURRENT.format("output")).shape[-1]

    @property
    def is_plain(self) -> bool:
        """Four gates and nothing else, which is all that TFLM runs."""
        return self.gates == GATES and not self.roles(PEEPHOLE, LAYER_NORM) and not self.has("projection_weights")

    def check_presence(self) -> None:
        op, prefix = self.op, self.prefix
        require_together(op, [prefix + form.format("input") for form in (INPUT, RECURRENT, BIAS)], "the input gate")
        for form, feature in (PEEPHOLE, "a peephole"), (LAYER_NORM, "layer normalization"), (AUX, "aux_input"):
            roles = [prefix + form.format(gate) for gate in self.gates]
            require_together(op, [role for role in roles if role in op.chef.positions], feature)
        if self.has("projection_bias"):
            require_together(op, [prefix + "projection_bias", prefix + "projection_weights"], "the projection")

    def matrix_roles(self) -> list[str]:
        projection = [self.prefix + "projection_weights"] * self.has("projection_weights")
        return [*self.roles(INPUT, AUX, RECURRENT), *projection]

    def diagonal_roles(self) -> list[str]:
        return [role for role in self.roles(RECURRENT) if self.op.input(role).rank == 1]

    def hybrid_roles(self) -> list[str]:
        """Those that have 8 bits in the hybrid form."""
        diagonals = self.diagonal_roles()
        return [role for role in self.matrix_roles() + self.roles(PEEPHOLE) if role not in diagonals]

    def check_types(self) -> None:
        op, kind, matrices = self.op, self.op.input().type, self.matrix_roles()
        biases = [*self.roles(BIAS), self.prefix + "projection_bias"]
        states = [self.prefix + name for name in STATES]
        wanted: list[tuple[list[str], TensorType]]
        if kind == FLOAT32:
            check_float_or_hybrid(op, self.hybrid_roles())
            wanted = [([*self.diagonal_roles(), *biases, *self.roles(LAYER_NORM), *states], FLOAT32)]
        else:
            vectors = self.roles(PEEPHOLE, LAYER_NORM)
            wanted = [(matrices, INT8), (biases, INT32 if kind == INT8 else INT64)]
            wanted += [(["output_state"], kind), ([*vectors, "cell_state"], INT16)]
        for roles, required in wanted:
            for role in roles:
                op.require_type(role, required)
        if kind != FLOAT32:
            require_scales(op.input(), *map(op.input, [*matrices, *self.roles(PEEPHOLE, LAYER_NORM), *states]))

    def check_shapes(self, batch: int, depth: int) -> None:
        op, prefix = self.op, self.prefix
        require_rank(op, prefix + INPUT.format("output"), 2)
        ranks = (1, 2) if "diagonal_recurrent_tensors" in op.options else (2,)
        for role in self.roles(RECURRENT):
            require_rank(op, role, *ranks)
        cells, outputs = self.cells, self.outputs
        for role in self.roles(INPUT):
            require_shape(op, role, (cells, depth), "cells, input depth")
        for role in self.roles(AUX):
            require_shape(op, role, (cells, op.input("aux_input").shape[-1]), "cells, aux_input depth")
        for role in self.roles(RECURRENT):
            if op.input(role).rank == 1 and op.input().type != FLOAT32:
                raise Unsupported(f"{op.input(role)} is diagonal, which needs a float input", operand=role)
            if op.input(role).shape != (cells,) or outputs != cells:
                require_shape(op, role, (cells, outputs), "cells, outputs")
        for role in self.roles(PEEPHOLE, BIAS, LAYER_NORM):
            require_shape(op, role, (cells,), "cells")
        require_shape(op, prefix + "projection_weights", (outputs, cells), "outputs, cells")
        require_shape(op, prefix + "projection_bias", (outputs,), "outputs")
        if outputs != cells and not self.has("projection_weights"):
            role = prefix + RECURRENT.format("output")
            raise Invalid(f"without projection_weights, {op.input(role)} must be square", operand=role)
        # LiteRT asks only that a state has the right number of elements.
        for name, width, meaning in ("output_state", outputs, "outputs"), ("cell_state", cells, "cells"):
            if self.tensor(name).size != batch * width:
                require_shape(op, prefix + name, (batch, width), f"batch, {meaning}")
