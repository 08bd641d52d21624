"""Sums of products, for convolutions and FullyConnected. Each class lays out its weights once.

The sums have the dtype of the weights. Integers are multiplied as floats, to reach BLAS, in a type that holds every
partial sum exactly: then no order of adding can change the result. Inputs are centred, so that padding is 0.
"""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from chef import limits
from chef.fast import direct
from chef.fast.finishing import Finish, pixels_in_a_row
from chef.fast.tape import Tape, aligned
from chef.model.types import Array, Shape
from chef.numerics.windows import Windows

# A band's sums, and its patches, stay in the cache from one pass to the next.
_BAND_SUMS, _BAND_PATCHES = 20 << 10, 40 << 10
_LEAST_MATRIX_ROWS = 192  # BLAS packs the weights anew for each product
_LEAST_DEPTHWISE_ROWS = 4  # the rows that two bands both cover are copied twice
_DEPTHWISE_ROW = 1024
_SMALL_PRODUCT = 4096


class Band(NamedTuple):
    """A part of the result: some whole images, or some rows of one."""

    images: slice
    rows: slice
    pixels: slice  # of the result as a matrix, which has a column for each channel


class Product:
    """`shape` is the result's: (batch, rows, ..., channels)."""

    def __init__(self, shape: Shape, dtype: np.dtype[Any], most_pixels: int) -> None:
        self.shape, self.dtype = shape, dtype
        self.bands = list(_bands(shape, most_pixels))

    def multiply(self, tape: Tape, x: Array, margins: Shape, band: Band, sums: Array) -> None:
        """Fills `sums`. Only a `Sliding` has `margins`: the zeros that `x` lacks at the start of each spatial axis."""
        raise NotImplementedError

    def __call__(self, tape: Tape, x: Array, margins: Shape = (), finish: Finish | None = None) -> Array:
        """The sums, or what `finish` makes of each band of them."""
        x = tape.contiguous(x, x.dtype)
        result = tape.buffer((math.prod(self.shape[:-1]), self.shape[-1]), finish.dtype if finish else self.dtype)
        for band in self.bands:
            with tape.scratch():
                part = result[band.pixels]
                sums = part if part.dtype == self.dtype else tape.buffer(part.shape, self.dtype)
                self.multiply(tape, x, margins, band, sums)
                if finish:
                    finish(tape, sums, part)
        return result.reshape(self.shape)


