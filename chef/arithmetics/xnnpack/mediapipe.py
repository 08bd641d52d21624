"""MediaPipe's ops, which LiteRT has only in the delegate. Its indices are not those of MediaPipe's own kernels."""

import numpy as np

from chef.arithmetics.common import fused_activation
from chef.arithmetics.declarations import kernel, limit
from chef.arithmetics.view import Op
from chef.arithmetics.xnnpack.placement import is_static, takes
from chef.model.types import FLOAT32, INT32, Array

_TRANSPOSED, _POOL, _UNPOOLING = (
    f"Custom/{name}" for name in ("Convolution2DTransposeBias", "MaxPoolingWithArgmax2D", "MaxUnpooling2D")
)


def _has_float32_image(op: Op) -> bool:
    declared = op.operator.inputs[0]
    return declared is not None and declared.type == FLOAT32 and declared.rank == 4 and op.output().size > 0


def _has_plain_tiles(op: Op) -> bool:
    are_tiles = op.chef.window(op) == op.chef.strides(op)
    return _has_float32_image(op) and are_tiles and op.options[fused_activation.OPTION] == "NONE"


@takes(_TRANSPOSED)
def transposed(op: Op) -> bool:
    """The delegate takes it with a constant filter and bias, and under SAME padding a filter no smaller than its
    strides. LiteRT has no other kernel.
    """
    has_gaps = any(taps < stride for taps, stride in zip(op.input("filter").shape[1:3], op.chef.strides(op)))
    is_constant = is_static(op, 1) and is_static(op, 2)
    return _has_float32_image(op) and is_constant and not (has_gaps and op.options["padding"] == "SAME")


@takes(_POOL)
def pool(op: Op) -> bool:
    """The delegate takes it if the strides equal the window, and there is no fused activation. LiteRT has no other
    kernel.
    """
    return _has_plain_tiles(op)


@takes(_UNPOOLING)
def unpooling(op: Op) -> bool:
    """The delegate takes it under VALID padding, if the strides equal the window and there is no fused activation.
    LiteRT has no other kernel.
    """
    return _has_plain_tiles(op) and op.options["padding"] == "VALID"


@kernel(_POOL)
def pool_by_columns(op: Op, x: Array) -> list[Array]:
    """In the delegate, the padding repeats the edge of the image, and may be chosen. The first maximum is searched for
    column by column, and an index has the bits of the uint32 j * filter_height + i. A NaN in the first tap is the
    maximum, and any other is passed over. Nothing is clamped.
    """
    windows = op.chef.windows(op)
    windows.check_limits(len(x), x.shape[3], 4)
    padded = np.pad(x, [(0, 0), *zip(windows.before, windows.after), (0, 0)], "edge")
    taps = windows.view(np.ascontiguousarray(padded)).swapaxes(3, 4)
    taps = taps.reshape(*taps.shape[:3], -1, x.shape[3])
    first = np.where(np.isnan(taps[:, :, :, 0]), 0, np.fmax(taps, -np.inf).argmax(3))
    return [np.take_along_axis(taps, first[:, :, :, None], 3)[:, :, :, 0], first.astype(np.uint32).view(np.float32)]


@kernel(_UNPOOLING, when=lambda op: op.input("indices").type == FLOAT32)
def unpooling_by_columns(op: Op, x: Array, indices: Array) -> Array:
    """In the delegate, the bits of a float32 index are the uint32 j * filter_height + i. An element whose index is
    past its window is dropped, as it is for all of MediaPipe's indices.
    """
    height, width = op.chef.window(op)
    taps = np.arange(height * width).reshape(width, height).T[:, None, :, None]
    is_chosen = indices.view(np.uint32)[:, :, None, :, None] == taps
    return np.where(is_chosen, x[:, :, None, :, None], np.float32(0)).reshape(op.output().shape)


@limit(_UNPOOLING)
def integer_indices(op: Op) -> None:
    """In the delegate, fails on int32 indices."""
    if (indices := op.input("indices")).type == INT32:
        op.warn(f"XNNPACK takes it and then fails, since {indices} is not float32", "refused")
