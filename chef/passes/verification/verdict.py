"""Runs two models on the same inputs, and says whether they agree."""

import warnings
from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np

from chef.errors import ChefError
from chef.model.model import Model
from chef.model.tensor import Tensor
from chef.model.types import Array
from chef.passes.verification.baseline import Baseline, Replayer, Run, Values
from chef.passes.verification.runnable import RunnablePart
from chef.runtime.interface import interface

TOLERANCE = 1e-4
_FLOOR = 1e-6


class Verdict(NamedTuple):
    status: Literal["same", "different", "not verified"]
    detail: str


class Bounds(NamedTuple):
    """Floats may differ by `share` of the largest expected magnitude, plus `floor`, and by no more than `ceiling`."""

    share: float = TOLERANCE
    floor: float = _FLOOR
    ceiling: float = np.inf


def verify(before: Model, after: Model, *, seed: int = 0, tolerance: float = TOLERANCE) -> Verdict:
    """For models that may have only their inputs and outputs in common. Runs the first graph and each signature."""
    baseline = Baseline(before, [None, *(signature.key for signature in before.signatures)], seed)
    keys = list(dict.fromkeys(run.signature for run in baseline.runs))
    if not any(run.values.outputs for run in baseline.runs):
        return Verdict("not verified", baseline.gap)
    try:
        problem = _interface_difference(before, after, keys) or run_difference(baseline, after, Bounds(tolerance), {})
    except ChefError as error:
        problem = f"only the original runs: {error}"
    return Verdict("different", problem) if problem else Verdict("same", f"on {baseline.described_runs()}")


def _interface_difference(before: Model, after: Model, keys: list[str | None]) -> str | None:
    for key in keys:
        old, new = interface(before, key), interface(after, key)
        for side, was, now in ("inputs", old.inputs, new.inputs), ("outputs", old.outputs, new.outputs):
            if list(was) != list(now):
                return f"the {side} are {list(now)}, and were {list(was)}"
            for name, tensor in was.items():
                if (tensor.scale, tensor.zero_point) != (now[name].scale, now[name].zero_point):
                    return f'"{name}" has another scale or zero point'
    return None


def run_difference(baseline: Baseline, model: Model, bounds: Bounds, twins: Mapping[Tensor, Tensor]) -> str | None:
    """`twins` are the model's tensors for those that the baseline hands on."""
    with warnings.catch_warnings(action="ignore"):
        replayer = Replayer(RunnablePart(model, baseline.is_wary), baseline.seed, twins.values())
        for run in baseline.runs:
            try:
                values = replayer.run(run.signature, run.inputs, run.is_fresh)
            except ChefError as error:
                return f"only the original runs: {error}"
            if problem := _values_difference(run, values, bounds, twins):
                return problem + " on the test inputs" * run.is_test
    return None


def _values_difference(run: Run, values: Values, bounds: Bounds, twins: Mapping[Tensor, Tensor]) -> str | None:
    for name, expected in run.values.outputs.items():
        if problem := difference(expected, values.outputs.get(name), bounds):
            return f'output "{name}"{f" of signature {run.signature}" if run.signature else ""}: {problem}'
    # What follows may make a small value of a large one, as Sin does, and keep its error.
    bounds = bounds._replace(ceiling=TOLERANCE)
    for tensor, expected in run.values.watched.items():
        if tensor in twins and (problem := difference(expected, values.watched.get(twins[tensor]), bounds)):
            return f'"{tensor.name}": {problem}'
    return None


def difference(expected: Array, actual: Array | None, bounds: Bounds) -> str | None:
    """All but finite floats must be equal."""
    if actual is None:
        return "only the original computes it"
    if (expected.dtype, expected.shape) != (actual.dtype, actual.shape):
        return f"it is {actual.dtype}{list(actual.shape)}, and was {expected.dtype}{list(expected.shape)}"
    if expected.dtype.kind in "fc":
        with np.errstate(all="ignore"):
            largest = float(np.abs(expected[np.isfinite(expected)]).max(initial=0))
            allowed = min(bounds.share * largest + bounds.floor, bounds.ceiling)
            wrong = ~np.isclose(actual, expected, rtol=0, atol=allowed, equal_nan=True)
    else:
        wrong = np.asarray(expected != actual)
    if not wrong.any():
        return None
    first = tuple(np.argwhere(wrong)[0].tolist())
    where = f"{list(first)} is {actual[first]!s}, and was {expected[first]!s}"
    return f"{wrong.sum():,} of {wrong.size:,} values differ; {where}"
