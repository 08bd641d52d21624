"""One run of the engine on a copy of a model, with names for its rewrites that hold in other runs too."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple

from chef.model import Model, Operator, Tensor
from chef.passes.engine.editor import GraphEditor, Journal
from chef.passes.engine.supervision import Site, Supervisor


class Step(NamedTuple):
    """What can be left out: a rewrite, or the removal of one operator at the start of a sweep."""

    name: str
    graph: int
    # The original's operator that is removed, or else the node's code and results. A node's operands are no part of
    # it, since the rewrites of its neighbours change them.
    subject: Hashable


class Trial(Supervisor):
    """Leaves out the `refused` steps, each for its reason."""

    def __init__(self, original: Model, refused: Mapping[Step, str]) -> None:
        self.model, self._refused = original.copy(), refused
        self.original_tensors = dict(zip(self.model.tensors(), original.tensors()))
        self.original_operators = dict(zip(self.model.operators(), original.operators()))
        self.editors: dict[int, GraphEditor] = {}
        self.steps: list[Step] = []
        self.touches: dict[Tensor | None, list[int]] = defaultdict(list)  # the steps that changed its producer or uses
        self._kept: dict[Hashable, Step] = {s.subject: s for s in refused if isinstance(s.subject, Operator)}

    def site(self, graph: GraphEditor, node: Operator | None) -> Site:
        """Constants are no part of it, since their copies are named as they come."""
        self.editors[graph.number] = graph
        if node is None:
            return Site(graph.number)
        return Site(graph.number, node.code, self._named(node.inputs), self._named(node.outputs))

    def _named(self, tensors: Iterable[Tensor | None]) -> tuple[Hashable, ...]:
        return tuple(self.original_tensors.get(t, t.name) for t in tensors if t and not t.buffer)

    def objection(self, name: str, site: Site) -> str:
        if not self._refused:
            return ""
        return self._refused.get(_step(name, site)) or self._refused.get(every_step(site.graph), "")

    def kept(self, graph: GraphEditor) -> dict[Operator, tuple[str, str]]:
        steps = {op: self._kept.get(self.original_operators.get(op)) for op in graph.subgraph.operators}
        return {operator: (step.name, self._refused[step]) for operator, step in steps.items() if step}

    def record(self, name: str, site: Site, journal: Journal) -> None:
        self._note(_step(name, site), [*journal.relinked, *(t for op in journal.edited for t in op.outputs)])
        for operator in () if site.code else journal.removed:
            if original := self.original_operators.get(operator):
                self._note(Step(name, site.graph, original), operator.inputs)

    def _note(self, step: Step, tensors: Iterable[Tensor | None]) -> None:
        for tensor in set(tensors):
            self.touches[tensor].append(len(self.steps))
        self.steps.append(step)


def every_step(graph: int) -> Step:
    """Stands for all steps in a graph."""
    return Step("", graph, None)


def _step(name: str, site: Site) -> Step:
    return Step(name, site.graph, (site.code, site.results))
