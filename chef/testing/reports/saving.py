"""The files that a run is written to."""

from collections.abc import Callable, Iterable
from pathlib import Path

from chef import file_kinds, files
from chef.errors import ChefError
from chef.testing.reports import json_report, junit, markdown, page
from chef.testing.reports.run import Run

_BY_SUFFIX = {".html": page, ".md": markdown, ".json": json_report}


class ReportFiles:
    """Made before the run, so that a wrong name is refused before the wait."""

    def __init__(self, reports: Iterable[Path], junit_file: Path | None) -> None:
        forms = {path: _BY_SUFFIX.get(path.suffix.lower()) for path in reports}
        self._writers: dict[Path, Callable[[Run], str]] = {}
        for path, form in (forms | ({junit_file: junit} if junit_file else {})).items():
            if form is None:
                raise ChefError(f"{path}: the name of a report ends in .html, .md or .json; --junit writes XML")
            file_kinds.require_replaceable(path, form.KIND)
            self._writers[path] = form.written

    def save(self, run: Run) -> None:
        files.write_together({path: [written(run).encode()] for path, written in self._writers.items()})
