"""Where a fast kernel gets its buffers and sends its NumPy calls. So one text serves a single run, and a plan."""

import operator
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from contextvars import Context, copy_context
from typing import Any

import numpy as np

from chef.model.types import Array, DTypeLike, Shape

_CACHE_LINE = 64
_FEW, _MANY = 4, 4096


def _unbuffered() -> Context:
    """NumPy copies a row that it broadcasts, until that fills its buffer. In this context the buffer is too small."""
    with np.errstate(all="ignore"):
        size, context = np.getbufsize(), copy_context()
        context.run(np.setbufsize, 256)
        np.setbufsize(size)  # NumPy 1 has the setting for the whole thread
    return context


UNBUFFERED = _unbuffered()


class NeedsDefinition(Exception):
    """Raised by a call that meets values which only the definition gets right."""


class Tape:
    """This one makes each call at once. A plan's only notes it down, and the buffers hold nothing yet.

    So outside `call` a kernel may take views of a buffer, and must not read it. That includes a `reshape` that copies.
    """

    def call(self, function: Callable[..., Any], *arguments: Any) -> None:
        function(*arguments)

    def along_rows(self, ufunc: Callable[..., Any], *arguments: Array) -> None:
        """A call that broadcasts one long row over others."""
        UNBUFFERED.copy().run(ufunc, *arguments)  # only one thread can be in a context

    def buffer(self, shape: Shape, dtype: DTypeLike) -> Array:
        return np.empty(shape, dtype)

    def framed(self, shape: Shape, dtype: DTypeLike, inside: tuple[slice, ...]) -> Array:
        """Zeros, but for `inside`, which the caller is to fill. Only one may be in use at a time."""
        return np.zeros(shape, dtype)

    def scratch(self) -> AbstractContextManager[None]:
        """The buffers that are taken within it are free again after it."""
        return nullcontext()

    def copy(self, target: Array, source: Array) -> None:
        """With C's cast: a float is cut toward zero, and an integer keeps its low bits."""
        if source.size > _MANY and 1 < source.shape[-1] <= _FEW and source.strides[-1] > _CACHE_LINE:
            # Such as an image in planes. NumPy would run its inner loop along the few channels.
            for channel in range(source.shape[-1]):
                self.call(operator.setitem, target[..., channel], ..., source[..., channel])
        else:
            self.call(operator.setitem, target, ..., source)

    def clear(self, buffer: Array) -> None:
        """Bytes are filled more quickly than numbers."""
        self.call(buffer.view(np.uint8).fill, 0)

    def contiguous(self, source: Array, dtype: DTypeLike) -> Array:
        """`source` itself, if it has that type and no gaps."""
        if source.dtype == dtype and source.flags.c_contiguous:
            return source
        self.copy(target := self.buffer(source.shape, dtype), source)
        return target


AT_ONCE = Tape()


def aligned_bytes(size: int) -> Array:
    """They start on a cache line. BLAS and NumPy's vector loops are slower across lines."""
    memory = np.empty(size + _CACHE_LINE, np.uint8)
    return memory[-memory.ctypes.data % _CACHE_LINE :][:size]


def aligned(values: Array) -> Array:
    """A contiguous copy."""
    copy = aligned_bytes(values.nbytes).view(values.dtype).reshape(values.shape)
    copy[...] = values
    return copy
