"""Takes a failing specimen through all steps, round after round, until none makes it smaller."""

from collections.abc import Callable
from contextlib import suppress
from itertools import cycle

from chef.fuzzing.reducing.search import OutOfTrials, Search
from chef.fuzzing.reducing.steps import calls, extras, names, operators, options, scales, sizes, types, values
from chef.fuzzing.specimen import Specimen

MOST_TRIALS = 3000


def reduce_specimen(
    specimen: Specimen,
    still_fails: Callable[[Specimen], bool],
    on_smaller: Callable[[Specimen], None] | None = None,
    most_trials: int = MOST_TRIALS,
    *,
    suspect: int | None = None,
    arithmetic: str = "litert",
) -> Specimen:
    """The given specimen is taken to fail, and is not changed. `on_smaller` gets each one that is accepted.

    `suspect` is the number of an operator to try alone first. If chef can run the specimen in `arithmetic`, it can run
    each candidate too, with no new warning, NaN or infinity.
    """
    search = Search(specimen, still_fails, on_smaller, most_trials, arithmetic)
    with suppress(OutOfTrials):
        if suspect is not None:
            operators.keep_only(search, [suspect])
        # Plain values leave little of a fault to show, so they wait until the form is as small as it gets.
        _repeat(search, _shrink_form)
        _repeat(search, _shrink_numbers, _shrink_form)
    return search.best


def _repeat(search: Search, *stages: Callable[[Search], None]) -> None:
    """In turn, until each has had one without a gain."""
    idle = 0
    for stage in cycle(stages):
        accepted = search.accepted
        stage(search)
        idle = idle + 1 if search.accepted == accepted else 0
        if idle == len(stages):
            return


def _shrink_form(search: Search) -> None:
    extras.drop_extras(search)
    operators.cut_operators(search)
    if search.values:
        for steps in (
            types.plainer_types,
            calls.fewer_passed_values,
            options.fewer_operands,
            options.own_steps,
            sizes.shorter_axes,
            options.plainer_options,
            options.lower_settings,
            sizes.no_broadcasts,
            sizes.fewer_axes,
            values.constant_inputs,
        ):
            search.exhaust(steps)
    names.shorten_names(search)


def _shrink_numbers(search: Search) -> None:
    if search.values:
        search.exhaust(scales.plainer_scales)
        search.exhaust(values.plainer_values)
