"""A run as text for a terminal."""

import textwrap
from collections import Counter
from collections.abc import Iterator

from chef.testing.reports.run import Run
from chef.testing.reports.wording import escaped, group_line, heading, message_of
from chef.testing.results import Result

_REASONS_SHOWN = 5
_REASON_LENGTH = 160


def described(result: Result, name: str, *more: str) -> str:
    body = "\n".join(filter(None, [message_of(result), *more]))
    return "\n".join(
        filter(None, [escaped(f"{heading(result)} {name} [{result.check}]"), textwrap.indent(body, "    ")])
    )


def findings(run: Run) -> Iterator[str]:
    """The first result of each cause."""
    for group in run.groups:
        yield described(group[0], run.name(group[0]), group_line(group, run.name))


def summary(run: Run) -> Iterator[str]:
    """The most common reasons for skips, a table of the counts for each check, and the outcome."""
    for check, results in run.by_check.items():
        skips = (message_of(result) for result in results if result.status == "skipped" and not result.change)
        tally = Counter(textwrap.shorten(reason, _REASON_LENGTH, placeholder=" ...") for reason in skips)
        for reason, times in tally.most_common(_REASONS_SHOWN):
            yield escaped(f"{times} skipped [{check}]: {reason}")
        if rest := sum(times for _, times in tally.most_common()[_REASONS_SHOWN:]):
            yield escaped(f"{rest} skipped [{check}] for other reasons, which --verbose shows")
    width = max(len(escaped(check)) for check in ["check", *run.counts])
    yield "  ".join([f"{'check':{width}}", *next(iter(run.counts.values()))])
    for check, counts in run.counts.items():
        yield "  ".join([f"{escaped(check):{width}}", *(f"{times:{len(status)}}" for status, times in counts.items())])
    yield run.conclusion
    yield from map(escaped, run.objections)
