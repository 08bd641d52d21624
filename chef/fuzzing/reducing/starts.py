"""Where a reduction starts: each form in which `chef test` may have run a case, as a specimen."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from chef.errors import ChefError
from chef.formats.containers.paths import case_name
from chef.fuzzing.reducing.steps.numbers import rounded
from chef.fuzzing.specimen import Specimen, Uniform
from chef.fuzzing.targets import OWN_PASSES, OptimizerTarget, Target
from chef.model import Model, Tensor
from chef.model.types import Array
from chef.recipe.opening import given_inputs
from chef.runtime.interface import Inputs, interface
from chef.runtime.runner import Runtime
from chef.schemas import messages
from chef.testing.cases import BuiltCase, build_chosen, files_in
from chef.testing.checks import optimizers
from chef.testing.checks.values import further_trials
from chef.testing.fixtures.data import FixtureData, remade, runs_needed, tensors_of
from chef.testing.results import Failure
from chef.testing.settings import Settings


def chosen_cases(paths: Sequence[Path], settings: Settings) -> Iterator[BuiltCase]:
    """A model stays whatever `-k` says, for the sake of its layers."""
    paths = files_in([*paths, *settings.suite_folders])
    settings = settings.among(paths)
    cases = [(path, name) for path in paths for name in settings.ids_in(path) or [case_name(path)]]
    cases = [(path, name) for path, name in cases if settings.ids_in(path) is None or settings.selects(name)]
    if not cases:
        raise settings.selects_nothing()
    return (build_chosen(settings, path, name, settings.seed) for path, name in cases)


def first_failure(paths: Sequence[Path], target: Target, inputs: Inputs | None) -> tuple[Specimen, Failure]:
    """Of the selected cases and layers. The error for none says what came of the first."""
    verdicts = []
    for case in chosen_cases(paths, target.settings):
        for specimen in chain(_forms(case, target, inputs), _of_other_signatures(case, target)):
            verdicts.append((specimen.name, verdict := target.verdict(specimen)))
            if verdict.status == "failed" and verdict.failure:
                return specimen, verdict.failure
    if not verdicts:
        raise target.settings.selects_nothing()
    name, verdict = verdicts[0]
    outcome = f"is skipped: {verdict.note}" if verdict.status == "skipped" else f"has {verdict.status}"
    judge = "the optimizer" if isinstance(target, OptimizerTarget) else target.name
    raise ChefError(f"nothing fails on {judge}, so there is nothing to reduce; {name} {outcome}")


def specimen_of(case: BuiltCase, inputs: Inputs | None) -> Specimen:
    """With the inputs that the caller and the recipe give for the first run. It needs no kernel."""
    tensors = interface(case.model).inputs
    given = {tensors[name]: values for name, values in given_inputs(case.built, inputs, None).items()}
    return Specimen(case.model, given, {}, case.built.seed, case.name, case.stated_tolerance)


def specimens_of(fixture: FixtureData) -> Iterator[Specimen]:
    """A recipe cannot list other inputs for later runs. So these have ones like them, and then each run's alone."""
    if interface(fixture.model, fixture.signature).graph:
        raise ChefError("only a model's first graph can be reduced; `chef extract --graph` makes a model of another")
    empty = Specimen(fixture.model, {}, {}, fixture.seed, fixture.name, fixture.stated_tolerance)
    runs = {t: [sample.inputs[name] for sample in fixture.samples] for name, t in tensors_of(fixture)[0].items()}
    varied = {t: values for t, values in runs.items() if not all(np.array_equal(x, values[0]) for x in values)}
    if varied and runs_needed(fixture.model) > 1:
        drawn = Runtime(fixture.model, arithmetic=fixture.arithmetic, seed=fixture.seed).draw_inputs(sample=1)
        seeded = {t: drawn[name] for name, t in interface(fixture.model).inputs.items()}
        inputs = {
            t: values[0] for t, values in runs.items() if t not in varied or not np.array_equal(values[1], seeded[t])
        }
        fillers = {t: filler for t in varied if t in inputs and (filler := _spanning(t, varied[t]))}
        inputs |= {tensor: filler.of_input(tensor, fixture.seed) for tensor, filler in fillers.items()}
        yield replace(empty, inputs=inputs, fillers=fillers)
    for number in range(len(fixture.samples) if varied else 1):
        yield replace(empty, inputs={tensor: values[number] for tensor, values in runs.items()})


def _spanning(tensor: Tensor, runs: Sequence[Array]) -> Uniform | None:
    if tensor.type.dtype.kind not in "biuf" or any(x.shape != tensor.shape or not np.isfinite(x).all() for x in runs):
        return None
    ends = np.min(runs).item(), np.max(runs).item()
    return Uniform(*(rounded(end, 2) if tensor.type.is_float else int(end) for end in ends))


