"""Whether the expected outputs of a case prove anything, and other inputs on which they do."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from chef.errors import ChefError, shortened
from chef.model import Tensor
from chef.model.types import BOOL, Array
from chef.numerics.comparison import Tolerance
from chef.ops.registry import chef_of
from chef.processes.outcomes import recorded_warnings
from chef.runtime.runner import Runtime
from chef.testing.fixtures.data import FixtureData, answered, graph_of, remade, tensors_of
from chef.testing.fixtures.mismatches import SampleChecker
from chef.testing.fixtures.weak_outputs import FEWEST_TO_JUDGE, MOSTLY, saturated_share

# Other inputs are seeded ones times each of these in turn. Small ones escape saturation, and large ones a threshold.
_FACTORS = (1, 1 / 8, 16, 1 / 64, 256, 1 / 1024, 1, 1)
_FIRST_UNUSED_SAMPLE = 1000
_ENOUGH_UNSATURATED = 16
_BLIND = frozenset(("zeroed", "other"))


class Trials(NamedTuple):
    """The fixtures that a backend must pass. The first is the case's own."""

    fixtures: list[FixtureData]
    own_weakness: str = ""  # why the first is not enough
    is_weak: bool = False  # nor are they all


def trials_for(fixture: FixtureData, tolerance: Tolerance) -> Trials:
    if (key := ("trials", tolerance)) not in fixture._memo:
        with warnings.catch_warnings(action="ignore"):
            fixture._memo[key] = _trials(fixture, tolerance)
    others, own_weakness, is_weak = fixture._memo[key]
    return Trials([fixture, *others], own_weakness, is_weak)


def _trials(fixture: FixtureData, tolerance: Tolerance) -> tuple[list[FixtureData], str, bool]:
    evidence = _Evidence(fixture, tolerance)
    if not (own_weakness := evidence.weakness()):
        return [], "", False
    others = []
    for other in _on_other_inputs(fixture, evidence.runtime):
        if evidence.add(other):
            others.append(other)
            if not evidence.weakness():
                return others, own_weakness, False
    return [], own_weakness, True


class _Seen(NamedTuple):
    """Of one output, in some fixtures."""

    values: Array  # flat
    saturated: int
    # The ways to answer without computing it that they all let pass: with "zeros" or a "constant", and with the answer
    # to "zeroed" inputs or to "other" ones.
    shortcuts: frozenset[str]

    def joined(self, more: "_Seen") -> "_Seen":
        values = np.concatenate([self.values, more.values])
        return _Seen(values, self.saturated + more.saturated, self.shortcuts & more.shortcuts)

    def gains_by(self, more: "_Seen") -> bool:
        has_room = more.values.size and not more.is_saturated and (self.is_saturated or not self.values.size)
        return bool(has_room or self.shortcuts - more.shortcuts)

    @property
    def is_saturated(self) -> bool:
        size = self.values.size
        mostly = self.saturated > MOSTLY * size if size >= FEWEST_TO_JUDGE else 0 < self.saturated == size
        return mostly and size - self.saturated < _ENOUGH_UNSATURATED

    def weakness(self) -> str:
        values = self.values
        if not values.size:
            return "is empty"
        if "zeros" in self.shortcuts or ("constant" in self.shortcuts and values.size > 1):
            return f"is {'' if (values == values[0]).all() else 'about '}{values[0]!s} throughout"
        if self.is_saturated:
            return f"is {self.saturated / values.size:.0%} saturated"
        return "does not depend on the inputs" if self.shortcuts & _BLIND else ""


