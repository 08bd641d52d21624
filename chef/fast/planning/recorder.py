"""A tape that notes its calls down, and the memory that they work in."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import Context, copy_context
from functools import partial
from threading import Lock
from typing import Any

import numpy as np

from chef.fast.tape import Tape, aligned_bytes
from chef.model.types import Array, DTypeLike, Shape

_BUFFER_ELEMENTS = 256
_SLACK = 8  # how much too large a buffer may be
# Past these sizes, of one frame and of all, it is better to clear a buffer that is in the cache.
_LARGEST_FRAME, _FRAMED_BYTES = 1 << 16, 1 << 21


class Memory:
    """Shared by the stretches of one plan, since none needs a buffer once it has ended."""

    def __init__(self) -> None:
        self.lock = Lock()
        self.free: list[Array] = []  # the last one is the likeliest to be cached
        self.frames: dict[Hashable, Array] = {}
        self.framed_bytes = 0
        self.unbuffered = _unbuffered()


def _unbuffered() -> Context:
    """NumPy copies a row that it broadcasts, until that fills its buffer. In this context the buffer is too small."""
    size, context = np.getbufsize(), copy_context()
    context.run(np.setbufsize, _BUFFER_ELEMENTS)
    np.setbufsize(size)  # NumPy 1 has the setting for the thread
    return context


class Recorder(Tape):
    def __init__(self, memory: Memory) -> None:
        self.calls: list[Callable[[], Any]] = []
        self._memory = memory
        self._taken: list[Array] = []

    def call(self, function: Callable[..., Any], *arguments: Any) -> None:
        self.calls.append(partial(function, *arguments))

    def along_rows(self, ufunc: Callable[..., Any], *arguments: Array) -> None:
        self.call(self._memory.unbuffered.run, ufunc, *arguments)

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
        if key not in memory.frames and size <= min(_LARGEST_FRAME, _FRAMED_BYTES - memory.framed_bytes):
            memory.framed_bytes += size
            memory.frames[key] = aligned_bytes(size).view(dtype).reshape(shape)
            memory.frames[key].fill(0)
        if key in memory.frames:
            return memory.frames[key]
        self.call((frame := self.buffer(shape, dtype)).fill, 0)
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
