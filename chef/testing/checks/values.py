"""Holds a backend to all that a case can prove: its own inputs, other ones, and inner tensors."""

from typing import NamedTuple

from chef.errors import Unsupported
from chef.testing.backends.runners import Runner
from chef.testing.checks.diagnosis import check_backend
from chef.testing.checks.evidence import trials_for
from chef.testing.checks.standard import Standard
from chef.testing.fixtures.data import FixtureData, graph_of
from chef.testing.fixtures.layers import Layers
from chef.testing.fixtures.mismatches import Mismatch
from chef.testing.results import Verdict


class FurtherTrials(NamedTuple):
    """What a backend must also pass, where a case's own outputs prove nothing."""

    fixtures: list[FixtureData]
    way: str  # in which they differ from the case
    weakness: str  # of the case
    is_weak: bool  # no such trials help


def further_trials(fixture: FixtureData, standard: Standard) -> FurtherTrials:
    tolerance = standard.for_outputs(fixture.model)
    (_, *further), weakness, is_weak = trials_for(fixture, tolerance)
    way = "on other inputs"
    if is_weak and len(graph_of(fixture).operators) > 1:
        way = "with every result as an output"
        further, _, is_weak = trials_for(Layers(fixture).exposed()[0], tolerance)
    return FurtherTrials([] if is_weak else further, way, weakness, is_weak)


def check_values(runner: Runner, fixture: FixtureData, standard: Standard) -> Verdict:
    """Raises Mismatch for wrong values."""
    verdicts = [check_backend(runner, fixture, standard)]
    further, way, weakness, is_weak = further_trials(fixture, standard)
    try:
        verdicts += [check_backend(runner, other, standard) for other in further]
    except Mismatch as error:
        raise Mismatch(error.failure, f"{way}, since {weakness}:") from None
    except Unsupported:
        is_weak = True
    if is_weak:
        return Verdict("weak", note=weakness)
    return max(verdicts, key=lambda verdict: (verdict.status == "drifted", bool(verdict.note)))
