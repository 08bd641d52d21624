"""Where TFLM's own custom ops go wrong."""

import numpy as np

from chef.arithmetics.declarations import kernel, limit
from chef.arithmetics.view import Op
from chef.model.types import INT16, Array
from chef.numerics.fixed_fft import has_radices


@kernel("Custom/SignalFftAutoScale")
def scale_after_lowest(op: Op, x: Array) -> list[Array]:
    """The search for the largest magnitude starts again after each -32768, and then passes over negative values for as
    long as they rise. So a frame that holds -32768 is scaled by what follows those, and its larger values wrap.
    """
    if not (lowest := np.flatnonzero(x == INT16.range[0])).size:
        return op.chef.scaled(x, by=x)
    tail = x[lowest[-1] :]
    is_passed_over = np.logical_and.accumulate((tail[1:] > tail[:-1]) & (tail[1:] < 0))
    return op.chef.scaled(x, by=tail[1:][~is_passed_over])


@limit("Custom/SignalRfft", "Custom/SignalIrfft")
def fft_length(op: Op) -> None:
    """Crashes unless `fft_length` is 4 or more and has no prime factor above 5."""
    if not has_radices(length := op.options["fft_length"]):
        op.warn(
            f"TFLM crashes on an fft_length of {length}: it needs 4 or more, with no prime factor above 5", "refused"
        )


@limit("Custom/CIRCULAR_BUFFER")
def buffer_is_variable(op: Op) -> None:
    """Keeps the slots in the result itself, whose memory other tensors share unless it is a variable."""
    if not op.output().is_variable:
        op.warn(f"TFLM keeps the slots in {op.output()}, and may overwrite it without is_variable", "miscomputed")
