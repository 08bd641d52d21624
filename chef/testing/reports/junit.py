"""Results as JUnit XML."""

from collections import Counter
from collections.abc import Sequence

from chef.file_kinds import Kind
from chef.testing.reports.text import escaped, message_of
from chef.testing.results import Result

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
        suite.attrib |= {"name": escaped(check), "time": f"{sum(result.seconds for result in own):.3f}"}
        for result in own:
            names = {"classname": check, "name": result.case, "file": result.file, "time": f"{result.seconds:.3f}"}
            case = ElementTree.SubElement(suite, "testcase", {key: escaped(text) for key, text in names.items()})
            message = message_of(result)
            if result.status not in ("passed", "drifted"):
                tag = "failure" if result.status == "failed" else "skipped"
                ElementTree.SubElement(case, tag, type=result.status, message=message.partition("\n")[0]).text = message
            elif message:
                ElementTree.SubElement(case, "system-out").text = message
    ElementTree.indent(root)
    return ElementTree.tostring(root, "utf-8", xml_declaration=True) + b"\n"
