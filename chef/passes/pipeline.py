"""chef's passes by name, and running any passes over a model."""

from collections.abc import Iterable
from itertools import cycle, groupby

from chef.errors import ChefError, suggest, warn
from chef.model import Model
from chef.ops.registry import chef_of
from chef.passes.engine import rewriter
from chef.passes.engine.misspellings import check_matches
from chef.passes.engine.overwrite_guard import OverwriteGuard
from chef.passes.engine.rewriter import Note, Report
from chef.passes.engine.transform import NodeTransform
from chef.passes.engine.trial import Trial
from chef.passes.graphs import keep_graphs, reached_graphs
from chef.passes.rewrites import activations, cleanup, constants, customs, expanded_activations, linear, shapes
from chef.passes.verification.baseline import GivenInputs
from chef.passes.verification.selection import Selection

Pass = str | NodeTransform | type[NodeTransform]

TOLERANCE = 1e-4  # within which float results stay, as a share of their largest magnitude
TARGETS = ("tflite", "numpy")
# In the order in which they are offered an operator: a large pattern before the passes that would take it apart.
PASSES: dict[str, type[NodeTransform]] = {
    transform.name: transform
    for transform in (
        cleanup.RemoveDeadCode,
        customs.CustomToBuiltin,
        constants.FoldConstants,
        cleanup.RemoveNoOps,
        cleanup.MergeDuplicates,
        shapes.MergeTransposes,
        shapes.MergeReshapes,
        shapes.CancelTransposes,
        expanded_activations.FusePrelu,
        expanded_activations.FuseGelu,
        expanded_activations.FuseHardSwish,
        linear.MergeFactors,
        linear.FoldAffine,
        linear.MergeFullyConnected,
        linear.FusePad,
        activations.FuseActivation,
        activations.MergeClamps,
    )
}

# Metadata that names tensors or operators by their numbers.
_PLANS = {"OfflineMemoryAllocation": "its memory plan", "model_control_dependencies": "its order of operators"}
_COMPRESSION = "COMPRESSION_METADATA"
_MOST_ROUNDS = 100


def optimize(
    model: Model,
    passes: Iterable[Pass] | None = None,
    target: str = "tflite",
    *,
    seed: int = 0,
    test_inputs: GivenInputs | None = None,
    verified: bool = True,
) -> tuple[Model, Report]:
    """A new model, and what was done to it. None stands for all of chef's passes, and "no-NAME" for all but that.

    Chef's own passes are `verified`, unless it is they that are under test. A user's may mean to change the results.
    """
    if target not in TARGETS:
        raise ChefError(f'unknown target "{target}"{suggest(str(target), TARGETS)}')
    if isinstance(passes, str | NodeTransform | type):
        passes = [passes]
    transforms = _chosen(list(PASSES if passes is None else passes))
    for transform in transforms:
        if not _is_own(transform):
            check_matches(transform, model)
    if any(entry.name == _COMPRESSION for entry in model.metadata):
        warn(f"the model is left as it is: only its {_COMPRESSION} says what its constants mean", "left-out")
        return model.copy(), Report()
    # Until no group changes anything. So chef's passes are held against the model as a user's have left it.
    groups = [list(group) for _, group in groupby(transforms, _is_own)] or [[]]
    result, share = model, TOLERANCE / 2  # half is kept in reserve, for other inputs and other runtimes' rounding
    changes: list[Note] = []
    verifications: dict[str, None] = {}
    settled: list[Report] = []  # since the last change
    for turn, group in enumerate(cycle(groups)):
        if len(settled) == len(groups):
            break
        if turn == _MOST_ROUNDS * len(groups):
            names = " and ".join(sorted({note.name for note in changes[len(changes) // 2 :]}))
            raise ChefError(f"the passes do not end: after {_MOST_ROUNDS} rounds, {names} still change the graph")
        if verified and any(map(_is_own, group)):
            selection = Selection(result, group, target, share, seed, test_inputs)
            result, report = selection.run()
            if selection.has_rounded:
                share /= 2  # so that all turns together stay within the tolerance
        else:
            result, report = _unverified(result, group, target)
        if report.changes:
            changes += report.changes
            settled.clear()
        if report.changes or len(groups) == 1:
            verifications[report.verification] = None
        settled.append(report)
    if changes:
        _drop_uncalled_graphs(model, result)
        _drop_false_metadata(model, result)
    declined = dict.fromkeys(note for report in settled for note in report.declined)
    return result, Report(changes, list(declined), "; ".join(verifications))


def _unverified(model: Model, transforms: list[NodeTransform], target: str) -> tuple[Model, Report]:
    guard = OverwriteGuard(model, target)
    while True:
        trial = Trial(model, guard.refused)
        report = rewriter.rewrite(trial.model, transforms, target, trial)
        if guard.accepts(trial):
            report.verification = "not verified"
            return trial.model, report


def _is_own(transform: NodeTransform) -> bool:
    return type(transform) in PASSES.values()


def _chosen(passes: list[Pass]) -> list[NodeTransform]:
    refusals = [given for given in passes if isinstance(given, str) and given.startswith("no-")]
    unwanted = {_transform(refusal.removeprefix("no-")).name for refusal in refusals}
    wanted = [given for given in passes if given not in refusals] or list(PASSES if refusals else ())
    return [transform for transform in map(_transform, wanted) if transform.name not in unwanted]


def _transform(given: Pass) -> NodeTransform:
    if isinstance(given, str):
        if given not in PASSES:
            raise ChefError(f'unknown pass "{given}"{suggest(given, PASSES)}')
        return PASSES[given]()
    transform = given() if isinstance(given, type) and issubclass(given, NodeTransform) else given
    if not isinstance(transform, NodeTransform):
        raise ChefError(f"a pass is a name or a NodeTransform, not {given!r}")
    return transform


def _drop_uncalled_graphs(before: Model, after: Model) -> None:
    """Those whose last call has gone. One that nothing called before either is there for some other reader."""
    numbers = range(len(before.subgraphs))
    calls = {number for operator in before.operators() for number in operator.subgraph_numbers()}
    named = {*calls, *(signature.subgraph for signature in before.signatures)}
    # An op that chef does not know may hold the number of a graph in its payload.
    if named <= {*numbers} and all(chef_of(operator).has_rules for operator in after.operators()):
        kept = reached_graphs(after, {*after.entry_graphs(), *(number for number in numbers if number not in calls)})
        if len(kept) < len(numbers):
            keep_graphs(after, kept)


def _drop_false_metadata(before: Model, after: Model) -> None:
    reasons = {name: f"{what} is for the graph as it was" for name, what in _PLANS.items()}
    versions = {operator.code: 1 for operator in after.operators() if chef_of(operator).in_first_runtime}
    for operator in before.operators():
        versions[operator.code] = max(versions.get(operator.code, 0), operator.version or 1)
    if newer := next((op for op in after.operators() if (op.version or 1) > versions.get(op.code, 0)), None):
        reasons["min_runtime_version"] = f"version {newer.version} of {newer.code} may need a later runtime"
    for entry in before.metadata:
        if entry.name in reasons:
            warn(f'the metadata "{entry.name}" is dropped: {reasons[entry.name]}', "left-out")
    after.metadata = [entry for entry in before.metadata if entry.name not in reasons]
