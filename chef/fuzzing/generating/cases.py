"""From a plan to a specimen."""

import re
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np

from chef.errors import ChefError
from chef.fuzzing.generating import single
from chef.fuzzing.generating.assembly import Assembly, LeftOut
from chef.fuzzing.generating.forms import Menu
from chef.fuzzing.generating.graphs import grow
from chef.fuzzing.generating.growth import Growth
from chef.fuzzing.generating.plans import Plan, plans
from chef.fuzzing.generating.vetting import require_finite
from chef.fuzzing.specimen import Specimen
from chef.fuzzing.traits import Traits, traits_of
from chef.model import Operator
from chef.ops import registry
from chef.ops.drawing import NoFit
from chef.processes.outcomes import recorded_warnings
from chef.runtime.interface import interface
from chef.testing.fixtures.data import Sample, runs_needed

_TRIES = 4
_MOST_MISSES = 300  # plans in a row that give no case


class Avoided(NamedTuple):
    """What a search has learnt not to spend its time on. Forms go by their names."""

    forms: frozenset[tuple[str, str]] = frozenset()
    marks: Mapping[tuple[str, str], frozenset[str]] = {}  # by form, those of which any one is enough
    alone: tuple[Traits, ...] = ()  # operators that include one of these
    in_graphs: tuple[Traits, ...] = ()


@dataclass(frozen=True)
class Generator:
    """A case depends on the seed, its plan and what is avoided, and not on any other case."""

    menu: Menu
    seed: int = 0
    has_patterns: bool = False

    def plans(self, operators: range) -> Iterator[Plan]:
        """Most of what optimizers match is in float32."""
        return plans(self.menu, self.seed, operators, favours_floats=self.has_patterns)

    def specimens(self, operators: range) -> Iterator[Specimen]:
        """Without end."""
        misses = Misses()
        for plan in self.plans(operators):
            try:
                yield self.specimen(plan)
                misses.note(None)
            except NoFit as reason:
                misses.note(str(reason))

    def specimen(self, plan: Plan, avoided: Avoided = Avoided()) -> Specimen:  # noqa: B008
        """Raises NoFit."""
        rng = Random(f"{self.seed} {plan.number}")
        subject = re.sub(r"\W", "", plan.op, flags=re.ASCII) or "graph"
        reason = NoFit()
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            for attempt in range(_TRIES):
                assembly = self._assembled(plan._replace(sweep=None) if attempt else plan, avoided, rng)
                try:
                    return self._vetted(assembly, f"{subject}-{plan.precision}-{self.seed}-{plan.number}")
                except NoFit as error:
                    reason = error
        raise reason

    def _assembled(self, plan: Plan, avoided: Avoided, rng: Random) -> Assembly:
        faulty = avoided.in_graphs if plan.operators > 1 else avoided.alone
        is_bounded = self.menu.profile or avoided.marks or faulty
        fresh = partial(Assembly, rng, self.menu, partial(self._check, avoided, faulty) if is_bounded else None)
        if form := self.menu.form(plan.op, plan.precision):
            assembly = None if plan.sweep is None else single.swept(fresh, form, plan.sweep)
            return assembly or single.drawn(fresh, form, rng)
        grow(Growth(assembly := fresh(), plan.precision, plan.operators, avoided.forms), self.has_patterns)
        return assembly

    def _check(self, avoided: Avoided, faulty: tuple[Traits, ...], operator: Operator, precision: str) -> None:
        op = registry.full_name(registry.chef_of(operator))
        if (profile := self.menu.profile) and not profile.covers_operator(operator):
            raise NoFit("it is outside the profile")
        declined, faults = avoided.marks.get((op, precision), ()), [each for each in faulty if each.op == op]
        if declined or faults:
            traits = traits_of(operator)
            if not (traits.marks | {*traits.types}).isdisjoint(declined) or any(map(traits.includes, faults)):
                raise LeftOut

    def _vetted(self, assembly: Assembly, name: str) -> Specimen:
        """Each step was held to its own values. State and called graphs bring others."""
        model = (specimen := assembly.finish(name)).model
        if not model.subgraphs[0].outputs:
            raise NoFit("it has no output")
        if self.menu.profile and not self.menu.profile.covers(model):
            raise NoFit("it is outside the profile")
        if len(model.subgraphs) > 1 or runs_needed(model) > 1:
            try:
                with recorded_warnings() as caught:
                    samples = specimen.fixture().samples
            except ChefError as error:
                raise NoFit(str(error)) from None
            for warning in caught:
                if not warning.text.endswith(tuple(assembly.tolerated)):
                    raise NoFit(warning.text)
            require_finite([values for sample in samples for values in sample.outputs.values()])
        else:
            ends = interface(model)
            inputs, outputs = (
                {name: assembly.values[t] for name, t in side.items()} for side in (ends.inputs, ends.outputs)
            )
            samples = [Sample(inputs, outputs, {})]
        specimen.samples = samples
        return specimen


class Misses:
    """Ends a search in which nothing can be drawn."""

    def __init__(self) -> None:
        self._in_a_row = 0

    def note(self, reason: str | None) -> None:
        """None for a plan that gave a case."""
        self._in_a_row = 0 if reason is None else self._in_a_row + 1
        if self._in_a_row > _MOST_MISSES:
            raise ChefError(f"no valid case can be drawn within these bounds; of the last try: {reason or 'no fit'}")
