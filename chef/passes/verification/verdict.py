"""Runs two models on the same inputs, and says whether they agree."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from chef.errors import ChefError
from chef.model import Model, Tensor
from chef.model.types import Array
from chef.numerics.comparison import Difference, Tolerance, compare
from chef.passes.verification.baseline import Baseline, Replayer
from chef.passes.verification.runnable import RunnablePart
from chef.runtime.interface import interface

# What follows a value that is handed on may make a small one of it, as Sin does, and keep its error.
_HANDED_ON_CEILING = 1e-4

# From the number of a run, and the name and values of an output that differs: the values to compare in their place.
Forgiving = Callable[[int, str, Array], Array]


class Disagreement(NamedTuple):
    """`what` names the original's `tensor`, if that has a `difference`, and else says all."""

    what: str
    on_test_inputs: bool = False
    tensor: Tensor | None = None
    difference: Difference | None = None

    def __str__(self) -> str:
        text = f"{self.what}: {self.difference.described('was')}" if self.difference else self.what
        return text + " on the test inputs" * self.on_test_inputs


def verify(
    before: Model,
    after: Model,
    tolerance: Tolerance,
    seed: int = 0,
    leeway: Callable[[Baseline], Forgiving] | None = None,
) -> Disagreement | None:
    """For models that may have only their inputs and outputs in common. Runs the first graph and each signature."""
    baseline = Baseline(before, [None, *(signature.key for signature in before.signatures)], seed)
    keys = dict.fromkeys(run.signature for run in baseline.runs)
    forgiving = leeway(baseline) if leeway else None
    try:
        return other_ends(before, after, keys) or (replay(baseline, after, tolerance, {}, forgiving) if keys else None)
    except ChefError as error:
        return Disagreement(f"only the original runs: {error}")


def other_ends(before: Model, after: Model, keys: Iterable[str | None]) -> Disagreement | None:
    """In the names, the order or the quantization of the inputs and outputs of these signatures."""
    for key in keys:
        old, new = interface(before, key), interface(after, key)
        for side, was, now in ("inputs", old.inputs, new.inputs), ("outputs", old.outputs, new.outputs):
            if list(was) != list(now):
                return Disagreement(f"the {side} are {list(now)}, and were {list(was)}")
            for name, tensor in was.items():
                if (tensor.scale, tensor.zero_point) != (now[name].scale, now[name].zero_point):
                    return Disagreement(f'"{name}" has another scale or zero point')
    return None


def replay(
    baseline: Baseline,
    model: Model,
    tolerance: Tolerance,
    twins: Mapping[Tensor, Tensor],
    forgiving: Forgiving | None = None,
) -> Disagreement | None:
    """Repeats the baseline's runs on the model. `twins` are its tensors for those that the baseline hands on."""
    with warnings.catch_warnings(action="ignore"):
        replayer = Replayer(RunnablePart(model, baseline.is_wary), baseline.seed, twins.values())
        for number, run in enumerate(baseline.runs):
            try:
                again = replayer.run(run.signature, run.inputs, run.is_fresh, run.is_test)
            except ChefError as error:
                return Disagreement(f"only the original runs: {error}")
            outputs = interface(baseline.model, run.signature).outputs
            for name, values in again.outputs.items():
                if forgiving and name in run.outputs and compare(values, run.outputs[name], tolerance, outputs[name]):
                    again.outputs[name] = forgiving(number, name, values)
            of_signature = f" of signature {run.signature}" if run.signature else ""
            pairs = [
                (f'output "{name}"{of_signature}', outputs[name], again.outputs.get(name), expected, tolerance)
                for name, expected in run.outputs.items()
            ]
            capped = tolerance._replace(ceiling=_HANDED_ON_CEILING)
            pairs += [
                (f'"{tensor.name}"', tensor, again.watched.get(twins[tensor]), expected, capped)
                for tensor, expected in run.watched.items()
                if tensor in twins
            ]
            for what, tensor, actual, expected, allowed in pairs:
                if actual is None:
                    return Disagreement(f"{what}: only the original computes it", run.is_test)
                if difference := compare(actual, expected, allowed, tensor):
                    return Disagreement(what, run.is_test, tensor, difference)
    return None