def _bands(shape: Shape, most_pixels: int) -> Iterator[Band]:
    (batch, height), row = shape[:2], math.prod(shape[2:-1])
    for images in _even_parts(batch, most_pixels // (height * row)):
        for rows in _even_parts(height, most_pixels // row):
            first, last = images.start * height + rows.start, (images.stop - 1) * height + rows.stop
            yield Band(images, rows, slice(first * row, last * row))


def _even_parts(size: int, most: int) -> list[slice]:
    step = math.ceil(size / math.ceil(size / max(most, 1)))
    return [slice(start, min(start + step, size)) for start in range(0, size, step)]


def _matrix_product(tape: Tape, rows: Array, matrix: Array, sums: Array) -> None:
    """`dot` starts sooner than `matmul`, and clears its result first."""
    tape.call(np.ndarray.dot if sums.size <= _SMALL_PRODUCT else np.matmul, rows, matrix, sums)


class Dense(Product):
    """Weights are (units, depth). They may be large, and are not copied."""

    def __init__(self, rows: int, weights: Array) -> None:
        super().__init__((1, rows, len(weights)), weights.dtype, max(_BAND_SUMS // len(weights), _LEAST_MATRIX_ROWS))
        self._matrix = weights.T

    def multiply(self, tape: Tape, x: Array, margins: Shape, band: Band, sums: Array) -> None:
        depth = len(self._matrix)
        flat = x.reshape(-1)[band.rows.start * depth : band.rows.stop * depth]
        _matrix_product(tape, tape.contiguous(flat.reshape(-1, depth), self.dtype), self._matrix, sums)


class Sliding(Product):
    """Each result comes from one window of the input."""

    def __init__(self, batch: int, windows: Windows, channels: int, dtype: np.dtype[Any], most_pixels: int) -> None:
        super().__init__((batch, *windows.output, channels), dtype, most_pixels)
        self.windows = windows

    def covered(self, tape: Tape, x: Array, margins: Shape, band: Band, repeats: int = 1) -> Array:
        """What the band's windows cover, padded and contiguous. Each channel is there `repeats` times."""
        windows = self.windows
        sizes, taken, inside = [band.images.stop - band.images.start], [band.images], [slice(None)]
        for axis, (stride, span, size) in enumerate(zip(windows.strides, windows.spans, x.shape[1:])):
            first, last = (0, windows.output[axis]) if axis else (band.rows.start, band.rows.stop)
            start = first * stride - windows.before[axis] - (margins[axis] if margins else 0)
            sizes.append((last - 1 - first) * stride + span)
            low = max(start, 0)
            high = max(min(start + sizes[-1], size), low)
            taken.append(slice(low, high))
            inside.append(slice(low - start, high - start))
        part = x[tuple(taken)]
        if part.shape[:-1] == tuple(sizes) and repeats == 1:
            return tape.contiguous(part, self.dtype)
        padded = tape.framed((*sizes, x.shape[-1], repeats), self.dtype, tuple(inside))
        tape.copy(padded[tuple(inside)], part[..., None])
        return padded.reshape(*sizes, -1)


class Convolution(Sliding):
    """Weights are (channels out, *window, channels in of one group). Each window is copied into a row of a matrix."""

    def __init__(self, batch: int, windows: Windows, weights: Array, groups: int) -> None:
        channels, depth = len(weights), weights[0].size
        row_bytes = math.prod(windows.output[1:]) * depth * groups * weights.itemsize
        limits.check_tensor_bytes(row_bytes, "one row of its patches")
        most_pixels = min(_BAND_SUMS // channels, _BAND_PATCHES // (depth * groups))
        super().__init__(batch, windows, channels, weights.dtype, max(most_pixels, _LEAST_MATRIX_ROWS))
        self._matrices = aligned(weights.reshape(groups, -1, depth).swapaxes(1, 2))

    def multiply(self, tape: Tape, x: Array, margins: Shape, band: Band, sums: Array) -> None:
        groups, depth, _ = self._matrices.shape
        patches = self._patches(tape, x, margins, band).reshape(groups, -1, depth)
        if groups == 1:
            _matrix_product(tape, patches[0], self._matrices[0], sums)
        else:
            tape.call(np.matmul, patches, self._matrices, sums.reshape(len(sums), groups, -1).swapaxes(0, 1))

    def _patches(self, tape: Tape, x: Array, margins: Shape, band: Band) -> Array:
        windows, groups = self.windows, len(self._matrices)
        if groups == 1 == math.prod(windows.window) and not margins:  # each pixel is its own patch
            visited = x[band.images, *(slice(None, None, stride) for stride in windows.strides)]
            return tape.contiguous(visited[:, band.rows], self.dtype)
        padded = self.covered(tape, x, margins, band)
        image, *along, item = padded.strides
        run = padded.shape[-1] // groups * item
        shape = [groups, len(padded), band.rows.stop - band.rows.start, *windows.output[1:], *windows.window]
        steps = [run, image, *(step * times for step, times in zip(along * 2, windows.strides + windows.dilations))]
        # NumPy copies one long item more quickly than a short row, so what lies side by side counts as one item.
        if steps[-1] == run:
            run *= shape.pop()
            steps.pop()
        patches = tape.buffer((*shape, run // item), self.dtype)
        tape.copy(patches.view(f"V{run}")[..., 0], np.ndarray(shape, f"V{run}", padded, 0, steps))
        return patches


class Depthwise(Sliding):
    """Weights are (height, width, channels out). Each input channel feeds `multiplier` neighbouring ones.

    NumPy is quick along one long axis, so some pixels of a row count as one run, with the weights repeated.
    """

    def __init__(self, batch: int, windows: Windows, weights: Array, multiplier: int) -> None:
        width, channels = windows.output[1], weights.shape[-1]
        limits.check_tensor_bytes(weights.nbytes * width, "one row of its patches")
        most_pixels = max(_BAND_SUMS // channels, _LEAST_DEPTHWISE_ROWS * width)
        super().__init__(batch, windows, channels, weights.dtype, most_pixels)
        self._tiled = aligned(np.tile(weights, pixels_in_a_row(width, channels, _DEPTHWISE_ROW)))
        self._multiplier = multiplier
        # With a stride, the columns that each tap meets are first put side by side.
        self._columns = None
        if (stride := windows.strides[1]) > 1:
            self._columns = np.add.outer(np.arange(windows.window[1]) * windows.dilations[1], np.arange(width) * stride)

    def multiply(self, tape: Tape, x: Array, margins: Shape, band: Band, sums: Array) -> None:
        windows, source = self.windows, self.covered(tape, x, margins, band, self._multiplier)
        between_taps = source.strides[2] * windows.dilations[1]
        if self._columns is not None:
            padded, source = source, tape.buffer((*source.shape[:2], *self._columns.shape, sums.shape[1]), self.dtype)
            tape.call(padded.take, self._columns, 2, source, "clip")
            between_taps = source.strides[2]
        (image, row), item, length = source.strides[:2], source.itemsize, self._tiled.shape[-1]
        runs = sums.reshape(len(source), band.rows.stop - band.rows.start, -1, length)
        steps = (image, row * windows.strides[0], length * item, row * windows.dilations[0], between_taps, item)
        taps = np.ndarray((*runs.shape[:-1], *self._tiled.shape), self.dtype, source, 0, steps)
        tape.call(partial(direct.einsum, out=runs), "nykijx,ijx->nykx", taps, self._tiled)


class Scattering(Product):
    """Weights are (*window, channels in, channels out). `windows` slide over the result, one for each input pixel."""

    def __init__(self, shape: Shape, windows: Windows, weights: Array) -> None:
        super().__init__(shape, weights.dtype, max(_BAND_SUMS // shape[-1], math.prod(shape[1:-1])))  # whole images
        self._windows, self._weights = windows, aligned(weights)

    def multiply(self, tape: Tape, x: Array, margins: Shape, band: Band, sums: Array) -> None:
        windows, images, channels = self._windows, tape.contiguous(x[band.images], self.dtype), sums.shape[1]
        padded = tape.buffer((len(images), *windows.padded, channels), self.dtype)
        terms = tape.buffer((*images.shape[:-1], channels), self.dtype)
        pixels, spread = images.reshape(-1, images.shape[-1]), windows.view(padded)
        tape.clear(padded)
        for tap in np.ndindex(windows.window):
            _matrix_product(tape, pixels, self._weights[tap], terms.reshape(-1, channels))
            tape.call(np.add, reached := spread[..., *tap, :], terms, reached)
        tape.copy(sums.reshape(len(images), *self.shape[1:]), padded[windows.inside])