def _of_other_signatures(case: BuiltCase, target: Target) -> Iterator[Specimen]:
    for name, number in case.other_signatures().items() if case.recipe or not target.settings.is_whole_id else ():
        with suppress(ChefError):
            yield from _forms(case.of_graph(name, number), target, None)


def _forms(case: BuiltCase, target: Target, inputs: Inputs | None) -> Iterator[Specimen]:
    settings = target.settings
    if (case.recipe or settings.selects(case.name)) and settings.covers(case.model):
        yield from _whole_forms(case, target, inputs)
    has_layers = not (case.recipe or isinstance(target, OptimizerTarget) or settings.optimizer)
    for layer in _layers(case, target, inputs) if has_layers and settings.select != case.name else ():
        yield from specimens_of(layer)
        yield from _further(layer, target)


def _whole_forms(case: BuiltCase, target: Target, inputs: Inputs | None) -> Iterator[Specimen]:
    settings, whole = target.settings, specimen_of(case, inputs)
    try:
        fixture = case.fixture(runs_needed(case.model), inputs, arithmetic=target.arithmetic())
    except ChefError:  # a compiler needs no answers, and for another target the verdict says why there are none
        yield whole
        return
    if isinstance(target, OptimizerTarget):
        wanted = _passes_of(case) if settings.optimizer == OWN_PASSES else None
        yield from (replace(each, optimization=wanted) for each in _as_written(case, fixture))
    else:
        if settings.optimizer is None:
            yield from _as_written(case, fixture)
            yield from _further(fixture, target)
        if optimized := _optimized(case, fixture, settings):
            yield from specimens_of(fixture := remade(fixture, model=optimized))
            yield from _further(fixture, target)


def _as_written(case: BuiltCase, fixture: FixtureData) -> Iterator[Specimen]:
    """With the recipe's own fillers, where they give the inputs of every run."""
    tensors, own = tensors_of(fixture)[0], {}
    for entry in case.test_block.inputs if case.test_block and len(fixture.samples) > 1 else ():
        if entry.filler.tag == "uniform" and (tensor := tensors.get(entry.name)):
            with suppress(ValueError, OverflowError):
                filler = Uniform(*map(float, entry.filler.arg))
                runs = enumerate(sample.inputs[entry.name] for sample in fixture.samples)
                if all(np.array_equal(filler.of_input(tensor, fixture.seed, run), x) for run, x in runs):
                    own[tensor] = filler
    for number, specimen in enumerate(specimens_of(fixture)):
        if number == 0:
            specimen.fillers |= own
            specimen.inputs |= {tensor: filler.of_input(tensor, fixture.seed) for tensor, filler in own.items()}
        yield specimen


def _further(fixture: FixtureData, target: Target) -> Iterator[Specimen]:
    """On other inputs, or with every result as an output."""
    for other in further_trials(fixture, target.standard(fixture.stated_tolerance)).fixtures:
        yield from specimens_of(other)


def _passes_of(case: BuiltCase) -> "messages.Optimization | None":
    """What the recipe says that they should leave is of the whole case alone."""
    wanted = messages.Optimization()
    if case.test_block:
        wanted.CopyFrom(case.test_block.optimize)
        wanted.ClearField("leaves")
    return wanted if wanted.ListFields() else None


def _optimized(case: BuiltCase, fixture: FixtureData, settings: Settings) -> Model | None:
    wanted = _passes_of(case) or messages.Optimization()
    if wanted.target != "tflite" or not (
        settings.optimizer or (case.test_block and case.test_block.HasField("optimize"))
    ):
        return None
    try:
        if settings.optimizer and settings.optimizer != OWN_PASSES:
            return optimizers.by_program(fixture, wanted, settings.optimizer, settings.timeout)
        return optimizers.by_passes(fixture, wanted, settings.passes)
    except (ChefError, AssertionError) as error:
        if settings.optimizer:
            raise ChefError(f"the optimizer fails by itself, so reduce that without --backend: {error}") from None
        return None


def _layers(case: BuiltCase, target: Target, inputs: Inputs | None) -> Iterator[FixtureData]:
    """First with constants for their packed weights, so that the fault of an unpacker does not stand in for theirs."""
    settings = target.settings
    try:
        layers = case.layers(runs_needed(case.model), inputs, arithmetic=target.arithmetic())
    except ChefError:
        return
    for number in layers.numbers:
        for plain_weights in (True, False) if layers.unpackers_for(number) else (False,):
            if settings.selects(layers.name(number)):
                with suppress(ChefError):
                    if settings.covers((layer := layers.fixture(number, plain_weights)).model):
                        yield layer
