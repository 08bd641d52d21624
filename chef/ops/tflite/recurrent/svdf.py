"""SVDF: a low-rank filter over time, whose state holds the latest outputs of its feature filters."""

from collections.abc import Iterable

import numpy as np

from chef.arithmetics.common import fused_activation, overflow
from chef.arithmetics.view import Parameters
from chef.errors import Invalid
from chef.model.types import FLOAT32, INT8, INT16, INT32, Array, Shape, TensorType
from chef.ops.base import Kernel, Node, OpChef
from chef.ops.common.checks import require_least_rank, require_rank, require_scales, require_shape
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.encodings import Encoding, Encodings
from chef.ops.registry import register
from chef.ops.roles import Domain, bias, state, weights
from chef.ops.shrinking import Change
from chef.ops.tflite.recurrent import floats
from chef.ops.tflite.recurrent.drawn import (
    any_activation,
    drawn_float_options,
    drawn_input,
    drawn_storage,
    smaller_sizes,
)
from chef.ops.tflite.recurrent.integers import Multiplier, exact_product, float32_ratio, largest_raised_sum, saturate
from chef.ops.tflite.recurrent.layer import check_float_or_hybrid, hybrid_version, warn_of_empty, warn_of_fixed_state


@register
class SVDF(OpChef):
    """Filters the input, remembers the results, weighs them over time, and sums each `rank` filters into a unit."""

    operands = ("input", weights("weights_feature"), weights("weights_time"), bias(), state("state"))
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
        offsets, wanted = op.optional("bias"), memory.scale * time.scale
        if op.arithmetic == "tflm" and offsets and not abs(offsets.scale - wanted) < 1e-5:
            op.warn(f"TFLM refuses {offsets} unless its scale is {wanted:.6g}, not {offsets.scale:.6g}", "refused")
        if op.arithmetic == "litert" and op.input("state").type == INT8:
            op.warn("LiteRT misreads an int8 state and weights_time; chef computes as TFLM does", "miscomputed")
        elif op.arithmetic == "litert" and (activation := op.options[fused_activation.OPTION]) != "RELU":
            op.warn(f"LiteRT refuses the int8 form with {activation}: it needs RELU, and applies none", "refused")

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
        warn_of_empty(op, "state")
        return batch, filters // rank

    def version(self, op: Node) -> int:
        return 3 if op.input().type == INT8 else hybrid_version(op, 2, 4, weights=1)

    def multiply_adds(self, op: Node) -> int:
        return require_least_rank(op, 0, 1)[0] * (op.input("weights_feature").size + op.input("weights_time").size)

    def kernel_parameters(self, op: Node) -> Parameters:
        if op.input().type != INT8:
            return {}
        feature, time = _multipliers(op)
        offsets = {"input_offset": -op.input().zero_point, "output_offset": op.output().zero_point}
        parameters: Parameters = {**feature.named("feature"), **time.named("time"), **offsets}
        parameters["state_offset"] = _state_zero_point(op)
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

    def prepare(self, op: Node) -> Kernel:
        return _integer_kernel(op) if op.input().type == INT8 else _float_kernel(op)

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


def _remember(state: Array, features: Array, memory: int) -> Array:
    """Each filter drops its oldest value. Returns the new state as [batch, filters, memory]."""
    history = np.concatenate([state.reshape(*features.shape, memory)[..., 1:], features[..., None]], axis=-1)
    state[...] = history.reshape(state.shape)
    return history


def _units(op: Node, history: Array, weights_time: Array) -> Array:
    return np.einsum("bfm,fm->bf", history, weights_time).reshape(*op.output().shape, op.options["rank"]).sum(axis=-1)


def _float_kernel(op: Node) -> Kernel:
    filtered, weights_time = floats.product(op, ["weights_feature"]), floats.real_weights(op, "weights_time")
    offsets = op.value("bias") if op.optional("bias") else np.float32(0)
    activation = fused_activation.function(op)

    def run(x: Array, _feature: Array, _time: Array, _bias: Array | None, state: Array) -> Array:
        history = _remember(state, filtered(x), weights_time.shape[1])
        return activation(_units(op, history, weights_time) + offsets)

    return run


def _multipliers(op: Node) -> tuple[Multiplier, Multiplier]:
    """From the feature products to the state, and from the time products to the output."""
    state_scale = op.input("state").scale
    return (
        Multiplier.of(float32_ratio(op.input().scale, op.input("weights_feature").scale, state_scale)),
        Multiplier.of(float32_ratio(state_scale, op.input("weights_time").scale, op.output().scale)),
    )


def _state_zero_point(op: Node) -> int:
    """LiteRT's kernel passes over it."""
    return op.input("state").zero_point if op.arithmetic == "tflm" or op.input("state").type == INT8 else 0


def _integer_kernel(op: Node) -> Kernel:
    """Neither runtime applies the activation: a RELU is left to the range of the output."""
    filtered = exact_product(op.value("weights_feature"), op.input().zero_point)
    weights_time = op.value("weights_time").astype(np.int64)
    offsets = op.value("bias") if op.optional("bias") else 0
    to_state, to_output = _multipliers(op)
    zero_point, bits = _state_zero_point(op), op.input("state").type.bits

    def run(x: Array, _feature: Array, _time: Array, _bias: Array | None, state: Array) -> Array:
        # TFLM adds the zero point after it saturates, so the sum may wrap.
        features = (saturate(to_state(filtered(x)), bits) + zero_point).astype(state.dtype)
        history = _remember(state, features, weights_time.shape[1]).astype(np.int64) - zero_point
        steps = to_output(_units(op, history, weights_time) + offsets)
        return saturate(steps + op.output().zero_point, 8).astype(np.int8)

    return run
