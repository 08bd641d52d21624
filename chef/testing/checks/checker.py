"""Takes one case through its checks."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from chef.analysis.effects import shares_state
from chef.arithmetics.registry import arithmetic_named
from chef.errors import ChefError, Unsupported, Untestable
from chef.inspection.diff.differences import differences
from chef.model import Model
from chef.passes.extraction import graph_as_model
from chef.runtime.interface import interface
from chef.schemas import messages
from chef.testing.backends.runners import Compiler, Runner
from chef.testing.cases import BuiltCase, build_chosen
from chef.testing.checks import consistency, optimizers
from chef.testing.checks.attempts import Attempts
from chef.testing.checks.layer_cases import LayerCases
from chef.testing.checks.standard import Standard
from chef.testing.checks.values import check_values
from chef.testing.fixtures.data import FixtureData, remade, runs_needed
from chef.testing.results import Result, Verdict
from chef.testing.settings import Settings


class CaseChecker:
    case: BuiltCase
    graph = 0  # the number, in the file, of the one that is run

    def __init__(self, path: Path, name: str, settings: Settings) -> None:
        self.path, self.name, self.settings = path, name, settings
        self.attempts = Attempts(path, name, settings)
        self.is_selected = settings.selects(name)
        self.is_sound = False  # it builds, and comes back from a file
        self.goes_on = False  # to the optimizer and the backends
        self.fixtures: dict[str, FixtureData] = {}
        self.optimized: Model | None = None

    def results(self, runners: Sequence[Runner]) -> Iterator[Result]:
        yield from self.of_one_graph(runners)
        for name, number in self.case.other_signatures().items() if self.is_sound else ():
            if self.case.recipe or not self.settings.is_whole_id:
                yield from _SignatureChecker(self, name, number).of_one_graph(runners)

    def of_one_graph(self, runners: Sequence[Runner]) -> Iterator[Result]:
        own = self.attempts.attempt("chef", self.check_own)
        if self.is_selected or own.status == "failed":
            yield own
        if not self.goes_on:
            return
        test = self.case.test_block
        if self.is_selected and not self.graph and (self.settings.optimizer or (test and test.HasField("optimize"))):
            yield self.attempts.attempt("optimize", self.check_optimizer)
        for runner in runners:
            if self.is_selected:
                yield from self.on_backend(runner)
            if test is None and not self.settings.is_whole_id:
                yield from self.layers_on(runner)

    def arithmetic(self, of_backend: str | None = None) -> str:
        return self.settings.arithmetic or of_backend or self.case.only_arithmetic or "litert"

    def fixture(self, of_backend: str | None = None) -> FixtureData:
        return self._fixture_in(self.arithmetic(of_backend))

    def _fixture_in(self, arithmetic: str) -> FixtureData:
        if arithmetic not in self.fixtures:
            try:
                fixture = self.case.fixture(runs_needed(self.case.model), arithmetic=arithmetic)
            except Unsupported as error:
                raise Untestable(f"chef has no answer: {error}") from None
            self.fixtures[arithmetic] = fixture
        return self.fixtures[arithmetic]

    def check_own(self) -> None:
        """A model without a kernel is a skip, unless its recipe states what a run must give."""
        may_skip = False
        try:
            seed, arithmetic = self.settings.seed, self.settings.arithmetic
            self.case = self.attempts.case = build_chosen(self.settings, self.path, self.name, seed, arithmetic)
            self.is_selected &= self.settings.covers(self.case.model)
            if self.case.recipe and not self.is_selected:
                return
            consistency.require_round_trip(self.case.model)
            self.is_sound, test = True, self.case.test_block
            may_skip = not (test and (test.outputs or test.HasField("optimize")))
            fixture = self.fixture()
        except Unsupported as error:
            self.goes_on = may_skip
            raise (error if may_skip else ChefError(str(error))) from None
        self.goes_on = True
        if test and test.outputs:  # they are those of the reference kernels, unless the recipe says whose they are
            stated_in = self.case.only_arithmetic or arithmetic_named(fixture.arithmetic).lineage[-1]
            consistency.require_stated_outputs(self.case, self._fixture_in(stated_in))
        consistency.require_float32_answers(self.case, fixture)

    def check_optimizer(self) -> Verdict:
        settings, fixture = self.settings, self.fixture()
        wanted = self.case.test_block.optimize if self.case.test_block else messages.Optimization()
        if settings.tolerance is not None:
            fixture = replace(fixture, stated_tolerance=settings.tolerance)
        if not settings.optimizer or settings.optimizer == optimizers.OWN_PASSES:
            self.optimized = optimizers.by_passes(fixture, wanted, settings.passes, is_strict=not settings.optimizer)
            return Verdict()
        self.optimized = optimizers.by_program(fixture, wanted, settings.optimizer, settings.timeout)
        return optimizers.verdict(fixture, self.optimized, wanted)

    def on_backend(self, runner: Runner) -> Iterator[Result]:
        """The model as it was built, and then as it was optimized."""
        plain = self.case.model
        fused = self.optimized or plain
        fits_no_file = any(operator.epilogue for operator in fused.operators())

        def check(model: Model) -> Verdict:
            if isinstance(runner, Compiler):
                runner.compile(model)
                return Verdict()
            fixture = self.fixture(runner.traits().arithmetic)
            if model is not plain:
                fixture = remade(fixture, model=model)
            if fits_no_file:  # so our fused answer is held against the backend's unfused one
                fixture = replace(fixture, samples=remade(fixture, model=fused).samples)
            return check_values(
                runner, fixture, Standard.of(runner.traits(), self.case.stated_tolerance, self.settings)
            )

        yield self.attempts.attempt(runner.name, partial(check, plain), runner.name)
        if fused is not plain and not fits_no_file and differences(plain, fused) and self.settings.covers(fused):
            yield self.attempts.attempt(f"{runner.name}, optimized", partial(check, fused), runner.name)

    def layers_on(self, runner: Runner) -> Iterator[Result]:
        try:
            with warnings.catch_warnings(action="ignore"):
                arithmetic = self.arithmetic(runner.traits().arithmetic)
                layers = self.case.layers(runs_needed(self.case.model), arithmetic=arithmetic)
        except ChefError:
            return  # the whole model's result says why
        yield from LayerCases(self.path, self.graph, layers, runner, self.settings).results()


class _SignatureChecker(CaseChecker):
    """For another graph of a case. Building, the round trip and the optimizer are checked with the first."""

    def __init__(self, whole: CaseChecker, name: str, graph: int) -> None:
        super().__init__(whole.path, name, whole.settings)
        self.whole, self.graph = whole, graph
        if whole.case.recipe:  # which is not built unless its own id is selected
            self.is_selected, self.attempts.selector = True, whole.name

    def check_own(self) -> None:
        whole = self.whole.case
        try:
            self.case = self.attempts.case = whole.of_graph(self.name, self.graph)
        except ChefError as error:
            raise Untestable(f"its graph cannot be run alone: {error}") from None
        self.is_selected &= self.settings.covers(self.case.model)
        if optimized := self.whole.optimized:
            key = next(signature.key for signature in whole.model.signatures if signature.subgraph == self.graph)
            self.optimized = graph_as_model(optimized, interface(optimized, key).graph)
        try:
            self.fixture()
        except Unsupported:
            self.goes_on = True
            raise
        except ChefError as error:
            if shares_state(whole.model, self.graph):
                raise Untestable(f"it needs the state that another signature leaves: {error}") from None
            raise
        self.goes_on = True
