"""The work on one case, in whichever process: it is drawn, and judged by each target."""

import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from chef.analysis.overwrites import overwrites
from chef.analysis.precisions import precisions
from chef.errors import ChefError
from chef.fuzzing.generating.cases import Avoided
from chef.fuzzing.generating.plans import Plan
from chef.fuzzing.searching.settings import Search
from chef.fuzzing.specimen import Specimen
from chef.fuzzing.targets import Target, targets_of
from chef.fuzzing.traits import Traits, traits_of
from chef.model import Model
from chef.ops.drawing import NoFit
from chef.testing.fixtures.data import tensors_of
from chef.testing.fixtures.layers import Layers
from chef.testing.results import Verdict

FormName = tuple[str, str]

_MOST_PROBES = 4


class Batch(NamedTuple):
    plans: Sequence[Plan]
    avoided: Avoided
    trusted: frozenset[FormName]  # that the targets have nearly always taken
    deadline: float  # by time.time()


class Trial(NamedTuple):
    plan: Plan
    name: str = ""  # empty if the plan gave no case
    reason: str = ""  # and why
    traits: Sequence[Traits] = ()  # of the operators of all its graphs
    precisions: Sequence[str] = ()  # of the same
    has_overwrite: bool = False
    verdicts: Sequence[Verdict] = ()  # by target
    seconds: Sequence[float] = ()
    # Of a graph that was declined, by the numbers of some of its operators: whether any target takes it alone.
    probes: dict[int, bool] = {}


class Bench:
    """Keeps the backends' processes from case to case."""

    def __init__(self, search: Search) -> None:
        self.generator, self.targets = search.generator(), targets_of(search.judging)

    def start(self) -> None:
        for target in self.targets:
            try:
                target.arithmetic()
            except ChefError as error:
                raise ChefError(f"the backend {target.name} does not start: {error}") from None

    def trials(self, batch: Batch) -> Iterator[Trial]:
        # All are drawn first: a turn of the backend's process between two would empty the processor's caches.
        for plan, drawn in [(plan, self._drawn(plan, batch.avoided)) for plan in batch.plans]:
            if time.time() >= batch.deadline:
                return
            yield Trial(plan, reason=drawn) if isinstance(drawn, str) else self._trial(plan, drawn, batch.trusted)

    def _drawn(self, plan: Plan, avoided: Avoided) -> Specimen | str:
        try:
            return self.specimen(plan, avoided)
        except NoFit as reason:
            return str(reason)

    def specimen(self, plan: Plan, avoided: Avoided) -> Specimen:
        return self.generator.specimen(plan, Avoided() if plan.explores else avoided)

    def _trial(self, plan: Plan, specimen: Specimen, trusted: frozenset[FormName]) -> Trial:
        model, verdicts, seconds = specimen.model, [], []
        for target in self.targets:
            start = time.perf_counter()
            verdicts.append(target.verdict(specimen))
            seconds.append(time.perf_counter() - start)
        traits = [*map(traits_of, model.operators())]
        own = [plan.precision] * len(traits) if plan.operators == 1 else list(precisions(model).values())
        trial = Trial(plan, specimen.name, "", traits, own, has_overwrite(model), verdicts, seconds)
        if plan.operators > 1 and all(verdict.status == "skipped" for verdict in verdicts):
            with suppress(ChefError), warnings.catch_warnings(action="ignore"):
                return trial._replace(probes=self._probes(specimen, trial, trusted))
        return trial

    def _probes(self, specimen: Specimen, trial: Trial, trusted: frozenset[FormName]) -> dict[int, bool]:
        layers, found = Layers(specimen.fixture()), {}
        # Turned by the case's number, so that a late operator has its turn too.
        numbers = sorted(layers.cuts, key=lambda number: (number + trial.plan.number) % len(layers.cuts))
        numbers.sort(key=lambda number: (trial.traits[number].op, trial.precisions[number]) in trusted)
        for number in numbers[:_MOST_PROBES]:
            layer = layers.fixture(number)
            inputs = zip(tensors_of(layer)[0].values(), layer.samples[0].inputs.values())
            alone = Specimen(layer.model, dict(inputs))
            found[number] = any(_takes(target, alone) for target in self.targets)
        return found

    def close(self) -> None:
        for target in self.targets:
            target.close()


def _takes(target: Target, specimen: Specimen) -> bool:
    return target.verdict(specimen).status != "skipped"


def has_overwrite(model: Model) -> bool:
    return any(map(overwrites, model.subgraphs))


_bench_of_job = cache(Bench)  # its backends end with the job's process


def trials_in_job(search: Search, batch: Batch) -> list[Trial]:
    return list(_bench_of_job(search).trials(batch))
