"""Each operator of a model as a case of its own."""

import shlex
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from chef.errors import ChefError
from chef.recipe.cook.builder import BuiltModel
from chef.testing.backends.runners import Compiler, Runner
from chef.testing.cases import BuiltCase
from chef.testing.checks.attempts import Attempts
from chef.testing.checks.standard import Standard
from chef.testing.checks.values import check_values
from chef.testing.fixtures.data import FixtureData, graph_of
from chef.testing.fixtures.layers import Layers
from chef.testing.results import OperatorId, Result, Verdict
from chef.testing.settings import Settings


def check_layers(path: Path, whole: FixtureData, runner: Runner, settings: Settings) -> Iterator[Result]:
    """An operator that unpacks weights is judged on its own, and where it fails, its consumers are without it."""
    if len((graph := graph_of(whole)).operators) <= 1:
        return
    try:
        with warnings.catch_warnings(action="ignore"):
            layers = Layers(whole)
    except ChefError:
        return
    judged: dict[int, Result | None] = {}

    def check(attempts: Attempts, number: int, plain_weights: bool) -> Verdict:
        layer = layers.fixture(number, plain_weights)
        attempts.case = BuiltCase(layer.name, BuiltModel(layer.model, layer.seed, None))
        if not settings.covers(layer.model):
            attempts.case = None
        elif isinstance(runner, Compiler):
            runner.compile(layer.model)
        else:
            return check_values(runner, layer, Standard.of(runner.traits(), None, settings))
        return Verdict()

    def result_of(number: int) -> Result | None:
        """None outside the profile, and for an unpacker without a fault: delegates take those only with a consumer."""
        if number in layers.unpackers and isinstance(runner, Compiler):
            return None
        if number not in judged:
            plain_weights = any(map(result_of, layers.unpackers_for(number)))
            attempts = Attempts(path, layers.name(number), settings)
            result = attempts.attempt(runner.name, partial(check, attempts, number, plain_weights), runner.name)
            has_fault = result.status == "failed" and result.failure and result.failure.kind in ("values", "shape")
            counts = has_fault if number in layers.unpackers else attempts.case or result.status != "passed"
            judged[number] = result if counts else None
        return judged[number]

    for number in sorted([*layers.cuts, *layers.unpackers]):
        if settings.selects(layers.name(number)) and (result := result_of(number)):
            if result.status == "failed" and result.failure:
                extract = shlex.join(["chef", "extract", str(path), "--op", str(number), "-o", "layer.yaml"])
                failure = result.failure._replace(operator=OperatorId.of(graph, number))
                result = result._replace(failure=failure, commands=result.commands | {"cut it out": extract})
            yield result
