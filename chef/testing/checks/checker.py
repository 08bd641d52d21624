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
from chef.model import Model, Operator
from chef.numerics.comparison import Tolerance
from chef.ops.registry import chef_of
from chef.processes.outcomes import Crash, Timeout, recorded_warnings
from chef.schemas import messages
from chef.testing.backends.runners import Runner
from chef.testing.cases import BuiltCase
from chef.testing.checks import consistency, diagnosis, optimizers
from chef.testing.fixtures.data import FixtureData, graph_of, remade
from chef.testing.fixtures.layers import Layers
from chef.testing.fixtures.mismatches import Mismatch
from chef.testing.results import Failure, FailureKind, OperatorId, Result, Status
from chef.testing.settings import Settings

_RUNS_WITH_STATE = 3
_KINDS: dict[type, FailureKind] = {Crash: "crash", Timeout: "timeout"}


class CaseChecker:
    case: BuiltCase

    def __init__(self, path: Path, name: str, build: Callable[[], BuiltCase], settings: Settings) -> None:
        self.path, self.name, self.build, self.settings = path, name, build, settings
        self.goes_on = False  # to the optimizer and the backends
        self.lone_operator: OperatorId | None = None
        self.fixtures: dict[str, FixtureData] = {}
        self.optimized: Model | None = None

    def results(self, runners: Sequence[Runner]) -> Iterator[Result]:
        is_selected = self.settings.selects(self.name)
        own = self.attempt("chef", self.check_own)
        if is_selected or own.status == "failed":
            yield own
        if not self.goes_on:
            return
        test = self.case.test_block
        if is_selected and (self.settings.optimizer or (test and test.HasField("optimize"))):
            yield self.attempt("optimize", self.check_optimizer)
        for runner in runners:
            if is_selected:
                yield from self.on_backend(runner)
            if test is None and self.settings.select != self.name:
                yield from self.layers_on(runner)

    def attempt(
        self, check: str, work: Callable[[], Failure | None], runner: Runner | None = None, name: str = ""
    ) -> Result:
        """`work` raises what fails it, and returns what is undone or has drifted. `name` is that of a layer."""
        start, name, skip_reason = time.perf_counter(), name or self.name, ""
        status: Status = "failed"
        with recorded_warnings() as caught:
            try:
                failure = work()
                status = "passed" if not failure else "drifted" if runner else "undone"
            except Unsupported as error:
                status, failure, skip_reason = "skipped", None, str(error)
            except Mismatch as error:
                failure = error.failure
            except ChefError as error:
                failure = Failure(_KINDS.get(type(error), "error"), str(error), self.lone_operator)
            except Exception:  # as from a user's own pass or op
                failure = Failure("error", traceback.format_exc().rstrip(), self.lone_operator)
        commands = {}
        if status == "failed":
            commands["repeat"] = self.settings.command(self.path, name, runner.name if runner else None)
        seconds = time.perf_counter() - start
        return Result(name, check, status, failure, skip_reason, caught, commands, seconds, str(self.path))

    def fixture(self, usual_arithmetic: str = "litert") -> FixtureData:
        arithmetic = self.settings.arithmetic or usual_arithmetic
        if arithmetic not in self.fixtures:
            has_state = any(t.is_variable or t.type.is_opaque for t in self.case.model.tensors())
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
            if len(operators := list(self.case.model.operators())) == 1:
                self.lone_operator = OperatorId(chef_of(operators[0]).name)
            consistency.require_round_trip(self.case.model)
            test = self.case.test_block
            may_skip = not (test and (test.outputs or test.HasField("optimize")))
            fixture = self.fixture()
        except Unsupported as error:
            self.goes_on = may_skip
            raise (error if may_skip else ChefError(str(error))) from None
        self.goes_on = True
        consistency.require_stated_outputs(self.case, fixture)
        consistency.require_float32_answers(self.case, fixture)

    def check_optimizer(self) -> Failure | None:
        settings, fixture = self.settings, self.fixture()
        wanted = self.case.test_block.optimize if self.case.test_block else messages.Optimization()
        fixture = replace(fixture, tolerance=Tolerance(fixture.tolerance).overridden(settings.tolerance, 0).share)
        if not settings.optimizer:
            self.optimized = optimizers.by_passes(fixture, wanted, settings.passes)
            return None
        self.optimized = optimizers.by_program(fixture, wanted, settings.optimizer, settings.timeout)
        return optimizers.undone(fixture.model, self.optimized, wanted)

    def on_backend(self, runner: Runner) -> Iterator[Result]:
        """The model as it was built, and then as it was optimized."""
        plain = self.case.model
        fused = self.optimized or plain
        fits_no_file = any(operator.epilogue for operator in fused.operators())

        def check(model: Model) -> Failure | None:
            fixture = replace(self.fixture(runner.traits().arithmetic), model=model)
            if fits_no_file:  # so our fused answer is held against the backend's unfused one
                fixture = replace(fixture, samples=remade(fixture, model=fused).samples)
            return self.check_backend(runner, fixture)

        yield self.attempt(runner.name, partial(check, plain), runner)
        if fused is not plain and not fits_no_file and differences(plain, fused):
            yield self.attempt(f"{runner.name}, optimized", partial(check, fused), runner)

    def layers_on(self, runner: Runner) -> Iterator[Result]:
        try:
            with warnings.catch_warnings(action="ignore"):
                whole = self.fixture(runner.traits().arithmetic)
                layers = Layers(whole)
        except ChefError:
            return  # the whole model's result says why

        def check_layer(number: int) -> Failure | None:
            return self.check_backend(runner, layers.fixture(number))

        graph = graph_of(whole)
        for number in layers.cuts if len(graph.operators) > 1 else ():
            if self.settings.selects(name := layers.name(number)):
                result = self.attempt(runner.name, partial(check_layer, number), runner, name)
                if result.status == "failed" and result.failure:
                    extract = shlex.join(["chef", "extract", str(self.path), "--op", str(number), "-o", "layer.yaml"])
                    failure = result.failure._replace(operator=result.failure.operator or OperatorId.of(graph, number))
                    result = result._replace(failure=failure, commands=result.commands | {"cut it out": extract})
                yield result

    def check_backend(self, runner: Runner, fixture: FixtureData) -> Failure | None:
        traits = runner.traits()
        shares = [traits.tolerance, self.case.stated_tolerance or 0]
        if any(_is_hybrid(operator) for operator in fixture.model.operators()):
            shares.append(traits.hybrid_tolerance)
        tolerance = Tolerance(max(shares), traits.steps).overridden(self.settings.tolerance, self.settings.steps)
        return diagnosis.check_backend(runner, fixture, tolerance)


def _is_hybrid(operator: Operator) -> bool:
    operands = [tensor for tensor in operator.inputs if tensor]
    return any(tensor.type.is_float for tensor in operands) and any(tensor.is_quantized for tensor in operands)
