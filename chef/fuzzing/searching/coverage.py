"""Counts what a search has covered, and words it as a table."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from chef.errors import count
from chef.fuzzing.generating.forms import Menu
from chef.fuzzing.searching.trials import Trial
from chef.ops.encodings import PRECISIONS
from chef.testing.reports.wording import escaped

_OTHER_TYPES = "other types"
_STATUSES = ("passed", "failed", "skipped", "drifted", "unconfirmed")
_ALWAYS_SHOWN = 3  # of them
_WIDTH = 120


class Coverage:
    def __init__(self, checks: Sequence[str], menu: Menu) -> None:
        self.checks, self.cases, self.graphs = checks, 0, 0
        self._offered = {form.name[0] for form in menu.forms}
        self._counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)  # by check and precision
        self._ran: dict[tuple[str, str], set[str]] = defaultdict(set)  # the ops
        self._declined: dict[str, set[str]] = defaultdict(set)
        self._skips: dict[str, str] = {}

    def add(self, trial: Trial, statuses: Sequence[str]) -> None:
        """`statuses` has one for each check."""
        plan = trial.plan
        self.cases += 1
        self.graphs += plan.operators > 1
        for check, status, verdict in zip(self.checks, statuses, trial.verdicts):
            row = check, plan.precision if plan.precision in PRECISIONS else _OTHER_TYPES
            self._counts[row][status] += 1
            if status != "skipped":
                self._ran[row].update(traits.op for traits in trial.traits if traits.op in self._offered)
            else:
                self._declined[check].add(plan.op)
                self._skips.setdefault(check, f"it skips every case, as in: {verdict.note}")

    def objections(self) -> list[str]:
        """A check that has judged nothing has shown nothing."""
        return [
            f"{check} passed nothing: {self._skips.get(check, 'no case reached it')}"
            for check in self.checks
            if not any(self._total(check)[status] for status in ("passed", "drifted", "failed"))
        ]

    def lines(self) -> Iterator[str]:
        seen = {status for counts in self._counts.values() for status in counts}
        statuses = [status for place, status in enumerate(_STATUSES) if place < _ALWAYS_SHOWN or status in seen]
        rows = [["check", "precision", "ops", "cases", *statuses]]
        for check in self.checks:
            own = [name for name in (*PRECISIONS, _OTHER_TYPES) if (check, name) in self._counts]
            parts = [(name, self._ran[check, name], self._counts[check, name]) for name in own]
            for name, ops, counts in parts + [("all", self._ops(check), self._total(check))] * (len(own) > 1):
                numbers = [len(ops), counts.total(), *(counts[status] for status in statuses)]
                rows.append([escaped(check), name, *(f"{number:,}" for number in numbers)])
        widths = [max(map(len, column)) for column in zip(*rows)]
        for row in rows:
            yield "  ".join(cell.ljust(w) if n < 2 else cell.rjust(w) for n, (cell, w) in enumerate(zip(row, widths)))
        for check in self.checks:
            if (never := sorted(self._declined[check] - self._ops(check) - {""}, key=str.lower)) and self._ops(check):
                text = f"{check} skipped every case of {count(len(never), 'op')}: {', '.join(never)}"
                yield from textwrap.wrap(escaped(text), _WIDTH, subsequent_indent="    ")

    def _ops(self, check: str) -> set[str]:
        return {op for (own, _), ops in self._ran.items() if own == check for op in ops}

    def _total(self, check: str) -> Counter[str]:
        return sum((counts for (own, _), counts in self._counts.items() if own == check), Counter())
