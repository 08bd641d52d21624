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

# Patches repeat the input once for each tap, so those of a large image are made a few rows at a time.
_PATCH_ELEMENTS = 1 << 18


def exact_dtype(largest_sum: float) -> np.dtype[np.number]:
    return np.dtype("float32" if largest_sum <= 1 << 24 else "float64" if largest_sum < 1 << 53 else "int64")


def largest_sums(weights: Array, channel_axis: int, low: int, high: int) -> Array:
    """For each channel, a bound on any sum of some of its weights, each times an input from `low` to `high`."""
    others = tuple(axis for axis in range(weights.ndim) if axis != channel_axis)
    positive = np.maximum(weights, 0).sum(others, np.float64)
    negative = positive - weights.sum(others, np.float64)
    below, above = max(-low, 0), max(high, 0)
    return np.maximum(positive * above + negative * below, positive * below + negative * above)


def convolution(windows: Windows, weights: Array, groups: int, fill: int) -> Product:
    """Weights are (channels out, *window, channels in of one group). Padding has the value `fill`."""
    channels, depth = len(weights), math.prod(weights.shape[1:])
    matrices = np.ascontiguousarray(weights.reshape(groups, channels // groups, depth).swapaxes(1, 2))
    if groups == 1 and set(windows.window + windows.strides) == {1}:  # each pixel is its own patch
        return lambda x: (x.astype(weights.dtype, copy=False).reshape(-1, depth) @ matrices[0]).reshape(
            *x.shape[:-1], channels
        )
    row_elements = math.prod(windows.output[1:]) * depth * groups
    limits.check_tensor_bytes(row_elements * weights.itemsize, "one row of its patches")
    step = max(_PATCH_ELEMENTS // row_elements, 1)

    def convolve(x: Array) -> Array:
        view = windows.view(windows.pad(x, fill))
        sums = np.empty((len(x), *windows.output, channels), weights.dtype)
        for image in range(len(x)):
            for top in range(0, windows.output[0], step):
                patches = view[image, top : top + step].astype(weights.dtype, order="C")
                by_group = patches.reshape(-1, depth // weights.shape[-1], groups, weights.shape[-1]).transpose(
                    2, 0, 1, 3
                )
                target = sums[image, top : top + step].reshape(-1, groups, channels // groups).swapaxes(0, 1)
                np.matmul(by_group.reshape(groups, -1, depth), matrices, out=target)
        return sums

    return convolve


def depthwise_convolution(windows: Windows, weights: Array, multiplier: int, fill: int) -> Product:
    """Weights are (height, width, channels out). Each input channel feeds `multiplier` neighbouring ones."""
    height, width = windows.output
    channels = weights.shape[-1]
    # NumPy is quick along one long axis, so width and channels are merged, and the weights repeated to match.
    limits.check_tensor_bytes(weights.nbytes * width, "one row of its patches")
    tiled = np.tile(weights, width)
    step = max(_PATCH_ELEMENTS // tiled.size, 1)

    def convolve(x: Array) -> Array:
        padded = windows.pad(x.repeat(multiplier, axis=-1) if multiplier > 1 else x, fill)
        taps = windows.view(padded.astype(weights.dtype, copy=False)).transpose(0, 1, 3, 4, 2, 5)
        sums = np.empty((len(x), height, width * channels), weights.dtype)
        for image in range(len(x)):
            for top in range(0, height, step):
                rows = taps[image, top : top + step].reshape(-1, *tiled.shape)
                np.einsum("yijx,ijx->yx", rows, tiled, out=sums[image, top : top + step])
        return sums.reshape(len(x), height, width, channels)

    return convolve


def transposed_convolution(windows: Windows, weights: Array) -> Product:
    """Weights are (*window, channels in, channels out). `windows` slide over the result, one for each input pixel."""
    depth, channels = weights.shape[-2:]
    weights = np.ascontiguousarray(weights)

    def scatter(x: Array) -> Array:
        pixels = x.astype(weights.dtype, copy=False).reshape(-1, depth)
        padded = np.zeros((len(x), *windows.padded, channels), weights.dtype)
        view = windows.view(padded)
        for tap in np.ndindex(windows.window):
            view[..., *tap, :] += (pixels @ weights[tap]).reshape(*x.shape[:-1], channels)
        return np.ascontiguousarray(padded[windows.inside])

    return scatter
