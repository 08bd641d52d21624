"""The words for a result, which all reports share."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from chef.errors import count, printable, shortened
from chef.testing.results import Failure, OperatorId, Result, WrongTensor

_NAME_LENGTH = 48
_NAMES_SHOWN = 8
_OUTPUTS_SHOWN = 4
_CHANGES = {
    "worse": "the expect file does not have this",
    "fixed": "it is better than the expect file says; --update-expect drops its line",
    "changed": "the expect file has a failure for it",
}


def heading(result: Result) -> str:
    if result.change == "known" and result.status == "failed":
        return "KNOWN"
    return "FAILED" if result.fails_the_run else "FIXED" if result.change == "fixed" else result.status.upper()


def message_of(result: Result) -> str:
    lines = ["each operator is right within its rounding, and their roundings add up"] * (result.status == "drifted")
    lines += failure_lines(result.failure) if result.failure else ()
    lines += ["it is skipped: " * result.fails_the_run + result.note] * bool(result.note)
    lines += [_CHANGES[result.change]] if result.change in _CHANGES else []
    lines += (f"warning: {warning.text}" for warning in result.warnings if result.status != "skipped")
    lines += (f"{purpose}: {command}" for purpose, command in result.commands.items())
    return escaped("\n".join(lines))


def group_line(group: Sequence[Result], name: Callable[[Result], str]) -> str:
    """For the results of one cause, of which the first is shown."""
    if len(group) == 1:
        return ""
    ops, precisions = (Counter(filter(None, side)) for side in zip(*(result.subject for result in group)))
    kinds = [f"{kind}: {times:,}" for kind, times in (ops if len(ops) > 1 else precisions).most_common()]
    others = _listed([name(result) for result in group[1:]])
    return escaped(f"{len(group):,} cases like this{f' ({_listed(kinds)})' * (len(kinds) > 1)}; also {others}")


def _listed(items: Sequence[str]) -> str:
    return ", ".join(items[:_NAMES_SHOWN]) + f" and {len(items) - _NAMES_SHOWN:,} more" * (len(items) > _NAMES_SHOWN)


def failure_lines(failure: Failure) -> Iterator[str]:
    if failure.reason:
        yield failure.reason
    if first := failure.first and _tensor_line(failure.first):
        yield f"first to diverge: {first}"
    if failure.first and failure.in_itself and failure.in_itself.operator != failure.first.operator:
        yield f"first to be wrong in itself: {_tensor_line(failure.in_itself)}"
    if failure.only_together:
        sign = "no operator is wrong in itself" if first else "with every result as an output it is right"
        yield f"{sign}, which points at fusion or at reused memory"
    outputs = [line for line in map(_tensor_line, failure.outputs) if line != first]
    yield from outputs[:_OUTPUTS_SHOWN]
    if len(outputs) > _OUTPUTS_SHOWN:
        yield f"and {count(len(outputs) - _OUTPUTS_SHOWN, 'more output')}"


def _tensor_line(wrong: WrongTensor) -> str:
    source = f"{_operator_name(wrong.operator)}, result" if wrong.operator else "output"
    tensor = f'"{shortened(wrong.name, _NAME_LENGTH)}" {wrong.type}{list(wrong.shape)}'
    sample = f"sample {wrong.sample}: " if wrong.sample else ""
    return f"{sample}{source} {tensor}: {wrong.difference.described('should be')}"


def _operator_name(operator: OperatorId) -> str:
    return operator.type if operator.number is None else f"operator {operator.number} ({operator.type})"


def escaped(text: str) -> str:
    return "\n".join(map(printable, text.expandtabs().split("\n")))
