"""What `OpChef.draw` works with: Draw, which makes the choices, and Instance, which says what was chosen.

An instance has shapes and options. The generator adds types, scales and values, and finds operands in the graph.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar

import numpy as np

from chef.errors import WarningCode
from chef.model import Quantization, Tensor
from chef.model.types import Array, ArrayLike, Shape, TensorType
from chef.ops.roles import Domain

_T = TypeVar("_T")

# Kernels work in vectors and tiles, and count in bytes, so they go wrong on either side of a power of two.
_EDGES = (7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257, 300, 511, 513, 1025, 4099)
_EDGE_WEIGHTS = (6, 8, 8, 5, 8, 8, 3, 4, 5, 1, 2, 3, 1, 1, 2, 1, 1, 4, 2, 0.5, 1, 1, 0.3)
_SMALL_WEIGHTS = (5, 6, 6, 3, 2, 1)  # from the least size on
_RANK_WEIGHTS = (1, 4, 6, 6, 8, 4, 2, 1, 1)
_LONG_SHARE = 0.25
_LONGEST_PAIR = 1500  # the product of the long sizes of one instance, if it has several
_SWEPT_SIZES = 4
_FINENESS = 1 << 16


class NoFit(Exception):
    """These choices give no valid instance, so the generator makes others."""


class Operand(NamedTuple):
    """An operand or a result that is wanted. What is None, the generator decides by the role and the precision.

    In a graph, it may be an earlier tensor that fits. One object that is listed twice is one tensor.
    """

    shape: Shape = ()
    type: TensorType | None = None  # an integer type holds plain integers, but for weights, biases and state
    domain: Domain | None = None  # of its real values; default: the op's `domain`, and else moderate numbers
    values: ArrayLike | None = None  # real, unless `quant` is given
    constant: bool | None = None  # default: a setting is, weights mostly are, and data sometimes is
    scaled: bool | None = None  # whether an integer type stands for real numbers
    quant: Quantization | None = None
    per_channel: bool | None = None
    symmetric: bool | None = None
    edit: Callable[[Tensor], None] | None = None  # called on the new tensor, for what no field says


def given(values: ArrayLike, kind: TensorType | None = None, constant: bool = True) -> Operand:
    """With these values. A plain list or number does as well, where the role's own type is meant."""
    return Operand(np.shape(values), kind, values=values, constant=constant)


class Instance(NamedTuple):
    """One valid use of an op. Options have the schema's names; those left out are as in a recipe."""

    operands: Sequence[Operand | Tensor | ArrayLike | None]
    options: Mapping[str, Any] = {}
    results: int | Sequence[Operand] = 1  # how many, or their types and scales where those are a choice
    after: Callable[[list[Tensor]], object] | None = None  # takes the results, and adds the operators that must follow
    tolerated: Collection[
        WarningCode
    ] = ()  # warnings that are no reason to draw again, as of a form that only TFLM has
    is_dull: bool = False  # by its nature, the result is the same throughout


class CalledGraph(NamedTuple):
    number: int
    inputs: list[Tensor]
    outputs: list[Tensor]  # to be filled


