"""The attention of LiteRT's GenAI ops."""

import math
from collections.abc import Sequence

import numpy as np

from chef import limits
from chef.errors import Invalid
from chef.model.types import FLOAT32, Array, Shape
from chef.ops.base import Kernel, Node
from chef.ops.common.checks import common_shape, require_rank
from chef.ops.custom.numeric_options import NumericOptions
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.registry import register
from chef.ops.roles import Domain


def _grouped_product(rows: Array, matrices: Array) -> Array:
    """[batch, heads, tokens, m] times [batch, groups, m, n], where neighbouring heads share a matrix."""
    batch, heads, tokens, depth = rows.shape
    groups = matrices.shape[1]
    products = rows.reshape(batch, groups, heads // groups * tokens, depth) @ matrices
    return products.reshape(batch, heads, tokens, matrices.shape[3])


@register
class ScaledDotProductAttention(NumericOptions):
    """Attention of a query [batch, tokens, heads, depth] to keys and values [batch, entries, groups, depth]."""

    name = "odml.scaled_dot_product_attention"
    operands = ("query", "key", "value", "mask?")
    operand_types = dict.fromkeys(("key", "value", "mask"), (FLOAT32,))
    option_types = {"scale": float, "logit_cap": float}
    frequency = 0.2

    def definition(self, op: Node, query: Array, key: Array, value: Array, mask: Array | None) -> Array:
        """Head h is in the group g = floor(h / (heads / groups)). One group is multi-query attention. In float32:

        logit[b, h, t, s] = sum over d of (query[b, t, h, d] * scale) * key[b, s, g, d]

        result[b, t, h, d] = sum over s of softmax(cap(logit) + mask)[b, h, t, s] * value[b, s, g, d]

        The softmax runs along s, and the mask is broadcast. Unless `scale` is positive, it is 1 / sqrt(depth).
        cap(v) = tanh(v / logit_cap) * logit_cap if `logit_cap` is positive, and else v. Keys and values with a batch
        of 1 serve every batch, and the values may have a depth of their own.

        Upstream: SDPAEval in experimental/genai/sdpa.cc, and for the cap VisitDotAttentionNode in xnnpack_delegate.cc.
        """
        return _grouped_product(self.shares(op, query, key, mask), value.swapaxes(1, 2)).swapaxes(1, 2)

    def logits(self, op: Node, query: Array, key: Array) -> Array:
        stated = self.number(op, "scale")
        scale = np.float32(stated if stated > 0 else 1 / math.sqrt(query.shape[3]))
        return _grouped_product((query * scale).swapaxes(1, 2), key.transpose(0, 2, 3, 1))

    def shares(self, op: Node, query: Array, key: Array, mask: Array | None) -> Array:
        logits = self.logits(op, query, key)
        if (cap := np.float32(self.number(op, "logit_cap"))) > 0:
            logits = np.tanh(logits / cap) * cap
        if mask is not None:
            logits += mask
        powers = np.exp(logits - logits.max(-1, keepdims=True))
        return powers / powers.sum(-1, keepdims=True)

    def check(self, op: Node) -> None:
        super().check(op)
        for name in self.option_types:
            self.number(op, name)

    def logits_shape(self, op: Node) -> Shape:
        batch, tokens, heads, _ = require_rank(op, "query", 4)
        return batch, heads, tokens, require_rank(op, "key", 4)[1]

    def shapes(self, op: Node) -> Shape:
        (batch, tokens, heads, depth), keys, values = (require_rank(op, position, 4) for position in range(3))
        query, key, value = op.inputs[:3]
        if not key.size:
            raise Invalid(f"{key} is empty", operand="key")
        if keys[0] not in (1, batch) or heads % keys[2] or keys[3] != depth:
            form = f"[{batch}, entries, a divisor of {heads}, {depth}]"
            raise Invalid(f"{key} must have the shape {form} to suit {query}", operand="key")
        if values[:3] != keys[:3]:
            raise Invalid(f"{value} and {key} may differ only along their last axis", operand="value")
        logits = self.logits_shape(op)
        if (mask := op.optional("mask")) and common_shape(mask.shape, logits) != logits:
            meaning = "[batch, heads, tokens, entries]"
            raise Invalid(f"{mask} must broadcast to {list(logits)}, which is {meaning}", operand="mask")
        return batch, tokens, heads, values[3]

    def prepare(self, op: Node) -> Kernel:
        limits.check_tensor_bytes(math.prod(self.logits_shape(op)) * 4, "the tensor of its logits")
        return super().prepare(op)

    def multiply_adds(self, op: Node) -> int:
        return math.prod(self.logits_shape(op)) * (op.input("key").shape[3] + require_rank(op, "value", 4)[3])

    def magnitudes(self, op: Node, operands: Sequence[Array], result: Array) -> Array:
        """An error in a logit is a share of its terms, and moves the result by that share of the value's distance."""
        (query, key, value), mask = operands[:3], operands[3] if len(operands) > 3 else None
        shares = self.shares(op, query, key, mask)
        terms = 1 + self.logits(op, np.abs(query), np.abs(key)) + (0 if mask is None else np.abs(mask))
        errors = np.where(shares > 0, shares * terms, 0)  # a mask may be infinite
        distances = _grouped_product(errors, np.abs(value).swapaxes(1, 2))
        return distances.swapaxes(1, 2) + errors.sum(-1, keepdims=True).swapaxes(1, 2) * np.abs(result)

    def draw(self, draw: Draw) -> Instance:
        """One instance in five has a form that XNNPACK computes, and LiteRT's own kernel does not."""
        query = draw.flowing or (draw.size(most=3), draw.choice((1, draw.size(2, 17))), draw.size(most=9), draw.size())
        draw.require(len(query) == 4)
        batch, tokens, heads, depth = query
        rare = draw.choice(("", "groups", "cap", "no mask", "short mask"), (24, 2, 2, 1, 1))
        divisors = [count for count in range(1, heads + 1) if not heads % count]
        groups, entries = draw.choice(divisors) if tokens == 1 or rare == "groups" else 1, draw.size(2, 65)
        key = (batch if groups > 1 and draw.chance(0.8) else 1, entries, groups, depth)
        value = (*key[:3], draw.size(most=33) if not rare and draw.chance(0.1) else depth)
        mask = (*(draw.choice((1, size)) for size in (batch, heads, tokens)), entries)
        reach = Domain(-2, 2)  # so that no one entry takes all the attention
        operands = [Operand(query, constant=False), Operand(key, domain=reach), Operand(value)]
        if rare != "no mask":
            operands.append(Operand(mask[draw.integer(1, 3) :] if rare == "short mask" else mask, domain=reach))
        options = {"scale": draw.real(0.05, 1)} if draw.chance() else {}
        if draw.flowing:  # others may read the query, which LiteRT scales in its place
            options["scale"] = 1
        if rare == "cap":
            options["logit_cap"] = draw.real(0.5, 8)
        return Instance(operands, options, tolerated=["refused", "miscomputed"] if rare else ())
