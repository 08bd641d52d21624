"""Writes the counts of JSON reports into the docs: `python -m tools.result_tables NAME REPORT...`.

The table stands between the lines `<!-- counts: NAME -->` and `<!-- end -->` of one page.
"""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"
_STATUSES = ("passed", "failed", "skipped", "drifted", "weak")
_OWN_CHECKS = ("chef", "optimize")


def table(reports: Iterable[Path]) -> str:
    """A row for each backend and suite. The runs of optimized models count with their backend's."""
    rows: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for report in reports:
        for result in json.loads(report.read_bytes())["results"]:
            if result["check"] not in _OWN_CHECKS:
                rows[result["check"].removesuffix(", optimized")][result["suite"]][result["status"]] += 1
    lines = [
        f"| Backend | Suite | {' | '.join(map(str.capitalize, _STATUSES))} |",
        "|---|---|" + "--:|" * len(_STATUSES),
    ]
    for backend, suites in rows.items():
        for suite, tally in suites.items():
            lines.append(f"| `{backend}` | `{suite}` | {' | '.join(f'{tally[status]:,}' for status in _STATUSES)} |")
    return "\n".join(lines) + "\n"


def page_with(name: str, reports: Iterable[Path]) -> tuple[Path, str]:
    """The page that has the table, and its text with the reports' counts."""
    place = re.compile(rf"(?s)(<!-- counts: {re.escape(name)} -->\n).*?(<!-- end -->)")
    [page] = [page for page in DOCS.glob("*.md") if place.search(page.read_text("utf-8"))]
    return page, place.sub(lambda found: f"{found[1]}\n{table(reports)}\n{found[2]}", page.read_text("utf-8"))


if __name__ == "__main__":
    page, text = page_with(sys.argv[1], map(Path, sys.argv[2:]))
    page.write_text(text, "utf-8")
