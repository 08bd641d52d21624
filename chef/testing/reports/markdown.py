"""A run as Markdown, for a pull request. All text from outside is code, so that it can neither format nor link."""

import re
from collections.abc import Iterator

from chef.file_kinds import Kind
from chef.testing.reports.run import Run
from chef.testing.reports.wording import escaped, group_line, heading, message_of

_MARK = "<!-- chef report -->"
KIND = Kind("a Markdown report", re.escape(_MARK.encode()))
_LONGEST = 60_000  # characters; GitHub refuses a comment of more than 65,536
_LONGEST_MESSAGE = 3000


def written(run: Run) -> str:
    text = "\n".join(_head(run))
    for number, group in enumerate(groups := [*run.groups, *run.known_groups]):
        first = group[0]
        message = "\n".join(filter(None, [message_of(first)[:_LONGEST_MESSAGE], group_line(group, run.name)]))
        entry = f"\n### {heading(first).capitalize()}: {_code(run.name(first))} on {_code(first.check)}\n"
        entry += f"\n{_block(message)}\n" * bool(message)
        if len(text) + len(entry) > _LONGEST:
            return f"{text}\n{len(groups) - number:,} more are left out; the HTML and JSON reports have all.\n"
        text += entry
    return text


def _head(run: Run) -> Iterator[str]:
    yield from (_MARK, f"## {run.title} {'passed' if run.has_passed else 'failed'}", "", f"{run.conclusion}.", "")
    for objection in run.objections:
        yield from (_code(objection), "")
    statuses = next(iter(run.counts.values()))
    yield f"| Check | {' | '.join(status.capitalize() for status in statuses)} |"
    yield "|---|" + "--:|" * len(statuses)
    for check, counts in run.counts.items():
        name = _code(check).replace("|", r"\|")
        yield f"| {name} | {' | '.join(f'{times:,}' for times in counts.values())} |"
    yield ""


def _code(text: str) -> str:
    text = escaped(text).replace("\n", r"\n")
    fence, gap = _fence(text, 1), " " * ("`" in text)
    return f"{fence}{gap}{text}{gap}{fence}"


def _block(text: str) -> str:
    return f"{(fence := _fence(text, 3))}text\n{text}\n{fence}"


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
