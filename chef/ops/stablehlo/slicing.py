"""StableHLO's ops that read or replace a block of a tensor."""

from collections.abc import Iterable, Sequence

from chef.errors import Invalid, count
from chef.model.types import INT32, INT64, Array, Shape
from chef.ops.base import Node
from chef.ops.common.checks import INTEGERS, require_rank, same_type
from chef.ops.common.drawn_movement import drawn_block
from chef.ops.common.movement import replaced
from chef.ops.drawing import Draw, Instance, Operand, given
from chef.ops.registry import register
from chef.ops.roles import Domain, setting
from chef.ops.shrinking import Change
from chef.ops.stablehlo.movement import Mover
from chef.ops.stablehlo.options import sized_list


@register
class StablehloSlice(Mover):
    """The block from `start_indices` up to `limit_indices`, in steps of `strides`."""

    keeps_order = True

    def slices(self, op: Node) -> tuple[slice, ...]:
        x = op.input()
        starts, limits = (sized_list(op, name, x.rank, least=0) for name in ("start_indices", "limit_indices"))
        if not all(start <= limit <= size for start, limit, size in zip(starts, limits, x.shape)):
            problem = f"limit_indices is {limits}, and must lie between start_indices, {starts}, and the shape of {x}"
            raise Invalid(problem, option="limit_indices")
        return tuple(map(slice, starts, limits, sized_list(op, "strides", x.rank, least=1, default=1)))

    def shapes(self, op: Node) -> Shape:
        return tuple(len(range(size)[each]) for size, each in zip(op.input().shape, self.slices(op)))

    def definition(self, op: Node, x: Array) -> Array:
        """result[i] = input[start_indices + i * strides], for each i that stays below `limit_indices`. No index is
        negative or clamped. Without `strides`, each is 1.

        Upstream: stablehlo.slice in the StableHLO specification.
        """
        return x[self.slices(op)].copy()

    def draw(self, draw: Draw) -> Instance:
        shape, block = drawn_block(draw)
        starts = [draw.integer(0, whole - part) for whole, part in zip(shape, block)]
        options = {"start_indices": tuple(starts), "limit_indices": tuple(map(sum, zip(starts, block)))}
        return Instance(
            [Operand(shape)], options | {"strides": tuple(draw.choice((1, 2, 3), (5, 2, 1)) for _ in shape)}
        )

    def refit(self, op: Node, before: Node) -> Iterable[Change]:
        shape = op.input().shape
        limits = tuple(map(min, op.options["limit_indices"], shape))
        starts = tuple(min(start, max(limit - 1, 0)) for start, limit in zip(op.options["start_indices"], limits))
        yield Change(options={"start_indices": starts, "limit_indices": limits})


class DynamicBlock(Mover):
    """Its last operands are scalars, which say where the block starts in each dimension."""

    operand_types = {"starts": INTEGERS}

    def sizes(self, op: Node) -> Shape:
        """Of the block."""
        raise NotImplementedError

    def check_starts(self, op: Node) -> None:
        x, positions = op.input(), range(op.position("starts"), len(op.operands))
        if len(positions) != x.rank:
            raise Invalid(f"it has {count(len(positions), 'start')}, and {x} needs a scalar for each dimension")
        for position in positions:
            require_rank(op, position, 0)
            same_type(op.input("starts"), op.input(position))

    def block(self, op: Node, starts: Sequence[Array]) -> tuple[slice, ...]:
        sizes = self.sizes(op)
        held = (min(max(int(start), 0), whole - part) for start, part, whole in zip(starts, sizes, op.input().shape))
        return tuple(slice(start, start + part) for start, part in zip(held, sizes))

    def domain(self, op: Node, position: int) -> Domain | None:
        rooms = [whole - part for whole, part in zip(op.input().shape, self.sizes(op))]
        dim = position - op.position("starts")
        return Domain(0, rooms[dim]) if 0 <= dim < len(rooms) else None

    def shrink(self, op: Node) -> Iterable[Change]:
        for dim, size in enumerate(op.input().shape):
            if size == 1:
                yield self.without_dimension(op, dim)._replace(without=(op.position("starts") + dim,))

    def without_dimension(self, op: Node, dim: int) -> Change:
        raise NotImplementedError


def _drawn_starts(draw: Draw, shape: Shape, block: Shape) -> list[Operand]:
    """Now and then out of range, to either side."""
    kind, excess = draw.choice([INT32, INT64, *INTEGERS], [12, 4] + [1] * len(INTEGERS)), draw.choice((0, 3), (2, 1))
    low, high = kind.range
    starts = (draw.integer(max(low, -excess), min(high, whole - part + excess)) for whole, part in zip(shape, block))
    return [given(start, kind, constant=not draw.chance()) for start in starts]


@register
class StablehloDynamicSlice(DynamicBlock):
    """A block of `slice_sizes`. Its start is a scalar operand for each dimension, and is clamped so that it fits."""

    operands = ("input", setting("starts?*"))
    keeps_order = True

    def sizes(self, op: Node) -> Shape:
        x = op.input()
        sizes = sized_list(op, "slice_sizes", x.rank, least=0)
        if any(part > whole for part, whole in zip(sizes, x.shape)):
            raise Invalid(f"slice_sizes is {sizes}, which does not fit in {x}", option="slice_sizes")
        return tuple(sizes)

    def shapes(self, op: Node) -> Shape:
        self.check_starts(op)
        return self.sizes(op)

    def definition(self, op: Node, x: Array, *starts: Array) -> Array:
        """result[i] = input[start + i]. In each dimension, start is its operand, held between 0 and the size of the
        input less that in `slice_sizes`. The starts have one type, which may be any integer.

        Upstream: stablehlo.dynamic_slice in the StableHLO specification.
        """
        return x[self.block(op, starts)].copy()

    def draw(self, draw: Draw) -> Instance:
        shape, block = drawn_block(draw)
        return Instance([Operand(shape), *_drawn_starts(draw, shape, block)], {"slice_sizes": block})

    def without_dimension(self, op: Node, dim: int) -> Change:
        return Change({0: replaced(op.input().shape, dim)}, options={"slice_sizes": replaced(self.sizes(op), dim)})


@register
class StablehloDynamicUpdateSlice(DynamicBlock):
    """The input with a block replaced by `update`. Its start is as in StablehloDynamicSlice."""

    operands = ("input", "update", setting("starts?*"))

    def sizes(self, op: Node) -> Shape:
        x, update = op.input(), op.input("update")
        if update.rank != x.rank or any(part > whole for part, whole in zip(update.shape, x.shape)):
            raise Invalid(f"{update} does not fit in {x}", operand="update")
        return update.shape

    def shapes(self, op: Node) -> Shape:
        self.check_starts(op)
        self.sizes(op)
        return op.input().shape

    def definition(self, op: Node, x: Array, update: Array, *starts: Array) -> Array:
        """result[start + i] = update[i], and the input everywhere else. In each dimension, start is its operand, held
        between 0 and the size of the input less that of the update. The starts have one type, which may be any integer.

        Upstream: stablehlo.dynamic_update_slice in the StableHLO specification.
        """
        result = x.copy()
        result[self.block(op, starts)] = update
        return result

    def draw(self, draw: Draw) -> Instance:
        shape, block = drawn_block(draw)
        return Instance([Operand(shape), Operand(block), *_drawn_starts(draw, shape, block)])

    def without_dimension(self, op: Node, dim: int) -> Change:
        return Change({position: replaced(op.input(position).shape, dim) for position in (0, 1)})
