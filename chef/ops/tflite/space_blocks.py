"""Ops that move blocks of pixels to the channels or to the batch, and back."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from chef.errors import Invalid
from chef.model.types import FLOAT16, FLOAT32, INT8, INT16, UINT8, Array, Shape, TensorType
from chef.ops.base import Kernel, Node
from chef.ops.common.checks import COMMON, WORDS, require_rank, require_shape, sizes
from chef.ops.common.drawn_movement import (
    drawn_setting,
)
from chef.ops.common.movement import (
    Movement,
    declared_shape,
    exactly,
    margins,
    replaced,
    wanted_shape,
    zero_of,
)
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.registry import register
from chef.ops.roles import Domain, setting
from chef.ops.shrinking import Change


class _DepthBlocks(Movement):
    accepts: Sequence[TensorType] = tuple(kind for kind in COMMON if kind != INT16)
    versions = {INT8: 2}
    images = ("input",)

    def block_size(self, op: Node) -> int:
        if (block := op.options["block_size"]) < 1:
            raise Invalid(f"block_size is {block}, and must be 1 or more", option="block_size")
        return int(block)

    def multiples(self, block: int) -> Shape:
        """What each size of the input must be a multiple of."""
        raise NotImplementedError

    def draw(self, draw: Draw) -> Instance:
        block = draw.option("block_size", (2, 1, 3, 4, 5), (10, 1, 5, 2, 0.5))
        shape = draw.input_shape(4, 4, multiples=self.multiples(block), may_be_empty=True)
        return Instance([Operand(shape)], {"block_size": block})

    def shrink(self, op: Node) -> Iterator[Change]:
        """As many blocks, but smaller ones."""
        block = self.block_size(op)
        counts = np.floor_divide(op.input().shape, self.multiples(block))
        for smaller in range(1, block):
            yield Change({"input": tuple(counts * self.multiples(smaller))}, options={"block_size": smaller})


@register
class SpaceToDepth(_DepthBlocks):
    """Makes one pixel of each square of `block_size`, with the channels of its pixels row by row."""

    accepts = COMMON
    real_types = (FLOAT32, FLOAT16, INT8, UINT8)
    drawn_precisions = ("float32", "float16", "int8", "uint8", "int32", "int64")

    def check(self, op: Node) -> None:
        super().check(op)
        if op.input().type == INT16:
            op.warn(f"{op.arithmetic.runtime} refuses {op.input()}", "refused")

    def shapes(self, op: Node) -> Shape:
        (batch, height, width, depth), block = require_rank(op, "input", 4), self.block_size(op)
        if height % block or width % block:
            raise Invalid(f"the image {op.input()} does not split into squares of {block}", option="block_size")
        return batch, height // block, width // block, depth * block * block

    def definition(self, op: Node, x: Array) -> Array:
        """With B = block_size and C channels: result[n, h, w, (i * B + j) * C + c] = input[n, h * B + i, w * B + j, c].

        Stock runtimes refuse int16.

        Upstream: reference_ops::SpaceToDepth.
        """
        (batch, height, width, _), block = op.output().shape, self.block_size(op)
        return x.reshape(batch, height, block, width, block, x.shape[3]).swapaxes(2, 3).reshape(op.output().shape)

    def multiples(self, block: int) -> Shape:
        return 1, block, block, 1


@register
class DepthToSpace(_DepthBlocks):
    """Makes a square of `block_size` of each pixel, dealing out its channels row by row."""

    def shapes(self, op: Node) -> Shape:
        (batch, height, width, depth), block = require_rank(op, "input", 4), self.block_size(op)
        if depth % (block * block):
            raise Invalid(f"the channels of {op.input()} do not fill squares of {block}", option="block_size")
        return batch, height * block, width * block, depth // (block * block)

    def definition(self, op: Node, x: Array) -> Array:
        """With B = block_size and C channels in the result:
        result[n, h * B + i, w * B + j, c] = input[n, h, w, (i * B + j) * C + c].

        Upstream: reference_ops::DepthToSpace.
        """
        shape, block = op.output().shape, self.block_size(op)
        return x.reshape(*x.shape[:3], block, block, shape[3]).swapaxes(2, 3).reshape(shape)

    def multiples(self, block: int) -> Shape:
        return 1, 1, 1, block * block


class _BatchBlocks(Movement):
    """The operands are an image with one or two spatial axes, the block's sizes, and margins."""

    accepts = WORDS
    versions = {INT8: 2, INT16: 4}
    images = ("input",)

    def version(self, op: Node) -> int:
        return max(super().version(op), 1 if op.input().rank == 4 else 3)

    def geometry(self, op: Node) -> tuple[Shape, list[tuple[int, int]]]:
        """The block and the margins."""
        axes = len(require_rank(op, "input", 3, 4)) - 2
        require_shape(op, "block_shape", (axes,))
        return sizes(op, "block_shape", least=1), margins(op, 2, axes)

    def settings_between(self, op: Node, name: str, space: Shape, batches: Shape) -> Domain:
        """The block, or the margins, with which an image of the shape `space` becomes one of the shape `batches`."""
        axes = len(require_rank(op, "input", 3, 4)) - 2
        if op.input("block_shape").is_constant:
            block = np.array(sizes(op, "block_shape", axes))
        elif declared_shape(op, len(space)) is None:
            block = np.ones(axes, int)
        else:
            stated = [sum(pair) for pair in margins(op, 2, axes)] if op.input(2).is_constant else 0
            block = _least_block(np.add(space[1:-1], stated), batches[1:-1], batches[0] // max(space[0], 1))
        excess = np.maximum(block * batches[1:-1] - space[1:-1], 0)
        return exactly(block if name == "block_shape" else np.stack([excess // 2, excess - excess // 2], axis=1))


@register
class SpaceToBatchND(_BatchBlocks):
    """Pads an image with zeros, then makes a batch of the pixels at each place within a block."""

    operands = ("input", setting("block_shape"), setting("paddings"))
    moves_data = False

    def shapes(self, op: Node) -> Shape:
        block, paddings = self.geometry(op)
        batch, *space, depth = op.input().shape
        padded = [size + sum(pair) for size, pair in zip(space, paddings)]
        if any(size % step for size, step in zip(padded, block)):
            message = f"{op.input()}, padded to {padded}, does not split into blocks of {list(block)}"
            raise Invalid(message, operand="block_shape")
        return batch * math.prod(block), *(size // step for size, step in zip(padded, block)), depth

    def definition(self, op: Node, x: Array, block_shape: Array, paddings: Array) -> Array:
        """With a block [A, B] and a batch of N:
        result[(i * B + j) * N + n, h, w, c] = padded[n, h * A + i, w * B + j, c].

        The padding is z_result in int8, uint8 and int16, and else 0. An input of rank 3 has no width.

        Upstream: reference_ops::SpaceToBatchND.
        """
        return self.tiles(op).to_batch(x, zero_of(op.output()))

    def tiles(self, op: Node) -> "Tiles":
        return Tiles(op.input().shape[0], op.output().shape, *self.geometry(op))

    def prepare(self, op: Node) -> Kernel:
        zero_of(op.output())  # refuses a zero point that the type cannot hold
        return super().prepare(op)

    def setting_domain(self, op: Node, name: str) -> Domain | None:
        return self.settings_between(op, name, op.input().shape, wanted_shape(op))

    def draw(self, draw: Draw) -> Instance:
        block, is_padded = _drawn_block_shape(draw), draw.chance(0.75)
        rank, multiples = len(block) + 2, () if is_padded else (1, *block, 1)
        shape = draw.input_shape(rank, rank, multiples=multiples, may_be_empty=True)
        paddings = []
        for size, step in zip(shape[1:], block):
            before, spare = (draw.integer(0, step + 1), step * draw.chance(0.2)) if is_padded else (0, 0)
            paddings.append((before, -(before + size) % step + spare))
        return Instance([Operand(shape), drawn_setting(draw, block), drawn_setting(draw, paddings)])

    def refit(self, op: Node, before: Node) -> Iterator[Change]:
        """The padding after each axis fills its last block."""
        if op.input().rank == before.input().rank:
            axes = zip(op.input().shape[1:], *self.geometry(op))
            yield Change(values={"paddings": [(first, -(first + size) % step) for size, step, (first, _) in axes]})


@register
class BatchToSpaceND(_BatchBlocks):
    """Interleaves the images of a batch into blocks of pixels, then crops the result."""

    operands = ("input", setting("block_shape"), setting("crops"))

    def shapes(self, op: Node) -> Shape:
        block, crops = self.geometry(op)
        batch, *space, depth = op.input().shape
        if batch % math.prod(block):
            raise Invalid(f"the batch of {op.input()} does not fill blocks of {list(block)}", operand="block_shape")
        whole = [size * step for size, step in zip(space, block)]
        if any(sum(pair) > size for size, pair in zip(whole, crops)):
            raise Invalid(f"the crops {[*map(list, crops)]} are more than an image of {whole}", operand="crops")
        return batch // math.prod(block), *(size - sum(pair) for size, pair in zip(whole, crops)), depth

    def definition(self, op: Node, x: Array, block_shape: Array, crops: Array) -> Array:
        """With a block [A, B] and a batch of N in the result:
        whole[n, h * A + i, w * B + j, c] = input[(i * B + j) * N + n, h, w, c].

        The result is that image without the rows and columns that `crops` takes from either end. An input of rank 3 has
        no width.

        Upstream: reference_ops::BatchToSpaceND.
        """
        return self.tiles(op).to_space(x)

    def tiles(self, op: Node) -> "Tiles":
        return Tiles(op.output().shape[0], op.input().shape, *self.geometry(op))

    def setting_domain(self, op: Node, name: str) -> Domain | None:
        return self.settings_between(op, name, wanted_shape(op), op.input().shape)

    def draw(self, draw: Draw) -> Instance:
        block, is_cropped = _drawn_block_shape(draw), draw.chance(0.75)
        rank = len(block) + 2
        shape = draw.input_shape(rank, rank, multiples=(math.prod(block), *[1] * (rank - 1)), may_be_empty=True)
        crops = []
        for size, step in zip(shape[1:], block):
            total = draw.integer(0, min(max(size * step - 1, 0), 2 * step + 1)) if is_cropped else 0
            before = draw.integer(0, total)
            crops.append((before, total - before))
        return Instance([Operand(shape), drawn_setting(draw, block), drawn_setting(draw, crops)])

    def shrink(self, op: Node) -> Iterator[Change]:
        """A smaller block, with the batch that it needs."""
        (block, _), (batch, *rest) = self.geometry(op), op.input().shape
        for axis, step in enumerate(block):
            for smaller in range(1, step):
                yield Change(
                    {"input": (batch // step * smaller, *rest)}, {"block_shape": replaced(block, axis, smaller)}
                )


def _drawn_block_shape(draw: Draw) -> list[int]:
    rank = draw.choice((4, 3), (3, 1)) if draw.flowing is None else len(draw.input_shape(3, 4))
    return [draw.choice((2, 1, 3, 4), (5, 2, 3, 1)) for _ in range(rank - 2)]


def _least_block(space: Array, counts: Shape, pixels: int) -> Array:
    """A block of so many pixels, if there is one, of which `counts` cover the space."""
    least = np.maximum(-(-space // np.maximum(counts, 1)), 1)
    if len(least) == 1:
        return np.maximum(least, pixels)
    sides = [side for side in range(1, math.isqrt(pixels) + 1) if pixels % side == 0]
    blocks = [block for side in sides for block in ((side, pixels // side), (pixels // side, side))]
    return np.array(next((block for block in blocks if (least <= block).all()), least))


class Tiles:
    """How an image with margins relates to its batched form."""

    def __init__(self, batch: int, batched: Shape, block: Shape, edges: list[tuple[int, int]]) -> None:
        _, *counts, depth = batched
        space = [tiles * step for tiles, step in zip(counts, block)]
        self.image_shape, self.batched_shape = (batch, *space, depth), batched
        self.inside = (slice(None), *(slice(before, size - after) for size, (before, after) in zip(space, edges)))
        # Each spatial axis splits in two: which block, and where in it. The batched form starts with the latter.
        self.by_pixel = (batch, *chain.from_iterable(zip(counts, block)), depth)
        self.order = (2, 0, 1, 3) if len(block) == 1 else (2, 4, 0, 1, 3, 5)
        self.by_place = tuple(self.by_pixel[axis] for axis in self.order)
        self.order_back = tuple(map(self.order.index, sorted(self.order)))

    def to_batch(self, x: Array, fill: Array) -> Array:
        padded = np.full(self.image_shape, fill)
        padded[self.inside] = x
        return padded.reshape(self.by_pixel).transpose(self.order).reshape(self.batched_shape)

    def to_space(self, x: Array) -> Array:
        return x.reshape(self.by_place).transpose(self.order_back).reshape(self.image_shape)[self.inside]