class _Evidence:
    """What the expected outputs of some fixtures of one model would catch."""

    def __init__(self, fixture: FixtureData, tolerance: Tolerance) -> None:
        self._tolerance = tolerance
        self.runtime = Runtime(fixture.model, arithmetic=fixture.arithmetic, seed=fixture.seed)
        outputs, reached = tensors_of(fixture)[1], _computed_from_inputs(fixture)
        # A constant beside a dead output does not make up for that one.
        dependent = {name: tensor for name, tensor in outputs.items() if tensor in reached}
        self._outputs, self._blind = dependent or outputs, _BLIND if dependent else frozenset()
        self._constants: dict[str, Array] = {}
        self._seen = self._look_at(fixture)

    def weakness(self) -> str:
        """Nothing, if any one output proves something."""
        reasons = {name: seen.weakness() for name, seen in self._seen.items()}
        if not all(reasons.values()):
            return ""
        worded = (f'the expected output "{shortened(name)}" {reason}' for name, reason in reasons.items())
        return next(worded, "the model has no output")

    def add(self, fixture: FixtureData) -> bool:
        """Takes the fixture in, if it catches more than those before it."""
        more = self._look_at(fixture)
        if is_gain := any(seen.gains_by(more[name]) for name, seen in self._seen.items()):
            self._seen = {name: seen.joined(more[name]) for name, seen in self._seen.items()}
        return is_gain

    def _look_at(self, fixture: FixtureData) -> dict[str, _Seen]:
        checkers = [SampleChecker(fixture, self._tolerance, number) for number in range(len(fixture.samples))]
        blind = {kind: self._answers(fixture, kind) for kind in self._blind}
        found = {}
        for name, tensor in self._outputs.items():
            values = [sample.outputs[name] for sample in fixture.samples]
            answers = {kind: [run[name] for run in runs] for kind, runs in blind.items() if runs}
            answers |= {"zeros": [*map(_zeros, values)], "constant": [self._constant(name, each) for each in values]}
            passing = frozenset(
                kind
                for kind, runs in answers.items()
                if all(checker.accepts(tensor, answer) for checker, answer in zip(checkers, runs))
            )
            flat = np.concatenate([value.ravel() for value in values])
            share = saturated_share(flat, tensor, graph_of(fixture)) if flat.size else 0
            found[name] = _Seen(flat, round(share * flat.size), passing)
        return found

    def _constant(self, name: str, like: Array) -> Array:
        """The one value that has the best chance, by the first that the output has."""
        if like.size and name not in self._constants:
            is_narrow = like.dtype.kind in "iu" and like.itemsize < 8
            middle = (int(like.min()) + int(like.max())) // 2 if is_narrow else like.flat[0]
            self._constants[name] = np.array(middle, like.dtype)
        return np.full(like.shape, self._constants[name], like.dtype) if like.size else like

    def _answers(self, fixture: FixtureData, kind: str) -> list[dict[str, Array]]:
        """Those of a right backend that is given zeroed inputs, or other ones. Empty where it would stop."""
        self.runtime.reset()
        answers, signature = [], fixture.signature
        try:
            for number, sample in enumerate(fixture.samples):
                if kind == "zeroed":
                    inputs = {name: _zeros(value) for name, value in sample.inputs.items()}
                else:
                    inputs = self.runtime.draw_inputs(signature=signature, sample=2 * _FIRST_UNUSED_SAMPLE + number)
                    if all(np.array_equal(inputs[name], value) for name, value in sample.inputs.items()):
                        return []
                answers.append(self.runtime.run(inputs, signature=signature))
        except ChefError:
            return []
        return answers


def _zeros(like: Array) -> Array:
    return np.full(like.shape, b"", object) if like.dtype == object else np.zeros_like(like)


def _computed_from_inputs(fixture: FixtureData) -> set[Tensor | None]:
    reached: set[Tensor | None] = set(tensors_of(fixture)[0].values())
    is_in_state = False
    for operator in graph_of(fixture).operators:
        chef = chef_of(operator)
        if not chef.reads_shapes_only and not reached.isdisjoint(operator.inputs):
            reached.update(operator.outputs)
            is_in_state |= chef.side_effects
        elif chef.side_effects and is_in_state and operator.inputs:
            reached.update(operator.outputs)
    return reached


def _on_other_inputs(fixture: FixtureData, runtime: Runtime) -> Iterator[FixtureData]:
    """Only those that are as harmless as the case's own: no error, no new warning, no infinity and no NaN."""
    with recorded_warnings() as usual:
        remade(fixture)
    for turn in range(len(_FACTORS) if tensors_of(fixture)[0] else 0):
        try:
            given = [_other_inputs(fixture, runtime, turn, number) for number in range(len(fixture.samples))]
            with recorded_warnings() as caught:
                other = answered(fixture, given, intermediates=True)
        except ChefError:
            continue
        arrays = (value for sample in other.samples for side in sample for value in side.values())
        if set(caught) <= set(usual) and all(np.isfinite(x).all() for x in arrays if x.dtype.kind in "fc"):
            yield replace(other, samples=[sample._replace(intermediates={}) for sample in other.samples])


def _other_inputs(fixture: FixtureData, runtime: Runtime, turn: int, sample: int) -> dict[str, Array]:
    """Beside real numbers, plain integers such as shapes and indices stay as they are."""
    tensors = tensors_of(fixture)[0]
    varied = {
        name: t for name, t in tensors.items() if t.type.is_float or t.type == BOOL or (t.is_quantized and t.scale)
    }
    kept = {name: value for name, value in fixture.samples[sample].inputs.items() if varied and name not in varied}
    place = _FIRST_UNUSED_SAMPLE + turn * len(fixture.samples) + sample
    drawn = runtime.draw_inputs(kept, signature=fixture.signature, sample=place)
    return drawn | {name: _scaled(drawn[name], tensor, _FACTORS[turn]) for name, tensor in varied.items()}


@np.errstate(all="ignore")
def _scaled(values: Array, tensor: Tensor, factor: float) -> Array:
    if tensor.type == BOOL:
        return values if factor == 1 else np.full_like(values, factor > 1)
    if tensor.type.is_float:
        return np.asarray(values * factor, values.dtype)
    steps = np.rint((values.astype(np.float64) - tensor.zero_point) * min(factor, 1))
    return np.asarray(np.clip(steps + tensor.zero_point, *tensor.type.range), values.dtype)
