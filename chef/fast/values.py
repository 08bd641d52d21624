"""The forms in which a tape holds a tensor. Each reader asks for the one that it needs, so none is made in vain."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from chef.fast.tape import AT_ONCE, Tape
from chef.model.types import Array, Shape


class Value:
    """A subclass puts off the work of its op until a reader asks, since some readers can do without."""

    def __init__(self, shape: Shape, dtype: np.dtype[Any]) -> None:
        self.shape, self.dtype = shape, dtype  # the tensor's
        self.made: Held | None = None

    def make(self, tape: Tape, offset: int) -> "Held":
        """With that offset, if it comes at no cost."""
        raise NotImplementedError

    def parts(self) -> Iterable["Value"]:
        """What `make` reads."""
        return ()

    def arrays(self) -> list[Array]:
        """Those that must not be overwritten while the tensor has readers."""
        return [array for part in (*self.parts(), self.made) if part for array in part.arrays()]

    def held(self, tape: Tape, offset: int = 0) -> "Held":
        self.made = self.made or self.make(tape, offset)
        return self.made

    def stored(self, tape: Tape) -> Array:
        """As a definition takes it."""
        return self.held(tape).converted(tape, 0, self.dtype)

    def centred(self, tape: Tape, zero_point: int, dtype: np.dtype[Any]) -> Array:
        """Less the zero point: as it is held if that is so already, and else in `dtype`."""
        held = self.held(tape, zero_point)
        return held.array if held.offset == zero_point else held.converted(tape, zero_point, dtype)


class Held(Value):
    """The stored values are `array + offset`. Integers may be in a wider integer type."""

    def __init__(self, array: Array, dtype: np.dtype[Any] | None = None, offset: int = 0) -> None:
        super().__init__(array.shape, array.dtype if dtype is None else dtype)
        self.array, self.offset = array, offset
        self._conversions = {(offset, array.dtype): array}

    def arrays(self) -> list[Array]:
        return list(self._conversions.values())

    def held(self, tape: Tape, offset: int = 0) -> "Held":
        return self

    def converted(self, tape: Tape, offset: int, dtype: np.dtype[Any]) -> Array:
        """The stored values less `offset`, of which an integer `dtype` keeps the low bits."""
        if (offset, dtype) not in self._conversions:
            self._conversions[offset, dtype] = target = tape.buffer(self.shape, dtype)
            tape.copy(target, self.array)
            if offset != self.offset:
                tape.call(np.add, target, np.array(self.offset - offset).astype(dtype), target)
        return self._conversions[offset, dtype]


class Constant(Held):
    """Its array can be read while a plan is made."""

    def converted(self, tape: Tape, offset: int, dtype: np.dtype[Any]) -> Array:
        return super().converted(AT_ONCE, offset, dtype)


class Padded(Value):
    """`inner` within margins of the stored value `fill`. A convolution adds them to its own padding."""

    def __init__(self, inner: Value, margins: list[tuple[int, int]], fill: int) -> None:
        super().__init__(tuple(size + sum(pair) for size, pair in zip(inner.shape, margins)), inner.dtype)
        self.inner, self.margins, self.fill = inner, margins, fill

    def parts(self) -> Iterable[Value]:
        return (self.inner,)

    def make(self, tape: Tape, offset: int) -> Held:
        inner, target = self.inner.stored(tape), tape.buffer(self.shape, self.dtype)
        tape.call(target.fill, self.fill)
        inside: list[Any] = [slice(start, start + size) for (start, _), size in zip(self.margins, inner.shape)]
        tape.copy(target[*inside, ...], inner)
        return Held(target)
