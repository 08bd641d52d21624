"""What a search has found, beside an expect file, as text and as the Run that reports are made of."""

from collections.abc import Iterator
from functools import cached_property

from chef.errors import count
from chef.fuzzing.searching.findings import Finding
from chef.fuzzing.searching.session import Session
from chef.testing.expect_file import ExpectFile
from chef.testing.reports import text
from chef.testing.reports.run import Run
from chef.testing.reports.wording import escaped

_UNCONFIRMED_SHOWN = 3


class Outcome:
    def __init__(self, session: Session, known: ExpectFile | None, update_expect: bool) -> None:
        self._session = session
        self._found = [(finding, session.result_of(finding)) for finding in session.findings]
        if known and update_expect:
            known.update([result for _, result in self._found], ran_whole=False)
        if known:
            self._found = [(finding, known.judged(result)) for finding, result in self._found]

    @property
    def has_passed(self) -> bool:
        return not self._session.coverage.objections() and not any(result.fails_the_run for _, result in self._found)

    @cached_property
    def run(self) -> Run:
        changes = {(result.check, result.cause): result.change for _, result in self._found}
        others = (
            result._replace(change=changes.get((result.check, result.cause), "")) for result in self._session.others
        )
        return Run([*(result for _, result in self._found), *others], self._session.coverage.checks, "fuzz")

    def lines(self, seconds: float) -> Iterator[str]:
        coverage, unconfirmed = self._session.coverage, self._session.unconfirmed
        for finding, result in sorted(self._found, key=lambda found: found[1].fails_the_run):
            yield text.described(result, result.case, _cases_of(finding))
        for result in unconfirmed[:_UNCONFIRMED_SHOWN]:
            yield text.described(result, result.case).replace("SKIPPED", "UNCONFIRMED", 1)
        yield from coverage.lines()
        cases = count(coverage.cases, "case") + f" ({count(coverage.graphs, 'graph')})" * bool(coverage.graphs)
        known = sum(result.change == "known" for _, result in self._found)
        found = (
            f"{count(len(self._found), 'finding')} in {self._session.search.folder}" if self._found else "no finding"
        )
        yield escaped(f"{cases} in {seconds:,.0f} s, {found}{f'; the expect file has {known:,}' * bool(known)}")
        yield from map(escaped, coverage.objections())


def _cases_of(finding: Finding) -> str:
    ops = finding.cause.ops
    kinds = ", ".join(f"{op}: {times:,}" for op, times in ops.most_common())
    return escaped(f"{ops.total():,} cases like this{f' ({kinds})' * (len(ops) > 1)}") * (ops.total() > 1)
