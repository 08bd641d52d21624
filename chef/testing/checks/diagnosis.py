"""Checks a backend against a fixture, and finds the operator at which it goes wrong."""

from collections.abc import Sequence

from chef.errors import ChefError
from chef.model.types import Array
from chef.numerics.comparison import Tolerance, compare
from chef.testing.backends.runners import Runner
from chef.testing.fixtures.data import FixtureData, graph_of, tensors_of
from chef.testing.fixtures.layers import Layers
from chef.testing.fixtures.mismatches import Mismatch, check_runs, first_to_diverge
from chef.testing.results import Failure, OperatorId

Runs = Sequence[Sequence[Array]]


def check_backend(runner: Runner, fixture: FixtureData, tolerance: Tolerance) -> Failure | None:
    """Raises Mismatch for wrong values. Returns None, or how far rounding has made the outputs drift."""
    runs = runner.run(fixture)
    if not (failure := check_runs(fixture, runs, tolerance)):
        return None
    if len(graph_of(fixture).operators) <= 1:
        raise Mismatch(failure)
    try:
        traced = _with_cause(failure, runner, fixture, runs, tolerance)
    except ChefError as error:
        heading = f"chef cannot tell where it starts; with every result as an output: {error}"
        raise Mismatch(failure, heading) from None
    if traced:
        raise Mismatch(traced)
    return failure


def _with_cause(
    failure: Failure, runner: Runner, fixture: FixtureData, runs: Runs, tolerance: Tolerance
) -> Failure | None:
    """None if rounding explains it: each operator is right for the inputs that the backend itself gave it."""
    graph, outputs, layers = graph_of(fixture), tensors_of(fixture)[1].values(), Layers(fixture)
    exposed, tensors = layers.exposed()
    shown = runner.run(exposed)
    if [*map(len, shown)] != [len(tensors)] * len(runs) or {*map(len, runs)} != {len(outputs)}:
        raise ChefError("it gave another number of outputs")
    ours = layers.runs
    theirs = [{**own, **dict(zip(tensors, run))} for own, run in zip(ours, shown)]
    diverging = (first_to_diverge(graph, *pair, tolerance, n) for n, pair in enumerate(zip(theirs, ours)))
    if not (first := next(filter(None, diverging), None)):
        return failure._replace(only_together=True)
    failure = failure._replace(first=first).blaming(first)
    results = {tensor for operator in graph.operators for tensor in operator.outputs}
    try:
        fed_by_backend = Layers(fixture, theirs)
        for number in layers.cuts:
            if alone := _check_layer(fed_by_backend, number, tolerance):
                if _check_layer(layers, number, tolerance):  # even chef's own: it reads state that its layer lacks
                    return failure
                return failure.blaming(alone.outputs[0]._replace(operator=OperatorId.of(graph, number)))
    except ChefError:  # the backend's values are no valid inputs
        return failure
    for plain, trace, own in zip(runs, theirs, ours):
        for tensor, value in zip(outputs, plain):
            if compare(value, (trace if tensor in results else own)[tensor], tolerance, tensor):
                return failure._replace(only_together=True)
    return None


def _check_layer(layers: Layers, number: int, tolerance: Tolerance) -> Failure | None:
    """Whether an operator's results in the whole model are those that it gives alone."""
    results = [[run[tensor] for tensor in layers.cuts[number].outputs] for run in layers.runs]
    return check_runs(layers.fixture(number), results, tolerance)
