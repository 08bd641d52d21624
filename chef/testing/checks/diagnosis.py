"""Checks a backend against a fixture, and finds the operator at which it goes wrong."""

from collections.abc import Callable, Mapping, Sequence

from chef.errors import ChefError, Untestable
from chef.model import Model, Tensor
from chef.model.small_floats import SMALL_FLOATS
from chef.model.types import Array
from chef.numerics.comparison import Tolerance
from chef.testing.backends.runners import Runner
from chef.testing.checks.quirks import shown_quirk
from chef.testing.checks.standard import Standard
from chef.testing.checks.unpackers import fault_of_unpacker
from chef.testing.fixtures.data import FixtureData, graph_of, tensors_of
from chef.testing.fixtures.layers import Layers
from chef.testing.fixtures.mismatches import Mismatch, SampleChecker, check_runs
from chef.testing.results import Failure, OperatorId, Verdict

Runs = Sequence[Sequence[Array]]
Traces = Sequence[Mapping[Tensor, Array]]


def check_backend(runner: Runner, fixture: FixtureData, standard: Standard) -> Verdict:
    """Raises Mismatch for wrong values."""
    runs, tolerance = runner.run(fixture), standard.for_outputs(fixture.model)
    if len(graph_of(fixture).operators) <= 1:
        return Verdict(note=_require_right(fixture, runs, tolerance, standard))
    if not (failure := check_runs(fixture, runs, tolerance)):
        return Verdict()
    try:
        return _Search(runner, fixture, standard, failure).verdict(runs)
    except Mismatch:
        raise
    except ChefError as error:
        heading = f"chef cannot tell where it starts; with every result as an output: {error}"
        raise Mismatch(failure, heading) from None


def _require_right(layer: FixtureData, runs: Runs, tolerance: Tolerance, standard: Standard) -> str:
    """Gives the quirk that the backend avoids, if any."""
    failure = check_runs(layer, runs, tolerance)
    if failure and standard.for_model(layer.model).hybrid_share and graph_of(layer).operators:
        failure = check_runs(layer, runs, standard.before_activation(layer, tolerance))
    if not failure:
        return ""
    if not (quirk := shown_quirk(layer, runs, tolerance)):
        raise Mismatch(failure)
    if quirk.remaining:
        # The largest difference from the reference may be at an element that is true.
        if not standard.claims_arithmetic and (quirk.remaining.size or 0) < (failure.size or 0):
            raise Mismatch(quirk.remaining, f"it is nearest to the true values, where {quirk.text}, and misses those")
        raise Mismatch(failure)
    avoided = f"it gives the true values, where {quirk.text}"
    if standard.claims_arithmetic:
        raise Mismatch(failure, f"{avoided}; but it claims the arithmetic {layer.arithmetic}, quirks and all")
    return avoided


class _Search:
    """For the cause of wrong outputs, by a run of the backend with every result as an output."""

    def __init__(self, runner: Runner, fixture: FixtureData, standard: Standard, failure: Failure) -> None:
        self._runner, self._fixture, self._standard, self._failure = runner, fixture, standard, failure
        self._layers = Layers(fixture)
        tolerance = standard.for_outputs(fixture.model)
        self._checkers = [
            SampleChecker(self._layers.traced, tolerance, number) for number in range(len(fixture.samples))
        ]

    def verdict(self, runs: Runs) -> Verdict:
        """Raises Mismatch, unless each operator is right for the inputs that the backend itself gave it."""
        at_outputs, outputs = self._failure, tensors_of(self._fixture)[1].values()
        shown, tensors = self._exposed_runs()
        if [*map(len, shown)] != [len(tensors)] * len(runs) or {*map(len, runs)} != {len(outputs)}:
            raise ChefError("it gave another number of outputs")
        theirs = [dict(zip(tensors, run)) for run in shown]
        diverging = (checker.first_to_diverge(trace) for checker, trace in zip(self._checkers, theirs))
        if not (first := next(filter(None, diverging), None)):
            raise Mismatch(at_outputs._replace(only_together=True))
        self._failure = at_outputs._replace(first=first).blaming(first)
        quirk = self._require_right_layers(self._fed_by_backend(theirs))
        results = {tensor for operator in graph_of(self._fixture).operators for tensor in operator.outputs}
        for checker, plain, trace in zip(self._checkers, runs, theirs):
            for tensor, value in zip(outputs, plain):
                if checker.difference(tensor, value, trace[tensor] if tensor in results else None):
                    raise Mismatch(self._failure._replace(only_together=True))
        return Verdict(note=quirk) if quirk else Verdict("drifted", at_outputs)

    def _exposed_runs(self) -> tuple[Runs, list[Tensor]]:
        """Without the results of types that NumPy lacks, if the backend cannot hand those over."""
        exposed, tensors = self._layers.exposed()
        try:
            return self._runner.run(exposed), tensors
        except Untestable:
            exposed, tensors = self._layers.exposed({t for t in tensors if t.type.bits < 8 or t.type in SMALL_FLOATS})
            return self._runner.run(exposed), tensors

    def _fed_by_backend(self, theirs: Traces) -> Layers:
        """A result that the backend has not shown is taken to be right for the inputs that it had."""
        runs = [{**own, **trace} for own, trace in zip(self._layers.runs, theirs)]
        layers = Layers(self._fixture, runs, later_writes=True)  # which sees what is added to them below
        for number, cut in layers.cuts.items():
            if any(tensor not in theirs[0] for tensor in cut.outputs):
                for run, trace, sample in zip(runs, theirs, layers.fixture(number).samples):
                    run |= dict(zip(cut.outputs, sample.outputs.values())) | dict(trace)
        return layers

    def _require_right_layers(self, fed_by_backend: Layers) -> str:
        """First by the tolerance of the outputs. A stated one may hide a gross error beside a large value."""
        standard, quirk = self._standard, ""
        rules = [standard.for_outputs, standard.for_rounding] if standard.tolerance.share else [standard.for_outputs]
        for rule in rules:
            for number in self._layers.cuts:
                try:
                    quirk = self._require_right_layer(fed_by_backend, number, rule) or quirk
                except Mismatch as alone:
                    raise Mismatch(self._blaming(number, alone.failure)) from None
                except ChefError:  # the backend's values are no valid inputs
                    raise Mismatch(self._failure) from None
        return quirk

    def _require_right_layer(self, layers: Layers, number: int, rule: Callable[[Model], Tolerance]) -> str:
        """Whether an operator's results in the whole model are those that it gives alone."""
        results = [[run[tensor] for tensor in layers.cuts[number].outputs] for run in layers.runs]
        layer = layers.fixture(number)
        return _require_right(layer, results, rule(layer.model), self._standard)

    def _blaming(self, number: int, alone: Failure) -> Failure:
        graph = graph_of(self._fixture)
        for unpacker in self._layers.unpackers_for(number):
            if own := fault_of_unpacker(self._runner, self._standard, self._layers, unpacker, number):
                wrong = own.outputs[0]._replace(operator=OperatorId.of(graph, unpacker))
                return self._failure._replace(first=wrong).blaming(wrong)
        wrong = alone.outputs[0]._replace(operator=OperatorId.of(graph, number))
        return self._failure._replace(reason=alone.reason, in_itself=wrong).blaming(wrong)
