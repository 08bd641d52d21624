"""A tape that notes its calls down, and the memory that they work in."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from threading import Lock
from typing import Any

import numpy as np

from chef.fast.tape import UNBUFFERED, Tape, aligned_bytes
from chef.model.types import Array, DTypeLike, Shape

_SLACK = 8  # how much too large a buffer may be
_FRAMED_BYTES = 8 << 20  # past this, a frame is cleared in each run


class Memory:
    """Shared by all stretches of one runtime: none calls another, or needs a buffer once it has ended."""

    def __init__(self) -> None:
        self.lock = Lock()
        self.free: list[Array] = []  # the last one is the likeliest to be cached
        self.frames: dict[Hashable, Array] = {}
        self.framed_bytes = 0


class Recorder(Tape):
    def __init__(self, memory: Memory) -> None:
        self.calls: list[Callable[[], Any]] = []
        self._memory, self._unbuffered = memory, UNBUFFERED.copy()
        self._taken: list[Array] = []

    def call(self, function: Callable[..., Any], *arguments: Any) -> None:
        self.calls.append(partial(function, *arguments))

    def along_rows(self, ufunc: Callable[..., Any], *arguments: Array) -> None:
        self.call(self._unbuffered.run, ufunc, *arguments)

    def buffer(self, shape: Shape, dtype: DTypeLike) -> Array:
        size = _size(shape, dtype)
        rounded = 1 << max(size - 1, 63).bit_length()  # so that few sizes occur. Pages that stay unused cost nothing
        free = self._memory.free
        fitting = (place for place in reversed(range(len(free))) if rounded <= free[place].size <= _SLACK * rounded)
        self._taken.append(block := aligned_bytes(rounded) if (place := next(fitting, -1)) < 0 else free.pop(place))
        return block[:size].view(dtype).reshape(shape)

    def framed(self, shape: Shape, dtype: DTypeLike, inside: tuple[slice, ...]) -> Array:
        """All who share one write to the same part of it, so its zeros stay."""
        memory, size = self._memory, _size(shape, dtype)
        key = shape, np.dtype(dtype), *((part.start, part.stop) for part in inside)
        if key not in memory.frames and memory.framed_bytes + size <= _FRAMED_BYTES:
            memory.framed_bytes += size
            memory.frames[key] = aligned_bytes(size).view(dtype).reshape(shape)
            memory.frames[key].fill(0)
        if key in memory.frames:
            return memory.frames[key]
        self.clear(frame := self.buffer(shape, dtype))
        return frame

    @contextmanager
    def scratch(self) -> Iterator[None]:
        before = len(self._taken)
        yield
        while len(self._taken) > before:
            self._free(self._taken.pop())

    def keep_only(self, arrays: Iterable[Array]) -> None:
        """Frees every buffer that none of these is a view of."""
        owners = {id(owner(array)) for array in arrays}
        taken, self._taken = self._taken, []
        for block in taken:
            if id(owner(block)) in owners:
                self._taken.append(block)
            else:
                self._free(block)

    def _free(self, block: Array) -> None:
        self._memory.free.append(block)


def owner(array: Array) -> Array:
    while isinstance(array.base, np.ndarray):
        array = array.base
    return array


def _size(shape: Shape, dtype: DTypeLike) -> int:
    return math.prod(shape) * np.dtype(dtype).itemsize
