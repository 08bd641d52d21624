"""Grows a graph, one operator at a time, from the tensors that it has."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import accumulate

from chef.fuzzing.generating.assembly import Assembly
from chef.fuzzing.generating.choices import Choices
from chef.fuzzing.generating.forms import Form, data_type
from chef.model import Tensor
from chef.ops.base import OpChef
from chef.ops.drawing import Instance, NoFit

Kind = Callable[[OpChef], bool]

_MOST_ELEMENTS = 2500
_TRIES = 8


class Growth:
    """The graph gets no more than `operators`. Its real numbers start in `precision`."""

    def __init__(
        self, assembly: Assembly, precision: str, operators: int, declined: frozenset[tuple[str, str]] = frozenset()
    ) -> None:
        self.assembly, self.rng, self.precision, self._operators = assembly, assembly.rng, precision, operators
        self._declined = declined
        self._offers: dict[tuple[str, Kind | None], tuple[list[Form], list[float]]] = {}
        assembly.most_elements = _MOST_ELEMENTS

    @property
    def room(self) -> int:
        return self._operators - len(self.assembly.graph.operators)

    def precision_of(self, anchor: Tensor | None) -> str:
        return self.precision if anchor is None or anchor.type == data_type(self.precision) else str(anchor.type)

    def anchor(self) -> Tensor | None:
        """Mostly the latest result, so that the graph is deep. An earlier one gives fan-out, and None a new branch."""
        rng, kind, luck = self.rng, data_type(self.precision), self.rng.random()
        lively = [tensor for tensor in self.assembly.readable if tensor.size > 1]
        if not lively or luck < 0.03:
            return None
        if luck < 0.13 or not (own := [tensor for tensor in lively if tensor.type == kind]):
            return rng.choice(lively)
        return own[-1] if luck < 0.75 else rng.choice(own)

    def forms(self, anchor: Tensor | None) -> Sequence[Form]:
        """Those that may read it."""
        return self._offer(self.precision_of(anchor), None)[0]

    def add_any(self, anchor: Tensor | None, kind: Kind | None = None) -> Tensor | None:
        """An op of that kind that reads the anchor. Gives its first result, or None if none fits."""
        forms, weights = self._offer(self.precision_of(anchor), kind)
        for _ in range(_TRIES if forms else 0):
            (form,) = self.rng.choices(forms, cum_weights=weights)
            with suppress(NoFit):
                return next(iter(self.add(form, anchor)), anchor)
        return None

    def add(self, form: Form, anchor: Tensor | None, instance: Instance | None = None) -> list[Tensor]:
        """Raises NoFit."""
        with self.assembly.tentatively():
            if anchor and form.is_quantized != anchor.is_quantized and not form.chef.converts:
                raise NoFit("it takes other integers")
            results = Choices(self.assembly, form, anchor).add(instance)
            if self.room < 0:
                raise NoFit("the graph has no room for its companions")
            if results and results[0].size == 1 and not results[0].type.is_opaque and self.rng.random() < 0.9:
                raise NoFit("a single value shows little")
            return results

    def _offer(self, precision: str, kind: Kind | None) -> tuple[Sequence[Form], list[float]]:
        if (precision, kind) not in self._offers:
            forms = self.assembly.menu.in_graph(precision, kind)
            forms = [form for form in forms if form.name not in self._declined] if self._declined else forms
            # What networks are made of, and what backends fuse, counts for more here than alone.
            self._offers[precision, kind] = forms, list(accumulate(form.chef.frequency**1.5 for form in forms))
        return self._offers[precision, kind]
