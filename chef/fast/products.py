"""Sums of products, for convolutions. Each function lays out its weights once, and returns what to call with an input.

The sums have the dtype of the weights. Integers are multiplied as floats, to reach BLAS, in a type that holds every
partial sum exactly: then no order of adding can change the result.
"""

import math
from collections.abc import Callable

import numpy as np

from chef import limits
from chef.model.types import Array
from chef.numerics.windows import Windows

Product = Callable[[Array], Array]

# Patches repeat the input once for each tap, so they are made a few rows at a time, which stay in the cache.
_PATCH_ELEMENTS = 1 << 16
_CACHE_LINE = 64


def convolution(windows: Windows, weights: Array, groups: int, fill: int) -> Product:
    """Weights are (channels out, *window, channels in of one group). Padding has the value `fill`."""
    if groups == 1 and set(windows.window) == {1}:
        return _pointwise(windows, weights)
    # Going by rows saves copies of the input and costs passes over the sums, so it pays where those are the fewer.
    if groups == 1 and windows.strides[0] == 1 and weights[0, 0].size >= len(weights):
        return _by_filter_rows(windows, weights, fill)
    return _by_patches(windows, weights, groups, fill)


def _pointwise(windows: Windows, weights: Array) -> Product:
    """Each pixel is its own patch."""
    matrix, shape = _packed(weights.reshape(len(weights), -1).T), (-1, *windows.output, len(weights))
    visited = (slice(None), *(slice(0, None, stride) for stride in windows.strides))
    return lambda x: (x[visited].astype(matrix.dtype, copy=False).reshape(-1, len(matrix)) @ matrix).reshape(shape)


def _by_filter_rows(windows: Windows, weights: Array, fill: int) -> Product:
    """One product for each row of the filter. All take their patches, one row high, from the same copy."""
    matrices = _packed(weights.reshape(*weights.shape[:2], -1).transpose(1, 2, 0))
    flat = Windows(windows.padded, (1, *windows.window[1:]), windows.strides, "VALID", windows.dilations)
    depth, row_pixels = matrices.shape[1], math.prod(windows.output[1:])
    limits.check_tensor_bytes(math.prod(flat.output) * depth * weights.itemsize, "its patches")
    pixels, step = windows.output[0] * row_pixels, windows.dilations[0] * row_pixels

    def convolve(x: Array) -> Array:
        sums = np.empty((len(x), pixels, len(weights)), weights.dtype)
        for view, target in zip(flat.view(windows.pad(x, fill)), sums):
            patches = view.astype(weights.dtype, order="C").reshape(-1, depth)
            np.matmul(patches[:pixels], matrices[0], out=target)
            for row in range(1, len(matrices)):
                target += patches[row * step : row * step + pixels] @ matrices[row]
        return sums.reshape(len(x), *windows.output, -1)

    return convolve


def _by_patches(windows: Windows, weights: Array, groups: int, fill: int) -> Product:
    """Each window is copied into a row of a matrix."""
    channels, depth, dtype = len(weights), weights[0].size, weights.dtype
    matrices = _packed(weights.reshape(groups, channels // groups, depth).swapaxes(1, 2))
    row_pixels = math.prod(windows.output[1:])
    limits.check_tensor_bytes(row_pixels * depth * groups * dtype.itemsize, "one row of its patches")
    step = max(_PATCH_ELEMENTS // (row_pixels * depth * groups), 1)

    def convolve(x: Array) -> Array:
        view = windows.view(windows.pad(x, fill))
        view = view.reshape(*view.shape[:-1], groups, -1)
        view = view.transpose(0, -2, *range(1, view.ndim - 2), -1)  # the groups come after the batch
        sums = np.empty((len(x), windows.output[0] * row_pixels, groups, channels // groups), dtype)
        for image in range(len(x)):
            for top in range(0, windows.output[0], step):
                patches = view[image, :, top : top + step].astype(dtype, order="C").reshape(groups, -1, depth)
                target = sums[image, top * row_pixels : (top + step) * row_pixels]
                np.matmul(patches, matrices, out=target.swapaxes(0, 1))
        return sums.reshape(len(x), *windows.output, channels)

    return convolve


def depthwise_convolution(windows: Windows, weights: Array, multiplier: int, fill: int) -> Product:
    """Weights are (height, width, channels out). Each input channel feeds `multiplier` neighbouring ones.

    NumPy is quick along one long axis, so width and channels are merged, and the weights repeated to match.
    """
    height, width = windows.output
    limits.check_tensor_bytes(weights.nbytes * width, "one row of its patches")
    tiled = np.tile(weights, width)
    columns, unstrided = _without_column_stride(windows)

    def convolve(x: Array) -> Array:
        padded = windows.pad(x.repeat(multiplier, axis=-1) if multiplier > 1 else x, fill)
        if columns is not None:
            padded = padded.take(columns, axis=2)
        taps = unstrided.view(padded.astype(tiled.dtype, copy=False)).transpose(0, 1, 3, 4, 2, 5)
        sums = np.einsum("nyijx,ijx->nyx", taps.reshape(len(x), height, *tiled.shape), tiled)
        return sums.reshape(len(x), height, width, -1)

    return convolve


def _without_column_stride(windows: Windows) -> tuple[Array | None, Windows]:
    """The padded columns in an order that has those of each tap side by side, and the same windows over those."""
    (row_stride, stride), (row_dilation, dilation) = windows.strides, windows.dilations
    if stride == 1:
        return None, windows
    rows, taps, width = windows.padded[0], windows.window[1], windows.output[1]
    columns = np.add.outer(np.arange(taps) * dilation, np.arange(width) * stride).ravel()
    return columns, Windows((rows, taps * width), windows.window, (row_stride, 1), "VALID", (row_dilation, width))


def transposed_convolution(windows: Windows, weights: Array) -> Product:
    """Weights are (*window, channels in, channels out). `windows` slide over the result, one for each input pixel."""
    depth, channels = weights.shape[-2:]
    weights = _packed(weights)

    def scatter(x: Array) -> Array:
        pixels = x.astype(weights.dtype, copy=False).reshape(-1, depth)
        padded = np.zeros((len(x), *windows.padded, channels), weights.dtype)
        view = windows.view(padded)
        for tap in np.ndindex(windows.window):
            view[..., *tap, :] += (pixels @ weights[tap]).reshape(*x.shape[:-1], channels)
        return np.ascontiguousarray(padded[windows.inside])

    return scatter


def _packed(weights: Array) -> Array:
    """A copy that starts on a cache line. BLAS reads small matrices where they lie, and is slower across lines."""
    memory = np.empty(weights.nbytes + _CACHE_LINE, np.uint8)
    packed = np.ndarray(weights.shape, weights.dtype, memory, -memory.ctypes.data % _CACHE_LINE)
    packed[...] = weights
    return packed
