"""Runs one check, and makes a Result of whatever comes of it."""

import time
import traceback
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from chef.analysis.precisions import main_precision
from chef.errors import ChefError, Unsupported, Untestable
from chef.model import Model
from chef.ops.registry import chef_of
from chef.processes.outcomes import Crash, Timeout, recorded_warnings
from chef.recipe.recipe import Recipe
from chef.recipe.recover.recovery import recover_recipe
from chef.testing.cases import BuiltCase
from chef.testing.checks.optimizers import OWN_PASSES
from chef.testing.fixtures.mismatches import Mismatch
from chef.testing.results import Failure, FailureKind, OperatorId, Result, Subject, Verdict
from chef.testing.settings import Settings

_KINDS: dict[type, FailureKind] = {Crash: "crash", Timeout: "timeout"}
_LONGEST_RECIPE = 4000  # characters, in a report
_MOST_OPERATORS_SHOWN = 30


class Attempts:
    """For one case of a file, one signature or one layer. `case` is set once it is built."""

    def __init__(self, path: Path, name: str, settings: Settings, case: BuiltCase | None = None) -> None:
        self.path, self.name, self.settings, self.case = path, name, settings, case
        self.selector = name  # what `-k` finds it by
        self._subject: Subject | None = None

    def attempt(self, check: str, work: Callable[[], Verdict | None], backend: str | None = None) -> Result:
        start, settings = time.perf_counter(), self.settings
        with recorded_warnings() as caught:
            verdict = verdict_of(
                work, lambda: self.case.model if self.case else None, bool(backend and settings.profile)
            )
        seconds, suite = time.perf_counter() - start, settings.suite_folders.get(self.path.parent, "")
        result = Result(self.name, check, *verdict, caught, {}, seconds, str(self.path), self.subject(), suite)
        if verdict.status != "failed":
            return result
        commands = {"repeat": settings.command(self.path, self.selector, backend)}
        if verdict.failure and (reduce := self._reduce_command(check, backend, verdict.failure)):
            commands["reduce"] = reduce
        return result._replace(commands=commands, recipe=_recipe_text(self.case) if self.case else "")

    def _reduce_command(self, check: str, backend: str | None, failure: Failure) -> str | None:
        """None for what is not a fault of a backend or an optimizer, or is one of the whole case alone."""
        settings = self.settings
        if check == "chef" or failure.kind == "leftovers" or not self.case or (settings.passes and check != backend):
            return None
        if check == backend:
            settings = replace(settings, optimizer=None)
        elif not backend:
            settings = replace(settings, optimizer=settings.optimizer or OWN_PASSES)
        return f"{settings.command(self.path, self.selector, backend, 'reduce')} -o reduced.yaml"

    def subject(self) -> Subject:
        if not self.case:
            return Subject(self.path.stem)
        if not self._subject:
            model, recipe = self.case.model, self.case.recipe
            ops = {chef_of(operator).name for operator in model.operators()}
            named = self.name.split("-")[0 if recipe else -1]  # a suite's ids start with the op, and a layer's end so
            op = named if named in ops else ops.pop() if len(ops) == 1 else self.path.stem
            self._subject = Subject(op, (recipe and recipe.message.precision) or main_precision(model))
        return self._subject


def verdict_of(work: Callable[[], Verdict | None], model: Callable[[], Model | None], is_claimed: bool) -> Verdict:
    """`work` raises what fails or skips it, and may build the model. A backend may not refuse what it has claimed."""

    def failed(kind: FailureKind, reason: str) -> Verdict:
        operators = list(built.operators()) if (built := model()) else []
        lone = OperatorId(chef_of(operators[0]).name) if len(operators) == 1 else None
        return Verdict("failed", Failure(kind, reason, lone))

    try:
        return work() or Verdict()
    except Unsupported as error:
        if is_claimed and not isinstance(error, Untestable):
            return failed("refusal", f"its profile has this case, and it refuses it: {error}")
        return Verdict("skipped", note=str(error))
    except Mismatch as error:
        return Verdict("failed", error.failure)
    except ChefError as error:
        return failed(_KINDS.get(type(error), "error"), str(error))
    except Exception:  # as from a user's own pass or op
        return failed("error", traceback.format_exc().rstrip())


def _recipe_text(case: BuiltCase) -> str:
    """The case alone, with its matrix worked out. Nothing if it is too long to be read."""
    if sum(1 for _ in case.model.operators()) > _MOST_OPERATORS_SHOWN:
        return ""
    try:
        with recorded_warnings():
            recipe = case.recipe if case.recipe and not _holds_much(case.recipe) else _without_weights(case.model)
            text = str(recipe)
    except ChefError:
        return ""
    if recipe is not case.recipe:
        text = f"# With seeded stand-ins for its weights.\n{text}"
    return text if len(text) <= _LONGEST_RECIPE else f"{text[:_LONGEST_RECIPE]}\n# The rest is left out.\n"


def _holds_much(recipe: Recipe) -> bool:
    operands = (operand for _, graph in recipe.graphs() for operand in graph.operand)
    return recipe.message.ByteSize() > 8 * _LONGEST_RECIPE or any(o.filler.HasField("file") for o in operands)


def _without_weights(model: Model) -> Recipe:
    return recover_recipe(model, "random", brief=True)
