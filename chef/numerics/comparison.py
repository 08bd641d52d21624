"""Compares two arrays, and says in a record how they differ."""

from typing import Any, NamedTuple

import numpy as np

from chef.errors import ChefError, count
from chef.model import Tensor
from chef.model.types import BFLOAT16, FLOAT16, Array, Shape

_CHUNK = 1 << 20  # elements, so that large weights are never widened whole
LAST_PLACE = {FLOAT16: 2.0**-10, BFLOAT16: 2.0**-7}  # of a narrow float, as a share of its magnitude


class Tolerance(NamedTuple):
    """Floats may differ by `share` of the largest expected magnitude, and quantized values by `steps`.

    With `rounding`, each float may also differ by that share of its own magnitude, or that of its terms. The caller
    works those bounds out, since they need the model. All other values must be equal. A NaN or an infinity equals
    only itself.
    """

    share: float = 1e-4
    steps: int = 0
    floor: float = 1e-6  # is added, since a share of nearly nothing leaves no room for rounding
    ceiling: float = np.inf
    last_places: int = 2  # the least for a narrow float, which comes no closer to another rounding of a number
    rounding: float = 0

    def overridden(self, share: float | None, steps: int | None) -> "Tolerance":
        """With what a user states. A share of 0 asks for no tolerance, so it also takes the steps away."""
        if not (0 <= (share or 0) < np.inf and (steps or 0) >= 0):
            raise ChefError("a tolerance must be a finite number, 0 or more")
        if steps is None:
            steps = 0 if share == 0 else self.steps
        return self._replace(steps=steps) if share is None else self._replace(share=share, steps=steps, rounding=0)

    def allowed(self, expected: Array, tensor: Tensor | None) -> float:
        if tensor and tensor.is_quantized and expected.dtype.kind in "iu":
            return self.steps
        if expected.dtype.kind not in "fc" or not self.share:
            return 0
        least = self.last_places * LAST_PLACE.get(tensor.type, 0) if tensor else 0
        largest = float(np.abs(expected[np.isfinite(expected)]).max(initial=0))
        return min(max(self.share, least) * largest + self.floor, self.ceiling)


# The default for floats, some 170 roundings of float32. It leaves room for other orders of a sum and for the usual
# approximations of functions, and none for one lost term among thousands.
BY_ARITHMETIC = Tolerance(share=0, rounding=1e-5)


class OtherForm(NamedTuple):
    """The types or the shapes differ."""

    actual: tuple[str, Shape]
    expected: tuple[str, Shape]

    def described(self, verb: str) -> str:
        actual, expected = (f"{dtype}{list(shape)}" for dtype, shape in self)
        return f"it is {actual}, and {verb} {expected}"


class Element(NamedTuple):
    place: list[int]
    actual: Any
    expected: Any


class OtherValues(NamedTuple):
    """`wrong` of `total` elements differ by more than is `allowed`."""

    wrong: int
    total: int
    first: Element
    worst: Element
    error: float | None  # that of the worst; None for booleans and strings
    allowed: float  # there
    in_steps: bool  # the unit of these two, for quantized values

    def described(self, verb: str) -> str:
        text = f"{self.wrong:,} of {count(self.total, 'element')} differ{'s' * (self.wrong == 1)}"
        if self.error is not None and self.in_steps:
            text += f", by up to {count(int(self.error), 'step')} (allowed: {self.allowed})"
        elif self.error is not None:
            text += f", by up to {self.error:.3g} (allowed: {self.allowed:.3g})"
        return f"{text}; at {self.worst.place} it is {self.worst.actual!s}, and {verb} {self.worst.expected!s}"


Difference = OtherForm | OtherValues


@np.errstate(all="ignore")
def compare(
    actual: Array,
    expected: Array,
    tolerance: Tolerance | None,
    tensor: Tensor | None = None,
    bounds: Array | None = None,
) -> Difference | None:
    """None if they agree. Without a tolerance, bits are compared.

    `tensor` tells quantized and narrow values. `bounds` has, for each element, what it may differ by in any case.
    """
    if actual.dtype.kind == "S":
        actual = actual.astype(object)
    if (actual.dtype, actual.shape) != (expected.dtype, expected.shape):
        return OtherForm((str(actual.dtype), actual.shape), (str(expected.dtype), expected.shape))
    allowed = tolerance.allowed(expected, tensor) if tolerance else 0
    got, wanted = actual.reshape(-1), expected.reshape(-1)
    each = None if bounds is None or bounds.shape != expected.shape else np.maximum(bounds, allowed).reshape(-1)
    wrong, first, worst, error = 0, 0, 0, -1.0
    for start in range(0, got.size, _CHUNK):
        x, y = got[start : start + _CHUNK], wanted[start : start + _CHUNK]
        limit = allowed if each is None else each[start : start + _CHUNK]
        places = np.flatnonzero(distances(x, y) > limit if tolerance else _bits(x) != _bits(y))
        if places.size:
            errors = distances(x[places], y[places])
            if errors.max() > error:
                worst, error = start + places[errors.argmax()], errors.max().item()
            first = first if wrong else start + places[0]
            wrong += places.size
    if not wrong:
        return None
    ends = (Element([*map(int, np.unravel_index(n, expected.shape))], got[n], wanted[n]) for n in (first, worst))
    kind, allowed = expected.dtype.kind, allowed if each is None else float(each[worst])
    in_steps = bool(tensor and tensor.is_quantized and kind in "iu")
    return OtherValues(wrong, got.size, next(ends), next(ends), error if kind in "iufc" else None, allowed, in_steps)


def _bits(values: Array) -> Array:
    return values.view(f"V{values.itemsize}") if values.dtype.kind in "fc" else values


def distances(got: Array, wanted: Array) -> Array:
    """A NaN equals a NaN, and is infinitely far from any number."""
    if wanted.dtype.kind in "iu":  # as unsigned numbers, whose difference neither overflows nor rounds
        return np.maximum(got, wanted).astype(np.uint64) - np.minimum(got, wanted).astype(np.uint64)
    if wanted.dtype.kind not in "fc":
        return got != wanted
    errors = np.abs(np.subtract(got, wanted, dtype=np.result_type(wanted, np.float64)))
    errors[np.isnan(errors)] = np.inf
    errors[(got == wanted) | (np.isnan(got) & np.isnan(wanted))] = 0
    return errors


def is_no_number(values: Array) -> bool:
    """Whether any is a NaN or has overflowed. Kernels with an activation make the largest float of an infinity."""
    return values.dtype.kind in "fc" and not (np.abs(values) < np.finfo(values.dtype).max).all()
