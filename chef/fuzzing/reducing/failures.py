"""Reduces a failure of a backend or an optimizer, and says in a comment what is left of it."""

import shlex
import warnings
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace

from chef.files import PathLike
from chef.fuzzing.reducing.reducer import MOST_TRIALS, reduce_specimen
from chef.fuzzing.reducing.sameness import Likeness
from chef.fuzzing.specimen import Specimen
from chef.fuzzing.targets import OptimizerTarget, Target
from chef.numerics.comparison import OtherValues
from chef.testing.reports.wording import failure_lines
from chef.testing.results import Failure

Finding = tuple[Specimen, Failure]

# Each candidate that hangs costs a whole time limit, so the search has a shorter one, and fewer trials.
_LEAST_SECONDS, _SHARE_OF_TIMEOUT = 2.0, 1 / 20
_TRIALS_FOR_A_TIMEOUT = 200
_MOST_LINES = 10
_LONGEST_LINE = 400


def reduce_failure(
    specimen: Specimen,
    target: Target,
    failure: Failure,
    on_smaller: Callable[[Specimen], None] | None = None,
    *,
    on_finding: Callable[[Specimen, Failure], None] | None = None,
) -> Finding:
    """The smallest specimen that fails in the same way in a fresh process. `on_finding` gets each step's failure."""
    likeness = Likeness(failure, not isinstance(target, OptimizerTarget), _is_one(specimen))
    history, latest = [(specimen, failure)], failure
    keeps_to_profile = target.settings.covers(specimen.model)
    # An optimizer is also tried on seeded inputs, so that a recipe could fail whose own values show nothing.
    needs_own_inputs = isinstance(target, OptimizerTarget) and _shows_on_own_inputs(specimen, failure, target)

    def fails_on(judge: Target, candidate: Specimen) -> bool:
        nonlocal latest
        if keeps_to_profile and not target.settings.covers(candidate.model):
            return False
        verdict = judge.verdict(candidate)
        latest = verdict.failure or latest
        if verdict.status != "failed" or not likeness.matches(latest, _is_one(candidate)):
            return False
        return not needs_own_inputs or _shows_on_own_inputs(candidate, latest, target)

    def accept(candidate: Specimen) -> None:
        likeness.follow(latest, _is_one(candidate))
        history.append((candidate, latest))
        if on_finding:
            on_finding(candidate, latest)
        if on_smaller:
            on_smaller(candidate)

    def fails_afresh(candidate: Specimen) -> bool:
        target.renew()
        return fails_on(target, candidate)

    with ExitStack() as stack:
        judge, trials, seconds = target, MOST_TRIALS, target.settings.timeout
        if failure.kind == "timeout":
            hurried = replace(target.settings, timeout=min(seconds, max(_LEAST_SECONDS, seconds * _SHARE_OF_TIMEOUT)))
            judge, trials = stack.enter_context(closing(target.with_settings(hurried))), _TRIALS_FOR_A_TIMEOUT
        suspect = failure.operator.number if failure.operator else None
        reduce_specimen(
            specimen,
            lambda candidate: fails_on(judge, candidate),
            accept,
            trials,
            suspect=suspect,
            arithmetic=target.arithmetic(),
        )
    # An earlier candidate may have damaged the process, or a short time limit may have passed for a hang.
    confirmed, low, high = history[0], 0, len(history)
    middle = high - 1
    while middle > low:
        if fails_afresh(history[middle][0]):
            confirmed, low = (history[middle][0], latest), middle
        else:
            high = middle
        middle = (low + high) // 2
    return confirmed


def _shows_on_own_inputs(specimen: Specimen, failure: Failure, target: Target) -> bool:
    if not failure.outputs or not isinstance(difference := (wrong := failure.outputs[0]).difference, OtherValues):
        return False
    with warnings.catch_warnings(action="ignore"):
        samples = specimen.fixture(target.arithmetic()).samples
    values = samples[wrong.sample].outputs.get(wrong.name) if wrong.sample < len(samples) else None
    if values is None or values.shape != wrong.shape:
        return False
    return bool(values[*difference.worst.place] == difference.worst.expected)


def _is_one(specimen: Specimen) -> bool:
    return len(specimen.model.subgraphs[0].operators) == 1


def repeat_command(failure: Failure, target: Target, path: PathLike) -> str:
    is_optimizer = isinstance(target, OptimizerTarget)
    settings = replace(
        target.settings,
        optimizer=target.command if isinstance(target, OptimizerTarget) else None,
        profile=target.settings.profile if failure.kind == "refusal" else None,
        assignments=(),
        data_root=None,
        seed=None,
    )
    place = f"./{path}" if str(path).startswith("-") else str(path)
    return shlex.join(["chef", "test", place, *settings.flags(None if is_optimizer else target.name)])


def comment_on(failure: Failure, target: Target, path: PathLike) -> str:
    """What goes wrong, and the command that repeats it for the recipe at `path`."""
    is_optimizer, command = isinstance(target, OptimizerTarget), repeat_command(failure, target, path)
    lines = "\n".join(failure_lines(failure)).splitlines() or [failure.kind]
    first, *rest = (line[:_LONGEST_LINE] for line in lines[:_MOST_LINES])
    return "\n".join(
        [f"{'The optimizer' if is_optimizer else target.name} fails: {first}", *rest, f"Repeat: {command}"]
    )
