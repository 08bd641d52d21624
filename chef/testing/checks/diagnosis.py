"""Holds a backend against a fixture, and finds the operator at which it goes wrong."""

from collections.abc import Sequence

from chef.errors import ChefError
from chef.model.types import Array
from chef.testing.backends.runners import Runner
from chef.testing.checks.comparison import Mismatch, Tolerance, difference, differences, operator_name
from chef.testing.fixtures.fixture import Fixture, first_mismatches, graph_of, tensors_of
from chef.testing.fixtures.layers import Layers

Runs = Sequence[Sequence[Array]]


def hold(runner: Runner, fixture: Fixture, tolerance: Tolerance) -> str:
    """Raises Mismatch for wrong values. Returns nothing, or how far rounding has made the outputs drift."""
    runs = runner.run(fixture)
    if not (lines := first_mismatches(fixture, runs, tolerance)):
        return ""
    if len(graph_of(fixture).operators) > 1:
        try:
            cause = _cause(runner, fixture, runs, tolerance)
        except ChefError as error:
            cause = f"chef cannot tell where it starts; with every result as an output: {error}"
        if cause is None:
            return "\n".join(["each operator is within the tolerance, and their roundings add up", *lines])
        lines = [cause, *(line for line in lines if line not in cause)]
    raise Mismatch("\n".join(lines))


def _cause(runner: Runner, fixture: Fixture, runs: Runs, tolerance: Tolerance) -> str | None:
    """None if rounding explains it: each operator is right for the inputs that the backend itself gave it."""
    graph, outputs, layers = graph_of(fixture), tensors_of(fixture)[1].values(), Layers(fixture)
    exposed, tensors = layers.exposed()
    shown = runner.run(exposed)
    if [*map(len, shown)] != [len(tensors)] * len(runs) or {*map(len, runs)} != {len(outputs)}:
        raise ChefError("it gave another number of outputs")
    ours = layers.runs
    theirs = [{**own, **dict(zip(tensors, run))} for own, run in zip(ours, shown)]
    diverging = (line for pair in zip(theirs, ours) for line in differences(graph, *pair, tolerance))
    if not (first := next(diverging, None)):
        return "with every result as an output it is right, which points at fusion or at reused memory"
    cause = f"first to diverge: {first}"
    results = {tensor for operator in graph.operators for tensor in operator.outputs}
    try:
        layers = Layers(fixture, theirs)
        for number, cut in layers.cuts.items():
            if first_mismatches(layers.fixture(number), [[run[t] for t in cut.outputs] for run in theirs], tolerance):
                name = operator_name(graph, number)
                return cause if first.startswith(name) else f"{cause}\nfirst to be wrong in itself: {name}"
    except ChefError:  # the backend's values are no valid inputs
        return cause
    for plain, trace, own in zip(runs, theirs, ours):
        for tensor, value in zip(outputs, plain):
            if difference(value, (trace if tensor in results else own)[tensor], tensor, tolerance):
                return f"{cause}\nno operator is wrong in itself, which points at fusion or at reused memory"
    return None
