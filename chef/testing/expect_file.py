"""The file of known failures and skips, by which only a change for the worse fails a run."""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, get_args

from chef import files
from chef.errors import ChefError, printable, quoted, suggest
from chef.recipe.contents.source import Source, Span
from chef.testing.results import Change, FailureKind, Result

_OUTCOMES = ("skipped", *(f"failed:{kind}" for kind in get_args(FailureKind)))
_HEADER = "# Known failures and skips: the case, the check, and what comes of it. `--update-expect` rewrites this file."


class _Key(NamedTuple):
    case: str  # its suite or its file, then "::" and its id
    check: str


class _Entry(NamedTuple):
    outcome: str
    lines: list[str]  # as they were typed: the comments above it, and itself


class ExpectFile:
    def __init__(self, path: Path, may_be_absent: bool = False) -> None:
        self.path = path
        self._entries: dict[_Key, _Entry] = {}
        self._header: list[str] = []
        self._footer: list[str] = []
        if may_be_absent and not path.exists():
            self._header = [_HEADER]
        elif not path.exists():
            raise ChefError(f"{path}: there is no such file; --update-expect makes it")
        else:
            with files.reporting("read", path), path.open("rb") as file:
                self._read(Source.read(str(path), file))

    def _read(self, source: Source) -> None:
        comments = self._header
        for number, line in enumerate((source.text or "").split("\n")):
            try:
                words = shlex.split(line, comments=True)
            except ValueError as error:
                raise source.error(Span(number, 0), str(error).lower()) from None
            if not words:
                comments += [line.strip()] * bool(line.strip())
                continue
            if len(words) != 3 or "::" not in words[0]:
                example = "edges::Add-ranks-int8 xnnpack failed:values"
                raise source.error(Span(number, 0), f"a line has a case, a check and an outcome, as in {example}")
            key, outcome = _Key(*words[:2]), words[2].lower()
            if outcome not in _OUTCOMES:
                place = Span(number, max(line.rfind(words[2]), 0), len(outcome))
                raise source.error(place, f"an outcome cannot be {quoted(words[2])}{suggest(outcome, _OUTCOMES)}")
            if key in self._entries and self._entries[key].outcome != outcome:
                raise source.error(Span(number, 0), "an earlier line has another outcome for this case and check")
            self._entries[key] = _Entry(outcome, [*(() if comments is self._header else comments), line.strip()])
            comments = self._footer = []

    def judged(self, result: Result) -> Result:
        entry, outcome = self._entries.get(self._key(result)), _outcome(result)
        return result._replace(change=_change(entry and entry.outcome, outcome))

    def update(self, results: Sequence[Result], ran_whole: bool) -> None:
        """Lines of cases that did not run stay, unless their whole suite or file did and no longer has them."""
        outcomes = {self._key(result): _outcome(result) for result in results}
        places = {(key.case.rpartition("::")[0], key.check) for key in outcomes if ran_whole}
        for key, entry in list(self._entries.items()):
            is_gone = key not in outcomes and (key.case.rpartition("::")[0], key.check) in places
            if is_gone or outcomes.get(key, entry.outcome) != entry.outcome:
                del self._entries[key]
        for key, outcome in outcomes.items():
            if outcome:
                self._entries.setdefault(key, _Entry(outcome, [shlex.join([*key, outcome])]))
        lines = [*self._header, *(line for key in sorted(self._entries) for line in self._entries[key].lines)]
        files.write(self.path, ["".join(f"{line}\n" for line in (*lines, *self._footer)).encode()])

    def _key(self, result: Result) -> _Key:
        """A file goes by its path from here, so that the folder in which the command runs does not matter."""
        place = result.suite or Path(os.path.relpath(result.file, self.path.parent)).as_posix()
        return _Key(printable(f"{place}::{result.case}"), printable(result.check))


def _outcome(result: Result) -> str | None:
    if result.status == "failed" and result.failure:
        return f"failed:{result.failure.kind}"
    return "skipped" if result.status == "skipped" else None


def _change(known: str | None, now: str | None) -> Change:
    if known == now:
        return "known" if now else ""
    return "fixed" if not now else "changed" if known and now == "skipped" else "worse"
