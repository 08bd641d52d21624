"""Results and failures as text for people."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from chef.errors import count, printable, shortened
from chef.testing.results import Failure, OperatorId, Result, WrongTensor

_REASONS_SHOWN = 5
_REASON_LENGTH = 160
_NAME_LENGTH = 48


def described(result: Result) -> str:
    head = f"{result.status.upper()} {result.case} [{result.check}]"
    return "\n".join(filter(None, [head, textwrap.indent(message_of(result), "    ")]))


def message_of(result: Result) -> str:
    if result.status == "skipped":
        return escaped(result.skip_reason)
    lines = ["each operator is within the tolerance, and their roundings add up"] * (result.status == "drifted")
    lines += failure_lines(result.failure) if result.failure else ()
    lines += (f"warning: {warning.text}" for warning in result.warnings)
    lines += (f"{purpose}: {command}" for purpose, command in result.commands.items())
    return escaped("\n".join(lines))


def failure_lines(failure: Failure) -> Iterator[str]:
    if failure.reason:
        yield failure.reason
    if first := failure.first and _tensor_line(failure.first):
        yield f"first to diverge: {first}"
    if failure.first and failure.operator and failure.operator != failure.first.operator:
        yield f"first to be wrong in itself: {_operator_name(failure.operator)}"
    if failure.only_together:
        sign = "no operator is wrong in itself" if first else "with every result as an output it is right"
        yield f"{sign}, which points at fusion or at reused memory"
    yield from (line for line in map(_tensor_line, failure.outputs) if line != first)


def _tensor_line(wrong: WrongTensor) -> str:
    source = f"{_operator_name(wrong.operator)}, result" if wrong.operator else "output"
    tensor = f'"{shortened(wrong.name, _NAME_LENGTH)}" {wrong.type}{list(wrong.shape)}'
    sample = f"sample {wrong.sample}: " if wrong.sample else ""
    return f"{sample}{source} {tensor}: {wrong.difference.described('should be')}"


def _operator_name(operator: OperatorId) -> str:
    return operator.type if operator.number is None else f"operator {operator.number} ({operator.type})"


def summary(results: Sequence[Result]) -> Iterator[str]:
    """The most common reasons for skips, then a table of the counts for each check."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    reasons: dict[str, Counter[str]] = defaultdict(Counter)
    for result in results:
        counts[result.check][result.status] += 1
        if result.status == "skipped":
            reasons[result.check][textwrap.shorten(message_of(result), _REASON_LENGTH, placeholder=" ...")] += 1
    for check, tally in reasons.items():
        yield from (f"{times} skipped [{check}]: {reason}" for reason, times in tally.most_common(_REASONS_SHOWN))
        if rest := sum(times for _, times in tally.most_common()[_REASONS_SHOWN:]):
            yield f"{rest} skipped [{check}] for other reasons, which --verbose shows"
    statuses = dict.fromkeys(["passed", "failed", "skipped", *sorted({result.status for result in results})])
    width = max(map(len, ["check", *counts]))
    yield "  ".join([f"{'check':{width}}", *statuses])
    for check, tally in counts.items():
        yield "  ".join([f"{check:{width}}", *(f"{tally[status]:{len(status)}}" for status in statuses)])
    cases = {(result.file, result.case) for result in results}
    failed = {(result.file, result.case) for result in results if result.status == "failed"}
    yield f"{count(len(cases), 'case')}, {len(failed) or 'none'} failed"


def escaped(text: str) -> str:
    return "\n".join(map(printable, text.expandtabs().split("\n")))
