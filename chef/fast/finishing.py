"""From sums to results, in a few passes that work in place."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from chef.fast import direct
from chef.fast.tape import Tape, aligned
from chef.model.types import Array, DTypeLike

# NumPy is quick along a long row, and a short one takes less of the cache.
_LONG_ROW, _LONGEST_ROW = 512, 1 << 13


class Pass:
    """A ufunc of the values and these operands, in whose dtype it works. Each is a number, or one a channel."""

    def __init__(self, ufunc: Callable[..., Any], *operands: Array) -> None:
        self._ufunc = ufunc
        self._operands = [row if (row != row.flat[0]).any() else np.array(row.flat[0]) for row in operands]
        self._by_repeats = {1: self._operands}

    def __call__(self, tape: Tape, values: Array, repeats: int, result: Array | None = None) -> Array:
        """A row of the values has that many pixels."""
        if repeats not in self._by_repeats:
            self._by_repeats[repeats] = [_repeated(row, repeats) for row in self._operands]
        if operands := self._by_repeats[repeats]:
            values = tape.contiguous(values, operands[0].dtype)
        call = tape.along_rows if operands and operands[0].ndim and values.ndim > 1 else tape.call
        call(self._ufunc, values, *operands, result := values if result is None else result)
        return result


class Correction:
    """Adds to the values what these passes make of them."""

    def __init__(self, *passes: Pass) -> None:
        self._passes = passes

    def __call__(self, tape: Tape, values: Array, repeats: int) -> Array:
        amounts, source = tape.buffer(values.shape, values.dtype), values
        for each in self._passes:
            source = each(tape, source, repeats, amounts)
        tape.call(np.add, values, amounts, values)
        return values


Passes = Sequence[Pass | Correction]


class Finish:
    """The passes, a cast to the type of the result, and a clamp."""

    def __init__(self, passes: Passes, dtype: DTypeLike, bounds: Iterable[float] = ()) -> None:
        self.dtype, self._passes = dtype, passes
        self._bounds = [np.array(bound, dtype) for bound in bounds]

    def __call__(self, tape: Tape, sums: Array, result: Array) -> None:
        """Both are contiguous, with a row for each pixel, and may be one array. It overwrites `sums`."""
        repeats = pixels_in_a_row(*sums.shape, _LONG_ROW)
        shape = (-1, repeats * sums.shape[1]) if repeats < len(sums) else (-1,)
        work = rows = sums.reshape(shape)
        for each in self._passes:
            work = each(tape, work, repeats)
        if work is not rows or sums is not result:
            tape.copy(result.reshape(shape), work)
        if self._bounds:
            tape.call(direct.clip, result, *self._bounds, result)

    def whole(self, tape: Tape, sums: Array) -> Array:
        """A new result, of the same shape."""
        rows = sums.reshape(-1, sums.shape[-1])
        self(tape, rows, result := tape.buffer(rows.shape, self.dtype))
        return result.reshape(sums.shape)


@lru_cache(maxsize=1024)
def pixels_in_a_row(pixels: int, channels: int, length: int) -> int:
    """The first divisor of `pixels` that makes a row of that length, or else the last whose row is not too long."""
    found = 1
    for count in range(2, min(pixels, _LONGEST_ROW // channels) + 1):
        if found * channels >= length:
            break
        found = found if pixels % count else count
    return found


def _repeated(row: Array, repeats: int) -> Array:
    return aligned(row[None].repeat(repeats, 0).ravel()) if row.ndim else row
