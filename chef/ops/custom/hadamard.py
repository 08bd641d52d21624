"""The rotation that the AI Edge Quantizer puts before a layer, to spread the outliers of its input."""

from collections.abc import Iterator, Sequence

import numpy as np

from chef.errors import Invalid, shortened
from chef.model.types import FLOAT32, Array, Shape
from chef.ops.base import Node, OpChef
from chef.ops.common.checks import require_least_rank
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.registry import register
from chef.ops.shrinking import Change

_SIZE, _SIGNS = "hadamard_size", "random_binary_vector"


@register
class HadamardRotation(OpChef):
    """The orthonormal Walsh-Hadamard transform of each block of `hadamard_size` elements along the last axis."""

    name = "aeq.hadamard_rotation"
    code = "CUSTOM"
    real_types = (FLOAT32,)
    frequency = 0.15

    def definition(self, op: Node, x: Array) -> Array:
        """With n = `hadamard_size`, a power of two that divides the last axis, each block of n elements becomes
        result[i] = f(1 / sqrt(n)) * sum over j of (-1)^popcount(i & j) * input[j].

        The sum is formed in steps d = 1, 2, 4, ..., n / 2. In each, two elements a and b whose places differ only in
        the bit d become a + b and a - b. `random_binary_vector` is ignored.

        Upstream: aeq_hadamard_rotation::FWHTFast.
        """
        size = _size(op)
        sums = x.reshape(-1, size)
        for _ in range(size.bit_length() - 1):  # each step moves the bit that it has used from the lowest to the top
            a, b = sums[:, 0::2], sums[:, 1::2]
            sums = np.hstack([a + b, a - b])
        return (sums * np.float32(size**-0.5)).reshape(x.shape)

    def check(self, op: Node) -> None:
        super().check(op)
        if isinstance(signs := op.options.get(_SIGNS), list) and signs.count(1) < len(signs):
            op.warn(f"its {_SIGNS} is ignored, as in LiteRT")

    def shapes(self, op: Node) -> Shape:
        shape, size = require_least_rank(op, 0, 1), _size(op)
        if shape[-1] % size:
            raise Invalid(f"its {_SIZE} {size} does not divide the last axis of {op.input()}", option=_SIZE)
        return shape

    def magnitudes(self, op: Node, operands: Sequence[Array], result: Array) -> Array:
        """All results of a block have the same terms, but for their signs."""
        size = _size(op)
        return (np.abs(operands[0]).reshape(-1, size).sum(1) * size**-0.5).repeat(size).reshape(result.shape)

    def draw(self, draw: Draw) -> Instance:
        *rows, length = draw.input_shape(2, 4 if draw.chance(0.1) else 3)
        if draw.flowing is None:
            length = min(length, 3) << draw.integer(0, 8)
            draw.require(length <= draw.max_size)
        size = draw.option(_SIZE, [1 << bits for bits in range((length & -length).bit_length())], range(1, 33))
        return Instance([Operand((*rows, length))], {_SIZE: size, _SIGNS: [1] * size})

    def shrink(self, op: Node) -> Iterator[Change]:
        size, rows = _size(op), op.input().shape[:-1]
        for smaller in sorted({min(2, size), max(size // 2, 1), size}):
            if smaller < op.input().shape[-1]:
                yield Change({"input": (*rows, smaller)}, options={_SIZE: smaller, _SIGNS: [1] * smaller})


def _size(op: Node) -> int:
    size = op.options.get(_SIZE)
    if type(size) is not int or not 0 < size < 1 << 31 or size.bit_count() != 1:
        raise Invalid(f"its {_SIZE} must be a power of two, not {shortened(repr(size))}", option=_SIZE)
    return size
