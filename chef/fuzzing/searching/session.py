"""One search: plans the cases, has them tried, and learns from each what to plan later."""

import math
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import islice

from chef.errors import count
from chef.fuzzing.generating.cases import Avoided, Misses
from chef.fuzzing.generating.plans import Plan
from chef.fuzzing.reducing.failures import repeat_command
from chef.fuzzing.searching.coverage import Coverage
from chef.fuzzing.searching.declines import Declines
from chef.fuzzing.searching.findings import Finding, Inquiry
from chef.fuzzing.searching.settings import Search
from chef.fuzzing.searching.trials import Batch, Bench, Trial, trials_in_job
from chef.processes.pool import workers
from chef.testing.results import Result, Subject, Verdict

SUITE = "fuzz"  # where an expect file has the findings

_BATCH = 10
# A batch is planned by what came of those this far before it, so the cases do not depend on the number of jobs.
_BATCHES_AHEAD = 24
_RETRIED_EVERY = 24  # of the plans for a form that is declined
# After so many cases, a fault is known well enough. It would go on to hide others in a graph, or cost a process each.
_CASES_IN_GRAPHS, _CRASHES = 4, 3


class Session:
    """Making one checks the settings, and starts nothing. With `keeps_results`, `others` gets every case's."""

    def __init__(self, search: Search, keeps_results: bool = False) -> None:
        self.search, self._bench = search, Bench(search)
        targets = self._bench.targets
        self.coverage = Coverage([target.name for target in targets], self._bench.generator.menu)
        self._inquiries = [Inquiry(target, search.folder, len(targets) > 1) for target in targets]
        self._declines, self._keeps_results = Declines(), keeps_results
        self.unconfirmed: list[Result] = []
        self.others: list[Result] = []

    @property
    def findings(self) -> list[Finding]:
        return [finding for inquiry in self._inquiries for finding in inquiry.findings.values()]

    @property
    def standing(self) -> str:
        total = f" of {self.search.count:,}" if self.search.count else ""
        return (
            f"{self.coverage.cases:,}{total} cases, {count(sum(len(i.findings) for i in self._inquiries), 'finding')}"
        )

    def run(self, on_case: Callable[[], None] = lambda: None) -> None:
        misses = Misses()
        with closing(self._bench), closing(self._trials()) as coming:
            for trial, avoided in coming:
                misses.note(None if trial.name else trial.reason)
                self._take(trial, avoided)
                on_case()

    def _trials(self) -> Generator[tuple[Trial, Avoided], None, None]:
        """In the order of their plans."""
        search, coming = self.search, self._plans()
        deadline = math.inf if search.seconds is None else time.time() + search.seconds
        for inquiry in self._inquiries:
            inquiry.deadline = deadline
        pending: deque[tuple[Batch, Callable[[], Iterable[Trial]]]] = deque()
        with ExitStack() as stack:
            submit = stack.enter_context(workers(search.jobs)) if search.jobs > 1 else None
            self._bench.start()
            while True:
                planned = self.coverage.cases + sum(len(batch.plans) for batch, _ in pending)
                size = _BATCH if search.count is None else min(_BATCH, search.count - planned)
                if size and len(pending) < _BATCHES_AHEAD:
                    batch = Batch(list(islice(coming, size)), self._avoided(), self._declines.trusted, deadline)
                    in_job = submit and submit(partial(trials_in_job, search), batch)
                    pending.append((batch, in_job or partial(self._bench.trials, batch)))
                    continue
                if not (pending and time.time() < deadline):
                    return
                batch, trials = pending.popleft()
                yield from ((trial, batch.avoided) for trial in trials() if time.time() < deadline)

    def _plans(self) -> Iterator[Plan]:
        search, passed_over = self.search, 0
        for plan in self._bench.generator.plans(search.operators):
            is_declined = (plan.op, plan.precision) in self._declines.forms
            passed_over += is_declined
            if not is_declined or not passed_over % _RETRIED_EVERY:
                yield plan._replace(explores=True) if is_declined else plan

    def _avoided(self) -> Avoided:
        causes = [cause for inquiry in self._inquiries for cause in inquiry.findings]
        lone = [(cause, pattern[0]) for cause in causes for pattern in cause.patterns if len(pattern) == 1]
        costly = {
            t: None for cause, t in lone if cause.reduced.kind in ("crash", "timeout") and cause.cases >= _CRASHES
        }
        common = {traits: None for cause, traits in lone if cause.cases >= _CASES_IN_GRAPHS}
        return Avoided(self._declines.forms, self._declines.marks, tuple(costly), tuple(costly | common))

    def _take(self, trial: Trial, avoided: Avoided) -> None:
        if not self.search.judging.profile:
            self._declines.learn(trial)
        if trial.name:
            judged = zip(self._inquiries, trial.verdicts, trial.seconds)
            self.coverage.add(trial, [self._status(trial, avoided, *each) for each in judged])

    def _status(self, trial: Trial, avoided: Avoided, inquiry: Inquiry, verdict: Verdict, seconds: float) -> str:
        subject, status = Subject(trial.plan.op or "graph", trial.plan.precision), str(verdict.status)
        result = Result(trial.name, inquiry.target.name, *verdict, (), {}, seconds, "", subject, SUITE)
        if verdict.status == "failed" and verdict.failure:
            drawn = partial(self._bench.specimen, trial.plan, avoided)
            if not (finding := inquiry.finding_for(trial, verdict.failure, drawn)):
                result = result._replace(status="skipped", note="it failed, but not again in a fresh process")
                self.unconfirmed.append(result)
                status = "unconfirmed"
            elif finding.cause.cases == 1:
                return status  # the finding's own result stands for it
            else:
                result = result._replace(cause=finding.name)
        if self._keeps_results:
            self.others.append(result)
        return status

    def result_of(self, finding: Finding) -> Result:
        first = next(iter(finding.cause.reduced.suspects), None)
        subject = Subject(first.op, "".join(first.types[:1])) if first else Subject(finding.name)
        target = next(target for target in self._bench.targets if target.name == finding.check)
        commands = {"repeat": repeat_command(finding.failure, target, finding.path)}
        return Result(
            finding.name, finding.check, "failed", finding.failure, "", (), commands, 0, str(finding.path), subject,
            SUITE, finding.text, cause=finding.name,
        )  # fmt: skip
