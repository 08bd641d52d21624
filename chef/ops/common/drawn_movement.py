"""Parts of a `draw` that the ops which move data share."""

import math
from collections.abc import Sequence

from chef.model.types import ArrayLike, Shape, TensorType
from chef.ops.drawing import Draw, Operand, given

# Kernels are written out for up to four or five parts, and keep those of other counts in arrays of a fixed length.
_PART_COUNTS = {2: 12, 1: 1, 3: 6, 4: 3, 5: 3, 6: 1.5, 7: 0.5, 9: 1, 11: 0.7, 17: 0.5}


def drawn_setting(draw: Draw, values: ArrayLike, kind: TensorType | None = None) -> Operand:
    """Now and then an input, for which a runtime puts off its planning until the run."""
    is_fed = not draw.is_sweep and draw.chance(0.06 if draw.flowing is None else 0.02)
    return given(values, kind, constant=not is_fed)


def drawn_single(draw: Draw) -> Shape:
    """The shape of an operand that has one value."""
    return (1,) if draw.chance(0.25) else ()


def drawn_axis_operand(draw: Draw, axis: int, rank: int, kind: TensorType | None = None) -> Operand:
    return drawn_setting(draw, draw.maybe_negative(axis, rank), kind)._replace(shape=drawn_single(draw))


def some_negative(draw: Draw, axes: Sequence[int], rank: int) -> list[int]:
    """Most lists have none, however long they are."""
    return [axis - rank * draw.chance() for axis in axes] if draw.chance(0.25) else list(axes)


def drawn_part_count(draw: Draw) -> int:
    return draw.choice([*_PART_COUNTS], [*_PART_COUNTS.values()])


def input_shape_with_ones(draw: Draw) -> Shape:
    if draw.flowing is not None:
        return draw.input_shape()
    shape = list(draw.shape(0, 4, may_be_empty=True))
    for _ in range(min(draw.choice((1, 0, 2), (3, 2, 2)), draw.max_rank - len(shape))):
        shape.insert(draw.integer(0, len(shape)), 1)
    return tuple(shape)


def drawn_block(draw: Draw, least_rank: int = 0) -> tuple[Shape, Shape]:
    """The shape of the input, and of a block in it. Either may be the one whose sizes lean to the edges."""
    shape = draw.input_shape(least_rank, may_be_empty=True)
    if draw.flowing is None and draw.chance(0.7):
        return tuple(size + draw.choice((0, 1, 2, 3), (len(shape), 2, 1, 1)) for size in shape), shape
    return shape, tuple(draw.integer(1, size) if size and draw.chance(0.55) else size for size in shape)


def drawn_growth(draw: Draw, shape: Shape) -> list[bool]:
    """Whether each axis grows. Nearly always one does, and seldom so many that the result is large."""
    surely = draw.below(len(shape)) if shape and (draw.is_sweep or draw.chance(0.97)) else None
    return [axis == surely or draw.chance(1.2 / max(len(shape), 2)) for axis in range(len(shape))]


def divisors(number: int) -> list[int]:
    small = [divisor for divisor in range(1, math.isqrt(number) + 1) if number % divisor == 0]
    return sorted({*small, *(number // divisor for divisor in small)})


def regrouped(draw: Draw, shape: Shape) -> list[int]:
    """Sizes with the same product. Networks mostly keep the channels, and regroup the other axes."""
    if 0 in shape:
        return draw.permutation(shape)
    kept = shape[-1:] if len(shape) > 1 and draw.chance(0.4) else ()
    rest = math.prod(shape) // math.prod(kept)
    sizes = []
    for later in reversed(range(draw.rank(len(kept) + (rest > 1)) - len(kept))):
        sizes.append(draw.choice(divisors(rest)) if later else rest)
        rest //= sizes[-1]
    return [*draw.permutation(sizes), *kept]
