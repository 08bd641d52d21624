"""Draws inputs that are valid for the ops that consume them, at once or after other ops."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

import numpy as np

from chef.errors import ChefError
from chef.model import Tensor
from chef.model.types import Array
from chef.numerics.draws import Draws
from chef.ops.registry import chef_of
from chef.ops.roles import Domain
from chef.runtime.inputs.domains import Domains, is_range, narrowest, outside
from chef.runtime.inputs.seeded_shapes import fitting_shapes
from chef.runtime.inputs.seeded_values import draw
from chef.runtime.interface import unique_names
from chef.runtime.machine import ModelMachine

Values = dict[Tensor | None, Array]

# Tried in this order, from wide to narrow.
_RANGES = [(0, None), (None, 0), (8, 16), (-16, -8), (0, 4), (0, 1), (-1, 0), (1, 2), (1, 1), (0, 0)]
_REDRAWS = 400
# All trial runs together compute about this many values, so that the search ends alike on every machine.
_BUDGET, _COST_OF_A_STEP = 200_000_000, 10_000


def complete_inputs(machine: ModelMachine, number: int, given: Values, sample: int) -> Values:
    """The given inputs of a graph, and seeded values for the others."""
    search = _Search(machine, number, given, sample)
    return search.mended(given | {tensor: search.draw(tensor) for tensor in search.streams})


class _Stop(Exception):
    """Ends a trial run, with the tensor that is out of its domain and where, or with nothing."""


class _Search:
    """No rule says which inputs make `x - y` positive. So the graph is run, and the inputs to blame are drawn again."""

    def __init__(self, machine: ModelMachine, number: int, given: Values, sample: int) -> None:
        self._machine, self._number, self._graph = machine, number, machine.model.subgraphs[number]
        self._domains = Domains(machine.model).of(self._graph)
        self._budget = _BUDGET
        self._shapes = fitting_shapes(machine, number, given)
        # An input depends on its own name, and not on which others there are.
        named = unique_names((tensor.name, tensor) for tensor in dict.fromkeys(self._graph.inputs) if tensor)
        self.streams = {t: Draws(machine.seed, f"input {sample} {name}") for name, t in named.items() if t not in given}
        # For each tensor, a bit for each drawn input that it is computed from.
        self._sources: dict[Tensor | None, int] = {tensor: 1 << bit for bit, tensor in enumerate(self.streams)}
        for operator in self._graph.operators:
            bits = 0
            for tensor in () if chef_of(operator).reads_shapes_only else operator.inputs:
                bits |= self._sources.get(tensor, 0)
            self._sources.update(dict.fromkeys(operator.outputs, bits))
        self._watched = {
            tensor
            for tensor, domain in self._domains.items()
            if is_range(domain) and self._sources.get(tensor) and tensor not in self.streams
        }

    def draw(self, tensor: Tensor, low: float | None = None, high: float | None = None) -> Array:
        """From its own domain, and as far as that allows between `low` and `high`."""
        own = self._domains.get(tensor, Domain())
        both = narrowest([own, Domain(low, high)])
        is_empty = both.low is not None and both.high is not None and both.low > both.high
        return draw(tensor.like(shape=self._shapes[tensor]), own if is_empty else both, self.streams[tensor])

    def mended(self, values: Values) -> Values:
        """Mends the tensors in the order of the run. One that no trial mends is left, and the inputs stay as wide."""
        held: set[Tensor] = set()
        with suppress(ChefError):  # the real run reports it
            while self._watched and self._budget > 0 and (fault := self._first_fault(values, self._watched)):
                tensor, _, valid_before = fault
                self._watched -= {tensor, *valid_before}
                held |= valid_before
                if (better := self._mending(values, tensor, held | {tensor})) is not None:
                    values = better
                    held.add(tensor)
        return values

    def _mending(self, values: Values, tensor: Tensor, watched: set[Tensor]) -> Values | None:
        sources = [source for bit, source in enumerate(self.streams) if self._sources[tensor] >> bit & 1]
        # Where values flow place by place, only those to blame change, and the rest keep their whole range.
        trial, alike = values, [t for t in sources if not self._domains.get(t, Domain()).ascending]
        with suppress(ChefError):
            for _ in range(_REDRAWS):
                if not (fault := self._first_fault(trial, watched)):
                    return trial
                wrong = fault[1]
                if self._budget < _BUDGET // 2 or not (alike := [t for t in alike if trial[t].size == wrong.size]):
                    break
                trial = trial | {t: np.where(wrong.reshape(trial[t].shape), self.draw(t), trial[t]) for t in alike}
        for trial in self._narrowed(values, sources):
            with suppress(ChefError):
                if not self._first_fault(trial, watched):
                    return trial
        return None

    def _narrowed(self, values: Values, sources: list[Tensor]) -> Iterator[Values]:
        groups = [[source] for source in sources] + [sources] * (len(sources) > 1)
        for low, high in _RANGES:
            for group in groups:
                if self._budget <= 0:
                    return
                yield values | {tensor: self.draw(tensor, low, high) for tensor in group}

    def _first_fault(
        self, values: Mapping[Tensor | None, Array], watched: set[Tensor]
    ) -> tuple[Tensor, Array, set[Tensor]] | None:
        """The first watched tensor that leaves its domain, where it does, and those that were valid before it."""
        valid: set[Tensor] = set()

        def observe(tensor: Tensor, value: Array) -> None:
            self._budget -= value.size + _COST_OF_A_STEP
            if tensor in watched:
                if (wrong := outside(self._domains[tensor], tensor, value)).any():
                    raise _Stop((tensor, wrong, valid))
                valid.add(tensor)
                if len(valid) == len(watched):
                    raise _Stop(None)

        try:
            with self._machine.rehearsal():
                self._machine.run(self._number, [values[tensor] for tensor in self._graph.inputs], observe)
        except _Stop as stop:
            return stop.args[0]
        return None
