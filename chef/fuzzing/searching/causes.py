"""Tells which failures have one cause.

A cause is known by what is left of a failing case once it is reduced. A later case that has all of that needs no
reduction; one that lacks any of it may fail for another reason, and gets one.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from chef.fuzzing.traits import Traits
from chef.ops import registry
from chef.testing.results import Failure, FailureKind

# So many causes that differ only in their op are one, in what all ops pass through.
_CROWD, _WORDED_CROWD, _ELEMENTWISE_CROWD = 8, 4, 3
# After so many reductions in a row have led to known causes, an op's failures are reduced ever more seldom.
_PATIENCE = 8


class Symptom(NamedTuple):
    """A failure, and the operators that may be to blame."""

    kind: FailureKind
    words: str  # of a crash or an error, less what varies from case to case
    suspects: Sequence[Traits]
    has_overwrite: bool  # the graph has the pattern that LiteRT is known to get wrong

    @staticmethod
    def of(failure: Failure, words: str, traits: Sequence[Traits], has_overwrite: bool) -> "Symptom":
        # Wrong values may show as another shape, and the reverse.
        kind = "values" if failure.kind == "shape" else failure.kind
        number = failure.operator.number if failure.operator and failure.first and not failure.only_together else None
        # State may have been spoiled by another operator.
        if number is not None and (_calls(traits[number]) or not registry.by_full_name(traits[number].op).side_effects):
            traits, has_overwrite = [traits[number]], False
        elif failure.operator and not failure.only_together and (callers := [*filter(_calls, traits)]):
            traits = [each for each in callers if each.op == failure.operator.type] or traits
        return Symptom(kind, "" if kind == "values" else words, traits, has_overwrite and kind == "values")


@dataclass(eq=False)
class Cause:
    reduced: Symptom
    patterns: list[Sequence[Traits]] = field(default_factory=list)  # a case that has any one of these fails by it
    ops: Counter[str] = field(default_factory=Counter)  # the cases, by op

    @property
    def cases(self) -> int:
        return self.ops.total()

    @property
    def name(self) -> str:
        """The same from run to run, as far as the reduction ends alike."""
        if self.reduced.has_overwrite:
            return "overwritten-tensor"
        first, *others = suspects = self.reduced.suspects or [Traits("model", (), frozenset())]
        ops = list(dict.fromkeys(traits.op.removeprefix("Custom/") for traits in suspects))
        marks = [] if others else sorted(first.salient - {"bias"}, key=_place_in_a_name)[:3]
        kind = [self.reduced.kind] * (self.reduced.kind != "values")
        return "-".join([*ops[:4], *first.types[: 1 if others else 3], *marks, *kind])

    def explains(self, symptom: Symptom) -> bool:
        if symptom[:2] != self.reduced[:2]:
            return False
        if self.reduced.has_overwrite:
            return symptom.has_overwrite
        return any(
            all(any(suspect.includes(needed) for suspect in symptom.suspects) for needed in pattern)
            for pattern in self.patterns
        )

    def is_like(self, reduced: Symptom) -> bool:
        own = self.reduced
        if reduced[:2] != own[:2] or reduced.has_overwrite or own.has_overwrite:
            return reduced[:2] == own[:2] and reduced.has_overwrite == own.has_overwrite
        if len(own.suspects) != 1 or len(reduced.suspects) != 1:
            return len(own.suspects) > 1 < len(reduced.suspects) and _kinds(own) == _kinds(reduced)
        (mine,), (theirs,) = own.suspects, reduced.suspects
        if mine.op == theirs.op and own.words:
            return theirs.salient >= mine.salient or theirs.salient <= mine.salient
        if mine.op != theirs.op or mine.types[:1] != theirs.types[:1]:
            return False
        return theirs.marks >= mine.marks or theirs.marks <= mine.marks or theirs.salient == mine.salient


class Causes:
    """Those of one target."""

    def __init__(self) -> None:
        self.all: list[Cause] = []
        self._fruitless, self._passed_over = Counter[object](), Counter[object]()

    def explaining(self, symptom: Symptom) -> Cause | None:
        """None if the case is worth a reduction."""
        if cause := next((cause for cause in self.all if cause.explains(symptom)), None):
            return cause
        if symptom.words and (cause := self._crowd(symptom)):
            return cause
        key = _subject(symptom)
        if (excess := self._fruitless[key] - _PATIENCE) >= 0 and self._passed_over[key] < 2 << excess:
            ops = {traits.op for traits in symptom.suspects}
            related = (c for c in self.all if c.reduced[:2] == symptom[:2] and ops >= _ops(c))
            self._passed_over[key] += 1
            return max(related, key=lambda cause: cause.cases, default=None)
        return None

    def known(self, symptom: Symptom, reduced: Symptom) -> Cause | None:
        """The cause that a reduction has led to, if it is no new one. It explains such cases from now on."""
        if cause := next((cause for cause in self.all if cause.is_like(reduced)), None) or self._crowd(reduced):
            self._fruitless[key := _subject(symptom)] += 1
            self._passed_over[key] = 0
            cause.patterns += _patterns(symptom, reduced)
        return cause

    def add(self, symptom: Symptom, reduced: Symptom) -> Cause:
        self._fruitless[_subject(symptom)] = 0
        self.all.append(cause := Cause(reduced, _patterns(symptom, reduced)))
        return cause

    def _crowd(self, symptom: Symptom) -> Cause | None:
        alike = [cause for cause in self.all if _look(cause.reduced) == _look(symptom)]
        ops = {traits.op for cause in alike for traits in cause.reduced.suspects}
        if min(len(alike), len(ops)) >= (_WORDED_CROWD if symptom.words else _CROWD):
            return alike[0]
        look_alikes = [cause for cause in alike if _is_marked_elementwise(cause.reduced)]
        return look_alikes[0] if _is_marked_elementwise(symptom) and len(look_alikes) >= _ELEMENTWISE_CROWD else None


def _is_marked_elementwise(symptom: Symptom) -> bool:
    """Such ops share their code for broadcasting and for long axes."""
    return all(traits.salient and registry.by_full_name(traits.op).elementwise for traits in symptom.suspects)


def _place_in_a_name(mark: str) -> tuple[bool, bool, str]:
    """An unusual storage says most, and a long axis least."""
    return mark not in ("sparse", "blocks"), mark.startswith("long_"), mark


def _patterns(symptom: Symptom, reduced: Symptom) -> list[Sequence[Traits]]:
    """What is left, and the same in the types that the case had."""
    widened = [
        next((each._replace(marks=each.marks & left.marks) for each in symptom.suspects if each.op == left.op), left)
        for left in reduced.suspects
    ]
    return [reduced.suspects, widened]


def _subject(symptom: Symptom) -> object:
    lone = symptom.suspects[0] if len(symptom.suspects) == 1 else None
    return symptom.kind, lone and lone.op


def _ops(cause: Cause) -> set[str]:
    """Those that it needs. No op stands for an overwrite."""
    return {""} if cause.reduced.has_overwrite else {traits.op for traits in cause.reduced.suspects}


def _calls(traits: Traits) -> bool:
    return registry.by_full_name(traits.op).first_argument is not None


def _look(symptom: Symptom) -> object:
    """All but the op."""
    return symptom[:2], symptom.words or {(traits.types[:1], traits.salient) for traits in symptom.suspects}


def _kinds(symptom: Symptom) -> set[str]:
    """A fault between operators is mostly the same for any clamp, any layer or any view."""
    return {_kind(traits.op) for traits in symptom.suspects}


def _kind(op: str) -> str:
    chef = registry.by_full_name(op)
    if chef.clamps or chef.reshapes:
        return "clamp" if chef.clamps else "view"
    if chef.fuses_activation and not chef.elementwise:
        return "layer" if any(role.kind == "weights" for role in chef.roles) else "pool"
    return "function" if chef.elementwise and len(chef.roles) == 1 and not chef.converts else op
