"""Holds values against expected ones, and says how they differ."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from chef.errors import ChefError, count
from chef.model.graph import Subgraph
from chef.model.tensor import Tensor
from chef.model.types import BFLOAT16, FLOAT16, Array
from chef.ops.registry import chef_of

_FLOOR = 1e-6
_NAME_LENGTH = 48  # converters join the names of all that they fuse
# Two units in the last place: a narrow float cannot come closer to another rounding of the same number.
_LEAST_SHARE = {FLOAT16: 2.0**-9, BFLOAT16: 2.0**-6}


class Mismatch(ChefError, AssertionError):
    """Values are not the expected ones."""


class Tolerance(NamedTuple):
    """Floats may differ by `share` of the largest expected magnitude, plus 1e-6, and quantized values by `steps`.

    All other values must be equal, and floats too where `share` is 0.
    """

    share: float = 1e-4
    steps: int = 0

    def overridden(self, share: float | None, steps: int | None) -> "Tolerance":
        """With what a user states. A share of 0 asks for no tolerance, so it also takes the steps away."""
        if not (0 <= (share or 0) < np.inf and (steps or 0) >= 0):
            raise ChefError("a tolerance must be a finite number, 0 or more")
        if steps is None:
            steps = 0 if share == 0 else self.steps
        return Tolerance(self.share if share is None else share, steps)

    def allowed(self, expected: Array, tensor: Tensor) -> float:
        if expected.dtype.kind not in "fc":
            return self.steps if tensor.is_quantized else 0
        largest = float(np.abs(expected[np.isfinite(expected)]).max(initial=0))
        return self.share and max(self.share, _LEAST_SHARE.get(tensor.type, 0)) * largest + _FLOOR


def difference(actual: Array, expected: Array, tensor: Tensor, tolerance: Tolerance) -> str | None:
    """How many elements differ and by how much; None if the arrays agree."""
    if actual.dtype.kind == "S":
        actual = actual.astype(object)
    if (actual.dtype, actual.shape) != (expected.dtype, expected.shape):
        return f"it is {actual.dtype}{list(actual.shape)}, and should be {expected.dtype}{list(expected.shape)}"
    allowed = tolerance.allowed(expected, tensor)
    got, wanted = actual.ravel(), expected.ravel()
    errors = _errors(got, wanted)
    if not (wrong := int(np.count_nonzero(errors > allowed))):
        return None
    worst = int(errors.argmax())
    text = f"{wrong:,} of {count(expected.size, 'element')} differ{'s' * (wrong == 1)}"
    if tensor.is_quantized:
        text += f", by up to {count(int(errors[worst]), 'step')} (allowed: {allowed})"
    elif expected.dtype.kind in "iufc":
        text += f", by up to {errors[worst]:.3g} (allowed: {allowed:.3g})"
    place = [*map(int, np.unravel_index(worst, expected.shape))]
    return f"{text}; at {place} it is {got[worst]!s}, and should be {wanted[worst]!s}"


def _errors(got: Array, wanted: Array) -> Array:
    """A NaN equals a NaN, and is infinitely far from any number."""
    if wanted.dtype.kind in "iu":  # as unsigned numbers, whose difference neither overflows nor rounds
        return np.maximum(got, wanted).astype(np.uint64) - np.minimum(got, wanted).astype(np.uint64)
    if wanted.dtype.kind not in "fc":
        return got != wanted
    with np.errstate(all="ignore"):
        errors = np.abs(np.subtract(got, wanted, dtype=np.result_type(wanted, np.float64)))
    errors[np.isnan(errors)] = np.inf
    errors[(got == wanted) | (np.isnan(got) & np.isnan(wanted))] = 0
    return errors


def differences(
    graph: Subgraph, actual: Mapping[Tensor, Array], expected: Mapping[Tensor, Array], tolerance: Tolerance
) -> Iterator[str]:
    """A line for each tensor of `actual` that differs, in the order of the operators that give them."""
    producers = {tensor: number for number, operator in enumerate(graph.operators) for tensor in operator.outputs}
    for tensor in sorted(actual, key=lambda tensor: producers.get(tensor, -1)):
        if found := difference(actual[tensor], expected[tensor], tensor, tolerance):
            source = f"{operator_name(graph, producers[tensor])}, result" if tensor in producers else "output"
            name = tensor.name if len(tensor.name) <= _NAME_LENGTH else f"{tensor.name[: _NAME_LENGTH - 3]}..."
            yield f"{source} {tensor.like(name=name)}: {found}"


def operator_name(graph: Subgraph, number: int) -> str:
    """A lone operator has no number, which for a layer would not be the one in its model."""
    name = chef_of(graph.operators[number]).name
    return f"operator {number} ({name})" if len(graph.operators) > 1 else name
