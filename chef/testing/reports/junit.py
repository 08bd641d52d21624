"""A run as JUnit XML."""

from collections import Counter

from chef.file_kinds import Kind
from chef.testing.reports.run import Run
from chef.testing.reports.wording import escaped, message_of
from chef.testing.results import Result

KIND = Kind("a JUnit report", rb"\s*(?:<\?xml[^>]*>\s*)?<testsuites?\b")


def written(run: Run) -> str:
    """A test suite for each check, and one for the backends that passed nothing."""
    from xml.etree import ElementTree

    root = ElementTree.Element("testsuites", name="chef")
    for check, own in run.by_check.items():
        tally = Counter(map(_tag, own))
        totals = {"tests": len(own), "failures": tally["failure"], "skipped": tally["skipped"]}
        suite = ElementTree.SubElement(root, "testsuite", {key: str(n) for key, n in totals.items()}, errors="0")
        suite.attrib |= {"name": escaped(check), "time": f"{sum(result.seconds for result in own):.3f}"}
        for result in own:
            names = {"classname": check, "name": run.name(result), "file": result.file, "time": f"{result.seconds:.3f}"}
            case = ElementTree.SubElement(suite, "testcase", {key: escaped(text) for key, text in names.items()})
            message = message_of(result)
            if tag := _tag(result):
                kind = "known" if result.change == "known" and result.status == "failed" else result.status
                ElementTree.SubElement(case, tag, type=kind, message=message.partition("\n")[0]).text = message
            elif message:
                ElementTree.SubElement(case, "system-out").text = message
    if objections := [*map(escaped, run.objections)]:
        total = str(len(objections))
        suite = ElementTree.SubElement(root, "testsuite", name="run", tests=total, failures=total, skipped="0")
        for objection in objections:
            case = ElementTree.SubElement(suite, "testcase", classname="run", name=objection.rpartition(":")[0])
            ElementTree.SubElement(case, "failure", type="failed", message=objection)
    ElementTree.indent(root)
    return ElementTree.tostring(root, "utf-8", xml_declaration=True).decode() + "\n"


def _tag(result: Result) -> str | None:
    return "failure" if result.fails_the_run else None if result.status in ("passed", "drifted") else "skipped"
