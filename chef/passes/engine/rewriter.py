"""Applies NodeTransforms to every graph of a model, until none changes anything."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from chef.analysis import rules
from chef.analysis.effects import rounds
from chef.analysis.shapes import infer_shapes
from chef.errors import ChefError
from chef.model import Model, Operator
from chef.model.collector import paused_collector
from chef.ops.registry import chef_of
from chef.passes.engine.editor import GraphEditor, Journal
from chef.passes.engine.graph_study import GraphStudy, Kind
from chef.passes.engine.rounding import RoundedTensors
from chef.passes.engine.supervision import Site, Supervisor
from chef.passes.engine.transform import Declined, NodeTransform, label
from chef.schemas import tflite

# Rewrites that end need a few for each operator.
_REWRITES_AT_LEAST, _REWRITES_FOR_AN_OPERATOR = 1000, 20


class Note(NamedTuple):
    """What one pass did, or why it did not. `graph` is empty for the first graph."""

    name: str
    graph: str
    text: str
    operator: str = ""  # that it left

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.name, self.graph and f'graph "{self.graph}"', self.operator, self.text)))


@dataclass
class Report:
    changes: list[Note] = field(default_factory=list)
    declined: list[Note] = field(default_factory=list)  # about the graph as it ended
    verification: str = "nothing is changed"  # how far the changes are known to keep the results


@paused_collector()
@np.errstate(all="ignore")
def rewrite(model: Model, transforms: Sequence[NodeTransform], target: str, supervisor: Supervisor) -> Report:
    """In place."""
    called = {number for operator in model.operators() for number in operator.subgraph_numbers()}
    shapes = infer_shapes(model)
    editors = [GraphEditor(model, number) for number in range(len(model.subgraphs))]
    every = [GraphStudy(graph, shapes, supervisor.kept(graph)) for graph in editors]
    live = [live_operators(study) for study in every]
    rounding = next((operator for operators in live for operator in operators if rounds(operator)), None)
    report = Report()
    for number, study in enumerate(every):
        rounded = RoundedTensors(study.graph, live[number], number in called, rounding)
        for transform in transforms:
            transform.graph, transform.study, transform.rounded, transform.target = study.graph, study, rounded, target
            transform.supervisor = supervisor
        name = (study.graph.subgraph.name or str(number)) if number else ""
        _GraphRewriter(study, rounded, transforms, supervisor, name, report).run()
    return report


def live_operators(study: GraphStudy) -> list[Operator]:
    """In order, those that an output depends on or that may have side effects."""
    needed = set(study.graph.exposed)
    live = []
    for operator in reversed(study.graph.ordered()):
        if not needed.isdisjoint(operator.outputs) or not study.may_be_dropped(operator):
            needed.update(filter(None, operator.inputs))
            live.append(operator)
    return live[::-1]


class _GraphRewriter:
    """Sweeps in the order of computing, and returns at once to what a rewrite touched, so that few sweeps suffice."""

    def __init__(
        self,
        study: GraphStudy,
        rounded: RoundedTensors,
        transforms: Sequence[NodeTransform],
        supervisor: Supervisor,
        name: str,
        report: Report,
    ) -> None:
        self.graph, self.study, self.rounded = study.graph, study, rounded
        self.transforms, self.supervisor, self.name, self.report = transforms, supervisor, name, report
        self.limit = _REWRITES_AT_LEAST + _REWRITES_FOR_AN_OPERATOR * len(self.graph.subgraph.operators)
        self.rewrites = 0
        self.recent: deque[str] = deque(maxlen=50)
        self.edited: set[Operator] = set()
        self.declined: dict[tuple[str, Operator | None], str] = {}
        self.active = transforms  # in this sweep
        self.by_type: dict[tuple[str, str], list[NodeTransform]] = {}

    def run(self) -> None:
        self._sweep([transform for transform in self.transforms if not transform.waits])
        before = -1 if any(transform.waits for transform in self.transforms) else 0
        while before != self.rewrites:
            before = self.rewrites
            self._sweep(self.transforms)
        self.graph.finish()
        for operator in self.graph.subgraph.operators:
            if operator in self.edited:
                operator.version = max(operator.version or 1, rules.lowest_version(operator, self.graph.model))
            if problem := self.study.shapes.problems.get(operator):
                self.declined["all passes", operator] = problem
        for operator, (name, reason) in self.supervisor.kept(self.graph).items():
            self.declined[name, operator] = reason
        self.report.declined += [
            Note(name, self.name, reason, label(operator) if operator else "")
            for (name, operator), reason in self.declined.items()
        ]

    def _sweep(self, transforms: Sequence[NodeTransform]) -> None:
        self.active = transforms
        self.by_type.clear()
        self.declined.clear()
        site = self.supervisor.site(self.graph, None)
        for transform in transforms:
            if not (objection := self.supervisor.objection(transform.name, site)):
                transform.begin()
            elif type(transform).begin is not NodeTransform.begin:
                self.declined[transform.name, None] = objection
            if self.graph.journal.removed or self.graph.journal.edited:
                self._settle(transform, site)
        waiting = dict.fromkeys(reversed(live_operators(self.study)))  # a stack
        while waiting:
            node, _ = waiting.popitem()
            if node in self.graph and (edited := self._visit(node)) is not None:
                for operator in (node, *reversed(edited)):
                    waiting.pop(operator, None)
                    waiting[operator] = None

    def _visit(self, node: Operator) -> list[Operator] | None:
        """The operators that the first transform to fire has edited."""
        if self.study.kind(node) is Kind.UNTOUCHABLE:
            return None
        self.graph.move_to(node)
        site = self.supervisor.site(self.graph, node)
        for transform in self._matching(node):
            transform.reason = self.supervisor.objection(transform.name, site)
            try:
                changed = not transform.reason and transform.transform(node)
            except Declined as declined:
                changed = transform.decline(str(declined))
            if changed or self.graph.journal.removed or self.graph.journal.edited:
                self.graph.notice(node)
                if node in self.graph and not (self.graph.journal.removed or self.graph.journal.edited):
                    self.graph.edit(node)  # its options were assigned directly
                return self._settle(transform, site)
            if transform.reason:
                self.declined[transform.name, node] = transform.reason
        return None

    def _matching(self, node: Operator) -> list[NodeTransform]:
        key = node.code, node.custom_code or chef_of(node).name
        if key not in self.by_type:
            # A custom op is not the builtin that has its name.
            names = {tflite.loosely(name) for name in (key if node.code != "CUSTOM" else key[:1])}
            self.by_type[key] = [
                transform
                for transform in self.active
                if not transform.matches
                or (node.custom_code and node.custom_code in transform.matches)
                or not names.isdisjoint(map(tflite.loosely, transform.matches))
            ]
        return self.by_type[key]

    def _settle(self, transform: NodeTransform, site: Site) -> list[Operator]:
        """After a rewrite: remove what it left unused, check it, and bring all else up to date."""
        journal = self.graph.journal
        while journal.released:
            tensor = journal.released.pop()
            if self.graph.is_lost(tensor):
                raise ChefError(f"the pass {transform.name} left nothing to compute {tensor}, which is still needed")
            producer = self.graph.producer(tensor)
            if producer and not self.graph.is_needed(tensor) and self._is_dead(producer):
                self.graph.remove(producer)
        self.graph.journal = Journal()
        edited = [operator for operator in journal.edited if operator in self.graph]
        for operator in edited:
            self.study.forget(operator)
            self.rounded.follow_edit(operator)
        for operator, tensor in journal.rewired:
            self.study.forget(operator)
            self.rounded.follow_use(operator, tensor)
        self.edited.update(edited)
        self.supervisor.record(transform.name, site, journal)
        self._record(transform, journal.removed, edited)
        return edited

    def _is_dead(self, operator: Operator) -> bool:
        return not any(map(self.graph.is_needed, operator.outputs)) and self.study.may_be_dropped(operator)

    def _record(self, transform: NodeTransform, removed: list[Operator], edited: list[Operator]) -> None:
        parts = (("removed", removed), ("wrote", edited))
        text = "; ".join(f"{verb} {', '.join(map(label, operators))}" for verb, operators in parts if operators)
        self.report.changes.append(Note(transform.name, self.name, text))
        self.recent.append(transform.name)
        self.rewrites += 1
        if self.rewrites > self.limit:
            names = " and ".join(sorted(set(self.recent)))
            raise ChefError(f"the passes do not end: after {self.limit:,} rewrites, {names} still change the graph")
