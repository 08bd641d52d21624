"""The `optimize` part of a test block, for chef's passes and for other people's programs."""

import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from chef.errors import ChefError, Unsupported, suggest
from chef.formats.tflite.reader import read_model
from chef.inspection.diff.differences import differences
from chef.model.model import Model
from chef.ops import registry
from chef.passes import pipeline
from chef.processes import programs
from chef.runtime.interface import interface
from chef.testing.checks.comparison import Mismatch, Tolerance
from chef.testing.fixtures.fixture import Fixture, first_mismatches, remade

if TYPE_CHECKING:
    from chef.schemas.messages import Optimization


class Optimized(NamedTuple):
    """A model that gives the right values."""

    model: Model
    undone: str = ""  # what an outside optimizer could have done too


def optimizer_command(command: str) -> list[str]:
    words = programs.parse_command(command)
    for mark in "{in}", "{out}":
        if not any(mark in word for word in words):
            raise ChefError(f"the optimizer's command has no {mark}; write it as 'PROGRAM {{in}} {{out}}'")
    return words


def by_passes(fixture: Fixture, wanted: "Optimization", passes: Sequence[pipeline.Pass] | None) -> Optimized:
    """`passes` stand in for those that the recipe names. Each rewrite is made: one that moves the results fails."""
    if passes is None and wanted.HasField("passes"):
        passes = list(wanted.passes.name)
    model = pipeline.optimize(fixture.model, passes, wanted.target, verified=False)[0]
    if wanted.target == "tflite":
        model = _through_a_file(model)
    _require_same_values(fixture, model)
    if list(wanted.leaves.name) == ["unchanged"]:
        if changes := differences(fixture.model, model):
            raise Mismatch("\n".join(["the graph should stay as it is", *changes]))
    elif wanted.HasField("leaves") and _op_types(model) != _leaves(wanted):
        raise Mismatch(_left(model, wanted))
    return Optimized(model)


def by_program(fixture: Fixture, wanted: "Optimization", command: str, timeout: float) -> Optimized:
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
    _require_same_values(fixture, model)
    if not wanted.HasField("leaves") or list(wanted.leaves.name) == ["unchanged"]:
        return Optimized(model)
    left, leaves = _op_types(model), _leaves(wanted)
    is_undone = left != leaves and (left.total() > leaves.total() or left == _op_types(fixture.model))
    return Optimized(model, _left(model, wanted) if is_undone else "")


def _through_a_file(model: Model) -> Model:
    return replace(read_model(bytes(model)), folder=model.folder)


def _require_same_values(fixture: Fixture, model: Model) -> None:
    """On the recipe's inputs, which are chosen to provoke faults, and then on seeded ones."""
    old, new = interface(fixture.model), interface(model)
    for side, was, now in ("inputs", old.inputs, new.inputs), ("outputs", old.outputs, new.outputs):
        if list(was) != list(now):
            raise Mismatch(f"the optimized model's {side} are {list(now)}, and were {list(was)}")
    try:
        answers = remade(fixture, model=model).samples
    except ChefError as error:
        raise Mismatch(f"chef cannot run the optimized model: {error}") from None
    if lines := first_mismatches(fixture, [answer.outputs for answer in answers], Tolerance(fixture.tolerance)):
        raise Mismatch("\n".join([f"the optimized model ({_listed(_op_types(model))}) gives other values", *lines]))
    verdict = pipeline.verify(fixture.model, model, seed=fixture.seed, tolerance=fixture.tolerance)
    if verdict.status == "different":
        raise Mismatch(f"the optimized model differs on seeded inputs: {verdict.detail}")


def _op_types(model: Model) -> Counter[str]:
    return Counter(registry.chef_of(operator).name for operator in model.operators())


def _leaves(wanted: "Optimization") -> Counter[str]:
    names = []
    for name in wanted.leaves.name:
        chef = registry.find(name)
        names.append(chef.name if chef else name)
    return Counter(names)


def _left(model: Model, wanted: "Optimization") -> str:
    left = _op_types(model)
    unknown = [name for name in _leaves(wanted) if name not in left and not registry.find(name)]
    advice = suggest(unknown[0], [*left, "unchanged"]) if unknown else ""
    return f"it leaves {_listed(left)}, where {_listed(_leaves(wanted))} is expected{advice}"


def _listed(types: Counter[str]) -> str:
    return ", ".join(name + f" x{times}" * (times > 1) for name, times in types.items()) or "no operator"
