"""Tells whether values that differ from the reference's are the true ones."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from chef.analysis.accuracy import true_results
from chef.errors import ChefError
from chef.model import Operator
from chef.model.types import Array
from chef.numerics.comparison import Tolerance
from chef.ops.base import Kernel, Node
from chef.ops.registry import chef_of
from chef.runtime.runner import AlteredRuntime
from chef.testing.fixtures.data import FixtureData
from chef.testing.fixtures.mismatches import check_runs
from chef.testing.results import Failure


class ShownQuirk(NamedTuple):
    text: str
    remaining: Failure | None  # of the backend, beside the true values


def shown_quirk(layer: FixtureData, runs: Sequence[Sequence[Array]], tolerance: Tolerance) -> ShownQuirk | None:
    """The quirk that shows in the expected outputs, if any, and whether `runs` has the true values instead."""
    if not (quirks := [*filter(None, map(_quirk, layer.model.operators()))]):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            runtime = AlteredRuntime(layer.model, _truthful, arithmetic=layer.arithmetic, seed=layer.seed)
            answers = [runtime.run(list(sample.inputs.values()), signature=layer.signature) for sample in layer.samples]
    except ChefError:
        return None
    true = replace(layer, samples=[sample._replace(outputs=own) for sample, own in zip(layer.samples, answers)])
    # A true value lies between two steps, so a difference of one is rounding: no quirk, and no fault beside one.
    rounded = tolerance._replace(steps=max(tolerance.steps, 1))
    shows = check_runs(true, [sample.outputs for sample in layer.samples], rounded)
    return ShownQuirk(quirks[0], check_runs(true, runs, rounded)) if shows else None


def _quirk(operator: Operator) -> str:
    chef = chef_of(operator)
    lead = operator.inputs[chef.lead] if chef.quirks else None
    return (
        f"the reference's {lead.type} {chef.name} {chef.quirks[lead.type]}" if lead and lead.type in chef.quirks else ""
    )


def _truthful(op: Node, kernel: Kernel) -> Kernel:
    return (lambda *operands: true_results(op, operands)) if _quirk(op.operator) else kernel
