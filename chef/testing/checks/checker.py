"""Takes one case through its checks."""

import shlex
import time
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from chef.errors import ChefError, Unsupported
from chef.inspection.diff.differences import differences
from chef.model.graph import Operator
from chef.schemas import messages
from chef.testing.backends.runners import Runner
from chef.testing.cases import BuiltCase
from chef.testing.checks import diagnosis, optimizers, own_checks
from chef.testing.checks.comparison import Tolerance
from chef.testing.fixtures.fixture import Fixture, graph_of, remade
from chef.testing.fixtures.layers import Layers
from chef.testing.reports.results import Result, Status
from chef.testing.settings import Settings

Remark = tuple[Status, str] | None  # None for a plain pass

_RUNS_WITH_STATE = 3


class CaseChecker:
    case: BuiltCase

    def __init__(self, path: Path, name: str, build: Callable[[], BuiltCase], settings: Settings) -> None:
        self.path, self.name, self.build, self.settings = path, name, build, settings
        self.goes_on = False
        self.fixtures: dict[str, Fixture] = {}
        self.optimized: optimizers.Optimized | None = None

    def results(self, runners: Sequence[Runner]) -> Iterator[Result]:
        is_selected = self.settings.selects(self.name)
        own = self.attempt("chef", self.check_own)
        if is_selected or own.status == "failed":
            yield own
        if not self.goes_on:
            return
        test = self.case.test
        if is_selected and (self.settings.optimizer or (test and test.HasField("optimize"))):
            yield self.attempt("optimize", self.check_optimizer)
        for runner in runners:
            if is_selected:
                yield from self.on_backend(runner)
            if test is None and self.settings.select != self.name:
                yield from self.layers_on(runner)

    def attempt(
        self, check: str, work: Callable[[], Remark], runner: Runner | None = None, layer: str | None = None
    ) -> Result:
        """Warnings become part of the message, so that they stay with their case."""
        start, name = time.perf_counter(), layer or self.name
        status: Status
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                status, *lines = work() or ("passed", "")
            except Unsupported as error:
                status, lines = "skipped", [str(error)]
            except ChefError as error:
                status, lines = "failed", [str(error)]
            except Exception:  # as from a user's own pass or op
                status, lines = "failed", [traceback.format_exc().rstrip()]
        if status != "skipped":
            lines += dict.fromkeys(f"warning: {warning.message}" for warning in caught)
        if status == "failed":
            lines.append(f"repeat: {self.settings.command(self.path, name, runner.name if runner else None)}")
        message = "\n".join(filter(None, lines))
        return Result(name, check, status, message, time.perf_counter() - start, str(self.path))

    def fixture(self, usual_arithmetic: str = "litert") -> Fixture:
        arithmetic = self.settings.arithmetic or usual_arithmetic
        if arithmetic not in self.fixtures:
            graphs = self.case.built.model.subgraphs
            has_state = any(t.is_variable or t.type.is_opaque for graph in graphs for t in graph.tensors)
            try:
                fixture = self.case.fixture(_RUNS_WITH_STATE if has_state else 1, arithmetic=arithmetic)
            except Unsupported as error:
                raise Unsupported(f"chef has no answer: {error}") from None
            self.fixtures[arithmetic] = fixture
        return self.fixtures[arithmetic]

    def check_own(self) -> None:
        """A model without a kernel is a skip, unless its recipe states what a run must give."""
        may_skip = False
        try:
            self.case = self.build()
            own_checks.require_round_trip(self.case.built.model)
            test = self.case.test
            may_skip = not (test and (test.outputs or test.HasField("optimize")))
            fixture = self.fixture()
        except Unsupported as error:
            self.goes_on = may_skip
            raise (error if may_skip else ChefError(str(error))) from None
        self.goes_on = True
        own_checks.require_stated_outputs(self.case, fixture)
        own_checks.require_float32_answers(self.case, fixture)

    def check_optimizer(self) -> Remark:
        settings, fixture = self.settings, self.fixture()
        wanted = self.case.test.optimize if self.case.test else messages.Optimization()
        fixture = replace(fixture, tolerance=Tolerance(fixture.tolerance).overridden(settings.tolerance, 0).share)
        if settings.optimizer:
            self.optimized = optimizers.by_program(fixture, wanted, settings.optimizer, settings.timeout)
        else:
            self.optimized = optimizers.by_passes(fixture, wanted, settings.passes)
        return ("undone", self.optimized.undone) if self.optimized.undone else None

    def on_backend(self, runner: Runner) -> Iterator[Result]:
        """The model as it was built, and then as it was optimized."""
        plain = self.case.built.model
        fused = self.optimized.model if self.optimized else plain
        fits_no_file = any(operator.epilogue for operator in fused.operators())

        def as_built() -> Remark:
            fixture = self.fixture(runner.traits().arithmetic)
            if fits_no_file:  # so our fused answer is held against the backend's unfused one
                fixture = replace(fixture, samples=remade(fixture, model=fused).samples)
            return self.hold(runner, fixture)

        def as_optimized() -> Remark:
            return self.hold(runner, replace(self.fixture(runner.traits().arithmetic), model=fused))

        yield self.attempt(runner.name, as_built, runner)
        if fused is not plain and not fits_no_file and differences(plain, fused):
            yield self.attempt(f"{runner.name}, optimized", as_optimized, runner)

    def layers_on(self, runner: Runner) -> Iterator[Result]:
        try:
            with warnings.catch_warnings(action="ignore"):
                whole = self.fixture(runner.traits().arithmetic)
                layers = Layers(whole)
        except ChefError:
            return  # the whole model's result says why

        def hold_layer(number: int) -> Remark:
            return self.hold(runner, layers.fixture(number))

        for number in layers.cuts if len(graph_of(whole).operators) > 1 else ():
            if self.settings.selects(name := layers.name(number)):
                result = self.attempt(runner.name, partial(hold_layer, number), runner, name)
                if result.status == "failed":
                    extract = shlex.join(["chef", "extract", str(self.path), "--op", str(number), "-o", "layer.yaml"])
                    result = result._replace(message=f"{result.message}\ncut it out: {extract}")
                yield result

    def hold(self, runner: Runner, fixture: Fixture) -> Remark:
        traits = runner.traits()
        shares = [traits.tolerance, self.case.stated_tolerance or 0]
        if any(_is_hybrid(operator) for operator in fixture.model.operators()):
            shares.append(traits.hybrid_tolerance)
        tolerance = Tolerance(max(shares), traits.steps).overridden(self.settings.tolerance, self.settings.steps)
        drift = diagnosis.hold(runner, fixture, tolerance)
        return ("drifted", drift) if drift else None


def _is_hybrid(operator: Operator) -> bool:
    operands = [tensor for tensor in operator.inputs if tensor]
    return any(tensor.type.is_float for tensor in operands) and any(tensor.is_quantized for tensor in operands)
