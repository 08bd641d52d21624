"""Plain recurrent layers: state = activation(input @ weights.T + state @ recurrent_weights.T + bias)."""

from collections.abc import Iterable, Sequence
from typing import Any

from chef.arithmetics.common import fused_activation
from chef.model.types import FLOAT32, Array, Shape
from chef.ops.base import Node
from chef.ops.common.checks import require_rank, require_shape
from chef.ops.drawing import Draw, Operand
from chef.ops.registry import register
from chef.ops.roles import Role, bias, state, weights
from chef.ops.tflite.recurrent import floats
from chef.ops.tflite.recurrent.drawn import (
    MOST_UNITS,
    any_activation,
    drawn_float_options,
    feedback,
    is_hybrid,
)
from chef.ops.tflite.recurrent.layer import (
    Bidirectional,
    Layer,
    Sizes,
    check_float_or_hybrid,
    hybrid_version,
    warn_of_operand_count,
)


def _direction_roles(prefix: str = "") -> list[Role]:
    matrices = [weights(prefix + "weights"), weights(prefix + "recurrent_weights")]
    return [*matrices, bias(prefix + "bias"), state(prefix + "hidden_state")]


class RnnCell:
    def __init__(self, op: Node, prefix: str) -> None:
        self._input = floats.product(op, [prefix + "weights"])
        has_aux = prefix and op.optional(prefix + "aux_weights")
        self._aux = floats.product(op, [prefix + "aux_weights"]) if has_aux else None
        self._recurrent = floats.product(op, [prefix + "recurrent_weights"])
        self._bias = op.value(prefix + "bias")
        self._activation = fused_activation.function(op)

    def drive(self, inputs: Array, aux_inputs: Array | None) -> Iterable[Any]:
        sums = self._bias + self._input(inputs)
        return sums + self._aux(aux_inputs) if self._aux and aux_inputs is not None else sums

    def step(self, driven: Any, states: Sequence[Array]) -> Sequence[Array]:
        return [self._activation(driven + self._recurrent(states[0]))]


@register
class RNN(Layer):
    """One step of a plain recurrent layer, on an input of [batch, depth]."""

    operands = ("input", *_direction_roles())
    input_rank = 2
    states = ("hidden_state",)
    aux_weights = "aux_weights"
    hybrid = True
    frequency = 0.5

    def check(self, op: Node) -> None:
        super().check(op)
        check_float_or_hybrid(op, [role.name for role in self.roles if role.kind == "weights"])
        for role in self.roles:
            if role.kind in ("bias", "state"):
                op.require_type(role.name, FLOAT32)

    def width(self, op: Node, prefix: str, batch: int, depth: int) -> int:
        units = require_rank(op, prefix + "weights", 2)[0]
        require_shape(op, prefix + "weights", (units, depth), "units, input depth")
        require_shape(op, prefix + "recurrent_weights", (units, units), "units, units")
        require_shape(op, prefix + "bias", (units,), "units")
        require_shape(op, prefix + "hidden_state", (batch, units), "batch, units")
        if prefix and (aux_input := op.optional("aux_input")):
            require_shape(op, prefix + "aux_weights", (units, aux_input.shape[-1]), "units, aux_input depth")
        return units

    def version(self, op: Node) -> int:
        return hybrid_version(op, 2, 3, weights=1)

    def cell(self, op: Node, prefix: str) -> RnnCell:
        return RnnCell(op, prefix)

    def drawn_options(self, draw: Draw) -> dict[str, Any]:
        return super().drawn_options(draw) | drawn_float_options(draw, *any_activation(draw))

    def drawn_cells(self, draw: Draw, sizes: Sizes, options: dict[str, Any]) -> dict[str, Operand]:
        found = {}
        for prefix in self.directions:
            units = draw.size(most=MOST_UNITS)
            found[prefix + "weights"] = Operand((units, sizes.depth))
            found[prefix + "recurrent_weights"] = feedback((units, units))
            found[prefix + "bias"] = Operand((units,))
            found[prefix + "hidden_state"] = Operand((sizes.batch, units))
            if sizes.aux_depth:
                found[prefix + "aux_weights"] = Operand((units, sizes.aux_depth))
        return found


@register
class UnidirectionalSequenceRNN(RNN):
    """A plain recurrent layer over [batch, time, depth], or [time, batch, depth] if `time_major`."""

    table = "SequenceRNNOptions"
    input_rank = 3


@register
class BidirectionalSequenceRNN(RNN, Bidirectional):
    """Two plain recurrent layers over one sequence, forward and backward."""

    operands = (
        "input",
        *_direction_roles("fw_"),
        *_direction_roles("bw_"),
        "aux_input?",
        weights("fw_aux_weights?"),
        weights("bw_aux_weights?"),
    )
    input_rank = 3

    def check(self, op: Node) -> None:
        super().check(op)
        warn_of_operand_count(op, len(self.roles))
        if self.source(op, "bw_") != super().source(op, "bw_"):
            op.warn("without time_major, an aux_input that has no weights is ignored, as in LiteRT")
        if self._repeats(op):
            op.warn("with 8-bit weights and time_major, it runs the whole sequence once for each step, as in LiteRT")

    def shapes(self, op: Node) -> list[Shape]:
        shapes = super().shapes(op)
        x, hybrid = op.input(), op.input("fw_weights").type != FLOAT32
        aux = op.optional("fw_aux_weights") and op.input("aux_input")
        if aux and aux.shape != x.shape and (hybrid or op.options["time_major"]):
            op.warn(f"LiteRT steps through {aux} by the depth of {x}, and so misreads it", "miscomputed")
        symmetric = not op.options["asymmetric_quantize_inputs"]
        if self._repeats(op) and symmetric and op.options["merge_outputs"] and x.shape[1] > 1:
            op.warn("LiteRT crashes on several time-major batches with merge_outputs and symmetric inputs", "refused")
        return shapes

    def source(self, op: Node, prefix: str) -> str:
        return super().source(op, prefix) if op.options["time_major"] else "input"

    def passes(self, op: Node) -> int:
        return op.input().shape[0] if self._repeats(op) else 1

    def drawn_options(self, draw: Draw) -> dict[str, Any]:
        return super().drawn_options(draw) | ({"time_major": False} if is_hybrid(draw) else {})

    def drawn_aux_input(self, draw: Draw, shape: Shape, options: dict[str, Any]) -> tuple[Operand | None, bool]:
        """Without the forms that it warns of."""
        aux_input, has_weights = super().drawn_aux_input(draw, shape, options)
        if aux_input and (options["time_major"] or is_hybrid(draw)):
            aux_input = aux_input._replace(shape=shape)
        return aux_input if has_weights or options["time_major"] else None, has_weights

    def _repeats(self, op: Node) -> bool:
        return op.options["time_major"] and op.input("fw_weights").type != FLOAT32