class Draw(ABC):
    """The source of every choice that an op makes. The first alternative of each should be the simplest.

    In a sweep, the same calls count through all their alternatives, with small sizes only.
    """

    precision: str  # such as "int8-weights", or the name of a plain type
    type: TensorType  # of the data
    is_quantized: bool  # the data is integers that stand for real numbers
    flowing: Shape | None = None  # in a graph, of the tensor that the op is to read
    is_sweep = False
    empty_share = 0.0  # of the shapes that may be empty
    max_rank = 8
    max_size = _EDGES[-1]
    claimed: Mapping[str, frozenset[Any]] = {}  # by option, the values that a profile allows
    _long = 1

    @abstractmethod
    def below(self, bound: int) -> int:
        """From 0 to one less than `bound`."""

    @abstractmethod
    def array(self, shape: Shape, low: ArrayLike, high: ArrayLike) -> Array:
        """Integers between two bounds, both included, which broadcast. No sweep counts through these."""

    @abstractmethod
    def tensor(self, wanted: Operand) -> Tensor:
        """A data tensor now, for an op that needs it before it is itself complete."""

    @abstractmethod
    def operator(self, op: str, instance: Instance) -> list[Tensor]:
        """Add another operator that this one needs, and give its results."""

    @abstractmethod
    def graph(self, like: Sequence[Tensor | Operand]) -> AbstractContextManager[CalledGraph]:
        """Within it, operators go to a new graph. Its inputs have the forms and the values of `like`."""

    @abstractmethod
    def computed_from(self, tensor: Tensor) -> Tensor:
        """Add an operator or two of any kind, whose result has the type, shape and scale of the tensor."""

    def integer(self, low: int, high: int) -> int:
        """Both ends are included."""
        self.require(low <= high)
        return low + self.below(high - low + 1)

    def choice(self, items: Sequence[_T], weights: Sequence[float] | None = None) -> _T:
        self.require(items)
        if weights is None or self.is_sweep:
            return items[self.below(len(items))]
        ends = list(accumulate(weights[: len(items)]))
        point = self.below(_FINENESS) * ends[-1] / _FINENESS
        return next(item for item, end in zip(items, ends) if point < end)

    def chance(self, share: float = 0.5) -> bool:
        return bool(self.below(2)) if self.is_sweep else self.below(_FINENESS) >= _FINENESS * (1 - share)

    def permutation(self, items: Sequence[_T]) -> list[_T]:
        left = list(items)
        return [left.pop(self.below(len(left))) for _ in items]

    def real(self, low: float, high: float) -> float:
        """With three digits, and as a float32 holds it."""
        steps = 2 if self.is_sweep else 999
        return float(np.float32(f"{low + (high - low) * self.below(steps + 1) / steps:.3g}"))

    def option(self, name: str, values: Sequence[_T], weights: Sequence[float] | None = None) -> _T:
        """A choice for the option of that name, among those that a profile claims."""
        if (claimed := self.claimed.get(name)) is not None:
            return self.choice([value for value in values if value in claimed] or sorted(claimed))
        return self.choice(values, weights)

    def size(self, least: int = 1, most: int | None = None) -> int:
        """Mostly small. One or two sizes of an instance are long, and those lean to the edges."""
        most = min(most or self.max_size, self.max_size)
        if self.is_sweep:
            return self.integer(least, min(most, least + _SWEPT_SIZES - 1))
        if most > _EDGES[0] and self.chance(_LONG_SHARE):
            room = most if self._long == 1 else min(most, _LONGEST_PAIR // self._long)
            size = self.choice(_EDGES, _EDGE_WEIGHTS) if self.chance(0.8) else self.integer(7, 40)
            size = min(size, room) if room == self.max_size else size  # a profile's limit is an edge too
            if least <= size <= room:
                self._long *= size
                return size
        return self.choice(range(least, min(most + 1, least + len(_SMALL_WEIGHTS))), _SMALL_WEIGHTS)

    def rank(self, least: int = 0, most: int = 6) -> int:
        return self.choice(range(least, min(most, self.max_rank) + 1), _RANK_WEIGHTS[least:])

    def shape(self, least_rank: int = 0, most_rank: int = 6, *, may_be_empty: bool = False) -> Shape:
        rank = self.rank(least_rank, most_rank)
        sizes = [self.size() for _ in range(min(rank, 4))] + [self.integer(1, 3) for _ in range(4, rank)]
        if rank > 4 and not self.is_sweep:
            sizes = self.permutation(sizes)
        if may_be_empty and rank and self.empty_share and self.chance(self.empty_share):
            sizes[self.below(rank)] = 0
        return tuple(reversed(sizes))  # the last axis, along which kernels vectorize, has the first call on a long size

    def input_shape(
        self, least_rank: int = 0, most_rank: int = 6, *, multiples: Sequence[int] = (), may_be_empty: bool = False
    ) -> Shape:
        """Of the main data operand: in a graph, that of the tensor that flows in. `multiples` has one for each axis."""
        if (shape := self.flowing) is None:
            shape = self.shape(least_rank, most_rank, may_be_empty=may_be_empty)
            return tuple(size * factor for size, factor in zip(shape, multiples)) if multiples else shape
        self.require(least_rank <= len(shape) <= most_rank and not any(s % m for s, m in zip(shape, multiples)))
        return shape

    def axis(self, rank: int) -> int:
        """Counted from either end."""
        return self.maybe_negative(self.integer(0, rank - 1), rank)

    def maybe_negative(self, axis: int, rank: int) -> int:
        return axis - rank * self.chance(0.3)

    def require(self, condition: object) -> None:
        if not condition:
            raise NoFit
