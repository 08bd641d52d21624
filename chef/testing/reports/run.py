"""Run: the results of one `chef test` or `chef fuzz`, with all that the reports draw from them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from pathlib import Path

from chef.errors import count
from chef.testing.cases import distinct_names
from chef.testing.results import Result, Status, lasting_words

_STATUSES: Sequence[Status] = ("passed", "failed", "skipped", "drifted", "undone", "weak")
_ALWAYS_SHOWN = 3  # of them
# Each of these has had its values checked, by a case that can show a fault.
_PROVEN = ("passed", "drifted", "undone")


class Run:
    """`named` are the checks that the user asked for: backends, and "optimize" for an optimizer."""

    def __init__(self, results: Sequence[Result], named: Sequence[str] = (), command: str = "test") -> None:
        self.results, self._named, self.title = results, named, f"chef {command}"
        self._names = distinct_names((Path(result.file), result.case) for result in results)

    def name(self, result: Result) -> str:
        """The case's id, with its folder if another case has that id."""
        return self._names[Path(result.file), result.case]

    @property
    def cases(self) -> int:
        return len(self._names)

    @cached_property
    def by_check(self) -> dict[str, list[Result]]:
        found = defaultdict(list)
        for result in self.results:
            found[result.check].append(result)
        return dict(found)

    @cached_property
    def counts(self) -> dict[str, dict[Status, int]]:
        """By check. Each has the same statuses: the usual ones, and those that occur."""
        seen = {result.status for result in self.results}
        statuses = [status for place, status in enumerate(_STATUSES) if place < _ALWAYS_SHOWN or status in seen]
        tallies = {check: Counter(result.status for result in own) for check, own in self.by_check.items()}
        return {check: {status: tally[status] for status in statuses} for check, tally in tallies.items()}

    @cached_property
    def objections(self) -> list[str]:
        """Why the run fails though none of its results does: a backend or an optimizer that has passed nothing."""
        found = []
        for check in dict.fromkeys(self._named):
            own = [*self.by_check.get(check, ()), *self.by_check.get(f"{check}, optimized", ())]
            if not any(result.status in _PROVEN or result.fails_the_run for result in own):
                tally = Counter(result.status for result in own)
                why = ", ".join(f"{times:,} {status}" for status, times in tally.items()) or "no case reached it"
                found.append(f"{'the optimizer' if check == 'optimize' else check} passed nothing: {why}")
        return found

    @property
    def has_passed(self) -> bool:
        return not self.objections and not any(result.fails_the_run for result in self.results)

    @cached_property
    def groups(self) -> list[list[Result]]:
        """The results that ask for attention, by cause. Those that fail the run come first."""
        is_plain = ("passed", ""), ("skipped", "")
        shown = (
            r for r in self.results if r.change != "known" and ((r.status, r.change) not in is_plain or _praise(r))
        )
        return sorted(self._grouped(shown), key=lambda group: not group[0].fails_the_run)

    @property
    def known_groups(self) -> list[list[Result]]:
        """The failures that the expect file has."""
        return self._grouped(result for result in self.results if (result.status, result.change) == ("failed", "known"))

    def _grouped(self, results: Iterable[Result]) -> list[list[Result]]:
        found: dict[Hashable, list[Result]] = defaultdict(list)
        for result in results:
            ever_works = self.counts[result.check]["failed"] < len(self.by_check[result.check])
            found[result.check, result.status, result.change, _cause(result, ever_works)].append(result)
        return list(found.values())

    @property
    def conclusion(self) -> str:
        def cases(results: Sequence[Result]) -> int:
            return len({(result.file, result.case) for result in results})

        text = (
            f"{count(self.cases, 'case')}, {cases([r for r in self.results if r.status == 'failed']) or 'none'} failed"
        )
        changes = Counter(result.change for result in self.results if result.change)
        said = [f"{changes[change]:,} {change}" for change in ("worse", "known", "fixed", "changed") if changes[change]]
        return f"{text}; by the expect file, {', '.join(said)}" if said else text


def _praise(result: Result) -> str:
    return result.note if result.status == "passed" else ""


def _cause(result: Result, ever_works: bool) -> Hashable:
    """The op, for wrong values and for silent crashes of a backend that ever works. For all else, the words."""
    failure = result.failure
    if result.cause:
        return result.cause
    if result.change == "fixed" or result.status in ("drifted", "weak"):
        return None
    if result.status == "undone":
        return result.subject.op
    if failure and failure.outputs:
        operator = failure.operator.type if failure.operator else result.subject.op
        return failure.kind, operator, failure.only_together, "cut it out" in result.commands
    words = (failure.reason if failure else result.note).replace(result.case, "")
    is_mute = failure and failure.kind in ("crash", "timeout") and "\n" not in words
    return failure and failure.kind, is_mute and ever_works and result.subject.op, lasting_words(words)
