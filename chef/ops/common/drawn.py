"""Parts of a `draw` that ops of several families have."""

from typing import Any

from chef.arithmetics.common import fused_activation
from chef.model.types import INT32, INT64, Shape, TensorType
from chef.ops.drawing import Draw


def drawn_activation(draw: Draw) -> dict[str, Any]:
    name = fused_activation.OPTION
    return {name: draw.option(name, ["NONE", *fused_activation.CLAMPS], (5, 2, 2, 1))}


def index_type(draw: Draw, *others: TensorType) -> TensorType:
    return draw.choice([INT32, INT64, *others], [4, 2, *[1] * len(others)])


def broadcastable(draw: Draw, shape: Shape, count: int = 2) -> list[Shape]:
    """Shapes that broadcast together. One of them is `shape`, which another may pass in rank or where it has a 1."""
    if count == 1 or not draw.chance(0.65):
        return [shape] * count
    shapes = [_partner(draw, shape) for _ in range(count - 1)]
    shapes.insert(draw.choice(range(count), [3] + [2] * count), shape)
    return shapes


def _partner(draw: Draw, shape: Shape) -> Shape:
    kind = draw.choice(["scalar", "last axis", "any"], (2, 2, 7))
    if kind != "any":
        return shape[-1:] if kind == "last axis" else ()
    rank = draw.choice([len(shape), draw.integer(0, len(shape)), min(len(shape) + 1, draw.max_rank)], (5, 3, 1))
    sizes = (1, *shape)[len(shape) + 1 - rank :]
    return tuple(draw.integer(1, 3) if size == 1 else draw.choice([size, 1], (3, 2)) for size in sizes)
