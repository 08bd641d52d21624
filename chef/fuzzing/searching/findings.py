"""From a failing case to a finding: reduced, confirmed in a fresh process, and written."""

import math
import re
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from chef.errors import warn
from chef.fuzzing.recipes import recipe_text
from chef.fuzzing.reducing.failures import comment_on, reduce_failure
from chef.fuzzing.reducing.sameness import words_of
from chef.fuzzing.reducing.search import OutOfTrials
from chef.fuzzing.searching.causes import Cause, Causes, Symptom
from chef.fuzzing.searching.saving import write_new
from chef.fuzzing.searching.trials import Trial, has_overwrite
from chef.fuzzing.specimen import Specimen
from chef.fuzzing.targets import Target
from chef.fuzzing.traits import traits_of
from chef.testing.results import Failure

_SECONDS_OF_GRACE = 10


@dataclass
class Finding:
    name: str
    check: str
    cause: Cause
    failure: Failure
    path: Path
    text: str


class Inquiry:
    """Into the failures of one target. With `tags_files`, their names tell the targets apart."""

    def __init__(self, target: Target, folder: Path, tags_files: bool) -> None:
        self.target, self.causes = target, Causes()
        self.findings: dict[Cause, Finding] = {}
        self.deadline = math.inf  # by time.time(); a reduction ends soon after it, with what it has
        self._folder = folder
        self._tag = "-" + re.sub(r"\W+", "_", target.name, flags=re.ASCII)[-40:].strip("_") if tags_files else ""

    def finding_for(self, trial: Trial, failure: Failure, drawn: Callable[[], Specimen]) -> Finding | None:
        """An earlier one, or a new one. None if the case does not fail in a fresh process."""
        symptom = Symptom.of(failure, words_of(failure), trial.traits, trial.has_overwrite)
        if not (cause := self.causes.explaining(symptom) or self._investigated(symptom, drawn())):
            return None
        cause.ops[symptom.suspects[0].op if len(symptom.suspects) == 1 else trial.plan.op or "graphs"] += 1
        return self.findings[cause]

    def _investigated(self, symptom: Symptom, whole: Specimen) -> Cause | None:
        if not (failure := self._failure(whole) or self._afresh(whole)):
            return None
        steps = [whole]

        def keep(smaller: Specimen) -> None:
            steps.append(smaller)
            if time.time() > self.deadline + _SECONDS_OF_GRACE:
                raise OutOfTrials

        try:
            small, failure = reduce_failure(whole, self.target, failure, keep)
        except KeyboardInterrupt:
            if confirmed := self._afresh(steps[-1]):
                self._cause(symptom, steps[-1], confirmed).ops[symptom.suspects[0].op] += 1
            raise
        except Exception:  # a bug in a step, or in an op's `shrink`, is not worth the rest of a long search
            warn(f"the reduction of {whole.name} ends early:\n{traceback.format_exc().rstrip()}", "left-out")
            confirmed = self._afresh(steps[-1])
            return confirmed and self._cause(symptom, steps[-1], confirmed)
        # A reduction confirms what it gives, unless that is what it was given.
        return self._cause(symptom, small, failure) if small is not whole or self._afresh(whole) else None

    def _cause(self, symptom: Symptom, reduced: Specimen, failure: Failure) -> Cause:
        return self.causes.known(symptom, _symptom(reduced, failure)) or self._add(symptom, reduced, failure)

    def _failure(self, specimen: Specimen) -> Failure | None:
        verdict = self.target.verdict(specimen)
        return verdict.failure if verdict.status == "failed" else None

    def _afresh(self, specimen: Specimen) -> Failure | None:
        """An earlier case may have spoiled the process."""
        self.target.renew()
        return self._failure(specimen)

    def _add(self, symptom: Symptom, specimen: Specimen, failure: Failure) -> Cause:
        cause = self.causes.add(symptom, _symptom(specimen, failure))
        name = stem = re.sub(r"[^\w-]", "_", cause.name, flags=re.ASCII)[:120]
        for number, _ in enumerate(self.findings, 2):
            if any(finding.name == name for finding in self.findings.values()):
                name = f"{stem}-{number}"
        target = self.target
        path, text = write_new(
            self._folder,
            name + self._tag,
            lambda path: recipe_text(specimen, comment_on(failure, target, path), target.arithmetic()),
        )
        self.findings[cause] = Finding(name, target.name, cause, failure, path, text)
        return cause


def _symptom(reduced: Specimen, failure: Failure) -> Symptom:
    """All that is left is needed, whichever operator shows it. In a called graph any op would have done."""
    operators = reduced.model.subgraphs[0].operators
    traits = [*map(traits_of, [operator for operator in operators if operator.subgraph_numbers()] or operators)]
    return Symptom.of(failure._replace(operator=None), words_of(failure), traits, has_overwrite(reduced.model))
