"""LiteRT's limits for its GenAI ops, which a resolver has once GenAIOpsRegisterer has added them."""

from functools import lru_cache

from chef.arithmetics.declarations import limit
from chef.arithmetics.view import Op
from chef.formats.flatbuffer import flex
from chef.model import Operator, Tensor

ATTENTION = "Custom/odml.scaled_dot_product_attention"


def _what_follows(op: Op) -> tuple[list[Operator], list[Tensor | None]]:
    """The later operators of its graph, and the graph's outputs."""
    for graph in op.model.subgraphs:
        if op.operator in graph.operators:
            return graph.operators[graph.operators.index(op.operator) + 1 :], [*graph.outputs]
    return [], []


@limit(ATTENTION, needs_shapes=True)
def attention_forms(op: Op) -> None:
    """Needs a mask of rank 4, and with one group keys with a batch of 1.

    With several groups, it gives wrong values for more than one token. It ignores `logit_cap`.
    """
    query, key, mask = op.input("query"), op.input("key"), op.optional("mask")
    batch, entries, groups, _ = key.shape
    if not mask or mask.rank != 4:
        op.warn("LiteRT's own kernel needs a mask of rank 4", "refused")
    elif groups == 1 and batch > 1:
        op.warn(f"LiteRT's own kernel refuses {key}, which has one group and several batches", "refused")
    elif min(groups, query.shape[1], entries) > 1:
        op.warn(f"with {groups} groups, LiteRT's own kernel mixes up the tokens of {query}", "miscomputed")
    elif op.chef.number(op, "logit_cap") > 0:
        op.warn("LiteRT's own kernel ignores its logit_cap", "miscomputed")


@limit(ATTENTION)
def attention_memory(op: Op) -> None:
    """Multiplies the query by the scale in its place, so that all later uses of that memory are wrong.

    The result keeps its declared shape if the operands are resized.
    """
    query, *others = op.operator.inputs
    later, outputs = _what_follows(op)
    uses = [*others, *outputs, *(tensor for operator in later for tensor in operator.inputs)]
    if query and (query.is_constant or query in uses) and op.chef.number(op, "scale") != 1:
        op.warn(f"LiteRT's own kernel overwrites {query}, which is used again", "miscomputed")
    if query and -1 in query.shape_signature:
        op.warn(f"LiteRT's own kernel does not resize its result along with {query}", "miscomputed")


@lru_cache(maxsize=1024)
def _layer(payload: bytes) -> object:
    return (flex.decode(payload) or {}).get("layer_index", 0)


@limit("Custom/odml.update_kv_cache")
def shared_layer(op: Op) -> None:
    """Its results are the caches themselves, which a later operator for the same layer changes."""
    payloads = {bytes(later.custom_options) for later in _what_follows(op)[0] if later.custom_code == op.chef.name}
    if _layer(bytes(op.operator.custom_options)) in map(_layer, payloads):
        op.warn("a later operator has the same layer_index, and in LiteRT changes its results", "miscomputed")
