"""chef's passes by name, and running any passes over a model."""

from collections.abc import Iterable

import numpy as np

from chef.errors import ChefError, suggest, warn
from chef.model.collector import paused_collector
from chef.model.graph import Model
from chef.passes import engine
from chef.passes.engine import Report
from chef.passes.rewrites import activations, cleanup, constants, customs, linear, shapes, spelt_out
from chef.passes.transform import NodeTransform
from chef.passes.verification import TOLERANCE, Verdict, verify

__all__ = ["PASSES", "TARGETS", "TOLERANCE", "Pass", "Report", "Verdict", "optimize", "verify"]

Pass = str | NodeTransform | type[NodeTransform]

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
        spelt_out.FusePrelu,
        spelt_out.FuseGelu,
        spelt_out.FuseHardSwish,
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
# Version 1 of these is as old as the first runtime version that a model can ask for.
_OLDEST_OPS = {"ADD", "CONV_2D", "DEPTHWISE_CONV_2D", "FULLY_CONNECTED", "MUL", "RELU", "RELU6", "RESHAPE"}


def optimize(model: Model, passes: Iterable[Pass] | None = None, target: str = "tflite") -> tuple[Model, Report]:
    """A new model, and what was done to it. None stands for all of chef's passes, and "no-NAME" for all but that."""
    if target not in TARGETS:
        raise ChefError(f'unknown target "{target}"{suggest(str(target), TARGETS)}')
    if isinstance(passes, str | NodeTransform | type):
        passes = [passes]
    transforms = _chosen(list(PASSES if passes is None else passes))
    with paused_collector(), np.errstate(all="ignore"):
        result = model.copy()
        if any(entry.name == _COMPRESSION for entry in model.metadata):
            warn(f"the model is left as it is: only its {_COMPRESSION} says what its constants mean")
            return result, Report()
        report = engine.rewrite(result, transforms, target)
    if report.changes:
        _drop_false_metadata(model, result)
    return result, report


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


def _drop_false_metadata(before: Model, after: Model) -> None:
    reasons = {name: f"{what} is for the graph as it was" for name, what in _PLANS.items()}
    versions = dict.fromkeys(_OLDEST_OPS, 1)
    for operator in before.operators():
        versions[operator.code] = max(versions.get(operator.code, 0), operator.version or 1)
    if newer := next((op for op in after.operators() if (op.version or 1) > versions.get(op.code, 0)), None):
        reasons["min_runtime_version"] = f"version {newer.version} of {newer.code} may need a later runtime"
    for entry in before.metadata:
        if entry.name in reasons:
            warn(f'the metadata "{entry.name}" is dropped: {reasons[entry.name]}')
    after.metadata = [entry for entry in before.metadata if entry.name not in reasons]
