"""What came of each check, as text for people and as JUnit XML."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from chef.errors import count, printable
from chef.file_kinds import Kind

# Two statuses are no failures, and counted apart. "drifted": a backend's outputs are beyond the tolerance, and each
# of its operators is within it. "undone": an outside optimizer kept the values right, and left a rewrite undone.
Status = Literal["passed", "failed", "skipped", "drifted", "undone"]
_REASONS_SHOWN = 5
_REASON_LENGTH = 160


class Result(NamedTuple):
    case: str
    check: str  # "chef", "optimize" or a backend's name
    status: Status
    message: str = ""
    seconds: float = 0.0
    file: str = ""


def described(result: Result) -> str:
    head = f"{result.status.upper()} {result.case} [{result.check}]"
    return "\n".join(filter(None, [head, textwrap.indent(_printable(result.message), "    ")]))


def summary(results: Sequence[Result]) -> Iterator[str]:
    """The most common reasons for skips, then a table of the counts for each check."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    reasons: dict[str, Counter[str]] = defaultdict(Counter)
    for result in results:
        counts[result.check][result.status] += 1
        if result.status == "skipped":
            reasons[result.check][textwrap.shorten(_printable(result.message), _REASON_LENGTH, placeholder=" ...")] += 1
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


JUNIT = Kind("a JUnit report", rb"\s*(?:<\?xml[^>]*>\s*)?<testsuites?\b")


def junit(results: Sequence[Result]) -> bytes:
    """A test suite for each check. What is left undone is a skip of the type "undone"."""
    from xml.etree import ElementTree

    root = ElementTree.Element("testsuites", name="chef")
    for check in dict.fromkeys(result.check for result in results):
        own = [result for result in results if result.check == check]
        tally = Counter(result.status for result in own)
        totals = {"tests": len(own), "failures": tally["failed"], "skipped": tally["skipped"] + tally["undone"]}
        suite = ElementTree.SubElement(root, "testsuite", {key: str(n) for key, n in totals.items()}, errors="0")
        suite.attrib |= {"name": _printable(check), "time": f"{sum(result.seconds for result in own):.3f}"}
        for result in own:
            names = {"classname": check, "name": result.case, "file": result.file, "time": f"{result.seconds:.3f}"}
            case = ElementTree.SubElement(suite, "testcase", {key: _printable(text) for key, text in names.items()})
            message = _printable(result.message)
            if result.status not in ("passed", "drifted"):
                tag = "failure" if result.status == "failed" else "skipped"
                ElementTree.SubElement(case, tag, type=result.status, message=message.partition("\n")[0]).text = message
            elif message:
                ElementTree.SubElement(case, "system-out").text = message
    ElementTree.indent(root)
    return ElementTree.tostring(root, "utf-8", xml_declaration=True) + b"\n"


def _printable(text: str) -> str:
    return "\n".join(map(printable, text.expandtabs().split("\n")))
