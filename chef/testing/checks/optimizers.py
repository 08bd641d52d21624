"""The `optimize` part of a test block, for chef's passes and for other people's programs."""

import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from chef.errors import ChefError, Unsupported, located, suggest
from chef.formats.tflite.reader import read_model
from chef.inspection.diff.differences import differences
from chef.model import Model
from chef.model.types import Array
from chef.numerics.comparison import BY_ARITHMETIC, Tolerance
from chef.ops import registry
from chef.passes import pipeline
from chef.passes.verification.baseline import Baseline, Run
from chef.passes.verification.runnable import RunnablePart
from chef.passes.verification.verdict import Forgiving, other_ends, verify
from chef.processes import programs
from chef.testing.checks.evidence import trials_for
from chef.testing.checks.leeway import Leeway, Rounding
from chef.testing.fixtures.data import FixtureData, remade, tolerance_of
from chef.testing.fixtures.mismatches import Mismatch, check_runs, wrong_tensor
from chef.testing.results import Failure, OperatorId, Verdict

if TYPE_CHECKING:
    from chef.schemas.messages import Optimization

OWN_PASSES = "chef"  # as an optimizer
# In place of the share for rounding, since a rewrite may take a typed constant, such as 0.16667, for the real one.
_REWRITING = 1e-4


def optimizer_command(command: str) -> list[str]:
    words = programs.parse_command(command)
    for mark in "{in}", "{out}":
        if not any(mark in word for word in words):
            raise ChefError(f"the optimizer's command has no {mark}; write it as 'PROGRAM {{in}} {{out}}'")
    return words


def by_passes(
    fixture: FixtureData, wanted: "Optimization", passes: Sequence[pipeline.Pass] | None, is_strict: bool = False
) -> Model:
    """`passes` stand in for those that the recipe names. Each rewrite is made: one that moves the results fails.

    With `is_strict`, it also fails if the graph only magnifies its rounding, where `chef optimize` would leave it out.
    """
    if passes is None and wanted.HasField("passes"):
        passes = list(wanted.passes.name)
    model = pipeline.optimize(fixture.model, passes, wanted.target, verified=False)[0]
    written = bytes(model) if wanted.target == "tflite" else None
    if written:
        model = replace(read_model(written), folder=model.folder, external_files=model.external_files)
    if not written or written != bytes(fixture.model):
        are_own = all(isinstance(each, str) for each in passes or ())  # and those promise exact integers
        _require_same_values(fixture, model, None if is_strict else _rounding(fixture, wanted, not are_own))
    if list(wanted.leaves.name) == ["unchanged"] and (changes := differences(fixture.model, model)):
        raise Mismatch(Failure("leftovers", "\n".join(changes)), "the graph should stay as it is")
    if failure := _leftovers(model, wanted):
        raise Mismatch(failure)
    return model


def by_program(fixture: FixtureData, wanted: "Optimization", command: str, timeout: float) -> Model:
    """Only the values must be right. It may also do more than chef does, or do it in another way."""
    if wanted.target != "tflite":
        raise Unsupported(f"the case is for the target {wanted.target}, whose models no .tflite can hold")
    with tempfile.TemporaryDirectory(prefix="chef-") as folder:
        before, after = str(Path(folder, "in.tflite")), str(Path(folder, "out.tflite"))
        fixture.model.save(before)
        words = [word.replace("{in}", before).replace("{out}", after) for word in optimizer_command(command)]
        programs.run_program(words, timeout)
        if not Path(after).is_file():
            raise ChefError("it wrote no model to {out}")
        model = read_model(Path(after).read_bytes())
    _require_same_values(fixture, model, _rounding(fixture, wanted, moves_integers=True))
    return model


