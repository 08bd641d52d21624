"""TensorList, which is what a variant tensor holds, and the shapes of its items."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from chef import limits
from chef.errors import Invalid, count
from chef.model import Tensor
from chef.model.types import STRING, Array, Shape, TensorType

# -1 is a size that is open, and None a shape whose rank is open too.
OpenShape = Shape | None

_CHUNK = 256  # about the root of the limit on items, since a change copies one chunk and the index of all


@dataclass(frozen=True, eq=False, repr=False)
class TensorList:
    """It never changes. A list that is made from it shares all the chunks of items that are the same in both."""

    type: TensorType
    element_shape: OpenShape
    capacity: int = -1  # the greatest length, or -1
    length: int = 0
    _chunks: Mapping[int, Mapping[int, Array]] = field(default_factory=dict)  # only the items that are set
    _bytes: int = 0

    def boxed(self) -> Array:
        """As the value of a tensor."""
        return np.array(self, object)

    def item(self, index: int) -> Array | None:
        """None if it is unset."""
        self._require_index(index)
        return self._chunks.get(index // _CHUNK, {}).get(index)

    def set_items(self) -> Iterator[tuple[int, Array]]:
        for chunk in self._chunks.values():
            yield from chunk.items()

    def resized(self, length: int) -> "TensorList":
        """New items are unset."""
        check_length(length)
        if 0 <= self.capacity < length:
            raise Invalid(f"the list would have {count(length, 'item')}, and its max_num_elements is {self.capacity}")
        return self._changed(((index, None) for index in range(length, self.length)), length)

    def with_items(self, items: Iterable[tuple[int, Array]]) -> "TensorList":
        """By index, within its length."""
        return self._changed(items, self.length)

    def _changed(self, items: Iterable[tuple[int, Array | None]], length: int) -> "TensorList":
        copied: dict[int, dict[int, Array]] = {}
        size = self._bytes
        for index, item in items:
            if (number := index // _CHUNK) not in copied:
                copied[number] = dict(self._chunks.get(number, {}))
            self._require_index(index)
            if index in copied[number]:
                size -= copied[number].pop(index).nbytes
            if item is not None:
                limits.check_tensor_bytes(size := size + item.nbytes, "a list")
                copied[number][index] = self._admitted(item)
        return replace(self, length=length, _chunks={**self._chunks, **copied}, _bytes=size)

    def _require_index(self, index: int) -> None:
        if not 0 <= index < self.length:
            raise Invalid(f"index {index} is out of range for a {self}")

    def _admitted(self, item: Array) -> Array:
        """A copy, since a view would keep all of its base in memory, and a caller may write to an input."""
        merged(self.element_shape, item.shape)
        own = item.copy()
        own.flags.writeable = False
        return own

    def __repr__(self) -> str:
        return f"list of {count(self.length, f'{self.type} item')}"


def check_length(length: int) -> None:
    """Also of indices into a list, since items are moved one by one."""
    if length < 0:
        raise Invalid(f"a list cannot have {length} items")
    if length > limits.LIST_ITEMS:
        raise limits.exceeded("list items", limits.LIST_ITEMS, f"a list of {length:,} items")


def merged(*shapes: OpenShape) -> OpenShape:
    """The shape with every size that one of them has."""
    found: OpenShape = None
    for shape in shapes:
        if found is None or shape is None:
            found = shape if found is None else found
        elif len(found) != len(shape) or any(a != b and -1 not in (a, b) for a, b in zip(found, shape)):
            raise Invalid(f"the items cannot have both the shapes {list(found)} and {list(shape)}")
        else:
            found = tuple(map(max, found, shape))
    return found


def settled(*shapes: OpenShape) -> Shape:
    """Merged, with no size left open."""
    if (shape := merged(*shapes)) is None or -1 in shape:
        known = "is not known" if shape is None else f"is only known as {list(shape)}"
        raise Invalid(f"the shape of the items {known}, so that of the result is open")
    return shape


def shapes_of(items: Iterable[Array | None]) -> Sequence[Shape]:
    """Of those that are set, each shape once."""
    return [*dict.fromkeys(item.shape for item in items if item is not None)]


def zeros(kind: TensorType, shape: Shape) -> Array:
    """What an unset item reads as."""
    (tensor := Tensor("items", kind, shape)).check_span()
    limits.check_tensor_bytes(tensor.size * kind.dtype.itemsize, str(tensor))
    return np.full(shape, b"" if kind == STRING else 0, kind.dtype)
