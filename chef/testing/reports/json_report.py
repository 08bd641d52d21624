"""A run as JSON, for programs. docs/continuous-integration.md lists the keys."""

import json
import math
from typing import Any

from chef.file_kinds import Kind
from chef.testing.reports.run import Run
from chef.testing.reports.wording import message_of
from chef.testing.results import Result

KIND = Kind("a JSON report", rb'\s*\{\s*"chef_report"')
_VERSION = 1


def written(run: Run) -> str:
    groups = {id(result): number for number, group in enumerate(run.groups) for result in group}
    report = {
        "chef_report": _VERSION,
        "passed": run.has_passed,
        "objections": run.objections,
        "cases": run.cases,
        "counts": run.counts,
        "results": [_entry(result, run.name(result), groups.get(id(result))) for result in run.results],
    }
    return json.dumps(report, indent=1, allow_nan=False) + "\n"


def _entry(result: Result, name: str, group: int | None) -> dict[str, Any]:
    entry = {
        "name": name,
        "case": result.case,
        "file": result.file,
        "suite": result.suite or None,
        "op": result.subject.op,
        "precision": result.subject.precision or None,
        "check": result.check,
        "status": result.status,
        "change": result.change or None,
        "group": group,
        "message": message_of(result),
        "seconds": round(result.seconds, 4),
    }
    if not (failure := result.failure):
        return entry
    cause = {
        "kind": failure.kind,
        "op": failure.operator and failure.operator.type,
        "operator": failure.operator and failure.operator.number,
        "tensor": failure.tensor,
        "size": failure.size if failure.size is not None and math.isfinite(failure.size) else None,
    }
    return entry | {"failure": cause, "commands": result.commands, "recipe": result.recipe or None}
