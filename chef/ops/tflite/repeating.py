"""Ops that repeat a tensor."""

import numpy as np

from chef.errors import Invalid
from chef.model.types import BOOL, COMPLEX128, FLOAT16, INT8, INT16, STRING, Array, Shape
from chef.ops.base import Node
from chef.ops.common.checks import FLOAT8, INDEX, WORDS, require_rank, sizes
from chef.ops.common.drawn import index_type
from chef.ops.common.drawn_movement import (
    drawn_growth,
    drawn_setting,
    input_shape_with_ones,
)
from chef.ops.common.movement import Movement, declared_shape, exactly, wanted_shape
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.registry import register
from chef.ops.roles import Domain, setting


@register
class BroadcastTo(Movement):
    """Repeats the input along new leading axes and axes of size 1, to the given shape."""

    operands = ("input", setting("shape"))
    accepts = (*WORDS, COMPLEX128)
    operand_types = {"shape": INDEX}
    versions = {INT8: 3, INT16: 3, **dict.fromkeys(FLOAT8, 4)}
    keeps_order = True

    def version(self, op: Node) -> int:
        return max(super().version(op), 2)  # LiteRT refuses version 1, which had another builtin code

    def shapes(self, op: Node) -> Shape:
        x, shape = op.input(), sizes(op, "shape")
        if x.rank > len(shape) or any(size not in (1, wanted) for size, wanted in zip(x.shape[::-1], shape[::-1])):
            raise Invalid(f"{x} does not broadcast to {list(shape)}", operand="shape")
        return shape

    def definition(self, op: Node, x: Array, shape: Array) -> Array:
        """result[i] = input[j], where the last axes of both are paired, and j is i with 0 for each input axis of size
        1.

        Upstream: reference_ops::BroadcastTo.
        """
        return np.full(op.output().shape, x)

    def setting_domain(self, op: Node, name: str) -> Domain | None:
        x, rank = op.input(), op.length("shape")
        return exactly(declared_shape(op, rank) or (2,) * (rank - x.rank) + x.shape)

    def draw(self, draw: Draw) -> Instance:
        shape = input_shape_with_ones(draw)
        new_axes = draw.choice(range(min(3, draw.max_rank - len(shape)) + 1), (5, 4, 1, 0.5))
        wanted = [draw.size() if size == 1 and draw.chance(0.7) else size for size in (1,) * new_axes + shape]
        return Instance([Operand(shape), drawn_setting(draw, wanted, index_type(draw))])


@register
class Tile(Movement):
    """Repeats the whole input multiples[i] times along axis i."""

    operands = ("input", setting("multiples"))
    accepts = (*WORDS, STRING)
    operand_types = {"multiples": INDEX}
    versions = {STRING: 2, INT8: 3}
    keeps_order = True

    def shapes(self, op: Node) -> Shape:
        shape = op.input().shape
        return tuple(size * times for size, times in zip(shape, sizes(op, "multiples", len(shape))))

    def definition(self, op: Node, x: Array, multiples: Array) -> Array:
        """result[i0, i1, ...] = input[i0 mod n0, i1 mod n1, ...], for an input of the shape [n0, n1, ...].

        Upstream: tile::Tile.
        """
        result = op.output()
        return np.tile(x, multiples.ravel().tolist()) if result.size else np.empty(result.shape, x.dtype)

    def setting_domain(self, op: Node, name: str) -> Domain | None:
        return exactly([max(after // max(before, 1), 1) for before, after in zip(op.input().shape, wanted_shape(op))])

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(may_be_empty=True)
        multiples = [draw.size(2, 33 if draw.chance(0.4) else 3) if grows else 1 for grows in drawn_growth(draw, shape)]
        if shape and draw.chance(draw.empty_share):
            multiples[draw.below(len(shape))] = 0
        return Instance([Operand(shape), drawn_setting(draw, multiples, index_type(draw))])


@register
class Fill(Movement):
    """A tensor of the given shape with one value everywhere."""

    operands = (setting("dims"), "value")
    lead = 1
    accepts = (*WORDS, STRING)
    operand_types = {"dims": (*INDEX, INT8, INT16)}
    versions = {BOOL: 2, STRING: 2, INT8: 3, INT16: 3, FLOAT16: 4, **dict.fromkeys(FLOAT8, 5)}
    frequency = 0.2

    def shapes(self, op: Node) -> Shape:
        require_rank(op, "value", 0)
        return sizes(op, "dims")

    def definition(self, op: Node, dims: Array, value: Array) -> Array:
        """result[i] = value, in the shape `dims`.

        Upstream: reference_ops::Fill.
        """
        return np.full(dims.tolist(), value)

    def setting_domain(self, op: Node, name: str) -> Domain | None:
        shape = declared_shape(op, op.input("dims").size)
        return Domain(1, 4) if shape is None else exactly(shape)

    def draw(self, draw: Draw) -> Instance:
        dims = drawn_setting(draw, draw.shape(may_be_empty=True), index_type(draw))
        return Instance([dims, Operand(draw.input_shape(0, 0))], is_dull=True)
