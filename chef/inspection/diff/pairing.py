"""Finds which operator of one graph is which of another. A poor guess costs lines in a diff, and hides nothing."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise

from chef.inspection.diff.alignment import common_subsequence, in_order
from chef.inspection.diff.flow import INPUT, Flow, Source
from chef.model import Tensor

# How many values an added or removed operator may be seen to pass on. Without a bound, long chains would be quadratic.
_ORIGINS_KEPT = 16

Keys = Iterable[Hashable]


class Pairs:
    """Places in two lists, one to one."""

    def __init__(self) -> None:
        self.forth: dict[int, int] = {}
        self.back: dict[int, int] = {}

    def add(self, a: int, b: int) -> bool:
        """False if either has a partner already."""
        if a in self.forth or b in self.back:
            return False
        self.forth[a], self.back[b] = b, a
        return True

    def match(self, *sides: Keys, unique: bool = True) -> None:
        """Pair the free places whose keys are equal and not None; repeated keys in order, unless `unique`."""
        groups: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, (keys, taken) in enumerate(zip(sides, (self.forth, self.back), strict=True)):
            for place, key in enumerate(keys):
                if key is not None and place not in taken:
                    groups[key][side].append(place)
        for a_places, b_places in groups.values():
            if len(a_places) == len(b_places) == 1 or not unique:
                for pair in zip(a_places, b_places):
                    self.add(*pair)


class Pairing:
    """Pairs by ever weaker evidence, each kind in one pass over the graphs."""

    def __init__(self, a: Flow, b: Flow, named_ends: bool) -> None:
        """`named_ends` is for a graph whose inputs and outputs callers find by name."""
        self.a, self.b, self.named_ends = a, b, named_ends
        self.inputs = self._pair_ends(a.graph.inputs, b.graph.inputs)
        self.outputs = self._pair_ends(a.graph.outputs, b.graph.outputs)
        self.operators = Pairs()
        pasts, futures = self._surroundings(a.contents, b.contents)
        self._places = [list(zip(past, future)) for past, future in zip(pasts, futures)]
        self.operators.match(*self._places, unique=False)
        self.operators.match(*pasts)
        self.operators.match(*futures)
        if len(self.operators.forth) < min(len(a.operators), len(b.operators)):
            self._pair_changed()
        self._origins = self._trace_origins(0), self._trace_origins(1)

    def _pair_ends(self, *sides: Sequence[Tensor | None]) -> Pairs:
        pairs = Pairs()
        if self.named_ends:
            pairs.match(*([tensor and tensor.name for tensor in side] for side in sides))
        pairs.match(*([0] * len(side) for side in sides), unique=False)
        return pairs

    def _surroundings(self, a_own: list[int], b_own: list[int]) -> tuple[list[list[int]], list[list[int]]]:
        """The pasts of both graphs' operators, and their futures."""
        inputs, outputs = ({place: place for place in ends.forth} for ends in (self.inputs, self.outputs))
        pasts = [self.a.pasts(a_own, inputs), self.b.pasts(b_own, self.inputs.back)]
        return pasts, [self.a.futures(a_own, outputs), self.b.futures(b_own, self.outputs.back)]

    def _pair_changed(self) -> None:
        a, b, match = self.a, self.b, self.operators.match
        match(*map(zip, *self._surroundings(a.kinds, b.kinds)))
        match(_with_constants(a), _with_constants(b))
        shared = set(a.contents) & set(b.contents)
        self._align(*([c if c in shared else kind for c, kind in zip(f.contents, f.kinds)] for f in (a, b)))
        self._align(a.kinds, b.kinds)
        match(zip(a.kinds, self._feeds(0)), zip(b.kinds, self._feeds(1)))
        match(_with_names(a), _with_names(b))
        match(self._feeds(0), self._feeds(1))

    def _align(self, a_keys: Sequence[int], b_keys: Sequence[int]) -> None:
        """By order, in each gap between operators that have partners."""
        pairs = self.operators
        anchors = [(-1, -1), *in_order(sorted(pairs.forth.items())), (len(a_keys), len(b_keys))]
        for (a_start, b_start), (a_end, b_end) in pairwise(anchors):
            a_free = [number for number in range(a_start + 1, a_end) if number not in pairs.forth]
            b_free = [number for number in range(b_start + 1, b_end) if number not in pairs.back]
            if a_free and b_free:
                for x, y in common_subsequence([a_keys[n] for n in a_free], [b_keys[n] for n in b_free]):
                    pairs.add(a_free[x], b_free[y])

    def _feeds(self, side: int) -> Iterator[Hashable]:
        """For each operator, its computed operands in terms that both graphs share."""
        for sources in (self.a, self.b)[side].sources[:-1]:
            yield tuple(self._shared(side, source) or (side, source) for source in sources if source)

    def _shared(self, side: int, source: Source) -> Source | None:
        """The same source in the first graph's numbers, if both graphs have it."""
        is_input = source.operator == INPUT
        pairs, place = (self.inputs, source.position) if is_input else (self.operators, source.operator)
        if place not in (pairs.back if side else pairs.forth):
            return None
        if not side:
            return source
        return Source(INPUT, pairs.back[place]) if is_input else Source(pairs.back[place], source.position)

    def _trace_origins(self, side: int) -> dict[int, list[Source]]:
        """For each operator that has no partner, the shared values that it is computed from."""
        flow, paired = ((self.a, self.operators.forth), (self.b, self.operators.back))[side]
        origins: dict[int, list[Source]] = {}
        for number, sources in enumerate(flow.sources[:-1]):
            if number not in paired:
                found = (origin for source in sources for origin in self._origins_of(side, source, origins))
                origins[number] = list(dict.fromkeys(found))[:_ORIGINS_KEPT]
        return origins

    def _origins_of(self, side: int, source: Source | None, origins: dict[int, list[Source]]) -> list[Source]:
        if source is None:
            return []
        return [shared] if (shared := self._shared(side, source)) else origins.get(source.operator, [])

    def is_same(self, a: Source | None, b: Source | None) -> bool:
        """Whether two computed values are each other's counterparts."""
        if a is None or b is None:
            return False
        if a == self._shared(1, b):
            return True
        # Twins with the same past and future can stand in for each other.
        computed = INPUT not in (a.operator, b.operator) and a.position == b.position
        return computed and self._places[0][a.operator] == self._places[1][b.operator]

    def is_detour(self, a: Source | None, b: Source | None) -> bool:
        """Whether two values differ only by added or removed operators on their way."""
        if not any(source and source.operator in origins for source, origins in zip((a, b), self._origins)):
            return False
        a_origins, b_origins = (self._origins_of(side, s, self._origins[side]) for side, s in enumerate((a, b)))
        return not (a_origins or b_origins) or not set(a_origins).isdisjoint(b_origins)


def _with_constants(flow: Flow) -> Keys:
    """Weights tell an operator from all others, wherever it is; its producers keep a chance likeness out."""
    for operator, content, sources in zip(flow.operators, flow.contents, flow.sources):
        producers = [flow.contents[source.operator] for source in sources if source and source.operator != INPUT]
        yield (content, *producers) if any(tensor and tensor.buffer for tensor in operator.inputs) else None


def _with_names(flow: Flow) -> Keys:
    for operator, kind in zip(flow.operators, flow.kinds):
        names = [tensor.name for tensor in operator.outputs if tensor]
        yield (kind, *names) if any(names) else None
