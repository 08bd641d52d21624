"""Runs two models on the same seeded inputs, and says whether they agree."""

import warnings
from typing import Literal, NamedTuple

import numpy as np

from chef.errors import ChefError, count
from chef.model.graph import Model
from chef.model.types import Array
from chef.runtime.interface import interface
from chef.runtime.runner import Runtime

TOLERANCE = 1e-4
_SAMPLES = 3


class Verdict(NamedTuple):
    status: Literal["same", "different", "not verified"]
    detail: str


def verify(before: Model, after: Model, *, seed: int = 0, tolerance: float = TOLERANCE) -> Verdict:
    """Runs the first graph and each signature, with state kept from run to run, and varies the sizes that may vary."""
    keys = [None, *(signature.key for signature in before.signatures)]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            runs = _runs(before, keys, seed)
        except ChefError as error:
            return Verdict("not verified", str(error))
        try:
            problem = _interface_difference(before, after, keys) or _run_difference(after, runs, seed, tolerance)
        except ChefError as error:
            problem = f"only the original runs: {error}"
    return Verdict("different", problem) if problem else Verdict("same", f"on {count(len(runs), 'seeded run')}")


class _Run(NamedTuple):
    signature: str | None
    inputs: dict[str, Array]
    outputs: dict[str, Array]
    is_fresh: bool = False  # it starts without state


def _runs(model: Model, keys: list[str | None], seed: int) -> list[_Run]:
    runtime = Runtime(model, seed=seed)
    runs = []
    for sample in range(_SAMPLES):
        for key in keys:
            inputs = runtime.draw_inputs(signature=key, sample=sample)
            runs.append(_Run(key, inputs, runtime.run(inputs, signature=key)))
    for key in keys:
        tensors = interface(model, key).inputs
        if not any(-1 in tensor.shape_signature for tensor in tensors.values()):
            continue
        inputs = runtime.draw_inputs(signature=key)
        for name, tensor in tensors.items():
            for axis in np.flatnonzero(np.array(tensor.shape_signature[: tensor.rank]) == -1):
                inputs[name] = np.concatenate([inputs[name], np.flip(inputs[name])], axis)
        runtime.reset()
        try:
            runs.append(_Run(key, inputs, runtime.run(inputs, signature=key), is_fresh=True))
        except ChefError:
            continue  # a shape signature allows more than most models can take
    return runs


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


def _run_difference(model: Model, runs: list[_Run], seed: int, tolerance: float) -> str | None:
    runtime = Runtime(model, seed=seed)
    for run in runs:
        if run.is_fresh:
            runtime.reset()
        for name, values in runtime.run(run.inputs, signature=run.signature).items():
            if problem := difference(run.outputs[name], values, tolerance):
                return f'output "{name}"{f" of signature {run.signature}" if run.signature else ""}: {problem}'
    return None


def difference(expected: Array, actual: Array, tolerance: float = TOLERANCE) -> str | None:
    """Floats may differ by that share of the largest expected magnitude, plus 1e-6. All else must be equal."""
    if (expected.dtype, expected.shape) != (actual.dtype, actual.shape):
        return f"it is {actual.dtype}{list(actual.shape)}, and was {expected.dtype}{list(expected.shape)}"
    if expected.dtype.kind in "fc":
        largest = float(np.abs(expected[np.isfinite(expected)]).max(initial=0))
        wrong = ~np.isclose(actual, expected, rtol=0, atol=tolerance * largest + 1e-6, equal_nan=True)
    else:
        wrong = np.asarray(expected != actual)
    if not wrong.any():
        return None
    first = tuple(np.argwhere(wrong)[0].tolist())
    return (
        f"{wrong.sum():,} of {wrong.size:,} values differ; {list(first)} is {actual[first]}, and was {expected[first]}"
    )