def verdict(fixture: FixtureData, after: Model, wanted: "Optimization") -> Verdict:
    """For an outside optimizer that has kept the values."""
    _, weakness, is_weak = trials_for(fixture, _tolerance(fixture))
    if is_weak:
        return Verdict("weak", note=weakness)
    left = _op_types(after)
    could_do_more = left.total() > len(wanted.leaves.name) or left == _op_types(fixture.model)
    return Verdict("undone", undone) if could_do_more and (undone := _leftovers(after, wanted)) else Verdict()


def _require_same_values(fixture: FixtureData, model: Model, rounding: Rounding | None) -> None:
    """On the recipe's inputs, which are chosen to provoke faults, and then on seeded ones."""
    if found := other_ends(fixture.model, model, [None]):
        raise Mismatch(Failure("shape", f"in the optimized model, {found}"))
    for trial in trials_for(fixture, tolerance := _tolerance(fixture)).fixtures:
        with located("chef cannot run the optimized model"):
            answers = [sample.outputs for sample in remade(trial, model=model).samples]
        if (failure := check_runs(trial, answers, tolerance)) and rounding:
            failure = check_runs(trial, _forgiven(trial, answers, rounding), tolerance)
        if failure:
            raise Mismatch(failure, f"the optimized model ({_listed(_op_types(model))}) gives other values")
    leeway = partial(_forgiving, fixture, rounding) if rounding else None
    if found := verify(fixture.model, model, Tolerance(fixture.tolerance), fixture.seed, leeway):
        failure = Failure("error", f"the optimized model differs on seeded inputs: {found}")
        if found.tensor and found.difference:
            graph = next(graph for graph in fixture.model.subgraphs if found.tensor in graph.tensors)
            failure = failure.blaming(wrong_tensor(graph, found.tensor, found.difference))
        raise Mismatch(failure)


def _forgiven(trial: FixtureData, answers: Sequence[dict[str, Array]], rounding: Rounding) -> list[dict[str, Array]]:
    runs = [Run(trial.signature, each.inputs, not n, True, each.outputs, {}) for n, each in enumerate(trial.samples)]
    leeway = Leeway(RunnablePart(trial.model, wary=False), runs, rounding, trial.seed, trial.arithmetic)
    return [{name: leeway.forgiven(n, name, y) for name, y in outputs.items()} for n, outputs in enumerate(answers)]


def _forgiving(fixture: FixtureData, rounding: Rounding, baseline: Baseline) -> Forgiving:
    part = RunnablePart(fixture.model, baseline.is_wary)
    return Leeway(part, baseline.runs, rounding, fixture.seed, "litert").forgiven


def _rounding(fixture: FixtureData, wanted: "Optimization", moves_integers: bool) -> Rounding | None:
    """What a backend's kernel is allowed. A recipe that says what is to be left has settled what is right."""
    share = min(BY_ARITHMETIC.rounding, fixture.tolerance)
    return None if wanted.HasField("leaves") else Rounding(share, moves_integers)


def _tolerance(fixture: FixtureData) -> Tolerance:
    usual = tolerance_of(fixture)
    return usual._replace(rounding=_REWRITING) if usual.rounding else usual


def _op_types(model: Model) -> Counter[str]:
    return Counter(registry.chef_of(operator).name for operator in model.operators())


def _leftovers(model: Model, wanted: "Optimization") -> Failure | None:
    left = _op_types(model)
    leaves = Counter(chef.name if (chef := registry.find(name)) else name for name in wanted.leaves.name)
    if not wanted.HasField("leaves") or list(wanted.leaves.name) == ["unchanged"] or left == leaves:
        return None
    unknown = [name for name in leaves if name not in left and not registry.find(name)]
    advice = suggest(unknown[0], [*left, "unchanged"]) if unknown else ""
    reason = f"it leaves {_listed(left)}, where {_listed(leaves)} is expected{advice}"
    return Failure("leftovers", reason, next(map(OperatorId, left - leaves), None))


def _listed(types: Counter[str]) -> str:
    return ", ".join(name + f" x{times}" * (times > 1) for name, times in types.items()) or "no operator"
