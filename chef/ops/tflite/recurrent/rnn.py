"""Plain recurrent layers: state = activation(input @ weights.T + state @ recurrent_weights.T + bias)."""

from collections.abc import Sequence
from typing import Any

from chef.arithmetics.common import fused_activation
from chef.model.types import FLOAT32, Array, Shape
from chef.ops.base import Node
from chef.ops.common.checks import require_rank, require_shape
from chef.ops.drawing import Draw, Operand
from chef.ops.registry import register
from chef.ops.roles import Role, bias, state, weights
from chef.ops.tflite.recurrent import floats
from chef.ops.tflite.recurrent.direction import Direction, Values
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
)


def _direction_roles(prefix: str = "") -> list[Role]:
    matrices = [weights(prefix + "weights"), weights(prefix + "recurrent_weights")]
    return [*matrices, bias(prefix + "bias"), state(prefix + "hidden_state")]


class RnnCell(Direction):
    def step(self, x: Array, aux: Array | None, states: Sequence[Array]) -> Sequence[Array]:
        sums = self.values["bias"] + floats.product(self, "weights", x)
        if aux is not None:
            sums = sums + floats.product(self, "aux_weights", aux)
        return [fused_activation.function(self.op)(sums + floats.product(self, "recurrent_weights", states[0]))]


@register
class RNN(Layer):
    """One step of a plain recurrent layer, on an input of [batch, depth]."""

    operands = ("input", *_direction_roles())
    defined_by: Sequence[str] = ("cell",)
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

    def cell(self, op: Node, prefix: str, values: Values) -> RnnCell:
        """A step on the input x of one batch: h = act(b + W x + R h). W, R and b are weights, recurrent_weights and
        bias, h is hidden_state and also the result, and act is the fused activation. The terms of a matrix product are
        added in the order of their indices, and an infinity stays one.

        Hybrid, with 8-bit weights: each row that meets a matrix W becomes int8 with a scale s of its own, as in a
        hybrid FullyConnected, and the product is f(sum * (s * s_W)). uint8 weights are read as int8. Since h is
        quantized at each step, its last bit can move a result by 1/127 of the largest. With
        asymmetric_quantize_inputs, the effect of a NaN is unspecified.

        Upstream: kernel_utils::RnnBatchStep.
        """
        return RnnCell(op, prefix, values)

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
    defined_by = ("cell", "over_time")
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
    defined_by = ("cell", "over_time", "definition", "source", "passes")
    input_rank = 3

    def check(self, op: Node) -> None:
        super().check(op)
        if self.source(op, "bw_") != super().source(op, "bw_"):
            op.warn("without time_major, an aux_input that has no weights is ignored, as in the stock kernel")
        if self.repeats(op):
            op.warn(
                "with 8-bit weights and time_major, it runs the sequence once for each step, as in the stock kernel"
            )

    def source(self, op: Node, prefix: str) -> str:
        """Without time_major, the stock kernel ignores an aux_input that has no weights, and so does chef."""
        return super().source(op, prefix) if op.options["time_major"] else "input"

    def passes(self, op: Node) -> int:
        """With 8-bit weights and time_major, the stock kernel runs the whole sequence once for each of its steps, and
        so does chef. The result is that of the last pass.
        """
        return op.input().shape[0] if self.repeats(op) else 1

    def drawn_options(self, draw: Draw) -> dict[str, Any]:
        return super().drawn_options(draw) | ({"time_major": False} if is_hybrid(draw) else {})

    def drawn_aux_input(self, draw: Draw, shape: Shape, options: dict[str, Any]) -> tuple[Operand | None, bool]:
        """Without the forms that it warns of."""
        aux_input, has_weights = super().drawn_aux_input(draw, shape, options)
        if aux_input and (options["time_major"] or is_hybrid(draw)):
            aux_input = aux_input._replace(shape=shape)
        return aux_input if has_weights or options["time_major"] else None, has_weights

    def repeats(self, op: Node) -> bool:
        return op.options["time_major"] and op.input("fw_weights").type != FLOAT32
