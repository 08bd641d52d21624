"""Values and scales for a `draw`, where the generator's own would be invalid, dull or never equal."""

from collections.abc import Iterable, Sequence

import numpy as np

from chef.model import Quantization
from chef.model.types import BOOL, FLOAT16, FLOAT32, INT8, INT16, UINT8, Array, Shape, TensorType
from chef.ops.drawing import Draw, Operand
from chef.ops.roles import Domain

# Where no domain is stated, the generator gives no larger plain integer to an op that computes with it.
_MODERATE = 1000
LARGEST_PRODUCT = 8  # of real `factors`


def integer_domain(draw: Draw, kind: TensorType, largest: int) -> Domain | None:
    """Of plain integers whose magnitude must not pass `largest`. Large ones show a kernel that drops bits."""
    if largest >= _MODERATE and not draw.chance(0.3):
        return None
    return Domain(max(-largest, kind.range[0]), min(largest, kind.range[1]))


def integer_quotient(draw: Draw, shapes: Sequence[Shape]) -> list[Operand]:
    """Mostly with small divisors, which leave a quotient. No dividend is the lowest value, which -1 would overflow."""
    largest = draw.type.range[1]
    most = draw.choice([9, 100, largest >> 4], (6, 1, 1))
    domains = integer_domain(draw, draw.type, largest), Domain(-most, most, nonzero=True)
    return [Operand(shape, domain=domain) for shape, domain in zip(shapes, domains)]


def summands(draw: Draw, shape: Shape, count: int) -> Operand:
    """Data of which any `count` have a sum that fits the type."""
    is_plain = draw.type.is_integer and not draw.is_quantized
    return Operand(shape, domain=integer_domain(draw, draw.type, draw.type.range[1] // count) if is_plain else None)


def factors(draw: Draw, shape: Shape, count: int) -> Operand:
    """Data of which any `count` have a product that fits the type. Real ones have a moderate product."""
    kind = draw.type
    if kind.is_integer and not draw.is_quantized:
        largest = min(int(kind.range[1] ** (1 / count)), draw.choice([5, _MODERATE]))
        return Operand(shape, domain=Domain(max(-largest, kind.range[0]), largest, nonzero=count > 3))
    largest = LARGEST_PRODUCT ** (1 / count)
    if draw.flowing is not None:
        return Operand(shape, domain=Domain(-largest, largest) if draw.is_quantized else None)
    return Operand(shape, values=signs(draw, shape) * largest ** multiples(draw, shape, 1 / 16, 16))


def multiples(draw: Draw, shape: Shape, step: float, most: int) -> Array:
    """Of `step`, up to `most` steps to either side of zero."""
    return draw.array(shape, -most, most) * step


def signs(draw: Draw, shape: Shape) -> Array:
    return draw.array(shape, 0, 1) * 2 - 1


def rarely_true(draw: Draw, shape: Shape, count: int) -> Array:
    """So that about half of all groups of `count` have a true value."""
    return draw.array(shape, 0, count * 3 // 2) == 0


def few_values(draw: Draw, count: int) -> Array:
    """Up to `count` neighbouring values of the data, to be repeated. Integers may differ in their high bits alone."""
    kind, steps = draw.type, draw.array((count,), -count, count)
    if kind == BOOL:
        return np.array([False, True])
    if kind.is_float or draw.is_quantized:
        return steps * draw.choice([0.25, 2**-10]) + draw.choice([0, 1, -1])
    low, high = kind.range
    centre, step = draw.choice([(0, 1), (high - count, 1), (low + count, 1), (0, 1 << kind.bits // 2)], (3, 1, 1, 1))
    return np.array([min(max(centre + step * each, low), high) for each in steps.tolist()], kind.dtype)


def picked(draw: Draw, values: Array, shape: Shape) -> Array:
    return values[draw.array(shape, 0, len(values) - 1)]


def drawn_zero_point(draw: Draw, kind: TensorType) -> int:
    """In the middle half of the type, so that both signs have room. Types past 8 bits are symmetric."""
    low, high = kind.range
    middle, quarter = (low + high + 1) // 2, (high - low + 1) // 4
    return middle + draw.integer(-quarter, quarter) if kind.bits <= 8 and draw.chance(0.7) else middle


def drawn_quantization(draw: Draw, kind: TensorType, reach: float) -> Quantization:
    """Its range is from one to two times that from `-reach` to `reach`."""
    scale = reach / 2 ** (kind.bits - 1) * (draw.real(1, 2) if draw.chance(0.7) else 1)
    return Quantization.of(scale, drawn_zero_point(draw, kind))


def drawn_conversion(draw: Draw, pairs: Iterable[tuple[TensorType, TensorType]]) -> tuple[TensorType, TensorType]:
    """Of the types of an operand and its result, a pair that counts as the precision that is drawn."""

    def counts_as(*pair: TensorType) -> TensorType:
        narrow = (kind for kind in pair if kind in (INT8, UINT8, INT16, FLOAT16))
        return next(narrow, FLOAT32 if FLOAT32 in pair else pair[0])

    fitting = [pair for pair in pairs if counts_as(*pair) == draw.type]
    # What flows in mostly has the type of the precision.
    return draw.choice(fitting, [20 if draw.flowing is not None and pair[0] == draw.type else 1 for pair in fitting])
