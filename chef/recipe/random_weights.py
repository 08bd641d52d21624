"""Seeded fillers in place of learned weights, for a recipe that gives none away."""

from collections import defaultdict

import numpy as np

from chef import files
from chef.errors import ChefError, warn
from chef.model.graph import Model
from chef.model.tensor import Tensor
from chef.model.types import Array
from chef.ops.registry import chef_of
from chef.recipe.recipe import Recipe
from chef.recipe.saving import inline_files

Filler = tuple[str, list[str]]  # a tag and its arguments

_SAMPLE = 1 << 16  # values that a distribution is estimated from
_MOST_PLAIN_INTEGERS = 64  # more than shapes, axes and the like have


def random_fillers(model: Model) -> dict[Tensor, Filler]:
    kinds: dict[Tensor | None, set[str]] = defaultdict(set)
    for operator in model.operators():
        for position, tensor in enumerate(operator.inputs):
            kinds[tensor].add(chef_of(operator).role(position).kind)
    fillers = {}
    alike: dict[object, Filler] = {}  # many tensors may share one large buffer
    for tensor in (tensor for graph in model.subgraphs for tensor in graph.tensors):
        if tensor.buffer and _is_learned(tensor, kinds[tensor]):
            key = tensor.buffer, tensor.type, tensor.size > _SAMPLE or tensor
            fillers[tensor] = alike[key] = alike.get(key) or _like(tensor)
            files.release(tensor.buffer.data)
    return fillers


def take_in_the_rest(recipe: Recipe) -> None:
    """Make the recipe one file."""
    if size := inline_files(recipe):
        warn(
            f"{size:,} bytes of tables, metadata and custom payloads are kept as they are; see that they hold no secret"
        )


def _is_learned(tensor: Tensor, kinds: set[str]) -> bool:
    if "setting" in kinds or tensor.type.dtype.kind not in "iufc" or min(tensor.shape, default=1) < 1:
        return False
    if kinds & {"weights", "bias"}:
        return True
    # A single number beside data is an epsilon, an exponent or a bound.
    return tensor.size > (_MOST_PLAIN_INTEGERS if tensor.type.is_integer and not tensor.is_quantized else 1)


def _like(tensor: Tensor) -> Filler:
    try:
        values: Array = tensor.values().ravel()
    except ChefError:
        return "constant", ["0"]
    values = values[:: len(values) // _SAMPLE | 1].real
    values = values[np.isfinite(values)].astype(np.float64)
    if not values.any():
        return "constant", ["0"]
    low, high = values.min(), values.max()
    if len(values) > 1 and low == high:
        return "constant", [str(int(low)) if tensor.type.is_integer else f"{low:.3g}"]
    if tensor.type.is_float and len(values) > 1 and low >= 0:  # a variance or a divisor must stay positive
        return "uniform", [f"{low:.2g}", f"{min(high, 2 * values.mean()):.2g}"]
    # The statistics of a few values would spell them out, so they get one size and no mean.
    mean = values.mean() if len(values) > 8 or tensor.type.dtype.kind == "u" else 0.0
    deviation = np.sqrt(np.mean((values - mean) ** 2))
    return "gaussian", [f"{mean:.3g}" if len(values) > 8 else f"{mean:.1g}", f"{deviation:.2g}"]
