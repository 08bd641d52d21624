"""Makes the rewrites that keep a model's results, and finds by bisection those that do not."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from chef.errors import ChefError, count
from chef.model import Model, Operator, Tensor
from chef.numerics.comparison import Tolerance
from chef.passes.engine import rewriter
from chef.passes.engine.editor import GraphEditor, Journal
from chef.passes.engine.overwrite_guard import OverwriteGuard
from chef.passes.engine.rewriter import Report
from chef.passes.engine.supervision import Site
from chef.passes.engine.transform import NodeTransform
from chef.passes.engine.trial import Trial
from chef.passes.verification.baseline import Baseline, GivenInputs, tensor_bytes
from chef.passes.verification.verdict import Disagreement, replay
from chef.runtime.interface import interface

Rewrite = tuple[str, Site]  # a pass, and where

# The search ends after about this many operators were rewritten and run, and so alike on every machine.
_BUDGET, _BYTES_LIKE_AN_OPERATOR = 200_000, 20_000
_TOO_MANY = "so many rewrites move the results that the search for them was ended"


class Selection:
    """The engine is deterministic, so a trial with only the first n rewrites is a state that the whole one had.

    Each trial is held against the original, so small moves cannot add up.
    """

    def __init__(
        self,
        model: Model,
        transforms: Sequence[NodeTransform],
        target: str,
        share: float,
        seed: int,
        test_inputs: GivenInputs | None,
    ) -> None:
        self.model, self.transforms, self.target = model, transforms, target
        self._seed, self._test_inputs = seed, test_inputs
        # Only the share: a rewrite can be left out, so it gets none of the room that another runtime's rounding needs.
        self._tolerance = Tolerance(share, floor=0, last_places=0)
        self.vetoes: dict[Rewrite, tuple[int, str]] = {}  # after how many rewrites each holds, and why
        self.exact_after: int | None = None  # once the budget is spent: after how many rewrites
        self.has_rounded = False  # the result may have an inexact rewrite
        self.guard = OverwriteGuard(model, target)
        self._trials = 0

    @cached_property
    def baseline(self) -> Baseline:
        """Not run until a pass finds something to do."""
        return Baseline(self.model, _distinct_keys(self.model), self._seed, self._test_inputs)

    def run(self) -> tuple[Model, Report]:
        # The guard comes first, as it needs no run. It looks again, since a rewrite that is left out changes the graph.
        while not (
            self.guard.accepts(whole := self._trial(None)) and self.guard.accepts(whole := self._verified(whole))
        ):
            self.vetoes.clear()  # they count rewrites, and the next trial makes others
            self.exact_after = None
        self.has_rounded = bool(whole.rewrites and whole.inexact)
        whole.report.verification = self._summary(whole)
        return whole.model, whole.report

    def _verified(self, whole: "_RewrittenCopy") -> "_RewrittenCopy":
        """The trial, or another without the rewrites that move the results."""
        good = 0  # so many rewrites are known to keep the results
        while len(whole.rewrites) > good and (problem := self._problem(whole)):
            if self.exact_after is not None:
                whole = self._trial(good)
                break
            if self._is_spent():
                self.exact_after = good
            else:
                good, problem = self._bisect(good, len(whole.rewrites), problem)
                self.vetoes[whole.rewrites[good]] = good, f"it would change the results: {problem}"
            whole = self._trial(None)
        return whole

    def _bisect(self, good: int, bad: int, problem: Disagreement) -> tuple[int, Disagreement]:
        """A number of rewrites that keep the results, and what goes wrong with the next one."""
        # Where a block is repeated, the next one to go wrong is about as far off as the last one was.
        stride = good // len(self.vetoes) + 1 if self.vetoes else bad
        while bad - good > 1:
            middle = min(good + stride, (good + bad) // 2)
            stride *= 2
            if found := self._problem(self._trial(middle)):
                bad, problem = middle, found
            else:
                good = middle
        return good, problem

    def _trial(self, most: int | None) -> "_RewrittenCopy":
        self._trials += 1
        return _RewrittenCopy(self, most)

    def _is_spent(self) -> bool:
        cost = sum(1 for _ in self.model.operators()) + tensor_bytes(self.model) // _BYTES_LIKE_AN_OPERATOR
        return self._trials * cost > _BUDGET

    def _problem(self, trial: "_RewrittenCopy") -> Disagreement | None:
        baseline = self.baseline
        twins = trial.twins_of(baseline.handed_on)
        # One that a rewrite did away with cannot be compared, which matters only after an inexact rewrite.
        if not trial.inexact.isdisjoint(baseline.sources(t for t in baseline.handed_on if t not in twins)):
            return Disagreement("a value that goes on to operators that are not run could not be compared")
        return replay(baseline, trial.model, self._tolerance, twins) if baseline.runs else None

    def _summary(self, trial: "_RewrittenCopy") -> str:
        if not trial.rewrites:
            text = "nothing is changed"
        elif not (baseline := self.baseline).gap:
            text = f"the same outputs on {baseline.described_runs()}"
        elif not baseline.verified:
            text = f"not verified, so only exact rewrites are made: {baseline.gap}"
        else:
            runs = baseline.described_runs()
            text = f"verified in part on {runs}, with only exact rewrites in the rest: {baseline.gap}"
        if self.exact_after is not None:
            return f"{text}; {_TOO_MANY}"
        # Not the number of vetoes: a rewrite gets another one when a neighbour changes its site.
        vetoes = {reason for _, reason in self.vetoes.values()}
        if moving := sum(note.text in vetoes for note in trial.report.declined):
            return f"{text}; left out {count(moving, 'rewrite')} that would change the results"
        return text


class _RewrittenCopy(Trial):
    """A copy of the model after the rewrites that the selection allows, or after the `most` first of them."""

    def __init__(self, selection: Selection, most: int | None) -> None:
        super().__init__(selection.model, selection.guard.refused)
        self._selection, self._most = selection, most
        self.rewrites: list[Rewrite] = []
        self.inexact: set[Tensor] = set()  # the original's results whose last bits a rewrite was free to change
        self.report = rewriter.rewrite(self.model, selection.transforms, selection.target, self)

    def objection(self, name: str, site: Site) -> str:
        made = len(self.rewrites)
        if made == self._most:
            return _TOO_MANY if made == self._selection.exact_after else "the trial has ended"
        since, reason = self._selection.vetoes.get((name, site), (0, ""))
        return reason if reason and made >= since else super().objection(name, site)

    def objection_to_inexact(self, graph: GraphEditor, node: Operator) -> str:
        baseline, exact_after = self._selection.baseline, self._selection.exact_after
        if exact_after is not None and len(self.rewrites) >= exact_after:
            return f"it is not exact, and {_TOO_MANY}"
        results = {self.original_tensors.get(graph.made_like.get(t, t), t) for t in node.outputs if t}
        if not results <= baseline.verified:
            return f"it is not exact, and cannot be verified: {baseline.gap or 'no run computes it'}"
        self.inexact |= results
        return ""

    def record(self, name: str, site: Site, journal: Journal) -> None:
        super().record(name, site, journal)
        self.rewrites.append((name, site))

    def twins_of(self, tensors: Sequence[Tensor]) -> dict[Tensor, Tensor]:
        """For those of the original's tensors that this model still computes, the one that holds their values."""
        replaced = {old: new for editor in self.editors.values() for old, new in editor.replaced.items()}
        results = {tensor for operator in self.model.operators() for tensor in operator.outputs}
        twins = {old: new for new, old in self.original_tensors.items()}
        found = {}
        for tensor in tensors:
            twin = twins.get(tensor)
            while twin in replaced:
                twin = replaced[twin]
            if twin and twin in results:
                found[tensor] = twin
        return found


def _distinct_keys(model: Model) -> list[str | None]:
    """Of the first graph and the signatures, those that can be called and that give outputs of their own."""
    keys: list[str | None] = []
    shown: set[Tensor | int] = set()
    for key in None, *(signature.key for signature in model.signatures):
        with suppress(ChefError):
            ends = interface(model, key)
            own: set[Tensor | int] = {ends.graph, *ends.outputs.values()}
            if not own <= shown:
                shown |= own
                keys.append(key)
    return keys
