"""Search: the smallest failing specimen so far, and the trial of candidates for it."""

import hashlib
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

from chef.errors import ChefError
from chef.fuzzing.reducing.editing import Edit
from chef.fuzzing.reducing.refitting import refit
from chef.fuzzing.reducing.validity import behaviour_of
from chef.fuzzing.specimen import Specimen
from chef.model import Tensor
from chef.model.types import Array


class OutOfTrials(Exception):
    pass


class Step(NamedTuple):
    """`key` names it in a way that outlasts other steps, so that one that was refused is not tried over and over."""

    key: Hashable
    make: Callable[..., None]  # takes an Edit, and the `arguments`
    arguments: tuple[Any, ...] = ()


Steps = Callable[[Specimen], Iterable[Step]]


class Search:
    def __init__(
        self,
        specimen: Specimen,
        still_fails: Callable[[Specimen], bool],
        on_smaller: Callable[[Specimen], None] | None,
        most_trials: int,
        arithmetic: str,
    ) -> None:
        self.best, self.accepted = specimen, 0
        self._still_fails, self._on_smaller = still_fails, on_smaller
        self._trials_left, self._arithmetic = most_trials, arithmetic
        self._behaviour = behaviour_of(specimen, arithmetic)
        self._seen = {_fingerprint(specimen)}

    @property
    def values(self) -> dict[Tensor, Array]:
        """Of the best's inputs and results in its first run. Empty if chef cannot run it."""
        return self._behaviour.values if self._behaviour else {}

    def exhaust(self, steps: Steps) -> None:
        """Tries each step once. After one that is accepted, the others are those of the new best."""
        tried: set[Hashable] = set()

        def is_taken(step: Step) -> bool:
            if step.key in tried:
                return False
            tried.add(step.key)
            return self.try_edit(step.make, *step.arguments)

        while any(map(is_taken, steps(self.best))):
            pass

    def try_edit(self, make: Callable[..., None], *arguments: Any) -> bool:
        edit = Edit(self.best)
        try:
            make(edit, *arguments)
            refit(edit, self._arithmetic, self._behaviour)
        except ChefError:
            return False
        return self.try_specimen(edit.specimen())

    def try_specimen(self, candidate: Specimen) -> bool:
        """Makes it the best if it is new, is as valid, and fails."""
        graph, old = candidate.model.subgraphs[0], self.best.model.subgraphs[0]
        if (old.operators and not graph.operators) or (old.outputs and not graph.outputs):
            return False
        if (fingerprint := _fingerprint(candidate)) in self._seen:
            return False
        self._seen.add(fingerprint)
        if self._trials_left <= 0:
            raise OutOfTrials
        self._trials_left -= 1
        behaviour = behaviour_of(candidate, self._arithmetic, self._behaviour)
        if self._behaviour and not (behaviour and behaviour.is_as_valid_as(self._behaviour)):
            return False
        if not self._still_fails(candidate):
            return False
        self.best, self._behaviour = candidate, behaviour
        self.accepted += 1
        if self._on_smaller:
            self._on_smaller(candidate)
        return True


def _fingerprint(specimen: Specimen) -> bytes:
    digest = hashlib.sha1(bytes(specimen.model), usedforsecurity=False)
    for tensor in specimen.model.tensors():
        if (values := specimen.inputs.get(tensor)) is not None:
            digest.update(repr(values.tolist()).encode() if values.dtype == object else values.tobytes())
        digest.update(repr((tensor in specimen.inputs, specimen.fillers.get(tensor))).encode())
    return digest.digest()
