"""A run as one HTML page: for each check a grid of op by precision, whose cells open what went wrong in them.

The page has no script and loads nothing, and its policy forbids both.
"""

import html
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from importlib.resources import files

from chef.errors import count
from chef.file_kinds import Kind
from chef.ops.encodings import PRECISIONS
from chef.testing.reports.run import Run
from chef.testing.reports.wording import escaped, heading, message_of
from chef.testing.results import Result, Subject

_START = "<!DOCTYPE html>\n<!-- chef report -->"
KIND = Kind("an HTML report", _START.replace("\n", r"\s*").encode())
# A cell has the look of the first of these that any of its results has.
_LOOKS = {
    "failed": "failed",
    "known": "failed, as the expect file says",
    "passed": "passed",
    "weak": "weak: proves nothing",
    "skipped": "skipped",
}
_OTHER_TYPES = "other types"
_REASON_LENGTH = 140


def written(run: Run) -> str:
    return "\n".join(_Page(run).lines()) + "\n"


class _Page:
    def __init__(self, run: Run) -> None:
        self._run = run
        # chef's own checks come last, since a backend's are what the reader is here for.
        self._checks = sorted(run.by_check, key=lambda check: check in ("chef", "optimize"))
        self._cells: dict[tuple[str, Subject], list[Result]] = defaultdict(list)
        for result in run.results:
            self._cells[result.check, _place(result)].append(result)
        self._anchors = {key: f"cell-{number}" for number, key in enumerate(self._cells)}
        self._entries = {id(result): f"result-{number}" for number, result in enumerate(run.results)}

    def lines(self) -> Iterator[str]:
        run = self._run
        outcome = "passed" if run.has_passed else "failed"
        yield f'{_START}\n<html lang="en"><head><meta charset="utf-8">'
        yield "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">"
        yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
        yield f"<title>{run.title} {outcome}</title>"
        yield f"<style>\n{files(__package__).joinpath('page.css').read_text('utf-8')}</style></head><body><main>"
        yield f'<h1>{run.title} <span class="{outcome}">{outcome}</span></h1><p>{_text(run.conclusion)}.</p>'
        yield from (f'<p class="objection failed">{_text(objection)}</p>' for objection in run.objections)
        yield from self._counts()
        yield from self._causes()
        legend = " ".join(f'<span class="{look}">{meaning}</span>' for look, meaning in _LOOKS.items())
        yield f'<p class="legend">{legend}</p>'
        for number, check in enumerate(self._checks):
            yield from self._grid(check, number)
        yield "</main>"
        for key in self._cells:
            yield from self._panel(*key)
        yield "</body></html>"

    def _counts(self) -> Iterator[str]:
        counts = self._run.counts
        yield f'<table id="counts"><tr><th>check</th>{_headers(list(next(iter(counts.values()))))}</tr>'
        for number, check in enumerate(self._checks):
            numbers = "".join(f"<td>{times:,}</td>" for times in counts[check].values())
            yield f'<tr><th scope="row"><a href="#check-{number}">{_text(check)}</a></th>{numbers}</tr>'
        yield "</table>"

    def _causes(self) -> Iterator[str]:
        if not (groups := [group for group in self._run.groups if group[0].fails_the_run]):
            return
        yield f'<h2>{count(len(groups), "cause")} of failure</h2><ol id="causes">'
        for first, *others in groups:
            link = f'<a href="#{self._entries[id(first)]}">{_text(self._run.name(first))}</a>'
            reason = textwrap.shorten(message_of(first).partition("\n")[0], _REASON_LENGTH, placeholder=" ...")
            more = f" and {len(others):,} more" * bool(others)
            yield f"<li>{link}{more} on {_text(first.check)}<br><small>{_text(reason)}</small></li>"
        yield "</ol>"

    def _grid(self, check: str, number: int) -> Iterator[str]:
        places = {place for own, place in self._cells if own == check}
        columns = [name for name in (*PRECISIONS, _OTHER_TYPES) if any(place.precision == name for place in places)]
        yield f'<h2 id="check-{number}">{_text(check)}</h2><table class="grid"><tr><th>op</th>{_headers(columns)}</tr>'
        for op in sorted({place.op for place in places}, key=lambda op: (op.lower(), op)):
            cells = "".join(self._cell(check, Subject(op, column)) for column in columns)
            yield f'<tr><th scope="row">{_text(op)}</th>{cells}</tr>'
        yield "</table>"

    def _cell(self, check: str, place: Subject) -> str:
        if not (results := self._cells.get((check, place))):
            return "<td></td>"
        tally = Counter(map(_look, results))
        look = next(look for look in _LOOKS if tally[look])
        label = f"{tally[look]:,} {look}" if len(tally) == 1 else f"{tally[look]:,}/{len(results):,} {look}"
        if any(map(_has_story, results)):
            label = f'<a href="#{self._anchors[check, place]}">{label}</a>'
        return f'<td class="{look}">{label}</td>'

    def _panel(self, check: str, place: Subject) -> Iterator[str]:
        if not (results := [*filter(_has_story, self._cells[check, place])]):
            return
        yield f'<aside id="{self._anchors[check, place]}"><a class="close" href="#closed">Close</a>'
        yield f"<h2>{_text(place.op)}, {_text(place.precision)}, on {_text(check)}</h2>"
        skips = defaultdict(list)
        for number, result in enumerate(sorted(results, key=lambda result: list(_LOOKS).index(_look(result)))):
            if _look(result) == "skipped":
                skips[result.note].append(self._run.name(result))
            else:
                yield from self._entry(result, is_open=not number)
        for reason, names in skips.items():
            yield f'<details><summary><span class="skipped">{len(names):,} skipped</span> {_text(reason)}</summary>'
            yield f"<p>{_text(', '.join(names))}</p></details>"
        yield "</aside>"

    def _entry(self, result: Result, is_open: bool) -> Iterator[str]:
        label = f'<span class="{_look(result)}">{heading(result).lower()}</span> {_text(self._run.name(result))}'
        # A link to what is inside of closed details opens them.
        yield f'<details{" open" * is_open}><summary>{label}</summary><div id="{self._entries[id(result)]}">'
        yield f'<pre class="numbers">{_text(message_of(result._replace(commands={})))}</pre>'
        for purpose, command in result.commands.items():
            yield f'<h3>{purpose.capitalize()}</h3><pre class="command">{_text(command)}</pre>'
        if result.recipe:
            yield f'<h3>Recipe</h3><pre class="recipe">{_text(result.recipe)}</pre>'
        yield "</div></details>"


def _place(result: Result) -> Subject:
    """A failure stands with the op that is to blame."""
    op, precision = result.subject
    blamed = result.status == "failed" and result.failure and result.failure.operator
    return Subject(blamed.type if blamed else op, precision if precision in PRECISIONS else _OTHER_TYPES)


def _look(result: Result) -> str:
    if result.fails_the_run:
        return "failed"
    return {"failed": "known", "drifted": "passed", "undone": "passed"}.get(result.status, result.status)


def _has_story(result: Result) -> bool:
    return result.status != "passed" or bool(result.note or result.change)


def _headers(names: Sequence[str]) -> str:
    return "".join(f'<th scope="col">{_text(name)}</th>' for name in names)


def _text(text: str) -> str:
    return html.escape(escaped(text))
