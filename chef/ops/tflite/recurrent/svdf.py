"""SVDF: a low-rank filter over time, whose state holds the latest outputs of its feature filters."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from chef.arithmetics.common import fused_activation, overflow
from chef.arithmetics.view import Parameters
from chef.errors import Invalid
from chef.model.types import FLOAT32, INT8, INT16, INT32, Array, Shape, TensorType
from chef.numerics.multiplier import Multiplier
from chef.numerics.sums import sum_of_products
from chef.ops.base import Node, OpChef
from chef.ops.common.checks import require_least_rank, require_rank, require_scales, require_shape
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.encodings import Encoding, Encodings
from chef.ops.registry import register
from chef.ops.roles import Domain, bias, state, weights
from chef.ops.shrinking import Change
from chef.ops.tflite.recurrent import floats, integers
from chef.ops.tflite.recurrent.direction import Direction, Values
from chef.ops.tflite.recurrent.drawn import (
    any_activation,
    drawn_float_options,
    drawn_input,
    drawn_storage,
    smaller_sizes,
)
from chef.ops.tflite.recurrent.integers import largest_raised_sum, saturate
from chef.ops.tflite.recurrent.layer import by_role, check_float_or_hybrid, hybrid_version, warn_of_fixed_state


@register
class SVDF(OpChef):
    """Filters the input, remembers the results, weighs them over time, and sums each `rank` filters into a unit."""

    operands = ("input", weights("weights_feature"), weights("weights_time"), bias(), state("state"))
    defined_by = ("definition", "in_floats", "in_integers")
    defaults = {"rank": 1}
    accepts = (FLOAT32, INT8)
    side_effects = True
    hybrid = True

    def check(self, op: Node) -> None:
        super().check(op)
        warn_of_fixed_state(op)
        if op.input().type == FLOAT32:
            check_float_or_hybrid(op, ["weights_feature", "weights_time"])
            op.require_type("bias", FLOAT32)
            op.require_type("state", FLOAT32)
            return
        op.require_type("weights_feature", INT8)
        op.require_type("weights_time", INT16, INT8)
        op.require_type("bias", INT32)
        op.require_type("state", op.input("weights_time").type)
        x, feature, time, memory = map(op.input, ("input", "weights_feature", "weights_time", "state"))
        require_scales(x, feature, time, memory, op.output())
        overflow.warn_if_reached(op, largest_raised_sum(x, feature, memory.scale))
        overflow.warn_if_reached(op, largest_raised_sum(memory, time, op.output().scale))

    def shapes(self, op: Node) -> Shape:
        batch, depth = require_rank(op, "input", 2)
        filters, memory = require_rank(op, "weights_feature", 2)[0], require_rank(op, "weights_time", 2)[1]
        rank = op.options["rank"]
        if rank < 1 or filters % rank:
            message = f"rank {rank} must be positive and divide the {filters} filters of {op.input('weights_feature')}"
            raise Invalid(message, option="rank")
        if not memory:
            raise Invalid(f"{op.input('weights_time')} leaves no memory for the input", operand="weights_time")
        require_shape(op, "weights_feature", (filters, depth), "filters, input depth")
        require_shape(op, "weights_time", (filters, memory), "filters, memory")
        require_shape(op, "bias", (filters // rank,), "filters / rank")
        require_shape(op, "state", (batch, filters * memory), "batch, filters * memory")
        return batch, filters // rank

    def version(self, op: Node) -> int:
        return 3 if op.input().type == INT8 else hybrid_version(op, 2, 4, weights=1)

    def multiply_adds(self, op: Node) -> int:
        return require_least_rank(op, 0, 1)[0] * (op.input("weights_feature").size + op.input("weights_time").size)

    def kernel_parameters(self, op: Node) -> Parameters:
        if op.input().type != INT8:
            return {}
        feature, time = self.multipliers(op)
        offsets = {"input_offset": -op.input().zero_point, "output_offset": op.output().zero_point}
        parameters: Parameters = {**feature.named("feature"), **time.named("time"), **offsets}
        parameters["state_offset"] = op.arithmetic.state_zero_point(op)
        # The kernel saturates to the types, whatever the activation.
        parameters["state_min"], parameters["state_max"] = op.input("state").type.range
        parameters["activation_min"], parameters["activation_max"] = op.output().type.range
        return parameters

    def encodings(self, op: Node, kind: TensorType) -> Encodings:
        found = super().encodings(op, kind)
        if kind.is_integer:
            time, memory = op.input("weights_time"), op.input("state")
            # Ten bits, as the converter has it, so that the sums over time fit 32.
            found |= {time: Encoding(INT16, reach=512), memory: Encoding(INT16)}
            if offsets := op.optional("bias"):
                found[offsets] = Encoding(INT32, factors=(memory, time))
        return found

    def definition(self, op: Node, *operands: Any) -> Any:
        """For each batch, the state has a row of past values for each filter k. A run drops the first value of each
        row, and appends feature[k] = sum over d of weights_feature[k, d] * input[d]. Then total[u] is the sum, over
        the filters k from u * rank to u * rank + rank - 1 and over all m, of state[k, m] * weights_time[k, m]. The
        state must be a variable.
        """
        form = self.in_integers if op.input().type == INT8 else self.in_floats
        return form(op, by_role(op, operands))

    def in_floats(self, op: Node, values: Values) -> Array:
        """Floats: result = act(total + bias), for the fused activation act. Terms are added in the order of their
        indices, and an infinity stays one.

        Hybrid, with 8-bit weights: each row of the input becomes int8 with a scale s of its own, as in a hybrid
        FullyConnected, and feature = f(sum * (s * s_weights_feature)). weights_time is multiplied by its scale. uint8
        weights are read as int8. With asymmetric_quantize_inputs, the effect of a NaN is unspecified.

        Upstream: reference_ops::EvalFloatSVDF and reference_ops::EvalHybridSVDF.
        """
        features = floats.product(Direction(op, values=values), "weights_feature", values["input"])
        weights_time = floats.real_weights(op.input("weights_time"), values["weights_time"])
        totals = self.totals(op, self.remember(op, values["state"], features), weights_time)
        return fused_activation.function(op)(totals + values.get("bias", np.float32(0)))

    def in_integers(self, op: Node, values: Values) -> Array:
        """Integers: input and state count less their zero points, and those of the weights count as 0. The value
        appended is rescale(feature, s_input * s_weights_feature / s_state), held within the type of the state, plus
        z_state, which may wrap. result = rescale(total + bias, s_state * s_weights_time / s_result) + z_result, held
        within int8. The fused activation is not applied.

        Upstream: reference_ops::EvalIntegerSVDF, and TFLM's EvalIntegerSvdfReference.
        """
        (to_state, to_result), zero_point = self.multipliers(op), op.arithmetic.state_zero_point(op)
        features = integers.product(values["weights_feature"], values["input"], op.input().zero_point)
        features = saturate(op.arithmetic.rescale(features, to_state), op.input("state").type.bits) + zero_point
        history = self.remember(op, values["state"], features).astype(np.int64) - zero_point
        totals = self.totals(op, history, values["weights_time"].astype(np.int64)) + values.get("bias", 0)
        return saturate(op.arithmetic.rescale(totals, to_result) + op.output().zero_point, 8).astype(np.int8)

    def remember(self, op: Node, state: Array, features: Array) -> Array:
        """Each filter drops its oldest value. Returns the new state as [batch, filters, memory]."""
        past = state.reshape(*features.shape, op.input("weights_time").shape[1])[..., 1:]
        history = np.concatenate([past, features.astype(state.dtype)[..., None]], axis=-1)
        state[...] = history.reshape(state.shape)
        return history

    def totals(self, op: Node, history: Array, weights_time: Array) -> Array:
        filtered = sum_of_products("bkm,km->bk", history, weights_time)
        return filtered.reshape(*op.output().shape, op.options["rank"]).cumsum(axis=-1)[..., -1]

    def multipliers(self, op: Node) -> tuple[Multiplier, Multiplier]:
        """From the features to the state, and from the totals to the result."""
        state_scale = op.input("state").scale
        return (
            Multiplier.of(op.input().scale * op.input("weights_feature").scale / state_scale),
            Multiplier.of(state_scale * op.input("weights_time").scale / op.output().scale),
        )

    def draw(self, draw: Draw) -> Instance:
        """The three runs of a case fill only the last three places of the memory."""
        batch, depth = draw.input_shape(2, 2)
        units, memory, rank = draw.size(most=65), draw.size(most=33), draw.option("rank", (1, 2, 3, 4), (4, 3, 1, 1))
        options = drawn_float_options(draw, *(["RELU"] if draw.is_quantized else any_activation(draw)))
        # Without a bias, a sum can be a zero of either sign.
        has_bias = options[fused_activation.OPTION] == "SIGN_BIT" or not draw.chance(0.15)
        operands = [
            drawn_input(draw, (batch, depth)),
            Operand((units * rank, depth)),
            Operand((units * rank, memory)),
            Operand((units,), domain=Domain(-0.5, 0.5)) if has_bias else None,
            Operand((batch, units * rank * memory)),
        ]
        return Instance(drawn_storage(draw, operands), options | {"rank": rank})

    def shrink(self, op: Node) -> Iterable[Change]:
        (filters, memory), rank = op.input("weights_time").shape, op.options["rank"]
        yield from (_resized(op, less, rank, memory) for less in smaller_sizes(filters // rank))
        yield from (_resized(op, filters // rank, less, memory) for less in smaller_sizes(rank))
        yield from (_resized(op, filters // rank, rank, less) for less in smaller_sizes(memory))


def _resized(op: Node, units: int, rank: int, memory: int) -> Change:
    (batch, depth), filters = op.input().shape, units * rank
    shapes = (filters, depth), (filters, memory), (units,), (batch, filters * memory)
    return Change(dict(enumerate(shapes, 1)), options={"rank": rank})
